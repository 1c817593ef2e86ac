"""Lines of a derivation that only rearrange integrals and sums, proved with the work that a manuscript's link gets."""

import pytest

from pointnull_sym.formula.tree import node
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.proof.decide import judge
from pointnull_sym.proof.tactics.terms import calculus_in

SECONDS = 2  # of counted work
LINE, HALF = "(x, -oo, oo)", "(x, 0, oo)"
POSITIVE = ["ForAll(x, f(x) > 0)", "ForAll(x, g(x) > 0)"]


def verdict(claim, given=()):
    """Each integral and sum is assumed to exist."""
    goal = goal_of(claim, given, functions={"f": 1, "g": 1})
    exist = (node("Defined", each) for each in calculus_in(goal.claim))
    return judge(Goal(extended(goal.given, *exist), goal.claim), SECONDS, 6).verdict


@pytest.mark.parametrize(
    ("left", "right", "slip", "given"),
    [
        (f"Integral((a*x + b)*f(x), {LINE})", f"a*Integral(x*f(x), {LINE}) + b*Integral(f(x), {LINE})", ("b*", ""), []),
        (
            f"Integral(g(x)*log(f(x)/g(x)), {LINE})",
            f"-Integral(g(x)*log(g(x)/f(x)), {LINE})",
            ("-Integral", "Integral"),
            POSITIVE,
        ),
        (
            f"Integral(Abs(x - d)*f(x), {LINE})",
            "Integral((d - x)*f(x), (x, -oo, d)) + Integral((x - d)*f(x), (x, d, oo))",
            ("(d - x)", "(x - d)"),
            [],
        ),
        ("Integral(f(t**2)*2*t, (t, 0, oo))", f"Integral(f(x), {HALF})", ("f(x)", "2*f(x)"), []),
        ("Sum(f(k - 1), (k, 1, oo))", f"Sum(f(x), {HALF})", ("0", "1"), []),
        (f"Sum(x*f(x), {HALF})", "Sum(x*f(x), (x, 1, oo))", ("1", "2"), []),
        (
            f"Integral(x**(-3/2)*exp(t*x - (a - c*x)**2/(2*x)), {HALF})",
            f"exp(a*c)*Integral(x**(-3/2)*exp((t - c**2/2)*x - a**2/(2*x)), {HALF})",
            ("a*c", "-a*c"),
            [],
        ),
        # What is assumed to exist needs no further condition on its parameters.
        ("Sum(q**k, (k, 0, oo))", "1/(1 - q)", ("1/", "q/"), ["q > 0"]),
        (f"Integral(x*r*exp(-r*x), {HALF})", "1/r", ("1/", "2/"), ["r != 0"]),
    ],
)
def test_a_step_is_proved_and_its_slip_is_not(left, right, slip, given):
    assert verdict(f"{left} == {right}", given) == "proved"
    assert verdict(f"{left} == {right.replace(*slip)}", given) != "proved"


def test_an_integral_that_may_diverge_does_not_cancel():
    claim = f"Integral(2*exp(-r*x), {HALF}) - 2*Integral(exp(-r*x), {HALF}) == 0"
    assert judge(goal_of(claim), SECONDS, 6).verdict != "proved"
    assert judge(goal_of(claim, "r > 0"), SECONDS, 6).verdict == "proved"


def test_series_of_series_are_compared_without_going_in_a_circle():
    inner = "Sum(f(k)*g(k + {}), (k, 0, oo))"
    claim = f"Sum(f(j)*{inner.format('j')}, (j, 0, oo)) == Sum(g(j)*{inner.format('2*j')}, (j, 0, oo))"
    assert verdict(claim) != "proved"
