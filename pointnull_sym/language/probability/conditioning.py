"""What stands after the bar of a moment.

To condition on the value of a variable is to put that value in its place. If the variable's own law is random, Bayes'
formula then weights the other variables by its density there, and for a whole sample by the product of the densities.
To condition on an event is to weight by its indicator.
"""

from collections.abc import Sequence, Set
from itertools import combinations

from pointnull_sym.errors import InputError
from pointnull_sym.formula.additive import Summand, law_of_total
from pointnull_sym.formula.calculus import derivative, factors_of, rational
from pointnull_sym.formula.conditions import defined
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.densities import density as inner_density
from pointnull_sym.formula.draws import (
    UNIFORM,
    chance_in,
    density,
    draw,
    in_support,
    indicator,
    is_discrete,
    support,
)
from pointnull_sym.formula.labels import CONDITIONAL, PRESUMED, label
from pointnull_sym.formula.moments import is_name
from pointnull_sym.formula.operators import ORDERS, is_sequence
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, all_of, conjuncts, fresh, node, num, sym
from pointnull_sym.functions import JUMPING
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.language.probability.model import Model, Variable, ancestors, names_in, random_in, sample_called


def may_be_certain(law: Formula, model: Model) -> bool:
    """Whether it has a chance of success that may be 0 or 1, so that part of its support has no mass."""
    chance = chance_in(law)
    if chance is None or rational(chance) not in (None, 0, 1):
        return False
    own = model[chance.value].law if is_name(chance) and chance.value in model else None
    return own is None or is_discrete(own)


class Conditioning:
    """The conditions of one moment, whose inner moments have been translated."""

    def __init__(
        self,
        model: Model,
        operands: Sequence[Formula],
        conditions: Sequence[Formula],
        *,
        weigh_all_but: Set[Formula] | None = None,
    ) -> None:
        self.model, self.operands = dict(model), list(operands)
        self.known: dict[Formula, Formula] = {}  # the value of each variable that is conditioned on
        self.observed: set[str] = set()  # the samples that are conditioned on as a whole
        self.events: list[Formula] = []
        self.weights: list[Formula] = []
        self.unweighed: set[Formula] = set()  # the known variables whose density is no weight
        self.possible: list[Formula] = []  # together, false at the outcomes that have no weight
        self.domain: list[Formula] = []
        # To be put in when the means have been made: each quantity for the symbol of its value, and then parameters.
        self.quantities: dict[str, Formula] = {}
        self.parameters: dict[str, Formula] = {}
        self.laws = [each.law for each in model.values() if each.law is not None]
        self.whole = node("And", *operands, *conditions, *self.laws, *(each.head for each in model.values()), TRUE)
        self.w = fresh("w", [self.whole])
        self.is_solved = False
        self.totals: dict[Formula, Formula] = {}  # the variable that stands for each sum of a sample
        self.conditions = [part for each in conditions for part in conjuncts(each)]
        for condition in self.conditions:
            self._add(condition)
        if any(name.value in self.observed for name in self.known):
            raise InputError("a sample cannot be conditioned on both as a whole and by its entries")
        for total, name in self.totals.items():
            self.events = [replaced(each, total, name) for each in self.events]
        for name, value in self.known.items():
            self._weigh(name, value, always=weigh_all_but is not None and name not in weigh_all_but)
        for one, other in combinations(self.known, 2) if self.weights else ():
            if one.value == other.value and not any(map(_differ, one.args, other.args)):  # or one is weighed twice
                self._presume(node("Or", *(node("!=", *pair) for pair in zip(one.args, other.args, strict=True))))

    def _presume(self, statement: Formula) -> None:
        for name in random_in(statement, self.model):
            raise InputError(f"the conditions need {statement!s}, which cannot be assumed since {name!s} is random")
        self.domain.append(Formula(statement.op, statement.args, None, PRESUMED))

    def _add(self, condition: Formula) -> None:
        names = random_in(condition, self.model)
        if sample_called(condition) in self.model:
            self._observe(self.model[sample_called(condition)])
        elif is_name(condition) and names and self.model[condition.value].is_event:
            self.events.append(Formula("event", (condition,)))
        elif is_name(condition) and names:
            self._know(condition, condition)
        elif not condition.is_statement:
            if names:
                t = fresh("t", [self.whole, *map(sym, self.quantities)])
                self.quantities[t.value] = condition
                self._add_equation(condition, t, of_quantity=True)
        elif condition.op != "==":
            for part in (each for each in condition.walk() if each.op == "==" and condition.op == "Or"):
                if any(map(self._is_continuous, random_in(part, self.model))):
                    raise InputError(f"{part!s} may have probability 0, so it must be a condition by itself")
            self.events.append(condition)
        elif not names and condition.args[0].op == "sym":  # as in P(X > c | theta == 0), where theta is a parameter
            if self.parameters.setdefault(condition.args[0].value, condition.args[1]) != condition.args[1]:
                raise InputError(f"{condition.args[0]!s} is conditioned on twice")
        else:
            self._add_equation(*condition.args)

    def _observe(self, sample: Variable) -> None:
        """Its entries become data, and their joint density is a weight."""
        if sample.law is None:
            raise InputError(f"to be conditioned on as a whole, {sample.head!s} needs a named law")
        name, index = sample.head.value, fresh("i", [self.whole])
        one = Formula("call", (index,), name)
        if name in self.observed or any(name in each.parents for each in self.model.values()):
            raise InputError(f"{sample.head!s} can be conditioned on only once, and only if no law depends on it")
        if any(is_sequence(each) for each in sample.parents) or any(
            random_in(end, self.model) for end in sample.observed
        ):
            raise InputError(f"to be conditioned on, {sample.head!s} needs a fixed length, and parameters in common")
        law = sample.law_at(one)
        # Outside the moment, the entries are assumed to lie in a support that is not random.
        is_inside = not any(random_in(end, self.model) for end in support(law))
        height = inner_density(law, one) if is_inside else density(law, one)
        self.observed.add(name)
        self.weights.append(node("Product", height, index, *sample.observed))
        if not is_inside or may_be_certain(law, self.model):
            self.possible.append(self.weights[-1] > 0)

    def _know(self, name: Formula, value: Formula) -> None:
        if name in self.known:
            raise InputError(f"{name!s} is conditioned on twice")
        self.known[name] = value

    def _add_equation(self, left: Formula, right: Formula, *, of_quantity: bool = False) -> None:
        for name, value in ((left, right), (right, left)):
            is_named = is_name(name) and name.value in self.model and self.model[name.value].law is not None
            if is_named and not random_in(value, self.model) and (not name.args or self._is_continuous(name)):
                self._know(name, value)
                return
        names = random_in(left - right, self.model)
        if of_quantity and any(self.model[name.value].law is None for name in names):
            raise InputError(f"under any law, condition on a variable or on an event, and not on {left!s}")
        if any(map(self._is_continuous, names)):
            self._solve(left, right)
        else:
            self.events.append(node("==", left, right))

    def _is_continuous(self, name: Formula) -> bool:
        law = self.model[name.value].law
        return law is not None and not is_discrete(law)

    def _solve(self, left: Formula, right: Formula) -> None:
        """An equation of probability 0 that is linear in one variable gives that variable's value."""
        gap = self._with_totals(left - right)
        names = random_in(gap, self.model)
        # X == Y**2 gives no one quantity a value: it is X - Y**2 == 0 as much as it is X/Y**2 == 1.
        is_value = not (random_in(left, self.model) and random_in(right, self.model))
        is_plain = not self.is_solved and (is_value or all(self._slope(gap, each) is not None for each in names))
        slopes = {}
        for name in reversed([each for each in names if is_plain and each not in self.known]):
            is_last = not any(name.value in ancestors(other.value, self.model) for other in names)
            if is_last and self._is_continuous(name) and (slope := self._slope(gap, name)) is not None:
                slopes[name] = slope
        if not slopes:
            raise InputError(
                f"{left!s} == {right!s} may have probability 0. Condition on the value of a variable, or of one linear "
                "combination, or of the sum of a sample whose entries stand nowhere else in the moment"
            )
        name = min(slopes, key=lambda each: len(_may_vanish(slopes[each])))
        self._know(name, -gap.subs({name.value: 0}) / slopes[name])
        self.weights.append(1 / node("Abs", slopes[name]))
        self.is_solved = True
        for factor in _may_vanish(slopes[name]):  # at b == 0, a*X + b*Y == s is still a condition, but not one on Y
            self._presume(node("!=", factor, 0))

    def _slope(self, term: Formula, name: Formula) -> Formula | None:
        """If the term is linear in the variable, with a slope that is not random."""
        moving = (part for part in term.walk() if name.value in part.symbols)
        if name.args or not all(part.op in ("sym", "add", "neg", "mul", "div") for part in moving):
            return None
        slope = derivative(term, name.value)
        return None if random_in(slope, self.model) else slope

    def _with_totals(self, gap: Formula) -> Formula:
        """The sum of a sample is a variable with a law of its own, if nothing else depends on the entries."""
        for total in dict.fromkeys(part for part in gap.walk() if part.op == "Sum" and is_finite_run(part)):
            entry = total.body
            if not is_name(entry) or entry.args != (total.variable,) or entry.value not in self.model:
                continue
            variable, name = self.model[entry.value], fresh("total", [self.whole, *map(sym, self.model)])
            if variable.law is None or any(random_in(end, self.model) for end in total.ends):
                continue
            if total.variable.value in variable.law.symbols - variable.head.symbols:
                continue
            found = law_of_total([Summand(num(1), variable.law_at(entry), total.args[1:])])
            others = [replaced(each, total, name) for each in (*self.operands, *self.conditions)]
            needed = {each.value for other in others for each in random_in(other, self.model)}
            needed |= self.model.keys() & map(sample_called, self.conditions)
            if found and entry.value not in needed.union(*(ancestors(each, self.model) for each in needed)):
                self.model[name.value] = Variable(name, variable.parents, found[0])
                self.totals[total] = name
                self._presume(total.high >= total.low)  # an empty sum has no such law
                self.operands, gap = others[: len(self.operands)], replaced(gap, total, name)
        return gap

    def _weigh(self, name: Formula, value: Formula, *, always: bool) -> None:
        variable = self.model[name.value]
        if variable.law is None:
            missing = [each for each in variable.parents if sym(each) not in self.known]
            if missing or (name.args and not variable.is_sample):
                other = self.model[missing[0]].head if missing else "its other entries"
                raise InputError(f"{name!s} may depend on {other!s}, so conditioning on {name!s} alone is not handled")
            return
        law = variable.law_at(name)
        is_fixed = all(self.w.value not in self.realised(each).symbols for each in (*law.args, value))
        if always or not is_fixed:
            # An exponential variable may be observed at 0. Where an end is random, it has no weight anyway.
            is_point = not any(random_in(each, self.model) for each in (value, *support(law)))
            self.weights.append(density(law, value, with_ends=is_point))
            if not is_point:
                self.possible.append(in_support(law, value))
            if may_be_certain(law, self.model):
                self.possible.append(self.weights[-1] > 0)
            return
        self.unweighed.add(name)
        if value != name:
            self.domain.append(self.realised(in_support(law, value, with_ends=True)))
            if (chance := chance_in(law)) is not None and rational(self.realised(chance)) in (0, 1):
                self.domain.append(self.realised(density(law, value)) > 0)

    def may_single_out(self, name: Formula) -> bool:
        """Whether one value of a variable may have a weight unlike those near it, as 0 has given X != 0.

        Two densities of one law may differ at such a point, so they cannot be compared at each.
        """

        def has_atoms(edge: Formula) -> bool:  # N < X < N + 1 leaves out the integers
            return not all(each in self.known or self._is_continuous(each) for each in random_in(edge, self.model))

        def is_bound(event: Formula) -> bool:
            is_linear = event.op in ORDERS and self._slope(event.args[0] - event.args[1], name) is not None
            return is_linear and not has_atoms(event)

        if any(map(has_atoms, support(self.model[name.value].law_at(name)))):
            return True
        laws = (each.law for each in self.model.values() if each.law is not None)
        breaks = (part for law in laws for part in law.walk() if part.op in JUMPING)
        tests = [*(each for each in self.events if not is_bound(each)), *breaks]
        return any(other.value == name.value for each in tests for other in names_in(each))

    def realised(self, term: Formula) -> Formula:
        """With each random variable as it is at the outcome w."""
        if term.op == "event":
            return self._drawn(term.args[0]) > 0
        if is_name(term) and term.value in self.model and term.value not in self.observed:
            return self._value(term)
        if term.op not in BINDERS:
            return term.map(self.realised)
        x = term.variable
        around = [self.w, *self.laws, *self.known, *self.known.values(), *map(sym, self.model)]
        if any(x.value in each.symbols for each in around):  # a derivative in theta holds X fixed, whatever its law
            x = fresh(x.value, [term.body, *around])
        body = self.realised(term.body.subs({term.variable.value: x}))
        return Formula(term.op, (body, x, *map(self.realised, term.ends)), None, term.spelling)

    def _value(self, name: Formula) -> Formula:
        if name in self.known:
            return name if self.known[name] == name else self.realised(self.known[name])
        for other in self.known:
            if other.value == name.value and not any(map(_differ, other.args, name.args)):
                raise InputError(f"it is not clear whether {name!s} is the {other!s} that is conditioned on")
        return self._drawn(name)

    def _drawn(self, name: Formula) -> Formula:
        variable, indices = self.model[name.value], tuple(map(self.realised, name.args))
        if variable.law is not None:
            return draw(variable.label, self.w, self.realised(variable.law_at(name)), indices)
        parents = (self._value(sym(each)) for each in variable.parents)
        source = draw(label(variable.source, variable.parents), self.w, UNIFORM, indices if variable.is_sample else ())
        return Formula("call", (*indices, *parents, source), variable.label)

    def weighted(self, operand: Formula) -> Formula:
        """The mean of a quantity, or of the indicator of an event, times the weights and on the events."""
        on_events = all_of(self.events)
        if operand.is_statement:
            operand = indicator(node("And", operand, on_events) if self.events else operand)
        elif self.events:
            operand = node("Piecewise", operand, on_events, 0, TRUE)
        body = node("mul", *(each for each in (operand, *self.weights) if each != num(1)))
        # An outcome of weight 0 does not count, though it may leave 1/N, or a law that depends on N, with no value.
        moves_a_law = self.is_solved and any(
            sym(name) in self.known for each in self.model.values() for name in each.parents
        )
        if (possible := all_of(self.possible)) != TRUE and (moves_a_law or defined(operand) != TRUE):
            body = node("Piecewise", body, possible, 0, TRUE)
        return node("Mean", self.realised(body), self.w)

    def mean(self, operand: Formula) -> Formula:
        if not self.events and not self.weights:
            return self.weighted(operand)
        return Formula("div", (self.weighted(operand), self.weighted(num(1))), spelling=CONDITIONAL)

    def finished(self, value: Formula) -> Formula:
        """Given a value that its variable cannot take, a moment is undefined."""
        domain = all_of(self.domain)
        return (
            (value if domain == TRUE else node("Piecewise", value, domain)).subs(self.quantities).subs(self.parameters)
        )


def _may_vanish(term: Formula) -> list[Formula]:
    """The factors that could make it 0."""
    if term.op == "neg":
        return _may_vanish(term.args[0])
    return [factor for factor, power in factors_of(term) if power > 0 and not rational(factor)]


def _differ(one: Formula, other: Formula) -> bool:
    return None not in (rational(one), rational(other)) and rational(one) != rational(other)
