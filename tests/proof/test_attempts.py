"""Stopping a library in the middle of its work."""

import pytest

from pointnull_sym import work
from pointnull_sym.proof.tactics.attempts import _at_most


def abandon_a_generator():
    return any(True for _ in range(2))


@pytest.mark.parametrize("calls", range(6))
def test_the_stop_is_not_lost_while_a_generator_is_closed(calls):
    with pytest.raises(work.OutOfWork), _at_most(calls):
        for _ in range(10):
            abandon_a_generator()
