"""Sentences that work a formula out from numbered equations, as "substituting g = 1 into (3) gives" does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from pointnull_sym.formula.latex.tex import spelled
from pointnull_sym.manuscripts.context.qualifiers import is_plain
from pointnull_sym.manuscripts.formats.passages import Maths, Passages

LONGEST = 600  # characters of such a sentence, before its result
_LABEL = re.compile(r"\\label ?\{(?P<name>[^{}]+)\}|\( ?\\#(?P<bookdown>[\w:-]+) ?\)|\\tag ?\{(?P<tag>[\w.]{1,6})\}")
_TAG = re.compile(r"(?<![\w$])\(([\w.]{1,6})\)")
# In the words of a sentence, # stands for a reference and @ for a formula.
_FILLER = re.compile(r"\b(equations?|eqs?|eqn|expressions?|formulas?|identity|back|both sides)\b|[^a-z#@ ]")
_PUTTING = r"substitut(?:e|ing|ion of)|plug(?:ging)?|insert(?:ing)?|set(?:ting)?|put(?:ting)?"
_SOLVING = r"solv(?:e|ing)|rearrang(?:e|ing)|invert(?:ing)?"
_OPERATION = re.compile(rf"\b({_PUTTING}|{_SOLVING}|equating|combin(?:e|ing))\b")
_RESULT = (
    r"gives?|yields?|leads? to|results? in|becomes?|reads|(?:reduces?|simplif(?:y|ies)) to|get|obtains?|finds?|have"
    r"|arrives? at|implies|shows|follows|(?:can|may) (?:also )?be (?:(?:re)?written|expressed) as"
)
_NAMING = re.compile(rf"\b({_RESULT}) (the|an?|its)( [a-z]+){{1,3}}$")  # as in "gives the Bayes factor"
_ENDS_IN_RESULT = re.compile(rf"(\b({_RESULT})( that)?|^(from|by|using) #( and #)*)$")
_LINKING = re.compile(
    rf"{_OPERATION.pattern}|\b({_RESULT}|taking log(arithm)?s|simplifying|(equal )?to zero|equal|with respect to"
    r"|from|by|using|in|into|of|after|together|now|also)\b"
)
_KEEPING = re.compile(rf"\b({_SOLVING}|(re)?written|expressed|taking log\w*|differentiating|to zero)\b")
_CHANGING = re.compile(rf"\b({_PUTTING}|becomes?|reads|reduces?|simplif\w+|now|then)\b")
_PROVISO = re.compile(r"[ ,]*(when|if|for|as|provided|assuming|under|up to|in the|to|approximately)\b(?! \$)")
_LEVEL = re.compile(r"\b(?:set(?:ting)?|equating|fixing) # (?:equal )?to (zero|@)")
_BARE = re.compile(rf"(?:\b(?:{_SOLVING})\b.* for|with respect to|# (?:equal )?to) $")  # where a lone term may stand
_VALUE = re.compile(r"((?:\\[a-z]+ ?)?\{?\\?[A-Za-z]+\}?(?:[_^](?:\w|\{[^{}]*\}))*) ?=(.+)")


class Citation(NamedTuple):
    start: int  # of its sentence
    displays: tuple[Maths, ...]
    result: Maths
    is_solved: bool  # the one display is solved for a letter
    level: Maths | None  # the value to which that display is first set, if it is a formula
    is_whole: bool  # the sentence says all that is done, so no change of setting before or after it is needed


def citations(passages: Passages, sentences: Sequence[int]) -> dict[int, Citation]:
    """By the place of each result, and of each formula that leads up to it. `sentences` has where each starts."""
    labels = _labels(passages)
    tags = ((found.start(), found[0]) for found in _TAG.finditer(passages.prose) if found[0] in labels)
    references = sorted((*passages.references, *tags))
    places, found = [each.place.start for each in passages.formulas], dict[int, Citation]()
    for count, result in enumerate(passages.formulas):
        end = result.place.start
        start = sentences[bisect_right(sentences, end) - 1]
        if end - start > LONGEST:
            continue
        first, last = (
            bisect_left(references, start, key=itemgetter(0)),
            bisect_right(references, end, key=itemgetter(0)),
        )
        own, leading = references[first:last], passages.formulas[bisect_left(places, start) : count]
        displays = [_latest(labels.get(name, []), end) for _, name in own]
        if not own or None in displays or any(not each.is_inline or each.place.start in found for each in leading):
            continue
        words = _words(passages.prose, start, end, own, leading)
        if _works_out(words, result) and _only_sets(words, [_latex(passages, each) for each in leading]):
            setting = _LEVEL.search(words)
            level = leading[words.count("@", 0, setting.start(1))] if setting and setting[1] == "@" else None
            is_solved = len(own) == 1 and bool(re.search(rf"\b({_SOLVING})\b", words) or level)
            is_whole = _is_whole(passages.prose, words, start, result)
            citation = Citation(start, tuple(filter(None, displays)), result, is_solved, level, is_whole)
            found |= {each.place.start: citation for each in (*leading, result)}
    return found


def is_put_in(before: str) -> bool:
    """Whether these words of such a sentence lead up to a value that is supposed for its result alone."""
    return bool(re.search(rf"\b({_PUTTING})\b", before.lower()))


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


def _latex(passages: Passages, maths: Maths) -> str:
    return passages.prose[maths.place.start : maths.place.stop].strip("$ ,")


def _words(prose: str, start: int, end: int, references: list[tuple[int, str]], formulas: list[Maths]) -> str:
    marks = [(at, at + len(name) * name.startswith("("), " # ") for at, name in references]
    marks += ((each.place.start, each.place.stop, " @ ") for each in formulas)
    text = ""
    for first, last, mark in [*sorted(marks), (end, end, "")]:
        text, start = text + re.sub("[#@]", "", prose[start:first]) + mark, last
    return " ".join(_FILLER.sub(" ", text.lower()).split())


def _works_out(words: str, result: Maths) -> bool:
    """Whether they name no step but those that keep an equation true. Any other word may change the setting."""
    if operation := _OPERATION.search(words):
        is_explained = words[: operation.start()].endswith(" by ") and "@" not in words[: operation.start()]
        words = _NAMING.sub(r"\1", words[operation.start() if is_explained else 0 :])
    is_complete = _ENDS_IN_RESULT.search(words) or not result.is_inline
    return bool(is_complete) and "#" in words and is_plain(_LINKING.sub("", words))


def _is_whole(prose: str, words: str, start: int, result: Maths) -> bool:
    """In "then (3) becomes" and "putting this into (3) gives", what has changed was said in the sentence before."""
    if _PROVISO.match(prose, result.place.stop) or re.search(r"\b(this|these|it)\b.*#", words):
        return False
    has_inputs = "@" in words or words.count("#") > 1
    opens_paragraph = prose[start - 1 : start] in ("", "\n")
    return has_inputs or bool(_KEEPING.search(words)) or (opens_paragraph and not _CHANGING.search(words))


def _only_sets(words: str, formulas: list[str]) -> bool:
    """Whether each formula is a value for a letter, a bound, or the letter to solve for."""
    befores = (words[: found.start()] for found in re.finditer("@", words))
    for before, latex in zip(befores, formulas, strict=True):
        value = _VALUE.fullmatch(latex)
        is_value = value is not None and not re.search(rf"(?<![A-Za-z\\]){re.escape(value[1])}(?![_a-z])", value[2])
        if not (is_value or re.search(r"[<>]|\\[lg]eq?\b", latex) or _BARE.search(before)):
            return False
    return True
