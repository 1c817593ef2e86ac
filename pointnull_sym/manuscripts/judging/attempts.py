"""The goals that a link may stand for: from the bare link, to the link with all that the manuscript says of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.latex.binders import PROVISIONAL
from pointnull_sym.formula.latex.conventions import spelt_out
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import BINDERS, Formula, all_of, conjuncts, node, num, sym
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.manuscripts.context import domains
from pointnull_sym.manuscripts.context.facts import Fact, Key, is_name
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step, related
from pointnull_sym.manuscripts.judging.decimals import to_the_digits
from pointnull_sym.manuscripts.judging.densities import Joint
from pointnull_sym.manuscripts.judging.expansion import Expansion, Table, put, without_circles
from pointnull_sym.manuscripts.judging.randomness import (
    MOMENTS,
    Randomness,
    given_posterior,
    moments_in,
    operands,
    reparametrised,
)
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, Doubt, names_in
from pointnull_sym.manuscripts.results import Assumption

_INDEPENDENT = {"independent", "independence", "independently", "iid"}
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
    convention: str = ""  # another meaning of the laws' parameters than the one that was read


class Attempt(NamedTuple):
    plan: Plan
    goal: Goal
    left: Formula  # with the definitions in place
    right: Formula
    facts: tuple[Fact, ...]  # that were used
    given: tuple[Assumption, ...]
    doubts: tuple[Doubt, ...]
    substituted: tuple[Fact, ...]  # in order
    row: Formula | None = None  # the row before, as the goal assumes it


def plans(question: Question) -> Iterator[Plan]:
    """The simplest first. Those at depth ALL are the fullest, and only they may refute."""
    step, tables = question.step, [question.latest]
    if question.earliest:
        tables.append({**question.latest, **question.earliest})
    if question.modelled:
        modelled = [{**question.modelled, **question.latest}, {**question.latest, **question.modelled}]
        tables = [*modelled, *tables] if step.role == "named" else [*tables, *modelled]
    stated = [each.statement for each in (step.previous, *step.conditions) if each is not None]
    stated += (each.body for each in (*question.laws, *question.posteriors[:1]))
    tables = [without_circles(table, step.left, step.right, *stated) for table in tables]
    tables = [table for place, table in enumerate(tables) if table not in tables[:place]]
    if step.relation == "~":
        yield _with_laws(question, tables, stated)
        return
    if step.is_root:
        table = {key: fact for key, fact in tables[0].items() if key not in _lone(step.left)}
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
    reached = (each.body for table in tables for each in table.values())
    if moments_in(step.left, step.right, *reached):
        plan = _with_laws(question, tables, stated)
        yield from (replace(plan, posterior=each) for each in question.posteriors[:1])
        yield plan
        yield replace(plan, values=True)
        moments = moments_in(step.left, step.right)
        is_sample = any(is_entry(part) for each in moments for part in each.walk()) or not moments
        said = step.cues.qualifiers.independence
        is_said = said == "said" or (not said and is_sample and question.words & _INDEPENDENT)
        keeps_covariance = any(each.op == "Cov" for each in moments_in(step.right))  # which would then be 0
        if is_said and not keeps_covariance and not any(each.args[len(operands(each)) + 1 :] for each in moments):
            yield replace(plan, independent=True)


def _with_laws(question: Question, tables: Sequence[Table], stated: list[Formula]) -> Plan:
    """A name that has a law stays, whatever its definition."""
    every: Table = {key: fact for table in tables[::-1] for key, fact in table.items() if isinstance(key, str)}
    names = without_circles(every, question.step.left, question.step.right, *stated)
    lawful = {each.head.value for each in question.laws}
    return Plan({key: fact for key, fact in names.items() if key not in lawful}, ALL, premises=True, random=True)


def attempts(question: Question) -> Iterator[Attempt]:
    """A reading that was already met comes again only as one of the fullest."""
    met: dict[tuple[object, ...], Attempt] = {}
    for plan in plans(question):
        with suppress(InputError):
            builder = _Builder(question, plan)
            expansion = builder.expansion()
            key = expansion.left, expansion.right, plan if plan.premises or plan.random else None
            if key not in met:
                met[key] = builder.built(expansion)
                yield met[key]
            elif plan.depth == ALL and not plan.values:
                yield met[key]._replace(plan=plan)


def attempt(question: Question, plan: Plan) -> Attempt:
    """Raises InputError if the link has no such reading."""
    builder = _Builder(question, plan)
    return builder.built(builder.expansion())


def rough_goal(question: Question, like: Attempt) -> Goal:
    """A changed link, read as an attempt read the original. It is quick, and is only fit for one evaluation."""
    builder, step = _Builder(question, like.plan), question.step
    left, right = _sides(step, like.plan)
    for fact in like.substituted:
        left, right = put(fact, left), put(fact, right)
    claim = builder.claim(left, right)
    if like.plan.random:
        claim = builder.with_laws(claim, [])[0]
    claim = builder.unknowns().replaced(_with_members(claim, claim))
    claim = domains.inside_supports(
        _spelt_out(Joint(question.glossary, [claim], question.hypotheses).translated(claim), ())
    )
    return Goal(like.goal.given if like.plan.random else (), claim)


class _Builder:
    def __init__(self, question: Question, plan: Plan) -> None:
        self.question, self.plan, self.step = question, plan, question.step
        self.facts: list[Fact] = []
        self.notes: list[Assumption] = []
        self.random: set[Key] = set()  # the names of the random variables
        self.valued: set[int] = set()  # the sides into which special values were put
        self.doubts = list(self.step.doubts)
        self.laws, self.posterior = question.laws if plan.laws else [], plan.posterior

    def claim(self, left: Formula, right: Formula) -> Formula:
        step = self.step
        entries = {stem_of(part.value) for side in (left, right) for part in side.walk() if is_entry(part)}
        if step.relation in ("propto", "shift") and entries.intersection(step.variables):
            raise InputError("its variable is a sequence")  # whose entries would be taken for constants
        relation = "==" if step.relation == "approx" else step.relation
        return to_the_digits(related(relation, left, right, step.variables), step)

    def unknowns(self) -> "_Unknowns":
        return _Unknowns(self.question, frozenset(self.step.variables), moments=not self.plan.random)

    def built(self, expansion: Expansion) -> Attempt:
        left, right = expansion.left, expansion.right
        if self.plan.random:
            self.laws = [self.expanded(each, expansion) for each in self.laws]
            self.posterior = self.posterior and self.expanded(self.posterior, expansion)
        stated = self.stated(expansion)
        claim = self.claim(left, right)
        assumed = [each.assumption._replace(statement=statement) for each, statement in stated]
        claim, assumed, notes = self.translated(claim, assumed)
        if self.plan.root and (row := self.step.previous) is not None:
            notes.append(row.assumption._replace(why="what is checked is that the value solves it"))
        used = [each for fact in expansion.used for each in (fact, *fact.sources)]
        shown = [each.assumption for each in dict.fromkeys((*used, *(fact for fact, _ in stated)))]
        unstated = assumed[len(stated) :]
        self.facts += [*used, *(fact for fact, _ in stated)]
        given = extended((), *(each.statement for each in assumed))
        doubts = (*self.doubts, *(doubt for fact in self.facts for doubt in fact.doubts))
        everything = {each.statement: each for each in reversed((*shown, *notes, *unstated))}
        shown = list(everything.values())[::-1]
        goal = Goal(given, claim)
        rows = (each.statement for (fact, _), each in zip(stated, assumed, strict=False) if fact == self.step.previous)
        facts, substituted = tuple(self.facts), tuple(expansion.used)
        return Attempt(self.plan, goal, left, right, facts, tuple(shown), doubts, substituted, next(rows, None))

    def expanded(self, law: Fact, expansion: Expansion) -> Fact:
        """A law's parameters are put in the same terms as the link."""
        own = Expansion(law.body, num(0), expansion.table, frozenset())
        own.fully()
        body = expansion.likewise(own.left)
        expansion.used += [each for each in own.used if each not in expansion.used]
        return law._replace(statement=Formula("~", (law.head, body, *law.statement.args[2:])))

    def expansion(self) -> Expansion:
        step, plan, table = self.step, self.plan, dict(self.plan.table)
        if plan.values:  # a name that is given a value keeps it, whatever it was defined as before
            values = self.question.values
            table = {
                key: fact
                for key, fact in table.items()
                if key not in values or key in _lone(step.left) or values[key].position < fact.position
            }
        if plan.premises and step.previous is not None and not plan.random:
            # A row's own name must stay for the row before to speak of it.
            table = {
                key: fact
                for key, fact in table.items()
                if fact.position.chain != step.previous.position.chain and key not in _lone(step.left)
            }
        expansion = Expansion(*_sides(step, plan), table, frozenset(step.variables))
        expansion.forced()
        if plan.table is self.question.screened:
            expansion.take(list(table))
        for _ in range(plan.depth if plan.depth < ALL else 0):
            expansion.one_sided()
        if plan.values:
            self.with_values(expansion)
        if plan.depth == ALL:
            expansion.fully()
        if plan.values:
            self.with_values(expansion)
        return expansion

    def with_values(self, expansion: Expansion) -> None:
        """A special value is put in only where a side has lost its symbol."""
        definitions, expansion.table = expansion.table, self.question.values
        left, right = expansion.left, expansion.right
        for _ in range(3):
            expansion.one_sided()
        expansion.table = definitions
        self.valued |= {
            place for place, side in enumerate((left, right)) if side != (expansion.left, expansion.right)[place]
        }
        if len(self.valued) == 2 and self.step.relation == "==":
            raise InputError("a formula is not proved by one special case")

    def stated(self, expansion: Expansion) -> list[tuple[Fact, Formula]]:
        """The manuscript's assumptions that are about nothing but the link's own names."""
        question, step, plan = self.question, self.step, self.plan
        names = names_in(expansion.left, expansion.right) - {PLUS_OR_MINUS}
        equations = [(each, expansion.likewise(each.statement)) for each in step.conditions]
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
                if not fact.claimed and (about or names_in(statement)) <= names and not self.has_law(about):
                    equations.append((fact, statement))
        equations = [pair for pair in equations if names_in(pair[1]) & names]
        names = names.union(*(names_in(statement) for _, statement in equations))
        if plan.random:
            names |= names_in(*(law.body for law in self.laws))
        return [*equations, *self.bounds(expansion, names, [statement for _, statement in equations])]

    def has_law(self, names: set[str]) -> bool:
        return any(law.head.value in names for law in self.question.laws)

    def bounds(self, expansion: Expansion, names: set[str], others: list[Formula]) -> Iterator[tuple[Fact, Formula]]:
        """Of the bounds on one side of a term, only the latest counts. None may be the link itself."""
        step, taken, ordered = self.step, set[tuple[Formula, str]](), set[tuple[Formula, ...]]()
        has_moments = self.plan.laws and moments_in(expansion.left, expansion.right)
        for fact in self.question.bounds:
            statement = expansion.likewise(fact.statement)
            own, sides = names_in(statement) - _indices(statement), _sides_bounded(fact.statement)
            if not own or not own <= names or (moments_in(statement) and not has_moments):
                continue
            if set(fact.statement.args) == {step.left, step.right} or statement in others:
                continue
            is_rival = _in_order(statement)[::-1] in ordered  # a <= b and a >= b are two hypotheses, not an equation
            if taken.isdisjoint(sides) and not is_rival and not _stays_in_its_section(fact, own, step):
                taken.update(sides)
                ordered.add(_in_order(statement))
                yield fact, statement

    def translated(
        self, claim: Formula, assumed: list[Assumption]
    ) -> tuple[Formula, list[Assumption], list[Assumption]]:
        """In the prover's language, with what that takes for granted. The notes are shown, but are not in the goal."""
        notes: list[Assumption] = []
        if self.plan.random:
            claim, assumed = self.with_laws(claim, assumed)
        formulas = [claim, *(each.statement for each in assumed)]
        formulas = [reparametrised(each, self.plan.convention) for each in formulas]
        unknowns = self.unknowns()
        formulas = [unknowns.replaced(_with_members(each, claim)) for each in formulas]
        notes += unknowns.notes + self.notes
        joint = Joint(self.question.glossary, formulas, self.question.hypotheses)
        formulas = [joint.translated(each) for each in formulas]
        more, notes = joint.assumed_of(formulas), [*notes, *joint.notes]
        more += (Assumption(each, None, "a probability or a variance") for each in unknowns.ranges.values())
        formulas = [_spelt_out(each, formulas[1:]) for each in formulas]
        whole = all_of(each for each in formulas if each.op not in ("~", "Random", "Independent"))
        needed = [*domains.for_values(whole), *domains.ends_in_supports(whole)]
        inside = (each for moment in moments_in(formulas[0]) for each in domains.for_values(moment.args[0]))
        needed += (each for each in inside if names_in(each).isdisjoint(self.random))
        needed += (each for each in domains.existence(formulas[0]) if self.plan.existence or _is_arbitrary(each))
        bounded = {
            name for each in formulas[1:] if len(each.symbols) == 1 and each.op[0] in "<>" for name in each.symbols
        }
        more += domains.conventions(all_of(formulas), bounded)
        more += domains.usual_signs(formulas[0], bounded) if self.plan.signs else ()
        known = [*formulas[1:], *(each.statement for each in more)]
        more += (Assumption(each, None, "for both sides to be defined") for each in domains.not_evident(needed, known))
        formulas[0] = domains.inside_supports(formulas[0])
        assumed = [each._replace(statement=formula) for each, formula in zip(assumed, formulas[1:], strict=True)]
        return formulas[0], [*assumed, *more], notes

    def with_laws(self, claim: Formula, assumed: list[Assumption]) -> tuple[Formula, list[Assumption]]:
        laws, posterior = self.laws, self.posterior
        if posterior is not None:
            if (changed := given_posterior(claim, posterior)) == claim:
                raise InputError("no moment has the conditions of this posterior")
            claim, laws = changed, [posterior]
        if self.plan.values:
            values = {name: fact.body for name, fact in self.question.values.items() if isinstance(name, str)}
            valued = [name for law in laws for name in sorted(law.body.symbols & values.keys() - claim.symbols)]
            self.facts += [self.question.values[name] for name in valued]
            assumed = [*assumed, *(self.question.values[name].assumption for name in valued)]
        about = node("E", claim.args[0]) if claim.op == "~" else claim
        randomness = Randomness(self.question, about, [each.statement for each in assumed], laws)
        if not (moments_in(about) and randomness.is_complete) or (claim.op == "~" and randomness.others):
            raise InputError("it is not clear what is random")
        if randomness.separate and self.step.cues.qualifiers.independence == "denied":
            raise InputError("its variables are not independent")
        if randomness.is_idle(self.step.left, self.step.right):
            raise InputError("the laws would make a term vanish that the link keeps")
        self.facts += randomness.laws
        self.random = randomness.names
        if randomness.separate:
            independence = Formula("Independent", tuple(randomness.separate))
            self.notes = [Assumption(independence, None, "as each has a law of its own")]
            if not (self.step.cues.qualifiers.independence or self.question.words & _INDEPENDENT):
                self.doubts.append(Doubt("its variables may not be independent", "decisive"))
        about_numbers = [
            each
            if moments_in(each.statement) or not names_in(each.statement) & randomness.names
            else each._replace(statement=node("And"))
            for each in assumed
        ]
        return randomness.unconditioned(claim), [
            *about_numbers,
            *randomness.assumptions(independent=self.plan.independent),
        ]


def _sides(step: Step, plan: Plan) -> tuple[Formula, Formula]:
    if not plan.root or step.previous is None:
        return step.left, step.right
    value = {step.left.value: step.right}
    return step.previous.head.subs(value), step.previous.body.subs(value)


def _indices(statement: Formula) -> set[str]:
    return {index.value for each in statement.walk() if is_entry(each) for index in each.args}


def _lone(side: Formula) -> set[Key]:
    return set(side.symbols) if is_name(side) and side.op != "call" else set()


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
    if bound.op not in ("<", "<=", ">", ">="):
        return [(bound, "")]
    small, large = bound.args if "<" in bound.op else bound.args[::-1]
    if names_in(small) and names_in(large):
        return [(small - large, "above"), (large - small, "above")]
    return [(small, "above")] if names_in(small) else [(large, "below")]


def _is_arbitrary(formula: Formula) -> bool:
    return any(part.op == "call" and not is_entry(part) for part in formula.walk())


def _with_members(formula: Formula, claim: Formula) -> Formula:
    """Beside x[i], the symbols x_1 and x_n are entries too."""
    stems = {part.value[:-2] for part in claim.walk() if is_entry(part) and len(part.args) == 1}
    places = {**{str(count): num(count) for count in range(1, 10)}, "n": sym("n")}
    return formula.subs({f"{stem}_{label}": entry(stem, index) for stem in stems for label, index in places.items()})


def _spelt_out(formula: Formula, assumptions: Sequence[Formula]) -> Formula:
    for part in formula.walk():
        if part.op == "Derivative" and part.body.symbols and part.variable.value not in part.body.symbols:
            raise InputError(f"the operand does not show how it depends on {part.variable!s}")
    if any(part.op in PROVISIONAL and any(each.op != "Limit" for each in part.args) for part in formula.walk()):
        raise InputError("a definition stands for one end of an evaluation")
    if not any(part.op in (*PROVISIONAL, "Piecewise", "Limit") for part in formula.walk()):
        return formula
    return spelt_out(formula, [each for statement in assumptions for each in conjuncts(statement)])


class _Unknowns:
    """An unread part, or a moment that is taken as a number, is a function of the variables that occur in it."""

    def __init__(self, question: Question, variables: frozenset[str], *, moments: bool) -> None:
        self.unknowns, self.variables, self.moments = question.glossary.unknowns, variables, moments
        self.names: dict[Formula, str] = {}
        self.arguments: dict[str, list[str]] = {}  # of each unread part
        self.notes: list[Assumption] = []
        self.ranges: dict[Formula, Formula] = {}  # of the probabilities and the variances

    def replaced(self, formula: Formula, bound: frozenset[str] = frozenset()) -> Formula:
        bound |= self.variables
        if formula.op == "sym" and formula.value in self.unknowns:
            unknown = self.unknowns[formula.value]
            self.notes.append(Assumption(node("Defined", formula), None, f"it stands for {unknown.latex}"))
            variables = [name for name in sorted(bound) if {name, name.split("_")[0]} & unknown.names]
            if variables and self.arguments.setdefault(formula.value, variables) != variables:
                raise InputError("an unread part stands under different variables")
            return _function(formula.value, variables)
        if formula.op in MOMENTS and self.moments:
            name = self.names.setdefault(formula, f"{formula.op}__{len(self.names) + 1}")
            value = _function(name, sorted(bound & formula.symbols))
            self.notes.append(Assumption(node("==", value, formula), None, "taken as a number"))
            if formula.op in ("P", "Var") and value.op == "sym":
                self.ranges[value] = all_of([value >= 0, value <= 1]) if formula.op == "P" else value >= 0
            return value
        inner = bound | formula.variable.symbols if formula.op in BINDERS else bound
        return formula.map(lambda arg: self.replaced(arg, inner))


def _function(name: str, variables: list[str]) -> Formula:
    return Formula("call", tuple(map(sym, variables)), name) if variables else sym(name)
