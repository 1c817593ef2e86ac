"""Sums and products of data, which may stand in a closed form."""

from collections.abc import Iterator
from contextlib import suppress

from pointnull_sym.formula.conditions import with_body
from pointnull_sym.formula.data import has_data, is_entry, is_finite_run
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.proofs import Given, Stuck
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.proof.tactics.finite.reduction import Reduction
from pointnull_sym.proof.tactics.finite.summands import runs_in
from pointnull_sym.proof.tactics.search import Search


def is_statistic(term: Formula) -> bool:
    return is_finite_run(term) and has_data(term.body) and not is_random(term)


def regathered(search: Search, given: Given, term: Formula, source: Formula) -> Iterator[Formula]:
    """The term, and others in which its statistics are as a statistician would write them."""
    for form in (term, *_with_squares(search, given, term, source)):
        yield form
        if (multiplied := _with_products(form)) != form:
            yield multiplied


def _with_products(term: Formula) -> Formula:
    for run in (each for each in runs_in(term) if each.op == "Sum" and each.body.op == "log"):
        (factor,) = run.body.args
        if factor.op == "gamma" and (count := neat(factor.args[0] - 1)).op == "call":
            factor = node("factorial", count)
        term = replaced(term, run, node("log", node("Product", factor, run.variable, *run.ends)))
    return term


def _with_squares(search: Search, given: Given, term: Formula, source: Formula) -> Iterator[Formula]:
    """The term with Sum((x[i] - m)**2) in place of Sum(x[i]**2), for each residual x[i] - m in the source."""
    for whole in sums_of_squares(source, term):
        plain = with_body(whole, whole.body.args[0].args[0] ** 2)
        with suppress(Stuck):
            reduction = Reduction(search, given)
            primitive, expanded = reduction.rewritten(plain), reduction.rewritten(whole)
            if primitive in runs_in(term):
                yield replaced(term, primitive, whole - (expanded - primitive))


def sums_of_squares(source: Formula, term: Formula) -> Iterator[Formula]:
    """Of the residuals in the source, where they have no symbol that the term lacks."""
    for run in filter(is_finite_run, source.walk()):
        for residual in _residuals(run.body):
            if residual.symbols - run.variable.symbols <= term.symbols:
                yield node("Sum", residual**2, run.variable, *run.ends)


def _residuals(body: Formula) -> Iterator[Formula]:
    for part in body.walk():
        if part.op == "pdf" and part.args[0].value == "Normal" and is_entry(part.args[1]):
            yield part.args[1] - part.args[0].args[0]
        elif part.op == "add" and is_entry(part.args[0]):
            yield part
