"""Looking at terms: their calculus, their zeros and their signs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import chain, permutations
from math import prod
from typing import TypeVar

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import ZERO, derivative
from pointnull_sym.formula.conditions import canonical, with_ends
from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tree import (
    BINDERS,
    CALCULUS,
    PI,
    RELATIONS,
    Formula,
    branches,
    has_binder,
    infinity,
    node,
    num,
    sym,
)
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Given, Stuck
from pointnull_sym.kernel.ratios import Atom, Field, Ratio

T = TypeVar("T")


def exposed(formula: Formula) -> Iterator[Formula]:
    """Every subformula that is outside all binders' bodies, children first."""
    for arg in formula.ends if formula.op in BINDERS else formula.args:
        yield from exposed(arg)
    yield formula


def symbols_in(*formulas: Formula) -> list[str]:
    """The free symbols in order of first appearance. A search orders them so, and never by name."""
    return list(dict.fromkeys(name for formula in formulas for name in _symbols_in(formula)))


@lru_cache(maxsize=8192)
def _symbols_in(formula: Formula) -> tuple[str, ...]:
    if len(formula.symbols) < 2:
        return tuple(formula.symbols)
    if formula.op in BINDERS:
        inner = [name for name in _symbols_in(formula.body) if name != formula.variable.value]
        return tuple(dict.fromkeys([*inner, *symbols_in(*formula.ends)]))
    return tuple(symbols_in(*formula.args))


def is_equation(statement: Formula) -> bool:
    """Of real numbers, unlike `B == oo`."""
    return statement.op == "==" and not any(map(infinity, statement.args))


def as_definition(statement: Formula) -> Iterator[tuple[Formula, Formula]]:
    """Each way to read it as `symbol == value`, where the value is free of the symbol."""
    for symbol, value in permutations(statement.args) if statement.op == "==" else ():
        if symbol.op == "sym" and symbol.value not in value.symbols:
            yield symbol, value


def calculus_in(formula: Formula) -> list[Formula]:
    return list(dict.fromkeys(part for part in exposed(formula) if part.op in CALCULUS))


def same_body(one: Formula, other: Formula) -> bool:
    """Whether two binders differ at most in their ends."""
    return canonical(with_ends(one, *other.ends)) == canonical(other)


@lru_cache(maxsize=8192)
def is_arbitrary(formula: Formula) -> bool:
    return any(part.op == "call" for part in formula.walk())


def is_explicit(formula: Formula) -> bool:
    """Whether it has no binder and no arbitrary function."""
    return not has_binder(formula) and not is_arbitrary(formula)


def gaps_in(statements: Iterable[Formula]) -> list[Formula]:
    """The left side less the right, of each that is a relation between real numbers."""
    relations = (each for each in statements if each.op in RELATIONS and not any(map(infinity, each.args)))
    return [each.args[0] - each.args[1] for each in relations]


def tests_in(term: Formula) -> Iterator[Formula]:
    """The relations in the conditions of its Piecewise terms."""
    conditions = (test for part in exposed(term) if part.op == "Piecewise" for _, test in branches(part))
    return (part for test in conditions for part in exposed(test) if part.op in RELATIONS)


def bearing_on(symbols: frozenset[str], conditions: Sequence[Formula]) -> Given:
    """The conditions that a chain of shared symbols links to these."""
    while (wider := symbols.union(*(each.symbols for each in conditions if each.symbols & symbols))) != symbols:
        symbols = wider
    return tuple(each for each in conditions if each.symbols & symbols)


def components(items: Iterable[T], are_linked: Callable[[T, T], bool]) -> list[list[T]]:
    """The connected components of a graph."""
    groups: list[list[T]] = []
    for item in items:
        linked = [group for group in groups if any(are_linked(item, other) for other in group)]
        groups = [group for group in groups if group not in linked] + [[*chain(*linked), item]]
    return groups


def breaks(term: Formula, x: str) -> Iterator[Formula]:
    """Quantities at whose zeros a term may have a corner or a jump, or a statement may change."""
    if x not in term.symbols or term.op in BINDERS or any(map(infinity, term.args)):
        return
    for arg in () if term.op in RELATIONS else term.args:
        yield from breaks(arg, x)
    if term.op in RELATIONS:
        yield term.args[0] - term.args[1]
    elif (function := FUNCTIONS.get(term.op)) and function.has_breaks and template(function.smooth).op == "!=":
        left, right = instance(function, function.smooth, term.args).args
        yield left - right if right != ZERO else left


def poles(term: Formula, x: str) -> Iterator[Formula]:
    """Quantities at whose zeros the term may be undefined."""
    for part in exposed(term):
        if part.op in ("div", "pow", "log", "sqrt", "gamma"):
            inner = part.args[1] if part.op == "div" else part.args[0]
            natural = part.op == "pow" and part.args[1].op == "num" and part.args[1].value in range(1, 99)
            if x in inner.symbols and not natural:
                yield inner


def slope(arithmetic: Arithmetic, value: Ratio, x: Formula) -> Ratio:
    """The formal derivative, whether or not the denominator can vanish."""
    total = value * 0
    for atom in value.atoms:
        if x.value in atom.formula.symbols:
            arithmetic.count((len(value.top) + len(value.bottom)) * len(value.bottom))  # before the products are formed
            change = value.top.derivative(atom.place) * value.bottom - value.top * value.bottom.derivative(atom.place)
            rate = Ratio(arithmetic, change, value.bottom**2)
            try:
                total += rate * arithmetic.normal(derivative(atom.formula, x.value))
            except Undecided as error:
                raise Stuck(str(error)) from None
    return total


def product(field: Field, constant: Fraction, powers: list[tuple[Atom, int]]) -> Ratio:
    total = field.ratio(constant)
    for atom, power in powers:
        total *= atom.value**power
    return total


def coefficients(value: Ratio, atom: Atom) -> list[Ratio]:
    """Of the powers of an atom in the numerator, each over the denominator, from the 0th up."""
    field, found = value.field, []
    rest = value.top
    while rest != 0:
        rest, low = divmod(rest, atom.value.top)
        found.append(field.ratio(low) / field.ratio(value.bottom))
    return found


def polynomial(value: Ratio, x: Ratio) -> list[Ratio] | None:
    """The coefficients, if the value is a polynomial in the symbol x."""
    found = coefficients(value, x.atoms[0])
    return None if any(x.symbols & each.symbols for each in found) else found


def line_in(arithmetic: Arithmetic, value: Ratio, x: Formula) -> list[Ratio]:
    """The offset and the rate. Raises Stuck unless the value is linear in the symbol x."""
    line = polynomial(value, arithmetic.normal(x))
    if line is None or len(line) != 2:
        raise Stuck("the argument is not linear")
    return line


def factors_where(value: Ratio, keep: Callable[[Ratio, int], object]) -> Ratio:
    """The product of the irreducible factors, with their powers, that meet a test."""
    return prod((factor**k for factor, k in value.factors[1] if keep(factor, k)), start=value.field.ratio(1))


def zeros(arithmetic: Arithmetic, value: Ratio, x: str, depth: int = 3) -> list[Formula]:
    """Candidates for the x at which a value vanishes. Not all need exist, and some may be missing."""
    found: list[Formula] = []
    for factor, power in value.factors[1] if depth else ():
        moving = [atom for atom in factor.atoms if x in atom.formula.symbols]
        if power < 0 or not moving:
            continue
        if len(moving) > 1:
            found += _joint_zeros(arithmetic, factor, moving, x, depth)
            continue
        parts = coefficients(factor, moving[0])
        roots = [(-parts[0] / parts[1]).formula()] if len(parts) == 2 else []
        if len(parts) > 2 and all(part.is_zero for part in parts[1:-1]):
            root = (-parts[0] / parts[-1]).formula() ** Fraction(1, len(parts) - 1)
            roots = [root, -root] if len(parts) > 3 else [node("sqrt", root.args[0]), -node("sqrt", root.args[0])]
        elif len(parts) == 3:
            centre = -parts[1] / parts[2] / 2
            spread = node("sqrt", (centre**2 - parts[0] / parts[2]).formula())
            roots = [centre.formula() + spread, centre.formula() - spread]
        for root in roots:
            with suppress(Stuck):
                found += _inverted(arithmetic, moving[0], arithmetic.normal(root), x, depth)
    return list(dict.fromkeys(found))


def zeros_of(arithmetic: Arithmetic, terms: Iterable[Formula], x: str) -> list[Formula]:
    """The `zeros` of those terms that have a normal form."""
    found = []
    for term in terms:
        with suppress(Stuck):
            found += zeros(arithmetic, arithmetic.normal(term), x)
    return list(dict.fromkeys(found))


def _inverted(arithmetic: Arithmetic, atom: Atom, level: Ratio, x: str, depth: int) -> list[Formula]:
    """Where an atom takes a given value."""
    if atom.formula.op == "sym":
        return [level.formula()]
    if atom.kind in FUNCTIONS and (inverse := FUNCTIONS[str(atom.kind)].inverse):
        targets = [arithmetic.normal(node(inverse, level.formula()))]
    elif isinstance(atom.kind, tuple) and atom.kind[0] == "root":
        targets = [level ** atom.kind[1]]
    elif atom.kind in ("sin", "cos") and level.is_zero:
        offset = Fraction(1, 2) if atom.kind == "cos" else 0
        targets = [arithmetic.normal(PI) * (k + offset) for k in (0, 1, -1, 2)]
    else:
        targets = [level, -level] if atom.kind == "Abs" else []
    return [root for target in targets for root in zeros(arithmetic, atom.args[0] - target, x, depth - 1)]


def _joint_zeros(arithmetic: Arithmetic, factor: Ratio, moving: list[Atom], x: str, depth: int) -> list[Formula]:
    """Of a factor in several atoms: those that a combined logarithm shows, and simple points where it vanishes."""
    found = []
    with suppress(Stuck):
        if all(atom.kind == "log" for atom in moving):
            found += zeros(arithmetic, arithmetic.normal(node("exp", factor.formula())) - 1, x, depth - 1)
        elif any(atom.kind == "exp" for atom in moving) and len(terms := factor.terms) == 2:
            one, other = (product(arithmetic, *term) for term in terms)
            found += zeros(arithmetic, arithmetic.normal(node("log", (-one / other).formula())), x, depth - 1)
    others = [sym(name) for name in symbols_in(*(atom.formula for atom in factor.atoms)) if name != x]
    for point in (num(0), num(1), num(Fraction(1, 2)), *others):
        with suppress(Stuck):
            if arithmetic.normal(factor.formula().subs({x: point})).is_zero:
                found.append(point)
    return found


def matches(pattern: Formula, subject: Formula, name: str) -> list[Formula]:
    """The value of a symbol that makes the pattern the subject, in a list of at most one."""

    def guesses(one: Formula, other: Formula) -> Iterator[Formula]:
        if one == sym(name):
            yield other
        elif name in one.symbols and one.op == other.op and len(one.args) == len(other.args):
            for pair in zip(one.args, other.args, strict=True):
                yield from guesses(*pair)

    return [
        value for value in guesses(pattern, subject) if not infinity(value) and pattern.subs({name: value}) == subject
    ][:1]
