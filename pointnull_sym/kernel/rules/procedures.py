"""The rules that call a decision procedure."""

from collections.abc import Mapping

from pointnull_sym.formula.tree import Formula, has_binder, node, sym
from pointnull_sym.kernel.premises import Count, Expression, Premises, Statement, check
from pointnull_sym.numeric.bisection import holds_on_box
from pointnull_sym.numeric.enclose import Truth, truth

MAX_BITS = 100_000


def arithmetic(need: Premises, claim: Statement, limit: Count) -> Formula:
    """A claim holds if its denial, the assumptions and the function table's facts have no real solution together.

    Terms are put in normal form, and Z3 decides the polynomial clauses. `limit` bounds its work on each question.
    """
    need.arithmetic.establish(claim, limit)
    return claim


def enclosure(need: Premises, claim: Statement, bits: Count) -> Formula:
    """A statement about constants holds if it does for all numbers in the balls that Arb finds for its terms."""
    check(not claim.symbols and 2 <= bits <= MAX_BITS)
    check(truth(claim, {}, bits) is Truth.TRUE, "the enclosures do not decide it")
    return claim


def boxes(need: Premises, claim: Statement, box: Mapping[str, tuple[Expression, Expression]], limit: Count) -> Formula:
    """A claim holds in a box if the box can be cut into parts, on each of which it holds or an assumption fails.

    The box has constant ends, and the assumptions must put each symbol of the claim inside it.
    """
    check(claim.symbols <= box.keys() and not has_binder(claim))
    for name, (low, high) in box.items():
        check(not low.symbols and not high.symbols)
        need(node("And", low <= sym(name), sym(name) <= high))
    inside = [each for each in need.given if each.symbols <= box.keys() and not has_binder(each)]
    check(holds_on_box(claim, inside, box, limit), "the enclosures do not decide it")
    return claim
