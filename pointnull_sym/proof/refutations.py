"""What went wrong at a witness, and which assumption would mend the claim."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.calculus import domain
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import (
    CALCULUS,
    QUANTIFIERS,
    RELATIONS,
    Formula,
    all_of,
    branches,
    has_binder,
    infinity,
    node,
    sym,
)
from pointnull_sym.kernel.proofs import Given, Goal, Refutation, extended
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.closed import shown, with_closed_forms
from pointnull_sym.proof.datasets import entries_at
from pointnull_sym.proof.divergences import check_proved
from pointnull_sym.proof.explain import SideValue
from pointnull_sym.proof.law_tables import tables_of
from pointnull_sym.proof.samples import FAILS, Sampler, evaluable, plausible, some_points, truth_at
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.calculus import closed
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import exposed, symbols_in
from pointnull_sym.proof.values import certified
from pointnull_sym.proof.verdicts import Judgement

SECONDS = 1.0  # of counted work, for the values, and the most for a remedy: they only add to a certain verdict


def described(search: Search, refutation: Refutation, digits: int, mending: float) -> Judgement:
    """`mending` is the counted work for finding an assumption under which the claim is proved."""
    goal = refutation.goal
    functions = {f"{name}({', '.join(names)})": body for name, (names, body) in refutation.functions.items()}
    laws = tables_of(refutation)
    functions = {head: body for head, body in functions.items() if "{" not in head}
    method = "a point where it is undefined" if refutation.undefined else "a counterexample"
    witness = dict(sorted(refutation.witness.items()))
    if entries := entries_at(refutation):
        functions = {head: body for head, body in functions.items() if "[" not in head}
    found = Judgement(goal, "refuted", method, witness={**functions, **witness, **entries}, evidence=refutation)
    if laws:
        witness = {name: value for name, value in (found.witness or {}).items() if not name.endswith("_level")}
        found = replace(found, witness=witness, laws=laws)
    with stage(SECONDS):
        if refutation.undefined:
            part, condition = _culprit(search, refutation)
            found = replace(found, undefined=part, missing=[] if condition is None else [condition])
        else:
            found = replace(found, sides=_sides(search, refutation, digits))
    with stage(min(mending, SECONDS)):
        for missing in _remedies(search, refutation, found.missing) if mending else ():
            mended = Goal(extended(goal.given, *missing), goal.claim)
            if shown(search.but(effort=1), *mended):
                with suppress(Undecided):
                    check_proved(search.but(effort=0), mended)
                    return replace(found, missing=missing, mended=True)
    return found


def _remedies(search: Search, refutation: Refutation, needed: list[Formula]) -> Iterator[list[Formula]]:
    """Assumptions that exclude the witness, and under which sampling finds points but no other witness."""
    goal, witness = refutation.goal, refutation.witness
    if refutation.functions or not evaluable(goal.claim) or len(witness) > 6:
        return
    domains = [condition for part in exposed(goal.claim) if (condition := _needed_by(part)) is not None]
    domains = [each for each in dict.fromkeys(domains) if not search.can(goal.given, each)]
    signs = [node(op, sym(name), 0) for name in witness for op in ("!=", ">=", ">")]
    signs = [each for each in signs if not search.can(goal.given, each)]
    strict = [each for each in signs if each.op == ">"]
    general = closed(search, goal.given, goal.claim)
    for missing in (needed, domains, *([each] for each in signs), *map(list, combinations(strict, 2)), strict):
        if any(truth_at(each.subs(witness), {}) is not Truth.TRUE for each in missing):
            given = extended(goal.given, *missing)
            claim = closed(search, given, general)
            if has_binder(claim) or _fails_at_once(given, claim):
                continue
            if some_points(given, goal.claim) and plausible(given, claim):
                yield missing


def _fails_at_once(given: Given, claim: Formula) -> bool:
    """At a first point, or for want of one. That costs far less than the usual sample."""
    sampler = Sampler(given, symbols_in(claim))
    point = next(chain(sampler.scattered(2), sampler.earliest()), None)
    return point is None or (evaluable(claim) and truth_at(claim, point) in FAILS)


def _sides(search: Search, refutation: Refutation, digits: int) -> list[SideValue]:
    """The values of both sides of the relations in a false claim, to as many digits as tell them apart."""
    claim, witness, functions = refutation.goal.claim, refutation.witness, refutation.functions
    sides: list[SideValue] = []
    for relation in [part for part in exposed(claim) if part.op in RELATIONS and part in _leaves(claim)][:4]:
        terms = [side for side in relation.args if not infinity(side)]
        there = [with_closed_forms(search, (), with_functions(term, functions, witness)) for term in terms]
        with suppress(Undecided, Undefined):
            values = told_apart(there, digits)
            sides += [SideValue(term, value) for term, value in zip(terms, values, strict=True) if term.op != "sym"]
    return list(dict.fromkeys(side for side in sides if any(p.op not in ("num", "neg") for p in side.term.walk())))


def told_apart(terms: list[Formula], digits: int) -> list[str]:
    """Their values, with more digits if they are two that differ only later."""
    differ = len(terms) == 2 and truth_at(node("!=", *terms), {}, (64, 1024)) is Truth.TRUE
    for count in (digits, 2 * digits + 8, 45, 320) if differ else (digits,):
        values = [certified(term, max(count, digits), patience=0.5) for term in terms]
        if len(set(values)) == len(values):
            break
    return values


def _leaves(statement: Formula) -> list[Formula]:
    if statement.op in RELATIONS:
        return [statement]
    return [leaf for arg in statement.args if arg.is_statement for leaf in _leaves(arg)]


def _culprit(search: Search, refutation: Refutation) -> tuple[Formula, Formula | None]:
    """The innermost part of a claim that has no value at the witness, and the condition that it needs, if any."""
    claim = refutation.goal.claim
    for part in _evaluated(search, claim, refutation):
        there = with_functions(part, refutation.functions, refutation.witness)
        if shown(search, (), node("Not", node("Defined", there))):
            return part, _needed_by(part)
    return claim, None


def _needed_by(term: Formula) -> Formula | None:
    """The usual way to make the outermost operation defined."""
    condition = all_of(node("integer", end) for end in term.ends if end.symbols) if term.op == "Sum" else domain(term)
    if not condition.symbols:
        return None
    return condition.args[0] if condition.op == "Or" else condition


def _evaluated(search: Search, formula: Formula, refutation: Refutation) -> Iterator[Formula]:
    """The subterms in the order of evaluation, without the branches that are not taken at the witness."""
    args = formula.ends if formula.op in (*CALCULUS, *QUANTIFIERS) else formula.args
    if formula.op == "Piecewise":
        args = ()
        for value, test in branches(formula):
            taken = search.can((), with_functions(test, refutation.functions, refutation.witness))
            args += (test, value) if taken else (test,)
            if taken:
                break
    for arg in args:
        yield from _evaluated(search, arg, refutation)
    if formula.args and not formula.is_statement and not infinity(formula):
        yield formula
