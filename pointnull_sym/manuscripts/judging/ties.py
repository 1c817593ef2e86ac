"""Names that change with a variable although no definition of theirs says so. They would be taken for constants."""

from collections.abc import Iterator

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import Formula, has_binder, node
from pointnull_sym.manuscripts.context.factors import is_data
from pointnull_sym.manuscripts.context.facts import is_name, moments_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.expansion import Expansion, without_circles


def hidden_tie(question: Question) -> str:
    """Why the link has no sound reading, or ""."""
    step = question.step
    places = [(name, "propto", step.left.symbols ^ step.right.symbols) for name in step.variables]
    for part in node("add", step.left, step.right).walk():
        if part.op in ("Derivative", "Integral"):
            ends = node("add", *part.ends).symbols if part.op == "Integral" else frozenset()  # which are constants
            places.append((part.variable.value, part.op, part.body.symbols - ends))
    for variable, op, names in places:
        tied = {*_in_its_definition(question, variable, op), *_in_an_equation(question, variable)}
        tied |= {name for name in names if op == "Derivative" and _has_entry(question, name, variable)}
        if found := sorted(tied & names - {variable, *step.variables}):
            return f"{found[0]} changes with {variable} in a way that was not put in"
    return ""


def _in_its_definition(question: Question, variable: str, op: str) -> set[str]:
    """As sigma does with tau = 1/sigma^2, and x with z = (x - m)/s. An estimate is no such definition."""
    fact = question.latest.get(variable)
    if fact is None or fact.span is None or fact.head.op == "call" or fact.position > question.step.position:
        return set()
    names = set(fact.body.symbols)
    if op == "Integral" and len(names) > 1:
        names &= {"x", "y"}  # the usual variables among the letters of a substitution
    return names if len(names) == 1 and (op == "Integral" or not is_data(min(names))) else set()


def _in_an_equation(question: Question, variable: str) -> Iterator[str]:
    """As q does with p + q = 1, and p with logit(p) = b x."""
    for fact in (*question.constraints, *question.latest.values()):
        if fact.claimed or fact.steps or fact.statement.op != "==" or variable not in fact.statement.symbols:
            continue
        if fact.kind == "constraint" and len(fact.statement.symbols) == 2:
            yield from fact.statement.symbols
        elif _is_implicit(fact.head) and variable in fact.body.symbols:
            yield from fact.head.symbols


def _is_implicit(head: Formula) -> bool:
    """Whether it is a function of one name, which an equation would then define."""
    if head.value in ("logit", "logit_rm") or head.op == "log":
        return True
    return len(head.symbols) == 1 and not (is_name(head) or moments_in(head) or has_binder(head))


def _has_entry(question: Question, name: str, variable: str) -> bool:
    """As a sum of the x[j] has x_i."""
    term = Formula("sym", (), name)
    meaning = Expansion(term, term, without_circles(question.latest, term), frozenset())
    meaning.fully()
    stems = {stem_of(part.value) for part in meaning.left.walk() if is_entry(part)}
    return variable.rpartition("_")[0] in stems
