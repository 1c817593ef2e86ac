"""Every formula in the function table is trusted, so each is checked here against Arb, and Arb against mpmath."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from random import Random

import pytest
from flint import acb, arb, arb_series, fmpq
from mpmath import mp

from pointnull_sym import prove, table
from pointnull_sym.errors import Undefined
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.text import instance, template
from pointnull_sym.formula.tree import node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.facts import compared
from pointnull_sym.numeric.curves import Curve
from pointnull_sym.numeric.enclose import Truth, enclose, precision, scope_of, truth
from pointnull_sym.render.maths import typeset

BITS = 400
LINE = sorted({Fraction(k, 4) for k in range(-34, 35)} | {Fraction(k, 70) for k in range(-111, 112, 6)} | {30, -30})
LINE = sorted({*LINE, *(Fraction(-k, 31) for k in range(1, 12))})
FEW = [Fraction(each) for each in ("-3", "-3/2", "-1", "-1/3", "0", "1/4", "1/2", "1", "2", "7/2")]
STEP = Fraction(1, 10**30)


def name(f):
    return f.name


def having(field):
    return pytest.mark.parametrize("f", [f for f in FUNCTIONS.values() if getattr(f, field)], ids=name)


@cache
def points(f, *conditions):
    """Arguments that meet the conditions, special points and edges among them."""
    values = {1: LINE, 2: FEW}.get(len(f.parameters), FEW[4:9])
    if f.name.startswith("hyp"):
        values = [Fraction(each) for each in ("-2", "-1/3", "0", "1/2", "1", "5/2")]
    every = [tuple(map(num, args)) for args in product(values, repeat=len(f.parameters))]
    return [args for args in every if all(truth(instance(f, each, args), {}, 64) is Truth.TRUE for each in conditions)]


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


@pytest.mark.parametrize("f", [f for f in FUNCTIONS.values() if f.domain != "True"], ids=name)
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
            assert agree(instance(f, slope, args), quotient, 1e-25), (args, at)


@having("continuous")
def test_continuity_on_the_domain(f):
    for args, at, step in product(points(f, f.domain), range(len(f.parameters)), (STEP, -STEP)):
        with suppress(Undefined):
            assert agree(node(f.name, *args), node(f.name, *nudged(args, at, step)), 1e-6), args


@having("equals")
def test_equals(f):
    assert_same_where_defined((node(f.name, *args), instance(f, f.equals, args)) for args in points(f, f.domain))


@having("laws")
def test_laws(f):
    for law in f.laws:
        assert_same_where_defined((node(f.name, *args), instance(f, law, args)) for args in points(f, f.domain))


@having("period")
def test_period(f):
    for (x,) in points(f):
        assert agree(node(f.name, x + read(f.period)), node(f.name, x)), x


@having("reflection")
def test_reflection(f):
    for (x,) in points(f, f.domain):
        assert agree(node(f.name, 2 * read(f.centre) - x), instance(f, f.reflection, (x,))), x


@having("steps")
def test_steps(f):
    for args, (parameter, texts) in product(points(f, f.domain), f.steps.items()):
        factor, addend = (instance(f, text, args) for text in texts)
        following = node(f.name, *nudged(args, f.parameters.index(parameter), 1))
        assert agree(following, factor * node(f.name, *args) + addend), args


@having("values")
def test_values(f):
    for places, text in f.values:
        starts = {tuple(instance(f, place, args) for place in places.split(",")) for args in points(f, f.domain)}
        assert not f.steps or all(holds(instance(f, f.domain, args)) for args in starts), places
        starts = [args for args in starts if holds(node("Defined", instance(f, text, args)))]
        if places != "-exp(-1)":  # the very edge of the domain, which no enclosure shows to be in it
            starts = [args for args in starts if holds(instance(f, f.domain, args))]
        assert starts, places
        for args in starts:
            nearby = args if places != "-exp(-1)" else (args[0] + STEP**3,)
            assert agree(node(f.name, *nearby), instance(f, text, args), 1e-40), args


@having("comparisons")
def test_comparisons(f):
    inside, random = points(f, f.domain), Random(0)
    pairs = [random.sample(inside, 2) for _ in range(200)] + [*pairwise(inside), *pairwise(inside[::-1])]
    for one, other in pairs:
        for statement in compared(node(f.name, *one), node(f.name, *other)):
            assert holds(statement, 100), statement


def ball(number):
    return arb(fmpq(number.value.numerator, number.value.denominator))


def holds(statement, bits=BITS):
    return truth(statement, {}, bits) is Truth.TRUE


@having("series")
def test_each_series_brackets_the_function_and_stays_inside_its_domain(f):
    small = [(*args[:-1], num(Fraction(1, size))) for args in points(f, f.domain)[::4] for size in (11, 10**4)]
    inside = points(f, f.domain) if any(series.at == "shape" for series in f.series) else []
    large = [(*args[:at], 100 * args[at], *args[at + 1 :]) for args in inside for at in (0, 1)]
    halves = [(num(Fraction(-1, 2)), *args[1:]) for args in (*points(f), *small) if args[1:]]
    for series in f.series:
        checked = 0
        for args in dict.fromkeys([*points(f), *small, *large, *halves]):
            formula = instance(f, series.formula, args)
            ends = [formula.subs({"theta": theta}) for theta in (0, 1)]
            if holds(instance(f, series.where, args)) and all(holds(node("Defined", end)) for end in ends):
                with precision(BITS):
                    assert value(ends[0]).union(value(ends[1])).overlaps(value(node(f.name, *args))), (series, args)
                checked += 1
        assert checked > 2, series


@pytest.mark.parametrize("f", [f for f in FUNCTIONS.values() if any(each.complex_theta for each in f.series)], ids=name)
def test_complex_remainders(f):
    for series, real, imaginary in product(f.series, (0.01, 0.5, 3), (0.3, 2, 9)):
        if series.complex_theta:
            with precision(BITS):
                z = acb(real, imaginary)
                main, most = (
                    Curve(template(series.formula).subs({"theta": at}), "x", scope_of({})).over(z) for at in (0, 1)
                )
                assert abs(f.ball(z) - main) < series.complex_theta * abs(most - main), z


@having("definition")
def test_a_definition_has_no_wider_domain(f):
    for args in points(f, f"Not({f.domain})"):
        assert not holds(node("Defined", instance(f, f.definition, args))), args


@having("recurrence")
def test_recurrence(f):
    terms = [node(f.name, sym("x"))]
    for _ in range(5):
        terms.append(derivative(terms[-1], "x"))
    for x, n in product(map(num, FEW[1::3]), range(1, 5)):
        before, last, following = (term.subs({"x": x}) for term in terms[n - 1 : n + 2])
        assert agree(f.recurrence(n, x, last, before), following), (x, n)


@having("taylor")
def test_power_series(f):
    slope = derivative(node(f.name, sym("x")), "x")
    for (x,) in points(f):
        with precision(BITS):
            found = f.taylor(arb_series([ball(x), 1], prec=3))
            if all(each.is_finite() for each in found.coeffs()):
                assert holds(instance(f, f.smooth or f.domain, (x,))), x
                for order, term in enumerate([node(f.name, sym("x")), slope, derivative(slope, "x") / 2]):
                    assert found[order].overlaps(value(term.subs({"x": x}))), (x, order)
            else:
                assert x.value <= 0, x


@having("name")
def test_a_table_has_its_values(f):
    *others, _ = next(args for args in reversed(points(f, f.domain)) if len(set(args)) == len(args))
    along = [args[-1] for args in points(f, f.domain) if list(args[:-1]) == others]
    cells = table(node(f.name, *others, sym("x")), {"x": along}, digits=12).cells
    for x, cell in zip(along, cells, strict=True):
        assert float(cell.value) == pytest.approx(float(value(node(f.name, *others, x))), rel=1e-11, abs=1e-100), x


@having("name")
def test_forms_that_cancel_less_have_the_same_values_and_domain(f):
    for where, form in [*f.accurate, ("True", f"1 - ({f.complement})")] if f.complement else f.accurate:
        for args in points(f, where):
            if holds(instance(f, f.domain, args)):
                assert agree(node(f.name, *args), instance(f, form, args)), (form, args)
            else:
                assert not holds(node("Defined", instance(f, form, args))), (form, args)


@having("name")
def test_rational_forms_and_signs_agree_with_the_ball(f):
    for args in points(f, f.domain):
        rationals = [fmpq(arg.value.numerator, arg.value.denominator) for arg in args]
        with precision(700):
            found = f.ball(*map(arb, rationals))
            for form in filter(None, (f.exact, f.of_rationals)):
                assert (other := form(*rationals)) is None or found.overlaps(arb(other)), args
            assert found > 0 or not f.positive, args
            assert not f.even or found.overlaps(f.ball(-arb(rationals[0]))), args


@having("monotone")
def test_monotone(f):
    """Along each axis, over each three neighbours whose box meets the condition."""
    inside = [args for args in points(f, f.domain) if not (f.even and args[0].value < 0)]
    for at, parameter in enumerate(f.parameters):
        lines = {}
        for args in inside:
            lines.setdefault(args[:at] + args[at + 1 :], []).append(args)
        for low, middle, high in (line[k : k + 3] for line in lines.values() for k in range(len(line) - 2)):
            box = {each: arg.value for each, arg in zip(f.parameters, low, strict=True)}
            box[parameter] = ball(low[at]).union(ball(high[at]))
            if truth(template(f.monotone), box, 64) is Truth.TRUE:
                a, b, c = (value(node(f.name, *args)) for args in (low, middle, high))
                assert not (a < b > c or a > b < c), middle


@having("holomorphic")
def test_the_complex_forms_extend_the_real_one(f):
    """By the derivative: a small step off the real line changes the value by i times the slope."""
    step, checked = arb(2) ** -100, 0
    for args in points(f, f.domain, f.smooth or f.domain):
        with precision(BITS):
            z = [*map(acb, map(ball, args[:-1])), acb(ball(args[-1]), step)]
            if f.holomorphic(*z):
                height, found = value(node(f.name, *args)), (f.continuation or f.ball)(*z)
                slope = (value(node(f.name, *nudged(args, len(args) - 1, STEP))) - height) / ball(num(STEP))
                slack = (abs(slope) + abs(height)) * step * arb(0, 1e-20) + arb(0, 1e-50)
                assert found.is_finite() and found.overlaps(acb(height + slack, slope * step + slack)), args
                if f.factored and (factors := f.factored(*z)):
                    assert found.overlaps(factors[0] * factors[1].exp()), args
                checked += 1
    assert checked > 10


@having("name")
def test_it_is_read_back_as_it_is_printed(f):
    term = node(f.name, *map(sym, "pqrs"[: len(f.parameters)]))
    assert read(str(term)) == read(typeset(term), latex=True) == term
    for alias in f.aliases:
        assert read(str(term).replace(f.name, alias)) == term
    if f.prefix:
        assert read(rf"\operatorname{{{f.name}}} p" if f.overridable else rf"\{f.name} p", latex=True) == term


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
        found = [truth(instance(f, fact, args), {}, BITS) for args in points(f, f.domain)]
        assert set(found) <= {Truth.TRUE, Truth.UNKNOWN}, fact
        assert found.count(Truth.TRUE) > len(found) // 2 or fact.endswith(")) == x"), fact


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Limit(Phi_inv(p), p, 0) == -oo", []),
        ("Limit(erfinv(1 - p), p, 0) == oo", []),
        ("Limit(Phi_inv(p)/sqrt(-2*log(p)), p, 0) == -1", []),
        ("Limit(lowergamma_regularized(a, x), x, oo) == 1", ["a > 0"]),
        ("Limit(uppergamma_regularized(a, x)*exp(x)/x**(a - 1), x, oo) == 1/gamma(a)", ["a > 0"]),
        ("Limit(betainc_regularized(a, b, 0, x)/x**a, x, 0) == 1/(a*beta(a, b))", ["a > 0", "b > 0"]),
        ("Limit(x*(gamma(x + 1/2)/gamma(x)/sqrt(x) - 1), x, oo) == -1/8", []),
    ],
)
def test_the_prover_reads_the_series(claim, given):
    assert prove(claim, given).verdict == "proved"


@pytest.mark.parametrize(
    "claim", ["Limit(sin(x), x, oo) == -1", "Limit(x - floor(x), x, oo) == 0", "Limit(sin(x) - sin(x + 1), x, oo) == 0"]
)
def test_the_unknown_in_a_remainder_is_not_taken_for_a_number(claim):
    assert prove(claim, timeout=1).verdict != "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("zeta(6) == pi**6/945", []),
        ("polygamma(k, x + 1) - polygamma(k, x) == (-1)**k*factorial(k)/x**(k + 1)", ["x > 0", "integer(k)", "k >= 0"]),
        ("Derivative(trigamma(x), x, at=2) == 2 - 2*zeta(3)", []),
        ("betainc_regularized(a, b, x, 1) == betainc_regularized(b, a, 0, 1 - x)", ["a > 0", "b > 0", "0 <= x <= 1"]),
        ("betainc_regularized(a + 1, b, 0, x) < betainc_regularized(a, b + 2, 0, x)", ["a > 0", "b > 0", "0 < x < 1"]),
        ("betainc_regularized(2, 2, 0, x) == 3*x**2 - 2*x**3", ["0 <= x <= 1"]),
        ("uppergamma_regularized(3, x) == exp(-x)*(1 + x + x**2/2)", ["x >= 0"]),
        ("uppergamma_regularized(a, x) < uppergamma_regularized(b, x)", ["0 < a < b", "x > 0"]),
        ("Derivative(x*besseli(1, x), x) == x*besseli(0, x)", ["x > 0"]),
        ("besselk(5/2, x) == sqrt(pi/(2*x))*exp(-x)*(1 + 3/x + 3/x**2)", ["x > 0"]),
        ("hyp1f1(a, b, x) == exp(x)*hyp1f1(b - a, b, -x)", ["b > 0"]),
        ("hyp2f1(a, b, c, x) == (1 - x)**(c - a - b)*hyp2f1(c - a, c - b, c, x)", ["c > 0", "x < 1"]),
        ("exp(lambertw(x, -1)) == x/lambertw(x, -1)", ["-1/3 < x < 0"]),
        ("expit(logit(p)) == p", ["0 < p < 1"]),
        ("atanh(tanh(x)) == asinh(sinh(x))", []),
        ("Limit(besseli(1, x)/besseli(0, x), x, oo) == 1", []),
    ],
)
def test_the_prover_reads_the_algebra(claim, given):
    assert prove(claim, given).verdict == "proved"


@pytest.mark.parametrize("claim", ["Continuous(polygamma(k, 1), k, at=2)", "Continuous(besseli(v, -1), v, at=2)"])
def test_an_order_that_must_be_whole_cannot_vary(claim):
    assert prove(claim, timeout=1).verdict != "proved"


def test_a_users_own_name_comes_first():
    assert read("zeta*logit + Ei").symbols == {"zeta", "logit", "Ei"}
    for text, latex in (("logit(p)", False), (r"\operatorname{logit}(p)", True), (r"\zeta(p)", True)):
        assert read(text, latex=latex, functions={"logit": 1, "zeta": 1}).op == "call"
