"""Results that are right for a variant of their formula, to which words that were not read may have turned."""

from collections.abc import Iterator

from pointnull_sym.formula.latex.forms import with_part
from pointnull_sym.formula.slips import changed
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.manuscripts.context.facts import Fact
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.judging.sampling import Seen, sampled
from pointnull_sym.manuscripts.judging.slips import Reading, mends
from pointnull_sym.manuscripts.reading.glossary import names_in


def other_designs(question: Question, attempt: Attempt) -> Iterator[str]:
    """The bars of this kind."""
    step, cues, row = question.step, question.step.cues, question.step.previous
    if cues.qualifiers.is_plain:
        return
    yield from (f"it holds if {name} grows too" for name in _keeping_pace(attempt))
    if step.role != "named" or step.relation != "==" or cues.names_its_step:
        return
    if cues.restates and not step.cited and cues.setting == "in words":
        yield "its words may move to another setting"
    if row is None or not (attempt.plan.root or row in attempt.facts):
        return
    if cues.setting == "in words" or (cues.setting and row.head in step.right.walk()):
        yield "its words may move to another setting"
    is_said_to_solve = cues.is_solving and step.written is None  # a traced result is only taken to
    if not is_said_to_solve and any(mends(question, each, Reading(attempt, Seen())) for each in _variants(step, row)):
        yield "it may solve a variant of the equation"


def _keeping_pace(attempt: Attempt) -> Iterator[str]:
    """The letters that make a limit right by growing with its variable, as the size of a second group may."""
    limit = attempt.left
    for name in sorted(limit.symbols - attempt.right.symbols) if limit.op == "Limit" else ():
        for pace in (limit.variable, 2 * limit.variable, limit.variable / 2):
            joint = Formula("Limit", (limit.body.subs({name: pace}), *limit.args[1:]), limit.value, limit.spelling)
            if sampled(Goal(attempt.goal.given, node("==", joint, attempt.right)), 2).holds:
                yield name


def _variants(step: Step, row: Fact) -> Iterator[Step]:
    right = step.right
    yield step._replace(right=1 - right)  # the other share
    if right.op in ("neg", "add"):  # a reduction, the negative root, or a difference the other way
        yield step._replace(right=-right)
    if right.op == "add" and not names_in(right.args[-1]):  # one more to be safe, or less the one that is there
        yield step._replace(right=right - right.args[-1])
    rows = [node(row.statement.op, row.head, -row.body)] if row.kind == "definition" else []  # the other tail
    for part in dict.fromkeys(each for each in row.statement.walk() if _is_shifted_letter(each, step)):
        others = (each for kind in ("sign", "number", "power") for each in changed(part, kind, []))
        rows += (with_part(row.statement, part, each) for each in others if each.op == "add")
    yield from (step._replace(previous=row._replace(statement=each)) for each in rows)


def _is_shifted_letter(term: Formula, step: Step) -> bool:
    """As 1 + r and n - 2 are, which another design turns into 1 - r, 1 - r^2 or n - 3."""
    is_shifted = term.op == "add" and len(term.args) == 2 and not all(map(names_in, term.args))
    is_kept = term in step.right.walk()
    return is_shifted and len(names_in(term)) == 1 and term.symbols.isdisjoint(step.left.symbols) and not is_kept
