"""What each name and bracket in a term means, by the manuscript's own usage. Each guess is noted as a doubt."""

import re

from pointnull_sym.formula.latex import binders
from pointnull_sym.formula.latex.brackets import token
from pointnull_sym.formula.latex.forms import Bracket, Factor, built, equation
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import OVERRIDABLE_WORDS, UPRIGHT_PI, Name
from pointnull_sym.formula.text import numeral
from pointnull_sym.formula.tree import PI, Formula, node, num, sym
from pointnull_sym.manuscripts.reading import applications, entries
from pointnull_sym.manuscripts.reading.arguments import is_applied, is_transposed
from pointnull_sym.manuscripts.reading.arrays import REASON, TRANSPOSE
from pointnull_sym.manuscripts.reading.derivatives import by_squares, root_of
from pointnull_sym.manuscripts.reading.glossary import Doubt
from pointnull_sym.manuscripts.reading.scopes import Scopes
from pointnull_sym.manuscripts.reading.signs import DOTS, bare

_RELATION = re.compile(r"[<>]|\\(in|notin|[lgn]eq?)(?![a-z])")
_ONLY_OPERATORS = ("Cov", "cov", "Cor", "Corr", "corr", "tr", "Tr", "vec", "vech", "diag", "rank")
_OPERATORS = ("arg", "argmax", "argmin", "argsup", "arginf", "esssup", "plim", "limsup", "liminf", "sup", "inf", "lim")


class Factors(Scopes):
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
        if following and is_transposed(self.context, name, factor, following):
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
        if bare(name) == "BF" and factor.up and factor.up[0].op == "num":
            self.context.doubts.append(Doubt(f"the superscript of {name.latex} may be a label", "decisive"))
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
        is_operator = word in applications.MOMENTS or word in ("Delta", "Sigma", "Pi", "d", "delta")
        if name.subscript is None and ((is_operator and not known) or word in _ONLY_OPERATORS):
            raise Unreadable(f"{name.latex} may be an operator", factor.at)

    def application(self, factor: Factor, following: Factor, bracket: Bracket) -> Formula | None:
        name: Name = factor.value
        if (name.plain, str(bracket.items[0])) in self.context.usage.cases and not (bracket.separators or factor.up):
            self.items.popleft()
            label = bracket.items[0]
            return following.scripted(
                Formula("sym", (), f"{name.plain}_{label.value}", f"{name.latex}({label.spelling})")
            )
        exponent = factor.exponent()
        is_law = self.context.is_law and not factor.at
        value = (
            None
            if is_law and bare(name) in ("beta", "Beta", "B")
            else applications.standard(name, bracket, self.context.usage)
        )
        if value is not None and is_applied(self.context, factor, following, bracket, is_standard=True):
            if value.op == "beta" and len(bare(name)) > 1 and name.latex != r"\beta":
                self.context.doubts.append(Doubt(f"{bare(name)} may be the density, and not the function", "decisive"))
            if value.op.startswith("lambertw") and not name.subscript and "branch" in self.context.usage.words:
                self.context.doubts.append(Doubt("W may be the other branch", "decisive"))
            if not name.marks and not name.subscript and value.op not in ("polygamma", "lambertw", "lambertwm1"):
                return self.function(factor, value.op)
        elif is_applied(self.context, factor, following, bracket, is_standard=False):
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

    def function(self, factor: Factor, op: str) -> Formula:
        following = self.adjacent
        if op == "log" and following and following.bracket and following.up and not following.bracket.atomic:
            self.doubt("a power may belong to a logarithm or to its argument")
            self.items[0] = Factor(following.scripted(following.bracket.only()), "formula", following.at)
        return super().function(factor, op)

    def derivative(self, factor: Factor) -> Formula:
        for name in factor.value:
            if name != root_of(name) and not name.plain.startswith(("sigma", "tau")):
                self.context.doubts.append(Doubt(f"a second derivative by {name.latex} may be meant", "decisive"))
        by_roots = token("DERIVATIVE", "", factor.at, list(map(root_of, factor.value)))
        return by_squares(super().derivative(factor._replace(head=by_roots)), factor.value, factor.at)

    def bare_argument(self, factor: Factor, op: str) -> Formula:
        """As in \\log x and \\log 2\\pi."""
        if op == "indicator":  # then it is a vector of ones
            raise Unreadable(REASON, factor.at)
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
