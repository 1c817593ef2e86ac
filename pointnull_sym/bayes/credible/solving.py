"""Poses the problem of `credible`, and answers its keys."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from pointnull_sym import workers
from pointnull_sym.bayes.answers import Answer, answered
from pointnull_sym.bayes.credible.hpd import e_value, hpd, hpd_test
from pointnull_sym.bayes.credible.masses import measure
from pointnull_sym.bayes.credible.modes import mode
from pointnull_sym.bayes.credible.moments import mean, sd
from pointnull_sym.bayes.credible.posteriors import Posterior, Problem, effect_posterior, read_posterior
from pointnull_sym.bayes.models.data import with_sample
from pointnull_sym.bayes.models.parameter import AXIS, on_other_symbols
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.models.samples import Sample
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.tree import OO, Formula, infinity, num
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.numeric.shapes.signs import where
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity


def posed(
    sources: Mapping[str, Any], sample: Sample | None, reader: ArgumentReader, rounding: Rounding, timeout: float | None
) -> Problem:
    """`sources` holds each argument that states the problem and is not None."""
    null = reader.null(sources["null"]) if "null" in sources else None
    prior, ends = sources.get("prior"), reader.support(sources.get("support"))
    level = reader.term("alpha", sources.get("alpha", "0.05"))
    stated = {name: source for name, source in sources.items() if name not in ("null", "alpha", "prior", "support")}
    stated, summary = with_sample(stated, sample, reader, rounding)
    is_bare = null is not None and not reader.formula(sources["null"]).symbols  # not written as theta == value
    if summary and summary.t and null is not None and is_bare and worked_out(null) != ZERO:
        raise InputError(f"`null`: write theta == {null!s} for an effect; for a mean, subtract it from the data")
    observations = reader.observations(stated["x"]) if "x" in stated else ()
    if "model" not in stated:
        build = partial(effect_posterior, _statistic(stated, prior, reader), ends, prior, reader)
    elif extra := sorted(stated.keys() - {"model", "x"}):
        raise InputError(f"`{extra[0]}` states a t test, and does not go with a posterior or a model")
    else:
        build = partial(read_posterior, stated["model"], ends, observations, prior, reader)
    if summary is None and isinstance(observations, Sample):
        summary = observations.summary(rounding)
    check_at = partial(reader.check_used, [name for name in ("alpha", "n2") if name not in sources])
    return workers.run(_posed, build, check_at, null, level, rounding, timeout=timeout)._replace(data=summary)


def names_for(sources: Mapping[str, Any], reader: ArgumentReader) -> list[str]:
    """Of the answers that go with the null."""
    if "null" not in sources:
        return [*_SETS, *_SUMMARIES]
    return [*_SETS, *_SUMMARIES, *(_COMPOSITE if reader.null(sources["null"]).is_statement else _POINT)]


def solved(problem: Problem, names: Sequence[str], rounding: Rounding, timeout: float | None) -> dict[str, Answer]:
    return answered(partial(_value, problem, rounding), names, timeout)


def _statistic(sources: Mapping[str, Any], prior: Any, reader: ArgumentReader) -> dict[str, Formula]:
    if "t" not in sources or "x" in sources:
        raise InputError("give a posterior, a model, or a t test: by `data`, or by `t`, `df` and `n`")
    if missing := [name for name in ("df", "n") if name not in sources] + (["prior"] if prior is None else []):
        raise InputError(f"a t test's posterior needs `{missing[0]}`")
    return {name: reader.term(name, sources[name]) for name in ("t", "df", "n", "n2") if name in sources}


def chosen(names: Sequence[str], only: Iterable[str]) -> list[str]:
    """`central` stands for its two ends, and `rejects` for every test."""
    keys = {name: "rejects" if name.startswith("test_") else re.sub("_(low|high)$", "", name) for name in names}
    wanted = [only] if isinstance(only, str) else list(only)
    wanted = ["hpd" if key in ("hpd_low", "hpd_high") else key for key in wanted]
    known = list(dict.fromkeys(keys.values()))
    if strangers := [key for key in wanted if key not in (*known, "central_low", "central_high")]:
        raise InputError(f"`only`: there is no quantity {strangers[0]!r} here; those known are {', '.join(known)}")
    return [name for name in names if not wanted or name in wanted or keys[name] in wanted]


def _posed(
    build: Callable[[], tuple[Posterior, list[Formula]]],
    check_at: Callable[[], None],
    null: Formula | None,
    alpha: Formula,
    rounding: Rounding,
) -> Problem:
    with blaming("`alpha`"):
        if "theta" in alpha.symbols or not (alpha.symbols or compare(ZERO, alpha) < 0 < compare(ONE, alpha)):
            raise InputError(f"it must lie strictly between 0 and 1, not {alpha!s}")
    if null is not None and not (null.symbols or null.is_statement):
        with blaming("`null`"):
            position(null)
    if null is not None and (infinity(null) or ("theta" in null.symbols) != null.is_statement):
        raise InputError(f"`null` must be a value of theta, or a condition on it such as theta <= 0, not {null!s}")
    posterior, needs = build()
    check_at()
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
NAMES = (*_SETS, *_SUMMARIES, *_POINT, *_COMPOSITE)
