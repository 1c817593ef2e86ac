"""Chains that say as equations what an author says in short: limits, intervals, and laws in place of densities."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from pointnull_sym.formula.latex.tex import Tex, spelled, tokens
from pointnull_sym.manuscripts.reading.chains import Chain, Side
from pointnull_sym.manuscripts.reading.groups import closing, outside, split
from pointnull_sym.manuscripts.reading.laws import parameter_count
from pointnull_sym.manuscripts.reading.remarks import APPROACH, ENDS, INFINITE, LIMIT

_ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow", "→", r"\downarrow", r"\uparrow", r"\searrow", r"\nearrow")
_DENSITY = re.compile(r"(?:[pfP]|\\pi) ?\( ?(?P<of>[^(),;|]+?) ?(?:(?:\||\\mid\b|;).*)?\)")
_LAW = re.compile(r"(?:\\[a-z]+ ?\{ ?([A-Za-z -]+?) ?\}|([A-Za-z]+)) ?(?=[(\[]|\\\{)")
_RANDOM = re.compile(r"\\(chi|mathcal|mathrm|text)\b|\b[NZ]\b")  # in a limit, which is then one in law
_NAMES = re.compile(r"(?:(?!\\dots)(?:[A-Za-z]|\\[a-z]+)(?:_(?:\w|\{\w+\}))?(?: ?, ?(?=.)|$)){2,4}")
_OF_VECTORS = re.compile(r"\\(mathbf|begin|[A-Z])|\b[A-MO-Z]|[(\[].*,.*[)\]].")
_PLUS_OR_MINUS = (r"\pm", "±")


def restated(found: list[Chain]) -> list[Chain]:
    """Of one formula."""
    found = list(map(_without_gaps, found))
    approaches = [each for each in found[1:] if each.lead in ("condition", "aside") and _is_approach(each)]
    approach = list(tokens(found[0].maths.approach)) if found and not approaches else []
    if len(approaches) == 1:
        (left, right), arrow = approaches[0].sides, _arrow(approaches[0], 0)
        approach = [*left.tokens, *tokens(f"{arrow} "), *right.tokens]
    rest = [each for each in found if each not in approaches[:2]]
    limits = [part for chain in rest for part in _with_limits(chain, approach)]
    chains = found if limits == rest else limits
    singles = (each for chain in chains for each in _one_by_one(chain))
    return [part for chain in singles for part in _with_intervals(_with_densities(chain))]


def _one_by_one(chain: Chain) -> list[Chain]:
    """In "X, Y ~ N(0, 1)" each has that law, unless it is one of a vector."""
    if [each.kind for each in chain.signs] != ["~"] or not _NAMES.fullmatch(spelled(chain.sides[0].tokens).strip()):
        return [chain]
    subjects, law = chain.sides
    if _opener_of_law(law.tokens) is None or _OF_VECTORS.search(spelled(law.tokens).partition("(")[2]):
        return [chain]
    return [replace(chain, sides=[subjects._replace(tokens=each), law]) for each in split(subjects.tokens, ",")]


def _without_gaps(chain: Chain) -> Chain:
    """In "a = ... = b" the dots stand for steps that are left out."""
    for place in reversed(range(1, len(chain.signs))):
        kinds = {each.kind for each in chain.signs[place - 1 : place + 1]}
        if [each.text for each in chain.sides[place].tokens] == [r"\dots"] and kinds <= {"==", "propto"}:
            chain.signs[place - 1 : place + 1] = [
                chain.signs[place]._replace(kind="propto" if "propto" in kinds else "==")
            ]
            del chain.sides[place]
    return chain


def _is_approach(chain: Chain) -> bool:
    return len(chain.signs) == 1 and bool(_arrow(chain, 0)) and 0 < len(chain.sides[0].tokens) < 12


def _arrow(chain: Chain, place: int) -> str:
    sign = chain.signs[place]
    return sign.written if sign.written in _ARROWS else ""


def _part(chain: Chain, first: int, end: int) -> Chain:
    """With the signs from `first` up to `end`."""
    sides, signs = chain.sides[first : end + 1], chain.signs[first:end]
    return replace(chain, sides=sides, signs=signs, continued=chain.continued or first > 0)


def _led(side: Side, latex: str) -> Side:
    return side._replace(tokens=[*tokens(latex), *side.tokens]) if side.tokens else side


def _with_limits(chain: Chain, approach: list[Tex]) -> list[Chain]:
    """In "a = b -> c as n -> oo" the second link says that the limit of b is c."""
    for place, sign in enumerate(chain.signs):
        left, right = chain.sides[place : place + 2]
        if sign.kind == "==" and left.tokens[:1] and left.tokens[0].text == r"\lim" and _is_infinite(right):
            chain.sides[place + 1] = _led(right, LIMIT)
        elif (
            sign.kind in ("==", "<")
            and _is_infinite(right)
            and {r"\int", r"\sum"} & {each.text for each in left.tokens}
        ):
            chain.sides[place + 1] = _led(right, INFINITE)
    arrows = [place for place in range(len(chain.signs)) if _arrow(chain, place)]
    if len(arrows) != 1:
        return [chain]
    place = arrows[0]
    left, right = chain.sides[place : place + 2]
    if right.tokens[:1] and right.tokens[0].text == APPROACH:
        end = closing(right.tokens, 1)
        approach, right = right.tokens[2:end], right._replace(tokens=right.tokens[end + 1 :])
    is_itself = spelled(approach).replace(" ", "").startswith(spelled(left.tokens).replace(" ", "") + "\\")
    is_sequence = approach and re.search(rf"_ ?\{{? ?{re.escape(approach[0].text)}\b", spelled(left.tokens))
    if not (approach and left.tokens) or is_itself or is_sequence or _RANDOM.search(spelled(right.tokens[:8])):
        return [chain]
    limit = [*tokens(r"\lim_{"), *approach, *tokens("}("), *left.tokens, *tokens(")")]
    rest = replace(_part(chain, place, len(chain.signs)), continued=True)
    rest.sides[:2] = [left._replace(tokens=limit), _led(right, LIMIT)]
    rest.signs[0] = rest.signs[0]._replace(kind="==")
    return [_part(chain, 0, place), rest] if place else [rest]


def _is_infinite(side: Side) -> bool:
    return [each.text for each in side.tokens[-1:]] == [r"\infty"] and len(side.tokens) < 3


def _with_densities(chain: Chain) -> Chain:
    """In "p(theta | y) ∝ ... ∝ Beta(a, b)" the law stands for its density at theta, whatever sign leads it."""
    head = _DENSITY.fullmatch(spelled(chain.sides[0].tokens).strip()) if chain.signs else None
    if head is None or re.search(r"[=<>]|\\([lg]eq?|in|mathbf)\b", head["of"]):
        return chain
    is_proportion = False
    for place, (sign, side) in enumerate(zip(chain.signs, chain.sides[1:], strict=True)):
        is_proportion |= sign.kind == "propto"
        opener = _opener_of_law(side.tokens)
        if opener is None or sign.kind not in ("==", "propto", "~") or (sign.kind == "~" and not is_proportion):
            continue
        items = [*side.tokens[: opener + 1], *tokens(f"{head['of']};"), *side.tokens[opener + 1 :]]
        chain.sides[place + 1] = side._replace(tokens=items)
        chain.signs[place] = sign._replace(kind="propto" if is_proportion else "==")
    return chain


def _opener_of_law(items: list[Tex]) -> int | None:
    """Of the bracket that holds its parameters, if the tokens are a law and nothing else."""
    name, opener = _LAW.match(spelled(items[:30]).strip()), outside(items)[-1] if items else 0
    if name is None or spelled(items[:opener]).strip() != name[0].strip():
        return None
    word, inside = re.sub("[ -]", "", name[1] or name[2]), items[opener + 1 : -1]
    is_parted = any(inside[place].text in ("|", r"\mid", ";") for place in outside(inside))
    is_law = word not in ("t", "F", "U") and not is_parted and len(split(inside, ",")) == parameter_count(word)
    return opener if is_law else None


def _with_intervals(chain: Chain) -> Iterator[Chain]:
    """In "m ± s = (a, b)" and "(a, b) = (c, d)" each end has a link of its own."""
    ends = [_ends(side) for side in chain.sides]

    def is_by_ends(place: int) -> bool:
        is_pair = any(_is_pair(side.tokens) for side in chain.sides[place : place + 2])
        return bool(ends[place] and ends[place + 1]) and is_pair and chain.signs[place].kind in ("==", "approx")

    runs = [(key, list(places)) for key, places in groupby(range(len(chain.signs)), is_by_ends)]
    if not any(key for key, _ in runs):
        yield chain
        return
    for key, places in runs:
        part = _part(chain, places[0], places[-1] + 1)
        for end in (0, 1) if key else ():
            yield replace(part, sides=[each[end] for each in ends[places[0] : places[-1] + 2]], signs=list(part.signs))
        if not key:
            yield part


def _is_pair(items: list[Tex]) -> bool:
    is_bracket = len(items) > 4 and items[0].text in ("(", "[") and closing(items, 0) == len(items) - 1
    return is_bracket and list(map(bool, split(items[1:-1], ","))) == [True, True]


def _ends(side: Side) -> list[Side]:
    items = side.tokens
    if _is_pair(items):
        low, high = split(items[1:-1], ",")
        comma = items[len(low) + 1]
        return [Side(low, low[0].at, max(comma.at, low[0].at)), Side(high, high[0].at, max(items[-1].at, high[0].at))]
    places = [place for place, each in enumerate(items) if each.text in _PLUS_OR_MINUS]
    if len(places) != 1:
        return []
    (place,) = places
    sides = [side._replace(tokens=[*items[:place], *tokens(sign), *items[place + 1 :]]) for sign in "-+"]
    return sides if place in outside(items) else [_led(each, ENDS) for each in sides]
