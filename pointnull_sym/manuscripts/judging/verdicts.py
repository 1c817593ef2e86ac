"""Settling one link: each of its readings is sampled, and the prover is asked about those that look worth it."""

from contextlib import suppress
from dataclasses import replace

from pointnull_sym import work
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula, all_of, has_binder, node, num
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.manuscripts.context.domains import conventions, existence
from pointnull_sym.manuscripts.context.facts import Fact, is_name, key_of
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import decimals, thresholds
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempt, attempts
from pointnull_sym.manuscripts.judging.brackets import best_bracketed
from pointnull_sym.manuscripts.judging.inquiries import LIKELY, UNSEEN, Effort, Inquiry, Outcome
from pointnull_sym.manuscripts.judging.plans import ALL
from pointnull_sym.manuscripts.judging.pruning import pruned
from pointnull_sym.manuscripts.judging.refuting import unproved, with_moved_threshold
from pointnull_sym.manuscripts.judging.sampling import Seen, sampled
from pointnull_sym.manuscripts.judging.slips import Reading
from pointnull_sym.manuscripts.judging.ties import hidden_tie
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in
from pointnull_sym.proof.verdicts import Judgement

SAMPLING = 0.07  # and for the sample points of all its readings
_EXTREMES = ("Sup", "Inf")  # for which it does not help to assume that they exist
MOST_TRIES, MOST_RETRIES = 4, 3


def settled(question: Question, effort: Effort) -> Outcome:
    question = best_bracketed(pruned(question))
    return replace(_settled(question, effort), bracketed=question.step)


def _settled(question: Question, effort: Effort) -> Outcome:
    step = question.step
    if tie := hidden_tie(question):
        return Outcome("open", step.statement, reason=tie)
    trial = _Trial(question, effort)
    outcome = with_moved_threshold(trial) or trial.outcome()
    if step.cues.cites and outcome.verdict != "proved" and not step.is_root and (root := step.as_root()).is_root:
        if is_out_of_range(question):
            return outcome
        # An equation that is solved for a letter may have other solutions too.
        solution = _Trial(question._replace(step=root), effort).outcome()
        return solution if solution.verdict == "proved" or outcome.verdict == "open" else outcome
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


def is_out_of_range(question: Question) -> bool:
    """Whether the value for a letter breaks a bound on it, or the sign that it usually has."""
    letter, value = question.step.left, question.step.right.subs({PLUS_OR_MINUS: num(1)})
    bounds = [each.statement for each in question.bounds]
    own = [each for each in bounds if each.symbols == letter.symbols]
    own = own or [each.statement for each in conventions(node("log", letter), set())]
    others = (each for each in bounds if each.symbols <= value.symbols)
    seen = sampled(Goal(extended((), *others), all_of(own).subs({letter.value: value})))
    return bool(own and not seen.holds)


def _is_logarithm(side: Formula) -> bool:
    terms = side.args if side.op == "add" else ()
    return side.op == "log" or side.value == "ell" or any(part.op == "log" for term in terms for part in term.walk())


class _Trial(Inquiry):
    def __init__(self, question: Question, effort: Effort) -> None:
        super().__init__(question, effort)
        self.tries = 0
        self.retried: set[Goal] = set()
        self.sampling = SAMPLING * effort.seconds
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
        return self.repeat or unproved(self)

    def sample(self, goal: Goal) -> Seen:
        """All readings of a link share one allowance, so that one which is dear to evaluate is given up early."""
        with work.allowance(self.sampling):
            seen = sampled(goal)
            self.sampling = work.left()
        return seen

    def tried(self, each: Attempt, seen: Seen) -> Outcome | None:
        if seen.fails:
            self.false.append(Reading(each, seen))
            return self.from_unrounded(each)
        most = MOST_TRIES + 1 if each.plan.independent else MOST_TRIES  # that plan comes last
        if self.tries >= most or not (seen.holds or self.is_worth_a_try(each)):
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
            self.repeat = self.repeat or self.result("open", each, None, reason)
            return None
        if step.is_equivalent and step.relation[0] in "<>" and each.row is not None and step.previous is not None:
            converse = self.judged(thresholds.equivalence(each, step.previous).goal, LIKELY)
            if converse is None or converse.verdict != "proved":
                return self.result(
                    "unknown", each, None, "it follows from the row before, but the converse was not proved"
                )
        if step.curvature is not None and not sampled(Goal(each.goal.given, step.curvature)).holds:
            return self.result(
                "unknown", each, None, "the derivative vanishes there, but it may be another kind of point"
            )
        if each.plan.root and "one root" in step.cues.qualifiers.topics and not step.is_optimum:
            return self.result("unknown", each, None, "it solves the equation, but which root it is was not checked")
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


def _earlier_case(each: Attempt, step: Step) -> Fact | None:
    """A value from another paragraph or clause may serve for a number, but not for a formula that may be general."""
    is_formula = names_in(step.left) and names_in(step.right)
    is_bound = step.relation[0] in "<>" and step.otherwise == "premise"
    cases = (fact for fact in each.facts if fact.is_case and (is_bound if fact.kind == "bound" else is_formula))
    over = [fact for fact in cases if _is_over(fact, step)]
    if is_formula and step.cues.qualifiers.topics & {"general", "universal"}:
        values = (fact for fact in each.facts if fact.kind == "value")
        over += (fact for fact in values if fact.position.clause != step.position.clause)
    if is_bound:  # letters that were set equal elsewhere may be all that makes it true
        equal = (fact for fact in each.facts if fact.kind in ("definition", "value") and fact.body.op == "sym")
        over += (fact for fact in equal if 0 <= fact.position.paragraph < step.position.paragraph)
    return next(iter(over), None)


def _is_over(fact: Fact, step: Step) -> bool:
    case, place = fact.position, step.position
    is_left = case.clause != place.clause
    is_general = fact.kind != "bound" and bool(step.cues.qualifiers.topics & {"general", "universal"})
    has_turned = case.sentence == place.sentence and case.order < place.order - 0.5
    return (is_left and (is_general or has_turned)) or 0 <= case.paragraph < place.paragraph
