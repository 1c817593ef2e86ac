"""Putting a formula in place of a function, so that the result is undefined wherever an argument is."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from pointnull_sym import work
from pointnull_sym.formula.tree import BINDERS, Formula, Term, all_of, infinity, node, sym

PART = 3e-6  # typical seconds for each part of a formula that is written out
_NO_VALUE = node("div", 1, 0)


def applied(body: Formula, parameters: Sequence[str], arguments: Sequence[Formula]) -> Formula:
    """A definition at given arguments. It is undefined wherever an argument is, and at oo or -oo it is the limit."""
    values = dict(zip(parameters, arguments, strict=True))
    infinite = [name for name, value in values.items() if infinity(value) and name in body.symbols]
    if not all(_extends_a_range(body, name, infinity(values[name])) for name in infinite):
        body = _in_any_order(body, [(sym(name), values.pop(name)) for name in infinite])
    ignored = [value for name, value in values.items() if not infinity(value) and not _is_strict_in(body, name)]
    return with_domains(body.subs(values), ignored)


def with_functions(
    formula: Formula, functions: Mapping[str, tuple[tuple[str, ...], Formula]], values: Mapping[str, Term]
) -> Formula:
    """Replace arbitrary functions, each by its (parameters, body), and free symbols by values, all at once.

    An arbitrary function takes real numbers only: a call is undefined at oo, and wherever an argument is undefined.
    So is what replaces it.
    """
    if not functions:
        return formula.subs(values)
    # The bodies' own symbols go under names that no reader accepts, out of reach of binders and of `values`.
    own = {name for parameters, body in functions.values() for name in body.symbols - set(parameters)}
    hidden = {name: sym(f"?{name}") for name in own}

    def replaced(part: Formula) -> Formula:
        part = part.map(replaced)
        if part.op != "call" or part.value not in functions:
            return part
        parameters, body = functions[part.value]
        arguments = dict(zip(parameters, part.args, strict=True))
        if any(map(infinity, part.args)):
            return _NO_VALUE
        result = body.subs(hidden | arguments)
        if result.op in BINDERS:
            # Even without a value, a bare integral can be compared with oo. The call that it replaces could not.
            return with_domains(result, part.args)
        return with_domains(result, [value for name, value in arguments.items() if not _is_strict_in(body, name)])

    written_out = replaced(formula)
    work.spend(PART * written_out.size)  # a body that repeats its argument doubles it with each nested call
    return written_out.subs({**values, **{mask.value: sym(name) for name, mask in hidden.items()}})


def with_domains(value: Formula, terms: Iterable[Formula]) -> Formula:
    """The same value, but undefined wherever one of the terms is."""
    return node("add", value, *(0 * each for each in terms if not _is_total(each)))


def _is_total(term: Formula) -> bool:
    """Whether a term plainly has a value everywhere."""
    return all(part.op in ("num", "sym", "pi", "add", "mul", "neg", "call") for part in term.walk())


def _is_strict_in(term: Formula, name: str) -> bool:
    """Whether a term plainly has no value wherever the symbol is given none."""
    if name not in term.symbols or term.op == "Piecewise":
        return False
    if term.op == "sym":
        return True
    if term.op not in BINDERS:
        return any(_is_strict_in(arg, name) for arg in term.args)
    if any(_is_strict_in(end, name) for end in term.ends):
        return True
    may_be_empty = BINDERS[term.op].shape == "range" and infinity(term.low) >= infinity(term.high)
    return not may_be_empty and term.variable.value != name and _is_strict_in(term.body, name)


def _extends_a_range(term: Formula, name: str, sign: int) -> bool:
    """Whether the limit in a symbol is plainly what the term is with that infinity in its place.

    So the symbol stands once, as the end of a range that it widens. Twice it may cancel, as in a principal value.
    """
    places = [at for at, arg in enumerate(term.args) if name in arg.symbols]
    if term.op in BINDERS:
        entry, x = BINDERS[term.op], sym(name)
        widening = [(3, x), (2, -x)] if sign > 0 else [(2, x), (3, -x)]
        own = [(at, term.args[at]) for at in places if at > 1 or term.variable != x]
        return entry.shape == "range" and entry.infinite_ends and len(own) == 1 and own[0] in widening
    is_linear = term.op in ("add", "neg") or (term.op == "div" and places == [0])
    if term.op == "mul":  # 0*oo has no value
        is_linear = all(arg.op == "num" and arg.value for arg in term.args if name not in arg.symbols)
    return is_linear and len(places) == 1 and _extends_a_range(term.args[places[0]], name, sign)


def _in_any_order(body: Formula, points: Sequence[tuple[Formula, Formula]]) -> Formula:
    """The limit in each variable in turn. It has no value if it depends on which comes first."""
    first, *others = (
        reduce(lambda inner, point: node("Limit", inner, *point), (*points[at:], *points[:at]), body)
        for at in range(len(points))
    )
    return node("Piecewise", first, all_of(node("==", first, other) for other in others)) if others else first
