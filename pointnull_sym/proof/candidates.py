"""Functions to try in place of arbitrary ones, for an example that meets some assumptions."""

from collections.abc import Iterator
from typing import NamedTuple

from pointnull_sym.formula.operators import is_sequence, stem_of
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import RELATIONS, TRUE, Formula, all_of, fresh, infinity, node, num, sym
from pointnull_sym.kernel.proofs import Given
from pointnull_sym.proof.tactics.terms import is_arbitrary, symbols_in

# Functions of u. Every other symbol is a parameter to be fitted, and s is a scale.
STOCK = (
    "1", "phi(u)", "u", "Phi(u)", "0", "exp(u)", "u**2", "exp(-u)", "-u", "1 - Phi(u)", "-u**2", "1 - exp(-u)",
    "Piecewise((1, And(0 <= u, u <= 1)), (0, True))",
    "Piecewise((exp(-u), u >= 0), (0, True))",
    "Piecewise((1 - exp(-u), u >= 0), (0, True))",
    "Piecewise((0, u < 0), (u, u < 1), (1, True))",
    "Piecewise((log(u), u > 0), (0, True))",
    "a", "a + b*u", "a*phi(u)", "a*(1/2)**u", "a + b*Phi(u)", "phi((u - m)/s)/s", "Phi((u - m)/s)", "a*exp(b*u)",
    "a + b*u + c*u**2", "1/(pi*(1 + u**2))", "exp(-Abs(u))/2", "u*phi(u)", "sin(u)", "cos(u)", "u**3", "sqrt(Abs(u))",
    "Piecewise((1/s, And(m <= u, u <= m + s)), (0, True))",
    "Piecewise((exp(-u/s)/s, u >= 0), (0, True))",
    "Piecewise((a, u < m), (b, True))",
    "a*phi((u - m)/s)", "a + b*phi(u)", "a + b*exp(u)", "a + b*exp(-u)", "a + b*Abs(u - m)", "sin(2*pi*u/s)",
    "a + b*u + c*u**2 + d*u**3", "a + b*u + c*u**2 + d*u**3 + e*u**4 + g*u**5",
)  # fmt: skip
SEQUENCES = (
    "1", "a", "a + b*u", "a*(1/2)**u", "(-1)**u", "a*s**u", "a + b*s**u", "Phi(u)", "a + b*Phi(u)", "a + b*(-1)**u",
    "Piecewise((a, u == 1), (b, True))", "a + b*u + c*u**2",
)  # fmt: skip


class TrialFunction(NamedTuple):
    arguments: tuple[str, ...]
    body: Formula
    conditions: Given = ()  # on its parameters


class _Comparison(NamedTuple):
    """An assumption that, for all arguments that meet a guard, a function stands in a relation to a formula."""

    guard: Formula
    relation: str
    formula: Formula


def arities_in(given: Given) -> dict[str, int]:
    return {part.value: len(part.args) for each in given for part in each.walk() if part.op == "call"}


def definition(name: str, given: Given) -> TrialFunction | None:
    """The one function that the assumptions allow, if they spell it out. It may call other functions."""
    arguments = _arguments(name, given)
    for guard, relation, formula in _comparisons(name, arguments, given):
        if guard == TRUE and relation == "==":
            return TrialFunction(arguments, formula)
    return None


def suggested(name: str, given: Given) -> Iterator[TrialFunction]:
    """What the assumptions compare the function with."""
    arguments = _arguments(name, given)
    comparisons = [each for each in _comparisons(name, arguments, given) if not is_arbitrary(each.formula)]
    for _, relation, formula in comparisons:
        bodies = [formula] if relation in ("==", "<=", ">=") else [formula + 1, formula - 1]
        yield from (TrialFunction(arguments, body) for body in bodies)
    pieces = [part for each in comparisons if each.relation == "==" for part in (each.formula, each.guard)]
    if pieces:
        yield TrialFunction(arguments, node("Piecewise", *pieces, num(0), TRUE))


def candidates(name: str, given: Given) -> Iterator[TrialFunction]:
    """The simplest first."""
    arguments = _arguments(name, given)
    stem = stem_of(name) if is_sequence(name) else name
    yield from (each for each in suggested(name, given) if each.body.symbols)
    for text in SEQUENCES if is_sequence(name) else STOCK:
        shape = template(text)
        parameters = {each: fresh(f"{stem}_{each}", given) for each in symbols_in(shape) if each != "u"}
        conditions = (parameters["s"] > 0,) if "s" in parameters else ()
        first, *others = (shape.subs(parameters | {"u": sym(each)}) for each in arguments)
        yield TrialFunction(arguments, first, conditions)
        if others and "u" in shape.symbols:
            yield TrialFunction(arguments, node("mul", first, *others), conditions)
            yield TrialFunction(arguments, node("add", first, *others), conditions)
            difference = sym(arguments[0]) - sym(arguments[1])
            yield TrialFunction(arguments, shape.subs(parameters | {"u": difference}), conditions)


def _arguments(name: str, given: Given) -> tuple[str, ...]:
    found: list[Formula] = []
    for _ in range(arities_in(given)[name]):
        found.append(fresh("u", [*given, *found]))
    return tuple(each.value for each in found)


def _comparisons(name: str, arguments: tuple[str, ...], given: Given) -> Iterator[_Comparison]:
    for statement in given:
        bound, guards = set[Formula](), []
        while statement.op in ("ForAll", "Implies"):
            if statement.op == "ForAll":
                bound.add(statement.variable)
                statement = statement.body
            else:
                guard, statement = statement.args
                guards.append(guard)
        if statement.op not in RELATIONS or any(map(infinity, statement.args)) or any(map(is_arbitrary, guards)):
            continue
        left, right = statement.args
        for call, other in ((left, right), (right, left)):
            general = call.op == "call" and call.value == name and set(call.args) == bound
            if general and len(bound) == len(arguments) and name not in arities_in((other,)):
                renamed = {old.value: sym(new) for old, new in zip(call.args, arguments, strict=True)}
                yield _Comparison(all_of(guards).subs(renamed), statement.op, other.subs(renamed))
