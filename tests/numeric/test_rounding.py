import random
from decimal import Context, Decimal
from fractions import Fraction

import pytest
from flint import arb, fmpq

from pointnull_sym.errors import InputError
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.rounding import Rounding, fixed, significant


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        ("0.05", 3, "0.0500"),
        ("0.125", 2, "0.12"),
        ("-0.135", 2, "-0.14"),
        ("999.5", 3, "1.00e+3"),
        ("99.96", 3, "100"),
        ("99.6", 3, "99.6"),
        ("0.0001", 1, "0.0001"),
        ("0.00001", 1, "1e-5"),
        ("0", 5, "0"),
    ],
)
def test_significant_digits(value, digits, text):
    assert significant(Fraction(value), digits) == text


@pytest.mark.parametrize(
    ("value", "places", "text"), [("-0.0004", 3, "0.000"), ("2.5", 0, "2"), ("-12.3", 2, "-12.30")]
)
def test_fixed_decimals(value, places, text):
    assert fixed(Fraction(value), places) == text


@pytest.mark.parametrize("ball", [arb(0.1251, 0.004), arb(0, 1e-30), arb.nan(), arb("inf"), arb(0.125, 1e-30)])
def test_uncertain_digits_are_withheld(ball):
    assert significant(ball, 2) is None
    assert fixed(ball, 2) is None or ball.contains(0)


def test_balls_round_as_the_decimal_module_does():
    chance, settled = random.Random(0), 0
    for digits in (1, 2, 3, 4, 15):
        stems = ("1", "9" * digits, "9" * digits + "5", "1" + "0" * digits + "4", "9" * digits + "49", "25")
        numbers = [
            Decimal(f"{chance.choice('+-')}{chance.choice([*stems, chance.getrandbits(60)])}e{chance.randint(-25, 3)}")
            for _ in range(600)
        ]
        with precision(200):
            balls = [arb(fmpq(*number.as_integer_ratio())) for number in numbers]
            rows = zip(numbers, Rounding(digits).texts(balls), Rounding(decimals=digits).texts(balls), strict=True)
        for number, figures, places in rows:
            settled += figures is not None
            assert figures is None or Decimal(figures) == Context(digits).plus(number)
            assert figures is None or len(Decimal(figures).as_tuple().digits) == digits
            assert places is None or Decimal(places) == Context(99).quantize(number, Decimal(1).scaleb(-digits))
    assert settled > 2400


def test_exponents_have_no_limit():
    with precision(200):
        assert significant((-(arb(10) ** 30)).exp(), 6).endswith("e-434294481903251827651128918917")
        assert significant(arb(10) ** (10**12), 3) == "1.00e+1000000000000"


@pytest.mark.parametrize("rounding", [Rounding(0), Rounding(100_001), Rounding(6, -1), Rounding(2.5)])
def test_absurd_digits_are_refused(rounding):
    with pytest.raises(InputError, match="100,000"):
        rounding.checked()


@pytest.mark.parametrize("digits", [1, 3, 6])
@pytest.mark.parametrize("power", ["1", "-1000", "0.01"])
def test_balls_near_a_power_of_ten_round_as_their_points_do(digits, power):
    for offset in (-6, -4, -0.6, -0.4, -0.06, -0.04, 0, 0.04, 0.4, 0.6, 4, 6):
        value = Fraction(power) * (1 + Fraction(str(offset)) / 10**digits)
        with precision(80):
            ball = arb(value.numerator) / value.denominator * arb(1, 1e-15)
            assert Rounding(digits).text(ball) == Rounding(digits).text(value)
