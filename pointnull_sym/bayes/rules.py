"""From a table of losses to the condition under which each action is the Bayes action, derived and then proved."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

from pointnull_sym import workers
from pointnull_sym.bayes.losses import Losses
from pointnull_sym.errors import InputError
from pointnull_sym.formula.reader import read_statement, read_term
from pointnull_sym.formula.sheets import Row, read_sheet
from pointnull_sym.formula.tree import FALSE, TRUE, Formula, all_of, conjuncts, node, sym
from pointnull_sym.formula.writer import chained
from pointnull_sym.proof.claims import SEARCH_SHARE
from pointnull_sym.proof.closed import proves
from pointnull_sym.proof.decide import check_consistent, judge
from pointnull_sym.proof.kernel.arithmetic import arithmetic_of
from pointnull_sym.proof.kernel.theorem import Given, Goal, Stuck, extended
from pointnull_sym.proof.scope import several
from pointnull_sym.proof.tactics.tidy import neat
from pointnull_sym.proof.verdicts import listed
from pointnull_sym.render.blocks import Block, Cell, Inline, Result, Table, Text

MAX_SIDE = 30  # actions, and regions


def bayes_condition(
    table: Losses, action: str, probabilities: Sequence[Formula], given: Given, *, alone: bool = False
) -> Formula:
    """SymPy's simplest form of `table.is_bayes`, without the comparisons that add nothing. Yet to be proved."""
    unknowns = sorted(frozenset().union(*(each.symbols for each in probabilities)))
    kept = [
        _solved(comparison, unknowns, given)
        for comparison in conjuncts(table.is_bayes(action, probabilities, alone=alone))
    ]
    if proves(node("Not", all_of(kept)), given, effort=0):
        return FALSE
    for comparison in list(kept):
        others = [each for each in kept if each is not comparison]
        kept = others if proves(comparison, extended(given, *others), effort=0) else kept
    return next((pair for pair in (all_of(kept), all_of(kept[::-1])) if chained(pair)), all_of(kept))


def _solved(comparison: Formula, unknowns: list[str], given: Given) -> Formula:
    """As a bound on one probability, where the sign of its coefficient is known."""
    import sympy

    from pointnull_sym.formula.bridge import from_sympy, to_sympy

    with suppress(InputError):
        gap = sympy.expand(to_sympy(comparison.args[0] - comparison.args[1]))
        for name in unknowns:
            unknown = to_sympy(sym(name))
            slope = from_sympy(sympy.diff(gap, unknown))
            for sign in "><":
                if proves(node(sign, slope, 0), given, effort=0):
                    (root,) = sympy.solve(gap, unknown, check=False, simplify=False)
                    bound = from_sympy(min((sympy.factor(root), sympy.expand(root)), key=sympy.count_ops))
                    return node(comparison.op, *(sym(name), bound)[:: 1 if sign == ">" else -1])
    return comparison


class Action(NamedTuple):
    name: str
    expected_loss: Formula
    condition: Formula  # under which it is a Bayes action; False if it never is
    verdict: str  # on that equivalence
    only_at_ties: bool  # proved never to be the only Bayes action


@dataclass(frozen=True, repr=False)
class Rule(Result):
    regions: dict[str, Formula]  # each with its posterior probability
    given: Given
    actions: list[Action]

    @property
    def exit_code(self) -> int:
        return 0 if all(action.verdict == "proved" for action in self.actions) else 3

    def json(self) -> dict[str, Any]:
        actions = [
            {"action": name, "expected_loss": str(loss), "condition": str(condition), "verdict": verdict}
            | {"never": condition == FALSE, "only_at_ties": ties}
            for name, loss, condition, verdict, ties in self.actions
        ]
        return {"actions": actions, "probabilities": {name: str(mass) for name, mass in self.regions.items()}}

    def blocks(self) -> list[Block]:
        masses: list[list[Inline]] = [[mass, f" for “{region}”"] for region, mass in self.regions.items()]
        assumed = [" Assume that ", *listed(self.given), "."] if self.given else []
        header = [Cell([heading]) for heading in ("Action", "Expected loss", "Bayes action exactly when", "Verdict")]
        rows = []
        for name, loss, condition, verdict, _ in self.actions:
            when = Cell(["never" if condition == FALSE else "always" if condition == TRUE else condition])
            rows.append([Cell([name]), Cell([loss]), when, Cell([verdict])])
        blocks: list[Block] = [
            Text(["The posterior probabilities are ", *listed(masses), ".", *assumed]),
            Table(header, rows),
        ]
        for action in self.actions:
            if action.condition == FALSE or action.only_at_ties:
                how = (
                    "never a Bayes action"
                    if action.condition == FALSE
                    else "a Bayes action only when it ties with another"
                )
                blocks.append(Text([f"“{action.name}” is {how}."], "Note:", "bad"))
        return blocks


def rule(losses: Losses | str | PathLike[str], given: Any = (), *, timeout: float = 10, latex: bool = False) -> Rule:
    """When each action is a Bayes action. `losses` is a file or its text, with actions down and regions across.

    The regions' posterior probabilities are P1, P2 and so on, and `given` may speak of them and of the losses' symbols.
    """
    table = losses if isinstance(losses, Losses) else read_losses(losses, latex)
    conditions = extended((), *(read_statement(each, latex=latex) for each in several(given)))
    masses = [sym(f"P{at}") for at in range(1, len(table.regions) + 1)]
    if clash := [
        each for each in masses for row in table.actions.values() for loss in row if each.value in loss.symbols
    ]:
        raise InputError(f"{clash[0]!s} is the probability of a region, so a loss cannot use that name")
    stated = {
        each.args[0].value: each.args[1]
        for each in conditions
        if each.op == "==" and each.args[0] in masses and not each.args[1].symbols
    }
    free = [each for each in masses if each.value not in stated]
    values = stated | {
        each.value: neat(node("add", 1, *(-other.subs(stated) for other in masses if other != each)))
        for each in free[-1:]
    }
    probabilities = [each.subs(values) for each in masses]
    total = [] if free else [node("==", node("add", 0, *probabilities), 1)]
    context = extended((), *(each >= 0 for each in probabilities), *total, *(each.subs(values) for each in conditions))
    workers.run(_check_losses, table, context, timeout * SEARCH_SHARE, timeout=timeout)
    actions = [
        workers.run(_action, table, name, probabilities, context, timeout * SEARCH_SHARE, timeout=timeout)
        for name in table.actions
    ]
    return Rule(dict(zip(table.regions, probabilities, strict=True)), conditions, actions)


def _check_losses(table: Losses, given: Given, seconds: float) -> None:
    check_consistent(given, seconds / 2)
    for action, row in table.actions.items():
        for loss in row:
            try:
                arithmetic_of(given).normal(loss)
            except Stuck as stuck:
                if not stuck.cases and not proves(node("Defined", loss), given):
                    remedy = (
                        f'; add --given "{stuck.needs!s}"' if stuck.needs is not None and stuck.needs.symbols else ""
                    )
                    raise InputError(f"the loss {loss!s} of {action} may have no value{remedy}") from None


def _action(table: Losses, name: str, probabilities: list[Formula], given: Given, seconds: float) -> Action:
    exact = table.is_bayes(name, probabilities)
    condition = bayes_condition(table, name, probabilities, given)
    verdict = judge(Goal(given, node("Equivalent", exact, condition)), seconds / 2, 6).verdict
    if verdict != "proved":  # the definition itself is always right
        condition, verdict = exact, judge(Goal(given, node("Equivalent", exact, exact)), seconds / 4, 6).verdict
    ties = condition != FALSE and proves(node("Not", table.is_bayes(name, probabilities, alone=True)), given, effort=0)
    return Action(name, table.expected(name, probabilities), condition, verdict, ties)


def read_losses(source: str | PathLike[str], latex: bool = False) -> Losses:
    rows = read_sheet(source)
    while rows and sum(map(bool, rows[0].cells)) < 2:  # a title
        del rows[0]
    while rows and not any(rows[-1].cells[1:]) and " " in rows[-1].cells[0] and len(rows) > 3:  # a note
        del rows[-1]
    if not (2 < len(rows) <= MAX_SIDE + 1 and 2 < len(rows[0].cells) <= MAX_SIDE + 1):
        raise InputError(
            f"a loss table needs a header of 2 to {MAX_SIDE} regions, then a row for each of 2 to {MAX_SIDE} actions"
        )
    regions = rows[0].cells[1:]
    if all(re.fullmatch(r"[-+.,\d]+", region) for region in regions) and rows[0].cells[0].lower() not in (
        "",
        "action",
        "actions",
    ):
        raise InputError(f"line {rows[0].line} looks like an action's losses, but the first row must name the regions")
    for names, kind in ((regions, "region"), ([row.cells[0] for row in rows[1:]], "action")):
        if len(set(names) - {""}) < len(names):
            raise InputError(f"each {kind} needs a name of its own, but they are {names}")
    return Losses(
        tuple(regions),
        {row.cells[0]: tuple(_loss(row, at, latex) for at in range(1, len(row.cells))) for row in rows[1:]},
    )


def _loss(row: Row, at: int, latex: bool) -> Formula:
    text = row.cells[at]
    try:
        if not text:
            raise InputError("the cell is empty; write 0 for no loss")
        if re.search(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)", text) and "(" not in text:
            raise InputError(f"the comma in {text} may mark thousands or decimals; write it without one")
        # With no bracket there is no function of two arguments, so a comma between digits is a decimal mark.
        return read_term(text if "(" in text else re.sub(r"(?<=\d),(?=\d)", ".", text), latex=latex or "\\" in text)
    except InputError as error:
        raise InputError(f"line {row.line}, cell {at + 1}: {error}") from None
