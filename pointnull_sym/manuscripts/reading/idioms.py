"""Turns of phrase that are put into the grammar's words, such as x_1, ..., x_n for a sample."""

import re
from collections.abc import Mapping
from functools import partial

from pointnull_sym.formula.latex.tex import Tex, spelled, tokens
from pointnull_sym.manuscripts.reading.signs import STAND_IN

_NAME = r"(?<![A-Za-z\\])(?P<name>\\mathbf ?\{ ?\\?[A-Za-z]+ ?\}|\\[A-Za-z]+|[A-Za-z])"
_SCRIPT = r"\{(?:[^{}]|\{[^{}]*\})*\}|\w"
_DOTS = r"\\dots"
_LIST = re.compile(
    rf"{_NAME}_ ?(?P<first>{_SCRIPT})(?P<power>(?:\^\{{?[0-9]\}}?)?)(?: ?, ?(?P=name)_(?:{_SCRIPT})(?P=power)){{0,2}}"
    rf" ?(?:, ?{_DOTS} ?,?|{_DOTS} ?,) ?(?P=name)_ ?(?P<last>{_SCRIPT})(?P=power)"
)
_SLICE = re.compile(rf"{_NAME}_\{{ ?(?P<first>1) ?: ?(?P<last>[A-Za-z]) ?\}}")
_OBSERVED = re.compile(
    rf"([A-Z])_\{{?1\}}? ?= ?([a-z])_\{{?1\}}? ?, ?{_DOTS} ?, ?\1_\{{?([a-z])\}}? ?= ?\2_(?:\3|\{{\3\}})"
)
_MULTINOMIAL = re.compile(r"(\\choose|binom ?\{[^{}]*\} ?\{) ?$")
_RELATION = r"(?:[<>=]|\\[lgn]eq?\b|\\in\b)"
_D = r"(?:\\partial|d|\\(?:mathrm|text) ?\{ ?d ?\})"
_SQUARED = r"(?P<x>\\[a-z]+(?:_(?:\w|\{\w+\}))?) ?\^(?:2|\{2\})"

_REWRITINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(\\cdot|\\times) ?-", r"\1 (-1) \\cdot "),
        (rf"(\\sum(?: ?[_^] ?(?:{_SCRIPT})){{0,2}}) ?-", r"\1 (-1) \\cdot "),
        # An infinite end after a substitution, such as (\infty - mu)/sigma.
        (r"([_^]\{) ?\( ?([-+]?) ?\\infty ?[-+][^(){}]*\) ?/(?:[^-{}]|\{[^{}]*\})*\}", r"\1\2\\infty}"),
        (r"([_^]\{) ?([-+]?) ?\\infty ?[-+] ?\\?[a-z]+ ?\}", r"\1\2\\infty}"),
        # Indicators.
        (rf"(?<![0-9.^_{{])1 ?(?=\\\{{[^{{}}]*{_RELATION})", r"\\mathbb{1}"),
        (rf"(?<![\w.^\\])[1I](?=_\{{ ?(?:\\\{{[^{{}}]*{_RELATION}|[(\[][^{{}}]*,[^{{}}]*\}} ?\())", r"\\mathbb{1}"),
        (r"\\mathbb ?\{ ?I ?\}(?=_ ?(?:\w|\{\w+\}) ?\()", r"\\mathrm{I}"),
        # A derivative with respect to a variance.
        (
            rf"\\frac ?\{{ ?(?P<top>{_D}(?! ?\^)(?:[^{{}}]|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}})*)\}}"
            rf" ?\{{ ?{_D} ?{_SQUARED} ?\}}",
            r"\\frac{1}{2\g<x>} \\frac{\g<top>}{d\g<x>}",
        ),
        # The macros of a package that is not at hand.
        (
            r"\\(N|E|P|KL|Ga|Var|Cov|Corr?|I|Bin|Binomial|Poi|Beta|Gam|Exp|Bern|Bernoulli|Unif|Uniform|Normal|Poisson|Prob)"
            rf"(?=(?:_(?:{_SCRIPT}|\\[a-z]+))? ?[(\[])",
            r"\\mathrm{\1}",
        ),
        (r"\\(?:dd|diff?)\b", " d "),
        # An integral against a measure or a distribution function is read as one against its density.
        (
            rf"(?:(?<![A-Za-z\\])d|\\(?:mathrm|text) ?\{{d\}}) ?((?:[FGHPQ]|\\mu|\\nu)(?:_(?:{_SCRIPT}|\\[a-z]+))?)"
            r" ?\( ?(\\?[a-z]+) ?\)(?! ?(?:\} ?\{|/))",
            r"\\cdot \1'(\2) d\2",
        ),
    )
]


def in_plain_words(items: list[Tex], samples: Mapping[str, str]) -> list[Tex]:
    """`samples` has the size of each."""
    text = changed = spelled(items)
    if r"\dots" in text:
        changed = _LIST.sub(partial(_list, samples), _OBSERVED.sub(r"\2", text))
    changed = _SLICE.sub(partial(_list, samples), changed)
    for pattern, replacement in _REWRITINGS:
        changed = pattern.sub(replacement, changed)
    return items if changed == text else retokenised(changed)


def retokenised(text: str) -> list[Tex]:
    """With one token for each stand-in and for each end of an environment, as before."""
    items: list[Tex] = []
    for place, piece in enumerate(re.split(rf"(\\(?:begin|end)\{{\w+\}}|{STAND_IN}\w+)", text)):
        items += [Tex(piece, 0, spaced=True)] if place % 2 else tokens(piece)
    return items


def _list(samples: Mapping[str, str], found: re.Match[str]) -> str:
    """The whole sample has the name of its entries. Any other part of it has a name of its own."""
    if _MULTINOMIAL.search(found.string, max(0, found.start() - 40), found.start()):
        return found[0]
    name = found["name"]
    first, last = (re.sub(r"^\{|\}$| ", "", found[end]) for end in ("first", "last"))
    size = samples.get(name.lstrip("\\"))
    is_whole = first == "1" and last in ((size,) if size else ("n", "N"))
    return f" {name} " if is_whole else f" {name}_{{{first}:{last}}} "
