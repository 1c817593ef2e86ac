import pytest

from pointnull_sym import work


def test_a_ceiling_stops_the_work_but_leaves_each_stage_its_share():
    with work.allowance(10, ceiling=4):
        with work.allowance(work.left() / 2):
            work.spend(3)
            assert work.left() == 2
        with pytest.raises(work.OutOfWork), work.allowance(work.left() / 2):
            work.spend(1.5)


def test_work_that_must_be_finished_has_no_ceiling():
    with work.allowance(10, ceiling=4):
        with work.uncounted(), work.allowance(20):
            work.spend(15)
        assert work.left() == 10
