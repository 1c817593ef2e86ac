"""Roots and maximum points: their digits, and the claim that there is just one."""

import json
import random
from decimal import Decimal
from pathlib import Path

import mpmath
import pytest

from pointnull_sym import evaluate
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.reader import read
from pointnull_sym.proof.values import certified

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/solving.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_values_from_practice(case):
    """The values are model-labelled."""
    right = Decimal(case["value"])
    assert (
        Decimal(evaluate(case["formula"], case["at"], digits=len(right.as_tuple().digits), timeout=100).value) == right
    )


def test_the_noncentrality_for_a_given_power():
    found = mpmath.mpf(str(digits("Root(cdf(NoncentralChiSquared(1, c), 3.84) - 0.2, (c, 0, oo))")))
    edge, shift = mpmath.sqrt(3.84), mpmath.sqrt(found)
    assert abs(mpmath.ncdf(edge - shift) - mpmath.ncdf(-edge - shift) - 0.2) < 1e-9


def test_a_time_out_names_what_was_not_bounded():
    formula, told = read("Sup(sin(x)/x, (x, 1, 2))"), []

    def tell(progress):
        told.append(progress)
        raise TimeoutError

    with pytest.raises(TimeoutError):
        certified(formula, 6, tell=tell)
    assert told == [f"{formula!s} had not been bounded tightly enough when time ran out"]


def digits(formula, count=10):
    return evaluate(formula, digits=count, timeout=100).value


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("Root(x**2 - 2, (x, 0, oo))", "sqrt(2)"),
        ("Root((x - 1/3)**3, (x, 0, 1))", "1/3"),
        ("Root((x - 1)**2, (x, 0, 3))", "1"),
        ("Root(x*(x - 1)*(x - 2), (x, 0, 2))", "1"),  # the ends are left out
        ("Root(Abs(x) + x - 1, (x, -oo, oo))", "1/2"),
        ("Root(log(x) + 300, (x, 0, oo))", "exp(-300)"),
        ("Root(Phi(x) - 1e-40, (x, -oo, oo))", "Phi_inv(1e-40)"),
        ("Root(Integral(exp(-x*u)*u, (u, 0, oo)) - 5, (x, 0, oo))", "1/sqrt(5)"),
        ("Root(Sum(x**k/factorial(k), (k, 0, oo)) - 3, (x, 0, 4))", "log(3)"),
        ("quantile(StudentT(1, 0, 1), 0.9995)", "tan(0.4995*pi)"),
        ("quantile(StudentT(2, 0, 1), 1e-9)", "(2e-9 - 1)/sqrt(2e-9*(1 - 1e-9))"),
        ("Root(x/sqrt(1 + x**2) - 0.999999, (x, 0, oo))", "0.999999/sqrt(1 - 0.999999**2)"),
        ("ArgMax(x**3*exp(-x), (x, 0, oo))", "3"),
        ("ArgMax(-Abs(x - sqrt(2)), (x, 0, 3))", "sqrt(2)"),
        ("ArgMax(-(x - 1)**4, (x, -oo, oo))", "1"),
        ("ArgMax(Min(x, exp(-x)), (x, 0, 3))", "Root(x - exp(-x), (x, 0, 1))"),
        ("ArgMax(phi(x) + 1.001*phi(x - 1000), (x, -oo, oo))", "1000"),
        ("ArgMin(x*log(x), (x, 0, 1))", "exp(-1)"),
        ("Inf(x*log(x), (x, 0, 1))", "-exp(-1)"),
        ("Product(1 - 1/k**2, (k, 2, 50))", "51/100"),
        ("Product(k - 3, (k, 5, 2))", "1"),
    ],
)
def test_values(formula, right):
    assert digits(formula) == digits(right)


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("Root(x**2 - 2, (x, -oo, oo))", "more than one root"),
        ("Root((x - 1)*(x - 1 - 1e-30), (x, 0, 2))", "more than one root"),
        ("Root(x - 1 - 3*exp(-1e8*(x - 3)**2), (x, 0, 5))", "more than one root"),
        ("Root(Max(x, 0), (x, -1, 1))", "more than one root"),
        ("Root((x - 100)*(x - 200)/(1 + x**2), (x, 0, oo))", "more than one root"),
        ("Root((x - 1e-3)*(x - 1e-6)/sqrt(x), (x, 0, 1))", "more than one root"),
        ("Root(1/(x - 70) - 0.01, (x, 0, oo))", "divides"),
        ("Root(exp(-x), (x, 0, oo))", "no root"),
        ("Root(x, (x, 0, 1))", "no root"),
        ("Root((x - 1)**2 + 1e-40, (x, 0, 2))", "no root"),
        ("Root(Piecewise((-1, x < 1), (1, True)), (x, 0, 2))", "no root"),
        ("Root(1/x - 1, (x, -1, 2))", "divides by zero"),
        ("ArgMax(-(x**2 - 1)**2, (x, -3, 3))", "both at"),
        ("ArgMax(x, (x, 0, 1))", "no greatest value"),
        ("ArgMax(-exp(-x), (x, 0, oo))", "no greatest value"),
    ],
)
def test_no_such_point(formula, reason):
    with pytest.raises(Undefined, match=reason):
        digits(formula)


@pytest.mark.parametrize(
    "formula",
    [
        "ArgMax(Min(x, 1), (x, 0, 2))",
        "ArgMax(Piecewise((x, x < 1), (0, True)), (x, 0, 2))",
        "ArgMax(sin(x), (x, 0, 9))",
        "Root(tan(x) - 1e9, (x, 1, 2))",
        # It is higher at 0, but that is outside the range; inside, the top is flat.
        "ArgMax(Piecewise((5 + x, x <= 0), (Min(x, 1/sqrt(401), 1/sqrt(99) - x), True)), (x, 0.01, 0.1))",
    ],
)
def test_no_digits_without_a_single_point(formula):
    with pytest.raises((Undefined, Undecided)):
        evaluate(formula, timeout=1)


@pytest.mark.parametrize("seed", range(6))
def test_against_mpmath(seed):
    rng = random.Random(seed)
    a, b, c = (rng.randint(5, 40) for _ in range(3))

    def f(x):
        return x ** (mpmath.mpf(a) / 10) * mpmath.exp(-b * x / 10) / (1 + c * x * x / 10)

    body = f"x**({a}/10)*exp(-{b}*x/10)/(1 + {c}*x**2/10)"
    with mpmath.workdps(30):
        peak = mpmath.findroot(
            lambda x: a / x - b - 2 * c * x / (1 + c * x * x / 10), (0.01, 20), solver="bisect", maxsteps=200
        )
        median = mpmath.findroot(lambda y: mpmath.quad(f, [0, y]) - mpmath.quad(f, [y, mpmath.inf]), peak)
        for formula, right in (
            (f"ArgMax({body}, (x, 0, oo))", peak),
            (f"Sup({body}, (x, 0, oo))", f(peak)),
            (f"Root(Integral({body}, (x, 0, y)) - Integral({body}, (x, 0, oo))/2, (y, 0, oo))", median),
        ):
            assert abs(mpmath.mpf(str(digits(formula, 14))) / right - 1) < 1e-13
