"""The names and standing assumptions under which a derivation's formulas are read."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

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
    found = re.fullmatch(r"\s*([^\W\d]\w*)\s*(?:\(((?:\s*[^\W\d]\w*\s*,?)+)\))?\s*", head)
    names = tuple(re.findall(r"\w+", found[2] or "")) if found else ()
    if not found or len(set(names)) < len(names) or found[1] in ("pi", "oo") or (names and found[1] in FUNCTIONS):
        raise InputError(f'{head!r} cannot be defined: write a new name, such as "B" or "M(k)"')
    return found[1], names


@dataclass(frozen=True)
class Scope:
    arities: Mapping[str, int] = field(default_factory=dict)
    definitions: Mapping[str, tuple[tuple[str, ...], Formula]] = field(default_factory=dict)
    given: tuple[Formula, ...] = ()  # with the definitions in place

    def term(self, source: Any) -> Formula:
        return read_term(source, functions=self.arities)

    def statement(self, source: Any) -> Formula:
        return read_statement(source, functions=self.arities)

    def assuming(self, statements: list[Formula]) -> Scope:
        return replace(self, given=(*self.given, *map(self.expanded, statements)))

    def with_function(self, name: str) -> Scope:
        self._check_new(signature(f"{name}(u)")[0])
        return replace(self, arities={**self.arities, name: 1})

    def with_definition(self, head: str, body: Formula) -> Scope:
        name, parameters = signature(head)
        self._check_new(name)
        definitions = {**self.definitions, name: (parameters, self.expanded(body, frozenset(parameters)))}
        return replace(
            self, definitions=definitions, arities={**self.arities, **({name: len(parameters)} if parameters else {})}
        )

    def _check_new(self, name: str) -> None:
        used = [*self.given, *(body for parameters, body in self.definitions.values() if name not in parameters)]
        if name in self.arities or name in self.definitions or any(name in each.symbols for each in used):
            raise InputError(f"the name {name} is already in use")

    def expanded(self, formula: Formula, bound: frozenset[str] = frozenset()) -> Formula:
        """With each definition put in, as on paper: in Limit(B, n, oo), the n in B is the one that moves."""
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
        parameters, body = (
            self.definitions.get(formula.value, ((), formula)) if op in ("sym", "call") else ((), formula)
        )
        if body is formula or (op == "sym" and (parameters or formula.value in bound)):
            return formula
        return body.subs(dict(zip(parameters, formula.args, strict=True)))

    def folded(self, expression: Any, positive: Collection[str]) -> Any:
        """A SymPy expression with the defined integrals under their names again."""
        from pointnull_sym.formula.bridge import to_sympy

        for name, (parameters, body) in self.definitions.items():
            if body.op in ("Integral", "call"):
                head = Formula("call", tuple(map(sym, parameters)), name) if parameters else sym(name)
                expression = expression.xreplace({to_sympy(body, positive): to_sympy(head, positive)})
        return expression
