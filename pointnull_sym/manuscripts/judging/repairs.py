"""For a refuted link: a small edit of the author's LaTeX after which it is proved."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, islice
from typing import NamedTuple

from pointnull_sym import work
from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.latex.tex import Macros, tokens
from pointnull_sym.formula.tree import Formula, node
from pointnull_sym.language import term_to_core
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.judging import decimals
from pointnull_sym.manuscripts.judging.coincidences import wipes_out
from pointnull_sym.manuscripts.judging.edits import edits, symbols_of
from pointnull_sym.manuscripts.judging.inquiries import Effort
from pointnull_sym.manuscripts.judging.slips import KINDS, Mend, Reading, candidates, mends
from pointnull_sym.manuscripts.judging.thresholds import as_equations
from pointnull_sym.manuscripts.judging.verdicts import settled
from pointnull_sym.manuscripts.reading.glossary import names_in
from pointnull_sym.manuscripts.reading.terms import TermReader
from pointnull_sym.manuscripts.reading.typography import tidied
from pointnull_sym.manuscripts.results import Repair, Span
from pointnull_sym.numeric.rounding import Rounding
from pointnull_sym.proof.values import certified
from pointnull_sym.render.maths import typeset

SHARE = 0.3  # of the time-out, as counted work
READING = 3e-5  # typical seconds for each character that is read again
MOST_PROOFS = 3
_REVERSED = {"<": (">", ">"), ">": ("<", "<"), "<=": (">=", r"\ge"), ">=": ("<=", r"\le")}
_WEAKER = {"<": ("<=", r"\le"), ">": (">=", r"\ge")}


class Refuted(NamedTuple):
    """A refuted link, with what it takes to read its sides again."""

    question: Question
    reading: Reading
    mend: Mend | None
    left: str
    right: str
    macros: Macros
    reader: TermReader


def repair(link: Refuted, effort: Effort) -> Repair | None:
    with suppress(work.OutOfWork), work.allowance(SHARE * effort.seconds):
        sensible = (each for each in _candidates(link) if not wipes_out(link.question.step, each[0]))
        for step, span, latex in islice(sensible, MOST_PROOFS):
            with work.uncounted():
                outcome = settled(link.question._replace(step=step), effort._replace(certify=False))
            if outcome.verdict == "proved":
                return Repair(span, latex, outcome.statement)
    return None


def _candidates(link: Refuted) -> Iterator[tuple[Step, Span, str]]:
    """The tree says what kind of slip it is, since to read every edit of the text would take too long."""
    step = link.question.step
    if link.reading.attempt.goal.claim.op == "==" and (equations := as_equations(link.question)):
        for changed, span, latex in _candidates(link._replace(question=equations)):
            yield changed._replace(relation=step.relation, previous=step.previous), span, latex
        return
    if step.relation in _REVERSED:
        for relation, latex in filter(None, (_WEAKER.get(step.relation), _REVERSED[step.relation])):
            yield step._replace(relation=relation, written=None), step.site.sign, latex
        return
    yield from _with_right_digits(link)
    others = (each for each in candidates(link.question, link.reading, KINDS) if each != link.mend)
    mending = (each for each in others if mends(link.question, each.step, link.reading))
    for change, side, mended in chain([link.mend] if link.mend else [], mending):
        span = getattr(step.site, side)
        if span.start == span.end:
            continue
        edited = next(_edited(link, side, change.kind), None)
        if edited:
            yield edited[0], span, edited[1]
        elif not names_in(getattr(mended, side)).isdisjoint(link.reader.glossary.densities):
            continue  # their names are our own, and not the author's
        elif step.written is None and _reading(link, getattr(link, side)) == getattr(step, side):
            yield mended, span, typeset(getattr(mended, side))


def _edited(link: Refuted, side: str, first_kind: str) -> Iterator[tuple[Step, str]]:
    step, latex, macros = link.question.step, getattr(link, side), frozenset(link.macros)
    # The side may have been checked without a term of its text, such as "const".
    dropped = set(_terms(_reading(link, latex))) - set(_terms(getattr(step, side)))
    others = list(dict.fromkeys(each[0] for text in (link.left, link.right) for each in symbols_of(text, macros)))
    for kind in dict.fromkeys((first_kind, "sign", "number", "power")):
        for text in dict.fromkeys(each.made(latex).strip() for each in edits(latex, kind, macros, others)):
            if (read := _reading(link, text)) is not None:
                term = node("add", *(each for each in _terms(read) if each not in dropped))
                changed = step._replace(left=term) if side == "left" else step._replace(right=term)
                if mends(link.question, changed, link.reading):
                    yield changed._replace(written=None), text


def _terms(term: Formula | None) -> tuple[Formula, ...]:
    return () if term is None else term.args if term.op == "add" else (term,)


def _reading(link: Refuted, latex: str) -> Formula | None:
    work.spend(READING * (50 + len(latex)))
    with suppress(InputError):
        items = link.macros.expanded([each for each in tokens(latex) if each.text[0] != "%"], len(latex))
        return link.reader.read([each for each in tidied(items, len(latex)) if each.text not in ("&", "\\\\")]).formula
    return None


def _with_right_digits(link: Refuted) -> Iterator[tuple[Step, Span, str]]:
    """A printed decimal, replaced by the correct rounding to as many places."""
    step, value = link.question.step, link.reading.attempt.left
    shown = decimals.shown_result(step)
    if shown is None or shown[0] != 1 or shown[1].scientific or shown[1].unit > 1 or value.symbols:
        return
    places = len(str(Fraction(1) / shown[1].unit)) - 1
    with suppress(InputError, Undecided, Undefined):
        digits = certified(term_to_core(value), Rounding(6, places), patience=0.5)
        if (number := _reading(link, digits)) is not None:
            yield step._replace(right=number, written=None), step.site.right, digits
