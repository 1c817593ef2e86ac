"""Turns of phrase that are put into the grammar's words, such as x_1 + ... + x_n for a sum."""

import re

from pointnull_sym.formula.latex.tex import Tex, spelled, tokens
from pointnull_sym.manuscripts.reading.signs import STAND_IN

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


_REWRITINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\\(sum|prod) ?_\{ ?([a-z]) ?\\in ?\\\{ ?0 ?, ?1 ?\\\} ?\}", r"\\\1_{\2=0}^{1}"),
        (r"\\(sum|prod) ?_\{ ?(\\?[a-z]+) ?\\in ?(\\math[a-z]+ ?(\{[A-Z]\}|[A-Z])|\\?[A-Z][a-z]*) ?\}", r"\\\1_{\2}"),
        (r"_\{ ?1 ?: ?[A-Za-z] ?\}", ""),  # x_{1:n} is the sample x
        (r"(\\cdot|\\times) ?-", r"\1 (-1) \\cdot "),
        # The macros of a package that is not at hand.
        (
            r"\\(N|E|Ga|Var|Cov|I|Bin|Poi|Beta|Gam|Exp|Bern|Unif|Normal|Poisson)(?= ?[(\[])",
            r"\\mathrm{\1}",
        ),
    )
]


def in_plain_words(items: list[Tex]) -> list[Tex]:
    text = changed = spelled(items)
    if r"\dots" in text or "..." in text:
        changed = _RUN.sub(_run, _OBSERVED.sub(r"\2", text))
    for pattern, replacement in _REWRITINGS:
        changed = pattern.sub(replacement, changed)
    return items if changed == text else _retokenised(changed)


def _retokenised(text: str) -> list[Tex]:
    """With one token for each stand-in and for each end of an environment, as before."""
    items: list[Tex] = []
    for place, piece in enumerate(re.split(rf"(\\(?:begin|end)\{{\w+\}}|{STAND_IN}\w+)", text)):
        items += [Tex(piece, 0, spaced=True)] if place % 2 else tokens(piece)
    return items


def _run(found: re.Match[str]) -> str:
    if found["sign"] == ",":
        return f" {found['name']} "
    before, after = found.string[: found.start()].rstrip()[-1:], found.string[found.end() :].lstrip()[:1]
    if found["sign"] == "+" and (before not in "+({[" or after not in "+-)}]"):
        return found[0]
    operator = r"\sum" if found["sign"] == "+" else r"\prod"
    return rf"({operator}_{{i=1}}^{{{found['bare'] or found['last']}}} {found['name']}_i{found['power']})"
