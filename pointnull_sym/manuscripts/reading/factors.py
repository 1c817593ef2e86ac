"""What factors mean when they stand side by side, by the manuscript's own usage. Each guess is noted as a doubt."""

import re
from dataclasses import dataclass, field

from lark import Token

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.latex import binders
from pointnull_sym.formula.latex.brackets import token
from pointnull_sym.formula.latex.forms import Bracket, Context, Factor, built, equation
from pointnull_sym.formula.latex.products import Product
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import FUNCTION_LETTERS, OVERRIDABLE_WORDS, UPRIGHT_PI, Name
from pointnull_sym.formula.text import numeral
from pointnull_sym.formula.tree import OO, PI, Formula, node, num, sym
from pointnull_sym.manuscripts.reading import applications, entries
from pointnull_sym.manuscripts.reading.arrays import TRANSPOSE
from pointnull_sym.manuscripts.reading.glossary import Doubt, Glossary
from pointnull_sym.manuscripts.reading.regions import likely_range
from pointnull_sym.manuscripts.reading.signs import DOTS, bare
from pointnull_sym.manuscripts.reading.usage import Usage

_EXTREMES = {"Sup": "Sup", "Max": "Sup", "Inf": "Inf", "Min": "Inf"}
_RELATION = re.compile(r"[<>]|\\(in|notin|[lgn]eq?)(?![a-z])")
_OPERATORS = ("arg", "argmax", "argmin", "argsup", "arginf", "esssup", "plim", "limsup", "liminf", "sup", "inf", "lim")


@dataclass
class Setting(Context):
    usage: Usage = field(default_factory=Usage)
    glossary: Glossary = field(default_factory=Glossary)
    doubts: list[Doubt] = field(default_factory=list)
    variable: Formula | None = None  # of the last integral in the chain, for [F]_a^b
    is_law: bool = False  # whether the term follows a tilde
    names: dict[str, Name] = field(default_factory=dict)  # of the symbols that were read


@dataclass
class Factors(Product):
    context: Setting
    at: int = 0  # of the factor that is being read
    after_number: bool = False  # whether the factor before it is one

    def doubt(self, reason: str) -> None:
        self.context.doubts.append(Doubt(reason))

    def product(self, first: Formula | None = None) -> Formula:
        factors = [self.unit() if first is None else first]
        while self.items:
            factors = self.with_next(factors)
        return self.gathered(factors)

    def gathered(self, factors: list[Formula]) -> Formula:
        return built(self.at, "mul", *factors) if len(factors) > 1 else factors[0]

    def with_next(self, factors: list[Formula]) -> list[Formula]:
        """The factors so far, after one more has been read."""
        sign = None if self.adjacent else self.items.popleft()
        if not isinstance(sign, Token) or sign.type == "TIMES":
            integrated, self.after_number = set(self.integrated), factors[-1].op == "num"
            factor = self.unit()
            if sign is None and integrated & factor.symbols:
                raise Unreadable("a factor follows the differential", self.at)
            return [*factors, factor]
        integrated, below = set(self.integrated), [self.unit()]
        if integrated & below[0].symbols:
            raise Unreadable("a denominator follows the differential", self.at)
        if self.adjacent:
            self.doubt("it is not clear where a denominator ends")
            is_coefficient = factors[-1].op == below[0].op == "num"
            while self.adjacent and self.adjacent.kind in ("NAME", "formula") and not is_coefficient:
                below.append(self.unit())
        return [built(self.at, "div", self.gathered(factors), self.gathered(below), spelling="/")]

    def unit(self) -> Formula:
        factor = self.items[0]
        assert isinstance(factor, Factor)
        self.at = factor.at
        if factor.kind == "OPERATOR" and factor.value in ("Sum", "Product") and len(self.items) > 1:
            self.items.popleft()
            if not self.adjacent:
                raise Unreadable(f"{factor.head} has no operand", factor.at)
            return self.run(factor)
        is_extreme = factor.kind in ("OPERATOR", "FUNCTION") and factor.value in _EXTREMES
        if is_extreme and factor.down is not None and len(self.items) > 1 and self.after_next:
            self.items.popleft()
            return self.extreme(factor)
        return super().unit()

    def extreme(self, sign: Factor) -> Formula:
        """A greatest or least value, over the inside of an interval. One over whole numbers is not read."""
        assert sign.down is not None
        region, body = sign.single(sign.down), self.product()
        if region.op == "pow" or (region.op in (">", ">=") and region.args[1] == num(0)):
            region = region.map(_unsquared) if region.is_statement else _unsquared(region)
        free = [each for each in region.walk() if each.op == "sym" and each.value in body.symbols]
        free = free or [each for each in region.walk() if each.op == "sym" and region.is_statement]  # a name hides it
        x = free[0] if len(set(free)) == 1 else None
        if x is None or x.value in tuple("ijklmn") or x.value in self.context.glossary.unknowns or sign.up is not None:
            raise Unreadable(f"the range of this {sign.head} is not read", sign.at)
        if region == x:
            ends = (num(0), OO) if x.value.startswith(("sigma", "tau")) else likely_range(body, x)[:2]
            self.context.doubts.append(Doubt(f"the range of {x!s} is not stated", "decisive"))
        elif stated := binders.region_ends(region, x, ("<", "<=", ">", ">=")):
            ends = stated
            if any(each.op in ("<=", ">=") for each in region.walk()):
                self.context.doubts.append(Doubt(f"the ends of the range of {x!s} were left out", "decisive"))
        elif region == node("Defined", x):
            ends = -OO, OO
        else:
            raise Unreadable(f"the range of this {sign.head} is not read", sign.at)
        self.bound.add(x.value)
        return built(sign.at, _EXTREMES[sign.value], body, x, *ends)

    def run(self, sign: Factor) -> Formula:
        """A sum or a product. Its operand ends with the term, or before another run over the same index."""
        index = _index(sign)
        factors, outside = [self.unit()], list[Formula]()
        is_closed = False
        while self.items and not self.starts_run(index):
            is_closed |= sign.value == "Product" and not self.adjacent
            factors = self.with_next(factors)
            if is_closed and index is not None and index.value not in factors[-1].symbols and len(factors) > 1:
                outside.append(factors.pop())
            elif outside:
                factors, outside = [*factors, *outside], []
        body = self.gathered(factors)
        if index is None:
            free = sorted(body.symbols & self.context.usage.indices)
            data = body.symbols & {*"xyXY"}
            if not free and len(body.symbols) == 1 and sign.up is not None and sign.single(sign.up).op != "sym":
                free = sorted(body.symbols)
            elif not free and data and len(factors) <= 2 and not any(each.op == "call" for each in body.walk()):
                body, free = body.subs({name: entry(name, sym("i")) for name in data}), ["i"]
                self.context.doubts.append(Doubt(f"{min(data)} is taken for a sample", "decisive"))
            if len(free) != 1:
                raise Unreadable(f"it is not clear what {sign.head} runs over", sign.at)
            index = sym(free[0])
        if sign.value == "Product" and (outside or index.value not in factors[-1].symbols):
            self.doubt("it is not clear where a product ends")
        self.bound.add(index.value)
        return self.gathered([built(sign.at, sign.value, body, index, *self.ends(sign, index, body)), *outside])

    def starts_run(self, index: Formula | None) -> bool:
        ahead = self.adjacent or self.items[1]
        if not (isinstance(ahead, Factor) and ahead.kind == "OPERATOR" and ahead.value in ("Sum", "Product")):
            return False
        return _index(ahead) in (index, None)

    def ends(self, sign: Factor, index: Formula, body: Formula) -> tuple[Formula, Formula]:
        start, usage = equation(sign.down, "==", ">="), self.context.usage
        if start is not None and (start.op == "==") == (sign.up is not None):
            return start.args[1], OO if sign.up is None else sign.single(sign.up)
        if sign.up is not None and sign.down is not None and sign.single(sign.down).op == "num":
            return sign.single(sign.down), sign.single(sign.up)
        if start is not None or index.value not in usage.indices:
            self.doubt(f"the values of {index!s} are not stated, and are taken to be finitely many")
            return sym(f"{index.value}_first"), sym(f"{index.value}_last")
        if sign.up is not None:
            return num(1), sign.single(sign.up)
        sizes = [usage.samples[stem] for stem in entries.stems(body) if stem in usage.samples]
        first, last = (1, sizes[0]) if sizes else usage.ranges.get(index.value, (1, "n"))
        if last == index.value:  # in a sum over k of x_1, ..., x_k
            last = f"{last}_last"
        if not (sizes or index.value in usage.ranges):
            self.context.doubts.append(Doubt(f"the range of {index!s} is not stated", "slight"))
        return num(first), sym(last)

    def plain(self, factor: Factor) -> Formula:
        head, variable = factor.head, self.context.variable
        following = self.adjacent.bracket if self.adjacent else None
        if isinstance(head, Bracket) and following and not following.holds_sum:
            if head.shape == "‹›":
                raise Unreadable("a derivative is taken at a point", factor.at)
            if following.atomic and following.items[0].symbols:  # as in (f g)(x)
                self.doubt("a bracket may hold the argument of what stands before it")
        if factor.kind == "NUMBER" and self.adjacent and self.adjacent.kind == "numeric fraction":
            self.context.doubts.append(Doubt("a number before a fraction may be its whole part", "decisive"))
            return factor.scripted(numeral(factor.value))
        is_at_point = not factor.up and equation(factor.down, "==") is not None
        if isinstance(head, Bracket) and head.shape in ("[]", "()") and is_at_point:
            return binders.evaluated(self.context, factor, head.only())
        is_difference = isinstance(head, Bracket) and head.shape[0] in "[(" and factor.up and factor.down
        if is_difference and equation(factor.down, "==") is None:
            assert isinstance(head, Bracket)
            variable = self.likely_variable(head, factor) if variable is None else variable
        if is_difference and variable is not None and equation(factor.down, "==") is None:
            assert isinstance(head, Bracket)
            assert factor.down
            lower = [node("==", variable, factor.single(factor.down))]
            return binders.evaluated(self.context, factor._replace(down=lower), head.only())
        return super().plain(factor)

    def likely_variable(self, bracket: Bracket, factor: Factor) -> Formula | None:
        """Of [F]_a^b, where no integral stands before it."""
        ends = (end for script in (factor.up, factor.down) if isinstance(script, list) for end in script)
        free = bracket.only().symbols.difference(*(end.symbols for end in ends))
        usual = sorted(free & {*"xyzu"} or free & {"t", "theta"})
        if len(usual) != 1 or len(free) == 1:
            return None
        self.doubt(f"the variable of this evaluation is taken to be {usual[0]}")
        return sym(usual[0])

    def name(self, factor: Factor) -> Formula:
        name: Name = factor.value
        if name == DOTS:
            return sym(name.plain)
        following, usage = self.adjacent, self.context.usage
        bracket = following.bracket if following and not factor.factorial else None
        is_operator = name.plain == "Delta" and name.plain not in self.context.quantities and not factor.up
        if is_operator and following and following.kind == "NAME" and following.value.stem[0] != "Delta":
            self.items.popleft()  # an increment is one name
            plain, latex = following.value.stem
            increment = following.value._replace(stem=(f"Delta_{plain}", rf"\Delta {latex}"))
            return self.name(following._replace(head=token("NAME", "", following.at, increment)))
        if bare(name).lower() in _OPERATORS:
            raise Unreadable(f"{bare(name)} is not read", factor.at)
        if following and not bracket and not factor.up and applications.is_moment(name):
            return self.bare_moment(factor)
        if following and name.latex in OVERRIDABLE_WORDS:
            return self.function(factor, OVERRIDABLE_WORDS[name.latex])
        if following and self.is_transposed(name, factor, following):
            return node("pow", entries.symbol(name._replace(marks=()), usage.indices), TRANSPOSE)
        if following and bracket and (value := self.application(factor, following, bracket)) is not None:
            return value
        if name.plain == "e" and ("e" not in usage.parameters or (factor.up and factor.up[0].op != "num")):
            exponent = factor.exponent()
            power = built(factor.at, "exp", num(1) if exponent is None else exponent, spelling="e")
            return factor._replace(up=None).scripted(power)
        if name.latex in (r"\pi", UPRIGHT_PI):
            return factor.scripted(PI)
        if following and following.kind == "NAME" and following.value != DOTS and not factor.up:
            self.check_operator(name, factor)
        if following and following.kind == "NUMBER" and not (following.up or following.factorial or factor.up):
            self.doubt("a number follows a symbol")
        if name.subscript and _RELATION.search(name.subscript[1]):
            self.context.doubts.append(Doubt(f"{name.latex} may be an indicator, and not a constant", "decisive"))
        self.context.names[name.plain] = name
        return factor.scripted(entries.symbol(name, usage.indices))

    def bare_moment(self, factor: Factor) -> Formula:
        """As in E X^2. The operand ends before the next E, or with the factors that stand side by side."""
        factors = [self.unit()]
        while (ahead := self.adjacent) and not (ahead.kind == "NAME" and bare(ahead.value) in applications.MOMENTS):
            factors.append(self.unit())
            self.doubt("it is not clear where the operand of a moment ends")
        operand = Bracket("[]", [self.gathered(factors)], "", factor.at, holds_sum=False, atomic=False)
        value, doubts = applications.applied(factor.value, operand, self.context.usage, self.context.glossary, False)
        self.context.doubts += doubts
        return value

    def check_operator(self, name: Name, factor: Factor) -> None:
        """As in E X, Delta x and dF."""
        word, known = bare(name), name.plain in self.context.quantities
        is_operator = word in applications.MOMENTS or word in ("Delta", "Sigma", "Pi", "d", "delta", "tr")
        if name.subscript is None and is_operator and not known:
            raise Unreadable(f"{name.latex} may be an operator", factor.at)

    def is_transposed(self, name: Name, factor: Factor, following: Factor) -> bool:
        """As in x'y and a'(x - m). A prime may also make a derivative, or another number."""
        usage, unprimed = self.context.usage, name._replace(marks=()).plain
        if name.marks != ("prime",) or factor.up or (name.plain in usage.primed and "mathbf" not in name.latex):
            return False
        if following.kind == "NAME":
            return bool(following.value != DOTS)
        bracket = following.bracket
        is_function = unprimed in usage.functions or name.stem[0] in FUNCTION_LETTERS
        is_quantity = unprimed in self.context.quantities and not is_function
        return bool(bracket and is_quantity and not bracket.atomic and len(bracket.items) == 1 and usage.has_matrices)

    def application(self, factor: Factor, following: Factor, bracket: Bracket) -> Formula | None:
        name: Name = factor.value
        exponent = factor.exponent()
        is_law = self.context.is_law and not factor.at
        value = (
            None
            if is_law and bare(name) in ("beta", "Beta", "B")
            else applications.standard(name, bracket, self.context.usage)
        )
        if value is not None and self.is_applied(factor, following, bracket, is_standard=True):
            if value.op == "beta" and len(bare(name)) > 1 and name.latex != r"\beta":
                self.context.doubts.append(Doubt(f"{bare(name)} may be the density, and not the function", "decisive"))
            if value.op.startswith("lambertw") and not name.subscript and "branch" in self.context.usage.words:
                self.context.doubts.append(Doubt("W may be the other branch", "decisive"))
            if not name.marks and not name.subscript and value.op not in ("polygamma", "lambertw", "lambertwm1"):
                return self.function(factor, value.op)
        elif self.is_applied(factor, following, bracket, is_standard=False):
            if exponent == -num(1):
                name, exponent = name._replace(stem=(f"{name.stem[0]}_inverse", f"{{{name.stem[1]}^{{-1}}}}")), None
            if exponent is not None and any(re.match("[A-MO-Z]", each) for each in exponent.symbols):
                raise Unreadable(f"the superscript of {name.latex} may be a label", factor.at)
            if bare(name) == "E" and following.up and (bracket.holds_sum or _is_centred(bracket.items[0])):
                self.doubt("a power may belong to an expectation or to its operand")
                if _is_centred(bracket.items[0]):
                    bracket = bracket._replace(items=[following.scripted(bracket.items[0])])
                    following = following._replace(up=None)
            value, doubt = applications.applied(name, bracket, self.context.usage, self.context.glossary, is_law)
            self.context.doubts += doubt
            if exponent is not None and exponent.symbols and value.op == "call":
                self.doubt(f"the superscript of {name.latex} may be a label")
        else:
            return None
        if exponent is not None and exponent.op == "neg":
            raise Unreadable(f"the inverse of {name.latex} is not known", factor.at)
        self.items.popleft()
        return following.scripted(value if exponent is None else built(factor.at, "pow", value, exponent))

    def is_applied(self, factor: Factor, following: Factor, bracket: Bracket, *, is_standard: bool) -> bool:
        name: Name = factor.value
        usage, inner = self.context.usage, bracket.items[0]
        if len(bracket.items) > 1 or inner.is_statement or (self.context.is_law and not factor.at):
            return True
        is_composed = inner.op == "call" and not (is_entry(inner) or following.up or factor.up)  # as in g(T(x))
        if is_standard and name.latex == r"\Gamma" and name.latex not in usage.arrays:
            return True
        if applications.is_moment(name) or (is_composed and name.stem[0] not in ("pi", *"abcknN")):
            return True
        is_quantity = name.plain in self.context.quantities or name.plain in usage.parameters
        is_word = len(re.sub("[^A-Za-z]", "", bare(name))) > 1 and name.stem[1].startswith((r"\math", r"\Pr"))
        is_function = is_standard or is_word or name.plain in usage.functions or bare(name) in applications.MOMENTS[:2]
        is_function |= bool(re.fullmatch("[A-Z]_rm", name.plain))  # an upright capital
        if factor.up == [-num(1)] and name.stem[0] in FUNCTION_LETTERS and (bracket.atomic or not is_quantity):
            return True
        is_variance = inner.op == "pow" and inner.args[0].op == "sym" and inner.args[1] == num(2)
        if is_variance and not (factor.up or following.up) and self.is_density(name, inner):
            return True
        if factor.up is not None and (is_quantity or not (is_function or bracket.atomic)):
            return False
        if bracket.atomic:
            is_number = is_quantity or name.plain in ("pi", "e")
            is_product = is_quantity and following.up is not None
            return is_function or not (is_product or (is_number and inner.op == "num"))
        if name.plain in inner.symbols or (name.plain == "pi" and PI in inner.walk()):
            return False
        if name.plain == "pi":
            is_argument = "stationary" in usage.words or any(each.startswith("theta") for each in inner.symbols)
            return is_function and is_argument and following.up is None
        if is_quantity:
            if is_function:
                self.context.doubts.append(Doubt(f"{name.latex} is both a function and a quantity", "slight"))
            return is_function and (name.stem[0] in ("f", "g") or not bracket.holds_sum)
        if is_function or name.stem[0].removesuffix("_rm") in FUNCTION_LETTERS or "prime" in name.marks:
            return True
        is_needed = bracket.holds_sum or following.up is not None or following.factorial or inner.op == "neg"
        if name.subscript and name.stem[0].isupper() and not is_needed:  # as in M_X(t/2)
            return True
        if name.stem[0].endswith("cal") or (
            name.stem[0].isupper() and re.match(r"\\|[A-Z]", (name.subscript or "  ")[1])
        ):
            self.context.doubts.append(Doubt(f"{name.latex} may be a factor, and no function"))
            return True
        if name.stem[0] in "tzqF" and name.subscript and not name.subscript[0].isdigit():
            if inner.symbols == {"alpha"}:  # a quantile
                return True
            self.context.doubts.append(Doubt(f"{name.latex} may be a function", "slight"))
        return False

    def is_density(self, name: Name, square: Formula) -> bool:
        """As in p(sigma^2), whose brackets no product would need. In 2 pi (sigma^2) they are only a flourish."""
        if name.stem[0] == "pi":
            return not self.after_number and square.args[0].value.startswith(("sigma", "tau"))
        return name.plain in ("p", "q") and name.plain != square.args[0].value

    def function(self, factor: Factor, op: str) -> Formula:
        following = self.adjacent
        if op == "log" and following and following.bracket and following.up and not following.bracket.atomic:
            self.doubt("a power may belong to a logarithm or to its argument")
            self.items[0] = Factor(following.scripted(following.bracket.only()), "formula", following.at)
        return super().function(factor, op)

    def bare_argument(self, factor: Factor, op: str) -> Formula:
        """As in \\log x and \\log 2\\pi."""
        factors = [self.unit()]
        while factors[0].op == "num" and self.adjacent and self.adjacent.kind == "NAME":
            factors.append(self.unit())
        is_divided = bool(self.items) and getattr(self.items[0], "type", "") == "SLASH"
        if is_divided or (self.adjacent and self.adjacent.kind not in ("FUNCTION", "OPERATOR", "integral")):
            self.doubt(f"it is not clear where the argument of {op} ends")
        return self.gathered(factors)


def _is_centred(term: Formula) -> bool:
    """As X - m and (X - m)/s are, whose power in E(...)^2 is meant to be averaged."""
    numerator = term.args[0] if term.op == "div" else term
    return numerator.op == "add" and numerator.args[-1].op == "neg"


def _unsquared(term: Formula) -> Formula:
    return term.args[0] if re.fullmatch(r"(sigma|tau)\w*\*\*2", str(term)) else term


def _index(sign: Factor) -> Formula | None:
    if sign.down is None:
        return None
    below = sign.single(sign.down)
    if below.op == "num" and sign.up is not None:
        return None
    if below.op in ("==", ">=", "Defined"):
        below = below.args[0]
    if below.op != "sym" or (below == sign.single(sign.down) and below.value[0].isupper()):
        raise Unreadable(f"the range of this {sign.head} is not read", sign.at)
    return below
