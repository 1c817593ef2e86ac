"""Named distributions and their mixtures, as formulas whose parameters may hold symbols."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO, rational
from pointnull_sym.formula.conditions import between
from pointnull_sym.formula.densities import density_bounds, law_with, member
from pointnull_sym.formula.distributions import LAWS, POINT, Family
from pointnull_sym.formula.laws import has_law
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tidying import trimmed
from pointnull_sym.formula.tree import TRUE, Formula, Term, infinity, node, term
from pointnull_sym.numeric.enclose import Truth, truth
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare

MAX_COMPONENTS = 100
FEW_COMPONENTS = 5  # up to which a mixture is handled as one formula, which can settle exact ties


class Component(NamedTuple):
    """One named distribution, with its weight in a mixture."""

    family: Family
    arguments: tuple[Formula, ...]
    weight: Formula = ONE

    @property
    def parameters(self) -> dict[str, Formula]:
        return dict(zip(self.family.parameters, self.arguments, strict=True))

    def at(self, text: str, **points: Term) -> Formula:
        """One of the family's formulas at these parameters, such as `part.at(part.family.density, x=x)`."""
        formula = template(text)
        return trimmed(formula.subs({**self.parameters, **points})) if formula.symbols else formula

    @property
    def support(self) -> tuple[Formula, Formula]:
        return self.at(self.family.support[0]), self.at(self.family.support[1])

    def extended(self, text: str, x: Formula, left: Formula, right: Formula) -> Formula:
        """A formula of the family on the whole line, given its values to the left and the right of the support.

        The ends belong to the support if it is discrete.
        """
        (low, high), closed = self.support, self.family.discrete
        outside = [] if infinity(low) else [left, x < low if closed else x <= low]
        outside += [] if infinity(high) else [right, x > high if closed else x >= high]
        return node("Piecewise", *outside, self.at(text, x=x), TRUE) if outside else self.at(text, x=x)

    def allows(self, x: Formula) -> list[Formula]:
        """That x lies in the support, with each end at which `pdf` takes the density from its formula."""
        return [trimmed(each.subs({**self.parameters, "x": x})) for each in density_bounds(self.family)]

    def weighted(self, term: Formula) -> Formula:
        return term if self.weight == ONE else self.weight * term


class Distribution(NamedTuple):
    """A mixture, usually of one component. Its formulas hold for x strictly inside its support."""

    components: tuple[Component, ...]

    def __str__(self) -> str:
        return str(self.formula)

    @property
    def formula(self) -> Formula:
        return self.mixed(lambda part: law_with(part.family, part.arguments))

    def mixed(self, of: Callable[[Component], Formula]) -> Formula:
        """The weighted sum of a formula of each component."""
        return node("add", *[part.weighted(of(part)) for part in self.components])

    @property
    def symbols(self) -> frozenset[str]:
        return self.formula.symbols

    @property
    def discrete(self) -> bool:
        return self.components[0].family.discrete

    @property
    def support(self) -> tuple[Formula, Formula]:
        """The ends of the least interval that holds every component."""
        lows, highs = zip(*(part.support for part in self.components), strict=True)
        return _extreme("Min", lows), _extreme("Max", highs)

    def allows(self, x: Formula) -> list[Formula]:
        """That x lies in the support. That is closed unless the components agree that it is not."""
        first, *others = (part.allows(x) for part in self.components)
        return first if all(each == first for each in others) else between(self.support[0], x, self.support[1], "<=")

    @property
    def is_bell(self) -> bool:
        """Whether it is of one family that is symmetric, and falls strictly away from the centre."""
        family = self.components[0].family
        return len(self.components) == 1 and bool(family.centre) and family.trend != "0"

    def conditions(self, degenerate: bool = False) -> list[Formula]:
        """What the parameters and weights must satisfy. If it may be `degenerate`, a weight or a rate may be 0."""
        return [condition for condition, _, _ in self.requirements(degenerate)]

    def density(self, x: Term) -> Formula:
        """The density, or the mass, at x."""
        return self._mixed("density", term(x), ZERO, ZERO)

    def below(self, x: Term, anywhere: bool = False) -> Formula:
        """P(X <= x). With `anywhere`, the formula holds outside the support too."""
        return self._mixed("below", term(x), ZERO, ONE, anywhere)

    def above(self, x: Term, anywhere: bool = False) -> Formula:
        """P(X > x)."""
        return self._mixed("above", term(x), ONE, ZERO, anywhere)

    def at(self, theta: Formula) -> "Distribution":
        """A model at one value of its parameter."""
        return mixture(self.formula.subs({"theta": theta}), degenerate=True)

    def requirements(self, degenerate: bool = False) -> Iterator[tuple[Formula, Component | None, str]]:
        """Each condition, with its component and its text; or, for the weights, with how a complaint starts."""
        for part in self.components:
            texts = part.family.degenerate if degenerate and part.family.degenerate else part.family.conditions
            yield from ((template(text).subs(part.parameters), part, text) for text in texts)
        weights = [part.weight for part in self.components]
        if weights != [ONE]:
            for weight in weights:
                yield weight >= 0 if degenerate else weight > 0, None, "each weight must be positive, but one is"
            yield node("==", node("add", *weights), 1), None, "the weights must sum to 1, but they sum to"

    def _mixed(self, field: str, x: Formula, left: Formula, right: Formula, anywhere: bool = False) -> Formula:
        support = self.support

        def formula(part: Component) -> Formula:
            text, inside = getattr(part.family, field), part.support == support and not anywhere
            return part.at(text, x=x) if inside else part.extended(text, x, left, right)

        return self.mixed(formula)


@lru_cache(maxsize=256)
def fails(condition: Formula) -> bool:
    """Whether relations or integer(x) hold no symbol and are not true. The prover settles what precision cannot."""
    if condition.symbols:
        return False
    if (verdict := truth(condition, {}, 64)) is not Truth.UNKNOWN:
        return verdict is not Truth.TRUE
    if condition.op == "And":
        return any(map(fails, condition.args))
    if condition.op == "integer":
        return bool(compare(condition.args[0], node("floor", condition.args[0] + ONE / 2)))
    return fails(node(condition.op, compare(*condition.args), 0))


def mixture(formula: Formula, degenerate: bool = False, points: bool = False) -> Distribution:
    """From a law such as `Gamma(2, rate=3)`, or a weighted sum such as `0.5*Normal(-5, 1) + 0.5*Normal(5, 1)`.

    With `points`, a component may be a `Point`, which has a support but none of the other formulas.
    """
    if not has_law(formula):
        known = ", ".join(family.usage for family in LAWS.values())
        raise InputError(f"{str(formula)[:60]!r} names no distribution; those known are {known}")
    components = _weighted(formula, points)
    if len(components) > MAX_COMPONENTS:
        raise InputError(f"a mixture may have at most {MAX_COMPONENTS} components")
    if len({part.family.discrete for part in components}) > 1:
        raise InputError("a mixture cannot join discrete and continuous distributions")
    law = Distribution(tuple(components))
    for condition, part, text in law.requirements(degenerate):
        if fails(condition):
            if part is None:
                raise InputError(f"{text} {worked_out(condition.args[0])!s}")
            if part.family.truncates and text == part.family.conditions[-1] != part.family.truncates[0].conditions[-1]:
                raise InputError(f"{law_with(part.family, part.arguments)!s} has no mass between its ends")
            named = (f"{name} = {part.parameters[name]!s}" for name in sorted(template(text).symbols))
            raise InputError(f"{part.family.name} needs {text}, but {' and '.join(named)}")
    return law


def _weighted(formula: Formula, points: bool) -> list[Component]:
    if formula.op == "law" and formula.value == POINT.name and points:
        return [Component(POINT, formula.args)]
    if formula.op == "law":
        return [Component(*member(formula))]
    holders = list(filter(has_law, formula.args))
    if formula.op == "add" and len(holders) == len(formula.args):
        return [part for arg in holders for part in _weighted(arg, points)]
    if len(holders) == 1 and (formula.op in ("mul", "neg") or (formula.op == "div" and holders[0] is formula.args[0])):

        def scaled(weight: Formula) -> Formula:
            return trimmed(formula.map(lambda arg: weight if arg is holders[0] else arg))

        return [part._replace(weight=scaled(part.weight)) for part in _weighted(holders[0], points)]
    raise InputError("a mixture is a sum of weights times distributions, such as 0.3*Normal(0, 1) + 0.7*Normal(5, 2)")


def _extreme(op: str, ends: tuple[Formula, ...]) -> Formula:
    first, *others = dict.fromkeys(ends)
    for end in others:
        if (a := rational(first)) is not None and (b := rational(end)) is not None:
            first = first if (a < b) == (op == "Min") else end
        else:
            first = first if infinity(first) else end if infinity(end) else node(op, first, end)
    return first
