import random
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx, fmpq

from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import domain
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import RELATIONS, TRUE, Formula, node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.columns import Sheet
from pointnull_sym.numeric.enclose import Truth, compiled, enclose, exactly, precision, truth
from pointnull_sym.numeric.offsets import offset_at
from pointnull_sym.numeric.second_opinion import MpmathEvaluator

NUMBERS = [Fraction(text) for text in ("0", "1", "2", "-1", "-2", "3", "1/2", "-1/2", "1/3", "0.1", "0.9", "2.5")]
AROUND_ZERO = {"x": arb(0, 1)}
ROUNDS = 400


def random_term(chance, depth):
    if depth == 0 or chance.random() < 0.15:
        return sym(chance.choice("xy")) if chance.random() < 0.65 else num(chance.choice(NUMBERS))
    op = chance.choice(
        [chance.choice(["add", "mul", "div", "pow", "neg", "Piecewise"]), chance.choice(list(FUNCTIONS))]
    )
    if op == "Piecewise":
        test = node(chance.choice(RELATIONS), random_term(chance, depth - 1), random_term(chance, 0))
        other = [random_term(chance, depth - 1), TRUE] if chance.random() < 0.8 else []
        return node(op, random_term(chance, depth - 1), test, *other)
    count = len(FUNCTIONS[op].parameters) if op in FUNCTIONS else 1 if op == "neg" else 2
    return node(op, *(random_term(chance, depth - 1 if count < 3 else 0) for _ in range(count)))


def outcome(term, point, bits=200):
    try:
        return enclose(term, point, bits)
    except Undefined:
        return None


def rational(value):
    return fmpq(value.numerator, value.denominator)


def consistent(claimed, actual):
    """Whether what was claimed of a set of points fits what was found at one of them."""
    if claimed is None:
        return actual is None or not actual.is_finite()
    return not claimed.is_finite() or (actual is not None and claimed.overlaps(actual))


def test_boxes_hold_their_points():
    chance, finite = random.Random(1), 0
    for _ in range(3 * ROUNDS):
        term = random_term(chance, 3)
        middles = {name: Fraction(chance.randint(-12, 24), 8) for name in "xy"}
        radii = {name: Fraction(1, 2 ** chance.choice([0, 1, 3, 6, 30])) for name in "xy"}
        box = outcome(term, {name: arb(float(middles[name]), float(radii[name])) for name in "xy"}, 64)
        finite += box is not None and box.is_finite()
        for _ in range(5):
            point = {name: middles[name] + radii[name] * Fraction(chance.randint(-4, 4), 4) for name in "xy"}
            assert consistent(box, outcome(term, point)), (term, middles, radii, point)
    assert finite > ROUNDS


def test_columns_and_offsets_agree_with_single_points():
    chance = random.Random(2)
    for _ in range(ROUNDS):
        term, xs, ys = random_term(chance, 3), chance.sample(NUMBERS, 3), chance.sample(NUMBERS, 2)
        with precision(chance.choice([80, 700])):
            balls = Sheet({"x": list(map(rational, xs)), "y": list(map(rational, ys))}, {}).balls(term)
            for ball, point in zip(balls, ({"x": x, "y": y} for x in xs for y in ys), strict=True):
                actual = outcome(term, point, 1000)
                assert consistent(ball, actual), (term, point)
                assert actual is None or consistent(arb(offset_at(term, point).whole), actual), (term, point)


def test_enclosures_contain_mpmaths_value():
    chance, compared = random.Random(3), 0
    for _ in range(ROUNDS):
        term, point = random_term(chance, 2), {name: Fraction(chance.randint(-20, 40), 17) for name in "xy"}
        ball = outcome(term, point, 100)
        if ball is None or not ball.is_finite() or ball.contains(0):
            continue
        try:
            value = MpmathEvaluator().settled(term.subs(point), {}, 136)
        except Undecided:
            continue
        with precision(200):
            assert ball.overlaps(arb(value) * arb(1, 1e-38)), (term, point)
        compared += 1
    assert compared > ROUNDS / 3


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sqrt(0.1 - 0.1)", 0),
        ("0**0 + (pi - pi)**0", 2),
        ("(-2)**(6/3)", 4),
        ("floor(0.3/0.1)", 3),
        ("Piecewise((1, 0.1 + 0.2 == 0.3), (2, True))", 1),
        ("(8/27)**(-2/3)", Fraction(9, 4)),
        ("0.15*exp(0) + log(1)", Fraction(3, 20)),
        ("betainc_regularized(2, 3, 0, 0.1)", Fraction("0.0523")),
        ("binomial(-3, 2) + binomial(3, 5) + binomial(1/2, 2)", Fraction(47, 8)),
        ("beta(2, 3)*factorial(4) + Heaviside(0)", Fraction(5, 2)),
        ("Derivative(x**3, x, at=1/3)", Fraction(1, 3)),
    ],
)
def test_rational_values_are_exact(text, value):
    assert exactly(read(text), {}, 64) == value


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("2 + 1/(0.3 - 0.1 - 0.2)", "1/(0.3 - 0.1 - 0.2)"),
        ("0*log(-1)", "log(-1)"),
        ("gamma(-0.6/0.2)**0", "gamma("),
        ("0**(-1)", "0**(-1)"),
        ("(-8)**(1/3)", "(-8)**(1/3)"),
        ("Piecewise((1, 1 < 0))", "no branch"),
        ("Piecewise((1, 1/0 < 0), (2, True))", "conditions"),
    ],
)
def test_undefined_names_the_subexpression(text, culprit):
    with pytest.raises(Undefined) as caught:
        enclose(read(text), {}, 64)
    assert culprit in str(caught.value)


def test_powers_have_the_declared_domain():
    power = read("x**y")
    for point in ({"x": x, "y": y} for x in NUMBERS for y in NUMBERS):
        assert (outcome(power, point) is not None) == (truth(domain(power), point, 64) is Truth.TRUE)


@pytest.mark.parametrize("text", ["0**Abs(x)", "(x**2)**(x**2/4)", "Abs(x)**Abs(x - 1/2)"])
def test_a_box_holds_both_sides_of_the_jump_at_zero_to_the_zero(text):
    ball = enclose(read(text), AROUND_ZERO, 64)
    assert ball.is_finite() and ball.contains(0) and ball.contains(1)


@pytest.mark.parametrize("body", ["0**x", "0**(x**2)", "x**x"])
def test_zero_to_the_zero_has_no_slope(body):
    assert not enclose(read(f"Derivative({body}, x)"), {"x": 0}, 64).is_finite()


@pytest.mark.parametrize("text", ["log(x)**0", "0*log(x)", "sign(log(x))", "1/(1/x)", "1**log(x)", "Min(1/x, -9)"])
def test_doubt_never_vanishes(text):
    assert not enclose(read(text), AROUND_ZERO, 64).is_finite()


def test_an_infinite_input_is_doubt():
    assert not enclose(read("1/x"), {"x": arb("inf")}, 64).is_finite()


@pytest.mark.parametrize("text", ["x**2", "sqrt(x**2 + x**4)", "Abs(x)", "1/(1 + x**2)", "phi(9*x)", "exp(x - 1)"])
def test_wide_balls_stay_tight(text):
    ball = enclose(read(text), AROUND_ZERO, 64)
    assert ball >= 0 and ball < 1.42


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("x**2 >= 0", Truth.TRUE),
        ("exp(100*x) > 0", Truth.TRUE),
        ("-oo < x < oo", Truth.TRUE),
        ("1/x < oo", Truth.UNKNOWN),
        ("x > 0", Truth.UNKNOWN),
        ("Defined(x > 0)", Truth.TRUE),
        ("Defined(log(x - 3))", Truth.FALSE),
        ("Defined(1/x)", Truth.UNKNOWN),
        ("log(x - 3) > 0", Truth.UNDEFINED),
        ("Or(log(x - 3) > 0, x < 2)", Truth.TRUE),
        ("And(log(x - 3) > 0, x > 2)", Truth.FALSE),
        ("Equivalent(log(x - 3) > 0, x > 2)", Truth.UNDEFINED),
        ("Implies(x > 2, 1/0 > 0)", Truth.TRUE),
        ("Piecewise((1, x < 0), (2, x >= 0)) > 0", Truth.TRUE),
        ("Piecewise((1, x < 0), (2, x > 0)) > 0", Truth.UNKNOWN),
        ("integer(1/3 + 2/3)", Truth.TRUE),
        ("integer(x/9 + 1/2)", Truth.FALSE),
        ("Integral(1/u, (u, 0, 1)) == oo", Truth.UNKNOWN),
        ("Defined(Integral(-1/u, (u, 0, 1)) < oo)", Truth.UNKNOWN),
        ("Integral(u, (u, 0, 1)) < oo", Truth.TRUE),
        ("Limit(sin(1/u), u, 0) == 0", Truth.UNKNOWN),
        ("ForAll(u, u == u)", Truth.UNKNOWN),
    ],
)
def test_truth_over_a_box(text, verdict):
    assert truth(read(text), AROUND_ZERO, 64) is verdict


def test_truth_is_not_a_bool():
    with pytest.raises(TypeError):
        bool(Truth.UNKNOWN)


@pytest.mark.parametrize(
    "body", ["Abs(x)", "Max(x, 0)", "floor(x)", "sqrt(x)", "Piecewise((0, x == 0), (exp(x) - 1, True))"]
)
def test_no_derivative_is_given_at_a_kink(body):
    assert not enclose(read(f"Derivative({body}, x)"), {"x": 0}, 64).is_finite()


def test_higher_derivatives():
    assert exactly(read("Derivative(Abs(x)**3, x, 2)"), {"x": -2}, 64) == 12


@pytest.mark.parametrize("text", ["9**9**9", "gamma(1e20)", "binomial(1e20, 1e10)", "2**2**40", "floor(2**2**40)"])
def test_huge_numbers_are_not_written_out(text):
    assert enclose(read(text), {}, 200).rel_accuracy_bits() > 50


WHOLE_SHAPES = ("4, 51, 0, 0.36", "90, 90, 0, 0.45", "2.5, 17, 0, 0.001", "40, 0.5, 0.8, 1", "3, 60, 0.4, 1")


@pytest.mark.parametrize("bits", [100, 1000])
@pytest.mark.parametrize(
    "args", ["2.6, 4.5, 0, 0.7", "0.3, 80.5, 0.6, 1", "80.5, 0.3, 0, 0.6", "0.5, 1.5, 0.01, 1", *WHOLE_SHAPES]
)
def test_beta_tails(args, bits):
    term = read(f"betainc_regularized({args})")
    ball = enclose(term, {}, bits)
    with mpmath.workprec(bits + 300), precision(bits + 300):
        expected = mpmath.betainc(*map(mpmath.mpf, args.split(",")), regularized=True)
        assert ball.overlaps(arb(expected) * (1 + arb(0, arb(2) ** (-bits - 50)))) and not ball.contains(0)


def test_compiled_follows_the_ambient_precision_and_leaves_it():
    function, before = compiled(read("x*pi"), ["x"]), ctx.prec
    for bits in (64, 640):
        with precision(bits):
            assert bits - 8 < function(Fraction(1, 3)).rel_accuracy_bits() < bits + 8
    assert ctx.prec == before


def test_a_missing_value_is_named():
    with pytest.raises(InputError, match="for y"):
        enclose(read("x + y"), {"x": 1}, 64)


@pytest.mark.parametrize("arguments", [(num(2),), (num(2), num(3))])
def test_a_form_outside_the_core_is_not_taken_for_a_power(arguments):
    assert truth(node("==", Formula("law", arguments, "Gamma"), num(8)), {}, 64) is Truth.UNKNOWN
