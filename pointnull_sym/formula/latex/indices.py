"""A subscripted name such as a_{n+1} is one symbol. This keeps that from changing what an index means."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from pointnull_sym.errors import InputError
from pointnull_sym.formula.declarations import Declarations
from pointnull_sym.formula.latex.estimates import estimate, seems_true
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.names import LETTERS, indices
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import BINDERS, Formula, all_of, node

RUNNING = frozenset("ijk")  # an assumption on x_i is about every i
_INDEX_LETTERS = frozenset((*"ijklmnrst", "alpha", "beta", "nu"))  # any other letter may be a label, as in sigma_x
_SUBSCRIPT = re.compile(r"_\{((?:[^{}]|\{[^{}]*\})*)\}")
_SIGN = re.compile(r"\\[A-Za-z]+|[0-9]*\.[0-9]+|[0-9]+|\S")
_LABEL = re.compile(r"\([^()]*\)|0[0-9].*|[0-9 ]+[-+][-+0-9 ]*")  # as in x_{(1)}, B_{01} and B_{1-2}
_WORD = re.compile(r"_\{ ?(min|miss?|sim|lim|lin|init|trim) ?\}")  # though all its letters could be indices
MAX_FAMILY = 50  # members whose indices may coincide


def check_subscripts(body: Formula, x: Formula) -> None:
    """The sum of x_i over i must not be taken for a sum of equal terms."""
    upright = (part for part in body.walk() if part.op == "sym" and rf"_{{\mathrm{{{x.spelling}}}}}" in part.spelling)
    for part in (*subscripted_by(body, x.value), *(upright if x.value in RUNNING else ())):
        advice = "give it a definition, or write its formula"
        raise InputError(f"{_written(part)} depends on {x.spelling or x.value} in a way that is not stated; {advice}")


def subscripted_by(body: Formula, variable: str) -> list[Formula]:
    letter = variable.split("_")[0]
    named = (part for part in body.walk() if part.op in ("sym", "call") and part.value != variable)
    return [part for part in named if letter in indices(_WORD.sub("", _written(part)))]


def dependencies(term: Formula, declarations: Declarations) -> set[str]:
    """Its free symbols, with those in its subscripts and behind its defined names."""

    def free(part: Formula) -> set[str]:
        if part.op in BINDERS:
            return (free(part.body) - {part.variable.value}).union(*map(free, part.ends))
        if part.op == "sym":
            return {part.value}.union(*(each.symbols for each in index_of(part)))
        return set().union(*map(free, part.args))

    size(term)
    with suppress(InputError):  # which is raised again when the whole claim is expanded
        return free(term) | free(declarations.expanded(term))
    return free(term)


def _written(name: Formula) -> str:
    return name.spelling.rpartition("(")[0] if name.op == "call" else name.spelling


def stem_latex(symbol: Formula) -> str:
    return _SUBSCRIPT.sub("", symbol.spelling).replace(r"\overline", r"\bar").replace(r"\wide", "\\")


def _families(formula: Formula) -> dict[str, list[Formula]]:
    """The free symbols that have a subscript, by what they are without it."""
    found = defaultdict[str, list[Formula]](list)
    for part in dict.fromkeys(part for part in formula.walk() if part.op == "sym" and "_{" in part.spelling):
        if part.value in formula.symbols:
            found[stem_latex(part)].append(part)
    return found


def check_members(claim: Formula, assumptions: Sequence[Formula], declarations: Declarations) -> None:
    """What is defined or assumed of a_k says nothing here of a_1, though its author meant it to."""
    assumed, families = all_of(assumptions), _families(claim)
    for stem, members in _families(assumed).items():
        general = [each for each in members if indices(each.spelling) & (RUNNING - assumed.symbols - claim.symbols)]
        for member in families.get(stem, ()):
            if general and member not in members:
                problem = f"the assumption on {general[0].spelling} may be meant for {member.spelling} too"
                raise InputError(f"{problem}; state it for each")
    for definition in declarations if families else ():
        head, body = definition.head.args[0] if definition.head.op == "pow" else definition.head, definition.body
        if head.op != "sym" or body is None or stem_latex(head) not in families:
            continue
        used, letters = declarations.expanded(definition.head), indices(head.spelling)
        if not any(letter in used.symbols or subscripted_by(used, letter) for letter in letters):
            continue
        for member in families[stem_latex(head)]:
            if member.value not in used.symbols or indices(member.spelling) & letters:  # but mu_n may use mu_0
                advice = "to use it with another index, define it as a function"
                raise InputError(f"{head.spelling} is defined, but {member.spelling} is not; {advice}")


def coincidences(claim: Formula, assumptions: Sequence[Formula], declarations: Declarations) -> Iterator[Formula]:
    """That two members of a family are equal where their indices are, for each pair to which that could matter."""
    whole = all_of([claim, *assumptions])
    for members in _families(whole).values():
        indexed = [(each, [*map(declarations.expanded, index)]) for each in members if (index := index_of(each))]
        if len(indexed) > MAX_FAMILY and any(indices(each.spelling) for each in members):
            raise InputError(f"more than {MAX_FAMILY} indices of {stem_latex(members[0])} could coincide")
        for (first, left), (second, right) in combinations(indexed[:MAX_FAMILY], 2):
            equations = [node("==", *pair) for pair in zip(left, right, strict=False) if pair[0] != pair[1]]
            if len(left) != len(right) or not all(_may_hold(each, whole.symbols, assumptions) for each in equations):
                continue
            if is_index(first) and is_index(second):
                same = node("==", first, second)
                yield node("Implies", all_of(equations), same) if equations else same
            elif all(each in assumptions or node("==", *each.args[::-1]) in assumptions for each in equations):
                raise InputError(f"the subscripts of {first.spelling} and {second.spelling} may be labels or values")


def is_index(symbol: Formula, counts: Collection[str] = ()) -> bool:
    """`counts` are other letters that the claim makes whole numbers."""
    return all(place.op != "sym" or place.value in (*_INDEX_LETTERS, *counts) for place in index_of(symbol))


def _may_hold(equation: Formula, symbols: frozenset[str], assumptions: Sequence[Formula]) -> bool:
    """False if the indices always differ, or are free to: then nothing is lost by taking the symbols as unrelated."""
    names = sorted(equation.symbols)
    points = [{name: start ** math.sqrt(place + 1) for place, name in enumerate(names)} for start in (1.3, 2.9)]
    first, second = (estimate(equation.args[0] - equation.args[1], point) for point in points)
    if abs(first - second) < 1e-9:
        return abs(first) < 1e-9
    for letter, value in (equation.args, equation.args[::-1]):
        if letter.op == "sym" and not value.symbols:
            bounds = [each for each in assumptions if each.symbols == {letter.value}]
            if any(seems_true(each, {letter.value: estimate(value, {})}) is False for each in bounds):
                return False
    return equation.symbols <= symbols


def index_of(symbol: Formula) -> list[Formula]:
    """The terms in a subscript, of which x_{ij} and x_{i,j} have two; none if it is a word or another label."""
    subscript = _SUBSCRIPT.search(_WORD.sub("", symbol.spelling))
    terms: list[Formula] = []
    for piece in subscript[1].split(",") if subscript else ():
        if _LABEL.fullmatch(piece.strip()):
            return []
        signs = [LETTERS.get(sign, sign) for sign in _SIGN.findall(piece) if sign not in ("{", "}")]
        text = re.sub(r"([0-9]) ([A-Za-z(])", r"\1*\2", " ".join(signs))
        side_by_side = all(sign.isdigit() or sign in _INDEX_LETTERS for sign in signs)
        try:
            if side_by_side and not re.fullmatch(r"[2-9]\*[kmn]", text):
                terms += map(template, signs)
            else:
                terms.append(template(text))
        except InputError:
            return []
    return terms
