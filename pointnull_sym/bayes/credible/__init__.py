"""Credible sets, and the tests that invert them."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from pointnull_sym import workers
from pointnull_sym.bayes.credible.results import CredibleSets
from pointnull_sym.bayes.credible.solving import chosen, names_for, posed, solved
from pointnull_sym.bayes.credible.symbolic import CredibleFormulas
from pointnull_sym.bayes.models.data import sample_in
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.numeric.rounding import Rounding

if TYPE_CHECKING:
    from pointnull_sym.bayes.sweeps.results import Sweep
    from pointnull_sym.tables.printed import CheckedTable


@overload
def credible(
    posterior: Any = None, null: Any = None, alpha: Any = None, *, against: str | PathLike[str], **options: Any
) -> "CheckedTable": ...
@overload
def credible(
    posterior: Any = None,
    null: Any = None,
    alpha: Any = None,
    *,
    over: Mapping[Any, Any],
    against: None = None,
    **options: Any,
) -> "Sweep": ...
@overload
def credible(
    posterior: Any = None,
    null: Any = None,
    alpha: Any = None,
    *,
    over: None = None,
    against: None = None,
    **options: Any,
) -> CredibleSets | CredibleFormulas: ...
def credible(  # type: ignore[misc]
    posterior: Any = None,
    null: Any = None,
    alpha: Any = None,
    *,
    support: Any = None,
    x: Any = None,
    data: Any = None,
    column: Any = None,
    t: Any = None,
    df: Any = None,
    n: Any = None,
    n2: Any = None,
    prior: Any = None,
    at: Mapping[Any, Any] | None = None,
    only: Iterable[str] = (),
    over: Mapping[Any, Any] | None = None,
    against: Any = None,
    rows: str | None = None,
    columns: str | None = None,
    progress: Callable[[int], None] | None = None,
    digits: int = 6,
    decimals: int | None = None,
    timeout: float | None = 10,
    latex: bool = False,
) -> "CredibleSets | CredibleFormulas | Sweep | CheckedTable":
    """The credible sets of mass 1 - alpha, the mean, median, mode and sd, and, given a null, each test's decision.

    `posterior` is a distribution, a mixture, or a density formula in theta (up to a constant) on `support`. With a
    `prior` it is instead a likelihood formula, or the model of the observations `x` or `data`. `data` is a file, an
    array or a data frame, of which `column` names a column. With no `posterior`, theta is the standardised effect of a
    t test, which `data` gives, or `t`, `df`, `n` and perhaps `n2`. `null` is a value of theta, or a condition such as
    "theta <= 0". `only` names the keys to compute. If symbols are left without values, the result holds formulas.
    `alpha` is 0.05 by default.

    `over` maps symbols or numeric arguments to their values, as in `table`, and gives a `Sweep`; `progress` is told how
    many more cells are done. `against`, `rows` and `columns` check a printed table, as in `check_table`.

    >>> credible("Beta(4, 1)", "0.5").hpd
    [('0.472871', '1.00000')]
    """
    rounding, timeout = Rounding(digits, decimals).checked(), workers.check_timeout(timeout)
    stated = {"model": posterior, "x": x, "t": t, "df": df, "n": n, "n2": n2}
    stated |= {"prior": prior, "support": support, "null": null, "alpha": alpha}
    sources = {name: source for name, source in stated.items() if source is not None}
    sample = sample_in(data, column, (against, rows, columns))
    if over is not None or against is not None:
        from pointnull_sym.bayes.credible.plan import CrediblePlan
        from pointnull_sym.bayes.sweeps.running import tabled

        plan = CrediblePlan(sources, sample, at, only, latex)
        return tabled(plan, over, (against, rows, columns, column), rounding, timeout, progress)
    reader = ArgumentReader(at, latex)
    problem = posed(sources, sample, reader, rounding, timeout)
    if problem.symbols:
        return workers.run(CredibleFormulas, problem, timeout=timeout)
    return CredibleSets(problem, solved(problem, chosen(names_for(sources, reader), only), rounding, timeout), timeout)
