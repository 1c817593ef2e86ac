"""A chain in its place in the manuscript: its sides as read, and what is known of their names so far."""

import re
from collections.abc import Container
from dataclasses import dataclass

from pointnull_sym.formula.calculus import factors_of
from pointnull_sym.formula.latex.tex import spelled
from pointnull_sym.formula.tree import BINDERS, Formula, num
from pointnull_sym.manuscripts.context.cues import Cues
from pointnull_sym.manuscripts.context.facts import (
    Fact,
    Facts,
    Key,
    Position,
    has_error_term,
    is_name,
    key_of,
    moments_in,
)
from pointnull_sym.manuscripts.context.facts import Kind as FactKind
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.context.variables import (
    Variables,
    as_variable,
    is_constant,
    member_of,
    variables_of,
)
from pointnull_sym.manuscripts.reading.chains import Chain
from pointnull_sym.manuscripts.reading.glossary import Doubt, names_in
from pointnull_sym.manuscripts.reading.sides import read_sides
from pointnull_sym.manuscripts.reading.terms import Term, TermReader
from pointnull_sym.manuscripts.results import Site, Skipped

EQUALS = ("==", ":=", "=:", "required")


@dataclass
class ReadChain:
    """One chain. `conditions` are those that stand beside it, and `previous` is the equation before it."""

    chain: Chain
    sites: list[Site]
    position: Position  # of its links
    anchor: Position  # of what it defines or assumes
    cues: Cues
    reader: TermReader
    facts: Facts
    number: int  # of its first link
    used: Container[str] = ()  # the names in the formulas before it
    conditions: tuple[Fact, ...] = ()
    has_unread_case: bool = False
    previous: Fact | None = None
    variables: tuple[str, ...] = ()
    variable_doubts: tuple[Doubt, ...] = ()
    carried: Variables = ((), ())  # those of the proportion that the display before holds
    cited: frozenset[int] = frozenset()  # the chains from which it is said to be worked out
    equation: Fact | None = None  # what the chain comes to, for the next one

    def __post_init__(self) -> None:
        kinds = [sign.kind for sign in self.chain.signs]
        self.terms = read_sides(self.chain, self.reader)
        if "propto" in kinds:
            self.terms = self.with_member(self.terms)
        self.first_zero = next((at for at, each in enumerate(self.terms) if each.formula == num(0)), len(kinds))
        self.first_met: dict[Key, int] = {}
        for place, term in enumerate(self.terms):
            for name in names_in(term.formula) if term.formula is not None else ():
                self.first_met.setdefault(name, place)
        formulas = [term.formula for term in self.terms]
        self.has_constant = any(is_constant(each, formulas[0]) for each in formulas if each is not None)
        if "propto" in kinds or self.has_constant or self.has_normaliser:
            is_carried_on = self.chain.continued and self.carried[0]
            found_variables = (
                self.carried if is_carried_on else variables_of(formulas, self.cues, self.reader, self.has_law)
            )
            self.variables, self.variable_doubts = found_variables

    @property
    def has_normaliser(self) -> bool:
        """Whether a density is said to be 1/Z times something. Such a Z takes up constants from row to row."""
        head, second = (term.formula for term in self.terms[:2])
        if head is None or second is None or head.op != "call" or head.value not in self.reader.glossary.densities:
            return False
        names = (str(factor) for factor, _ in factors_of(second) if factor.op == "sym")
        return any(
            name in ("Z", "C", "c") and not self.facts.before("definition", name, self.position) for name in names
        )

    def with_member(self, terms: list[Term]) -> list[Term]:
        """In p(theta_j | ...) ∝ ... one entry is the variable, unless a sum or a definition hides it."""
        if (member := member_of(terms[0].formula, self.reader.glossary)) is None:
            return terms
        read = [None if each.formula is None else as_variable(each.formula, member) for each in terms]
        sides = [each for each in read if each is not None]
        names = names_in(*sides) - self.reader.glossary.densities.keys()
        hidden = [fact.body for name in names for fact in self.facts.before("definition", name, self.position)[:1]]
        hidden += (part for side in sides for part in side.walk() if part.op in BINDERS)
        if member.value in names_in(*hidden) or not names.isdisjoint(self.reader.glossary.unknowns):
            return terms
        return [term._replace(formula=formula) for term, formula in zip(terms, read, strict=True)]

    def has_law(self, name: str) -> bool:
        return any(
            each.position.section == self.position.section for each in self.facts.before("law", name, self.position)
        )

    def fact(self, kind: FactKind, statement: Formula, place: int, *doubts: Doubt, steps: tuple[int, ...] = ()) -> Fact:
        span = self.sites[place].sign
        tentative = f"line {span.line} is stated for a case that was not read" if self.has_unread_case else ""
        if kind == "definition" and has_error_term(statement.args[1]):
            tentative = f"line {span.line} is a model, whose parameters a hypothesis may fix"
        if kind == "definition" and (self.is_one_case(statement.args[0]) or self.is_special_case(statement.args[0])):
            tentative = f"line {span.line} is stated for one of several cases"
        is_case = self.is_special_case(statement.args[0]) if kind == "definition" else self.is_for_one_case(kind)
        fact = Fact(kind, statement, self.anchor, span, "", doubts, steps, tentative=tentative, is_case=is_case)
        return fact._replace(is_solution=bool(self.cited and (self.previous or self.cues.qualifiers.point)))

    def is_for_one_case(self, kind: FactKind) -> bool:
        cues = self.cues
        is_conditional = cues.mood == "case" or cues.is_consequence or self.chain.word == "if"
        is_chosen = kind == "value" and (cues.is_choice or cues.qualifiers.is_optimum)
        return is_chosen or (kind in ("bound", "value") and is_conditional)

    def is_one_case(self, head: Formula) -> bool:
        """Whether a function that already has a formula gets another, for some of its arguments."""
        is_restricted = head.op == "call" and any(each.statement.symbols & head.symbols for each in self.conditions)
        return is_restricted and bool(self.facts.before("definition", key_of(head), self.position))

    def is_special_case(self, head: Formula) -> bool:
        """Whether a name that already has a formula gets another, in a sentence that supposes a value."""
        place = self.position
        is_supposed = any(each.position.chain != place.chain for each in self.facts.supposed[place.clause])
        earlier = self.facts.before("definition", key_of(head), place)
        is_being_proved = place.part != -1 and all(each.claimed for each in earlier)
        return is_supposed and bool(earlier) and not is_being_proved

    def is_read(self, entries: list[Step | Skipped]) -> bool:
        unknowns = self.reader.glossary.unknowns
        return all(each.statement is not None and each.statement.symbols.isdisjoint(unknowns) for each in entries)

    @property
    def is_assumed(self) -> bool:
        if self.chain.lead == "condition":
            return True
        return not self.cues.qualifiers.is_aim and (self.chain.maths.is_inline or self.cues.mood in ("case", "assumed"))

    def is_range(self, place: int) -> bool:
        """As in i = 1, ..., n."""
        return bool(re.match(r" ?[0-9]+ ?,", spelled(self.chain.sides[place + 1].tokens)))

    def is_setting(self) -> bool:
        """As in a = b = 1."""
        *names, value = (term.formula for term in self.terms)
        are_symbols = all(each is not None and is_name(each) and each.op != "call" for each in names)
        return are_symbols and value is not None and is_number(value)

    def defines(self, head: Formula) -> bool:
        if head.op == "log" and is_name(head.args[0]) and (head.args[0].op == "call" or len(str(head.args[0])) > 1):
            return self.defines(head.args[0])
        unknown = self.reader.glossary.unknowns.get(head.value) if head.op == "sym" else None
        if not is_name(head) or (unknown and not unknown.is_name):
            return False
        earlier = self.facts.before("definition", key_of(head), self.position) if head.op == "call" else []
        is_general = self.terms[1].formula is not None and head.symbols <= self.terms[1].formula.symbols
        return not earlier or earlier[0].head == head or is_general or head.value in self.reader.glossary.densities

    def restates_cited(self, head: Formula) -> bool:
        """Whether it is a display for a name that a cited equation defines, and so gives that name no new meaning."""
        name = head.args[0] if head.op == "log" else head
        stated = self.facts.before("definition", key_of(name), self.position) if self.cues.cites == "only" else []
        is_cited = any(each.position.chain in self.cited and each.head == name for each in stated)
        return is_cited and self.previous is None and not self.chain.maths.is_inline

    def solves(self, head: Formula) -> bool:
        """Whether a name on the left is what the equation before was solved for, and so has no definition here."""
        previous = self.previous
        if self.cited:  # a numbered result is a formula for its letter, which the text goes on to use
            return False
        if previous is None or not head.symbols <= previous.statement.symbols or self.is_assumed or self.cues.explains:
            return False
        if self.chain.lead == "aside" and head.op == "sym" and head.value not in self.used:
            return False  # it explains a letter of the formula beside it
        return previous.kind == "constraint" or self.chain.lead == "arrow" or self.cues.is_solving

    def is_optimum(self, head: Formula) -> bool:
        """Whether a letter that is in use gets its best value, which is only one of its values."""
        is_plain = head.op == "sym" and not re.search("hat|_star", head.value)
        return self.cues.qualifiers.is_optimum and is_plain and head.value in self.used

    def introduces(self, head: Formula) -> bool:
        """Whether a name is new, and so is given no special value. In the prose that takes an "at" and a star."""
        if head.op != "sym" or head.value in self.used or self.chain.lead:
            return False
        return not self.chain.maths.is_inline or (head.value.endswith("_star") and self.cues.word == "at")

    def is_new(self, term: Formula, place: int) -> bool:
        """Whether a side is a name that nothing before it in its chain holds, and that has no definition."""
        if not is_name(term):
            return False
        left, right = (each.formula for each in self.terms[place : place + 2])
        other = left if term is right else right
        key = key_of(term)
        is_met = self.first_met.get(key, place) < place or (other is not None and key in names_in(other))
        is_met |= (
            term.op == "pow"
            and bool(self.facts.before("parameter", key, self.position))
            and (other is None or not moments_in(other))
        )
        return not is_met and not self.facts.before("definition", key, self.position)

    @property
    def is_reversible(self) -> bool:
        return self.chain.word == "iff" or self.cues.is_solving

    @property
    def is_claimed(self) -> bool:
        return self.cues.in_theorem and not self.is_assumed and not self.cues.explains


def is_number(term: Formula) -> bool:
    return all(part.op in ("num", "neg", "div", "mul", "pow") for part in term.walk()) and len(list(term.walk())) < 8
