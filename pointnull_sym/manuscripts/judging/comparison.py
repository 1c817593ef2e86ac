"""How the two sides of a link compare: in their length, and in the names that only one of them has."""

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.tree import Formula, num
from pointnull_sym.manuscripts.context.facts import moments_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import INEQUALITIES, Step
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in

LEAST_PARTS = 12  # of an equation so intricate that a small change does not make it an identity by chance


def is_short(link: Step | Attempt) -> bool:
    return size(link.left) + size(link.right) < LEAST_PARTS


def is_linear(term: Formula) -> bool:
    """Whether it is a sum of numbers, and of multiples of single names."""
    varying = [each for each in term.args if names_in(each)]
    if not varying or is_entry(term):
        return True
    if term.op in ("mul", "div"):
        return len(varying) == 1 and (term.op == "mul" or varying[0] is term.args[0]) and is_linear(varying[0])
    return term.op in ("add", "neg") and all(map(is_linear, varying))


def is_function_value(step: Step) -> bool:
    """As f(2) = 0.3 is, unless it is supposed. A 0 or a 1 may come from a range or a scale in words."""
    is_call = step.left.op == "call" and not is_entry(step.left) and bool(step.left.args)
    return is_call and not step.statement.symbols and not step.is_supposed and step.right not in (num(0), num(1))


def is_one_case(step: Step, attempt: Attempt) -> bool:
    """Whether it is worked out for a value that its own sentence supposes."""
    supposed = (
        each for each in step.conditions if each.position.chain < step.position.chain and each.statement.op == "=="
    )
    return any(each in attempt.facts for each in supposed)


def is_plain_case(step: Step, attempt: Attempt) -> bool:
    """Whether that value is all that sets it apart from the general formula."""
    qualifiers = step.cues.qualifiers
    is_direct = qualifiers.is_direct or (step.cues.cites == "explicitly" and not step.cues.contrasts)
    return is_one_case(step, attempt) and is_direct and "variant" not in qualifiers.topics


def is_spelt_out(step: Step, attempt: Attempt) -> bool:
    """Whether its own sentence has just defined its left side by other defined names, which it now writes out."""
    if step.role != "named" or step.is_inline or step.cues.contrasts or len(attempt.substituted) < 2:
        return False
    own = attempt.substituted[0]
    return own.head == step.left and own.position.sentence == step.position.sentence


def has_densities(question: Question) -> bool:
    """Whether both sides have probabilities or densities, so that the rules of probability relate them."""

    def has_one(side: Formula) -> bool:
        meanings = (question.latest[name].body for name in side.symbols if name in question.latest)
        return not names_in(side, *meanings).isdisjoint(question.glossary.densities)

    return has_one(question.step.left) and has_one(question.step.right)


def one_sided(question: Question, attempt: Attempt) -> list[str]:
    """The names that a step would have lost or brought in. For a row that follows from another, against that row."""
    step = question.step
    if step.relation in ("propto", "shift"):  # a factor that is free of the variables may come and go
        return sorted(_with_variables(attempt.left, step.variables) ^ _with_variables(attempt.right, step.variables))
    if attempt.plan.root and step.previous is not None:
        return sorted((names_in(step.left, step.right) - {PLUS_OR_MINUS}) ^ names_in(step.previous.statement))
    left, right = _quantities(attempt.left), _quantities(attempt.right)
    if has_densities(question) and attempt.goal.claim.op == "==" and not attempt.plan.premises:
        left, right = (names_in(side) for side in attempt.goal.claim.args)
        return sorted(name for name in left ^ right if not name.startswith(("p_", "w_")))
    if attempt.plan.premises and not attempt.plan.random:
        row = next((each for each in attempt.goal.given if each.op in ("==", "Or", *INEQUALITIES)), None)
        left, right = left | right, set() if row is None else _quantities(row)
    return sorted(left ^ right)


def _quantities(term: Formula) -> set[str]:
    return (names_in(term) - {PLUS_OR_MINUS}) | {str(each) for each in moments_in(term)}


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
