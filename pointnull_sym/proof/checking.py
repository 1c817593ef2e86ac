"""Checking a claim of a derivation, line by line."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula, all_of, has_binder, node, sym, with_functions
from pointnull_sym.kernel import analysis, logic
from pointnull_sym.kernel.theorem import (
    Functions,
    Goal,
    Lemma,
    Refutation,
    Stuck,
    Theorem,
    Witness,
    cite,
    extended,
    infer,
)
from pointnull_sym.proof.chains import Claim, Hints, mistake
from pointnull_sym.proof.consistency import check_consistent, in_doubt
from pointnull_sym.proof.counterexamples import checked
from pointnull_sym.proof.decide import Proof, Trial
from pointnull_sym.proof.scope import Scope
from pointnull_sym.proof.tactics.attempts import OutOfTime, first, time_limit
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in
from pointnull_sym.proof.verdicts import Judgement

GLANCE_SECONDS = 1.0

Theorems = Mapping[Claim, Theorem]


class Checked(NamedTuple):
    judgement: Judgement
    lines: list[Judgement]  # one for each line of the claim; none if they were not reached


def _trial(claim: Claim, goal: Goal, seconds: float, proof: Proof) -> Trial:
    # No other function is a counterexample to a goal about one that a lemma introduced.
    return Trial(goal, seconds, proof, refutable=claim.scope.introduced.keys().isdisjoint(goal.calls))


def cited(claim: Claim, seconds: float, digits: int) -> tuple[Checked, Theorem | None]:
    """A lemma is taken on trust, unless a glance refutes it: then it was miscopied."""

    def trusted(search: Search) -> Theorem:
        raise Stuck("it is cited")

    trial = _trial(claim, claim.goal(), min(seconds, GLANCE_SECONDS), trusted)
    if isinstance(outcome := trial.outcome(), Refutation):
        return Checked(_as_written(trial.judgement(outcome, digits, {}), claim.scope, claim.statement), []), None
    theorem = cite(Lemma(claim.title, claim.source, trial.goal, claim.introduces))
    return Checked(Judgement(trial.goal, "conditional", "citation"), []), theorem


def check_claim(claim: Claim, theorems: Theorems, seconds: float, digits: int) -> tuple[Checked, Theorem | None]:
    """In place. `theorems` holds the earlier claims that were established."""
    deadline, goal = monotonic() + seconds, claim.goal()
    try:
        met = check_consistent(goal.given, seconds / 4)
    except InputError as error:
        raise mistake(claim.place, f"in {claim.id}, {error}") from None
    if missing := [each.id for each in claim.needs() if each not in theorems]:
        return Checked(
            Judgement(goal, "unknown", f"it depends on {', '.join(missing)}, which is not established"), []
        ), None
    facts: list[Theorem] = []
    links: list[Theorem] = []
    lines, earlier = [], {theorem: each.id for each, theorem in theorems.items()}
    for at, line in enumerate(claim.lines):
        hints = line.hints._replace(uses=claim.hints.uses + line.hints.uses)
        step = claim.goal(line.statement)
        share = (deadline - monotonic()) / min(2, len(claim.lines) - at + 1)
        trial = _trial(claim, step, share, partial(_proof, step, [*facts], hints, theorems))
        outcome = trial.outcome(hunt_first=False)
        lines.append(_as_written(trial.judgement(outcome, digits, earlier), claim.scope, line.statement))
        if isinstance(outcome, Theorem):
            (links if line.linked else facts).append(outcome)
            earlier[outcome] = ""
    failed = next((line for line, found in zip(claim.lines, lines, strict=True) if found.exit_code), None)

    def proof(search: Search) -> Theorem:
        if failed:
            raise Stuck(f"the step at line {failed.place.line} is not established")
        attempts = [partial(search.algebra, *goal, links)] * bool(links)
        return first([*attempts, partial(_proof, goal, facts + links, claim.hints, theorems, search)])

    trial = _trial(claim, goal, deadline - monotonic(), proof)
    outcome = _suggested(trial, claim) or trial.outcome(hunt_first=claim.kind == "erratum")
    if isinstance(outcome, Theorem) and not met:
        return Checked(in_doubt(goal), []), None
    judgement = trial.judgement(outcome, digits, earlier, mend=claim.kind != "erratum")
    theorem = outcome if isinstance(outcome, Theorem) else None
    return Checked(_as_written(judgement, claim.scope, claim.statement), lines), theorem


def _suggested(trial: Trial, claim: Claim) -> Refutation | None:
    if claim.cited_functions():
        return None
    try:
        with time_limit((monotonic() + trial.search.deadline) / 2):
            return claim.suggestion and checked(trial.search, trial.goal, *claim.suggestion)
    except OutOfTime:
        return None


def _as_written(judgement: Judgement, scope: Scope, statement: Formula) -> Judgement:
    """With the author's names for the terms whose values are shown."""
    sides = [side for part in statement.walk() if part.is_statement for side in part.args]
    return judgement_named(judgement, {scope.expanded(side): side for side in sides})


def judgement_named(judgement: Judgement, names: Mapping[Formula, Formula]) -> Judgement:
    return replace(judgement, sides=[side._replace(term=names.get(side.term, side.term)) for side in judgement.sides])


def _proof(goal: Goal, facts: list[Theorem], hints: Hints, theorems: Theorems, search: Search) -> Theorem:
    given, claim = goal
    known = list(facts)
    for earlier, values, functions in hints.uses:
        context = extended(given, *(each.claim for each in known))
        known.append(_applied(search.but(effort=0), Goal(context, claim), theorems[earlier], values, functions))
    context = extended(given, *(each.claim for each in known))
    if hints.substitution is not None:
        integrals = [each for each in calculus_in(claim) if each.op == "Integral"]
        changes = (
            partial(search.by, context, analysis.substitution, each, hints.substitution, rising)
            for each in integrals
            for rising in (True, False)
        )
        change = first(changes)
        last = search.by(context, logic.rewrite, claim, *change.claim.args, ready=[change])
    else:
        last = search.split(context, claim, hints.cases) if hints.cases else search.prove(context, claim)
    return (
        search.by(given, logic.lemmas, claim, [each.claim for each in known], ready=[*known, last]) if known else last
    )


def _applied(search: Search, goal: Goal, theorem: Theorem, values: Witness, functions: Functions) -> Theorem:
    """An earlier result, made ready for use: general in the symbols that are foreign to the goal, and conditional
    on those of its assumptions that are not established here."""
    conditions = [with_functions(each, functions, values) for each in theorem.goal.given]
    conclusion = with_functions(theorem.claim, functions, values)
    result = Goal(tuple(conditions), conclusion)
    foreign = sorted(result.symbols - goal.symbols)
    if theorem.introduced & result.calls:
        foreign = []  # such a function depends on the lemma's symbols: no one function serves for all their values
    open_: list[Formula] = []
    for condition in sorted(conditions, key=has_binder):
        open_ += [] if search.can(extended(goal.given, *open_), condition) else [condition]
    general = node("Implies", all_of(open_), conclusion) if open_ else conclusion
    for name in foreign:
        general = node("ForAll", general, sym(name))

    def prover(subgoal: Goal) -> Theorem:
        given, claim = subgoal
        if claim == conclusion:
            return search.by(given, logic.instance, theorem, values, functions)
        if claim in layers:
            return infer(given, prover, logic.for_all if claim.op == "ForAll" else logic.implication, claim)
        return search(subgoal)

    layers = [general]
    while layers[-1].op == "ForAll" and layers[-1] != conclusion:
        layers.append(layers[-1].args[0])
    return prover(Goal(goal.given, general))
