"""The limit of a sequence, in terms of the tree's limit, whose variable is real."""

from pointnull_sym.formula.calculus import factors_of
from pointnull_sym.formula.operators import DISCRETE, is_sequence
from pointnull_sym.formula.tree import TRUE, Formula, node
from pointnull_sym.functions import PERIODIC


def sequence_limit(limit: Formula) -> Formula:
    """The limit at infinity along the integers.

    Where the term has a natural value between the integers, its real limit is easier to find, and settles the
    sequence's. Otherwise the term is held constant between them.
    """
    n = limit.variable

    def at_integers(part: Formula) -> Formula:
        return TRUE if part == node("integer", n) else part.map(at_integers) if n.value in part.symbols else part

    body = at_integers(limit.body)
    if any(_depends_on_wholeness(part, n.value) for part in body.walk()):
        body = body.subs({n.value: node("floor", n)})
    return node("Limit", body, n, limit.point)


def _depends_on_wholeness(part: Formula, n: str) -> bool:
    if part.op in DISCRETE:
        return any(n in end.symbols for end in part.ends)
    if part.op == "pow":
        return n in part.args[1].symbols and any(each.op == "neg" for each, _ in factors_of(part.args[0]))
    if part.op in PERIODIC:  # but not those of x/n
        angle = part.args[0]
        return n in (angle.args[0] if angle.op == "div" else angle).symbols
    is_arbitrary = part.op == "call" and not is_sequence(part.value)  # an index is rounded by language/limits.py
    return (is_arbitrary or part.op in ("floor", "ceiling", "integer")) and n in part.symbols
