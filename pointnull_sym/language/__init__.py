"""Notation that the kernel does not know, and its meaning in the core that it does.

Readers keep such notation as it was written. Every command passes what it has read through this package, which is
trusted: the kernel decides the translation, and results show it.
"""

from collections.abc import Callable

from pointnull_sym.formula.moments import has_probability
from pointnull_sym.formula.tree import Formula
from pointnull_sym.kernel.goals import Goal
from pointnull_sym.language import bounds, indices, laws, limits, solving, variables

# Each is applied in turn, leaves alone what has none of its notation, and may raise InputError.
# Those of terms need no assumption, and serve statements too.
_OF_TERMS: tuple[Callable[[Formula], Formula], ...] = (
    indices.check_not_counts,
    indices.over_integers,
    laws.by_cases,
    limits.along_integers,
    solving.as_maxima,
)


def as_stated(goal: Goal) -> Goal:
    """The goal as results show it: as it was written, with the assumptions that its notation implies."""
    return indices.with_integers(goal)


def constants_of(goal: Goal) -> list[Formula]:
    """The names that its moments take to be constants."""
    from pointnull_sym.language import probability

    return probability.constants_of(as_stated(goal))


def to_core(goal: Goal) -> Goal:
    """What the kernel is to decide. A goal that is in the core already stays as it is."""
    from pointnull_sym.language import approaches, probability, proportion  # a mere value should not load the rules

    variables.check_unrestricted(goal)
    given, claim = as_stated(goal)
    goal = Goal(tuple(map(term_to_core, given)), term_to_core(claim))
    for translation in (
        variables.check_not_data,
        bounds.within_bounds,
        # Each quantifies the free indices that were written, and so must not see those that the other leaves.
        probability.without_models if any(map(has_probability, (claim, *given))) else indices.for_every_index,
        approaches.check_unsteered,
        limits.of_sequences,
        variables.check_untied,
        proportion.at_two_points,
        laws.settled,
    ):
        goal = translation(goal)
    return goal


def term_to_core(formula: Formula) -> Formula:
    """A formula that stands under no assumption, such as one to evaluate."""
    for translation in _OF_TERMS:
        formula = translation(formula)
    return formula
