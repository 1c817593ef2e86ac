"""Signs that a valid question is not the one that was meant. They change no value."""

from pointnull_sym.bayes.evidence.p_values import fixed_centre
from pointnull_sym.bayes.evidence.question import Question
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.formula.calculus import rational
from pointnull_sym.numeric.tidying import tidied


def notes(question: Question) -> list[str]:
    return [note for note in (_on_df(question), _on_side(question)) if note]


def _on_df(question: Question) -> str | None:
    """As when the size of one group, or of both together, was given as `n` for a test of two."""
    numbers = question.numbers
    if question.test != "t" or "n" not in numbers:
        return None
    usual = tidied(numbers["n"] + numbers["n2"] - 2 if "n2" in numbers else numbers["n"] - 1)
    surplus = rational(tidied(numbers["df"] - usual))
    if not surplus:
        return None
    if "n2" not in numbers:
        return f"one sample of that size has df = {usual!s}. For two samples, give the size of each, as n and n2."
    if surplus > 0:
        return f"two samples of those sizes have only df = {usual!s}."
    return f"a pooled test has df = {usual!s}. If this is Welch's test, its statistic is only roughly a Student's t."


def _on_side(question: Question) -> str | None:
    """As when the sign of the prior's centre was lost."""
    centre = fixed_centre(question.prior) if question.side and isinstance(question.prior, Distribution) else None
    shift = None if centre is None else rational(tidied(centre - question.null))
    if shift and shift * question.side < 0:
        return f"the prior is centred at {centre!s}, on the other side of the null, so only its tail is kept."
    return None
