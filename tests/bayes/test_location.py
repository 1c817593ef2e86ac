"""The facts on which the single peak of a location family rests, proved for every statistic and every df."""

import pytest

from pointnull_sym import prove
from pointnull_sym.bayes.evidence.location import PEAKS, RISING, K, T, standardised
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import node, sym

X, J = sym("x"), sym("j")


def facts(family):
    law, s = standardised(family), read(RISING[family])
    f = law.at(law.family.density, x=X)
    slope = derivative(f, "x")
    r = node("log", slope.subs({"x": T - K}) / slope.subs({"x": T + K}))
    yield node("==", node("Derivative", f, X, X), slope), ["x > 0"]
    yield node("==", f, f.subs({"x": -X})), []
    yield slope < 0, ["x > 0"]
    yield s.subs({"k": J}) >= s, ["0 <= j < k < t"]
    for relation in ("<", "==", ">"):
        yield node("Implies", node(relation, s, 0), node(relation, node("Derivative", r, K, K), 0)), ["0 < k < t"]


@pytest.mark.parametrize("family", RISING)
def test_the_checker_proves_the_four_facts(family):
    for claim, given in facts(family):
        assert prove(claim, [*given, "df > 0"] if "df" in claim.symbols else given).verdict == "proved", claim


def test_the_cauchy_peak_is_stationary():
    law, peak = standardised("Cauchy"), read(PEAKS["Cauchy"])
    g = law.at(law.family.density, x=T + K) + law.at(law.family.density, x=T - K)
    assert prove(node("==", node("Derivative", g, K, peak), 0), ["t > 0", peak > 0]).verdict == "proved"
