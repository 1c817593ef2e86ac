"""Deriving the closed form of a term. Only what the kernel has proved leaves this module as a result."""

from collections.abc import Iterator
from dataclasses import replace

from pointnull_sym import work
from pointnull_sym.deriving.closed_forms import Proposal, TermProblem
from pointnull_sym.deriving.conditions import needed
from pointnull_sym.deriving.results import Derived, DerivedLine
from pointnull_sym.deriving.steps import drafted, method_of, proved_lines, with_lines
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.conditions import absorbed, equal
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.tree import OO, Formula, has_binder, infinity, node
from pointnull_sym.kernel.proofs import Given, Goal, Proof, extended
from pointnull_sym.proof.closed import shown
from pointnull_sym.proof.consistency import check_consistent
from pointnull_sym.proof.decide import judge
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.memory import forget
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.tactics.terms import calculus_in
from pointnull_sym.proof.verdicts import Judgement

# Shares of the counted work.
CHECKING, SEARCHING, PROVING, WRITING = 0.05, 0.4, 0.3, 0.15


def closed_form_of(term: Formula, given: Given, seconds: float) -> Iterator[Derived]:
    """The result, and then the same with its derivation in full. Raises Undefined if it is proved to have no value."""
    forget()
    with work.allowance(CHECKING * seconds):
        question = TermProblem(new_search(), given, term)
    check_consistent(question.core(question.valid)[0], CHECKING * seconds)
    with work.allowance(CHECKING * seconds):
        _refuse_if_undefined(question, effort=0)
    with work.allowance(SEARCHING * seconds):
        proposals = list(question.proposals())
    reason = f"no closed form was found ({question.stuck})"
    for proposal in proposals:
        goal = Goal(extended(question.given, *proposal.conditions), equal(term, proposal.value))
        judgement = judge(goal, PROVING * seconds / len(proposals), 6, certify=True)
        if judgement.verdict != "proved":
            reason = "a closed form was proposed, but it was not proved"
        elif infinity(proposal.value):
            raise Undefined(f"{term!s} diverges to {proposal.value!s}{_where(proposal.conditions)}")
        else:
            yield from _derived(question, proposal, judgement, given, seconds)
            return
    with work.allowance(PROVING * seconds):
        _refuse_if_undefined(question, effort=1)
    yield Derived(term, "unknown", conditions=given, reason=reason)


def _where(conditions: Given) -> str:
    return f", where {' and '.join(map(str, conditions))}" if conditions else ""


def _refuse_if_undefined(question: TermProblem, effort: int) -> None:
    given, term = question.core(question.valid)
    search, name = question.search.but(effort=effort), str(question.term)
    with stage(work.left()):
        if not shown(search, given, node("Not", node("Defined", term))):
            return
        for end in (OO, -OO) if term in calculus_in(term) else ():
            if shown(search, given, equal(term, end)):
                raise Undefined(f"{name} diverges to {end!s}")
        if all(shown(search, given, node("Defined", part)) for part in absorbed(term)):
            raise Undefined(f"{name} is undefined: it has no real value")


def _derived(
    question: TermProblem, proposal: Proposal, judgement: Judgement, stated: Given, seconds: float
) -> Iterator[Derived]:
    core, term, conditions = judgement.goal, question.term, extended(question.given, *proposal.conditions)
    plain = tuple(each for each in conditions if each in core.given)
    unseen = question.random - proposal.value.symbols
    implied = (each for each in core.given if not (has_binder(each) or is_random(each) or each.symbols & unseen))
    conditions = extended(conditions, *needed(plain, implied, question.source))
    added = tuple(each for each in conditions if each not in stated)
    assert isinstance(judgement.evidence, Proof)
    last = DerivedLine("==", proposal.value, method_of(judgement.evidence))
    result = Derived(term, "proved", proposal.value, conditions, added, (last,), proofs={"result": judgement})
    result = replace(result, constants=tuple(judgement.constants), finite=tuple(judgement.finite))
    yield result
    with stage(WRITING * seconds):
        lines = drafted(term, core, judgement.evidence, question.source)
        claims = [equal(line.right, proposal.value) for line in lines]
        result = with_lines(result, proved_lines(question.search.but(effort=1), term, lines, core.given, claims))
    yield result
