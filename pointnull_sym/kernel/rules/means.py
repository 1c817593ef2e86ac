"""The rules that hold for a mean under any law. A mean is a Lebesgue integral: see formula/draws.py.

A body whose mean exists is defined almost surely, so a premise about one outcome may assume that it is defined there.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from pointnull_sym.formula.conditions import body_at, equal
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.draws import indices_of, outcome_of
from pointnull_sym.formula.tree import BINDERS, OO, Formula, fresh, node
from pointnull_sym.kernel.premises import Expression, Premises, Sign, check
from pointnull_sym.kernel.rules.ranges import opened

Parts = Sequence[tuple[Expression, Expression]]  # each a constant factor, and a body in the mean's variable


def mean_linearity(need: Premises, mean: Expression, constant: Expression, parts: Parts) -> Formula:
    """A mean is linear, where the mean of each part exists, and that of a constant is the constant."""
    check(mean.op == "Mean")
    means = [(factor, node("Mean", body, mean.variable)) for factor, body in parts]
    value = node("add", constant, *(factor * each for factor, each in means))
    body, u, _ = opened(need.given, mean, value)
    need(node("Defined", value))
    combination = node("add", constant, *(factor * body_at(each, u) for factor, each in means))
    need(equal(body, combination), *(node("Defined", body_at(each, u)) for _, each in means))
    return equal(mean, value)


def positive_mean(need: Premises, mean: Expression, strict: bool) -> Formula:
    """A mean that exists is not negative if its body never is. It is positive if its body always is."""
    check(mean.op == "Mean")
    relation = ">" if strict else ">="
    body, _, _ = opened(need.given, mean)
    need(node("Defined", mean))
    need(node(relation, body, 0), node("Defined", body))
    return node(relation, mean, 0)


def dominated(need: Premises, mean: Expression, constant: Expression, parts: Parts) -> Formula:
    """A measurable body has a mean if it is no larger than a constant plus the sizes of parts that have means."""
    check(mean.op == "Mean")
    check(_is_measurable(mean.body, mean.variable), "the body may not be measurable")
    means = [(factor, node("Mean", body, mean.variable)) for factor, body in parts]
    value = node("add", constant, *(factor * each for factor, each in means))
    body, u, _ = opened(need.given, mean, value)
    need(node("Defined", value))
    bound = node("add", constant, *(factor * node("Abs", body_at(each, u)) for factor, each in means))
    need(node("Abs", body) <= bound, *(node("Defined", body_at(each, u)) for _, each in means))
    return node("Defined", mean)


def infinite_mean(need: Premises, mean: Expression, sign: Sign) -> Formula:
    """The mean of a measurable body is oo exactly if it has no value while that of the body's negative part has one.

    It is likewise -oo, with the positive part.
    """
    check(mean.op == "Mean")
    check(_is_measurable(mean.body, mean.variable), "the body may not be measurable")
    other_part = node("Mean", node("Min" if sign > 0 else "Max", mean.body, 0), mean.variable)
    one_sided = node("And", node("Not", node("Defined", mean)), node("Defined", other_part))
    return node("Equivalent", equal(mean, OO if sign > 0 else -OO), one_sided)


def _is_measurable(term: Formula, w: Formula) -> bool:
    """Countable sums and products and integrals keep a function measurable. A quantifier or a supremum may not."""
    if w.value not in term.symbols:
        return True
    if term.op in BINDERS and term.op not in ("Sum", "Product", "Mean"):
        return False
    return all(_is_measurable(arg, w) for arg in term.args)


def mean_of_terms(need: Premises, mean: Expression) -> Formula:
    """The mean of a finite sum over a fixed range is the sum of the means, where those exist.

    The same holds of a product whose factors are independent, because every draw in them has the product's index.
    """
    check(mean.op == "Mean" and is_finite_run(mean.body) and mean.body.variable != mean.variable)
    run, w = mean.body, mean.variable
    check(not any(w.value in end.symbols for end in run.ends), "the range is random")
    if run.op == "Product":
        term, index, _ = opened(need.given, run, w)
        own = all(each.indices == (index,) for each in coordinates(term, w, [index, term]))
        check(own, "the factors may not be independent")
    value = node(run.op, node("Mean", run.body, w), run.variable, *run.ends)
    need(node("Defined", value))
    return equal(mean, value)


class Coordinate(NamedTuple):
    """Of a draw. Each symbol that was bound around it has a new name, of which `inside` says what is known."""

    label: str
    indices: tuple[Formula, ...]
    inside: tuple[Formula, ...] = ()


def coordinates(term: Formula, w: Formula, avoid: list[Formula]) -> Iterator[Coordinate]:
    """All that a term depends on at the outcome w. The new names are free in none of `avoid`, and are added to it."""
    if w.value not in term.symbols:
        return
    check(term != w, "the outcome stands outside a draw")
    others = term.args
    if term.op == "Draw" and outcome_of(term) == w:
        yield Coordinate(term.value, indices_of(term))
        others = term.args[1:]
    elif term.op in BINDERS:
        body, u, inside = opened((), term, w, *avoid)
        avoid.append(u)
        # An integral may run downwards, and its variable is then not between its ends in their order.
        fixed = tuple(each for each in inside if BINDERS[term.op].discrete and w.value not in each.symbols)
        yield from (each._replace(inside=(*fixed, *each.inside)) for each in coordinates(body, w, avoid))
        others = term.ends
    for arg in others:
        yield from coordinates(arg, w, avoid)


def need_independent(need: Premises, terms: Sequence[Formula], w: Formula) -> None:
    """No two of the terms depend on the same coordinate of the outcome."""
    avoid = [*need.given, *terms]
    found = [list(dict.fromkeys(coordinates(term, w, avoid))) for term in terms]
    for place, own in enumerate(found):
        for one, other in product(own, [each for earlier in found[:place] for each in earlier]):
            if one.label == other.label and len(one.indices) == len(other.indices):
                check(not any(w.value in each.symbols for each in (*one.indices, *other.indices)), "an index is random")
                differences = (node("!=", *pair) for pair in zip(one.indices, other.indices, strict=True))
                need(node("Or", *differences), *one.inside, *other.inside)


def independence(need: Premises, mean: Expression) -> Formula:
    """The mean of a product of independent factors is the product of their means, where those exist."""
    check(mean.op == "Mean" and mean.body.op == "mul")
    factors, w = mean.body.args, mean.variable
    need_independent(need, factors, w)
    value = node("mul", *(node("Mean", factor, w) for factor in factors))
    need(node("Defined", value))
    return equal(mean, value)


def iterated(mean: Formula, labels: Sequence[str]) -> Formula:
    """The mean over the draws with these labels first, and then over the others."""
    w = mean.variable
    inner = fresh(w.value, [w, *(part for part in mean.walk() if part.op == "sym")])

    def moved(term: Formula) -> Formula:
        if w.value not in term.symbols:
            return term
        check(term != w, "the outcome stands outside a draw")
        if term.op == "Draw" and outcome_of(term) == w:
            return Formula("Draw", (inner if term.value in labels else w, *map(moved, term.args[1:])), term.value)
        if term.op in BINDERS and term.variable == w:
            return node(term.op, term.body, w, *map(moved, term.ends))
        return term.map(moved)

    return node("Mean", node("Mean", moved(mean.body), inner), w)


def tower(need: Premises, mean: Expression, labels: Sequence[str], bound: Expression | None) -> Formula:
    """Fubini's theorem: a mean that exists may be taken over some coordinates first, and then over the others.

    By Tonelli's theorem it exists if the body is no larger than a `bound`, in the mean's variable, whose mean exists
    when it is taken in that way.
    """
    check(mean.op == "Mean")
    if bound is None:
        need(node("Defined", mean))
    else:
        upper = node("Mean", bound, mean.variable)
        check(_is_measurable(mean.body + bound, mean.variable), "the body may not be measurable")
        body, u, _ = opened(need.given, mean, upper)
        need(node("Abs", body) <= body_at(upper, u))
        need(node("Defined", iterated(upper, labels)))
    return equal(mean, iterated(mean, labels))
