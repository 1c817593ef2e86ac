"""A proof in several steps, each of which may assume those before it."""

from collections.abc import Iterable
from typing import Any

from pointnull_sym.formula.conditions import body_at, equal
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Proof, extended
from pointnull_sym.kernel.replay import Rule
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.search import Search


def assuming(given: Given, theorems: Iterable[Proof]) -> Given:
    return extended(given, *(each.claim for each in theorems))


class Lemmas:
    """`known` is the assumptions with the claims of the theorems."""

    def __init__(self, search: Search, given: Given, theorems: Iterable[Proof] = ()) -> None:
        self.search, self.given, self.known = search, given, given
        self.theorems: list[Proof] = []
        self.add_all(theorems)

    def add(self, theorem: Proof) -> Formula:
        if (known := extended(self.known, theorem.claim)) != self.known:
            self.theorems.append(theorem)
            self.known = known
        return theorem.claim

    def add_all(self, theorems: Iterable[Proof]) -> None:
        for each in theorems:
            self.add(each)

    def apply(self, rule: Rule, *hints: Any, ready: Iterable[Proof] = ()) -> Formula:
        """Adds what a rule of the kernel gives."""
        return self.add(self.search.by(self.known, rule, *hints, ready=ready))

    def algebra(self, claim: Formula) -> Proof:
        return self.search.algebra(self.given, claim, self.theorems)

    def discharged(self, proof: Proof) -> Proof:
        """From a proof that may assume the theorems, one of the same claim that does not."""
        if not self.theorems:
            return proof
        steps = [each.claim for each in self.theorems]
        return self.search.by(self.given, rules.lemmas, proof.claim, steps, ready=[*self.theorems, proof])


def combined(search: Search, given: Given, binder: Formula, u: Formula, parts: list[tuple[Formula, Proof]]) -> Proof:
    """An integral or a sum, from the values of others whose bodies, with these weights, add up to its own at u."""
    lemmas = Lemmas(search, given, (theorem for _, theorem in parts))
    bodies = [(weight, body_at(each.claim.args[0], u).subs({u.value: binder.variable})) for weight, each in parts]
    lemmas.apply(rules.linearity, binder, bodies)
    return lemmas.algebra(equal(binder, node("add", *(weight * each.claim.args[1] for weight, each in parts))))


def rewritten(search: Search, given: Given, claim: Formula, step: Attempt) -> Proof:
    """Prove a claim with the right side of an equation in place of its left."""
    equation = step()
    return search.by(given, rules.rewrite, claim, *equation.claim.args, ready=[equation])
