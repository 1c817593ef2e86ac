"""The ways in which a link that is no slip may still be one small change away from an identity."""

from itertools import permutations, product

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import BINDERS, Formula, num
from pointnull_sym.manuscripts.context.factors import NEAR
from pointnull_sym.manuscripts.context.facts import is_name, key_of, moments_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import INEQUALITIES, Step
from pointnull_sym.manuscripts.judging import decimals, doubts
from pointnull_sym.manuscripts.judging.attempts import Attempt
from pointnull_sym.manuscripts.judging.comparison import (
    has_densities,
    is_one_case,
    is_plain_case,
    is_short,
    one_sided,
)
from pointnull_sym.manuscripts.judging.slips import KINDS, Mend, Reading, mends
from pointnull_sym.manuscripts.reading.glossary import names_in

_ARITHMETIC = ("num", "neg", "add", "mul", "div", "pow", "sqrt")
_NUMERALS = {"sign", "number", "digit"}


def telling_kinds(question: Question, attempt: Attempt) -> set[str]:
    """The kinds of change that could show this reading to be a slip."""
    step, kinds = question.step, set(KINDS)
    is_later, plan = step.role == "later" or step.left.op == "Limit", attempt.plan  # neither is a premise
    if step.relation in INEQUALITIES or (not is_later and step.cues.mood == "case"):
        return set()
    if not (plan.premises or plan.root or has_densities(question)) and any(map(is_name, (attempt.left, attempt.right))):
        return set()  # it gives a name its meaning
    if not plan.random and set(moments_in(attempt.left)) != set(moments_in(attempt.right)):
        return set()  # a moment whose value is not known may have the very value that it is given here
    may_cancel = plan.random or (step.cues.names_its_step and not step.cues.is_solving)  # as in a ratio
    if not may_cancel and len(one_sided(question, attempt)) > (4 if is_later else 2):
        return set()  # too much is missing for one change to supply
    if not names_in(attempt.left, attempt.right):  # a printed result is always near some other number
        is_worked = is_later and step.relation == "==" and not any(map(decimals.printed, (step.left, step.right)))
        is_near = all(step.position.order - each.position.order < NEAR for each in attempt.substituted if each.span)
        is_near = is_near and not doubts.borrowed(step, attempt)
        is_rounded = is_worked and decimals.may_be_rounding(attempt.left - attempt.right, None)
        return _NUMERALS if is_worked and is_near and not is_rounded else set()
    if step.relation == "approx" and not plan.random:
        return set()  # a formula is near some number at a few sample points, whatever values were meant
    is_announced = step.claimed or any(fact.claimed for fact in attempt.facts)
    if not (is_later or is_announced) and is_name(step.left) and (plan.values or doubts.borrowed(step, attempt)):
        return set()  # the name may have had another meaning there
    has_cases = any(part.op in ("Min", "Max", "Piecewise") for part in (step.left + step.right).walk())
    if has_cases and one_sided(question, attempt):
        return set()  # a change may only put both sides into a case in which those names do not matter
    if not step.statement.symbols and any(part.op == "Piecewise" for part in (attempt.left + attempt.right).walk()):
        return set()  # nor does a number show in which case of a definition it lies
    if doubts.borrowed(step, attempt) and not (names_in(attempt.left) and names_in(attempt.right)):
        return set()
    if doubts.borrowed(step, attempt) and is_later and step.right.op == "sym":
        return set()  # the chain ends in a name, which may be given a new meaning
    if plan.values or (num(0) in (step.left, step.right) and step.previous not in attempt.facts):
        kinds &= {"sign"}  # special values, or a side that is set to 0, leave too little for the others to tell
    if doubts.guess(step, attempt):  # a bracket that was misplaced in reading looks like a slip of the other kinds
        kinds &= {*_NUMERALS, "symbol", "multiplier"}
    if any(fact.tentative for fact in attempt.facts):  # what a guessed meaning lacks would pass for the other kinds
        is_restated = is_name(step.left) and any(fact.span and fact.tentative for fact in attempt.facts)
        kinds &= set() if is_restated else {"sign"} if not is_later else {"sign", "digit"}
    if doubts.in_words(step) or doubts.processes(step):  # the times of a process were taken for what is random
        kinds &= {"sign"}
    if step.role == "named" and is_one_case(step, attempt) and not is_plain_case(step, attempt):
        kinds &= {"sign"}  # its words may change more than the value does
    if step.left.op == "Limit" and step.cues.setting == "in words":
        kinds &= {"power", "symbol"}  # its words may change a coefficient, or drop a term
    if not is_later:
        kinds -= {"term", "addend"}
    if not is_later and (step.is_inline or step.otherwise == "premise"):
        defined = {key_of(each.head) for each in attempt.substituted if each.span}
        if step.role == "named":  # it may be a variant of its own earlier formula
            defined &= names_in(step.right) - names_in(step.left)
        is_worked_out = bool(defined) and not step.is_supposed
        is_worked_out = is_worked_out and names_in(step.left).isdisjoint(question.glossary.densities)
        kinds &= {*_NUMERALS, "factor", "power"} if plan.random or is_worked_out else {*_NUMERALS, "factor"}
    if not (is_later or step.claimed or plan.random or has_densities(question)) and is_short(step):
        kinds -= {"symbol", "multiplier"}
    if not is_later and has_densities(question) and is_short(step):
        kinds &= {*_NUMERALS, "symbol", "power"}
    if not (is_later or plan.random or plan.premises or plan.root or has_densities(question)) and is_short(attempt):
        kinds &= _NUMERALS
    return kinds


def is_coincidence(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """Whether the link might be right, or no claim at all, even if this change makes it an identity."""
    checks = (_says_nothing, _may_be_indicator, _is_another_value, _is_special_case, _is_constant, _is_variant)
    return any(
        check(question, attempt, mend) for check in (*checks, _moves_below_the_line, _is_same_event, _is_another_design)
    )


def only_vanishes(question: Question, reading: Reading, mend: Mend) -> bool:
    """Whether a mend works by making a side cancel out, where the other was read as 0 but is not written so."""
    step = question.step
    if step.relation != "==" or step.is_root or num(0) in (step.left, step.right, mend.step.left, mend.step.right):
        return False
    return mends(question, mend.step._replace(right=num(0)), reading)


def _says_nothing(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """Any equation becomes true if its sides are made the same, or both made 0."""
    step, change = question.step, mend.change
    if mend.step.left == mend.step.right and (step.role != "later" or change.kind in ("symbol", "term")):
        return True
    if change.path and change.new == num(0) and (step.role != "later" or num(0) in (step.left, step.right)):
        return True
    if any(side == num(0) and _is_product(other) for side, other in permutations((step.left, step.right))):
        return step.role != "later"  # it is being solved, and the change has made a factor 0
    is_mirrored = change.kind == "sign" and _outline(step.left) == _outline(step.right)
    if is_mirrored and step.role == "first" and step.cues.mood != "follows" and not (step.claimed or attempt.facts):
        return True  # it may ask where two curves of one kind cross
    is_end = any(each.op in BINDERS and place > 1 for each, place in _way_down(step, mend))
    if _zero_factors(mend.step) > _zero_factors(step) or (is_end and num(0) in (step.left, step.right)):
        return True
    if change.kind != "symbol":
        return False
    if step.role == "named" and str(change.old).lower() == str(change.new).lower():
        return True  # a formula is repeated with a statistic for its value
    if not change.path and is_name(change.old):  # any name equals what another one stands for
        return True
    return num(0) in (step.left, step.right) or _cancellations(mend.step) > _cancellations(step)


def wipes_out(step: Step, changed: Step) -> bool:
    """Whether a change works by making a part vanish, which is not what an author would have meant."""
    return _zero_factors(changed) > _zero_factors(step) or _cancellations(changed) > _cancellations(step)


def _is_product(term: Formula) -> bool:
    return term.op == "mul" or (term.op == "neg" and _is_product(term.args[0]))


def _way_down(step: Step, mend: Mend) -> list[tuple[Formula, int]]:
    """Each part that holds the changed one, with the place of the argument that does."""
    return list(zip(mend.change.trail(getattr(step, mend.side)), mend.change.path, strict=False))


def _zero_factors(step: Step) -> int:
    return sum(num(0) in part.args for part in (step.left + step.right).walk() if part.op in ("mul", "div"))


def _moves_below_the_line(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """If 1/2x was meant as 1/(2x), to negate an exponent only makes up for the reading."""
    is_loose = any("denominator" in each.reason for each in attempt.doubts)
    is_exponent = any(each.op == "pow" and place == 1 for each, place in _way_down(question.step, mend)[-1:])
    return is_loose and is_exponent and mend.change.kind == "sign"


def _is_same_event(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """A is A without B if the two are disjoint, and "test is positive" is "test is also positive"."""
    old, new = (question.glossary.densities.get(each.value) for each in (mend.change.old, mend.change.new))
    if mend.change.kind != "symbol" or old is None or new is None:
        return False
    before, after = {*old.of, *old.given}, {*new.of, *new.given}
    for written, meant in product(before - after, after - before):
        if isinstance(meant, Formula) and meant.op == "And" and written in meant.args:
            return True
        shorter, longer = sorted(map(str, (written, meant)), key=len)
        letters = iter(longer)
        if len(shorter) > 10 and all(each in letters for each in shorter):
            return True
    return False


def _cancellations(step: Step) -> int:
    parts = [part for side in (step.left, step.right) for part in side.walk()]
    differences = sum(-each in part.args for part in parts if part.op == "add" for each in part.args)
    return differences + sum(part.args[0] == part.args[1] for part in parts if part.op in ("div", "binomial"))


def _may_be_indicator(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """The powers of an indicator all have one mean."""
    change = mend.change
    if change.kind == "power" and has_densities(question) and is_short(question.step):
        return question.step.role != "later" and change.new != 1 / change.old  # and an event may have the chance 0 or 1
    is_inside = any(each.op in MOMENTS for each in change.trail(getattr(question.step, mend.side))[:-1])
    is_of_power = (
        change.kind in ("power", "exponent", "term")
        or change.new == change.old * change.old
        or change.new in (num(1), num(2) / 2)
    )
    base = change.trail(getattr(question.step, mend.side))[-2 if change.old.op == "num" and change.path else -1]
    is_of_power = is_of_power and not (base.op == "pow" and base.args[0].op == "add" and _is_difference(base.args[0]))
    return is_inside and is_of_power and not any(each.op == "~" for each in attempt.goal.given)


def _is_difference(term: Formula) -> bool:
    """Of two quantities. That of an indicator from 1 is an indicator again."""
    return any(each.op == "neg" for each in term.args) and all(map(names_in, term.args))


def _is_another_value(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """Under a law that was misread a moment has some simple value, and one digit turns it into any other."""
    if "." in mend.change.old.spelling and not mend.change.path:
        return True  # a decimal that was observed is near some constant too
    return attempt.plan.random and mend.change.kind != "sign" and not names_in(getattr(question.step, mend.side))


def _is_special_case(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """A name that only one side has may have been set to 0, to 1 or to another, as mu is to mu_0 under a hypothesis.

    That is not so if the chain goes on as it would have without the slip.
    """
    step, change = question.step, mend.change
    lost = set(one_sided(question, attempt))
    removed, added = _names(change.old) - _names(change.new), _names(change.new) - _names(change.old)
    if change.kind not in ("symbol", "term", "multiplier", "addend") or not lost:
        return False
    beyond = step.neighbours[mend.side == "right"]
    if beyond is not None and lost & (removed | added) and names_in(beyond) & lost & (removed | added) == added & lost:
        return False
    if change.kind != "symbol":
        return change.kind == "term" or bool(lost & added)
    if (removed & lost) - _names(mend.step.left) - _names(mend.step.right):
        return True  # a new name, which the text may have explained
    are_kin = any(_are_kin(written, meant) for written in removed for meant in added)
    return bool(added & lost) and (are_kin or (is_short(step) and not (attempt.plan.random or has_densities(question))))


def _is_constant(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """Where the variable of a proportion was guessed, a factor may have been dropped for being free of the true one."""
    is_guessed = any("proportion" in each.reason for each in attempt.doubts)
    moved = _names(mend.change.old) ^ _names(mend.change.new)
    is_factor = all(each.op in ("mul", "div", "num") for each in mend.change.trail(getattr(question.step, mend.side)))
    loses_variable = mend.change.kind == "symbol" and mend.change.old.value in question.step.variables
    if loses_variable and question.step.role == "named":
        return True  # it may only make a constant of a factor that the model lacks
    return is_guessed and (is_factor or mend.change.new == num(0) or not moved.isdisjoint(question.step.variables))


def _names(term: Formula) -> set[str]:
    return {part.value for part in term.walk() if part.op == "sym" or is_entry(part)}


def _are_kin(first: str, second: str) -> bool:
    return first.startswith(second.split("_")[0]) or second.startswith(first.split("_")[0])


def _is_variant(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """A formula may differ from an earlier one on purpose, as the other tail of a test does."""
    step = question.step
    shape = _outline(mend.step.left, mend.step.right)
    repeated = [fact for fact in attempt.facts if _outline(*fact.statement.args) == shape]
    if step.role == "later" or not repeated:
        return step.role == "named" and step.cues.contrasts and not is_plain_case(step, attempt)
    is_said_to_agree = (step.cues.restates or step.cues.mood == "follows") and not step.cues.contrasts
    is_concluded = step.claimed or repeated[0].claimed or is_said_to_agree
    is_contested = mend.change.kind == "symbol" and bool(doubts.contested(question, attempt))
    return not is_concluded or step.is_inline or is_contested


def _is_another_design(question: Question, attempt: Attempt, mend: Mend) -> bool:
    """The words around a citation may turn to two samples, which doubles a part, or spend a degree of freedom."""
    step, old, new = question.step, mend.change.old, mend.change.new
    if step.cues.cites in ("only", "") or step.cues.names_its_step or step.role == "later" or step.left.op == "Limit":
        return False
    is_doubled = old.op == new.op == "num" and old.value in (2 * new.value, new.value / 2)
    holder = mend.change.trail(getattr(step, mend.side))[-2:][0]
    is_of_a_size = mend.change.kind == "number" and any(each.value in ("n", "N") for each in (old, *holder.args))
    return mend.change.kind == "factor" or is_doubled or is_of_a_size


def _outline(*sides: Formula) -> list[list[str]]:
    """The names and the functions on each side. Equations that agree in this are one formula, or two of a kind."""
    parts = ((part for part in side.walk() if part.op not in _ARITHMETIC) for side in sides)
    return sorted(sorted(str(part.value or part.op) for part in side) for side in parts)
