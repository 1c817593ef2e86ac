"""Signs that a valid question is not the one that was meant. They change no value."""

from pointnull_sym.bayes.evidence.p_values import fixed_centre
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.tree import Formula
from pointnull_sym.numeric.working_out import worked_out

_HUGE_EFFECT = 5  # standard deviations


def notes(question: HypothesisTest, has_data: bool) -> list[str]:
    return [note for note in (_on_df(question), _on_side(question), _on_scale(question, has_data)) if note]


def _on_df(question: HypothesisTest) -> str | None:
    """As when the size of one group, or of both together, was given as `n` for a test of two."""
    numbers = question.numbers
    if question.test != "t" or "n" not in numbers:
        return None
    usual = worked_out(numbers["n"] + numbers["n2"] - 2 if "n2" in numbers else numbers["n"] - 1)
    surplus = rational(worked_out(numbers["df"] - usual))
    if not surplus:
        return None
    if "n2" not in numbers:
        return f"one sample of that size has df = {usual!s}. For two samples, give the size of each, as n and n2."
    if surplus > 0:
        return f"two samples of those sizes have only df = {usual!s}."
    return f"a pooled test has df = {usual!s}. If this is Welch's test, its statistic is only roughly a Student's t."


def _on_side(question: HypothesisTest) -> str | None:
    """As when the sign of the prior's centre was lost."""
    centre = _centre(question)
    shift = None if centre is None else rational(worked_out(centre - question.null))
    if shift and shift * question.side < 0:
        return f"the prior is centred at {centre!s}, on the other side of the null, so only its tail is kept."
    return None


def _on_scale(question: HypothesisTest, has_data: bool) -> str | None:
    """As when a condition or a prior is written in the data's units, which those of a null that is a point are."""
    if question.test != "t":
        return None
    condition, centre = question.condition, _centre(question)
    if has_data and condition is not None and any(part.op == "num" and part.value for part in condition.walk()):
        return (
            "the condition is on the mean over the standard deviation, not on the mean. "
            "To measure it from another mean than 0, subtract that from the data."
        )
    if centre is not None and (effect := rational(centre)) and abs(effect) > _HUGE_EFFECT:
        return f"the prior is centred at an effect of {centre!s} standard deviations. It is not in the data's units."
    return None


def _centre(question: HypothesisTest) -> Formula | None:
    return fixed_centre(question.prior) if isinstance(question.prior, Distribution) else None
