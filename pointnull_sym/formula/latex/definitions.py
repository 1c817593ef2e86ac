"""A manuscript's definitions, and the reading of a formula with each one in its place.

A defined name stands for its formula as if that were written there, so the integral of L over theta sees the theta
in L. Where a formula binds a defined name, as in dt, the name is that variable instead.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pointnull_sym.formula.latex.binders import ARGUMENT, check_labels, primed
from pointnull_sym.formula.latex.forms import Bracket, Context, built, size
from pointnull_sym.formula.latex.rules import Link, Parsed, Rules
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import Name, indices
from pointnull_sym.formula.reader import MAX_LENGTH
from pointnull_sym.formula.tree import BINDERS, Formula, all_of

MAX_NESTING = 40  # definitions that rest on one another


class Definition(NamedTuple):
    name: Name
    body: Parsed | None  # None if it could not be read
    conditions: tuple[Parsed, ...] = ()
    pattern: tuple[Formula, ...] = ()  # what stands in the brackets of a function
    squared: bool = False  # the body is that of the name's square, as a variance is given
    arbitrary: bool = False  # a function that is only declared


@dataclass
class Definitions:
    symbols: dict[str, Definition] = field(default_factory=dict)
    functions: dict[str, dict[tuple[Formula, ...], Definition]] = field(default_factory=dict)
    # By their stem: names such as a_k whose formula uses k, with that formula's symbols.
    families: dict[str, tuple[Name, frozenset[str]]] = field(default_factory=dict)

    def add(self, definition: Definition) -> None:
        name = definition.name
        if definition.body is None and not definition.arbitrary:
            self.functions[name.plain] = {(): definition}
        if definition.pattern:
            overloads = self.functions.setdefault(name.plain, {})
            overloads.pop((), None)
            overloads[definition.pattern] = definition
        else:
            self.symbols[name.plain] = definition

    def note_index(self, definition: Definition, value: Formula) -> None:
        name = definition.name
        if indices(name.latex) & value.symbols:
            self.families[name._replace(subscript=None).plain] = name, value.symbols

    def written(self, parsed: Parsed, quantities: frozenset[str] = frozenset()) -> Rules:
        """The formula with its defined names left as they are."""
        functions = {name: 0 for name in parsed.names if {name, _unprimed(name)} & self.functions.keys()}
        return Rules(
            parsed, _Written(functions, frozenset(filter(self.symbols.__contains__, parsed.names)), quantities)
        )


def _unprimed(name: str) -> str:
    return re.sub("(_prime)+$", "", name)


class _Written(Context):
    def symbol(self, name: Name, at: int) -> Formula:
        # Without its spelling, a defined a_k does not seem to hide a dependence on k.
        return Formula("sym", (), name.plain, "" if name.plain in self.symbols else name.latex)

    def call(self, name: Name, bracket: Bracket, at: int) -> Formula:
        # Unchecked, since an event may be a label among the arguments.
        return Formula("call", tuple(bracket.items), name.plain, f"{name.latex}({bracket.separators})")

    def depends(self, body: Formula, variable: str) -> bool:
        return True


class Expansion:
    """Reads the formulas of one claim. `assumed` gathers the conditions of the definitions that they use."""

    def __init__(self, definitions: Definitions) -> None:
        self.definitions = definitions
        self.assumed: dict[Formula, None] = {}
        self.known: dict[tuple[int, frozenset[str]], Formula] = {}
        self.active: list[Definition] = []
        self.budget = MAX_LENGTH

    def groups(
        self, parsed: Parsed, bound: frozenset[str] = frozenset(), quantities: frozenset[str] = frozenset()
    ) -> list[list[Link]]:
        """The links of each statement in a list. The names in `bound` are variables here."""
        written = self.definitions.written(parsed, quantities)
        own = frozenset(part.args[1].value for part in written.formula.walk() if part.op in BINDERS) - bound
        context = written.context
        rules = Rules(parsed, _Expanded(context.functions, context.symbols, quantities, self, bound | own))
        # A defined name may be bound in one place and free in another, as the t in d/dt is.
        free = {name: self.symbol(name, parsed.at, bound) for name in own & context.symbols & rules.formula.symbols}
        if any(value.symbols & own for value in free.values()):
            raise Unreadable("a defined name and a part of its definition are both variables here", parsed.at)
        return [[Link(at, claim.subs(free)) for at, claim in group] for group in rules.groups]

    def formula(self, parsed: Parsed, bound: frozenset[str] = frozenset()) -> Formula:
        claims = [link.claim for group in self.groups(parsed, bound) for link in group]
        return claims[0] if len(claims) == 1 else all_of(claims)

    def symbol(self, name: str, at: int, bound: frozenset[str]) -> Formula:
        definition = self.definitions.symbols[name]
        if definition.squared:
            raise Unreadable(rf"only the square of {definition.name.latex} is defined; define it with \sqrt", at)
        return self.spent(self.meaning(definition, at, bound), at)

    def spent(self, formula: Formula, at: int) -> Formula:
        self.budget -= size(formula, at)
        if self.budget < 0:
            raise Unreadable(f"with its definitions written out, the claim has more than {MAX_LENGTH:,} parts", at)
        return formula

    def meaning(self, definition: Definition, at: int, bound: frozenset[str]) -> Formula:
        name, key = definition.name.latex, (id(definition), bound)
        if definition.body is None:
            raise Unreadable(f"the definition of {name} could not be read", at)
        if any(definition is other for other in self.active):
            raise Unreadable(f"{name} is defined in terms of itself", at)
        if len(self.active) >= MAX_NESTING:
            raise Unreadable(f"definitions rest on one another more than {MAX_NESTING} deep", at)
        if key not in self.known:
            self.active.append(definition)
            try:
                value = self.formula(definition.body, bound)
                conditions = [self.formula(condition, bound) for condition in definition.conditions]
            except Unreadable as error:
                where = f"in the definition of {name}: " * (len(self.active) == 1)
                raise Unreadable(where + error.problem, at) from None
            self.active.pop()
            # A condition on a variable restricts the value; any other is an assumption of the claim.
            self.assumed.update((each, None) for each in conditions if not each.symbols & bound)
            local = [each for each in conditions if each.symbols & bound]
            self.known[key] = built(at, "Piecewise", value, all_of(local)) if local else value
        return self.known[key]


@dataclass
class _Expanded(Context):
    expansion: Expansion = field(default_factory=lambda: Expansion(Definitions()))
    bound: frozenset[str] = frozenset()

    def symbol(self, name: Name, at: int) -> Formula:
        definitions = self.expansion.definitions
        if name.plain in self.bound:
            return super().symbol(name, at)
        if name.plain in definitions.symbols:
            return self.expansion.symbol(name.plain, at, self.bound)
        if name.subscript and (family := definitions.families.get(name._replace(subscript=None).plain)):
            other, symbols = family
            if name.plain not in symbols or indices(name.latex) & indices(other.latex):  # but mu_n may use mu_0
                advice = "to use it with another index, define it as a function"
                raise Unreadable(f"{other.latex} is defined, but {name.latex} is not; {advice}", at)
        return super().symbol(name, at)

    def square(self, name: Name, at: int) -> Formula | None:
        definition = self.expansion.definitions.symbols.get(name.plain)
        if definition is None or not definition.squared or name.plain in self.bound:
            return None
        return self.expansion.spent(self.expansion.meaning(definition, at, self.bound), at)

    def call(self, name: Name, bracket: Bracket, at: int) -> Formula:
        if name.plain in self.expansion.definitions.functions:
            return self.applied(name, bracket, at)
        if set(name.marks) != {"prime"} or len(bracket.items) > 1:
            raise Unreadable(r"it is not clear what this prime means; write \frac{\partial}{\partial x}", at)
        body = self.applied(name._replace(marks=()), bracket._replace(items=[ARGUMENT]), at)
        return primed(body, bracket.items[0], len(name.marks), at)

    def applied(self, name: Name, bracket: Bracket, at: int) -> Formula:
        """p(x) and p(theta) may be two functions, and the H_0 in P(H_0) is a label: these must match exactly."""
        overloads = self.expansion.definitions.functions[name.plain]
        args = tuple(bracket.items)
        fitting = [each for each in overloads.values() if len(each.pattern) in (len(args), 0)]
        definition = overloads.get(args) or (fitting[0] if len(fitting) == 1 else None)
        if definition is None:
            raise Unreadable(f"no one definition of {name.latex} fits these arguments", at)
        parameters = frozenset(each.value for each in definition.pattern if each.op == "sym")
        if definition.arbitrary:
            body = Formula("call", definition.pattern, name.plain, f"{name.latex}({bracket.separators})")
        else:
            body = self.expansion.meaning(definition, at, self.bound | parameters)
        values = {}
        for formal, actual in zip(definition.pattern, args, strict=True):
            label = formal.op != "sym" or not (formal.value in body.symbols or formal.value.islower())
            label |= any(each != formal and formal.value in each.symbols for each in definition.pattern)
            swapped = "|" in bracket.separators and actual in definition.pattern
            if actual != formal and (label or swapped or actual.is_statement):
                raise Unreadable(f"{name.latex} is defined for {formal!s} in this place, not for {actual!s}", at)
            if actual != formal:
                check_labels(body, formal, at)
                values[formal.value] = actual
        return self.expansion.spent(body.subs(values), at)
