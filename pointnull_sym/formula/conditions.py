"""What it takes for a formula to be defined, differentiable or continuous, and the laws of negation."""

from functools import lru_cache

from pointnull_sym.formula.calculus import domain, smooth_domain
from pointnull_sym.formula.tree import (
    BINDERS,
    CALCULUS,
    CONNECTIVES,
    FALSE,
    OO,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    Formula,
    all_of,
    branches,
    conjuncts,
    fresh,
    infinity,
    node,
    sym,
)

OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
DUAL = {"And": "Or", "Or": "And", "ForAll": "Exists", "Exists": "ForAll", "True": "False", "False": "True"}


def equal(left: Formula, right: Formula | int) -> Formula:
    return node("==", left, right)


def body_at(binder: Formula, point: Formula) -> Formula:
    return binder.args[0].subs({binder.args[1].value: point})


def against_infinity(statement: Formula) -> bool:
    """Whether this compares a limit, an integral or the like with oo or -oo. That is never undefined."""
    pairs = (statement.args, statement.args[::-1]) if statement.op in RELATIONS else ()
    return any(infinity(end) and side.op in CALCULUS for side, end in pairs)


def is_divergence(statement: Formula) -> bool:
    return statement.op == "==" and against_infinity(statement)


def _by_divergence(statement: Formula) -> Formula:
    """B == oo says that B diverges to oo, and B < oo that it has a value or diverges to -oo."""
    at = bool(infinity(statement.args[0]))
    binder, end = statement.args[at], statement.args[not at]
    if statement.op == "!=":
        return node("Not", equal(binder, end))
    inside = ("<" in statement.op) == (at == (infinity(end) < 0))
    ways = [node("Defined", binder), equal(binder, OO if infinity(end) < 0 else -OO)] * inside + [
        equal(binder, end)
    ] * ("=" in statement.op)
    return node("Or", *ways) if ways[1:] else ways[0] if ways else FALSE


@lru_cache(maxsize=8192)
def unfolded(statement: Formula) -> Formula:
    """A statement that is true at the same points, with Not, Implies, Equivalent or Defined moved inwards."""
    if against_infinity(statement) and statement.op != "==":
        return _by_divergence(statement)
    match statement:
        case Formula("Implies", (premise, conclusion)):
            return node("Or", node("Not", premise), conclusion)
        case Formula("Equivalent", (left, right)):
            return node("And", node("Implies", left, right), node("Implies", right, left))
        case Formula("Defined", (inner,)):
            return defined(inner)
        case Formula("Not", (Formula("Not", (inner,)),)):
            return inner
        case Formula("Not", (Formula(op, args) as inner,)) if not is_divergence(inner):
            if op in RELATIONS and not against_infinity(inner):
                return node(OPPOSITE[op], *args)
            if op in QUANTIFIERS:
                return node(DUAL[op], node("Not", args[0]), args[1])
            if op in DUAL:
                return node(DUAL[op], *(node("Not", arg) for arg in args))
            if op != "Not":
                return node("Not", unfolded(inner))
    return statement


def _guarded(piecewise: Formula, tests: list[Formula], values: list[Formula]) -> Formula:
    """What is asked of each condition up to the first true one, and of that one's value."""
    rest = FALSE
    for (_, test), of_test, of_value in reversed(list(zip(branches(piecewise), tests, values, strict=True))):
        choice = node("Or", all_of([test, of_value]), all_of([node("Not", test), rest]))
        rest = of_value if test == TRUE else TRUE if of_value == rest == of_test == TRUE else all_of([of_test, choice])
    return rest


@lru_cache(maxsize=8192)
def defined(formula: Formula) -> Formula:
    """A statement that is true where the formula has a value, and false everywhere else."""
    op, args = formula.op, formula.args
    if op in ("Defined", "Continuous") or against_infinity(formula):
        return TRUE
    if op == "oo":
        return FALSE
    if op in RELATIONS:
        return all_of(defined(side) for side in args if not infinity(side))
    if op in QUANTIFIERS:
        everywhere = node("ForAll", defined(args[0]), args[1])
        settled = node(
            "Exists", all_of([defined(args[0]), args[0] if op == "Exists" else node("Not", args[0])]), args[1]
        )
        return TRUE if defined(args[0]) == TRUE else node("Or", everywhere, settled)
    if op in BINDERS:
        return node("Defined", formula)
    if op == "Piecewise":
        return _guarded(formula, [defined(test) for test in args[1::2]], [defined(value) for value in args[::2]])
    parts = all_of([*map(defined, args), domain(formula)])
    if op in CONNECTIVES and op not in ("Not", "Equivalent") and parts != TRUE:
        # One operand can settle a connective, whatever becomes of the others.
        settling = [
            node("Not", arg) if op == "And" or (op, at) == ("Implies", 0) else arg for at, arg in enumerate(args)
        ]
        return node("Or", parts, *(all_of([defined(part), part]) for part in settling))
    return parts


@lru_cache(maxsize=8192)
def regular(formula: Formula, x: str, *, corners: bool = False) -> Formula:
    """A condition on x under which a term is differentiable by the usual rules, or a statement is locally constant.

    With `corners` it is a condition for continuity alone.
    """
    op, args = formula.op, formula.args
    if x not in formula.symbols:
        return defined(formula)
    if op == "Piecewise":
        tests = [regular(test, x, corners=True) for test in args[1::2]]
        return _guarded(formula, tests, [regular(value, x, corners=corners) for value in args[::2]])
    if op == "Integral" and (args[1].value == x or x not in args[0].symbols):
        # The fundamental theorem: the integral exists, and its integrand is continuous near each end that moves.
        u = fresh("u", [formula])
        body = body_at(formula, u)
        moving = [end for end in args[2:] if x in end.symbols]
        near = [regular(body, u.value, corners=True).subs({u.value: end}) for end in moving]
        return all_of([*(regular(end, x, corners=corners) for end in moving), node("Defined", formula), *near])
    if op in BINDERS or op in ("integer", "Defined") or (op == "call" and (len(args) > 1 or not corners)):
        return FALSE
    parts = [regular(arg, x, corners=corners) for arg in args]
    if op == "call":
        u = sym("u")
        parts.append(node("ForAll", node("Continuous", Formula("call", (u,), formula.value), u, u), u))
    elif op in RELATIONS:
        parts.append(node("!=", *args))
    elif not (corners and op in ("Abs", "Min", "Max")):
        parts.append(smooth_domain(formula, x))
    return all_of(parts)


def between(low: Formula, x: Formula, high: Formula, relation: str = "<") -> list[Formula]:
    """That x lies in a range, leaving out what its infinite ends make needless."""
    above = [] if infinity(low) < 0 else [node(relation, low, x)]
    return above + ([] if infinity(high) > 0 else conjuncts(node(relation, x, high)))


@lru_cache(maxsize=8192)
def canonical(formula: Formula) -> Formula:
    """The formula with its bound symbols named by depth, so that renaming them changes nothing."""
    formula = formula.map(canonical)
    if formula.op not in BINDERS:
        return formula
    bound = sym(f"#{sum(part.op in BINDERS for part in formula.args[0].walk())}")
    return Formula(formula.op, (body_at(formula, bound), bound, *formula.args[2:]))
