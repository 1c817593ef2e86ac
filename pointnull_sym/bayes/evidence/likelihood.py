"""The bounds for any likelihood in theta, each given only where its conditions have been established."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property

from flint import arb, ctx

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.evidence.p_values import p_value
from pointnull_sym.bayes.evidence.priors import PriorPiece
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.evidence.suprema import Supremum
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.bayes.models.parameter import AXIS, LINE, THETA, fault, integral
from pointnull_sym.bayes.models.samples import total
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import ZERO, derivative
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, TRUE, Formula, fresh, infinity, node, num
from pointnull_sym.numeric.points import Endpoint, Maximum, position
from pointnull_sym.numeric.shapes.maxima import Candidate, at_point, falling_from, highest, highest_mean
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare
from pointnull_sym.proof.quantities import Quantity, integrated, worded


class Likelihood:
    def __init__(self, question: HypothesisTest) -> None:
        self.question, self.null, self.side, self.support = question, question.null, question.side, question.reached
        self.f = question.likelihood()
        self.f0 = self.f.subs({"theta": self.null})
        self.symbolic = bool(self.f0.symbols or any(end.symbols for end in self.support))
        self.check = cache(self._check)
        self._supremum = cache(self._search)

    def p_value(self) -> Quantity:
        return p_value(self.question)

    def ratio(self) -> Quantity:
        return Quantity(template("I/f0"), I=self._total, f0=self.f0)

    def interval(self, eps: Formula) -> Quantity:
        near = node("Integral", self.f, THETA, worked_out(self.null - eps), worked_out(self.null + eps))
        return Quantity(formulas.INTERVAL_INFIMUM, I=self._total, M_eps=integrated(near))

    def height(self, theta: Formula) -> Quantity:
        value = self.f.subs({"theta": theta})
        if not value.symbols and compare(value, ZERO) < 0:
            raise Withheld(f"the likelihood is negative at theta = {theta!s}")
        return Quantity(value)

    def weighted(self, piece: PriorPiece) -> Quantity:
        self.check(piece.low, piece.high)
        return integrated(node("Integral", self.f * piece.density, THETA, piece.low, piece.high))

    def factor(self, priors: str) -> Quantity:
        if priors == "all" and (mode := self._mode) is not None:
            return Quantity(self.f0 / self.f.subs({"theta": mode}))
        top = self._supremum(priors)
        if not self.symbolic and top.found.height.is_zero():
            raise Withheld("the data have probability 0 under every prior of this class")
        if not self.symbolic and top.found.height == arb.pos_inf():
            return Quantity(ZERO)
        return Quantity(template("f0/S"), f0=self.f0, S=top.height)

    def place(self, priors: str) -> Quantity:
        if priors == "all" and (mode := self._mode) is not None:
            return Quantity(mode)
        self.factor(priors)
        top = self._supremum(priors)
        if self.symbolic:
            raise Withheld("it has no formula")
        if (best := top.found).height == arb.pos_inf():
            raise Withheld("the likelihood is unbounded, so the Bayes factor comes arbitrarily near 0")
        if best.place in (arb.pos_inf(), arb.neg_inf()):
            return Quantity(OO if best.place > 0 else -OO)
        if best.place.rel_accuracy_bits() > ctx.prec // 2:
            return top.place
        if found := best.exactly():
            return Quantity(found[1])
        raise Withheld("several priors may do equally well: no single one was certified")

    def _check(self, low: Formula, high: Formula) -> None:
        """That the formula is defined and not negative between the two, but for single points."""
        if isinstance(self.question.model, Distribution) or self.f.symbols != {"theta"} or low.symbols or high.symbols:
            return  # with symbols, it is among the assumptions
        if found := fault(self.f, low, high):
            wrong, (start, end) = found[0], map(worded, found[1])
            raise Withheld(f"the likelihood is {wrong} between theta = {start} and {end}, so narrow `support`")

    @cached_property
    def _total(self) -> Quantity:
        """The integral over the line, under the conditions of Theorem 3.1."""
        self.check(*self.support)
        total = integrated(integral(self.f, *LINE))
        if not self.symbolic:
            if not compare(self.f0, ZERO):
                raise Withheld("Theorem 3.1 needs a likelihood that is positive at the null, but it is 0 there")
            try:
                if not total.compare(ZERO):
                    raise Withheld("Theorem 3.1 needs a likelihood whose integral is positive, but it is 0")
            except Undefined as error:
                raise Withheld(f"Theorem 3.1 needs an integrable likelihood, but {error}") from None
        return total

    @cached_property
    def _mode(self) -> Formula | None:
        model, data = self.question.model, self.question.data
        if not isinstance(model, Distribution) or len(model.components) > 1:
            return None
        family, (*others, last), _ = model.components[0]
        whole = self.support == (ZERO, OO if family.name == "Poisson" else num(1))
        # In these families the last parameter, times any other, is the mean.
        is_mean = family.name in ("Bernoulli", "Binomial", "Poisson") and ZERO not in others
        if not (is_mean and whole and last == THETA and all("theta" not in each.symbols for each in others)):
            return None
        return worked_out(total(data) / node("mul", len(data), *others, 1)) if "theta" in self.f.symbols else None

    def _search(self, priors: str) -> Supremum:
        self.check(*self.support)
        k, null = fresh("k", [self.f, self.f0, *self.support]), self.null
        if priors == "all":
            formula, search = node("Sup", self.f, THETA, *self.support), self._maximum
            if self.symbolic and null in self.support and not self.side:
                formula = node("Max", formula, self.f0)
        elif priors == "symmetric":
            formula, search = node("Sup", self._folded.subs({"theta": k}), k, 0, self._reach), self._over(highest)
        else:
            start = null if self.side > 0 else worked_out(null - k)
            end = null if self.side < 0 else worked_out(null + k)
            mean = node("Integral", self.f, THETA, start, end) / (k if self.side else 2 * k)
            formula, search = node("Sup", mean, k, 0, self._reach), self._over(highest_mean)
        return Supremum(formula, search, patient=False)

    def _maximum(self) -> Maximum:
        f = self.f
        if self.side and any(at_point(AXIS, f, self.null)):  # it may jump at the null, which is on neither side
            f = node("Piecewise", 0, node("==", THETA, self.null), f, TRUE)
        return highest(AXIS, f, *self.support, list(at_point(AXIS, f, self.support[0])))

    @cached_property
    def _reach(self) -> Formula:
        """How far a symmetric prior can spread within the parameter's range."""
        gaps = [
            worked_out(a - b)
            for a, b in ((self.null, self.support[0]), (self.support[1], self.null))
            if not (infinity(a) or infinity(b) or (self.side and a == b))
        ]
        reach = worked_out(node("Min", *gaps)) if len(gaps) > 1 else gaps[0] if gaps else OO
        if not reach.symbols and not compare(reach, ZERO):
            raise Withheld("no prior is symmetric about a null at the end of the parameter's range")
        return reach

    @cached_property
    def _folded(self) -> Formula:
        """(f(theta0 + theta) + f(theta0 - theta))/2, as a flat sum, which is enclosed best; or f on one side."""
        terms = self.f.args if self.f.op == "add" else (self.f,)
        if self.side:
            return self.f.subs({"theta": worked_out(self.null + THETA if self.side > 0 else self.null - THETA)})
        sides = [worked_out(self.null + THETA), worked_out(self.null - THETA)]
        return node("add", *(term.subs({"theta": side}) / 2 for side in sides for term in terms))

    @cached_property
    def _falls(self) -> Formula:
        return falling_from(AXIS, self.f, self.question.support, self.null)

    def _over(self, search: Callable[..., Maximum]) -> Callable[[], Maximum]:
        def run() -> Maximum:
            if self.side or (dip := self._dip()) is None:
                return search(AXIS, self._folded, ZERO, self._reach, [], self._falls)
            start, narrow = dip
            if start != self._reach:
                return search(AXIS, self._folded, start, self._reach, [narrow], self._falls)
            return Maximum(narrow.height, arb(0), lambda: (self.f0, ZERO))

        return run

    def _dip(self) -> tuple[Formula, Candidate] | None:
        """A distance within which the folded likelihood g does not rise noticeably above f0, and its supremum there.

        g is stationary at 0, often to a high order, which no search can resolve. By Taylor's theorem, g <= f0 where
        f has a negative second derivative, and g(k) <= f0 + f''(theta0)*k**2/2 where it has a negative fourth.
        """
        curve, centre, at_null = AXIS.curve(self.f), position(self.null), {"theta": self.null}
        if any(part.op == "Piecewise" for part in self.f.walk()) or not curve.smooth(centre) > 0:
            return None
        score = curve.log_slope.term
        relative = derivative(score, "theta") + score * score  # each derivative of f is kept divided by f
        bend, level = position(relative.subs(at_null)), Candidate(position(self.f0), Endpoint(arb(0), ZERO), self.f0)
        if bend > arb((1, -ctx.prec // 2)):
            return None
        narrow = level if bend <= 0 else Candidate(level.height * (1 + bend.union(0)), Endpoint(arb(0).union(1)))
        derivatives = [relative]
        if not bend < -(2**-20):
            for _ in range(2):
                relative = derivative(relative, "theta") + relative * score
            derivatives.append(relative)
        negative = [AXIS.curve(each) for each in derivatives if position(each.subs(at_null)) < 0]
        for halvings in range(0, 400 if negative else 0, 2):
            distance = num(Fraction(1, 2**halvings))
            span = centre + arb(0, position(distance))
            inside = compare(distance, self._reach) < 0 and curve.smooth(span).is_finite()
            if inside and any(each.smooth(span) < 0 for each in negative):
                return distance, narrow
        flat = not bend > 0 and AXIS.throughout(self._folded <= self.f0, ZERO, self._reach)
        return (self._reach, level) if flat else None
