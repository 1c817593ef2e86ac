"""The small changes by which a slip differs from what was meant: a sign, a number, a factor, a power, a symbol."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import BINDERS, Formula, node, num

KINDS = ("sign", "number", "factor", "power", "symbol", "term", "addend")
_OF_PRODUCTS = ("sign", "factor", "multiplier")  # to change one factor in these ways is to change its product


class Change(NamedTuple):
    kind: str
    path: tuple[int, ...]  # the place of the part among the arguments, from the top down
    old: Formula
    new: Formula

    def made(self, term: Formula, depth: int = 0) -> Formula:
        """The term with this change. It may be the part that lies at some depth on the path."""
        if depth == len(self.path):
            return self.new
        place = self.path[depth]
        args = (*term.args[:place], self.made(term.args[place], depth + 1), *term.args[place + 1 :])
        return Formula(term.op, args, term.value, term.spelling)

    def trail(self, term: Formula) -> list[Formula]:
        """The parts of a term that hold the changed one, from the whole term down to that part."""
        return list(accumulate(self.path, lambda part, place: part.args[place], initial=term))


def symbols_in(*terms: Formula) -> list[Formula]:
    return list({each: None for term in terms for each in term.walk() if each.op == "sym" or is_entry(each)})


def changed(term: Formula, kind: str, symbols: list[Formula]) -> Iterator[Formula]:
    """The term with one part changed. Inside an arbitrary function, only the number of an entry changes."""
    found = changes(term, kind, symbols, lambda call: kind == "number" and is_entry(call))
    return (each.made(term) for each in found)


def changes(term: Formula, kind: str, tokens: Sequence[Formula], enters: Callable[[Formula], bool]) -> Iterator[Change]:
    """`tokens` are the symbols and numbers that may be brought in. `enters` says which calls may change inside."""
    symbols = [each for each in tokens if each.op != "num"]
    numbers = [each for each in tokens if each.op == "num"]
    for path, part, is_factor in parts(term, enters):
        if not (part.op in ("law", "oo") or part.is_statement or (is_factor and kind in _OF_PRODUCTS)):
            yield from (Change(kind, path, part, new) for new in _others(part, kind, symbols, numbers) if new != part)


def parts(
    term: Formula, enters: Callable[[Formula], bool], path: tuple[int, ...] = (), is_factor: bool = False
) -> Iterator[tuple[tuple[int, ...], Formula, bool]]:
    """Each part that may change, with its path and whether it is a factor of a product."""
    yield path, term, is_factor
    for place, arg in enumerate(term.args if term.op != "call" or enters(term) else ()):
        if not ((term.op in BINDERS and place == 1) or (arg.is_statement and not (term.op == "P" and place == 0))):
            yield from parts(arg, enters, (*path, place), term.op in ("mul", "div") and arg.op != "neg")


def _others(term: Formula, kind: str, symbols: list[Formula], numbers: list[Formula]) -> Iterator[Formula]:
    is_symbol = term.op in ("sym", "pi") or is_entry(term)
    if kind == "sign":
        yield term.args[0] if term.op == "neg" else -term
    elif kind == "number" and term.op == "num":
        yield from (num(term.value + step) for step in (1, -1, 2, -2) if term.value + step >= 0)
    elif kind == "number" and term.op in ("sym", "add"):
        yield from (term + 1, term - 1)
    elif kind == "digit" and term.op == "num":
        yield from dict.fromkeys((*numbers, *_with_another_digit(term)))
    elif kind == "factor" and term.op != "neg":
        yield from (2 * term, term / 2)
    elif kind == "multiplier" and term.op != "neg":
        factors = [*symbols, *(each for each in numbers if each.value > 2)]
        yield from (each * term for each in factors)
        yield from (term / each for each in factors if term.op == "div")
    elif kind == "power" and term.op in ("pow", "sqrt"):
        yield from (term.args[0], term**2, 1 / term)
        if term.op == "pow" and term.args[1].op == "num" and term.args[1].value:  # a root for a power
            yield term.args[0] ** num(1 / term.args[1].value)
    elif kind == "power" and term.op not in ("num", "neg"):
        yield from (term**2, node("sqrt", term), 1 / term)
    elif kind == "exponent" and term.op not in ("neg", "pow"):
        yield from (term**each for each in (2, 3, 4) if each > 2 or term.op == "num")
    elif kind == "symbol" and is_symbol:
        yield from symbols
    elif kind == "symbol" and term.op in BINDERS:  # the wrong differential, or the wrong index
        variables = (each for each in symbols if each.op == "sym" and each.value in term.body.symbols)
        for each in variables:
            ends = (each,) if term.op == "Derivative" and term.point == term.variable else term.ends
            yield Formula(term.op, (term.body, each, *ends), None, term.spelling)
    elif kind == "term" and term.op in ("add", "mul"):
        yield from (node(term.op, *term.args[:place], *term.args[place + 1 :]) for place in range(len(term.args)))
    elif kind == "term" and term.op == "div":
        yield from (term.args[0], num(1) / term.args[1])
    elif kind == "addend" and term.op == "pow":
        base, exponent = term.args
        yield from (base**other for each in symbols for other in (exponent + each, exponent - each))


def _with_another_digit(number: Formula) -> Iterator[Formula]:
    text = number.spelling or str(number.value)
    for place, old in enumerate(text if len(text) < 8 and text.replace(".", "", 1).isdigit() else ""):
        for digit in "0123456789" if old != "." else "":
            yield num(Fraction(other := text[:place] + digit + text[place + 1 :]), other)
