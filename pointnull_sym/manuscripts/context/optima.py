"""A point that is said to be a maximum or a minimum, as the claim that a derivative vanishes there."""

import re

from pointnull_sym.formula import densities
from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, has_binder, node, num, sym
from pointnull_sym.manuscripts.context.factors import NEAR
from pointnull_sym.manuscripts.context.facts import Fact, key_of, moments_in
from pointnull_sym.manuscripts.context.implied import DEFINING, Implied
from pointnull_sym.manuscripts.context.models import Model
from pointnull_sym.manuscripts.context.qualifiers import Point
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, Doubt, names_in

_ESTIMATE = re.compile(r"([A-Za-z]+)hat(_\w+)?")
_SCORES = ("U", "score")
_OPTIMUM = re.compile(r"([A-Za-z]+?)(hat|_star|_opt(_rm)?|_m(in|ax)(_rm)?)?")


def letter_of(point: Formula) -> str:
    """The letter of which a name such as g_star is the best value, or else ""."""
    found = _OPTIMUM.fullmatch(point.value) if point.op == "sym" else None
    return found[1] if found else ""


def as_optimum(step: Step, model: Model) -> Step | None:
    """As a root of the last formula in its letter, or of the derivative of that."""
    name, point = letter_of(step.left), step.cues.qualifiers.point
    if not name or step.relation != "==" or not point:
        return None
    names = names_in(step.right) - {PLUS_OR_MINUS}
    stated = _last_formula(name, model, step) if names and name not in names else None
    defined = {each for each in names if step.cited and model.facts.before("definition", each, model.position)}
    if stated is None or not names - defined <= names_in(stated.body) or not is_explicit(stated.body, name, model):
        return None
    head = stated.head
    is_slope = head.op == "Derivative" and head.variable == sym(name) and head.body.op != "Derivative"
    is_slope = is_slope or (head.op == "call" and head.value in _SCORES)
    if not is_slope and _ESTIMATE.fullmatch(step.left.value) and _likelihood(name, model) is not None:
        return None  # it is checked against that likelihood
    if not (is_slope or head.op in ("sym", "call", "E", "Var")):
        return None
    slope = stated.body if is_slope or point == "zero" else derivative(stated.body, name)
    doubt = Doubt("it may be a point of another formula", "grave")
    row = Fact("constraint", node("==", slope, 0), stated.position, stated.span, doubts=(*stated.doubts, doubt))
    step = step._replace(written=step.statement, cues=step.cues._replace(mood="follows"))
    return step._replace(left=sym(name), previous=row, curvature=curvature(slope, name, step.right, point))


def curvature(slope: Formula, name: str, value: Formula, point: Point) -> Formula | None:
    """That the second derivative has the right sign there, if it is said to be a minimum or a maximum."""
    bend = derivative(slope, name).subs({name: value})
    bends = [bend.subs({PLUS_OR_MINUS: sign}) for sign in (num(1), -num(1))]
    order = {"minimum": ">", "maximum": "<"}.get(point)
    return all_of(node(order, each, 0) for each in bends) if order else None


def _last_formula(name: str, model: Model, step: Step) -> Fact | None:
    place = model.position
    if step.cited:
        cited = (each for number in sorted(step.cited) for each in model.facts.of_chain[number])
        return next((each for each in [*cited][::-1] if each.kind == "definition" and name in each.body.symbols), None)
    last = next((each for each in model.facts.formulas_before(place) if name in each.body.symbols), None)
    if last is None or last.position.section != place.section or place.order - last.position.order > NEAR // 2:
        return None
    return last


def is_explicit(body: Formula, name: str, model: Model, fixed: frozenset[str] = frozenset()) -> bool:
    """Whether it shows all the ways in which it depends on a letter, while those that are `fixed` stay so."""
    if has_binder(body) or moments_in(body) or not body.symbols.isdisjoint(model.glossary.unknowns):
        return False
    if any(part.op in ("Piecewise", "pdf") or (part.op == "call" and not is_entry(part)) for part in body.walk()):
        return False
    letters = body.symbols - fixed - {name}
    others = (each for other in letters for each in model.facts.before("definition", other, model.position)[:1])
    return not any(name in each.body.symbols for each in others)


def as_stationary(step: Step, model: Model) -> Implied | None:
    """An estimate that is said to maximise the likelihood is the claim that the score vanishes there."""
    found = _ESTIMATE.fullmatch(str(key_of(step.left))) if step.left.op in ("sym", "pow") else None
    if not found or step.relation != "==" or not (step.cues.maximises or "ML" in (found[2] or "").upper()):
        return None
    name, names = found[1], names_in(step.right)
    if name in names or not names or not names.isdisjoint(model.glossary.unknowns):
        return None
    if (likelihood := _likelihood(name, model)) is None:
        return None
    if step.left.op == "pow":
        body, name = likelihood.body.subs({name: node("sqrt", sym(f"{name}_squared"))}), f"{name}_squared"
        likelihood = likelihood._replace(statement=node("==", likelihood.head.map(lambda _: sym(name)), body))
    point = [_at(name, step.right, step)]
    for other in sorted(likelihood.body.symbols - names - {name}):
        estimate = f"{other}hat{found[2] or ''}"
        said = (each for kind in DEFINING for each in model.facts.around(kind, estimate, step.position))
        if estimate in names:
            point.append(_at(other, sym(estimate), step))
        elif (fact := next(said, None)) and fact.head.op == "sym":
            point.append(_at(other, fact.body, step)._replace(span=fact.span))
    laws = (part for part in likelihood.body.walk() if part.op == "law")
    ends = (
        each
        for law in laws
        for each in conjuncts(all_of(densities.conditions(law)))
        if each.op == "<=" and name in each.symbols
    )
    point += (Fact("bound", node("<", *each.args), why="the maximum is at no end") for each in ends)
    if step.left.op == "pow":
        point.append(Fact("bound", sym(name) > 0, why="a variance"))
    score = node("Derivative", likelihood.head, sym(name), sym(name))
    step = step._replace(written=step.statement, conditions=(*step.conditions, *point), previous=None)
    return Implied(step._replace(left=score, right=num(0), role="first"), None, likelihood)


def _at(name: str, value: Formula, step: Step) -> Fact:
    return Fact("constraint", node("==", sym(name), value), step.position, step.site.sign)


def _likelihood(name: str, model: Model) -> Fact | None:
    """The logarithm of the nearest that the manuscript writes out, or else of its model's."""
    stated = [
        fact
        for key in ("ell", "l", "L", "Lcal", "ell_n", "L_n")
        for kind in DEFINING
        for fact in model.facts.before(kind, key, model.position)
        if fact.head.op == "call"
        and name in fact.body.symbols
        and all(is_entry(each) for each in fact.body.walk() if each.op == "call")
        and fact.body.symbols.isdisjoint(model.glossary.unknowns)
    ]
    derived = model.of_data([name], [])
    nearest = min((*stated, *(derived.sources if derived else ())), key=model.distance, default=None)
    if nearest is None:
        return None
    sources: tuple[Fact, ...]
    if nearest in stated:
        body, sources = nearest.body if nearest.head.value[0] != "L" else node("log", nearest.body), (nearest,)
    else:
        assert derived is not None
        body, sources = node("log", derived.density), derived.sources
    head = Formula("call", (sym(name),), "log_likelihood")
    doubt = "the estimate may maximise something else"
    why = "what is proved is that its derivative vanishes there"
    return Fact("definition", node("==", head, body), why=why, sources=sources, tentative=doubt)
