"""Shapes are found in any variable, whatever names the code uses for its own."""

import pytest

from pointnull_sym.formula.reader import read
from pointnull_sym.numeric.enclose import precision
from pointnull_sym.numeric.intervals import simple_fraction
from pointnull_sym.numeric.points import position
from pointnull_sym.numeric.shapes.axis import Abscissa
from pointnull_sym.numeric.shapes.maxima import highest, highest_mean
from pointnull_sym.numeric.shapes.signs import where
from pointnull_sym.proof.closed import proves
from pointnull_sym.proof.order import compare


@pytest.mark.parametrize("x", ["x", "a", "b", "r", "whole"])
def test_any_name_will_do(x):
    axis, zero, infinite = Abscissa(x, compare, proves), read(0), read("oo")
    with precision(64):
        ((_, end),) = where(axis, read(f"And({x}*exp({x}) < 1, floor({x}) < 3)"), zero, infinite)
        assert float(position(end)) == pytest.approx(0.5671432904)
        peak = highest(axis, read(f"Abs({x})*exp(-{x})"), zero, infinite)
        assert (float(peak.height), simple_fraction(peak.place)) == (pytest.approx(0.3678794412), 1)
        mean = highest_mean(axis, read(f"{x}*exp(-{x})"), zero, infinite, [], infinite)
        assert float(mean.place) == pytest.approx(1.7932821329)
