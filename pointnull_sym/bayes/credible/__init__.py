"""Credible sets, and the tests that invert them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pointnull_sym import workers
from pointnull_sym.bayes.answers import answered
from pointnull_sym.bayes.credible.hpd import e_value, hpd, hpd_test
from pointnull_sym.bayes.credible.masses import measure
from pointnull_sym.bayes.credible.posteriors import Problem, read_posterior
from pointnull_sym.bayes.credible.results import CredibleSets
from pointnull_sym.bayes.credible.symbolic import CredibleFormulas
from pointnull_sym.bayes.models.parameter import AXIS, THETA, on_other_symbols
from pointnull_sym.bayes.models.reader import Reader
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import OO, Formula, infinity
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.numeric.shapes.signs import where
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity


def credible(
    posterior: Any,
    null: Any = None,
    alpha: Any = "0.05",
    *,
    support: Any = None,
    x: Any = None,
    prior: Any = None,
    at: Mapping[Any, Any] | None = None,
    digits: int = 6,
    timeout: float | None = 10,
    latex: bool = False,
) -> CredibleSets | CredibleFormulas:
    """The credible sets of mass 1 - alpha and, given a null, each test's decision.

    `posterior` is a distribution, a mixture, or a density formula in theta (up to a constant) on `support`. With a
    `prior` it is instead the model of the observations `x`, or a likelihood formula. `null` is a value of theta, or a
    condition such as "theta <= 0". If symbols are left without values, the result holds formulas.

    >>> credible("Beta(4, 1)", "0.5").hpd
    [('0.472871', '1.00000')]
    """
    rounding, timeout = Rounding(digits).checked(), workers.check_timeout(timeout)
    reader = Reader(at, latex)
    with blaming("`null`"):
        hypothesis = None if null is None else read(null, latex=latex).subs(reader.at)
    level = reader.term("alpha", alpha)
    stated = posterior, reader.support(support), () if x is None else reader.terms("x", x), prior, reader
    problem = workers.run(_posed, stated, hypothesis, level, timeout=timeout)
    if problem.symbols:
        return workers.run(CredibleFormulas, problem, timeout=timeout)
    names = [*_SETS, *(() if problem.null is None else _COMPOSITE if problem.null.is_statement else _POINT)]
    answers = answered(partial(_value, problem, rounding), names, timeout)
    return CredibleSets(problem, answers, timeout)


def _posed(stated: tuple[Any, ...], null: Formula | None, alpha: Formula) -> Problem:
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
    posterior, needs = read_posterior(*stated)
    if not posterior.symbols:
        measure(posterior)  # refuses a density that is improper
    return Problem(posterior, null, alpha, on_other_symbols(needs))


def _value(problem: Problem, rounding: Rounding, name: str) -> Any:
    with precision(rounding.bits):
        found = (_SETS | _POINT | _COMPOSITE)[name](problem)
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
