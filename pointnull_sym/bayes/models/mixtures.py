"""Named distributions and their mixtures, as formulas whose parameters may hold symbols."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pointnull_sym.bayes.models.terms import joined, plain, tidied
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO, rational
from pointnull_sym.formula.reader import template
from pointnull_sym.formula.tree import TRUE, Formula, Term, infinity, node, term
from pointnull_sym.numeric.enclose import Truth, truth


class Family(NamedTuple):
    """Each formula is text in the parameters and x (in `quantile`, q), and holds for x strictly inside the support.

    Those of a discrete family hold at each integer of the support, its ends included.
    """

    name: str
    parameters: tuple[str, ...]
    conditions: tuple[str, ...]
    support: tuple[str, str]
    density: str  # or the mass at x
    below: str  # P(X <= x)
    above: str  # P(X > x), free of cancellation
    quantile: str = ""
    centre: str = ""  # of symmetry, where the density is highest
    discrete: bool = False
    degenerate: tuple[str, ...] = ()  # weaker conditions, if there are any, under which it is still a distribution
    trend: str = "loc - x"  # linear in x, with the sign of the slope of a continuous family's density
    near: str = "loc + scale*z"  # roughly the quantile at Phi(z). It only steers searches


_LINE = ("-oo", "oo")
_Z = "((x - loc)/scale)"
_T_MASS = f"betainc_regularized(1/2, df/2, 0, {_Z}**2/(df + {_Z}**2))"  # between -|z| and |z|
_T_TAILS = f"betainc_regularized(df/2, 1/2, 0, df/(df + {_Z}**2))"

# fmt: off
_TABLE = (
    Family(
        "Normal", ("mean", "sd"), ("sd > 0",), _LINE, "phi((x - mean)/sd)/sd",
        "Phi((x - mean)/sd)", "Phi((mean - x)/sd)", "mean + sd*Phi_inv(q)", "mean",
        trend="mean - x", near="mean + sd*z",
    ),
    Family(
        "Cauchy", ("loc", "scale"), ("scale > 0",), _LINE, f"1/(pi*scale*(1 + {_Z}**2))",
        f"1/2 + atan({_Z})/pi", f"1/2 - atan({_Z})/pi", "loc + scale*tan(pi*(q - 1/2))", "loc",
    ),
    Family(
        "Laplace", ("loc", "scale"), ("scale > 0",), _LINE, "exp(-Abs(x - loc)/scale)/(2*scale)",
        f"Piecewise((exp({_Z})/2, x < loc), (1 - exp(-{_Z})/2, True))",
        f"Piecewise((exp(-{_Z})/2, x > loc), (1 - exp({_Z})/2, True))",
        "Piecewise((loc + scale*log(2*q), q < 1/2), (loc - scale*log(2*(1 - q)), True))", "loc",
    ),
    Family(
        "Logistic", ("loc", "scale"), ("scale > 0",), _LINE, "1/(4*scale*cosh((x - loc)/(2*scale))**2)",
        f"1/(1 + exp(-{_Z}))", f"1/(1 + exp({_Z}))", "loc + scale*log(q/(1 - q))", "loc",
    ),
    Family(
        "StudentT", ("df", "loc", "scale"), ("df > 0", "scale > 0"), _LINE,
        f"(1 + {_Z}**2/df)**(-(df + 1)/2)/(scale*sqrt(df)*beta(df/2, 1/2))",
        f"Piecewise(({_T_TAILS}/2, x < loc - scale), (1/2 + sign(x - loc)*{_T_MASS}/2, True))",
        f"Piecewise(({_T_TAILS}/2, x > loc + scale), (1/2 - sign(x - loc)*{_T_MASS}/2, True))", centre="loc",
        near="loc + scale*z*(1 + (z**2 + 1)/(4*df) + (5*z**4 + 16*z**2 + 3)/(96*df**2))",
    ),
    Family(
        "Uniform", ("a", "b"), ("a < b",), ("a", "b"), "1/(b - a)",
        "(x - a)/(b - a)", "(b - x)/(b - a)", "a + q*(b - a)", "(a + b)/2", trend="0", near="a + (b - a)*Phi(z)",
    ),
    Family(
        "Beta", ("a", "b"), ("a > 0", "b > 0"), ("0", "1"), "x**(a - 1)*(1 - x)**(b - 1)/beta(a, b)",
        "betainc_regularized(a, b, 0, x)", "betainc_regularized(a, b, x, 1)",
        trend="a - 1 - (a + b - 2)*x",
        near="a/(a + b*exp((1/a - 1/b)*(z**2 + 2)/6 - z*sqrt(1/a + 1/b + 1/(3*a**2) + 1/(3*b**2))))",
    ),
    Family(
        "Gamma", ("shape", "rate"), ("shape > 0", "rate > 0"), ("0", "oo"),
        "rate**shape*x**(shape - 1)*exp(-rate*x)/gamma(shape)",
        "lowergamma_regularized(shape, rate*x)", "uppergamma_regularized(shape, rate*x)",
        trend="shape - 1 - rate*x", near="shape/rate*Max(1 - 1/(9*shape) + z/sqrt(9*shape), 1/9)**3",
    ),
    Family(
        "Binomial", ("n", "p"), ("integer(n)", "n >= 0", "0 <= p <= 1"), ("0", "n"),
        "binomial(n, x)*p**x*(1 - p)**(n - x)",
        "Piecewise((1, x >= n), (betainc_regularized(n - x, x + 1, 0, 1 - p), True))",
        "Piecewise((0, x >= n), (betainc_regularized(x + 1, n - x, 0, p), True))", discrete=True,
        near="floor(n*p + z*sqrt(n*p*(1 - p)))",
    ),
    Family(
        "Poisson", ("rate",), ("rate > 0",), ("0", "oo"), "rate**x*exp(-rate)/factorial(x)",
        "uppergamma_regularized(x + 1, rate)", "lowergamma_regularized(x + 1, rate)", discrete=True,
        near="floor(rate + z*sqrt(rate))", degenerate=("rate >= 0",),
    ),
)
# fmt: on

FAMILIES = {family.name: family for family in _TABLE}


class Component(NamedTuple):
    """One named distribution, with its weight in a mixture. Gamma's scale is kept as the rate 1/scale."""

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

    def __str__(self) -> str:
        first, *rest = map(str, self.arguments)
        rest = [f"rate={rest[0]}"] if self.family.name == "Gamma" else rest
        weight = "" if self.weight == ONE else f"{self.weight!s}*" if self.weight.op == "num" else f"{self.weight}*"
        return f"{weight}{self.family.name}({', '.join([first, *rest])})"


class Distribution(NamedTuple):
    """A mixture, usually of one component. Its formulas hold for x strictly inside its support."""

    components: tuple[Component, ...]

    def __str__(self) -> str:
        return " + ".join(map(str, self.components))

    def inline(self) -> list[str | Formula]:
        """As text and formulas, for display."""
        shown: list[str | Formula] = []
        for family, arguments, weight in self.components:
            shown += [" + "] * bool(shown) + ([] if weight == ONE else [weight, " "])
            between = ", rate " if family.name == "Gamma" else ", "
            shown += [f"{family.name}(", *[each for argument in arguments for each in (between, argument)][1:], ")"]
        return shown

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


def _extreme(op: str, ends: tuple[Formula, ...]) -> Formula:
    first, *others = dict.fromkeys(ends)
    for end in others:
        if (a := rational(first)) is not None and (b := rational(end)) is not None:
            first = first if (a < b) == (op == "Min") else end
        else:
            first = first if infinity(first) else end if infinity(end) else node(op, first, end)
    return first
