"""Whether a link that is false as it was read is the author's slip, or may only lack its context.

A link is reported if nothing is in doubt. If something is, it is reported only as a near miss: one small change makes
it an identity, which would not happen by chance to a definition, a premise or a misreading.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from pointnull_sym import work
from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.slips import KINDS
from pointnull_sym.formula.tree import Formula, has_binder, num
from pointnull_sym.manuscripts.context.facts import Fact, Key, is_name, key_of
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import PLUS_OR_MINUS, Step
from pointnull_sym.manuscripts.judging import decimals
from pointnull_sym.manuscripts.judging.attempts import Attempt, Plan, attempt
from pointnull_sym.manuscripts.judging.randomness import CONVENTIONS, moments_in, outside_moments
from pointnull_sym.manuscripts.judging.sampling import sampled
from pointnull_sym.manuscripts.judging.slips import Reading, near_misses
from pointnull_sym.manuscripts.reading.glossary import names_in

_ORDERS = ("<", "<=", ">", ">=", "!=")
_ARITHMETIC = ("num", "neg", "add", "mul", "div", "pow", "sqrt")
_BY_CASES = ("Abs", "sqrt", "Piecewise", "Max", "Min", "sign", "floor", "ceiling", "P", *_ORDERS)
LEAST_PARTS = 12  # of an equation so intricate that a small change does not make it an identity by chance
_PARTLY = "it holds for some values only, and the manuscript may restrict them"
MOST_READINGS = 3  # in which a near miss is sought
SECONDS = 0.6  # of counted work for the first; half as much for each next one, and for a link that starts a chain


def excuse(question: Question, reading: Reading) -> str:
    """What might explain the link, or "" if nothing could."""
    attempt = reading.attempt
    if reason := _beyond_mending(question, reading):
        return reason
    if reading.seen.holds:
        return _PARTLY
    if reason := _borrowed(question.step, attempt):
        return reason
    if not names_in(attempt.left, attempt.right):
        return _of_role(question, attempt) or _of_numbers(question, attempt)
    grave = (doubt.reason for doubt in attempt.doubts if doubt.weight == "grave")
    slash = "it is not clear where a denominator ends" if _has_loose_slash(question.step) else ""
    reason = next(grave, slash) or _of_role(question, attempt)
    return reason or (_of_moments(question, attempt) if attempt.plan.random else _of_names(question, attempt))


def near_miss(question: Question, false: Sequence[Reading]) -> Reading | None:
    """A reading in which one small change makes the link true. Those whose sides are most alike are tried."""
    step = question.step
    if step.relation in _ORDERS or (step.role != "later" and step.cues.mood == "case"):
        return None
    distinct = {each.attempt.goal: each for each in reversed(false)}
    readings = [each for each in reversed(distinct.values()) if _may_be_near(question, each)]
    readings.sort(key=lambda each: (not each.attempt.plan.random, len(_one_sided(question, each.attempt))))
    for rank, reading in enumerate(each for each in readings[:MOST_READINGS] if not _beyond_mending(question, each)):
        with suppress(work.OutOfWork), work.allowance(SECONDS / 2 ** (rank + (step.role != "later"))):
            changes = near_misses(question, reading, _telling_kinds(question, reading.attempt))
            if any(_is_telling(question, reading.attempt, *each) for each in changes):
                return reading
    return None


def holds_by_chance(reading: Reading) -> bool:
    """An equation with no cases that holds at a few points, such as where an exponent is 0, is false all the same."""
    has_cases = any(part.op in _BY_CASES for part in reading.attempt.goal.claim.walk())
    return reading.seen.holds <= reading.seen.fails and not has_cases


def is_fit_to_show(question: Question, attempt: Attempt) -> bool:
    """Whether a reading rests on nothing but what was read."""
    is_read = names_in(attempt.left, attempt.right).isdisjoint(question.glossary.unknowns)
    return is_read and not any(fact.tentative for fact in attempt.facts)


def _beyond_mending(question: Question, reading: Reading) -> str:
    """What no small change could rule out."""
    step, (attempt, seen) = question.step, reading
    equations = (each for each in attempt.goal.given if attempt.plan.premises)
    if unknowns := sorted(names_in(attempt.left, attempt.right, *equations) & question.glossary.unknowns.keys()):
        return f"{question.glossary.unknowns[unknowns[0]].latex} was not read"
    if step.case:
        return "it is stated for a case that was not read"
    if reason := next((fact.tentative for fact in attempt.facts if fact.tentative), ""):
        return reason
    own = (fact for fact in attempt.facts if fact.kind == "definition" and key_of(fact.head) == key_of(step.left))
    if step.role != "later" and not step.claimed and any(_is_distant(fact, step) for fact in own):
        return "it may give the name a new meaning in this section"
    if any(part.op == "Piecewise" for fact in attempt.substituted for part in fact.body.walk()):
        return "it may be about another case of a definition"
    if seen.holds and not holds_by_chance(reading):
        return _PARTLY
    for doubt in attempt.doubts:
        if doubt.weight == "parameters" and not _fails_by_any_convention(question, attempt):
            return doubt.reason
    if attempt.substituted and has_binder(step.statement) and _holds_as_written(question):
        return "it holds if its names are kept fixed while its variable changes"
    moments = moments_in(step.left, step.right)
    if any(each.op == "P" for each in moments) and names_in(step.left, step.right) & question.glossary.densities.keys():
        return "its probabilities of events and its densities were not related to each other"
    if any(
        fact.kind == "value" and fact.head in each.args[0].walk() and fact.body.op == "sym"
        for fact in attempt.facts
        for each in moments
    ):
        return "a random variable was taken for its value"
    calls = (part for each in moments for part in each.walk() if part.op == "call" and not is_entry(part))
    if processes := sorted(each.value for each in calls if re.fullmatch("[A-Z]", each.value)):
        return f"{processes[0]} may be a random process"
    is_lost = not (moments_in(attempt.left) and moments_in(attempt.right)) and not moments_in(*attempt.goal.given)
    if is_lost and any(each.op == "Random" for each in attempt.goal.given):
        return "the laws of its random variables were not read"
    operands = names_in(*(each.args[0] for each in moments if each.args[0].op == "sym"))
    if both := sorted(operands & (outside_moments(step.left) | outside_moments(step.right))):
        return f"{both[0]} stands both inside a moment and outside"
    return ""


def _borrowed(step: Step, attempt: Attempt) -> str:
    """Each example has its own letters, and each calculation its own numbers."""
    for fact in attempt.facts:
        if fact.span is None or fact.kind == "bound":
            continue
        is_number = fact.kind in ("definition", "value") and not names_in(fact.body)
        is_own_proof = step.claimed and fact.position > step.position
        if fact.position.is_foreign_to(step.position) and not is_own_proof:
            return f"line {fact.span.line} belongs to another proof or example"
        if is_number and fact.position.section not in (step.position.section, -1):
            return f"the value in line {fact.span.line} is from another section"
        if is_number and is_name(fact.head) and fact.head in (step.left, step.right) and not step.claimed:
            return "it may give the name a new value"
    return ""


def _holds_as_written(question: Question) -> bool:
    with suppress(InputError):
        seen = sampled(attempt(question, Plan({})).goal, 2)
        return bool(seen.holds and not seen.fails)
    return False


def _is_distant(fact: Fact, step: Step) -> bool:
    """Whether it is from another section, and is no theorem that is only now proved."""
    return fact.position.section not in (step.position.section, -1) and not fact.claimed


def _fails_by_any_convention(question: Question, false: Attempt) -> bool:
    stated = (false.left, false.right, *false.goal.given)
    families = {part.value for each in stated for part in each.walk() if part.op == "law"}
    conventions = [name for name, meant in CONVENTIONS.items() if families.intersection(meant)]
    with suppress(InputError):
        seen = (sampled(attempt(question, replace(false.plan, convention=each)).goal, 2) for each in conventions)
        return bool(conventions) and all(each.fails and not each.holds for each in seen)
    return False


def _may_be_near(question: Question, reading: Reading) -> bool:
    step, attempt = question.step, reading.attempt
    names = names_in(attempt.left, attempt.right)
    if not names or reading.seen.witness is None:  # one number is always near another
        return False
    if _borrowed(step, attempt) and not (names_in(attempt.left) and names_in(attempt.right)):
        return False
    if any(map(is_name, (attempt.left, attempt.right))) and not (attempt.plan.premises or _has_densities(question)):
        return False
    if not attempt.plan.random and set(moments_in(attempt.left)) != set(moments_in(attempt.right)):
        return False  # a moment whose value is not known may have the very value that it is given here
    if _is_slight(step, attempt) and not _has_densities(question):
        return False
    return attempt.plan.random or len(_one_sided(question, attempt)) <= (4 if step.role == "later" else 2)


def _is_short(step: Step) -> bool:
    return size(step.left) + size(step.right) < LEAST_PARTS


def _is_slight(step: Step, attempt: Attempt) -> bool:
    """Whether it is so short that it may be near an identity by chance."""
    is_short = size(attempt.left) + size(attempt.right) < LEAST_PARTS
    return step.role != "later" and is_short and not (attempt.plan.random or attempt.plan.premises)


def _has_densities(question: Question) -> bool:
    """Whether both sides have probabilities or densities, so that the rules of probability relate them."""
    return all(
        names_in(side) & question.glossary.densities.keys() for side in (question.step.left, question.step.right)
    )


def _telling_kinds(question: Question, attempt: Attempt) -> set[str]:
    step, kinds = question.step, set(KINDS)
    # A bracket that was misplaced in reading looks like a slip of one of the other kinds.
    if _has_loose_slash(step) or any(doubt.weight == "grave" for doubt in attempt.doubts):
        kinds &= {"sign", "number", "symbol"}
    if step.role != "later" or _one_sided(question, attempt):  # a term that is missing may be assumed to vanish
        kinds -= {"term"}
    if step.role != "later" and (step.is_inline or step.otherwise == "premise"):
        kinds &= {"sign", "number", "factor"}
    # With one symbol for another, any difference vanishes, and so does any short equation.
    if num(0) in (step.left, step.right) or (step.role != "later" and _is_short(step) and not attempt.plan.random):
        kinds -= {"symbol"}
    return kinds & {"sign"} if _is_slight(step, attempt) else kinds


def _is_telling(question: Question, attempt: Attempt, kind: str, mended: Step) -> bool:
    """Whether a change that mends a link shows that it was a slip, and not a case like one that went before."""
    step = question.step
    if mended.left == mended.right and (step.role != "later" or kind in ("symbol", "term")):
        return False
    if kind == "number" and _zeros(mended) > _zeros(step):  # to make a factor 0 mends anything that is said to vanish
        return False
    new = set(moments_in(mended.left, mended.right)) - set(moments_in(step.left, step.right))
    if new and kind not in ("sign", "symbol"):
        return False  # the square of an indicator has the mean of the indicator
    if kind == "symbol" and _may_be_substitution(question, attempt, mended):
        return False
    repeated = [fact for fact in attempt.facts if _outline(*fact.statement.args) == _outline(mended.left, mended.right)]
    if step.role == "later" or not repeated:
        return not (step.role == "named" and step.cues.contrasts)
    is_concluded = step.claimed or repeated[0].claimed or (step.cues.mood == "follows" and not step.cues.contrasts)
    return is_concluded and not step.is_inline and not (kind == "symbol" and _contested(question, attempt))


def _outline(*sides: Formula) -> list[list[str]]:
    """The names and the functions on each side. Equations that agree in this are one formula, or two of a kind."""
    parts = ((part for part in side.walk() if part.op not in _ARITHMETIC) for side in sides)
    return sorted(sorted(str(part.value or part.op) for part in side) for side in parts)


def _zeros(step: Step) -> int:
    return sum(arg == num(0) for side in (step.left, step.right) for part in side.walk() for arg in part.args)


def _has_loose_slash(step: Step) -> bool:
    """As in a/b * c, where some authors mean c to be below the line."""
    products = (part for side in (step.left, step.right) for part in side.walk() if part.op == "mul")
    return any(each.op == "div" and each.spelling == "/" for part in products for each in part.args[:-1])


def _may_be_substitution(question: Question, attempt: Attempt, mended: Step) -> bool:
    """Whether one symbol may rightly stand for another, as mu_0 does for mu under a hypothesis."""
    step = question.step
    pair = (step.left, mended.left) if step.left != mended.left else (step.right, mended.right)
    old, new = _swapped(*pair)
    written, meant, lost = str(old.value), str(new.value), _one_sided(question, attempt)
    if written not in lost and meant not in lost:
        return False
    is_kin = written.startswith(meant.split("_")[0]) or meant.startswith(written.split("_")[0])
    is_brought_in = written in lost and old not in (*mended.left.walk(), *mended.right.walk())
    return is_brought_in or (meant in lost and (is_kin or _is_short(step)))


def _swapped(old: Formula, new: Formula) -> tuple[Formula, Formula]:
    """The symbols or entries in which two terms differ."""
    if old.op == "sym" or is_entry(old):
        return old, new
    return _swapped(*next(pair for pair in zip(old.args, new.args, strict=True) if pair[0] != pair[1]))


def _of_role(question: Question, attempt: Attempt) -> str:
    """What else than a claim the first link of a chain may be."""
    step = question.step
    if moments_in(attempt.left, attempt.right) and not attempt.plan.random:
        return "the laws of its random variables were not read"
    if not names_in(attempt.left, attempt.right):
        return ""
    if step.role == "later":
        is_doubtful = _is_short(step) or step.is_inline or step.cues.mood in ("assumed", "case")
        if not is_doubtful or attempt.plan.random:
            return ""
        return _of_names(question, attempt) or "it may be an equation that the manuscript imposes"
    if step.is_inline or step.otherwise == "premise":
        return "it may be an assumption"
    if step.previous in attempt.facts:
        return "" if step.previous is not None and step.previous.head != step.left else "it may be another equation"
    is_modelled = attempt.plan.random or key_of(step.left) in question.modelled
    if step.role == "named" and not is_modelled:
        return "it may give the name a new meaning"
    if step.relation in _ORDERS and step.cues.mood != "follows" and not attempt.facts:
        return "it may be a condition"
    if not is_modelled and size(attempt.left) + size(attempt.right) < LEAST_PARTS:
        return "it may be an equation to solve, or a definition"
    return ""


def _one_sided(question: Question, attempt: Attempt) -> list[str]:
    """The names that a step would have lost or brought in. For a row that follows from another, against that row."""
    step = question.step
    if step.relation in ("propto", "shift"):  # a factor that is free of the variables may come and go
        return sorted(_with_variables(attempt.left, step.variables) ^ _with_variables(attempt.right, step.variables))
    left, right = _quantities(attempt.left), _quantities(attempt.right)
    if _has_densities(question) and attempt.goal.claim.op == "==" and not attempt.plan.premises:
        left, right = (names_in(side) for side in attempt.goal.claim.args)
        return sorted(name for name in left ^ right if not name.startswith(("p_", "w_")))
    if attempt.plan.premises and not attempt.plan.random:
        row = next((each for each in attempt.goal.given if each.op in ("==", "Or", *_ORDERS)), None)
        left, right = left | right, set() if row is None else _quantities(row)
    return sorted(left ^ right)


def _only_one_side_has(names: list[str]) -> str:
    return f"only one side has {', '.join(names[:4])}, which may be related to the rest in a way that was not read"


def _quantities(term: Formula) -> set[str]:
    return (names_in(term) - {PLUS_OR_MINUS}) | {str(each) for each in moments_in(term)}


def _of_names(question: Question, attempt: Attempt) -> str:
    step, names = question.step, names_in(attempt.left, attempt.right)
    if lost := _one_sided(question, attempt):
        return _only_one_side_has(lost)
    if {"n", "N"} <= names and not {"n", "N"} <= names_in(step.left, step.right):
        return "n and N may be the same size"
    for name in sorted(names):
        definition = question.latest.get(name)
        is_mean = name.endswith("bar") and f"{name[:-3]}[]" in names
        if sum(each.startswith(f"{name}_") for each in names) > 1:
            return f"{name} may be the total of its parts"
        if is_mean or (definition is not None and names_in(definition.body) & names):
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
    if contested := _contested(question, attempt):
        return f"{min(map(str, contested))} has several meanings"
    is_defined = any(fact.kind != "bound" and names_in(fact.head) <= names_in(step.left) for fact in attempt.facts)
    if step.role == "first" and not (is_defined or attempt.plan.premises) and step.relation in ("==", "approx"):
        return "it may be an equation that the manuscript imposes"
    return ""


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
    is_worked_out = step.cues.mood == "follows" and any(
        fact.kind == "definition" and names_in(fact.body) for fact in attempt.facts
    )
    if step.role == "named" and not is_worked_out and (step.is_inline or step.relation == "=="):
        return "it may give the name a new value"
    if step.role != "later" and (step.otherwise == "premise" or attempt.plan.values):
        return "it may be about other values"
    if step.relation == "==" and result is None and any(decimals.printed(each) for each in sides):
        whole = decimals.printed(sides[1])
        gap = whole is not None and abs(whole.value) > 1 and decimals.may_be_rounding(sides[0], whole)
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
    if doubts := [doubt.reason for doubt in attempt.doubts if doubt.weight != "parameters"]:
        return doubts[0]
    if step.relation == "approx":
        return "it may rest on an approximate law"
    variables = [each.args[0].value for each in given if each.op == "~"]
    if contested := sorted(question.contested & {*variables}, key=str) or sorted(
        _contested(question, attempt), key=str
    ):
        return f"{contested[0]!s} has several meanings"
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
