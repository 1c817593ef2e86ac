"""The comments that mark a display. One that is nearly a mark is an error, so that no claim is passed over."""

import re
from typing import NamedTuple

from pointnull_sym.formula.latex.tex import Stream, Tex, Unreadable, tokens

_MARK = re.compile(r"%+\s*(check|define|function(?=\s*:.*\())\s*(?::(.*)|)", re.IGNORECASE)
_MATHEMATICS = r"[<>=≤≥≠∈]|\\(leq?|geq?|neq?|in|lt|gt|leqslant|geqslant)\b"
_NEAR_MARK = re.compile(
    rf"%+\s*(?:(check|define)\b(\W*$|.*({_MATHEMATICS}|\\text))|functions?\b\W*\\?\w+\(.*\)\W*$|function\s*:\s*\\?\w\W*$)",
    re.IGNORECASE,
)
_UNFINISHED = re.compile(r"([,:<>=+*/({\[-]|\\(leq?|geq?|neq?|in|quad)|\\text\{ ?and ?\})\s*\$?\s*$")


class SourceMark(NamedTuple):
    word: str  # "check", "define" or "function"
    conditions: list[Tex]  # what follows its colon
    at: int


def is_mark(token: Tex, *, or_nearly: bool = True) -> bool:
    return bool(_MARK.fullmatch(token.text.rstrip()) or (or_nearly and _NEAR_MARK.match(token.text)))


def read_mark(comment: Tex, stream: Stream) -> SourceMark:
    """Takes the comment lines that continue it from the stream."""
    found = _MARK.fullmatch(comment.text.rstrip())
    if not found:
        raise Unreadable("put a colon before the assumptions, as in % check: x > 0 or % function: f(x)", comment.at)
    conditions = _mathematics(found[2], comment.at + found.start(2)) if found[2] else []
    last = found[0]
    while (line := stream.peek()).text.startswith("%") and not is_mark(line):
        text = line.text.lstrip("%")
        if _UNFINISHED.search(re.split(r"(?<!\\)%", last.lstrip("%"))[0]) or text.lstrip().startswith(","):
            conditions += _mathematics(text, line.at + len(line.text) - len(text))
            last = text
        elif re.search(_MATHEMATICS, text) or (found[1].lower() == "function" and re.fullmatch(r"\s*\S+\(.*\)", text)):
            advice = "end the line above with a comma if so, or move the comment above the mark if not"
            raise Unreadable(f"this comment may continue the mark; {advice}", line.at)
        stream.next()
    return SourceMark(found[1].lower(), conditions, comment.at)


def _mathematics(text: str, at: int) -> list[Tex]:
    return [each for each in tokens(" " + text, at - 1) if each.text[0] not in "$%"]
