"""Which cited lemmas a step rests on, and the conditions on a function that such a lemma says exists.

That function is a Skolem function: a name for one choice, which depends on the lemma's symbols and on the other
functions in the lemma. So it has one source, it does not depend on itself, and nothing that it depends on may vary
while a statement speaks of it.
"""

from collections.abc import Collection, Mapping
from graphlib import CycleError, TopologicalSorter

from pointnull_sym.kernel.premises import check
from pointnull_sym.kernel.proofs import Lemma, Proof


def lemmas_under(step: Proof, below: Mapping[Proof, frozenset[Lemma]]) -> frozenset[Lemma]:
    """The cited lemmas that a step rests on, given those of its premises. Raises Stuck."""
    if step.rule == "cited":
        name, source, introduces, _ = step.hints
        return frozenset([Lemma(name, source, step.goal, tuple(introduces))])
    lemmas = frozenset[Lemma]().union(*(below[premise] for premise in step.premises))
    if any(lemma.introduces for lemma in lemmas):
        _check_choices(lemmas)
        for premise in step.premises:
            _check_held_fixed(step, premise, [lemma for lemma in below[premise] if lemma.introduces])
    return lemmas


def _check_choices(lemmas: Collection[Lemma]) -> None:
    """The functions can be chosen, one lemma after another."""
    names = [name for lemma in lemmas for name in set(lemma.introduces)]
    check(len(set(names)) == len(names), "two cited lemmas introduce the same function")
    depends_on = {name: lemma.goal.calls - set(lemma.introduces) for lemma in lemmas for name in lemma.introduces}
    check(not _has_cycle(depends_on), "cited functions depend on each other in a circle")


def _has_cycle(graph: Mapping[str, set[str]]) -> bool:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return True
    return False


def _check_held_fixed(step: Proof, premise: Proof, lemmas: Collection[Lemma]) -> None:
    """One cited function may depend on another, so each is taken to depend on the symbols of all these lemmas."""
    functions = {name for lemma in lemmas for name in lemma.introduces}
    symbols = {name for lemma in lemmas for name in lemma.goal.symbols}
    if step.rule == "instance" and premise is step.premises[0]:
        *_, values, bodies = step.hints
        if values or bodies:
            check(functions.isdisjoint(premise.goal.calls), "a result about a cited function cannot be specialised")
    # A rule may take a premise at every value of a symbol that its own goal lacks. The cut rule never does.
    if step.rule != "lemmas" and symbols & (premise.goal.symbols - step.goal.symbols):
        mentioned = step.goal.calls.union(*(each.goal.calls for each in step.premises))
        check(functions.isdisjoint(mentioned), "a result about a cited function cannot be generalised")
