"""The search for a witness against a claim. What it finds counts only once the kernel has checked it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice, pairwise, product

from pointnull_sym import work
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.calculus import domain
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.substitution import PART, with_functions
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import RELATIONS, Formula, all_of, has_binder, infinity, node, sym
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Functions, Goal, Refutation, Stuck, Witness, extended
from pointnull_sym.kernel.replay import failure_at
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.candidates import arities_in
from pointnull_sym.proof.equations import completed, eliminated, tidied
from pointnull_sym.proof.models import model_of
from pointnull_sym.proof.samples import (
    FAILS,
    SIMPLE,
    RationalPoint,
    Sampler,
    approximately,
    evaluable,
    literal,
    simplest_between,
    truth_at,
)
from pointnull_sym.proof.tactics.calculus import closed
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import breaks, exposed, poles, slope, symbols_in, zeros

FAMILIAR = ("u", "1", "Phi(u)", "phi(u)", "phi(u - 1)", "u**2", "exp(u)", "-u", "0")  # to stand for arbitrary functions
DECAYING = ("phi(u - #)", "exp(-#*u)")  # likewise, with another number for each function


def checked(search: Search, goal: Goal, witness: Witness, functions: Functions) -> Refutation | None:
    """The refutation, if a proof is found that this is a witness."""
    claim = with_functions(goal.claim, functions, witness)
    seen = truth_at(claim, {}, (64,)) if not claim.symbols and evaluable(claim) else Truth.UNKNOWN
    if seen is Truth.TRUE:
        return None
    work.spend(PART * sum(each.size for each in (goal.claim, *goal.given)))  # each is written out at the witness
    for undefined in (True, False) if seen is Truth.UNDEFINED else (False, True):
        with suppress(Stuck):
            failure = failure_at(goal, witness, functions, undefined)
            proof = search.by((), rules.conjunction, failure) if failure.op == "And" else search.prove((), failure)
            return Refutation(goal, witness, functions, undefined, proof)
    return None


def needs_decay(claim: Formula) -> bool:
    """Whether an arbitrary function is integrated or summed over an infinite range."""
    unbounded = (part for part in claim.walk() if part.op in ("Integral", "Sum") and any(map(infinity, part.ends)))
    calls = ((each, part.variable) for part in unbounded for each in part.body.walk() if each.op == "call")
    return any(x.value in call.symbols and not is_entry(call) for call, x in calls)


def function_choices(goal: Goal) -> Iterator[Functions]:
    """Familiar functions for the goal's arbitrary ones; a single empty choice if it has none."""
    arities = arities_in((goal.claim, *goal.given))
    decaying = [[each.replace("#", str(at + 1)) for at in range(len(arities))] for each in DECAYING]
    familiar = islice(product(FAMILIAR, repeat=len(arities)), 30)
    for bodies in chain(decaying if needs_decay(goal.claim) else (), familiar):
        yield {
            name: (("u", *(f"u_{at}" for at in range(1, count))), template(body))
            for (name, count), body in zip(arities.items(), bodies, strict=True)
        }


class WitnessSearch:
    """For values at which a goal fails, with one choice of its arbitrary functions."""

    def __init__(self, search: Search, goal: Goal, functions: Functions) -> None:
        self.search, self.goal, self.functions = search, goal, functions
        given = extended((), *(with_functions(each, functions, {}) for each in goal.given))
        claim = with_functions(goal.claim, functions, {})
        names = symbols_in(claim, *given)
        self.solved, given = eliminated(given)
        claim = claim.subs(self.solved)
        self.given = tuple(each for each in given if evaluable(each))
        self.claim = closed(search, self.given, claim) if has_binder(claim) else claim
        self.sampler = Sampler(given, [name for name in names if name not in self.solved])
        self.costly = has_binder(self.claim)
        self.sampled: dict[object, Truth] = {}
        self._seen: set[object] = set()

    def glance(self) -> Refutation | None:
        """At one point with nothing special about it, where most false identities fail."""
        return None if self.costly else self._among(self.sampler.scattered(1), 0)

    def quick(self) -> Refutation | None:
        return self._among(
            islice(self.sampler.simple(), 6 if self.costly else 30),
            2 if self.costly or self.claim.op in ("<", ">", "!=") else 0,
        )

    def directed(self, stuck: Stuck) -> Refutation | None:
        """Where the proof failed, where Z3 points, at special points, and then at random."""
        failed = stuck.goal or Goal((), self.claim)
        there = [each for each in (*failed.given, *stuck.cases[-1:]) if each.symbols <= set(self.sampler.names)]
        narrowed = Sampler([*self.given, *(each for each in there if not has_binder(each))], self.sampler.names)
        model = model_of(
            self.given, node("Not", node("And", node("Defined", self.claim), self.claim)), self.sampler.names
        )
        return (
            self._among(chain(islice(narrowed.simple(), 4), model), 2)
            or self._special()
            or self._among(
                islice(self.sampler.simple(), 20 if self.costly else 120), 20 if not evaluable(self.claim) else 3
            )
            or self._among(self.sampler.scattered(6 if self.costly else 80, seed=1), 0)
        )

    def thorough(self) -> Refutation | None:
        return self._among(self.sampler.scattered(30 if self.costly else 1500, seed=2), 3)

    def _checked(self, point: RationalPoint) -> Refutation | None:
        return checked(
            self.search, self.goal, completed({k: literal(v) for k, v in point.items()}, self.solved), self.functions
        )

    def _verdict(self, point: RationalPoint) -> Truth:
        return (
            truth_at(self.claim, point, (64,) if self.costly else (64, 256, 2048))
            if evaluable(self.claim)
            else Truth.UNKNOWN
        )

    def _among(self, points: Iterable[RationalPoint], exactly: int) -> Refutation | None:
        """`exactly` is at how many points, of those that enclosures leave open, a proof of failure is sought."""
        for point in points:
            key = tuple(sorted(point.items())), bool(exactly)
            if key in self._seen or not self.sampler.admits(point):
                continue
            self._seen.add(key)
            verdict = self._verdict(point)
            self.sampled[key[0]] = verdict
            if verdict in FAILS and (found := self._checked(self._shrunk(point)) or self._checked(point)):
                return found
            if verdict is Truth.UNKNOWN and exactly:
                exactly -= 1
                if found := self._checked(point):
                    return found
        return None

    def _shrunk(self, point: RationalPoint) -> RationalPoint:
        """Each coordinate in turn made as simple as it can be."""
        for name, value in point.items():
            simple = (
                SIMPLE[: SIMPLE.index(value)]
                if value in SIMPLE
                else chain(SIMPLE, _powers_of_ten(value), _roundings(value))
            )
            for candidate in islice(simple, 6 if self.costly else 80):
                trial = point | {name: candidate}
                if self.sampler.admits(trial) and self._verdict(trial) in FAILS:
                    point = trial
                    break
        return point

    def _special(self) -> Refutation | None:
        """Poles, corners, edges, stationary points and the claim's own numbers, and the stretches between them."""
        for base, name in product(
            islice(self.sampler.simple(), 3 if self.sampler.names[1:] else 1), self.sampler.names[:6]
        ):
            others = {other: literal(value) for other, value in base.items() if other != name}
            marks = set()
            for root in self._roots(name, others):
                if (near := approximately(root, {}, 256)) is None:
                    continue
                marks.add(near)
                values = others | {name: root}
                irrational = any(part.op not in ("num", "neg", "div") for part in root.walk())
                admitted = irrational and all(truth_at(each.subs(values), {}) not in FAILS for each in self.given)
                if admitted and (
                    found := checked(self.search, self.goal, completed(values, self.solved), self.functions)
                ):
                    return found
            marks |= {part.value * k for part in self.claim.walk() if part.op == "num" for k in (1, -1)}
            nearby = [simplest_between(low, high) for low, high in pairwise(sorted(marks))]
            nearby += [mark * k for mark in marks for k in (10, Fraction(1, 10))]
            nearby += [mark + k * Fraction(1, 10**digits) for mark in marks for k in (1, -1) for digits in (3, 40)]
            if found := self._among(
                (base | {name: value} for value in [*marks, *nearby][: 12 if self.costly else 150]), 2
            ):
                return found
        return None

    def _roots(self, name: str, others: dict[str, Formula]) -> list[Formula]:
        claim, given = self.claim.subs(others), extended((), *(each.subs(others) for each in self.given))
        edges = [*poles(claim, name), *breaks(all_of(given), name)]
        edges += [each for part in exposed(claim) for whole in (part, domain(part)) for each in breaks(whole, name)]
        arithmetic, found = arithmetic_of(extended(given, node("Defined", claim))), []
        for edge in dict.fromkeys(edges):
            with suppress(Stuck, Undecided):
                found += zeros(arithmetic, arithmetic.normal(edge), name)
                found += zeros(arithmetic, slope(arithmetic, arithmetic.normal(edge), sym(name)), name)
        return [tidied(root) for root in dict.fromkeys(found) if not root.symbols][:30]

    def climb(self) -> Refutation | None:
        """From the samples that come nearest to failing, move each coordinate while that brings failure nearer."""
        if self.costly or not evaluable(self.claim):
            return None
        scored = [(_margin(self.claim, point), point) for point in self.sampler.scattered(150, seed=3)]
        scored += [(_margin(self.claim, point), point) for point in self.sampler.scattered(60)]
        starts = sorted(scored[:150], key=lambda pair: pair[0])[:3] + sorted(scored[150:], key=lambda pair: pair[0])[:4]
        for margin, point in starts:
            step = 0.5
            for _ in range(70):
                moves = [
                    {name: value + k * Fraction(step) * (abs(value) or 1)}
                    for name, value in point.items()
                    for k in (1, -1)
                ]
                trials = [
                    point | {name: next(islice(_roundings(value), 14, None), value) for name, value in move.items()}
                    for move in moves
                ]
                best = min(
                    ((_margin(self.claim, t), t) for t in trials if self.sampler.admits(t)),
                    key=lambda p: p[0],
                    default=None,
                )
                if best and best[0] < margin:
                    margin, point = best
                else:
                    step /= 2
                if margin < 0 or step < 1e-12:
                    break
            if found := self._among([point], 0):
                return found
        return None


def _powers_of_ten(value: Fraction) -> Iterator[Fraction]:
    """Of the value's sign, and ever nearer to its size, then just past it."""
    size = round((abs(value).numerator.bit_length() - value.denominator.bit_length()) * 0.30103)
    exponents = [each * (1 if size > 0 else -1) for each in (2, 3, 6, 10, 20, 50, 100, 200, 300) if each < abs(size)]
    return (Fraction(10) ** each * (1 if value > 0 else -1) for each in (*exponents, size, size + 1, size - 1))


def _roundings(value: Fraction) -> Iterator[Fraction]:
    """The value to 0, 1, 2, ... significant digits."""
    size = abs(value).numerator.bit_length() - value.denominator.bit_length()
    step = Fraction(10) ** round(size * 0.30103 + 1)
    for _ in range(60):
        yield round(value / step) * step
        step /= 10


def _margin(statement: Formula, point: RationalPoint) -> Fraction:
    """By how much, relatively, a statement holds; negative where it fails."""
    op, args = statement.op, statement.args
    if op in ("And", "Or"):
        margins = [_margin(arg, point) for arg in args]
        return min(margins) if op == "And" else max(margins)
    if op == "Implies":
        return max(-_margin(args[0], point), _margin(args[1], point))
    if op == "Equivalent":
        return _margin(args[0], point) * _margin(args[1], point)
    if op == "Not":
        return -_margin(args[0], point)
    left, right = (approximately(arg, point) for arg in args) if op in RELATIONS else (None, None)
    if left is None or right is None or left == right == 0:
        return Fraction(1)
    gap = (right - left) / (abs(left) + abs(right))
    return {"<": gap, "<=": gap, ">": -gap, ">=": -gap, "!=": abs(gap), "==": -abs(gap)}[op]
