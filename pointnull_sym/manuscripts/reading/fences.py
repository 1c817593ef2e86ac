"""Brackets and braces as they print, however they were sized, grouped or broken over rows."""

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.tex import Stream, Tex
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.manuscripts.reading.groups import nesting


def paired(items: list[Tex]) -> list[Tex]:
    """Without the commands that size brackets. The null delimiters that carry a bracket across rows go too."""
    out: list[Tex] = []
    opened: list[int] = []  # the places of the delimiters after \left
    stream = Stream(items, 0)
    while (token := stream.next()).text:
        side = vocabulary.SIZES.get(token.text)
        if side is None:
            out.append(token)
            continue
        sign = stream.next()._replace(at=token.at, spaced=token.spaced)
        if token.text in (r"\left", r"\mleft"):
            opened.append(len(out))
        elif token.text in (r"\right", r"\mright") and opened:
            first = opened.pop()
            inside = [each.text for each in (out[first], *out[first + 1 : first + 2], out[-1])]
            if sign.text == "." and inside == [r"\{", r"\begin{array}", r"\end{array}"]:
                out[first : first + 2] = [out[first]._replace(text=r"\begin{cases}")]
                out[-1] = out[-1]._replace(text=r"\end{cases}")
            elif sign.text == "|" and not out[first].text and stream.peek().text in ("_", "^"):
                out[first], sign = out[first]._replace(text="["), sign._replace(text="]")
            elif sign.text == "|" and out[first].text != r"\lvert":
                side = "m"
            elif sign.text == "." and out[first].text == r"\lvert":
                out[first] = out[first]._replace(text=r"\mid")
        bars = {"l": r"\lvert", "r": r"\rvert", "m": r"\mid", "": "|"}
        angles = {"<": r"\langle", ">": r"\rangle", ".": ""}
        out.append(sign._replace(text=bars[side] if sign.text == "|" else angles.get(sign.text, sign.text)))
    out = [each for each in out if each.text]
    texts = [each.text for each in out]
    if texts.count(r"\lvert") != texts.count(r"\rvert"):  # then they are plain bars, as in p(x \lvert y)
        out = [each._replace(text="|") if each.text in (r"\lvert", r"\rvert") else each for each in out]
    is_layout = out[1:] and (out[0].text, out[-1].text) == (r"\begin{array}", r"\end{array}")
    return out[1:-1] if is_layout else out


def ungrouped(items: list[Tex]) -> list[Tex]:
    """Without the braces that are no argument, and that hide a relation or half of a bracket."""
    gone, opened = set[int](), list[tuple[int, list[str]]]()
    for place, each in enumerate(items):
        if each.text == "{":
            opened.append((place, []))
        elif each.text == "}" and opened:
            first, inside = opened.pop()
            lead = items[first - 1].text if first else ""
            is_argument = lead in ("^", "_") or (lead == "}" and first - 1 not in gone) or _takes_argument(lead)
            is_unbalanced = sum(map(nesting, inside)) != 0
            is_cut = any(text in ("=", "&", "\\\\") for text in inside) and not opened
            if (is_unbalanced or is_cut) and not is_argument and {r"\over", r"\choose", r"\atop"}.isdisjoint(inside):
                gone |= {first, place}
                if opened:
                    opened[-1][1].extend(inside)
        elif opened:
            opened[-1][1].append(each.text)
    return [each for place, each in enumerate(items) if place not in gone]


def _takes_argument(text: str) -> bool:
    is_sign = text in LETTERS or (text in vocabulary.SIGNS and vocabulary.SIGNS[text][0] != "FUNCTION")
    return text[1:].isalpha() and not is_sign
