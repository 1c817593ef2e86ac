"""Formulas as LaTeX, in the author's order and notation, bracketed so that the reader takes back the same meaning."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pointnull_sym.formula import names
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.distributions import LAWS
from pointnull_sym.formula.labels import folded, is_folded
from pointnull_sym.formula.operators import ACCUMULATIONS, MOMENTS, OF_A_LAW
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, branches, infinity, node, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.render.boxes import LAST_RESORT, SCRIPT_SCALE, Fragment, joined, measure, piece, width
from pointnull_sym.render.spellings import is_phrase, spellings_in, stem_symbol

# How tightly a form binds. OPEN forms, such as a/b or a Sum, would swallow a factor that followed them.
QUANTIFIED, IMPLICATION, JUNCTION, RELATION, SUM, SIGNED, OPEN, PRODUCT, POWER, ATOM = range(10)
# Where it stands, which decides between a/b and a built-up fraction.
DISPLAY, NESTED, INLINE, SCRIPT = range(4)

SIGNS = dict(zip(RELATIONS, ("=", r"\ne", "<", r"\le", ">", r"\ge"), strict=True)) | {
    "Implies": r"\implies",
    "Equivalent": r"\iff",
}
_CONSTANTS = {"pi": r"\pi", "oo": r"\infty", "True": r"\text{true}", "False": r"\text{false}"}
_OPERATORS = {name: binder.sign for name, binder in BINDERS.items() if binder.sign}
_SEPARATORS = {",": ", ", ";": "; ", "|": r" \mid "}
_MOMENTS = {"E": r"\mathbb{E}", "Var": r"\operatorname{Var}", "Cov": r"\operatorname{Cov}", "P": r"\Pr"}
_MAX_CASES = 16  # more rows than this might not fit a page


class Box(NamedTuple):
    pieces: list[Fragment]
    level: int = ATOM
    tall: bool = False

    @property
    def width(self) -> float:
        return width(self.pieces)

    @property
    def latex(self) -> str:
        return joined(self.pieces)


def typeset(formula: Formula) -> str:
    """The formula as one line of LaTeX mathematics, without dollar signs."""
    return Printer([formula]).box(formula, DISPLAY).latex


def numeral(digits: str, room: float = math.inf) -> Box:
    """A decimal such as -3.66e-350, in pieces if it is long."""
    mantissa, _, exponent = digits.lower().partition("e")
    sign, mantissa = ("-", mantissa[1:]) if mantissa.startswith("-") else ("", mantissa)
    size = 10 if len(mantissa) / 2 > room / 2 else len(mantissa)
    pieces = [piece(mantissa[start : start + size], LAST_RESORT // 2) for start in range(0, len(mantissa), size)]
    if exponent and len(exponent) / 2 < room / 2:
        power = Fragment(f"10^{{{int(exponent)}}}", 1.1 + 0.7 * len(exponent))
        pieces = [power] if mantissa == "1" else [*pieces, piece(r" \times ", 3), power]
    elif exponent:
        pieces += [piece(r"\mathrm{e}"), *numeral(exponent.lstrip("+"), room).pieces]
    level = SIGNED if sign else PRODUCT if exponent else ATOM
    return Box([Fragment("-", 0.78), *pieces] if sign else pieces, level)


def _unsigned(term: Formula) -> Formula | None:
    """What follows the minus sign, if the term starts with one."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "num":
        return num(-term.value, term.spelling.lstrip("-")) if term.value < 0 else None
    first = _unsigned(term.args[0]) if term.op in ("mul", "div") else None
    return None if first is None else Formula(term.op, (first, *term.args[1:]), None, term.spelling)


def _side_by_side(quotient: Formula) -> list[Formula]:
    """Text such as a/b*c/d nests to the left, but its author means two fractions side by side."""
    if quotient.op != "div" or quotient.spelling:
        return []
    top, bottom = quotient.args
    if top.op != "mul" or top.args[0].op != "div" or top.args[-1].op == "div":
        return []
    if any(part.op == "div" for part in bottom.walk()):  # one fraction over another, as in Bayes' formula
        return []
    first, *rest = top.args
    return [*(_side_by_side(first) or [first]), node("div", node("mul", *rest) if rest[1:] else rest[0], bottom)]


def _row(level: int, *parts: Box | Fragment | str) -> Box:
    """Parts side by side. A break inside a part costs more than one between parts."""
    pieces: list[Fragment] = []
    for part in parts:
        if isinstance(part, Box):
            pieces += [each._replace(cost=each.cost + 1) for each in part.pieces]
        else:
            pieces.append(piece(part) if isinstance(part, str) else part)
    return Box(pieces, level, any(isinstance(part, Box) and part.tall for part in parts))


def _fused(latex: str, ems: float, level: int = ATOM, tall: bool = False) -> Box:
    return Box([Fragment(latex, ems)], level, tall)


class Printer:
    """Prints formulas that are shown together. No piece is wider than `room` ems."""

    def __init__(self, formulas: Iterable[Formula], room: float = math.inf) -> None:
        self.room, self.spellings = room, spellings_in(formulas)

    def box(self, formula: Formula, style: int, level: int = QUANTIFIED) -> Box:
        """The formula, in brackets unless it binds as tightly as `level`."""
        formula = folded(formula) if is_folded(formula) else formula
        box = self.statement(formula, style) if formula.is_statement else self.term(formula, style)
        return box if box.level >= level else self.bracketed(box)

    def bracketed(self, inner: Box, left: str = "(", right: str = ")") -> Box:
        if not inner.tall:
            return _row(ATOM, left, _row(ATOM, inner), right)
        if inner.width + 2 <= self.room * 0.7:
            return _fused(rf"\left{left}{inner.latex}\right{right}", inner.width + 2.1, tall=True)
        return _row(ATOM, Fragment(rf"\biggl{left}", 0.8), _row(ATOM, inner), Fragment(rf"\biggr{right}", 0.8))

    def script(self, formula: Formula) -> Box:
        return self.box(formula, SCRIPT)

    def name(self, formula: Formula) -> Box:
        latex = self.spellings[formula.op, formula.value]
        if measure(latex) <= max(self.room / 2, 3) or is_phrase(formula):
            return Box([piece(latex)])
        return Box([piece(names.verbatim(letter)) for letter in formula.value])

    def term(self, term: Formula, style: int) -> Box:
        op, args = term.op, term.args
        if (positive := _unsigned(term)) is not None:
            return _row(SIGNED, Fragment("-", 0.78), self.box(positive, style, OPEN))
        match op:
            case "num" if term.value.denominator == 1 or (term.spelling and "/" not in term.spelling):
                return numeral(term.spelling or str(term.value), self.room)
            case "num":
                return self.quotient(term, style)
            case "sym":
                return self.name(term)
            case "pi" | "oo":
                return _row(ATOM, term.spelling or _CONSTANTS[op])
            case "add":
                return self.sum(args, style)
            case "mul":
                return self.product(args, style)
            case "div" if factors := _side_by_side(term):
                return self.product(factors, style)
            case "div":
                return self.quotient(term, style)
            case "pow":
                return self.power(term, style)
            case "Piecewise":
                return self.cases(term, style)
            case "Derivative":
                return self.derivative(term, style)
            case _ if op in OF_A_LAW:
                return self.applied(_row(ATOM, rf"\operatorname{{{op}}}"), args, style, level=POWER)
            case _ if op in _OPERATORS:
                return self.operator(term, style)
            case "law":
                family = LAWS[term.value]
                labelled = zip(family.labels, (self.box(arg, style) for arg in args), strict=True)
                boxes = [_row(ATOM, rf"\mathrm{{{label}}} = ", box) if label else box for label, box in labelled]
                return self.listed(_row(ATOM, family.latex), boxes, "", ATOM)
            case "call" if is_entry(term):
                return self.entry(term, style)
            case "call":
                return self.applied(self.name(term), args, style, term.spelling.rpartition("(")[2][:-1])
        if op in MOMENTS:
            separators = "," * (MOMENTS[op] - 1) + "|"
            return self.applied(_row(ATOM, _MOMENTS[op]), args, style, separators[: len(args) - 1])
        return self.function(term, style)

    def entry(self, term: Formula, style: int) -> Box:
        stem, indices = self.name(stem_symbol(term)), [self.script(arg) for arg in term.args]
        ems = stem.width + sum(index.width + 0.2 for index in indices) * (1 if style == SCRIPT else SCRIPT_SCALE)
        if ems > self.room:
            return self.listed(_row(ATOM, r"\operatorname{entry}"), [stem, *indices])
        is_letters = all(len(index.latex) == 1 and index.latex.isalpha() for index in indices)
        below = ("" if is_letters else ",").join(index.latex for index in indices)
        return _fused(
            f"{{{stem.latex}}}_{{{below}}}" if re.search("[_^]", stem.latex) else f"{stem.latex}_{{{below}}}", ems
        )

    def sum(self, terms: Sequence[Formula], style: int) -> Box:
        parts: list[Box | Fragment] = []
        if names.makes_pi_doubtful(terms):
            upright = Formula("pi", spelling=names.UPRIGHT_PI)
            terms = [{upright: upright, -upright: -upright}.get(term, term) for term in terms]
        last_use = {name: place for place, term in enumerate(terms) for name in term.symbols}
        for place, term in enumerate(terms):
            positive = _unsigned(term) if place else None
            box = self.box(term if positive is None else positive, style, OPEN if place else SUM)
            if box.level <= OPEN:  # a later free k must not seem to belong to a sum over k
                bound = (part.variable.value for part in term.walk() if part.op in _OPERATORS and part.op != "Integral")
                box = self.bracketed(box) if any(last_use.get(name, 0) > place for name in bound) else box
            sign = Fragment(" + " if positive is None else " - ", 0.78 if style == SCRIPT else 1.23, 1)
            parts += [sign, box] if place else [box]
        return _row(SUM, *parts)

    def product(self, factors: Sequence[Formula], style: int) -> Box:
        factors = [*(_side_by_side(factors[0]) or factors[:1]), *factors[1:]]
        boxes = [self.factor(factor, style) for factor in factors[:-1]] + [self.box(factors[-1], style, OPEN)]
        parts: list[Box | Fragment] = [boxes[0]]
        for left, right, box in zip(factors, factors[1:], boxes[1:], strict=False):
            gap = self.gap(left, right, box.pieces[0].latex)
            parts += [piece(gap, 3, "" if "cdot" in gap else r"\times "), box]
        return _row(min(PRODUCT, boxes[-1].level), *parts)

    def factor(self, factor: Formula, style: int) -> Box:
        if factor.op == "div" and not factor.spelling:
            factor = Formula("div", factor.args, None, "frac")
        return self.box(factor, style, PRODUCT)

    def gap(self, left: Formula, right: Formula, start: str) -> str:
        """What separates two factors: a dot wherever setting them side by side could be read otherwise."""
        while left.op == "mul":
            left = left.args[-1]
        if re.match(r"[0-9.]", start) or (left.op == "num" and re.match(r"\\d?frac\{[0-9]", start)):
            return r" \cdot "
        base = left.args[0] if left.op == "pow" else left
        if base.op not in ("sym", "pi"):
            return " " if base.op == "num" else r"\,"
        latex = self.spellings.get(("sym", base.value), r"\pi")
        stem = re.split(r"[_^]", latex)[0]
        is_operator = stem.lstrip("\\") in ("d", "Phi", "Gamma", *names.OPERATOR_LETTERS) or r"\prime" in latex
        if is_operator or (r"\math" in stem and stem != r"\mathit{e}"):
            return r" \cdot "
        if not re.match(r"(\\left|\\biggl)?\(", start):
            return r"\," if start.startswith(r"\mathrm") else " "
        holds_sum = (right.args[0] if right.op in ("pow", "factorial") else right).op == "add"
        functional = re.findall(r"[A-Za-z]+", stem)[-1] in names.FUNCTION_LETTERS
        functional |= base.op == "pi" and (len(right.symbols) > 1 or "theta" in right.symbols)
        return " " if holds_sum and not functional else r" \cdot "

    def quotient(self, term: Formula, style: int) -> Box:
        parts = term.args or (num(term.value.numerator), num(term.value.denominator))
        top, bottom = (self.box(part, max(style, NESTED)) for part in parts)
        ems = max(top.width, bottom.width) + 0.3
        small = ems < 4 and not (top.tall or bottom.tall)
        built_up = style == DISPLAY or (style == NESTED and not small) or (small and term.spelling == "frac")
        if built_up and term.spelling != "/" and ems <= self.room:
            macro = r"\dfrac" if style == NESTED and not small else r"\frac"
            return _fused(f"{macro}{{{top.latex}}}{{{bottom.latex}}}", ems, POWER, tall=style == DISPLAY or not small)
        top = top if top.level >= PRODUCT else self.bracketed(top)
        bottom = bottom if bottom.level >= POWER else self.bracketed(bottom)
        return _row(OPEN, top, Fragment(r"\Big/" if top.tall or bottom.tall else "/", 0.8, 2), bottom)

    def raised(self, base: Box, exponent: Box, style: int) -> Box:
        """The exponent joins the base's last piece."""
        last = base.pieces[-1]
        ems = last.width + exponent.width * (1 if style == SCRIPT else SCRIPT_SCALE) + 0.1
        if ems > self.room:
            return self.listed(_row(ATOM, r"\operatorname{pow}"), [base, exponent])
        latex = f"{{{last.latex}}}" if "^" in last.latex and r"\right" not in last.latex else last.latex
        return Box([*base.pieces[:-1], Fragment(f"{latex}^{{{exponent.latex}}}", ems, last.cost)], POWER, base.tall)

    def power(self, term: Formula, style: int) -> Box:
        return self.raised(self.box(term.args[0], style, ATOM), self.script(term.args[1]), style)

    def listed(self, head: Box, items: Sequence[Box], separators: str = "", level: int = ATOM) -> Box:
        marks = separators.ljust(len(items) - 1, ",")
        rest = (part for mark, item in zip(marks, items[1:], strict=False) for part in (_SEPARATORS[mark], item))
        inner = _row(ATOM, items[0], *(piece(part, 1) if isinstance(part, str) else part for part in rest))
        brackets = self.bracketed(inner)
        closer = [Fragment(r"\!", 0)] if brackets.latex.startswith(r"\left") else []
        return _row(level, head, *closer, brackets)

    def applied(self, head: Box, args: Sequence[Formula], style: int, separators: str = "", level: int = ATOM) -> Box:
        return self.listed(head, [self.box(arg, style) for arg in args], separators, level) if args else head

    def function(self, term: Formula, style: int) -> Box:
        op, args = term.op, term.args
        pattern = FUNCTIONS[op].latex
        if pattern.startswith(r"\l") and "#1\\r" in pattern:  # a pair of fences
            return self.bracketed(self.box(args[0], style), *pattern.split("#1"))
        if op == "factorial":
            return _row(POWER, self.box(args[0], style, ATOM), "!")
        if op == "exp" and args[0] == num(1):
            return _row(POWER, "e")
        if op == "exp" and term.spelling != r"\exp" and style != SCRIPT and _is_flat(args[0]):
            exponent = self.script(args[0])
            if exponent.width <= min(self.room - 1, math.inf if term.spelling else 8):
                return self.raised(_row(ATOM, "e"), exponent, style)
        if "#" not in pattern:
            head = pattern if measure(pattern) <= self.room else ""
            name = _row(ATOM, head) if head else Box([piece(names.verbatim(letter)) for letter in op])
            return self.applied(name, args, style, level=ATOM if FUNCTIONS[op].letters else POWER)
        boxes = [self.box(arg, style if op == "sqrt" else max(style, NESTED)) for arg in args]
        ems = max(box.width for box in boxes) + (1.1 if op == "sqrt" else 1.7)
        if ems <= self.room:
            latex = re.sub(r"#(\d)", lambda place: boxes[int(place[1]) - 1].latex, pattern)
            return _fused(latex, ems, POWER, boxes[0].tall or (op != "sqrt" and style == DISPLAY))
        if op == "sqrt":
            return self.raised(self.bracketed(boxes[0]), _row(ATOM, "1/2"), style)
        return self.listed(_row(ATOM, rf"\operatorname{{{op}}}"), boxes)

    def cases(self, term: Formula, style: int) -> Box:
        inner = max(style, NESTED)
        rows = [
            (
                self.box(value, inner),
                _row(ATOM, r"\text{otherwise}")
                if test.op == "True"
                else _row(ATOM, r"\text{if }", self.box(test, inner)),
            )
            for value, test in branches(term)
        ]
        ems = max(value.width for value, _ in rows) + max(test.width for _, test in rows) + 2.5
        ems *= 1.6 if style == SCRIPT else 1  # the rows do not shrink with the script
        if ems <= self.room and (len(rows) <= _MAX_CASES or self.room == math.inf):
            body = r" \\ ".join(f"{value.latex} & {test.latex}" for value, test in rows)
            return _fused(rf"\begin{{cases}} {body} \end{{cases}}", ems, OPEN, tall=True)
        parts: list[Box | Fragment] = []
        for value, test in rows:
            parts += [piece(r";\quad ", 0), value, piece(r"\quad ", 1), test]
        return self.bracketed(_row(ATOM, *parts[1:]), r"\{", r"\}")

    def operator(self, term: Formula, style: int) -> Box:
        op, body, variable, ends = term.op, term.body, term.variable, term.ends
        x, limits = self.name(variable), [self.script(end) for end in ends]
        ends_unclearly = op == "Product" and body.op in ("mul", "div") and variable.value not in body.args[-1].symbols
        inner = self.box(body, style, POWER if ends_unclearly else OPEN)
        above = limits[1] if op in ACCUMULATIONS else None
        if op == "Limit":
            point = limits[0] if infinity(ends[0]) or limits[0].level == ATOM else self.bracketed(limits[0])
            side = point if infinity(ends[0]) else self.raised(point, _row(ATOM, "+"), SCRIPT)
            below = _row(ATOM, x, r" \to ", side)
        elif above is None:
            unbounded = infinity(ends[1]) == 1
            below = _row(ATOM, *((x, " > ", limits[0]) if unbounded else (limits[0], " < ", x, " < ", limits[1])))
            below = _row(ATOM, x, r" \in \mathbb{R}") if unbounded and infinity(ends[0]) == -1 else below
        else:
            below = limits[0] if op == "Integral" else _row(ATOM, x, " = ", limits[0])
        ems = max(below.width, above.width if above else 0) * (1 if style == SCRIPT else SCRIPT_SCALE)
        ems = max(ems, 1.6) + 0.2 if style == DISPLAY and op != "Integral" else ems + (1.2 if above else 1.8)
        if ems > self.room:
            return self.listed(_row(ATOM, rf"\operatorname{{{op}}}"), [inner, x, *limits])
        head = f"{_OPERATORS[op]}_{{{below.latex}}}" + (f"^{{{above.latex}}} " if above else " ")
        tail: list[Box | Fragment] = [Fragment(r"\,d", 0.7, LAST_RESORT // 2), x] if op == "Integral" else []
        return _row(OPEN, _fused(head, ems, tall=style <= NESTED), inner, *tail)

    def derivative(self, term: Formula, style: int) -> Box:
        body, variable, point, order = term.body, term.variable, term.point, 1
        while body.op == "Derivative" and body.variable == variable == body.point:
            body, order = body.body, order + 1
        x, inner = self.name(variable), self.box(body, style, POWER)
        d, power = "d" if body.symbols <= {variable.value} else r"\partial", f"^{{{order}}}" if order > 1 else ""
        below = f"{{{x.latex}}}" if power and "^" in x.latex else x.latex
        whole = _row(OPEN, _fused(rf"\frac{{{d}{power}}}{{{d} {below}{power}}}\,", x.width + 2, tall=True), inner)
        if x.width + 2 > self.room:
            return self.applied(_row(ATOM, r"\operatorname{Derivative}"), term.args, style)
        if point == variable:
            return whole
        at = _row(ATOM, x, " = ", self.script(point))
        if (ems := whole.width + at.width + 1) <= self.room:
            return _fused(rf"\left.{whole.latex}\right\rvert_{{{at.latex}}}", ems, OPEN, tall=True)
        return self.bracketed(_row(ATOM, whole, piece(r"\text{ at }", 1), at))

    def statement(self, statement: Formula, style: int) -> Box:
        op, args = statement.op, statement.args
        if op in _CONSTANTS:
            return _row(RELATION, _CONSTANTS[op])
        if op in SIGNS:
            level = RELATION if op in RELATIONS else IMPLICATION
            left, right = (self.box(arg, style, level + 1) for arg in args)
            return _row(level, left, piece(f" {SIGNS[op]} ", 0), right)
        if op == "integer" or (op == "Not" and args[0].op == "integer"):
            sign, term = (r" \in ", args[0]) if op == "integer" else (r" \notin ", args[0].args[0])
            return _row(RELATION, self.box(term, style), sign, r"\mathbb{Z}")
        match op:
            case "Not":
                return _row(RELATION, r"\text{not }", self.box(args[0], style, ATOM))
            case "event":
                return self.box(args[0], style)
            case "Random" | "Independent":
                return self.applied(_row(ATOM, rf"\operatorname{{{op}}}"), args, style)
            case "~":
                conditions = [part for each in args[2:] for part in (", ", self.box(each, style))]
                bar = [_SEPARATORS["|"], *conditions[1:]] if conditions else []
                return _row(RELATION, self.box(args[0], style), *bar, piece(r" \sim ", 0), self.box(args[1], style))
            case "Proportional":
                sign = rf" \propto_{{{','.join(self.name(x).latex for x in args[2:])}}} "
                return _row(RELATION, self.box(args[0], style, SUM), piece(sign, 0), self.box(args[1], style, SUM))
            case "Defined":
                return _row(RELATION, self.box(args[0], style, SUM), piece(r"\text{ is defined}", 1))
            case "Continuous":
                word, where = ("in", args[1]) if args[1] == args[2] else ("at", node("==", *args[1:]))
                words = piece(rf"\text{{ is continuous {word} }}", 1)
                return _row(RELATION, self.box(args[0], style), words, self.box(where, style))
            case "ForAll" | "Exists":
                head = (rf"\{op.lower()} ", self.name(args[1]), r"\colon ", Fragment("", 0, 0))
                return _row(QUANTIFIED, *head, self.box(args[0], style))
        return self.junction(statement, style)

    def junction(self, statement: Formula, style: int) -> Box:
        """And or Or. Relations that share a side and a direction make one chain, as in 0 < p < 1."""
        parts: list[Box | Fragment] = []
        level = RELATION
        for place, arg in enumerate(statement.args):
            if place and statement.op == "And" and _continues(statement.args[place - 1], arg):
                parts += [piece(f" {SIGNS[arg.op]} ", 1), _row(ATOM, self.box(arg.args[1], style))]
                continue
            if place:
                level = JUNCTION
                parts.append(piece(rf"\text{{ {statement.op.lower()} }}", 0))
            parts.append(self.box(arg, style, RELATION))
        return _row(level, *parts)


def _continues(left: Formula, right: Formula) -> bool:
    ops = {left.op, right.op}
    return (ops <= {"<", "<=", "=="} or ops <= {">", ">=", "=="}) and left.args[1] == right.args[0]


def _is_flat(term: Formula) -> bool:
    """Whether the term is still legible in an exponent."""
    return not any(part.op in BINDERS or part.op in ("Piecewise", "exp", "binomial") for part in term.walk())
