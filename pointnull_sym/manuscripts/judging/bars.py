"""Links that may be proved but are never refuted, since what would explain them looks just like a small slip."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, has_binder, node, num, sym
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.manuscripts.context.factors import is_data
from pointnull_sym.manuscripts.context.facts import OUTSIDE, Fact, key_of, moments_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import INEQUALITIES, Step
from pointnull_sym.manuscripts.judging import decimals, rounding
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempt
from pointnull_sym.manuscripts.judging.comparison import (
    LEAST_PARTS,
    is_function_value,
    is_linear,
    is_plain_case,
    is_spelt_out,
)
from pointnull_sym.manuscripts.judging.designs import other_designs
from pointnull_sym.manuscripts.judging.evaluations import is_mistyped
from pointnull_sym.manuscripts.judging.plans import Plan
from pointnull_sym.manuscripts.judging.randomness import CONVENTIONS
from pointnull_sym.manuscripts.judging.sampling import Seen, sampled
from pointnull_sym.manuscripts.judging.slips import Reading, mends
from pointnull_sym.manuscripts.judging.thresholds import is_loose
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, Glossary, names_in

_BY_CASES = ("Abs", "sqrt", "Piecewise", "Max", "Min", "sign", "floor", "ceiling", "P", *INEQUALITIES)
PARTLY = "it holds for some values only, and the manuscript may restrict them"


def bar(question: Question, reading: Reading) -> str:
    """The first that is found, or "" if there is none. Those that need further sampling come last."""
    step, attempt = question.step, reading.attempt
    bars = chain(
        _unread(question, attempt),
        _new_meaning(step, attempt),
        _other_values(question, reading),
        _in_its_sentence(step, attempt),
        _observed(step, attempt),
        _notation(step, question.glossary),
        _guesses(question, reading),
        other_designs(question, attempt),
    )
    return next(bars, "")


def holds_by_chance(reading: Reading) -> bool:
    """An equation with no cases that holds at a few points, such as where an exponent is 0, is false all the same."""
    has_cases = any(part.op in _BY_CASES for part in reading.attempt.goal.claim.walk())
    return reading.seen.holds <= reading.seen.fails and not has_cases


def _unread(question: Question, attempt: Attempt) -> Iterator[str]:
    unknowns = question.glossary.unknowns
    equations = attempt.goal.given if attempt.plan.premises else ()
    for name in sorted(names_in(attempt.left, attempt.right, *equations) & unknowns.keys()):
        yield f"{unknowns[name].latex} was not read"
    if question.step.case:
        yield "it is stated for a case that was not read"


def _new_meaning(step: Step, attempt: Attempt) -> Iterator[str]:
    own = [fact for fact in attempt.facts if fact.kind == "definition" and key_of(fact.head) == key_of(step.left)]
    if step.role != "later" and not step.claimed and any(_is_distant(fact, step) for fact in own):
        yield "it may give the name a new meaning in this section"
    if step.role != "later" and any(_is_spelt_anew(fact, step) for fact in attempt.facts):
        yield "it may say what the name stands for in this example"
    if step.role == "named" and step.left.op == "call" and any(fact.body == step.right for fact in own):
        yield "it is the same formula, as a function of another of its letters"
    terms = (fact for fact in attempt.substituted if fact.span and fact.head.op in ("add", "mul", "div"))
    if any(_is_distant(fact, step) for fact in terms):
        yield "it rests on an equation of another section, which may be about another case"
    if reason := _in_a_calculation(step, attempt):
        yield reason


def _other_values(question: Question, reading: Reading) -> Iterator[str]:
    step, (attempt, seen) = question.step, reading
    is_interval = step.right.op == "add" and names_in(step.right) == {PLUS_OR_MINUS}
    if is_interval and PLUS_OR_MINUS not in step.left.symbols:
        yield "it may give a value with its uncertainty"
    if rounding.may_explain(question, reading):
        yield "the gap may come from rounding"
    if attempt.row is not None and is_loose(step):
        yield "its threshold need not be that of the row before"
    if seen.holds and not holds_by_chance(reading):
        yield PARTLY
    if _holds_for_indicators(question, attempt):
        yield "it holds where its Bernoulli variables are 0 or 1"
    if {"p", "q"} <= step.left.symbols | step.right.symbols and mends(question, _with_complement(step), reading):
        yield "it holds if q is 1 - p"
    near = (each for each in question.values.values() if each.position.sentence == step.position.sentence)
    own = {each.head.value: each.body for each in near if each.head.op == "sym"}
    is_shared = not own.keys().isdisjoint(step.left.symbols & step.right.symbols)
    if is_shared and mends(question, step._replace(left=step.left.subs(own), right=step.right.subs(own)), reading):
        yield "it holds for the values that its sentence gives"


def _in_its_sentence(step: Step, attempt: Attempt) -> Iterator[str]:
    """What its own sentence says, in words."""
    topics, is_printed = step.cues.qualifiers.topics, decimals.shown_result(step) is not None
    if "simulated" in topics and is_printed and moments_in(step.left, step.right):
        yield "it may be the outcome of a simulation"
    if "rounded" in topics and not names_in(attempt.left, attempt.right):
        yield "the gap may come from rounding"
    if "denial" in topics and step.relation in INEQUALITIES:
        yield "the text may say that it is impossible"
    if "unreal" in topics and step.role != "later" and names_in(attempt.left, attempt.right):
        yield "the text may say that it is impossible"
    is_imposed = "imposed" in topics or step.cues.word in ("such that", "for which")
    if is_imposed and step.role != "later" and attempt.row is None:
        yield "it may be an equation that the manuscript imposes"
    is_sure = step.cues.qualifiers.is_plain or bool(step.cited) or (step.is_optimum and not step.cues.contrasts)
    if attempt.plan.root and not is_sure:
        yield "it may solve another case of the equation"
    if "scaled" in topics and not names_in(step.right) and not rounding.is_of_one_size(attempt):
        yield "its number goes on in the text"
    if "units" in topics and rounding.may_be_converted(attempt):
        yield "its sides may be in different units"
    if "qualified" in topics and step.is_inline and step.role == "named" and step.has_printed_result:
        yield "the words around it may change how it is worked out"
    if "another prior" in topics and any(fact.sources for fact in attempt.facts):
        yield "its sentence names a prior that was not read"


def _observed(step: Step, attempt: Attempt) -> Iterator[str]:
    is_supposed = step.is_inline and step.role != "later" and step.cues.mood != "follows"
    is_evaluated = is_function_value(step) and (bool(step.attested) or step.cues.qualifiers.is_plain)
    is_evaluated = is_evaluated or (step.has_printed_result and step.cues.qualifiers.is_computed)
    is_number = step.relation != "~" and bool(names_in(step.left)) != bool(names_in(step.right))
    if is_supposed and is_number and not (is_evaluated or is_mistyped(step, attempt)):
        yield "it may say what was observed"


def _notation(step: Step, glossary: Glossary) -> Iterator[str]:
    """Where authors leave part of their meaning unwritten."""
    if step.relation == "~":
        return
    sides = step.left, step.right
    left, right = (names_in(side) & glossary.densities.keys() for side in sides)
    if step.is_inline and step.role == "later" and any(side.op == "sym" for side in sides):
        yield "it may be a special case of what the name stands for"
    if any(re.match("I(_rm|bb)?_(?!(rm|0|1)$)", name) for name in names_in(step.left) ^ names_in(step.right)):
        yield "it may drop an indicator"
    before = step.neighbours[0]
    if step.cues.is_cut and before is None:
        yield "its left side starts in the text before it"
    if before is not None and before.op == "Limit" and before.variable.value in step.left.symbols - step.right.symbols:
        yield "it may be the limit with which its chain starts"
    if any(_has_antiderivative(part) for side in sides for part in side.walk()):
        yield "an integral with no range may be an antiderivative"
    pairs = [
        part for part in node("add", *sides).walk() if part.op == "call" and len(set(part.args)) == len(part.args) == 2
    ]
    if any(
        Formula("call", each.args[::-1], each.value) in pairs for each in pairs if each.value not in glossary.densities
    ):
        yield "one of its functions may be symmetric"
    if any(name.endswith("_first") for name in step.left.symbols ^ step.right.symbols):
        yield "the range of a sum is not stated"
    calls = (part.value for part in node("add", *sides).walk() if part.op == "call" and not is_entry(part))
    labels = ({*name.partition("_of_")[0].split("_")[1:]} for name in calls if name not in glossary.densities)
    if any(each.intersection(step.variables) for each in labels):
        yield "a function has the variable in its subscript"
    if (left or right) and any(part.op == "P" for part in node("add", *sides).walk()):
        yield "its probabilities of events and its densities were not related to each other"
    if step.variables and right and right < left:
        lost = (glossary.densities[name] for name in left - right)
        if not any(is_data(name) for each in lost for name in each.variables):
            yield "the prior may be flat"
    if left and right and any(part.op == "Derivative" for part in node("add", *sides).walk()):
        subjects = [{name for each in names for name in glossary.densities[each].of} for names in (left, right)]
        if subjects[0].isdisjoint(subjects[1]):
            yield "it may be a change of variables"


def _guesses(question: Question, reading: Reading) -> Iterator[str]:
    """Where the reader chose one meaning, and another would make the link true."""
    step, attempt = question.step, reading.attempt
    for guess in attempt.doubts:
        if guess.weight == "decisive":
            yield guess.reason
        if guess.weight == "parameters" and not _fails_by_any_convention(question, attempt):
            yield guess.reason
    if step.cited and (row := step.previous) is not None and not step.cues.is_solving:
        for level in (1 / row.body, 1 - row.body):  # as with the odds for the other hypothesis
            other = step._replace(previous=row._replace(statement=node(row.statement.op, row.head, level)))
            if mends(question, other, Reading(attempt, Seen())):
                yield f"it holds if line {row.span and row.span.line} is set to {level!s}"
    if step.relation == "propto" and mends(question, step._replace(right=-step.right), reading):
        yield "it holds with a negative constant"
    has_logarithm = any(part.op == "log" for part in step.statement.walk())
    for base in (10, 2) if has_logarithm else ():
        if mends(question, step._replace(left=_in_base(step.left, base), right=_in_base(step.right, base)), reading):
            yield f"it holds if its logarithms have the base {base}"
    is_number = not names_in(step.right) and step.relation not in INEQUALITIES
    if is_number and mends(question, step._replace(left=100 * step.left), reading):
        yield "it holds if its result is in per cent"
    has_per_cent_sign = any(part.spelling == "1e-2" for part in step.right.walk())
    if has_per_cent_sign and mends(question, step._replace(left=step.left / 100), reading):
        yield "it holds if both sides are in per cent"
    if rounding.may_be_from_a_table(step, attempt):
        yield "it may come from a table of the normal distribution"
    if attempt.substituted and has_binder(step.statement) and _holds_as_written(question):
        yield "it holds if its names are kept fixed while its variable changes"


def _in_a_calculation(step: Step, attempt: Attempt) -> str:
    """Authors solve one problem after another with the same letters, so what a letter was before says little."""
    stated = [fact for fact in attempt.facts if fact.span and fact.kind != "bound" and fact.position != OUTSIDE]
    is_cited = bool(step.cited) and not (step.is_supposed or step.cues.contrasts or step.is_inline)
    is_cited = is_cited and not (len(stated) == 1 and stated[0].head == step.left and step.relation == "==")
    is_announced = step.claimed or step.cues.restates or is_cited or any(fact.claimed for fact in stated)
    is_announced = is_announced or is_spelt_out(step, attempt)
    if not stated or is_announced or decimals.shown_result(step):
        return ""
    if {step.previous} == set(stated) and stated[0].head != step.left:  # it is judged by the row before alone
        return ""
    if step.relation not in ORDERS and is_linear(step.left) and is_linear(step.right) and not is_function_value(step):
        return "it may be an equation that is being solved"
    is_letter = step.left.op == "sym" or is_entry(step.left)
    constraints = (
        fact for fact in stated if fact.kind == "constraint" and fact not in (step.previous, *step.conditions)
    )
    is_redefined = any(key_of(fact.head) == key_of(step.left) and not fact.sources for fact in stated)
    is_root = "root" in step.cues.qualifiers.topics and step.cues.qualifiers.is_plain
    is_redefined = is_redefined or (not is_root and any(step.left in fact.statement.walk() for fact in constraints))
    is_simple = size(step.right) < 1.5 * LEAST_PARTS  # a long formula is not so near an earlier one by chance
    defined = {key_of(fact.head) for fact in stated if fact.kind == "definition" and names_in(fact.body)}
    is_simple = is_simple and len(defined & names_in(step.right)) < 2  # nor is one in several defined names
    if step.role == "named" and is_letter and is_redefined and is_simple and not is_plain_case(step, attempt):
        return "it may give the name a new meaning"
    return ""


def _holds_for_indicators(question: Question, attempt: Attempt) -> bool:
    names = {law.head.value for law in question.laws if law.body.value == "Bernoulli"}
    if attempt.plan.random or names.isdisjoint(names_in(attempt.goal.claim)):
        return False

    def with_indicators(term: Formula, shift: int) -> Formula:
        if term.value in names and (term.op == "sym" or is_entry(term)):
            return (1 + node("pow", -num(1), node("add", num(shift), *term.args))) / 2
        return term.map(lambda arg: with_indicators(arg, shift))

    goals = (Goal(attempt.goal.given, with_indicators(attempt.goal.claim, shift)) for shift in (0, 1))
    return not any(sampled(goal, 2).fails for goal in goals)


def _in_base(term: Formula, base: int) -> Formula:
    term = term.map(lambda arg: _in_base(arg, base))
    return term / node("log", num(base)) if term.op == "log" else term


def _with_complement(step: Step) -> Step:
    left, right = (side.subs({"q": 1 - sym("p")}) for side in (step.left, step.right))
    return step._replace(left=left, right=right)


def _holds_as_written(question: Question) -> bool:
    with suppress(InputError):
        seen = sampled(attempt(question, Plan({})).goal, 2)
        return bool(seen.holds and not seen.fails)
    return False


def _is_distant(fact: Fact, step: Step) -> bool:
    """Whether it is from another section, and is neither a theorem that is only now proved nor still in use."""
    return fact.position.section not in (step.position.section, -1) and not (fact.claimed or fact.span in step.attested)


def _is_spelt_anew(fact: Fact, step: Step) -> bool:
    """h'(x) = d/dx exp(x) says what h is, so another example's formula for h does not count."""
    if fact.kind != "definition" or not step.left.op == step.right.op == "Derivative":
        return False
    is_elsewhere = _is_distant(fact, step) or fact.position.example not in (-1, step.position.example)
    return is_elsewhere and key_of(fact.head) == key_of(step.left.args[0])


def _fails_by_any_convention(question: Question, false: Attempt) -> bool:
    stated = (false.left, false.right, *false.goal.given)
    families = {part.value for each in stated for part in each.walk() if part.op == "law"}
    conventions = [name for name, meant in CONVENTIONS.items() if families.intersection(meant)]
    with suppress(InputError):
        seen = (sampled(attempt(question, replace(false.plan, convention=each)).goal, 2) for each in conventions)
        return bool(conventions) and all(each.fails and not each.holds for each in seen)
    return False


def _has_antiderivative(term: Formula) -> bool:
    """As in an integration by parts, where the variable stands in another term of the same sum."""
    terms = [each.args[0] if each.op == "neg" else each for each in term.args] if term.op == "add" else []
    integrals = (each for each in terms if each.op == "Integral" and each.spelling == "unstated")
    return any(each.variable.value in other.symbols for each in integrals for other in terms)
