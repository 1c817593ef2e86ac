"""What factors mean when they stand side by side: a product, a function applied, or an operator's scope.

Each rule reads a form only if every reader of the printed page would agree, and otherwise says how to rewrite it.
"""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from lark import Token

from pointnull_sym.formula.distributions import LAWS, NOT_N, Family
from pointnull_sym.formula.latex import binders, doubts, probability, samples, vocabulary
from pointnull_sym.formula.latex.forms import Bracket, Context, Factor, built, located
from pointnull_sym.formula.latex.indices import dependencies
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import OVERRIDABLE_WORDS, UPRIGHT_PI, Name
from pointnull_sym.formula.operators import DISCRETE, OF_A_LAW
from pointnull_sym.formula.text import MAX_DEPTH, NO_BRANCH, lambert_branch, numeral
from pointnull_sym.formula.tree import OO, PI, TRUE, Formula, num
from pointnull_sym.functions import FUNCTIONS, PERIODIC

_LETTER_FUNCTIONS = {(letter, len(f.parameters)): f.name for f in FUNCTIONS.values() for letter in f.letters}
# \sin^{-1} is \arcsin. But \log^{-1} is not \exp, since it may mean a reciprocal.
_INVERSES = {f.inverse: f.name for f in FUNCTIONS.values() if re.search(r"^\\arc|\{ar|it\}$|\^\{-1\}$", f.latex)}
_UNBRACKETED = {f.name for f in FUNCTIONS.values() if f.prefix}
_FENCES = {"||": "Abs", "⌊⌋": "floor", "⌈⌉": "ceiling"}


@dataclass
class Product:
    """Reads one term's factors from left to right. `bound` collects the variables of its unbracketed operators."""

    context: Context
    items: deque[Factor | Token]
    bound: set[str] = field(default_factory=set)
    integrated: set[str] = field(default_factory=set)
    depth: int = 0

    @property
    def adjacent(self) -> Factor | None:
        """The next factor, if no sign comes before it."""
        return self.items[0] if self.items and isinstance(self.items[0], Factor) else None

    @property
    def after_next(self) -> Factor | None:
        return self.items[1] if len(self.items) > 1 and isinstance(self.items[1], Factor) else None

    def product(self, first: Formula | None = None) -> Formula:
        """All that is left of the term, after `first` if its first operand has been read."""
        at = self.items[0].at if isinstance(self.items[0], Factor) else self.items[0].start_pos or 0
        factors = [self.unit() if first is None else first]
        while self.items:
            sign = None if self.adjacent else self.items.popleft()
            integrated, following = set(self.integrated), self.adjacent
            operand = self.tight_unit() if isinstance(sign, Token) and sign.type == "SLASH" else self.unit()
            if following and integrated and integrated & dependencies(operand, self.context.declarations):
                raise Unreadable("this factor follows the differential; put the integrand before it", following.at)
            if not isinstance(sign, Token) or sign.type == "TIMES":
                factors.append(operand)
                continue
            factors = [built(at, "div", _gathered(at, factors), operand, spelling="/")]
            if self.adjacent or (self.items and getattr(self.items[0], "type", "") == "SLASH"):
                advice = r"write \frac, or put brackets as in 1/(2x) or (1/2)x"
                raise Unreadable(f"it is not clear where this denominator ends; {advice}", sign.start_pos or 0)
        return _gathered(at, factors)

    def unit(self) -> Formula:
        """One operand: a factor, with what it applies to."""
        factor = self.items.popleft()
        assert isinstance(factor, Factor)
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"the formula is nested more than {MAX_DEPTH} deep", factor.at)
        if factor.kind in ("FUNCTION", "OPERATOR", "DERIVATIVE") and (factor.factorial or not self.adjacent):
            raise Unreadable(f"{factor.head} needs an operand; put one that starts with a sign in brackets", factor.at)
        match factor.kind:
            case "NAME":
                formula = self.name(factor)
            case "FUNCTION":
                formula = self.function(factor, factor.value)
            case "OPERATOR" if factor.value in DISCRETE:
                is_whole = len(self.items) == 1
                variables, formula = samples.run(factor, self.product(), self.context.declarations, is_whole=is_whole)
                self.bound |= variables
            case "OPERATOR":
                formula = self.operator(factor)
            case "DERIVATIVE":
                formula = self.derivative(factor)
            case _:
                formula = self.plain(factor)
        self.depth -= 1
        return formula

    def operator(self, sign: Factor) -> Formula:
        """A limit, a supremum or the like. It takes the rest of the term, or ends at another in the same variable."""
        body = self.product()
        variable, formula = binders.operator(sign, body)
        if variable in self.bound and body.op in ("mul", "div") and variable not in body.args[-1].symbols:
            _, first = binders.operator(sign, _gathered(sign.at, body.args[:-1]))
            return built(sign.at, body.op, first, body.args[-1], spelling=body.spelling)
        self.bound.add(variable)
        return formula

    def tight_unit(self) -> Formula:
        """A denominator, or an unbracketed argument. An operator there takes the rest, which must be plainly its."""
        first, count = self.adjacent, len(self.items)
        takes_rest = first is not None and first.kind in ("OPERATOR", "DERIVATIVE")
        has_sign = takes_rest and any(isinstance(item, Token) for item in self.items)
        operand = self.unit()
        if first and first.kind == "OPERATOR" and first.value in DISCRETE:
            if count > 2:
                samples.check_end(operand, first.at)
        elif first and has_sign:
            raise Unreadable("it is not clear how much of the term this operator takes; use brackets", first.at)
        return operand

    def plain(self, factor: Factor) -> Formula:
        head, following = factor.head, self.adjacent
        if isinstance(head, Bracket):
            if head.shape == ".|" or (head.shape == "[]" and factor.down and factor.up):
                return binders.evaluated(self.context, factor, head.only())
            inner = head.only()
            if inner.is_statement and factor.up and probability.is_complement(factor.exponent()):
                return built(factor.at, "Not", inner)
            if factor.side == vocabulary.POSITIVE_PART:
                return factor._replace(side="").scripted(built(factor.at, "Max", inner, num(0)))
            return factor.scripted(built(factor.at, _FENCES[head.shape], inner) if head.shape in _FENCES else inner)
        if isinstance(head, Formula):
            if factor.kind == "integral" and self.items:
                return self.after_integral(head, following)
            return factor.scripted(head)
        if following and following.kind in ("NUMBER", "numeric fraction") and not (factor.up or factor.factorial):
            raise Unreadable(r"two numbers stand side by side; put \cdot or + between them", following.at)
        return factor.scripted(OO if factor.kind == "INFINITY" else numeral(factor.value))

    def after_integral(self, integral: Formula, following: Factor | None) -> Formula:
        """Some authors put the integrand after the differential, and dF(x) is no product."""
        if following and following.bracket:
            raise Unreadable(r"a bracket follows the differential; for a product write \cdot", following.at)
        self.integrated.update(part.variable.value for part in (integral, *integral.args) if part.op == "Integral")
        return integral

    def name(self, factor: Factor) -> Formula:
        name: Name = factor.value
        context, following = self.context, self.adjacent
        bracket = following.bracket if following and not factor.factorial else None
        standard = OVERRIDABLE_WORDS.get(name.latex)
        if standard and following and not (context.is_function(name) or name.plain in context.symbols):
            return self.function(factor, standard)
        if following and bracket:
            if (value := self.application(factor, following, bracket)) is not None:
                return value
        elif (
            name.latex in (r"\Phi", r"\Gamma") and following and not (factor.factorial or name.plain in context.symbols)
        ):
            raise Unreadable(rf"put the argument of {name.latex} in brackets, or write \cdot for a product", factor.at)
        if name.latex in ("e", r"\mathrm{e}") and "e" not in context.symbols:
            exponent = factor.exponent()
            return factor._replace(up=None).scripted(
                built(factor.at, "exp", num(1) if exponent is None else exponent, spelling="e")
            )
        if name.latex == UPRIGHT_PI:
            return factor.scripted(Formula("pi", spelling=UPRIGHT_PI))
        if following and bracket:
            doubts.check_before_bracket(context, factor, following, bracket)
        elif following:
            doubts.check_before_factor(context, factor, following)
        constant = name.latex == r"\pi" and "pi" not in context.symbols
        return factor.scripted(PI if constant else Formula("sym", (), name.plain, name.latex))

    def application(self, factor: Factor, following: Factor, bracket: Bracket) -> Formula | None:
        """The name as a function of the bracket that follows it, if it is a declared or a standard one."""
        name: Name = factor.value
        context, at = self.context, factor.at
        unprimed = name._replace(marks=()) if set(name.marks) == {"prime"} else name
        standard = _LETTER_FUNCTIONS.get((unprimed.latex, len(bracket.items)))
        if context.is_function(name):
            value = self.call(name, bracket, at)
        elif name.plain in OF_A_LAW and name.latex == rf"\mathrm{{{name.plain}}}" and set(bracket.separators) == {","}:
            value = built(at, name.plain, *bracket.items)
        elif (moment := probability.application(context, factor, following, bracket, self.after_next)) is not None:
            value = moment
        elif context.laws and name.plain in LAWS and name.latex == LAWS[name.plain].latex:
            value = _law(LAWS[name.plain], bracket)
        elif context.laws and name.plain in ("N", "Ncal", "N_rm") and len(bracket.items) == 2:
            raise Unreadable(NOT_N, at)
        elif context.is_function(unprimed):
            if len(bracket.items) > 1:
                raise Unreadable(r"it is not clear what this prime means; write \frac{\partial}{\partial x}", at)
            body = self.call(unprimed, bracket._replace(items=[binders.ARGUMENT]), at)
            value = binders.primed(context, body, bracket.items[0], len(name.marks), at)
        elif standard is None or (name.marks and standard == "beta"):
            return None
        elif name.marks:
            body = Formula(standard, (binders.ARGUMENT,))
            value = binders.primed(Context(), body, bracket.only(), len(name.marks), at)
        else:
            doubts.check_standard_function(context, factor, following, bracket)
            return self.function(factor, standard)
        self.items.popleft()
        return following.scripted(_powered(factor, value))

    def call(self, name: Name, bracket: Bracket, at: int) -> Formula:
        if bracket.holds_sum and (name.plain == "pi" or name.plain in self.context.quantities):
            advice = rf"write {name.latex} \cdot (...) for a product, or rename the function"
            raise Unreadable(f"{name.latex} is both a function and a quantity; {advice}", at)
        # Not checked as `built` would, since an event may be a label among the arguments.
        call = Formula("call", tuple(bracket.items), name.plain, f"{name.latex}({bracket.separators})")
        doubts.check_arguments(self.context, call, at)
        return call

    def function(self, factor: Factor, op: str) -> Formula:
        following = self.adjacent
        assert following
        if factor.up == [-num(1)] and op in _INVERSES:
            op, factor = _INVERSES[op], factor._replace(up=None)
        if op == "log" and factor.down in ([num(2)], [num(10)]):
            op, factor = f"log{factor.single(factor.down)!s}", factor._replace(down=None)
        if factor.down is not None and op != "log":
            advice = r"write \sup_{a < x < b}" if op in ("Min", "Max") else "put its argument in brackets"
            raise Unreadable(f"{factor.head} with a subscript is not read; {advice}", factor.at)
        bracket = following.bracket
        if bracket:
            self.items.popleft()
            if op in _UNBRACKETED and (following.factorial or (following.up and not bracket.atomic)):
                advice = f"write ({factor.head}(x))^2, or {factor.head}((x)^2)"
                raise Unreadable(f"this power may belong to the argument or to the value; {advice}", following.at)
            if op in PERIODIC:
                doubts.check_multiple_angle(factor, bracket, self.adjacent)
            if op == "indicator":
                doubts.check_after_indicator(self.adjacent)
                cases = (num(1), bracket.only(), num(0), TRUE)
                return following.scripted(built(factor.at, "Piecewise", *cases, spelling=vocabulary.INDICATOR))
            if "|" in bracket.separators or bracket.shape not in ("()", "[]", "{}"):
                raise Unreadable(f"{factor.head} takes a list of arguments with commas between them", following.at)
        value = _applied(factor, op, bracket.items if bracket else [self.bare_argument(factor, op)])
        if factor.down is not None:
            value = built(factor.at, "div", value, built(factor.at, "log", factor.single(factor.down)))
        return following.scripted(_powered(factor, value)) if bracket else _powered(factor, value)

    def bare_argument(self, factor: Factor, op: str) -> Formula:
        """As in \\log x. Only another function or an explicit product may follow, since \\sin x y has two readings."""
        if op not in _UNBRACKETED:
            raise Unreadable(f"put the arguments of {factor.head} in brackets", factor.at)
        argument = self.tight_unit()
        rest = list(islice(self.items, 2))
        divided = bool(rest) and isinstance(rest[0], Token) and rest[0].type == "SLASH"
        following = rest[1] if divided else self.adjacent
        if isinstance(following, Factor) and following.kind != "FUNCTION":
            advice = f"put it in brackets, as in {factor.head}(x) y or {factor.head}(x y)"
            raise Unreadable(f"it is not clear where the argument of {factor.head} ends; {advice}", factor.at)
        return argument

    def derivative(self, factor: Factor) -> Formula:
        """It takes the whole product that follows, unless a bracket or a sign suggests that it stops sooner."""
        first = self.adjacent
        assert first
        if factor.up is not None or factor.down is not None:
            raise Unreadable(r"put the derivative in brackets, or write \left. ... \right|_{x=a}", factor.at)
        signs = [item for item in self.items if isinstance(item, Token) or item.kind == "DERIVATIVE"]
        body = self.unit()
        if self.items:
            head, body = body, self.product(body)
            if (first.bracket or signs) and _uses(body, factor.value) > _uses(head, factor.value):
                raise Unreadable("it is not clear how much is differentiated; put it in brackets", factor.at)
        return binders.derivative(factor, body)


def _law(family: Family, bracket: Bracket) -> Formula:
    if bracket.shape != "()" or set(bracket.separators) - {","}:
        raise Unreadable(f"write {family.usage}", bracket.at)
    with located(bracket.at):
        return probability.law_with_labels(family, bracket.items)


def _uses(formula: Formula, names: list[Name]) -> int:
    variables = {name.plain for name in names}
    return sum(part.op == "sym" and part.value in variables for part in formula.walk())


def _gathered(at: int, factors: Sequence[Formula]) -> Formula:
    return built(at, "mul", *factors) if len(factors) > 1 else factors[0]


def _powered(factor: Factor, value: Formula) -> Formula:
    """\\sin^2 x is a power of the value, but f^{-1} is an inverse."""
    exponent = factor.exponent()
    if exponent is not None and exponent.op == "neg":
        raise Unreadable(f"the inverse of {factor.head} is not known; for a reciprocal write a fraction", factor.at)
    return value if exponent is None else built(factor.at, "pow", value, exponent)


def _applied(factor: Factor, op: str, args: Sequence[Formula]) -> Formula:
    if op in ("Min", "Max") and len(args) > 2:
        halves = (args[: len(args) // 2], args[len(args) // 2 :])
        args = [_applied(factor, op, half) if len(half) > 1 else half[0] for half in halves]
    if op == "lambertw":
        op, args = lambert_branch(args[1:]) or "", args[:1]
        if not op:
            raise Unreadable(NO_BRANCH, factor.at)
    count = len(FUNCTIONS[op].parameters)
    if len(args) != count:
        wanted = "1 argument" if count == 1 else f"{count} arguments"
        raise Unreadable(f"{factor.head} takes {wanted}, not {len(args)}", factor.at)
    return built(factor.at, op, *args, spelling=r"\exp" if op == "exp" else "")
