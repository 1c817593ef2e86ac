"""The equations of which a result such as n = ... may be the solution, by its letters and whatever its words."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.tree import Formula, all_of, node, num, sym
from pointnull_sym.manuscripts.context.factors import NEAR
from pointnull_sym.manuscripts.context.facts import Fact, Kind, key_of, lone_names
from pointnull_sym.manuscripts.context.lookups import Lookup
from pointnull_sym.manuscripts.context.optima import curvature, is_explicit, letter_of
from pointnull_sym.manuscripts.context.outline import Outline
from pointnull_sym.manuscripts.context.qualifiers import Point
from pointnull_sym.manuscripts.context.questions import Question, gathered
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in

MOST_FORMULAS = 4
LEAST_PARTS = 12  # of a formula and a result together, so that one does not nearly solve the other by chance
_DEFINING = re.compile(r"defin|denot|let|writ|where|put|assum|suppos|consider|hypothes")
_VALUE_OF = re.compile(r"([A-Za-z]+?)(hat|_\w+)?")
_POINTS: dict[str, Point] = {"min": "minimum", "max": "maximum"}

# What a formula is set to: the value that the sentence gives it, its own name, Phi(z), a slope of 0, or a guess.
Level = Literal["stated", "name", "quantile", "optimum", "guess"]


class Origin(NamedTuple):
    question: Question  # with the result as a root of that equation, or as the value of the formula at its best
    level: Level
    may_prove: bool
    may_refute: bool
    is_named: bool  # whether the sentence points to the formula, by citing it or by giving its name a value
    premise: Formula | None = None  # without which it is no origin at all


def origins(step: Step, outline: Outline) -> list[Origin]:
    """The likeliest first."""
    if not _may_be_a_solution(step):
        return []
    lookup = Lookup(step, outline)
    roots = (
        _as_root(step, letter, formula, level, value, outline)
        for letter, formula in islice(_formulas(step, lookup), MOST_FORMULAS)
        for level, value in _levels(step, formula, lookup)
    )
    return list(filter(None, (*roots, _as_best_value(step, lookup, outline))))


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


def _levels(step: Step, formula: Fact, lookup: Lookup) -> list[tuple[Level, Formula]]:
    """Unless the sentence gives one, the letter that only the result has is the level."""
    if (stated := _stated_level(step, formula, lookup)) is not None:
        return [("stated", stated)]
    known, is_normal = lookup.names_behind(formula.body), formula.body.op == "Phi"
    others = names_in(step.right) - known - {PLUS_OR_MINUS}
    if formula.head.op != "call" and others == formula.head.symbols:
        return [("name", formula.head)]
    new = [name for name in others if not _abbreviates(name, known, lookup)]
    if len(new) == 1 and new[0] in step.right.symbols:
        if is_normal and new[0].startswith("z_"):
            return [("quantile", node("Phi", sym(new[0])))]
        return [("guess", sym(new[0])), ("guess", 1 / sym(new[0]))]
    if not new and step.cues.optimum:
        return [("optimum", num(0))]
    if not new and step.cited:
        return [("guess", num(1) / 2)] if is_normal else [("guess", num(0)), ("guess", num(1))]
    return []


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


def _as_root(step: Step, letter: str, formula: Fact, level: Level, value: Formula, outline: Outline) -> Origin | None:
    term = derivative(formula.body, letter) if level == "optimum" else formula.body
    is_renamed = letter not in step.left.symbols  # n_c or \hat n may be the n of another design or method
    root = _as_cited(
        step, is_sure=bool(step.cited) and (level == "optimum" or step.cues.names_its_step or not is_renamed)
    ).as_root()
    root = root._replace(
        left=step.left.subs(dict.fromkeys(step.left.symbols, sym(letter))),
        written=step.statement,
        cues=root.cues._replace(is_solving=True),
        previous=Fact("constraint", node("==", term, value), formula.position, formula.span, doubts=formula.doubts),
        cited=frozenset({formula.position.chain}),
    )
    if not root.is_root:
        return None
    if level == "optimum":
        root = root._replace(curvature=curvature(term, letter, root.value, step.cues.optimum))
    question = gathered(root, outline)
    for table in (question.latest, question.earliest, question.modelled):
        table.pop(key_of(formula.head), None)  # its name now stands for the level
    is_tail = level == "quantile" and value.symbols == {f"z_{formula.head!s}"}  # z_b may be the upper quantile
    may_prove = level != "guess" and not is_tail and not (level == "optimum" and step.cues.optimum == "stationary")
    setting = step.cues.setting
    only_gives_level = setting == "with a formula" and level in ("stated", "quantile")  # "for a power of 1 - b"
    may_refute = (not setting or only_gives_level) and not (is_renamed and level == "name")
    return Origin(question, level, may_prove, may_refute, bool(step.cited) or level == "stated")


def _as_best_value(step: Step, lookup: Lookup, outline: Outline) -> Origin | None:
    """V_min stands for the formula for V, at the value that was just given for one of its letters, if that is best."""
    name, place = letter_of(step.left), step.position
    if not name or name == step.left.value or step.left.value.endswith("hat"):
        return None
    near = [each for each in lookup.facts.formulas_before(place) if each.position.section == place.section]
    formula = next((each for each in near if key_of(each.head) == name and each.kind == "definition"), None)
    if formula is None or formula.head.op == "pow":
        return None
    letters = formula.body.symbols - step.right.symbols
    point = next((each for each in near if letter_of(each.head) in letters and each.position > formula.position), None)
    if point is None or not is_explicit(
        formula.body, letter := letter_of(point.head), lookup.model, step.right.symbols
    ):
        return None
    statement = node("==", step.left, formula.body.subs({letter: point.body}))
    why = f"{step.left!s} is taken for the value of {name} at {point.head!s}"
    meaning = Fact("definition", statement, point.position, why=why, sources=(formula, point))
    question = gathered(_as_cited(step, is_sure=bool(step.cited))._replace(previous=None), outline, meaning)
    slope = derivative(formula.body, letter)
    bend = curvature(slope, letter, point.body, _POINTS.get(step.left.value.split("_")[1], "stationary"))
    is_best = all_of([node("==", slope.subs({letter: point.body}), 0), *([] if bend is None else [bend])])
    return Origin(question, "optimum", True, not step.cues.setting, True, is_best)


def _as_cited(step: Step, is_sure: bool) -> Step:
    """As if its sentence cited the formula. Unless it `is_sure`, another design may still double a part."""
    cues = step.cues._replace(mood="follows", cites="loosely", contrasts=False, restates=True, names_its_step=is_sure)
    return step._replace(cues=cues._replace(setting=""))
