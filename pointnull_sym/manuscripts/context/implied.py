"""Links that say more than their two sides: that a variable has some law, or that an estimate is a maximum."""

import re

from pointnull_sym.formula import densities
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, node, num, sym
from pointnull_sym.manuscripts.context.factors import as_variance, conditions_of, variable_name
from pointnull_sym.manuscripts.context.facts import Fact, Kind, key_of
from pointnull_sym.manuscripts.context.models import Model
from pointnull_sym.manuscripts.context.networks import Network
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.glossary import names_in

_DEFINING: tuple[Kind, ...] = ("definition", "value", "proportion")
_ESTIMATE = re.compile(r"([A-Za-z]+)hat(_\w+)?")


def as_proportion(step: Step, model: Model) -> tuple[Step, Fact] | None:
    """A posterior, marginal or predictive law is the claim that its density is proportional to the model's."""
    assert step.written is not None
    written = as_variance(step.written)
    subject, law = written.args[:2]
    if not (subject.op == "sym" or is_entry(subject) or (subject.op == "pow" and subject.args[0].op == "sym")):
        return None
    name = f"{variable_name(subject)}_i" if is_entry(subject) else variable_name(subject)
    conditions = conditions_of(Fact("law", written))
    events = frozenset(event for each in conditions if (event := model.hypothesis(each)) is not None)
    given = [variable_name(each) for each in conditions if model.hypothesis(each) is None]
    model.index = subject.args[0] if is_entry(subject) else None
    network = Network(model, events, afresh=True)
    found = network.derived([name], given)
    if (
        found is None
        or found.is_stated
        or network.of != [name]
        or network.chosen[name].is_squared != (subject.op == "pow")
    ):
        return None
    is_concluded = bool(found.data) or step.cues.mood == "follows"
    if (step.cues.mood in ("assumed", "case") and not found.data) or not _same_support(law, network.chosen[name].law):
        return None
    values = (each.args for each in written.args[2:] if each.op == "==")
    body = found.density.subs({term.value: value for term, value in values if term.op == "sym" and not is_entry(value)})
    head = Formula("call", (sym(name),), model.glossary.density((name,), (*given, *sorted(events, key=str))) + "_model")
    if (fact := model.definition(head, body, found)) is None:
        return None
    if not is_concluded:
        fact = fact._replace(tentative="it may give the variable a new law")
    right = Formula("pdf", (law, sym(name) if is_entry(subject) else subject))
    otherwise = None if found.data and not found.is_mixed else step.otherwise
    return step._replace(relation="propto", left=head, right=right, variables=(name,), otherwise=otherwise), fact


def _same_support(claimed: Formula, in_model: Formula | None) -> bool:
    """Densities are compared where both are positive, which would pass over a wrong end of a support."""
    ends = densities.support(claimed)
    if in_model is not None:
        return ends == densities.support(in_model)
    return not any(each.symbols for each in ends)


def as_stationary(step: Step, model: Model) -> tuple[Step, Fact] | None:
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
        said = (each for kind in _DEFINING for each in model.facts.around(kind, estimate, step.position))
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
    return step._replace(left=score, right=num(0), role="first"), likelihood


def _at(name: str, value: Formula, step: Step) -> Fact:
    return Fact("constraint", node("==", sym(name), value), step.position, step.site.sign)


def _likelihood(name: str, model: Model) -> Fact | None:
    """The logarithm of the nearest that the manuscript writes out, or else of its model's."""
    stated = [
        fact
        for key in ("ell", "l", "L", "Lcal", "ell_n", "L_n")
        for kind in _DEFINING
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
