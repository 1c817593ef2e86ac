"""Reads one side of a link. A part that cannot be read stands as an unknown, and costs nothing else."""

import re
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from lark import Token

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex import binders, vocabulary
from pointnull_sym.formula.latex.forms import Factor, built
from pointnull_sym.formula.latex.rules import Rules, parse
from pointnull_sym.formula.latex.tex import Tex, Unreadable, spelled
from pointnull_sym.formula.tree import BINDERS, OO, PI, Formula, node, num, sym
from pointnull_sym.manuscripts.reading import arrays, dependence
from pointnull_sym.manuscripts.reading.applications import as_event
from pointnull_sym.manuscripts.reading.derivatives import D
from pointnull_sym.manuscripts.reading.ellipses import NO_GENERAL_TERM, without_dots
from pointnull_sym.manuscripts.reading.factors import Factors
from pointnull_sym.manuscripts.reading.glossary import Doubt, Glossary, Unknown, letters_in, shortened
from pointnull_sym.manuscripts.reading.groups import closing, nesting, outside
from pointnull_sym.manuscripts.reading.idioms import in_plain_words, retokenised, with_counters
from pointnull_sym.manuscripts.reading.numbers import with_plain_numbers
from pointnull_sym.manuscripts.reading.regions import likely_range, with_ranges
from pointnull_sym.manuscripts.reading.remarks import DOUBTS, INFINITE, LIMIT, without_remarks
from pointnull_sym.manuscripts.reading.runs import with_runs
from pointnull_sym.manuscripts.reading.setting import Setting
from pointnull_sym.manuscripts.reading.shapes import in_usual_shapes
from pointnull_sym.manuscripts.reading.signs import DOTS, STAND_IN, VARIABLE_PI, signs_of
from pointnull_sym.manuscripts.reading.usage import Usage

MAX_UNKNOWNS = 12  # in one side
MAX_TOKENS = 3_000

_NOT_SCALAR = re.compile(
    r"\\begin\{(.?matrix|array|smallmatrix)|\\top|\\intercal|\\det|\\tr\b|\\otimes|\\\||\^ ?\{?\\mathrm ?\{?T|\)'"
    r"|\\nabla|\\mathbb ?\{R\}\^|(?<![\w.^])[01]_ ?\{? ?[a-z]"
)
_NAME = r"(\\[a-z]+ ?\{[^{}]*(\{[^{}]*\})?[^{}]*\}|\\?[A-Za-z]+)( ?[_^] ?(\{([^{}]|\{[^{}]*\})*\}|\\?\w+))*'* ?"
_REFUSALS = {
    r"(?<![A-Za-z\\_^])([Oo]|\\mathcal ?\{? ?O\}?|\\mathrm\{[Oo]\})(_\{?[pP]\}?)? ?\(": "it holds an O-term",
    r"\{E\}\}? ?\\langle": "its angle brackets are no mean",
    r"\\[bp]?mod\b": "it holds a remainder",
    "`": "it holds a value that code computes",
    r"^([\s.]|\\dots|\\quad)*$": "a side is missing",
}
_REMARKS = {
    r"\\exp ?-": "it is not clear where the argument of exp ends",
    r"brace ?\{.*\} ?[_^] ?\{ ?(\\text ?\{ ?)?(=|\\approx|\\to|0\b)": "a brace gives a value to a part of it",
}
# What the parser says to an author who can rewrite a formula. A referee is told instead which part was not read.
_OF_GRAMMAR = re.compile(
    r"^(unexpected|write |put |only a symbol|dots are|the formula ends|oo is|a name stands|a comma or)"
    r"|, where a \w+ is needed| takes [0-9a]"
)
_BY_PI = re.compile(rf"(?<![A-Za-z\\])({D}) ?\\pi\b(?! ?[(_])")
_ARGUMENTS = ("(", "[", r"\{")  # the brackets that may hold them
_SEPARATORS = r", ; | \mid : = < > & \\ \dots \in \| \le \leq \sim".split()  # noqa: SIM905


class Term(NamedTuple):
    formula: Formula | None
    doubts: tuple[Doubt, ...] = ()
    problem: str = ""  # why there is no formula


class TermReader:
    def __init__(self, usage: Usage, glossary: Glossary) -> None:
        self.usage, self.glossary = usage, glossary

    def read(self, items: list[Tex], variable: Formula | None = None, *, is_law: bool = False) -> Term:
        """`variable` is that of the last integral before it."""
        doubts = [Doubt(reason) for pattern, reason in _REMARKS.items() if re.search(pattern, spelled(items))]
        remarks = {each.text for each in items} & DOUBTS.keys()
        doubts += (DOUBTS[each] for each in sorted(remarks))
        items = without_remarks(items)
        text = spelled(items)
        if remarks & {LIMIT, INFINITE} and (infinite := re.fullmatch(r" ?([-+]?) ?\\infty", text)):
            return Term(-OO if infinite[1] == "-" else OO, tuple(doubts))
        problem = next((reason for pattern, reason in _REFUSALS.items() if re.search(pattern, text)), "")
        if problem or len(items) > MAX_TOKENS:
            return Term(None, problem=problem or f"a side has more than {MAX_TOKENS:,} signs")
        plain, more = with_plain_numbers(text)
        if (counted := with_counters(plain, self.usage.counters)) != plain:
            doubts.append(Doubt("a superscript that was taken for a label may be a power", "decisive"))
        items = in_usual_shapes(items if counted == text else retokenised(counted))
        items = with_ranges(in_plain_words(items, self.usage.samples), self.glossary)
        if "pi" in self.usage.parameters and _BY_PI.search(spelled(items)):
            items = retokenised(_BY_PI.sub(lambda found: f"{found[1]} {VARIABLE_PI} ", spelled(items)))
        term = self.parsed(self.with_unknown_norms(items), variable, is_law, [*doubts, *more])
        has_dots = term.formula is not None and any(
            self.glossary.unknowns[name].reason == NO_GENERAL_TERM
            for name in term.formula.symbols & self.glossary.unknowns.keys()
        )
        if has_dots and (runs := with_runs(items)) != items:
            return self.parsed(self.with_unknown_norms(runs), variable, is_law, [*doubts, *more])
        return term

    def parsed(self, items: list[Tex], variable: Formula | None, is_law: bool, doubts: list[Doubt]) -> Term:
        problem = ""
        for _ in range(MAX_UNKNOWNS):
            setting = Setting(quantities=self.usage.quantities, usage=self.usage, glossary=self.glossary)
            setting.variable, setting.is_law = variable, is_law
            setting.doubts += doubts
            try:
                formula = _Rules(parse(signs_of(items), len(items)), setting).formula
                return self.finished(formula, setting)
            except InputError as error:
                at = min(error.at, len(items) - 1) if isinstance(error, Unreadable) else 0
                reason = re.split("[;:] ", str(error))[0].replace("is not in the subset that is read", "is not read")
                problem = problem or ("a side is not read" if _OF_GRAMMAR.search(reason) else reason)
                if (smaller := self.with_unknown(items, at, reason)) is None:
                    break
                items = smaller
        return Term(None, problem=problem)

    def finished(self, formula: Formula, setting: Setting) -> Term:
        doubts = setting.doubts
        if any(part.op == "add" and part.args[-1] == sym(DOTS.plain) for part in formula.walk()):
            doubts.append(Doubt("the general term of the series is a guess"))
        formula = dependence.shown(without_dots(formula, self.glossary), setting.names, self.glossary)
        formula = self.with_unknown_members(formula)
        if _may_be_complex(formula):
            doubts.append(Doubt("i may be the imaginary unit"))
        if "pi" in self.usage.parameters:
            formula = _with_own_pi(formula)
            if any(part.op in BINDERS and part.variable == sym("pi_") and PI in part.walk() for part in formula.walk()):
                doubts.append(Doubt("pi is both a variable and the constant", "decisive"))
        finder = arrays.Arrays(self.usage, self.glossary)
        formula = finder.scalar(formula)
        return Term(formula, tuple(dict.fromkeys([*doubts, Doubt(arrays.REASON)] if finder.seen else doubts)))

    def with_unknown_members(self, term: Formula) -> Formula:
        """An unknown that has taken a script or an accent is another unknown."""
        unknowns = self.glossary.unknowns
        found = re.match(r"[A-Za-z]+__[0-9]+", term.value) if term.op == "sym" or is_entry(term) else None
        if found and found[0] in unknowns and term.value not in unknowns:
            inner = unknowns[found[0]]
            latex = str(term).replace(found[0], f"({inner.latex})")
            names = inner.names.union(term.symbols, term.value.split("_"))
            return sym(self.glossary.unknown(inner._replace(latex=latex, names=names)))
        return term.map(self.with_unknown_members)

    def with_unknown_norms(self, items: list[Tex]) -> list[Tex]:
        """A norm is a number, whatever it holds."""
        bars = [place for place, each in enumerate(items) if each.text == r"\|"]
        pairs = [] if len(bars) % 2 else list(zip(bars[::2], bars[1::2], strict=True))
        if any(last not in outside(items, first, last + 1) or last == first + 1 for first, last in pairs):
            return items
        for first, last in reversed(pairs):
            part = items[first : last + 1]
            name = self.glossary.unknown(Unknown(spelled(part).strip(), arrays.REASON, letters_in(part)))
            items = [*items[:first], Tex(STAND_IN + name, 0, spaced=True), *items[last + 1 :]]
        return items

    def with_unknown(self, items: list[Tex], at: int, reason: str) -> list[Tex] | None:
        """The tokens, with a stand-in for the smallest whole part that holds a place."""
        first, end, is_name = _part_around(items, at)
        if end - first == 1 and items[first].text.startswith(STAND_IN):
            return None
        part = items[first:end]
        known = {each.text: found for each in part if (found := self.glossary.unknowns.get(each.text[1:]))}
        inner = list(known.values())
        latex = spelled(each._replace(text=known[each.text].latex) if each.text in known else each for each in part)
        latex = latex.strip()
        if not latex or STAND_IN in latex:
            return None
        names = letters_in(part).union(*(each.names for each in inner))
        is_array = not is_name and bool(_NOT_SCALAR.search(latex))
        reason = f"{shortened(latex)} is not read" if _OF_GRAMMAR.search(reason) else reason
        reason = arrays.REASON if is_array else inner[0].reason if inner else reason
        name = self.glossary.unknown(Unknown(latex, reason, names, is_name, is_array))
        return [*items[:first], Tex(STAND_IN + name, 0, spaced=True), *items[end:]]


def _part_around(items: list[Tex], at: int) -> tuple[int, int, bool]:
    """The start and the end of a name with its arguments, or of a term in a sum, and whether it is the former."""
    openers = []
    for place, each in enumerate(items[: at + 1]):
        if nesting(each.text) > 0:
            openers.append(place)
        elif nesting(each.text) < 0 and openers and place < at:
            openers.pop()
    if (named := _named_from(items, at)) is not None:
        return at, named, True
    for opener in [*reversed(openers), -1]:
        end = closing(items, opener) if opener >= 0 else len(items)
        inside = [(place, items[place].text) for place in outside(items, opener + 1, end)]
        is_list = any(text in _SEPARATORS for _, text in inside if text != "|") or sum(t == "|" for _, t in inside) % 2
        is_script = opener > 0 and items[opener - 1].text in ("_", *vocabulary.UPRIGHT, r"\mathbf", r"\mathbb")
        is_whole = is_list or is_script or _holds_differential(items, opener)
        if opener < 0 or (opener < at < end and not is_whole and items[opener].text[:2] != r"\b"):
            cuts = [
                place
                for place, text in inside
                if text in ("+", "-") and not is_list and "|" not in dict(inside).values()
            ]
            first = max((place + 1 for place in cuts if place < at), default=opener + 1)
            coefficient = re.match(
                r"[2-9][0-9]*(?=[A-Za-z\\])", "".join(each.text[0] for each in items[first : at + 1])
            )
            first += coefficient.end() if coefficient else 0
            last = min((place for place in cuts if place > at), default=end)
            if opener < 0 or not (last - first == 1 and items[first].text.startswith(STAND_IN)):
                return first, last, False
        for start in range(max(0, opener - 24), opener if items[opener].text in _ARGUMENTS else 0):
            if _named_from(items, start) == end + 1 and items[start - 1].text not in ("_", "^"):
                return start, end + 1, True
    raise AssertionError


def _holds_differential(items: list[Tex], opener: int) -> bool:
    """Whether this is a part of a fraction that may be a derivative, and so an operator and no factor."""
    lead = items[opener - 1].text if opener > 0 else ""
    return (lead == "}" or lead.endswith("frac")) and bool(
        re.match(rf"\{{[ (]*{D}", spelled(items[opener : opener + 8]).lstrip())
    )


def _named_from(items: list[Tex], first: int) -> int | None:
    """The end of a name that starts here and of the bracket after it."""
    if items[first].text in vocabulary.SIGNS or items[first].text in (r"\frac", r"\sqrt", r"\prod"):
        return None
    for opener in outside(items, first, min(len(items), first + 40)):
        if items[opener].text in _ARGUMENTS:
            is_name = re.fullmatch(_NAME, spelled(items[first:opener]).lstrip())
            return closing(items, opener) + 1 if is_name else None
    return None


def _may_be_complex(term: Formula) -> bool:
    """Whether a free i is a factor, where there is an exponential, a sine or a cosine."""
    parts = list(term.walk()) if "i" in term.symbols else []
    is_factor = any(part.op == "mul" and sym("i") in part.args for part in parts)
    return is_factor and any(part.op in ("exp", "sin", "cos") for part in parts)


def _with_own_pi(term: Formula) -> Formula:
    """Where pi is a parameter, it is still the constant in 2 pi and under a root."""
    if term == PI:
        return Formula("sym", (), "pi_", r"\pi")
    if term.op == "mul" and term.args[:2] == (num(2), PI):
        rest = tuple(map(_with_own_pi, term.args[2:]))
        if rest == term.args[2:]:
            return term
    return term if term == node("sqrt", PI) else term.map(_with_own_pi)


class _Rules(Rules):
    context: Setting

    def term(self, *children: Any) -> tuple[Formula, set[str], int]:
        term = Factors(self.context, deque(children))
        return term.product(), term.bound, children[0].at

    def sum(self, *children: Any) -> Formula:
        """A later term that has the index of a bare sum is part of that sum's operand."""
        places = [place for place, each in enumerate(children) if isinstance(each, tuple)]
        if places[0] == 0 and _takes_all(children[0][0], [children[place][0] for place in places[1:]]):
            slope, bound, at = children[0]
            self.context.doubts.append(Doubt("it is not clear how much is differentiated", "decisive"))
            return _with_operand(slope, lambda body: self.sum((body, bound, at), *children[1:]))
        for first in places:
            run, bound, at = children[first]
            later = [place for place in places if place > first and children[place][0].symbols & bound]
            if later and run.op == "Sum" and children[first - 1] != "-":
                self.context.doubts.append(Doubt("it is not clear where a sum ends", "slight"))
                body = super().sum((run.body, set(), at), *children[first + 1 : later[-1] + 1])
                whole = Formula("Sum", (body, *run.args[1:])), bound, at
                return self.sum(*children[:first], whole, *children[later[-1] + 1 :])
            if later and run.op in ("Limit", *binders.PROVISIONAL):
                self.context.doubts.append(Doubt("it is not clear where a limit ends"))
                return self.sum(*children[:first], (run, set(), at), *children[first + 1 :])
        return super().sum(*children)

    def factor(self, head: Any, *scripts: Any) -> Factor:
        """An integral over a variance is one over the standard deviation, with d(s^2) = 2 s ds."""
        if isinstance(head, Factor) and head.kind.endswith("fraction") and scripts:
            self.context.doubts.append(Doubt("a power may belong to a fraction or to a part of it"))
            head = head._replace(kind="formula")
        is_square = len(scripts) == 1 and isinstance(scripts[0], tuple) and scripts[0] == (scripts[0][0], [num(2)])
        if not (is_square and scripts[0][0].type == "UP" and isinstance(head, Factor) and head.kind == "integral"):
            return super().factor(head, *scripts)
        whole = head.head
        assert isinstance(whole, Formula)
        if whole.op != "Integral" or not (whole.spelling == "unstated" or whole.ends == (num(0), OO)):
            raise Unreadable("this integral over a square is not read", head.at)
        x = whole.variable
        return head._replace(head=Formula("Integral", (whole.body * num(2) * x, x, num(0), OO), None, whole.spelling))

    def conjunction(self, *children: Any) -> Formula:
        if children[1] == r"\cap" or _joins_events(children, "and"):
            return Formula("And", children[::2])
        return super().conjunction(*children)

    def disjunction(self, *children: Any) -> Formula:
        if children[1] == r"\cup" or _joins_events(children, "or"):
            return Formula("Or", children[::2])
        return super().disjunction(*children)

    def negation(self, sign: Token, statement: Formula) -> Formula:
        return node("Not", statement)

    def integral(self, sign: Token, *children: Any) -> Factor:
        scripts = [child for child in children if isinstance(child, tuple)]
        if len(scripts) == 2 or any(isinstance(content, str) or content[0].op != "sym" for _, content in scripts):
            return super().integral(sign, *children)
        body = next((child for child in children if isinstance(child, Formula)), num(1))
        x = binders.variable(children[-1].value, self.at)
        low, high, weight = likely_range(_with_own_pi(body) if x == sym("pi_") else body, x)
        self.context.doubts.append(Doubt(f"the range of the integral over {x!s} is not stated", weight))
        return Factor(built(self.at, "Integral", body, x, low, high, spelling="unstated"), "integral", self.at)


def _takes_all(first: Formula, others: list[Formula]) -> bool:
    """Whether a derivative leads a sum in plain functions of its variable, and so is meant for all of it."""
    if first.op != "Derivative" or first.point != first.variable:
        return False
    body = first.body.body if first.body.op == "Derivative" else first.body
    parts = [part for each in (body, *others) for part in each.walk()]
    is_plain = not any(part.op == "Derivative" or (part.op == "call" and not is_entry(part)) for part in parts)
    return is_plain and body.op not in ("add", "sym") and any(first.variable.value in each.symbols for each in others)


def _with_operand(slope: Formula, change: Callable[[Formula], Formula]) -> Formula:
    if slope.op != "Derivative":
        return change(slope)
    return Formula("Derivative", (_with_operand(slope.body, change), *slope.args[1:]))


def _joins_events(children: tuple[Any, ...], word: str) -> bool:
    return children[1] == word and all(as_event(each) is not None for each in children[::2])
