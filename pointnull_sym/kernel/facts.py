"""What Z3 is told of the functions in a goal: the table's facts, monotonicity, and equal values at equal arguments."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations

from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tree import Formula, all_of, node
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.algebra import Algebra
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.ratios import Atom, Ratio

MAX_COMPARED = 8  # applications of one function that are compared with each other
# Of a power p = b**e.
_POWER = template(
    "And(Implies(b > 0, p > 0), Equivalent(p == 0, And(b == 0, e != 0)), Implies(e == 0, p == 1),"
    " Implies(b == -1, p**2 == 1))"
)
_POWER_ORDER = template("Implies(And(b >= 0, e > 0), And(Equivalent(b < 1, p < 1), Equivalent(b > 1, p > 1)))")
_LEVEL = template(
    "Implies(c*d < 0, And(Equivalent(exp(y) > -d/c, y > log(-d/c)), Equivalent(exp(y) < -d/c, y < log(-d/c))))"
)


def applications(algebra: Algebra, places: set[int]) -> list[Formula]:
    """The applications of table functions, as written or as atoms, that involve only these atoms and symbols."""
    for atom in [algebra.atoms[place] for place in sorted(places, reverse=True)]:
        if atom.kind in FUNCTIONS:
            with suppress(Stuck):
                algebra.normal(atom.formula, exists=True)
                function = FUNCTIONS[atom.formula.op]
                if function.name == "log":  # a point on the graph of log is one on that of exp
                    algebra.normal(node("exp", atom.formula))
                if function.reflection:
                    algebra.normal(node(function.name, 2 * template(function.centre) - atom.formula.args[0]))
    found: dict[tuple[str, ...], Formula] = {}
    for term, (args, value) in list(algebra.applications.items()):
        inside = {atom.place for part in (*args, value) for atom in part.atoms if atom.formula.op != "sym"}
        function = FUNCTIONS[term.op]
        if inside and inside <= places and (function.facts or function.increasing or function.comparisons):
            found.setdefault((term.op, *(arg.key for arg in args)), term)
    return list(found.values())


def facts(algebra: Algebra, places: set[int], pairs: bool) -> Iterator[Formula]:
    """True statements about these atoms. With `pairs`, also those that compare applications of a table function."""
    terms = applications(algebra, places)
    atoms = [algebra.atoms[place] for place in sorted(places, reverse=True)]
    for term in terms:
        if not (term.op == "exp" and term.args[0].op == "log"):  # which would repeat the facts of log
            yield from (instance(FUNCTIONS[term.op], fact, term.args) for fact in FUNCTIONS[term.op].facts)
    yield from _of_powers([atom for atom in atoms if atom.kind == "pow"])
    yield from _congruences([atom for atom in atoms if pairs or atom.formula.op in ("call", "Draw")])
    if pairs:
        yield from _monotonicity(terms)
        yield from _comparisons(terms)


def in_logarithms(algebra: Algebra, polynomials: list[Ratio], places: set[int]) -> Iterator[Formula]:
    """c*exp(y) + d, with c and d of opposite signs, has the sign of c*(y - log(-d/c)).

    This is stated only where those logarithms are known already, as they are of x**a - 1.
    """
    for polynomial in (each for each in polynomials if all(atom.place in places for atom in each.atoms)):
        for atom in polynomial.atoms:
            if atom.kind != "exp" or polynomial.top.degrees()[atom.place] != 1:
                continue
            c = algebra.ratio(polynomial.top.derivative(atom.place))
            d = polynomial - c * atom.value
            if (
                not d.is_zero
                and (c / d).symbols
                and all(_has_logarithm(algebra, each) for each, _ in (c / d).factors[1])
            ):
                yield _LEVEL.subs({"c": c.formula(), "d": d.formula(), "y": atom.args[0].formula()})
                break


def _has_logarithm(algebra: Algebra, factor: Ratio) -> bool:
    return bool(factor.argument_of("exp")) or any(algebra.find("log", (each,)) for each in (factor, -factor))


def _of_powers(powers: list[Atom]) -> Iterator[Formula]:
    """Their signs and sizes, and that b**(e + n) = b**e * b**n for a positive integer n."""
    for power in powers:
        b, e = power.formula.args
        names = {"b": b, "e": e, "p": power.formula}
        yield from (_POWER.subs(names), _POWER_ORDER.subs(names))
    for higher, lower in permutations(powers, 2):
        (base, exponent), (other_base, other_exponent) = higher.args, lower.args
        steps = (exponent - other_exponent).constant
        if base == other_base and steps in range(1, MAX_COMPARED):
            yield node("==", higher.formula, lower.formula * base.formula() ** int(steps or 0))


def _congruences(atoms: list[Atom]) -> Iterator[Formula]:
    """A function has equal values at equal arguments."""
    for one, other in combinations(atoms, 2):
        if one.kind == other.kind and one.args and not one.formula.is_statement:
            same = all_of(node("==", a.formula(), b.formula()) for a, b in zip(one.args, other.args, strict=True))
            yield node("Implies", same, node("==", one.formula, other.formula))


def _monotonicity(terms: list[Formula]) -> Iterator[Formula]:
    """On an interval where a function strictly increases, its values are in the order of its arguments."""
    for name in sorted({term.op for term in terms if FUNCTIONS[term.op].increasing}):
        for low, high in combinations([term for term in terms if term.op == name][:MAX_COMPARED], 2):
            (x,), (y,) = low.args, high.args
            inside = all_of(instance(FUNCTIONS[name], FUNCTIONS[name].increasing, (point,)) for point in (x, y))
            ordered = (node("Equivalent", node(op, x, y), node(op, low, high)) for op in ("<", ">"))
            yield node("Implies", inside, all_of(ordered))


def _comparisons(terms: list[Formula]) -> Iterator[Formula]:
    for name in sorted({term.op for term in terms if FUNCTIONS[term.op].comparisons}):
        for first, second in permutations([term for term in terms if term.op == name][:MAX_COMPARED], 2):
            yield from compared(first, second)


def compared(first: Formula, second: Formula) -> Iterator[Formula]:
    """What the table says of two applications of one function."""
    function, values = FUNCTIONS[first.op], {"f": first, "f_": second}
    for name, one, other in zip(function.parameters, first.args, second.args, strict=True):
        values |= {name: one, f"{name}_": other}
    return (template(text).subs(values) for text in function.comparisons)
