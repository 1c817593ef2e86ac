"""The p-value beside the Bayesian lower bounds, for the user's own model."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from pointnull_sym import workers
from pointnull_sym.bayes.evidence.amounts import Withheld
from pointnull_sym.bayes.evidence.bounds import KEYS, PLACES, Bounds
from pointnull_sym.bayes.evidence.question import Question, read_question
from pointnull_sym.bayes.evidence.results import Answer, Evidence
from pointnull_sym.bayes.models.reader import Reader
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.reader import template
from pointnull_sym.formula.tree import Formula, infinity
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.numeric.tidying import neat, shortest
from pointnull_sym.proof.quantities import checked_form, digits_of
from pointnull_sym.proof.values import has_calculus

_UNDER_PRIOR = ("bf01", "bf10", "posterior")
_CLOSED_FORM_SECONDS = 3  # beside a number, a closed form is not worth a long wait
# A key would only run out of time again if one that it rests on did.
_RESTS_ON = {
    **{key: {f"bf01_{name}"} for name, place in PLACES.items() for key in (f"posterior_{name}", place)},
    **{key: {"p_value"} for key in ("bf01_calibration", "posterior_calibration")},
    **{key: {"bf01"} for key in _UNDER_PRIOR[1:]},
    "interval_infimum": {"diffuse_limit"},
    "infimum": {"diffuse_limit", "bf01_unimodal"},
    "eps_star": {"diffuse_limit", "bf01_unimodal", "p_value"},
    "printed_holds": {"infimum"},
}


def evidence(
    model: Any = None,
    *,
    x: Any = None,
    null: Any = None,
    z: Any = None,
    p: Any = None,
    t: Any = None,
    df: Any = None,
    n: Any = None,
    sigma: Any = None,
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

    State the problem as a normal mean of known variance (`z` or its two-sided `p`, perhaps with `n` and `sigma`; or
    `t`, `n` and `sigma`), as a `model` such as "Cauchy(theta, 1)" with its observations `x`, or as a `likelihood` in
    theta on `support`. The null's mass is `pi0` (1/2 by default), or the prior's mass within `eps` of it. Where symbols
    are left, the answers are formulas, which may assume `given`.
    `only` names the quantities to compute. A `timeout` of None runs in this process, with no limit.

    >>> evidence(z=1.96, n=10, eps=0.1)["infimum"]
    '0.0356439'
    """
    rounding = Rounding(digits).checked()
    stated = {"model": model, "x": x, "null": null, "t": t, "n": n, "sigma": sigma, "likelihood": likelihood}
    stated |= {"z": z, "p": p, "df": df}
    stated |= {"support": support, "eps": eps, "prior": prior, "pi0": template("0.5") if pi0 is None else pi0}
    sources = {name: source for name, source in stated.items() if source is not None}
    question = read_question(sources, [given] if isinstance(given, str) else given, Reader(at, latex))
    keys = _chosen([only] if isinstance(only, str) else list(only))
    question, answers = _gathered(question, keys, rounding, timeout)
    if question.prior and answers.get("bf01", Answer()).value is not None:
        patience = timeout and min(timeout, _CLOSED_FORM_SECONDS)
        symbolic = isinstance(answers["bf01"].value, Formula)
        answers |= {} if symbolic else _gathered(question, ["closed_form"], rounding, patience)[1]
        if not symbolic:
            answers["favours"] = _favours(question, str(answers["bf01"].value), rounding, timeout)
    return Evidence(question, answers, timeout)


def _favours(question: Question, digits: str, rounding: Rounding, timeout: float | None) -> Answer:
    """Rounding is monotone, so the Bayes factor's digits show its side of 1 unless they are 1 themselves."""
    mantissa, _, exponent = digits.partition("e")
    if side := int(exponent or 0) or Decimal(mantissa) - 1:
        return Answer("null" if side > 0 else "alternative")
    return _gathered(question, ["favours"], rounding, timeout)[1]["favours"]


def _gathered(
    question: Question, keys: Sequence[str], rounding: Rounding, timeout: float | None
) -> tuple[Question, dict[str, Answer]]:
    """One worker answers the keys in turn, sharing its searches. After a time-out another takes up the rest."""
    answers: dict[str, Answer] = {}
    late: set[str] = set()
    while True:
        job = question, [key for key in keys if key not in answers], rounding
        stream = _answers(*job) if timeout is None else workers.generate(_answers, *job, timeout=timeout)
        checked = next(stream)
        try:
            answers.update(stream)
        except Undecided as error:
            late.add(next(key for key in keys if key not in answers))
            for key in keys:
                if key not in answers and (key in late or late.intersection(_RESTS_ON.get(key, ()))):
                    answers[key] = Answer(reason=str(error), undecided=True)
                    late.add(key)
        if len(answers) == len(keys):
            return checked, {key: answers[key] for key in keys}


def _chosen(only: Sequence[str]) -> list[str]:
    for key in only:
        if key not in KEYS:
            raise InputError(
                f"`only`: there is no quantity {key!r}; did you mean {get_close_matches(key, KEYS, 1, 0)[0]}?"
            )
    keys = [key for key in KEYS if key in only or not only]
    return keys + ["printed_holds"] * ("infimum" in keys)


def _answers(question: Question, keys: Sequence[str], rounding: Rounding) -> Iterator[Any]:
    """The checked question, and then each key with its answer."""
    with precision(53):  # without a time-out this is the caller's process, where other threads may be at work
        question = question.checked()
        bounds = Bounds(question)
    yield question
    for key in keys:
        try:
            with precision(rounding.bits):
                answer = _answer(bounds, key, rounding)
        except (Withheld, Undefined, Undecided) as error:
            # Once its conditions hold a bound exists, so an undefined term there shows only that a method failed.
            absent = isinstance(error, Withheld) or (isinstance(error, Undefined) and key in _UNDER_PRIOR)
            answer = Answer(reason=str(error), undecided=not absent)
        yield key, answer


def _answer(bounds: Bounds, key: str, rounding: Rounding) -> Answer:
    if key == "printed_holds":
        return Answer(None if bounds.amount("infimum").symbols else bounds.printed_holds())
    if key == "favours":
        return Answer({1: "null", -1: "alternative", 0: "neither"}[bounds.amount("bf01").quantity.compare(ONE)])
    if key == "closed_form":
        closed = bounds.amount("bf01").exact()
        if closed is None or has_calculus(closed):
            return Answer(reason="none was confirmed")
        return Answer(shortest(closed))
    amount = bounds.amount(key)
    if amount.symbols:
        return Answer(neat(_closed(amount.written(), bounds.question.assumptions)))
    return Answer(digits_of(amount.formula, rounding) if infinity(amount.formula) else amount.quantity.digits(rounding))


def _closed(formula: Formula, given: tuple[Formula, ...]) -> Formula:
    """Each integral on its own, so that the rest keeps the form in which it was derived."""
    if formula.op == "Integral":
        return checked_form(formula, given)
    return formula if formula.op == "Sup" else formula.map(lambda arg: _closed(arg, given))
