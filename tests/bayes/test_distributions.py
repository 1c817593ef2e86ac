from fractions import Fraction
from itertools import pairwise, product

import pytest

from pointnull_sym.bayes.models.mixtures import Component, Distribution
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.densities import member
from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import infinity, node, num, sym
from pointnull_sym.language import term_to_core
from pointnull_sym.numeric.enclose import Truth, enclose, truth
from pointnull_sym.render.maths import typeset

X = sym("x")


def read_distribution(text, latex=False):
    return ArgumentReader(None, latex).distribution(text)


def value(term, **point):
    return float(enclose(term, point, 100))


def members(family):
    for arguments in product(map(read, ("0.3", "1", "2.5", "6")), repeat=len(family.parameters)):
        law = Distribution((Component(family, arguments),))
        if all(truth(each, {}, 64) is Truth.TRUE for each in law.conditions()):
            yield law


def check_continuous(law):
    low, high = law.support
    assert value(node("Integral", law.density(X), X, low, high)) == pytest.approx(1)
    start = num(-4) if infinity(low) else low
    end = start + 11 if infinity(high) else high
    for x in (start + (end - start) * Fraction(sevenths, 7) for sevenths in (1, 3, 6)):
        assert value(node("Integral", law.density(X), X, low, x) / law.below(x)) == pytest.approx(1)
        assert value(law.below(x) + law.above(x)) == pytest.approx(1)
        yield x


TRUNCATED = {
    f"{law}, {ends}": member(read(f"Truncated({law}, {ends})", laws=True))[0]
    for law in ("Cauchy(0, 1)", "ChiSquared(1)", "Poisson(1)")
    for ends in ("0, oo", "-oo, 0", "0, 1")
}


@pytest.mark.parametrize("family", (FAMILIES | TRUNCATED).values(), ids=[*FAMILIES, *TRUNCATED])
def test_every_formula_of_an_entry_agrees_with_its_density(family):
    laws = list(members(family))
    assert laws
    for law in laws[:: 1 + len(laws) // (3 if family.truncates or not family.trend else 12)]:
        (part,) = law.components
        assert read_distribution(str(law)) == read_distribution(typeset(law.formula), latex=True) == law
        assert value(part.at(family.near, z=num(-1))) <= value(part.at(family.near, z=num(1)))
        if family.discrete:
            first, last = law.support
            for x in (first + step for step in range(7 if infinity(last) else int(value(last - first)) + 1)):
                assert value(node("Sum", law.density(X), X, first, x)) == pytest.approx(value(law.below(x)))
                assert value(law.below(x) + law.above(x)) == pytest.approx(1)
            if family.moments and not family.truncates:
                mean, variance = map(part.at, family.moments)
                for term, expected in ((X, mean), ((X - mean) ** 2, variance)):
                    end = num(400) if infinity(last) else last
                    assert value(node("Sum", term * law.density(X), X, first, end)) == pytest.approx(value(expected))
            continue
        for x in check_continuous(law):
            if family.trend:
                slope, trend = value(derivative(law.density(X), "x").subs({"x": x})), value(part.at(family.trend, x=x))
                assert slope * trend > 0 or abs(slope) < 1e-20
            for text, tail in zip(family.smooth_tails, (law.below, law.above), strict=False):
                assert value(part.at(text, x=x)) == pytest.approx(value(tail(x)))
            if family.quantile:
                assert value(law.below(part.at(family.quantile, q=num(Fraction(2, 7))))) == pytest.approx(2 / 7)
            if family.centre:
                assert value(law.density(2 * part.at(family.centre) - x) / law.density(x)) == pytest.approx(1)
        assert not family.trend or "x" not in derivative(part.at(family.trend, x=X), "x").symbols


def test_a_mixture_is_a_distribution():
    law, x, step = (
        read_distribution("0.25*Gamma(2, scale=3) + 0.75*Uniform(0.5, 2)"),
        Fraction(7, 10),
        Fraction(1, 10**9),
    )
    assert value(law.below(x) + law.above(x)) == pytest.approx(1)
    assert value((law.below(x + step) - law.below(x)) / step) == pytest.approx(value(law.density(x)))


@pytest.mark.parametrize(
    ("text", "latex"), [("Normal(0, 1)", False), (r"\mathrm{Beta}(1, 2)", True), ("Beta(1, 2)", True)]
)
def test_a_law_is_no_quantity(text, latex):
    with pytest.raises(InputError):
        read(text, latex=latex)


@pytest.mark.parametrize(
    ("text", "latex", "written"),
    [
        ("Normal(theta, 1/sqrt(n))", False, "Normal(theta, 1/sqrt(n))"),
        ("Normal(sd=2, mean=Max(0, 1))", False, "Normal(Max(0, 1), 2)"),
        ("Gamma(2, scale=4)", False, "Gamma(2, rate=1/4)"),
        ("(Normal(0, 1) + 3*Cauchy(0, 1))/4", False, "1/4*Normal(0, 1) + 3/4*Cauchy(0, 1)"),
        ("w*Beta(1, 2) + (1 - w)*Beta(2, 1)", False, "w*Beta(1, 2) + (1 - w)*Beta(2, 1)"),
        (r"\frac12 \mathrm{Normal}\left(\theta, 1\right) + 0.5\,Normal(0, 2)", True, None),
        (r"\operatorname{Gamma}(2, \text{rate}=\frac{1}{4})", True, "Gamma(2, rate=1/4)"),
        (r"Normal(sd=2, mean=0)", True, "Normal(0, 2)"),
        (r"Gamma(2, scale=4)", True, "Gamma(2, rate=1/4)"),
    ],
)
def test_reading(text, latex, written):
    law = read_distribution(text, latex)
    assert str(law) == (written or "1/2*Normal(theta, 1) + 0.5*Normal(0, 2)")
    assert read_distribution(str(law)) == law


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Gamma(2, 3)", "rate or a scale"),
        ("Gamma(2, scale=0)", "rate > 0, but rate = 1/0"),
        ("Gamma(rate=2, scale=3)", "shape is missing"),
        ("Normal(0, -1)", "sd > 0, but sd = -1"),
        ("Normal(0, var=1)", "no argument var"),
        ("Normal(Normal(0, 1), 1)", "a quantity"),
        ("Normal(0)", "takes 2 arguments"),
        ("Normal(0, 1 +)", "column 14: expected a number"),
        ("Normal(0, 1", "expected ',' or"),
        ("Normal(oo, 1)", "mean must be finite"),
        ("Uniform(2, 1)", "a < b"),
        ("Binomial(2.5, 0.5)", r"integer\(n\)"),
        ("Truncated(Gamma(2, rate=1), -2, 0)", "no mass between its ends"),
        ("Truncated(Normal(0, -1), 0, 1)", "sd > 0"),
        ("Truncated(Normal(0, 1), oo, 0)", "low must be a quantity or -oo"),
        ("Truncated(3, 0, 1)", "one named distribution"),
        ("Point(1)", "neither a density nor"),
        ("Nromal(0, 1)", "did you mean Normal"),
        ("0.5*Normal(0, 1) + 0.4*Normal(1, 1)", "weights must sum to 1, but they sum to 0.9"),
        ("0.5*Normal(0, 1) + (0.5 + exp(-9000))*Normal(1, 1)", "weights must sum to 1"),
        ("2*Normal(0, 1) - Normal(1, 1)", "weight must be positive"),
        ("Normal(0, 1)*Normal(0, 1)", "a mixture is a sum"),
        ("0.5*Normal(0, 1) + 0.5*Poisson(1)", "discrete and continuous"),
    ],
)
def test_errors_name_the_argument(text, message):
    with pytest.raises(InputError, match=message):
        read_distribution(text)


def test_the_gamma_function_is_no_law():
    assert read(r"\Gamma(3)", latex=True, laws=True) == read("gamma(3)")


def test_values_for_symbols_are_checked_too():
    with pytest.raises(InputError, match="sd > 0"):
        read_distribution("Normal(0, theta)").at(read("-1"))


@pytest.mark.parametrize("family", FAMILIES.values(), ids=list(FAMILIES))
def test_each_parameter_moves_a_law_as_its_entry_says(family):
    assert {len(family.moves), len(family.widens)} <= {0, len(family.parameters)}
    laws = list(members(family))
    for law, (ways, of_distance) in product(laws[:: 1 + len(laws) // 3], [(family.moves, 0), (family.widens, 1)]):
        (part,) = law.components
        for place, way in ((place, way) for place, way in enumerate(ways) if way != "?"):
            step = 1 if family.parameters[place] == "n" else Fraction(1, 16)
            before = [part.arguments[0]] * 2 if of_distance and family.name == "Beta" else list(part.arguments)
            after = [each + step * (at == place) for at, each in enumerate(before)]
            if of_distance and family.name in ("Beta", "Uniform"):  # the other parameter keeps it symmetric
                after[1 - place] += step if family.name == "Beta" else -step
            pair = [Distribution((Component(family, tuple(each)),)) for each in (before, after)]
            if any(truth(each, {}, 64) is not Truth.TRUE for each in pair[1].conditions()):
                continue
            centre = part.at(family.centre or "1/2") if of_distance else num(0)
            offsets = [Fraction(each, 7) for each in (-30, -9, -1, 1, 2, 3, 6, 15, 60) if each > 0 or not of_distance]
            check_order(*(pair if way in "+>" else pair[::-1]), [centre + each for each in offsets], way in "+-")


def check_order(low, high, points, by_ratio):
    points = list(map(num, range(6))) if low.discrete else points
    laws = [each.formula for each in (low, high)]
    if by_ratio:
        heights = [[value(term_to_core(node("pdf", law, x))) for law in laws] for x in points]
        assert all(f * later_g >= g * later_f * (1 - 1e-9) for (f, g), (later_f, later_g) in pairwise(heights))
    for x in points[1::3]:
        first, second = (value(term_to_core(node("cdf", law, x))) for law in laws)
        assert first >= second - 1e-12
