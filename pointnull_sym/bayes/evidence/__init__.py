"""The p-value beside the Bayesian lower bounds, for the user's own model."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from pointnull_sym.bayes.answers import Answer
from pointnull_sym.bayes.evidence.question import read_question
from pointnull_sym.bayes.evidence.results import Evidence
from pointnull_sym.bayes.evidence.solving import chosen, remarks, solved
from pointnull_sym.bayes.models.data import sample_in, with_sample
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.models.samples import Sample
from pointnull_sym.numeric.rounding import Rounding

if TYPE_CHECKING:
    from pointnull_sym.bayes.sweeps.results import Sweep
    from pointnull_sym.tables.printed import CheckedTable


@overload
def evidence(model: Any = None, *, against: str | PathLike[str], **options: Any) -> "CheckedTable": ...
@overload
def evidence(model: Any = None, *, over: Mapping[Any, Any], against: None = None, **options: Any) -> "Sweep": ...
@overload
def evidence(model: Any = None, *, over: None = None, against: None = None, **options: Any) -> Evidence: ...
def evidence(  # type: ignore[misc]
    model: Any = None,
    *,
    x: Any = None,
    data: Any = None,
    column: Any = None,
    null: Any = None,
    z: Any = None,
    p: Any = None,
    t: Any = None,
    chi2: Any = None,
    f: Any = None,
    df: Any = None,
    n: Any = None,
    n2: Any = None,
    sigma: Any = None,
    alternative: str = "two-sided",
    likelihood: Any = None,
    support: Any = None,
    eps: Any = None,
    prior: Any = None,
    pi0: Any = None,
    given: Iterable[Any] = (),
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
) -> "Evidence | Sweep | CheckedTable":
    """The evidence against the null `theta == null`. Each Bayes factor is null over alternative.

    State the problem in one of these ways:

    - a normal mean of known variance: `z` or its p-value `p`, perhaps with `n` and `sigma`; or `t`, `n` and `sigma`;
    - a t test: `t` and `df`, with `n`, and `n2` for a second sample. Then theta is the standardised effect;
    - `chi2` with `df`, or `f` with a pair `df`. Then theta is the noncentrality;
    - a `model` such as "Cauchy(theta, 1)" with its observations `x`, or a `likelihood` in theta on `support`;
    - `data`, in place of `x`: a file, an array or a data frame, of which `column` names a column. With no model it
      gets the one-sample t test, and a value of `null` is the mean that is tested.

    The `alternative` is "two-sided", "greater" or "less". The `prior` is a distribution, or a formula in theta, which
    is normalised. With a prior, `null` may be a condition on theta. The null's mass is `pi0` (1/2 by default), or the
    prior's mass within `eps` of it. Where symbols are left, the answers are formulas, which may assume `given`.
    `only` names the quantities to compute. A `timeout` of None runs in this process, with no limit.

    `over` maps symbols or numeric arguments to their values, as in `table`, and gives a `Sweep`; `progress` is told how
    many more cells are done. `against`, `rows` and `columns` check a printed table, as in `check_table`.

    >>> evidence(z=1.96, n=10, eps=0.1)["infimum"]
    '0.0356439'
    >>> evidence(t=2.6, df=19, n=20, prior="Cauchy(0, 1/sqrt(2))", only="bf10").bf10
    '3.21286'
    """
    rounding = Rounding(digits, decimals).checked()
    stated = {"model": model, "x": x, "null": null, "t": t, "n": n, "sigma": sigma, "likelihood": likelihood}
    stated |= {"z": z, "p": p, "chi2": chi2, "f": f, "df": df, "n2": n2, "alternative": alternative}
    stated |= {"support": support, "eps": eps, "prior": prior, "pi0": pi0}
    sources = {name: source for name, source in stated.items() if source is not None}
    given = [given] if isinstance(given, str) else list(given)
    sample = sample_in(data, column, (against, rows, columns))
    if over is not None or against is not None:
        from pointnull_sym.bayes.evidence.plan import EvidencePlan
        from pointnull_sym.bayes.sweeps.running import tabled

        plan = EvidencePlan(sources | {"given": given}, sample, at, only, latex)
        return tabled(plan, over, (against, rows, columns, column), rounding, timeout, progress)
    reader = ArgumentReader(at, latex)
    sources, summary = with_sample(sources, sample, reader, rounding)
    question = read_question(sources, given, reader)
    if summary is None and isinstance(question.data, Sample):
        summary = question.data.summary(rounding)
    question, answers = solved(question, chosen([only] if isinstance(only, str) else list(only)), rounding, timeout)
    if isinstance(factor := answers.get("bf01", Answer()).value, str):
        answers |= remarks(question, factor, rounding, timeout)
    return Evidence(question, answers, timeout, summary)
