"""The p-value beside the Bayesian lower bounds, for the user's own model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from pointnull_sym import workers
from pointnull_sym.bayes.answers import Answer, Withheld, answered
from pointnull_sym.bayes.evidence.bounds import KEYS, PLACES, UNDER_PRIOR, Bounds
from pointnull_sym.bayes.evidence.defaults import default_test, digits_at_once
from pointnull_sym.bayes.evidence.question import Question, read_question
from pointnull_sym.bayes.evidence.results import Evidence
from pointnull_sym.bayes.models.data import sample_in, with_sample
from pointnull_sym.bayes.models.reader import Reader
from pointnull_sym.bayes.models.samples import Sample
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.numeric.tidying import neat, shortest
from pointnull_sym.proof.quantities import checked_form
from pointnull_sym.proof.values import has_calculus

_NO_CLOSED_FORM = "none was confirmed"
_CLOSED_FORM_SIZE = 30
_CLOSED_FORM_SECONDS = 3  # beside a number, a closed form is not worth a long wait
# A key would only run out of time again if one that it rests on did.
_RESTS_ON = {
    **{key: {f"bf01_{name}"} for name, place in PLACES.items() for key in (f"posterior_{name}", place)},
    **{key: {"p_value"} for key in ("bf01_calibration", "posterior_calibration")},
    **{key: {"bf01"} for key in UNDER_PRIOR[1:]},
    "interval_infimum": {"diffuse_limit"},
    "infimum": {"diffuse_limit", "bf01_unimodal"},
    "eps_star": {"diffuse_limit", "bf01_unimodal", "p_value"},
    "printed_holds": {"infimum"},
}
_RESTS_ON = {key: {"question", *_RESTS_ON.get(key, ())} for key in (*KEYS, "printed_holds")}


def evidence(
    model: Any = None,
    *,
    x: Any = None,
    data: Any = None,
    column: Any = None,
    null: Any = None,
    z: Any = None,
    p: Any = None,
    t: Any = None,
    chi2: Any = None,
    f: Any = None,
    df: Any = None,
    n: Any = None,
    n2: Any = None,
    sigma: Any = None,
    alternative: str = "two-sided",
    likelihood: Any = None,
    support: Any = None,
    eps: Any = None,
    prior: Any = None,
    pi0: Any = None,
    given: Iterable[Any] = (),
    at: Mapping[Any, Any] | None = None,
    only: Iterable[str] = (),
    digits: int = 6,
    timeout: float | None = 10,
    latex: bool = False,
) -> Evidence:
    """The evidence against the null `theta == null`. Each Bayes factor is null over alternative.

    State the problem in one of these ways:

    - a normal mean of known variance: `z` or its p-value `p`, perhaps with `n` and `sigma`; or `t`, `n` and `sigma`;
    - a t test: `t` and `df`, with `n`, and `n2` for a second sample. Then theta is the standardised effect;
    - `chi2` with `df`, or `f` with a pair `df`. Then theta is the noncentrality;
    - a `model` such as "Cauchy(theta, 1)" with its observations `x`, or a `likelihood` in theta on `support`;
    - `data`, in place of `x`: a file, an array or a data frame, of which `column` names a column. With no model it
      gets the one-sample t test, and a value of `null` is the mean that is tested.

    The `alternative` is "two-sided", "greater" or "less". The `prior` is a distribution, or a formula in theta, which
    is normalised. With a prior, `null` may be a condition on theta. The null's mass is `pi0` (1/2 by default), or the
    prior's mass within `eps` of it. Where symbols are left, the answers are formulas, which may assume `given`.
    `only` names the quantities to compute. A `timeout` of None runs in this process, with no limit.

    >>> evidence(z=1.96, n=10, eps=0.1)["infimum"]
    '0.0356439'
    >>> evidence(t=2.6, df=19, n=20, prior="Cauchy(0, 1/sqrt(2))", only="bf10").bf10
    '3.21286'
    """
    rounding = Rounding(digits).checked()
    stated = {"model": model, "x": x, "null": null, "t": t, "n": n, "sigma": sigma, "likelihood": likelihood}
    stated |= {"z": z, "p": p, "chi2": chi2, "f": f, "df": df, "n2": n2, "alternative": alternative}
    stated |= {"support": support, "eps": eps, "prior": prior, "pi0": pi0}
    sources = {name: source for name, source in stated.items() if source is not None}
    reader = Reader(at, latex)
    sources, summary = with_sample(sources, sample_in(data, column), reader, rounding)
    question = read_question(sources, [given] if isinstance(given, str) else given, reader)
    if summary is None and isinstance(question.data, Sample):
        summary = question.data.summary(rounding)
    keys = _chosen([only] if isinstance(only, str) else list(only))
    workers.check_timeout(timeout)
    if set(keys) <= set(UNDER_PRIOR) and (digits_by_key := digits_at_once(question, keys, rounding)):
        answers = {key: Answer(text) for key, text in digits_by_key.items()}
    else:
        answers = answered(_Solver(question, rounding), ["question", *keys], timeout, _RESTS_ON)
        if (checked := answers.pop("question")).undecided:
            raise Undecided(checked.reason)
        question = checked.value
    if isinstance(factor := answers.get("bf01", Answer()).value, str):
        solve = _Solver(question, rounding)
        if default_test(question, rounding):
            answers["closed_form"] = Answer(reason=_NO_CLOSED_FORM)
        else:
            answers |= answered(solve, ["closed_form"], timeout and min(timeout, _CLOSED_FORM_SECONDS))
        # Rounding is monotone, so the Bayes factor's digits show its side of 1 unless they are 1 themselves.
        mantissa, _, exponent = factor.partition("e")
        if side := int(exponent or 0) or int(Decimal(mantissa).compare(1)):
            answers["favours"] = Answer(_favoured(side))
        else:
            answers |= answered(solve, ["favours"], timeout)
    return Evidence(question, answers, timeout, summary)


def _favoured(side: int) -> str:
    return "null" if side > 0 else "alternative" if side < 0 else "neither"


def _chosen(only: Sequence[str]) -> list[str]:
    for key in only:
        if key not in KEYS:
            raise InputError(
                f"`only`: there is no quantity {key!r}; did you mean {get_close_matches(key, KEYS, 1, 0)[0]}?"
            )
    keys = [key for key in KEYS if key in only or not only]
    return [*keys, "printed_holds"] if "infimum" in keys else keys


@dataclass
class _Solver:
    """Gives the checked question, and the value of each key."""

    question: Question
    rounding: Rounding

    @cached_property
    def bounds(self) -> Bounds:
        with precision(53):  # without a time-out this is the caller's process, where other threads may be at work
            return Bounds(self.question.checked())

    def __call__(self, key: str) -> Any:
        if key == "question":
            return self.bounds.question
        try:
            with precision(self.rounding.bits):
                return self._value(self.bounds, key)
        except Undefined as error:
            # Once its conditions hold a bound exists, so an undefined term there shows only that a method failed.
            raise Withheld(error) if key in UNDER_PRIOR else Undecided(error) from None

    def _value(self, bounds: Bounds, key: str) -> Any:
        if key == "printed_holds":
            return None if bounds.quantity("infimum").symbols else bounds.printed_holds()
        if key == "favours":
            return _favoured(bounds.quantity("bf01").compare(ONE))
        if key == "closed_form":
            if len(self.question.data) > _CLOSED_FORM_SIZE:
                raise Withheld("none is sought for so many observations")
            if (closed := bounds.quantity("bf01").exact()) is None or has_calculus(closed):
                raise Withheld(_NO_CLOSED_FORM)
            return shortest(closed)
        if (found := bounds.quantity(key)).symbols:
            if bounds.question.is_noncentral:  # the checker would spend its time on such integrals in vain
                return neat(found.written())
            return neat(_closed(found.written(), bounds.question.assumptions))
        return found.digits(self.rounding)


def _closed(formula: Formula, given: tuple[Formula, ...]) -> Formula:
    """Each integral on its own, so that the rest keeps the form in which it was derived."""
    if formula.op == "Integral":
        return checked_form(formula, given)
    return formula if formula.op == "Sup" else formula.map(lambda arg: _closed(arg, given))
