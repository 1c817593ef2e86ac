"""Inequalities that algebra alone does not settle: by the sign of a derivative, by factors, by cases or by boxes."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, pairwise
from itertools import product as pairs

from pointnull_sym.errors import Undecided
from pointnull_sym.formula.conditions import CONVERSE, between, equal, unfolded
from pointnull_sym.formula.tree import CALCULUS, OO, RELATIONS, Formula, all_of, has_binder, infinity, node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.arithmetic import Arithmetic
from pointnull_sym.kernel.proofs import Given, Proof, Stuck, extended
from pointnull_sym.kernel.ratios import Atom, Ratio
from pointnull_sym.kernel.rules.ranges import LEFT, RIGHT, limit_of, opened
from pointnull_sym.proof.samples import approximately, plausible, sampled_signs, simplest_between, some_points
from pointnull_sym.proof.tactics import contact, gaps
from pointnull_sym.proof.tactics.attempts import Attempt
from pointnull_sym.proof.tactics.calculus import closed
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Z3_WORK, Search
from pointnull_sym.proof.tactics.terms import (
    coefficients,
    exposed,
    gaps_in,
    product,
    slope,
    symbols_in,
    zeros,
    zeros_of,
)
from pointnull_sym.proof.tactics.writing import as_formula

MOVING, MOVES = 4, 3  # how many symbols may be moved, and how many of the best moves are tried
BOXES = 400  # at the least effort


def attempts(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    arithmetic = arithmetic_of(given)
    if any(map(infinity, claim.args)):
        return
    try:
        gap = arithmetic.normal(claim.args[0] - claim.args[1])
    except Stuck:
        return
    if claim.op == "!=":
        for op in "<>":
            if plausible(given, node(op, *claim.args)):
                yield partial(search.by, given, rules.lemmas, claim, [node(op, *claim.args)])
        return
    for atom in _all_atoms(gap):
        if atom.kind in ("Abs", "pow"):
            inner = atom.args[0].formula()
            cases = (inner >= 0, inner < 0) if atom.kind == "Abs" else (inner > 0, inner < 0, equal(inner, 0))
            yield partial(search.split, given, claim, cases)
            break
    for size in (part for each in given for part in exposed(each) if part.op == "Abs"):
        inner = size.args[0]
        avoids_zero = inner.op == "sym" and inner.symbols <= claim.symbols and arithmetic.holds(size > 0)
        if avoids_zero and not arithmetic.holds(inner > 0) and not arithmetic.holds(inner < 0):
            yield partial(search.split, given, claim, (inner > 0, inner < 0))
            return
    gap, op = (-gap, CONVERSE[claim.op]) if "<" in claim.op else (gap, claim.op)
    yield from _Sign(search, given, claim, arithmetic, op).attempts(gap)


def by_logarithms(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Add that each relation between positive products of exponentials says the same as its logarithm."""
    arithmetic, lemmas = arithmetic_of(given), []
    for part in (each for statement in (claim, *given) for each in exposed(statement) if each.op in RELATIONS):
        with suppress(Stuck):
            ratio = arithmetic.normal(part.args[0] / part.args[1])
            has_exponential = any(atom.kind == "exp" and atom.formula.symbols for atom in ratio.atoms)
            if has_exponential and arithmetic.shows(ratio, ">"):
                op = part.op if arithmetic.sign(arithmetic.normal(part.args[1])) > 0 else CONVERSE[part.op]
                lemmas.append(node("Equivalent", part, node(op, node("log", part.args[0] / part.args[1]), 0)))
    if lemmas and not any(each.op == "Equivalent" for each in given):
        yield lambda: search.algebra(
            given, claim, [search.by(given, rules.arithmetic, each, 300 * Z3_WORK) for each in lemmas]
        )


def by_contraposition(search: Search, given: Given, claim: Formula) -> Iterator[Attempt]:
    """Where an assumption is the harder statement, show that it would fail if the claim did."""

    def difficulty(statement: Formula) -> int:
        return sum((part.op in FUNCTIONS or part.op in CALCULUS) and bool(part.symbols) for part in statement.walk())

    def contradiction(assumption: Formula) -> Proof:
        denial = unfolded(node("Not", claim))
        rest = extended(tuple(each for each in given if each != assumption), denial)
        absurd = search.algebra(extended(given, denial), claim, [search.prove(rest, unfolded(node("Not", assumption)))])
        return search.by(given, rules.cases, claim, [claim, denial], ready=[absurd])

    for each in given:
        if each.op in RELATIONS and each.symbols & claim.symbols and difficulty(each) > difficulty(claim):
            yield partial(contradiction, each)


def _around(term: Formula, point: Formula) -> Given:
    return term > point, term < point, equal(term, point)


def _functions(value: Ratio) -> list[Atom]:
    return [atom for atom in value.atoms if atom.args and atom.formula.symbols]


def _all_atoms(value: Ratio) -> list[Atom]:
    return [inner for atom in value.atoms for inner in (*(each for arg in atom.args for each in _all_atoms(arg)), atom)]


class _Sign:
    """To show that a gap is positive, nonnegative or zero."""

    def __init__(self, search: Search, given: Given, claim: Formula, arithmetic: Arithmetic, op: str) -> None:
        self.search, self.given, self.claim, self.arithmetic, self.op = search, given, claim, arithmetic, op

    def attempts(self, gap: Ratio) -> Iterator[Attempt]:
        core, unsettled = self.core(gap)
        if not _functions(core) and not any(atom.args for atom in core.atoms):  # Z3 decides polynomials by itself
            return
        if len(unsettled) > 1:
            yield from self.by_factors(unsettled)
        if self.op != "==":
            yield from self.by_shape(gap, core)
        # The most promising move is the one whose derivative is simplest.
        moves = []
        names = [name for name in symbols_in(self.claim, core.formula()) if name in core.symbols]
        for form, name in pairs(self.forms(gap, core), names[:MOVING]):
            with suppress(Stuck, Undecided):
                rate = slope(self.arithmetic, form, sym(name))
                rest = self.core(rate)[0]
                moves.append(((len(_functions(rest)), len(rest.terms)), form, rate, sym(name)))
        moves.sort(key=lambda move: move[0])
        tried = set[Given]()
        for _, form, rate, x in moves[:MOVES]:
            with suppress(Stuck):
                for step in self.by_slope(form, rate, x):
                    if callable(step):
                        yield step
                    elif step not in tried and len(tried) < 2:
                        tried.add(step)
                        yield partial(self.search.split, self.given, self.claim, step)
        if self.op != "==" and moves:
            yield from self.by_boxes(moves[0][2])

    def by_shape(self, gap: Ratio, core: Ratio) -> Iterator[Attempt]:
        """Methods for gaps of particular kinds. Slopes are tried once before them, as they give plainer proofs."""
        search, given, claim = self.search, self.given, self.claim
        if search.effort < 2:
            return
        for x in map(sym, sorted(core.symbols)):
            ends = [each[0] for each in self.edges(x)]
            if claim.symbols == x.symbols and not any(end.symbols for end in ends):
                at_contact = list(contact.attempts(search, given, claim, core, x, ends))
                yield from at_contact
                if not at_contact and self.op == ">":
                    yield partial(self.by_supremum, x, *ends)
            if infinity(ends[1]) and any(atom.kind in gaps.RECURRENT for atom in _all_atoms(core)):
                yield from gaps.by_recurrence(search, given, claim, self.forms(gap, core), x, self.op)
        yield from gaps.by_squaring(search, given, claim, core, self.op)

    def core(self, value: Ratio) -> tuple[Ratio, list[Ratio]]:
        """The value without its factors of known sign, and the factors that are left."""
        constant, factors = value.factors
        core, unsettled = self.arithmetic.ratio(constant / abs(constant) if constant else 0), []
        for factor, power in factors:
            sign = self.sign(factor)
            if not sign and power % 2 == 0 and self.op == ">=":
                sign = 1
            core *= sign ** abs(power) if sign else factor ** (2 - power % 2)
            if not sign:
                unsettled.append(factor)
        return core, unsettled

    def sign(self, value: Ratio) -> int:
        """0 where it is not known. Samples spare Z3 the hopeless questions."""
        seen = self.sampled(self.given, value.formula()) if _functions(value) else set()
        options = (sign for sign in (1, -1) if seen <= {sign})
        return next((sign for sign in options if self.arithmetic.shows(value * sign, ">")), 0)

    def sampled(self, given: Given, term: Formula) -> set[int]:
        return sampled_signs(given, term, self.claim)

    def by_factors(self, factors: list[Ratio]) -> Iterator[Attempt]:
        for factor in factors:
            signs = self.sampled(self.given, factor.formula())
            if {1, -1} <= signs and not _functions(factor):
                yield partial(self.search.split, self.given, self.claim, _around(factor.formula(), num(0)))
                return
            strict = ">" if 1 in signs else "<"
            lemma = node(f"{strict}=" if 0 in signs else strict, factor.formula(), 0)
            if not {1, -1} <= signs and not self.arithmetic.holds(lemma):
                yield partial(self.search.by, self.given, rules.lemmas, self.claim, [lemma])
                return

    def forms(self, gap: Ratio, core: Ratio) -> list[Ratio]:
        """Terms of the same sign as the gap: with one function standing alone, or in logarithms."""
        found = [core, gap]
        for atom in _functions(core):
            *lower, leading = coefficients(core, atom)
            if sign := self.sign(leading):
                found.append(core / (leading * sign * (atom.value ** len(lower) if atom.kind == "exp" else 1)))
        positive = sum((product(self.arithmetic, *term) for term in core.terms if term[0] > 0), core * 0)
        if self.sign(positive) == self.sign(positive - core) == 1 and not any(a.kind == "log" for a in core.atoms):
            found.append(self.arithmetic.normal(node("log", (positive / (positive - core)).formula())))
        return list(dict.fromkeys(found))

    def edges(self, x: Formula) -> tuple[list[Formula], list[Formula]]:
        """The least upper and the greatest lower bound on x that the assumptions give, each in a list."""
        marks = zeros_of(self.arithmetic, gaps_in(each for each in self.given if x.value in each.symbols), x.value)
        found = []
        for op, far in ((">=", -OO), ("<=", OO)):
            bounds = [mark for mark in marks if self.arithmetic.holds(node(op, x, mark))]
            best = [mark for mark in bounds if all(self.arithmetic.holds(node(op, mark, other)) for other in bounds)]
            found.append(best[:1] or bounds or [far])
        return found[0], found[1]

    def by_slope(self, form: Ratio, rate: Ratio, x: Formula) -> Iterator[Attempt | Given]:
        """Move x to an end of its range, along which the form only falls; or else the cases to consider first."""
        lows, highs = self.edges(x)
        strict = [node(op, x, end) for op, ends in ((">", lows), ("<", highs)) for end in ends if not infinity(end)]
        inner = extended(tuple(each for each in self.given if each != node("integer", x)), *strict)
        signs = self.sampled(inner, as_formula(rate)) - {0}
        if len(signs) == 2:
            cuts = [*zeros(self.arithmetic, form, x.value), *zeros(self.arithmetic, rate, x.value)]
            inside = (cut for cut in cuts if not (self.arithmetic.holds(x >= cut) or self.arithmetic.holds(x <= cut)))
            yield from (_around(x, cut) for cut in islice(inside, 1))
        elif self.op != "==" or not signs:
            ends = [(end, RIGHT) for end in lows if signs != {-1}] + [(end, LEFT) for end in highs if signs != {1}]
            for end, side in ends:
                if infinity(end) or self.arithmetic.holds(node("!=", x, end)):
                    yield partial(self.monotone, as_formula(form), as_formula(rate), x, end, side, inner)
                else:
                    yield _around(x, end)

    def monotone(self, term: Formula, rate: Formula, x: Formula, end: Formula, side: int, inner: Given) -> Proof:
        search, given = self.search, self.given
        lighter = search.lighter()
        reached = not infinity(end) and search.but(effort=0).can(given, node("Continuous", term, x, end))
        start = term.subs({x.value: end}) if reached else limit_of(term, x, end, side)
        weak = "==" if self.op == "==" else ">="
        start_value = closed(search.but(effort=0), given, start)
        if has_binder(start_value) or not plausible(given, node(weak, start_value, 0)):
            raise Stuck("the gap is negative at the end of the range")
        ahead = self.op == ">" and plausible(given, start_value > 0) and lighter.can(given, start > 0)
        at_end = lighter.prove(given, node(">" if ahead else weak, start, 0))
        op = ">" if self.op == ">" and not ahead else weak
        op = op if side == RIGHT else CONVERSE[op]
        ends, ends_reached = ((end, x), (reached, True)) if side == RIGHT else ((x, end), (True, reached))
        span = node("Sup", term, x, *ends)
        _, u, inside = opened(given, span)
        there = extended(given, *inside)
        general = lighter.prove(inner, node(op, rate, 0))
        particular = search.but(effort=0).instance(there, general, {x.value: u}, {})
        derivative = search.but(effort=0).using(there, node(op, node("Derivative", term, x, u), 0), [particular])
        ordered = search.but(effort=0).by(given, rules.mean_value, term, x, ends, op, ends_reached, ready=[derivative])
        result = search.algebra(given, node(self.op, term, 0), [at_end, ordered])
        return search.algebra(given, self.claim, [result])

    def by_supremum(self, x: Formula, low: Formula, high: Formula) -> Proof:
        """A gap that stays clear of zero, even at the ends of an unbounded range."""
        left, right = self.claim.args
        supremum = node("Sup", left - right if "<" in self.claim.op else right - left, x, low, high)
        bound = self.search.by(self.given, rules.enclosure, supremum < 0, 64)
        edges = [
            equal(x, end) for end in (low, high) if not infinity(end) and not self.arithmetic.holds(node("!=", x, end))
        ]
        if edges:
            return self.search.split(self.given, self.claim, [all_of(between(low, x, high)), *edges])
        value = self.search.by(extended(self.given, bound.claim), rules.below_supremum, supremum, x)
        return self.search.algebra(self.given, self.claim, [bound, value])

    def by_boxes(self, rate: Ratio) -> Iterator[Attempt]:
        """On a bounded range directly. Else, for one symbol, cut off the ends, where a derivative may keep its sign."""
        names = symbols_in(self.claim)
        box = {name: tuple(ends[0] for ends in self.edges(sym(name))) for name in names}
        if box and all(not infinity(end) and not end.symbols for ends in box.values() for end in ends):
            yield partial(self.search.by, self.given, rules.boxes, self.claim, box, BOXES * 4**self.search.effort)
        if len(names) != 1:
            return
        x = sym(names[0])
        yield partial(self.by_supremum, x, *box[x.value])
        with suppress(Stuck, Undecided):
            points = sorted({point[x.value] for point in some_points(self.given, self.claim)})
            slopes = [(at, value > 0) for at in points if (value := approximately(rate.formula(), {x.value: at}))]
            turns = [(a, b) for (a, rising), (b, then) in pairwise(slopes) if rising != then]
            if turns and self.search.splits < 4:
                low, high = turns[0][0], turns[-1][1]
                low, high = (simplest_between(*pair) for pair in _outer(points, low, high))
                cases = (x < low, node("And", num(low) <= x, x <= high), x > high)
                yield partial(
                    self.search.but(effort=max(1, self.search.effort - 1)).split, self.given, self.claim, cases
                )


def _outer(points: list[Fraction], low: Fraction, high: Fraction) -> list[tuple[Fraction, Fraction]]:
    """Short ranges just outside [low, high], within the sampled range where it reaches further."""
    before = max((each for each in points if each < low), default=low - (high - low) / 1000)
    after = min((each for each in points if each > high), default=high + (high - low) / 1000)
    return [(before, low), (high, after)]
