"""Replaying proofs and refutations from cold. Every verdict that is reported comes from here.

Each step is checked alone, with a new Arithmetic, so nothing that a search found or kept can bear on the outcome.
"""

from collections.abc import Callable, Iterator, Mapping
from inspect import get_annotations
from types import MappingProxyType
from typing import Any
from weakref import finalize

from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.conditions import against_infinity, canonical, has_infinite_side
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import CALCULUS, Formula, all_of, node, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.citations import lemmas_under
from pointnull_sym.kernel.clauses import Solver
from pointnull_sym.kernel.hints import conforms
from pointnull_sym.kernel.premises import Bodies, Premises, Values, check
from pointnull_sym.kernel.proofs import Functions, Goal, Lemma, Proof, Refutation, Stuck, Witness, establishes
from pointnull_sym.kernel.rules.logic import conditions_of_instance

Rule = Callable[..., Formula]
RULES: Mapping[str, Rule] = MappingProxyType({name: getattr(rules, name) for name in rules.__all__})
_HINTS = MappingProxyType({name: tuple(get_annotations(rule).values())[1:-1] for name, rule in RULES.items()})


class Rejected(Exception):
    """A replay failed. `step` is the step at fault."""

    def __init__(self, step: Proof, reason: str) -> None:
        super().__init__(reason)
        self.step = step


def fits(rule: str, hints: tuple[Any, ...]) -> bool:
    return len(hints) == len(_HINTS[rule]) and all(map(conforms, hints, _HINTS[rule]))


def check_step(step: Proof, solver: Solver) -> None:
    """That the stated claim follows by the named rule from what the premises state. Raises Rejected."""
    premises = iter(step.premises)

    def meet(goal: Goal) -> None:
        premise = next(premises, None)
        if premise is None or not establishes(premise, goal):
            raise Stuck(f"no premise states {goal.claim!s}")

    try:
        check(step.rule in RULES, "there is no such rule")
        check(fits(step.rule, step.hints), "the hints do not fit the rule")
        need = Premises(step.goal.given, meet, lambda given: Arithmetic(given, solver))
        conclusion = RULES[step.rule](need, *step.hints)
        check(canonical(conclusion) == canonical(step.claim), "the rule gives another conclusion")
        check(next(premises, None) is None, "a premise is left over")
    except (Stuck, Undecided, Undefined, ArithmeticError, LookupError, ValueError) as error:
        raise Rejected(step, str(error)) from None


def failure_at(goal: Goal, witness: Witness, functions: Functions, undefined: bool) -> Formula:
    """The statement that the witness exists, meets the assumptions and fails the claim.

    A symbol that the witness leaves free may take any value that serves.
    """
    check(conforms(witness, Values) and conforms(functions, Bodies), "the witness is not made of terms")
    claim = with_functions(goal.claim, functions, witness)
    if undefined:
        with_infinity = [part for part in claim.walk() if has_infinite_side(part)]
        unclear = [part for part in with_infinity if not against_infinity(part)]  # such as 2*Integral(...) == oo
        diverging = any(inner.op in CALCULUS for part in unclear for inner in part.walk())
        check(not diverging, "a quantity that diverges may be what the claim means")
        claim = node("Defined", claim)
    statement = all_of([*conditions_of_instance(goal.given, witness, functions), node("Not", claim)])
    for name in sorted(statement.symbols, reverse=True):
        statement = node("Exists", statement, sym(name))
    return statement


def steps_in(proof: Proof, known: Callable[[Proof], bool]) -> Iterator[Proof]:
    """Each step that is not known, after its premises. The caller makes a step known before it takes the next."""
    waiting = [proof]
    while waiting:
        if known(waiting[-1]):
            waiting.pop()
        elif open_premises := [premise for premise in waiting[-1].premises if not known(premise)]:
            waiting += reversed(open_premises)
        else:
            yield waiting.pop()


class Replay:
    """Checks proofs against the goals that were asked. A step that several proofs share is checked once."""

    def __init__(self, checker: Callable[[Proof], None] | None = None) -> None:
        """`checker` does the work of `check_step`, for a caller that shares the steps out among processes."""
        solver = Solver()
        self.close = finalize(self, solver.reset)  # Z3's memory is too large to wait for the collector of cycles
        self._check = checker or (lambda step: check_step(step, solver))
        self._checked: dict[Proof, frozenset[Lemma]] = {}

    def proof(self, proof: Proof, goal: Goal) -> frozenset[Lemma]:
        """The cited lemmas on which the goal rests. Raises Rejected."""
        if not establishes(proof, goal):
            raise Rejected(proof, "it is a proof of another statement")
        for step in steps_in(proof, self._checked.__contains__):
            self._check(step)
            try:
                self._checked[step] = lemmas_under(step, self._checked)
            except Stuck as error:
                raise Rejected(step, str(error)) from None
        return self._checked[proof]

    def refutation(self, refutation: Refutation, goal: Goal) -> None:
        """That the goal is false. Raises Rejected."""
        try:
            failure = failure_at(goal, refutation.witness, refutation.functions, refutation.undefined)
        except (Stuck, ValueError) as error:
            raise Rejected(refutation.proof, str(error)) from None
        if self.proof(refutation.proof, Goal((), failure)):
            raise Rejected(refutation.proof, "a refutation may not rest on a cited lemma")
