import pytest
from flint import arb, ctx

from pointnull_sym.formula.reader import read
from pointnull_sym.functions import normal
from pointnull_sym.numeric.enclose import compiled, precision
from pointnull_sym.numeric.roots import root, signs

INFINITY = arb.pos_inf()


@pytest.mark.parametrize("bits", [53, 180, 4000])
@pytest.mark.parametrize("level", ["0.975", "0.3", "1e-300"])
def test_normal_quantiles(bits, level):
    with precision(bits):
        mass = arb(level)
        found = root(lambda x: normal.cdf(x) - mass, normal.density, -INFINITY, INFINITY)
        assert ctx.prec == bits
        assert found.overlaps(normal.quantile(mass))
        assert found.rel_accuracy_bits() > bits - 12


def test_a_zero_of_extreme_size_a_flat_zero_and_a_kink():
    with precision(100):
        power, third = arb(1) / 1000, arb(1) / 3
        tiny = root(lambda x: x**power - 0.25, lambda x: power * x ** (power - 1), arb(0), arb(1), rising=True)
        flat = root(lambda x: (x - third) * (x - third) * (x - third), lambda x: 3 * (x - third) ** 2, arb(0), arb(1))
        kink = root(lambda x: (x - third).max(3 * (x - third)), lambda _: arb.nan(), arb(0), arb(1))
        for found, right in (tiny, arb(2) ** -2000), (flat, third), (kink, third):
            assert found.overlaps(right)
            assert found.rel_accuracy_bits() > 75


def test_no_zero_is_invented():
    with precision(64):
        assert not root(normal.density, lambda x: -x * normal.density(x), arb(0), INFINITY).is_finite()
        assert not root(lambda x: x - 2, lambda _: arb(1), arb(0), arb(1), rising=True).is_finite()
        assert not root(lambda x: x * x + arb(2) ** -200, lambda x: 2 * x, arb(-1), arb(1)).is_finite()


def test_every_change_of_sign_is_isolated():
    with precision(100):
        stretches = signs(arb.sin, arb.cos, arb(1), arb(10))
        assert [each.sign for each in stretches] == [1, 0, -1, 0, 1, 0, -1]
        for turns, (low, high, _) in enumerate(stretches[1::2], start=1):
            assert low < turns * arb.pi() < high < low + 1e-27


def test_a_zero_that_only_touches_is_left_unknown():
    with precision(64):
        stretches = signs(lambda x: abs(x - 1) * abs(x - 1), lambda x: 2 * (x - 1), arb(0), arb(3))
        assert [each.sign for each in stretches] == [1, None, 1]


@pytest.mark.parametrize("side", [1, -1])
def test_a_range_may_end_where_the_domain_does(side):
    f = compiled(read(f"sqrt({side}*x) - 1"), ["x"])
    with precision(64):
        found = signs(f, lambda x: side / (2 * (side * x).sqrt()), *sorted([arb(0), arb(side * 6.7)]))
    assert [each.sign for each in found] == [-side, 0, side]
