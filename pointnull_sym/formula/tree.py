"""The immutable tree that keeps a statement as written.

`op` is one of
    num (`value` is a Fraction), sym (`value` is the name), pi, oo, True, False;
    add and mul (two or more operands), neg, div, pow;
    a name in the function table, or call (an arbitrary function; `value` is its name);
    law (a distribution, read only where one is asked for; `value` is its family's name);
    pdf, cdf, sf and quantile (a law and a term), and Proportional (two terms and their variables);
    Piecewise (value, condition, value, condition, ...);
    == != < <= > >=, And, Or, Not, Implies, Equivalent, integer, Defined;
    E, Var, Cov, P, ~, Random, Independent and event (see moments.py), and Draw (see draws.py);
    a name in the table of binders, whose arguments are a body, the bound symbol, and terms outside its scope.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from operator import is_
from typing import Any

from pointnull_sym.formula.operators import BINDERS as BINDERS
from pointnull_sym.formula.operators import CONNECTIVES as CONNECTIVES
from pointnull_sym.formula.operators import MODELS
from pointnull_sym.formula.operators import RELATIONS as RELATIONS
from pointnull_sym.formula.writer import write

QUANTIFIERS = tuple(name for name, binder in BINDERS.items() if binder.shape == "quantifier")
CALCULUS = tuple(name for name, binder in BINDERS.items() if not binder.is_statement)
STATEMENTS = frozenset((*RELATIONS, *CONNECTIVES, *BINDERS.keys() - CALCULUS, "True", "False", "integer", "Defined"))
STATEMENTS |= {*MODELS, "event", "Proportional"}
_NO_SYMBOLS = frozenset[str]()

# Exact numbers of 100,000 digits are ordinary here; the readers bound their size instead.
sys.set_int_max_str_digits(0)
# A formula nested to the readers' limit takes a few dozen Python frames at each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))


class Formula:
    """A term or a statement. `==` compares structure; arithmetic operators build larger terms."""

    __match_args__ = ("op", "args")
    __slots__ = ("_hash", "args", "op", "size", "spelling", "symbols", "value")

    def __init__(self, op: str, args: tuple[Formula, ...] = (), value: Any = None, spelling: str = "") -> None:
        self.op, self.args, self.value = op, args, value
        self.spelling = spelling  # how the author wrote it, such as "0.50"; never part of the meaning
        key, size, symbols = [op, value], 1, _NO_SYMBOLS
        for arg in args:
            key.append(arg._hash)
            size += arg.size
            if not arg.symbols <= symbols:
                symbols = symbols | arg.symbols if symbols else arg.symbols
        if op == "sym":
            symbols = frozenset((value,))
        elif op in BINDERS:
            symbols = (self.body.symbols - self.variable.symbols).union(*[end.symbols for end in self.ends])
        self._hash: int = hash(tuple(key))
        self.size: int = size  # its number of parts, where one that is shared counts each time that it stands
        self.symbols: frozenset[str] = symbols  # the free ones

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Formula)
            and self._hash == other._hash
            and (self.op, self.value, self.args) == (other.op, other.value, other.args)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (self.op, self.args, self.value, self.spelling)

    def __bool__(self) -> bool:
        raise TypeError("a formula has no truth value until it is proved or refuted")

    def __repr__(self) -> str:
        return write(self)

    def __format__(self, spec: str) -> str:
        """Bracketed, so that a formula keeps its meaning inside an f-string. `{f!s}` has no brackets."""
        return f"({self!r})" if self.op in ("add", "mul", "neg", "div", "pow", "num") else repr(self)

    def __add__(self, other: Term) -> Formula:
        return node("add", *(self.args if self.op == "add" else (self,)), other)

    def __mul__(self, other: Term) -> Formula:
        return node("mul", *(self.args if self.op == "mul" else (self,)), other)

    def __neg__(self) -> Formula:
        return node("neg", self)

    def __sub__(self, other: Term) -> Formula:
        return self + node("neg", other)

    def __truediv__(self, other: Term) -> Formula:
        return node("div", self, other)

    def __pow__(self, other: Term) -> Formula:
        return node("pow", self, other)

    def __radd__(self, other: int | Fraction) -> Formula:
        return term(other) + self

    def __rsub__(self, other: int | Fraction) -> Formula:
        return term(other) - self

    def __rmul__(self, other: int | Fraction) -> Formula:
        return term(other) * self

    def __rtruediv__(self, other: int | Fraction) -> Formula:
        return term(other) / self

    def __lt__(self, other: Term) -> Formula:
        return node("<", self, other)

    def __le__(self, other: Term) -> Formula:
        return node("<=", self, other)

    def __gt__(self, other: Term) -> Formula:
        return node(">", self, other)

    def __ge__(self, other: Term) -> Formula:
        return node(">=", self, other)

    @property
    def is_statement(self) -> bool:
        return self.op in STATEMENTS

    # The parts of a binder.

    @property
    def body(self) -> Formula:
        return self.args[0]

    @property
    def variable(self) -> Formula:
        return self.args[1]

    @property
    def ends(self) -> tuple[Formula, ...]:
        """The terms outside its scope: the two ends of a range, or the one point."""
        return self.args[2:]

    @property
    def low(self) -> Formula:
        return self.args[2]

    @property
    def high(self) -> Formula:
        return self.args[3]

    @property
    def point(self) -> Formula:
        return self.args[2]

    def walk(self) -> Iterator[Formula]:
        """Every subformula, children first, those under binders included."""
        found, waiting = [], [self]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].args
        return reversed(found)

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        """The same node over changed children."""
        if not self.args:
            return self
        args = tuple(map(change, self.args))
        return self if all(map(is_, args, self.args)) else Formula(self.op, args, self.value, self.spelling)

    def subs(self, values: Mapping[str, Term]) -> Formula:
        """Replace free symbols, all at once, renaming bound symbols where they would capture."""
        used = {name: term(values[name]) for name in self.symbols if name in values}
        if not used:
            return self
        if self.op == "sym":
            return used[self.value]
        if self.op not in BINDERS:
            return self.map(lambda arg: arg.subs(used))
        body, variable = self.body, self.variable
        inner = {name: value for name, value in used.items() if name != variable.value and name in body.symbols}
        if any(variable.value in value.symbols for value in inner.values()):
            variable = fresh(variable.value, [body, *inner.values()])
            inner[self.variable.value] = variable
        ends = [end.subs(used) for end in self.ends]
        return Formula(self.op, (body.subs(inner), variable, *ends), None, self.spelling)


Term = Formula | int | Fraction

PI, OO, TRUE, FALSE = Formula("pi"), Formula("oo"), Formula("True"), Formula("False")
_NEUTRAL: dict[str, Term] = {"add": 0, "mul": 1, "And": TRUE, "Or": FALSE}


@lru_cache(maxsize=1024)
def num(value: int | Fraction, spelling: str = "") -> Formula:
    return Formula("num", (), Fraction(value), spelling)


def sym(name: str) -> Formula:
    return Formula("sym", (), name)


def term(value: Term) -> Formula:
    """A float is the decimal that Python prints for it, as it is to the readers."""
    if isinstance(value, Formula):
        return value
    return num(value if isinstance(value, int | Fraction) else Fraction(str(value)))


def node(op: str, *args: Term) -> Formula:
    """A sum, product, conjunction or disjunction of one operand is that operand, and of none its neutral element."""
    if len(args) < 2 and op in _NEUTRAL:
        return term(args[0] if args else _NEUTRAL[op])
    return Formula(op, tuple(map(term, args)))


def all_of(statements: Iterable[Formula]) -> Formula:
    return node("And", *dict.fromkeys(part for statement in statements for part in conjuncts(statement)))


def conjuncts(statement: Formula) -> list[Formula]:
    if statement.op == "And":
        return [part for arg in statement.args for part in conjuncts(arg)]
    return [] if statement.op == "True" else [statement]


def ascending(order: Formula) -> tuple[Formula, ...]:
    """The two sides of an inequality, the smaller first."""
    return order.args if "<" in order.op else order.args[::-1]


def fresh(stem: str, avoid: Iterable[Formula]) -> Formula:
    """A symbol named like `stem` that is free in none of the formulas."""
    taken = frozenset().union(*(formula.symbols for formula in avoid))
    name, count = stem, 0
    while name in taken:
        count += 1
        name = f"{stem}_{count}"
    return sym(name)


def infinity(end: Formula) -> int:
    """1 for oo, -1 for -oo, and 0 for any other term."""
    if end.op == "neg":
        return -infinity(end.args[0])
    return 1 if end.op == "oo" else 0


@lru_cache(maxsize=8192)
def has_binder(formula: Formula) -> bool:
    return any(part.op in BINDERS for part in formula.walk())


def branches(piecewise: Formula) -> list[tuple[Formula, Formula]]:
    """The (value, condition) pairs."""
    return list(zip(piecewise.args[::2], piecewise.args[1::2], strict=True))
