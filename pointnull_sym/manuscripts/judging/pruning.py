"""Drops the facts about a link that say nothing, and those that belong to another case than its own."""

from contextlib import suppress

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.operators import MOMENTS, ORDERS
from pointnull_sym.formula.tree import Formula, all_of, infinity, node, num
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.manuscripts.context.customs import BY_DENSITY
from pointnull_sym.manuscripts.context.domains import for_values
from pointnull_sym.manuscripts.context.facts import Fact, Key
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.expansion import Expansion, without_circles
from pointnull_sym.manuscripts.judging.sampling import can_be_met, holds, sampled
from pointnull_sym.manuscripts.reading.glossary import names_in


def pruned(question: Question) -> Question:
    question = _with_fitting_functions(_in_its_own_case(_with_its_covariances(question)))
    modelled = {key: each for key, each in question.modelled.items() if each.why != BY_DENSITY or _has_unit_mass(each)}
    question = question._replace(modelled=modelled)
    question = question._replace(bounds=[each for each in question.bounds if not _is_impossible(each, question)])
    step = question.step
    names = names_in(*(each.statement for each in question.latest.values()), step.left, step.right)
    constraints = [
        each
        for each in question.constraints
        if not (names_in(each.statement) <= names and _is_identity(each, question))
    ]
    if step.previous is not None and _is_identity(step.previous, question):
        step = step._replace(previous=None)
    return question._replace(step=step, constraints=constraints, bounds=_compatible(question, names))


def _has_unit_mass(moment: Fact) -> bool:
    """Otherwise the formula is only a part of the density, such as one half of a symmetric one."""
    integral = next(part for part in moment.body.walk() if part.op == "Integral")
    total = node("==", node("Integral", moment.sources[0].body, *integral.args[1:]), 1)
    return bool(sampled(Goal(tuple(for_values(total)), total), 1).holds)


def _in_its_own_case(question: Question) -> Question:
    """A link that has a condition on x beside it is not also in an earlier case of x. Nor is a general one."""
    if "general" in question.step.cues.qualifiers.topics:
        paragraph = question.step.position.paragraph
        kept = [each for each in question.bounds if not each.is_case or each.position.paragraph == paragraph]
        question = question._replace(bounds=kept)
    own = {each.statement.args[0] for each in question.step.conditions}
    return question._replace(bounds=[each for each in question.bounds if not (each.is_case and each.head in own)])


def _with_fitting_functions(question: Question) -> Question:
    def fits(fact: Fact) -> bool:
        if fact.head.op != "call" or [each.op for each in fact.head.args] != ["sym"]:
            return True
        calls = (part for part in node("add", question.step.left, question.step.right).walk() if part.op == "call")
        arguments = [each.args[0] for each in calls if each.value == fact.head.value and each.args]
        return not (_is_another_density(question, fact, arguments) or _is_out_of_range(question, fact, arguments))

    return question._replace(
        latest={key: each for key, each in question.latest.items() if fits(each)},
        earliest={key: each for key, each in question.earliest.items() if fits(each)},
    )


def _is_another_density(question: Question, definition: Fact, arguments: list[Formula]) -> bool:
    """Beside random variables X and Y, f(y) is not f(x) at y."""
    own = str(definition.head.args[0]).upper()
    others = {str(each).upper() for each in arguments} - {own}
    return definition.head.value in ("f", "p") and own in question.variables and bool(others & question.variables)


def _is_out_of_range(question: Question, definition: Fact, arguments: list[Formula]) -> bool:
    """Whether the link takes it, or integrates it, beyond a bound that stands beside its formula."""
    x, whole = definition.head.args[0].value, node("add", question.step.left, question.step.right)
    integrals = (part for part in whole.walk() if part.op == "Integral" and part.variable in arguments)
    places = (*arguments, *(end for each in integrals for end in each.ends))
    points = [each for each in places if not names_in(each) and not infinity(each)]
    bounds = (each.statement for each in question.ranges.get(definition, ()))
    closed = [node(each.op[0] + "=", *each.args) for each in bounds if each.op[0] in "<>" and each.symbols == {x}]
    return any(holds(bound.subs({x: point}), {}) is False for bound in closed for point in points)


def _with_its_covariances(question: Question) -> Question:
    """A covariance that the right side keeps is not taken to vanish, or any multiple of it would do."""
    kept = [part for part in question.step.right.walk() if part.op == "Cov"]
    if not kept or question.step.left == num(0):
        return question

    def vanishes(fact: Fact) -> bool:
        return fact.statement.op == "==" and fact.head in kept and fact.body == num(0)

    return question._replace(
        latest={key: each for key, each in question.latest.items() if not vanishes(each)},
        earliest={key: each for key, each in question.earliest.items() if not vanishes(each)},
        constraints=[each for each in question.constraints if not vanishes(each)],
        independence=[
            each for each in question.independence if not any(set(each.statement.args) == set(one.args) for one in kept)
        ],
    )


def _is_identity(fact: Fact, question: Question) -> bool:
    """Whether an equation holds everywhere once its names are put in, so that it restricts nothing."""
    if fact.statement.op != "==" or fact.kind == "definition":
        return False
    table: dict[Key, Fact] = {
        key: each
        for key, each in question.latest.items()
        if isinstance(key, str) and each.position.chain != fact.position.chain
    }
    with suppress(InputError):
        expansion = Expansion(fact.head, fact.body, without_circles(table, fact.statement), frozenset())
        expansion.fully()
        equation = node("==", expansion.left, expansion.right)
        return bool(sampled(Goal(tuple(for_values(equation)), equation), 1).holds)
    return False


def _is_impossible(bound: Fact, question: Question) -> bool:
    """Whether a comparison of two formulas contradicts their definitions. To assume it would prove too much."""
    sides = bound.statement.args
    if (
        bound.statement.op not in ORDERS
        or not all(map(names_in, sides))
        or all(each.op == "sym" and each.value not in question.latest for each in sides)
    ):
        return False
    table: dict[Key, Fact] = {key: each for key, each in question.latest.items() if isinstance(key, str)}
    with suppress(InputError):
        expansion = Expansion(sides[0], sides[1], without_circles(table, bound.statement), frozenset())
        expansion.fully()
        if names_in(expansion.left) & names_in(expansion.right) and _is_explicit(expansion.left + expansion.right):
            comparison = node(bound.statement.op, expansion.left, expansion.right)
            seen = sampled(Goal(tuple(for_values(comparison)), comparison), 8)
            return bool(seen.fails and not seen.holds)
    return False


def _is_explicit(term: Formula) -> bool:
    """Whether it has no arbitrary function and no moment, of which a sample would say little."""
    return all(is_entry(part) or part.op not in ("call", *MOMENTS) for part in term.walk())


def _compatible(question: Question, names: set[str]) -> list[Fact]:
    """A proof by cases bounds a symbol in several ways. A bound goes if it conflicts with the link or a later one."""
    step = question.step
    bounds = [each for each in question.bounds if _is_plain(each.statement) and each.statement.symbols <= names]
    own = [*(each.statement for each in step.conditions), *for_values(node("add", step.left, step.right))]
    kept = [each for each in own if _is_plain(each)]
    if not bounds or can_be_met(all_of([*kept, *(each.statement for each in bounds)])) or not can_be_met(all_of(kept)):
        return question.bounds
    dropped = set()
    for fact in bounds:
        if can_be_met(all_of([*kept, fact.statement])):
            kept.append(fact.statement)
        elif can_be_met(fact.statement):
            dropped.add(fact)
    return [each for each in question.bounds if each not in dropped]


def _is_plain(condition: Formula) -> bool:
    return condition.op != "==" and all(
        part.op not in ("call", "pdf", "Integral", *MOMENTS) for part in condition.walk()
    )
