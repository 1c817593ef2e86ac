"""How the core names random variables, and how a formula about them is shown: as E(X), with no outcome symbol.

The draws of a variable Y whose law depends on X have the label "Y{X}", and so has the arbitrary function that stands
for it if it may have any law. Data are labelled like "x[]{}", and an event like "A?{}". No reader accepts such a name.
The tree prints itself through this module, which therefore cannot import it.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from pointnull_sym.formula.operators import is_sequence

VARIANCE, COVARIANCE, CONDITIONAL = "Var", "Cov", "given"  # the spellings of terms that a translation made of means
PRESUMED = "presumed"  # the spelling of what a condition takes for granted, and the goal is therefore to assume


def label(name: str, parents: Iterable[str] = (), *, is_event: bool = False) -> str:
    return f"{name}{'?' if is_event else ''}{{{' '.join(parents)}}}"


def is_labelled(term: Any) -> bool:
    return term.op in ("call", "Draw") and bool(term.value.endswith("}"))


def name_in(labelled: str) -> str:
    return labelled.partition("{")[0].removesuffix("?")


def parents_in(labelled: str) -> list[str]:
    return labelled.partition("{")[2][:-1].split()


def source_of(call: Any) -> str:
    """The variable whose uniform draw a variable with any law uses. Outside a mean, a symbol stands for the draw."""
    source = call.args[-1]
    return name_in(source.value) if source.op == "Draw" else str(source.value).rpartition("_level")[0]


def has_any_law(formula: Any) -> bool:
    """Whether it holds a variable that may have any law."""
    return any(part.op == "call" and is_labelled(part) for part in formula.walk())


def is_event_label(labelled: str) -> bool:
    return "?{" in labelled


def count_of_indices(name: str) -> int:
    return name.count(",") + 1 if is_sequence(name) else 0


def is_folded(formula: Any) -> bool:
    """Whether `folded` may show this node as something else."""
    if formula.op == "Mean" or formula.spelling in (VARIANCE, COVARIANCE, CONDITIONAL):
        return True
    return is_labelled(formula.args[0] if formula.op == ">" else formula)


def folded(formula: Any) -> Any:
    """In the notation of moments. This is only for showing: the laws are left out."""
    make, args = type(formula), formula.args
    if not is_folded(formula):
        return formula.map(folded)
    if formula.op == ">" and is_event_label(args[0].value):
        return make("event", (folded(args[0]),))
    if is_labelled(formula):
        name = name_in(formula.value)
        indices = args[2:] if formula.op == "Draw" else args[: count_of_indices(name)]
        return make("call", tuple(map(folded, indices)), name) if indices else make("sym", (), name)
    if formula.op == "Mean":
        body, conditions = folded(formula.body), _held_fixed(formula)
        is_indicator = body.op == "Piecewise" and [str(each) for each in (body.args[0], *body.args[2:])] == [
            "1",
            "0",
            "True",
        ]
        return make("P", (body.args[1], *conditions)) if is_indicator else make("E", (body, *conditions))
    return _recognised(make(formula.op, tuple(map(folded, args))), formula.spelling)


def _held_fixed(mean: Any) -> list[Any]:
    """The variables on which a mean is conditional: those that it does not average over."""
    varying: set[str] = set()
    fixed: dict[str, Any] = {}
    for part in _variables(mean.body):
        if mean.variable.value in part.symbols:
            varying.add(name_in(part.value))
            parents = parents_in(part.value)
            fixed |= {name: type(mean)("sym", (), name.partition("[")[0]) for name in parents if name not in fixed}
        else:
            fixed[name_in(part.value)] = folded(part)
    return [shown for name, shown in fixed.items() if name not in varying]


def _variables(term: Any) -> Iterator[Any]:
    if is_labelled(term):
        yield term
    for arg in () if term.op == "Mean" else term.args:
        yield from _variables(arg)


def _recognised(term: Any, spelling: str) -> Any:
    """A variance, a covariance or a conditional moment, if the term still has the form that its translation gave it."""
    make = type(term)
    first, last = term.args[0], term.args[-1]
    if spelling == CONDITIONAL and last.op == "P" and first.op in ("E", "P") and first.args[1:] == last.args[1:]:
        inner, (event, *rest) = first.args[0], last.args
        if first.op == "P" and inner.op == "And" and inner.args[1:] == (event,):
            return make("P", (inner.args[0], event, *rest))
        if first.op == "E" and inner.op == "Piecewise" and inner.args[1] == event:
            return make("E", (inner.args[0], event, *rest))
    if spelling != CONDITIONAL and first.op == "E" and first.args[0].op in ("pow", "mul"):
        product, *conditions = first.args
        operands = product.args[:1] if spelling == VARIANCE else product.args
        means = [make("E", (each, *conditions)) for each in operands]
        if last == -(means[0] ** 2 if spelling == VARIANCE else make("mul", tuple(means))):
            return make(spelling, (*operands, *conditions))
    return term
