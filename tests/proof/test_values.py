import pytest

from pointnull_sym import Undecided, read
from pointnull_sym.proof import values


def test_counted_work_decides_where_the_precision_stops(monkeypatch):
    monkeypatch.setattr(values, "_simplified", lambda term, tried: term)
    zero = read("gamma(1/3)*gamma(2/3) - 2*pi/sqrt(3)")
    for patience, digits in ((0.001, "308"), (0.1, "2,466")):
        with pytest.raises(Undecided, match=f"up to {digits} digits"):
            values.certified(zero, 6, patience=patience)
