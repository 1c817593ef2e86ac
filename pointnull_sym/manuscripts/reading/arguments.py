"""Whether the bracket after a name holds its arguments or is a factor, and whether a prime is a transpose."""

import re

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.forms import Bracket, Factor
from pointnull_sym.formula.names import FUNCTION_LETTERS, Name
from pointnull_sym.formula.tree import PI, Formula, num
from pointnull_sym.manuscripts.reading import applications
from pointnull_sym.manuscripts.reading.glossary import Doubt
from pointnull_sym.manuscripts.reading.setting import Setting
from pointnull_sym.manuscripts.reading.signs import DOTS, bare


def is_applied(setting: Setting, factor: Factor, following: Factor, bracket: Bracket, *, is_standard: bool) -> bool:
    name: Name = factor.value
    usage, inner = setting.usage, bracket.items[0]
    if len(bracket.items) > 1 or inner.is_statement or (setting.is_law and not factor.at):
        return True
    is_composed = inner.op == "call" and not (is_entry(inner) or following.up or factor.up)  # as in g(T(x))
    if is_standard and name.latex == r"\Gamma" and name.latex not in usage.arrays:
        return True
    if applications.is_moment(name) or (is_composed and name.stem[0] not in ("pi", *"abcknN")):
        return True
    is_quantity = name.plain in setting.quantities or name.plain in usage.parameters
    is_word = len(re.sub("[^A-Za-z]", "", bare(name))) > 1 and name.stem[1].startswith((r"\math", r"\Pr"))
    is_function = is_standard or is_word or name.plain in usage.functions or bare(name) in applications.MOMENTS[:2]
    is_function |= bool(re.fullmatch("[A-Z]_rm", name.plain))  # an upright capital
    if factor.up == [-num(1)] and name.stem[0] in FUNCTION_LETTERS and (bracket.atomic or not is_quantity):
        return True
    is_variance = inner.op == "pow" and inner.args[0].op == "sym" and inner.args[1] == num(2)
    if is_variance and not (factor.up or following.up) and _is_density(name, inner, setting.after_number):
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
        is_cauchy = bracket.holds_sum and any(part.op == "pow" for part in inner.walk())  # as in pi (1 + theta^2)
        return is_function and is_argument and following.up is None and not is_cauchy
    if is_quantity:
        if is_function:
            setting.doubts.append(Doubt(f"{name.latex} is both a function and a quantity", "slight"))
        has_sum = bracket.holds_sum or (inner.op == "div" and any(each.op == "add" for each in inner.args))
        return is_function and (name.stem[0] in ("f", "g", "i", "ell") or not has_sum)
    if is_function or name.stem[0].partition("_")[0] in FUNCTION_LETTERS or "prime" in name.marks:
        return True
    is_needed = bracket.holds_sum or following.up is not None or following.factorial or inner.op == "neg"
    if name.subscript and name.stem[0].isupper() and not is_needed:  # as in M_X(t/2)
        return True
    if name.stem[0].endswith("cal") or (name.stem[0].isupper() and re.match(r"\\|[A-Z]", (name.subscript or "  ")[1])):
        setting.doubts.append(Doubt(f"{name.latex} may be a factor, and no function"))
        return True
    if name.stem[0] in "tzqF" and name.subscript and not name.subscript[0].isdigit():
        if inner.symbols == {"alpha"}:  # a quantile
            return True
        setting.doubts.append(Doubt(f"{name.latex} may be a function", "slight"))
    return False


def _is_density(name: Name, square: Formula, after_number: bool) -> bool:
    """As in p(sigma^2), whose brackets no product would need. In 2 pi (sigma^2) they are only a flourish."""
    if name.stem[0] == "pi":
        return not after_number and square.args[0].value.startswith(("sigma", "tau"))
    return name.plain in ("p", "q") and name.plain != square.args[0].value


def is_transposed(setting: Setting, name: Name, factor: Factor, following: Factor) -> bool:
    """As in x'y and a'(x - m). A prime may also make a derivative, or another number."""
    usage, unprimed = setting.usage, name._replace(marks=()).plain
    if name.marks != ("prime",) or factor.up or (name.plain in usage.primed and "mathbf" not in name.latex):
        return False
    if following.kind == "NAME":
        return bool(following.value != DOTS)
    bracket = following.bracket
    is_function = unprimed in usage.functions or name.stem[0] in FUNCTION_LETTERS
    is_quantity = unprimed in setting.quantities and not is_function
    return bool(bracket and is_quantity and not bracket.atomic and len(bracket.items) == 1 and usage.has_matrices)
