"""Putting a formula in place of a function, so that the result is undefined wherever an argument is."""

from collections.abc import Iterable, Mapping, Sequence

from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, Term, infinity, node, sym


def _is_total(term: Formula) -> bool:
    """Whether a term plainly has a value everywhere."""
    return all(part.op in ("num", "sym", "pi", "add", "mul", "neg", "call") for part in term.walk())


def _needs(term: Formula, name: str) -> bool:
    """Whether a term plainly has no value wherever the symbol is given none."""
    if name not in term.symbols or term.op == "Piecewise":
        return False
    if term.op not in BINDERS:
        return term.op == "sym" or any(_needs(arg, name) for arg in term.args)
    if any(_needs(end, name) for end in term.ends):
        return True
    may_be_empty = BINDERS[term.op].shape == "range" and infinity(term.low) >= infinity(term.high)
    return not may_be_empty and term.variable.value != name and _needs(term.body, name)


def _with_domains(value: Formula, terms: Iterable[Formula]) -> Formula:
    """The same value, but undefined wherever one of the terms is."""
    zeros = [0 * each for each in terms if not _is_total(each)]
    return node("add", value, *zeros) if zeros else value


def _is_only_an_end(formula: Formula, name: str) -> bool:
    """Whether the symbol stands only where oo may: as the end of a range, or as one side of a relation."""
    if formula.op in BINDERS:
        inner = [formula.body] if formula.variable.value != name else []
        places = formula.ends
        ends_may_be_infinite = BINDERS[formula.op].infinite_ends
    else:
        inner, places, ends_may_be_infinite = [], formula.args, formula.op in RELATIONS
    inner += [each for each in places if not (ends_may_be_infinite and each in (sym(name), -sym(name)))]
    return formula != sym(name) and all(_is_only_an_end(each, name) for each in inner)


def applied(body: Formula, parameters: Sequence[str], arguments: Sequence[Formula]) -> Formula:
    """A definition at given arguments. It is undefined wherever an argument is, and at oo or -oo it is the limit."""
    values = dict(zip(parameters, arguments, strict=True))
    for name, argument in list(values.items()):
        if infinity(argument) and not _is_only_an_end(body, name):
            body = node("Limit", body, sym(name), values.pop(name))
    ignored = [value for name, value in values.items() if not infinity(value) and not _needs(body, name)]
    return _with_domains(body.subs(values), ignored)


def with_functions(
    formula: Formula, functions: Mapping[str, tuple[tuple[str, ...], Formula]], values: Mapping[str, Term]
) -> Formula:
    """Replace arbitrary functions, each by its (parameters, body), and free symbols by values, all at once.

    A call is undefined wherever an argument is, and so is what replaces it.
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
        # A bare integral is compared with oo even where it has no value, so it cannot be left to show that.
        hidden_by_body = [
            value
            for name, value in arguments.items()
            if body.op in BINDERS or infinity(value) or not _needs(body, name)
        ]
        return _with_domains(body.subs(hidden | arguments), hidden_by_body)

    return replaced(formula).subs({**values, **{mask.value: sym(name) for name, mask in hidden.items()}})
