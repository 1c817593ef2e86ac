"""Dots in a sum or a product, as in x_1 + ... + x_n, 1 + q + q^2 + ... and n (n - 1) ... (n - k + 1).

The two neighbours of the dots must be one pattern at two values, and the terms before them must go in steps of one.
"""

import re
from collections.abc import Iterator

from pointnull_sym.formula.data import entry
from pointnull_sym.formula.tree import OO, Formula, fresh, node, num, sym
from pointnull_sym.manuscripts.reading.glossary import Glossary
from pointnull_sym.manuscripts.reading.signs import DOTS

NO_GENERAL_TERM = "the general term of these dots is not known"
_DOTS, _HOLE = sym(DOTS.plain), sym("?")
_MEMBER = re.compile(r"(.+?)_([0-9]+|[A-Za-z])(?:_(plus|minus)_([0-9]))?")


def without_dots(term: Formula, glossary: Glossary) -> Formula:
    if DOTS.plain not in term.symbols:
        return term
    if _DOTS not in term.args and term != _DOTS and -_DOTS not in term.args:
        return term.map(lambda arg: without_dots(arg, glossary))
    parts = [each if DOTS.plain in str(each)[:6] else without_dots(each, glossary) for each in term.args]
    run = _run(term.op, parts) if term.op in ("add", "mul") and parts.count(_DOTS) == 1 else None
    if run is None or DOTS.plain in run.symbols:
        return glossary.stand_in(term, NO_GENERAL_TERM)
    return run


def _run(op: str, parts: list[Formula]) -> Formula | None:
    place = parts.index(_DOTS)
    before, after = parts[:place], parts[place + 1 :]
    neighbours = (*before[-1:], after[0]) if after else before[-2:]
    if len(neighbours) < 2 or (found := _pattern(*neighbours)) is None:
        return None
    pattern, first, last = found
    if not after:
        if len(before) < 3 or first.op != "num" or _difference(first, last) != 1:
            return None
        before, last = before[:-1], OO
    step = next((each for each in (1, -1) if before[1:] and _is_at(before[-2], pattern, _plus(first, -each))), None)
    if step is None and (first not in (num(0), num(1)) or not after or (before[1:] and _fits(before[-2], pattern))):
        return None
    step, before, after = step or 1, before[:-1], after[1:]
    while before and _is_at(before[-1], pattern, _plus(first, -step)):
        before, first = before[:-1], _plus(first, -step)
    while after and _is_at(after[0], pattern, _plus(last, step)):
        after, last = after[1:], _plus(last, step)
    if (before and _fits(before[-1], pattern) and pattern != _HOLE) or (last == OO and len(parts) - len(before) < 4):
        return None
    index = fresh("i", parts)
    ends = (first, last) if step > 0 else (last, first)
    return node(
        op, *before, node("Sum" if op == "add" else "Product", pattern.subs({"?": index}), index, *ends), *after
    )


def _pattern(left: Formula, right: Formula) -> tuple[Formula, Formula, Formula] | None:
    """What two terms have in common, and the two values that fill its holes."""
    pairs = set[tuple[Formula, Formula]]()

    def common(one: Formula, other: Formula) -> Formula:
        if one == other:
            return one
        one, other = _as_entry(one), _as_entry(other)
        if other.op == "pow" and other.args[0] == one and other.args[1].op in ("num", "sym", "add"):
            one **= 1
        if _is_linear(one) and _is_linear(other):
            pairs.add((one, other))
            return _HOLE
        if (one.op, one.value, len(one.args)) != (other.op, other.value, len(other.args)) or not one.args:
            pairs.update(((one, other), (other, one)))
            return one
        return Formula(one.op, tuple(map(common, one.args, other.args)), one.value, one.spelling)

    pattern = common(left, right)
    return (pattern, *pairs.pop()) if len(pairs) == 1 else None


def _as_entry(term: Formula) -> Formula:
    if term.op != "sym" or not (found := _MEMBER.fullmatch(term.value)):
        return term
    index = num(int(found[2])) if found[2].isdigit() else sym(found[2])
    return entry(found[1], _plus(index, int(found[4] or 0) * (-1 if found[3] == "minus" else 1)))


def _is_linear(term: Formula) -> bool:
    """Whether it is a sum of integers and letters."""
    return all(
        part.op in ("add", "neg", "sym") or (part.op == "num" and part.value.denominator == 1) for part in term.walk()
    )


def _terms(term: Formula, sign: int = 1) -> Iterator[tuple[int, Formula]]:
    if term.op in ("add", "neg"):
        for arg in term.args:
            yield from _terms(arg, -sign if term.op == "neg" else sign)
    else:
        yield sign, term


def _plus(term: Formula, count: int) -> Formula:
    """With its numbers gathered at the end."""
    count += sum(sign * each.value for sign, each in _terms(term) if each.op == "num")
    letters = [each if sign > 0 else -each for sign, each in _terms(term) if each.op != "num"]
    return node("add", *letters, *([num(count) if count > 0 else -num(-count)] if count else []))


def _difference(first: Formula, last: Formula) -> int | None:
    return next((each for each in (-1, 1) if _plus(first, each) == _plus(last, 0)), None)


def _is_at(term: Formula, pattern: Formula, value: Formula) -> bool:
    return _plain(term) == _plain(pattern.subs({"?": value}))


def _fits(term: Formula, pattern: Formula) -> bool:
    """Whether the term is the pattern at some small number."""
    return any(_is_at(term, pattern, num(value)) for value in range(10))


def _plain(term: Formula) -> Formula:
    """Without what authors leave out of the first terms of a series: x^1, x^0, 1! and a factor or divisor of 1."""
    term, one = _as_entry(term).map(_plain), num(1)
    if term.op in ("pow", "div") and term.args[1] == one:
        return term.args[0]
    if (term.op == "pow" and (term.args[1] == num(0) or term.args[0] == one)) or term.args in ((one,), (num(0),)):
        return one if term.op in ("pow", "factorial") else term
    return node("mul", *(each for each in term.args if each != one)) if term.op == "mul" else term
