"""Every formula in the function table is trusted, so each is checked here against Arb, and Arb against mpmath."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, product

import pytest
from mpmath import mp

from pointnull_sym.errors import Undefined
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import node, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.enclose import Truth, enclose, precision, truth

BITS = 400
LINE = sorted({Fraction(k, 4) for k in range(-34, 35)} | {Fraction(k, 70) for k in range(-111, 112, 6)} | {30, -30})
FEW = [Fraction(each) for each in ("-3", "-3/2", "-1", "-1/3", "0", "1/4", "1/2", "1", "2", "7/2")]
STEP = Fraction(1, 10**30)


def having(field):
    return pytest.mark.parametrize("f", [f for f in FUNCTIONS.values() if getattr(f, field)], ids=lambda f: f.name)


def points(f, *conditions):
    """Arguments that meet the conditions, special points and edges among them."""
    values = {1: LINE, 2: FEW}.get(len(f.parameters), FEW[4:9])
    every = [tuple(map(num, args)) for args in product(values, repeat=len(f.parameters))]
    return [args for args in every if all(truth(f.at(each, args), {}, 64) is Truth.TRUE for each in conditions)]


def value(term):
    ball = enclose(term, {}, BITS)
    assert ball.is_finite(), term
    return ball


def agree(left, right, tolerance=1e-60):
    with precision(BITS):
        return abs(value(left) - value(right)) < tolerance * (abs(value(left)) + 1)


def assert_same_where_defined(pairs):
    compared = 0
    for left, right in pairs:
        with suppress(Undefined):
            if enclose(right, {}, BITS).is_finite():
                assert agree(left, right), (left, right)
                compared += 1
    assert compared > 10


@having("name")
def test_inside_the_domain_arb_agrees_with_mpmath(f):
    with mp.workdps(60):
        for args in points(f, f.domain):
            reals = [mp.mpf(arg.value.numerator) / arg.value.denominator for arg in args]
            if f.name == "binomial" and reals[0] < 0 and reals[1] == int(reals[1]):  # a polynomial, and 0 for k < 0
                expected = mp.ff(reals[0], reals[1]) * mp.rgamma(reals[1] + 1) if reals[1] >= 0 else 0
            else:
                expected = f.mpmath(mp, *reals) if f.mpmath else getattr(mp, f.name)(*reals)
            assert float(value(node(f.name, *args))) == pytest.approx(float(expected), rel=1e-13, abs=1e-55), args


@pytest.mark.parametrize("f", [f for f in FUNCTIONS.values() if f.domain != "True"], ids=lambda f: f.name)
def test_outside_the_domain_there_is_no_value(f):
    for args in points(f, f"Not({f.domain})"):
        with pytest.raises(Undefined):
            enclose(node(f.name, *args), {}, 64)
    assert points(f, f.domain)


def nudged(args, at, by):
    return (*args[:at], num(args[at].value + by), *args[at + 1 :])


@having("derivatives")
def test_derivatives_wherever_it_is_smooth(f):
    assert len(f.derivatives) == len(f.parameters)
    for args, (at, slope) in product(points(f, f.domain, f.smooth or f.domain), enumerate(f.derivatives)):
        for step in (STEP, -STEP) if slope else ():
            quotient = (node(f.name, *nudged(args, at, step)) - node(f.name, *args)) / step
            assert agree(f.at(slope, args), quotient, 1e-25), (args, at)


@having("continuous")
def test_continuity_on_the_domain(f):
    for args, at, step in product(points(f, f.domain), range(len(f.parameters)), (STEP, -STEP)):
        with suppress(Undefined):
            assert agree(node(f.name, *args), node(f.name, *nudged(args, at, step)), 1e-6), args


@having("equals")
def test_equals(f):
    assert_same_where_defined((node(f.name, *args), f.at(f.equals, args)) for args in points(f, f.domain))


@having("laws")
def test_laws(f):
    for law in f.laws:
        assert_same_where_defined((node(f.name, *args), f.at(law, args)) for args in points(f, f.domain))


@having("reflection")
def test_reflection(f):
    for (x,) in points(f, f.domain):
        assert agree(node(f.name, 2 * read(f.centre) - x), f.at(f.reflection, (x,))), x


@having("step")
def test_step(f):
    for (x,) in points(f, f.domain):
        factor, addend = (f.at(text, (x,)) for text in f.step)
        assert agree(node(f.name, x + 1), factor * node(f.name, x) + addend), x


@having("values")
def test_values(f):
    for x, expected in f.values:
        assert agree(node(f.name, read(x)), read(expected)), x


@having("far")
def test_the_error_far_out_is_of_the_stated_order(f):
    near, rest = f.far
    for x in (Fraction(size, 7) for size in (50, 300, 1000)):
        error = node("Abs", node(f.name, x) - f.at(near, (num(x),)))
        bound = 105 * f.at(rest, (num(x),)) + num(10) ** -5000
        assert truth(error <= bound, {}, 20_000 if f.name in ("Phi", "atan") else BITS) is Truth.TRUE, x


@having("increasing")
def test_increasing(f):
    inside = points(f, f.increasing)
    assert len(inside) > 10
    for low, high in pairwise(inside):
        assert truth(node(f.name, *low) < node(f.name, *high), {}, BITS) is Truth.TRUE, low


@having("inverse")
def test_inverse(f):
    for (x,) in points(f, f.domain, "-9 < x < 9"):
        assert agree(node(f.inverse, node(f.name, x)), x), x


@having("facts")
def test_facts(f):
    """Enclosures cannot confirm an equality, but they must never deny a fact, and mostly confirm it."""
    for fact in f.facts:
        found = [truth(f.at(fact, args), {}, BITS) for args in points(f, f.domain)]
        assert set(found) <= {Truth.TRUE, Truth.UNKNOWN}, fact
        assert found.count(Truth.TRUE) > len(found) // 2 or fact == "Phi(Phi_inv(x)) == x", fact
