"""Sorts the relations of a chain into definitions, premises and claims."""

import re

from pointnull_sym.formula.latex.tex import spelled
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, infinity, node, num, sym
from pointnull_sym.manuscripts.context.chains import EQUALS, ReadChain
from pointnull_sym.manuscripts.context.factors import is_data
from pointnull_sym.manuscripts.context.facts import Fact, is_name, key_of, moments_in
from pointnull_sym.manuscripts.context.recording import record, record_hypothesis, record_premise
from pointnull_sym.manuscripts.context.steps import INEQUALITIES, Role, Step
from pointnull_sym.manuscripts.context.variables import (
    kernel,
    variables_of,
    without_constant,
)
from pointnull_sym.manuscripts.reading.entries import stems
from pointnull_sym.manuscripts.reading.glossary import Doubt, names_in
from pointnull_sym.manuscripts.results import Kind, Skipped

_NOT_READ = {
    "order": "it is a statement of order or of convergence",
    "set": "it is a statement about sets or independence",
    "to": "it is a statement of convergence, or a mapping",
    "approx": "it is an approximation with no stated accuracy",
}
_CONSTANT_FACTOR = re.compile(r"[cCK](_[0-9])?(_form\d)?|[Cc]onst(ant)?")
_BOLD_PARAMETER = re.compile("[a-z]{2,}bf")


def entries(read: ReadChain) -> list[Step | Skipped]:
    """One for each sign. What the chain states is added to the manuscript's facts."""
    if read.cues.qualifiers.is_denied:
        return [Skipped(site, "unread", "the text says that it is false") for site in read.sites]
    is_open = read.cues.qualifiers.is_open and read.cues.mood == "case"
    if (is_open and read.chain.maths.is_inline) or read.cues.qualifiers.is_equality_case:
        return [Skipped(site, "premise") for site in read.sites]
    record_hypothesis(read)
    if read.chain.lead == "label":
        return [Skipped(site, "premise") for site in read.sites]
    found = [_entry(read, place) for place in range(len(read.chain.signs))]
    record(read, found)
    return found


def _entry(read: ReadChain, place: int) -> Step | Skipped:
    kind, site = read.chain.signs[place].kind, read.sites[place]
    left, right = read.terms[place : place + 2]
    if kind == "~":
        return _law(read, place)
    if kind in ("in", "notin") or _is_bound(read, place) or read.is_range(place):
        premise = record_premise(read, place)
        is_claim = _is_concluded(read) or _compares_formulas(read)
        if is_claim and not _is_solved_for(read) and left.formula is not None and right.formula is not None:
            return _step(read, place, kind, left.formula, right.formula, "first", "premise")
        if not _is_solved_for(read):
            return premise
    if kind == "set" and left.formula is not None and right.formula is not None and read.is_assumed:
        if "perp" in spelled(read.chain.maths.body):
            read.facts.add(read.fact("independence", Formula("Independent", (left.formula, right.formula)), place))
        return Skipped(site, "premise")
    if kind in ("order", "set", "to", "up", "down"):
        return Skipped(site, "unread", _NOT_READ.get(kind, _NOT_READ["to"]))
    if left.formula is None or right.formula is None or left.formula.is_statement or right.formula.is_statement:
        return Skipped(site, "unread", left.problem or right.problem or "a side is a statement")
    if "law" in (left.formula.op, right.formula.op) and left.formula.value != right.formula.value:
        return Skipped(site, "unread", "its sides are not distributions of one family")
    return _link(read, place, left.formula, right.formula)


def _is_concluded(read: ReadChain) -> bool:
    """Whether a displayed bound is said to follow. It is tried, and else stays a premise."""
    is_single = [sign.kind in INEQUALITIES for sign in read.chain.signs] == [True]
    is_drawn = read.cues.mood == "follows" or (bool(read.cited) and read.cues.word in ("", "satisfies"))
    is_assumed = read.chain.maths.is_inline or read.cues.mood == "case"
    return is_single and is_drawn and not (is_assumed or read.chain.lead)


def _compares_formulas(read: ReadChain) -> bool:
    """Whether an inequality that nothing supposes is between formulas in the same letters, or in defined names."""
    if [sign.kind in ORDERS for sign in read.chain.signs] != [True] or read.chain.lead:
        return False
    if read.cues.mood in ("assumed", "case") or read.cues.explains or "event" in read.cues.qualifiers.topics:
        return False
    left, right = (set() if term.formula is None else names_in(term.formula) for term in read.terms)
    definitions = (each for name in left ^ right for each in read.facts.before("definition", name, read.position)[:1])
    return bool(left and right) and (left == right or any(names_in(each.body) for each in definitions))


def _is_solved_for(read: ReadChain) -> bool:
    """Whether a bound is said to be equivalent to the inequality before it, and so is a claim as well."""
    is_single = [sign.kind in INEQUALITIES for sign in read.chain.signs] == [True]
    return is_single and read.is_reversible and read.previous is not None and read.previous.statement.op in INEQUALITIES


def _is_bound(read: ReadChain, place: int) -> bool:
    """An inequality that only says which values a symbol takes."""
    kinds = [sign.kind for sign in read.chain.signs]
    if kinds[place] not in INEQUALITIES or not set(kinds[:place]) <= {*INEQUALITIES}:
        return False
    sides = [term.formula for term in read.terms[place : place + 2]]
    if all(each is not None and not names_in(each) for each in sides):
        return False
    if read.is_assumed or read.chain.lead == "aside":
        return True
    is_free = [
        each is not None and each.op == "sym" and not read.facts.before("definition", each.value, read.position)
        for each in sides
    ]
    return any(is_free) and not moments_in(*(each for each in sides if each is not None))


def _law(read: ReadChain, place: int) -> Step | Skipped:
    subject, (law, doubts, problem) = read.terms[0].formula, read.terms[place + 1]
    if read.cues.qualifiers.cuts_law:
        law, problem = None, "the text truncates this distribution, or mixes it with another"
    if place and subject is not None:  # as in Z = (X - m)/s ~ N(0, 1)
        is_equated = all(sign.kind in EQUALS for sign in read.chain.signs[:place])
        subject = node("E", subject) if is_equated else None
    if subject is None or subject.op != "E" or law is None or law.op != "law":
        if subject is not None:
            read.facts.add(read.fact("unread", subject.args[0] if subject.op == "E" else subject, place))
        if subject is not None and subject.op == "E" and not any(is_data(str(each)) for each in subject.args[1:]):
            read.facts.add(read.fact("unread law", subject.args[0], place))
        reason = problem or "this distribution is not known"
        return (
            Skipped(read.sites[place], "premise") if read.is_assumed else Skipped(read.sites[place], "unread", reason)
        )
    variable, *given = subject.args
    if _BOLD_PARAMETER.fullmatch(str(variable)) and not any(re.search("bf|^[A-Z][a-z]", each) for each in law.symbols):
        variable = sym(variable.value[:-2])  # some authors write a parameter in bold where it is random
    statement = Formula("~", (variable, law, *given))
    read.facts.add(read.fact("law", statement, place, *doubts))
    last = read.terms[place].formula if place else None
    return _step(read, place, "~", variable if last is None else last, law, "first", "premise")._replace(
        written=statement
    )


def _link(read: ReadChain, place: int, left: Formula, right: Formula) -> Step | Skipped:
    kind, site = read.chain.signs[place].kind, read.sites[place]
    if infinity(right) and names_in(left) & read.reader.glossary.densities.keys():
        return Skipped(site, "unread", "abstract densities are taken to be proper, which is in question here")
    relation = "==" if kind in EQUALS else kind
    if read.has_constant and relation == "==":
        relation, left, right = "shift", without_constant(left), without_constant(right)
    if relation in ("shift", "propto") and not read.variables:
        return Skipped(site, "unread", "it is not clear in which variable this is a proportion")
    is_first = place == 0 and not read.chain.continued
    if not names_in(left, right):
        return _step(read, place, relation, left, right, "later")
    if kind in (":=", "=:", "required"):
        return Skipped(site, "premise" if kind == "required" else "definition", statement=node("==", left, right))
    if (
        is_first
        and relation == "=="
        and left.op == "div"
        and left.args[0] == num(1)
        and _is_precision(read, left, right)
    ):
        return Skipped(site, "definition", statement=node("==", left, right))
    if relation == "==" and (slope := _as_antiderivative(left, right)):
        return _step(read, place, relation, *slope, "later")
    if not is_first and relation == "==" and read.is_setting():
        return Skipped(site, "definition", statement=node("==", left, right))
    was_set = is_first and read.previous is not None and num(0) in read.previous.statement.args
    if left == num(0) and relation == "==" and not was_set:  # it is set to zero, to be solved
        return _step(read, place, relation, left, right, "first", "premise")
    if not is_first and relation == "==" and (proportion := _with_new_constant(read, place, left, right)):
        return proportion
    if not is_first and relation == "propto" and {*stems(left), *stems(right)} & {*read.variables}:
        return _between_kernels(read, _step(read, place, relation, left, right, "later"))
    if not is_first:
        names = [each for each in (right, left) if read.is_new(each, place)]
        is_naming = names and relation == "==" and (names[0] is right or place == 1)
        return _step(read, place, relation, left, right, "later", "definition" if is_naming else None)
    if relation == "==" and read.restates_cited(left):
        return _step(read, place, relation, left, right, "later")
    is_count = right.op == "num" and right.value > 10 and right.value % 10 and read.chain.maths.is_inline
    if relation == "==" and is_count and is_name(left) and read.cues.qualifiers.is_outcome:
        relation = "approx"  # the prose rounds a large result to a whole number
    if read.defines(left) and relation not in INEQUALITIES:
        return _step(read, place, relation, left, right, "named", "definition")
    is_premise = read.is_assumed or (relation == "==" and _is_differential_equation(read, left, right))
    return _step(read, place, relation, left, right, "first", "premise" if is_premise else None)


def _is_differential_equation(read: ReadChain, left: Formula, right: Formula) -> bool:
    """As dS/dt = -b S I is, where S has no formula."""
    if left.op != "Derivative" or not is_name(left.body) or left.variable.value != "t" or len(read.chain.signs) > 1:
        return False
    return bool(names_in(right)) and not read.facts.before("definition", key_of(left.body), read.position)


def _is_precision(read: ReadChain, left: Formula, right: Formula) -> bool:
    """1/v = 1/a + 1/b defines a new v, and may not be proved from what is later derived from it."""
    name = left.args[1]
    is_new = is_name(name) and not read.facts.before("definition", key_of(name), read.position)
    return is_new and right.op == "add" and name.symbols.isdisjoint(right.symbols) and not read.solves(left)


def _with_new_constant(read: ReadChain, place: int, left: Formula, right: Formula) -> Step | None:
    """In a chain about a density, to bring in a factor c or C(y) is to say that the sides are proportional."""
    head = read.terms[0].formula
    factors = right.args if right.op == "mul" and head is not None and head.op == "call" else ()
    new = [each for each in factors if each.op in ("sym", "call") and _CONSTANT_FACTOR.fullmatch(each.value)]
    if len(new) != 1 or read.first_met[new[0].value] <= place or read.has_constant:
        return None
    rest = node("mul", *(each for each in factors if each != new[0]))
    variables, doubts = variables_of([head, rest], read.cues, read.reader, read.has_law)
    is_known = any(read.facts.before(kind, new[0].value, read.position) for kind in ("definition", "value"))
    if is_known or new[0].value in names_in(rest) or not variables or not new[0].symbols.isdisjoint(variables):
        return None
    step = _step(read, place, "propto", left, rest, "later")
    doubt = Doubt(f"{new[0].value} was taken for any constant", "decisive")
    return step._replace(variables=variables, doubts=(*step.doubts, *doubts, doubt))


def _between_kernels(read: ReadChain, step: Step) -> Step:
    """A proportion in a whole sequence holds if the factors that have it are equal."""
    left, right = (kernel(side, read.variables) for side in (step.left, step.right))
    defined = (name for name in names_in(step.left, step.right) if name not in read.reader.glossary.densities)
    hidden = [fact.body for name in defined for fact in read.facts.before("definition", name, read.position)[:1]]
    is_read = names_in(step.left, step.right).isdisjoint(read.reader.glossary.unknowns)
    if not is_read or any(kernel(each, read.variables) != num(1) for each in hidden):
        return step
    doubts = (*step.doubts, Doubt("a constant factor may be left in its sides", "decisive"))
    return step._replace(relation="==", left=left, right=right, variables=(), doubts=doubts, written=step.statement)


def _step(
    read: ReadChain, place: int, relation: str, left: Formula, right: Formula, role: Role, otherwise: Kind | None = None
) -> Step:
    doubts = (*read.terms[place].doubts, *read.terms[place + 1].doubts, *read.variable_doubts)
    if (
        read.chain.continued
        and not place
        and read.cues.qualifiers.follows_words
        and not (names_in(left) and names_in(right))
    ):
        doubts = (*doubts, Doubt("its left side may be in the text before it", "decisive"))
    return Step(
        read.number + place,
        read.sites[place],
        read.position,
        relation,
        left,
        right,
        role,
        read.cues,
        otherwise,
        doubts,
        read.chain.maths.is_inline or read.chain.lead == "condition",
        read.conditions,
        read.previous if role != "later" else _vanishing(read, place, left),
        read.chain.lead == "arrow" or read.cues.is_solving,
        read.variables,
        read.is_claimed,
        read.has_unread_case,
        read.is_reversible,
        read.chain.word == "iff" or read.cues.is_converse or "equivalent" in read.cues.qualifiers.topics,
        cited=read.cited,
    )


def _vanishing(read: ReadChain, place: int, left: Formula) -> Fact | None:
    """In a chain that is set to zero, authors drop a factor at an equals sign."""
    is_set = read.first_zero < place and all(sign.kind in EQUALS for sign in read.chain.signs[: place + 1][-20:])
    return read.fact("constraint", node("==", left, num(0)), read.first_zero) if is_set and names_in(left) else None


def _as_antiderivative(left: Formula, right: Formula) -> tuple[Formula, Formula] | None:
    """An integral with no range is an antiderivative if its variable is still there on the other side."""
    if left.op == "Integral" and left.spelling == "unstated" and left.variable.value in right.symbols:
        if any(left.variable.value in each.symbols for each in moments_in(right)):
            return None
        return left.body, node("Derivative", right, left.variable, left.variable)
    return None
