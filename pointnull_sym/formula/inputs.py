"""Reads what stands beside a formula in a call: values for its symbols, and lists."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pointnull_sym.errors import InputError, Undefined, UnusedName
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.reader import read, read_term
from pointnull_sym.formula.text import misuse
from pointnull_sym.formula.tree import Formula, infinity, num


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """A fault found inside is bad input, and its message starts with the place."""
    try:
        yield
    except (InputError, Undefined) as error:
        raise InputError(f"{place[:80]}: {error}") from None


def read_name(source: Any, latex: bool) -> str:
    with blaming(f"in the name {source}"):
        symbol = read(source, latex=latex)
        if latex and source == "e":
            raise InputError(r"in LaTeX a bare e is Euler's number, so write \mathit{e} for a symbol")
        if symbol.op != "sym":
            raise InputError("it is not a symbol")
    return str(symbol.value)


def read_values(at: Mapping[Any, Any] | None, latex: bool = False) -> dict[str, Formula]:
    values: dict[str, Formula] = {}
    for source, value in (at or {}).items():
        name = read_name(source, latex)
        if name in values:
            raise InputError(f"{name} is given twice")
        with blaming(f"in the value of {name}"):
            values[name] = literal(read_term(value, latex=latex))
    return values


def read_beside(source: Any, names: Iterable[str], latex: bool) -> Formula:
    """A term, for which these names are given values. In LaTeX, that tells a factor from a function."""
    if latex and isinstance(source, str):
        from pointnull_sym.formula.latex import read_latex

        source = read_latex(source, symbols=set(names) - {"e", "pi"})  # bare, those two stay constants
    return read_term(source)


def check_closed(term: Formula, values: Mapping[str, Formula], varying: Iterable[str] = ()) -> None:
    """That the values leave no symbol but the varying ones, and put oo only where it may stand."""
    whole = term.subs(values)
    if missing := sorted(whole.symbols.difference(varying)):
        hint = " (Euler's number is exp(1))" if {"e", "E"} & set(missing) else ""
        raise InputError(f"no value is given for {', '.join(missing[:10])}: give it with `at`{hint}")
    for data in filter(is_entry, whole.walk()):
        raise InputError(f"{data!s} stands for any data, so it has no one value")
    if infinity(whole):
        raise InputError("oo is not a number")
    if any(map(infinity, values.values())) and (problem := next(filter(None, map(misuse, whole.walk())), "")):
        raise InputError(f"{problem}; for the value at infinity, use Limit")


def warn_of_unused(symbols: Iterable[str], values: Mapping[str, Formula], varying: Iterable[str] = ()) -> None:
    """The warning points at the line that called the caller."""
    used = set(symbols)
    used = used.union(*(value.symbols for name, value in values.items() if name in used))
    for argument, names in (("at", values), ("over", varying)):
        if unused := ", ".join(name for name in names if name not in used):
            warnings.warn(f"`{argument}` gives {unused}, which the formula does not use", UnusedName, stacklevel=3)


def literal(term: Formula) -> Formula:
    """-2 or 1/3 as one number."""
    value = rational(term)
    return term if value is None or term.op == "num" else num(value, str(term))


def check_no_range(term: Formula) -> None:
    """Refuses 100-200 and LaTeX's 10--20. A difference such as 1-0.05 falls, as a range seldom does."""
    match term:
        case Formula("add", (first, Formula("neg", (second,)))):
            low, high = rational(first), rational(second)
            if low is not None and high is not None and (low <= high or high < 0):
                raise InputError(f"{term!s} may be a range or a difference; for the difference, write its value")


def split_list(text: str) -> list[str]:
    """The items between commas. A list that may be meant otherwise is refused."""
    if found := re.search(r"\b\d+,0\d+", text):
        raise InputError(f"{found[0]} may be one number or two; use a decimal point, and no separator")
    items = split(text, ",")
    if any(re.fullmatch(r"\s*-?[\d.]+(?:\s+[-+]?[\d.]+)+\s*", item) for item in items):
        raise InputError("put commas between them")
    return items


def split(text: str, signs: str) -> list[str]:
    """At each of the signs, a comma or a colon, that is outside brackets and is not LaTeX's spacing."""
    depth, start, pieces = 0, 0, []
    for found in re.finditer(r"\\[,:]|[][(){},:]", text):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0] in signs and not depth:
            pieces.append(text[start : found.start()])
            start = found.end()
    return [*pieces, text[start:]]
