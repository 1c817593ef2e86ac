"""Checking a claim of a derivation, line by line."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from pointnull_sym import work
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import RELATIONS, Formula, all_of, has_binder, node, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import (
    Functions,
    Goal,
    Lemma,
    Proof,
    Refutation,
    Stuck,
    Witness,
    citing,
    establishes,
    extended,
)
from pointnull_sym.kernel.replay import Replay
from pointnull_sym.proof.chains import Claim, Hints, mistake
from pointnull_sym.proof.consistency import Assumptions
from pointnull_sym.proof.counterexamples import checked
from pointnull_sym.proof.decide import Method, Trial
from pointnull_sym.proof.divergences import assumptions_as_read, check_denials, taken_as_finite
from pointnull_sym.proof.examples import Assignment, Examples
from pointnull_sym.proof.scope import FileScope
from pointnull_sym.proof.tactics.attempts import first
from pointnull_sym.proof.tactics.lemmas import assuming
from pointnull_sym.proof.tactics.memory import forget, next_claim
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in, symbols_in
from pointnull_sym.proof.verdicts import Judgement

GLANCE_SECONDS = 1.0

Theorems = Mapping[Claim, Proof]


class Checked(NamedTuple):
    judgement: Judgement
    lines: list[Judgement]  # one for each line of the claim; none if they were not reached


def _trial(claim: Claim, goal: Goal, replay: Replay, method: Method) -> Trial:
    # No other function is a counterexample to a goal about one that a lemma introduced.
    return Trial(goal, replay, method, refutable=claim.scope.introduced.keys().isdisjoint(goal.calls))


def cited(claim: Claim, seconds: float, digits: int) -> tuple[Checked, Proof | None]:
    """A lemma is taken on trust, unless a glance refutes it: then it was miscopied.

    Nor is it trusted if the kernel would take more from it than its author, who reads it in the extended reals.
    """

    def trusted(search: Search, goal: Goal) -> Proof:
        raise Stuck("it is cited")

    forget()
    trial = _trial(claim, claim.goal(), Replay(), trusted)
    with work.allowance(min(seconds, GLANCE_SECONDS)):
        outcome = trial.outcome()
    if isinstance(outcome, Refutation):
        claim.check_refutable(claim.statement)
    if trial.is_doubtful or isinstance(outcome, Refutation):
        return Checked(_as_written(trial.judgement(outcome, digits, {}), claim.scope, claim.statement), []), None
    try:
        with work.allowance(seconds):
            check_denials(trial.search.but(effort=0), trial.asked.given, trial.asked.given)
    except (Undecided, work.OutOfWork):
        return Checked(Judgement(trial.goal, "unknown", "a part of what it compares with oo may be infinite"), []), None
    theorem = citing(Lemma(claim.title, claim.source, trial.goal, claim.introduces))
    with work.allowance(seconds):
        finite = taken_as_finite(trial.search.but(effort=0), extended(*trial.goal))
    return Checked(Judgement(trial.goal, "conditional", "citation", finite=finite), []), theorem


def check_claim(
    claim: Claim, theorems: Theorems, examples: Examples, seconds: float, digits: int
) -> tuple[Checked, Proof | None]:
    """In place, and within `seconds` of counted work. `theorems` holds the earlier claims that were established."""
    next_claim()
    with work.allowance(seconds):
        return _checked(claim, theorems, examples, digits)


def _checked(claim: Claim, theorems: Theorems, examples: Examples, digits: int) -> tuple[Checked, Proof | None]:
    (goal, *steps), replay = claim.goals([line.statement for line in claim.lines]), examples.replay
    try:
        assumptions = Assumptions(
            assumptions_as_read(goal.given), examples, Assignment(*(claim.suggestion or claim.example))
        )
    except InputError as error:
        raise mistake(claim.place, f"in {claim.id}, {error}") from None
    if missing := [each.id for each in claim.needs() if each not in theorems]:
        return Checked(
            Judgement(goal, "unknown", f"it depends on {', '.join(missing)}, which is not established"), []
        ), None
    facts: list[Proof] = []
    links: list[Proof] = []
    lines, earlier = [], {theorem: each.id for each, theorem in theorems.items()}
    for line, step in zip(claim.lines, steps, strict=True):
        hints = line.hints._replace(uses=claim.hints.uses + line.hints.uses)
        trial = _trial(claim, step, replay, partial(_proof, [*facts], hints, theorems))
        with work.allowance(work.left() / 2):
            outcome = trial.outcome(refute_first=False)
        lines.append(_as_written(trial.judgement(outcome, digits, earlier), claim.scope, line.statement))
        if isinstance(outcome, Refutation):
            claim.check_refutable(line.statement)
        elif isinstance(outcome, Proof):
            if line.linked:
                links.append(outcome)
            else:
                facts.append(outcome)
            earlier[outcome] = ""
    failed = next((line for line, found in zip(claim.lines, lines, strict=True) if found.exit_code), None)

    def proof(search: Search, goal: Goal) -> Proof:
        if failed:
            raise Stuck(f"the step at line {failed.place.line} is not established")
        attempts = (
            [partial(_joined, search, links, links, goal), partial(search.algebra, *goal, links)] if links else []
        )
        return first([*attempts, partial(_proof, facts + links, claim.hints, theorems, search, goal)])

    def suggested(search: Search) -> Refutation | None:
        if claim.cited_functions() or claim.suggestion is None:
            return None
        return checked(search, trial.goal, *claim.suggestion)

    trial = _trial(claim, goal, replay, proof)
    outcome = trial.outcome(refute_first=claim.kind == "erratum", opening=suggested)
    judgement = assumptions.backing(trial.judgement(outcome, digits, earlier, mend=claim.kind != "erratum"))
    if judgement.lacks_example:
        return Checked(judgement, []), None
    if is_random(goal.claim):
        judgement = replace(judgement, constants=claim.constants())
    if isinstance(outcome, Refutation):
        claim.check_refutable(claim.statement)
    else:  # a counterexample meets the assumptions too
        lines = [_backed(line, step, assumptions) for line, step in zip(lines, steps, strict=True)]
    theorem = outcome if isinstance(outcome, Proof) else None
    return Checked(_as_written(judgement, claim.scope, claim.statement), lines), theorem


def _backed(line: Judgement, step: Goal, assumptions: Assumptions) -> Judgement:
    """The translation of a line may assume more than the claim does, as P(A | B) assumes P(B) > 0."""
    given = assumptions_as_read(step.given)
    if line.exit_code or set(given) <= set(assumptions.given):
        return assumptions.backing(line)
    try:
        return Assumptions(given, assumptions.examples, assumptions.suggestion).backing(line)
    except InputError as error:
        return Judgement(line.goal, "unknown", f"with what it takes for granted, {error}")


def _joined(search: Search, links: list[Proof], unused: list[Proof], goal: Goal) -> Proof:
    """By putting equals for equals until only a link is left. Algebra would have to take the terms apart."""
    given, claim = goal
    if link := next((each for each in links if establishes(each, goal)), None):
        return link
    if claim.op == "And":
        return search.step(given, partial(_joined, search, links, unused), rules.conjunction, claim)
    for at, link in enumerate(unused):
        if link.claim.op == "==" and claim.op in RELATIONS and link.claim.args[0] == claim.args[0]:
            prover = partial(_joined, search, links, unused[at + 1 :])
            return search.step(given, prover, rules.rewrite, claim, *link.claim.args)
    raise Stuck("no method applies")


def _as_written(judgement: Judgement, scope: FileScope, statement: Formula) -> Judgement:
    """With the author's names for the terms whose values are shown."""
    sides = [side for part in statement.walk() if part.is_statement for side in part.args]
    return judgement_named(judgement, {scope.expanded(side): side for side in sides})


def judgement_named(judgement: Judgement, names: Mapping[Formula, Formula]) -> Judgement:
    return replace(judgement, sides=[side._replace(term=names.get(side.term, side.term)) for side in judgement.sides])


def _proof(facts: list[Proof], hints: Hints, theorems: Theorems, search: Search, goal: Goal) -> Proof:
    given, claim = goal
    known = list(facts)
    for earlier, values, functions in hints.uses:
        context = assuming(given, known)
        known.append(
            _applied(
                search.but(effort=0),
                Goal(context, claim),
                theorems[earlier],
                values,
                functions,
                set(earlier.scope.introduced),
            )
        )
    context = assuming(given, known)
    if hints.substitution is not None:
        integrals = [each for each in calculus_in(claim) if each.op == "Integral"]
        old, new, start, end = hints.substitution.args
        changes = (
            partial(search.by, context, rules.substitution, each, old, new, (start, end), rising)
            for each in integrals
            for rising in (True, False)
        )
        change = first(changes)
        last = search.by(context, rules.rewrite, claim, *change.claim.args, ready=[change])
    else:
        last = search.split(context, claim, hints.cases) if hints.cases else search.prove(context, claim)
    return (
        search.by(given, rules.lemmas, claim, [each.claim for each in known], ready=[*known, last]) if known else last
    )


def _applied(
    search: Search, goal: Goal, theorem: Proof, values: Witness, functions: Functions, introduced: set[str]
) -> Proof:
    """An earlier result, made ready for use: general in the symbols that are foreign to the goal, and conditional
    on those of its assumptions that are not established here."""
    conditions = [with_functions(each, functions, values) for each in theorem.goal.given]
    conclusion = with_functions(theorem.claim, functions, values)
    result = Goal(tuple(conditions), conclusion)
    foreign = [name for name in symbols_in(*conditions, conclusion) if name not in goal.symbols]
    if result.calls & introduced:
        foreign = []  # such a function depends on the lemma's symbols: no one function serves for all their values
    open_: list[Formula] = []
    for condition in sorted(conditions, key=has_binder):
        if not search.can(extended(goal.given, *open_), condition):
            open_.append(condition)
    general = node("Implies", all_of(open_), conclusion) if open_ else conclusion
    for name in foreign:
        general = node("ForAll", general, sym(name))

    def prover(subgoal: Goal) -> Proof:
        given, claim = subgoal
        if claim == conclusion:
            return search.instance(given, theorem, values, functions)
        if claim in layers:
            return search.step(given, prover, rules.for_all if claim.op == "ForAll" else rules.implication, claim)
        return search(subgoal)

    layers = [general]
    while layers[-1].op == "ForAll" and layers[-1] != conclusion:
        layers.append(layers[-1].body)
    return prover(Goal(goal.given, general))
