"""A formula from whatever a user gives: text, LaTeX, a number or a SymPy expression."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Rational, Real
from typing import Any

from pointnull_sym.errors import InputError
from pointnull_sym.formula.text import Reader, misuse
from pointnull_sym.formula.tree import RELATIONS, Formula, num
from pointnull_sym.functions import FUNCTIONS

_ARITHMETIC = ("add", "mul", "neg", "div", "pow")


def read(
    source: Any, *, latex: bool = False, functions: Mapping[str, int] | None = None, laws: bool = False
) -> Formula:
    """A formula from text, LaTeX, a number or a SymPy expression.

    `functions` gives the arity of each arbitrary function that the text may call.
    With `laws`, it may name distributions, such as Normal(0, 1).
    A float is read as the decimal that Python prints for it.
    """
    if isinstance(source, Formula):
        _check_built(source)
        return source
    if isinstance(source, bool):
        return Formula(str(source))
    if isinstance(source, Rational):
        return num(Fraction(int(source.numerator), int(source.denominator)))
    if isinstance(source, Real | Decimal) and not hasattr(source, "free_symbols"):
        if not Decimal(str(source)).is_finite():
            raise InputError(f"{source} is not a real number")
        return Reader(str(source), {}).whole()
    if not isinstance(source, str):
        from pointnull_sym.formula.bridge import from_sympy

        return from_sympy(source)
    if latex:
        from pointnull_sym.formula.latex import read_latex

        return read_latex(source, functions=functions, laws=laws)
    return Reader(source, functions or {}, laws).whole()


@lru_cache(maxsize=8192)
def _check_built(formula: Formula) -> None:
    """Operators and `subs` can put oo or a statement where a number belongs, which the readers would refuse."""
    for arg in formula.args:
        _check_built(arg)
    if formula.op in (*_ARITHMETIC, *RELATIONS, *FUNCTIONS) and (problem := misuse(formula)):
        raise InputError(problem)


def read_term(source: Any, **options: Any) -> Formula:
    formula = read(source, **options)
    if formula.is_statement:
        raise InputError(f"{formula!s} is a statement, where a quantity is needed")
    return formula


def read_statement(source: Any, **options: Any) -> Formula:
    formula = read(source, **options)
    if not formula.is_statement:
        raise InputError(f"{formula!s} is not a statement: it needs a relation such as == or <")
    return formula
