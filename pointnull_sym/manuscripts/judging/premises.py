"""Which of the manuscript's equations and bounds a reading of a link assumes."""

from collections.abc import Iterator, Sequence

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, all_of, node, num
from pointnull_sym.manuscripts.context import domains
from pointnull_sym.manuscripts.context.facts import Fact, moments_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step, related
from pointnull_sym.manuscripts.judging.expansion import Expansion
from pointnull_sym.manuscripts.judging.plans import ALL, Plan
from pointnull_sym.manuscripts.judging.sampling import can_be_met, holds
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in


def stated_of(question: Question, plan: Plan, expansion: Expansion, laws: Sequence[Fact]) -> list[tuple[Fact, Formula]]:
    """The manuscript's assumptions that are about nothing but the link's own names."""
    step = question.step
    names = names_in(expansion.left, expansion.right) - {PLUS_OR_MINUS}
    equations = [(each, _in_the_same_terms(each.statement, plan, expansion)) for each in step.conditions]
    if plan.premises and step.previous is not None and not plan.random:
        row = Expansion(step.previous.head, step.previous.body, expansion.table, frozenset())
        if plan.depth == ALL:
            row.fully()
            expansion.used += [each for each in row.used if each not in expansion.used]
        if not names <= names_in(row.left, row.right) or not names:
            raise InputError("the row before is about other symbols")
        equations.append((step.previous, related(step.previous.statement.op, row.left, row.right)))
    elif plan.premises:
        for fact in question.constraints:
            statement = expansion.likewise(fact.statement)
            about = names_in(*moments_in(statement)) - _indices(statement) if plan.random else set()
            if (
                not fact.claimed
                and (about or names_in(statement)) <= names
                and not any(law.head.value in about for law in question.laws)
            ):
                equations.append((fact, statement))
    equations = [pair for pair in equations if names_in(pair[1]) & names]
    names = names.union(*(names_in(statement) for _, statement in equations))
    if plan.random:
        names |= names_in(*(law.body for law in laws))
    return [*equations, *_bounds(question, plan, expansion, names, [statement for _, statement in equations])]


def check_scopes(question: Question, facts: Sequence[Fact], assumed: Sequence[Formula]) -> None:
    """A formula that is stated for a > 0 says nothing where a < 0 is assumed, or where a is -1."""
    values = {each.head.value: each.body for each in facts if each.kind == "value" and each.head.op == "sym"}
    for fact in (each for each in facts if question.scopes.get(each)):
        if fact.head.op == "call" and fact.head not in question.step.statement.walk():
            continue  # its letters stand for other arguments
        for condition in question.scopes[fact]:
            at_values = condition.subs(values)
            if (not at_values.symbols and holds(at_values, {}) is False) or _is_excluded(condition, assumed):
                raise InputError(f"a formula is stated for {condition!s} alone")


def _is_excluded(condition: Formula, assumed: Sequence[Formula]) -> bool:
    bounds = [each for each in assumed if each.op in ORDERS and each.symbols == condition.symbols]
    if not bounds or condition in bounds:
        return False
    return can_be_met(all_of(bounds)) and not can_be_met(all_of([*bounds, condition]))


def _in_the_same_terms(condition: Formula, plan: Plan, expansion: Expansion) -> Formula:
    """A condition on a defined name, such as d = 0, bears on the link through that definition."""
    condition = expansion.likewise(condition)
    if (
        plan.depth < ALL
        or condition.op != "=="
        or not condition.args[0].symbols.isdisjoint(names_in(expansion.left, expansion.right))
    ):
        return condition
    own = Expansion(condition.args[0], condition.args[1], expansion.table, frozenset())
    own.fully()
    expansion.used += [each for each in own.used if each not in expansion.used]
    return node("==", own.left, own.right)


def _bounds(
    question: Question, plan: Plan, expansion: Expansion, names: set[str], others: list[Formula]
) -> Iterator[tuple[Fact, Formula]]:
    """Of the bounds on one side of a term, only the latest counts. None may be the link itself."""
    step, taken, ordered = question.step, set[tuple[Formula, str]](), set[tuple[Formula, ...]]()
    has_moments = plan.laws and moments_in(expansion.left, expansion.right)
    for fact in question.bounds:
        statement = expansion.likewise(fact.statement)
        own, sides = names_in(statement) - _indices(statement), _sides_bounded(fact.statement)
        if not own or not own <= names or (moments_in(statement) and not has_moments):
            continue
        if set(fact.statement.args) == {step.left, step.right} or statement in others:
            continue
        if len(own) > 1 and fact.position.paragraph > step.position.paragraph and _has_cases(expansion):
            continue  # a later paragraph may take up one of those cases
        is_rival = _in_order(statement)[::-1] in ordered  # a <= b and a >= b are two hypotheses, not an equation
        if taken.isdisjoint(sides) and not is_rival and not _stays_in_its_section(fact, own, step):
            taken.update(sides)
            ordered.add(_in_order(statement))
            yield fact, statement


def _has_cases(expansion: Expansion) -> bool:
    return any(part.op == "Piecewise" for side in (expansion.left, expansion.right) for part in side.walk())


def _indices(statement: Formula) -> set[str]:
    return {index.value for each in statement.walk() if is_entry(each) for index in each.args}


def _stays_in_its_section(bound: Fact, names: set[str], step: Step) -> bool:
    """Whether another section supposed it, and it could be all that makes the link true."""
    if bound.position.section in (step.position.section, -1):
        return False
    if moments_in(bound.statement) or (step.relation[0] in "<>" and len(names) > 1):
        return True
    is_sign = len(names) == 1 and names <= domains.of_either_sign(node("add", step.left, step.right))
    return is_sign and bound.position.section > 0


def _in_order(bound: Formula) -> tuple[Formula, ...]:
    return {"<=": bound.args, ">=": bound.args[::-1]}.get(bound.op, (bound, num(0)))


def _sides_bounded(bound: Formula) -> list[tuple[Formula, str]]:
    if bound.op not in ORDERS:
        return [(bound, "")]
    small, large = bound.args if "<" in bound.op else bound.args[::-1]
    if names_in(small) and names_in(large):
        return [(small - large, "above"), (large - small, "above")]
    return [(small, "above")] if names_in(small) else [(large, "below")]
