"""The names under which authors write distributions, and the parameters that they usually mean."""

import re
from collections.abc import Mapping, Sequence

from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.latex.probability import standard_deviation
from pointnull_sym.formula.names import Name
from pointnull_sym.formula.tree import Formula, num

_NAMES = {
    name: family
    for family, *names in map(
        str.split,
        """Normal N normal norm nor gaussian gauss dnorm
        Gamma gamma gam ga dgamma gammadist
        Beta beta bet be dbeta betadist
        Binomial binomial binom bin bi dbinom
        Bernoulli bernoulli bern ber dbern
        Poisson poisson poiss pois poi po dpois
        Exponential Exp exponential expo expon dexp
        Uniform U uniform unif dunif
        InverseGamma inversegamma invgamma ig igamma invgam dinvgamma iga
        LogNormal lognormal lognorm logn LN
        Logistic logistic
        HalfNormal halfnormal
        Cauchy cauchy ca dcauchy
        Laplace laplace la lap dlaplace
        ChiSquared chisq chisquared
        StudentT t student
        FDist F
        Weibull weibull
        Pareto pareto""".splitlines(),
    )
    for name in names
}
_ROLE = re.compile(  # what the text may say that the last parameter is
    r"(?:prior |known )?(?:(?P<precision>precision)|(?P<sd>standard (?:deviation|error))"
    r"|(?P<rate>rate)|(?P<scale>scale))\b"
)
_FREEDOM = re.compile(r"(nu|v|df)(_\w+)?|n( - \w)+")  # as degrees of freedom are written
RATE_OR_SCALE = ("Gamma", "Exponential", "InverseGamma")


def family_named(word: str) -> str | None:
    family = _NAMES.get(word) or (_NAMES.get(word.lower()) if len(word) > 1 else None)
    return family if family in FAMILIES else None


def is_law_name(word: str) -> bool:
    """Two letters are one only with a capital, since be(...) may be a product."""
    return (len(word) > 2 or word in ("IG", "Ga", "Be", "Po", "Bi", "La", "Ca", "LN")) and family_named(
        word
    ) is not None


def law_of_letter(name: Name, arguments: Sequence[Formula]) -> str | None:
    """The name of the law that a capital stands for after a tilde."""
    if name.stem[0] in ("B", "Bcal") and len(arguments) == 2:
        size, chance = arguments
        is_count = str(size) in ("n", "N", "m") or str(size).isdigit()
        return "binomial" if is_count and re.fullmatch(r"p|q|theta|pi|0?\.[0-9]+|1/[0-9]", str(chance)) else None
    if name.stem[0] in ("G", "G_rm") and len(arguments) == 2:  # a few authors mean Gauss
        return None if re.match(r"mu|m\b|0$|-", str(arguments[0])) else "gamma"
    if name.stem[0] in ("C", "C_rm") and len(arguments) == 2:
        return "cauchy"
    return {"Gcal": "gamma", "Pcal": "poisson", "Ecal": "Exp", "Ccal": "cauchy"}.get(name.stem[0])


def parameter_count(word: str) -> int | None:
    family = family_named(word)
    return None if family is None else len(FAMILIES[family].parameters)


def law(
    word: str, arguments: Sequence[Formula], words: frozenset[str], descriptions: Mapping[str, str]
) -> tuple[Formula, str] | None:
    """The law, and a doubt about its parameters or "". `words` are those that the manuscript uses."""
    family = family_named(word)
    values = [each.args[1] if each.op == "==" else each for each in arguments]
    if word == "invchisq" and len(values) == 2 and not any(each.is_statement for each in values):  # and scaled
        return Formula("law", (values[0] / 2, values[0] * values[1] / 2), "InverseGamma"), ""
    if family == "StudentT" and [bool(_FREEDOM.fullmatch(str(each))) for each in values] == [True, False, False]:
        word = "locationt"
    if word == "locationt" and len(values) == 3 and not any(each.is_statement for each in values):
        doubt = "authors differ on whether the scale of t is squared"
        return Formula("law", (*values[:2], standard_deviation(values[2])), "StudentT"), doubt
    if family == "StudentT" and len(values) == 1:
        values += [num(0), num(1)]
    elif family == "StudentT":  # authors differ on the order of the three
        return None
    if family == "Uniform" and "discrete" in words and "continuous" not in words:
        return None
    if family is None or len(values) != len(FAMILIES[family].parameters) or any(each.is_statement for each in values):
        return None
    if any(
        re.fullmatch("I(_[a-z0-9]|_[a-z]_sub_\\w|_[a-z]times[a-z])?", name) for each in values for name in each.symbols
    ):  # an identity matrix
        return None
    labels = {str(each.args[0]) for each in arguments if each.op == "=="} & {"rate", "scale", "mean", "sd"}
    if not labels and (described := _ROLE.match(descriptions.get(str(values[-1]), ""))):
        labels = {described.lastgroup or ""}
    doubt = ""
    is_deviation = "sd" in labels or (word == "dnorm" and not _looks_like_variance(values[1]))
    if family in ("Normal", "LogNormal") and "precision" in labels:
        values[1] = standard_deviation(1 / values[1])
    elif family in ("Normal", "LogNormal") and not is_deviation:
        if word == "dnorm" or _may_be_no_variance(values[1], words):
            doubt = f"{values[1]!s} may be a variance, a standard deviation or a precision"
        if not re.fullmatch(r"sigma(_\w+)?(/sqrt\(\w+\))?", str(values[1])):
            values[1] = standard_deviation(values[1])
    elif family in RATE_OR_SCALE:
        said = labels or words & {"rate", "scale"}
        is_scale = (
            said == {"scale"} and "shape" in words and "conjugate" not in words
        )  # where a rate is often so called
        is_inverse_scale = family == "InverseGamma" and "scale" in labels  # most authors mean the usual parameter
        if (labels & {"scale", "mean"} and not is_inverse_scale) or (is_scale and family == "Gamma"):
            values[-1] = 1 / values[-1]
        if is_inverse_scale or (not labels & {"rate", "scale", "mean"} and said != {"rate"}):
            doubt = f"the last parameter of {family} may be a rate or a scale"
    elif family == "Cauchy" and any(part.op == "pow" for part in values[1].walk()):
        doubt = "authors differ on whether the scale of Cauchy is squared"
        if re.fullmatch(r"(\w+\*\*2\*?)+", str(values[1])):  # as that of t is
            values[1] = standard_deviation(values[1])
    elif family in ("Weibull", "Pareto", "Laplace", "Logistic", "HalfNormal"):
        doubt = f"authors differ on the parameters of {family}"
        values = values[::-1] if family == "Pareto" and str(values[0]).startswith("alpha") else values
    return Formula("law", tuple(values), family), doubt


def _looks_like_variance(spread: Formula) -> bool:
    """R's dnorm takes a standard deviation, but authors who borrow its name may give it a square or a reciprocal."""
    is_rooted = any(part.op == "sqrt" or (part.op == "pow" and part.args[1] != num(2)) for part in spread.walk())
    return spread.op in ("pow", "div") and bool(spread.symbols) and not is_rooted


def _may_be_no_variance(spread: Formula, words: frozenset[str]) -> bool:
    if spread.op == "sym":
        return spread.value.startswith(("sigma", "tau", "lambda")) or "variance" not in words or "precision" in words
    if re.fullmatch(r"sigma\w*/sqrt\(\w+\)|1/sigma\w*\*\*2", str(spread)):
        return True
    return spread.op == "sqrt" or (spread.op == "num" and spread != num(1))
