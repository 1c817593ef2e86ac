"""What a document has declared so far: arbitrary functions, definitions and standing assumptions.

Derivation files and manuscripts both build one `Declarations`, and read each formula through its `expand`.

A defined name stands for its formula as if that were written in its place, so the integral of L over theta sees the
theta in L. Where a formula binds a defined name, as in dt, the name is that variable, inside other definitions too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from pointnull_sym.errors import InputError
from pointnull_sym.formula.moments import check_substitution, has_probability
from pointnull_sym.formula.sequences import sequence_limit
from pointnull_sym.formula.substitution import applied
from pointnull_sym.formula.tree import BINDERS, Formula, all_of, conjuncts, infinity, node, num, sym

MAX_PARTS = 250_000  # in a formula once its definitions are put in
MAX_DEPTH = 600
_RESTRICTED = "within its conditions"  # the spelling of a Piecewise that no author wrote


class Definition(NamedTuple):
    head: Formula  # the left side: a name, a function at its parameters, or the square of a name
    body: Formula | None  # as written; None if it could not be read
    conditions: tuple[Formula, ...] = ()  # as written
    labels: frozenset[Formula] = frozenset()  # arguments that are no parameters, such as the H_0 in P(H_0)
    arbitrary: bool = False  # a function that is only declared, so that its body is a call which stays

    @property
    def name(self) -> str:
        return str(self.head.args[0].value if self.head.op == "pow" else self.head.value)

    @property
    def arguments(self) -> tuple[Formula, ...]:
        return self.head.args if self.head.op == "call" else ()

    @property
    def parameters(self) -> frozenset[str]:
        return frozenset(each.value for each in self.arguments if each.op == "sym")


class Expanded(NamedTuple):
    """A formula with its definitions in place.

    A definition's condition on free symbols is among `conditions`, for a claim to assume. One on a variable or on an
    argument stays in the formula, which is undefined where it fails.
    """

    formula: Formula
    conditions: tuple[Formula, ...] = ()


@dataclass(frozen=True)
class Declarations:
    # A name may have several: a manuscript's p, p(x) and p(theta) are three things.
    definitions: Mapping[str, tuple[Definition, ...]] = field(default_factory=dict)
    given: tuple[Formula, ...] = ()  # with the definitions in place

    @cached_property
    def arities(self) -> dict[str, int]:
        return {each.name: len(each.arguments) for each in self if each.arguments}

    @cached_property
    def names(self) -> frozenset[str]:
        """The defined names, and the symbols that their definitions leave free."""
        written = [(each, part) for each in self for part in (each.body, *each.conditions) if part is not None]
        return frozenset(self.definitions).union(*(part.symbols - each.parameters for each, part in written))

    def __iter__(self) -> Iterator[Definition]:
        return (each for alike in self.definitions.values() for each in alike)

    def defining(self, definition: Definition) -> Self:
        """It replaces an earlier definition of the same left side, and one that could not be read."""
        earlier = () if definition.body is None else self.definitions.get(definition.name, ())
        kept = (each for each in earlier if each.body is not None and each.arguments != definition.arguments)
        return replace(self, definitions={**self.definitions, definition.name: (*kept, definition)})

    def assuming(self, statements: Iterable[Formula]) -> Self:
        given, statements = list(self.given), list(statements)
        for statement, conditions in map(self.expand, statements):
            given += [*conditions, statement]
        result = replace(self, given=tuple(given))
        result.check_calls(statements)
        return result

    def check_calls(self, formulas: Iterable[Formula]) -> None:
        """That no definition in them hides a change in a parameter of an assumed law."""
        for formula in formulas if any(map(has_probability, self.given)) else ():
            self.expand(formula)

    def quantity(self, name: str) -> Definition | None:
        """The definition of a name that stands without arguments."""
        return next((each for each in self.definitions.get(name, ()) if not each.arguments), None)

    def function(self, call: Formula) -> Definition | None:
        """The definition with these very arguments, or else the only one with as many."""
        alike = [each for each in self.definitions.get(call.value, ()) if each.arguments or each.body is None]
        fitting = [each for each in alike if each.head == call or each.body is None]
        fitting = fitting or [each for each in alike if len(each.arguments) == len(call.args)]
        if alike and len(fitting) != 1:
            raise InputError(f"no one definition of {call.value} fits these arguments")
        return fitting[0] if fitting else None

    def expand(self, formula: Formula, variables: frozenset[str] = frozenset()) -> Expanded:
        """The names in `variables` are bound around the formula."""
        expansion = _Expansion(self)
        result = expansion.of(formula, _Surroundings(variables, variables, _tested(formula)))
        expansion.check_size(result.formula)
        return result

    def expanded(self, formula: Formula, variables: frozenset[str] = frozenset()) -> Formula:
        return self.expand(formula, variables).formula

    def conditions(self, formula: Formula) -> tuple[Formula, ...]:
        return self.expand(formula).conditions if any(each.conditions for each in self) else ()


def arbitrary_function(name: str, arity: int) -> Definition:
    call = Formula("call", tuple(sym(f"u_{place}") for place in range(arity)), name)
    return Definition(call, call, arbitrary=True)


def restricted(value: Formula, conditions: Iterable[Formula]) -> Formula:
    """The value where the conditions hold, and undefined elsewhere."""
    conditions = list(conditions)
    return Formula("Piecewise", (value, all_of(conditions)), spelling=_RESTRICTED) if conditions else value


def _tested(formula: Formula) -> frozenset[str]:
    tests = (test for part in formula.walk() if part.op == "Piecewise" for test in part.args[1::2])
    return frozenset().union(*(test.symbols for test in tests))


class _Surroundings(NamedTuple):
    bound: frozenset[str]  # names that are variables here, whatever their definitions
    moving: frozenset[str]  # those of them that leave their outer value, so that no assumption can speak of them
    tested: frozenset[str]  # symbols on which the formula has cases, so that it is not meant for one range of them


class _Expansion:
    def __init__(self, declarations: Declarations) -> None:
        self.declarations = declarations
        self.known: dict[tuple[Formula, _Surroundings], Expanded] = {}
        self.sizes: dict[Formula, int] = {}
        self.begun: list[Formula] = []
        self.depth = 0

    def check_size(self, formula: Formula) -> int:
        if formula not in self.sizes:
            self.sizes[formula] = 1 + sum(map(self.check_size, formula.args))
        if self.sizes[formula] > MAX_PARTS:
            raise InputError(f"with its definitions put in, a formula has more than {MAX_PARTS:,} parts")
        return self.sizes[formula]

    def of(self, formula: Formula, around: _Surroundings) -> Expanded:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise InputError(f"with its definitions put in, a formula is nested more than {MAX_DEPTH} deep")
        if formula.op in BINDERS:
            result = self.binder(formula, around)
        elif formula.op == "call" and (definition := self.declarations.function(formula)):
            result = self.call(definition, formula, around)
        elif definition := self.named(formula, around):
            result = self.body(definition, around)
        else:
            result = _rebuilt(formula, [self.of(arg, around) for arg in formula.args])
        self.depth -= 1
        return result

    def named(self, formula: Formula, around: _Surroundings) -> Definition | None:
        symbol = formula.args[0] if formula.op == "pow" and formula.args[1] == num(2) else formula
        if symbol.op != "sym" or symbol.value in around.bound:
            return None
        definition = self.declarations.quantity(symbol.value)
        if definition and formula.op == "sym" and definition.head.op == "pow":
            raise InputError(rf"only the square of {definition.name} is defined; define it with \sqrt")
        return definition if definition and definition.head == formula else None

    def binder(self, binder: Formula, around: _Surroundings) -> Expanded:
        ends, x = [self.of(end, around) for end in binder.ends], binder.variable
        stays = binder.op in ("Derivative", "Continuous") and ends[0].formula == x
        moving = around.moving if stays else around.moving | {x.value}
        body = self.of(binder.body, around._replace(bound=around.bound | {x.value}, moving=moving))
        self.check_unhidden(x.value, body.formula)
        whole, conditions = _rebuilt(binder, [body, Expanded(x), *ends])
        if whole.op == "Limit" and infinity(whole.point):
            guards = (part.args[1] for part in whole.body.walk() if part.spelling == _RESTRICTED)
            if node("integer", x) in conjuncts(all_of(guards)):
                whole = sequence_limit(whole)
        return Expanded(whole, conditions)

    def check_unhidden(self, name: str, body: Formula) -> None:
        """An assumed law holds the formula of a defined name, so it would not vary with the name."""
        laws = [each.args[1] for each in self.declarations.given if each.op == "~"]
        if laws and (definition := self.declarations.quantity(name)) and has_probability(body):
            value = replace(self.declarations, given=()).expanded(definition.head)
            if any(value in law.walk() for law in laws):
                raise InputError(f"{name} is defined, and a law may hold it, so it cannot vary around a moment")

    def call(self, definition: Definition, call: Formula, around: _Surroundings) -> Expanded:
        values: dict[str, Formula] = {}
        conditions: list[Formula] = []
        for formal, actual in zip(definition.arguments, call.args, strict=False):
            if actual != formal and (formal in definition.labels or actual.is_statement):
                raise InputError(f"{definition.name} is defined for {formal!s} in this place, not for {actual!s}")
            if formal not in definition.labels:
                values[formal.value], needed = self.of(actual, around)
                conditions += needed
        unfit = around.moving | around.tested
        fixed = {name for name, value in values.items() if value.op == "sym" and value.value not in unfit}
        moving = around.moving.union(values) - fixed
        body, needed = self.body(definition, around._replace(bound=around.bound.union(values), moving=moving))
        if definition.arbitrary and body.value == call.value:
            body = Formula("call", body.args, call.value, call.spelling)
        for name in (name for name, actual in values.items() if actual != sym(name)):
            check_substitution(name, body, self.declarations.given)
            self.check_unhidden(name, body)
        value = applied(body, list(values), list(values.values()))
        self.check_size(value)
        return Expanded(value, (*conditions, *(each.subs(values) for each in needed)))

    def body(self, definition: Definition, around: _Surroundings) -> Expanded:
        head, written = definition.head, definition.body
        if written is None:
            raise InputError(f"the definition of {definition.name} could not be read")
        if definition.arbitrary:
            return Expanded(written)
        if head in self.begun:
            raise InputError(f"{definition.name} is defined in terms of itself")
        around = around._replace(tested=around.tested | _tested(written))
        if (head, around) not in self.known:
            self.begun.append(head)
            value, needed = self.of(written, around)
            conditions = list(needed)
            for condition, needed in (self.of(each, around) for each in definition.conditions):
                conditions += [*needed, *conjuncts(condition)]
            self.begun.pop()
            value = restricted(value, (each for each in conditions if each.symbols & around.moving))
            self.check_size(all_of([value, *conditions]))
            assumed = dict.fromkeys(each for each in conditions if not each.symbols & around.moving)
            self.known[head, around] = Expanded(value, tuple(assumed))
        return self.known[head, around]


def _rebuilt(formula: Formula, parts: list[Expanded]) -> Expanded:
    if not parts:
        return Expanded(formula)
    conditions = dict.fromkeys(each for part in parts for each in part.conditions)
    args = tuple(part.formula for part in parts)
    return Expanded(Formula(formula.op, args, formula.value, formula.spelling), tuple(conditions))
