"""Each proved step is altered, and a mutant that floating-point sampling shows to be false must not be proved.

One mutant of each step is tried. With POINTNULL_ALL_MUTANTS=1 in the environment all are, which takes minutes.
"""

import math
import operator
import os
import random
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from statistics import NormalDist

import mpmath
import pytest
from numpy.polynomial.legendre import leggauss

from pointnull_sym.audit.loading import load
from pointnull_sym.audit.running import bundled
from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, num
from pointnull_sym.kernel.proofs import Stuck
from pointnull_sym.kernel.replay import Replay
from pointnull_sym.proof.chains import Claim
from pointnull_sym.proof.checking import _proof, check_claim, cited
from pointnull_sym.proof.examples import Examples
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.strategy import new_search

EVERY = bool(os.environ.get("POINTNULL_ALL_MUTANTS"))
# Seconds at each effort of the search. The first nearly always ends by itself, so a busy machine hides nothing.
BUDGET = (5, 0.3) if EVERY else (2,)

# ---- The oracle, which shares only the formula tree with the checker

NORMAL = NormalDist()
NODES = list(zip(*(each.tolist() for each in leggauss(10)), strict=True))
KNOTS = sorted({0.0, *(sign * 2.0**power for sign in (1, -1) for power in range(-1, 40))})
GRID = (-3, 0, 1e-3, 0.3, 0.9, 2, 5, 1e3)  # for a quantified symbol


def normal_cdf(x):
    return math.erfc(-x / math.sqrt(2)) / 2


def by_mpmath(function):
    def real(*args):
        if not isinstance(value := function(*args), mpmath.mpf):
            raise ValueError("not real")
        return float(value)

    return real


OPERATIONS = {
    **{"add": lambda *terms: sum(terms), "mul": lambda *terms: math.prod(terms), "neg": operator.neg},
    **{"div": operator.truediv, "pow": math.pow, "Abs": abs, "Min": min, "Max": max},
    **{"Phi": normal_cdf, "phi": NORMAL.pdf, "Phi_inv": NORMAL.inv_cdf, "pi": lambda: math.pi, "oo": lambda: math.inf},
    **{name: getattr(math, name) for name in ("exp", "log", "sqrt", "erf", "erfc", "gamma")},
    **{name: by_mpmath(getattr(mpmath, name)) for name in ("beta", "besseli", "hyp1f1")},
    "betainc_regularized": by_mpmath(partial(mpmath.betainc, regularized=True)),
}
SIGNS = dict(zip(RELATIONS, ({0}, {-1, 1}, {-1}, {-1, 0}, {1}, {0, 1}), strict=True))
VALUES = dict.fromkeys(("alpha", "p", "pi0", "w", "y", "xi", "ev", "P0"), (0.05, 0.3, 0.45, 0.7, 0.98, 1.5))
VALUES |= dict.fromkeys(("theta0", "xbar", "t", "x"), (0, 0, 0.5, -0.75, 2.25, -2.25)) | {"b": (-1, 0.01, 0.02, 1, 3)}


class World:
    """Values for the symbols and the arbitrary functions. A few of each break the usual assumptions."""

    def __init__(self, rng, goal):
        names = sorted(goal.claim.symbols.union({"theta0"}, *(each.symbols for each in goal.given)))
        self.point = {name: rng.choice(VALUES.get(name, (0.25, 0.5, 1, 1, 2, 3, -1))) for name in names}
        null, mode = self.point["theta0"], rng.choice((0, 1))
        self.functions = {
            "f": rng.choice([lambda u: NORMAL.pdf(u - mode)] * 4 + [lambda u: (1 - u * u) * NORMAL.pdf(u)]),
            "G": rng.choice([normal_cdf] * 4 + [lambda u: normal_cdf(-u)]),
            "h": NORMAL.pdf,
            "K": lambda s: 0.5 if s < 0.5 else 4,  # the half-widths of the mixture g
            "g": lambda u: (abs(u - null) <= 0.5) / 2 + (abs(u - null) <= 4) / 16,
        }
        if "theta0" not in goal.claim.symbols and rng.random() < 0.5:
            self.functions["g"] = lambda u: 2 * NORMAL.pdf(u) * (u > 0)
        self.known = {}
        for equation in (part for each in goal.given * 2 for part in each.walk() if part.op == "=="):
            with suppress(KeyError, ValueError, ArithmeticError):
                self.satisfy(*equation.args)

    def satisfy(self, left, right):
        """Chance would never meet an equation."""
        if left.op == "call" and left.value == "G" and left.args[0].op == "sym" and left.args[0].value in self.point:
            self.point[left.args[0].value] = NORMAL.inv_cdf(self.value(right, self.point))
        elif left.op == "sym" and left.value in self.point:
            self.point[left.value] = self.value(right, self.point)

    def value(self, term, point):
        op, args = term.op, term.args
        if op in ("num", "sym"):
            return float(term.value if op == "num" else point[term.value])
        if op == "Piecewise":
            for branch, test in zip(args[::2], args[1::2], strict=True):
                if self.truth(test, point, 0):
                    return self.value(branch, point)
            raise ValueError("no branch")
        if op in BINDERS:
            key = term, *(point[name] for name in sorted(term.symbols))
            if key not in self.known:
                self.known[key] = self.bound(term, point)
            return self.known[key]
        return (self.functions[term.value] if op == "call" else OPERATIONS[op])(*[self.value(a, point) for a in args])

    def bound(self, term, point):
        body, variable, *ends = term.args
        low, high = (self.value(end, point) for end in (ends[0], ends[-1]))

        def at(x):
            return (self.truth if body.is_statement else self.value)(body, point | {variable.value: x})

        if term.op == "Derivative":
            return (at(low + 1e-5) - at(low - 1e-5)) / 2e-5
        if term.op == "Limit":
            return at(math.copysign(1e7, low) if math.isinf(low) else low + 1e-7)
        if term.op == "Sup":
            return max(at(low + 1e-6), summit(cache(at), low, low + 16))
        low, high = (max(-64, min(64, end)) if math.isinf(end) else end for end in (low, high))
        first, last = sorted((low, high))
        cuts = [first, *(knot for knot in KNOTS if first < knot < last), last]
        return math.copysign(1, high - low) * sum(integral(at, *piece) for piece in pairwise(cuts))

    def truth(self, statement, point, doubt=2e-3):
        """True, False, or None where the two sides are too close to tell and too far apart to be equal."""
        op, args = statement.op, statement.args
        if op in RELATIONS:
            left, right = (self.value(arg, point) for arg in args)
            gap = abs(left - right) / (abs(left) + abs(right) or 1)
            if 1e-13 < gap < doubt or (doubt and 0 < abs(left) + abs(right) < 1e-6):
                return None
            return (0 if gap <= 1e-13 else (left > right) - (left < right)) in SIGNS[op]
        if op in ("True", "Continuous", "Defined"):
            return op != "Defined" or math.isfinite(self.value(args[0], point))
        if op == "Not":
            return {True: False, False: True}.get(self.truth(args[0], point, doubt))
        if op == "Equivalent":
            halves = [self.truth(arg, point, doubt) for arg in args]
            return None if None in halves else halves[0] == halves[1]
        if op == "Implies":
            return self.truth(Formula("Or", (Formula("Not", args[:1]), args[1])), point, doubt)
        if op in ("ForAll", "Exists"):
            near = [x for each in point.values() for x in (each, 1 - each, 1 + each)] * (op == "Exists")
            grid = GRID[:-1] if args[1].value == "xbar" else GRID  # where a likelihood would underflow
            cases = ((args[0], point | {args[1].value: x}) for x in (*grid, *near))
        else:
            cases = ((arg, point) for arg in args)
        decisive, unsure = op in ("Or", "Exists"), False
        for part, there in cases:
            if (found := self.truth(part, there, doubt)) == decisive:
                return decisive
            unsure |= found is None
        return None if unsure else not decisive

    def outcome(self, statement):
        try:
            return self.truth(statement, self.point)
        except OverflowError:
            return None
        except (ValueError, ZeroDivisionError):
            return False


def integral(function, low, high, depth=24):
    def gauss(a, b):
        return (b - a) / 2 * sum(weight * function((a + b + x * (b - a)) / 2) for x, weight in NODES)

    middle = (low + high) / 2
    rough, fine = gauss(low, high), gauss(low, middle) + gauss(middle, high)
    if abs(rough - fine) < 1e-9 * (1 + abs(fine)) or not depth:
        return fine
    return integral(function, low, middle, depth - 1) + integral(function, middle, high, depth - 1)


def summit(function, low, high):
    """Each supremum here is of a function with one peak. Halving on a grid lets values be used again."""
    for _ in range(9):
        step = (high - low) / 4
        best = max((low + step, low + 2 * step, low + 3 * step), key=function)
        low, high = best - step, best + step
    return function(best)


def counterexample(goal, worlds=6):
    rng, given = random.Random(0), sorted(goal.given, key=lambda each: len(str(each)))
    for _ in range(400):
        world = World(rng, goal)
        if all(world.outcome(each) is not False for each in given):
            if world.outcome(goal.claim) is False:
                return world.point
            if not (worlds := worlds - 1):
                break
    return None


# ---- The mutants

OTHER_RELATIONS = {
    "==": ("<", "!="),
    "!=": ("==",),
    "<": (">", "=="),
    ">": ("<", "=="),
    "<=": (">=", "<"),
    ">=": ("<=", ">"),
}


def altered(formula):
    """With one sign, constant or relation changed."""
    op, args = formula.op, formula.args
    yield from (Formula(other, args) for other in OTHER_RELATIONS.get(op, ()))
    if op == "num":
        yield num(formula.value + 1)
    elif op == "neg":
        yield args[0]
    elif op == "add" and args[-1].op != "neg":
        yield Formula(op, (*args[:-1], -args[-1]))
    for at, arg in enumerate(args):
        yield from (Formula(op, (*args[:at], each, *args[at + 1 :]), formula.value) for each in altered(arg))


def steps_of(claim):
    """Each line, and then the conclusion, as a claim of its own that assumes the facts before it."""
    facts = []
    for line in claim.lines:
        hints = line.hints._replace(uses=claim.hints.uses + line.hints.uses)
        yield replace(
            claim,
            lines=[],
            stated=line.statement,
            hints=hints,
            scope=claim.scope.assuming(facts + claim.given),
            given=[],
        )
        facts += [line.statement] * (not line.linked)
    facts = [line.statement for line in claim.lines]
    if claim.statement not in facts:
        yield replace(
            claim, lines=[], stated=claim.statement, scope=claim.scope.assuming(facts + claim.given), given=[]
        )


def mutants_of(step):
    given = step.scope.given
    fewer = (replace(step.scope, given=given[:at] + given[at + 1 :]) for at in range(len(given)))
    return [replace(step, stated=each) for each in altered(step.stated)], [replace(step, scope=each) for each in fewer]


@cache
def checked(file):
    """The file's proved steps, and the theorems that they may use."""
    theorems, examples = {}, Examples(Replay())
    claims = [item for paper in load(str(file)) for item in paper.items if isinstance(item, Claim)]
    for claim in (each for each in claims if each.kind != "erratum"):
        _, theorems[claim] = (
            cited(claim, 0.1, 6) if claim.kind == "lemma" else check_claim(claim, theorems, examples, 60, 6)
        )
        assert theorems[claim], claim
    return [step for claim in claims if claim.kind == "claim" for step in steps_of(claim)], theorems


def is_proved(step, theorems, budget):
    """By the step's own hints, and with none of the time spent on looking for a counterexample."""
    for effort, seconds in enumerate(budget):
        with suppress(Stuck, InputError), stage(seconds):  # a mutant that has lost a law is refused
            return bool(_proof([], step.hints, theorems, new_search(effort), step.goal()))
    return False


@pytest.mark.parametrize("file", bundled(), ids=lambda file: file.stem)
def test_no_false_mutant_is_proved(file):
    (steps, theorems), rng = checked(file), random.Random(file.stem)
    tried, survivors, wrong = 0, 0, []
    for step in steps:
        changed, weakened = mutants_of(step)
        one = rng.choice(weakened if weakened and rng.random() < 0.25 else changed or weakened)
        for mutant in changed + weakened if EVERY else [one]:
            tried += 1
            if is_proved(mutant, theorems, BUDGET):
                survivors += 1
                wrong += [(mutant.id, mutant.goal(), point)] if (point := counterexample(mutant.goal())) else []
    print(f"{len(steps)} steps, {tried} mutants, {survivors} proved, {len(wrong)} of those false")
    assert wrong == []
    assert survivors < tried


@pytest.mark.parametrize("file", bundled(), ids=lambda file: file.stem)
def test_the_harness_tells_true_steps_from_false_ones(file):
    """Or the test above could pass by proving nothing, or by refuting nothing."""
    steps, theorems = checked(file)
    for step in steps if EVERY else random.Random(0).sample(steps, 4):
        assert is_proved(step, theorems, (20, 20)), step.stated
        assert counterexample(step.goal(), 3) is None, step.stated
        assert counterexample(replace(step, stated=Formula("Not", (step.stated,))).goal()) or any(
            part.op in ("Limit", "Derivative", "Sup", "Integral") for part in step.goal().claim.walk()
        ), step.stated
