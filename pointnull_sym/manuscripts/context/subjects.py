"""Numbers with no sign before them that are values of a display, as in "which is 0.29 at p = 0.05"."""

import re

from pointnull_sym.formula.latex.tex import Tex, spelled
from pointnull_sym.manuscripts.context.references import Citation
from pointnull_sym.manuscripts.formats.passages import Maths, Passages
from pointnull_sym.manuscripts.reading.chains import chains

_DECIMAL = re.compile(r" ?-?[0-9]*\.[0-9]+")
_IS = r"(?:is|equals|comes to|evaluates to|gives|yields)(?: only| just| already)? "
_AFTER_DISPLAY = re.compile(rf"[ ,]*which {_IS}")
_AFTER_REFERENCE = re.compile(rf"\)? ?{_IS}")
_ENDS = re.compile(r"[.,;]| (?:at|for|when|if|with|and|in)\b")  # so that it has no unit, and starts no phrase
_OF_A_PART = re.compile(r"\b(?:in|from|by|to|with|under|using|(?<!value )(?<!side )of) (?:\w+\.? )?\(?$")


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
            own = [place for place in places if citation.start <= place <= start]
            is_alone = not own[1:] or own[-1] - own[-2] > len(") and equation (")
            is_subject = own and is_alone and not _OF_A_PART.search(prose, max(0, own[-1] - 30), own[-1])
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
