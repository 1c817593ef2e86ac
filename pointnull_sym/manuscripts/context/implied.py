"""Links that say more than their two sides: that a variable has some law, under some hypothesis."""

import re
from typing import NamedTuple

from pointnull_sym.formula import densities
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.manuscripts.context.factors import (
    NEAR,
    as_variance,
    conditions_of,
    is_data,
    law_of_density,
    variable_name,
)
from pointnull_sym.manuscripts.context.facts import Fact, Facts, Kind, is_name, lone_names, moments_in
from pointnull_sym.manuscripts.context.models import Model
from pointnull_sym.manuscripts.context.networks import Network
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.applications import UNKNOWN_LAW, density
from pointnull_sym.manuscripts.reading.glossary import Doubt, Glossary, names_in
from pointnull_sym.manuscripts.reading.usage import Usage

DEFINING: tuple[Kind, ...] = ("definition", "value", "proportion")


class Implied(NamedTuple):
    """A link about a new function, which the manuscript's last formula or its model defines."""

    step: Step
    stated: Fact | None
    modelled: Fact | None


def as_proportion(step: Step, model: Model) -> Implied | None:
    """A posterior, marginal or predictive law is the claim that its density is proportional to the model's."""
    written = step.written if step.relation == "~" else law_of_density(step.left, step.right, model.glossary)
    if written is None:
        return None
    law = Fact("law", as_variance(written))
    subject = law.head
    if not (is_entry(subject) or (is_name(subject) and subject.op != "call")):
        return None
    name = f"{variable_name(subject)}_i" if is_entry(subject) else variable_name(subject)
    model.index = subject.args[0] if is_entry(subject) else None
    conditions = [variable_name(each) for each in conditions_of(law)]
    head = Formula(
        "call", (sym(name),), "_".join(("density_of", name, *(["given"] if conditions else []), *conditions))
    )
    stated, (modelled, is_result) = _last_kernel(law, head, model), _from_model(law, head, step, model)
    if stated is None and modelled is None:
        return None
    if is_result and step.cues.mood == "follows" and step.cues.qualifiers.is_plain:
        step = step._replace(is_inline=False)
    right = Formula("pdf", (law.body, sym(name) if is_entry(subject) else subject))
    step = step._replace(written=step.statement, otherwise=None if is_result else step.otherwise, previous=None)
    return Implied(step._replace(relation="propto", left=head, right=right, variables=(name,)), stated, modelled)


def _from_model(law: Fact, head: Formula, step: Step, model: Model) -> tuple[Fact | None, bool]:
    """The density of a law's variable, and whether the law is surely meant as a result."""
    name, conditions = head.args[0].value, conditions_of(law)
    events = frozenset(event for each in conditions if (event := model.hypothesis(each)) is not None)
    if not events and step.position.under:
        events = frozenset((model.event(step.position.under[-1]),))
    network = Network(model, events, afresh=True)
    found = network.derived([name], [variable_name(each) for each in conditions if model.hypothesis(each) is None])
    if found is None or found.is_stated or network.of != [name]:
        return None, False
    own = network.chosen[name]
    is_assumed = step.is_supposed and not found.data
    if is_assumed or own.is_squared != (law.head.op == "pow") or not _same_support(law.body, own.law):
        return None, False
    values = (each.args for each in law.statement.args[2:] if each.op == "==")
    body = found.density.subs({term.value: value for term, value in values if term.op == "sym" and not is_entry(value)})
    fact = model.definition(head, body, found)
    if fact is not None and not (found.data or step.cues.mood == "follows"):
        fact = fact._replace(tentative="it may give the variable a new law")
    return fact, (bool(found.data) or step.cues.mood == "follows") and not found.is_mixed


def _last_kernel(law: Fact, head: Formula, model: Model) -> Fact | None:
    """The formula for a posterior density from which the manuscript has just read off its law."""
    name = head.args[0].value
    own = (f"{name}_squared" if law.head.op == "pow" else name,)
    said = (
        fact
        for key, density in model.glossary.densities.items()
        if density.of == own and any(map(is_data, map(str, density.given)))
        for kind in DEFINING
        for fact in model.facts.before(kind, key, model.position)[:1]
    )
    fact = min(said, key=model.distance, default=None)
    if fact is None or not law.statement.args[2:] or fact.body.op == "pdf" or not _same_support(law.body, None):
        return None
    is_near = model.position.order - fact.position.order < NEAR and name in fact.body.symbols
    return fact._replace(statement=node("==", head, fact.body), steps=()) if is_near else None


def _same_support(claimed: Formula, in_model: Formula | None) -> bool:
    """Densities are compared where both are positive, which would pass over a wrong end of a support."""
    ends = densities.support(claimed)
    if in_model is not None:
        return ends == densities.support(in_model)
    return not any(each.symbols for each in ends)


def under_its_hypothesis(step: Step, model: Model) -> Step:
    """If each moment is given one hypothesis, as in P(y > c | H_1) and E_0(y), the whole link is under that."""

    def named(condition: Formula) -> Formula | None:
        found = re.fullmatch(r"([HM](?:cal)?)_([01Aa])|under_(?:H_sub_|H_)?([01Aa])", str(condition))
        return None if found is None else model.event(found[2] or found[3], found[1] or "")

    def stripped(term: Formula) -> Formula:
        term = term.map(stripped)
        kept = (each for place, each in enumerate(term.args) if not place or named(each) is None)
        return Formula(term.op, tuple(kept)) if term.op in MOMENTS else term

    moments = moments_in(step.left, step.right)
    events = {next((each for each in map(named, moment.args[1:]) if each is not None), None) for moment in moments}
    event = events.pop() if len(events) == 1 else None
    if event is None or not model.tested(event.value):
        return step
    doubts = tuple(each for each in step.doubts if not each.reason.endswith(UNKNOWN_LAW))
    position = step.position._replace(under=event.value)
    return step._replace(
        left=stripped(step.left), right=stripped(step.right), position=position, doubts=doubts, written=step.statement
    )


def with_arguments(step: Step, facts: Facts) -> Step:
    """Authors write ell for a function ell(p), above all under a derivative in p."""
    parts = list(node("add", step.left, step.right).walk())
    variables = {part.variable for part in parts if part.op == "Derivative"}
    calls: dict[str, Formula] = {}
    for name in sorted(
        (step.left.symbols | step.right.symbols) - (lone_names(step.left) if step.role == "named" else set())
    ):
        last = next(iter(facts.before("definition", name, step.position)), None)
        if (
            last is None
            or last.head.op != "call"
            or is_entry(last.head)
            or not last.head.args
            or sym(name) in variables
        ):
            continue
        is_long = len(name) > 1 and name not in LETTERS.values() and "_" not in name
        is_differentiated = any(part.op == "Derivative" and part.body == sym(name) for part in parts)
        if name not in last.head.symbols and (is_long or (is_differentiated and variables & {*last.head.args})):
            calls[name] = last.head

    def called(term: Formula) -> Formula:  # a derivative is to bind the argument, which subs would prevent
        return calls.get(term.value, term) if term.op == "sym" else term.map(called)

    if not calls:
        return step
    doubts = [] if step.cues.qualifiers.is_direct else [Doubt(f"{min(calls)} may be another function here", "decisive")]
    return step._replace(left=called(step.left), right=called(step.right), doubts=(*step.doubts, *doubts))


def with_masses(step: Step, glossary: Glossary, usage: Usage) -> Step:
    """Where both sides are abstract and one has a density, P(Y = k | theta) is a density too."""
    names = names_in(step.left, step.right) & glossary.densities.keys()
    variables = {each for name in names for each in glossary.densities[name].variables}

    def named(item: Formula) -> Formula:
        is_capital = item.op == "==" and item.args[0].op == "sym" and item.args[0].value.lower() in variables
        return node("==", sym(item.args[0].value.lower()), item.args[1]) if is_capital else item

    def as_mass(term: Formula) -> Formula:
        if term.op != "P" or term.args[0].op != "==":
            return term.map(as_mass)
        event, *given = map(named, term.args)
        found = density([event], given, usage, glossary)
        return term if found is None else found[0]

    if not step.claimed and (doubts := _as_ordinates(step)) is not None:  # a theorem must match its proof
        left, right = as_mass(step.left), as_mass(step.right)
        return step._replace(left=left, right=right, doubts=(*step.doubts, *doubts))
    if not names:
        return step
    left, right = as_mass(step.left), as_mass(step.right)
    is_abstract = all(names_in(side) & glossary.densities.keys() for side in (left, right))
    if (
        (left, right) == (step.left, step.right)
        or not is_abstract
        or any(each.op == "P" for each in (left + right).walk())
    ):
        return step
    if left == right or any(part.op in ("binomial", "pow", "exp", "pdf") for part in (left + right).walk()):
        return step
    doubts = (*step.doubts, Doubt("its probabilities of events were taken for densities", "decisive"))
    return step._replace(left=left, right=right, doubts=doubts, written=step.statement)


def _as_ordinates(step: Step) -> tuple[Doubt, ...] | None:
    """If p(theta = 0 | y) is the height of a density, the doubts about that. It is so in the Savage-Dickey ratio."""
    moments = moments_in(step.left, step.right)
    points = {each.args[0] for each in moments}
    point = points.pop() if len(points) == 1 else None
    if point is None or point.op != "==" or point.args[0].value not in LETTERS.values():
        return None
    if all(any(re.fullmatch("[HM](cal)?_[1Aa]", str(given)) for given in each.args[1:]) for each in moments):
        return ()
    parts = (part for part in node("add", step.left, step.right).walk() if part.op == "div")
    if (
        len(moments) == 2
        and "mixture" not in step.cues.qualifiers.topics
        and any(set(part.args) == set(moments) for part in parts)
    ):
        return (Doubt("its probabilities of events were taken for densities", "decisive"),)
    return None
