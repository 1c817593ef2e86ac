"""Reads the marked displays of a LaTeX manuscript as claims. The files are only read, and TeX is never run."""

import os
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from pointnull_sym.formula.declarations import Declarations, Definition
from pointnull_sym.formula.latex import claims, definitions
from pointnull_sym.formula.latex.claims import Condition, parsed
from pointnull_sym.formula.latex.conventions import spelt_out
from pointnull_sym.formula.latex.displays import Display, displays
from pointnull_sym.formula.latex.forms import Context, located, size
from pointnull_sym.formula.latex.indices import check_members
from pointnull_sym.formula.latex.layout import Assertion, split, statements
from pointnull_sym.formula.latex.marks import SourceMark
from pointnull_sym.formula.latex.notation import Notation, notation_of
from pointnull_sym.formula.latex.rules import Located, Parsed, Rules, parse
from pointnull_sym.formula.latex.scanner import scan
from pointnull_sym.formula.latex.sources import Sources
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, node


class MarkedLink(NamedTuple):
    """One relation of a marked chain."""

    file: str
    line: int  # that its relation sign stands on
    claim: Formula  # with the definitions in place
    written: Formula  # with the defined names left as they are
    assumptions: tuple[Formula, ...]


class MarkedDefinition(NamedTuple):
    file: str
    line: int
    written: Formula
    assumptions: tuple[Formula, ...]


class Unread(NamedTuple):
    file: str
    line: int
    message: str


@dataclass
class Manuscript:
    entries: list[MarkedLink | MarkedDefinition | Unread]  # in the order of reading
    unmarked: int  # displays with no mark
    files: list[str]  # that were read

    @property
    def links(self) -> list[MarkedLink]:
        return [each for each in self.entries if isinstance(each, MarkedLink)]

    @property
    def definitions(self) -> list[MarkedDefinition]:
        return [each for each in self.entries if isinstance(each, MarkedDefinition)]

    @property
    def errors(self) -> list[Unread]:
        return [each for each in self.entries if isinstance(each, Unread)]


def read_manuscript(path: str | os.PathLike[str]) -> Manuscript:
    """The links of each display that follows `% check`, and an error for each mark that gives none."""
    sources = Sources(path)
    found = list(displays(sources))
    reader = _ManuscriptReader(sources, notation_of("\n".join(each.text for each in sources.files)))
    for display in found:
        reader.take(display)
    unmarked = sum(isinstance(each, Display) and each.mark is None for each in found)
    return Manuscript(reader.entries, unmarked, [each.name for each in sources.files])


class _ManuscriptReader:
    def __init__(self, sources: Sources, notation: Notation) -> None:
        self.sources, self.notation = sources, notation
        self.declarations = Declarations()
        self.cases: dict[Formula, list[Definition]] = {}  # of each left side that is in force
        self.in_this_display: set[Formula] = set()
        self.entries: list[MarkedLink | MarkedDefinition | Unread] = []

    def take(self, display: Display | Unreadable) -> None:
        """A display gives all its entries, or else one error."""
        count = len(self.entries)
        try:
            if isinstance(display, Unreadable):
                raise display
            if display.mark:
                with located(display.end):
                    self.read(display, display.mark)
        except Unreadable as error:
            self.entries[count:] = [Unread(*self.sources.place(error.at), error.problem)]
            if isinstance(display, Display) and display.mark and display.mark.word == "define":
                for definition in definitions.unread(display):
                    self.declarations = self.declarations.defining(definition)
                self.cases.clear()

    def read(self, display: Display, mark: SourceMark) -> None:
        end = mark.conditions[-1].at if mark.conditions else display.end
        signs = scan(display.macros.expanded(mark.conditions, end), end)
        if mark.word == "function":
            self.declarations = definitions.arbitrary_functions(signs, end, self.declarations)
            return
        given = statements(signs)
        assumed = [parse(part, end) for each in given for part in (*each.parts, *(c.signs for c in each.conditions))]
        body = display.macros.expanded(display.body, display.end)
        if mark.word == "define":
            body = [each._replace(text="=") if each.text == r"\equiv" else each for each in body]
        found = statements(scan(body, display.end), one_equation=display.environment.startswith("multline"))
        if not found:
            raise Unreadable("the marked display is empty", display.end)
        self.in_this_display.clear()
        if mark.word == "check":
            self.check_rows(found, self.context(assumed))
        for statement in found:
            conditions, context = claims.clauses_of(statement, self.context(assumed))
            marked = [condition for each in given for condition in self.assumed(each, context)]
            if mark.word == "define":
                self.define(statement, [*marked, *conditions], context)
            else:
                self.check([parsed(part) for part in statement.parts], marked, conditions, context)

    def context(self, assumed: list[Parsed]) -> Context:
        return claims.knowing(Context(self.declarations, quantities=self.notation.parameters), assumed)

    def assumed(self, statement: Assertion, context: Context) -> list[Condition]:
        """In a mark, the conditions after "for" are those of the claim too. Those after "if" are not."""
        stated = [each for part in statement.parts for each in claims.conditions_in(parsed(part), context)]
        conditions, _ = claims.clauses_of(statement, context)
        is_case = any(each.word in ("if", "when", "whenever") for each in statement.conditions)
        is_general = any(each.quantified for each in statement.conditions)
        if is_case or is_general:
            whole = all_of(each.statement for each in stated)
            whole = claims.assumption(whole, conditions, statement, self.declarations)
            stated = [Condition(stated[0].at, each) for each in conjuncts(whole)]
        return stated if is_case else [*stated, *(each._replace(defines=False) for each in conditions)]

    def check_rows(self, found: list[Assertion], context: Context) -> None:
        for before, statement in pairwise(found):
            if not statement.conditions:
                first, later = (Rules(parsed(each.parts[0]), context).formula for each in (before, statement))
                is_bound = claims.is_side_condition(later, first) and (before.stopped or first.op == "==")
                if is_bound and later.symbols.isdisjoint(self.declarations.definitions):
                    advice = r"put \text{for} before a condition, or give a claim its own display"
                    at = statement.parts[0][0].start_pos or 0
                    raise Unreadable(f"this row may be a condition or a claim; {advice}", at)

    def check(self, parts: list[Parsed], assumed: list[Condition], trailing: list[Condition], context: Context) -> None:
        """Bounds on symbols that follow a claim on its line, as in "..., x > 0", are its conditions."""
        context = claims.knowing(context, parts)
        first, *later = [group for part in parts for group in Rules(part, context).groups]
        for at, claim in (link for group in (first, *later) for link in group):
            if not claim.is_statement:
                raise Unreadable("there is no relation here to check", at)
        written, conditions, opening = list(first), [*assumed, *trailing], self.whole(first)
        has_equations = any(each.statement.op == "==" for each in conditions)  # from which a name's value may follow
        for group in later:
            as_written = all_of(link.claim for link in group)
            if claims.is_side_condition(self.whole(group), opening):
                conditions += [Condition(at, each) for at, bound in group for each in conjuncts(bound)]
            elif claims.may_qualify(as_written, opening, self.declarations) and not has_equations:
                advice = r"put \text{where} before a condition, or give a claim its own display"
                raise Unreadable(f"this may be a condition or a second claim; {advice}", group[0].at)
            else:
                written += group
        with located(written[0].at):
            claims.check_bound(written, conditions[len(assumed) :], self.declarations)
        links, assumptions, coincidences = claims.reading(written, conditions, context, self.notation)
        assumptions += coincidences
        self.entries += [MarkedLink(*self.sources.place(at), claim, shown, assumptions) for at, claim, shown in links]

    def whole(self, links: list[Located]) -> Formula:
        with located(links[0].at):
            return self.declarations.expanded(all_of(link.claim for link in links))

    def define(self, statement: Assertion, conditions: list[Condition], context: Context) -> None:
        equations, beside = definitions.equations(statement)
        context = claims.knowing(context, [parsed(part) for part in beside])
        conditions = conditions + [each for part in beside for each in claims.conditions_in(parsed(part), context)]
        parameters = {each for equation in equations for each in equation.head.args}
        for condition in list(conditions):
            named = claims.naming(condition.statement, self.declarations) if condition.defines else None
            if named and named.head not in parameters:
                conditions.remove(condition)
                self.add(named, condition.at, conditions, context)
        for head, at, right in equations:
            first, *later = split(right, "RELATION")
            itself = self.declarations.defining(Definition(head, head, arbitrary=True))  # so that a recursion is seen
            with located(at, f"in the definition of {Definition(head, None).name}: "):
                body = Rules(parse(first, at), replace(context, declarations=itself)).formula
            self.add(Definition(head, body, tuple(each.statement for each in conditions)), at, conditions, context)
            if later:
                self.check([parsed(right)], conditions, [], replace(context, declarations=self.declarations))

    def add(self, definition: Definition, at: int, conditions: list[Condition], context: Context) -> None:
        """A second definition of a left side is a new meaning for it, unless it is another case of the first."""
        head, body = definition.head, definition.body
        assert body is not None
        if body.is_statement:
            raise Unreadable("a definition must give a quantity", at)
        earlier = self.cases.get(head, [])
        is_case = bool(earlier) and all(definitions.are_exclusive(each, definition) for each in earlier)
        if head in self.in_this_display and not is_case:
            if not (definition.conditions and all(each.conditions != definition.conditions for each in earlier)):
                raise Unreadable(f"{head!s} is defined twice in this display; give each case its own condition", at)
            is_case = True
        self.cases[head] = [*earlier, definition] if is_case else [definition]
        self.in_this_display.add(head)
        merged = definitions.by_cases(self.cases[head])
        events = frozenset(each for each in merged.arguments if each.op != "sym")
        declarations = self.declarations.defining(merged._replace(labels=events))
        with located(at, f"in the definition of {definition.name}: "):
            claims.check_written(
                [Located(at, body)], conditions, replace(context, declarations=declarations), self.notation
            )
            value, needed = declarations.expand(head)
            size(value)
            value = spelt_out(value, needed)
            check_members(value, (), declarations)
            given = tuple(
                claims.shown(each, spelt_out(declarations.expanded(each), ())) for each in definition.conditions
            )
        self.declarations = self.declarations.defining(definitions.with_labels(merged, value))
        self.entries.append(
            MarkedDefinition(*self.sources.place(at), node("==", head, claims.shown(body, value)), given)
        )
