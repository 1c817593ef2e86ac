"""Reads the arguments that `evidence` and `credible` share."""

from collections.abc import Mapping
from typing import Any

from pointnull_sym.bayes.models.mixtures import Distribution, has_law, mixture
from pointnull_sym.bayes.models.observations import NO_NUMBER, entries, unbracketed
from pointnull_sym.bayes.models.parameter import LINE
from pointnull_sym.errors import InputError
from pointnull_sym.formula.inputs import blaming, literal, read_values, split
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula


def read_distribution(text: str, latex: bool = False) -> Distribution:
    return mixture(read_term(text, latex=latex, laws=True))


class Reader:
    """Reads each argument of one call, with the values of `at` in place of its symbols."""

    def __init__(self, at: Mapping[Any, Any] | None, latex: bool) -> None:
        self.at, self.latex = read_values(at, latex), latex
        if "theta" in self.at:
            raise InputError("theta is the parameter, so `at` cannot give it a value")

    def term(self, option: str, source: Any) -> Formula:
        with blaming(f"`{option}`"):
            return self._number(source)

    def terms(self, option: str, source: Any) -> tuple[Formula, ...]:
        """From a collection, or from text with commas between the values."""
        with blaming(f"`{option}`"):
            sources = entries(source)
        found = []
        for place, each in enumerate(sources, 1):
            with blaming(f"`{option}`, value {place}" if len(sources) > 1 else f"`{option}`"):
                found.append(self._number(each))
        return tuple(found)

    def _number(self, source: Any) -> Formula:
        if source is None or (isinstance(source, str) and NO_NUMBER.fullmatch(source.strip())):
            raise InputError(f"{source} is not a number")
        return literal(read_term(source, latex=self.latex).subs(self.at))

    def support(self, source: Any) -> tuple[Formula, Formula]:
        if isinstance(source, str):  # there are two ends, so neither a comma nor a colon can mean anything else
            source = split(unbracketed(source), ",:")
        ends = LINE if source is None else self.terms("support", source)
        if len(ends) != 2 or any("theta" in end.symbols for end in ends):
            raise InputError("`support` needs two ends, such as 0,1 or 0,oo")
        return ends[0], ends[1]

    def distribution(self, source: Any) -> Distribution:
        return mixture(self._with_laws(source))

    def distribution_or_term(self, source: Any) -> Distribution | Formula:
        formula = self._with_laws(source)
        return mixture(formula) if has_law(formula) else formula

    def _with_laws(self, source: Any) -> Formula:
        stated = source.formula if isinstance(source, Distribution) else source
        return read_term(stated, latex=self.latex, laws=True).subs(self.at)
