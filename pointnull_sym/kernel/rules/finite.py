"""The rules for finite sums and products, and induction.

Such a sum has a value where its ends are integers and each term has a value. It is 0, and a product 1, if it is empty.
"""

from collections.abc import Sequence
from typing import Literal

from pointnull_sym.formula.conditions import between, body_at, equal, in_range, with_body
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.tree import Formula, all_of, fresh, node, num
from pointnull_sym.kernel.premises import Expression, Premises, Statement, Variable, check
from pointnull_sym.kernel.rules.ranges import need_range, opened

Order = Literal["==", "<", "<=", ">", ">="]
Parts = Sequence[tuple[Expression, Expression]]  # each is a constant, and a body in the binder's variable


def length(run: Formula) -> Formula:
    """The number of terms, unless that is negative."""
    return run.high if run.low == num(1) else run.high - run.low + 1


def _is_finite_sum(term: Formula) -> bool:
    return term.op == "Sum" and is_finite_run(term)


def _integers(*terms: Formula) -> Formula:
    return all_of(node("integer", each) for each in terms)


def finite(need: Premises, run: Expression) -> Formula:
    """A sum or a product between integers has a value if each of its terms has."""
    check(is_finite_run(run))
    body, _, inside = opened(need.given, run)
    need(_integers(*run.ends))
    need(node("Defined", body), *inside)
    return node("Defined", run)


def termwise(need: Premises, total: Expression, relation: Order, constant: Expression, parts: Parts) -> Formula:
    """A finite sum is linear and keeps order: if each term is at most c + a*f(k) + b*g(k), then the sum of n terms is
    at most n*c + a*Sum(f) + b*Sum(g). The same holds of the other relations, and of the strict ones if n > 0.
    """
    check(_is_finite_sum(total))
    if relation in ("<", ">"):
        need_range(need, total, "<")
    elif constant != num(0):
        need_range(need, total, "<=")
    else:
        need(_integers(*total.ends))
    need(node("Defined", node("add", constant, *(factor for factor, _ in parts))))
    pieces = [(factor, with_body(total, body)) for factor, body in parts]
    sums = [factor * piece for factor, piece in pieces]
    body, u, inside = opened(need.given, total, constant, *sums)
    bound = node("add", constant, *(factor * body_at(piece, u) for factor, piece in pieces))
    need(node(relation, body, bound), *inside)
    if constant != num(0):
        sums.insert(0, length(total) * constant)
    return node(relation, total, node("add", *sums))


def factorwise(
    need: Premises, product: Expression, constant: Expression, exponent: Expression, parts: Parts
) -> Formula:
    """If each factor is c * exp(g(k)) * f(k)**m, with m an integer, then the product of n factors is
    c**n * exp(Sum(g)) * Product(f)**m. There may be several such f. `exponent` is g, in the product's variable.
    """
    check(product.op == "Product" and is_finite_run(product))
    if constant != num(1):
        need_range(need, product, "<=")
    else:
        need(_integers(*product.ends))
    need(all_of([node("Defined", constant), _integers(*(power for power, _ in parts))]))
    logarithm = node("Sum", exponent, product.variable, *product.ends)
    pieces = [(power, with_body(product, body)) for power, body in parts]
    powers = [piece**power for power, piece in pieces]
    body, u, inside = opened(need.given, product, constant, logarithm, *powers)
    factors = (body_at(piece, u) ** power for power, piece in pieces)
    need(equal(body, node("mul", constant, node("exp", body_at(logarithm, u)), *factors)), *inside)
    if exponent != num(0):
        powers.insert(0, node("exp", logarithm))
    if constant != num(1):
        powers.insert(0, constant ** length(product))
    return equal(product, node("mul", *powers))


def one_term(need: Premises, total: Expression, index: Expression, relation: Literal["==", "<=", ">="]) -> Formula:
    """A finite sum is at least one of its terms if no other is negative, at most if none is positive, or both."""
    check(_is_finite_sum(total))
    need(node("Defined", total))
    need(all_of(in_range(total, index)))
    body, u, inside = opened(need.given, total, index)
    need(node(relation, body, 0), *inside, node("!=", u, index))
    return node(relation, total, body_at(total, index))


def reflect(need: Premises, run: Expression, about: Expression) -> Formula:
    """A finite sum or product may be taken backwards, with c - k for k, where c is an integer."""
    check(is_finite_run(run))
    need(node("integer", about))
    need(node("Defined", run))
    u = fresh(run.variable.value, [run, about])
    return equal(run, node(run.op, body_at(run, about - u), u, about - run.high, about - run.low))


def exchange(need: Premises, total: Expression, swapped: Expression) -> Formula:
    """Two finite double sums that exist are equal if they add the same terms, one by rows and the other by columns."""
    check(all(_is_finite_sum(each) and _is_finite_sum(each.body) for each in (total, swapped)))
    need(all_of([node("Defined", total), node("Defined", swapped)]))
    row, i, rows = opened(need.given, total, swapped)
    j = fresh(row.variable.value, [total, swapped, i, *need.given])
    column = body_at(swapped, j)
    by_rows = all_of([*rows, *in_range(row, j)])
    by_columns = all_of([*between(swapped.low, j, swapped.high, "<="), *between(column.low, i, column.high, "<=")])
    need(node("Equivalent", by_rows, by_columns), _integers(i, j))
    need(equal(body_at(row, j), body_at(column, i)), by_rows)
    return equal(total, swapped)


def induction(need: Premises, claim: Statement, n: Variable, start: Expression, end: Expression) -> Formula:
    """What holds at one integer, and passes from each to the next as far as a later one, holds at that one."""
    need(all_of([_integers(start, end), start <= end]))
    need(claim.subs({n.value: start}))
    u = fresh(n.value, [claim, start, end, *need.given])
    need(claim.subs({n.value: u + 1}), node("integer", u), start <= u, u + 1 <= end, claim.subs({n.value: u}))
    return claim.subs({n.value: end})
