"""Two ways to show that a gap is positive: by squaring its roots away, and by the recurrence of the gamma function."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import prod

from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, Formula, conjuncts, fresh, has_binder, node, num, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.samples import plausible
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.calculus import closed, value
from pointnull_sym.proof.tactics.hypergeometric import shifted
from pointnull_sym.proof.tactics.lemmas import assuming
from pointnull_sym.proof.tactics.linear import nested
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import coefficients
from pointnull_sym.proof.tactics.writing import as_formula

RECURRENT = ("gamma", "digamma", "trigamma", "polygamma")


def by_squaring(search: Search, given: Given, claim: Formula, gap: Ratio, op: str) -> Iterator[Attempt]:
    """Of a plain part and a multiple of square roots, the one that is not negative has the greater square."""
    arithmetic = arithmetic_of(given)
    roots = [atom for atom in gap.atoms if atom.kind == ("root", 2) and atom.formula.symbols]
    if not roots:
        return
    plain = coefficients(gap, roots[0])[0]
    factor = (gap - plain) / prod((atom.value for atom in roots), start=arithmetic.ratio(1))
    if plain.is_zero or any(atom is root for atom in (*plain.atoms, *factor.atoms) for root in roots):
        return

    def squared(large: Ratio, other: Ratio) -> Proof:
        conditions = tuple(conjuncts(template(f"And(a >= 0, d == a**2 - b**2, d {op} 0)")))
        general = search.by(conditions, rules.arithmetic, template(f"a + b {op} 0"), 100 * Z3_WORK)
        values = {"a": as_formula(large), "b": as_formula(other), "d": as_formula(large**2 - other**2)}
        return search.algebra(given, claim, [search.instance(given, general, values, {})])

    for large, other in ((gap - plain, plain), (plain, gap - plain)):
        if plausible(given, node("And", as_formula(large) >= 0, node(op, as_formula(large**2 - other**2), 0))):
            yield partial(squared, large, other)


def by_recurrence(
    search: Search, given: Given, claim: Formula, forms: list[Ratio], x: Formula, op: str
) -> Iterator[Attempt]:
    """A form that falls from x to x + 1, and does not end below 0, is positive. It has the sign of the claim's gap."""
    arithmetic = arithmetic_of(given)
    real = tuple(each for each in given if each != node("integer", x))
    for form in forms:
        with suppress(Stuck):
            if not any(atom.kind in RECURRENT for atom in nested(form, x)):
                continue
            fall = form - shifted(arithmetic, form, x, 1)
            if any(atom.kind in RECURRENT for atom in nested(fall, x)) or not plausible(
                real, node(op, as_formula(fall), 0)
            ):
                continue
            at_last = closed(search.but(effort=0), given, node("Limit", as_formula(form), x, OO))
            if not has_binder(at_last) and plausible(given, at_last >= 0):
                yield partial(_falling, search, given, claim, as_formula(form), x, real, node(op, as_formula(fall), 0))


def _falling(
    search: Search, given: Given, claim: Formula, form: Formula, x: Formula, real: Given, falls: Formula
) -> Proof:
    general, plain = search.prove(real, falls), search.but(effort=0)
    k = fresh("k", [claim, *given])
    total = node("Sum", falls.args[0].subs({x.value: x + k}), k, 0, OO)
    nothing = node("Sum", 0, k, 0, OO)
    known = [plain.by(given, rules.telescope, total, -form.subs({x.value: x + k})), value(plain, given, nothing)]
    known.append(value(plain, given, node("Limit", -form.subs({x.value: x + k}), k, OO)))
    with_them = assuming(given, known)
    _, u, inside = opened(with_them, nothing, total)
    there = extended(with_them, *inside)
    strict = falls.op == ">"
    term = plain.instance(there, general, {x.value: x + u}, {})
    term = plain.algebra(there, node("<" if strict else "<=", num(0), term.claim.args[0]), [term])
    known.append(plain.by(with_them, rules.comparison, nothing, total, strict, None, ready=[term]))
    positive = search.algebra(given, node(falls.op, form, 0), known)
    with suppress(Stuck):
        return search.algebra(given, claim, [positive])
    # The form is a logarithm.
    t = sym("t")
    rising = search.by((node(falls.op, t, 0),), rules.arithmetic, node(falls.op, node("exp", t), 1), 100 * Z3_WORK)
    above_one = search.by(given, rules.instance, *rising.goal, {"t": form}, {}, ready=[rising, positive])
    return search.algebra(given, claim, [above_one])
