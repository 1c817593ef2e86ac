"""Easy premises, proved from only the assumptions that bear on them.

Most premises say no more than that eps > 0, or that a term is defined. A step under fewer assumptions is quicker to
find and to replay, and serves again wherever those few hold.
"""

from functools import lru_cache

from pointnull_sym.formula.conditions import unfolded
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, conjuncts, has_binder
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.proofs import Given, Goal, Proof
from pointnull_sym.proof.tactics.memory import by_arithmetic
from pointnull_sym.proof.tactics.terms import bearing_on

LIMIT = 60_000  # of Z3's work


def side_condition(goal: Goal) -> Proof | None:
    """None says nothing: the goal may need more of its assumptions, or more than algebra."""
    given, claim = goal
    if claim in given or not claim.symbols:
        return None
    sources = {part: _source(part, given) for part in _parts(claim)}
    open_parts = [part for part, source in sources.items() if source is None]
    if not all(map(_is_plain, open_parts)):
        return None
    needed = {*sources.values(), *_bearing_on(open_parts, given)}
    fewer = tuple(each for each in given if each in needed)
    return by_arithmetic(Goal(fewer, claim), LIMIT) if fewer != given else None


@lru_cache(maxsize=4096)
def _parts(claim: Formula) -> tuple[Formula, ...]:
    """Its conjuncts, with each `Defined` written out as far as it can be."""
    parts: list[Formula] = []
    for part in conjuncts(claim):
        is_opened = part.op == "Defined" and unfolded(part) != part
        parts += _parts(unfolded(part)) if is_opened else [part]
    return tuple(parts)


def _source(part: Formula, given: Given) -> Formula | None:
    """The assumption that says it. To compare an integral with a number is to say that it is defined."""
    if part in given:
        return part
    if part.op != "Defined":
        return None
    return next((each for each in given if each.op in RELATIONS and part.args[0] in each.args), None)


def _is_plain(statement: Formula) -> bool:
    return not has_binder(statement) and not any(part.op in ("call", "Draw") for part in statement.walk())


@lru_cache(maxsize=4096)
def _opaque(formula: Formula) -> frozenset[Formula]:
    """Its outermost parts that are not rational in their operands."""
    is_root = formula.op == "pow" and not (formula.args[1].op == "num" and formula.args[1].value.denominator == 1)
    if is_root or formula.op in ("call", "Draw", *BINDERS) or formula.op in FUNCTIONS:
        return frozenset((formula,))
    return frozenset().union(*map(_opaque, formula.args))


def _bearing_on(statements: list[Formula], given: Given) -> Given:
    """The assumptions that shared symbols link to the statements, and that bring in no other function."""
    symbols = frozenset().union(*(each.symbols for each in statements))
    opaque = frozenset().union(*map(_opaque, statements))
    return bearing_on(symbols, [each for each in given if _opaque(each) <= opaque])
