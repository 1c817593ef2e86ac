"""Turns a formula into nested closures, once. Repeated parts are computed once a call, constants once a precision."""

import operator
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from pointnull_sym import work
from pointnull_sym.errors import Divergent, InputError, Undecided, Undefined
from pointnull_sym.formula.calculus import domain
from pointnull_sym.formula.conditions import OPPOSITE, body_at, may_diverge
from pointnull_sym.formula.densities import CASES_OF_A_LAW
from pointnull_sym.formula.operators import DISCRETE
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import BINDERS, CALCULUS, QUANTIFIERS, Formula, branches, has_binder, infinity, node
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric import logic, operations
from pointnull_sym.numeric.evaluator import INNER
from pointnull_sym.numeric.intervals import NAN, ZERO, Value, as_ball, hull
from pointnull_sym.numeric.logic import ANYTHING, FALSE, TRUE, UNDEFINED, Outcomes
from pointnull_sym.numeric.operations import OutsideDomain
from pointnull_sym.numeric.slopes import differentiated

T = TypeVar("T")
# Takes the symbols' values, followed by a slot for each repeated part. Gives a Value, or a statement's Outcomes.
Step = Callable[[Any], Any]
Point = Mapping[str, Any]  # each value is a Fraction, an int or a ball, which may be wide
BinderMethod = Callable[[Formula, Point], fmpq | arb]  # encloses an integral, a sum or the like, or raises Undefined

_CONNECTIVES = {
    "And": (logic.conjunction, FALSE),  # each with the outcome of its left side that settles it
    "Or": (logic.disjunction, TRUE),
    "Implies": (logic.implication, None),
    "Equivalent": (logic.equivalence, None),
}


@lru_cache(maxsize=4096)
def program(formula: Formula, names: tuple[str, ...], binders: BinderMethod) -> Callable[[Sequence[Value]], Any]:
    """The formula as a function of the named symbols' values, at the ambient precision."""
    if missing := formula.symbols.difference(names):
        raise InputError(f"no value is given for {', '.join(sorted(missing))}")
    compiler = _Compiler(formula, names, binders)
    step, blanks = compiler.step(formula), [None] * (compiler.slots - len(names))
    return (lambda values: step([*values, *blanks])) if blanks else step


@cache
def operation(op: str) -> Callable[..., Value]:
    """Division, a power or one of the table's functions, on values."""
    if op not in FUNCTIONS:
        return operations.divide if op == "div" else operations.power
    function = FUNCTIONS[op]
    inside = None if function.domain == "True" else condition(op, function.domain)
    monotone = function.monotone or function.increasing or "False"
    return operations.application(function, inside, lambda args: condition(op, monotone)(args))


@cache
def condition(name: str, text: str) -> operations.Test:
    """A statement in a function's entry, as a test of its arguments."""
    return program(template(text), FUNCTIONS[name].parameters, lambda *_: NAN)


def brief(formula: Formula) -> str:
    text = str(_as_written(formula))
    return text if len(text) <= 200 else f"{text[:150]} ... {text[-45:]}"


def _as_written(formula: Formula) -> Formula:
    return _as_written(formula.value.written(*formula.args)) if formula.op == INNER else formula.map(_as_written)


@lru_cache(maxsize=256)
def fault(term: Formula) -> str:
    """Why the outermost operation has no value."""
    if term.op == "Piecewise" and term.spelling == CASES_OF_A_LAW:
        needed = " or ".join(brief(test) for _, test in branches(term))
        return f"a distribution's parameter or probability is out of range: it needs {needed}"
    if term.op == "Piecewise":
        return f"{brief(term)} is undefined: no branch applies"
    if term.op == "div":
        return f"{brief(term)} is undefined: it divides by zero"
    if term.op == "pow":
        return f"{brief(term)} is undefined: 0 has no negative powers, and a negative number only whole ones"
    return f"{brief(term)} is undefined: it needs {brief(domain(term))}"


class _Compiler:
    def __init__(self, formula: Formula, names: tuple[str, ...], binders: BinderMethod) -> None:
        self.names, self.slots, self.binders = names, len(names), binders
        self.steps: dict[Formula, Step] = {}
        self.uses: Counter[Formula] = Counter()
        pending = [formula]
        while pending:
            part = pending.pop()
            self.uses[part] += 1
            if self.uses[part] == 1 and part.op not in BINDERS:
                pending += part.args

    def step(self, part: Formula) -> Step:
        if part not in self.steps:
            step = self.statement(part) if part.is_statement else self.term(part)
            if part.args and not part.symbols:
                step = _once_a_precision(step, has_binder(part))
            elif part.args and self.uses[part] > 1:
                step, self.slots = _once_a_call(step, self.slots), self.slots + 1
            self.steps[part] = step
        return self.steps[part]

    def term(self, term: Formula) -> Step:
        match term.op:
            case "num":
                number = fmpq(term.value.numerator, term.value.denominator)
                return lambda _: number
            case "sym":
                return operator.itemgetter(self.names.index(term.value))
            case "pi":
                return lambda _: arb.pi()
            case "neg":
                operand = self.step(term.args[0])
                return lambda values: -operand(values)
            case "add" | "mul":
                return _fold(term.op, [self.step(arg) for arg in term.args])
            case "Piecewise":
                return self.piecewise(term)
            case "Derivative":
                return self.derivative(term)
            case op if op in BINDERS:
                return self.binder(term)
            case op if op == INNER:
                return _applied(term, term.value.values, [self.step(term.args[0])])
            case "call" if term.args:
                return _applied(term, lambda *_: NAN, [self.step(arg) for arg in term.args])
            case op if op in FUNCTIONS or op in ("div", "pow"):
                return _applied(term, operation(op), [self.step(arg) for arg in term.args])
        return lambda _: NAN  # nothing is known of a mean, of infinity, or of a form that is not in the core

    def piecewise(self, term: Formula) -> Step:
        cases: list[tuple[Step, Step]] = []
        excluded = set()
        for value, test in branches(term):
            # Where x < 0 has failed, x >= 0 holds, even if the box does not decide it.
            cases.append((self.step(value), (lambda _: TRUE) if test in excluded else self.step(test)))
            if test.op in OPPOSITE:
                excluded.add(node(OPPOSITE[test.op], *test.args))

        def choose(values: Any) -> Any:
            possible: list[Step] = []
            for value, test in cases:
                outcomes = test(values)
                if outcomes == TRUE and not possible:
                    return value(values)
                if outcomes == UNDEFINED and not possible:
                    is_plain = not any(may_diverge(part) for _, each in branches(term) for part in each.walk())
                    error = Undefined if is_plain else Divergent
                    raise error(f"{brief(term)} is undefined, because one of its conditions is")
                if outcomes & UNDEFINED:
                    return NAN
                if outcomes & TRUE:
                    possible.append(value)
                if outcomes == TRUE:
                    return hull([or_nan(each, values) for each in possible])
            if possible:
                return NAN
            raise Undefined(fault(term))

        return choose

    def binder(self, term: Formula) -> Step:
        places = {name: self.names.index(name) for name in term.symbols}
        ends = [self.step(end) for end in term.ends]
        body = self.anywhere(term)
        visits_body = self.step(_visits_body(term))

        def enclosed(values: Any) -> Value:
            for end in ends:
                end(values)  # if one is undefined so is the whole, whatever the body
            if all(logic.is_known(values[place]) for place in places.values()):
                ball = self.binders(term, {name: _as_number(values[place]) for name, place in places.items()})
                if logic.is_known(ball):
                    return ball
            if visits_body(values) == TRUE:
                body(values)
            return NAN

        return enclosed

    def anywhere(self, binder: Formula) -> Step:
        """The body, with nothing known of the bound variable. What it shows holds for every value of that."""
        outer = tuple(name for name in self.names if name != binder.variable.value)
        places = [self.names.index(name) for name in outer]
        names = (*outer, binder.variable.value)
        return lambda values: program(binder.body, names, self.binders)([*(values[place] for place in places), NAN])

    def derivative(self, term: Formula) -> Step:
        place, height = self.step(term.point), self.step(body_at(term, term.point))
        try:
            slope, smooth = map(self.step, differentiated(term))
        except Undecided:
            slope, smooth = height, lambda _: FALSE

        def enclosed(values: Any) -> Value:
            place(values), height(values)  # if the point or the body is undefined, so is the derivative
            return or_nan(slope, values) if smooth(values) == TRUE else NAN

        return enclosed

    def statement(self, statement: Formula) -> Step:
        op, args = statement.op, statement.args
        if op in QUANTIFIERS:
            body = self.anywhere(statement)
            return lambda values: UNDEFINED if body(values) == UNDEFINED else ANYTHING
        if op in BINDERS or not args:
            outcomes = {"True": TRUE, "False": FALSE}.get(op, ANYTHING)
            return lambda _: outcomes
        if op in logic.RELATIONS and any(map(infinity, args)):
            return self.against_infinity(statement)
        steps = [self.step(arg) for arg in args]
        if op in _CONNECTIVES:
            return _connected(*_CONNECTIVES[op], steps)
        if op == "Not":
            return lambda values: logic.negation(steps[0](values))
        if op == "Defined":
            inner = steps[0] if args[0].is_statement else _tested(lambda value: logic.at_most(value, value), steps)
            return lambda values: _definedness(inner(values))
        return _tested(logic.integer if op == "integer" else logic.RELATIONS[op], steps)

    def against_infinity(self, relation: Formula) -> Step:
        """Every real compares with oo as 0 does with 1."""
        outcomes = logic.RELATIONS[relation.op](*(ZERO + infinity(side) for side in relation.args))
        finite = [self.step(side) for side in relation.args if not infinity(side)]
        compared = _tested(lambda *sides: outcomes if all(map(logic.is_known, sides)) else outcomes | UNDEFINED, finite)
        if not any(side.op in CALCULUS for side in relation.args):
            return compared
        # A limit, an integral or the like that has no value may diverge, and then the relation has a truth value.
        return lambda values: outcomes if compared(values) == outcomes else ANYTHING


def _visits_body(binder: Formula) -> Formula:
    """A condition under which a body that is undefined everywhere leaves the binder undefined."""
    if binder.op in DISCRETE:
        return binder.low <= binder.high
    return node("!=", *binder.ends) if binder.op == "Integral" else node("True")


def _as_number(value: Value) -> fmpq | arb:
    return value if isinstance(value, fmpq) else as_ball(value)


def or_nan(function: Callable[..., T], *args: Any) -> T | arb:
    """For a part that may lie in a branch that is not taken, so that the whole has a value even if it has none."""
    try:
        return function(*args)
    except Undefined:
        return NAN


def _definedness(outcomes: Outcomes) -> Outcomes:
    return (TRUE if outcomes & logic.EITHER else 0) | (FALSE if outcomes & UNDEFINED else 0)


def _once_a_precision(step: Step, is_counted: bool) -> Step:
    """Work that is counted is done again in each search, so that its cost does not depend on earlier ones."""
    last: tuple[object, Any] = (None, None)

    def constant(values: Any) -> Any:
        nonlocal last
        key = (ctx.prec, work.search()) if is_counted else ctx.prec
        if last[0] != key:
            last = key, step(values)
        return last[1]

    return constant


def _once_a_call(step: Step, slot: int) -> Step:
    def shared(values: Any) -> Any:
        if values[slot] is None:
            values[slot] = step(values)
        return values[slot]

    return shared


def _fold(op: str, steps: list[Step]) -> Step:
    """As a balanced tree, so that a long sum is not a deep one."""
    if len(steps) == 1:
        return steps[0]
    left, right = _fold(op, steps[: len(steps) // 2]), _fold(op, steps[len(steps) // 2 :])
    return (lambda values: left(values) + right(values)) if op == "add" else lambda values: left(values) * right(values)


def _applied(term: Formula, apply: Callable[..., Value], steps: list[Step]) -> Step:
    first, last, count = steps[0], steps[-1], len(steps)

    def applied(values: Any) -> Value:
        try:
            if count == 1:
                return apply(first(values))
            return apply(first(values), last(values)) if count == 2 else apply(*[step(values) for step in steps])
        except OutsideDomain:
            raise Undefined(fault(term)) from None

    return applied


def _tested(test: Callable[..., Outcomes], steps: list[Step]) -> Step:
    def tested(values: Any) -> Outcomes:
        try:
            if len(steps) == 2:
                return test(steps[0](values), steps[1](values))
            return test(*[step(values) for step in steps])
        except Undefined:
            return UNDEFINED

    return tested


def _connected(join: Callable[[Outcomes, Outcomes], Outcomes], settled: Outcomes | None, steps: list[Step]) -> Step:
    first, *rest = steps

    def connected(values: Any) -> Outcomes:
        outcomes: Outcomes = first(values)
        for step in rest:
            if outcomes == settled:
                break
            outcomes = join(outcomes, step(values))
        return outcomes

    return connected
