"""Refuses the rows of a data file that summarise the others, such as a total, a mean or a count."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import fsum, nan, sqrt
from statistics import fmean, median

from pointnull_sym.errors import InputError
from pointnull_sym.sheets import Row

_CLOSING = 10  # rows at the end, where a summary is likeliest
_NEARBY = 100  # rows before one, that show what an observation looks like
_LARGEST = 10**150  # whose square is still a float

Statistic = Callable[[Sequence[float]], float]


def _variance(values: Sequence[float]) -> float:
    mean = fmean(values)
    return fsum((each - mean) ** 2 for each in values) / (len(values) - 1)


# By what a message calls it: its labels, and its value.
_STATISTICS: dict[str, tuple[str, Statistic]] = {
    "a total": (r".*\b(?:sub)?totals?\b.*|(?:grand |sub ?)?sum|summe|somme|suma|gesamt|all|overall", fsum),
    "the mean": (r"(?:sample |grand )?(?:mean|average|avg)|mittelwert|moyenne|promedio", fmean),
    "the count": (r"n|n[ _]?obs|count|size|sample size|number|observations|anzahl", len),
    "the median": (r"median|med|mdn", median),
    "the standard deviation": (r"sd|std|st(?:an)?d?(?:ard)?\.? ?dev\w*", lambda x: sqrt(_variance(x))),
    "the standard error": (r"sem?|st(?:an)?d?(?:ard)?\.? ?err\w*", lambda x: sqrt(_variance(x) / len(x))),
    "the variance": (r"var|variance", _variance),
    "the minimum": (r"min|minimum", min),
    "the maximum": (r"max|maximum", max),
    "the range": (r"range", lambda x: max(x) - min(x)),
}
_UNLABELLED = ["a total", "the mean", "the median", "the standard deviation"]  # with which a summary starts
_LABELS = {
    name: re.compile(rf"(?:{words})(?: ?[:=]| ?\(.*\))?", re.IGNORECASE) for name, (words, _) in _STATISTICS.items()
}
# These are hardly ever an observation's label, so at the end they are refused whatever their value.
_SUMMARY = re.compile(
    r"(?:(?:grand|sub|sample) ?)?(?:totals?|sum|mean|average|avg|median|sd|std|st\.? ?dev|variance|count|min|max"
    r"|minimum|maximum|standard (?:dev|err)\w*|skewness|kurtosis|iqr|sample size|n ?[=:]|n[ _]?obs)(?!\w).{0,12}"
    r"|all|overall|observations|n ?=\d+",
    re.IGNORECASE,
)


def check_closing_labels(rows: Sequence[Row]) -> None:
    """Unless the first half has such a label too, as a column of ratings may have "average", or one of letters "n"."""
    for row in rows[-_CLOSING:]:
        for place, cell in enumerate(row.cells):
            if _SUMMARY.fullmatch(cell):
                is_usual = any(_SUMMARY.fullmatch(each.cells[place]) for each in rows[: len(rows) // 2])
            else:
                is_usual = cell not in ("n", "N") or any(
                    each is not row and len(each.cells[place]) == 1 and each.cells[place].isalpha() for each in rows
                )
            if not is_usual:
                raise InputError(f"line {row.line} looks like a summary, {cell!r}, and not an observation; remove it")


def check_values(body: Sequence[Row], place: int, exact: Sequence[Decimal | Fraction]) -> None:
    """Arithmetic tells a summary that no label gives away for certain, where the match is unlikely to be chance."""
    if all(-_LARGEST < each < _LARGEST for each in exact):
        values = list(map(float, exact))
        _check_labelled(body, place, values)
        _check_closing(body, place, values)


def _check_labelled(body: Sequence[Row], place: int, values: list[float]) -> None:
    """Anywhere in the file. A label such as "average" or "n" may be a category, so all its rows must be summaries."""
    others = {cell for row in body for at, cell in enumerate(row.cells) if at != place and not cell[:1].isdigit()}
    named = {cell: name for cell in others for name, words in _LABELS.items() if words.fullmatch(cell)}
    marked = [at for at, row in enumerate(body) if not named.keys().isdisjoint(row.cells)] if named else []
    runs = [values[before + 1 : after] for before, after in pairwise([-1, *marked, len(body)])]
    of_all = cache(lambda name: _statistic(name, [value for run in runs for value in run]))
    matches = defaultdict[str, dict[int, bool]](dict)  # by label and line
    above: list[float] = []
    for at, before, after in zip(marked, runs, runs[1:], strict=False):
        above = before or above  # several summaries may follow one another
        for label in sorted(named.keys() & body[at].cells):
            name, cell = named[label], body[at].cells[place]
            candidates = (
                _statistic(name, above),
                of_all(name),
                nan if name == "the count" else _statistic(name, after),
            )
            matches[label][body[at].line] = any(_shows(cell, values[at], each) for each in candidates)
    for label, lines in matches.items():
        if all(lines.values()) or (named[label] == "a total" and any(lines.values())):
            line = next(line for line in lines if lines[line])
            raise InputError(f"line {line} looks like {named[label]}, and not an observation; remove it")


def _check_closing(body: Sequence[Row], place: int, values: list[float]) -> None:
    """A closing row that has no telling label, but differs from those above it in its label or in its digits."""
    for at in range(max(2, len(body) - _CLOSING), len(body)):
        row, nearby, is_last = body[at], body[max(0, at - _NEARBY) : at], at == len(body) - 1
        cell = row.cells[place]
        is_sharp = at > 2 and len(_digits(cell).strip("0")) > 2
        is_finer = is_sharp and all(_decimals(each.cells[place]) < _decimals(cell) for each in nearby)
        if (is_finer and is_last) or (place and _is_unlike(row.cells[0], [each.cells[0] for each in nearby])):
            names = [*_UNLABELLED, *([] if row.cells[0] or not cell.isdigit() else ["the count"])]
        else:
            names = ["a total"] if is_sharp and is_last else ["the mean"] if is_finer and at > 5 else []
        for name in names:
            if _shows(cell, values[at], _statistic(name, values[:at])):
                advice = "remove it or, if it is an observation, move it up"
                raise InputError(f"line {row.line} looks like {name} of the rows above; {advice}")


def _is_unlike(label: str, others: list[str]) -> bool:
    """Whether it is blank among labels, or has no digit where they are numbered."""
    is_numbered = [bool(re.search(r"\d", each)) for each in (label, *others)]
    return all(others) and (not label or (all(is_numbered[1:]) and not is_numbered[0]))


def _statistic(name: str, values: Sequence[float]) -> float:
    return _STATISTICS[name][1](values) if len(values) > 1 else nan


def _shows(cell: str, value: float, statistic: float) -> bool:
    """Whether the cell, which has this value, is the statistic to the digits that it shows."""
    return bool(value) and abs(statistic / value - 1) <= 1e-9 + 1 / (2 * int(_digits(cell)))


def _digits(cell: str) -> str:
    return re.sub(r"\D", "", re.split(r"(?<=\d) ?(?:[eED×x^]|\\times)", cell)[0])


def _decimals(cell: str) -> int:
    found = re.search(r"[.,](\d+)\D*$", cell)
    return len(found[1]) if found else 0
