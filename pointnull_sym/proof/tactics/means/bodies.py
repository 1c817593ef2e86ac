"""A mean, opened at an outcome."""

from functools import cached_property

from pointnull_sym.formula.conditions import canonical, equal
from pointnull_sym.formula.draws import draws_at
from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Proof, Stuck
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics.means.arguments import Argument
from pointnull_sym.proof.tactics.means.polynomials import Parts, Polynomial, Polynomials


class Body:
    """`term` is the body at the outcome `w`, which the rules too will choose."""

    def __init__(self, outside: Argument, mean: Formula) -> None:
        self.outside, self.mean = outside, mean
        self.term, self.w, _ = opened(outside.given, mean)
        self.draws = list(dict.fromkeys(each for each, _ in draws_at(self.term, self.w)))
        if self.w in self.draws:
            raise Stuck("the outcome stands outside a draw")

    @cached_property
    def polynomials(self) -> Polynomials:
        return Polynomials(self.outside.with_instances(self.term).known, self.w, self.term)

    @cached_property
    def polynomial(self) -> Polynomial:
        return self.polynomials.of(self.term)

    def mean_of(self, term: Formula) -> Formula:
        return node("Mean", term, self.w)

    def bound(self, term: Formula) -> Formula:
        """In the mean's own variable, as hints are."""
        return term.subs({self.w.value: self.mean.variable})

    def is_itself(self, term: Formula) -> bool:
        return canonical(term) == canonical(self.term)

    def is_fixed(self, drawn: Formula) -> bool:
        return not any(self.w.value in arg.symbols for arg in drawn.args[1:])

    def linear(self, argument: Argument, parts: Parts, *ready: Proof) -> None:
        """Adds that the mean is this combination of others, which are known to exist."""
        hints = [(factor, self.bound(each)) for factor, each in parts.parts]
        argument.by(rules.mean_linearity, self.mean, parts.constant, hints, ready=ready)

    def by_parts(self, parts: Parts) -> Proof:
        """The value of the mean, from what is learnt of those of its parts."""
        argument = self.outside.anew()
        constant = argument.closed(parts.constant)
        terms = [argument.closed(factor) * argument.learn(self.mean_of(each)) for factor, each in parts.parts]
        self.linear(argument, parts)
        return argument.equation(self.mean, node("add", constant, *terms))

    def as_that_of(self, term: Formula, at_outcome: Argument) -> Proof:
        """The value of the mean, from that of a term to which the theorems `at_outcome` make the body equal."""
        same = at_outcome.concluded(equal(self.term, node("add", 0, 1 * term)))
        argument = self.outside.anew()
        value = argument.learn(self.mean_of(term))
        argument.add(self.linearly_from(argument, term, same))
        return argument.equation(self.mean, value)

    def linearly_from(self, argument: Argument, term: Formula, same: Proof) -> Proof:
        inner = argument.branch()
        self.linear(inner, Parts(num(0), [(num(1), term)]), same)
        return inner.theorems[-1]
