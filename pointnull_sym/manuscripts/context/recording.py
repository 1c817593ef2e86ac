"""The facts that a chain leaves for the rest of the manuscript."""

import re
from collections.abc import Iterator

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.tex import spelled, tokens
from pointnull_sym.formula.operators import MOMENTS, ORDERS
from pointnull_sym.formula.tree import RELATIONS, Formula, conjuncts, node, num, sym
from pointnull_sym.manuscripts.context.chains import EQUALS, ReadChain, is_number
from pointnull_sym.manuscripts.context.factors import is_data, law_of_density
from pointnull_sym.manuscripts.context.facts import Fact, is_name, key_of, lone_names
from pointnull_sym.manuscripts.context.facts import Kind as FactKind
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.context.variables import (
    without_constant,
)
from pointnull_sym.manuscripts.reading.applications import as_event
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, Doubt, names_in
from pointnull_sym.manuscripts.results import Skipped


def record_hypothesis(read: ReadChain) -> None:
    """A label such as H_0:, or words such as "under the null", give a value or a law under that hypothesis alone."""
    is_labelled = read.chain.lead == "label"
    if read.cues.qualifiers.cuts_law or not (is_labelled or read.position.under):
        return
    label = read.reader.read(read.chain.label).formula if is_labelled else sym(read.position.under)
    if label is None or as_event(label) != label or label.op != "sym" or len(read.chain.signs) != 1:
        return
    (subject, *_), (value, doubts, _) = read.terms
    if subject is None or value is None or value.is_statement:
        return
    if is_labelled and read.chain.signs[0].kind in (*ORDERS, "!=", "in"):
        read.facts.end_point(label, subject, read.position)
    elif read.chain.signs[0].kind == "==" and is_name(subject) and subject.op != "call":
        if not is_labelled and (is_data(str(subject)) or not (value.op == "sym" or is_number(value))):
            return
        subject, value = (subject.args[0], node("sqrt", value)) if subject.op == "pow" else (subject, value)
        read.facts.add(read.fact("hypothesis", Formula("~", (subject, Formula("law", (value,), "Point"), label)), 0))
    elif subject.op == "E" and value.op == "law" and (is_labelled or not subject.args[1:]):
        statement = Formula("~", (subject.args[0], value, label, *subject.args[1:]))
        read.facts.add(read.fact("hypothesis", statement, 0, *doubts))


def record_premise(read: ReadChain, place: int) -> Skipped:
    left, right = read.chain.sides[place : place + 2]
    sign = {"in": r"\in", "notin": r"\notin", "==": "=", "!=": r"\ne"}.get(kind := read.chain.signs[place].kind, kind)
    values = re.sub(r"\\mathbb ?\{? ?N\}?\s*$", r"\\mathbb{N}^+", spelled(right.tokens))
    subject = re.sub(r"_\{?1\}? ?,.*\\dots.*", "_i", spelled(left.tokens))
    statement = read.reader.read(list(tokens(f"{subject} {sign} {values}"))).formula
    if statement is None or not statement.is_statement or statement.symbols & read.reader.glossary.unknowns.keys():
        return Skipped(read.sites[place], "premise")
    if "event" in read.cues.qualifiers.topics:  # a rejection region is not assumed
        return Skipped(read.sites[place], "premise", statement=statement)
    for each in conjuncts(statement):
        # What lies outside a set is another case, and the first of a list of values is only one of them.
        if each.op not in ("Defined", "Not") and names_in(each) and not (kind == each.op == "=="):
            read.facts.add(read.fact("bound", each, place))
    return Skipped(read.sites[place], "premise", statement=statement)


def record(read: ReadChain, found: list[Step | Skipped]) -> None:
    """What the chain says of its first side, and of any new name among the others."""
    head = read.terms[0].formula
    if head is None or head.is_statement or read.chain.signs[0].kind == "~" or read.is_range(0):
        return
    is_critical = "critical" in read.cues.qualifiers.topics and head.op == "sym" and read.is_setting()
    if is_critical and read.facts.before("definition", key_of(head), read.position):
        return  # a critical value of z is not the value of the statistic z
    kinds = [sign.kind for sign in read.chain.signs]
    for place, each in enumerate(found):
        if isinstance(each, Step) and each.role == "later" and each.otherwise == "definition":
            name, body = (each.right, each.left) if read.is_new(each.right, place) else (each.left, each.right)
            read.facts.add(read.fact("definition" if names_in(body) else "value", node("==", name, body), place))
        elif kinds[place] == "=:" and isinstance(each, Skipped) and each.statement is not None:
            read.facts.add(read.fact("definition", node("==", *each.statement.args[::-1]), place))
    if set(kinds) == {"=="} and (value := read.terms[-1].formula) is not None and read.is_setting():
        for place, term in enumerate(read.terms[1:-1], 1):
            assert term.formula is not None
            read.facts.add(read.fact("value", node("==", term.formula, value), place))
    _record_moment_after_number(read)
    _record_suppositions(read)
    second = read.terms[1].formula
    is_probability = head.op == "call" and not head.args and head.value in read.reader.glossary.densities
    if is_probability and kinds == ["=="] and second is not None and second.op == "sym" and read.is_new(second, 0):
        read.facts.add(read.fact("definition", node("==", second, head), 0))  # P(H_0) = pi_0 gives it a name
    versions = list(_versions(read, head))
    if kinds[0] in EQUALS and read.terms[1].formula is None:
        read.facts.add(read.fact("unread", head, 0))
    formulas = [each for each in versions if each.kind != "value"]
    for fact in dict.fromkeys((*formulas[:1], *formulas[-1:], *versions[-1:])):
        if names_in(head):
            read.facts.add(fact._replace(claimed=read.is_claimed))
    if versions and (law := law_of_density(head, versions[-1].body, read.reader.glossary)) is not None:
        read.facts.add(versions[-1]._replace(kind="law", statement=law, steps=()))
    if versions and (inverse := _inverted(versions[-1])) is not None:
        read.facts.add(inverse)
    last = read.terms[-1].formula
    if (
        last is not None
        and not read.is_optimum(head)
        and not last.is_statement
        and (set(kinds) <= {*EQUALS} or (len(kinds) == 1 and kinds[0] in RELATIONS))
    ):
        relation = "==" if kinds[0] in EQUALS else kinds[0]
        read.equation = read.fact(
            "definition" if read.defines(head) and not read.solves(head) else "constraint",
            node(relation, head, last),
            len(kinds) - 1,
            *read.terms[0].doubts,
            *read.terms[-1].doubts,
        )
        if relation == "==" and not read.defines(head) and len(kinds) == 1:
            read.facts.add(read.equation._replace(claimed=not (read.is_assumed or kinds[0] == "required")))


def _record_moment_after_number(read: ReadChain) -> None:
    """Var(X) = 1 = E(X^2) gives both moments their value."""
    for place, sign in enumerate(read.chain.signs[1:], 1):
        value, moment = (term.formula for term in read.terms[place : place + 2])
        if sign.kind == "==" and value is not None and is_number(value) and moment is not None and moment.op in MOMENTS:
            read.facts.add(read.fact("constraint", node("==", moment, value), place))


def _record_suppositions(read: ReadChain) -> None:
    """As in "if d = 0" and "the choice a = b = 1 gives". The rest of that clause may rest on them."""
    cues, (*letters, value) = read.cues, (term.formula for term in read.terms)
    is_input = cues.is_input and letters[0] is not None and all(each in read.used for each in letters[0].symbols)
    is_chosen = cues.mood == "case" or cues.is_choice or is_input
    if not (is_chosen and read.chain.maths.is_inline) or {sign.kind for sign in read.chain.signs} != {"=="}:
        return
    if value is not None and value.op != "law" and not value.is_statement and (not letters[1:] or read.is_setting()):
        stated = (node("==", each, value) for each in letters if each is not None and lone_names(each))
        read.facts.supposed[read.position.clause] += [read.fact("constraint", each, 0) for each in stated]


def _versions(read: ReadChain, head: Formula) -> Iterator[Fact]:
    """That the first side equals each later one."""
    is_defined = read.defines(head)
    if head.op == "call" and is_name(head) and not (is_defined or read.is_assumed):
        return  # a value of a function must not hide its definition
    kind: FactKind = "proportion" if read.has_constant else "definition"
    for place, (sign, term) in enumerate(zip(read.chain.signs, read.terms[1:], strict=True)):
        kind = "proportion" if sign.kind == "propto" else kind
        if sign.kind not in (*EQUALS, "propto", "approx") or sign.kind == "=:":
            return
        body = term.formula
        if body is None or body.is_statement or PLUS_OR_MINUS in body.symbols or head in body.walk():
            continue
        if sign.kind == "approx" and names_in(body):
            return
        body = without_constant(body) if read.has_constant else body
        is_case = read.cues.mood == "case" or read.chain.word in ("if", "for", "when")
        is_case = is_case or (body.op == "sym" and not (str(head).endswith("hat") and body.value.endswith("bar")))
        is_case = is_case or (read.cues.is_consequence and not read.is_special_case(head))
        is_case = is_case and not (read.introduces(head) and len(body.symbols) > 1)
        is_chosen = read.is_optimum(head)
        is_value = (head.op != "call" or (is_entry(head) and is_number(body))) and (
            (is_case and read.is_assumed) or is_chosen or is_number(body) or read.solves(head)
        )
        statement = node("==", head, body)
        if is_defined and head.op == "log":
            statement = node("==", head.args[0], node("exp", body))
        elif kind == "proportion" and read.has_constant:
            return
        steps = tuple(range(read.number + (1 if is_defined else 0), read.number + place + 1))
        steps = () if read.is_assumed and len(read.chain.signs) == 1 else steps
        doubts = (*term.doubts, *_approximated(read, place))
        yield read.fact("value" if is_value and is_name(head) else kind, statement, place, *doubts, steps=steps)


def _approximated(read: ReadChain, place: int) -> list[Doubt]:
    """If the chain goes on to an approximate formula, what follows it may start from that one."""
    later = zip(read.chain.signs[place + 1 : place + 20], read.terms[place + 2 :], strict=False)
    if any(sign.kind == "approx" and term.formula is not None and term.formula.symbols for sign, term in later):
        return [Doubt(f"it may rest on the approximation after line {read.sites[place].line}", "decisive")]
    return []


def _inverted(fact: Fact) -> Fact | None:
    """1/v = 1/a + 1/b defines v, as a precision does a variance."""
    head = fact.head
    if head.op != "div" or head.args[0] != num(1) or not is_name(head.args[1]) or fact.body.op != "add":
        return None
    is_new = head.args[1].op != "call" and head.symbols.isdisjoint(fact.body.symbols)
    return fact._replace(statement=node("==", head.args[1], 1 / fact.body), steps=()) if is_new else None
