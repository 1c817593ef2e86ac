"""Links that may be proved but are never refuted, since what would explain them looks just like a small slip."""

import re
from collections.abc import Iterator

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.manuscripts.context.factors import is_data
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.glossary import Glossary, names_in


def reservations(step: Step, glossary: Glossary) -> Iterator[str]:
    sides = step.left, step.right
    left, right = (names_in(side) & glossary.densities.keys() for side in sides)
    if step.is_inline and step.role == "later" and any(side.op == "sym" for side in sides):
        yield "it may be a special case of what the name stands for"
    is_supposed = step.is_inline and step.role != "later" and step.cues.mood != "follows"
    if is_supposed and bool(names_in(step.left)) != bool(names_in(step.right)):
        yield "it may say what was observed"
    if any(re.match("I(_rm|bb)?_(?!(rm|0|1)$)", name) for name in names_in(step.left) ^ names_in(step.right)):
        yield "it may drop an indicator"
    before = step.neighbours[0]
    if step.cues.is_cut and before is None:
        yield "its left side starts in the text before it"
    if before is not None and before.op == "Limit" and before.variable.value in step.left.symbols - step.right.symbols:
        yield "it may be the limit with which its chain starts"
    if any(_has_antiderivative(part) for side in sides for part in side.walk()):
        yield "an integral with no range may be an antiderivative"
    if any(name.endswith("_first") for name in step.left.symbols ^ step.right.symbols):
        yield "the range of a sum is not stated"
    calls = (part.value for part in node("add", *sides).walk() if part.op == "call" and not is_entry(part))
    labels = ({*name.partition("_of_")[0].split("_")[1:]} for name in calls if name not in glossary.densities)
    if any(each.intersection(step.variables) for each in labels):
        yield "a function has the variable in its subscript"
    if (left or right) and any(part.op == "P" for part in node("add", *sides).walk()):
        yield "its probabilities of events and its densities were not related to each other"
    if step.variables and right and right < left:
        lost = (glossary.densities[name] for name in left - right)
        if not any(is_data(name) for each in lost for name in each.variables):
            yield "the prior may be flat"
    if left and right and any(part.op == "Derivative" for part in node("add", *sides).walk()):
        subjects = [{name for each in names for name in glossary.densities[each].of} for names in (left, right)]
        if subjects[0].isdisjoint(subjects[1]):
            yield "it may be a change of variables"


def _has_antiderivative(term: Formula) -> bool:
    """As in an integration by parts, where the variable stands in another term of the same sum."""
    terms = [each.args[0] if each.op == "neg" else each for each in term.args] if term.op == "add" else []
    integrals = (each for each in terms if each.op == "Integral" and each.spelling == "unstated")
    return any(each.variable.value in other.symbols for each in integrals for other in terms)
