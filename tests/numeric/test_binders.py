"""Integrals, sums and suprema against closed forms (model-labelled), mpmath, and identities on random formulas."""

import json
import random
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from flint import arb

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import OO, node, num, sym
from pointnull_sym.numeric.enclose import enclose, precision, scope_of
from pointnull_sym.numeric.ends.constants import ConstantField, ball
from pointnull_sym.numeric.ends.tails import End, tails
from pointnull_sym.numeric.suprema import supremum
from pointnull_sym.numeric.switches import branched

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/enclosures.jsonl").read_text().splitlines()]
X = sym("x")


def value(formula, bits=64, **point):
    """None where it is certainly undefined."""
    try:
        return enclose(read(formula), point, bits)
    except Undefined:
        return None


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["formula"])
def test_closed_forms_are_enclosed_tightly(case):
    for bits in (24, 64, 150):
        found = value(case["formula"], bits)
        if case["value"] == "undefined":
            assert found is None
        else:
            right = value(case["value"], bits + 60)
            assert found.overlaps(right)
            assert bits < 64 or found.rad() < (abs(right) if right != 0 else 1) * arb(2) ** (30 - bits)


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("Integral((cos(x**2) - cos(x))/x**2, (x, -oo, oo))", "pi - sqrt(2*pi)"),
        ("Integral(Phi_inv(x)**2, (x, 0, 1))", "1"),
        ("Sum(cos(k)/k**2, (k, 1, oo))", "pi**2/6 - pi/2 + 1/4"),
        ("Sup(sin(x), (x, 0, oo))", "1"),
        ("Sup(x - floor(x), (x, 0, 3))", "1"),
    ],
)
def test_hard_cases_are_wide_but_not_wrong(formula, right):
    found = value(formula, 30)
    assert found.overlaps(value(right))
    assert found.rad() < 0.5


@pytest.mark.parametrize(
    "formula",
    [
        "Integral(sin(x), (x, 0, oo))",
        "Integral(cos(x)*x/(1 + x), (x, 0, oo))",
        "Integral(sin(x)/(x**2 - 2e6), (x, 0, oo))",
        "Integral(sin(1/x)/x**2, (x, 0, 1))",
        "Integral(1/(x**2 - 2), (x, 0, 2))",
        "Integral(sqrt(Abs(x - 1/7) - 1e-40), (x, 0, 1))",
        "Integral(sqrt(1 - 2*exp(-1e12*(x - 1e9)**2))*exp(-x), (x, 0, oo))",
        "Integral(Piecewise((1, 0*log(x + 1) + x < 0), (2, True)), (x, -3/2, 1))",
        "Sum(1/(k - 10**9)/2**k, (k, 0, oo))",
        "Sum(sin(k), (k, 0, oo))",
        "Sum((-1)**k*k/(k + 1), (k, 0, oo))",
        "Sup(-1/(x**2 - 2)**2, (x, 0, 2))",
        "Sup(x*sin(x), (x, 0, oo))",
    ],
)
def test_what_does_not_exist_gets_no_finite_ball(formula):
    found = value(formula)
    assert found is None or not found.is_finite()


def test_a_jump_inside_a_binder_is_not_taken_for_a_smooth_stretch():
    found = value("Sup(Integral(1, (y, 0, floor(x))) - x/10, (x, 1/2, 5/2))", 24)
    assert not abs(found - 1.8) > 1e-9


def test_slow_series_and_integrals_agree_with_mpmath():
    with mpmath.workdps(40):
        pairs = {
            "Sum(k**(-1.1), (k, 1, oo))": mpmath.zeta(mpmath.mpf(11) / 10),
            "Sum((-1)**(k + 1)/sqrt(k), (k, 1, oo))": mpmath.altzeta(0.5),
            "Sum(log(k)/k**2, (k, 1, oo))": -mpmath.zeta(2, derivative=1),
            "Integral(1/(1 + x**8), (x, 0, 1))": mpmath.quad(lambda x: 1 / (1 + x**8), [0, 1]),
            "Integral(Integral(exp(x*y), (y, 0, 1)), (x, 0, 1))": mpmath.ei(1) - mpmath.euler,
        }
        for formula, right in pairs.items():
            with precision(150):
                assert abs(value(formula, 130) - arb(str(right))) < 1e-32
    assert 2.1097 < value("Sum(1/(k*log(k)**2), (k, 2, oo))") < 2.1098


def test_the_root_of_a_squared_root_is_that_root():
    assert ConstantField(scope_of({})).value(read("sqrt(sqrt(1/pi)**2) - sqrt(1/pi)")) == 0
    with mpmath.workdps(30):
        expected = mpmath.quad(lambda s: 2 * s * mpmath.asinh(s / mpmath.sqrt(mpmath.pi)) * mpmath.exp(-s * s), [0, 12])
    found = enclose(read("Integral(asinh(sqrt(x/pi))*exp(-x), (x, 0, oo))"), {}, 64)
    assert float(found) == pytest.approx(float(expected), rel=1e-14)


def test_an_end_may_use_the_name_of_the_bound_symbol():
    assert value("Integral(exp(x)/sqrt(2 - x), (x, 0, x))", x=2).overlaps(value("exp(2)*sqrt(pi)*erf(sqrt(2))"))


def test_a_ball_of_parameters_covers_each_of_its_points():
    for formula in (
        "Integral(x**(a - 1)*exp(-a*x), (x, 0, oo))",
        "Integral(1/sqrt(a - x), (x, 0, a))",
        "Integral(Abs(x - a)*phi(x), (x, -oo, oo))",
        "Sum(a**k/factorial(k), (k, 0, oo))",
        "Sup(x**a*exp(-x), (x, 0, oo))",
    ):
        wide = value(formula, a=arb(1.5, 0.001))
        assert wide.rad() < 0.2
        assert all(wide.contains(value(formula, a=Fraction(at, 10000))) for at in (14991, 15000, 15009))


def test_the_unimodal_bound_to_1000_digits_is_a_stationary_value():
    body, point = read("(Phi(t + k) - Phi(t - k))/(2*k)"), {"t": Fraction(196, 100)}
    with precision(3340):
        height, (place,) = supremum(body, "k", num(0), OO, scope_of(point))
    assert min(height.rel_accuracy_bits(), place.rel_accuracy_bits()) > 3325
    assert height.overlaps(value("(phi(t + k) + phi(t - k))/2", 3340, k=place, **point))


def test_places_show_ties_and_ends():
    with precision(64):
        twins = supremum(read("-(x**2 - 2)**2 + 1"), "x", -OO, OO, scope_of({})).places
        assert [round(float(place), 6) for place in twins] == [-1.414214, 1.414214]
        assert supremum(read("atan(x)"), "x", -OO, OO, scope_of({})).places == (arb.pos_inf(),)
        assert supremum(read("sin(x)/x"), "x", num(0), OO, scope_of({})).places == (arb(0),)


_SHAPES = (
    "exp({})|exp(-{})|log({})|sqrt({})|sin({})|cos({})|atan({})|Phi({})|phi({})|erfc({})|tanh({})|gamma({})|"
    "digamma({})|1/{}|{}**2|{}**(-0.7)|2**{}|Abs({})|Max({}, 1/2)|floor({})|Phi_inv({})|"
    "lowergamma_regularized(2.5, {})|betainc_regularized(0.5, 2, 0, {})"
)


def random_text(chance, depth=3):
    if not depth:
        return chance.choice(["x", "x", "x", "(1 - x)", "(x - 1/3)", "(1 + x)", "(1/x)", "pi"])
    if chance.random() < 0.55:
        return f"({chance.choice(_SHAPES.split('|')).format(random_text(chance, depth - 1))})"
    return f"({random_text(chance, depth - 1)} {chance.choice('+-*/')} {random_text(chance, depth - 1)})"


def test_expansions_hold_at_sample_points():
    chance, checked = random.Random(1), 0
    for _ in range(400):
        body = read(random_text(chance))
        term, inward = chance.choice([(OO, -1), (-OO, 1), (num(0), 1), (num(1), -1)])
        with precision(300):
            end = End(term, inward, ConstantField(scope_of({})))
            tail = next(tails(branched(body, "x"), "x", end, arb(1.5)), None)
            for u in [tail.start * factor for factor in (1, 1.1, 2)] if tail and tail.start < 20 else []:
                expansion = sum((ball(size) * scale.at(u) for scale, size in tail.terms), arb(0))
                assert expansion.overlaps(enclose(body, {"x": end.at(u)}, 300)), body
                checked += 1
    assert checked > 400


def test_random_integrals_add_up_and_lie_below_the_supremum():
    chance, checked = random.Random(2), 0
    for _ in range(120):
        body, end = read(random_text(chance, 2)), chance.choice([num(1), num(3), OO])
        whole = value(node("Integral", body, X, 0, end), 40)
        if whole is not None and whole.is_finite():
            cut = Fraction(chance.randint(1, 90), 97)
            parts = node("Integral", body, X, 0, cut) + node("Integral", body, X, cut, end)
            assert whole.overlaps(value(parts, 40)), body
            checked += 1
        top = value(node("Sup", body, X, 0, end), 40)
        if top is not None and top.is_finite():
            assert not any(value(body, x=Fraction(at, 24)) > top for at in range(1, 24)), body
    assert checked > 30


def test_random_sums_telescope():
    chance, checked = random.Random(3), 0
    for _ in range(40):
        term = read(random_text(chance, 2))
        found = value(node("Sum", term.subs({"x": X + 1}) - term, X, 2, 4999), 40)
        if found is not None and found.is_finite():
            assert found.overlaps(value(term.subs({"x": 5000}) - term.subs({"x": 2}), 200)), term
            checked += 1
    assert checked > 15


@pytest.mark.parametrize("name", ["c0", "f0", "v0", "x0", "make", "lambda", "1/0)#", "\n import os"])
def test_no_name_reaches_generated_code(name):
    integral = node("Integral", node("exp", sym(name) * X), X, 0, 1)
    assert enclose(integral, {name: 1}, 64).overlaps(value("exp(1) - 1"))
    assert enclose(node("Integral", sym(name) ** 2, sym(name), 0, 3), {}, 64).contains(9)


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("Integral(30*p**4*(1 - p)*betainc_regularized(3, 4, 0, p), (p, 0, 1))", "29/33"),
        ("Integral(p*betainc_regularized(3, 4, p, 1), (p, 0, 1))", "3/28"),
        ("Integral(betainc_regularized(2, 1, 0, 1 - p), (p, 0, 1))", "1/3"),
        ("Integral(x*exp(-x)*lowergamma_regularized(3, 2*x), (x, 0, oo))", "16/27"),
        ("Integral(uppergamma_regularized(3, x), (x, 0, oo))", "3"),
    ],
)
def test_incomplete_functions_with_whole_shapes_are_integrated_to_their_edges(formula, right):
    found = value(formula)
    assert found.overlaps(value(right))
    assert found.rad() < 1e-12


@pytest.mark.parametrize("body", ["betainc_regularized(2, 2, 0, x)", "betainc_regularized(2, 2, x, 1)"])
@pytest.mark.parametrize("ends", ["-1/10, 1", "0, 11/10"])
def test_an_incomplete_function_is_not_continued_past_its_domain(body, ends):
    found = value(f"Integral({body}, (x, {ends}))")
    assert found is None or not found.is_finite()


@pytest.mark.parametrize(("bottom", "place"), [("x", "0"), ("2*x - 1", "1/2"), ("x - pi", "pi"), ("pi - x", "pi")])
def test_a_pole_is_named_plainly(bottom, place):
    with pytest.raises(Undefined, match=f"approaches {place}$"):
        enclose(read(f"Integral(1/({bottom}), (x, -1, 4))"), {}, 64)


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("Sum(0**k/factorial(k), (k, 0, oo))", "1"),
        ("Sum(binomial(200, k)*1**k*0**(200 - k), (k, 0, 200))", "1"),
        ("Sum(k**0 + 0**Abs(k), (k, -500, 500))", "1002"),
        ("Sum(0**((k - 700)**2), (k, 0, 10**6))", "1"),
        ("Integral(0**x, (x, 0, 1))", "0"),
        ("Integral(0**Abs(x) + x**0, (x, -1, 1))", "2"),
        ("Integral(0**floor(x), (x, 0, 3))", "1"),
        ("Integral(Sum(x**k, (k, 0, 2)), (x, -1, 1))", "8/3"),
        ("Sup(0**x, (x, 0, 1))", "0"),
        ("Sup(x**0 - x**2, (x, -1, 1))", "1"),
    ],
)
def test_zero_to_the_zero_is_one(formula, right):
    found = value(formula)
    assert found.overlaps(value(right)) and found.rad() < 1e-12


def test_a_supremum_does_not_miss_the_jump_at_zero_to_the_zero():
    assert value("Sup(0**(x**2), (x, -1, 1))", 24).contains(1)


def test_an_undefined_floor_in_a_settled_condition_does_no_harm():
    found = value("Integral(Piecewise((1, And(floor(log(x)) > 0, x > 0)), (2, True)), (x, -2, -1))")
    assert abs(found - 2) < 1e-12


@pytest.mark.parametrize("form", ["Sup", "Integral"])
def test_a_series_does_not_outlast_the_domain_of_its_function(form):
    """The last argument is above 1 near x = 0.02."""
    found = value(f"{form}(x + 1e-40*betainc_regularized(2, 2, 0, 1.1*x**0.01*(1 - x/2)), (x, 0, 1))")
    assert found is None or not found.is_finite()
