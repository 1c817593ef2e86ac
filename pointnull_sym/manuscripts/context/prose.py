"""Models, signs and independence that a manuscript states in words, as the LaTeX that would say the same."""

import re
from collections.abc import Iterator

from pointnull_sym.manuscripts.context.qualifiers import CUT

_NAME = r"(?:\\(?:bar|hat|tilde) ?\{? ?)?\\?[A-Za-z]+\}?(?:_(?:\{[^{}$]*\}|\\?\w+))?(?:\^\{?[2c]\}?)?"
_VALUE = r"(?:\$ ?(?P<{0}>[^$<>=]+?) ?(?:(?:[<>=]|\\in\b|\\ge)[^$]*)?\$|(?P<{0}_number>zero|one|[0-9.]*[0-9]))"
_SUBJECT = re.compile(
    rf"(?<!given )(?<!on )\$ ?({_NAME})( ?, ?(?:[^$]{{0,80}}, ?)?\\dots[^$<>]{{0,80}})?(?: ?[<>][^$]*)? ?\$"
)
_FILLER = r"(?: [a-z-]+){0,3}?,? (?:with|of|having) (?:an? |the )?(?:(?:un)?known |common )?"
_AND = r",? and (?:an? )?(?:(?:un)?known |common )?"
_FIRST, _SECOND = _VALUE.format("a"), _VALUE.format("b")
_MODELS = [
    (re.compile(pattern, re.IGNORECASE), law)
    for pattern, law in (
        (rf"\b(?:normal(?:ly)?|Gaussian){_FILLER}mean {_FIRST}{_AND}variance {_SECOND}", "N({a}, {b})"),
        (rf"\b(?:normal(?:ly)?|Gaussian){_FILLER}mean {_FIRST}{_AND}standard deviation {_SECOND}", "N({a}, ({b})^2)"),
        (rf"\b(?:normal(?:ly)?|Gaussian){_FILLER}mean {_FIRST}{_AND}precision {_SECOND}", "N({a}, 1/({b}))"),
        (r"(?<=is |be )(?:an? )?standard normal(?! (?:density|distribution function|c|quantile|p))", "N(0, 1)"),
        (rf"\bexponential(?:ly)?{_FILLER}rate(?: parameter)? {_FIRST}", r"Exp(\mathrm{{rate}} = {a})"),
        (rf"\bexponential(?:ly)?{_FILLER}mean {_FIRST}", r"Exp(\mathrm{{mean}} = {a})"),
        (
            r"\buniform(?:ly distributed)? (?:on|over)(?: the interval)? \$ ?[(\[](?P<a>[^$,]+),(?P<b>[^$,]+)[)\]] ?\$",
            "U({a}, {b})",
        ),
        (rf"\bPoisson{_FILLER}(?:mean|rate|parameter) {_FIRST}", "Poisson({a})"),
        (rf"\bchi-squared?(?: [a-z-]+){{0,2}} (?:with|on) {_FIRST} degrees? of freedom", r"\chi^2_{{{a}}}"),
        (rf"\bbinomial{_FILLER}parameters (?=\W*[nm0-9]){_FIRST}{_AND}{_SECOND}", "Bin({a}, {b})"),
        (rf"\bBernoulli{_FILLER}(?:success )?(?:probability|parameter|mean) {_FIRST}", "Bernoulli({a})"),
        (rf"\bgamma{_FILLER}shape {_FIRST}{_AND}rate {_SECOND}", r"Gamma({a}, \mathrm{{rate}} = {b})"),
        (rf"\bgamma{_FILLER}shape {_FIRST}{_AND}scale {_SECOND}", r"Gamma({a}, \mathrm{{scale}} = {b})"),
        (rf"\bbeta{_FILLER}(?:shapes?|(?:shape )?parameters) {_FIRST}{_AND}{_SECOND}", "Beta({a}, {b})"),
    )
]
_BEFORE_A_FAMILY = re.compile(
    r"(?:\b(?:is|are|be|an?|the|as|each|all|both|also|then|and|from|follows?|has|have|i\.?i\.?d\.?"
    r"|independent(?:ly)?|identically|distributed|conditionally|conjugate|univariate|exactly)|[$,:]) $"
)
_POSTERIOR = re.compile(
    r"\b[Pp]osterior(?: distribution)?(?: (?:of|for|on) (?:the [a-z]+ )?\$[^$]*\$)?(?: given [^,;]{1,40}?)?"
    r" (?:is (?:then |also |again )?(?:an? )?)?$"
)
_BEFORE_A_BAR = re.compile(r"[(\[] ?(\\[a-z]+) ?(?:\||\\mid\b)")
_OF_A_FUNCTION = re.compile(
    r"\b(?:logarithm|log|square|root|reciprocal|inverse|mean|average|sum|difference) of (?:the )?\$[^$]*\$[^$]*$"
)
_NAMED_LAW = re.compile(
    r"\b(?:is|are|be|follows?|has|have|from)(?: (?:an?|the|i\.?i\.?d\.?|independent(?:ly)?,?|distributed|as|each))* "
    r"\$ ?((?:\\[a-z]+ ?\{ ?)?[A-Z][A-Za-z]*\}? ?\([^$|;=]*\)) ?\$"
)
_POSITIVE = re.compile(
    rf"\b(?:standard (?:deviation|error)|variance|precision|rate|shape|scale|sample size|positive(?: \w+)?)"
    rf" \$ ?({_NAME}) ?\$|\$ ?({_NAME})( ?, ?(?:[^$]{{0,80}}, ?)?\\dots[^$<>]{{0,80}})? ?\$"
    r" (?:is|are|be) (?:an? )?(?:strictly )?positive\b(?![ -](?:semi|def))"
)
_INDEPENDENT = re.compile(
    rf"\$ ?({_NAME}) ?\$ and \$ ?({_NAME}) ?\$ (?:are|be) (?:two )?(?:conditionally |statistically )?independent"
    rf"(?: (?:random )?(?:events|variables))?"
    rf"((?:,? (?:and )?(?:also )?(?:given|conditional(?:ly)? on) \$ ?{_NAME} ?\$)*)"
)
_MOMENTS = re.compile(
    rf"\$ ?(?P<name>{_NAME})(?P<list> ?, ?(?:[^$]{{0,80}}, ?)?\\dots[^$<>]{{0,80}})? ?\$,?"
    r" (?:has|have|(?:is|are|be|i\.?i\.?d\.?|IID)"
    r"(?: (?:a|random|variables?|sample|i\.?i\.?d\.?|independent(?:ly)?,?|and"
    r"|identically|distributed|drawn|from|population|distribution|observations|IID))*,?(?: each)? with)"
    rf" (?:finite |common )?(?:mean|expectation|expected value) {_FIRST}"
    rf"{_AND}(?:finite )?variance {_SECOND}"
)
_FLAT = re.compile(
    rf"\b(?:flat|uniform)(?: [a-z]+)? prior(?: distribution)?(?: [a-z]+){{0,3}}?"
    rf" (?:for|on|to)(?: (?!of\b|log)[a-z]+){{0,3}}[ ~]\$ ?({_NAME}) ?\$"
    r"(?: (?:on|over)(?: the \w+)? \$ ?[(\[]([^$,]+,[^$,]+)[)\]] ?\$)?"
)
_SUPPORT = re.compile(
    r"\$ ?(?:[fp]|\\pi)(?:_\w)? ?\( ?(\\?[a-z]+)\b[^$=]*=[^$]*\$,? on(?: the interval)?"
    r" \$ ?[(\[]([^$,]+),([^$,]+)[)\]] ?\$"
)
_NUMBERS = {"zero": "0", "one": "1"}


def statements_in(prose: str) -> list[tuple[int, str]]:
    """Each with its place in the prose."""
    kinds = _models, _moments, _signs, _independence, _flat_priors, _supports
    return sorted(each for kind in kinds for each in kind(prose))


def _models(prose: str) -> Iterator[tuple[int, str]]:
    for pattern, law in (*_MODELS, (_NAMED_LAW, "")):
        for found in pattern.finditer(prose):
            sentence = re.split(r"(?<!i\.i\.d)\. |\n", prose[max(0, found.start() - 200) : found.start()])[-1]
            subjects = [each for each in _SUBJECT.findall(sentence) if each[0] != "n"]  # as in "a sample of size n"
            is_posterior = bool(_POSTERIOR.search(sentence))
            if is_posterior and not subjects and not re.match(" (for|of|on) ", prose[found.end() : found.end() + 5]):
                near = set(_BEFORE_A_BAR.findall(prose, max(0, found.start() - 400), found.end() + 400))
                subjects = [(near.pop(), "")] if len(near) == 1 else []
            if not subjects or "density" in sentence[-30:] + found[0] or _OF_A_FUNCTION.search(sentence):
                continue
            is_qualified = law and not found[0].endswith("standard normal") and not _BEFORE_A_FAMILY.search(sentence)
            if is_qualified or CUT.search(sentence.rpartition("$")[2]):
                yield found.start(), rf"{_member(*subjects[-1])} \sim \mathrm{{other}}"  # such as a log-normal law
                continue
            values = {name[0]: _NUMBERS.get(value, value) for name, value in found.groupdict().items() if value}
            subject = _member(*subjects[-1]) + (r" \mid \mathrm{data}" if is_posterior else "")
            yield found.start(), rf"{subject} \sim {law.format_map(values) if law else found[1]}"


def _flat_priors(prose: str) -> Iterator[tuple[int, str]]:
    for found in _FLAT.finditer(prose):
        is_bounded = found[2] and "infty" not in found[2]
        yield found.start(), rf"{found[1]} \sim U({found[2]})" if is_bounded else rf"p({found[1]}) \propto 1"


def _supports(prose: str) -> Iterator[tuple[int, str]]:
    for found in _SUPPORT.finditer(prose):
        bounds = f"{found[2]} < {found[1]}", f"{found[1]} < {found[3]}"
        yield from ((found.end() - 1, each) for each in bounds if "infty" not in each)


def _moments(prose: str) -> Iterator[tuple[int, str]]:
    for found in _MOMENTS.finditer(prose):
        for moment, group in ((r"\mathrm{E}", "a"), (r"\mathrm{Var}", "b")):
            value = found[group] or found[f"{group}_number"]
            if re.search(r"\bE|Var", value):  # as in "with mean $E(X_1) = m$", which says it itself
                continue
            yield found.start(), f"{moment}({_member(found['name'], found['list'])}) = {_NUMBERS.get(value, value)}"


def _member(name: str, rest_of_list: str) -> str:
    return re.sub(r"_\{?1\}?$", "_i", name) if rest_of_list else name


def _signs(prose: str) -> Iterator[tuple[int, str]]:
    for found in _POSITIVE.finditer(prose):
        if not re.search("[_^]", found[1] or "") or "^" not in found[1]:
            yield found.start(), f"{found[1] or _member(found[2], found[3])} > 0"


def _independence(prose: str) -> Iterator[tuple[int, str]]:
    for found in _INDEPENDENT.finditer(prose):
        first, second = found[1], found[2]
        both = rf"{first} \cap {second}" if re.fullmatch("[A-H](_.*)?", first) else f"{first}, {second}"
        for given in [rf" \mid {each}" for each in re.findall(r"\$([^$]*)\$", found[3])] or [""]:
            yield found.start(), f"p({both}{given}) = p({first}{given}) p({second}{given})"
        if not found[3]:
            yield found.start(), rf"{first} \perp {second}"
