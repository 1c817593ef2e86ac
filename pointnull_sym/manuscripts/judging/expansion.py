"""Putting definitions, and equations between terms, into the sides of a link."""

import re
from collections.abc import Mapping

from pointnull_sym.formula.latex.forms import size, with_part
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.substitution import applied
from pointnull_sym.formula.tree import BINDERS, Formula, node, num, sym
from pointnull_sym.manuscripts.context.domains import SIGNED
from pointnull_sym.manuscripts.context.facts import Fact, Key, has_error_term, is_name, key_of
from pointnull_sym.manuscripts.reading.glossary import names_in

Table = Mapping[Key, Fact]
MAX_PARTS = 1_500


def keys_in(formula: Formula, table: Table) -> list[Key]:
    """The terms come first, since to expand a name inside one would hide it."""
    terms = [part for part in formula.walk() if part.args and part in table][::-1]
    return list(dict.fromkeys((*terms, *(name for name in sorted(names_in(formula)) if name in table))))


def without_circles(table: Table, *starts: Formula) -> dict[Key, Fact]:
    """The entries that can be reached from some formulas. One that leads back to where it came from is left out."""
    kept: dict[Key, Fact] = {}
    needs: dict[Key, list[Key]] = {}

    def leads_to(key: Key, others: list[Key]) -> bool:
        met, waiting = set[Key](), list(others)
        while waiting:
            if (each := waiting.pop()) not in met:
                met.add(each)
                waiting += needs.get(each, ())
        return key in met

    def visit(key: Key, path: tuple[Key, ...]) -> None:
        if key in kept or len(path) >= 12:
            return
        fact = table[key]
        own = fact.head.symbols if fact.head.op == "call" else frozenset()
        inner = [each for each in keys_in(fact.body, table) if each not in own]
        if not leads_to(key, inner):
            kept[key], needs[key] = fact, inner
            for each in inner:
                visit(each, (*path, key))

    for start in starts:
        for key in keys_in(start, table):
            visit(key, ())
    return kept


def varying(formula: Formula, table: Table, variables: frozenset[str]) -> list[Key]:
    """The names that depend on a variable where they stand, so that they may not be taken for constants."""
    if formula.op in BINDERS:
        inner = varying(formula.body, table, variables | formula.variable.symbols)
        return [*inner, *(key for end in formula.ends for key in varying(end, table, variables))]
    found = [key for arg in formula.args for key in varying(arg, table, variables)]
    if formula.op in ("sym", "call") and formula.value in table and formula.value not in variables:
        fact = table[formula.value]
        own = fact.head.symbols if fact.head.op == "call" else frozenset()
        rest = {key: each for key, each in table.items() if key != formula.value}
        depends = (fact.body.symbols - own) & variables or (
            variables - own and varying(fact.body, rest, variables - own)
        )
        if depends and not has_error_term(fact.body):
            found.append(formula.value)
    return found


def put(fact: Fact, formula: Formula, bound: frozenset[str] = frozenset()) -> Formula:
    """The formula with the fact's right side for its left. A bound name is a variable, whatever its definition."""
    head, body = fact.head, fact.body
    if formula.op in BINDERS and formula != head:
        inner = put(fact, formula.body, bound | formula.variable.symbols)
        ends = (put(fact, end, bound) for end in formula.ends)
        return Formula(formula.op, (inner, formula.variable, *ends), None, formula.spelling)
    if head.op == "call" and is_name(head):
        formula = formula.map(lambda arg: put(fact, arg, bound))
        fits = formula.op == "call" and formula.value == head.value and len(formula.args) == len(head.args)
        return _called(fact, formula) if fits else formula
    if formula.op in MOMENTS and fact.kind == "value" and head in formula.args and not names_in(body):
        return formula  # what is random keeps its name, and so do the data by which its posterior is found
    if head.symbols.isdisjoint(bound):
        if formula == head:
            return body
        if is_name(head) and head.op == "pow" and formula == head.args[0] and not SIGNED.fullmatch(formula.value):
            return node("sqrt", body)
    return formula.map(lambda arg: put(fact, arg, bound))


def _called(fact: Fact, call: Formula) -> Formula:
    """An argument that the right side does not mention is no parameter, as in f(a) = 0."""
    body, names, values = fact.body, list[str](), list[Formula]()
    for formal, actual in zip(fact.head.args, call.args, strict=True):
        if formal == actual or (formal == actual**2 and str(actual.value).startswith(("sigma", "tau"))):
            continue  # authors write f(sigma^2) and f(sigma) alike
        if formal not in body.walk() and not (formal.op == "pow" and formal.args[0] in body.walk()):
            if len(call.args) == 1 and _labels(body) == {formal} and actual.op == "sym" and actual.value.isupper():
                return _relabelled(body, formal.value, actual.value)
            return call
        names.append(formal.value if formal.op == "sym" else f"?{len(names)}")
        values.append(actual)
        if formal.op != "sym":
            body = with_part(body, formal, sym(names[-1]))
        if formal.op == "pow" and formal.args[1] == num(2):
            body = body.subs({formal.args[0].value: node("sqrt", sym(names[-1]))})
    return applied(body, names, values)


def _labels(formula: Formula) -> set[Formula | None]:
    """The random variable that each name belongs to, as f_X does to X, or None."""
    labels = (re.fullmatch("[A-Za-z]+_([A-Z])", name) for name in names_in(formula))
    return {label and sym(label[1]) for label in labels}


def _relabelled(formula: Formula, old: str, new: str) -> Formula:
    """What is defined of X through f_X is defined of Y through f_Y."""
    formula = formula.map(lambda arg: _relabelled(arg, old, new))
    if formula.op in ("sym", "call") and formula.value.endswith(f"_{old}"):
        return Formula(formula.op, formula.args, formula.value.removesuffix(old) + new)
    return formula


class Expansion:
    """Two sides as definitions are put into them, with those that were."""

    def __init__(self, left: Formula, right: Formula, table: Table, variables: frozenset[str]) -> None:
        self.left, self.right, self.table, self.variables = left, right, table, variables
        self.used: list[Fact] = []

    def take(self, keys: list[Key]) -> bool:
        """Whether anything changed."""
        count = len(self.used)
        for stated in map(self.table.__getitem__, dict.fromkeys(keys)):
            if stated.head.op != "call" and key_of(stated.head) in self.variables:
                continue
            fact = self.with_parameters_shown(stated)
            sides = put(fact, self.left), put(fact, self.right)
            if sides != (self.left, self.right) and size(node("add", *sides)) < MAX_PARTS:
                self.left, self.right = sides
                self.used.append(fact)
        return len(self.used) > count

    def with_parameters_shown(self, fact: Fact) -> Fact:
        """A name in a function's body may hide a parameter, which would keep its old value at another argument."""
        head = fact.head
        parts = node("add", self.left, self.right).walk()
        calls = [part for part in parts if part.op == "call" and part.value == head.value]
        if head.op != "call" or not is_name(head) or all(each == head for each in calls):
            return fact
        if head.symbols.isdisjoint(fact.body.symbols):  # its letter may be a slip for the one that the body has
            return fact
        others = {key: each for key, each in self.table.items() if key != head.value}
        inner = Expansion(fact.body, num(0), others, head.symbols)
        inner.forced()
        if not inner.used:
            return fact
        return fact._replace(statement=node("==", head, inner.left), sources=(*fact.sources, *inner.used))

    def forced(self) -> None:
        for _ in range(8):
            if not self.take(varying(node("add", self.left, self.right), self.table, self.variables)):
                return

    def one_sided(self) -> bool:
        """Expands what only one side has. If a side is a defined name or term, that alone."""
        left, right = keys_in(self.left, self.table), keys_in(self.right, self.table)
        whole = [
            key
            for side, other in ((self.left, right), (self.right, left))
            if (key := key_of(side)) in self.table and key not in other
        ]
        lone = [key for key in (*left, *right) if (key in left) != (key in right)]
        # A name stays if the other side is about to get it from a definition.
        met = {
            each
            for key in lone
            for each in keys_in(self.table[key].body, self.table)
            if (each in left) != (key in left)
        }
        changed = self.take(whole[:1]) or self.take([key for key in lone if key not in met]) or self.take(lone)
        self.forced()
        return changed

    def fully(self) -> None:
        for _ in range(12):
            if not self.take(keys_in(node("add", self.left, self.right), self.table)):
                return

    def likewise(self, statement: Formula) -> Formula:
        """An assumption, with the same names put in."""
        for fact in self.used:
            statement = put(fact, statement) if is_name(fact.head) else statement
        return statement
