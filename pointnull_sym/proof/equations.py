"""Solving the equations among assumptions, which sampled points would never meet."""

from collections.abc import Iterator
from contextlib import suppress

from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Given, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.proof.samples import evaluable, literal
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.terms import as_definition, is_equation, symbols_in, zeros
from pointnull_sym.proof.tactics.writing import as_formula


def eliminated(given: Given) -> tuple[dict[str, Formula], Given]:
    """Some symbols in terms of the others, and what is left of the assumptions."""
    solved: dict[str, Formula] = {}
    while solution := next(_solutions(given), None):
        equation, values = solution
        solved = {name: value.subs(values) for name, value in solved.items()} | values
        given = extended((), *(each.subs(values) for each in given if each != equation))
    return solved, tuple(each for each in given if not (solved and _is_identity(each, given)))


def _is_identity(condition: Formula, given: Given) -> bool:
    """Enclosures cannot confirm one that has a root in it."""
    if is_equation(condition):
        with suppress(Stuck):
            return _gap(condition, given)[1].is_zero
    return False


def _gap(equation: Formula, given: Given) -> tuple[Arithmetic, Ratio]:
    """The difference of its sides."""
    arithmetic = arithmetic_of(extended(_bounds(given), node("Defined", equation)))
    left, right = equation.args
    return arithmetic, arithmetic.normal(left - right)


def _bounds(given: Given) -> Given:
    return tuple(each for each in given if each.op != "==" and evaluable(each))


def completed(values: dict[str, Formula], solved: dict[str, Formula]) -> dict[str, Formula]:
    """With the values of the symbols that were eliminated."""
    return values | {name: tidied(value.subs(values)) for name, value in solved.items()}


def tidied(constant: Formula) -> Formula:
    with suppress(Stuck):
        value = arithmetic_of(()).normal(constant)
        return as_formula(value) if value.constant is None else literal(value.constant)
    return constant


def _solutions(given: Given) -> Iterator[tuple[Formula, dict[str, Formula]]]:
    """Equations, each solved for one symbol: the least constrained first."""
    plain = _bounds(given)
    for equation in (each for each in given if is_equation(each) and each.symbols):
        yield from ((equation, {symbol.value: value}) for symbol, value in as_definition(equation))
        constraints = {name: sum(name in each.symbols for each in plain) for name in symbols_in(equation)}
        with suppress(Stuck):
            arithmetic, gap = _gap(equation, given)
            for name in sorted(constraints, key=constraints.__getitem__):
                roots = zeros(arithmetic, gap, name)
                fitting = [
                    r for r in roots if not any(arithmetic.holds(node("Not", each.subs({name: r}))) for each in plain)
                ]
                yield from ((equation, {name: root}) for root in fitting if len(fitting) == 1 or not root.symbols)
