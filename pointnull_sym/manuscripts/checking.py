"""Checking every link of a manuscript."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from pointnull_sym import workers
from pointnull_sym.formula.latex.binders import PROVISIONAL
from pointnull_sym.formula.latex.tex import spelled
from pointnull_sym.formula.tree import has_binder
from pointnull_sym.manuscripts.context import outside
from pointnull_sym.manuscripts.context.facts import moments_in
from pointnull_sym.manuscripts.context.origins import origins
from pointnull_sym.manuscripts.context.outline import Outline
from pointnull_sym.manuscripts.context.questions import Question, question
from pointnull_sym.manuscripts.context.steps import INEQUALITIES, Step
from pointnull_sym.manuscripts.formats import read_passages
from pointnull_sym.manuscripts.formats.passages import Maths, Passages
from pointnull_sym.manuscripts.judging.company import after_slips, in_company, is_solved, to_ask_again
from pointnull_sym.manuscripts.judging.inquiries import Effort, Outcome
from pointnull_sym.manuscripts.judging.origins import traced
from pointnull_sym.manuscripts.judging.repairs import Refuted, repair
from pointnull_sym.manuscripts.judging.verdicts import settled
from pointnull_sym.manuscripts.reading.terms import TermReader
from pointnull_sym.manuscripts.results import CheckedManuscript, Link, Repair, Site, Skipped, Span, Typeset
from pointnull_sym.manuscripts.summary import in_usual_terms
from pointnull_sym.proof.claims import failure

Progress = Callable[[int, int], None]  # is told how many links have been judged, and of how many


def outline_of(file: str, given: Sequence[tuple[str, Span]] = (), project: Path | None = None) -> Outline:
    """Reads a manuscript, and proves nothing."""
    outline = Outline(read_passages(file, project))
    for text, span in given:
        outside.take(outline, text, span)
    outline.read()
    return outline


def checked(
    outline: Outline, effort: Effort, *, strict: bool = False, progress: Progress | None = None
) -> CheckedManuscript:
    steps = _with_neighbours([each for each in outline.entries if isinstance(each, Step)])
    questions: list[Question] = [each for step in steps if (each := question(step, outline)) is not None]
    outcomes = _outcomes(questions, effort, progress)
    outcomes |= _outcomes(list(to_ask_again(questions, outcomes)), effort, None)
    for asked, outcome in _traced(steps, outcomes, outline, effort):
        questions = [*(each for each in questions if each.step.number != asked.step.number), asked]
        outcomes[asked.step.number] = outcome
    outcomes |= after_slips(steps, outcomes)
    passages = outline.passages
    manuscript = as_typeset(passages)
    manuscript.strict, manuscript.glossary = strict, outline.glossary
    on_line = Counter[tuple[str, int]]()
    for entry in outline.entries:
        manuscript.entries.append(
            in_usual_terms(_entry(entry, outcomes, on_line) if isinstance(entry, Step) else entry)
        )
    _add_repairs(manuscript, outline, questions, outcomes, effort)
    _join_findings(manuscript.entries)
    for problem in passages.problems:
        span = passages.span(problem.at, problem.at)
        manuscript.entries.append(Skipped(Site(span, span, span), "unread", problem.problem))
    return manuscript


def _outcomes(questions: list[Question], effort: Effort, progress: Progress | None) -> dict[int, Outcome]:
    outcomes: dict[int, Outcome] = {}
    answers = workers.stream(partial(settled, effort=effort), questions, effort.seconds)
    for each, answer in zip(questions, answers, strict=True):
        if isinstance(answer, Exception):
            answer = Outcome("open", each.step.statement, reason=failure(answer))
        outcomes[each.step.number] = answer
        if progress:
            progress(len(outcomes), len(questions))
    return outcomes


def _traced(
    steps: list[Step], outcomes: dict[int, Outcome], outline: Outline, effort: Effort
) -> list[tuple[Question, Outcome]]:
    """Those results, of all that are not yet decided, which an equation that they may solve decides."""
    judged = (each for each in steps if each.number in outcomes)
    verdicts = {each.number: in_company(each, outcomes[each.number], outcomes)[0] for each in judged}
    decided = {number for number, verdict in verdicts.items() if verdict in ("proved", "refuted")}
    candidates = filter(None, (origins(each, outline) for each in steps if each.number not in decided))
    answers = workers.stream(partial(traced, effort=effort), list(candidates), effort.seconds)
    return [each for each in answers if isinstance(each, tuple)]


def _with_neighbours(steps: list[Step]) -> list[Step]:
    befores = {each.site.right: each.left for each in steps}
    afters = {each.site.left: each.right for each in steps}
    return [each._replace(neighbours=(befores.get(each.site.left), afters.get(each.site.right))) for each in steps]


def _add_repairs(
    manuscript: CheckedManuscript,
    outline: Outline,
    questions: list[Question],
    outcomes: dict[int, Outcome],
    effort: Effort,
) -> None:
    places = {
        each.site: at
        for at, each in enumerate(manuscript.entries)
        if isinstance(each, Link) and each.verdict == "refuted"
    }
    refuted = []
    for each in questions:
        outcome = outcomes[each.step.number]
        site, reading = each.step.site, outcome.false_reading
        if site in places and reading:
            reader = TermReader(outline.usages[each.step.position.section], outline.glossary)
            sides = manuscript.source(site.left), manuscript.source(site.right)
            refuted.append(Refuted(each, reading, outcome.mend, *sides, outline.passages.macros, reader))
    for link, found in zip(
        refuted, workers.stream(partial(repair, effort=effort), refuted, effort.seconds), strict=True
    ):
        at = places[link.question.step.site]
        if isinstance(found, Repair) and isinstance(entry := manuscript.entries[at], Link):
            manuscript.entries[at] = replace(entry, repair=found)


def _join_findings(entries: list[Link | Skipped]) -> None:
    """A slip in the middle of a chain that the next row does not carry on breaks two links. It is one finding."""
    for at, (first, second) in enumerate(pairwise(list(entries))):
        if not (isinstance(first, Link) and isinstance(second, Link) and first.verdict == second.verdict == "refuted"):
            continue
        repairs = [each for each in (first.repair, second.repair) if each and each.span == first.site.right]
        if repairs and first.site.right == second.site.left and entries[at] is first:
            reason = f"it starts from the side that is wrong in line {first.site.line}"
            entries[at + 1] = replace(second, verdict="unknown", judgement=None, reason=reason, repair=None)


def as_typeset(passages: Passages) -> CheckedManuscript:
    """The manuscript's texts and formulas, with nothing judged yet."""
    texts = {each.name: each.text for each in passages.sources.files}
    return CheckedManuscript(next(iter(texts)), texts, [_typeset(passages, each) for each in passages.formulas])


def _typeset(passages: Passages, maths: Maths) -> Typeset:
    span = passages.span(maths.start, maths.end)
    rest = passages.sources.text_at(maths.start)[span.end : span.end + 40]
    closers = ("$$" if not maths.is_inline else "$", r"\]", r"\)", rf"\end{{{maths.environment}}}")
    length = next((len(each) for each in closers if rest.startswith(each)), 0)
    latex, places = "", dict[int, int]()
    for token in maths.body:
        places.setdefault(token.at - maths.start + span.start, len(latex))
        latex += spelled([token]) + (" " if token.text[1:].isalpha() else "")  # a macro's letters may follow
    return Typeset(span._replace(end=span.end + length), latex, maths.environment, places)


def _entry(step: Step, outcomes: dict[int, Outcome], on_line: Counter[tuple[str, int]]) -> Link | Skipped:
    outcome = outcomes.get(step.number)
    if outcome is None:
        return Skipped(step.site, step.otherwise or "premise", statement=step.statement)
    verdict, reason = in_company(step, outcome, outcomes)
    if verdict == "unread":
        return Skipped(step.site, "unread", reason)
    statement = outcome.statement
    if outcome.judgement is not None and any(part.op in PROVISIONAL for part in statement.walk()):
        statement = outcome.judgement.goal.claim
    following = outcomes.get(step.number + 1)
    if verdict == "open" and step.is_asserted:
        verdict = "unknown"
    is_plain = step.relation in INEQUALITIES and not (has_binder(statement) or moments_in(statement))
    if verdict == "unknown" and is_plain and following is not None and following.by_row:
        verdict = "open"  # it holds for some values, which the next row finds
    if verdict == "open" and (kind := step.otherwise or ("premise" if is_solved(step, outcomes) else None)):
        return Skipped(step.site, kind, statement=statement)
    place = step.site.file, step.site.line
    on_line[place] += 1
    name = f"{place[0]}:{place[1]}" + (f".{on_line[place]}" if on_line[place] > 1 else "")
    if verdict in ("proved", "refuted"):
        return Link(
            name, step.site, statement, "proved" if verdict == "proved" else "refuted", outcome.given, outcome.judgement
        )
    judgement = outcome.judgement if outcome.verdict == "unknown" else None
    return Link(name, step.site, statement, "unknown", outcome.given, judgement, reason)
