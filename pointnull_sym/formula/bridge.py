"""To and from SymPy. SymPy simplifies as it builds, so what comes back from it is a proposal, never a fact."""

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.moments import check_substitution
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.random_symbols import MOMENT_NAMES, is_random_symbol, model_of, moment_of, with_parameters
from pointnull_sym.formula.sequences import sequence_limit
from pointnull_sym.formula.substitution import applied
from pointnull_sym.formula.text import MAX_DEPTH, instance, misordered, misuse, template
from pointnull_sym.formula.tree import (
    CONNECTIVES,
    FALSE,
    OO,
    PI,
    TRUE,
    Formula,
    branches,
    fresh,
    infinity,
    node,
    num,
    sym,
)
from pointnull_sym.functions import FUNCTIONS

_CONSTANTS = {sympy.pi: PI, sympy.oo: OO, -sympy.oo: -OO, sympy.true: TRUE, sympy.false: FALSE}
_CONSTANTS |= {sympy.E: node("exp", 1), sympy.EulerGamma: -node("digamma", 1)}
_OURS = {function.sympy: name for name, function in FUNCTIONS.items() if isinstance(function.sympy, str)}
# SymPy's functions that are not in the table, in terms of x and y.
_SPELT_OUT = {
    "acot": "Piecewise((pi/2, x == 0), (atan(1/x), True))",
    "cot": "cos(x)/sin(x)",
    "erfcinv": "erfinv(1 - x)",
    "lowergamma": "gamma(x)*lowergamma_regularized(x, y)",
    "uppergamma": "Integral(t**(x - 1)*exp(-t), (t, y, oo))",
}
_SIGN_ASSUMPTIONS = {
    "zero": "==",
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def to_sympy(formula: Formula, positive: Collection[str] = ()) -> Any:
    """The SymPy expression, with real symbols. Those named in `positive` are made so, which helps SymPy to derive."""
    op = formula.op
    args = [to_sympy(arg, positive) for arg in formula.args]
    match op:
        case "num":
            return sympy.Rational(formula.value.numerator, formula.value.denominator)
        case "sym":
            return sympy.Symbol(formula.value, **{"positive" if formula.value in positive else "real": True})
        case "pi" | "oo" | "True" | "False":
            return next(theirs for theirs, ours in _CONSTANTS.items() if ours == formula)
        case "add" | "mul" | "pow":
            return getattr(sympy, op.title())(*args)
        case "neg":
            return -args[0]
        case "div":
            return args[0] / args[1]
        case "call" if is_entry(formula):
            return sympy.IndexedBase(stem_of(formula.value), real=True)[tuple(args)]
        case "call":
            return sympy.Function(formula.value, real=True)(*args)
        case "==" | "!=" | "<" | "<=" | ">" | ">=":
            return sympy.Rel(*args, op, evaluate=False)
        case "integer":
            return sympy.Contains(args[0], sympy.S.Integers)
        case "Piecewise":
            return sympy.Piecewise(*((to_sympy(part, positive) for part in pair) for pair in branches(formula)))
        case "Integral" | "Sum" | "Product":
            return getattr(sympy, op)(args[0], tuple(args[1:]))
        case "Limit":
            return sympy.Limit(*args)
        case "Derivative":
            slope = sympy.Derivative(*args[:2])
            return slope if args[1] == args[2] else sympy.Subs(slope, *args[1:])
    if op in CONNECTIVES:
        return getattr(sympy, op)(*args)
    if op not in FUNCTIONS:
        raise InputError(f"SymPy has no form for {op}")
    function = FUNCTIONS[op]
    if callable(function.sympy):
        return function.sympy(sympy, *args)
    if function.sympy:
        return getattr(sympy, function.sympy)(*args)
    return to_sympy(instance(function, function.equals, formula.args), positive)


def from_sympy(expression: Any) -> Formula:
    """The formula, with each Float taken as the decimal that it prints as."""
    if not isinstance(expression, sympy.Basic):
        raise InputError(f"a formula is text, a number or a SymPy expression, not {type(expression).__name__}")
    _check_depth(expression)
    names = _names(_free_symbols(expression), expression.atoms(sympy.Symbol))

    def convert(part: Any) -> Formula:
        return sym(names[part]) if part in names else _converted(part, convert)

    formula = convert(expression)
    for problem in filter(None, map(misuse, formula.walk())):  # one of SymPy's nodes may have become several
        raise InputError(problem)
    return formula


def _free_symbols(expression: Any) -> set[Any]:
    """With the label of each IndexedBase and of each Idx. SymPy counts x[i] as a symbol too."""
    found = (each for each in with_parameters(expression.free_symbols) if not isinstance(each, sympy.Indexed))
    return {each.label if isinstance(each, sympy.Idx) else each for each in found}


def _check_depth(expression: Any) -> None:
    level = {expression}
    for _ in range(MAX_DEPTH + 1):
        level = {arg for part in level for arg in part.args}
    if level:
        raise InputError(f"the expression is nested more than {MAX_DEPTH} deep")


def _name(symbol: Any) -> str:
    symbol = symbol.symbol if is_random_symbol(symbol) else symbol
    return f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else str(symbol.name)


def _names(free: Collection[Any], others: Iterable[Any] = ()) -> dict[Any, str]:
    """SymPy keeps apart two symbols of one name that are declared differently, so a bound one gets a new name."""
    names: dict[Any, str] = {}
    symbols = [each for group in (free, others) for each in sorted(group, key=sympy.srepr)]
    taken, used = {_name(each) for each in symbols if each.is_Symbol}, set[str]()
    for symbol in dict.fromkeys(symbols):
        if not (isinstance(symbol, sympy.Symbol) and symbol.is_commutative) and not is_random_symbol(symbol):
            raise InputError(f"SymPy's {str(symbol)[:60]} is not a real symbol")
        name = _name(symbol)
        if name in used and symbol in free:
            raise InputError(f"two different SymPy symbols are both called {symbol}")
        if name in used:
            name = fresh(name, map(sym, taken | used)).value
        names[symbol] = name
        used.add(name)
    return names


def assumptions_of(expressions: Collection[Any]) -> list[Formula]:
    """What the symbols were declared to be, such as Symbol("n", positive=True, integer=True), and their laws."""
    found = []
    entries = set().union(*(each.atoms(sympy.Indexed) for each in expressions))
    ranks = {(each.base.label, len(each.indices)) for each in entries}
    scalars = set().union(*(each.replace(sympy.Indexed, _indices_alone).free_symbols for each in expressions))
    names = _names(set().union(*map(_free_symbols, expressions)))
    places: list[Formula] = []
    for _ in range(max((rank for _, rank in ranks), default=0)):
        places.append(fresh("i", [*map(sym, names.values()), *places]))
    for symbol, name in names.items():
        if is_random_symbol(symbol):
            found.append(model_of(symbol, from_sympy))
            if found[-1].op == "Random":
                found += assumptions_of([symbol.symbol])
            continue
        taken = [name for name in (*_SIGN_ASSUMPTIONS, "integer", "even", "odd") if getattr(symbol, f"is_{name}")]
        implied = sympy.Symbol("x", real=True, **dict.fromkeys(taken, True)).assumptions0
        if not symbol.assumptions0.items() <= implied.items():
            raise InputError(f"{symbol} may be declared real, integer, odd, even or of some sign, and nothing else")
        own_ranks = sorted(rank for label, rank in ranks if label == symbol)
        if symbol in scalars or not own_ranks:
            found += _declared(sym(name), taken)
        for rank in own_ranks:  # with free indices, which mean every index
            found += _declared(entry(name, *places[:rank]), taken)
    for index in sorted(scalars, key=str):
        if isinstance(index, sympy.Idx) and index.lower is not None:
            found += [from_sympy(index.lower) <= from_sympy(index), from_sympy(index) <= from_sympy(index.upper)]
    calls = set().union(*(each.atoms(AppliedUndef) for each in expressions))
    for call in calls:
        alike = {(other.func, len(other.args)) for other in calls if other.name == call.name}
        if len(alike) > 1 or call.func._kwargs.keys() - {"real"}:
            raise InputError(
                f"{call.name} must be one function with nothing declared; a Derivation can give it properties"
            )
    return found


def _indices_alone(_: Any, *indices: Any) -> Any:
    return sympy.Function("entry")(*indices)


def _declared(x: Formula, properties: list[str]) -> list[Formula]:
    signs = [node(_SIGN_ASSUMPTIONS[name], x, 0) for name in properties[:1] if name in _SIGN_ASSUMPTIONS]
    wholes = {"integer": x, "even": x / 2, "odd": (x - 1) / 2}
    return signs + [node("integer", wholes[name]) for name in properties if name in wholes]


def _converted(expression: Any, convert: Callable[[Any], Formula]) -> Formula:
    name, args = type(expression).__name__, expression.args
    if expression.is_Rational:
        size = Fraction(abs(int(expression.p)), int(expression.q))
        written = num(size) if size.denominator == 1 else num(size.numerator) / size.denominator
        return -written if expression.p < 0 else written
    if expression.is_Float:
        double = expression._prec == 53 and sympy.Float(float(expression)) == expression
        return template(repr(float(expression)) if double else str(expression))
    if expression in _CONSTANTS:
        return _CONSTANTS[expression]
    if isinstance(expression, AppliedUndef):
        return Formula("call", tuple(map(convert, args)), name)
    if name in MOMENT_NAMES:
        return moment_of(expression, convert)
    if expression.is_Relational:
        return node(expression.rel_op, *map(convert, args))
    match name:
        case "Add":
            return node("add", *sorted(map(convert, args), key=lambda term: term.op == "neg"))
        case "Mul" | "Pow":
            return _product(expression, convert)
        case "Indexed":
            return entry(convert(expression.base.label).value, *map(convert, expression.indices))
        case "Idx":
            return convert(expression.label)
        case "KroneckerDelta":
            return node("Piecewise", 1, node("==", *map(convert, args[:2])), 0, TRUE)
        case "Piecewise":
            return node(name, *(convert(part) for pair in args for part in pair.args))
        case "Integral" | "Sum" | "Product" if all(len(limits) == 3 for limits in expression.limits):
            ranges = [list(map(convert, limits)) for limits in expression.limits]
            if problem := misordered(ranges):
                raise InputError(problem)
            return reduce(lambda body, limits: node(name, body, *limits), ranges, convert(args[0]))
        case "Derivative" if all(count.is_Integer for _, count in expression.variable_count):
            return reduce(lambda body, x: node(name, body, x, x), map(convert, expression.variables), convert(args[0]))
        case "Subs" if not any(point.has(*args[1][place + 1 :]) for place, point in enumerate(args[2])):
            # Otherwise SymPy's own answer depends on the order of the variables.
            for x in (each for each in map(convert, args[1]) if each.op != "sym"):
                raise InputError(f"the variable of Subs must be a symbol, not {x!s}")
            _check_parameters(args[0], args[1], convert)
            return applied(convert(args[0]), [convert(x).value for x in args[1]], list(map(convert, args[2])))
        case "Limit" if str(args[3]) != "+-":
            body, x, point = map(convert, args[:3])
            if infinity(point) and args[1].is_integer:
                limit = sequence_limit(node(name, body, x, point))
                if args[1].is_even is not None and node("floor", x) in limit.walk():
                    raise InputError(f"a limit is along all integers; for an even or odd {x!s}, write 2*k or 2*k + 1")
                return limit
            mirrored = str(args[3]) == "-" and not infinity(point)
            _check_parameters(args[0], args[1:2] if mirrored else (), convert)
            return node(name, body.subs({x.value: -x}), x, -point) if mirrored else node(name, body, x, point)
        case "Contains" if args[1] == sympy.S.Integers:
            return node("integer", convert(args[0]))
        case "Min" | "Max":
            return reduce(lambda left, right: node(name, left, right), map(convert, args))
        case "Equivalent":
            links = [node(name, convert(args[0]), convert(other)) for other in args[1:]]
            return node("And", *links) if links[1:] else links[0]
        case "Heaviside" if args[1] == sympy.S.Half:
            return node(name, convert(args[0]))
        case "polygamma" if args[0] in (0, 1):
            return node("trigamma" if args[0] else "digamma", convert(args[1]))
        case "LambertW" if args[1:] == (-1,):
            return node("lambertwm1", convert(args[0]))
        case "hyper" if len(expression.ap) in (1, 2) and len(expression.bq) == 1:
            return node(f"hyp{len(expression.ap)}f1", *map(convert, (*expression.ap, *expression.bq, args[2])))
    if name in _SPELT_OUT and name not in _OURS:
        return template(_SPELT_OUT[name]).subs(dict(zip("xy", map(convert, args), strict=False)))
    if name in CONNECTIVES or (name in _OURS and len(args) == len(FUNCTIONS[_OURS[name]].parameters)):
        return node(_OURS.get(name, name), *map(convert, args))
    raise InputError(f"SymPy's {str(expression)[:60]} has no counterpart among the formulas here")


def _check_parameters(body: Any, variables: Iterable[Any], convert: Callable[[Any], Formula]) -> None:
    laws = [model_of(each, convert) for each in with_parameters(body.free_symbols) if is_random_symbol(each)]
    for x in variables if laws else ():
        check_substitution(convert(x).value, convert(body), laws)


def _product(expression: Any, convert: Any) -> Formula:
    """As people write it: a sign, a numerator and a denominator."""
    numerator: list[Formula] = []
    denominator: list[Formula] = []
    negative = False
    for factor in sympy.Mul.make_args(expression):
        if factor.is_Rational:
            negative ^= factor.p < 0
            for side, whole in ((numerator, abs(factor.p)), (denominator, factor.q)):
                if whole != 1:
                    side.append(num(int(whole)))
        elif not factor.is_Pow:
            numerator.append(convert(factor))
        elif factor.exp.is_Rational and factor.exp < 0:
            denominator.append(_power(convert(factor.base), convert(-factor.exp)))
        else:
            numerator.append(_power(convert(factor.base), convert(factor.exp)))
    size = node("mul", *numerator) / node("mul", *denominator) if denominator else node("mul", *numerator)
    return -size if negative else size


def _power(base: Formula, exponent: Formula) -> Formula:
    if exponent == num(1):
        return base
    return node("sqrt", base) if exponent == num(1) / 2 else base**exponent
