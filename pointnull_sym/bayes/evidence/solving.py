"""Answers the keys of a question, each within the time-out."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

from pointnull_sym import workers
from pointnull_sym.bayes.answers import Answer, Withheld, answered
from pointnull_sym.bayes.evidence.bounds import KEYS, PLACES, UNDER_PRIOR, Bounds
from pointnull_sym.bayes.evidence.defaults import default_test, digits_at_once
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import FEW_COMPONENTS, Distribution
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.numeric.working_out import gathered, shortest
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


def solved(
    question: HypothesisTest, keys: Sequence[str], rounding: Rounding, timeout: float | None
) -> tuple[HypothesisTest, dict[str, Answer]]:
    """The checked question, and the answer to each key."""
    workers.check_timeout(timeout)
    if set(keys) <= set(UNDER_PRIOR) and (digits_by_key := digits_at_once(question, keys, rounding)):
        answers = {key: Answer(text) for key, text in digits_by_key.items()}
    else:
        answers = answered(_Solver(question, rounding), ["question", *keys], timeout, _RESTS_ON)
        if (checked := answers.pop("question")).undecided:
            raise Undecided(checked.reason)
        question = checked.value
    return question, answers


def remarks(question: HypothesisTest, factor: str, rounding: Rounding, timeout: float | None) -> dict[str, Answer]:
    """The closed form of the Bayes factor with these digits, and the hypothesis that it favours."""
    answers: dict[str, Answer] = {}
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
    return answers


def _favoured(side: int) -> str:
    return "null" if side > 0 else "alternative" if side < 0 else "neither"


def chosen(only: Sequence[str]) -> list[str]:
    for key in only:
        if key not in KEYS:
            from difflib import get_close_matches

            raise InputError(
                f"`only`: there is no quantity {key!r}; did you mean {get_close_matches(key, KEYS, 1, 0)[0]}?"
            )
    keys = [key for key in KEYS if key in only or not only]
    return [*keys, "printed_holds"] if "infimum" in keys else keys


@dataclass
class _Solver:
    """Gives the checked question, and the value of each key."""

    question: HypothesisTest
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
            prior = self.question.prior
            is_long = isinstance(prior, Distribution) and len(prior.components) > FEW_COMPONENTS
            if is_long or len(self.question.data) > _CLOSED_FORM_SIZE:
                raise Withheld("none is sought for so many observations or components")
            if (closed := bounds.quantity("bf01").exact()) is None or has_calculus(closed):
                raise Withheld(_NO_CLOSED_FORM)
            return shortest(closed)
        if (found := bounds.quantity(key)).symbols:
            if bounds.question.is_noncentral:  # the checker would spend its time on such integrals in vain
                return gathered(found.written())
            return gathered(_closed(found.written(), bounds.question.assumptions))
        return found.digits(self.rounding)


def _closed(formula: Formula, given: tuple[Formula, ...]) -> Formula:
    """Each integral on its own, so that the rest keeps the form in which it was derived."""
    if formula.op == "Integral":
        return checked_form(formula, given)
    return formula if formula.op == "Sup" else formula.map(lambda arg: _closed(arg, given))
