"""A named claim as its author writes it: assumptions, then one relation and one reason a line."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import RELATIONS, Formula, node
from pointnull_sym.kernel.proofs import Functions, Goal, Witness, extended
from pointnull_sym.language import as_stated, constants_of, to_core
from pointnull_sym.language.namesakes import check_namesakes, check_refutable
from pointnull_sym.proof.scope import FileScope, declared, several, signature, with_distinct_names


class Place(NamedTuple):
    file: str
    line: int


class Mistake(InputError):
    """An error whose message starts with its file and line."""


def mistake(place: Place, problem: object) -> Mistake:
    return problem if isinstance(problem, Mistake) else Mistake(f"{place.file}:{place.line}: {problem}")


@contextmanager
def caller() -> Iterator[Place]:
    """The line of the derivation file that called the method in which this is used. Input errors point to it."""
    frame = sys._getframe(3)
    place = Place(frame.f_code.co_filename, frame.f_lineno)
    try:
        yield place
    except InputError as error:
        raise mistake(place, error) from None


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


def read_values(scope: FileScope, values: Mapping[str, Any]) -> tuple[Witness, Functions]:
    """Numbers for symbols, and formulas for functions, whose keys read "f(u)", or just "f" for a formula in u."""
    if not isinstance(values, Mapping):
        raise InputError(f'values are given as a dict, such as {{"n": 10}}, not as {values!r}')
    numbers, functions = {}, {}
    for head, source in values.items():
        name, parameters = signature(head)
        if parameters or name in scope.arities:
            functions[name] = parameters or ("u",), scope.expanded(scope.term(source), frozenset(parameters or "u"))
        else:
            numbers[name] = scope.expanded(scope.term(source))
    return numbers, functions


def read_hints(scope: FileScope, using: Any = (), cases: Any = (), substitute: Any = None, **others: Any) -> Hints:
    for name in others:
        advice = "assumptions belong to the claim" if name == "given" else "the hints are using, cases and substitute"
        raise InputError(f"there is no hint called {name}: {advice}")
    uses = []
    for use in [using] if isinstance(using, Use) else several(using):
        if not isinstance(use, Claim | Use):
            raise InputError(f"`using` takes what an earlier `claim` or `cite` returned, not {use!r}")
        claim, values = use if isinstance(use, Use) else (use, {})
        if claim.kind == "erratum":
            raise InputError(f"{claim.id} is an erratum, so nothing can rest on it")
        for name in claim.cited_functions():
            if scope.introduced.get(name) is not claim.scope.introduced[name]:
                raise InputError(
                    f"{claim.id} is about a lemma's function {name}, so it holds only in that lemma's section"
                )
        heads = {f"{name}(u)" if name in claim.scope.arities else name: value for name, value in values.items()}
        uses.append((claim, *read_values(scope, heads)))
    if substitute is not None and (not isinstance(substitute, list | tuple) or len(substitute) != 4):
        raise InputError(
            "`substitute` takes the old variable in terms of the new, the new one, and its range, "
            'as in ("exp(u)", "u", "-oo", "oo")'
        )
    path = None if substitute is None else node("Sup", *map(scope.term, substitute))
    if path is not None and path.args[1].op != "sym":
        raise InputError(f"the second part of `substitute` is the new variable, not {path.args[1]!s}")
    path = None if path is None else scope.expanded(path)
    return Hints(tuple(uses), tuple(scope.expanded(scope.statement(case)) for case in several(cases)), path)


def _names(formula: Formula) -> set[str]:
    """Its free symbols, its sequences and its arbitrary functions."""
    return {*formula.symbols, *Goal((), formula).calls}


@dataclass(eq=False, repr=False)
class Claim:
    """Made by a Derivation's `claim`, `erratum` or `cite`. `have`, `start` and `step` add lines, and can be chained."""

    id: str
    title: str
    scope: FileScope
    place: Place
    given: list[Formula]  # as written, beyond the standing assumptions
    stated: Formula | None
    latest: Callable[[], FileScope]  # what its derivation has declared by now
    hints: Hints = field(default_factory=Hints)
    kind: str = "claim"  # or erratum, or lemma
    lines: list[Line] = field(default_factory=list)
    correction: Claim | None = None
    suggestion: tuple[Witness, Functions] | None = None
    example: tuple[Witness, Functions] = field(default_factory=lambda: ({}, {}))  # that may meet its assumptions
    source: str = ""  # of a cited lemma
    introduces: tuple[str, ...] = ()
    sources: list[Any] = field(default_factory=list)  # its formulas as they arrived, for what SymPy's symbols carry
    _last: Formula | None = None

    def __repr__(self) -> str:
        return f"<{self.kind} {self.id}>"

    def at(self, **values: Any) -> Use:
        """This result for particular values, such as `k="eps"`, or functions of u, such as `f="phi(u)"`."""
        with caller():
            goal = self.goal()
            for name in sorted(values.keys() - {*goal.symbols, *goal.calls}):
                advice = ": it is defined, so give values to the symbols in it" if self.scope.defines(name) else ""
                raise InputError(f"{self.id} has no symbol {name}{advice}")
        return Use(self, values)

    def have(self, statement: Any, reason: str = "", **hints: Any) -> Claim:
        """A fact that later lines may use. The hints are `using`, `cases` and `substitute`."""
        with caller() as place:
            self._add(self.scope.statement(statement), reason, hints, place, linked=False)
            self._assume_in_line(statement)
        return self

    def start(self, term: Any) -> Claim:
        """Begin a chain."""
        with caller():
            self._last = self.scope.term(term)
            self._assume_in_line(term)
        return self

    def step(self, relation: str, term: Any, reason: str = "", **hints: Any) -> Claim:
        """The chain's next link, with the same hints as `have`."""
        with caller() as place:
            relation = "==" if relation == "=" else relation
            if self._last is None:
                raise InputError("a chain needs its first term before a step: call .start(...)")
            if not isinstance(relation, str) or relation not in RELATIONS:
                raise InputError(f"a step starts with its relation, one of {' '.join(RELATIONS)}")
            link = node(relation, self._last, self.scope.term(term))
            self._add(link, reason, hints, place, linked=True)
            self._last = link.args[1]
            self._assume_in_line(term)
        return self

    def assume_declared(self, *sources: Any) -> None:
        """What the SymPy symbols of its statement and assumptions are declared to be is assumed."""
        self.sources += sources
        self.given = list(dict.fromkeys([*declared(self.sources), *self.given]))

    def _assume_in_line(self, source: Any) -> None:
        self.sources.append(source)
        self.given = list(dict.fromkeys([*self._harmless(declared(self.sources)), *self.given]))

    def _harmless(self, conditions: list[Formula]) -> list[Formula]:
        """Those that a line may add: a proof must not narrow the claim that was stated."""
        if self.stated is None or not conditions:
            return conditions
        relating = (names for names in map(_names, self.scope.assuming(self.given).given) if len(names) > 1)
        tied = _names(self.scope.expanded(self.stated)).union(*relating)
        return [each for each in conditions if _names(each).isdisjoint(tied)]

    def _add(self, statement: Formula, reason: str, hints: dict[str, Any], place: Place, *, linked: bool) -> None:
        if self.kind == "lemma":
            raise InputError("a cited lemma is not checked, so it has no steps")
        if not isinstance(reason, str):
            raise InputError(f"a reason is text; to use an earlier result write using=..., not {reason!r}")
        for name in sorted(statement.symbols & self.latest().definitions.keys() - self.scope.definitions.keys()):
            raise InputError(f"{name} was defined after the claim {self.id} was begun; define it before")
        self.lines.append(Line(statement, reason, read_hints(self.scope, **hints), place, linked))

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
        if sum(link.op == "!=" for link in links) > 1:
            raise mistake(self.place, f"{self.id} claims nothing: after two steps with !=, its ends may be equal")
        for overall, allowed in (("==", ""), ("<=", "<="), ("<", "< <="), (">=", ">="), (">", "> >="), ("!=", "!=")):
            if links and relations <= set(allowed.split()):
                return node(overall, links[0].args[0], links[-1].args[1])
        problem = "its chain both rises and falls" if links else "it has no statement after its title, and no chain"
        raise mistake(self.place, f"{self.id} claims nothing: {problem}")

    def goal(self) -> Goal:
        return self.goals([])[0]

    def goals(self, statements: list[Formula]) -> list[Goal]:
        """Its own goal, and then these under its assumptions, which include the conditions of its definitions."""
        given, claim = self._stated(statements)
        goals = [Goal(given, each) for each in (claim, *map(self.scope.expanded, statements))]
        for goal in goals:
            check_namesakes(goal)
        return list(map(to_core, goals))

    def check_refutable(self, statement: Formula) -> None:
        """That a counterexample to its statement, or to a line, is one to what the author meant."""
        check_refutable(Goal(self._stated([]).given, self.scope.expanded(statement)))

    def constants(self) -> list[Formula]:
        """The names that its moments take to be constants."""
        return constants_of(self._stated([]))

    def _stated(self, statements: list[Formula]) -> Goal:
        of_lines = self._harmless([each for line in self.lines for each in self.scope.conditions(line.statement)])
        assumed = self.scope.assuming(self.given)
        assumed.check_calls([self.statement, *statements])
        given = extended((), *assumed.given, *self.scope.conditions(self.statement), *of_lines)
        return as_stated(with_distinct_names(Goal(given, self.scope.expanded(self.statement))))

    def cited_functions(self) -> set[str]:
        """Those in its statement or assumptions that a lemma introduced, and that are therefore not arbitrary."""
        return set(self.scope.introduced).intersection(self.goal().calls) if self.scope.introduced else set()

    def needs(self) -> list[Claim]:
        """The earlier results that it uses."""
        return list(
            dict.fromkeys(use[0] for hints in (self.hints, *(line.hints for line in self.lines)) for use in hints.uses)
        )
