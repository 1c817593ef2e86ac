"""The random variables of a goal, in an order in which each can be generated from those before it.

A variable with a named law is a draw from it. One with any law is an arbitrary function of the earlier variables that
it may depend on and of a uniform draw. Every joint law arises in this way, so nothing is lost.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import entry, is_entry, is_finite_run
from pointnull_sym.formula.labels import count_of_indices, label
from pointnull_sym.formula.moments import conditions_of, is_name
from pointnull_sym.formula.operators import MODELS, MOMENTS, is_sequence
from pointnull_sym.formula.tree import BINDERS, Formula, all_of, num, sym
from pointnull_sym.language.bounds import stated_bounds

EVENT_NAME = re.compile(r"[A-EH](_?\d+|\[\])?")


class Variable(NamedTuple):
    head: Formula  # X, or x[i] with a symbol for each index
    parents: tuple[str, ...] = ()
    law: Formula | None = None  # None for any law
    source: str = ""  # for any law: the variable whose uniform draw it uses
    is_sample: bool = False  # for any law: whether each index has a draw of its own
    is_event: bool = False
    observed: tuple[Formula, ...] = ()  # the first and last index of a sample that is conditioned on as a whole
    is_listed: bool = False  # among those that are assumed independent

    @property
    def label(self) -> str:
        return label(self.head.value, self.parents, is_event=self.is_event)

    def law_at(self, name: Formula) -> Formula:
        assert self.law is not None
        return self.law.subs({own.value: index for own, index in zip(self.head.args, name.args, strict=True)})


Model = Mapping[str, Variable]  # by the value of the head: "X", or "x[]"


def names_in(formula: Formula, *, outside_moments: bool = False) -> Iterator[Formula]:
    """Its free symbols and its entries of data."""
    if is_name(formula):
        yield formula
    if formula.op in BINDERS:
        inner = names_in(formula.body, outside_moments=outside_moments)
        yield from (name for name in inner if name != formula.variable)
    if not (outside_moments and formula.op in MOMENTS):
        for arg in formula.ends if formula.op in BINDERS else formula.args:
            yield from names_in(arg, outside_moments=outside_moments)


def random_in(formula: Formula, model: Mapping[str, object]) -> list[Formula]:
    """The random variables that stand in it outside any moment."""
    return [name for name in dict.fromkeys(names_in(formula, outside_moments=True)) if name.value in model]


def ancestors(name: str, model: Model) -> set[str]:
    return {each for parent in model[name].parents for each in (parent, *ancestors(parent, model))}


def is_parameter(name: str, model: Model) -> bool:
    """Whether a named law depends on it. Given all such variables, the named laws are independent."""
    return any(name in each.parents for each in model.values() if each.law is not None)


def model_of(statements: Sequence[Formula], rest: Sequence[Formula]) -> Model:
    """From the statements that make variables random. The `rest` of the goal shows what is conditioned on."""
    whole = all_of(rest)
    laws = _named(statements)
    heads = {name: statement.args[0] for name, statement in laws.items()}
    events = _events(whole, statements)
    for head in (
        *(each for statement in statements if statement.op != "~" for each in statement.args),
        *events.values(),
    ):
        heads.setdefault(head.value, _general(head) if head.value in events else _checked(head))
    named = {name: _with_parents(statement, heads) for name, statement in laws.items()}
    named = {name: each._replace(observed=_observed(each.head, whole, statements)) for name, each in named.items()}
    _check_use(whole, statements, heads, events)
    try:
        TopologicalSorter({name: each.parents for name, each in named.items()}).prepare()
    except CycleError as error:
        raise InputError(f"the law of {heads[error.args[1][0]]!s} depends on that variable itself") from None
    used = {each.value for each in names_in(whole)}.union(*(each.parents for each in named.values()))
    used |= {name for name, each in named.items() if each.observed}
    group = _independent(statements, named)
    model = {name: each for name, each in named.items() if name in group}
    for name in (each for each in group if each not in named):
        model[name] = Variable(heads[name], source=name, is_sample=is_sequence(name), is_event=name in events)

    def add(name: str, parents: Sequence[str], source: str) -> None:
        for sample in filter(is_sequence, parents):
            raise InputError(
                f"{heads[name]!s} may depend on every {heads[sample]!s}, and such a law is not handled; "
                f"if they are independent, assume Independent({heads[name]!s}, {heads[sample]!s})"
            )
        model[name] = Variable(heads[name], tuple(parents), source=source, is_event=name in events)

    for name in (parent for each in named.values() for parent in each.parents):
        if name not in named and name not in model:
            add(name, [each for each in model if each in used], name)
    model |= named
    for name in _conditioned_on(whole, events):
        if name in heads and name not in model:
            add(name, [each for each in model if each in used], name)
    earlier, others = [each for each in model if each in used], [each for each in heads if each not in model]
    for name in others:
        add(name, earlier if name in used else [], others[0])
    return {name: each._replace(is_listed=name in group) for name, each in model.items()}


def _checked(head: Formula) -> Formula:
    if not is_name(head):
        raise InputError(f"{head!s} cannot be given a law; give it to a name, such as X or x[i]")
    if any(index.op != "sym" for index in head.args) or len(set(head.args)) < len(head.args):
        raise InputError(f"{head!s} cannot be random by itself; write a letter for each index, or a name such as X1")
    return head


def _general(name: Formula) -> Formula:
    indices = tuple(sym(f"i{place}") for place in range(count_of_indices(name.value)))
    return Formula(name.op, indices, name.value)


def _named(statements: Sequence[Formula]) -> dict[str, Formula]:
    laws: dict[str, Formula] = {}
    for statement in (each for each in statements if each.op == "~"):
        head = _checked(statement.args[0])
        if laws.setdefault(head.value, statement).args[:2] != statement.args[:2]:
            raise InputError(f"{head!s} is given two laws")
    for statement in (each for each in statements if each.op == "Random"):
        named = {each.value for each in statement.args} & laws.keys()
        if len(named) > 1 or any(map(is_sequence, named)):
            raise InputError(f"{statement!s} allows any joint law, but variables with named laws are independent")
    return laws


def _with_parents(statement: Formula, heads: Mapping[str, Formula]) -> Variable:
    head, law = statement.args[:2]
    parents = tuple(dict.fromkeys(each.value for each in random_in(law, heads)))
    if any(part.op in MOMENTS for part in law.walk()):
        raise InputError(f"the parameters of {law!s} may not hold a moment")
    parameters = {name.value.partition("[")[0] for name in names_in(law)}
    for condition in conditions_of(statement):
        if not is_name(condition) or condition.value.partition("[")[0] not in parameters:
            raise InputError(
                f"an assumption gives the law of {head!s} given its parameters, and not given {condition!s}"
            )
    return Variable(head, parents, law)


def sample_called(name: Formula) -> str:
    """The key of the sample that a bare name after a bar may stand for, as the x of E(theta | x) does for x[i]."""
    return entry(name.value, name).value if name.op == "sym" else ""


def _observed(head: Formula, whole: Formula, statements: Sequence[Formula]) -> tuple[Formula, ...]:
    """The sample is as long as the sums and products over it say. With none, its size is n, if n has no rival."""
    conditions = (each for part in whole.walk() if part.op in (*MOMENTS, "~") for each in conditions_of(part))
    if head.value not in map(sample_called, conditions):
        return ()
    runs = [part for part in whole.walk() if is_finite_run(part)]
    over = [run for run in runs if Formula("call", (run.variable,), head.value) in run.body.walk()]
    ranges = {run.ends for run in over}
    sizes = {name for name in whole.symbols - all_of(statements).symbols if re.fullmatch(r"[NmMk]|n(_.+|\d+)?", name)}
    if not ranges and sizes == {"n"}:
        ranges = {(num(1), sym("n"))}
    stray = [each for each in _entries_outside(whole, over) if each.value == head.value]
    indices = {run.variable for run in runs}
    is_plain = all(low == num(1) and high.op in ("sym", "num") and high not in indices for low, high in ranges)
    if len(ranges) != 1 or stray or not is_plain:
        raise InputError(
            f"it is not clear which {head!s} are observed; they must all stand in sums or products from 1 to the same n"
        )
    return ranges.pop()


def check_extent(index: Formula, size: Formula, given: Sequence[Formula]) -> None:
    """A sample that is observed runs from 1 to its size, and a bound such as 0 <= i or i <= 2*n would say otherwise."""
    agreeing = (num(1) <= index, index >= 1, num(0) < index, index > 0, index <= size, size >= index)
    for bound in (each for each in stated_bounds([index.value], given) if each not in agreeing):
        raise InputError(f"the observations are numbered from 1 to {size!s}, and {bound!s} does not change that")


def _entries_outside(formula: Formula, runs: Sequence[Formula], indices: tuple[Formula, ...] = ()) -> Iterator[Formula]:
    """The entries whose index is not the variable of one of these sums or products around them."""
    if is_entry(formula) and not (formula.args[0] in indices and len(formula.args) == 1):
        yield formula
    for arg in formula.args:
        yield from _entries_outside(arg, runs, (*indices, formula.variable) if formula in runs else indices)


def _events(whole: Formula, statements: Sequence[Formula]) -> dict[str, Formula]:
    """The names that stand for events: as in P(A), or after a bar if nothing else uses them."""
    found = {part.args[0].value: part.args[0] for part in whole.walk() if part.op == "event"}
    for name in (each for each in found.values() if not is_name(each)):
        raise InputError(f"{name!s} is not an event")
    others = {each.value for each in _quantities(whole)}
    for statement in statements:  # Independent(A, B) does not say whether they are events
        names = {each.value for each in names_in(statement)}
        others |= {name for name in names if statement.op != "Independent" or not EVENT_NAME.fullmatch(name)}
    bare = [each for part in whole.walk() if part.op in MOMENTS for each in conditions_of(part) if is_name(each)]
    return found | {each.value: each for each in bare if each.value not in others and not _is_data(each, others)}


def _is_data(name: Formula, others: set[str]) -> bool:
    """As the x in E(theta | x) is, where x[i] has a law."""
    return not is_entry(name) and any(each.startswith(f"{name.value}[") for each in others)


def _quantities(formula: Formula) -> Iterator[Formula]:
    """The names that are used as numbers."""
    if is_name(formula):
        yield formula
    bare = [each for each in conditions_of(formula) if is_name(each)] if formula.op in (*MOMENTS, "~") else []
    if formula.op in BINDERS:
        yield from (name for name in _quantities(formula.body) if name != formula.variable)
    for place, arg in enumerate(formula.ends if formula.op in BINDERS else formula.args):
        if formula.op != "event" and not (arg in bare and place >= MOMENTS.get(formula.op, 2)):
            yield from _quantities(arg)


def _check_use(
    whole: Formula, statements: Sequence[Formula], heads: Mapping[str, Formula], events: Mapping[str, Formula]
) -> None:
    """Refuses a name that would pass for a constant, and so make the claim one about something else."""
    in_laws = [each for statement in statements if statement.op == "~" for each in names_in(statement)]
    for name in (*_quantities(whole), *in_laws):
        if name.value in events:
            raise InputError(f"{name!s} is both an event and a number; write an event as a relation, such as X > 0")
    stems = {name.partition("[")[0]: head for name, head in heads.items()}
    samples = {each.args[0].value for each in statements if each.op == "~"}
    numbers = set(_quantities(whole))
    for name in (each for each in names_in(whole) if each in numbers or sample_called(each) not in samples):
        if name.value not in heads and (head := stems.get(name.value.partition("[")[0])) is not None:
            raise InputError(f"{head!s} is random, and it is not clear what {name!s} is; give it the same indices")
    for part in (each for each in whole.walk() if each.op in MODELS[1:]):
        raise InputError(f"{part!s} can only be assumed, and only by itself")


def _independent(statements: Sequence[Formula], named: Model) -> list[str]:
    """The one list of mutually independent variables. Named laws are independent already."""
    lists = []
    for statement in (each for each in statements if each.op == "Independent"):
        names = [each.value for each in statement.args]
        if len(set(names)) < len(names) or (len(names) == 1 and not is_sequence(names[0])):
            raise InputError("Independent takes different variables, as in Independent(X, Y), or a sample x[i]")
        for name in (each for each in names if each in named and named[each].parents):
            raise InputError(
                f"{named[name].head!s} has a random parameter, so it cannot be assumed independent; "
                "variables with named laws are independent given their parameters already"
            )
        if not all(name in named for name in names):
            lists.append(names)
    longest = max(lists, key=len, default=[])
    if not all(set(each) <= set(longest) for each in lists):
        raise InputError("independence in parts is not handled; list all independent variables in one Independent(...)")
    return longest


def _conditioned_on(whole: Formula, events: Mapping[str, Formula]) -> list[str]:
    """The variables that stand alone after a bar, or in a claimed law: first those with the fewest others."""

    def held(part: Formula) -> list[Formula]:
        return [*conditions_of(part), *(names_in(part.args[1]) if part.op == "~" else ())]

    lists = [
        [each.value for each in held(part) if is_name(each) and each.value not in events]
        for part in whole.walk()
        if part.op in (*MOMENTS, "~")
    ]
    return list(dict.fromkeys(name for names in sorted(lists, key=len) for name in names))
