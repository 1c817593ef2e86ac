"""The special values, such as n = 10, that a letter has at the place of a link."""

from pointnull_sym.formula.tree import node, sym
from pointnull_sym.manuscripts.context.factors import NEAR
from pointnull_sym.manuscripts.context.facts import Fact, Facts, key_of
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.glossary import names_in


def values_of(name: str, step: Step, facts: Facts) -> list[Fact]:
    """The one that is meant first."""
    position, qualifiers = step.position, step.cues.qualifiers
    is_repeated = any(each.body == step.right for each in facts.before("value", key_of(step.left), position))
    if step.has_printed_result and (qualifiers.is_respective or (is_repeated and not qualifiers.is_computed)):
        return []  # the latest values would give the number that was given before, whatever the words have changed
    if qualifiers.inputs_after:
        later = (each for each in facts.after("value", name, position) if each.position.sentence == position.sentence)
        if (own := next(later, None)) and own.position.order <= position.order + qualifiers.inputs_after:
            return [own._replace(position=own.position._replace(clause=position.clause))]
    earlier = facts.before("value", name, position)
    if near := [each for each in earlier if each.position.section in (position.section, -1)]:
        return near
    if name in ("x", "y"):  # what is observed of Y is y
        observed = (each for each in facts.before("value", name.upper(), position)[:1] if not names_in(each.body))
        if near := [each for each in observed if position.order - each.position.order < NEAR]:
            return [each._replace(statement=node("==", sym(name), each.body)) for each in near]
    if is_repeated or not step.has_printed_result:
        return []
    # A running example goes on through the sections, and digits that agree show that it is still meant.
    return [each._replace(tentative=f"the value of {name} is from another section") for each in earlier[:1]]


def is_set_later(name: str, step: Step, facts: Facts) -> bool:
    """Whether the rest of a link's clause gives the letter a value, so that the link may be a target for it."""
    later = facts.after("value", name, step.position)[:1]
    place, count = step.position, step.cues.qualifiers.inputs_after
    beyond = (each.position for each in later if each.position.order > place.order + count)
    return any(each.sentence == place.sentence if count else each.clause == place.clause for each in beyond)


def is_contested(name: str, values: list[Fact], step: Step, facts: Facts) -> bool:
    position, first = step.position, values[0]
    age = position.order - first.position.order
    if len({each.body for each in values}) > 1 and age > 8:
        return True
    beside = [each for each in facts.around("value", name, position) if each.position.paragraph == position.paragraph]
    if first.position.clause == position.clause:  # its own sentence says which is meant
        beside = [each for each in beside if each.position.clause == position.clause]
    return age < NEAR and len({each.body for each in beside}) > 1
