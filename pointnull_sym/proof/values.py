"""Certified values: enclosures at rising precision, and proofs for what no precision can settle."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from math import fsum

from flint import arb, ctx, fmpq

from pointnull_sym.errors import Divergent, Undecided, Undefined
from pointnull_sym.formula.calculus import domain
from pointnull_sym.formula.conditions import absorbed
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import BINDERS, CALCULUS, RELATIONS, TRUE, Formula, Term, infinity, node, num
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.numeric.compiler import brief, fault
from pointnull_sym.numeric.enclose import Point, Truth, obstacle, precision, scope_of, truth, value_at
from pointnull_sym.numeric.harmless import is_harmless, moderate
from pointnull_sym.numeric.intervals import as_ball, simple_fraction
from pointnull_sym.numeric.offsets import offset_at
from pointnull_sym.numeric.rounding import Rounding, precisions

HARD_BITS = 1 << 15  # still unsettled here, or after a round of HARD_WORK, a value is likely an exact zero or a tie
HARD_WORK = 0.01
HEAD_START = 0.15  # seconds for numerics alone, before a second core looks for a closed form; it changes no outcome
PATIENCE = 0.9  # of a time-out, so that giving up, which says what was tried, tends to come before being killed

# The precision at which one operation is a unit of work, which is roughly a second.
_ELEMENTARY_BITS = 600_000
_SPECIAL_BITS = 60_000  # also a limit, a derivative or a finite sum
_INTEGRAL_BITS = 2_500  # also a supremum or an infinite sum
_NESTED_BITS = 500


def certified(
    term: Formula,
    digits: int | Rounding,
    at: Mapping[str, Term] | None = None,
    patience: float = 5,
    tell: Callable[[str], None] | None = None,
) -> str:
    """The correctly rounded value. Raises Undefined or Undecided. It may be slow: call it inside a worker.

    The precision stops rising before a round whose work, as `_work` counts it, would exceed `patience`.
    `tell` is told what has not been bounded so far, in case time runs out.
    """
    rounding = (digits if isinstance(digits, Rounding) else Rounding(digits)).checked()
    term, point = _separated(term, at or {})
    tried: set[Formula] = set()
    tell = tell if has_calculus(term) else None
    if tell:
        tell(f"{brief(term)} had not been bounded tightly enough when time ran out")
    for count, bits in enumerate(precisions(_first_bits(term, rounding)), 1):
        with precision(bits), _unless_absorbed(term, point):
            value = value_at(term, point)
            if text := rounding.text(value) or _by_offset(term, point, rounding):
                return text
            ball, work = as_ball(value), _work(term, bits)
            if tell and (count == 1 or ball.is_finite()):
                tell(_progress(term, point, ball))
            stuck = count > 1 and not ball.is_finite() and has_calculus(term)
            slow = count > 1 and (work > HARD_WORK or 4 * work > patience)
            if stuck or slow or bits >= HARD_BITS or (count > 3 and has_calculus(term)):
                whole = term.subs(point)
                simpler = _simplified(whole, tried)
                if simpler != whole:
                    return certified(simpler, rounding, patience=patience, tell=tell)
            if ball.is_finite() and ball.rad() > 0.5 and not has_calculus(term):
                work /= 16  # no digit is known yet, as of sin(10**400000), and such rounds cost little
        if (stuck and count > 3) or (count > 2 and 4 * work > patience):
            break
    with precision(_first_bits(term, rounding) if has_calculus(term) else min(bits, HARD_BITS)):
        raise Undecided(_obstacle(term, point, ball, bits))


@contextmanager
def _unless_absorbed(term: Formula, point: Point) -> Iterator[None]:
    """Enclosures give no value to a term with an infinite part, but in the extended reals it may have one."""
    try:
        yield
    except Divergent as error:
        for part in absorbed(term):
            with suppress(Undefined):
                if part.symbols <= point.keys() and as_ball(value_at(part, point)).is_finite():
                    continue
            raise Undecided(f"{brief(part)} may be infinite, and digits are worked out only from real parts") from None
        raise Undefined(str(error)) from None  # results give the name of its class as their status


def _first_bits(term: Formula, rounding: Rounding) -> int:
    """Each spare bit costs far more where one binder is inside another."""
    if any(part.op in CALCULUS and has_calculus(part.body) for part in term.walk()):
        ops = {part.op for part in term.walk()}
        return rounding.least_bits + (24 if "ArgMax" in ops else 12 if ops & {"Sup", "Root"} else 6)
    return rounding.bits


def _work(term: Formula, bits: int) -> float:
    """The cost of a round of numerics, counted from the formula alone so that no clock decides when to give up."""
    scales = []
    for part in set(term.walk()):
        if part.op in BINDERS and BINDERS[part.op].shape == "range" and not is_finite_run(part):
            scales.append(_NESTED_BITS if has_calculus(part.body) else _INTEGRAL_BITS)
        elif part.op in CALCULUS or (part.op in FUNCTIONS and FUNCTIONS[part.op].cost != "elementary"):
            scales.append(_SPECIAL_BITS)
        elif part.op in FUNCTIONS or part.op == "pow":
            scales.append(_ELEMENTARY_BITS)
    return fsum((bits / scale) ** 2 for scale in scales)


def is_slow(term: Formula, rounding: Rounding) -> bool:
    """Whether numerics are so sure to outlast their head start that they should get none."""
    return _work(term, _first_bits(term, rounding)) > 4 * HEAD_START


def by_closed_form(term: Formula, rounding: Rounding, patience: float) -> str:
    """The same as `certified`, but only by way of a closed form."""
    from pointnull_sym.proof.closed import closed_form

    simpler = closed_form(term)
    if simpler == term:
        raise Undecided("no closed form was found")
    return certified(simpler, rounding, patience=patience)


def quickly(term: Formula, rounding: Rounding, at: Mapping[str, Term]) -> str | None:
    """The digits, if a few rounds of numerics give them."""
    term, point = _separated(term, at)
    for bits in precisions(rounding.bits, 2 * rounding.bits + 1000):
        with precision(bits), _unless_absorbed(term, point):
            if text := rounding.text(value_at(term, point)) or _by_offset(term, point, rounding):
                return text
    return None


def in_place(term: Formula, rounding: Rounding, at: Mapping[str, Term], timeout: float) -> str | None:
    """The first round of `certified`, if that needs no worker; None, unless it gives the digits."""
    term, point = _separated(term, at)
    if not all(is_harmless(each, rounding.bits, timeout) for each in (term, *map(num, point.values()))):
        return None
    with precision(rounding.bits):
        value = value_at(term, point)
        return rounding.text(value if isinstance(value, fmpq) else moderate([as_ball(value)])[0])


def _separated(term: Formula, at: Mapping[str, Term]) -> tuple[Formula, dict[str, Fraction]]:
    """Rational values stay apart, so that messages name the user's symbols. Other values go into the term."""
    values = {name: each.value if isinstance(each, Formula) and each.op == "num" else each for name, each in at.items()}
    point = {name: Fraction(each) for name, each in values.items() if not isinstance(each, Formula)}
    return term.subs({name: each for name, each in values.items() if name not in point}), point


def has_calculus(term: Formula) -> bool:
    return any(part.op in CALCULUS for part in term.walk())


def _by_offset(term: Formula, point: Point, rounding: Rounding) -> str | None:
    """The digits, by arithmetic that keeps apart what may cancel."""
    if has_calculus(term):
        return None  # it would double the cost of each integral
    offset = offset_at(term, point)
    if text := rounding.text(offset.whole):
        return text
    if ctx.prec < 4 * rounding.bits + 1000:
        from pointnull_sym.numeric.ends import constants

        with suppress(constants.NoRule):  # equal parts cancel exactly, however large
            number = constants.ConstantField(scope_of(point)).value(term)
            if text := rounding.text(number if isinstance(number, fmpq) else constants.ball(number)):
                return text
    # Just to one side of a tie? Any other tie is further than `gap` from the rational part.
    gap = 1 / (offset.exact.q**2 * fmpq(2) ** rounding.bits)
    if offset.exact != 0 and 0 < abs(offset.rest) < gap:
        return rounding.text(offset.exact + (gap if offset.rest > 0 else -gap))
    return None


def _simplified(term: Formula, tried: set[Formula]) -> Formula:
    """An equal term, with closed forms for its calculus, or with parts that are provably rational made so."""

    def proved(claim: Formula, *given: Formula) -> bool:
        from pointnull_sym.proof.closed import proves

        untried = claim not in tried
        tried.add(claim)
        return untried and proves(claim, given)

    def without_odd(part: Formula) -> Formula:
        """An integral that has an enclosure exists, so it is 0 if its integrand is odd about the middle."""
        if part.op != "Integral":
            return part if part.op in BINDERS else part.map(without_odd)
        body, x, a, b = part.body, part.variable, part.low, part.high
        if infinity(a) != -infinity(b) or _likely_rational(part) != 0:
            return part
        middle = num(0) if infinity(a) else (a + b) / 2
        left, right = (body.subs({x.value: point}) for point in (middle - x, middle + x))
        within = [x > 0] if infinity(a) else [x > 0, x < node("Abs", b - middle)]
        return num(0) if proved(node("==", left, -right), *within) else part

    if has_calculus(term) and term not in tried:
        from pointnull_sym.proof.closed import closed_form

        tried.add(term)
        if (simpler := without_odd(term)) != term or (simpler := closed_form(term)) != term:
            return simpler

    def settled(part: Formula) -> Formula:
        if not part.args or infinity(part):
            return part
        if part.op in RELATIONS and not any(map(infinity, part.args)):
            if _likely_rational(part.args[0] - part.args[1]) == 0 and proved(node("==", *part.args)):
                return node(part.op, 0, 0)
        elif (
            not part.is_statement and (guess := _likely_rational(part)) is not None and proved(node("==", part, guess))
        ):
            return num(guess)
        for value in _likely_from_table(part):
            if proved(node("==", part, value)):
                return value
        return part if part.op in BINDERS else part.map(settled)

    simpler = settled(term)
    if simpler == term and not as_ball(value_at(term, {})).is_finite():
        part = _culprit(term, {})  # such as tan(pi/2), whose argument is not rational
        if truth(settled(domain(part)), {}, ctx.prec) is Truth.FALSE:
            raise Undefined(fault(part))
    return simpler


def _culprit(term: Formula, point: Point) -> Formula:
    """The innermost part that the term cannot do without, and that has no enclosure; else the term itself."""
    for arg in () if term.op in BINDERS or term.op == "Piecewise" else term.args:
        if not as_ball(value_at(arg, point)).is_finite():
            return _culprit(arg, point)
    return term


def _likely_rational(term: Formula) -> Fraction | None:
    """A fraction in the term's ball that is too simple to be there by chance, unless the term is plainly rational."""
    try:
        value = value_at(term, {})
    except Undefined:
        return None
    ball = as_ball(value)
    return None if type(value) is fmpq or ball.is_exact() else simple_fraction(ball)


def _likely_from_table(term: Formula) -> Iterator[Formula]:
    """A function's listed value, if its argument seems to be that place. At an end of its domain it has no ball."""
    for place, value in FUNCTIONS[term.op].values if term.op in FUNCTIONS and len(term.args) == 1 else ():
        if _likely_rational(term.args[0] - template(place)) == 0:
            yield template(value)


def _obstacle(term: Formula, point: Point, ball: arb, bits: int) -> str:
    """What was tried, and where it failed. Failing to bound something says nothing of whether it exists."""
    tried = f"at working precisions up to {int(bits * 0.30103):,} digits"
    if ball.is_finite():
        known = f"the value is only known to lie in {ball.str(15, more=True)}, {tried}"
        if has_calculus(term) and (part := _loosest(term, point)) is not None:
            return f"{known}: the bounds on {brief(part)} did not narrow, and no closed form was confirmed"
        return f"{known}; no proof says that it {'is zero' if ball.contains(0) else 'lies on a rounding boundary'}"
    part = _culprit(term, point)
    if part.op in CALCULUS:
        reason = obstacle(part, point) or "no method applies"
        return f"{brief(part)} could not be enclosed {tried}: {reason}, and no closed form was confirmed"
    if part.op == "Piecewise":
        return f"{brief(part)} could not be enclosed {tried}: its branch could not be told, or could not be bounded"
    if (needs := domain(part)) != TRUE and truth(needs, point, ctx.prec) is not Truth.TRUE:
        return f"{brief(part)} could not be enclosed {tried}: it could not be told whether {brief(needs)}"
    return f"{brief(part)} could not be enclosed {tried}: it is too large, or too close to a singular point"


def _progress(term: Formula, point: Point, ball: arb) -> str:
    """What a round has left open."""
    if ball.is_finite():
        return f"the value was only known to lie in {ball.str(15, more=True)} when time ran out"
    part = _culprit(term, point)
    reason = obstacle(part, point) if part.op in CALCULUS else ""
    return f"{brief(part)} could not be enclosed: {reason or 'no method applies'}, and time ran out"


def _loosest(term: Formula, point: Point) -> Formula | None:
    """An outermost binder whose ball is far wider than rounding explains."""
    if term.op not in BINDERS:
        return next((part for arg in term.args if (part := _loosest(arg, point)) is not None), None)
    if term.op in CALCULUS:
        with suppress(Undefined):  # it may be in a branch that is not taken
            ball = as_ball(value_at(term, point))
            if ball.rad() > (abs(ball) if not ball.contains(0) else 1) * arb((1, -ctx.prec // 2)):
                return term
    return None
