"""A named claim as its author writes it: assumptions, then one relation and one reason a line."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import RELATIONS, Formula, node
from pointnull_sym.proof.kernel.theorem import Functions, Goal, Witness, extended
from pointnull_sym.proof.scope import Scope, several, signature


class Place(NamedTuple):
    file: str
    line: int


@contextmanager
def caller() -> Iterator[Place]:
    """The line of the derivation file that called the method in which this is used. Input errors point to it."""
    frame = sys._getframe(3)
    place = Place(frame.f_code.co_filename, frame.f_lineno)
    try:
        yield place
    except InputError as error:
        raise InputError(f"{place.file}:{place.line}: {error}") from None


class Use(NamedTuple):
    """An earlier result, at particular values and functions, which are read where it is used."""

    claim: Claim
    values: Mapping[str, Any]


class Hints(NamedTuple):
    uses: tuple[tuple[Claim, Witness, Functions], ...] = ()
    cases: tuple[Formula, ...] = ()
    substitution: Formula | None = None  # Sup(old variable, (new variable, from, to))


class Line(NamedTuple):
    statement: Formula  # as written
    reason: str
    hints: Hints
    place: Place
    linked: bool  # a link of a chain, rather than a fact that later lines may use


def read_values(scope: Scope, values: Mapping[str, Any]) -> tuple[Witness, Functions]:
    """Numbers for symbols, and formulas for functions, whose keys read "f(u)", or just "f" for a formula in u."""
    numbers, functions = {}, {}
    for head, source in values.items():
        name, parameters = signature(head)
        if parameters or name in scope.arities:
            functions[name] = parameters or ("u",), scope.expanded(scope.term(source), frozenset(parameters or "u"))
        else:
            numbers[name] = scope.expanded(scope.term(source))
    return numbers, functions


def read_hints(scope: Scope, using: Any = (), cases: Any = (), substitute: Any = None) -> Hints:
    uses = []
    for use in [using] if isinstance(using, Use) else several(using):
        if not isinstance(use, Claim | Use):
            raise InputError(f"`using` takes earlier claims, not {use!r}")
        claim, values = use if isinstance(use, Use) else (use, {})
        if claim.kind == "erratum":
            raise InputError(f"{claim.id} is an erratum, so nothing can rest on it")
        heads = {f"{name}(u)" if name in claim.scope.arities else name: value for name, value in values.items()}
        uses.append((claim, *read_values(scope, heads)))
    if substitute is not None and (isinstance(substitute, str) or len(substitute) != 4):
        raise InputError(
            "`substitute` takes the old variable in terms of the new, the new one, and its range, "
            'as in ("exp(u)", "u", "-oo", "oo")'
        )
    path = None if substitute is None else scope.expanded(node("Sup", *map(scope.term, substitute)))
    return Hints(tuple(uses), tuple(scope.expanded(scope.statement(case)) for case in several(cases)), path)


@dataclass(eq=False)
class Claim:
    """Made by a Derivation's `claim`, `erratum` or `cite`. `have`, `start` and `step` add lines, and can be chained."""

    id: str
    title: str
    scope: Scope
    place: Place
    given: list[Formula]  # as written, beyond the standing assumptions
    stated: Formula | None
    hints: Hints = field(default_factory=Hints)
    kind: str = "claim"  # or erratum, or lemma
    lines: list[Line] = field(default_factory=list)
    correction: Claim | None = None
    suggestion: tuple[Witness, Functions] | None = None
    source: str = ""  # of a cited lemma
    introduces: tuple[str, ...] = ()
    _last: Formula | None = None

    def at(self, **values: Any) -> Use:
        """This result for particular values, such as `k="eps"`, or functions of u, such as `f="phi(u)"`."""
        with caller():
            goal = self.goal()
            known = goal.claim.symbols.union(self.scope.arities, *(each.symbols for each in goal.given))
            if strangers := sorted(values.keys() - known):
                raise InputError(f"{self.id} has no symbol {strangers[0]}")
        return Use(self, values)

    def have(self, statement: Any, reason: str = "", **hints: Any) -> Claim:
        """A fact that later lines may use. The hints are `using`, `cases` and `substitute`."""
        with caller() as place:
            self.lines.append(
                Line(self.scope.statement(statement), reason, read_hints(self.scope, **hints), place, False)
            )
        return self

    def start(self, term: Any) -> Claim:
        """Begin a chain."""
        with caller():
            self._last = self.scope.term(term)
        return self

    def step(self, relation: str, term: Any, reason: str = "", **hints: Any) -> Claim:
        """The chain's next link, with the same hints as `have`."""
        with caller() as place:
            relation = "==" if relation == "=" else relation
            if relation not in RELATIONS or self._last is None:
                raise InputError(f"a step needs a chain that was started, and one of {' '.join(RELATIONS)}")
            link = node(relation, self._last, self.scope.term(term))
            self.lines.append(Line(link, reason, read_hints(self.scope, **hints), place, True))
            self._last = link.args[1]
        return self

    @property
    def statement(self) -> Formula:
        """As written. By default, what its last chain shows from end to end."""
        if self.stated is not None:
            return self.stated
        links: list[Formula] = []
        for line in self.lines:
            if line.linked:
                links = (
                    [*links, line.statement]
                    if links and links[-1].args[1] == line.statement.args[0]
                    else [line.statement]
                )
        relations = {link.op for link in links} - {"=="}
        for overall, allowed in (("==", ""), ("<=", "<="), ("<", "< <="), (">=", ">="), (">", "> >="), ("!=", "!=")):
            if links and relations <= set(allowed.split()):
                return node(overall, links[0].args[0], links[-1].args[1])
        problem = "its chain both rises and falls" if links else "it has neither a statement nor a chain"
        raise InputError(f"{self.place.file}:{self.place.line}: {self.id} claims nothing: {problem}")

    def goal(self, statement: Formula | None = None) -> Goal:
        given = extended((), *self.scope.assuming(self.given).given)
        return Goal(given, self.scope.expanded(self.statement if statement is None else statement))

    def needs(self) -> list[Claim]:
        """The earlier results that it uses."""
        return list(
            dict.fromkeys(use[0] for hints in (self.hints, *(line.hints for line in self.lines)) for use in hints.uses)
        )
