"""The names and standing assumptions under which a derivation's formulas are read."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.functions import FUNCTIONS
from pointnull_sym.formula.reader import read_statement, read_term
from pointnull_sym.formula.tree import BINDERS, Formula, sym

MAX_NODES = 200_000  # in a formula once its definitions are put in

# What may be declared of an arbitrary function f of one variable, and the words for it.
PROPERTIES = {
    "positive": "ForAll(u, {f}(u) > 0)",
    "nonnegative": "ForAll(u, {f}(u) >= 0)",
    "continuous": "ForAll(u, Continuous({f}(u), u))",
    "integrable": "Defined(Integral({f}(u), (u, -oo, oo)))",
    "increasing": "ForAll(u, ForAll(v, Implies(u < v, {f}(u) < {f}(v))))",
    "nondecreasing": "ForAll(u, ForAll(v, Implies(u <= v, {f}(u) <= {f}(v))))",
    "decreasing": "ForAll(u, ForAll(v, Implies(u < v, {f}(u) > {f}(v))))",
    "nonincreasing": "ForAll(u, ForAll(v, Implies(u <= v, {f}(u) >= {f}(v))))",
}


def several(sources: Any) -> list[Any]:
    """A list, from one item or many."""
    return list(sources) if isinstance(sources, list | tuple | set | frozenset) else [sources]


def signature(head: str) -> tuple[str, tuple[str, ...]]:
    """The name and the parameters in "M(k)" or "f0"."""
    found = re.fullmatch(r"\s*(\w+)\s*(?:\((.*)\)\s*)?", str(head))
    names = [found[1], *map(str.strip, [] if found[2] is None else found[2].split(","))] if found else [""]
    usable = {name for name in names if name.isidentifier() and name not in ("pi", "π", "oo", "True", "False")}
    if len(usable) < len(names) or (names[1:] and names[0] in FUNCTIONS):
        raise InputError(f'{head!r} cannot be defined: write a new name, such as "B" or "M(k)"')
    return names[0], tuple(names[1:])


def declared(sources: list[Any]) -> list[Formula]:
    """The assumptions that SymPy's symbols carry, such as Symbol("n", positive=True)."""
    expressions = [each for each in sources if hasattr(each, "free_symbols")]
    if not expressions:
        return []
    from pointnull_sym.formula.bridge import assumptions_of

    return assumptions_of(expressions)


class Definition(NamedTuple):
    parameters: tuple[str, ...]
    written: Formula
    body: Formula  # with the earlier definitions in place


@dataclass(frozen=True)
class Scope:
    arities: Mapping[str, int] = field(default_factory=dict)
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    given: tuple[Formula, ...] = ()  # with the definitions in place
    introduced: Mapping[str, object] = field(default_factory=dict)  # a token for each function that a lemma gave

    def term(self, source: Any) -> Formula:
        return self._whole(read_term(source, functions=self.arities))

    def statement(self, source: Any) -> Formula:
        if isinstance(source, bool) or type(source).__name__ in ("BooleanTrue", "BooleanFalse"):
            raise InputError(f"this was already {source} when it arrived: Python or SymPy decided it. Write it as text")
        return self._whole(read_statement(source, functions=self.arities))

    def _whole(self, formula: Formula, parameters: Collection[str] = ()) -> Formula:
        """A function's bare name would pass for a free symbol, and the claim would be about something else."""
        for name in sorted(formula.symbols.intersection(self.arities).difference(parameters)):
            raise InputError(f"{name} is a function here, so it needs its arguments, as in {name}(x)")
        for call in (part for part in formula.walk() if part.op == "call"):
            if len(call.args) != self.arities.get(call.value, len(call.args)):
                raise InputError(f"{call.value} takes {self.arities[call.value]} argument(s), not {len(call.args)}")
        return formula

    def assuming(self, statements: list[Formula]) -> Scope:
        return replace(self, given=(*self.given, *map(self.expanded, statements)))

    def with_function(self, name: str, *, cited: bool = False) -> Scope:
        self._check_new(name := signature(f"{name}({name}_)")[0])
        introduced = {**self.introduced, name: object()} if cited else self.introduced
        return replace(self, arities={**self.arities, name: 1}, introduced=introduced)

    def with_definition(self, head: str, source: Any) -> Scope:
        name, parameters = signature(head)
        self._check_new(name)
        written = self._whole(read_term(source, functions=self.arities), parameters)
        if name in written.symbols:
            raise InputError(f"{name} is defined in terms of itself")
        definition = Definition(parameters, written, self.expanded(written, frozenset(parameters)))
        arities = {**self.arities, name: len(parameters)} if parameters else self.arities
        return replace(self, definitions={**self.definitions, name: definition}, arities=arities)

    def _check_new(self, name: str) -> None:
        if name in self.arities or name in self.definitions:
            raise InputError(f"the name {name} is already in use")
        used = [*self.given, *(each.written for each in self.definitions.values() if name not in each.parameters)]
        if any(name in each.symbols for each in used):
            raise InputError(f"{name} is a free symbol of an earlier assumption or definition; define it before them")

    def expanded(self, formula: Formula, bound: frozenset[str] = frozenset()) -> Formula:
        """With each definition put in, as on paper: in Limit(B, n, oo), the n in B is the one that moves.

        Where a defined name is itself bound, it is that variable, inside other definitions too.
        """
        sizes: dict[Formula, int] = {}

        def size(part: Formula) -> int:
            if part not in sizes:
                sizes[part] = 1 + sum(map(size, part.args))
            return sizes[part]

        result = self._expanded(formula, bound)
        if size(result) > MAX_NODES:
            raise InputError(f"with its definitions put in, a formula is past the limit of {MAX_NODES:,} parts")
        return result

    def _expanded(self, formula: Formula, bound: frozenset[str]) -> Formula:
        op, args = formula.op, formula.args
        if op in BINDERS:
            body = self._expanded(args[0], bound | {args[1].value})
            return Formula(op, (body, args[1], *(self._expanded(arg, bound) for arg in args[2:])))
        formula = formula.map(lambda arg: self._expanded(arg, bound))
        if op not in ("sym", "call") or formula.value not in self.definitions:
            return formula
        parameters, written, body = self.definitions[formula.value]
        if bool(parameters) != (op == "call") or (op == "sym" and formula.value in bound):
            return formula
        if not bound.isdisjoint(self.definitions):
            body = self._expanded(written, bound.union(parameters))
        return body.subs(dict(zip(parameters, formula.args, strict=True)))

    def folded(self, expression: Any, positive: Collection[str]) -> Any:
        """A SymPy expression with the defined integrals under their names again."""
        from pointnull_sym.formula.bridge import to_sympy

        for name, (parameters, _, body) in self.definitions.items():
            if body.op in ("Integral", "call"):
                head = Formula("call", tuple(map(sym, parameters)), name) if parameters else sym(name)
                expression = expression.xreplace({to_sympy(body, positive): to_sympy(head, positive)})
        return expression
