"""Dots between the first and the last of a run: x_1 + ... + x_n is a sum, and x_1, ..., x_n is the sample x."""

import re

from pointnull_sym.formula.latex.tex import Tex, spelled, tokens

_NAME = r"(?P<name>(?:\\mathbf ?\{ ?)?\\?[A-Za-z]+\}?)"
_FIRST = r"_ ?(?:1|\{ ?1 ?\})"
_LAST = r"_ ?(?:(?P<bare>[A-Za-z])|\{ ?(?P<last>[A-Za-z](?:_\{?\w\}?)?) ?\})"
_POWER = r"(?P<power>(?:\^\{?[0-9]\}?)?)"
_SECOND = r"(?:(?P=name)_\{?2\}?(?P=power) ?(?P=sign) ?)?"
_RUN = re.compile(
    rf"(?<![A-Za-z\\]){_NAME}{_FIRST}{_POWER} ?(?P<sign>[+,]|\\cdot|\\times|) ?{_SECOND}"
    rf"(?:\\dots|\.\.\.) ?(?:(?P=sign)|,)? ?(?P=name){_LAST}(?P=power)"
)
_OBSERVED = re.compile(
    r"([A-Z])_\{?1\}? ?= ?([a-z])_\{?1\}? ?, ?(?:\\dots|\.\.\.) ?, ?\1_\{?([a-z])\}? ?= ?\2_(?:\3|\{\3\})"
)


def without_dots(items: list[Tex]) -> list[Tex]:
    text = spelled(items)
    if r"\dots" not in text and "..." not in text:
        return items
    changed = _RUN.sub(_run, _OBSERVED.sub(r"\2", text))
    return items if changed == text else list(tokens(changed))


def _run(found: re.Match[str]) -> str:
    if found["sign"] == ",":
        return f" {found['name']} "
    before, after = found.string[: found.start()].rstrip()[-1:], found.string[found.end() :].lstrip()[:1]
    if found["sign"] == "+" and (before not in "+({[" or after not in "+-)}]"):
        return found[0]
    operator = r"\sum" if found["sign"] == "+" else r"\prod"
    return rf"({operator}_{{i=1}}^{{{found['bare'] or found['last']}}} {found['name']}_i{found['power']})"
