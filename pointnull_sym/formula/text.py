"""Reads SymPy-style text into the tree. Text is parsed, never executed."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from unicodedata import normalize

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import entry
from pointnull_sym.formula.distributions import LAWS, NOT_N
from pointnull_sym.formula.foreign import DOTTED, foreign_hint
from pointnull_sym.formula.laws import has_law, law_of
from pointnull_sym.formula.moments import as_event, misused, moment
from pointnull_sym.formula.operators import MODELS, MOMENTS, OF_A_LAW
from pointnull_sym.formula.tokens import SIGNS, Tokens
from pointnull_sym.formula.tree import BINDERS, CONNECTIVES, QUANTIFIERS, RELATIONS, Formula, infinity, node, num, sym
from pointnull_sym.functions import FUNCTIONS, NAMES, Function

MAX_DEPTH = 100
MAX_EXACT_EXPONENT = 5_000  # beyond it 1e9999999 is kept as a power, never written out
NO_BRANCH = "the real branches are lambertw(x) and lambertw(x, -1)"

_CONSTANTS = ("pi", "oo", "True", "False")
_NOT_NUMBERS = ("inf", "infty", "infinity", "nan", "zoo")
_RELATION_NAMES = dict(zip(("Eq", "Ne", "Lt", "Le", "Gt", "Ge"), RELATIONS, strict=True))
_ALSO_SYMBOLS = ("sign", *(name for name, each in FUNCTIONS.items() if each.letters or each.overridable))
_ARITIES = {"Not": 1, "Implies": 2, "Equivalent": 2, "integer": 1, "Defined": 1}
_FORMS = ("Piecewise", *(name for name, binder in BINDERS.items() if binder.shape != "outcome"))
_NEVER_SYMBOLS = ("Piecewise", "Integral", "Sum", "Sup", "Limit", "Derivative", "Continuous", "ForAll", "Exists")


@lru_cache(maxsize=1024)
def template(text: str) -> Formula:
    """The package's own fixed formulas, read once."""
    return Reader(text, {}).whole()


def is_reserved(name: str, *, called: bool) -> bool:
    """Whether the name, with or without brackets after it, would not be read as a symbol or an arbitrary function."""
    if not name.isidentifier() or name != normalize("NFKC", name) or name in (*_CONSTANTS, *SIGNS, *_NEVER_SYMBOLS):
        return True
    if called:
        return name in (
            *NAMES,
            *_FORMS,
            *LAWS,
            *CONNECTIVES,
            *_ARITIES,
            *_RELATION_NAMES,
            "Rational",
            "Mean",
            "Draw",
            "Proportional",
            *OF_A_LAW,
        )
    return name.lower() in _NOT_NUMBERS or (name in FUNCTIONS and name not in _ALSO_SYMBOLS)


def instance(function: Function, text: str, args: tuple[Formula, ...]) -> Formula:
    """One of the formulas in a function's entry, at the given arguments."""
    return _instance(text, function.parameters, args)


@lru_cache(maxsize=4096)
def _instance(text: str, parameters: tuple[str, ...], args: tuple[Formula, ...]) -> Formula:
    return template(text).subs(dict(zip(parameters, args, strict=True)))


def numeral(text: str) -> Formula:
    """The exact value of an unsigned decimal such as 0.05 or 1e-30."""
    mantissa, _, exponent = text.lower().partition("e")
    if abs(int(exponent or 0)) > MAX_EXACT_EXPONENT:
        return numeral(mantissa) * num(10) ** int(exponent)
    return num(Fraction(text), text)


def lambert_branch(branch: Sequence[Formula]) -> str | None:
    """The function that lambertw(x, *branch) means, if that is a real one."""
    return {(): "lambertw", (num(0),): "lambertw", (-num(1),): "lambertwm1"}.get(tuple(branch))


def misuse(formula: Formula) -> str:
    """Why this node is ill-formed over its children, or "". Both readers ask."""
    op, args = formula.op, formula.args
    if op in MOMENTS or op in MODELS or op == "event":
        return misused(formula)
    for place, arg in enumerate(args):
        logical = op in CONNECTIVES or (op in QUANTIFIERS and place == 0) or (op == "Piecewise" and place % 2 == 1)
        if op != "Defined" and arg.is_statement != logical:
            return f"{arg!s} is a {'quantity' if logical else 'statement'}, where a " + (
                "condition is needed" if logical else "quantity is needed"
            )
        may_be_infinite = op in (*RELATIONS, "neg", "call") or (
            place > 1 and op in BINDERS and BINDERS[op].infinite_ends
        )
        if infinity(arg) and not may_be_infinite:
            return "oo is not a number: it may end a range or a Limit, or be one side of a relation"
    if op in OF_A_LAW and (len(args) != 2 or args[0].op != "law" or has_law(args[1])):
        return f"{op} takes one named distribution and a number, as in {op}(Normal(0, 1), 0.5)"
    if op == "Proportional" and (len(args) < 3 or any(each.op != "sym" for each in args[2:])):
        return "Proportional takes two quantities and their variable, as in Proportional(f, g, theta)"
    if op in BINDERS and formula.variable.op != "sym":
        return f"the variable of {op} must be a symbol, not {args[1]!s}"
    return ""


def misordered(ranges: Sequence[Sequence[Formula]]) -> str:
    """Why these ranges seem to be listed from the outermost, as (i, 1, n), (j, 1, i) do; or ""."""
    for (x, low, high), (y, *ends) in combinations(ranges, 2):
        if x != y and y.value not in low.symbols | high.symbols and any(x.value in end.symbols for end in ends):
            return f"the first range is the innermost, so that of {y!s} must come before that of {x!s}"
    return ""


def _may_be_an_order(name: Formula, derivative: Formula) -> bool:
    """Derivative(f, x, n) would be a mixed partial derivative, though it is meant as the nth one."""
    letters = "kn" if name.value in derivative.symbols else "jkmnr"
    return name in map(sym, letters)


class Reader(Tokens):
    """Recursive descent, with Python's precedence."""

    max_depth = MAX_DEPTH
    is_typed = True  # by a person, who may have another convention for a law's arguments in mind

    def __init__(self, text: str, functions: Mapping[str, int], laws: bool = False) -> None:
        super().__init__(text)
        self.functions, self.laws, self.depth = functions, laws, 0
        self.events = False  # whether a name may stand for an event here, as in P(And(A, B))

    def build(self, at: int, op: str, *args: Formula, name: str | None = None) -> Formula:
        formula = Formula(op, tuple(map(as_event, args)) if self.events and op in CONNECTIVES else args, name)
        if problem := misuse(formula):
            self.fail(problem, at)
        return formula

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > self.max_depth:
            self.fail(f"the formula is nested more than {self.max_depth} deep")

    def whole(self) -> Formula:
        formula = self.relation()
        if self.token == "~" or (self.token == "|" and re.search("[~∼]", self.text)):
            formula = self.distributed(formula)
        if self.kind != "end":
            self.unexpected("an operator or the end")
        return formula

    def distributed(self, variable: Formula) -> Formula:
        """The rest of X ~ Normal(0, 1), or of X | theta ~ Normal(theta, 1)."""
        at, conditions = self.start, self.conditions()
        self.expect("~")
        outer, self.laws = self.laws, True
        law = self.atom()
        self.laws = outer
        return self.build(at, "~", variable, law, *conditions)

    def conditions(self) -> list[Formula]:
        return self.arguments() if self.take("|") else []

    def moment(self, name: str, at: int) -> Formula:
        outer, self.events = self.events, True
        operands, conditions = self.arguments(), self.conditions()
        self.events = outer
        try:
            return moment(name, operands, conditions)
        except InputError as error:
            self.fail(str(error), at)

    def relation(self) -> Formula:
        left, links = self.sum(), []
        while self.token in RELATIONS:
            at, op, right = self.start, self.advance(), self.sum()
            links.append(self.build(at, op, left, right))
            left = right
        return node("And", *links) if links else left

    def sum(self) -> Formula:
        at, terms = self.start, [self.product()]
        while self.token in ("+", "-"):
            terms.append(self.product() if self.advance() == "+" else self.build(self.start, "neg", self.product()))
        return self.build(at, "add", *terms) if len(terms) > 1 else terms[0]

    def product(self) -> Formula:
        at, depth, factors = self.start, self.depth, [self.signed()]

        def gathered() -> Formula:
            return self.build(at, "mul", *factors) if len(factors) > 1 else factors[0]

        while self.token in ("*", "/"):
            if self.advance() == "*":
                factors.append(self.signed())
            else:
                self.deeper()
                factors = [self.build(at, "div", gathered(), self.signed())]
        self.depth = depth
        return gathered()

    def signed(self) -> Formula:
        at = self.start
        self.deeper()
        if self.token in ("+", "-"):
            formula = self.signed() if self.advance() == "+" else self.build(at, "neg", self.signed())
        else:
            formula = self.atom()
            if self.take("**"):
                formula = self.build(at, "pow", formula, self.signed())
        self.depth -= 1
        return formula

    def atom(self) -> Formula:
        at = self.start
        if self.kind == "number":
            return numeral(self.advance())
        if self.token == "pi" and self.text.startswith("[", self.end):  # probabilities
            return self.indexed(self.advance(), at)
        if self.token in _CONSTANTS:
            return Formula(self.advance())
        if self.take("("):
            inner = self.relation()
            self.expect(")")
            return inner
        if self.kind != "name":
            self.unexpected("a number, a name or '('")
        is_form = self.token in _FORMS and self.text[self.end :].lstrip().startswith("(")
        if not self.token.isidentifier() or (self.token.lower() in _NOT_NUMBERS and not is_form):
            self.fail(
                f"{self.token[:30]!r} cannot be a symbol: write a power as x**2, a fraction as 1/2, and infinity as oo"
            )
        if (dotted := DOTTED.match(self.text, self.start)) and (hint := foreign_hint(dotted[0])):
            self.fail(f"unknown function {dotted[0][:50]}; {hint}")
        name = self.advance()
        if self.take("("):
            formula = self.application(name, at)
            self.expect(")")
            return formula
        if is_reserved(name, called=False):
            self.fail(f"{name} needs its arguments in round brackets", at)
        return self.indexed(name, at) if self.token == "[" else sym(name)

    def indexed(self, name: str, at: int) -> Formula:
        """x[i], or x[i, j], which may be written x[i][j]."""
        indices: list[Formula] = []
        while self.take("["):
            indices += self.arguments()
            self.expect("]")
        if any(map(infinity, indices)):
            self.fail("an index cannot be infinite", at)
        return self.build(at, "call", *indices, name=entry(name, *indices).value)

    def listed(self, item: Callable[[], list[Formula]]) -> list[Formula]:
        items = item()
        while self.take(",") and self.token != ")":
            items += item()
        return items

    def arguments(self) -> list[Formula]:
        return self.listed(lambda: [self.relation()])

    def group(self, size: int, shape: str) -> list[Formula]:
        at = self.start
        items = self.arguments() if self.take("(") else []
        if len(items) != size:
            self.fail(f"expected {shape}", at)
        self.expect(")")
        return items

    def application(self, name: str, at: int) -> Formula:
        if name in self.functions:
            return self.build(at, "call", *self.counted(name, at, self.functions[name]), name=name)
        if self.laws and name in LAWS:
            return self.law(name, at)
        if self.laws and name == "N":
            self.fail(NOT_N, at)
        if name in MOMENTS or name == "Pr":
            return self.moment("P" if name == "Pr" else name, at)
        if name in (*MODELS, "Proportional"):
            return self.build(at, name, *self.arguments())
        if name in OF_A_LAW:
            outer, self.laws = self.laws, True
            operands = self.arguments()
            self.laws = outer
            return self.build(at, name, *operands)
        if name in LAWS:
            guess = f"; did you mean {name.lower()}?" if name.lower() in FUNCTIONS else ""
            self.fail(f"the distribution {name} is not a quantity, as pdf({name}(...), x) is{guess}", at)
        name = NAMES.get(name, name)
        if name in _FORMS:
            return self.form(name, at)
        if name in ("And", "Or", "Min", "Max"):
            args = self.arguments()
            if len(args) < 2:
                self.fail(f"{name} takes at least 2 arguments", at)
            return self.build(at, name, *args) if name in CONNECTIVES else self.paired(at, name, args)
        if name in _RELATION_NAMES:
            return self.build(at, _RELATION_NAMES[name], *self.counted(name, at, 2))
        if name == "Rational":
            return self.build(at, "div", *self.counted(name, at, 2))
        if name == "log":
            logs = [self.build(at, "log", arg) for arg in self.counted(name, at, 1, 2)]
            return logs[0] if len(logs) == 1 else logs[0] / logs[1]
        if name == "lambertw":
            x, *branch = self.counted(name, at, 1, 2)
            return self.build(at, lambert_branch(branch) or self.fail(NO_BRANCH, at), x)
        if name in FUNCTIONS or name in _ARITIES:
            return self.build(at, name, *self.counted(name, at, _ARITIES.get(name) or len(FUNCTIONS[name].parameters)))
        from difflib import get_close_matches

        known = {each.lower(): each for each in (*FUNCTIONS, *_FORMS, *CONNECTIVES, *_ARITIES, *self.functions)}
        known |= {each.lower(): each for each in (*OF_A_LAW, "Proportional", *(LAWS if self.laws else ()))}
        known |= {each.lower(): each for each in (*MOMENTS, *MODELS) if len(each) > 1}
        close = get_close_matches(name[:50].lower(), known, n=1)
        advice = f"did you mean {known[close[0]]}?" if close else f"for a product write {name[:50]}*(...)"
        return self.fail(f"unknown function {name[:50]}; {foreign_hint(name) or advice}", at)

    def law(self, name: str, at: int) -> Formula:
        arguments: list[tuple[str, Formula]] = []
        while not arguments or self.take(","):
            first = self.relation()
            arguments.append((first.value, self.relation()) if first.op == "sym" and self.take("=") else ("", first))
        if self.token != ")":
            self.unexpected("',' or ')'")
        try:
            return law_of(LAWS[name], arguments, is_typed=self.is_typed)
        except InputError as error:
            self.fail(str(error), at)

    def paired(self, at: int, op: str, args: list[Formula]) -> Formula:
        """Min and Max of many, as a shallow tree of pairs."""
        half = len(args) // 2
        return (
            self.build(at, op, self.paired(at, op, args[:half]), self.paired(at, op, args[half:])) if half else args[0]
        )

    def counted(self, name: str, at: int, *counts: int) -> list[Formula]:
        args = self.arguments()
        if len(args) not in counts:
            wanted = " or ".join(map(str, counts))
            self.fail(f"{name} takes {wanted} argument{'s' * (wanted != '1')}, not {len(args)}", at)
        return args

    def form(self, name: str, at: int) -> Formula:
        if name == "Piecewise":
            return self.build(at, name, *self.listed(lambda: self.group(2, "(value, condition)")))
        binder = BINDERS[name]
        if binder.shape == "quantifier":
            return self.build(at, name, *reversed(self.counted(name, at, 2)))
        if binder.shape == "point":
            return (
                self.build(at, name, *self.counted(name, at, 3)) if binder.infinite_ends else self.pointwise(name, at)
            )
        formula, depth = self.relation(), self.depth
        self.expect(",")
        ranges = self.listed(lambda: self.group(3, "a range (symbol, from, to)"))
        if len(ranges) > 3 and name in ("Root", "ArgMax", "ArgMin"):  # nested, they would not be the joint solution
            self.fail(f"{name} is one number, so it takes one range; for a joint optimum, put Sup or Inf inside it", at)
        layers = [ranges[start : start + 3] for start in range(0, len(ranges), 3)]
        for layer in layers:
            self.deeper()
            formula = self.build(at, name, formula, *layer)
        if problem := misordered(layers):
            self.fail(problem, at)
        self.depth = depth
        return formula

    def pointwise(self, name: str, at: int) -> Formula:
        """Derivative(f, x), with SymPy's (f, x, 2) and (f, x, y) for higher ones, and (f, x, at=a) at a point."""
        formula, depth = self.relation(), self.depth
        self.expect(",")
        variable = self.relation()
        formula = self.build(at, name, formula, variable, variable)
        while self.take(","):
            if self.take("at"):
                self.expect("=")
                formula = self.build(at, name, *formula.args[:2], self.relation())
                break
            if name == "Continuous":
                self.fail("write Continuous(f, x), or Continuous(f, x, at=a) for one point")
            extra = self.relation()
            repeat = extra.op == "num" and extra.value.denominator == 1 and extra.value > 0
            if extra != variable and _may_be_an_order(extra, formula):
                self.fail(f"an order must be a numeral; for a derivative in {extra!s}, nest one Derivative in another")
            variable = variable if repeat else extra
            for _ in range(int(extra.value) - 1 if repeat else 1):
                self.deeper()
                formula = self.build(at, name, formula, variable, variable)
        self.depth = depth
        return formula
