"""Formulas in a certificate: the usual text, but such that reading gives back the very tree that was written.

There are three additions. A negative or fractional number is Rational(p, q). A name that would be misread stands
between backticks. #7 stands for formula 7 of the certificate.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any

from pointnull_sym.errors import InputError
from pointnull_sym.formula.operators import MODELS, MOMENTS, OF_A_LAW, is_sequence
from pointnull_sym.formula.text import Reader, is_reserved
from pointnull_sym.formula.tree import Formula, num, sym
from pointnull_sym.formula.writer import ATOM, POWER, PRODUCT, SIGN, SUM, Tree, Writer

MAX_DEPTH = 400
MAX_PARTS = 1_000_000  # of one formula, with those that it refers to written out

_QUOTED = re.compile(r"([^`#$?][^`]*)`")  # the kernel keeps names that start with #, $ or ? for itself
_DECIMAL = re.compile(r"\d+\.\d+|\d+(\.\d+)?e-?\d{1,3}")


class PlainWriter(Writer):
    """It shows what was established, so an arbitrary function must not pass for one of the table's."""

    folds = False

    def name(self, formula: Tree) -> str:
        name, called = str(formula.value), formula.op == "call"
        may_pass = called and (name in (*MOMENTS, *MODELS, "Pr") or not name.isascii())  # as by look-alike letters
        return f"`{name}`" if may_pass or is_reserved(name, called=called) else name

    def stem(self, sequence: str) -> str:
        return self.name(sym(super().stem(sequence)))


class ExactWriter(PlainWriter):
    def __init__(self, numbers: Mapping[Any, int]) -> None:
        self.numbers = numbers  # of the formulas that may be referred to

    def written(self, formula: Tree) -> tuple[str, int]:
        op, args = formula.op, formula.args
        if args and formula in self.numbers:
            return f"#{self.numbers[formula]}", ATOM
        if op == "num":
            return _number(formula), ATOM
        if op == "neg":
            return f"-{self.operand(args[0], SIGN)}", SIGN
        if op == "add" and args[0].op == "add":
            return self.operand(args[0], PRODUCT) + "".join(map(self.later_term, args[1:])), SUM
        if op == "mul" and args[0].op == "mul":
            return "*".join(self.operand(arg, POWER) for arg in args), PRODUCT
        return super().written(formula)


def _number(number: Tree) -> str:
    value: Fraction = number.value
    if _DECIMAL.fullmatch(number.spelling) and Fraction(number.spelling) == value:
        return number.spelling
    return str(value) if value.denominator == 1 and value >= 0 else f"Rational({value.numerator}, {value.denominator})"


class ExactReader(Reader):
    """What a name means depends on the certificate alone, and not on which functions a later release knows."""

    max_depth = MAX_DEPTH
    is_typed = False

    def __init__(self, text: str, arbitrary: Collection[str], earlier: Sequence[Formula]) -> None:
        self.arbitrary, self.earlier = arbitrary, earlier
        super().__init__(text, {}, laws=True)

    def atom(self) -> Formula:
        at = self.start
        if self.take("#"):
            number = self.integer()
            if not 0 <= number < len(self.earlier):
                self.fail(f"there is no earlier formula {number}", at)
            return self.earlier[number]
        quoted = self.token == "`"
        if quoted:
            found = _QUOTED.match(self.text, self.end)
            if not found or not found[1].isprintable():
                self.fail("this is not a name")
            self.token, self.end = found[1], found.end()
        elif self.kind != "name" or self.token in ("pi", "oo", "True", "False"):
            return super().atom()
        name = self.advance()
        if not self.take("("):
            return self.indexed(name, at) if self.token == "[" else sym(name)
        if quoted or name in self.arbitrary:
            if is_sequence(name):  # it would be printed as an entry of another sequence
                self.fail("a function's name cannot end with ]", at)
            formula = self.build(at, "call", *self.arguments(), name=name)
        elif name == "Rational":
            formula = self.fraction()
        elif name == "Mean":
            formula = self.build(at, name, *self.counted(name, at, 2))
        elif name == "Draw":
            formula = self.draw(at)
        else:
            formula = self.application(name, at)
        self.expect(")")
        return formula

    def draw(self, at: int) -> Formula:
        label, *args = self.arguments()
        if label.op != "sym" or len(args) < 2 or args[1].op != "law":
            self.fail("write Draw(label, outcome, law, indices)", at)
        _check_core(self.build(at, "add", args[0], *args[2:]))  # which checks that they are quantities
        return Formula("Draw", tuple(args), label.value)

    def integer(self) -> int:
        sign = -1 if self.take("-") else 1
        if not (self.token.isascii() and self.token.isdigit()):
            self.unexpected("an integer")
        return sign * int(self.advance())

    def fraction(self) -> Formula:
        top = self.integer()
        self.expect(",")
        if (bottom := self.integer()) <= 0:
            self.fail("the denominator must be positive")
        return num(Fraction(top, bottom))


def _check_core(formula: Formula) -> None:
    """The kernel would take notation that it does not know for a function that is defined and smooth everywhere."""
    if formula.op in (*MOMENTS, *MODELS, *OF_A_LAW, "Proportional"):
        raise InputError(f"{formula.op} cannot stand in a certificate, which holds its translation")
    if formula.op not in ("Draw", "law") and any(arg.op == "law" for arg in formula.args):
        raise InputError("a distribution may stand only as the law of a Draw")


class Formulas:
    """The formulas of one certificate, as they are read."""

    def __init__(self, arbitrary: Collection[str]) -> None:
        self.arbitrary = arbitrary
        self.listed: list[Formula] = []
        self._read: dict[str, Formula] = {}  # claims repeat their assumptions
        self._measures: dict[Formula, tuple[int, int]] = {}

    def read(self, text: str) -> Formula:
        if text in self._read:
            return self._read[text]
        formula = ExactReader(text, self.arbitrary, self.listed).whole()
        parts, depth = self._measure(formula)
        if parts > MAX_PARTS or depth > MAX_DEPTH:  # references could make a short text stand for a vast formula
            raise InputError(f"it is past the limit of {MAX_PARTS:,} parts, nested {MAX_DEPTH} deep")
        self._read[text] = formula
        return formula

    def _measure(self, formula: Formula) -> tuple[int, int]:
        if not formula.args:
            return 1, 1
        if formula not in self._measures:
            _check_core(formula)
            parts, depths = zip(*map(self._measure, formula.args), strict=True)
            self._measures[formula] = 1 + sum(parts), 1 + max(depths)
        return self._measures[formula]
