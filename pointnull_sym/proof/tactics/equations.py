"""Equations that normal forms alone do not settle: by the claim's own answer, or by the laws of addition."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count
from math import lcm

from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.operators import LINEAR_BINDERS
from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import PI, Formula, conjuncts, fresh, has_binder, infinity, node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.calculus import through
from pointnull_sym.proof.tactics.integrals import by_primitive
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.series import by_partial_sum
from pointnull_sym.proof.tactics.terms import calculus_in, coefficients, exposed, is_arbitrary, is_equation, line_in
from pointnull_sym.proof.tactics.writing import as_formula

# Of a sum t of logarithms, or of arctangents: each shows that t is 0.
_TESTS = {"log": template("exp(t) == 1"), "atan": template("And(sin(t) == 0, -3 < t, t < 3)")}
_EXPONENT = Goal((template("s == exp(t)"),), template("t == log(s)"))


def from_answer(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Where an integral or a sum runs to a symbol, the value that is claimed for it is an antiderivative."""
    binders = calculus_in(claim)
    if claim.op != "==" or len(binders) != 1 or binders[0].op not in LINEAR_BINDERS or is_arbitrary(claim):
        return
    (binder,), x = binders, binders[0].variable
    for end, other, sign in ((binder.high, binder.low, 1), (binder.low, binder.high, -1)):
        for name in sorted(end.symbols - other.symbols - (binder.body.symbols - {x.value})):
            with suppress(Stuck):
                _, u, _ = opened(given, binder, claim)
                offset, rate = line_in(arithmetic_of(given), arithmetic_of(given).normal(end), sym(name))
                # A sum's antiderivative at k adds up the terms before k.
                place = u - 1 if binder.op == "Sum" and sign > 0 else u
                answer = sign * _claimed(given, claim, binder).subs({name: (place - offset.formula()) / rate.formula()})
                if x.value not in answer.symbols - {u.value}:
                    step = by_primitive if binder.op == "Integral" else by_partial_sum
                    primitive = neat(answer).subs({u.value: x})
                    yield partial(through, search, given, claim, partial(step, search, given, binder, primitive))


def _claimed(given: Given, claim: Formula, binder: Formula) -> Formula:
    """The value that an equation gives to the one binder in it."""
    for side, other in (claim.args, claim.args[::-1]):
        if side == binder and not infinity(other):
            return other
    unknown, arithmetic = fresh("y", [claim, *given]), arithmetic_of(given)
    gap = arithmetic.normal(replaced(claim.args[0] - claim.args[1], binder, unknown))
    offset, rate = line_in(arithmetic, gap, unknown)
    return as_formula(-offset / rate)


def by_logarithms(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """An assumption that gives an exponential a numerical value gives its exponent one too."""
    if has_binder(claim) or all(part.op != "log" for part in claim.walk()):
        return
    for equation in (each for each in given if is_equation(each) and not has_binder(each)):
        with suppress(Stuck):
            gap = arithmetic_of(given).normal(equation.args[0] - equation.args[1])
            for atom in (each for each in gap.atoms if each.kind == "exp" and each.formula.symbols):
                line = coefficients(gap, atom)
                level = (-line[0] / line[1]).constant if len(line) == 2 else None
                if level is not None and level > 0:
                    values = {"t": atom.formula.args[0], "s": num(level)}
                    if _EXPONENT.claim.subs(values) not in given:
                        exponent = search.instance(given, search(_EXPONENT), values, {})
                        yield partial(search.using, given, claim, [exponent])


def at_poles(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Where a function such as beta is written with gammas that may have poles, take that case apart."""
    for part in exposed(claim):
        if part.op in ("beta", "binomial"):
            try:
                arithmetic_of(given).normal(instance(FUNCTIONS[part.op], FUNCTIONS[part.op].equals, part.args))
            except Stuck as stuck:
                if stuck.needs is not None and not arithmetic_of(given).holds(node("Not", stuck.needs)):
                    yield partial(search.split, given, claim, (stuck.needs, node("Not", stuck.needs)))
                    return


def by_addition_laws(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """The logarithms in an equation may cancel as one logarithm, and its arctangents and pi as one angle."""
    if claim.op != "==" or has_binder(claim) or any(map(infinity, claim.args)):
        return
    with suppress(Stuck):
        gap = arithmetic_of(given).normal(claim.args[0] - claim.args[1])
        sums = {kind: total for kind in _TESTS if (total := _sum_of(gap, kind)) is not None}
        if sums and all(plausible(given, equal(total, 0)) for total in sums.values()):
            yield lambda: search.algebra(given, claim, [_vanishing(search, given, *each) for each in sums.items()])


def _sum_of(gap: Ratio, kind: str) -> Formula | None:
    """The part of a gap that is linear in the atoms of one kind, scaled to have whole weights, if there is one."""
    gap = gap.field.ratio(gap.top)  # it vanishes where the gap does, and has no atom in a denominator
    atoms = [atom for atom in gap.atoms if atom.kind == kind]
    if not atoms:
        return None
    atoms += [atom for atom in gap.atoms if kind == "atan" and atom.kind == PI]
    weights = [coefficients(gap, atom)[1] for atom in atoms]
    shares = [(weight / weights[0]).constant for weight in weights]
    found = [(atom, share) for atom, share in zip(atoms, shares, strict=True) if share is not None]
    scale = lcm(*(share.denominator for atom, share in found if atom.kind == kind))
    for atom, share in found:
        if atom.kind == PI:  # the sines of multiples of pi/4 and pi/6 are known
            scale *= next(k for k in count(1) if (k * scale * share).denominator in (1, 2, 3, 4, 6))
    return node("add", *(share * scale * atom.formula for atom, share in found)) if found[1:] else None


def _vanishing(search: Search, given: Given, kind: str, total: Formula) -> Proof:
    general = search.by(tuple(conjuncts(_TESTS[kind])), rules.arithmetic, template("t == 0"), 500 * Z3_WORK)
    return search.but(effort=0).instance(given, general, {"t": total}, {})
