"""The single peak of a location family, proved for every statistic and every df. The kernel replays each proof.

The prover finds the steps about formulas. It is led through the two uses of the mean value theorem.
"""

from itertools import product

import pytest

from pointnull_sym import prove
from pointnull_sym.bayes.evidence.location import PEAKS, RISING, K, T, standardised
from pointnull_sym.formula.calculus import ZERO, derivative
from pointnull_sym.formula.conditions import equal
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import node, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.kernel.replay import Replay
from pointnull_sym.kernel.rules.ranges import opened
from pointnull_sym.proof.tactics.lemmas import Lemmas, assuming
from pointnull_sym.proof.tactics.memory import forget
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.tactics.terms import calculus_in

A, B, U = sym("a"), sym("b"), sym("u")


def at(term, k):
    return term.subs({"k": k})


def is_hump(term):
    """For 0 < a < b: once it has ceased to be positive, it is negative."""
    return node("Or", at(term, A) > 0, at(term, B) < 0)


class Family:
    def __init__(self, name):
        forget()
        law, self.search = standardised(name), new_search(1)
        f = law.at(law.family.density, x=sym("x"))
        slope = derivative(f, "x")
        self.s, self.r = read(RISING[name]), node("log", slope.subs({"x": T - K}) / slope.subs({"x": T + K}))
        self.g = (f.subs({"x": T + K}) + f.subs({"x": T - K})) / 2
        self.h = K * self.g - node("Integral", at(self.g, U), U, 0, K)  # k**2 times the slope of the mean
        self.given = (T > 0, sym("df") > 0) if name == "StudentT" else (T > 0,)

    def fact(self, claim, *conditions):
        return self.search.prove((*self.given, *conditions), claim)

    def instance(self, given, theorem, **values):
        return self.search.instance(given, theorem, values, {})

    def by_logic(self, given, claim, theorems):
        """From the order of the terms alone: a symbol stands for each side of a relation."""
        names = {}

        def general(formula):
            if formula.is_statement:
                return formula.map(general)
            return names.setdefault(formula, sym(f"c{len(names)}")) if formula.args else formula

        known = assuming(given, theorems)
        lemma = self.search.prove(tuple(map(general, known)), general(claim))
        values = {name.value: term for term, name in names.items()}
        return Lemmas(self.search, given, theorems).discharged(self.search.instance(known, lemma, values, {}))

    def same_sign(self, given, term, other, points, *conditions):
        """That the other is positive or negative at each point if the term is, where k meets the conditions."""
        facts = [self.fact(node("Implies", node(op, term, 0), node(op, other, 0)), *conditions) for op in "<>"]
        return [self.instance(given, fact, k=point) for fact in facts for point in points]

    def with_integrals(self, given, term, points):
        """That the term's integrals exist at the points, which spares the prover a search for their values."""
        lemmas = Lemmas(self.search, given)
        for integral, point in product(calculus_in(term), points):
            lemmas.apply(rules.converges, at(integral, point), None)
        return lemmas

    def moved(self, given, term, rate, ends, relation, reasons):
        """By the mean value theorem. `reasons` gives theorems from which the rate has that sign at a point between."""
        _, u, inside = opened(given, node("Sup", term, K, *ends))
        there, slope = extended(given, *inside), node("Derivative", term, K, u)
        within = self.with_integrals(there, term, [u])
        within.apply(rules.differentiate, slope)
        signed = self.by_logic(
            there, node(relation, slope, 0), [within.algebra(equal(slope, at(rate, u))), *reasons(there, u)]
        )
        return self.search.by(given, rules.mean_value, term, K, ends, relation, (True, True), ready=[signed])

    def hump_from_slope(self, term, rate, theorem):
        """A function that starts at 0, and whose slope is a hump, is a hump."""
        lemmas = self.with_integrals(theorem.goal.given, term, (ZERO, A, B))
        given, cases = lemmas.known, (at(rate, A) > 0, at(rate, A) <= 0)
        rising, falling = (extended(given, case) for case in cases)
        up = self.moved(rising, term, rate, (ZERO, A), ">", lambda there, u: [self.instance(there, theorem, a=u, b=A)])
        down = self.moved(falling, term, rate, (A, B), "<", lambda there, u: [self.instance(there, theorem, b=u)])
        positive = self.by_logic(rising, at(term, A) > 0, [up, self.fact(equal(at(term, ZERO), 0))])
        ready = [
            self.search.by(rising, rules.disjunction, is_hump(term), 0, ready=[positive]),
            self.by_logic(falling, is_hump(term), [down]),
        ]
        return lemmas.discharged(self.search.by(given, rules.cases, is_hump(term), cases, ready=ready))


def assert_replays(proof, given, claim):
    assert not Replay().proof(proof, Goal(given, claim))


@pytest.mark.parametrize("name", [name for name in RISING if name != "Laplace"])
def test_the_slopes_of_both_bounds_change_sign_at_most_once(name):
    family = Family(name)
    search, s, r, inside = family.search, family.s, family.r, (K > 0, K < T)
    r_slope, g_slope = derivative(r, "k"), derivative(family.g, "k")
    s_falls = family.fact(at(s, B) < at(s, A), A >= 0, A < B, B < T)
    given = (*family.given, A > 0, A < B)
    near, far = (*given, B < T), (*given, B >= T)

    of_s = [family.instance(near, s_falls), *family.same_sign(near, s, r_slope, (A, B), *inside)]
    of_r = family.hump_from_slope(r, r_slope, family.by_logic(near, is_hump(r_slope), of_s))
    beyond = family.fact(g_slope < 0, K >= T)
    ready = [
        family.by_logic(near, is_hump(g_slope), [of_r, *family.same_sign(near, r, g_slope, (A, B), *inside)]),
        family.by_logic(far, is_hump(g_slope), [family.instance(far, beyond, k=B)]),
    ]
    of_g = search.by(given, rules.cases, is_hump(g_slope), (B < T, B >= T), ready=ready)
    assert_replays(of_g, given, is_hump(g_slope))
    of_slope = [of_g, *family.same_sign(given, g_slope, K * g_slope, (A, B), K > 0)]
    of_h = family.hump_from_slope(family.h, K * g_slope, family.by_logic(given, is_hump(K * g_slope), of_slope))
    assert_replays(of_h, given, is_hump(family.h))

    def r_falls(there, u):
        return [family.instance(there, s_falls, a=ZERO, b=u), *family.same_sign(there, s, r_slope, [u], *inside)]

    flat = (*family.given, at(s, ZERO) <= 0, B > 0, B < T)  # then g has no peak: it falls before t, as it does beyond
    known = [family.moved(flat, r, r_slope, (ZERO, B), "<", r_falls), family.fact(equal(at(r, ZERO), 0))]
    known += family.same_sign(flat, r, g_slope, [B], *inside)
    assert_replays(family.by_logic(flat, at(g_slope, B) < 0, known), flat, at(g_slope, B) < 0)


def test_the_laplace_bounds_rise_up_to_the_kink_and_turn_once():
    family = Family("Laplace")
    g_slope, h_slope = (node("Derivative", each, K, K) for each in (family.g, family.h))
    for claim, given in (g_slope > 0, "0 < k < t"), (family.h > 0, "0 < k <= t"):
        assert prove(claim, given).verdict == "proved", claim
    for claim in g_slope < 0, h_slope < 0:
        assert prove(claim, "0 < t < k").verdict == "proved", claim


def test_the_cauchy_peak_is_stationary():
    law, peak = standardised("Cauchy"), read(PEAKS["Cauchy"])
    g = law.at(law.family.density, x=T + K) + law.at(law.family.density, x=T - K)
    assert prove(node("==", node("Derivative", g, K, peak), 0), ["t > 0", peak > 0]).verdict == "proved"
