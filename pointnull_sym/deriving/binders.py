"""A proposal for one integral, sum or other binder, where the prover can check an answer that it would not find."""

from contextlib import suppress

from pointnull_sym.formula.data import has_data
from pointnull_sym.formula.labels import has_any_law
from pointnull_sym.formula.tree import Formula
from pointnull_sym.kernel.proofs import Given, Stuck, extended
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.kernel.rules.solutions import SOLVERS
from pointnull_sym.proof.tactics import by_parameter, likelihoods
from pointnull_sym.proof.tactics.finite.reduction import Reduction
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.zeilberger import product_of


def proposed(search: Search, given: Given, binder: Formula) -> Formula:
    """A mean under any law may stay, since it may cancel."""
    if binder.op in SOLVERS and has_data(binder.body):
        return likelihoods.with_numbers(search, given, likelihoods.reduced(search, given, binder)).claim.args[1]
    if binder.op == "Product":
        return _product(search, given, binder)
    try:
        return likelihoods.value(search, given, binder).claim.args[1]
    except Stuck:
        if binder.op == "Mean" and has_any_law(binder):
            return binder
        with suppress(Stuck):
            return by_parameter.theorem(search, given, binder).claim.args[1]
        raise


def _product(search: Search, given: Given, product: Formula) -> Formula:
    """In gamma functions, if its factors are ratios of linear ones. Otherwise its logarithm may have a sum."""
    factor, k, inside = opened(given, product)
    try:
        return product_of(arithmetic_of(extended(given, *inside)), factor, k, product.low, product.high + 1)
    except Stuck:
        return Reduction(search, given).rewritten(product)
