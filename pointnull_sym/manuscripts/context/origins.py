"""The equations of which a result such as n = ... may be the solution, by its letters and whatever its words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.manuscripts.context.cues import Cues
from pointnull_sym.manuscripts.context.factors import NEAR
from pointnull_sym.manuscripts.context.facts import Fact, Kind, key_of, lone_names
from pointnull_sym.manuscripts.context.lookups import Lookup
from pointnull_sym.manuscripts.context.optima import curvature, is_explicit, letter_of
from pointnull_sym.manuscripts.context.outline import Outline
from pointnull_sym.manuscripts.context.questions import Question, gathered
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in

MOST_FORMULAS = 2
LEAST_PARTS = 12  # of a formula and a result together, so that one does not nearly solve the other by chance
_DEFINING = re.compile(r"defin|denot|let|writ|where|put|assum|suppos|consider|hypothes")
_VALUE_OF = re.compile(r"([A-Za-z]+?)(hat|_\w+)?")


class Origin(NamedTuple):
    question: Question  # with the result as a root of that equation
    level: Formula | None  # to which a formula is set, or None if it is about an optimum
    is_sure: bool  # whether nothing else could be meant, so that to solve it is to be right
    is_stated: bool = False  # whether its sentence gives that level


def origins(step: Step, outline: Outline) -> list[Origin]:
    """The likeliest first."""
    if not _may_be_a_solution(step):
        return []
    lookup, found = Lookup(step, outline), list[Origin]()
    for letter, formula in list(_formulas(step, lookup))[:MOST_FORMULAS]:
        stated = _stated_level(step, formula, lookup)
        for level, is_sure in _levels(step, formula, lookup) if stated is None else [(stated, True)]:
            if not (root := _as_root(step, letter, formula, level)).is_root:
                continue
            question = gathered(root, outline)
            for table in (question.latest, question.earliest, question.modelled):
                table.pop(key_of(formula.head), None)  # its name now stands for the level
            found.append(Origin(question, level, is_sure, level is not None and level == stated))
    if (value := _at_optimum(step, lookup)) is not None:
        question = gathered(step._replace(cues=_as_cited(step), previous=None), outline, value)
        found.append(Origin(question, None, True))
    return found


def _may_be_a_solution(step: Step) -> bool:
    cues, names = step.cues, names_in(step.right) - {PLUS_OR_MINUS}
    if step.role != "named" or step.relation != "==" or not lone_names(step.left) or step.is_inline:
        return False
    is_defining = cues.explains or (step.is_supposed and _DEFINING.match(cues.word))
    is_variant = cues.contrasts and not cues.names_its_step
    is_variant = is_variant or bool(cues.qualifiers.topics & {"inexact", "conditional", "unreal", "another prior"})
    has_conditions = step.case or any(each.statement.op == "==" for each in step.conditions)
    return bool(names) and names.isdisjoint(step.left.symbols) and not (is_defining or is_variant or has_conditions)


def _formulas(step: Step, lookup: Lookup) -> Iterator[tuple[str, Fact]]:
    """Those that are cited, or else near, each with its letter of which the left side is a value."""
    (name,), place = step.left.symbols, step.position
    if step.cited:
        stated = [each for number in sorted(step.cited) for each in lookup.facts.of_chain[number]][::-1]
    else:
        stated = [
            each
            for each in lookup.facts.formulas_before(place)
            if (each.position.section, each.position.part) == (place.section, place.part)
            and place.order - each.position.order < NEAR
        ]
    stem = _VALUE_OF.fullmatch(name)
    chains = {place.chain}
    for fact in stated:
        if fact.kind != "definition" or fact.tentative or fact.position.chain in chains:
            continue
        letter = name if name in fact.body.symbols or stem is None else stem[1]
        is_solved = letter in fact.body.symbols - step.right.symbols and key_of(fact.head) != name
        is_inverse = names_in(fact.statement) == names_in(step.left, step.right)
        is_long = size(fact.body) + size(step.right) >= LEAST_PARTS
        if is_solved and (is_long or is_inverse) and is_explicit(fact.body, letter, lookup.model, step.right.symbols):
            chains.add(fact.position.chain)
            yield letter, fact


def _levels(step: Step, formula: Fact, lookup: Lookup) -> Iterator[tuple[Formula | None, bool]]:
    """The letter that only the result has is the level. With none, a cited one may be 0 or 1."""
    known = lookup.names_behind(formula.body)
    others = names_in(step.right) - known - {PLUS_OR_MINUS}
    if formula.head.op != "call" and others == formula.head.symbols:
        yield formula.head, True
        return
    new = [name for name in sorted(others) if not _abbreviates(name, known, lookup)]
    if len(new) == 1 and new[0] in step.right.symbols:
        level = sym(new[0])
        if formula.body.op == "Phi" and new[0].startswith("z_"):
            yield node("Phi", level), True
        else:
            yield from ((level, False), (1 / level, False))
    elif not new and step.cues.optimum:
        yield None, step.cues.optimum != "stationary"
    elif not new and step.cited:
        yield from ((each, False) for each in ([num(1) / 2] if formula.body.op == "Phi" else [num(0), num(1)]))


def _stated_level(step: Step, formula: Fact, lookup: Lookup) -> Formula | None:
    """As in "we require $P = 1/2$", in the sentence of the result."""
    kinds: tuple[Kind, ...] = ("value", "definition")
    said = (each for kind in kinds for each in lookup.facts.before(kind, key_of(formula.head), step.position)[:1])
    own = [each for each in said if each.position.sentence == step.position.sentence and each.head == formula.head]
    levels = [each.body for each in own if each.position.chain > formula.position.chain]
    levels = levels or ([] if step.cues.level is None else [step.cues.level])
    return levels[0] if len(levels) == 1 and names_in(levels[0]) <= names_in(step.right) else None


def _abbreviates(name: str, known: set[str], lookup: Lookup) -> bool:
    letters = names_in(*(each.body for each in lookup.versions(name)[:1]))
    return bool(letters) and letters <= known


def _at_optimum(step: Step, lookup: Lookup) -> Fact | None:
    """What V_min stands for: the formula for V, at the best value that was just given for one of its letters."""
    name, place = letter_of(step.left), step.position
    if not name or name == step.left.value or step.left.value.endswith("hat"):
        return None
    near = [each for each in lookup.facts.formulas_before(place) if each.position.section == place.section]
    formula = next((each for each in near if key_of(each.head) == name and each.kind == "definition"), None)
    for point in near if formula is not None else ():
        assert formula is not None
        letter = letter_of(point.head)
        if letter in formula.body.symbols - step.right.symbols and point.position > formula.position:
            if formula.head.op == "pow" or not is_explicit(formula.body, letter, lookup.model, step.right.symbols):
                return None
            statement = node("==", step.left, formula.body.subs({letter: point.body}))
            why = f"{step.left!s} is taken for the value of {name} at {point.head!s}"
            return Fact("definition", statement, point.position, why=why, sources=(formula, point))
    return None


def _as_cited(step: Step) -> Cues:
    """Only a true citation rules out another design, which may double a part."""
    cues = step.cues._replace(mood="follows", cites="loosely", contrasts=False, restates=True)
    return cues._replace(names_its_step=bool(step.cited))


def _as_root(step: Step, letter: str, formula: Fact, level: Formula | None) -> Step:
    slope = derivative(formula.body, letter)
    equation = node("==", slope, 0) if level is None else node("==", formula.body, level)
    root = step._replace(
        left=step.left.subs(dict.fromkeys(step.left.symbols, sym(letter))),
        written=step.statement,
        cues=_as_cited(step)._replace(is_solving=True),
        previous=Fact("constraint", equation, formula.position, formula.span, doubts=formula.doubts),
        cited=frozenset({formula.position.chain}),
    )
    if level is None:
        root = root._replace(curvature=curvature(slope, letter, root.value, step.cues.optimum))
    return root.as_root()
