"""A counterexample's laws, as the values and probabilities that its step functions stand for."""

from fractions import Fraction
from itertools import pairwise, product
from typing import NamedTuple

from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.data import entry
from pointnull_sym.formula.labels import count_of_indices, is_event_label, is_labelled, name_in, parents_in, source_of
from pointnull_sym.formula.tree import TRUE, Formula, num, sym
from pointnull_sym.kernel.proofs import Functions, Refutation
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.equations import tidied
from pointnull_sym.proof.samples import truth_at
from pointnull_sym.proof.tactics.terms import components

FIRST, OTHER = num(1), num(2)


class LawTable(NamedTuple):
    """The joint law of some variables, which are independent of those in other tables."""

    variables: tuple[Formula, ...]
    rows: list[tuple[tuple[Formula, ...], Formula]]  # their values, and the probability of those
    is_sample: bool = False  # whether each index has this law, independently
    has_exception: bool = False  # whether the entries at index 1 have a column or a table of their own

    def json(self) -> dict[str, object]:
        rows = [{"values": list(map(str, values)), "probability": str(chance)} for values, chance in self.rows]
        return {"variables": list(map(str, self.variables)), "rows": rows, "independent_entries": self.is_sample}


def tables_of(refutation: Refutation) -> list[LawTable]:
    goal, functions = refutation.goal, refutation.functions
    parts = (part for each in (goal.claim, *goal.given) for part in each.walk())
    calls = {part.value: part for part in parts if part.op == "call" and is_labelled(part) and part.value in functions}
    groups = components(calls.values(), _are_linked)
    groups = [sorted(group, key=lambda each: (len(parents_in(each.value)), each.value)) for group in groups]
    return [table for group in sorted(groups, key=lambda group: group[0].value) for table in _tables(group, functions)]


def _are_linked(one: Formula, other: Formula) -> bool:
    is_parent = name_in(one.value) in parents_in(other.value) or name_in(other.value) in parents_in(one.value)
    return is_parent or source_of(one) == source_of(other)


def _tables(calls: list[Formula], functions: Functions) -> list[LawTable]:
    columns = []
    for call in calls:
        arguments, body = functions[call.value]
        varies = count_of_indices(name_in(call.value)) and arguments[0] in body.symbols
        columns += [(call, FIRST), (call, OTHER)] if varies else [(call, OTHER)]
    is_sample = any(call.args[-1].args[2:] for call in calls)
    if not is_sample:
        return [_table(columns, functions)._replace(has_exception=len(columns) > len(calls))]
    return [
        _table([(call, index)], functions)._replace(
            is_sample=True, has_exception=index == OTHER and (call, FIRST) in columns
        )
        for call, index in columns
    ]


def _table(columns: list[tuple[Formula, Formula]], functions: Functions) -> LawTable:
    cuts: dict[str, set[Fraction]] = {}
    for call, _ in columns:
        tests = (part for part in functions[call.value][1].walk() if part.op == "<")
        cuts.setdefault(source_of(call), {Fraction(0), Fraction(1)}).update(
            rational(each.args[1]) or Fraction(0) for each in tests
        )
    chances: dict[tuple[Formula, ...], Fraction] = {}
    for cell in product(*(pairwise(sorted(each)) for each in cuts.values())):
        levels, chance, values, row = dict(zip(cuts, cell, strict=True)), Fraction(1), dict[str, Formula](), []
        for low, high in cell:
            chance *= high - low
        for call, index in columns:
            (names, body), name = functions[call.value], name_in(call.value)
            parents = [values.get(each, num(0)) for each in parents_in(call.value)]
            arguments = [*[index] * count_of_indices(name), *parents, num(levels[source_of(call)][0])]
            value = values[name] = tidied(body.subs(dict(zip(names, arguments, strict=True))))
            row.append(Formula(str(truth_at(value > 0, {}) is Truth.TRUE)) if is_event_label(call.value) else value)
        chances[tuple(row)] = chances.get(tuple(row), 0) + chance
    variables = tuple(_shown(name_in(call.value), index) for call, index in columns)
    return LawTable(variables, [(row, num(chances[row])) for row in sorted(chances, key=_sizes)])


def _sizes(row: tuple[Formula, ...]) -> list[Fraction]:
    return [Fraction(each != TRUE) if each.is_statement else rational(each) or Fraction(0) for each in row]


def _shown(name: str, index: Formula) -> Formula:
    count = count_of_indices(name)
    indices = [FIRST if index == FIRST else sym("i"), *map(sym, "jklm")][:count]
    return entry(name.partition("[")[0], *indices) if count else sym(name)
