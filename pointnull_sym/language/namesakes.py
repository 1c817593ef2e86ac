"""Symbols that a reader would take for something else, until an assumption says what they are."""

import re
from collections.abc import Iterator

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.moments import has_probability
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import Formula, all_of
from pointnull_sym.kernel.goals import Goal

_RANK = re.compile(r"_\{(\(.*\)|.*m(ax|in)\}?|.*:.*)\}")  # in LaTeX, as in x_{(1)}, x_{\max} and x_{1:n}
_TOTAL = re.compile(r"_\{([+.].*|.*[+.])\}")


def check_namesakes(goal: Goal) -> None:
    """As any number, the e of e**x or the xbar beside x[i] would refute what its author meant."""
    assumed = all_of(goal.given)
    raised = _bases(assumed)  # to assume y == e**x says nothing of e
    for base in (*_bases(goal.claim), *raised, *(part.args[0] for part in goal.claim.walk() if part.op == "log")):
        is_free = base.op == "sym" and base.value in goal.symbols & {"e", "E"} and not base.spelling
        if is_free and list(assumed.walk()).count(base) == raised.count(base):
            raise InputError(f"{base!s} is a symbol; for Euler's number write exp, and for a symbol assume its range")
    for name, stem in _means(goal.claim):
        if name not in assumed.symbols:
            raise _no_mean(name, stem)


def check_refutable(goal: Goal) -> None:
    """A counterexample in which x_{(1)} or xbar is any number may be none. A proof needs no such test."""
    whole = all_of([goal.claim, *goal.given])
    names = [part for part in dict.fromkeys(whole.walk()) if is_entry(part) or part.op == "sym"]
    for name in (each for each in names if each.op == "sym" and each.value in goal.symbols):
        kin = [each for each in names if each != name and _stem(each) == _stem(name)]
        is_total = _TOTAL.search(name.spelling) and any(map(is_entry, kin))
        is_ranked = _RANK.search(name.spelling) and any(is_entry(each) or each.value != _stem(name) for each in kin)
        if (is_total or is_ranked) and not _is_related(name.value, kin, goal):
            advice = f"assume how it is related to {kin[0].spelling.removesuffix('()') or kin[0]!s}, or rename it"
            raise InputError(f"{name.spelling} may be an order statistic or a total; {advice}")
    for mean, stem in _means(whole):
        if not _is_related(mean, [each for each in names if is_entry(each)], goal):
            raise _no_mean(mean, stem)


def _bases(formula: Formula) -> list[Formula]:
    return [part.args[0] for part in formula.walk() if part.op == "pow" and part.args[1].symbols]


def _means(formula: Formula) -> Iterator[tuple[str, str]]:
    """Each name such as xbar beside x[i], with its stem. In a moment, the model's own checks say what is missing."""
    stems = () if has_probability(formula) else {stem_of(part.value) for part in formula.walk() if is_entry(part)}
    for stem in sorted(stems):
        yield from ((stem + mark, stem) for mark in ("bar", "_bar") if stem + mark in formula.symbols)


def _no_mean(name: str, stem: str) -> InputError:
    mean = f"Sum({stem}[i], (i, 1, n))/n"
    return InputError(f"{name} is any number, so give it another name; for the mean, assume {name} == {mean}")


def _stem(name: Formula) -> str:
    """The x of x[i], x_max and xbar."""
    return re.split(r"[\[_]", name.value)[0].removesuffix("bar")


def _is_related(name: str, kin: list[Formula], goal: Goal) -> bool:
    """Whether an assumption or a premise gives the name a value, or holds it with its kin and defines no other name."""
    premises = (part.args[0] for part in goal.claim.walk() if part.op == "Implies")
    for each in (each for each in (*goal.given, *premises) if name in each.symbols):
        defined = {side.value for side in each.args if side.op == "sym"} if each.op == "==" else set()
        if name in defined or (not defined and not set(kin).isdisjoint(each.walk())):
            return True
    return False
