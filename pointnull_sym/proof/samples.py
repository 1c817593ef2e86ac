"""Points that meet a list of assumptions, the simplest first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from math import floor
from random import Random

from pointnull_sym import work
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.formula.tree import QUANTIFIERS, RELATIONS, Formula, has_binder, infinity, num
from pointnull_sym.numeric.enclose import Truth, enclose, exactly, truth
from pointnull_sym.proof.tactics.terms import exposed, symbols_in

RationalPoint = dict[str, Fraction]
FAILS = (Truth.FALSE, Truth.UNDEFINED)
EVALUATION, OPERATION = 4e-5, 2e-6  # typical seconds
SIMPLE = tuple(
    map(Fraction, ("0", "1", "-1", "2", "1/2", "-2", "3", "-1/2", "1/4", "3/4", "1/10", "9/10", "10", "-10"))
)


@lru_cache(maxsize=8192)
def evaluable(formula: Formula) -> bool:
    return not any(part.op in (*QUANTIFIERS, "call", "Continuous", "Mean", "Draw") for part in formula.walk())


@lru_cache(maxsize=8192)
def _operations(formula: Formula) -> int:
    """A part that is repeated is computed once."""
    return len(set(formula.walk()))


def _spend(formula: Formula, bits: int) -> None:
    work.spend(EVALUATION + OPERATION * _operations(formula) * (1 + bits / 256))


def truth_at(statement: Formula, point: RationalPoint, precisions: Sequence[int] = (64, 256)) -> Truth:
    for bits in precisions:
        _spend(statement, bits)
        with suppress(Undecided):
            if (verdict := truth(statement, point, bits)) is not Truth.UNKNOWN:
                return verdict
    return Truth.UNKNOWN


def approximately(term: Formula, point: RationalPoint, bits: int = 128) -> Fraction | None:
    """The value if it is rational, else one near it."""
    _spend(term, bits)
    with suppress(Undefined, Undecided):
        if (exact := exactly(term, point, bits)) is not None:
            return exact
        ball = enclose(term, point, bits)
        if ball.contains(0) and ball.rad() < 2.0 ** (-bits // 2):
            return Fraction(0)
        if ball.rel_accuracy_bits() > 8:
            mantissa, exponent = map(int, ball.mid().man_exp())
            return mantissa * Fraction(2) ** exponent if abs(exponent) < 20_000 else None
    return None


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The decimal with the fewest digits that lies strictly between, and near the middle."""
    width = high - low
    step = Fraction(10) ** floor((width.numerator.bit_length() - width.denominator.bit_length()) * 0.30103 + 2)
    while not low < (near := round((low + high) / 2 / step) * step) < high:
        step /= 10
    return near


class Sampler:
    """Chooses one symbol at a time, with an eye on the edges that the assumptions then set for it."""

    def __init__(self, given: Sequence[Formula], names: Sequence[str], *, lenient: bool = False) -> None:
        """If `lenient`, an assumption that enclosures cannot settle, as they seldom can an equation, counts as met."""
        conditions = [condition for condition in given if evaluable(condition)]
        names = list(dict.fromkeys([*names, *symbols_in(*conditions)]))
        alone = {name for condition in conditions if len(condition.symbols) == 1 for name in condition.symbols}
        solved = {side.value for each in conditions if each.op == "==" for side in each.args if side.op == "sym"}
        self.names = sorted(names, key=lambda name: (name in solved, name not in alone))
        self.checks = {
            name: [each for each in conditions if name in each.symbols and each.symbols <= set(self.names[: at + 1])]
            for at, name in enumerate(self.names)
        }
        self.conditions = conditions
        self._met = (Truth.TRUE, Truth.UNKNOWN) if lenient else (Truth.TRUE,)
        self._precisions = (64,) if lenient else (64, 256)

    def admits(self, point: RationalPoint) -> bool:
        return all(truth_at(condition, point, self._precisions) in self._met for condition in self.conditions)

    def fits(self, name: str, point: RationalPoint) -> bool:
        return all(truth_at(condition, point, self._precisions) in self._met for condition in self.checks[name])

    def edges(self, name: str, point: RationalPoint) -> list[Fraction]:
        """Where each relation turns, if it is linear in the symbol."""
        edges = set()
        for part in (part for condition in self.checks[name] for part in exposed(condition)):
            if part.op in RELATIONS and name in part.symbols and not any(map(infinity, part.args)):
                for inner in [
                    part.args[0] - part.args[1],
                    *(each.args[0] for each in exposed(part) if each.op == "Abs"),
                ]:
                    one, two = (approximately(inner, point | {name: Fraction(at)}, 512) for at in (1, 2))
                    if one is not None and two is not None and one != two:
                        edges.add(1 - one / (two - one))
        return sorted(edges)

    def _plain(self, name: str, point: RationalPoint) -> Iterator[Fraction]:
        yield from SIMPLE
        edges = self.edges(name, point)
        yield from (simplest_between(low, high) for low, high in pairwise(edges))
        for edge in edges:
            yield from (edge, Fraction(floor(edge) + 1), Fraction(floor(edge) - 1), Fraction(2 * round(edge)))

    def earliest(self) -> Iterator[RationalPoint]:
        """The first of the `simple` points, if the simplest choice for each symbol in turn leads to one."""
        point: RationalPoint = {}
        for name in self.names:
            value = next((each for each in self._plain(name, point) if self.fits(name, point | {name: each})), None)
            if value is None:
                return
            point[name] = value
        yield point

    def simple(self, breadth: int = 6) -> Iterator[RationalPoint]:
        """In order of the sum of the ranks of their coordinates."""
        options: dict[tuple[Fraction, ...], list[Fraction]] = {}

        def ranked(point: RationalPoint, budget: int) -> Iterator[RationalPoint]:
            if len(point) == len(self.names):
                if budget == 0:
                    yield point
                return
            name = self.names[len(point)]
            others = [each for each in point if any(each in check.symbols for check in self.checks[name])]
            key = (Fraction(len(point)), *(point[each] for each in others))
            if key not in options:
                fitting = (value for value in self._plain(name, point) if self.fits(name, point | {name: value}))
                options[key] = list(dict.fromkeys(islice(fitting, 2 * breadth)))
            for rank, value in enumerate(options[key][: budget + 1]):
                yield from ranked(point | {name: value}, budget - rank)

        for budget in range(2 * breadth):
            yield from ranked({}, budget)
            if len(options) > 400:
                return

    def scattered(self, tries: int, seed: int = 0) -> Iterator[RationalPoint]:
        """Random points: mostly moderate, some tiny or huge, some hugging an edge."""
        random = Random(seed)

        def size() -> Fraction:
            spread = random.choice((0, 0, 0, 1, 1, 3, 3, 12, 60, 400) if seed else (0, 0, 0, 1, 1, 2))
            return Fraction(random.randint(1, 400), 100) * Fraction(10) ** random.randint(-spread, spread)

        def candidates(name: str, point: RationalPoint) -> Iterator[Fraction]:
            edges = self.edges(name, point)
            whole = any(part.op == "integer" for condition in self.checks[name] for part in condition.walk())
            for _ in range(12):
                value = random.choice([*edges, Fraction(0)]) + random.choice((1, -1)) * size()
                if edges[1:] and random.random() < 0.5:
                    low, high = random.choice(list(pairwise(edges)))
                    value = low + (high - low) * Fraction(random.randint(1, 999), 1000)
                value = value if value.denominator < 10**500 else simplest_between(value, value + abs(value) / 10**6)
                yield Fraction(round(value * 3)) if whole else value
            yield from edges

        for _ in range(tries):
            point: RationalPoint = {}
            for name in self.names:
                value = next((each for each in candidates(name, point) if self.fits(name, point | {name: each})), None)
                if value is None:
                    break
                point[name] = value
            else:
                yield point


def some_points(given: tuple[Formula, ...], *formulas: Formula) -> list[RationalPoint]:
    """A few points for the formulas' symbols too, by which proof search avoids subgoals that are plainly false."""
    return _some_points(given, tuple(symbols_in(*given, *formulas)))


@lru_cache(maxsize=256)
def _some_points(given: tuple[Formula, ...], names: tuple[str, ...]) -> list[RationalPoint]:
    if not all(map(evaluable, given)):
        return []
    sampler = Sampler(given, names)
    return [*islice(sampler.simple(), 12), *sampler.scattered(20)]


@lru_cache(maxsize=1024)
def sampled_signs(given: tuple[Formula, ...], term: Formula, claim: Formula) -> set[int]:
    signs = set()
    for point in some_points(given, claim, term):
        _spend(term, 128)
        with suppress(Undefined, Undecided):
            ball = enclose(term, point, 128)
            signs |= {1} if ball > 0 else {-1} if ball < 0 else {0} if ball.rad() < 2.0**-80 else set()
        if {1, -1} <= signs:
            break
    return signs


def forget_samples() -> None:
    _some_points.cache_clear()
    sampled_signs.cache_clear()


def plausible(given: tuple[Formula, ...], claim: Formula) -> bool:
    if not evaluable(claim) or has_binder(claim):
        return True
    verdicts = (truth_at(claim, point) for point in some_points(given, claim))
    return not any(verdict in FAILS for verdict in verdicts)


def literal(value: Fraction) -> Formula:
    """The number as one would write it: a decimal if it is one, else a fraction."""
    size = abs(value)
    with localcontext(prec=len(str(size.numerator)) + size.denominator.bit_length(), Emax=MAX_EMAX, Emin=MIN_EMIN):
        decimal = (Decimal(size.numerator) / size.denominator).normalize()
    if Fraction(decimal) != size:
        written = num(size.numerator) / size.denominator
    else:
        written = num(size, format(decimal, "f" if abs(decimal.adjusted()) < 7 else "e").replace("+", ""))
    return -written if value < 0 else written
