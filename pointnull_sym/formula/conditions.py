"""What it takes for a formula to be defined, differentiable or continuous, and the laws of negation.

A statement is true, false or undefined. A relation is undefined where a side is, with one exception: the comparison of
a bare limit, integral or the like with oo or -oo speaks of divergence, and is always true or false.
"""

from collections.abc import Callable, Collection
from functools import lru_cache

from pointnull_sym.formula.calculus import domain, only_in_ends, rational, smooth_domain
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.draws import indices_of, law_in, outcome_of
from pointnull_sym.formula.operators import ACCUMULATIONS
from pointnull_sym.formula.tree import (
    BINDERS,
    CALCULUS,
    FALSE,
    OO,
    QUANTIFIERS,
    RELATIONS,
    TRUE,
    Formula,
    all_of,
    ascending,
    branches,
    fresh,
    infinity,
    node,
    num,
    sym,
)
from pointnull_sym.functions import FUNCTIONS

OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
CONVERSE = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
REAL_ONLY = ("Defined", "Continuous", "Derivative")  # these speak of terms whose parts are all real
DUAL = {"And": "Or", "Or": "And", "ForAll": "Exists", "Exists": "ForAll", "True": "False", "False": "True"}


def equal(left: Formula, right: Formula | int) -> Formula:
    return node("==", left, right)


def body_at(binder: Formula, point: Formula) -> Formula:
    return binder.body.subs({binder.variable.value: point})


def with_body(binder: Formula, body: Formula | int) -> Formula:
    return node(binder.op, body, binder.variable, *binder.ends)


def with_ends(binder: Formula, *ends: Formula | int) -> Formula:
    return node(binder.op, binder.body, binder.variable, *ends)


def may_diverge(term: Formula) -> bool:
    """A derivative is a real number or nothing, and so are a root and a finite sum."""
    return term.op in BINDERS and BINDERS[term.op].may_diverge and not is_finite_run(term)


def absorbed(term: Formula) -> list[Formula]:
    """The parts that could be infinite while the term has a real value in the extended reals, as B is in 1/B."""
    if term.op in REAL_ONLY:
        return []
    is_power = term.op == "pow" and (rational(term.args[1]) or 0) > 0
    is_growing = is_power or term.op in ("neg", "div", "log", "sqrt", "Abs", "Limit", *ACCUMULATIONS)
    found = []
    for place, arg in enumerate(term.args):
        if term.op in ("add", "mul") or (is_growing and place == 0) or (term.op == "Piecewise" and place % 2 == 0):
            found += absorbed(arg)
        else:
            found += filter(may_diverge, arg.walk())
    return found


def has_infinite_side(statement: Formula) -> bool:
    return statement.op in RELATIONS and any(map(infinity, statement.args))


def against_infinity(statement: Formula) -> bool:
    """Whether this compares a limit, an integral or the like with oo or -oo. That is never undefined."""
    return has_infinite_side(statement) and any(side.op in CALCULUS for side in statement.args)


def says_finite(statement: Formula, beside: Collection[Formula]) -> bool:
    """B < oo is how one assumes that B is finite. B > -oo leaves it free to be oo, unless that stands beside it."""
    if statement.op not in ("<", ">"):
        return False
    small, large = ascending(statement)
    return infinity(large) > 0 or (
        infinity(small) < 0 and (node("<", large, OO) in beside or node(">", OO, large) in beside)
    )


def is_never_undefined(formula: Formula) -> bool:
    """Whether this is a statement that is true or false even where its terms have no value."""
    return formula.op in ("Defined", "Continuous") or against_infinity(formula)


def is_divergence(statement: Formula) -> bool:
    return statement.op == "==" and against_infinity(statement)


def _in_terms_of_divergence(comparison: Formula) -> Formula:
    """B == oo says that B diverges to oo. B < oo says that it has a value or diverges to -oo, and B > oo is false."""
    (binder, end), relation = comparison.args, comparison.op
    if infinity(binder):
        binder, end, relation = end, binder, CONVERSE[relation]
    if relation == "!=":
        return node("Not", equal(binder, end))
    if infinity(end) > 0:
        short_of_end, other_end = ("<", "<="), -OO
    else:
        short_of_end, other_end = (">", ">="), OO
    ways = []
    if relation in short_of_end:
        ways += [node("Defined", binder), equal(binder, other_end)]
    if relation in ("<=", ">="):
        ways.append(equal(binder, end))
    return node("Or", *ways)


@lru_cache(maxsize=8192)
def unfolded(statement: Formula) -> Formula:
    """A statement with the same truth value at each point, with Not, Implies, Equivalent or Defined moved inwards."""
    if against_infinity(statement) and statement.op != "==":
        return _in_terms_of_divergence(statement)
    match statement:
        case Formula("Implies", (premise, conclusion)):
            return node("Or", node("Not", premise), conclusion)
        case Formula("Equivalent", (left, right)):
            return node("And", node("Implies", left, right), node("Implies", right, left))
        case Formula("Defined", (inner,)):
            return defined(inner)
        case Formula("Not", (inner,)):
            return _negation(inner)
    return statement


def _negation(statement: Formula) -> Formula:
    """De Morgan's laws, and the opposite of a relation between real numbers."""
    op = statement.op
    if op == "Not":
        return statement.args[0]
    if op in RELATIONS and not against_infinity(statement):
        return node(OPPOSITE[op], *statement.args)
    if op in QUANTIFIERS:
        return node(DUAL[op], node("Not", statement.body), statement.variable)
    if op in DUAL:
        return node(DUAL[op], *(node("Not", arg) for arg in statement.args))
    return node("Not", unfolded(statement))


def _guarded(piecewise: Formula, tests: list[Formula], values: list[Formula]) -> Formula:
    """What is asked of each condition up to the first true one, and of that one's value."""
    rest = FALSE
    for (_, test), of_test, of_value in reversed(list(zip(branches(piecewise), tests, values, strict=True))):
        if test == TRUE:
            rest = of_value
        elif not (of_test == of_value == rest == TRUE):
            rest = all_of([of_test, node("Or", all_of([test, of_value]), all_of([node("Not", test), rest]))])
    return rest


@lru_cache(maxsize=8192)
def defined(formula: Formula) -> Formula:
    """A statement that is true where the formula has a value, and false everywhere else."""
    op, args = formula.op, formula.args
    if is_never_undefined(formula):
        return TRUE
    if op == "oo":
        return FALSE
    if op in RELATIONS:
        return all_of(defined(side) for side in args if not infinity(side))
    if op in QUANTIFIERS:
        has_value = defined(formula.body)
        if has_value == TRUE:
            return TRUE
        # One example settles Exists, and one counterexample ForAll, whatever becomes of the other points.
        settles = formula.body if op == "Exists" else node("Not", formula.body)
        somewhere = node("Exists", all_of([has_value, settles]), formula.variable)
        return node("Or", node("ForAll", has_value, formula.variable), somewhere)
    if op in BINDERS:
        return node("Defined", formula)
    if op == "Draw":
        parts = all_of([defined(outcome_of(formula)), *map(defined, indices_of(formula)), defined(law_in(formula))])
        return all_of([parts, domain(formula)])
    if op == "law":
        return all_of(defined(arg) for arg in args if not infinity(arg))
    if op == "Piecewise":
        values, tests = zip(*branches(formula), strict=True)
        return _guarded(formula, list(map(defined, tests)), list(map(defined, values)))
    parts = all_of([*map(defined, args), domain(formula)])
    if op in ("And", "Or", "Implies") and parts != TRUE:
        return node("Or", parts, *(all_of([defined(each), each]) for each in _settling(formula)))
    return parts


def _settling(connective: Formula) -> list[Formula]:
    """Statements of which any one, if true, settles a connective, whatever becomes of its other operands."""
    if connective.op == "And":
        return [node("Not", part) for part in connective.args]
    if connective.op == "Implies":
        premise, conclusion = connective.args
        return [node("Not", premise), conclusion]
    return list(connective.args)


@lru_cache(maxsize=8192)
def regular(formula: Formula, x: str, *, corners: bool = False) -> Formula:
    """A condition on x under which a term is differentiable by the usual rules, or a statement is locally constant.

    With `corners` it is a condition for continuity alone. Where it holds, it holds in a neighbourhood too.
    """
    op, args = formula.op, formula.args
    if x not in formula.symbols:
        return defined(formula)
    if op == "Piecewise":
        values, tests = zip(*branches(formula), strict=True)
        constant = [regular(test, x, corners=True) for test in tests]
        return _guarded(formula, constant, [regular(value, x, corners=corners) for value in values])
    if op == "Integral" and only_in_ends(formula, x):
        # The fundamental theorem: the integral exists, and its integrand is continuous near each end that moves.
        u = fresh("u", [formula])
        body = body_at(formula, u)
        moving = [end for end in formula.ends if x in end.symbols]
        near = [regular(body, u.value, corners=True).subs({u.value: end}) for end in moving]
        return all_of([*(regular(end, x, corners=corners) for end in moving), node("Defined", formula), *near])
    if is_finite_run(formula) and not any(x in end.symbols for end in formula.ends):
        return _regular_termwise(formula, x, corners)
    if op in BINDERS or op in ("integer", "Defined", "Draw") or (op == "call" and (len(args) > 1 or not corners)):
        return FALSE
    parts = [regular(arg, x, corners=corners) for arg in args]
    if op == "call":  # an arbitrary function must be known to be continuous everywhere
        u = sym("u")
        parts.append(node("ForAll", node("Continuous", Formula("call", (u,), formula.value), u, u), u))
    elif op in RELATIONS:  # continuous sides that differ keep their order nearby
        parts.append(node("!=", *args))
    elif not (corners and op in FUNCTIONS and FUNCTIONS[op].has_breaks and FUNCTIONS[op].continuous):
        parts.append(smooth_domain(formula, x))
    return all_of(parts)


def _regular_termwise(run: Formula, x: str, corners: bool) -> Formula:
    """That each term of a finite sum or product is regular. A product is differentiated by dividing by its factors."""
    each = regular(run.body, x, corners=corners)
    if run.op == "Product" and not corners:
        each = all_of([each, node("!=", run.body, 0)])
    return node("Defined", node("Sum", node("Piecewise", 0, each), run.variable, *run.ends))


def between(low: Formula, x: Formula, high: Formula, relation: str = "<") -> list[Formula]:
    """That x lies in a range, leaving out what its infinite ends make needless."""
    bounds = []
    if infinity(low) >= 0:
        bounds.append(node(relation, low, x))
    if infinity(high) <= 0:
        bounds.append(node(relation, x, high))
    return bounds


def in_range(binder: Formula, x: Formula) -> list[Formula]:
    """That x is one of the values that a binder's variable takes."""
    if BINDERS[binder.op].discrete:
        return [node("integer", x), *between(binder.low, x, binder.high, "<=")]
    return between(binder.low, x, binder.high) if BINDERS[binder.op].shape == "range" else []


def term_by_term(run: Formula, low: int, high: int, change: Callable[[Formula], Formula]) -> Formula:
    """A sum or a product written out from one index to another, with each term changed."""
    return node(BINDERS[run.op].operation, *(change(body_at(run, num(at))) for at in range(low, high + 1)))


@lru_cache(maxsize=8192)
def canonical(formula: Formula) -> Formula:
    """One form for all renamings of bound symbols: each is named by the number of binders in its body."""
    formula = formula.map(canonical)
    if formula.op not in BINDERS:
        return formula
    bound = sym(f"#{sum(part.op in BINDERS for part in formula.body.walk())}")
    return Formula(formula.op, (body_at(formula, bound), bound, *formula.ends))
