"""Reads the marked displays of a LaTeX manuscript as claims. The file is only read, and TeX is never run."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from itertools import compress, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex import is_side_condition
from pointnull_sym.formula.latex.definitions import Definition, Definitions, Expansion
from pointnull_sym.formula.latex.displays import Display, displays
from pointnull_sym.formula.latex.forms import Context
from pointnull_sym.formula.latex.layout import Signs, Statement, split, statements
from pointnull_sym.formula.latex.rules import Parsed, Rules, parse
from pointnull_sym.formula.latex.scanner import scan
from pointnull_sym.formula.latex.tex import Tex, Unreadable
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, sym

MAX_BYTES = 10_000_000


class Link(NamedTuple):
    """One relation of a marked chain."""

    line: int  # that its relation sign stands on
    claim: Formula  # with the definitions in place
    written: Formula  # with the defined names left as they are
    assumptions: tuple[Formula, ...]


class Problem(NamedTuple):
    line: int
    message: str


class Manuscript(NamedTuple):
    links: list[Link]
    errors: list[Problem]
    unmarked: int  # displays with no mark
    definitions: list[Link]  # as they were read


def read_manuscript(path: str | os.PathLike[str]) -> Manuscript:
    """The links of each display that follows `% check`, and an error for each mark that gives none."""
    try:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            source = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(source) > MAX_BYTES:
        raise InputError(f"{path} is longer than the limit of {MAX_BYTES:,} characters")
    if "\0" in source:
        raise InputError(f"{path} is not a UTF-8 text file")
    return _Reader(source).read()


class _Reader:
    def __init__(self, source: str) -> None:
        self.source, self.definitions = source, Definitions()
        self.readings: list[Link] = []
        self.line_starts = [0, *(found.end() for found in re.finditer("\n", source))]

    def line(self, at: int) -> int:
        return bisect_right(self.line_starts, at)

    def read(self) -> Manuscript:
        links: list[Link] = []
        errors, unmarked = [], 0
        for display in displays(self.source):
            try:
                if isinstance(display, Unreadable):
                    raise display
                unmarked += not display.mark
                links += list(self.marked(display)) if display.mark else []
            except Unreadable as error:
                errors.append(Problem(self.line(error.at), error.problem))
                if isinstance(display, Display) and display.mark == "define":
                    self.withdraw(display)
        return Manuscript(links, errors, unmarked, self.readings)

    def marked(self, display: Display) -> Iterator[Link]:
        end = display.conditions[-1].at if display.conditions else display.end
        signs = scan(display.macros.expanded(display.conditions, end), end)
        if display.mark == "function":
            for head in split(signs, "COMMA"):
                if not _is_call(head) or any(each.op != "sym" for each in _pattern(head)):
                    raise Unreadable(r"declare functions as in % function: f(x \mid \theta), g(x)", end)
                self.definitions.add(Definition(head[0].value, None, (), _pattern(head), arbitrary=True))
            return
        given = statements(signs)
        conditions = [parse(part, end) for each in given for part in (*each.parts, *each.conditions)]
        body = display.macros.expanded(display.body, display.end)
        if display.mark == "define":
            body = [each._replace(text="=") if each.text == r"\equiv" else each for each in body]
        found = statements(scan(body, display.end), one_equation=display.environment.startswith("multline"))
        if not found:
            raise Unreadable("the marked display is empty", display.end)
        for before, statement in pairwise(found if display.mark == "check" else ()):
            if before.stopped and not statement.conditions:
                first, later = (
                    self.definitions.written(_parsed(each.parts[0])).formula for each in (before, statement)
                )
                if is_side_condition(later, first) and later.symbols.isdisjoint(self.definitions.symbols):
                    advice = r"put \text{for} before a condition, or give a claim its own display"
                    raise Unreadable(
                        f"this row may be a condition or a claim; {advice}", statement.parts[0][0].start_pos or 0
                    )
        for statement in found:
            own = conditions + [_parsed(part) for part in statement.conditions]
            if display.mark == "define":
                yield from self.defined(statement, own)
            else:
                yield from self.checked([_parsed(part) for part in statement.parts], own)

    def checked(self, parts: list[Parsed], conditions: list[Parsed]) -> Iterator[Link]:
        """Bounds on symbols that follow a claim on its line, as in "..., x > 0", are its conditions."""
        expansion = Expansion(self.definitions)
        given = [(each.at, expansion.formula(each)) for each in conditions]
        for at, condition in given:
            if not condition.is_statement and not (condition.op == "sym" and at > parts[0].at):  # "for all x"
                raise Unreadable(f"the condition {condition!s} has no relation", at)
        assumed = [condition for _, condition in given if condition.is_statement]
        quantities = frozenset().union(*(each.quantities for each in conditions))
        groups = [
            list(zip(expanded, written, strict=True))
            for part in parts
            for expanded, written in zip(
                expansion.groups(part, quantities=quantities),
                self.definitions.written(part, quantities).groups,
                strict=True,
            )
        ]
        wholes = [all_of(link.claim for link, _ in group) for group in groups]
        bounds = [is_side_condition(whole, wholes[0]) for whole in wholes]
        assumed += compress(wholes, bounds)
        assumptions = tuple(conjuncts(all_of([*assumed, *expansion.assumed])))
        for group, bound in zip(groups, bounds, strict=True):
            for link, written in () if bound else group:
                if not link.claim.is_statement:
                    raise Unreadable("there is no relation here to check", link.at)
                yield Link(self.line(link.at), link.claim, written.claim, assumptions)

    def defined(self, statement: Statement, conditions: list[Parsed]) -> Iterator[Link]:
        """The first equality of a chain defines; any later links are claims."""
        pieces = [piece for part in statement.parts for piece in split(part, "COMMA") if piece]
        heads = [piece for piece in pieces if _head(piece)]
        if not _head(pieces[0] if pieces else []):
            at = (pieces[0][0].start_pos or 0) if pieces else len(self.source)
            raise Unreadable("a definition must start with a name, as in B = ... or f(x) = ...", at)
        aside = [part for part in statement.parts[1:] if not any(map(_head, split(part, "COMMA")))]
        if len(pieces) != len(heads) + sum(len(split(part, "COMMA")) for part in aside):
            raise Unreadable(r"put \quad or \text{for} before a definition's conditions", pieces[0][0].start_pos or 0)
        for sign in (sign for part in aside for sign in part if sign.type == "RELATION" and sign.value == "=="):
            raise Unreadable("a definition must start with a name, as in B = ... or f(x) = ...", sign.start_pos or 0)
        conditions = conditions + [_parsed(part) for part in aside]
        for piece in heads:
            head = _head(piece)
            right = piece[len(head) + 1 :]
            first, *later = split(right, "RELATION")
            body = parse(first, piece[-1].start_pos or 0)
            definition = Definition(head[0].value, body, tuple(conditions), _pattern(head), _is_square(head))
            self.definitions.add(definition)
            parameters = frozenset(each.value for each in definition.pattern if each.op == "sym")
            value = Expansion(self.definitions).meaning(definition, body.at, parameters)
            if value.is_statement:
                raise Unreadable("a definition must give a quantity", body.at)
            self.definitions.note_index(definition, value)
            name = head[0].value
            left = Formula("call", definition.pattern, name.plain) if _is_call(head) else sym(name.plain)
            left = left**2 if definition.squared else left
            written = Formula("==", (left, self.definitions.written(body).formula))
            given = tuple(self.definitions.written(each).formula for each in conditions)
            self.readings.append(Link(self.line(piece[len(head)].start_pos or 0), written, written, given))
            if later:
                yield from self.checked([_parsed(right)], conditions)

    def withdraw(self, display: Display) -> None:
        """A name whose definition failed must not pass for a free symbol, or true claims would be refuted."""
        breaks = (r"\\", r"\quad", r"\qquad", "=", r"\equiv", r"\coloneqq", r"\triangleq")
        runs = [(is_break, list(run)) for is_break, run in groupby(display.body, lambda each: each.text in breaks)]
        for (is_break, run), (_, following) in pairwise(runs):
            if not is_break and following[0].text in breaks[3:]:
                with suppress(Unreadable, StopIteration):
                    signs = scan(display.macros.expanded(_before_bracket(run), display.end), display.end)
                    self.definitions.add(Definition(next(s.value for s in signs if s.type == "NAME"), None))


def _before_bracket(items: list[Tex]) -> list[Tex]:
    return items[: next((place for place, each in enumerate(items) if each.text in ("(", r"\left")), len(items))]


def _parsed(signs: Signs) -> Parsed:
    return parse(signs, signs[-1].start_pos or 0)


def _head(signs: Signs) -> Signs:
    """The name, with its bracket if it has one, that the first equality defines."""
    left = split(signs, "RELATION")[0]
    shaped = [sign.type for sign in left] == ["NAME"] or _is_call(left) or _is_square(left)
    return left if shaped and len(left) < len(signs) and signs[len(left)].value == "==" else []


def _is_call(head: Signs) -> bool:
    return [sign.type for sign in head[:2]] == ["NAME", "OPEN"] and split(head[1:], "CLOSE") == [head[1:-1], []]


def _is_square(head: Signs) -> bool:
    return [sign.type for sign in head] == ["NAME", "UP", "LEFT", "NUMBER", "RIGHT"] and head[3].value == "2"


def _pattern(head: Signs) -> tuple[Formula, ...]:
    items = [item for part in split(head[2:-1], "COMMA") for item in split(part, "MID")] if _is_call(head) else []
    at = head[0].start_pos or 0
    pattern = tuple(Rules(parse(item, at), Context({})).formula for item in items)
    if len(set(pattern)) < len(pattern):
        raise Unreadable("a function's parameters must differ", at)
    return pattern
