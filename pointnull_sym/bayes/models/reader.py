"""Reads the arguments that `evidence` and `credible` share."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from pointnull_sym.bayes.models.mixtures import Distribution, mixture
from pointnull_sym.bayes.models.parameter import LINE, THETA
from pointnull_sym.bayes.models.samples import Sample, one_column, read_sample
from pointnull_sym.errors import InputError
from pointnull_sym.formula.distributions import TRUNCATED
from pointnull_sym.formula.inputs import blaming, check_no_range, literal, read_values, split
from pointnull_sym.formula.laws import has_law
from pointnull_sym.formula.reader import read, read_term
from pointnull_sym.formula.text import misuse
from pointnull_sym.formula.tree import Formula, infinity
from pointnull_sym.language import term_to_core

MAX_OBSERVATIONS = 10_000  # that are read as formulas
_FEW = 8

# These would pass for symbols.
NO_NUMBER = re.compile(r"-?(n/a|na|na_real_|nat|nan|null|nil|none|missing|inf|infinity|tbd|true|false)", re.IGNORECASE)
_SPACED = re.compile(r"[\d.)}]\s+([-+−]\S|[\d.])")
# Three or more values of three digits each are far more often a list than one number.
_THOUSANDS = re.compile(r"[-+−]?([1-9]\d?(,\d{3})+|[1-9]\d\d,\d{3})(\.\d+)?")
_TWO_NUMBERS = re.compile(r"[(\[]?-?[\d.]+\s*[,:]\s*-?\d*\.\d+[)\]]?")
_LEADING_ZERO = re.compile(r"\d,0\d")


class ArgumentReader:
    """Reads each argument of one call, with the values of `at` in place of its symbols."""

    def __init__(self, at: Mapping[Any, Any] | None, latex: bool) -> None:
        self.at, self.latex = read_values(at, latex), latex
        if "theta" in self.at:
            raise InputError("theta is the parameter, so `at` cannot give it a value")
        self._met = set[str]()  # the symbols in what has been read

    def placed(self, formula: Formula) -> Formula:
        """With the values of `at`."""
        if not self.at:
            return formula
        self._met |= formula.symbols
        found = formula.subs(self.at)
        if any(infinity(self.at[name]) for name in formula.symbols & self.at.keys()):
            for problem in filter(None, (misuse(part) for part in found.walk() if part.value != TRUNCATED.name)):
                raise InputError(problem)
        return found

    def check_used(self, options: Iterable[str]) -> None:
        """Once all is read. A value that was meant for one of these options would leave it at its default."""
        for name in (name for name in options if name in self.at and name not in self._met):
            option = name.replace("_", "")
            raise InputError(f"`at` gives a value to {name}, which is no symbol of the problem; give it as `{option}`")

    def term(self, option: str, source: Any) -> Formula:
        with blaming(f"`{option}`"):
            return self.number(source)

    def terms(self, option: str, source: Any) -> tuple[Formula, ...]:
        """From a collection, or from text with commas between the values."""
        with blaming(f"`{option}`"):
            sources = _entries(source)
        found = []
        for place, each in enumerate(sources, 1):
            with blaming(f"`{option}`, value {place}" if len(sources) > 1 else f"`{option}`"):
                found.append(self.number(each))
        return tuple(found)

    def observations(self, source: Any) -> Sequence[Formula]:
        """Those of `x`. More than a few rational ones make a Sample."""
        if isinstance(source, Sample):
            return source
        is_array = isinstance(source, Sized) and getattr(source, "shape", None) != ()
        if is_array and not isinstance(source, str | Mapping) and len(source) > MAX_OBSERVATIONS:
            with blaming("`x`"):
                return read_sample(source, option="x")
        found = self.terms("x", source)
        if len(found) > _FEW and all(each.op == "num" for each in found):
            with suppress(InputError):  # their common denominator may be too long
                return Sample([each.value for each in found], option="x")
        return found

    def number(self, source: Any) -> Formula:
        if source is None or (isinstance(source, str) and NO_NUMBER.fullmatch(source.strip())):
            raise InputError(f"{source} is not a number")
        if (term := read_term(source, latex=self.latex)).op == "num":
            return term
        if isinstance(source, str):
            check_no_range(term)
        return literal(term_to_core(self.placed(term)))

    def formula(self, source: Any) -> Formula:
        """A term or a statement."""
        return term_to_core(self.placed(read(source, latex=self.latex)))

    def null(self, source: Any) -> Formula:
        """A value, which may be written as theta == value; or a condition on theta."""
        with blaming("`null`"):
            if isinstance(source, list | tuple) or (isinstance(source, str) and _TWO_NUMBERS.fullmatch(source)):
                raise InputError("it is one value, or a condition: write an interval as -0.1 < theta < 0.1")
            stated = self.formula(source)
            if not stated.is_statement:
                return self.number(source)
            if stated.op == "==" and THETA in stated.args:
                return literal(stated.args[stated.args[0] == THETA])
            if "theta" not in stated.symbols:
                raise InputError(f"it must be a value or a condition on theta, but {stated!s} does not hold theta")
        return stated

    def pair(self, option: str, source: Any, needs: str) -> tuple[Formula, Formula]:
        if isinstance(source, str):  # there are two, so neither a comma nor a colon can mean anything else
            source = split(_unbracketed(source), ",:")
        values = self.terms(option, source)
        if len(values) != 2 or any("theta" in each.symbols for each in values):
            raise InputError(f"`{option}` needs {needs}")
        return values[0], values[1]

    def support(self, source: Any) -> tuple[Formula, Formula]:
        return LINE if source is None else self.pair("support", source, "two ends, such as 0,1 or 0,oo")

    def distribution(self, source: Any) -> Distribution:
        return mixture(self._with_laws(source))

    def distribution_or_term(self, source: Any, points: bool = False) -> Distribution | Formula:
        if isinstance(source, str) and not self.at:
            return _written(source, self.latex, points)
        return self._distribution_or_term(source, points)

    def _distribution_or_term(self, source: Any, points: bool) -> Distribution | Formula:
        formula = self._with_laws(source)
        return mixture(formula, points=points) if has_law(formula) else formula

    def _with_laws(self, source: Any) -> Formula:
        return term_to_core(self.placed(read_term(source, latex=self.latex, laws=True)))


@lru_cache(maxsize=32)
def _written(text: str, latex: bool, points: bool) -> Distribution | Formula:
    """A loop over statistics keeps its prior, which takes longer to read than a default Bayes factor to compute."""
    return ArgumentReader(None, latex)._distribution_or_term(text, points)


def _entries(source: Any) -> list[Any]:
    """Each value, not yet read. Whatever has two readings is refused."""
    found = _of_text(source) if isinstance(source, str) else _of_collection(source)
    if not 0 < len(found) <= MAX_OBSERVATIONS:
        raise InputError(f"it needs from 1 to the limit of {MAX_OBSERVATIONS:,} values")
    for text in (each.strip()[:200] for each in found if isinstance(each, str)):
        if len(split(text, ":")) > 1:
            raise InputError(f"{text!r} looks like a range; list each value, with commas between them")
        if _SPACED.search(text):
            raise InputError(f"{text!r} may be one value or several; put commas between values, or drop the space")
    return found


def _unbracketed(text: str) -> str:
    inner = re.fullmatch(r"\s*[(\[]([^()]*)[)\]]\s*", text)
    return inner[1] if inner else text


def _of_text(text: str) -> list[str]:
    text = _unbracketed(text)
    for run in re.split(r",\s+", text.strip()):
        if _THOUSANDS.fullmatch(run) or _LEADING_ZERO.search(run):
            raise InputError(
                f"a comma in {run[:60]!r} may be part of one number; "
                "write a number without commas, and put a space after a comma between two numbers"
            )
    return split(text, ",")


def _of_collection(source: Any) -> list[Any]:
    if isinstance(source, Mapping | Set | bytes | bytearray):
        raise InputError(f"it takes a list, an array or one column of values, not a {type(source).__name__}")
    if getattr(source, "shape", None) == ():
        return [source[()]]
    source = one_column(source)
    return list(islice(source, MAX_OBSERVATIONS + 1)) if isinstance(source, Iterable) else [source]
