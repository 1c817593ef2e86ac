"""A derived formula at given values of its symbols and its data, which must meet its conditions."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from itertools import product
from typing import Any

from pointnull_sym.deriving.conditions import random_names
from pointnull_sym.deriving.results import Derived
from pointnull_sym.digits import Digits
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula import densities
from pointnull_sym.formula.conditions import term_by_term
from pointnull_sym.formula.data import entry, has_data, is_entry, is_finite_run
from pointnull_sym.formula.draws import is_random, validity
from pointnull_sym.formula.inputs import (
    blaming,
    check_closed,
    check_no_range,
    literal,
    read_name,
    read_values,
    split_list,
)
from pointnull_sym.formula.moments import conditions_of, has_probability
from pointnull_sym.formula.operators import MOMENTS, stem_of
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, infinity, node, num
from pointnull_sym.kernel.proofs import Given, Goal, extended
from pointnull_sym.language import indices, term_to_core, to_core
from pointnull_sym.language.probability.model import names_in, random_in, sample_called
from pointnull_sym.numeric.enclose import Truth, exactly
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.closed import proves
from pointnull_sym.proof.consistency import check_consistent
from pointnull_sym.proof.samples import truth_at
from pointnull_sym.proof.values import certified

Data = dict[str, list[Formula]]  # the entries of each sample, from the first
CHECK_SECONDS = 1.0  # of counted work


def read_point(at: Mapping[Any, Any], whole: Formula, latex: bool) -> tuple[dict[str, Formula], Data]:
    """A sample of the formula `whole` takes a list, or text with commas."""
    stems = _samples_in(whole)
    data: Data = {}
    for source, entries in at.items():
        if (name := read_name(source, latex)) in stems:
            with blaming(f"in the entries of {name}"):
                if isinstance(entries, str):
                    entries = split_list(entries.strip().removeprefix("[").removesuffix("]"))
                is_list = hasattr(entries, "__iter__") and getattr(entries, "ndim", 1) == 1
                if isinstance(entries, Mapping | Set | bytes) or not is_list:
                    raise InputError("a sample is one list of numbers")
                terms = [read_term(each, latex=latex) for each in entries]
                for each in terms:
                    check_no_range(each)
                data[name] = list(map(literal, terms))
    values = read_values({name: each for name, each in at.items() if read_name(name, latex) not in data}, latex)
    for value in (*values.values(), *(each for entries in data.values() for each in entries)):
        if value.symbols or infinity(value):
            raise InputError(f"`at` takes numbers, and {value!s} is not one")
    return values, data


def evaluated(derived: Derived, values: dict[str, Formula], data: Data, rounding: Rounding, patience: float) -> Derived:
    assert derived.result is not None
    statements = all_of([node("==", derived.subject, derived.result), *derived.conditions])
    if strangers := sorted(values.keys() - statements.symbols):
        raise InputError(f"`at` gives a value to {strangers[0]}, which stands in neither the term nor its conditions")
    for each in derived.observed:
        if each.op == "==" and each.args[0].value in values:
            raise InputError(f"`at` gives a value to {each.args[0]!s}, which has one already in {each!s}")
    _check_observed(derived, {*values, *(entry(stem, num(1)).value for stem in data)})
    joint = (derived.posterior or derived).joint
    values = _with_sizes(statements if joint is None else joint, values, data)
    _check_conditions(derived, values, data)

    def digits(term: Formula) -> Digits:
        closed = _with_data(term.subs(values), data)
        check_closed(closed, {})
        return Digits(certified(term_to_core(closed), rounding, patience=patience))

    if derived.result.op != "law":
        return replace(derived, at=values, value=digits(derived.result))
    family, arguments = densities.member(derived.result)
    names = (name.rstrip("0123456789") if name.startswith(("low", "high")) else name for name in family.parameters)
    return replace(derived, at=values, parameters=dict(zip(names, map(digits, arguments), strict=True)))


def _check_observed(derived: Derived, names: set[str]) -> None:
    """A value for a random name is meant as an observation, and the result would not heed it."""
    assert derived.result is not None
    moments = (part for part in derived.subject.walk() if part.op in MOMENTS)
    held = [derived.result, *derived.observed, *(each for part in moments for each in conditions_of(part))]
    used = {key for each in held for name in names_in(each) for key in (name.value, sample_called(name))}
    for name in sorted((names & random_names(derived.conditions)) - used):
        raise InputError(
            f"`at` gives a value to {stem_of(name) or name}, which is random; to observe it, put it after a bar"
        )


def _with_sizes(statements: Formula, values: dict[str, Formula], data: Data) -> dict[str, Formula]:
    """A symbol that ends a sum over a whole sample is the number of its entries."""
    values = dict(values)
    for run in (part for part in statements.walk() if is_finite_run(part)):
        for name in (
            stem_of(part.value) for part in run.body.walk() if is_entry(part) and part.args == (run.variable,)
        ):
            if name not in data:
                continue
            if run.low == num(0):
                raise InputError(f"the entries of {name} in `at` are numbered from 1, and {run!s} starts at 0")
            size = num(len(data[name]))
            if run.high.op == "sym" and values.setdefault(run.high.value, size) != size:
                raise InputError(
                    f"{name} has {len(data[name])} entries, but {run.high!s} is {values[run.high.value]!s}"
                )
    return values


def _with_data(formula: Formula, data: Data) -> Formula:
    """With sums and products over data written out, and each entry that is known in its place."""
    if is_finite_run(formula) and not _samples_in(formula).isdisjoint(data):
        low, high = (_whole(end) for end in formula.ends)
        if low is not None and high is not None and high - low <= max(map(len, data.values())):
            return term_by_term(formula, low, high, lambda each: _with_data(each, data))
    if is_entry(formula) and len(formula.args) == 1 and (entries := data.get(stem_of(formula.value))):
        place = _whole(formula.args[0])
        return entries[place - 1] if place is not None and 1 <= place <= len(entries) else formula
    return formula.map(lambda arg: _with_data(arg, data))


def _samples_in(formula: Formula) -> set[str]:
    return {stem_of(part.value) for part in formula.walk() if is_entry(part)}


def _whole(term: Formula) -> int | None:
    value = exactly(term, {}, 64) if not term.symbols else None
    return int(value) if value is not None and value.denominator == 1 else None


def _instances(condition: Formula, goal: Goal, data: Data) -> Iterator[Formula]:
    """At each index of the samples that were given."""
    names = indices.free_indices(condition, goal)
    lengths = [len(data.get(stem_of(part.value), ())) for part in condition.walk() if is_entry(part)]
    for places in product(range(1, max(lengths, default=0) + 1), repeat=len(names)):
        yield condition.subs(dict(zip(names, places, strict=True)))


def _check_conditions(derived: Derived, values: dict[str, Formula], data: Data) -> None:
    """One whose symbols all have values must be true. The others must still be possible."""
    assert derived.result is not None
    goal, still_open = (
        Goal(
            derived.conditions, node("==", derived.subject if derived.joint is None else derived.joint, derived.result)
        ),
        [],
    )
    random = random_names(derived.conditions)
    laws = (each.args[1] for each in derived.conditions if each.op == "~")
    valid = [each for law in laws for each in conjuncts(validity(law)) if not random_in(each, dict.fromkeys(random))]
    plain = tuple(each for each in (*derived.conditions, *valid) if not has_probability(each))
    is_settled = True  # whether all that is assumed of the data in `at` has been found true
    for condition in plain:
        for instance in _instances(condition, goal, data):
            there = term_to_core(_with_data(instance.subs(values), data))
            if there.symbols or any(map(is_entry, there.walk())):
                still_open.append(there)
                is_settled = is_settled and _samples_in(condition).isdisjoint(data)
            elif (truth := truth_at(there, {})) is not Truth.TRUE and not proves(there):
                if truth is Truth.UNKNOWN:
                    raise Undecided(
                        f"the result holds where {instance!s}, and it is not known whether the values meet that"
                    )
                raise InputError(f"the result holds where {instance!s}, and the values in `at` do not meet that")
    check_consistent(extended((), *still_open), CHECK_SECONDS)
    if not is_settled or (values and not _samples_in(all_of(plain)) <= data.keys()):
        general = indices.for_every_index(Goal(plain, goal.claim)).given
        if not _can_be_met(tuple(map(term_to_core, general)), values, data) and not is_settled:
            raise Undecided(
                "the assumptions speak of entries that `at` does not give, and none were found to meet them"
            )
    if derived.joint is None and derived.posterior is None and any(map(has_probability, derived.conditions)):
        _check_model(to_core(goal).given, values, data)


def _check_model(given: Given, values: dict[str, Formula], data: Data) -> None:
    """What is assumed of moments, or of every outcome, as it is that a random parameter is valid."""
    is_affected = (values or data) and any(is_random(each) and (each.symbols or has_data(each)) for each in given)
    if is_affected and not _can_be_met(given, values, data):
        raise Undecided("no law was found that meets the assumptions at the values in `at`")


def _can_be_met(given: Given, values: dict[str, Formula], data: Data) -> bool:
    entries = (
        node("==", entry(stem, num(at)), each) for stem, row in data.items() for at, each in enumerate(row, start=1)
    )
    return check_consistent(extended((), *(each.subs(values) for each in given), *entries), CHECK_SECONDS)
