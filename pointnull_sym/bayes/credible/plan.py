"""`credible` at each point of a grid."""

from collections.abc import Sequence

from pointnull_sym.bayes.answers import Answer
from pointnull_sym.bayes.credible.results import CredibleSets
from pointnull_sym.bayes.credible.solving import NAMES, chosen, names_for, posed, solved
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.sweeps.plans import Point, SweepPlan, check_closed
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import sym
from pointnull_sym.numeric.rounding import Rounding

_STATISTIC = ("t", "df", "n", "n2")
_ENDS = {"hpd": ("hpd_low", "hpd_high")}
_DECISIONS = {"test_central_above": ("test_central",), "test_central_below": ("test_central",)}
_KEYS = {name: (_ENDS | _DECISIONS).get(name, (name,)) for name in NAMES}  # the columns that each answer fills


class CrediblePlan(SweepPlan):
    options = (*_STATISTIC, "x", "null", "alpha")
    keys = tuple(dict.fromkeys(key for keys in _KEYS.values() for key in keys))

    def _vary(self, options: Sequence[str], first: Point, rounding: Rounding) -> None:
        has_test = "model" not in self.sources and self.sample is None
        for name in options:
            only_a_symbol = not has_test if name in _STATISTIC else name == "x" and "prior" not in self.sources
            only_a_symbol |= name == "alpha"  # in Beta(alpha, beta) it is a shape, and not the level too
            if not (only_a_symbol and name in self.words):
                self.sources[name] = sym(name)
        self._names = names_for(self.sources, ArgumentReader({**self.at, **first}, self.latex))
        self.data = None if self.sample is None else self.sample.summary(rounding)

    def expanded(self, only: Sequence[str]) -> list[str]:
        found = []
        for key in only:
            found += [key] if key in self.keys else [each for name in chosen(NAMES, key) for each in _KEYS[name]]
        return list(dict.fromkeys(found))

    def wanted(self) -> list[str]:
        possible = list(dict.fromkeys(key for name in self._names for key in _KEYS[name]))
        chosen(self._names, [key for key in self.only if not key.startswith("test_")])
        if tests := [key for key in self.only if key.startswith("test_") and key not in possible]:
            raise InputError(f"`only`: {tests[0]} does not go with this null")
        return [key for key in self.expanded(self.only) if key in possible] or possible

    def cell(self, keys: Sequence[str], rounding: Rounding, timeout: float | None, at: Point) -> dict[str, Answer]:
        problem = posed(self.sources, self.sample, ArgumentReader({**self.at, **at}, self.latex), rounding, timeout)
        check_closed(problem.symbols)
        names = [name for name in self._names if set(keys) & set(_KEYS[name])]
        answers = solved(problem, names, rounding, timeout)
        result = CredibleSets(problem, answers, timeout)
        cell = {key: _entry(result, key) for key in keys}
        whole = result.json()
        return cell | {key: Answer(whole[key]) for key in ("central", "hpd", "rejects") if whole.get(key)}


def _entry(result: CredibleSets, key: str) -> Answer:
    if key in _ENDS["hpd"]:
        if result.hpd is None:
            return result.answers["hpd"]
        if len(result.hpd) > 1:
            return Answer(reason=f"the HPD set is {len(result.hpd)} intervals")
        return Answer(str(result.hpd[0][_ENDS["hpd"].index(key)]))
    if key.startswith("test_") and key.removeprefix("test_") in result.decisions:
        word = result.decisions[key.removeprefix("test_")]
        return Answer(reason="the test was not decided", undecided=True) if word == "undecided" else Answer(word)
    return result.answers.get(key, Answer(reason="it does not go with this null"))
