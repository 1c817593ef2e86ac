"""What the names stand for that the reader makes up: unread parts of formulas, and abstract probabilities."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pointnull_sym.formula.latex.tex import Tex
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.formula.tree import Formula, sym

PLUS_OR_MINUS = "plus_or_minus"  # a symbol that stands for the sign in a +- b


class Doubt(NamedTuple):
    """A guess in reading. It is `slight` if a small change that mends the link would bear it out.

    If it is `decisive`, the link may be proved but is never refuted.
    """

    reason: str
    weight: Literal["slight", "parameters", "grave", "decisive"] = "grave"


class Unknown(NamedTuple):
    """A part of a formula that was not read, and stands as a symbol."""

    latex: str
    reason: str
    names: frozenset[str]  # that occur in it
    is_name: bool = False  # as KL[P || Q] is, so that an equation may define it
    is_array: bool = False


class Density(NamedTuple):
    """A probability or a density, as a function of the values of its variables in order."""

    of: tuple[str | Formula, ...]  # the name of a variable, or an event
    given: tuple[str | Formula, ...]

    @property
    def variables(self) -> list[str]:
        return [each for each in (*self.of, *self.given) if isinstance(each, str)]


@dataclass
class Glossary:
    unknowns: dict[str, Unknown] = field(default_factory=dict)
    densities: dict[str, Density] = field(default_factory=dict)
    _names: dict[str, str] = field(default_factory=dict)
    _shapes: dict[str, list[str]] = field(default_factory=dict)

    def unknown(self, part: Unknown) -> str:
        """The same name for the same LaTeX."""
        key = re.sub(r"\s|\{(\\?\w)\}", r"\1", part.latex.replace(r"\mid", "|").replace(r"\text", r"\mathrm"))
        key = key.translate(str.maketrans("[]", "()"))
        if key not in self._names:
            word = re.match(r"(?:\\[a-z]+\{)*\\?([A-Za-z]+)", part.latex) if part.is_name else None
            self._names[key] = f"{word[1] if word else 'unread'}__{len(self._names) + 1}"
            self.unknowns[self._names[key]] = part
        return self._names[key]

    def stand_in(self, term: Formula, reason: str, *, is_array: bool = False) -> Formula:
        """An unknown for a term that was parsed, but may not mean what it seems to."""
        known = self.unknowns
        names = {part for name in names_in(term) for part in (name, *name.split("_"))}
        names = names.union(*(known[each].names for each in term.symbols if each in known))
        text = re.sub(
            r"\w+__\d+", lambda found: f"({known[found[0]].latex})" if found[0] in known else found[0], str(term)
        )
        return sym(self.unknown(Unknown(text, reason, frozenset(names), is_array=is_array)))

    def function(self, name: str, separators: str) -> str:
        """H(X), H(X, Y) and H(X | Y) are three functions."""
        shape = separators.replace(";", ",")
        shapes = self._shapes.setdefault(name, [])
        if shape not in shapes:
            shapes.append(shape)
        return name if shape == shapes[0] else f"{name}_form{shapes.index(shape) + 1}"

    def density(self, of: Iterable[str | Formula], given: Iterable[str | Formula]) -> str:
        density = Density(tuple(of), tuple(given))
        parts = ["p", *density.of, *(("given", *density.given) if density.given else ())]
        name = re.sub(r"\W+", "_", "_".join(map(str, parts))).strip("_")
        self.densities[name] = density
        return name

    def about(self, names: set[str]) -> "Glossary":
        """Only these entries, to send to another process."""
        unknowns = {name: self.unknowns[name] for name in names if name in self.unknowns}
        return Glossary(unknowns, {name: self.densities[name] for name in names if name in self.densities})


def shortened(latex: str, length: int = 70) -> str:
    latex = " ".join(latex.split())
    return latex if len(latex) <= length else f"{latex[:length]} ..."


def letters_in(items: Iterable[Tex]) -> frozenset[str]:
    return frozenset(LETTERS.get(each.text, each.text) for each in items)


def names_in(*formulas: Formula) -> set[str]:
    """The free symbols, and the names of the arbitrary functions."""
    calls = {part.value for formula in formulas for part in formula.walk() if part.op == "call"}
    return calls.union(*(formula.symbols for formula in formulas))
