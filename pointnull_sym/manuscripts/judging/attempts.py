"""The goal that a link stands for under one plan of reading it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.latex.binders import PROVISIONAL
from pointnull_sym.formula.latex.conventions import spelt_out
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, node, num, sym
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.manuscripts.context import domains
from pointnull_sym.manuscripts.context.customs import IMPLIED
from pointnull_sym.manuscripts.context.factors import is_all_data
from pointnull_sym.manuscripts.context.facts import Fact, Key, lone_names, moments_in
from pointnull_sym.manuscripts.context.moments import OF_INDEPENDENCE
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step, related
from pointnull_sym.manuscripts.judging.decimals import to_the_digits
from pointnull_sym.manuscripts.judging.densities import Joint
from pointnull_sym.manuscripts.judging.expansion import Expansion, put
from pointnull_sym.manuscripts.judging.plans import ALL, Plan, plans
from pointnull_sym.manuscripts.judging.premises import check_scopes, stated_of
from pointnull_sym.manuscripts.judging.randomness import (
    Randomness,
    as_one_member,
    given_posterior,
    operands,
    reparametrised,
    under_posterior,
    within_sample,
)
from pointnull_sym.manuscripts.judging.unknowns import Unknowns
from pointnull_sym.manuscripts.reading.glossary import Doubt, names_in
from pointnull_sym.manuscripts.reading.usage import RANDOM_SAMPLE
from pointnull_sym.manuscripts.results import Assumption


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


def attempts(question: Question) -> Iterator[Attempt]:
    """A reading that was already met comes again only as one of the fullest."""
    met: dict[tuple[object, ...], Attempt] = {}
    for plan in plans(question):
        with suppress(InputError):
            builder = _Builder(question, plan)
            expansion = builder.expansion()
            has_conditions = plan.depth == ALL and any(each.statement.op == "==" for each in question.step.conditions)
            key = expansion.left, expansion.right, has_conditions, plan if plan.premises or plan.random else None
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
        claim = claim if any(map(is_entry, like.goal.claim.walk())) else as_one_member([claim])[0]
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
        self.laws = question.laws if plan.laws else []
        if plan.posterior is not None:
            self.laws = under_posterior(question, plan.posterior)

    def claim(self, left: Formula, right: Formula) -> Formula:
        step = self.step
        entries = {stem_of(part.value) for side in (left, right) for part in side.walk() if is_entry(part)}
        if step.relation in ("propto", "shift") and entries.intersection(step.variables):
            raise InputError("its variable is a sequence")  # whose entries would be taken for constants
        relation = "==" if step.relation == "approx" else step.relation
        claim = related(relation, left, right, step.variables)
        if self.plan.root and claim.op == "Or":  # each sign of a +- gives a root
            return all_of(claim.args)
        return to_the_digits(claim, step)

    def unknowns(self) -> Unknowns:
        return Unknowns(self.question, frozenset(self.step.variables), moments=not self.plan.random)

    def built(self, expansion: Expansion) -> Attempt:
        left, right = expansion.left, expansion.right
        if self.plan.random:
            self.laws = [self.expanded(each, expansion) for each in self.laws]
        stated = stated_of(self.question, self.plan, expansion, self.laws)
        if self.plan.independent:
            stated += ((each, self.expanded(each, expansion).statement) for each in self.question.common)
        if self.plan.results:
            heads = {each.head for each in self.question.moments}
            stated = [pair for pair in stated if pair[0].head not in heads]
            stated += ((each, self.expanded(each, expansion).statement) for each in self.question.moments)
        claim = self.claim(left, right)
        assumed = [each.assumption._replace(statement=statement) for each, statement in stated]
        claim, assumed, notes = self.translated(claim, assumed)
        if self.plan.root and (row := self.step.previous) is not None:
            what = "the derivative vanishes there" if self.step.curvature is not None else "the value solves it"
            notes.append(row.assumption._replace(why=f"what is checked is that {what}"))
        used = [each for fact in expansion.used for each in (fact, *fact.sources)]
        shown = [each.assumption for each in dict.fromkeys((*used, *(fact for fact, _ in stated)))]
        unstated = assumed[len(stated) :]
        self.facts += [*used, *(fact for fact, _ in stated)]
        check_scopes(self.question, self.facts, [fact.statement for fact, _ in stated])
        given = extended((), *(each.statement for each in assumed))
        doubts = (*self.doubts, *(doubt for fact in self.facts for doubt in fact.doubts))
        if IMPLIED in doubts and not self.question.is_direct:
            doubts = (*doubts, IMPLIED._replace(weight="decisive"))
        everything = {each.statement: each for each in reversed((*shown, *notes, *unstated))}
        shown = list(everything.values())[::-1]
        goal = Goal(given, claim)
        rows = (each.statement for (fact, _), each in zip(stated, assumed, strict=False) if fact == self.step.previous)
        facts, substituted = tuple(self.facts), tuple(expansion.used)
        return Attempt(self.plan, goal, left, right, facts, tuple(shown), doubts, substituted, next(rows, None))

    def expanded(self, law: Fact, expansion: Expansion) -> Fact:
        """A law's parameters, or a moment's value, in the same terms as the link."""
        own = Expansion(law.body, num(0), expansion.table, frozenset())
        own.fully()
        body = expansion.likewise(own.left)
        expansion.used += [each for each in own.used if each not in expansion.used]
        return law._replace(statement=Formula(law.statement.op, (law.head, body, *law.statement.args[2:])))

    def expansion(self) -> Expansion:
        step, plan, table = self.step, self.plan, dict(self.plan.table)
        if plan.values:  # a name that is given a value keeps it, whatever it was defined as before
            values = self.question.values
            table = {
                key: fact
                for key, fact in table.items()
                if key not in values or key in lone_names(step.left) or _displaces(fact, values[key], step)
            }
        if plan.premises and step.previous is not None and not plan.random:
            # A row's own name must stay for the row before to speak of it.
            table = {
                key: fact
                for key, fact in table.items()
                if fact.position.chain != step.previous.position.chain and key not in lone_names(step.left)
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

    def translated(
        self, claim: Formula, assumed: list[Assumption]
    ) -> tuple[Formula, list[Assumption], list[Assumption]]:
        """In the prover's language, with what that takes for granted. The notes are shown, but are not in the goal."""
        notes: list[Assumption] = []
        if self.plan.random:
            claim, assumed = self.with_laws(claim, assumed)
        formulas = [claim, *(each.statement for each in assumed)]
        formulas = [reparametrised(each, self.plan.convention) for each in formulas]
        formulas = as_one_member(formulas) if self.plan.random else formulas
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
        needed += (each for each in inside if names_in(each).isdisjoint(self.random | domains.of_either_sign(whole)))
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
        laws, posterior, claim = self.laws, self.plan.posterior, _with_members(claim, claim)
        spans = {law.head.value: law.span for law in laws}
        for law, member in ((law, _with_members(law.head, claim)) for law in laws):
            if member != law.head and spans.get(member.value) != law.span:
                raise InputError(f"{law.head!s} has another law than its sample")
        if posterior is not None:
            claim = given_posterior(claim, posterior)
            if any(is_all_data(str(each)) for each in posterior.statement.args[2:]):  # which may be other data
                self.doubts.append(IMPLIED)
            # An assumption about a moment may be under another law.
            assumed = [each._replace(statement=node("And")) if moments_in(each.statement) else each for each in assumed]
        is_conditional = posterior is not None or any(each.args[len(operands(each)) :] for each in moments_in(claim))
        if laws and not is_conditional and "posterior" in self.step.cues.qualifiers.topics:
            raise InputError("the text calls it posterior, and these laws are not")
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
        self.facts += (each for law in randomness.laws for each in (law, *law.sources))
        self.random = randomness.names
        if randomness.separate:
            independence = Formula("Independent", tuple(randomness.separate))
            self.notes = [Assumption(independence, None, "as each has a law of its own")]
            if not (self.step.cues.qualifiers.independence or self.question.words & OF_INDEPENDENCE):
                is_sample = RANDOM_SAMPLE in self.question.words and [*map(is_entry, randomness.separate)] == [True]
                self.doubts.append(IMPLIED if is_sample else Doubt("its variables may not be independent", "decisive"))
        about_numbers = [
            each
            if moments_in(each.statement) or not names_in(each.statement) & randomness.names
            else each._replace(statement=node("And"))
            for each in assumed
        ]
        within = list(within_sample(claim, assumed))
        if within or (posterior is not None and randomness.laws[1:]):
            self.doubts.append(IMPLIED)
        more = randomness.assumptions(independent=self.plan.independent)
        return randomness.unconditioned(claim), [*about_numbers, *more, *within]


def _sides(step: Step, plan: Plan) -> tuple[Formula, Formula]:
    if not plan.root or step.previous is None:
        return step.left, step.right
    value = dict.fromkeys(step.left.symbols, step.value)
    return step.previous.head.subs(value), step.previous.body.subs(value)


def _displaces(definition: Fact, value: Fact, step: Step) -> bool:
    """A solution for a letter is one more value of it, which only the text's own use of it brings in."""
    is_between = value.position < definition.position and definition.position.order <= step.position.order
    return is_between and not definition.is_solution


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
