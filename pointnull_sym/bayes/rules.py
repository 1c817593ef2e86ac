"""From a table of losses to the condition under which each action is the Bayes action, derived and then proved."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from os import PathLike
from typing import Any, NamedTuple

from pointnull_sym import workers
from pointnull_sym.bayes.answers import answered
from pointnull_sym.bayes.loss_files import read_losses
from pointnull_sym.bayes.losses import Losses
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.tree import FALSE, TRUE, Formula, all_of, conjuncts, node, num, sym
from pointnull_sym.formula.writer import chained
from pointnull_sym.kernel.proofs import Given, Stuck, extended
from pointnull_sym.proof.claims import SEARCH_SHARE, read_under
from pointnull_sym.proof.closed import proves
from pointnull_sym.proof.consistency import check_consistent
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.verdicts import listed
from pointnull_sym.render.blocks import Block, Cell, Inline, Table, Text
from pointnull_sym.render.results import Result


def bayes_condition(
    table: Losses, action: str, probabilities: Sequence[Formula], given: Given, *, alone: bool = False
) -> Formula:
    """SymPy's simplest form of `table.is_bayes`, without the comparisons that add nothing. Yet to be proved."""
    unknowns = sorted(frozenset().union(*(each.symbols for each in probabilities)))
    comparisons = conjuncts(table.is_bayes(action, probabilities, alone=alone))
    kept = list(dict.fromkeys(_simplified(comparison, unknowns, given) for comparison in comparisons))
    if proves(node("Not", all_of(kept)), given, effort=0):
        return FALSE
    for comparison in list(kept):
        others = [each for each in kept if each is not comparison]
        kept = others if proves(comparison, extended(given, *others), effort=0) else kept
    return next((pair for pair in (all_of(kept), all_of(kept[::-1])) if chained(pair)), all_of(kept))


def _simplified(comparison: Formula, unknowns: list[str], given: Given) -> Formula:
    """As a bound on the one unknown probability, if its coefficient's sign is known; else with like terms gathered."""
    import sympy

    from pointnull_sym.formula.bridge import from_sympy, to_sympy

    def shortest(term: Any) -> Formula:
        return from_sympy(min((sympy.expand(term), sympy.factor(term)), key=sympy.count_ops))

    with suppress(InputError):
        gap = sympy.expand(to_sympy(comparison.args[0] - comparison.args[1])).primitive()[1]
        slopes = {name: sympy.diff(gap, to_sympy(sym(name))) for name in unknowns}
        rest = gap.subs({to_sympy(sym(name)): 0 for name in unknowns})
        signs = {name: _sign(from_sympy(slope), given) for name, slope in slopes.items()}
        if len(unknowns) == 1:
            (name,) = unknowns
            if signs[name]:
                bound = shortest(-rest / slopes[name])
                return node(comparison.op, *((sym(name), bound) if signs[name] > 0 else (bound, sym(name))))
        elif unknowns:
            lesser, greater = list[Formula](), list[Formula]()
            for name, slope in (*slopes.items(), ("", rest)):
                right = signs[name] < 0 if signs.get(name) else slope.could_extract_minus_sign()
                size = shortest(-slope if right else slope)
                term = size if not name else sym(name) if size == num(1) else size * sym(name)
                if slope != 0:
                    (greater if right else lesser).append(term)
            return node(comparison.op, node("add", *lesser), node("add", *greater))
    return comparison


def _sign(term: Formula, given: Given) -> int:
    """0 if it is zero or not known."""
    if (number := rational(term)) is not None:
        return (number > 0) - (number < 0)
    return 1 if proves(term > 0, given, effort=0) else -1 if proves(term < 0, given, effort=0) else 0


def _as_interval(condition: Formula, unknown: Formula) -> Formula:
    """Bounds on one probability, as one relation or chain."""
    links = conjuncts(condition)
    lows = [link.args[0] for link in links if link.args[1:] == (unknown,) and link.args[0] != unknown]
    highs = [link.args[1] for link in links if link.args[:1] == (unknown,) and link.args[1] != unknown]
    if not links or len(lows) + len(highs) < len(links):
        return condition
    low = [reduce(partial(node, "Max"), lows)] if lows else []
    high = [reduce(partial(node, "Min"), highs)] if highs else []
    if low == high:
        return node("==", unknown, *low)
    if not high:
        return unknown >= low[0]
    return all_of([*(each <= unknown for each in low), unknown <= high[0]])


class Action(NamedTuple):
    name: str
    expected_loss: Formula
    condition: Formula  # under which it is a Bayes action; False if it never is
    verdict: str  # on that equivalence
    only_at_ties: bool = False  # proved never to be the only Bayes action
    dominated_by: str | None = None  # an action proved to lose no more in any region, and less in one

    def note(self) -> str:
        remarks = {
            "is never a Bayes action": self.condition == FALSE,
            "is a Bayes action only when it ties with another": self.only_at_ties,
            f"is dominated by “{self.dominated_by}”": self.dominated_by is not None,
        }
        how = [remark for remark, applies in remarks.items() if applies]
        return f"“{self.name}” {', and '.join(how)}." if how else ""


@dataclass(frozen=True, repr=False)
class Rule(Result):
    """Each of `actions` has its `name`, its `expected_loss`, and the `condition` under which it is a Bayes action."""

    regions: dict[str, Formula]  # each with its posterior probability
    given: Given
    actions: list[Action]

    @property
    def exit_code(self) -> int:
        return 0 if all(action.verdict == "proved" for action in self.actions) else 3

    def headline(self) -> str:
        return "; ".join(f"{action.name} when {action.condition!s}" for action in self.actions)

    def json(self) -> dict[str, Any]:
        actions = [
            {"action": name, "expected_loss": str(loss), "condition": str(condition), "verdict": verdict}
            | {"never": condition == FALSE, "only_at_ties": ties, "dominated_by": better}
            for name, loss, condition, verdict, ties, better in self.actions
        ]
        return {"actions": actions, "probabilities": {name: str(mass) for name, mass in self.regions.items()}}

    def blocks(self) -> list[Block]:
        masses: list[list[Inline]] = [[mass, f" for “{region}”"] for region, mass in self.regions.items()]
        assumed = [" Assume that ", *listed(self.given), "."] if self.given else []
        header = [Cell([heading]) for heading in ("Action", "Expected loss", "Bayes action exactly when", "Verdict")]
        rows = []
        for name, loss, condition, verdict, *_ in self.actions:
            when = Cell(["never" if condition == FALSE else "always" if condition == TRUE else condition])
            rows.append([Cell([name]), Cell([loss]), when, Cell([verdict])])
        notes = [Text([note], "Note:", "bad") for action in self.actions if (note := action.note())]
        return [Text(["The posterior probabilities are ", *listed(masses), ".", *assumed]), Table(header, rows), *notes]


def rule(
    losses: Losses | str | PathLike[str], given: Any = (), *, timeout: float | None = 10, latex: bool = False
) -> Rule:
    """When each action is a Bayes action. `losses` is a file or its text, with actions down and regions across.

    The regions' posterior probabilities are P1, P2 and so on, and `given` may speak of them and of the losses' symbols.
    """
    timeout = workers.check_timeout(timeout)
    if isinstance(losses, Losses):
        table, conditions = losses, read_under([], given, latex=latex)[1]
    else:
        table, conditions = read_losses(losses, given, latex)
    masses = [sym(f"P{at}") for at in range(1, len(table.regions) + 1)]
    for name in sorted({each.value for each in masses} & table.symbols):
        raise InputError(f"{name} is the probability of a region, so a loss cannot use that name")
    for name in sorted({name for each in conditions for name in each.symbols} - table.symbols):
        if re.fullmatch(r"P_?\d+", name) and sym(name) not in masses:
            raise InputError(f"there is no {name}: the regions' probabilities are {', '.join(map(str, masses))}")
    seconds = timeout * SEARCH_SHARE
    probabilities, context = workers.run(_setting, table, masses, conditions, seconds, timeout=timeout)
    actions = []
    answers = answered(partial(_action, table, probabilities, context, seconds), list(table.actions), timeout)
    for name, answer in answers.items():
        unsolved = Action(name, table.expected(name, probabilities), table.is_bayes(name, probabilities), "unknown")
        actions.append(answer.value or unsolved)
    return Rule(dict(zip(table.regions, probabilities, strict=True)), conditions, actions)


def _setting(table: Losses, masses: list[Formula], conditions: Given, seconds: float) -> tuple[list[Formula], Given]:
    """Each region's probability, and all that is known of them. Of two that are not given, one fixes the other."""
    from pointnull_sym.formula.bridge import from_sympy, to_sympy

    known = extended((), *(each >= 0 for each in masses), node("==", node("add", *masses), 1), *conditions)
    if not check_consistent(known, seconds / 2):
        raise Undecided("no values were found that meet all the assumptions")
    values = {
        mass.value: value
        for equation in conditions
        for mass, value in ((equation.args, equation.args[::-1]) if equation.op == "==" else ())
        if mass in masses and not value.symbols
    }
    free = [each for each in masses if each.value not in values]
    if len(free) in (1, 2):
        left = from_sympy(1 - to_sympy(node("add", *list(values.values()))))
        values[free[-1].value] = left - free[0] if free[1:] else left
    context = extended((), *(each.subs(values) for each in known))
    _check_defined(table, context)
    return [each.subs(values) for each in masses], context


def _check_defined(table: Losses, given: Given) -> None:
    for action, row in table.actions.items():
        for loss in row:
            try:
                arithmetic_of(given).normal(loss)
            except Stuck as stuck:
                if not stuck.cases and not proves(node("Defined", loss), given):
                    remedy = (
                        f'; add `given` "{stuck.needs!s}"' if stuck.needs is not None and stuck.needs.symbols else ""
                    )
                    raise InputError(f"the loss {loss!s} of {action} may have no value{remedy}") from None


def _action(table: Losses, probabilities: list[Formula], given: Given, seconds: float, name: str) -> Action:
    exact = table.is_bayes(name, probabilities)
    condition = bayes_condition(table, name, probabilities, given)
    unknowns = [each for each in probabilities if each.op == "sym"]
    condition = _as_interval(condition, unknowns[0]) if len(unknowns) == 1 else condition
    verdict = "proved"
    if not proves(node("Equivalent", exact, condition), given, seconds / 2):
        condition, verdict = exact, "unknown"
    ties = condition != FALSE and proves(node("Not", table.is_bayes(name, probabilities, alone=True)), given, effort=0)
    rivals = [other for other in table.actions if other != name] if ties or condition == FALSE else []
    better = next((other for other in rivals if proves(table.dominates(other, name), given, effort=0)), None)
    row = {loss for loss, mass in zip(table.actions[name], probabilities, strict=True) if mass != num(0)}
    expected = row.pop() if len(row) == 1 else table.expected(name, probabilities)  # the probabilities add up to 1
    return Action(name, expected, condition, verdict, ties, better)
