"""The immutable tree that keeps a statement as written.

`op` is one of
    num (`value` is a Fraction), sym (`value` is the name), pi, oo, True, False;
    add and mul (two or more operands), neg, div, pow;
    a name in the function table, or call (an arbitrary function; `value` is its name);
    Piecewise (value, condition, value, condition, ...);
    == != < <= > >=, And, Or, Not, Implies, Equivalent, integer, Defined;
    a binder, whose arguments are a body, the bound symbol, and terms outside its scope:
    Integral, Sum and Sup (body, x, a, b), Limit and Derivative (body, x, point),
    Continuous (body, x, point), ForAll and Exists (body, x).
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

RELATIONS = ("==", "!=", "<", "<=", ">", ">=")
CONNECTIVES = ("And", "Or", "Not", "Implies", "Equivalent")
QUANTIFIERS = ("ForAll", "Exists")
CALCULUS = ("Integral", "Sum", "Sup", "Limit", "Derivative")
BINDERS = frozenset((*CALCULUS, *QUANTIFIERS, "Continuous"))
STATEMENTS = frozenset((*RELATIONS, *CONNECTIVES, *QUANTIFIERS, "True", "False", "integer", "Defined", "Continuous"))
_NO_SYMBOLS = frozenset[str]()

# Exact numbers of 100,000 digits are ordinary here; the readers bound their size instead.
sys.set_int_max_str_digits(0)
# A formula nested to the readers' limit takes a few dozen Python frames at each level.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))


class Formula:
    """A term or a statement. `==` compares structure; arithmetic operators build larger terms."""

    __match_args__ = ("op", "args")
    __slots__ = ("_hash", "args", "op", "spelling", "symbols", "value")

    def __init__(self, op: str, args: tuple[Formula, ...] = (), value: Any = None, spelling: str = "") -> None:
        self.op, self.args, self.value = op, args, value
        self.spelling = spelling  # how the author wrote it, such as "0.50"; never part of the meaning
        self._hash: int = hash((op, value, *[arg._hash for arg in args]))
        inner = [arg.symbols for arg in args]
        if op in BINDERS:
            inner[:2] = [inner[0] - inner[1]]
        self.symbols: frozenset[str] = frozenset((value,)) if op == "sym" else _NO_SYMBOLS.union(*inner)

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
        from pointnull_sym.formula.writer import write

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
        return num(other) + self

    def __rsub__(self, other: int | Fraction) -> Formula:
        return num(other) - self

    def __rmul__(self, other: int | Fraction) -> Formula:
        return num(other) * self

    def __rtruediv__(self, other: int | Fraction) -> Formula:
        return num(other) / self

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

    def walk(self) -> Iterator[Formula]:
        """Every subformula, children first, those under binders included."""
        found, waiting = [], [self]
        while waiting:
            found.append(waiting.pop())
            waiting += found[-1].args
        return reversed(found)

    def map(self, change: Callable[[Formula], Formula]) -> Formula:
        """The same node over changed children."""
        return Formula(self.op, tuple(map(change, self.args)), self.value, self.spelling) if self.args else self

    def subs(self, values: Mapping[str, Term]) -> Formula:
        """Replace free symbols, all at once, renaming bound symbols where they would capture."""
        used = {name: term(values[name]) for name in self.symbols if name in values}
        if not used:
            return self
        if self.op == "sym":
            return used[self.value]
        if self.op not in BINDERS:
            return self.map(lambda arg: arg.subs(used))
        body, bound, *outer = self.args
        inner = {name: value for name, value in used.items() if name != bound.value and name in body.symbols}
        if any(bound.value in value.symbols for value in inner.values()):
            inner[bound.value] = bound = fresh(bound.value, [body, *inner.values()])
        return Formula(self.op, (body.subs(inner), bound, *(arg.subs(used) for arg in outer)), None, self.spelling)


Term = Formula | int | Fraction

PI, OO, TRUE, FALSE = Formula("pi"), Formula("oo"), Formula("True"), Formula("False")


@lru_cache(maxsize=1024)
def num(value: int | Fraction, spelling: str = "") -> Formula:
    return Formula("num", (), Fraction(value), spelling)


def sym(name: str) -> Formula:
    return Formula("sym", (), name)


def term(value: Term) -> Formula:
    return value if isinstance(value, Formula) else num(value)


def node(op: str, *args: Term) -> Formula:
    return Formula(op, tuple(map(term, args)))


def all_of(statements: Iterable[Formula]) -> Formula:
    parts = tuple(dict.fromkeys(part for statement in statements for part in conjuncts(statement)))
    return Formula("And", parts) if len(parts) > 1 else parts[0] if parts else TRUE


def conjuncts(statement: Formula) -> list[Formula]:
    if statement.op == "And":
        return [part for arg in statement.args for part in conjuncts(arg)]
    return [] if statement.op == "True" else [statement]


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
    return 1 if end.op == "oo" else -infinity(end.args[0]) if end.op == "neg" else 0


@lru_cache(maxsize=8192)
def has_binder(formula: Formula) -> bool:
    return any(part.op in BINDERS for part in formula.walk())


def branches(piecewise: Formula) -> list[tuple[Formula, Formula]]:
    """The (value, condition) pairs."""
    return list(zip(piecewise.args[::2], piecewise.args[1::2], strict=True))


def summand(body: Formula, index: Formula, nonzero: Callable[[Formula], bool] | None = None) -> Formula:
    """The term of a Sum, with the convention of series spelt out: a power of the index is 1 where it reads 0**0.

    `nonzero` may vouch for a base, which then needs no convention.
    """
    if index.value not in body.symbols:
        return body
    body = body.map(lambda arg: summand(arg, index, None if body.op in BINDERS else nonzero))
    if body.op != "pow" or index.value not in body.args[1].symbols:
        return body
    base, exponent = body.args
    if (base.op == "num" and base.value) or (nonzero and index.value not in base.symbols and nonzero(base)):
        return body
    return node("Piecewise", 1 + 0 * base, node("==", exponent, 0), body, TRUE)


def with_functions(
    formula: Formula, functions: Mapping[str, tuple[tuple[str, ...], Formula]], values: Mapping[str, Term]
) -> Formula:
    """Replace arbitrary functions, each by its (parameters, body), and free symbols by values, all at once."""
    if not functions:
        return formula.subs(values)
    # The bodies' own symbols go under names that no reader accepts, out of reach of binders and of `values`.
    own = {name for parameters, body in functions.values() for name in body.symbols - set(parameters)}
    hidden = {name: sym(f"?{name}") for name in own}

    def replaced(part: Formula) -> Formula:
        if part.op == "Sum" and any(each.op == "call" for each in part.walk()):  # its index may leave an exponent
            part = node("Sum", summand(part.args[0], part.args[1]), *part.args[1:])
        part = part.map(replaced)
        if part.op != "call" or part.value not in functions:
            return part
        parameters, body = functions[part.value]
        return body.subs(hidden | dict(zip(parameters, part.args, strict=True)))

    return replaced(formula).subs({**values, **{mask.value: sym(name) for name, mask in hidden.items()}})
