"""Laws on a few points, to stand for any law in a counterexample or an example.

Such a law is a step function of a uniform draw. With a symbol for each value and each probability, the goal becomes one
about numbers, and the usual search looks for those. What it finds counts only once the kernel has checked it.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, islice, pairwise, product
from random import Random
from typing import Literal, NamedTuple

from pointnull_sym import work
from pointnull_sym.formula.conditions import body_at, term_by_term
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.labels import count_of_indices, has_any_law, is_event_label, is_labelled, name_in, source_of
from pointnull_sym.formula.substitution import PART, with_functions
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import BINDERS, FALSE, TRUE, Formula, all_of, branches, fresh, node, num
from pointnull_sym.kernel.proofs import Functions, Goal, Refutation, Stuck, Witness, extended
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.kernel.rules.named_laws import cuts_in, in_cell
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.counterexamples import WitnessSearch, checked
from pointnull_sym.proof.equations import tidied
from pointnull_sym.proof.samples import Sampler, approximately, evaluable, literal, truth_at
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.means.arguments import indices_in
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import symbols_in

MAX_CELLS, MAX_EVENTS, TRIALS, EVENT_TRIALS = 100, 3, 100, 900
_VALUES, _WEIGHTS = (0, 1, -1, 2, -2, 3, 4, -3, 10, 5), (1, 3, 1, 2, 4, 9, 1, 19)
CELL_SECONDS = 5e-5  # of counted work, for writing a small body out in one cell
_RATIONAL = ("num", "add", "neg", "mul", "div")
HALF, THIRD = Fraction(1, 2), Fraction(1, 3)


class Shape(NamedTuple):
    """Of the laws to try. A probability that is None is to be found."""

    probabilities: tuple[Fraction | None, ...]  # of all points but the last
    size: int  # of a sample
    varies: bool = False  # whether the first entry of a sample has a law of its own
    pattern: Literal["signs", "symmetric"] | None = None  # of the values, if they are not all free


SHAPES: tuple[Shape, ...] = (
    Shape((HALF,), 2),
    Shape((None,), 2),
    Shape((THIRD, THIRD), 2),
    Shape((HALF,), 3),
    Shape((HALF,), 2, varies=True),
    Shape((None,), 1),
    Shape((None, None), 2),
    Shape((Fraction(1, 4),) * 3, 2),
)
# Equations for their moments can be solved one after another: the covariances as in Cholesky's method, and a kurtosis.
SOLVABLE = (Shape((None,), 2, pattern="signs"), Shape((None,), 2, pattern="symmetric"))


def applies(goal: Goal) -> bool:
    return any(map(has_any_law, (goal.claim, *goal.given)))


def refutation(search: Search, goal: Goal, *, thoroughly: bool) -> Refutation | None:
    """Of a goal about any law. That of the claim False is an example."""
    shapes = SHAPES if thoroughly else SHAPES[:1]
    is_of_events = all(is_event_label(each.value) for each in _calls(goal))
    if is_of_events and len(_calls(goal)) <= MAX_EVENTS:  # every combination has a point, so there are two shapes
        shapes = shapes[:2]
    if goal.claim == FALSE and all(each.op == "Defined" for each in goal.given if has_any_law(each)):
        shapes = (Shape((), 2), *shapes)  # constants have all their moments
    if not any(count_of_indices(name_in(each.value)) for each in _calls(goal)):
        shapes = tuple(dict.fromkeys(Shape(each.probabilities, 2) for each in shapes))
    tables: list[_Table] = []
    for shape in shapes:
        with stage(work.left() / min(3, len(shapes))), suppress(Stuck):
            tables.append(table := _Table(goal, shape))
            count = EVENT_TRIALS if is_of_events and table.chances != [[]] else TRIALS
            if found := table.by_trial(search, count if thoroughly else TRIALS // 5):
                return found
        if shape == SHAPES[0] and tables and not tables[-1].admitted and _has_equations(goal):
            for solvable in SOLVABLE if thoroughly else SOLVABLE[:1]:
                with stage(work.left() / 2), suppress(Stuck):
                    if found := _Table(goal, solvable).by_solving(search):
                        return found
    for table in (each for each in tables if thoroughly and each.needs_solving()):
        with stage(work.left() / 3), suppress(Stuck):
            if found := table.by_solving(search):
                return found
    return None


def _has_equations(goal: Goal) -> bool:
    return any(part.op == "==" and has_any_law(part) for each in goal.given for part in each.walk())


def _calls(goal: Goal) -> list[Formula]:
    """One call of each function."""
    parts = (part for each in (goal.claim, *goal.given) for part in each.walk() if part.op == "call")
    return list({part.value: part for part in parts}.values())


class _Table:
    """The functions of one shape, with the symbols that they leave open."""

    def __init__(self, goal: Goal, shape: Shape) -> None:
        self.goal, self.shape = goal, shape
        self.taken = [part for each in (goal.claim, *goal.given) for part in each.walk() if part.op == "sym"]
        self.conditions: list[Formula] = []
        self.cuts: dict[str, list[Formula]] = {}
        self.chances: list[list[str]] = []  # for each draw, the symbols of its probabilities but the last
        self.calls = _calls(goal)
        self.functions = {each.value: self._function(each) for each in self.calls}
        runs = [part for each in (goal.claim, *goal.given) for part in each.walk() if is_finite_run(part)]
        ends = {name for run in runs for end in run.ends for name in end.symbols} & goal.symbols
        indices = {name for index in indices_in(goal.claim) for name in index.symbols} - ends
        self.sizes = {name: num(at) for at, name in enumerate(sorted(indices), 1)} | dict.fromkeys(
            ends, num(shape.size)
        )
        self.plain, self.admitted = self._plain(), 0

    def _symbol(self, stem: str) -> Formula:
        self.taken.append(fresh(stem, self.taken))
        return self.taken[-1]

    def _function(self, call: Formula) -> tuple[tuple[str, ...], Formula]:
        arguments = [self._symbol("u") for _ in call.args]
        names = tuple(each.value for each in arguments)
        if not is_labelled(call):
            return names, node("add", self._symbol("c"), *(self._symbol("c") * u for u in arguments[:1]))
        count = count_of_indices(name_in(call.value))
        indices, parents, u = arguments[:count], arguments[count:-1], arguments[-1]
        if is_event_label(call.value):
            return names, self._event(call, parents, u)
        body = self._steps(call, u, self._in_pattern(call))
        for parent, actual in zip(parents, call.args[count:-1], strict=True):
            if actual.op != "Draw":
                body += self._steps(call, u, []) * parent
        if indices and self.shape.varies:
            body = node("Piecewise", self._steps(call, u, []), node("==", indices[0], 1), body, TRUE)
        return names, body

    def _cuts(
        self, source: str, probabilities: Sequence[Fraction | None], *, may_vanish: bool = False
    ) -> list[Formula]:
        if source not in self.cuts:
            chances = [self._symbol("p") if each is None else num(each) for each in probabilities]
            self.chances.append([each.value for each in chances if each.symbols])
            self.cuts[source] = [neat(each) for each in accumulate(chances)]
            gaps = [*chances, 1 - self.cuts[source][-1]] if chances else []
            self.conditions += [each >= 0 if may_vanish else each > 0 for each in gaps if each.symbols]
        return self.cuts[source]

    def _together(self, call: Formula) -> list[str]:
        """The variables that share its draw, and so may depend on it."""
        return [each.value for each in self.calls if is_labelled(each) and source_of(each) == source_of(call)]

    def _in_pattern(self, call: Formula) -> list[Formula]:
        """A variable's values, if the shape has a pattern for them. Its probabilities are then settled too."""
        together, source = self._together(call), source_of(call)
        if self.shape.pattern is None or any(map(is_event_label, together)):
            return []
        mean, spread = self._symbol("a"), self._symbol("a")
        self.conditions.append(spread > 0)
        if self.shape.pattern == "symmetric":
            if source not in self.cuts:
                tail = self._symbol("p")
                self.cuts[source] = [tail, 1 - tail]
                self.conditions += [tail > 0, tail < HALF]
            return [mean - spread, mean, mean + spread]
        # The rows of a Hadamard matrix are uncorrelated signs. Each variable adds one to those before it.
        count = 2 ** len(together).bit_length()
        self._cuts(source, [Fraction(1, count)] * (count - 1))
        weights = [*(self._symbol("a") for _ in range(together.index(call.value))), spread]
        return [
            node("add", mean, *(each if (row & cell).bit_count() % 2 else -each for row, each in enumerate(weights, 1)))
            for cell in range(count)
        ]

    def _steps(self, call: Formula, u: Formula, values: Sequence[Formula]) -> Formula:
        cuts = self._cuts(source_of(call), self.shape.probabilities)
        values = values or [self._symbol("a") for _ in range(len(cuts) + 1)]
        tests = [*(u < cut for cut in cuts), TRUE]
        steps = (part for pair in zip(values, tests, strict=True) for part in pair)
        return node("Piecewise", *steps) if cuts else values[0]

    def _event(self, call: Formula, parents: list[Formula], u: Formula) -> Formula:
        """Events that share a draw have one point for each combination of them."""
        together = self._together(call)
        if not all(map(is_event_label, together)) or parents or len(together) > MAX_EVENTS:
            steps = self._steps(call, u, [])
            return node("add", steps, *(self._steps(call, u, []) * parent for parent in parents))
        count, place = 2 ** len(together), together.index(call.value)
        is_even = None not in self.shape.probabilities
        self._cuts(source_of(call), [Fraction(1, count) if is_even else None] * (count - 1), may_vanish=True)
        return self._steps(call, u, [num(each[place]) for each in product((1, 0), repeat=len(together))])

    def _plain(self) -> Goal:
        given, (claim,) = (
            [_enumerated(with_functions(each, self.functions, self.sizes), self.shape.size) for each in statements]
            for statements in (self.goal.given, [self.goal.claim])
        )
        return Goal(extended((), *self.conditions, *given), claim)

    def needs_solving(self) -> bool:
        """Whether trials seldom meet the assumptions, or cannot tell."""
        return self.admitted < TRIALS // 10

    def by_trial(self, search: Search, count: int) -> Refutation | None:
        """With small whole values and simple probabilities, at random, the simplest first."""
        given, claim = list(self.plain.given), self.plain.claim
        if not all(map(evaluable, (claim, *given))):
            return None
        solved = _definitions(given, self.goal.symbols)
        free = (self.plain.symbols & self.goal.symbols) - solved.keys()
        sampler = Sampler([each for each in given if each.symbols <= free], sorted(free))
        settings, random = list(islice(sampler.simple(), 16)), Random(0)
        points = sorted(self.plain.symbols - self.goal.symbols - {name for each in self.chances for name in each})
        allowed = {name: _allowed(name, given) for name in points}
        for trial in range(count if settings else 0):
            point = dict(random.choice(settings[: 2 + trial // 2]))
            for name in points:
                point[name] = random.choice(allowed[name][: 2 + trial // 10])
            for names in self.chances:
                # Among many trials, which are of events, every other one leaves some combinations out.
                options = (0, 1) if trial >= TRIALS and trial % 2 else _WEIGHTS[: 2 + trial // 10]
                weights = [random.choice(options) for _ in range(len(names) + 1)]
                weights = weights if any(weights) else [1] * len(weights)
                point |= {name: Fraction(weight, sum(weights)) for name, weight in zip(names, weights, strict=False)}
            for name, value in solved.items():
                point[name] = approximately(value, point) or Fraction(0)
            if all(truth_at(each, point, (64,)) is Truth.TRUE for each in given):
                self.admitted += 1
                verdict = truth_at(claim, point, (64,))
                if verdict is Truth.FALSE or (verdict is Truth.UNDEFINED and trial > TRIALS // 2):
                    return self._checked(search, {name: literal(value) for name, value in point.items()})
        return None

    def by_solving(self, search: Search) -> Refutation | None:
        bounds = [each for each in self.plain.given if each.symbols <= self.goal.symbols]
        free = [name for name in symbols_in(*self.plain.given) if name in self.goal.symbols]
        for point in islice(Sampler(bounds, free).simple(), 2) if free and self.shape.pattern else ():
            # With numbers for the parameters, the equations are for the law alone.
            fixed = {name: literal(value) for name, value in point.items()}
            goal = Goal(tuple(each.subs(fixed) for each in self.plain.given), self.plain.claim.subs(fixed))
            if found := WitnessSearch(search, goal, {}).quick():
                return self._checked(search, {**fixed, **found.witness})
        witnesses = WitnessSearch(search, self.plain, {})
        found = witnesses.quick() or witnesses.directed(Stuck(""))
        return found and self._checked(search, found.witness)

    def _checked(self, search: Search, witness: Witness) -> Refutation | None:
        values = {each.value: num(0) for each in self.taken} | self.sizes | dict(witness)
        functions: Functions = {
            name: (own, _tidied(body.subs({key: value for key, value in values.items() if key not in own})))
            for name, (own, body) in self.functions.items()
        }
        return checked(search, self.goal, {name: values[name] for name in sorted(self.goal.symbols)}, functions)


def _allowed(name: str, given: list[Formula]) -> list[Fraction]:
    """The simple values that meet the assumptions on this symbol alone, as a point of a positive variable must."""
    own = [each for each in given if each.symbols == {name}]
    values = [*map(Fraction, _VALUES), HALF, THIRD, Fraction(3, 4)]
    return [x for x in values if all(truth_at(each, {name: x}, (64,)) is Truth.TRUE for each in own)] or values


def _definitions(given: list[Formula], parameters: frozenset[str]) -> dict[str, Formula]:
    """The parameters that an equation gives, each in terms of the law and of those before it."""
    solved: dict[str, Formula] = {}
    for equation in (each for each in given if each.op == "=="):
        used = set(solved).union(*(each.symbols for each in solved.values()))
        for name, value in (equation.args, equation.args[::-1]):
            if name.op == "sym" and name.value in parameters - used - value.symbols:
                solved[name.value] = value
                break
    return solved


def _tidied(term: Formula) -> Formula:
    if term.symbols or term.is_statement:
        return term.map(_tidied)
    value = approximately(term, {}) if all(part.op in _RATIONAL for part in term.walk()) else None
    return term if value is None else num(value)


def _enumerated(formula: Formula, size: int) -> Formula:
    """With a weighted sum for each mean of step functions, and a few instances for each assumption on all indices."""
    formula = formula.map(lambda arg: _enumerated(arg, size)) if formula.op != "ForAll" else formula
    if formula.op not in BINDERS:
        return formula
    w = formula.variable
    work.spend(PART * formula.size)
    if is_finite_run(formula):
        low, high = (None if end.symbols else approximately(end, {}) for end in formula.ends)
        if low is None or high is None:
            return formula
        return term_by_term(formula, int(low), int(high), lambda each: _enumerated(each, 1))
    if formula.op == "ForAll" and formula.body.op == "Implies" and formula.body.args[0] == node("integer", w):
        return all_of(_enumerated(body_at(formula, num(at)).args[1], size) for at in range(1, size + 1))
    if formula.op == "ForAll":
        formula = node("ForAll", _enumerated(formula.body, size), w)
    if formula.op == "Mean" and (constant := _without_draws(formula.body)) is not None:
        return constant
    cuts = cuts_in(formula.body, w)
    if formula.op not in ("Mean", "ForAll") or not (cuts or w.value not in formula.body.symbols):
        return formula
    cells = list(product(*(enumerate(pairwise([num(0), *each, num(1)])) for each in cuts.values())))
    if len(cells) > MAX_CELLS:
        raise Stuck("there are too many outcomes")
    work.spend(len(cells) * (CELL_SECONDS + PART * formula.size) * len(cuts))
    parts = []
    for cell in cells:
        there = _chosen(in_cell(formula.body, cuts, [place for place, _ in cell]))
        there = node(formula.op, there, w) if w.value in there.symbols else there
        if formula.op == "ForAll":
            parts.append(there)
        elif there != num(0):
            parts.append(node("mul", *(tidied(b - a) for _, (a, b) in cell), there))
    return all_of(parts) if formula.op == "ForAll" else node("add", *parts)


def _without_draws(body: Formula) -> Formula | None:
    """If they stand in it only as 0*U, which a substitution adds to keep a call's domain."""
    for drawn in {part for part in body.walk() if part.op == "Draw"}:
        body = replaced(body, 0 * drawn, num(0))
    return None if is_random(body) else body


def _chosen(term: Formula) -> Formula:
    """Without the cases whose tests have become true or false."""
    term = term.map(_chosen)
    for value, test in branches(term) if term.op == "Piecewise" else ():
        truth = Truth.UNKNOWN if test.symbols or not evaluable(test) else truth_at(test, {}, (64,))
        if truth is not Truth.FALSE:
            return value if truth is Truth.TRUE else term
    return term
