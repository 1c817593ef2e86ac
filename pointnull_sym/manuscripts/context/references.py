"""Which numbered displays each sentence refers to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from pointnull_sym.formula.latex.tex import spelled
from pointnull_sym.manuscripts.context.citations import Citation, described, words_of
from pointnull_sym.manuscripts.formats.passages import Maths, Passages

LONGEST = 600  # characters of a sentence whose references are followed
_LABEL = re.compile(r"\\label ?\{(?P<name>[^{}]+)\}|\( ?\\#(?P<bookdown>[\w:-]+) ?\)|\\tag ?\{(?P<tag>[\w.]{1,6})\}")
_TAG = re.compile(r"(?<![\w$])\(([\w.]{1,6})\)")


def citations_in(passages: Passages, sentences: Sequence[int]) -> dict[int, Citation]:
    """By the place of each formula in them. `sentences` has where each sentence starts."""
    labels, prose = _labels(passages), passages.prose
    tags = ((found.start(), found[0]) for found in _TAG.finditer(prose) if found[0] in labels)
    references = sorted((each for each in (*passages.references, *tags) if each[1] in labels), key=itemgetter(0))
    cuts = sorted({*sentences, *(each.place.stop for each in passages.formulas if not each.is_inline), len(prose)})
    found = dict[int, Citation]()
    for count, group in groupby(passages.formulas, lambda each: bisect_right(cuts, each.place.start)):
        formulas, start = list(group), cuts[count - 1]
        result = None if formulas[-1].is_inline else formulas[-1]
        end = cuts[count] if result is None else result.place.start
        own = references[bisect_left(references, (start,)) : bisect_left(references, (end + bool(result),))]
        cited = own or (_carried_on(references, prose, cuts[max(0, count - 2)], start) if result else [])
        displays = [each for _, name in cited if (each := _latest(labels[name], start))]
        if not displays or len(displays) < len(cited) or end - start > LONGEST:
            continue
        inline = [each for each in formulas if each.is_inline]
        citation = Citation(start, tuple(displays), result, is_carried_on=not own)
        citation = described(citation, prose, words_of(prose, start, end, own, inline), inline)
        if own or citation.point:
            found |= {each.place.start: citation for each in formulas}
    return found


def _carried_on(references: list[tuple[int, str]], prose: str, first: int, start: int) -> list[tuple[int, str]]:
    """The one reference of the sentence before, in its paragraph, as before "the minimum is attained at"."""
    before = references[bisect_left(references, (first,)) : bisect_left(references, (start,))]
    return before if len(before) == 1 and "\n" not in prose[before[0][0] : start] and prose[start - 1] != "$" else []


def _labels(passages: Passages) -> dict[str, list[Maths]]:
    """The displays that have each, in order. A number that the author typed is in its brackets."""
    labels: dict[str, list[Maths]] = {}
    for display in (each for each in passages.formulas if not each.is_inline):
        for name in (*_names(display), *passages.labels.get(display.start, ())):
            labels.setdefault(name, []).append(display)
    return labels


def _names(display: Maths) -> Iterator[str]:
    for found in _LABEL.finditer(spelled(display.body)):
        yield f"({found['tag']})" if found["tag"] else (found["name"] or found["bookdown"]).strip()


def _latest(displays: list[Maths], place: int) -> Maths | None:
    count = bisect_left(displays, place, key=lambda each: each.place.start)
    return displays[count - 1] if count else None
