"""Changes of variable that the integrand suggests. The kernel checks each one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pointnull_sym.formula.conditions import between
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import PI, Formula, all_of, infinity, node, num
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.proof.tactics.ansatz import quadratic_root
from pointnull_sym.proof.tactics.linear import nested
from pointnull_sym.proof.tactics.terms import exposed, line_in, polynomial, slope
from pointnull_sym.proof.tactics.writing import as_formula


class Substitution(NamedTuple):
    new: Formula  # the new variable in terms of the old
    old: Formula  # and the old in terms of the new


def suggested(
    arithmetic: Arithmetic, body: Formula, x: Formula, ends: tuple[Formula, ...], v: Formula
) -> Iterator[Substitution]:
    """To be rid of a power, waves, roots, exponentials, logarithms or an infinite end, in that order."""
    if arithmetic.holds(x > 0):
        sums = [part for part in exposed(body) if part.op == "add"]
        powers = {each: 0 for part in sums for each in exposed(part) if each.op == "pow" and each.args[0] == x}
        if len(powers) == 1 and x.value not in (power := next(iter(powers))).args[1].symbols:
            yield Substitution(power, v ** (1 / power.args[1]))
    value = arithmetic.normal(body)
    for finder in (_tangents, _quadratic_roots, _inverses, _to_unit_interval):
        with suppress(Stuck):
            yield from finder(arithmetic, value, x, ends, v)


def _tangents(
    arithmetic: Arithmetic, value: Ratio, x: Formula, ends: tuple[Formula, ...], v: Formula
) -> Iterator[Substitution]:
    """The cosine of the angle, if the integrand is odd in its sine. Else the tangent of the angle or of half of it."""
    angles = {atom.args[0] for atom in nested(value, x) if atom.kind in ("sin", "cos")}
    if len(angles) != 1 or any(map(infinity, ends)):
        return
    (angle,) = angles
    offset, rate = (each.formula() for each in line_in(arithmetic, angle, x))
    if arithmetic.holds(all_of(between(num(0), angle.formula(), PI / 2))):
        sine = arithmetic.normal(node("sin", angle.formula()))
        if any(all(atom.kind != "sin" for atom in nested(each, x)) for each in (value * sine, value / sine)):
            yield Substitution(
                node("cos", angle.formula()), neat((node("atan", node("sqrt", 1 - v**2) / v) - offset) / rate)
            )
    middle = as_formula(arithmetic.normal(offset + rate * (ends[0] + ends[1]) / 2))
    for parts in (1, 2):
        for centre in (num(0), middle):
            turn = neat((angle.formula() - centre) / parts)
            if arithmetic.holds(all_of(between(-PI / 2, turn, PI / 2))):
                yield Substitution(node("tan", turn), neat((centre + parts * node("atan", v) - offset) / rate))
                break


def _quadratic_roots(
    arithmetic: Arithmetic, value: Ratio, x: Formula, _: tuple[Formula, ...], v: Formula
) -> Iterator[Substitution]:
    """With y measured from the quadratic's axis: y = a*sin(atan(v)), or else Euler's substitution."""
    constant, linear, leading = quadratic_root(arithmetic, value, x)[1]
    axis = -linear / leading / 2
    spread, y = (constant / leading - axis**2).formula(), neat(x - axis.formula())
    if arithmetic.sign(leading) < 0:
        width = as_formula(arithmetic.normal(node("sqrt", -spread)))
        yield Substitution(y / node("sqrt", -spread - y**2), neat(axis.formula() + width * v / node("sqrt", 1 + v**2)))
    else:
        yield Substitution(y + node("sqrt", y**2 + spread), neat(axis.formula() + (v - spread / v) / 2))


def _inverses(
    arithmetic: Arithmetic, value: Ratio, x: Formula, ends: tuple[Formula, ...], v: Formula
) -> Iterator[Substitution]:
    """A root, an exponential or a logarithm as the new variable."""
    atoms = nested(value, x)
    roots = [atom.value for atom in sorted(atoms, key=lambda each: each.place) if atom.place in arithmetic.origins]
    roots = list(dict.fromkeys(roots))
    if len(roots) == 2:
        roots.insert(0, roots[0] / roots[1])
    elif len(roots) > 2:
        roots = []
    for root in roots:
        order = max(arithmetic.origins[atom.place][1] for atom in root.atoms if atom.place in arithmetic.origins)
        gap = root**order - arithmetic.normal(v) ** order
        line = polynomial(arithmetic.ratio(gap.top), arithmetic.normal(x))
        if line and len(line) == 2:
            yield Substitution(as_formula(root), (-line[0] / line[1]).formula())
    below = value.bottom.degrees()
    in_sums = {atom.place for factor, _ in value.factors[1] if len(factor.top) > 1 for atom in factor.atoms}
    for atom in sorted(atoms, key=lambda each: (each.place not in in_sums, not below[each.place])):
        if atom.kind == "exp" and len(polynomial(atom.args[0], arithmetic.normal(x)) or ()) == 2:
            rate = line_in(arithmetic, atom.args[0], x)[1]
            # Towards an infinite end it should fall, so that the new range is finite.
            rate *= arithmetic.sign(rate) * (-1 if infinity(ends[1]) else 1)
            yield Substitution(node("exp", as_formula(rate) * x), node("log", v) / as_formula(rate))
            return
    for argument in dict.fromkeys(atom.args[0] for atom in atoms if atom.kind == "log"):
        if argument.equals(arithmetic.normal(x)):
            yield Substitution(node("log", x), node("exp", v))
        elif infinity(ends[1]):
            offset, rate = line_in(arithmetic, argument, x)
            yield Substitution(offset.formula() / argument.formula(), (offset / rate).formula() * (1 / v - 1))


def _to_unit_interval(
    arithmetic: Arithmetic, value: Ratio, x: Formula, ends: tuple[Formula, ...], v: Formula
) -> Iterator[Substitution]:
    """Powers of two lines and of x, on the half line, become Euler's integral."""
    if infinity(ends[0]) or not infinity(ends[1]) or not arithmetic.normal(ends[0]).is_zero:
        return
    rate = slope(arithmetic, value, x) / value
    lines = [polynomial(factor, arithmetic.normal(x)) for factor, power in rate.factors[1] if power == -1]
    scales = [line[1] / line[0] for line in lines if line and len(line) == 2 and not line[0].is_zero]
    if len(scales) == 2:
        for scale in sorted(map(as_formula, scales), key=lambda each: len(str(each))):
            yield Substitution(neat(scale * x / (1 + scale * x)), neat(v / (scale * (1 - v))))


def involutions(arithmetic: Arithmetic, ends: tuple[Formula, ...], v: Formula) -> Iterator[Formula]:
    """Maps that turn the range end for end."""
    low, high = ends
    if infinity(low) and infinity(high):
        yield -v
    elif not infinity(low):
        from_zero = arithmetic.normal(low).is_zero
        if not infinity(high):
            yield neat(low + high - v)
        if from_zero:
            yield 1 / v if infinity(high) else neat(high * (high - v) / (high + v))
