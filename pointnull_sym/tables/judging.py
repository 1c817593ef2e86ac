"""Judges the cells of a printed table, each against its true value."""

import re
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple, Protocol

from flint import arb, fmpq

from pointnull_sym import workers
from pointnull_sym.digits import Digits
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.text import misuse
from pointnull_sym.formula.tree import Formula, infinity, node, num, sym
from pointnull_sym.formula.writer import write
from pointnull_sym.numeric.enclose import precision, value_at
from pointnull_sym.numeric.intervals import as_ball
from pointnull_sym.numeric.roots import sign
from pointnull_sym.numeric.rounding import Rounding, significant
from pointnull_sym.proof.order import certified_sign
from pointnull_sym.proof.values import certified, has_calculus
from pointnull_sym.sheets.numerals import Numeral, is_blank, looks_numeric, read_numeral
from pointnull_sym.tables.layout import INFINITE, PrintedCell, input_text
from pointnull_sym.tables.scales import VALUE
from pointnull_sym.tables.statuses import explaining_inputs, plain_status

_BATCH = 500  # cells that a worker is sent at once
AGREES = "agrees"
# A formula would misread an accountant's (2.5), a number with its standard error, the range 5-9 and a date.
_NO_FORMULA = re.compile(r"(?:-?[\d.]+[\\,;~ ]*)?\(.*|-?[\d.]+(?: ?[-–−] ?[\d.]+)+|\d+/\d+/\d+")


class Finding(NamedTuple):
    """`status` is rounded, truncated, input-rounding or wrong; or else unreadable or undecided, with the `reason`."""

    status: str
    value: str | None = None
    correct: str | None = None  # of a cell that is not a correct rounding: the value, to the printed precision
    reason: str | None = None
    second_opinion: str | None = None


class Computed(Protocol):
    """A cell's true value, where no formula gives it. Its methods raise Undefined or Undecided."""

    def digits(self, rounding: Rounding, /) -> str: ...

    def side(self, number: Fraction, /) -> int:
        """The sign of the value less the number."""


class Case(NamedTuple):
    entry: PrintedCell
    printed: str
    marks: str
    fixed: dict[str, Formula]
    rounded: frozenset[str]
    digits: int

    @property
    def numeral(self) -> Numeral:
        return read_numeral(self.printed, self.marks, self.entry.powers.get(VALUE))


def findings_of(
    tasks: list[Case], timeout: float, second_opinion: bool, value: Callable[..., Computed] | None = None
) -> list[Finding]:
    findings = []
    judge = partial(_judge, computed=value)
    for answer in workers.stream(judge, tasks, timeout) if value else _answers(tasks, timeout):
        if isinstance(answer, Exception) and not isinstance(answer, Undecided):
            raise answer
        findings.append(Finding("undecided", reason=str(answer)) if isinstance(answer, Undecided) else answer)
    if not second_opinion:
        return findings
    # Apart from the verdicts, so that none is lost if mpmath fails or hangs.
    jobs = [(task, finding.value) for task, finding in zip(tasks, findings, strict=True)]
    return [
        finding._replace(second_opinion=f"it gives no value: {said}" if isinstance(said, Exception) else said)
        for finding, said in zip(findings, workers.stream(_second_opinion, jobs, timeout), strict=True)
    ]


def _answers(tasks: list[Case], timeout: float) -> list[Finding | Exception]:
    """Most cells are judged in batches. Each of the others gets the time-out for itself."""
    batches = [tasks[at : at + _BATCH] for at in range(0, len(tasks), _BATCH)]
    found: list[Finding | None] = []
    for batch, answer in zip(batches, workers.stream(_at_a_glance, batches, min(timeout, 2)), strict=True):
        found += [None] * len(batch) if isinstance(answer, Exception) else answer
    rest = [task for task, finding in zip(tasks, found, strict=True) if finding is None]
    answers = iter(list(workers.stream(_judge, rest, timeout)))
    return [finding or next(answers) for finding in found]


def _at_a_glance(tasks: list[Case]) -> list[Finding | None]:
    """What `_judge` finds, for each cell that one cheap enclosure settles."""
    is_cheap = cache(lambda formula: not has_calculus(formula))
    findings: list[Finding | None] = [None] * len(tasks)
    for place, task in enumerate(tasks):
        if is_cheap(task.entry.formula) and not task.entry.problem:
            with suppress(InputError, Undefined, Undecided), precision(Rounding(task.digits).bits + 64):
                findings[place] = _by_one_ball(task)
    return findings


def _by_one_ball(task: Case) -> Finding | None:
    term, point, _ = _inputs(task)
    if any(each.op != "num" for each in point.values()):
        return None
    printed = task.numeral
    ball = as_ball(value_at(term, {name: each.value for name, each in point.items()}))

    def side(number: Fraction) -> int:
        if found := sign(ball - fmpq(number.numerator, number.denominator)):
            return found
        raise Undecided("the ball holds a boundary")

    value, status = Rounding(task.digits).text(ball), plain_status(printed, side)
    if value and status == "rounded":
        return Finding(status, value)
    correct = printed.rounding.text(ball) if status == "truncated" else None
    return Finding(status, value, correct) if value and correct else None


def _judge(task: Case, computed: Callable[..., Computed] | None = None) -> Finding:
    try:
        if task.entry.problem:
            raise InputError(task.entry.problem)
        term, point, loose = _inputs(task)
    except InputError as error:
        return Finding("unreadable", reason=str(error))
    if computed and (term != task.entry.formula or any(map(infinity, point.values()))):
        return Finding("undecided", reason="an infinite input needs a limit, which is taken only of a formula")
    true = computed(term, point) if computed else _OfFormula(term.subs(point), task.digits)
    value, reason = None, None
    try:
        value = true.digits(Rounding(task.digits))
    except Undefined as error:
        if term != task.entry.formula:  # a limit over the reals may fail where one over whole numbers exists
            return Finding("undecided", reason=f"no limit at infinity was found: {error}")
        reason = str(error)
    try:
        printed = task.numeral
    except InputError as error:
        return Finding("unreadable", value, reason=str(error))
    status = plain_status(printed, true.side) if value else "wrong"
    if status == "wrong" and loose:
        try:
            found = explaining_inputs(term.subs({key: point[key] for key in point.keys() - loose}), printed, loose)
        except Undecided as error:
            status, reason = "undecided", str(error)
        else:
            if found:
                places = (f"{name} = {significant(found[name], loose[name].figures + 3)}" for name in found)
                status, reason = "input-rounding", f"the cell is right near {', '.join(places)}"
    correct = None
    if value and status != "rounded" and not printed.relation:
        with suppress(Undecided):  # the status is certain all the same
            correct = true.digits(printed.rounding)
    if status == "wrong" and not reason:
        reason = _by_zeros(printed, true) or task.entry.hint
    return Finding(status, value, correct, reason or None)


def _by_zeros(printed: Numeral, true: Computed) -> str:
    """The cause, if 1200 stands for 1234."""
    if printed.unit == 1 and not printed.relation and (figures := len(str(abs(printed.value)).rstrip("0"))):
        with suppress(Undecided):
            if Digits(rounded := true.digits(Rounding(figures))) == printed.value:
                return f"trailing zeros count as digits, and {rounded} would be right"
    return ""


def _inputs(task: Case) -> tuple[Formula, dict[str, Formula], dict[str, Numeral]]:
    """The cell's term, the value of each input, and the printed forms of those that may be rounded."""
    point = dict(task.fixed)
    loose = {name: read_numeral(write(point[name])) for name in task.rounded & point.keys()}
    for name, cell in task.entry.inputs.items():
        text = input_text(cell, name)
        if infinite_input := INFINITE.fullmatch(text):
            text = f"{infinite_input[1]}oo"
        if not text:
            raise InputError(f"the input {name} is blank; if that means 'as above', repeat the value in each row")
        try:
            if looks_numeric(text):
                number = read_numeral(text, task.marks, task.entry.powers.get(name))
                point[name] = sym(name) if number.relation else num(number.value)
                loose |= {name: number} if name in task.rounded else {}
            elif is_blank(text) or _NO_FORMULA.fullmatch(text):
                point[name] = sym(name)
            else:
                value = read_term(text, latex="\\" in text or "{" in text)
                point[name] = sym(name) if _may_be_range(value) else value
                if power := task.entry.powers.get(name):
                    point[name] *= Fraction(10) ** power
        except InputError as error:
            cause = error if looks_numeric(text) else f"{text[:40]!r} is not a number"
            raise InputError(f"the input {name}: {cause}") from None
        if point[name].symbols:
            raise InputError(f"the input {name}: {text[:40]!r} is not a number")
    term = task.entry.formula
    infinite = [name for name in point if name in term.symbols and infinity(point[name])]
    if infinite and any(map(misuse, node("Defined", term.subs(point)).walk())):
        if infinite[1:]:
            raise InputError(f"{' and '.join(infinite)} are infinite, and the order of their limits may matter")
        term = node("Limit", term, sym(infinite[0]), point.pop(infinite[0]))
    return term, point, {name: number for name, number in loose.items() if name in term.symbols}


def _may_be_range(term: Formula) -> bool:
    """As 1/4-1/2 and LaTeX's 10--20 may. A difference such as 1-1e-6 falls, as a range seldom does."""
    match term:
        case Formula("add", (first, Formula("neg", (second,)))) if not term.symbols:
            with suppress(Undefined):
                return str(second).startswith("-") or not as_ball(value_at(first - second, {})) > 0
    return False


class _OfFormula:
    def __init__(self, term: Formula, digits: int) -> None:
        self.term, self.first, self._known = term, Rounding(digits), dict[Rounding, str]()

    def digits(self, rounding: Rounding) -> str:
        if rounding not in self._known:
            self._known[rounding] = certified(self.term, rounding)
        return self._known[rounding]

    def side(self, number: Fraction) -> int:
        """The first digits, which are already certain, settle nearly every case."""
        with precision(self.first.bits):
            near = arb(self.digits(self.first)) * (1 + arb(0, arb(10) ** (1 - self.first.digits) / 2))
            side = sign(near - fmpq(number.numerator, number.denominator))
        return side or certified_sign(self.term - number)


def _second_opinion(job: tuple[Case, str | None]) -> str | None:
    from pointnull_sym.numeric.second_opinion import opinion

    task, value = job
    if value is None:
        return None
    found = opinion(*_inputs(task)[:2], Rounding(task.digits), value)
    return AGREES if found == value else f"it gives {found}, not {value}"
