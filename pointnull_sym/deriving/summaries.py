"""A moment or a probability given a sample, such as E(theta | x): that of the parameter under its posterior."""

from collections.abc import Iterator
from dataclasses import replace

from pointnull_sym.deriving.conditions import random_names
from pointnull_sym.deriving.posteriors import posterior_of, with_sizes
from pointnull_sym.deriving.results import Derived
from pointnull_sym.deriving.terms import closed_form_of
from pointnull_sym.errors import InputError
from pointnull_sym.formula.moments import conditions_of, has_probability, operands_of
from pointnull_sym.formula.operators import MOMENTS, stem_of
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.kernel.proofs import Given, extended


def is_summary(term: Formula, given: Given) -> bool:
    samples = {sym(stem) for head in random_names(given) if (stem := stem_of(head)) and stem != head}
    return term.op in MOMENTS and not samples.isdisjoint(conditions_of(term))


def summary_of(term: Formula, given: Given, seconds: float) -> Iterator[Derived]:
    """The result, and then the same with its derivation in full."""
    plain = node(term.op, *operands_of(term))
    random = sorted({part.value for part in plain.walk() if part.op in ("sym", "call")} & random_names(given))
    if len(random) != 1 or any(map(has_probability, plain.args)):
        raise InputError(f"before the bar of {term!s} must stand a function of one parameter")
    if any(each.op != "sym" for each in conditions_of(term)):
        raise InputError(f"after the bar of {term!s}, a sample may stand only with other names")
    parameter = sym(random[0])
    taken = tuple(map(sym, plain.symbols - {"n"}))  # the N of E(N*theta | x) is not the size of x unless that is said
    *_, posterior = posterior_of(parameter, conditions_of(term), given, seconds / 2, taken)
    if posterior.result is None:
        yield Derived(term, "unknown", conditions=given, reason=posterior.reason)
        return
    of_data = (
        each for each in posterior.conditions if not has_probability(each) and parameter.value not in each.symbols
    )
    assert posterior.joint is not None
    known = with_sizes(extended((node("~", parameter, posterior.result),), *of_data), posterior.joint)
    for found in closed_form_of(plain, known, seconds / 2):
        yield replace(
            found,
            subject=term,
            posterior=replace(posterior, proofs={}),
            conditions=extended(posterior.conditions, *found.added),
            added=extended(posterior.added, *found.added),
            proofs={f"posterior-{name}": each for name, each in posterior.proofs.items()} | found.proofs,
        )
