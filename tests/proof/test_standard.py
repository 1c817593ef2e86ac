"""The standard integrals and series are trusted, so each is checked against mpmath."""

from fractions import Fraction
from itertools import islice
from random import Random

import pytest
from mpmath import mp

from pointnull_sym.formula.tree import infinity
from pointnull_sym.kernel.rules.tabulated import STANDARD
from pointnull_sym.numeric.enclose import Truth, truth
from pointnull_sym.proof.claims import goal_of

VALUES = [Fraction(each) for each in ("-2", "-1", "-1/2", "0", "1/2", "2/3", "1", "3/2", "2", "3")]
NAMES = {"Phi": mp.ncdf, "phi": mp.npdf, "Abs": abs, "trigamma": lambda x: mp.psi(1, x), "oo": mp.inf}
OPERATIONS = {"add": lambda *terms: mp.fsum(terms), "mul": lambda *factors: mp.fprod(factors), "neg": mp.fneg}
OPERATIONS |= {"div": mp.fdiv, "pow": mp.power}


def value(term, point):
    if term.op in ("num", "sym"):
        return mp.convert(point.get(term.value, term.value))
    if term.op == "Piecewise":
        taken = next(at for at, test in enumerate(term.args[1::2]) if truth(test, point, 64) is Truth.TRUE)
        return value(term.args[2 * taken], point)
    known = (NAMES | OPERATIONS).get(term.op) or getattr(mp, term.op)
    return known(*(value(arg, point) for arg in term.args)) if term.args else +known


def meeting(goal):
    random, names = Random(0), sorted(goal.claim.symbols)
    for _ in range(2000):
        point = {name: random.choice(VALUES) for name in names}
        if all(truth(condition, point, 64) is Truth.TRUE for condition in goal.given):
            yield point


def computed(binder, point):
    body, x, *ends = binder.args
    low, high = (value(end, point) for end in ends)

    def at(place):
        return value(body, point | {x.value: place})

    if binder.op == "Sum" and infinity(ends[1]):
        assert abs(at(10**4)) < 1e-3, "nsum gives values to divergent series too"
        return mp.nsum(at, [low, high], method="levin" if "s" in point else "r+s")  # Levin's suits fractional powers
    if binder.op == "Sum":
        return mp.fsum(map(at, mp.arange(low, high + 1)))
    waves = [part for part in body.walk() if part.op in ("sin", "cos")]
    if waves and value(waves[0].args[0], point | {x.value: 1}):
        return oscillating(at, *(abs(value(waves[0].args[0], point | {x.value: place})) for place in (1, 2)))
    if infinity(ends[0]) or not infinity(ends[1]):
        return mp.quad(at, [low, high])
    return mp.quad(lambda u: at(mp.exp(u)) * mp.exp(u), [-150, -20, -5, -2, 0, 2, 5, 20, 150])


def oscillating(integrand, angle_at_1, angle_at_2):
    """From 0 to oo, where the angle is a multiple of a power. The sum over whole waves is extrapolated."""
    power = mp.log(angle_at_2 / angle_at_1, 2)

    def wave(k):
        ends = [(turn * mp.pi / angle_at_1) ** (1 / power) for turn in (2 * k, 2 * k + 1, 2 * k + 2)]
        with mp.extradps(10 if k else 25):  # near 0, 1 - cos(x) cancels
            return mp.quad(integrand, ends, method="gauss-legendre" if k else "tanh-sinh", maxdegree=3 if k else 4)

    waves = [wave(k) for k in range(12)]
    return mp.fsum(waves) if abs(waves[-1]) < 1e-15 else mp.levin(variant="u").update(waves)[0]


@pytest.mark.parametrize("name", STANDARD)
def test_against_mpmath(name):
    goal = goal_of(*STANDARD[name])
    binder, closed = goal.claim.args
    points = list(islice(meeting(goal), 3))
    assert len(points) == 3
    for point in points:
        with mp.workdps(20):
            assert float(computed(binder, point)) == pytest.approx(float(value(closed, point)), 1e-5, 1e-9), point
