"""An integral as a combination of standard ones, of their derivatives in a parameter, and of an exact derivative."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import prod
from typing import NamedTuple

from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, infinity, node, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Given, Proof, Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.kernel.rules.tabulated import STANDARD
from pointnull_sym.proof.tactics import parameters
from pointnull_sym.proof.tactics.linear import is_fixed, moving
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import coefficients, factors_where, polynomial, slope
from pointnull_sym.proof.tactics.writing import as_formula

MAX_LOGARITHMS = 4
MAX_TERMS = 40  # in a derivative of the logarithm of a standard integrand
_UNRECOGNISED = "the integrand is not of a known form"
# Other integrands of these kinds differ from the listed ones by an exact derivative.
REDUCIBLE = ("probit", "sine power", "normal cosine", "Cauchy cosine")
# These come last, since they would give a hypergeometric value to many an elementary integral.
HYPERGEOMETRIC = ("Kummer", "Euler")
# The factor that differentiation in each parameter brings down.
_LOGARITHMS = {
    "gamma": {"a": "log(x)"},
    "beta": {"a": "log(x)", "b": "log(1 - x)"},
    "beta prime": {"a": "log(x)", "s": "-log(1 + c*x**k)"},
}


class Standard(NamedTuple):
    """A standard integral at some values, differentiated in each of `derivatives`."""

    name: str
    values: dict[str, Ratio]
    derivatives: tuple[str, ...] = ()

    def integrand(self, x: Formula) -> Formula:
        if self.name == "digamma" and self.derivatives:
            body = template("x**(a - 1)/(1 - x**k)") * template("log(x)") ** len(self.derivatives)
        else:
            body = template(STANDARD[self.name][0]).args[0].body
            body = node("mul", body, *(template(_LOGARITHMS[self.name][each]) for each in self.derivatives))
        return body.subs({"x": x} | self.written())

    def written(self) -> dict[str, Formula]:
        return {name: as_formula(value) for name, value in self.values.items()}

    def theorem(self, search: Search, given: Given) -> Proof:
        if not self.derivatives:
            return search.by(given, rules.standard, self.name, self.written())
        search.prove(given, template(STANDARD[self.name][1]).subs(self.written()))  # before the dearer part
        signs: Given = ()
        if self.name == "gamma":
            power = self.values["k"]
            assert isinstance(power.field, Arithmetic)
            signs = tuple(sym(name) > 0 if power.field.sign(power) > 0 else sym(name) < 0 for name in "ak")
        general = parameters.differentiated(search, self.name, self.derivatives, signs)
        return search.instance(given, general, self.written(), {})


def entries(arithmetic: Arithmetic, value: Ratio, x: Formula, low: Formula, high: Formula) -> list[Standard]:
    """Those of which the value may be a combination."""
    if infinity(low):
        if not infinity(high):
            raise Stuck(_UNRECOGNISED)
        return [Standard("probit", _probit(arithmetic, value, x))]
    if not arithmetic.normal(low).is_zero or not (infinity(high) or arithmetic.normal(high).constant == 1):
        raise Stuck(_UNRECOGNISED)
    if infinity(high) and any(atom.kind in ("sin", "cos") for atom in moving(value, x)):
        return list(_waves(arithmetic, value, x))
    if value.is_zero:
        raise Stuck(_UNRECOGNISED)
    logarithms = [atom for atom in moving(value, x) if atom.kind == "log"]
    kernel = _without(value, logarithms)
    degree = max(sum(k for atom, k in powers if atom in logarithms) for _, powers in value.terms)
    if degree > MAX_LOGARITHMS:
        raise Stuck(_UNRECOGNISED)
    if infinity(high):
        if entry := _bessel(arithmetic, value, x):
            return [entry]
        plain = on_half_line(arithmetic, kernel, x)
    else:
        with suppress(Stuck):
            return _digamma(arithmetic, value, x)
        plain = on_unit_interval(arithmetic, kernel, x)
    names = _LOGARITHMS.get(plain.name, ())
    return [
        plain._replace(derivatives=each) for k in range(degree + 1) for each in combinations_with_replacement(names, k)
    ]


def _without(value: Ratio, atoms: list[Atom]) -> Ratio:
    """The product of the factors in which none of some atoms stands."""
    return factors_where(value, lambda factor, _: not any(each in atoms for each in factor.atoms))


def _euler(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Ratio:
    """x times the derivative."""
    return slope(arithmetic, value, x) * arithmetic.normal(x)


def on_unit_interval(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Standard:
    variable = arithmetic.normal(x)
    growth = _euler(arithmetic, value, x) / value * (-variable + 1)
    if any(atom.formula != x for atom in moving(growth, x)):
        raise Stuck(_UNRECOGNISED)
    # growth = (a - 1)*(1 - x) - (b - 1)*x + rest*x*(1 - x), where rest is 0, z, or s*z/(1 - z*x)
    at_zero, at_one = (arithmetic.normal(growth.formula().subs({x.value: end})) for end in (0, 1))
    rest = (growth - at_zero * (-variable + 1) - at_one * variable) / (variable * (-variable + 1))
    values = {"a": at_zero + 1, "b": -at_one + 1}
    if rest.is_zero:
        return Standard("beta", values)
    if is_fixed(x, rest):
        return Standard("Kummer", values | {"z": rest})
    line = polynomial(rest**-1, variable)
    if line is None or len(line) != 2 or line[0].is_zero:
        raise Stuck(_UNRECOGNISED)
    return Standard("Euler", values | {"s": -(line[1] ** -1), "z": -line[1] / line[0]})


def on_half_line(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Standard:
    if any(
        atom.kind != "exp" and atom.place not in arithmetic.origins and atom.formula != x for atom in moving(value, x)
    ):
        raise Stuck(_UNRECOGNISED)
    growth = _euler(arithmetic, value, x) / value
    bend = _euler(arithmetic, growth, x)
    if bend.is_zero or len(bend.top) + len(bend.bottom) > MAX_TERMS:
        raise Stuck(_UNRECOGNISED)
    order = _euler(arithmetic, bend, x) / bend
    if len(order.top) + len(order.bottom) > MAX_TERMS:
        raise Stuck(_UNRECOGNISED)
    if is_fixed(x, order) and not order.is_zero:  # growth = a - 1 - b*k*x**k
        rate = _at_one(arithmetic, -bend / order**2, x)
        return Standard("gamma", {"a": growth - bend / order + 1, "b": rate, "k": order})
    turn = _euler(arithmetic, order, x)  # growth = a - 1 - s*k*y/(1 + y), with y = c*x**k
    if turn.is_zero or not is_fixed(x, order**2 - turn * 2, bend / turn):
        raise Stuck(_UNRECOGNISED)
    k, s = arithmetic.normal(node("sqrt", (order**2 - turn * 2).formula())), bend / turn * 2
    scale = _at_one(arithmetic, (k - order) / (k + order), x)
    return Standard("beta prime", {"a": growth + s * (k - order) / 2 + 1, "c": scale, "k": k, "s": s})


def _at_one(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Ratio:
    return arithmetic.normal(as_formula(value).subs({x.value: 1}))


def _bessel(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Standard | None:
    variable = arithmetic.normal(x)
    line = polynomial(_euler(arithmetic, value, x) / value * variable, variable)  # b + (v - 1)*x - a*x**2
    if not line or len(line) != 3 or not arithmetic.sign(line[0]) or not arithmetic.sign(line[2]):
        return None
    return Standard("Bessel", {"a": -line[2], "b": line[0], "v": line[1] + 1})


def _digamma(arithmetic: Arithmetic, value: Ratio, x: Formula) -> list[Standard]:
    """Powers of x and of log(x), over a divisor of 1 - x**k."""
    variable, logarithm = arithmetic.normal(x), arithmetic.normal(node("log", x)).atoms[0]
    if not any(k < 0 and len(factor.top) > 1 and not is_fixed(x, factor) for factor, k in value.factors[1]):
        raise Stuck(_UNRECOGNISED)
    for k in (1, 2, 3, 4, 6):
        top = value * (-(variable**k) + 1)
        if all(power > 0 or len(factor.top) == 1 or is_fixed(x, factor) for factor, power in top.factors[1]):
            break
    else:
        raise Stuck(_UNRECOGNISED)
    found = []
    for times, part in enumerate(coefficients(top, logarithm)):
        for _, powers in part.terms:
            term = prod((atom.value**n for atom, n in powers), start=arithmetic.ratio(part.bottom) ** -1)
            a = _euler(arithmetic, term, x) / term + 1
            if not is_fixed(x, a):
                raise Stuck(_UNRECOGNISED)
            entry = Standard("digamma", {"a": a, "b": arithmetic.ratio(1), "k": arithmetic.ratio(k)}, ("a",) * times)
            if entry not in found:
                found.append(entry)
    return found


def _probit(arithmetic: Arithmetic, value: Ratio, x: Formula) -> dict[str, Ratio]:
    variable = arithmetic.normal(x)
    for atom in moving(value, x):
        if atom.kind == "Phi":
            kernel = _without(value, [atom, *variable.atoms])
            line = polynomial(atom.args[0], variable)
            growth = polynomial(slope(arithmetic, kernel, x) / kernel, variable)
            if line and growth and len(line) == len(growth) == 2:
                deviation = arithmetic.normal(1 / node("sqrt", (-growth[1]).formula()))
                return {"a": line[0], "b": line[1], "m": -growth[0] / growth[1], "s": deviation}
    raise Stuck(_UNRECOGNISED)


def _waves(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Iterator[Standard]:
    """A trigonometric polynomial times a power, a normal kernel or a Cauchy one, frequency by frequency."""
    variable = arithmetic.normal(x)
    waves = [atom for atom in moving(value, x) if atom.kind in ("sin", "cos")]
    kernel = _without(value, waves)
    growth = _euler(arithmetic, kernel, x) / kernel
    by_power: dict[Ratio, list[Atom]] = {}
    for atom in waves:
        by_power.setdefault(_euler(arithmetic, atom.args[0], x) / atom.args[0], []).append(atom)
    if is_fixed(x, growth, *by_power):
        for (k, alike), name in product(by_power.items(), ("sine power", "cosine power")):
            # Integration by parts brings any other whole power to the first or the second.
            a = -growth - 1 if growth.constant not in range(-9, -2) else arithmetic.ratio(int(name == "cosine power"))
            for t in _frequencies(arithmetic, value, alike, x):
                if sign := arithmetic.sign(t):
                    yield Standard(name, {"t": t * sign, "k": k, "a": a})
        return
    frequencies = _frequencies(arithmetic, value, waves, x)
    for factor, power in kernel.factors[1]:
        shape = polynomial(factor, variable)
        if factor.atoms[0].kind == "exp" and not is_fixed(x, factor):
            rate = -_euler(arithmetic, factor, x) / factor * power / variable**2 / 2
            if is_fixed(x, rate):
                yield from (Standard("normal cosine", {"t": t, "b": rate}) for t in frequencies)
        elif power < 0 and shape and len(shape) == 3 and shape[1].is_zero:
            yield from (Standard("Cauchy cosine", {"t": t, "b": shape[0] / shape[2]}) for t in frequencies)


def _frequencies(arithmetic: Arithmetic, value: Ratio, waves: list[Atom], x: Formula) -> list[Ratio]:
    """Those that the product formulas give, each with one sign only."""
    found: list[Ratio] = []
    for _, powers in value.terms:
        sums = [arithmetic.ratio(0)]
        for atom, power in powers:
            if atom in waves:
                base = _at_one(arithmetic, atom.args[0], x)
                sums = [each + base * Fraction(times) for each in sums for times in range(power, -power - 1, -2)]
        for each in sums:
            if each not in found and -each not in found:
                found.append(each)
    return found
