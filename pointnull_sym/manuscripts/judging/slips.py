"""The search for a mend: one small change after which a false link holds at the sample points."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, combinations
from typing import NamedTuple

from pointnull_sym import work
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.forms import size
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.slips import Change, changes, parts, symbols_in
from pointnull_sym.formula.tree import BINDERS, PI, Formula, sym
from pointnull_sym.manuscripts.context.facts import moments_in
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging.attempts import Attempt, attempt, rough_goal
from pointnull_sym.manuscripts.judging.sampling import Seen, may_hold_at, sampled
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, Glossary, names_in

RANKING = 2e-5  # typical seconds for each change that is listed
REBUILDING = 1.2e-5  # and for each part of a link in which one is tried
DENSITY = 1e-2  # and for each density whose support has to be looked at
MOMENT = 1e-3  # and for each moment that is translated
MOST_SYMBOLS = 14
# The likeliest first.
KINDS = ("sign", "number", "power", "factor", "digit", "symbol", "term", "multiplier", "exponent", "addend")


class Reading(NamedTuple):
    attempt: Attempt
    seen: Seen


class Mend(NamedTuple):
    change: Change
    side: str  # "left" or "right"
    step: Step  # with the change made


def candidates(question: Question, false: Reading, kinds: Collection[str]) -> Iterator[Mend]:
    """The changes of either side. Those come first after which it looks most like the formulas around it."""
    step, ranked = question.step, list[tuple[tuple[float, int], Change, str]]()
    around = [
        *(each for each in step.neighbours if each is not None),
        *(fact.statement for fact in false.attempt.facts),
    ]
    tokens = _tokens(question, false.attempt, around)
    arbitrary = names_in(false.attempt.left, false.attempt.right)
    for side, term, other in (("right", step.right, step.left), ("left", step.left, step.right)):
        likeness = _Likeness(term, other, around)
        handicap = 1 if side == "left" and step.neighbours[1] is None else 0  # the end of a chain is the likelier place
        for rank, kind in enumerate(KINDS):
            if kind not in kinds or (side == "left" and step.role == "named" and kind != "symbol"):
                continue
            found = _changes(term, kind, tokens, question.glossary, arbitrary, [other, *around])
            is_root = kind == "symbol" and side == "right" and false.attempt.plan.root
            for change in chain(found, _exchanges(term) if is_root else ()):
                work.spend(RANKING)
                ranked.append(((rank / 4 + handicap - likeness.gain(change), len(ranked)), change, side))
    for _, change, side in sorted(ranked, key=lambda each: each[0]):
        term = change.made(getattr(step, side))
        yield Mend(change, side, step._replace(left=term) if side == "left" else step._replace(right=term))


def mends(question: Question, changed: Step, false: Reading) -> bool:
    """One evaluation at the witness rules out nearly every change, before the link is read again in full."""
    work.spend(sum(DENSITY if part.op == "pdf" else REBUILDING for part in false.attempt.goal.claim.walk()))
    if false.attempt.plan.random:
        work.spend(MOMENT * len(moments_in(changed.left, changed.right)))
    if changed.left == changed.right and size(changed.left) < 12:
        return False
    question = question._replace(step=changed)
    with suppress(InputError, Undecided):
        witness = false.seen.witness
        if witness is not None and not may_hold_at(rough_goal(question, false.attempt), witness):
            return False
        goal = attempt(question, false.attempt.plan).goal
        has_counts = any(each.op == "integer" for each in goal.given)  # small integers agree by chance
        found = sampled(goal, 8 if has_counts else 3)
        return bool(found.holds and not found.fails)
    return False


def _tokens(question: Question, false: Attempt, around: list[Formula]) -> list[Formula]:
    """The symbols and the numbers that may have been meant: those of the link first."""
    step = question.step
    defined = (each.head for each in question.latest.values() if each.head.op == "sym")
    terms = [step.left, step.right, false.left, false.right, *defined, *around]
    symbols = symbols_in(*terms)
    symbols = [each for each in symbols if each.value not in (*question.glossary.unknowns, PLUS_OR_MINUS)]
    constants = dict.fromkeys(part for term in terms for part in term.walk() if part == PI or part.op == "num")
    return [*symbols[:MOST_SYMBOLS], *list(constants)[:MOST_SYMBOLS]]


def _changes(
    term: Formula, kind: str, tokens: list[Formula], glossary: Glossary, arbitrary: set[str], around: list[Formula]
) -> Iterator[Change]:
    def enters(call: Formula) -> bool:
        """An arbitrary function may be even, periodic or the like, which would pass for a slip in its argument."""
        if is_entry(call):
            return kind in ("number", "digit", "symbol")
        return call.value not in glossary.densities and (kind == "symbol" or call.value not in arbitrary)

    yield from (each for each in changes(term, kind, tokens, enters) if each.old.value != PLUS_OR_MINUS)
    if kind == "symbol":
        others = dict.fromkeys(
            item for each in (term, *around) for part in each.walk() for item in _items(part, glossary)
        )
        for path, part, _ in parts(term, enters):
            yield from (Change(kind, path, part, each) for each in _with_another_item(part, others, glossary))


def _exchanges(term: Formula) -> Iterator[Change]:
    """Two letters for each other. That shows no slip but in a solution, since it makes many a premise an identity."""
    for first, second in combinations(sorted(term.symbols - {PLUS_OR_MINUS})[:MOST_SYMBOLS], 2):
        yield Change("symbol", (), term, term.subs({first: sym(second), second: sym(first)}))


Item = tuple[str | Formula, Formula | None]  # a variable and its value, or an event


def _items(term: Formula, glossary: Glossary) -> list[Item]:
    """What a density or a probability is of, and then what it is given. Any other term has none."""
    if term.op != "call" or term.value not in glossary.densities:
        return []
    density, values = glossary.densities[term.value], iter(term.args)
    return [(each, next(values, None) if isinstance(each, str) else None) for each in (*density.of, *density.given)]


def _with_another_item(term: Formula, others: Collection[Item], glossary: Glossary) -> Iterator[Formula]:
    """As p(x) is for p(theta), or P(A | B) for P(A | C)."""
    own = _items(term, glossary)
    for place in range(len(own)):
        count = len(glossary.densities[term.value].of)
        for items in ([*own[:place], each, *own[place + 1 :]] for each in others if each not in own):
            of, given = (sorted(part, key=lambda item: str(item[0])) for part in (items[:count], items[count:]))
            name = glossary.density((each for each, _ in of), (each for each, _ in given))
            yield Formula("call", tuple(value for _, value in (*of, *given) if value is not None), name)


class _Likeness:
    """Most of a side is copied from the formulas around it, so a slip is likely to be in a part that none has."""

    def __init__(self, side: Formula, other: Formula, around: list[Formula]) -> None:
        self.side, self.copied = side, set(other.walk())
        self.known = self.copied.union(*(each.walk() for each in around))
        self.pairs = {
            pair for part in self.known if part.op in ("add", "mul") for pair in _pairs(part.args[:MOST_SYMBOLS])
        }
        self.lost = other.symbols - side.symbols

    def gain(self, change: Change) -> float:
        above = change.trail(self.side)
        gain = float(not self.lost.isdisjoint(change.new.symbols))
        for depth in range(max(0, len(above) - 4), len(above)):
            gain += self.score(change.made(above[depth], depth)) - self.score(above[depth])
        gain -= 1.5 * any(each.op in (*BINDERS, *MOMENTS) for each in above[:-1])  # since it is dearer to try
        return gain - 3 * any(len(each.args) > 1 and each in self.copied and size(each) > 3 for each in above)

    def score(self, part: Formula) -> float:
        if not part.args:
            return 0
        if part in self.known:
            return 2
        pairs = _pairs(part.args[:MOST_SYMBOLS]) if part.op in ("add", "mul") else []
        return sum(each in self.pairs for each in pairs) / max(1, len(pairs))


def _pairs(operands: tuple[Formula, ...]) -> list[frozenset[Formula]]:
    return list(map(frozenset, combinations(operands, 2)))
