"""How far a slash, a sum, a product or a maximum reaches in its term, and over which values it runs."""

import re
from dataclasses import dataclass

from lark import Token

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.latex import binders
from pointnull_sym.formula.latex.forms import Factor, built, equation, size
from pointnull_sym.formula.latex.products import Product
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.operators import ORDERS, stem_of
from pointnull_sym.formula.tree import BINDERS, OO, Formula, node, num, sym
from pointnull_sym.manuscripts.reading import entries
from pointnull_sym.manuscripts.reading.dependence import with_variable
from pointnull_sym.manuscripts.reading.glossary import Doubt, names_in
from pointnull_sym.manuscripts.reading.regions import likely_range
from pointnull_sym.manuscripts.reading.setting import Setting

_MAX_COPIED = 300  # parts of an operand, since nested lists multiply them
_EXTREMES = {"Sup": "Sup", "Max": "Sup", "Inf": "Inf", "Min": "Inf"}


@dataclass
class Scopes(Product):
    context: Setting
    at: int = 0  # of the factor that is being read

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
            integrated, self.context.after_number = set(self.integrated), factors[-1].op == "num"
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
        hidden = self.context.usage.letters_behind(names_in(body))
        free = free or [each for each in region.walk() if each.op == "sym" and each.value in hidden]
        if not free:
            raise Unreadable(f"it is not clear how the operand of {sign.head} varies", sign.at)
        x = free[0] if len(set(free)) == 1 else None
        if x is None or x.value in tuple("ijklmn") or x.value in self.context.glossary.unknowns or sign.up is not None:
            raise Unreadable(f"the range of this {sign.head} is not read", sign.at)
        if region == x:
            ends = (num(0), OO) if x.value.startswith(("sigma", "tau")) else likely_range(body, x)[:2]
            self.context.doubts.append(Doubt(f"the range of {x!s} is not stated", "decisive"))
        elif stated := binders.region_ends(region, x, ORDERS):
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
        factors, outside, divisor = self.operand(sign, index)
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
        is_open = any(each.op != "Product" for each in outside) or not self.holds(factors[-1], index)
        if sign.value == "Product" and is_open:
            self.doubt("it is not clear where a product ends")
        self.bound.add(index.value)
        if labels := _labels(sign):
            if size(body) > _MAX_COPIED:
                raise Unreadable(f"the operand of {sign.head} is too long to write out", sign.at)
            cases = (_at_label(with_variable(body, index, self.context.names), index, each, sign) for each in labels)
            whole = built(sign.at, "add" if sign.value == "Sum" else "mul", *cases)
        else:
            whole = built(sign.at, sign.value, body, index, *self.ends(sign, index, body))
        whole = self.gathered([whole, *outside])
        return whole if divisor is None else built(sign.at, "div", whole, divisor)

    def operand(self, sign: Factor, index: Formula | None) -> tuple[list[Formula], list[Formula], Formula | None]:
        """Its factors, those that follow a product without belonging to it, and another product that divides it."""
        bracket = self.adjacent.bracket if self.adjacent else None
        is_closed = bracket is not None and bracket.shape != "()"
        factors, outside = [self.unit()], list[Formula]()
        while self.items and not self.starts_run(index):
            between = None if self.adjacent else self.items[0]
            before, factors = factors, self.with_next(factors)
            if sign.value == "Sum" or index is None:
                continue
            is_whole = self.holds(before[-1], index) and any(map(self.stands_alone, (before[-1], factors[-1])))
            is_closed |= between is not None or is_whole
            if len(factors) == 1 and not self.holds(below := factors[0].args[1], index):
                if below.op == "Product":
                    return before, outside, below
                self.doubt("it is not clear where a product ends")
            is_apart = is_closed or factors[-1].op == "Product"
            if is_apart and len(factors) > 1 and not self.holds(factors[-1], index):
                outside.append(factors.pop())
            elif outside:
                factors, outside = [*factors, *outside], []
        return factors, outside, None

    def holds(self, term: Formula, index: Formula) -> bool:
        return index.value in with_variable(term, index, self.context.names).symbols

    def stands_alone(self, factor: Formula) -> bool:
        """As a density or an integral does, so that a prior beside a likelihood is no part of its product."""
        is_density = factor.op == "call" and factor.value in self.context.glossary.densities
        return is_density or factor.op in ("pdf", "Integral")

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


def _unsquared(term: Formula) -> Formula:
    return term.args[0] if re.fullmatch(r"(sigma|tau)\w*\*\*2", str(term)) else term


def _labels(sign: Factor) -> list[Formula]:
    """The members of a short list such as {o, r} or {1, 2}, if the index runs over one."""
    below = sign.single(sign.down) if sign.down is not None and sign.up is None else None
    if below is None or below.op != "Or" or not all(re.fullmatch(r"[a-z] == \w", str(each)) for each in below.args):
        return []
    return [each.args[1] for each in below.args] if len({each.args[0] for each in below.args}) == 1 else []


def _at_label(term: Formula, index: Formula, label: Formula, sign: Factor) -> Formula:
    """With sigma_o in place of sigma_i."""
    if index.value not in term.symbols:
        return term
    if is_entry(term) and term.args == (index,) and "_" not in stem_of(term.value):
        return sym(f"{stem_of(term.value)}_{label!s}")
    if is_entry(term) or term.op in BINDERS:
        raise Unreadable(f"the range of this {sign.head} is not read", sign.at)
    return label if term == index else term.map(lambda arg: _at_label(arg, index, label, sign))


def _index(sign: Factor) -> Formula | None:
    if sign.down is None:
        return None
    below = sign.single(sign.down)
    if below.op == "num" and sign.up is not None:
        return None
    if _labels(sign):
        return below.args[0].args[0]
    if below.op in ("==", ">=", "Defined"):
        below = below.args[0]
    if below.op != "sym" or (below == sign.single(sign.down) and below.value[0].isupper()):
        raise Unreadable(f"the range of this {sign.head} is not read", sign.at)
    return below
