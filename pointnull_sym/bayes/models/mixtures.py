"""Named distributions and their mixtures, as formulas whose parameters may hold symbols."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO, rational
from pointnull_sym.formula.distributions import FAMILIES, Family
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import TRUE, Formula, Term, infinity, node, term
from pointnull_sym.numeric.enclose import Truth, truth
from pointnull_sym.numeric.tidying import joined, plain, tidied

MAX_COMPONENTS = 100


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
        return plain(template(text).subs({**self.parameters, **points}))

    @property
    def support(self) -> tuple[Formula, Formula]:
        return self.at(self.family.support[0]), self.at(self.family.support[1])

    def extended(self, text: str, x: Formula, left: Formula, right: Formula, closed: bool = False) -> Formula:
        """A formula of the family on the whole line, given its values to the left and the right of the support.

        The ends belong to the support if it is `closed` or discrete.
        """
        (low, high), closed = self.support, closed or self.family.discrete
        outside = [] if infinity(low) else [left, x < low if closed else x <= low]
        outside += [] if infinity(high) else [right, x > high if closed else x >= high]
        return node("Piecewise", *outside, self.at(text, x=x), TRUE) if outside else self.at(text, x=x)

    @property
    def formula(self) -> Formula:
        law = Formula("law", self.arguments, self.family.name)
        return law if self.weight == ONE else self.weight * law


class Distribution(NamedTuple):
    """A mixture, usually of one component. Its formulas hold for x strictly inside its support."""

    components: tuple[Component, ...]

    def __str__(self) -> str:
        return str(self.formula)

    @property
    def formula(self) -> Formula:
        return joined("add", [part.formula for part in self.components])

    @property
    def symbols(self) -> frozenset[str]:
        return frozenset().union(*(each.symbols for part in self.components for each in (part.weight, *part.arguments)))

    @property
    def discrete(self) -> bool:
        return self.components[0].family.discrete

    @property
    def support(self) -> tuple[Formula, Formula]:
        """The ends of the least interval that holds every component."""
        lows, highs = zip(*(part.support for part in self.components), strict=True)
        return _extreme("Min", lows), _extreme("Max", highs)

    @property
    def conditions(self) -> list[Formula]:
        """What the parameters and weights must satisfy."""
        return [condition for condition, _, _ in self._requirements()]

    @property
    def weakest_conditions(self) -> list[Formula]:
        """The same, but a weight or a Poisson rate may be 0, as a model's may be for some values of its parameter."""
        return [condition for condition, _, _ in self._requirements(degenerate=True)]

    def density(self, x: Term) -> Formula:
        """The density, or the mass, at x."""
        return self._mixed("density", term(x), ZERO, ZERO)

    def below(self, x: Term, anywhere: bool = False) -> Formula:
        """P(X <= x). With `anywhere`, the formula holds outside the support too."""
        return self._mixed("below", term(x), ZERO, ONE, anywhere)

    def above(self, x: Term, anywhere: bool = False) -> Formula:
        """P(X > x)."""
        return self._mixed("above", term(x), ONE, ZERO, anywhere)

    def subs(self, values: Mapping[str, Term], degenerate: bool = False) -> "Distribution":
        """The same with values for its symbols, checked again."""
        parts = (
            Component(family, tuple(each.subs(values) for each in arguments), weight.subs(values))
            for family, arguments, weight in self.components
        )
        return Distribution(tuple(parts)).checked(degenerate)

    def checked(self, degenerate: bool = False) -> "Distribution":
        """Itself, unless a condition that holds no symbol fails."""
        for condition, part, text in self._requirements(degenerate):
            if not condition.symbols:
                verdicts = (truth(condition, {}, bits) for bits in (64, 4096))
                verdict = next((each for each in verdicts if each is not Truth.UNKNOWN), Truth.UNKNOWN)
                # Weights such as 1/pi and 1 - 1/pi sum to 1, which no enclosure can confirm.
                if verdict is not Truth.TRUE and (verdict is not Truth.UNKNOWN or condition.op != "=="):
                    if part is None:
                        raise InputError(f"{text} {tidied(condition.args[0])!s}")
                    named = (f"{name} = {part.parameters[name]!s}" for name in sorted(template(text).symbols))
                    raise InputError(f"{part.family.name} needs {text}, but {' and '.join(named)}")
        return self

    def _requirements(self, degenerate: bool = False) -> Iterator[tuple[Formula, Component | None, str]]:
        """Each condition, with its component and its text; or, for the weights, with how a complaint starts."""
        for part in self.components:
            texts = part.family.degenerate if degenerate and part.family.degenerate else part.family.conditions
            yield from ((template(text).subs(part.parameters), part, text) for text in texts)
        weights = [part.weight for part in self.components]
        if weights != [ONE]:
            for weight in weights:
                yield weight >= 0 if degenerate else weight > 0, None, "each weight must be positive, but one is"
            yield node("==", joined("add", weights), 1), None, "the weights must sum to 1, but they sum to"

    def _mixed(self, field: str, x: Formula, left: Formula, right: Formula, anywhere: bool = False) -> Formula:
        terms = []
        for part in self.components:
            text = getattr(part.family, field)
            inside = part.support == self.support and not anywhere
            whole = part.at(text, x=x) if inside else part.extended(text, x, left, right)
            terms.append(whole if part.weight == ONE else part.weight * whole)
        return joined("add", terms)


def has_law(formula: Formula) -> bool:
    return any(part.op == "law" for part in formula.walk())


def mixture(formula: Formula) -> Distribution:
    """From a law such as `Gamma(2, rate=3)`, or a weighted sum such as `0.5*Normal(-5, 1) + 0.5*Normal(5, 1)`."""
    if not has_law(formula):
        known = ", ".join(family.usage for family in FAMILIES.values())
        raise InputError(f"{str(formula)[:60]!r} names no distribution; those known are {known}")
    components = _weighted(formula)
    if len(components) > MAX_COMPONENTS:
        raise InputError(f"a mixture may have at most {MAX_COMPONENTS} components")
    if len({part.family.discrete for part in components}) > 1:
        raise InputError("a mixture cannot join discrete and continuous distributions")
    return Distribution(tuple(components)).checked()


def _weighted(formula: Formula) -> list[Component]:
    if formula.op == "law":
        return [Component(FAMILIES[formula.value], formula.args)]
    holders = list(filter(has_law, formula.args))
    if formula.op == "add" and len(holders) == len(formula.args):
        return [part for arg in holders for part in _weighted(arg)]
    if len(holders) == 1 and (formula.op in ("mul", "neg") or (formula.op == "div" and holders[0] is formula.args[0])):

        def scaled(weight: Formula) -> Formula:
            return plain(formula.map(lambda arg: weight if arg is holders[0] else arg))

        return [part._replace(weight=scaled(part.weight)) for part in _weighted(holders[0])]
    raise InputError("a mixture is a sum of weights times distributions, such as 0.3*Normal(0, 1) + 0.7*Normal(5, 2)")


def _extreme(op: str, ends: tuple[Formula, ...]) -> Formula:
    first, *others = dict.fromkeys(ends)
    for end in others:
        if (a := rational(first)) is not None and (b := rational(end)) is not None:
            first = first if (a < b) == (op == "Min") else end
        else:
            first = first if infinity(first) else end if infinity(end) else node(op, first, end)
    return first
