"""Whether a false link is one small change away from a true one. If so, it was surely meant as an identity."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from pointnull_sym import work
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import BINDERS, Formula, node, num
from pointnull_sym.language import term_to_core
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempt
from pointnull_sym.manuscripts.judging.sampling import Seen, holds, sampled

SECONDS = 0.8  # of counted work
REBUILDING = 1e-3  # typical seconds
KINDS = ("sign", "number", "factor", "power", "symbol", "term")


def is_near_miss(question: Question, false: Attempt, seen: Seen, kinds: Collection[str]) -> bool:
    step = question.step
    with suppress(work.OutOfWork), work.allowance(SECONDS):
        symbols = list({each: None for side in (step.left, step.right) for each in side.walk() if each.op == "sym"})
        symbols += (
            each.head for each in question.latest.values() if each.head.op == "sym" and each.head not in symbols
        )
        for kind in (each for each in KINDS if each in kinds):
            changes = [step._replace(right=each) for each in changed(step.right, kind, symbols)]
            changes += (step._replace(left=each) for each in changed(step.left, kind, symbols) if step.role != "named")
            if any(_mends(question._replace(step=each), false, seen) for each in changes):
                return True
    return False


def _mends(question: Question, false: Attempt, seen: Seen) -> bool:
    work.spend(REBUILDING)
    if question.step.left == question.step.right and len(list(question.step.left.walk())) < 12:
        return False
    with suppress(InputError, Undecided):
        goal = attempt(question, false.plan).goal
        if seen.point is not None and goal.claim.op == "==" and goal.claim.symbols <= seen.point.keys():
            claim = with_functions(term_to_core(goal.claim), seen.functions or {}, {})
            if not goal.calls - set(seen.functions or ()) and not holds(claim, seen.point):
                return False
        found = sampled(goal, 2)
        return bool(found.holds and not found.fails)
    return False


def changed(term: Formula, kind: str, symbols: list[Formula]) -> Iterator[Formula]:
    """The term with one part changed. The arguments of an arbitrary function or a moment are left alone."""
    yield from _changes(term, kind, symbols)
    if (term.op == "call" and not is_entry(term)) or term.op in ("E", "Var", "Cov", "P"):
        return
    for place, arg in enumerate(term.args):
        if not (term.op in BINDERS and place == 1) and not arg.is_statement:
            for each in changed(arg, kind, symbols):
                yield Formula(term.op, (*term.args[:place], each, *term.args[place + 1 :]), term.value, term.spelling)


def _changes(term: Formula, kind: str, symbols: list[Formula]) -> Iterator[Formula]:
    if term.op in ("law", "oo") or term.is_statement:
        return
    if kind == "sign" and term.op != "neg":
        yield -term
    elif kind == "number" and term.op in ("num", "sym", "add"):
        yield from (term + 1, term - 1)
        if term.op == "num":
            yield from (term + 2, term - 2)
    elif kind == "factor" and term.op != "neg":
        yield from (2 * term, term / 2)
    elif kind == "power" and term.op not in ("num", "neg"):
        yield from (term**2, node("sqrt", term), 1 / term)
    elif kind == "symbol" and term.op == "sym":
        yield from (each for each in symbols if each != term)
    elif kind == "term" and term.op in ("add", "mul"):
        yield from (node(term.op, *term.args[:place], *term.args[place + 1 :]) for place in range(len(term.args)))
    elif kind == "term" and term.op == "div":
        yield from (term.args[0], num(1) / term.args[1])
