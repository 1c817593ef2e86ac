"""Refuses notation that looks like arithmetic on numbers, but may well mean something else.

Such are an undefined function or operator, a transpose, a determinant, and pi or phi as a parameter. Each message says
how to write the arithmetic if that was meant.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from lark import Token

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.forms import Bracket, Context, Factor, located
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import FUNCTION_LETTERS, OPERATOR_LETTERS, Name, makes_pi_doubtful
from pointnull_sym.formula.tree import PI, Formula, node, num, sym

_DIFFERENTIALS = ("d", "delta")
_COEFFICIENTS = frozenset("abcknN")  # letters that are hardly ever functions
_QUANTILES = frozenset("tzquTZ")
_DENSITIES = ("p", "pi", "P", "Pr")  # whose argument says which density is meant
_CAPITAL = re.compile(r"(\\(wide)?(hat|tilde)\{)*([A-MO-Z]|\\[A-Z][a-z]+)(?![a-z])")
_RANDOM_VARIABLES = frozenset("TXYZ")


def standing_alone(signs: Sequence[Token]) -> frozenset[str]:
    """The names that stand somewhere as only a quantity could."""
    found = set()
    for sign, following in pairwise([*signs, Token("$END", "")]):
        if sign.type != "NAME" or sign.value.latex.startswith(r"\mathtt"):  # which has a look of its own
            continue
        name = sign.value.plain
        may_apply = following.type == "OPEN" or (following.type == "UP" and name not in _DIFFERENTIALS)
        may_apply |= following.type == "NAME" and name in (*OPERATOR_LETTERS, *_DIFFERENTIALS)
        if not may_apply:
            found.add(name)
    return frozenset(found)


def check_before_bracket(context: Context, factor: Factor, following: Factor, bracket: Bracket) -> None:
    """A name before a bracket is a factor only if a product would need that bracket."""
    name: Name = factor.value
    inner, known = bracket.items[0], name.plain in context.quantities
    raised = following.up is not None or following.factorial
    needed = bracket.holds_sum or (not bracket.atomic and (raised or known))
    letter = name.stem[0].removesuffix("cal")
    if name.plain == "pi" and "pi" not in context.symbols:
        functional = _mentions(inner, "theta") and not _has_power(inner)
        functional |= not (raised or known or _has_power(inner)) and len(inner.symbols) > 1
    else:
        functional = not known and (_is_word(name) or letter in FUNCTION_LETTERS or "prime" in name.marks)
        functional |= not known and name.plain in OPERATOR_LETTERS
    if not (known or raised or letter in _COEFFICIENTS):
        functional |= context.operands.setdefault(name.plain, inner) != inner
    if len(bracket.items) > 1 or inner.is_statement or not needed or functional or _is_quantile(name, inner):
        advice = rf"for a product write {name.latex} \cdot (...); a function needs a definition (% define)"
        raise Unreadable(f"{name.latex}(...) may be a function that is not defined; {advice}", factor.at)


def _is_word(name: Name) -> bool:
    return name.stem[1].startswith((r"\mathrm", r"\Pr", r"\mathbb")) and name.stem[0] not in ("BF", "LR")


def _mentions(term: Formula, stem: str) -> bool:
    return any(name.startswith(stem) for name in term.symbols)


def _has_power(term: Formula) -> bool:
    return any(part.op == "pow" for part in term.walk())


def _is_quantile(name: Name, level: Formula) -> bool:
    """As t_{n-1}(1 - alpha) and z(1 - alpha/2) are."""
    if name.plain in level.symbols or not (name.stem[0] in _QUANTILES or name.stem[0] in ("F", "chi")):
        return False
    is_complement = level.op == "add" and level.args[0] == num(1) and level.args[1].op == "neg"
    has_freedom = name.subscript is not None and not name.subscript[0].isdigit()
    return (is_complement and has_freedom) or (_mentions(level, "alpha") and (is_complement or has_freedom))


def check_before_factor(context: Context, factor: Factor, following: Factor) -> None:
    name: Name = factor.value
    known = name.plain in context.quantities
    other: Name | None = following.value if following.kind == "NAME" else None
    is_operator = _is_word(name) and not (name.stem[0].isupper() or name.subscript)
    if other and not known and name.plain in OPERATOR_LETTERS:
        is_operator = True
    elif other and not known and name.plain in _DIFFERENTIALS and factor.up is None:
        operand = Formula("sym", (), other.plain)
        is_operator = context.operands.setdefault(name.plain, operand) != operand
    if is_operator:
        advice = r"give the whole a name, or for a product write \cdot after it"
        raise Unreadable(f"{name.latex} may be an operator that is not defined; {advice}", factor.at)
    if other and "prime" in name.marks and "prime" not in other.marks and name.plain not in context.symbols:
        advice = r"symbols are real numbers, so for a product of two write \cdot"
        raise Unreadable(f"the prime of {name.latex} may be a transpose; {advice}", factor.at)
    if following.kind == "NUMBER" and following.up is None and not following.factorial and factor.up is None:
        raise Unreadable(r"a number follows a symbol; write a subscript, a power or \cdot", following.at)


def check_standard_function(context: Context, factor: Factor, following: Factor, bracket: Bracket) -> None:
    name: Name = factor.value
    if len(bracket.items) == 1 and name.plain in context.quantities:
        advice = rf"rename the symbol, or write {name.latex} \cdot (...) for a product"
        raise Unreadable(f"{name.latex} is used as a symbol and as a function; {advice}", factor.at)
    if name.plain == "phi" and bracket.holds_sum and following.up is not None:
        advice = r"write \phi \cdot (...)^2 for a product, or (\phi(...))^2 for the density"
        raise Unreadable(rf"\phi may be a parameter here; {advice}", factor.at)


def check_after_indicator(following: Factor | None) -> None:
    """The (x) in 1_{x > 0}(x) is an argument, since no product would need that bracket."""
    bracket = following.bracket if following else None
    if following and bracket and not (bracket.holds_sum or (following.up and not bracket.atomic)):
        advice = r"leave it out, or write \cdot for a product"
        raise Unreadable(f"this bracket may hold the indicator's argument; {advice}", following.at)


def check_arguments(context: Context, call: Formula, at: int) -> None:
    """p(x | theta), p(theta | x) and p(x, theta) are three functions, and p(x) and p(theta) are two."""
    with located(at):
        definition = context.declarations.function(call)
    if definition is None or not definition.head.spelling:
        return
    conditional = [place for place, sign in enumerate(call.spelling.rpartition("(")[2]) if sign in "|;"]
    if conditional != [place for place, sign in enumerate(definition.head.spelling.rpartition("(")[2]) if sign in "|;"]:
        raise Unreadable(f"{call.value} is defined with other signs between its arguments", at)
    for formal, actual in zip(definition.arguments, call.args, strict=True):
        swapped = conditional and actual != formal and actual in definition.arguments
        are_symbols = formal.op == actual.op == "sym" and actual.spelling
        if swapped or (call.value in _DENSITIES and are_symbols and _is_greek(formal) != _is_greek(actual)):
            raise Unreadable(f"{call.value} is defined for {formal!s} in this place, not for {actual!s}", at)


def _is_greek(symbol: Formula) -> bool:
    return not re.match(r"(\\\w+\{)*[A-Za-z]", symbol.spelling)


def check_constants(formula: Formula) -> None:
    """Refuses pi, phi and i where they do not seem to have their standard meanings."""
    for part in formula.walk():
        has_plain_pi = part.op == "add" and any(is_plain_pi(next(_factors(term))) for term in part.args)
        if has_plain_pi and makes_pi_doubtful(part.args):
            advice = r"call a probability \pi_0, or for the constant write \mathrm{\pi}"
            raise InputError(rf"\pi may be a parameter here; {advice}")
        if part.op == "exp" and any(each.op == "phi" and each.args[0].op == "add" for each in _factors(part.args[0])):
            advice = r"write \phi \cdot (...) for a product, or \varphi for a symbol"
            raise InputError(rf"\phi may be a parameter in this exponent; {advice}")
        if part.op == "sym" and part.spelling == r"\mathrm{i}":
            raise InputError("symbols are real numbers, so the imaginary unit is not read")


def is_plain_pi(term: Formula) -> bool:
    return term.op == "pi" and not term.spelling


def check_condition(condition: Formula) -> None:
    """Nobody assumes that 0 < pi < 1 of the constant."""
    for constant, name, other in ((PI, r"\pi", r"\pi_0"), (node("exp", 1), "e", r"\mathit{e}")):
        if not condition.symbols and constant in condition.args and "call" not in (a.op for a in condition.walk()):
            raise InputError(f"{name} is a constant, so it cannot be given a range; call the parameter {other}")


def _factors(term: Formula) -> Iterator[Formula]:
    if term.op in ("mul", "neg", "div"):
        for arg in term.args[:1] if term.op == "div" else term.args:
            yield from _factors(arg)
    else:
        yield term


def check_transposes(formula: Formula, scalars: Collection[str], elsewhere: Collection[str] = ()) -> None:
    """`elsewhere` holds the symbols of the assumptions. Among them, T is a number."""
    parts = list(formula.walk())
    powers = [part.args for part in parts if part.op == "pow"]
    lone = [exponent.args[0] if exponent.op == "neg" else exponent for _, exponent in powers]
    for (base, _), exponent in zip(powers, lone, strict=True):
        letter = exponent.value if exponent.op == "sym" else ""
        if letter not in ("T_rm", "t_rm", "H_rm", "T", "t"):
            continue
        is_number = letter in elsewhere or letter in scalars or parts.count(exponent) > lone.count(exponent)
        if letter.endswith("_rm") or _capitals(base, scalars):
            is_transpose = letter not in scalars and (letter != "t" or not is_number)
        elif is_number or not base.symbols or (base.op == "add" and not all(each.symbols for each in base.args)):
            is_transpose = False
        else:
            is_transpose = letter == "T" or _precedes_plain_factor(parts, node("pow", base, exponent))
        if is_transpose:
            advice = "symbols are real numbers, so for a power give the exponent another name"
            raise InputError(f"the superscript {exponent.spelling} may be a transpose; {advice}")


def _precedes_plain_factor(parts: list[Formula], power: Formula) -> bool:
    return any(
        left == power and right.op != "pow" for part in parts if part.op == "mul" for left, right in pairwise(part.args)
    )


def _capitals(term: Formula, scalars: Collection[str]) -> set[str]:
    """The capital letters that could make the term a matrix. A sum with a scalar term is none."""
    if term.op == "sym" or is_entry(term):
        found = None if term.value in scalars else _CAPITAL.match(term.spelling)
        return {found[4]} if found else set()
    if term.op == "pow":
        return _capitals(term.args[0], scalars)
    if term.op not in ("add", "mul", "neg", "div"):
        return set()
    each = [_capitals(arg, scalars) for arg in term.args]
    if (term.op == "add" and not all(each)) or (term.op == "div" and each[1]):
        return set()
    return set().union(*each)


def _check_labels(claim: Formula, numbers: Collection[str]) -> None:
    """A word that is only ever a superscript, as in y^{obs}, is a label. One with a line makes a factorial power."""
    parts = list(claim.walk())
    raised = [part.args[1] for part in parts if part.op == "pow" and part.args[0].symbols]
    for word in raised:
        is_label = word.op == "sym" and re.match(r"\\mathrm\{\w\w|\\(under|over)line", word.spelling)
        if is_label and word.value not in numbers and parts.count(word) == raised.count(word):
            advice = rf"write a label as a subscript, or assume {word.spelling} \in \mathbb{{R}}"
            raise InputError(f"the superscript {word.spelling} may be no power; {advice}")


def check_scalars(claim: Formula, scalars: Collection[str], elsewhere: Collection[str]) -> None:
    """Refuses a claim that reads as one about matrices, vectors or complex numbers."""
    check_transposes(claim, scalars, elsewhere)
    _check_labels(claim, {*scalars, *elsewhere})
    advice = r"symbols are real numbers, so if this one is, assume it, as in V \in \mathbb{R}"
    for part in claim.walk():
        capitals = _capitals(part.args[0] if part.op == "Abs" else part, scalars)
        if part.op == "Abs" and (capitals - _RANDOM_VARIABLES or part.args[0].op == "Abs"):
            raise InputError(f"the bars around {part.args[0]!s} may mean a determinant or a norm; {advice}")
        inverses = [each for each in _factors(part) if each.op == "pow" and each.args[1] == -num(1)]
        inverted = any(_capitals(each, scalars) for each in inverses)
        has_identity = part.op == "add" and any(re.fullmatch(r"I(_\{[a-z]\})?", each.spelling) for each in part.args)
        if (len(capitals) > 1 and (inverted or has_identity)) or (
            (part.op == "sym" or is_entry(part)) and capitals == {r"\Sigma"}
        ):
            raise InputError(f"{part!s} may be a matrix; {advice}")
        is_complex = part.op == "exp" and any(each.op == "sym" and each.value == "i" for each in _factors(part.args[0]))
        is_complex |= part.op == "==" and part.args == (sym("i") ** 2, -num(1))
        if is_complex and "i" in claim.symbols and "i" not in elsewhere:
            raise InputError(r"i may be the imaginary unit; symbols are real numbers, so assume i \in \mathbb{Z}")
