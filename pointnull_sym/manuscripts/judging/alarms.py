"""Whether a link that is false as it was read is the author's slip, or may only lack its context."""

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.slips import KINDS
from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.context.facts import Key, key_of
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import PLUS_OR_MINUS
from pointnull_sym.manuscripts.judging import decimals, slips
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.judging.randomness import moments_in
from pointnull_sym.manuscripts.judging.sampling import Seen
from pointnull_sym.manuscripts.reading.glossary import names_in

_ORDERS = ("<", "<=", ">", ">=", "!=")
LEAST_PARTS = (
    14  # of an equation that is so intricate that it is not by chance that a small change makes it an identity
)


def excuse(question: Question, attempt: Attempt, seen: Seen) -> str:
    """What might explain the link, or "" if nothing could."""
    step = question.step
    if reason := _outright(question, attempt, seen):
        return reason
    if not names_in(attempt.left, attempt.right):
        return _of_numbers(question, attempt)
    if attempt.plan.random:
        return _of_moments(question, attempt)
    reasons = _suspicions(question, attempt)
    kinds = set(KINDS)
    if any(doubt.weight == "parameters" for doubt in attempt.doubts):
        kinds -= {"power", "factor", "term"}
    if _one_sided(attempt):
        kinds -= {"term"} if len(names_in(attempt.left) & names_in(attempt.right)) > 2 else {"term", "symbol"}
    if step.role != "later":
        kinds -= {"term"}
    is_far = len(_one_sided(attempt)) > (4 if step.role == "later" else 2) or step.relation in _ORDERS
    return reasons[0] if reasons and (is_far or not slips.is_near_miss(question, attempt, seen, kinds)) else ""


def _outright(question: Question, attempt: Attempt, seen: Seen) -> str:
    """What no small change could rule out."""
    step, names = question.step, names_in(attempt.left, attempt.right)
    if unknowns := sorted(names & question.glossary.unknowns.keys()):
        return f"{question.glossary.unknowns[unknowns[0]].latex} was not read"
    for doubt in attempt.doubts:
        if doubt.weight == "grave":
            return doubt.reason
    if seen.holds:
        return "it holds for some values only, and the manuscript may restrict them"
    if moments_in(attempt.left, attempt.right) and not attempt.plan.random and _one_sided(attempt):
        return "the laws of its random variables were not read"
    if step.role == "later" or not names:
        return ""
    if step.is_inline or step.otherwise == "premise":
        return "it may be an assumption"
    if step.previous in attempt.facts:
        return "" if step.previous is not None and step.previous.head != step.left else "it may be another equation"
    is_modelled = attempt.plan.random or key_of(step.left) in question.modelled
    if step.role == "named" and not (step.cues.mood == "follows" or step.claimed or is_modelled):
        return "it may give the name a new meaning"
    if step.relation in _ORDERS and step.cues.mood != "follows" and not attempt.facts:
        return "it may be a condition"
    if not is_modelled and sum(1 for side in (attempt.left, attempt.right) for _ in side.walk()) < LEAST_PARTS:
        return "it may be an equation to solve, or a definition"
    return ""


def _one_sided(attempt: Attempt) -> list[str]:
    """The names that a step would have lost or brought in. For a row that follows from another, against that row."""
    left, right = _quantities(attempt.left), _quantities(attempt.right)
    if attempt.plan.premises and not attempt.plan.random:
        left, right = left | right, _quantities(attempt.goal.given[0]) if attempt.goal.given else set()
    return sorted(left ^ right)


def _only_one_side_has(names: list[str]) -> str:
    return f"only one side has {', '.join(names[:4])}, which may be related to the rest in a way that was not read"


def _quantities(term: Formula) -> set[str]:
    return (names_in(term) - {PLUS_OR_MINUS}) | {str(each) for each in moments_in(term)}


def _suspicions(question: Question, attempt: Attempt) -> list[str]:
    step, names = question.step, names_in(attempt.left, attempt.right)
    reasons = []
    lost = _one_sided(attempt)
    if step.relation in ("propto", "shift"):  # a factor that is free of the variables may come and go
        lost = sorted(_with_variables(attempt.left, step.variables) ^ _with_variables(attempt.right, step.variables))
    if lost:
        reasons.append(_only_one_side_has(lost))
    calls = (part for side in (attempt.left, attempt.right) for part in side.walk() if part.op == "call")
    if functions := sorted({each.value for each in calls if not is_entry(each)}):
        reasons.append(f"what is assumed of {functions[0]} was not read")
    if moments_in(attempt.left, attempt.right):
        reasons.append("the laws of its random variables were not read")
    reasons += (doubt.reason for doubt in attempt.doubts)
    for fact in (*question.unread, *question.constraints):
        subject = names_in(fact.statement)
        if fact.span and subject and subject <= names and fact not in attempt.facts:
            reasons.append(f"line {fact.span.line} may bear on it")
    reasons += (f"{key!s} has several meanings" for key in sorted(map(str, _contested(question, attempt))))
    is_defined = any(fact.kind != "bound" and names_in(fact.head) <= names_in(step.left) for fact in attempt.facts)
    if step.role == "named" and key_of(step.left) not in question.modelled:
        reasons.append("it may give the name a new meaning")
    elif step.role == "first" and not (is_defined or attempt.plan.premises) and step.relation in ("==", "approx"):
        reasons.append("it may be an equation that the manuscript imposes")
    return reasons


def _with_variables(term: Formula, variables: tuple[str, ...]) -> set[str]:
    """The names in the factors and the terms that have a variable."""
    if term.symbols.isdisjoint(variables):
        return set()
    if term.op in ("mul", "div"):
        return set().union(*(_with_variables(each, variables) for each in term.args))
    inner = term.args[0] if term.op == "exp" else term
    if inner.op == "add":
        return set().union(*(names_in(each) for each in inner.args if not each.symbols.isdisjoint(variables)))
    return names_in(term)


def _contested(question: Question, attempt: Attempt) -> set[Key]:
    return {key_of(fact.head) for fact in attempt.facts if fact.kind != "bound"} & question.contested


def _of_numbers(question: Question, attempt: Attempt) -> str:
    step, result = question.step, decimals.shown_result(question.step)
    sides = (attempt.left, attempt.right)
    if step.relation == "approx" and result is None:
        return "it is an approximation with no stated accuracy"
    if decimals.may_be_rounding(sides[1 - result[0]] if result else sides[0] - sides[1], result and result[1]):
        return "the gap may come from rounding"
    if contested := _contested(question, attempt):
        return f"{min(map(str, contested))} has several values"
    if any(fact.position.section not in (step.position.section, -1) for fact in attempt.facts if fact.kind == "value"):
        return "its values are from another section"
    if step.role == "named" and (step.is_inline or step.relation == "==") and step.cues.mood != "follows":
        return "it may give the name a new value"
    if step.role != "later" and (step.otherwise == "premise" or attempt.plan.values):
        return "it may be about other values"
    if step.relation == "==" and result is None and any(decimals.printed(each) for each in sides):
        gap = decimals.may_be_rounding(sides[0], decimals.printed(sides[1]))
        return "the gap may come from rounding" if gap and _has_decimals_or_functions(sides[0]) else ""
    if step.relation not in ("==", "approx") and (step.is_inline or step.cues.mood in ("case", "assumed")):
        return "it may be a condition that fails"
    return next((doubt.reason for doubt in attempt.doubts), "")


def _has_decimals_or_functions(term: Formula) -> bool:
    return any(
        "." in part.spelling or part.op not in ("num", "add", "neg", "mul", "pow", "binomial", "factorial")
        for part in term.walk()
    )


def _of_moments(question: Question, attempt: Attempt) -> str:
    """A moment under named laws has one value. Under any law, more may be assumed than was read."""
    step, given = question.step, attempt.goal.given
    if attempt.doubts:
        return attempt.doubts[0].reason
    if step.relation == "approx":
        return "it may rest on an approximate law"
    variables = [each.args[0].value for each in given if each.op == "~"]
    if contested := sorted(question.contested & {*variables}, key=str) or sorted(
        _contested(question, attempt), key=str
    ):
        return f"{contested[0]!s} has several meanings"
    laws = [each for each in given if each.op == "~" or moments_in(each)]
    known = names_in(*laws) if laws else set[str]()
    lost = (names_in(attempt.left) ^ names_in(attempt.right)) - known
    if lost:
        return _only_one_side_has(sorted(lost))
    free = [each for statement in given if statement.op == "Random" for each in statement.args]
    if (
        len(variables) > 1
        and not question.words
        and not any(each.op == "~" and names_in(each.args[1]) & {*variables} for each in given)
    ):
        return "the manuscript does not say that its variables are independent"
    if any(each.value not in known for each in free) and (question.words or question.unread or step.role != "later"):
        return "the manuscript may assume more of its random variables than was read"
    if free[1:] and not attempt.plan.independent:
        return "the joint law of its random variables was not read"
    return ""
