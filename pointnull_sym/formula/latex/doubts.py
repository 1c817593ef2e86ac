"""Refuses notation that looks like arithmetic on numbers, but may well mean something else.

Such are an undefined function or operator, a transpose, a determinant, and pi or phi as a parameter. Each message says
how to write the arithmetic if that was meant.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase

from lark import Token

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.brackets import OPERAND_ENDS
from pointnull_sym.formula.latex.estimates import are_apart
from pointnull_sym.formula.latex.forms import Bracket, Context, Factor, located
from pointnull_sym.formula.latex.tex import Tex, Unreadable, spelled
from pointnull_sym.formula.latex.vocabulary import PARTS_ADVICE
from pointnull_sym.formula.names import FUNCTION_LETTERS, LETTERS, OPERATOR_LETTERS, Name, makes_pi_doubtful
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import PI, Formula, node, num, sym

_DIFFERENTIALS = ("d", "delta")
_COEFFICIENTS = frozenset("abcknN")  # letters that are hardly ever functions
_QUANTILES = frozenset("tzquTZ")
_DENSITIES = ("p", "pi", "P", "Pr")  # whose argument says which density is meant
_CAPITAL = re.compile(r"(\\(wide)?(hat|tilde)\{)*([A-MO-Z]|\\[A-Z][a-z]+)(?![a-z])")
_RANDOM_VARIABLES = frozenset("TXYZ")
_MOMENT_WORDS = ("E_bb", "E_rm", "V_bb", "P_bb", "Pr", "Var", "var", "Cov", "cov")
_SPACE = r"(?:\\[ ;:]|~|\\enspace|\\(?:text|mbox) ?\{ \}) ?"  # wider than the thin space of a product
_SET_APART = re.compile(rf"(?:(?:{_SPACE}|\\, ?){{2}}|\\hspace\*? ?\{{[^}}]*\}} ?)(?:\\left|\\bigl?)?$")
_INTEGER_PART = r"these brackets may mean the integer part, or the fractional one; write \lfloor, or round brackets"
_BREAKS = ("COMMA", "GAP", "ROW", "FOR", "AND", "OR", "IMPLIES", "COLON")
_ALPHABETS = [*ascii_lowercase, "", "", *ascii_uppercase, "", "", *LETTERS.values()]


def standing_alone(signs: Sequence[Token]) -> frozenset[str]:
    """The names that stand somewhere as only a quantity could."""
    found = set()
    for sign, following in pairwise([*signs, Token("$END", "")]):
        if sign.type != "NAME" or sign.value.latex.startswith(r"\mathtt"):  # which has a look of its own
            continue
        name = sign.value.plain
        may_apply = following.type == "OPEN" or (following.type == "UP" and name not in _DIFFERENTIALS)
        may_apply |= following.type == "NAME" and name in (*OPERATOR_LETTERS, *_DIFFERENTIALS)
        may_apply |= following.type in ("FUNCTION", "OPERATOR") and name in OPERATOR_LETTERS
        may_apply |= following.type in ("FRAC", "SQRT", "INTEGRAL") and name == "E"
        if not may_apply:
            found.add(name)
    return frozenset(found)


def check_spaces(items: Sequence[Tex], signs: Sequence[Token]) -> None:
    """In e^x > 1 \\; x > 0 the space parts two statements, and the 1 is no factor. Before an equation it takes two."""
    places = {item.at: place for place, item in enumerate(items)}
    depth, last, has_relation = 0, "", False
    for sign, following in pairwise(signs):
        depth += (sign.type == "LEFT") - (sign.type == "RIGHT")
        if depth or sign.type in ("RIGHT", "UP", "DOWN"):
            continue
        is_subject = sign.type in ("NAME", "NUMBER") and following.type in ("RELATION", "IN")
        if has_relation and is_subject and last in (*OPERAND_ENDS, "FRAC", "SQRT", "BINOM"):
            place, count = places.get(sign.start_pos or 0, 0), 2 if following.value == "==" else 1
            if re.search(rf"(?:{_SPACE}){{{count}}}$", spelled(items[max(0, place - 6) : place])):
                advice = r"write \quad or \text{for} if so, and \, or \cdot for a product"
                raise Unreadable(f"this space may part two statements; {advice}", sign.start_pos or 0)
        last, has_relation = sign.type, sign.type == "RELATION" or (has_relation and sign.type not in _BREAKS)


def check_equation_number(items: Sequence[Tex], signs: Sequence[Token]) -> None:
    """In \\frac12\\ \\ (3) the space is wider than that of a product, and narrower than a \\quad."""
    kinds, places = [*(sign.type for sign in signs), "ROW"], {item.at: place for place, item in enumerate(items)}
    for at, sign in enumerate(signs[1:-2], 1):
        is_last = kinds[at : at + 3] == ["OPEN", "NUMBER", "CLOSE"] and kinds[at + 3] in (*_BREAKS, "STOP")
        if is_last and kinds[at - 1] in OPERAND_ENDS:
            place = places.get(sign.start_pos or 0, 0)
            if _SET_APART.search(spelled(items[max(0, place - 12) : place])):
                advice = r"write \tag or \quad if so, and \cdot for a product"
                raise Unreadable(f"this may be the number of the equation; {advice}", sign.start_pos or 0)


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
        functional |= not known and letter == "V" and any(each[0] in "XYZ" for each in inner.symbols)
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
    is_operator = name.stem[0] in _MOMENT_WORDS or (_is_word(name) and not (name.stem[0].isupper() or name.subscript))
    if name.stem[0] == "E" and name.subscript:  # E_i is an expected count, but E_theta a mean
        is_operator = name.subscript[0] in LETTERS.values() or (other is not None and other.stem[0] in tuple("XYZ"))
    elif not known and name.plain in OPERATOR_LETTERS:
        is_operator = name.plain == "E" or following.kind in ("NAME", "FUNCTION", "OPERATOR")
    elif other and not known and (name.plain, other.stem[0]) == ("d", "f"):
        raise Unreadable(r"for degrees of freedom write \mathrm{df}, and for a product d \cdot f", factor.at)
    elif other and not known and name.plain in _DIFFERENTIALS and factor.up is None:
        operand = Formula("sym", (), other.plain)
        is_operator = context.operands.setdefault(name.plain, operand) != operand
    if is_operator:
        advice = r"write a mean as E[...], give the whole a name, or for a product write \cdot after it"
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


def check_multiple_angle(function: Factor, bracket: Bracket, following: Factor | None) -> None:
    """Many write sin(n + 1)x for the sine of (n + 1)x."""
    is_count = bracket.holds_sum and bracket.items[0].symbols <= set("ijkmnN")
    if is_count and following and following.kind != "FUNCTION":
        advice = rf"write {function.head}((n + 1) x), or \cdot for a product"
        raise Unreadable(f"this factor may belong to the angle; {advice}", following.at)


def check_integer_part(factors: Sequence[Factor | Token]) -> None:
    """The brackets of [x], [n/2] or [np] group nothing, and may mean its floor. So \\{x\\} may be what is left."""
    for before, factor in zip((None, *factors), factors, strict=False):
        is_argument = isinstance(before, Factor) and before.kind in ("NAME", "FUNCTION", "OPERATOR", "DERIVATIVE")
        lone = None if is_argument or isinstance(factor, Token) or factor.down or factor.side else factor.bracket
        if lone and lone.shape in ("[]", "{}") and lone.atomic and lone.items[0].op == "sym":
            raise Unreadable(_INTEGER_PART, lone.at)
    first = factors[0]
    bracket = first.bracket if isinstance(first, Factor) and len(factors) == 1 and first.up is None else None
    if bracket is None or bracket.shape != "[]" or (term := bracket.items[0]).op not in ("mul", "div"):
        return
    counts = [part for part in term.walk() if part.op == "sym" and part.value in ("n", "N", "m", "k")]
    is_plain = all(part.op in ("sym", "num", "add", "neg", "mul", "div") for part in term.walk())
    if is_plain and len(counts) == 1 and (term.op == "mul" or term.args[1].op == "num"):
        raise Unreadable(_INTEGER_PART, bracket.at)


def check_shared_bounds(items: Sequence[Formula], at: int) -> None:
    """In 1 <= i, j <= n both bounds are on both symbols, but a < b, c < d is two statements."""
    places = [place for place, item in enumerate(items) if item.is_statement]
    for start, end in pairwise(places):
        first, last = items[start], items[end]
        if first.op[0] not in "<>" or last.op[0] != first.op[0] or last.args[0].op != "sym":
            continue
        (low, x), (y, high) = first.args, last.args
        if y.value in first.symbols or (x.op == "sym" and x.value in high.symbols):
            continue
        if x.symbols and (not low.symbols or (first.op[0] == "<" and _are_akin(x, y) and not _are_akin(low, x))):
            advice = "write each symbol's bounds in full, as in 0 < a < 1, 0 < b < 1, or join them with \\text{and}"
            raise Unreadable(f"these bounds may belong to one symbol or to both; {advice}", at)


def check_alternatives(conditions: Sequence[Formula], at: int) -> None:
    """In a case for x < a, x > b, or for x = 0, x = 1, the comma means "or"."""
    for first, second in pairwise(conditions):
        is_outside = first.op[0] == "<" and second.op[0] == ">" and first.args[0] == second.args[0]
        if is_outside or are_apart(first, second):
            raise Unreadable(r"this comma may mean either; write \text{or}, or \text{and}", at)


def _are_akin(*terms: Formula) -> bool:
    """Whether they are symbols whose letters are near each other in an alphabet."""
    stems = [term.value.partition("_")[0] if term.op == "sym" else None for term in terms]
    places = [_ALPHABETS.index(stem) for stem in stems if stem in _ALPHABETS]
    return len(places) == len(terms) and max(places) - min(places) <= 2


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
        operands = part.args if part.op in MOMENTS and part.op != "P" else ()
        if any(term.spelling == "e" and term == node("exp", 1) for each in operands for term in _terms(each)):
            raise InputError(r"e may be an error term here; call that \mathit{e}, or the constant \exp(1)")
        if part.op == "sym" and part.spelling == r"\mathrm{i}":
            raise InputError("symbols are real numbers, so the imaginary unit is not read")


def is_plain_pi(term: Formula) -> bool:
    return term.op == "pi" and not term.spelling


def check_condition(condition: Formula) -> None:
    """Nobody assumes that 0 < pi < 1, or that pi = x/n, of the constant."""
    for constant, name, other in ((PI, r"\pi", r"\pi_0"), (node("exp", 1), "e", r"\mathit{e}")):
        is_closed = not condition.symbols and "call" not in (part.op for part in condition.walk())
        if constant in (condition.args if is_closed else condition.args[:1] if condition.op == "==" else ()):
            raise InputError(
                f"{name} is a constant, so it cannot be given a range or a value; call the parameter {other}"
            )


def _terms(term: Formula) -> Sequence[Formula]:
    return term.args if term.op == "add" else (term,)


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


def _check_labels(claim: Formula, scalars: Collection[str]) -> None:
    """Letters that are only ever a superscript, as in y^{adj}, are a label. A line makes a factorial power."""
    parts = list(claim.walk())
    powers = [part.args for part in parts if part.op == "pow" and part.args[0].symbols]
    words = [letters for base, exponent in powers if (letters := _letters(base, exponent))]
    counts = Counter(part.value for part in parts if part.op == "sym")
    counts.subtract(each.value for letters in words for each in letters)
    for letters in words:
        strange = [each for each in letters if counts[each.value] <= 0 and each.value not in scalars]
        if len(strange) >= (2 if len(letters) == 2 else 1):
            names = ", ".join(dict.fromkeys(each.spelling for each in strange))
            advice = rf"write a label as a subscript, or assume {names} \in \mathbb{{R}}"
            raise InputError(f"the superscript {''.join(each.spelling for each in letters)} may be no power; {advice}")
    bases = [base for base, _ in powers if base.op == "sym" and base.value not in scalars]
    for base in bases:
        if re.match(r"C_\{([mnN3-9]|[1-9]0)", base.spelling) and parts.count(base) == bases.count(base):
            advice = rf"write \binom, or assume {base.spelling} \in \mathbb{{R}}"
            raise InputError(f"{base.spelling} with a superscript may be a binomial coefficient; {advice}")


def _letters(base: Formula, exponent: Formula) -> Sequence[Formula]:
    """The parts of an exponent that looks like a word; otherwise none."""
    if exponent.op == "sym":
        return [exponent] if re.match(r"\\(mathrm|underline|overline)", exponent.spelling) else []
    is_word = exponent.op == "mul" and all(re.fullmatch("[A-Za-z]", each.spelling) for each in exponent.args)
    return exponent.args if is_word and base.op in ("sym", "call") else []


def _check_names(claim: Formula, numbers: Collection[str]) -> None:
    """Refuses x_+ beside x, a constant that is left open, and a function whose argument is left out."""
    for binder in (part for part in claim.walk() if part.op in ("Integral", "Derivative")):
        x, symbols = binder.variable, binder.body.symbols
        known = {x.value, *numbers}.union(*(end.symbols for end in binder.ends))
        for name in sorted(symbols.intersection("f" if x.value in symbols else "fgh") - known):
            advice = rf"write its formula, or for a number assume {name} \in \mathbb{{R}}"
            raise InputError(f"{name} may be a function of {x.spelling or x.value}; {advice}")
    spellings = {part.spelling for part in claim.walk() if part.op == "sym"}
    for part in (each for each in claim.walk() if each.op == "sym" and each.value not in numbers):
        if part.spelling.endswith(("_{+}", "_{-}")) and part.spelling[:-4] in spellings:
            raise InputError(f"{part.spelling} may be a part of {part.spelling[:-4]}; {PARTS_ADVICE}")
        if part.value.lower() in ("const", "constant", "cst"):
            raise InputError(f"{part.spelling} is left open; write its value, or compare the derivatives of the sides")


def check_scalars(claim: Formula, scalars: Collection[str], elsewhere: Collection[str]) -> None:
    """Refuses a claim that reads as one about matrices, vectors or complex numbers."""
    check_transposes(claim, scalars, elsewhere)
    _check_labels(claim, scalars)
    _check_names(claim, {*scalars, *elsewhere})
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
