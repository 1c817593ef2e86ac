"""`evidence` at each point of a grid."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Any

from pointnull_sym.bayes.answers import Answer
from pointnull_sym.bayes.evidence.bounds import KEYS
from pointnull_sym.bayes.evidence.grids import whole_grid
from pointnull_sym.bayes.evidence.question import HypothesisTest, read_question
from pointnull_sym.bayes.evidence.solving import chosen, solved
from pointnull_sym.bayes.models.data import with_sample
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.sweeps.plans import Point, SweepPlan, check_closed
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import sym
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.tables.inputs import Axis


class EvidencePlan(SweepPlan):
    options = ("z", "t", "p", "chi2", "f", "df", "n", "n2", "sigma", "x", "null", "eps", "pi0")
    keys = KEYS

    def _question(self, sources: Mapping[str, Any], at: Point, rounding: Rounding) -> HypothesisTest:
        reader, stated = ArgumentReader({**self.at, **at}, self.latex), dict(sources)
        given = stated.pop("given", ())
        stated, _ = with_sample(stated, self.sample, reader, rounding)
        return read_question(stated, given, reader)

    def _typical(self, sources: Mapping[str, Any], first: Point, rounding: Rounding) -> HypothesisTest:
        """At the first point; or, since a value there may be out of range and spoil only that cell, with symbols."""
        try:
            return self._question(sources, first, rounding)
        except InputError:
            with suppress(InputError):
                return self._question(sources, {}, rounding)
            raise

    def _vary(self, options: Sequence[str], first: Point, rounding: Rounding) -> None:
        """A name such as n may be an option, or only a symbol, as in Binomial(n, theta). It is both where it can be.

        But a sigma in a prior is far more often the prior's own.
        """
        errors = []
        doubtful = [name for name in options if name in self.words]
        for dropped in _subsets(doubtful):
            sources = self.sources | {name: sym(name) for name in options if name not in dropped}
            try:
                question = self._typical(sources, first, rounding)
            except InputError as error:
                errors.append(error)
                continue
            stated = (question.model, question.prior, *question.numbers.values(), *question.support)
            symbols = {name for each in (*stated, *question.data[:8]) if each is not None for name in each.symbols}
            check_closed(symbols - first.keys())
            self.sources = sources
            self.data = None if self.sample is None else self.sample.summary(rounding)
            return
        raise errors[0]

    def expanded(self, only: Sequence[str]) -> list[str]:
        chosen(only)
        return list(dict.fromkeys(only))

    def wanted(self) -> list[str]:
        return self.expanded(self.only) or list(KEYS)

    def cell(self, keys: Sequence[str], rounding: Rounding, timeout: float | None, at: Point) -> dict[str, Answer]:
        ordered = [key for key in KEYS if key in keys]
        return solved(self._question(self.sources, at, rounding), ordered, rounding, timeout)[1]

    def at_once(
        self, axes: Sequence[Axis], keys: Sequence[str], rounding: Rounding, timeout: float | None
    ) -> Mapping[str, list[str | None]]:
        with suppress(InputError):  # a null that is a condition may hold no symbol
            return whole_grid(self._question(self.sources, {}, rounding), axes, keys, rounding, timeout)
        return {}


def _subsets(names: Sequence[str]) -> Iterable[tuple[str, ...]]:
    """The smallest first, but those with sigma before those without."""
    every = [each for size in range(len(names) + 1) for each in combinations(names, size)]
    return sorted(every, key=lambda each: "sigma" not in each)
