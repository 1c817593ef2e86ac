"""The arguments `data` and `column`, which `evidence` and `credible` share."""

from collections.abc import Mapping
from typing import Any

from pointnull_sym.bayes.models.parameter import THETA
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.models.samples import Sample, Summary, read_sample, spelt
from pointnull_sym.digits import Digits
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ZERO
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.values import certified

_FROM_DATA = ("x", "z", "p", "t", "chi2", "f", "df", "n", "n2", "likelihood")


def sample_in(data: Any, column: Any, printed: tuple[Any, Any, Any]) -> Sample | None:
    """`printed` holds the arguments `against`, `rows` and `columns`. With no data, `column` is a printed table's."""
    if printed[0] is None and any(printed[1:]):
        raise InputError("`rows` and `columns` describe a printed table: add `against`")
    if data is None and column is not None and printed[0] is None:
        raise InputError("`column` needs `data`")
    if data is None or isinstance(data, Sample):
        return data
    with blaming("`data`"):
        return read_sample(data, column)


def with_sample(
    sources: Mapping[str, Any], sample: Sample | None, reader: ArgumentReader, rounding: Rounding
) -> tuple[dict[str, Any], Summary | None]:
    """The arguments with the sample as `x`; or, if they name no model, with its t statistic. And what to echo."""
    if sample is None:
        return dict(sources), None
    if clash := [name for name in _FROM_DATA if name in sources]:
        raise InputError(f"`{clash[0]}` does not go with `data`")
    summary = sample.summary(rounding)
    if "model" in sources:
        return {**sources, "x": sample}, summary
    if "sigma" in sources:
        sigma, others = reader.term("sigma", sources["sigma"]), {**sources}
        del others["sigma"]
        return {"null": 0, **others, "model": Formula("law", (THETA, sigma), "Normal"), "x": sample}, summary
    if not sample.squares:
        raise InputError("`data`: a t test needs at least two observations that differ")
    with blaming("`null`"):
        null = reader.formula(sources.get("null", ZERO))
    mean = ZERO if null.is_statement else reader.term("null", sources.get("null", ZERO))
    size = len(sample)
    t = worked_out((spelt(sample.mean) - mean) * node("sqrt", size * (size - 1) / sample.squares))
    summary = summary._replace(null_mean=mean, t=None if t.symbols else Digits(certified(t, rounding)))
    return {**sources, "t": t, "df": size - 1, "n": size, **({} if null.is_statement else {"null": 0})}, summary
