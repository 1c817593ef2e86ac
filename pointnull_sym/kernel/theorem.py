"""Theorems and refutations. Only the three functions here can make one."""

from collections.abc import Callable, Mapping
from dataclasses import InitVar, dataclass
from itertools import product
from typing import Any, NamedTuple

from pointnull_sym.formula.conditions import against_infinity, canonical
from pointnull_sym.formula.tree import CALCULUS, RELATIONS, Formula, conjuncts, infinity, node, with_functions

Given = tuple[Formula, ...]
Rule = Callable[..., Formula]

RULES: list[Rule] = []
_SEAL = object()


class Goal(NamedTuple):
    """The claim is defined and true for all real values, and all functions, that make each of `given` true."""

    given: Given
    claim: Formula

    @property
    def symbols(self) -> frozenset[str]:
        return self.claim.symbols.union(*(each.symbols for each in self.given))

    @property
    def calls(self) -> set[str]:
        """The names of its arbitrary functions."""
        return {part.value for each in (self.claim, *self.given) for part in each.walk() if part.op == "call"}


class Stuck(Exception):
    """A step could not be made. It might be with `needs` established, or in each of `cases`."""

    def __init__(self, reason: str, needs: Formula | None = None, cases: Given = (), goal: Goal | None = None) -> None:
        super().__init__(reason)
        self.needs, self.cases, self.goal = needs, cases, goal


class Lemma(NamedTuple):
    """A textbook theorem that is cited, not checked."""

    name: str
    source: str
    goal: Goal
    introduces: tuple[str, ...] = ()  # functions whose existence it asserts


@dataclass(frozen=True, eq=False)
class Theorem:
    goal: Goal
    rule: str
    premises: tuple["Theorem", ...]
    rests_on: frozenset[Lemma]
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel makes theorems")

    @property
    def claim(self) -> Formula:
        return self.goal.claim

    @property
    def introduced(self) -> set[str]:
        """The functions that its cited lemmas say exist."""
        return {name for lemma in self.rests_on for name in lemma.introduces}


Prover = Callable[[Goal], Theorem]


def extended(given: Given, *more: Formula) -> Given:
    return tuple(dict.fromkeys((*given, *(part for statement in more for part in conjuncts(statement)))))


def establishes(theorem: Theorem, goal: Goal) -> bool:
    return canonical(theorem.claim) == canonical(goal.claim) and set(theorem.goal.given) <= set(goal.given)


class Premises:
    """A rule's way to demand a premise. The untrusted prover must answer with a theorem of exactly that."""

    def __init__(self, given: Given, prover: Prover) -> None:
        self.given, self._prover = given, prover
        self.met: list[Theorem] = []

    def __call__(self, claim: Formula, *assuming: Formula) -> None:
        if claim.op != "True":
            self.goal(Goal(extended(self.given, *assuming), claim))

    def goal(self, goal: Goal) -> None:
        theorem = self._prover(goal)
        if not (isinstance(theorem, Theorem) and establishes(theorem, goal)):
            raise Stuck("a premise was answered with a different theorem")
        self.met.append(theorem)


def rule(function: Rule) -> Rule:
    """Marks a rule of inference: it demands its premises, and returns the statement that then follows."""
    if not function.__module__.startswith(f"{__package__}."):
        raise TypeError("rules live in the kernel")
    RULES.append(function)
    return function


def infer(given: Given, prover: Prover, by: Rule, *hints: Any) -> Theorem:
    if by not in RULES:
        raise TypeError(f"{by.__name__} is not a rule of the kernel")
    need = Premises(given, prover)
    conclusion = by(need, *hints)
    lemmas = frozenset[Lemma]().union(*(premise.rests_on for premise in need.met))
    # A function that a lemma says exists depends on the lemma's symbols, so no rule may let those vary.
    goal = Goal(given, conclusion)
    for lemma, premise in product(
        [each for each in lemmas if each.introduces and goal.calls & set(each.introduces)], need.met
    ):
        if lemma in premise.rests_on and lemma.goal.symbols & premise.goal.symbols - goal.symbols:
            raise Stuck("a result about a cited function cannot be generalised")
    return Theorem(goal, by.__name__, tuple(need.met), lemmas, _SEAL)


def cite(lemma: Lemma) -> Theorem:
    return Theorem(lemma.goal, "cited", (), frozenset((lemma,)), _SEAL)


Witness = Mapping[str, Formula]
Functions = Mapping[str, tuple[tuple[str, ...], Formula]]  # name: (parameters, body)


def instance_of(need: Premises, goal: Goal, values: Witness, functions: Functions) -> Formula:
    """The claim at particular values and functions, once they are shown to exist and to meet the assumptions."""
    for value in values.values():
        if value.is_statement:
            raise Stuck(f"{value!s} is not a quantity")
        need(node("Defined", value))
    for parameters, body in functions.values():
        total = node("Defined", body)
        for name in parameters:
            total = node("ForAll", total, Formula("sym", (), name))
        need(total)
    for condition in goal.given:
        need(with_functions(condition, functions, values))
    return with_functions(goal.claim, functions, values)


@dataclass(frozen=True, eq=False)
class Refutation:
    goal: Goal
    witness: Witness
    functions: Functions
    undefined: bool  # the claim has no truth value at the witness, rather than the wrong one
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel makes refutations")


def refute(goal: Goal, prover: Prover, witness: Witness, functions: Functions, *, undefined: bool) -> Refutation:
    """With nothing assumed, the witness provably meets the assumptions and provably fails the claim."""
    need = Premises((), prover)
    claim = instance_of(need, goal, witness, functions)
    with_infinity = [part for part in claim.walk() if part.op in RELATIONS and any(map(infinity, part.args))]
    unclear = [part for part in with_infinity if not against_infinity(part)]  # such as 2*Integral(...) == oo
    if undefined and any(inner.op in CALCULUS for part in unclear for inner in part.walk()):
        raise Stuck("a quantity that diverges may be what the claim means")
    need(node("Not", node("Defined", claim) if undefined else claim))
    if any(premise.rests_on for premise in need.met):
        raise Stuck("a refutation may not rest on a cited lemma")
    return Refutation(goal, dict(witness), dict(functions), undefined, _SEAL)
