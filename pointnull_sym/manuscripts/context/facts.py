"""What a manuscript says of its names, and where."""

import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import Literal, NamedTuple

from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import Formula, num
from pointnull_sym.manuscripts.context.qualifiers import are_rivals
from pointnull_sym.manuscripts.reading.glossary import Doubt, names_in
from pointnull_sym.manuscripts.results import Assumption, Span

Kind = Literal[
    "definition",
    "proportion",
    "value",
    "constraint",
    "bound",
    "law",
    "hypothesis",  # a law or a value that a label such as H_0: gives a parameter
    "parameter",  # no fact is of this kind: under it, laws are found by their parameters
    "independence",
    "unread",
    "unread law",
]
Key = str | Formula

MOST_CONSULTED = 12  # facts about one name on each side of a place, so that checking stays linear in the length


class Position(NamedTuple):
    order: float  # the number of the chain; for what follows "where", just under that of the display before
    section: int
    chain: int
    part: int = -1  # the number of the proof or the example in which it stands, if any
    example: int = -1  # and that of the example or the exercise, which may have a proof of its own
    looks_back: bool = False  # whether that one refers to another
    case: int = 0  # how many numbered cases have been opened so far
    opens_case: bool = False  # whether it is in the paragraph that opens the last of them
    paragraph: int = -1
    under: str = ""  # the hypothesis that its sentence names, as in "under the null"
    sentence: int = -1
    clause: int = -1  # shared by the formulas of one "if ..., then ...", or else of one sentence

    def is_foreign_to(self, other: "Position") -> bool:
        """Whether it is in a proof or an example, and the other place is not in that one."""
        return self.part not in (-1, other.part)

    def is_unrelated_to(self, other: "Position") -> bool:
        """Whether they are in two examples, and the other does not refer back."""
        return -1 not in (self.example, other.example) and self.example != other.example and not other.looks_back


OUTSIDE = Position(-1, -1, -1)


class Fact(NamedTuple):
    """A `value` is a special case, such as n = 10. A `proportion` defines its left side up to a constant factor."""

    kind: Kind
    statement: Formula
    position: Position = OUTSIDE
    span: Span | None = None
    why: str = ""  # it is assumed, if the manuscript does not state it
    doubts: tuple[Doubt, ...] = ()
    steps: tuple[int, ...] = ()  # the numbers of the links by which the manuscript arrives at it
    claimed: bool = False  # a theorem states it, and its proof is still to come
    tentative: str = ""  # why it may serve to prove a link, but refutes one only if a mend bears it out
    is_case: bool = False  # it is supposed for one case, with a word such as "if"
    is_solution: bool = False  # it solves an earlier equation, so it does not explain the letter there
    sources: tuple["Fact", ...] = ()  # from which it was worked out

    @property
    def head(self) -> Formula:
        return self.statement.args[0]

    @property
    def body(self) -> Formula:
        return self.statement.args[1]

    @property
    def assumption(self) -> Assumption:
        return Assumption(self.statement, self.span, self.why)

    def reaches(self, position: Position) -> bool:
        """A chain is no fact for itself, a case ends with the next or with its proof, and examples stand apart."""
        is_local = self.kind in ("value", "law", "hypothesis", "independence") or (
            self.kind == "definition" and not names_in(self.body)
        )
        if is_local and self.position.is_unrelated_to(position):
            return False
        is_of_another_case = self.position.opens_case and self.position.case != position.case
        if self.kind != "hypothesis" and are_rivals(self.position.under, position.under):
            is_of_another_case = True
        if is_of_another_case and (is_local or self.kind in ("bound", "constraint")):
            return False
        return self.position.chain != position.chain and not (self.is_case and self.position.is_foreign_to(position))


def moments_in(*formulas: Formula) -> list[Formula]:
    return [part for formula in formulas for part in formula.walk() if part.op in MOMENTS]


def is_name(term: Formula) -> bool:
    """Whether an equation could define it: a symbol, its square, or a function at its parameters."""
    if term.op == "pow" and term.args[1] == num(2):
        return term.args[0].op == "sym"
    if term.op == "call":
        return all(_parameter(arg).op in ("sym", "call") for arg in term.args) and len(set(term.args)) == len(term.args)
    return term.op == "sym"


def lone_names(side: Formula) -> set[Key]:
    return set(side.symbols) if is_name(side) and side.op != "call" else set()


def has_error_term(body: Formula) -> bool:
    """As the model y = a + b x + eps has. Its y is data, which stay fixed when a parameter varies."""
    last = body.args[-1] if body.op == "add" else body
    return body.op == "add" and last.op in ("sym", "call") and bool(re.match(r"eps|e(\[|_|$)", last.value))


def _parameter(argument: Formula) -> Formula:
    return argument.args[0] if argument.op == "pow" and argument.args[1] == num(2) else argument


def key_of(head: Formula) -> Key:
    """A name, or else the very term."""
    return str(_parameter(head).value) if is_name(head) else head


class Facts:
    def __init__(self) -> None:
        self._about = defaultdict[tuple[str, Key], list[Fact]](list)
        self._formulas: list[Fact] = []  # the definitions and the proportions, in order
        self.supposed = defaultdict[int, list[Fact]](list)  # the values that each clause gives its letters
        self.of_chain = defaultdict[int, list[Fact]](list)
        self._composite = defaultdict[tuple[Formula, Formula], list[float]](list)

    def end_point(self, label: Formula, parameter: Formula, position: Position) -> None:
        """From here on a hypothesis gives its parameter a range, and no longer the value that it may have had."""
        self._composite[label, parameter].append(position.order)

    def _has_ended(self, fact: Fact, position: Position) -> bool:
        if fact.kind != "hypothesis" or fact.body.value != "Point":
            return False
        ends = self._composite.get((fact.statement.args[2], fact.head), [])
        return bisect_right(ends, fact.position.order) < bisect_right(ends, position.order)

    def add(self, fact: Fact) -> None:
        keys: list[Key] = sorted(names_in(fact.statement))
        if fact.kind in ("definition", "proportion", "value", "law", "hypothesis"):
            keys = [key_of(fact.head)]
        if fact.kind == "law" and fact.head.op == "div" and fact.head.args[0] == num(1):  # a law of a precision
            keys.append(key_of(fact.head.args[1]))
        if fact.kind == "hypothesis":
            keys.append(fact.statement.args[2].value)
        for name in sorted(names_in(*fact.statement.args[1:])) if fact.kind == "law" else ():
            insort(self._about["parameter", name], fact, key=attrgetter("position.order"))
        if fact.kind in ("definition", "proportion"):
            insort(self._formulas, fact, key=attrgetter("position.order"))
        self.of_chain[fact.position.chain].append(fact)
        for key in keys:
            insort(self._about[fact.kind, key], fact, key=attrgetter("position.order"))

    def before(self, kind: Kind, key: Key, position: Position) -> list[Fact]:
        """The latest first. What is given from outside the manuscript comes before all else."""
        facts = self._about.get((kind, key), [])
        end = bisect_right(facts, position.order, key=attrgetter("position.order"))
        outside = [each for each in facts[:MOST_CONSULTED] if each.position == OUTSIDE]
        recent = reversed(facts[max(len(outside), end - MOST_CONSULTED) : end])
        return [*outside, *(each for each in recent if each.reaches(position) and not self._has_ended(each, position))]

    def after(self, kind: Kind, key: Key, position: Position) -> list[Fact]:
        """The earliest first."""
        facts = self._about.get((kind, key), [])
        start = bisect_right(facts, position.order, key=attrgetter("position.order"))
        return [each for each in facts[start : start + MOST_CONSULTED] if each.reaches(position)]

    def formulas_before(self, position: Position) -> list[Fact]:
        """The last few formulas for any name or term, the latest first."""
        end = bisect_left(self._formulas, position.order, key=attrgetter("position.order"))
        return self._formulas[max(0, end - MOST_CONSULTED) : end][::-1]

    def around(self, kind: Kind, key: Key, position: Position) -> Iterator[Fact]:
        """Those before, and then those that follow in the same section."""
        yield from self.before(kind, key, position)
        yield from (each for each in self.after(kind, key, position) if each.position.section == position.section)
