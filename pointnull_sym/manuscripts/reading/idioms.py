"""Turns of phrase that are put into the grammar's words, such as x_1, ..., x_n for a sample."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from pointnull_sym.formula.latex.tex import Tex, spelled, tokens
from pointnull_sym.manuscripts.reading.derivatives import D, with_derivatives
from pointnull_sym.manuscripts.reading.signs import STAND_IN

_NAME = r"(?<![A-Za-z\\])(?P<name>\\mathbf ?\{ ?\\?[A-Za-z]+ ?\}|\\[A-Za-z]+|[A-Za-z])"
_SCRIPT = r"\{(?:[^{}]|\{[^{}]*\})*\}|\w"
_DOTS = r"\\dots"
_LIST = re.compile(
    rf"{_NAME}_ ?(?P<first>{_SCRIPT})(?P<power>(?:\^\{{?[0-9]\}}?)?)(?: ?, ?(?P=name)_(?:{_SCRIPT})(?P=power)){{0,2}}"
    rf" ?(?:, ?{_DOTS} ?,?|{_DOTS} ?,) ?(?P=name)_ ?(?P<last>{_SCRIPT})(?P=power)"
)
_BOLD_MEMBER = re.compile(r"\\mathbf ?\{ ?(\\?[A-Za-z]+)(_(?:\w|\{\w+\})) ?\}")
_SLICE = re.compile(rf"{_NAME}_\{{ ?(?P<first>1) ?: ?(?P<last>[A-Za-z]) ?\}}")
_OBSERVED = re.compile(
    rf"([A-Z])_\{{?1\}}? ?= ?([a-z])_\{{?1\}}? ?, ?{_DOTS} ?, ?\1_\{{?([a-z]|[0-9]+)\}}? ?= ?\2_(?:\3|\{{\3\}})"
)
_MULTINOMIAL = re.compile(r"(\\choose|binom ?\{[^{}]*\} ?\{) ?$")
_RELATION = r"(?:[<>=]|\\[lgn]eq?\b|\\in\b)"
_END = r"(?:[^{},]|\{[^{}]*\})*"  # of an interval
_EVENT = rf"[^(),]*?{_RELATION}[^(),]*"
_MEASURE = rf"(?:[FGHPQ]|\\(?:mu|nu|pi|Pi|lambda))(?:_(?:{_SCRIPT}|\\[a-z]+))?"

_REWRITINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(\\cdot|\\times) ?-", r"\1 (-1) \\cdot "),
        (rf"(\\sum(?: ?[_^] ?(?:{_SCRIPT})){{0,2}}) ?-", r"\1 (-1) \\cdot "),
        # An infinite end after a substitution, such as (\infty - mu)/sigma.
        (r"([_^]\{) ?\( ?([-+]?) ?\\infty ?[-+][^(){}]*\) ?/(?:[^-{}]|\{[^{}]*\})*\}", r"\1\2\\infty}"),
        (r"([_^]\{) ?([-+]?) ?\\infty ?[-+] ?\\?[a-z]+ ?\}", r"\1\2\\infty}"),
        (r"(?<=10\^)(-[0-9]+)(?![.^])", r"{\1}"),
        (r"(?<![0-9.])([0-9]+)\.(?= ?[,)])", r"\1"),
        # Sums and integrals.
        (rf"(\\int.*(?<![A-Za-z\\]){D}) ?\( ?(\\?[a-z]+(?:\^\{{?2\}}?)?) ?\) ?$", r"\1 \2"),
        (r"(\\sum ?_ ?\{ ?[i-n]) ?> ?0 ?\}", r"\1 \\ge 1}"),
        (r"(\\sum ?_ ?\{ ?[a-z] ?= ?0) ?, ?1 ?\}(?! ?\^)", r"\1}^{1}"),
        (r"\\Sigma(?= ?_ ?\{ ?[a-z] ?= ?[0-9] ?\})", r"\\sum"),
        (r"\\Pi(?= ?_ ?\{ ?[a-z] ?= ?[0-9] ?\})", r"\\prod"),
        (r"(\\(?:sum|prod|int) ?_ ?\{ ?(\\?\w+) ?=[^{}]*\} ?\^ ?\{) ?\2 ?=", r"\1"),
        (r"\\int ?_ ?\{ ?\\Theta_(\w|\{\w+\}) ?\}(?=.*d\}? ?\\theta_\1)", r"\\int "),
        (r"(\\int ?_ ?\{) ?\\?[a-z]+ ?=", r"\1"),
        (r"(\\(?:sum|prod) ?_ ?\{? ?[i-k])(?=[j-l] ?\})", r"\1,"),
        (r"\\lim ?_ ?(?:([nNmkT])|\{ ?([nNmkT]) ?\})", r"\\lim_{\1\2 \\to \\infty}"),
        (
            rf"(\\lim ?_ ?\{{ ?(?:\\sigma|\\tau|z))(?:(_(?:{_SCRIPT}))?\^\{{?2\}}?|\^\{{?2\}}?(_(?:{_SCRIPT})))"
            r"(?= ?\\(?:to|rightarrow) ?\+?\\infty ?\})",
            r"\1\2\3",
        ),
        (
            rf"(\\frac ?\{{ ?{D} ?\\?[A-Za-z]+(?:_(?:{_SCRIPT}))?) ?(\}} ?\{{ ?{D} ?(\\?[a-z]+) ?\}}) ?\( ?\3 ?\)",
            r"\1(\3)\2",
        ),
        (r"(?<![A-Za-z\\])([XYZ](?:_(?:\w|\{\w+\}))?)\^(?:([01])|\{([01])\})(?![0-9.])", r"\1^{(\2\3)}"),  # labels
        # A positive or a negative result of a test is an event.
        (r"((?:P|Pr\}?) ?\((?: ?[A-H][^()|]{0,6}(?:\||\\mid))?) ?\+ ?(?=\)|\||\\mid)", r"\1 E_{pos} "),
        (r"((?:P|Pr\}?) ?\((?: ?[A-H][^()|]{0,6}(?:\||\\mid))?) ?- ?(?=\)|\||\\mid)", r"\1 E_{pos}^c "),
        (r"(?<![A-Za-z\\])(?:Ln|Log)(?= ?\()", r"\\log"),
        # An estimate of a variance is the square of an estimate, and a full conditional is given all the rest.
        (
            rf"(\\(?:wide)?(?:hat|tilde)) ?\{{ ?(\\(?:sigma|tau)|s)(_(?:{_SCRIPT}))?\^\{{?2\}}?(_(?:{_SCRIPT}))? ?\}}",
            r"\1{\2}\3\4^2",
        ),
        (r"(\||\\mid) ?(?:\\dots|\\cdot|\\bullet|-) ?(?=[)\]])", r"\1 \\mathrm{rest}"),
        (r", ?(?=\\mid\b)|(?<=\\mid) ?,", " "),
        (r"\\det ?(\\mathbf ?\{[^{}]*\}|\\?[A-Z][a-z]*)((?:_(?:\w|\{\w+\}))?)(?![(_^])", r"\\det(\1\2)"),
        (r"\^ ?\{ ?' ?\}", "'"),
        (r"\^ ?\{ ?\\prime ?([0-9]) ?\}", r"'^\1"),
        (r"\^ ?\{ ?([0-9]) ?(\*|\\ast|\\star) ?\}", r"^{\2 \1}"),
        # Every transpose is one, and a column of two counts between round brackets is a binomial coefficient.
        (r"\^ ?(?:\\top|\\intercal|\{ ?(-?) ?(?:\\top|\\intercal) ?\})", r"^{\1\\mathrm{T}}"),
        (r"(?<=[)\]])(?:'|\^ ?\\prime|\^ ?\{ ?\\prime ?\})(?!')", r"^{\\mathrm{T}}"),
        (r"\( ?\\begin\{array\} ?([nN]) ?\\\\ ?([krxy]) ?(?:\\\\ ?)?\\end\{array\} ?\)", r"\\binom{\1}{\2}"),
        # Special functions and laws.
        (r"_ ?\{?([12])\}? ?(?:F|\\mathrm\{F\})_ ?\{?1\}? ?(?=\([^()]*[,;][^;]*;)", r" \\mathrm{hyp\1f1}"),
        (r"(?<![^ (])[_^] ?\{?([a-zN0-9])\}? ?C ?_ ?\{?([a-z0-9])\}?(?![\w(])", r" \\binom{\1}{\2}"),
        (r"\\partial ?_ ?(\\?[a-z]+|\{\\?[a-z]+\})(?! ?\^)", r"\\frac{\\partial}{\\partial \1}"),
        (r"\\mathcal ?\{([BEGP])\}(e|eta|in|xp|a|am|amma|o|oi)(?= ?\()", r"\\mathrm{\1\2}"),
        (r"(?<=[a-z])\\text\{-\}(?=[A-Za-z])", "-"),
        (r"(?<![\w{\\])[Ii]nv(?:erse)?[- ]*[Gg]a(?:m|mma)?(?= ?[(\[])", r"\\mathrm{InvGamma}"),
        (
            rf"(?<![\w\\])(?:t|\\(?:mathrm|text) ?\{{t\}})_({_SCRIPT}|\\nu) ?\(([^()|;,]*(?:\||\\mid\b|;))(?=.*,)",
            r"\\mathrm{locationt}(\2 \1, ",
        ),
        (
            r"\\(?:text|mathrm) ?\{(?:Scaled?-)?[Ii]nv(?:erse)?(?:-\}|\} ?(?:-|\\text\{-\}))"
            r" ?(?:\\chi ?\^\{?2\}?|\\mathrm\{chisq\})",
            r"\\mathrm{invchisq}",
        ),
        # Indicators.
        (r"(\\math(?:bb|bf) ?\{ ?[1I] ?\}|(?<![\w\\])I) ?_ ?\{ ?\\\{([^{}]*)\\\} ?\}(?! ?\()", r"\\mathbb{1}(\2)"),
        (r"(?<=[1I}]\() ?(\\?[a-z]+) ?, ?(\\?[a-z]+) ?(> ?0) ?(?=\))", r"\1 \3 \\land \2 \3"),
        (rf"(?<![0-9.^_{{])1 ?(?=\\\{{[^{{}}]*{_RELATION}|\([^()]*{_RELATION})", r"\\mathbb{1}"),
        (rf"(?<![\w.^\\])[1I](?=_\{{ ?(?:\\\{{[^{{}}]*{_RELATION}|[(\[]{_END},{_END}\}} ?\())", r"\\mathbb{1}"),
        (rf"(\\math(?:bb|bf) ?\{{ ?[1I] ?\}} ?\({_EVENT}),(?={_EVENT}\))", r"\1 \\land "),
        (r"\\mathbb ?\{ ?I ?\}(?=_ ?(?:\w|\{\w+\}) ?\()", r"\\mathrm{I}"),
        # The macros of a package that is not at hand.
        (
            r"\\(N|E|P|KL|Ga|[Vv]ar|[Cc]ov|[Cc]orr?|I|[Bb]in|Binomial|Poi|Pois|Beta|Gam|Exp|Bern|Bernoulli|Unif|Uniform"
            r"|Be|BetaBin|Nor|IG|InvGamma|Pareto|Cauchy|[Nn]ormal|Poisson"
            r"|[Pp]rob|pr|logit|expit|[Bb]ias|sd|se|MSE|erf|sign|sgn)"
            rf"(?=(?:_(?:{_SCRIPT}|\\[a-z]+))? ?[(\[])",
            r"\\mathrm{\1}",
        ),
        (r"\\diff?\b", " d "),
        (r"\\E(?![A-Za-z])", r"\\mathbb{E}"),
        (r"\\(data|BF|d(?:norm|beta|gamma|pois|exp|invgamma|bern|unif|cauchy|laplace))(?![A-Za-z])", r"\\mathrm{\1}"),
        (r"\\V(?= ?[(\[])", r"\\mathbb{V}"),
        (r"\\b[fm]?(alpha|beta|gamma|theta|lambda|mu)(?![A-Za-z])", r"\\mathbf{\\\1}"),
        (r"\\b[fm]?([xyzXYZ])(?![A-Za-z])", r"\\mathbf{\1}"),
        # An integral against a measure or a distribution function is read as one against its density.
        (
            rf"(?:(?<![A-Za-z\\])d|\\(?:mathrm|text) ?\{{d\}}) ?({_MEASURE})"
            r" ?\( ?(\\?[a-z]+) ?\)(?! ?(?:\} ?\{|/))",
            r"\\cdot \1'(\2) d\2",
        ),
        (rf"(?<![A-Za-z\\])({_MEASURE}) ?\( ?{D} ?(\\?[a-z]+) ?\)$", r"\\cdot \1'(\2) d\2"),
    )
]


def in_plain_words(items: list[Tex], samples: Mapping[str, str]) -> list[Tex]:
    """`samples` has the size of each."""
    text = spelled(items)
    changed = _BOLD_MEMBER.sub(r"\\mathbf{\1}\2", text)
    if r"\dots" in text:
        changed = _LIST.sub(partial(_list, samples), _OBSERVED.sub(r"\2", changed))
    changed = _SLICE.sub(partial(_list, samples), changed)
    for pattern, replacement in _REWRITINGS:
        changed = pattern.sub(replacement, changed)
    changed = with_derivatives(changed)
    return items if changed == text else retokenised(changed)


def with_counters(text: str, counters: Iterable[tuple[str, str]]) -> str:
    """With brackets round each superscript that only counts, as theta^{(s + 1)} has them."""
    for name, letter in sorted(counters):
        named = rf"(?<![A-Za-z\\])({re.escape(name)}(?:_(?:{_SCRIPT}))?)"
        counter = rf"[01{letter}{letter.upper()}](?<!T)"  # a T may be a transpose
        pattern = rf"{named}\^(?:({counter})|\{{({counter}(?: ?[-+] ?1)?)\}})"
        text = re.sub(pattern, r"\1^{(\2\3)}", text)
    return text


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
