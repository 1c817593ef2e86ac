"""The ways to read a link, from the bare link to the link with all that the manuscript says of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.context.facts import Fact, lone_names, moments_in
from pointnull_sym.manuscripts.context.moments import OF_INDEPENDENCE, behind
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.expansion import Table, without_circles
from pointnull_sym.manuscripts.judging.randomness import operands
from pointnull_sym.manuscripts.reading.glossary import names_in
from pointnull_sym.manuscripts.reading.usage import RANDOM_SAMPLE

ALL = 99  # as a depth


@dataclass(frozen=True, eq=False)
class Plan:
    table: Table
    depth: int = 0  # how many times the names that only one side has are put in
    premises: bool = False  # whether equations are assumed: the row before, and the constraints
    values: bool = False  # whether special values, such as n = 10, are put in
    random: bool = False  # whether moments are of random variables, or else just numbers
    laws: bool = True  # whether those have the laws that the manuscript gives them, or else any
    posterior: Fact | None = None
    independent: bool = False
    existence: bool = False  # whether all integrals and the like are assumed to exist
    signs: bool = False  # whether ranges and letters are assumed to have their usual signs
    root: bool = False  # whether the link's value is put into the row before
    results: bool = False  # whether the moments that were worked out before are assumed
    convention: str = ""  # another meaning of the laws' parameters than the one that was read


def plans(question: Question) -> Iterator[Plan]:
    """The simplest first. Those at depth ALL are the fullest, and only they may refute."""
    step, tables = question.step, [question.latest]
    if any(each.is_solution for each in question.latest.values()):  # it seldom says what its letter is elsewhere
        tables.insert(0, {key: each for key, each in question.latest.items() if not each.is_solution})
    if question.earliest:
        tables.append({**question.latest, **question.earliest})
    if question.modelled:
        modelled = [{**question.modelled, **question.latest}, {**question.latest, **question.modelled}]
        tables = [*modelled, *tables] if step.role == "named" else [*tables, *modelled]
    stated = [each.statement for each in (step.previous, *step.conditions) if each is not None]
    stated += (each.body for each in (*question.laws, *question.posteriors))
    tables = [without_circles(table, step.left, step.right, *stated) for table in tables]
    tables = [table for place, table in enumerate(tables) if table not in tables[:place]]
    if step.relation == "~":
        yield _with_laws(question, tables, stated)
        return
    if step.is_root:
        table = {key: fact for key, fact in tables[0].items() if key not in lone_names(step.left)}
        yield from (Plan(table, depth, root=True) for depth in (0, ALL))
        return
    for depth in (0, 1, 2, ALL):
        yield from (Plan(table, depth) for table in tables)
        if not depth and question.screened:
            yield Plan(question.screened)
        if not depth and moments_in(step.left) and moments_in(step.right):  # it may hold whatever the laws are
            yield Plan({}, random=True, laws=False)
    if step.previous is not None or question.constraints:
        yield from (Plan(table, depth, premises=True) for depth in (0, ALL) for table in tables[:2])
    if question.values:
        yield from (Plan(table, ALL, values=True) for table in tables)
    reached = (each.body for table in (*tables, question.of_random) for each in table.values())
    moments = moments_in(step.left, step.right)
    by_density = {key for key, each in question.modelled.items() if each.sources and not question.laws}
    if not by_density.issuperset(moments or moments_in(*reached)):
        plan = _with_laws(question, tables, stated)
        inside = names_in(*(each.args[0] for each in moments))
        for law in sorted(question.posteriors, key=lambda each: each.head.value not in inside)[:1]:
            own, defined = (names_in(*each) & plan.table.keys() for each in ([law.body], [step.left, step.right]))
            if own and defined <= own:  # it is easier in the law's own letters
                yield Plan({}, premises=True, random=True, posterior=law)
            yield from (
                replace(plan, posterior=law, values=each) for each in (False, True)[: 1 + bool(question.values)]
            )
        yield plan
        yield replace(plan, values=True)
        sources = (behind(names_in(arg), plan.table) for each in moments for arg in operands(each))
        is_sample = any(name.endswith("[]") for name in names_in(*moments))
        is_sample |= all(any(name.endswith("[]") for name in each) for each in sources)
        said = step.cues.qualifiers.independence
        is_said = said == "said" or (not said and is_sample and question.words & {*OF_INDEPENDENCE, RANDOM_SAMPLE})
        keeps_covariance = any(each.op == "Cov" for each in moments_in(step.right))  # which would then be 0
        if is_said and not keeps_covariance and not any(each.args[len(operands(each)) + 1 :] for each in moments):
            yield replace(plan, independent=True)
        if question.moments:
            subjects = names_in(*(each.head for each in question.moments))
            table = {key: fact for key, fact in tables[0].items() if isinstance(key, str) and key not in subjects}
            yield Plan(table, ALL, premises=True, random=True, laws=False, results=True)


def _with_laws(question: Question, tables: Sequence[Table], stated: list[Formula]) -> Plan:
    """A name that has a law stays, whatever its definition."""
    layers = (*tables[::-1], question.of_random)
    every: Table = {key: fact for table in layers for key, fact in table.items() if isinstance(key, str)}
    names = without_circles(every, question.step.left, question.step.right, *stated)
    lawful = {each.head.value for each in question.laws}
    return Plan({key: fact for key, fact in names.items() if key not in lawful}, ALL, premises=True, random=True)
