"""The declarations of a derivation file, whose formulas arrive as text, numbers or SymPy expressions."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from unicodedata import normalize

from pointnull_sym.errors import InputError
from pointnull_sym.formula.declarations import Declarations, Definition, arbitrary_function
from pointnull_sym.formula.reader import read_statement, read_term
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.proofs import Goal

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
    if len(usable) < len(names) or (names[1:] and names[0] in FUNCTIONS and not FUNCTIONS[names[0]].overridable):
        raise InputError(f'{head!r} cannot be defined: write a new name, such as "B" or "M(k)"')
    for name in names:
        if name != (usual := normalize("NFKC", name)) and "ϖ" not in name:
            raise InputError(f"in a formula {name} is read as {usual}, so write {usual} here")
    return names[0], tuple(names[1:])


def with_distinct_names(goal: Goal) -> Goal:
    """The goal, unless a SymPy symbol such as \\theta stands beside the theta of a text as if it were another."""
    seen: dict[str, str] = {}
    for name in sorted(goal.symbols):
        plain = re.sub(r"[\\{}]", "", name if "ϖ" in name else normalize("NFKC", name))
        if seen.setdefault(plain, name) != name:
            raise InputError(f"{seen[plain]} and {name} may be one symbol or two; call the SymPy symbol {plain}")
    return goal


def declared(sources: list[Any]) -> list[Formula]:
    """The assumptions that SymPy's symbols carry, such as Symbol("n", positive=True)."""
    expressions = [each for each in sources if hasattr(each, "free_symbols")]
    if not expressions:
        return []
    from pointnull_sym.formula.bridge import assumptions_of

    return assumptions_of(expressions)


@dataclass(frozen=True)
class FileScope(Declarations):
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

    def defines(self, name: str) -> bool:
        return any(not each.arbitrary for each in self.definitions.get(name, ()))

    def with_function(self, name: str, *, cited: bool = False) -> FileScope:
        self._check_new(name := signature(f"{name}({name}_)")[0])
        introduced = {**self.introduced, name: object()} if cited else self.introduced
        return replace(self.defining(arbitrary_function(name, 1)), introduced=introduced)

    def definition(self, head: str, source: Any) -> Definition:
        """What its SymPy symbols were declared to be goes with it."""
        name, parameters = signature(head)
        self._check_new(name)
        body = self._whole(read_term(source, functions=self.arities), parameters)
        left = Formula("call", tuple(map(sym, parameters)), name) if parameters else sym(name)
        definition = Definition(left, body, tuple(declared([source])))
        self.defining(definition).expand(left)  # which refuses one that is circular or too large
        return definition

    def _check_new(self, name: str) -> None:
        if name in self.definitions:
            raise InputError(f"the name {name} is already in use")
        if name in self.names or any(name in each.symbols for each in self.given):
            raise InputError(f"{name} is a free symbol of an earlier assumption or definition; define it before them")

    def folded(self, expression: Any, positive: Collection[str]) -> Any:
        """A SymPy expression with the defined integrals under their names again."""
        from pointnull_sym.formula.bridge import to_sympy

        for head in (each.head for each in self if not each.arbitrary):
            if (body := self.expanded(head)).op in ("Integral", "call"):
                expression = expression.xreplace({to_sympy(body, positive): to_sympy(head, positive)})
        return expression
