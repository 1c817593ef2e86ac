"""Goes through a manuscript's chains in order, and sorts their relations into definitions, premises and claims."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pointnull_sym.formula.calculus import factors_of
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.tex import Tex, spelled, tokens
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, conjuncts, infinity, node, num, sym
from pointnull_sym.manuscripts.context.cues import Cues
from pointnull_sym.manuscripts.context.factors import is_data, law_of_density
from pointnull_sym.manuscripts.context.facts import Fact, Facts, Key, Position, has_error_term, is_name, key_of
from pointnull_sym.manuscripts.context.facts import Kind as FactKind
from pointnull_sym.manuscripts.context.steps import PLUS_OR_MINUS, Role, Step
from pointnull_sym.manuscripts.context.variables import (
    Variables,
    as_variable,
    is_constant,
    kernel,
    member_of,
    variables_of,
    without_constant,
)
from pointnull_sym.manuscripts.reading.applications import as_event
from pointnull_sym.manuscripts.reading.chains import Chain
from pointnull_sym.manuscripts.reading.entries import stems
from pointnull_sym.manuscripts.reading.glossary import Doubt, names_in
from pointnull_sym.manuscripts.reading.signs import STAND_IN
from pointnull_sym.manuscripts.reading.terms import Term, TermReader
from pointnull_sym.manuscripts.reading.typography import closing
from pointnull_sym.manuscripts.results import Kind, Site, Skipped

_NOT_READ = {
    "order": "it is a statement of order or of convergence",
    "set": "it is a statement about sets or independence",
    "to": "it is a statement of convergence, or a mapping",
    "approx": "it is an approximation with no stated accuracy",
}
_SCALED = re.compile(  # the scaled inverse chi-squared law is an inverse gamma law
    r"(?:\\[a-z]+ ?\{ ?)?(?:[Ss]caled[- ])?[Ii]nv(?:erse)?[-} ]+\\chi ?\^\{?2\}? ?\(([^,]+),([^,]+)\)"
)
_LOCATED = re.compile(r"(?:t|\\(?:mathrm|text) ?\{t\}) ?_ ?(\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-z]+|\w) ?\((.*,.*)\)")
_CONSTANT_FACTOR = re.compile(r"[cCK](_[0-9])?(_form\d)?|[Cc]onst(ant)?")
_BOLD_PARAMETER = re.compile("[a-z]{2,}bf")
_EQUALS = ("==", ":=", "=:", "required")
_ORDERS = ("<", "<=", ">", ">=", "!=")


@dataclass
class ChainReader:
    """One chain. `conditions` are those that stand beside it, and `previous` is the equation before it."""

    chain: Chain
    sites: list[Site]
    position: Position  # of its links
    anchor: Position  # of what it defines or assumes
    cues: Cues
    reader: TermReader
    facts: Facts
    number: int  # of its first link
    conditions: tuple[Fact, ...] = ()
    has_unread_case: bool = False
    previous: Fact | None = None
    variables: tuple[str, ...] = ()
    variable_doubts: tuple[Doubt, ...] = ()
    carried: Variables = ((), ())  # those of the proportion that the display before holds
    equation: Fact | None = None  # what the chain comes to, for the next one

    def entries(self) -> list[Step | Skipped]:
        kinds = [sign.kind for sign in self.chain.signs]
        self.tilde = kinds.index("~") if "~" in kinds else len(kinds)
        if self.chain.lead == "label":
            self.hypothesis()
            return [Skipped(site, "premise") for site in self.sites]
        self.terms = self.with_member(self.read_sides()) if "propto" in kinds else self.read_sides()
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
        found = [self.entry(place) for place in range(len(kinds))]
        self.record(found)
        return found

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

    def hypothesis(self) -> None:
        """A label such as H_0: gives a parameter a value or a law, under that hypothesis alone."""
        label = self.reader.read(self.chain.label).formula
        if label is None or as_event(label) != label or label.op != "sym" or len(self.chain.signs) != 1:
            return
        (subject, *_), (value, doubts, _) = self.read_sides()
        if subject is None or value is None or value.is_statement:
            return
        if self.chain.signs[0].kind == "==" and is_name(subject) and subject.op != "call":
            subject, value = (subject.args[0], node("sqrt", value)) if subject.op == "pow" else (subject, value)
            self.facts.add(
                self.fact("hypothesis", Formula("~", (subject, Formula("law", (value,), "Point"), label)), 0)
            )
        elif subject.op == "E" and value.op == "law":
            statement = Formula("~", (subject.args[0], value, label, *subject.args[1:]))
            self.facts.add(self.fact("hypothesis", statement, 0, *doubts))

    def read_sides(self) -> list[Term]:
        terms: list[Term] = []
        variable = None
        for place, side in enumerate(self.chain.sides):
            is_law = self.tilde < place and (place == self.tilde + 1 or self.chain.signs[place - 1].kind == "==")
            is_subject = place == self.tilde == 0
            items = (
                _as_moment(side.tokens) if is_subject else _as_law(side.tokens) if is_law else _with_signs(side.tokens)
            )
            terms.append(self.reader.read(items, variable, is_law=is_law))
            for part in terms[-1].formula.walk() if terms[-1].formula is not None else ():
                variable = part.variable if part.op == "Integral" else variable
        return terms

    def fact(self, kind: FactKind, statement: Formula, place: int, *doubts: Doubt, steps: tuple[int, ...] = ()) -> Fact:
        span = self.sites[place].sign
        tentative = f"line {span.line} is stated for a case that was not read" if self.has_unread_case else ""
        if kind == "definition" and has_error_term(statement.args[1]):
            tentative = f"line {span.line} is a model, whose parameters a hypothesis may fix"
        if kind == "definition" and self.is_one_case(statement.args[0]):
            tentative = f"line {span.line} is stated for one of several cases"
        is_case = kind in ("bound", "value") and (self.cues.mood == "case" or self.chain.word == "if")
        return Fact(kind, statement, self.anchor, span, "", doubts, steps, tentative=tentative, is_case=is_case)

    def is_one_case(self, head: Formula) -> bool:
        """Whether a function that already has a formula gets another, for some of its arguments."""
        is_restricted = head.op == "call" and any(each.statement.symbols & head.symbols for each in self.conditions)
        return is_restricted and bool(self.facts.before("definition", key_of(head), self.position))

    def is_read(self, entries: list[Step | Skipped]) -> bool:
        unknowns = self.reader.glossary.unknowns
        return all(each.statement is not None and each.statement.symbols.isdisjoint(unknowns) for each in entries)

    def entry(self, place: int) -> Step | Skipped:
        kind, site = self.chain.signs[place].kind, self.sites[place]
        left, right = self.terms[place : place + 2]
        if kind == "~":
            return self.law(place)
        if kind in ("in", "notin") or self.is_bound(place) or self.is_range(place):
            return self.premise(place)
        if kind == "set" and left.formula is not None and right.formula is not None and self.is_assumed:
            if "perp" in spelled(self.chain.maths.body):
                self.facts.add(self.fact("independence", Formula("Independent", (left.formula, right.formula)), place))
            return Skipped(site, "premise")
        if kind in ("order", "set", "to", "up", "down"):
            return Skipped(site, "unread", _NOT_READ.get(kind, _NOT_READ["to"]))
        if left.formula is None or right.formula is None or left.formula.is_statement or right.formula.is_statement:
            return Skipped(site, "unread", left.problem or right.problem or "a side is a statement")
        if "law" in (left.formula.op, right.formula.op) and left.formula.value != right.formula.value:
            return Skipped(site, "unread", "its sides are not distributions of one family")
        return self.link(place, left.formula, right.formula)

    @property
    def is_assumed(self) -> bool:
        return self.chain.lead == "condition" or self.chain.maths.is_inline or self.cues.mood in ("case", "assumed")

    def is_bound(self, place: int) -> bool:
        """An inequality that only says which values a symbol takes."""
        kinds = [sign.kind for sign in self.chain.signs]
        if kinds[place] not in _ORDERS or not set(kinds[:place]) <= {*_ORDERS}:
            return False
        sides = [term.formula for term in self.terms[place : place + 2]]
        if all(each is not None and not names_in(each) for each in sides):
            return False
        if self.is_assumed or self.chain.lead == "aside":
            return True
        is_free = [
            each is not None and each.op == "sym" and not self.facts.before("definition", each.value, self.position)
            for each in sides
        ]
        return any(is_free) and all(
            each is None or not any(part.op in ("E", "Var", "P") for part in each.walk()) for each in sides
        )

    def is_range(self, place: int) -> bool:
        """As in i = 1, ..., n."""
        return bool(re.match(r" ?[0-9]+ ?,", spelled(self.chain.sides[place + 1].tokens)))

    def premise(self, place: int) -> Skipped:
        left, right = self.chain.sides[place : place + 2]
        sign = {"in": r"\in", "notin": r"\notin", "==": "=", "!=": r"\ne"}.get(
            kind := self.chain.signs[place].kind, kind
        )
        values = re.sub(r"\\mathbb ?\{? ?N\}?\s*$", r"\\mathbb{N}^+", spelled(right.tokens))
        subject = re.sub(r"_\{?1\}? ?,.*\\dots.*", "_i", spelled(left.tokens))
        statement = self.reader.read(list(tokens(f"{subject} {sign} {values}"))).formula
        if statement is None or not statement.is_statement or statement.symbols & self.reader.glossary.unknowns.keys():
            return Skipped(self.sites[place], "premise")
        for each in conjuncts(statement):
            # What lies outside a set is another case, and the first of a list of values is only one of them.
            if each.op not in ("Defined", "Not") and names_in(each) and not (kind == each.op == "=="):
                self.facts.add(self.fact("bound", each, place))
        return Skipped(self.sites[place], "premise", statement=statement)

    def law(self, place: int) -> Step | Skipped:
        subject, (law, doubts, problem) = self.terms[0].formula, self.terms[place + 1]
        if place and subject is not None:  # as in Z = (X - m)/s ~ N(0, 1)
            is_equated = all(sign.kind in _EQUALS for sign in self.chain.signs[:place])
            subject = node("E", subject) if is_equated else None
        if subject is None or subject.op != "E" or law is None or law.op != "law":
            if subject is not None:
                self.facts.add(self.fact("unread", subject.args[0] if subject.op == "E" else subject, place))
            if subject is not None and subject.op == "E" and not any(is_data(str(each)) for each in subject.args[1:]):
                self.facts.add(self.fact("unread law", subject.args[0], place))
            reason = problem or "this distribution is not known"
            return (
                Skipped(self.sites[place], "premise")
                if self.is_assumed
                else Skipped(self.sites[place], "unread", reason)
            )
        variable, *given = subject.args
        if _BOLD_PARAMETER.fullmatch(str(variable)) and not any(
            re.search("bf|^[A-Z][a-z]", each) for each in law.symbols
        ):
            variable = sym(variable.value[:-2])  # some authors write a parameter in bold where it is random
        statement = Formula("~", (variable, law, *given))
        self.facts.add(self.fact("law", statement, place, *doubts))
        last = self.terms[place].formula if place else None
        return self.step(place, "~", variable if last is None else last, law, "first", "premise")._replace(
            written=statement
        )

    def link(self, place: int, left: Formula, right: Formula) -> Step | Skipped:
        kind, site = self.chain.signs[place].kind, self.sites[place]
        if infinity(right) and names_in(left) & self.reader.glossary.densities.keys():
            return Skipped(site, "unread", "abstract densities are taken to be proper, which is in question here")
        relation = "==" if kind in _EQUALS else kind
        if self.has_constant and relation == "==":
            relation, left, right = "shift", without_constant(left), without_constant(right)
        if relation in ("shift", "propto") and not self.variables:
            return Skipped(site, "unread", "it is not clear in which variable this is a proportion")
        is_first = place == 0 and not self.chain.continued
        if not names_in(left, right):
            return self.step(place, relation, left, right, "later")
        if kind in (":=", "=:", "required"):
            return Skipped(site, "premise" if kind == "required" else "definition", statement=node("==", left, right))
        if relation == "==" and (slope := _as_antiderivative(left, right)):
            return self.step(place, relation, *slope, "later")
        if not is_first and relation == "==" and self.is_setting():
            return Skipped(site, "definition", statement=node("==", left, right))
        was_set = is_first and self.previous is not None and num(0) in self.previous.statement.args
        if left == num(0) and relation == "==" and not was_set:  # it is set to zero, to be solved
            return self.step(place, relation, left, right, "first", "premise")
        if not is_first and relation == "==" and (proportion := self.with_new_constant(place, left, right)):
            return proportion
        if not is_first and relation == "propto" and {*stems(left), *stems(right)} & {*self.variables}:
            return self.between_kernels(self.step(place, relation, left, right, "later"))
        if not is_first:
            names = [each for each in (right, left) if self.is_new(each, place)]
            is_naming = names and relation == "==" and (names[0] is right or place == 1)
            return self.step(place, relation, left, right, "later", "definition" if is_naming else None)
        if self.defines(left) and relation not in _ORDERS:
            return self.step(place, relation, left, right, "named", "definition")
        return self.step(place, relation, left, right, "first", "premise" if self.is_assumed else None)

    def with_new_constant(self, place: int, left: Formula, right: Formula) -> Step | None:
        """In a chain about a density, to bring in a factor c or C(y) is to say that the sides are proportional."""
        head = self.terms[0].formula
        factors = right.args if right.op == "mul" and head is not None and head.op == "call" else ()
        new = [each for each in factors if each.op in ("sym", "call") and _CONSTANT_FACTOR.fullmatch(each.value)]
        if len(new) != 1 or self.first_met[new[0].value] <= place or self.has_constant:
            return None
        rest = node("mul", *(each for each in factors if each != new[0]))
        variables, doubts = variables_of([head, rest], self.cues, self.reader, self.has_law)
        is_known = any(self.facts.before(kind, new[0].value, self.position) for kind in ("definition", "value"))
        if is_known or new[0].value in names_in(rest) or not variables or not new[0].symbols.isdisjoint(variables):
            return None
        step = self.step(place, "propto", left, rest, "later")
        doubt = Doubt(f"{new[0].value} was taken for any constant", "decisive")
        return step._replace(variables=variables, doubts=(*step.doubts, *doubts, doubt))

    def between_kernels(self, step: Step) -> Step:
        """A proportion in a whole sequence holds if the factors that have it are equal."""
        left, right = (kernel(side, self.variables) for side in (step.left, step.right))
        defined = (name for name in names_in(step.left, step.right) if name not in self.reader.glossary.densities)
        hidden = [fact.body for name in defined for fact in self.facts.before("definition", name, self.position)[:1]]
        is_read = names_in(step.left, step.right).isdisjoint(self.reader.glossary.unknowns)
        if not is_read or any(kernel(each, self.variables) != num(1) for each in hidden):
            return step
        doubts = (*step.doubts, Doubt("a constant factor may be left in its sides", "decisive"))
        return step._replace(relation="==", left=left, right=right, variables=(), doubts=doubts, written=step.statement)

    def is_setting(self) -> bool:
        """As in a = b = 1."""
        *names, value = (term.formula for term in self.terms)
        are_symbols = all(each is not None and is_name(each) and each.op != "call" for each in names)
        return are_symbols and value is not None and _is_number(value)

    def defines(self, head: Formula) -> bool:
        if head.op == "log" and is_name(head.args[0]) and (head.args[0].op == "call" or len(str(head.args[0])) > 1):
            return self.defines(head.args[0])
        unknown = self.reader.glossary.unknowns.get(head.value) if head.op == "sym" else None
        if not is_name(head) or (unknown and not unknown.is_name):
            return False
        earlier = self.facts.before("definition", key_of(head), self.position) if head.op == "call" else []
        is_general = self.terms[1].formula is not None and head.symbols <= self.terms[1].formula.symbols
        return not earlier or earlier[0].head == head or is_general or head.value in self.reader.glossary.densities

    def solves(self, head: Formula) -> bool:
        """Whether a name on the left is what the equation before was solved for, and so has no definition here."""
        previous = self.previous
        if previous is None or not head.symbols <= previous.statement.symbols or self.is_assumed or self.cues.explains:
            return False
        return previous.kind == "constraint" or self.chain.lead == "arrow" or self.cues.is_solving

    def is_new(self, term: Formula, place: int) -> bool:
        """Whether a side is a name that nothing before it in its chain holds, and that has no definition."""
        if not is_name(term):
            return False
        left, right = (each.formula for each in self.terms[place : place + 2])
        other = left if term is right else right
        key = key_of(term)
        is_met = self.first_met.get(key, place) < place or (other is not None and key in names_in(other))
        return not is_met and not self.facts.before("definition", key, self.position)

    def step(
        self, place: int, relation: str, left: Formula, right: Formula, role: Role, otherwise: Kind | None = None
    ) -> Step:
        doubts = (*self.terms[place].doubts, *self.terms[place + 1].doubts, *self.variable_doubts)
        return Step(
            self.number + place,
            self.sites[place],
            self.position,
            relation,
            left,
            right,
            role,
            self.cues,
            otherwise,
            doubts,
            self.chain.maths.is_inline or self.chain.lead == "condition",
            self.conditions,
            self.previous if role != "later" else self.vanishing(place, left),
            self.chain.lead == "arrow" or self.cues.is_solving,
            self.variables,
            self.is_claimed,
            self.has_unread_case,
        )

    def vanishing(self, place: int, left: Formula) -> Fact | None:
        """In a chain that is set to zero, authors drop a factor at an equals sign."""
        is_set = self.first_zero < place and all(sign.kind in _EQUALS for sign in self.chain.signs[: place + 1][-20:])
        return self.fact("constraint", node("==", left, num(0)), self.first_zero) if is_set and names_in(left) else None

    @property
    def is_claimed(self) -> bool:
        return self.cues.in_theorem and not self.is_assumed and not self.cues.explains

    def record(self, found: list[Step | Skipped]) -> None:
        """What the chain says of its first side, and of any new name among the others."""
        head = self.terms[0].formula
        if head is None or head.is_statement or self.chain.signs[0].kind == "~" or self.is_range(0):
            return
        kinds = [sign.kind for sign in self.chain.signs]
        for place, each in enumerate(found):
            if isinstance(each, Step) and each.role == "later" and each.otherwise == "definition":
                name, body = (each.right, each.left) if self.is_new(each.right, place) else (each.left, each.right)
                self.facts.add(self.fact("definition" if names_in(body) else "value", node("==", name, body), place))
            elif kinds[place] == "=:" and isinstance(each, Skipped) and each.statement is not None:
                self.facts.add(self.fact("definition", node("==", *each.statement.args[::-1]), place))
        if set(kinds) == {"=="} and (value := self.terms[-1].formula) is not None and self.is_setting():
            for place, term in enumerate(self.terms[1:-1], 1):
                assert term.formula is not None
                self.facts.add(self.fact("value", node("==", term.formula, value), place))
        versions = list(self.versions(head))
        if kinds[0] in _EQUALS and self.terms[1].formula is None:
            self.facts.add(self.fact("unread", head, 0))
        formulas = [each for each in versions if each.kind != "value"]
        for fact in dict.fromkeys((*formulas[:1], *formulas[-1:], *versions[-1:])):
            if names_in(head):
                self.facts.add(fact._replace(claimed=self.is_claimed))
        if versions and (law := law_of_density(head, versions[-1].body, self.reader.glossary)) is not None:
            self.facts.add(versions[-1]._replace(kind="law", statement=law, steps=()))
        if versions and (inverse := _inverted(versions[-1])) is not None:
            self.facts.add(inverse)
        last = self.terms[-1].formula
        if (
            last is not None
            and not last.is_statement
            and (set(kinds) <= {*_EQUALS} or (len(kinds) == 1 and kinds[0] in RELATIONS))
        ):
            relation = "==" if kinds[0] in _EQUALS else kinds[0]
            self.equation = self.fact(
                "definition" if self.defines(head) and not self.solves(head) else "constraint",
                node(relation, head, last),
                len(kinds) - 1,
                *self.terms[0].doubts,
                *self.terms[-1].doubts,
            )
            if relation == "==" and not self.defines(head) and len(kinds) == 1:
                self.facts.add(self.equation._replace(claimed=not (self.is_assumed or kinds[0] == "required")))

    def versions(self, head: Formula) -> Iterator[Fact]:
        """That the first side equals each later one."""
        is_defined = self.defines(head)
        if head.op == "call" and is_name(head) and not (is_defined or self.is_assumed):
            return  # a value of a function must not hide its definition
        kind: FactKind = "proportion" if self.has_constant else "definition"
        for place, (sign, term) in enumerate(zip(self.chain.signs, self.terms[1:], strict=True)):
            kind = "proportion" if sign.kind == "propto" else kind
            if sign.kind not in (*_EQUALS, "propto", "approx") or sign.kind == "=:":
                return
            body = term.formula
            if body is None or body.is_statement or PLUS_OR_MINUS in body.symbols or head in body.walk():
                continue
            if sign.kind == "approx" and names_in(body):
                return
            body = without_constant(body) if self.has_constant else body
            is_case = self.cues.mood == "case" or self.chain.word in ("if", "for", "when") or body.op == "sym"
            is_value = (head.op != "call" or (is_entry(head) and _is_number(body))) and (
                (is_case and self.is_assumed) or _is_number(body) or self.solves(head)
            )
            statement = node("==", head, body)
            if is_defined and head.op == "log":
                statement = node("==", head.args[0], node("exp", body))
            elif kind == "proportion" and self.has_constant:
                return
            steps = tuple(range(self.number + (1 if is_defined else 0), self.number + place + 1))
            steps = () if self.is_assumed and len(self.chain.signs) == 1 else steps
            doubts = (*term.doubts, *self.approximated(place))
            yield self.fact("value" if is_value and is_name(head) else kind, statement, place, *doubts, steps=steps)

    def approximated(self, place: int) -> list[Doubt]:
        """If the chain goes on to an approximate formula, what follows it may start from that one."""
        later = zip(self.chain.signs[place + 1 : place + 20], self.terms[place + 2 :], strict=False)
        if any(sign.kind == "approx" and term.formula is not None and term.formula.symbols for sign, term in later):
            return [Doubt(f"it may rest on the approximation after line {self.sites[place].line}", "decisive")]
        return []


def _as_antiderivative(left: Formula, right: Formula) -> tuple[Formula, Formula] | None:
    """An integral with no range is an antiderivative if its variable is still there on the other side."""
    if left.op == "Integral" and left.spelling == "unstated" and left.variable.value in right.symbols:
        if any(part.op in ("E", "Var", "P") and left.variable.value in part.symbols for part in right.walk()):
            return None
        return left.body, node("Derivative", right, left.variable, left.variable)
    return None


def _inverted(fact: Fact) -> Fact | None:
    """1/v = 1/a + 1/b defines v, as a precision does a variance."""
    head = fact.head
    if head.op != "div" or head.args[0] != num(1) or not is_name(head.args[1]) or fact.body.op != "add":
        return None
    is_new = head.args[1].op != "call" and head.symbols.isdisjoint(fact.body.symbols)
    return fact._replace(statement=node("==", head.args[1], 1 / fact.body), steps=()) if is_new else None


def _is_number(term: Formula) -> bool:
    return all(part.op in ("num", "neg", "div", "mul", "pow") for part in term.walk()) and len(list(term.walk())) < 8


def _with_signs(items: list[Tex]) -> list[Tex]:
    out = []
    for each in items:
        if each.text in (r"\pm", r"\mp", "±"):
            sign = "-" if each.text == r"\mp" else "+"
            out += [Tex(text, each.at) for text in (sign, STAND_IN + PLUS_OR_MINUS, r"\cdot")]
        else:
            out.append(each)
    return out


def _as_law(items: list[Tex]) -> list[Tex]:
    """With the degrees of freedom in brackets, where they are a subscript."""
    if items and items[0].text == "{":  # of a macro
        items = [*items[1 : (end := closing(items, 0))], *items[end + 1 :]]
    if found := _LOCATED.fullmatch(spelled(items).strip()):
        return list(tokens(rf"\mathrm{{locationt}}({found[1]}, {found[2]})"))
    if found := _SCALED.fullmatch(spelled(items).strip()):
        freedom, scale = found.groups()
        return list(tokens(rf"\mathrm{{InvGamma}}(({freedom})/2, \mathrm{{rate}} = ({freedom})({scale})/2)"))
    text = re.sub(r"\\chi ?\^\{?2\}?|\\chi(?=.*\^\{?2\}?$)", r"\\mathrm{chisq}", spelled(items).strip())
    found = re.fullmatch(r"(\\mathrm\{(?:chisq|t|F)\}|t|F) ?(?:_ ?\{(.*)\}|_ ?(\\?\w+)|\((.*)\))(?:\^\{?2\}?)?", text)
    return list(tokens(f"{found[1]}({found[2] or found[3] or found[4]})")) if found else items


def _as_moment(items: list[Tex]) -> list[Tex]:
    """The left side of a tilde is read as the argument of an expectation, which may have the same conditions."""
    if (
        items[1:] and items[0].text in ("p", "P", "f", r"\pi") and items[1].text == "("
    ):  # as in p(theta | y) ~ Beta(a, b)
        items = items[1:] if closing(items, 1) == len(items) - 1 else items
    if items and items[0].text in ("(", r"\{", "[") and closing(items, 0) == len(items) - 1:
        items = items[1:-1]
    text = re.sub(r"^([^|,]*)_\{?1\}? ?,[^|]*?\\dots[^|]*?(?=\||\\mid|$)", r"\1_i ", spelled(items))
    return list(tokens(f"E({text})"))
