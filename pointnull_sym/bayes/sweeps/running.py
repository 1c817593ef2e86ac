"""From the arguments that ask for a table to its result."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from pointnull_sym.bayes.sweeps.plans import SweepPlan, computed, read_axes
from pointnull_sym.bayes.sweeps.results import Sweep
from pointnull_sym.errors import InputError
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.tables.cells import point

if TYPE_CHECKING:
    from pointnull_sym.tables.printed import CheckedTable


def tabled(
    plan: SweepPlan,
    over: Mapping[Any, Any] | None,
    printed: tuple[Any, str | None, str | None, Any],
    rounding: Rounding,
    timeout: float | None,
    progress: Callable[[int], None] | None,
) -> "Sweep | CheckedTable":
    """`printed` holds the arguments `against`, `rows`, `columns` and `column`."""
    against, rows, columns, column = printed
    if against is None:
        axes = read_axes(over, plan.latex, timeout)
        plan.vary([axis.name for axis in axes], point(axes, 0), rounding)
        keys = plan.wanted()
        return Sweep(plan, axes, keys, computed(plan, axes, keys, rounding, timeout, progress or (lambda _: None)))
    if rounding.decimals is not None:
        raise InputError("`decimals` does not go with `against`, whose cells show their own precision")
    from pointnull_sym.bayes.sweeps.printed import check

    heading = None if plan.sample is not None else column
    return check(plan, against, list(over or ()), rows, columns, heading, rounding.digits, timeout)
