"""What might explain a link that is false as it was read, other than a slip. A mend can dispel any of these."""

import re
from math import ceil

from pointnull_sym.formula import densities
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import OO, Formula
from pointnull_sym.manuscripts.context.facts import Key, is_name, key_of, moments_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import INEQUALITIES, Step
from pointnull_sym.manuscripts.judging import decimals
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.judging.comparison import is_function_value, is_linear, is_short, one_sided
from pointnull_sym.manuscripts.judging.randomness import operands, outside_moments
from pointnull_sym.manuscripts.reading.glossary import names_in

FAR = 60  # chains, after which an author may have put a letter to another use without a word


def doubt(question: Question, attempt: Attempt) -> str:
    """The first that is found, or "" if there is none."""
    step = question.step
    tentative = next((fact.tentative for fact in attempt.facts if fact.tentative), "")
    if reason := tentative or in_words(step) or borrowed(step, attempt) or _of_model(question, attempt):
        return reason
    if moments_in(attempt.left, attempt.right) and not attempt.plan.random:
        return "the laws of its random variables were not read"
    if not names_in(attempt.left, attempt.right):
        return _of_numbers(question, attempt)
    reason = guess(step, attempt) or _of_role(question, attempt)
    return reason or (_of_moments(question, attempt) if attempt.plan.random else _of_names(question, attempt))


def in_words(step: Step) -> str:
    """Its sentence may account for a lost term or factor, though not for a wrong sign."""
    topics = step.cues.qualifiers.topics
    if not names_in(step.left, step.right) or decimals.shown_result(step) is not None:
        return ""
    if "inexact" in topics and step.relation == "==":
        return "the text says that it is not exact"
    return "its sentence may state a condition in words" if "conditional" in topics else ""


def guess(step: Step, attempt: Attempt) -> str:
    """Where the reader had to choose what a formula means. In a/b * c, some authors mean c to be below the line."""
    products = (part for side in (step.left, step.right) for part in side.walk() if part.op == "mul")
    is_loose = any(each.op == "div" and each.spelling == "/" for part in products for each in part.args[:-1])
    grave = (doubt.reason for doubt in attempt.doubts if doubt.weight == "grave")
    return next(grave, "it is not clear where a denominator ends" if is_loose else "")


def borrowed(step: Step, attempt: Attempt) -> str:
    """Each example has its own letters, and each calculation its own numbers."""
    for fact in attempt.facts:
        is_number = fact.kind in ("definition", "value") and not names_in(fact.body)
        if fact.span is None or fact.kind == "bound" or (fact.span in step.attested and not is_number):
            continue
        is_own_proof = step.claimed and fact.position > step.position
        if fact.position.is_foreign_to(step.position) and not is_own_proof:
            return f"line {fact.span.line} belongs to another proof or example"
        if step.position.order - fact.position.order > FAR and fact.position.chain != -1:
            return f"line {fact.span.line} is far away, and may be about something else"
        if is_number and fact.position.section not in (step.position.section, -1):
            return f"the value in line {fact.span.line} is from another section"
        if is_number and is_name(fact.head) and fact.head in (step.left, step.right) and not step.claimed:
            return "it may give the name a new value"
    return ""


def processes(step: Step) -> list[str]:
    """The capital letters that take an argument inside a moment, as X does in E(X(t))."""
    parts = (part for each in moments_in(step.left, step.right) for part in each.walk())
    return sorted(each.value for each in parts if each.op == "call" and re.fullmatch("[A-Z]", each.value))


def _of_model(question: Question, attempt: Attempt) -> str:
    """Where the goal is a simpler thing than the link."""
    step = question.step
    if any(part.op == "Piecewise" for fact in attempt.substituted for part in fact.body.walk()):
        return "it may be about another case of a definition"
    called = (question.glossary.densities.get(name) for name in sorted(names_in(step.left, step.right)))
    if any(each and len(set(each.variables)) < len(each.variables) for each in called):
        return "a density has the same variable twice"
    moments = moments_in(step.left, step.right)
    if any(each.op == "P" for each in moments) and names_in(step.left, step.right) & question.glossary.densities.keys():
        return "its probabilities of events and its densities were not related to each other"
    if any(
        fact.kind == "value" and fact.head in each.args[0].walk() and fact.body.op == "sym"
        for fact in attempt.facts
        for each in moments
    ):
        return "a random variable was taken for its value"
    if found := processes(step):
        return f"{found[0]} may be a random process"
    is_lost = not (moments_in(attempt.left) and moments_in(attempt.right)) and not moments_in(*attempt.goal.given)
    if is_lost and any(each.op == "Random" for each in attempt.goal.given):
        return "the laws of its random variables were not read"
    operands = names_in(*(each.args[0] for each in moments if each.args[0].op == "sym"))
    if both := sorted(operands & (outside_moments(step.left) | outside_moments(step.right))):
        return f"{both[0]} stands both inside a moment and outside"
    return ""


def _of_role(question: Question, attempt: Attempt) -> str:
    """What else than a claim the link may be."""
    step = question.step
    if step.relation in ORDERS and is_linear(step.left) and is_linear(step.right) and attempt.substituted:
        return "it may be a condition"
    if step.left.op == "Limit" and step.cues.setting == "in words":
        return "its words may move to another setting"
    if step.role == "later":
        is_doubtful = is_short(step) or step.is_inline or step.is_supposed
        if not is_doubtful or attempt.plan.random:
            return ""
        return _of_names(question, attempt) or "it may be an equation that the manuscript imposes"
    if (step.is_inline or step.otherwise == "premise") and not _is_worked_out(question, attempt):
        return "it may be an assumption"
    if step.previous in attempt.facts:
        return "" if step.previous is not None and step.previous.head != step.left else "it may be another equation"
    is_modelled = attempt.plan.random or key_of(step.left) in question.modelled
    is_variant = step.cues.contrasts or "variant" in step.cues.qualifiers.topics or key_of(step.left) in question.latest
    if step.role == "named" and step.left.op == "sym" and is_modelled and is_variant and not attempt.plan.random:
        return "it may be a variant of what the name stood for"
    if step.role == "named" and not is_modelled:
        return "it may give the name a new meaning"
    if step.relation in INEQUALITIES and step.cues.mood != "follows" and not attempt.facts:
        return "it may be a condition"
    if not is_modelled and is_short(attempt):
        return "it may be an equation to solve, or a definition"
    return ""


def _is_worked_out(question: Question, attempt: Attempt) -> bool:
    """Whether a moment is plainly said to follow from named laws, in terms of all their parameters."""
    step, given = question.step, attempt.goal.given
    parameters = names_in(*(each.args[1] for each in given if each.op == "~"))
    is_named = any(each.op == "~" for each in given) and not any(each.op == "Random" for each in given)
    is_concluded = step.cues.mood == "follows" and question.is_direct and step.left.op in ("E", "Var", "Cov")
    is_local = all(each.position.section == step.position.section for each in attempt.facts if each.span)
    return is_named and is_concluded and is_local and names_in(attempt.right) - {"n"} == parameters - {"n"}


def _of_names(question: Question, attempt: Attempt) -> str:
    step, names = question.step, names_in(attempt.left, attempt.right)
    if lost := one_sided(question, attempt):
        return _only_one_side_has(lost)
    if {"n", "N"} <= names and not {"n", "N"} <= names_in(step.left, step.right):
        return "n and N may be the same size"
    for name in sorted(names):
        definition = question.latest.get(name)
        is_mean = name.endswith("bar") and f"{name[:-3]}[]" in names
        if sum(each.startswith(f"{name}_") for each in names) > 1:
            return f"{name} may be the total of its parts"
        if is_mean or (definition is not None and not definition.is_solution and names_in(definition.body) & names):
            return f"{name} is related to the rest by a definition that was not put in"
    calls = (part for side in (attempt.left, attempt.right) for part in side.walk() if part.op == "call")
    if functions := sorted({each.value for each in calls if not is_entry(each)}):
        return f"what is assumed of {functions[0]} was not read"
    if doubts := [doubt.reason for doubt in attempt.doubts if doubt.weight != "parameters"]:
        return doubts[0]
    for fact in (*question.unread, *question.constraints):
        subject = names_in(fact.statement)
        if fact.span and subject and subject <= names and fact not in attempt.facts:
            return f"line {fact.span.line} may bear on it"
    if several := contested(question, attempt):
        return f"{min(map(str, several))} has several meanings"
    is_defined = any(fact.kind != "bound" and names_in(fact.head) <= names_in(step.left) for fact in attempt.facts)
    if step.role == "first" and not (is_defined or attempt.plan.premises) and step.relation in ("==", "approx"):
        return "it may be an equation that the manuscript imposes"
    return ""


def _of_moments(question: Question, attempt: Attempt) -> str:
    """A moment under named laws has one value. Under any law, more may be assumed than was read."""
    step, given = question.step, attempt.goal.given
    if doubts := [doubt.reason for doubt in attempt.doubts if doubt.weight != "parameters"]:
        return doubts[0]
    if step.relation == "approx":
        return "it may rest on an approximate law"
    if names_in(step.left) > names_in(step.right) and not moments_in(step.left):
        return "it may be worked out for special values"
    parameters = names_in(*(each.args[1] for each in given if each.op == "~"))
    if parameters and not names_in(attempt.right) and not attempt.plan.values:
        return f"{min(parameters)} may have a value"
    variables = [each.args[0].value for each in given if each.op == "~"]
    conditions = names_in(*(arg for each in moments_in(attempt.goal.claim) for arg in each.args[len(operands(each)) :]))
    if conditions & {*variables} and (dropped := parameters - {*variables} - names_in(attempt.goal.claim)):
        return f"{min(dropped)} may have a prior that was not read"
    if several := question.contested & {*variables} or contested(question, attempt):
        return f"{min(map(str, several))} has several meanings"
    events = (each.args[0] for each in moments_in(step.left, step.right) if each.op == "P")
    has_ends = any(densities.support(each.args[1]) != (-OO, OO) for each in given if each.op == "~")
    if has_ends and (points := names_in(*events) & outside_moments(step.left + step.right)):
        return f"{min(points)} may be meant to lie inside the support"
    laws = [each for each in given if each.op == "~" or moments_in(each)]
    known = names_in(*laws) if laws else set[str]()
    lost = (names_in(attempt.left) ^ names_in(attempt.right)) & names_in(attempt.goal.claim) - known
    if lost:
        return _only_one_side_has(sorted(lost))
    if variables[1:] and not any(each.op == "~" and names_in(each.args[1]) & {*variables} for each in given):
        return "its variables may not be independent"
    if any(each.op == "Random" for each in given):
        return "the manuscript may assume more of its random variables than was read"
    return ""


def _of_numbers(question: Question, attempt: Attempt) -> str:
    step, result = question.step, decimals.shown_result(question.step)
    sides = (attempt.left, attempt.right)
    if step.relation == "approx" and result is None:
        return "it is an approximation with no stated accuracy"
    if decimals.may_be_rounding(sides[1 - result[0]] if result else sides[0] - sides[1], result and result[1]):
        return "the gap may come from rounding"
    if result and not result[0] and step.right.op == "num" and step.right.value == ceil(result[1].value):
        return "the gap may come from rounding"
    if several := contested(question, attempt):
        return f"{min(map(str, several))} has several values"
    is_worked_out = step.cues.mood == "follows" and any(
        fact.kind == "definition" and names_in(fact.body) for fact in attempt.facts
    )
    if step.role == "named" and not is_worked_out and (step.is_inline or step.relation == "=="):
        return "it may give the name a new value"
    values = [fact for fact in attempt.facts if fact.kind == "value"]
    is_direct = is_worked_out and step.cues.qualifiers.is_plain
    has_own_inputs = is_direct and all(
        each.position.paragraph == step.position.paragraph or each.span in step.attested for each in values
    )
    is_attested = all(each.span in step.attested for each in attempt.facts if each.kind == "definition" and each.span)
    is_variant = step.cues.contrasts or "variant" in step.cues.qualifiers.topics
    is_meant = is_direct or (is_attested and step.follows_a_proof and step.cues.qualifiers.is_direct and not is_variant)
    is_evaluated = result is not None and not step.statement.symbols and is_meant  # as in f(2) = 0.3
    is_evaluated = is_evaluated or (is_function_value(step) and step.cues.qualifiers.is_plain and _has_formula(attempt))
    is_supposed = step.otherwise == "premise" and not is_evaluated
    if step.role != "later" and (is_supposed or (attempt.plan.values and not has_own_inputs)):
        return "it may be about other values"
    if any(fact.kind != "bound" for fact in attempt.facts) and not any(map(decimals.printed, (step.left, step.right))):
        return "it may be worked out for other values"
    if step.relation == "==" and result is None and any(decimals.printed(each) for each in sides):
        whole = decimals.printed(sides[1])
        gap = whole is not None and decimals.may_be_rounding(sides[0], decimals.as_rounded(whole))
        return "the gap may come from rounding" if gap and _has_decimals_or_functions(sides[0]) else ""
    if step.relation not in ("==", "approx") and (step.is_inline or step.is_supposed):
        return "it may be a condition that fails"
    return next((doubt.reason for doubt in attempt.doubts), "")


def _has_formula(attempt: Attempt) -> bool:
    """Whether the one thing that was put in is a formula of the manuscript's."""
    return [each.kind for each in attempt.facts] == ["definition"] and bool(attempt.facts[0].body.symbols)


def _has_decimals_or_functions(term: Formula) -> bool:
    return any(
        "." in part.spelling or part.op not in ("num", "add", "neg", "mul", "pow", "binomial", "factorial")
        for part in term.walk()
    )


def contested(question: Question, attempt: Attempt) -> set[Key]:
    facts = (fact for fact in attempt.facts if fact.kind != "bound")
    unsure = (fact for fact in facts if not (fact.span in question.step.attested and names_in(fact.body)))
    return {key_of(fact.head) for fact in unsure} & question.contested


def _only_one_side_has(names: list[str]) -> str:
    return f"only one side has {', '.join(names[:4])}, which may be related to the rest in a way that was not read"
