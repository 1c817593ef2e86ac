"""Settling one link: each of its readings is sampled, and the prover is asked about those that look worth it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pointnull_sym import work
from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import Formula, has_binder, node, sym
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.manuscripts.context.domains import existence
from pointnull_sym.manuscripts.context.facts import Fact, is_name, key_of
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import alarms, decimals, thresholds
from pointnull_sym.manuscripts.judging.attempts import ALL, Attempt, attempt, attempts
from pointnull_sym.manuscripts.judging.bars import holds_by_chance
from pointnull_sym.manuscripts.judging.brackets import best_bracketed
from pointnull_sym.manuscripts.judging.pruning import pruned
from pointnull_sym.manuscripts.judging.sampling import Seen, sampled
from pointnull_sym.manuscripts.judging.slips import Mend, Reading
from pointnull_sym.manuscripts.judging.ties import hidden_tie
from pointnull_sym.manuscripts.reading.glossary import names_in
from pointnull_sym.manuscripts.results import Assumption
from pointnull_sym.proof.decide import judge
from pointnull_sym.proof.samples import literal
from pointnull_sym.proof.verdicts import Judgement

# Of counted work, as shares of the time-out: for a goal that holds at the sample points, and for one that has none.
LIKELY, UNSEEN = 0.2, 0.05
SAMPLING = 0.07  # and for the sample points of all its readings
_EXTREMES = ("Sup", "Inf")  # for which it does not help to assume that they exist
_OPPOSITES = {"<": ">=", "<=": ">=", ">": "<=", ">=": "<="}
MOST_TRIES, MOST_RETRIES = 4, 3


class Effort(NamedTuple):
    seconds: float
    digits: int
    certify: bool


@dataclass(frozen=True)
class Outcome:
    # "open" is unknown, with no sign that the link was meant as a claim.
    verdict: Literal["proved", "refuted", "unknown", "open", "unread"]
    statement: Formula
    given: tuple[Assumption, ...] = ()
    judgement: Judgement | None = None
    reason: str = ""
    repeats: tuple[int, ...] | None = None  # the links whose result it only states again
    by_row: bool = False  # whether it was judged as following from the row before
    false_reading: Reading | None = None  # of a refuted link, for its repair
    mend: Mend | None = None  # the change that shows it to be a slip, if one was needed


def settled(question: Question, effort: Effort) -> Outcome:
    question = best_bracketed(pruned(question))
    step = question.step
    if tie := hidden_tie(question):
        return Outcome("open", step.statement, reason=tie)
    trial = _Trial(question, effort)
    outcome = trial.with_moved_threshold() or trial.outcome()
    if step.relation == "propto" and outcome.verdict != "proved" and _is_logarithm(step.left):
        # Between logarithms, authors use this sign for "equal but for a constant term".
        shifted = _Trial(question._replace(step=step._replace(relation="shift")), effort).outcome()
        return shifted if shifted.verdict == "proved" else outcome
    if step.relation == "==" and step.variables and step.role == "later" and outcome.verdict in ("refuted", "open"):
        # In a chain of proportions, authors drop constant factors at an equals sign too.
        weaker = _Trial(question._replace(step=step._replace(relation="propto")), effort).outcome()
        if weaker.verdict == "proved":
            return Outcome("unknown", step.statement, weaker.given, reason="it holds only up to a constant factor")
        return weaker if weaker.verdict == "refuted" else replace(weaker, statement=step.statement)
    return outcome


def _is_logarithm(side: Formula) -> bool:
    terms = side.args if side.op == "add" else ()
    return side.op == "log" or side.value == "ell" or any(part.op == "log" for term in terms for part in term.walk())


class _Trial:
    def __init__(self, question: Question, effort: Effort) -> None:
        self.question, self.step, self.effort = question, question.step, effort
        self.tries = 0
        self.retried: set[Goal] = set()
        self.sampling = SAMPLING * effort.seconds
        self.false: list[Reading] = []
        self.undecided: list[tuple[Attempt, Seen, Judgement | None]] = []
        self.repeat: Outcome | None = None

    def outcome(self) -> Outcome:
        known: dict[Goal, tuple[Seen, bool]] = {}
        for each in attempts(self.question):
            if each.goal in known:
                seen, is_false = known[each.goal]
                self.false += [Reading(each, seen)] if is_false else []
                continue
            if self.step.relation == "approx" and decimals.shown_result(self.step) is None:
                return Outcome("unread", self.step.statement, reason="it is an approximation with no stated accuracy")
            seen, count = self.sample(each.goal), len(self.false)
            if (proved := self.tried(each, seen)) is not None:
                return proved
            known[each.goal] = seen, len(self.false) > count
        return self.repeat or self.unproved()

    def with_moved_threshold(self) -> Outcome | None:
        """It is refuted, or else unknown: that one row implies the other would not make them equivalent."""
        equations, row = thresholds.as_equations(self.question), self.step.previous
        if equations is None or row is None or (reading := thresholds.moved(equations)) is None:
            return None
        both_ways = thresholds.equivalence(attempt(self.question, reading.attempt.plan), row)
        reason = alarms.excuse(equations, reading)
        if not self.step.is_equivalent:
            reason = reason or "the row may be weaker or stronger on purpose"
        miss = alarms.near_miss(equations, [reading])
        found = None if reason and not miss else self.confirmed(Reading(both_ways, Seen()))
        if found is None:
            reason = f"its threshold seems not to be that of the row before, but {reason or 'no witness was confirmed'}"
            return self.result("open", both_ways, None, reason)
        statement = node("Equivalent", row.statement, self.step.statement)
        return replace(found, statement=statement, by_row=True, false_reading=reading, mend=miss[1] if miss else None)

    def sample(self, goal: Goal) -> Seen:
        """All readings of a link share one allowance, so that one which is dear to evaluate is given up early."""
        with work.allowance(self.sampling):
            seen = sampled(goal)
            self.sampling = work.left()
        return seen

    def result(
        self,
        verdict: Literal["proved", "refuted", "unknown", "open"],
        attempt: Attempt,
        judgement: Judgement | None,
        reason: str = "",
    ) -> Outcome:
        statement = self.step.statement
        if attempt.goal.claim.op == "<=" and statement.op == "==":
            statement = decimals.to_the_digits(statement, self.step)
        by_row = attempt.plan.root or (
            self.step.previous in attempt.facts and bool(names_in(attempt.left, attempt.right))
        )
        return Outcome(verdict, statement, attempt.given, judgement, reason, by_row=by_row)

    def judged(self, goal: Goal, share: float) -> Judgement | None:
        with suppress(InputError):
            return judge(goal, share * self.effort.seconds, self.effort.digits, certify=self.effort.certify)
        return None

    def tried(self, each: Attempt, seen: Seen) -> Outcome | None:
        if seen.fails:
            self.false.append(Reading(each, seen))
            return self.from_unrounded(each)
        if self.tries >= MOST_TRIES + each.plan.independent or not (seen.holds or self.is_worth_a_try(each)):
            self.undecided.append((each, seen, None))
            return None
        self.tries += 1
        judgement = self.judged(each.goal, self.share(each.goal, seen))
        if judgement is not None and judgement.verdict != "proved":
            each, judgement = self.with_more_assumed(each, seen, judgement)
        if judgement is not None and judgement.verdict == "proved":
            return self.proved(each, judgement)
        if judgement is not None and judgement.verdict == "refuted" and judgement.undefined is None and not seen.holds:
            self.false.append(Reading(each, seen))
        else:
            self.undecided.append((each, seen, judgement))
        return None

    def share(self, goal: Goal, seen: Seen) -> float:
        if not seen.holds:  # an integral may be too dear to sample, and yet easy to prove
            return 2 * UNSEEN if self.tries == 1 and has_binder(goal.claim) else UNSEEN
        may_be_retried = any(
            each not in goal.given and each.args[0].op not in _EXTREMES for each in existence(goal.claim)
        )
        return UNSEEN if may_be_retried or any(other.holds for _, other, _ in self.undecided) else LIKELY

    def with_more_assumed(self, each: Attempt, seen: Seen, judgement: Judgement) -> tuple[Attempt, Judgement | None]:
        """With what authors take for granted: that integrals exist, and for a step that seems true the usual signs."""
        is_undefined = judgement.verdict == "refuted" and judgement.undefined is not None
        claim, plans = each.goal.claim, []
        if is_undefined or (seen.holds and judgement.verdict == "unknown"):
            plans.append(replace(each.plan, existence=True))
        is_sign = claim.op == "!=" or (claim.op[0] in "<>" and not all(side.symbols for side in claim.args))
        may_need_signs = judgement.verdict == "refuted" or bool(list(existence(claim)))
        if seen.holds and may_need_signs and not (each.plan.random or is_sign):  # a sign would only be assumed
            plans.append(replace(each.plan, existence=True, signs=True))
        found: tuple[Attempt, Judgement | None] = each, judgement
        for plan in plans:
            with suppress(InputError):
                other = attempt(self.question, plan)
                if other.goal not in self.retried and other.goal != each.goal and len(self.retried) < MOST_RETRIES:
                    self.retried.add(other.goal)
                    answer = self.judged(other.goal, LIKELY / 2 if seen.holds else UNSEEN)
                    if answer is not None and answer.verdict == "proved":
                        return other, answer
                    found = (other, answer) if is_undefined and not plan.signs else found
        return found

    def is_worth_a_try(self, each: Attempt) -> bool:
        """A goal that could not be sampled is, unless a side has something unexplained that the other lacks."""
        unknowns = self.question.glossary.unknowns.keys()
        left, right = ({name for name in names_in(side) if name in unknowns} for side in (each.left, each.right))
        if self.step.otherwise is not None and self.tries and not each.plan.random:
            return False
        is_lopsided = not each.plan.table.keys().isdisjoint(names_in(each.left) ^ names_in(each.right))
        if is_lopsided and each.plan.depth < ALL and not each.plan.premises:  # a fuller reading is still to come
            return False
        is_bare = any(is_name(side) and side.op != "pow" for side in each.goal.claim.args[:2])
        if is_bare and not each.plan.premises and len(set(each.goal.claim.args[:2])) > 1:
            return False
        return left == right and (
            each.plan.random or each.plan.premises or has_binder(each.goal.claim) or not each.goal.symbols
        )

    def proved(self, each: Attempt, judgement: Judgement) -> Outcome | None:
        outcome, step = self.result("proved", each, judgement), self.step
        if (case := _earlier_case(each, step)) is not None and case.span:
            reason = f"it holds if {case.statement!s}, which line {case.span.line} supposes for one case"
            return self.result("open", each, None, reason)
        if step.is_equivalent and step.relation in _OPPOSITES and each.row is not None and step.previous is not None:
            converse = self.judged(thresholds.equivalence(each, step.previous).goal, LIKELY)
            if converse is None or converse.verdict != "proved":
                return self.result(
                    "unknown", each, None, "it follows from the row before, but the converse was not proved"
                )
        heads = (key_of(step.left), key_of(step.left.args[0]) if step.left.op == "log" else None)
        own = [fact for fact in each.facts if fact.kind != "bound" and key_of(fact.head) in heads]
        is_repeat = own and own[0].span and own[0].body in (step.right, node("exp", step.right))
        sides, row = {step.left, step.right}, step.previous
        if (
            row is not None
            and row in each.facts
            and row.statement.op == step.relation
            and {row.head, row.body} == sides
        ):
            own, is_repeat = [row._replace(steps=())], True
        # To use a definition or an assumption is a step, but a result is no better for being stated twice.
        if again := [fact for fact in each.facts if fact.steps and set(fact.statement.args) == sides]:
            own, is_repeat = again, True
        if not is_repeat or (step.role == "later" and not again):
            return outcome
        self.repeat = self.repeat or replace(outcome, repeats=own[0].steps)
        self.tries -= 1
        return None

    def from_unrounded(self, each: Attempt) -> Outcome | None:
        result = decimals.shown_result(self.step)
        if result is None or names_in(each.left, each.right) or has_binder(each.goal.claim):
            return None
        found = decimals.unrounded((each.left, each.right)[1 - result[0]], result[1])
        if found is None or decimals.is_far((each.left, each.right)[1 - result[0]], result[1]):
            return None
        sides = [each.left, each.right]
        sides[1 - result[0]] = found[0]
        judgement = self.judged(Goal((), decimals.to_the_digits(node("==", *sides), self.step)), UNSEEN)
        if judgement is None or judgement.verdict != "proved":
            return None
        return self.result("proved", each._replace(given=(*each.given, *found[1])), judgement)

    def unproved(self) -> Outcome:
        step, unknowns = self.step, self.question.glossary.unknowns
        for each, seen, judgement in self.undecided:
            if seen.holds:
                reason = "it holds at the sample points, but no proof was found"
                return self.result(
                    "unknown",
                    each,
                    judgement if judgement is not None and judgement.verdict == "unknown" else None,
                    reason,
                )
        unread = [unknowns[name] for name in sorted(names_in(step.left, step.right)) if name in unknowns]
        if unread and (step.otherwise is None or not all(each.is_name for each in unread)):
            return Outcome("unread", step.statement, reason=unread[0].reason)
        if step.relation == "approx" and not any(not names_in(each.left, each.right) for each, _ in self.false):
            return Outcome("open", step.statement, reason="the values of its symbols were not found")
        fullest = list(self.fullest())
        is_random = any(each.attempt.plan.random for each in fullest)
        for each, _, judgement in self.undecided:
            if each.plan.depth == ALL and not (is_random and each.plan.premises):
                is_stuck = judgement is not None and judgement.verdict == "unknown"
                reason = judgement.method if judgement is not None and is_stuck else "no proof was found"
                return self.as_near_miss(None) or self.result("open", each, None, reason)
        if not fullest:
            return Outcome("open", step.statement, reason="no proof was found")
        return self.refuted(fullest)

    def fullest(self) -> Iterator[Reading]:
        """The false readings that have all the context, the one to report first."""
        full = [pair for pair in self.false if pair[0].plan.depth == ALL]
        is_modelled = any(each.plan.random for each, _ in full)
        is_closed = any(not names_in(each.left, each.right) for each, _ in full)

        def rank(pair: Reading) -> tuple[bool, ...]:
            each = pair[0]
            modelled = any(fact in self.question.modelled.values() for fact in each.facts)
            return (
                each.plan.random != is_modelled,
                is_closed and bool(names_in(each.left, each.right)),
                each.plan.values,
                not each.plan.independent,
                self.step.previous not in each.facts,
                not any(fact.kind == "constraint" for fact in each.facts),
                not modelled,
            )

        yield from sorted(full, key=rank)

    def refuted(self, fullest: list[Reading]) -> Outcome:
        reading = fullest[0]
        if (reversal := self.as_reversed(reading)) is not None:
            return reversal
        holds_somewhere = any(each.seen.holds and not holds_by_chance(each) for each in fullest)
        if holds_somewhere:
            reading = reading._replace(seen=reading.seen._replace(holds=1, fails=0))
        reason = alarms.excuse(self.question, reading)
        if reason and not holds_somewhere and self.is_false_in_any_case(self.false[0]):
            reading, reason = self.false[0], ""
        if reason:
            found = None if holds_somewhere else self.as_near_miss(reading)
            verdict: Literal["unknown", "open"] = "unknown" if self.contradicts_model(reading.attempt) else "open"
            return found or self.result(verdict, reading.attempt, None, f"it is false as it was read, but {reason}")
        found = self.confirmed(reading)
        if found is not None and found.by_row:
            return replace(found, mend=miss[1]) if (miss := alarms.near_miss(self.question, [reading])) else found
        return found or self.result("open", reading.attempt, None, "it seems false, but no witness was confirmed")

    def contradicts_model(self, each: Attempt) -> bool:
        """Whether the model says what its left side is. Then it is no definition, whatever else may explain it."""
        fact = self.question.modelled.get(key_of(self.step.left))
        is_derived = fact in each.facts and any(one.sources for one in each.facts)
        return is_derived and not self.step.is_inline and alarms.is_fit_to_show(self.question, each)

    def as_reversed(self, reading: Reading) -> Outcome | None:
        """An inequality that is said to follow is a slip if it is the opposite one that follows."""
        goal, step = reading.attempt.goal, self.step
        is_derived = any(fact.kind != "bound" for fact in reading.attempt.facts) and step.cues.mood == "follows"
        if goal.claim.op not in _OPPOSITES or step.relation not in _OPPOSITES or step.is_inline or not is_derived:
            return None
        if reading.seen.holds or not alarms.is_sound(self.question, reading):
            return None
        opposite = self.judged(Goal(goal.given, node(_OPPOSITES[goal.claim.op], *goal.claim.args)), LIKELY)
        return self.confirmed(reading) if opposite is not None and opposite.verdict == "proved" else None

    def is_false_in_any_case(self, plainest: Reading) -> bool:
        """Whether a step only rearranges its names, so that what they stand for does not matter."""
        left, right = names_in(plainest.attempt.left), names_in(plainest.attempt.right)
        return self.step.role == "later" and left == right and not alarms.excuse(self.question, plainest)

    def as_near_miss(self, fullest: Reading | None) -> Outcome | None:
        """The witness is one of the fullest reading, unless that rests on a guess or on what was not read."""
        unsure = (Reading(each, seen) for each, seen, _ in self.undecided)
        miss = alarms.near_miss(self.question, [*self.false, *unsure])
        if miss is None:
            return None
        near, mend = miss
        shown = [near]
        if fullest is not None and fullest.attempt.plan.random == near.attempt.plan.random:
            shown = [fullest, near] if alarms.is_fit_to_show(self.question, fullest.attempt) else shown
        found = next(filter(None, map(self.confirmed, shown)), None)
        return found and replace(found, false_reading=near, mend=mend)

    def confirmed(self, reading: Reading) -> Outcome | None:
        for goal in _ordinary(*reading):
            judgement = self.judged(goal, UNSEEN)
            if judgement is not None and judgement.verdict == "refuted" and judgement.undefined is None:
                return replace(self.result("refuted", reading.attempt, judgement), false_reading=reading)
        return None


def _earlier_case(each: Attempt, step: Step) -> Fact | None:
    """A special value from another paragraph may serve for a number, but not for a formula that may be general."""
    is_formula = names_in(step.left) and names_in(step.right)
    cases = (fact for fact in each.facts if fact.kind == "value" and fact.is_case and is_formula)
    return next((fact for fact in cases if 0 <= fact.position.paragraph < step.position.paragraph), None)


def _ordinary(each: Attempt, seen: Seen) -> Iterator[Goal]:
    """The goal for positive values alone, so that no unstated sign explains a witness. Then at the sample point."""
    goal = each.goal
    random = {
        name
        for statement in goal.given
        if statement.op in ("~", "Random")
        for arg in statement.args[: 1 if statement.op == "~" else None]
        for name in arg.symbols
    }
    indices = {name for part in all_parts(goal) if is_entry(part) for name in part.symbols}
    names = sorted(goal.symbols - random - indices)
    yield Goal(extended(goal.given, *(sym(name) > 0 for name in names)), goal.claim)
    if seen.witness is not None and names:
        point = seen.witness.point
        pinned = (node("==", sym(name), literal(point[name])) for name in names if name in point)
        yield Goal(extended(goal.given, *pinned), goal.claim)


def all_parts(goal: Goal) -> Iterator[Formula]:
    return (part for each in (goal.claim, *goal.given) for part in each.walk())
