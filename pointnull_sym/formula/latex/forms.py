"""What the LaTeX reader passes between its rules."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from lark import Token

from pointnull_sym.errors import InputError
from pointnull_sym.formula.declarations import Declarations
from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import Name
from pointnull_sym.formula.text import MAX_DEPTH, misuse
from pointnull_sym.formula.tokens import MAX_LENGTH
from pointnull_sym.formula.tree import RELATIONS, Formula


@contextmanager
def located(at: int, lead: str = "") -> Iterator[None]:
    """Gives a place to the errors that have none, and puts `lead` before their messages."""
    try:
        yield
    except InputError as error:
        raise Unreadable(f"{lead}{error}", error.at if isinstance(error, Unreadable) else at) from None


def built(at: int, op: str, *args: Formula, name: str | None = None, spelling: str = "") -> Formula:
    formula = Formula(op, args, name, spelling)
    if any(arg.op in ("to", "up", "down", "side") for arg in args) and op not in ("to", "up", "down"):
        problem = r"an arrow, ^+ or ^- may stand only under \lim, or as in B \to 1 \text{ as } n \to 0"
        raise Unreadable(f"{problem}; {vocabulary.PARTS_ADVICE}" if "side" in (a.op for a in args) else problem, at)
    if op not in ("to", "up", "down", "side") and (problem := misuse(formula)):
        raise Unreadable(problem[-300:], at)
    return formula


def size(formula: Formula) -> int:
    """Its number of parts, if it is within the limits. Shared parts count each time, as for whatever walks it."""
    level, count = [formula], 0
    for _ in range(2 * MAX_DEPTH):
        count += len(level)
        if count > MAX_LENGTH:
            raise InputError(f"written out, the formula has more than {MAX_LENGTH:,} parts")
        level = list(islice((arg for part in level for arg in part.args), MAX_LENGTH))
        if not level:
            return count
    raise InputError(f"the formula is nested more than {MAX_DEPTH} deep")


@dataclass
class Context:
    """What is known of the names while a formula is read."""

    declarations: Declarations = field(default_factory=Declarations)
    symbols: frozenset[str] = frozenset()  # declared or defined to be quantities, even e and pi
    quantities: frozenset[str] = frozenset()  # those, and the names that stand alone in the formula or beside it
    operands: dict[str, Formula] = field(default_factory=dict)  # what first followed each name that may be a function
    laws: bool = False  # whether the formula may name distributions

    def is_function(self, name: Name) -> bool:
        return any(each.arguments or each.body is None for each in self.declarations.definitions.get(name.plain, ()))


class Bracket(NamedTuple):
    shape: str  # such as "()", "[)" or "||"
    items: Sequence[Formula]
    separators: str
    at: int
    holds_sum: bool  # as written, whatever its names stand for
    atomic: bool

    def only(self) -> Formula:
        if self.shape not in vocabulary.PAIRS:
            raise Unreadable(f"the brackets {self.shape[0]} and {self.shape[1:]} do not match", self.at)
        if len(self.items) > 1:
            raise Unreadable("a list in brackets is not a quantity", self.at)
        return self.items[0]


class Factor(NamedTuple):
    """A primary with its scripts. A script is a list of formulas, or the name of a set."""

    head: Token | Bracket | Formula
    kind: str
    at: int
    up: list[Formula] | None = None
    down: list[Formula] | str | None = None
    factorial: bool = False
    side: str = ""

    @property
    def value(self) -> Any:
        assert isinstance(self.head, Token)
        return self.head.value

    @property
    def bracket(self) -> Bracket | None:
        """The bracket that this is, if it could hold a function's arguments."""
        return self.head if isinstance(self.head, Bracket) and self.head.shape[0] in "([{" else None

    def single(self, script: list[Formula] | str) -> Formula:
        if isinstance(script, str) or len(script) != 1:
            raise Unreadable("this script must be one quantity", self.at)
        return script[0]

    def exponent(self) -> Formula | None:
        return None if self.up is None else self.single(self.up)

    def scripted(self, base: Formula) -> Formula:
        if self.down is not None:
            raise Unreadable(r"only a symbol takes a subscript; write an evaluation as [F]_{x=a}^{b}", self.at)
        if self.side == vocabulary.POSITIVE_PART:
            raise Unreadable(f"this + may belong to the argument or to the value; {vocabulary.PARTS_ADVICE}", self.at)
        formula = built(self.at, "factorial", base) if self.factorial else base
        if (exponent := self.exponent()) is not None:
            formula = built(self.at, "pow", formula, exponent)
        return Formula("side", (formula,), self.side) if self.side else formula


def equation(script: list[Formula] | str | None, *ops: str) -> Formula | None:
    """The script, if it is one relation of the given kinds with a symbol on its left."""
    if isinstance(script, list) and len(script) == 1 and script[0].op in (ops or RELATIONS):
        return script[0] if script[0].args[0].op == "sym" else None
    return None


def with_part(term: Formula, old: Formula, new: Formula) -> Formula:
    """With `new` wherever `old` stands, even under a binder."""
    return new if term == old else term.map(lambda arg: with_part(arg, old, new))
