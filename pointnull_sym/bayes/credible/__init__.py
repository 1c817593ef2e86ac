"""Credible sets, and the tests that invert them."""

import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from pointnull_sym import workers
from pointnull_sym.bayes.answers import answered
from pointnull_sym.bayes.credible.hpd import e_value, hpd, hpd_test
from pointnull_sym.bayes.credible.masses import measure
from pointnull_sym.bayes.credible.modes import mode
from pointnull_sym.bayes.credible.moments import mean, sd
from pointnull_sym.bayes.credible.posteriors import Posterior, Problem, effect_posterior, read_posterior
from pointnull_sym.bayes.credible.results import CredibleSets
from pointnull_sym.bayes.credible.symbolic import CredibleFormulas
from pointnull_sym.bayes.models.data import sample_in, with_sample
from pointnull_sym.bayes.models.parameter import AXIS, THETA, on_other_symbols
from pointnull_sym.bayes.models.reader import Reader
from pointnull_sym.bayes.models.samples import Sample
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import OO, Formula, infinity, num
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.numeric.shapes.signs import where
from pointnull_sym.numeric.tidying import tidied
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity


def credible(
    posterior: Any = None,
    null: Any = None,
    alpha: Any = "0.05",
    *,
    support: Any = None,
    x: Any = None,
    data: Any = None,
    column: Any = None,
    t: Any = None,
    df: Any = None,
    n: Any = None,
    n2: Any = None,
    prior: Any = None,
    at: Mapping[Any, Any] | None = None,
    only: Iterable[str] = (),
    digits: int = 6,
    timeout: float | None = 10,
    latex: bool = False,
) -> CredibleSets | CredibleFormulas:
    """The credible sets of mass 1 - alpha, the mean, median, mode and sd, and, given a null, each test's decision.

    `posterior` is a distribution, a mixture, or a density formula in theta (up to a constant) on `support`. With a
    `prior` it is instead a likelihood formula, or the model of the observations `x` or `data`. `data` is a file, an
    array or a data frame, of which `column` names a column. With no `posterior`, theta is the standardised effect of a
    t test, which `data` gives, or `t`, `df`, `n` and perhaps `n2`. `null` is a value of theta, or a condition such as
    "theta <= 0". `only` names the keys to compute. If symbols are left without values, the result holds formulas.

    >>> credible("Beta(4, 1)", "0.5").hpd
    [('0.472871', '1.00000')]
    """
    rounding, timeout = Rounding(digits).checked(), workers.check_timeout(timeout)
    reader = Reader(at, latex)
    with blaming("`null`"):
        hypothesis = None if null is None else read(null, latex=latex).subs(reader.at)
    level = reader.term("alpha", alpha)
    stated = {"model": posterior, "x": x, "t": t, "df": df, "n": n, "n2": n2}
    sources = {name: source for name, source in stated.items() if source is not None}
    sources, summary = with_sample(sources, sample_in(data, column), reader, rounding)
    if summary and summary.t and hypothesis is not None and not hypothesis.symbols and tidied(hypothesis) != ZERO:
        raise InputError(f"`null`: write theta == {hypothesis!s} for an effect; for a mean, subtract it from the data")
    observations = reader.observations(sources["x"]) if "x" in sources else ()
    if posterior is None:
        build = partial(effect_posterior, _statistic(sources, prior, reader), reader.support(support), prior, reader)
    elif extra := sorted(sources.keys() - {"model", "x"}):
        raise InputError(f"`{extra[0]}` states a t test, and does not go with a posterior or a model")
    else:
        build = partial(read_posterior, posterior, reader.support(support), observations, prior, reader)
    problem = workers.run(_posed, build, hypothesis, level, rounding, timeout=timeout)
    if summary is None and isinstance(observations, Sample):
        summary = observations.summary(rounding)
    problem = problem._replace(data=summary)
    if problem.symbols:
        return workers.run(CredibleFormulas, problem, timeout=timeout)
    names = [
        *_SETS,
        *_SUMMARIES,
        *(() if problem.null is None else _COMPOSITE if problem.null.is_statement else _POINT),
    ]
    answers = answered(partial(_value, problem, rounding), _chosen(names, only), timeout)
    return CredibleSets(problem, answers, timeout)


def _statistic(sources: Mapping[str, Any], prior: Any, reader: Reader) -> dict[str, Formula]:
    if "t" not in sources or "x" in sources:
        raise InputError("give a posterior, a model, or a t test: by `data`, or by `t`, `df` and `n`")
    if missing := [name for name in ("df", "n") if name not in sources] + (["prior"] if prior is None else []):
        raise InputError(f"a t test's posterior needs `{missing[0]}`")
    return {name: reader.term(name, sources[name]) for name in ("t", "df", "n", "n2") if name in sources}


def _chosen(names: list[str], only: Iterable[str]) -> list[str]:
    """`central` stands for its two ends, and `rejects` for every test."""
    keys = {name: "rejects" if name.startswith("test_") else re.sub("_(low|high)$", "", name) for name in names}
    wanted = [only] if isinstance(only, str) else list(only)
    wanted = ["hpd" if key in ("hpd_low", "hpd_high") else key for key in wanted]
    known = list(dict.fromkeys(keys.values()))
    if strangers := [key for key in wanted if key not in (*known, "central_low", "central_high")]:
        raise InputError(f"`only`: there is no quantity {strangers[0]!r} here; those known are {', '.join(known)}")
    return [name for name in names if not wanted or name in wanted or keys[name] in wanted]


def _posed(
    build: Callable[[], tuple[Posterior, list[Formula]]], null: Formula | None, alpha: Formula, rounding: Rounding
) -> Problem:
    with blaming("`alpha`"):
        if "theta" in alpha.symbols or not (alpha.symbols or compare(ZERO, alpha) < 0 < compare(ONE, alpha)):
            raise InputError(f"it must lie strictly between 0 and 1, not {alpha!s}")
    if null is not None and null.op == "==" and THETA in null.args:
        null = null.args[1] if null.args[0] == THETA else null.args[0]
    if null is not None and not (null.symbols or null.is_statement):
        with blaming("`null`"):
            position(null)
    if null is not None and (infinity(null) or ("theta" in null.symbols) != null.is_statement):
        raise InputError(f"`null` must be a value of theta, or a condition on it such as theta <= 0, not {null!s}")
    posterior, needs = build()
    if not posterior.symbols:
        with precision(rounding.bits):
            measure(posterior)  # refuses a density that is improper
    return Problem(posterior, null, alpha, on_other_symbols(needs))


def _value(problem: Problem, rounding: Rounding, name: str) -> Any:
    with precision(rounding.bits):
        found = (_SETS | _SUMMARIES | _POINT | _COMPOSITE)[name](problem)
        if isinstance(found, list):
            return [(low.digits(rounding), high.digits(rounding)) for low, high in found]
        return found.digits(rounding) if isinstance(found, Quantity) else found


def _null(problem: Problem) -> Formula:
    assert problem.null is not None
    return problem.null


def _side(problem: Problem, level: Formula) -> int:
    return measure(problem.posterior).side(_null(problem), level)


def _null_mass(problem: Problem) -> Quantity:
    whole = measure(problem.posterior)
    with blaming("`null`"):
        return whole.probability(where(AXIS, _null(problem), whole.low, whole.high))


_Questions = dict[str, Callable[[Problem], Any]]

_SETS: _Questions = {
    "hpd": lambda p: hpd(p.posterior, p.alpha),
    "central_low": lambda p: measure(p.posterior).quantile(p.alpha / 2),
    "central_high": lambda p: measure(p.posterior).quantile(1 - p.alpha / 2),
    "lower_bound": lambda p: measure(p.posterior).quantile(p.alpha),
    "upper_bound": lambda p: measure(p.posterior).quantile(1 - p.alpha),
}
_SUMMARIES: _Questions = {
    "mean": lambda p: mean(p.posterior),
    "median": lambda p: measure(p.posterior).quantile(num(Fraction(1, 2))),
    "mode": lambda p: mode(p.posterior),
    "sd": lambda p: sd(p.posterior),
}
# Each test's entry is the sign of a probability less its threshold: -1 rejects, 1 accepts and 0 is a tie.
_POINT: _Questions = {
    "p_below": lambda p: measure(p.posterior).probability([(-OO, _null(p))]),
    "p_above": lambda p: measure(p.posterior).probability([(_null(p), OO)]),
    "e_value": lambda p: e_value(p.posterior, _null(p)),
    "test_central_above": lambda p: _side(p, p.alpha / 2),
    "test_central_below": lambda p: -_side(p, 1 - p.alpha / 2),
    "test_hpd": lambda p: hpd_test(p.posterior, _null(p), p.alpha),
    "test_lower_bound": lambda p: _side(p, p.alpha),
    "test_upper_bound": lambda p: -_side(p, 1 - p.alpha),
}
_COMPOSITE: _Questions = {
    "p_null": _null_mass,
    "test_theorem_3": lambda p: _null_mass(p).compare(p.alpha),
    "test_theorem_4": lambda p: _null_mass(p).compare(1 - p.alpha),
}
