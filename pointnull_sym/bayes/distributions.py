"""Named distributions and their mixtures, as formulas whose parameters may hold symbols."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO, rational
from pointnull_sym.formula.reader import read_term, template
from pointnull_sym.formula.tree import TRUE, Formula, Term, infinity, node, term

MAX_COMPONENTS = 100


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
    # For continuous families only:
    trend: str = "loc - x"  # linear in x, with the sign of the density's slope
    bulk: tuple[str, str] = ("loc", "scale")  # a typical value and a typical spread, which only steer searches


_LINE = ("-oo", "oo")
_Z = "((x - loc)/scale)"
_T_MASS = f"betainc_regularized(1/2, df/2, 0, {_Z}**2/(df + {_Z}**2))"  # between -|z| and |z|
_T_TAILS = f"betainc_regularized(df/2, 1/2, 0, df/(df + {_Z}**2))"

# fmt: off
_TABLE = (
    Family(
        "Normal", ("mean", "sd"), ("sd > 0",), _LINE, "phi((x - mean)/sd)/sd",
        "Phi((x - mean)/sd)", "Phi((mean - x)/sd)", "mean + sd*Phi_inv(q)", "mean",
        trend="mean - x", bulk=("mean", "sd"),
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
    ),
    Family(
        "Uniform", ("a", "b"), ("a < b",), ("a", "b"), "1/(b - a)",
        "(x - a)/(b - a)", "(b - x)/(b - a)", "a + q*(b - a)", "(a + b)/2", trend="0", bulk=("(a + b)/2", "(b - a)/4"),
    ),
    Family(
        "Beta", ("a", "b"), ("a > 0", "b > 0"), ("0", "1"), "x**(a - 1)*(1 - x)**(b - 1)/beta(a, b)",
        "betainc_regularized(a, b, 0, x)", "betainc_regularized(b, a, 0, 1 - x)",
        trend="a - 1 - (a + b - 2)*x", bulk=("a/(a + b)", "sqrt(a*b/(a + b + 1))/(a + b)"),
    ),
    Family(
        "Gamma", ("shape", "rate"), ("shape > 0", "rate > 0"), ("0", "oo"),
        "rate**shape*x**(shape - 1)*exp(-rate*x)/gamma(shape)",
        "lowergamma_regularized(shape, rate*x)", "uppergamma_regularized(shape, rate*x)",
        trend="shape - 1 - rate*x", bulk=("shape/rate", "sqrt(shape)/rate"),
    ),
    Family(
        "Binomial", ("n", "p"), ("integer(n)", "n >= 0", "0 <= p <= 1"), ("0", "n"),
        "binomial(n, x)*p**x*(1 - p)**(n - x)",
        "Piecewise((1, x >= n), (betainc_regularized(n - x, x + 1, 0, 1 - p), True))",
        "Piecewise((0, x >= n), (betainc_regularized(x + 1, n - x, 0, p), True))", discrete=True,
    ),
    Family(
        "Poisson", ("rate",), ("rate > 0",), ("0", "oo"), "rate**x*exp(-rate)/factorial(x)",
        "uppergamma_regularized(x + 1, rate)", "lowergamma_regularized(x + 1, rate)", discrete=True,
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
        return _plain(template(text).subs({**self.parameters, **points}))

    @property
    def support(self) -> tuple[Formula, Formula]:
        return self.at(self.family.support[0]), self.at(self.family.support[1])

    def extended(self, text: str, x: Formula, left: Formula, right: Formula) -> Formula:
        """A formula of the family on the whole line, given its values to the left and the right of the support."""
        low, high = self.support
        outside = [] if infinity(low) else [left, x < low if self.family.discrete else x <= low]
        outside += [] if infinity(high) else [right, x > high if self.family.discrete else x >= high]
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
        return [condition for condition, _ in self._requirements()]

    def density(self, x: Term) -> Formula:
        """The density, or the mass, at x."""
        return self._mixed("density", term(x), ZERO, ZERO)

    def below(self, x: Term) -> Formula:
        """P(X <= x)."""
        return self._mixed("below", term(x), ZERO, ONE)

    def above(self, x: Term) -> Formula:
        """P(X > x)."""
        return self._mixed("above", term(x), ONE, ZERO)

    def subs(self, values: Mapping[str, Term]) -> "Distribution":
        """The same with values for its symbols, checked again."""
        parts = (
            Component(family, tuple(each.subs(values) for each in arguments), weight.subs(values))
            for family, arguments, weight in self.components
        )
        return Distribution(tuple(parts)).checked()

    def checked(self) -> "Distribution":
        """Itself, unless a condition that holds no symbol fails."""
        from pointnull_sym.numeric.enclose import Truth, truth

        for condition, problem in self._requirements():
            if not condition.symbols:
                verdicts = (truth(condition, {}, bits) for bits in (64, 4096))
                verdict = next((each for each in verdicts if each is not Truth.UNKNOWN), Truth.UNKNOWN)
                # Weights such as 1/pi and 1 - 1/pi sum to 1, which no enclosure can confirm.
                if verdict is not Truth.TRUE and (verdict is not Truth.UNKNOWN or condition.op != "=="):
                    raise InputError(problem)
        return self

    def _requirements(self) -> list[tuple[Formula, str]]:
        found = []
        for part in self.components:
            for text in part.family.conditions:
                named = " and ".join(f"{name} = {part.parameters[name]!s}" for name in sorted(template(text).symbols))
                found.append((template(text).subs(part.parameters), f"{part.family.name} needs {text}, but {named}"))
        weights = [part.weight for part in self.components]
        if weights != [ONE]:
            total = node("add", *weights) if len(weights) > 1 else weights[0]
            found += [(weight > 0, f"each weight must be positive, but one is {weight!s}") for weight in weights]
            found.append((node("==", total, 1), f"the weights must sum to 1, but they sum to {total!s}"))
        return found

    def _mixed(self, field: str, x: Formula, left: Formula, right: Formula) -> Formula:
        terms = []
        for part in self.components:
            text = getattr(part.family, field)
            whole = part.at(text, x=x) if part.support == self.support else part.extended(text, x, left, right)
            terms.append(whole if part.weight == ONE else part.weight * whole)
        return node("add", *terms) if len(terms) > 1 else terms[0]


def _extreme(op: str, ends: tuple[Formula, ...]) -> Formula:
    first, *others = dict.fromkeys(ends)
    for end in others:
        if (a := rational(first)) is not None and (b := rational(end)) is not None:
            first = first if (a < b) == (op == "Min") else end
        else:
            first = first if infinity(first) else end if infinity(end) else node(op, first, end)
    return first


def _plain(formula: Formula) -> Formula:
    """Drop the zeros and ones that parameters leave behind. So p**0 is 1 at p = 0 too, as a mass function means it."""
    formula = formula.map(_plain)
    op, args = formula.op, formula.args
    if op == "add":
        values = [rational(arg) for arg in args]
        if all(value is not None and value.denominator == 1 for value in values):
            return term(sum(value for value in values if value is not None))
        kept = [arg for arg, value in zip(args, values, strict=True) if value != 0]
    elif op == "mul":
        kept = [arg for arg in args if arg != ONE] or [ONE]
    elif op in ("div", "pow") and args[1] == ONE:
        return args[0]
    else:
        return ONE if op == "pow" and args[1] == ZERO else formula
    return node(op, *kept) if len(kept) > 1 else kept[0]


_NAMES, _UPRIGHT = "|".join(FAMILIES), r"\\(?:mathrm|operatorname|text|mathsf)"
_CALL = re.compile(
    rf"(?:{_UPRIGHT}\s*\{{\s*(?P<macro>{_NAMES})\s*\}}|(?<![\w\\])(?P<name>{_NAMES}))\s*(?:\\left\s*)?\("
)
_KEYWORD = re.compile(r"\s*(?:\\[a-z]+\s*\{)?([A-Za-z_]\w*)\}?\s*=(?!=)(.*)", re.DOTALL)


def names_distribution(text: str) -> bool:
    """Whether the text calls a named distribution, and so is not a plain formula."""
    return bool(_CALL.search(text))


def read_distribution(text: str, latex: bool = False) -> Distribution:
    """Read `Normal(theta, 1)`, `Gamma(2, rate=3)` or a mixture such as `0.5*Normal(-5, 1) + 0.5*Normal(5, 1)`."""
    # Each call is replaced by a symbol, so that the weights are read as any other formula is.
    outline, rest = "", text
    parts: dict[str, Component] = {}
    while found := _CALL.search(rest):
        if len(parts) == MAX_COMPONENTS:
            raise InputError(f"a mixture may have at most {MAX_COMPONENTS} components")
        family = FAMILIES[found["macro"] or found["name"]]
        outline += rest[: found.start()]
        arguments, rest = _arguments(family, rest[found.end() :])
        place = f" D_{{{len(parts) + 9000}}} " if latex else f" {family.name}_{len(parts) + 1} "
        parts[read_term(place, latex=latex).value] = _component(family, arguments, latex)
        outline += place
    for name in re.findall(r"([A-Za-z]\w*)\s*\(", text) if not parts else ():
        if close := get_close_matches(name.title(), FAMILIES, n=1):
            raise InputError(f"unknown distribution {name}; did you mean {close[0]}?")
    if not parts:
        known = ", ".join(f"{family.name}({', '.join(family.parameters)})" for family in _TABLE)
        raise InputError(f"{text[:60]!r} names no distribution; those known are {known}")
    components = tuple(_weighted(read_term(outline + rest, latex=latex), parts))
    if len({part.family.discrete for part in components}) > 1:
        raise InputError("a mixture cannot join discrete and continuous distributions")
    return Distribution(components).checked()


def _arguments(family: Family, text: str) -> tuple[list[str], str]:
    """The arguments up to the closing bracket, and the text after it."""
    depth, start, arguments = 0, 0, []
    for found in re.finditer(r"\\right\s*\)|\\,|[(){},]", text):
        sign = found[0][-1] if found[0] != r"\," else " "
        if depth == 0 and sign in ",)":
            arguments.append(text[start : found.start()])
            start = found.end()
            if sign == ")":
                return arguments, text[start:]
        depth += (sign in "({") - (sign in ")}")
    raise InputError(f"the bracket after {family.name} is not closed")


def _component(family: Family, arguments: list[str], latex: bool) -> Component:
    usage = f"{family.name}({', '.join(family.parameters)})"
    allowed = family.parameters
    if family.name == "Gamma":
        usage, allowed = "Gamma(shape, rate=r) or Gamma(shape, scale=s)", (*allowed, "scale")
    if len(arguments) != len(family.parameters):
        raise InputError(f"{family.name} takes {len(family.parameters)} arguments, not {len(arguments)}: write {usage}")
    values: dict[str, Formula] = {}
    for name, argument in zip(family.parameters, arguments, strict=True):
        if keyword := _KEYWORD.fullmatch(argument):
            name, argument = keyword.groups()
        elif family.name == "Gamma" and name == "rate":
            raise InputError(f"Gamma's second argument may be a rate or a scale, so name it: write {usage}")
        if name not in allowed or name in values:
            raise InputError(f"{family.name} has no {'second ' * (name in values)}argument {name}: write {usage}")
        try:
            values[name] = read_term(argument.strip(), latex=latex)
        except InputError as error:
            raise InputError(f"{family.name}'s {name}: {error}") from None
        if infinity(values[name]):
            raise InputError(f"{family.name}'s {name} must be finite")
    if family.name == "Gamma" and "scale" in values:
        if (scale := rational(values["scale"])) is not None and scale <= 0:
            raise InputError(f"Gamma needs scale > 0, but scale = {values['scale']!s}")
        values["rate"] = 1 / values["scale"]
    if missing := [name for name in family.parameters if name not in values]:
        raise InputError(f"{family.name}'s {missing[0]} is missing: write {usage}")
    return Component(family, tuple(values[name] for name in family.parameters))


def _weighted(outline: Formula, parts: Mapping[str, Component]) -> list[Component]:
    """The components of an outline that is linear in their symbols."""
    holders = [arg for arg in outline.args if arg.symbols & parts.keys()]
    if outline.op == "sym" and outline.value in parts:
        return [parts[outline.value]]
    if outline.op == "add" and len(holders) == len(outline.args):
        return [part for arg in holders for part in _weighted(arg, parts)]
    if len(holders) == 1 and (outline.op in ("mul", "neg") or (outline.op == "div" and holders[0] is outline.args[0])):

        def scaled(weight: Formula) -> Formula:
            return _plain(outline.map(lambda arg: weight if arg is holders[0] else arg))

        return [part._replace(weight=scaled(part.weight)) for part in _weighted(holders[0], parts)]
    raise InputError("a mixture is a sum of weights times distributions, such as 0.3*Normal(0, 1) + 0.7*Normal(5, 2)")
