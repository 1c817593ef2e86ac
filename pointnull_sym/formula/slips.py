"""The small changes by which a slip differs from what was meant: a sign, a number, a factor, a power, a symbol."""

from collections.abc import Collection, Iterator

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import BINDERS, Formula, node, num

KINDS = ("sign", "number", "factor", "power", "symbol", "term", "addend")


def symbols_in(*terms: Formula) -> list[Formula]:
    return list({each: None for term in terms for each in term.walk() if each.op == "sym" or is_entry(each)})


def changed(term: Formula, kind: str, symbols: list[Formula], kept: Collection[Formula] = ()) -> Iterator[Formula]:
    """The term with one part changed. Nothing changes inside an arbitrary function, or inside a part that is `kept`."""
    yield from _changes(term, kind, symbols)
    yield from _changed_inside(term, kind, symbols, kept)


def _changed_inside(term: Formula, kind: str, symbols: list[Formula], kept: Collection[Formula]) -> Iterator[Formula]:
    if (term.op == "call" and (kind != "number" or not is_entry(term))) or term in kept:
        return
    for place, arg in enumerate(term.args):
        if (term.op in BINDERS and place == 1) or (arg.is_statement and not (term.op == "P" and place == 0)):
            continue
        # To negate or to double a factor is to do so to its product.
        is_repeat = kind in ("sign", "factor") and term.op in ("mul", "div") and arg.op != "neg"
        for each in (_changed_inside if is_repeat else changed)(arg, kind, symbols, kept):
            yield Formula(term.op, (*term.args[:place], each, *term.args[place + 1 :]), term.value, term.spelling)


def _changes(term: Formula, kind: str, symbols: list[Formula]) -> Iterator[Formula]:
    if term.op in ("law", "oo") or term.is_statement:
        return
    if kind == "sign":
        yield term.args[0] if term.op == "neg" else -term
    elif kind == "number" and term.op == "num":
        yield from (num(term.value + step) for step in (1, -1, 2, -2) if term.value + step >= 0)
    elif kind == "number" and term.op in ("sym", "add"):
        yield from (term + 1, term - 1)
    elif kind == "factor" and term.op != "neg":
        yield from (2 * term, term / 2)
    elif kind == "power" and term.op in ("pow", "sqrt"):
        yield from (term.args[0], term**2, 1 / term)
    elif kind == "power" and term.op not in ("num", "neg"):
        yield from (term**2, node("sqrt", term), 1 / term)
    elif kind == "symbol" and (term.op == "sym" or is_entry(term)):
        yield from (each for each in symbols if each != term)
    elif kind == "term" and term.op in ("add", "mul"):
        yield from (node(term.op, *term.args[:place], *term.args[place + 1 :]) for place in range(len(term.args)))
    elif kind == "addend" and term.op == "pow":
        yield from (
            term.args[0] ** exponent for each in symbols for exponent in (term.args[1] + each, term.args[1] - each)
        )
    elif kind == "term" and term.op == "div":
        yield from (term.args[0], num(1) / term.args[1])
