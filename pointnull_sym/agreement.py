"""`agrees`: a Hypothesis test of a floating-point function against a formula's certified values."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import hypothesis
from hypothesis import strategies

from pointnull_sym import workers
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.evaluation import evaluate
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.kernel.proofs import Goal
from pointnull_sym.language import to_core
from pointnull_sym.proof.claims import read_under
from pointnull_sym.proof.samples import Sampler, evaluable
from pointnull_sym.render.blocks import Block, Text
from pointnull_sym.render.results import Result

SMALLEST, LARGEST = -100, 9  # the powers of ten between which an input's distance from 0, or from an edge, may lie
DIGITS = 20  # more than a float holds

Inputs = dict[str, float]


@dataclass(frozen=True, repr=False)
class Agreement(Result):
    """At how many inputs the function agreed with the formula, and at how many there was no value to compare."""

    formula: Formula
    rtol: float
    compared: int
    passed_over: int

    def json(self) -> dict[str, Any]:
        return {"formula": str(self.formula), "compared": self.compared, "passed_over": self.passed_over}

    def blocks(self) -> list[Block]:
        tail = f" to {self.rtol:g} at {self.compared} inputs. That is a test, not a proof."
        if self.passed_over:
            tail += f" At {self.passed_over} more, the formula had no certified value that a float can hold."
        return [Text(["It agrees with ", self.formula, tail])]


def agrees(
    function: Callable[..., Any],
    formula: Any,
    given: Any = (),
    rtol: float = 1e-9,
    *,
    atol: float = 0,
    examples: int = 300,
    timeout: float | None = 10,
    latex: bool = False,
) -> Agreement:
    """Test a floating-point function against a formula, at inputs that meet the assumptions, far into the tails too.

    Raises AssertionError with the simplest input found at which the error exceeds `atol + rtol*abs(value)`. The
    function's parameters are named like the formula's symbols, unless there is only one. The inputs are seeded.

    >>> import math
    >>> agrees(lambda x: math.erfc(x / math.sqrt(2)) / 2, "1 - Phi(x)", "x > 0").compared > 100
    True
    """
    workers.check_timeout(timeout)
    if not (0 <= rtol < 1 and atol >= 0 and examples >= 1):
        raise InputError("`rtol` must be at least 0 and below 1, `atol` at least 0, and `examples` at least 1")
    (term,), conditions = read_under([formula], given, latex=latex)
    goal = to_core(Goal(conditions, node("Defined", read_term(term))))
    if unusable := [each for each in goal.given if not evaluable(each)]:
        raise InputError(f"no inputs can be drawn that meet {unusable[0]!s}")
    sampler = Sampler(goal.given, sorted(term.symbols))
    call = _caller(function, sampler.names, term.symbols)
    outcomes: dict[tuple[float, ...], bool] = {}

    @hypothesis.settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(_inputs(sampler))
    def test(inputs: Inputs) -> None:
        value = _certified(term, inputs, timeout)
        outcomes[tuple(inputs.values())] = value is not None
        if value is not None:
            _compare(call, inputs, value, rtol, atol)

    try:
        test()
    except hypothesis.errors.Unsatisfiable:
        raise InputError("no floats were found that meet the assumptions") from None
    if not any(outcomes.values()):
        raise Undecided(f"{term!s} has no certified value at any of the {len(outcomes)} inputs that were tried")
    return Agreement(term, rtol, sum(outcomes.values()), len(outcomes) - sum(outcomes.values()))


def _caller(function: Callable[..., Any], names: list[str], needed: frozenset[str]) -> Callable[[Inputs], Any]:
    """Inputs are matched to parameters by name, since a guess at their order could blame a correct function."""
    parameters: list[inspect.Parameter] = []
    with suppress(ValueError):  # some compiled functions have no signature
        parameters = list(inspect.signature(function).parameters.values())
    named = [each for each in parameters if each.name in names]
    if needed <= {each.name for each in named}:
        in_order = [each.name for each in named if each.kind is each.POSITIONAL_ONLY]
        if in_order != [each.name for each in parameters[: len(in_order)]]:
            raise InputError(f"`function` takes another parameter before {in_order[-1]}; wrap it in a lambda")
        by_name = [each.name for each in named if each.name not in in_order]
        return lambda inputs: function(*(inputs[name] for name in in_order), **{name: inputs[name] for name in by_name})
    if len(needed) == 1:
        return lambda inputs: function(inputs[min(needed)])
    listed = ", ".join(sorted(needed))
    raise InputError(f"`function` must have parameters named like the formula's symbols, as in lambda {listed}: ...")


@strategies.composite
def _inputs(draw: strategies.DrawFn, sampler: Sampler) -> Inputs:
    """One symbol at a time: small whole numbers, which are simplest, then moderate values, then the tails."""
    inputs: Inputs = {}
    for name in sampler.names:
        point = {each: Fraction(value) for each, value in inputs.items()}
        edges = [float(edge) for edge in sampler.edges(name, point) if abs(edge) < sys.float_info.max / 2]
        numbers = strategies.one_of(
            strategies.integers(-40, 40).map(float),
            *(strategies.floats(low, high) for low, high in pairwise(sorted({*edges, -10.0, 10.0}))),
            _near([0.0, *edges], -3, 2),
            _near([0.0, *edges], SMALLEST, LARGEST),
        ).filter(lambda value: value == 0 or abs(value) >= 10.0**SMALLEST)
        if node("integer", sym(name)) in sampler.conditions:
            numbers = numbers.map(round)
        for _ in range(20):
            inputs[name] = draw(numbers)
            if sampler.fits(name, point | {name: Fraction(inputs[name])}):
                break
        else:
            hypothesis.reject()
    hypothesis.assume(sampler.admits({name: Fraction(value) for name, value in inputs.items()}))
    return inputs


def _near(anchors: list[float], least: int, greatest: int) -> strategies.SearchStrategy[float]:
    def shifted(anchor: float, sign: int, digits: int, exponent: int) -> float:
        return anchor + sign * float(f"{digits}e{exponent - 2}")

    parts = strategies.sampled_from([1, -1]), strategies.integers(100, 999), strategies.integers(least, greatest)
    return strategies.builds(shifted, strategies.sampled_from(anchors), *parts)


def _certified(term: Formula, inputs: Inputs, timeout: float | None) -> str | None:
    """The value at the exact binary inputs, if it has one that is not too large for a float."""
    at = {name: Fraction(value) for name, value in inputs.items() if name in term.symbols}
    try:
        digits = evaluate(term, at, digits=DIGITS, timeout=timeout).value
    except (Undefined, Undecided):
        return None
    return digits if abs(float(digits)) <= sys.float_info.max else None


def _compare(call: Callable[[Inputs], Any], inputs: Inputs, value: str, rtol: float, atol: float) -> None:
    place = ", ".join(f"{name} = {number!r}" for name, number in inputs.items())
    try:
        found = float(call(inputs))
    except (ArithmeticError, ValueError) as error:
        raise AssertionError(f"at {place}, the function raises {error!r}, but the value is {value}") from error
    allowed = max(atol + rtol * abs(float(value)), sys.float_info.min)  # below that, floats lose their digits
    if not abs(found - float(value)) <= allowed:
        raise AssertionError(f"at {place}, the function gives {found!r}, but the value is {value}")
