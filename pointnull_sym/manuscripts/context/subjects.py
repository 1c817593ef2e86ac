"""Numbers with no sign before them that are values of a display, as in "which is 0.29 at p = 0.05"."""

import re
from bisect import bisect_left, bisect_right

from pointnull_sym.formula.latex.tex import Tex, spelled
from pointnull_sym.manuscripts.context.citations import Citation
from pointnull_sym.manuscripts.formats.passages import Maths, Passages
from pointnull_sym.manuscripts.reading.chains import chains

_DECIMAL = re.compile(r" ?-?[0-9]*\.[0-9]+")
_IS = r"is|equals|comes to|evaluates to"
_AFTER_DISPLAY = re.compile(rf"[ ,]*which (?:{_IS})(?: only| just| already)? ")
_AFTER_REFERENCE = re.compile(rf"\)? ?(?:{_IS}|gives|yields)(?: only| just| already)? ")
_BEFORE_REFERENCE = re.compile(  # it opens its clause
    r"(?:^|[,;:.$\n]|\b(?:and|then|so|while|whereas)) ?(?:[Tt]he (?:value|right-hand side) of )?"
    r"(?:(?:[Ee]quation|[Ee]q\.?|[Ff]ormula|[Ee]xpression) ?)?\(?$"
)
_ENDS = re.compile(r"[.,;]| (?:at|for|when|if|with) \$| and\b")  # so that it has no unit, and starts no phrase


def with_subjects(passages: Passages, citations: dict[int, Citation]) -> list[Maths]:
    """The formulas, with the left side of that display and an equals sign before each such number."""
    formulas = list(passages.formulas)
    places = sorted(place for place, _ in passages.references)
    for count, maths in enumerate(formulas):
        if not (count and maths.is_inline and _DECIMAL.fullmatch(spelled(maths.body))):
            continue
        before, citation = passages.formulas[count - 1], citations.get(maths.place.start)
        start, prose, display = maths.place.start, passages.prose, None
        if not before.is_inline and _AFTER_DISPLAY.fullmatch(prose, before.place.stop, start):
            display = before
        elif citation is not None:
            own = places[bisect_left(places, citation.start) : bisect_right(places, start)]
            is_alone = not own[1:] or own[-1] - own[-2] > len(") and equation (")
            is_subject = own and is_alone and _BEFORE_REFERENCE.search(prose, max(0, own[-1] - 60), own[-1])
            if is_subject and len(own) <= len(citation.displays) and _AFTER_REFERENCE.fullmatch(prose, own[-1], start):
                display = citation.displays[len(own) - 1]
        if display is not None and _ENDS.match(prose, maths.place.stop) and (subject := _subject(display)):
            lead = [each._replace(at=maths.body[0].at) for each in (*subject, Tex("=", 0))]
            formulas[count] = maths._replace(body=[*lead, *maths.body])
    return formulas


def _subject(display: Maths) -> list[Tex]:
    found = [each for each in chains(display) if each.lead != "condition"]
    is_equation = len(found) == 1 and {sign.kind for sign in found[0].signs} == {"=="}
    return found[0].sides[0].tokens if is_equation else []
