"""Where a product with no brackets ends. Authors differ, so the reading under which the link holds is taken."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.attempts import attempt
from pointnull_sym.manuscripts.judging.plans import ALL, Plan, plans
from pointnull_sym.manuscripts.judging.sampling import sampled

MOST_READINGS = 16


def best_bracketed(question: Question) -> Question:
    """If it holds under none, the shortest products are taken: a factor that is free of the index stands outside."""
    step = question.step
    if not any("where a product ends" in doubt.reason for doubt in step.doubts):
        return question
    lefts = [step.left] if step.is_left_settled else _readings(step.left)
    pairs = list(islice(product(lefts, _readings(step.right)), MOST_READINGS))
    readings = [question._replace(step=step._replace(left=left, right=right)) for left, right in pairs]
    fullest = [each for each in plans(question) if each.depth == ALL and not (each.premises or each.values)]
    for plan in fullest if readings[1:] else ():
        if true := [each for each in readings if _holds(each, plan)]:
            is_settled = len({each.step.right for each in true}) == 1
            return true[0]._replace(step=true[0].step._replace(is_right_settled=is_settled))
    return readings[-1]


def _holds(question: Question, plan: Plan) -> bool:
    with suppress(InputError):
        return bool(sampled(attempt(question, plan).goal, 1).holds)
    return False


def _readings(term: Formula) -> Iterator[Formula]:
    """The term as it was read, and then with more and more of the last factors of its products outside them."""
    for args in islice(product(*map(_readings, term.args)), MOST_READINGS):
        yield Formula(term.op, args, term.value, term.spelling)
    if term.op == "Product" and term.body.op == "mul":
        factors = term.body.args
        for end in range(len(factors) - 1, 0, -1):
            if term.variable.value in factors[end].symbols:
                return
            yield node("mul", node("Product", node("mul", *factors[:end]), *term.args[1:]), *factors[end:])
