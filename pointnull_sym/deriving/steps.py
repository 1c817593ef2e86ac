"""A derivation in lines, drafted from the main steps of a proof. A line is kept only if it is then proved itself."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace

from pointnull_sym import work
from pointnull_sym.deriving.kernels import laws_with, log_kernel, total_of
from pointnull_sym.deriving.results import Derived, DerivedLine
from pointnull_sym.deriving.statistics import is_statistic
from pointnull_sym.deriving.textbook import Textbook, size
from pointnull_sym.formula import densities
from pointnull_sym.formula.calculus import ZERO
from pointnull_sym.formula.conditions import body_at, canonical
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.labels import name_in
from pointnull_sym.formula.operators import LINEAR_BINDERS, OF_A_LAW
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import CALCULUS, OO, Formula, has_binder, infinity, node, sym
from pointnull_sym.kernel.proofs import Given, Goal, Proof, Stuck
from pointnull_sym.kernel.replay import Rejected, Replay, steps_in
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.language import to_core
from pointnull_sym.proof.explain import REASONS
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.finite.summands import runs_in
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import calculus_in
from pointnull_sym.proof.verdicts import Judgement

MAX_LINES = 8
LONGEST = 60  # marks, beyond which a line is left out unless the term itself is as long
SIMPLIFYING = "simplifying"
MAX_REASONS = 2
MASK = sym("?")
CONSTANT_FACTORS = "taking out constant factors"
_ROUTINE = (SIMPLIFYING, "rewriting", "algebra", "writing out the terms", "equality near the point", "an empty range")
_MINOR = (CONSTANT_FACTORS, "linearity", "splitting the range", "taking the limit")
_WORDS = {"limit": "taking the limit", "differentiate": "differentiating", "arithmetic": "algebra"}

Rewriting = tuple[Formula, str]  # what a binder is equal to, and why


def drafted(term: Formula, core: Goal, proof: Proof, source: Formula) -> list[DerivedLine]:
    """From the term as it was written to its closed form. `core` is the equation that the proof establishes."""
    current, result = core.claim.args
    book, known = Textbook(core.given, source), _rewritings(proof, core.given)
    has_limit = any(part.op == "Limit" for part in term.walk())
    lines, reasons = [], list[str]()
    if not is_random(current) and any(part.op in OF_A_LAW for part in term.walk()):
        lines.append(DerivedLine("==", neat(_where_valid(current)), "the formulas of the distributions"))
    for _ in range(MAX_LINES):
        before = current
        for binder in reversed(calculus_in(current)):
            if found := _by_completing_the_square(binder, core.given, source) or known.get(canonical(binder)):
                current = replaced(current, binder, found[0])
                reasons.append(found[1])
        if current == before:
            break
        if has_limit or all(each.op != "Limit" for each in calculus_in(current)):  # else an antiderivative is half used
            line = DerivedLine("==", _polished(book, current), _in_words(reasons))
            lines = [*lines[:-1], line] if lines and lines[-1].reason == line.reason else [*lines, line]
            reasons = []
    lines = [line._replace(right=_renamed(line.right, _dummies(proof, core))) for line in lines]
    is_closed = bool(lines) and all(map(is_statistic, calculus_in(lines[-1].right)))
    if is_closed and size(lines[-1].right) <= size(result) + 1:
        return [*lines[:-1], lines[-1]._replace(right=result)]
    return [
        *lines,
        DerivedLine("==", result, SIMPLIFYING if is_closed else method_of(proof, [line.reason for line in lines])),
    ]


def _dummies(proof: Proof, core: Goal) -> dict[Formula, Formula]:
    """For the variable of each integral of a density, the name of its random variable, in lower case."""
    names: dict[Formula, Formula] = {}
    for step in (each for each in _equations(proof) if each.rule == "density"):
        mean, value = step.claim.args
        draws = {name_in(part.value) for part in mean.walk() if part.op == "Draw"}
        if len(draws) == 1 and (name := str(*draws).lower()).isidentifier() and name not in core.claim.symbols:
            names |= {binder.variable: sym(name) for binder in calculus_in(value)}
    return names


def _renamed(term: Formula, names: dict[Formula, Formula]) -> Formula:
    term = term.map(lambda arg: _renamed(arg, names))
    if term.op in LINEAR_BINDERS and (new := names.get(term.variable)) is not None and new.value not in term.symbols:
        return node(term.op, body_at(term, new), new, *term.ends)
    return term


def _where_valid(term: Formula) -> Formula:
    """Without the one case that only says where a distribution's parameters are valid."""
    term = term.map(_where_valid)
    return term.args[0] if term.op == "Piecewise" and len(term.args) == 2 else term


def _all_steps(proof: Proof) -> Iterator[Proof]:
    seen: set[Proof] = set()
    for step in steps_in(proof, seen.__contains__):
        seen.add(step)
        yield step


def _equations(proof: Proof) -> Iterator[Proof]:
    return (step for step in _all_steps(proof) if step.claim.op == "==" and step.claim.args[0].op in CALCULUS)


def _reason(step: Proof) -> str:
    if step.rule == "standard":
        name = str(step.hints[0])
        return f"the {name} integral" if step.claim.args[0].op == "Integral" else f"the {name}"
    if step.rule in ("linearity", "same_nearby") and runs_in(step.claim.args[0].body):
        return "gathering the sample's terms"
    if step.rule == "density" and any(each.op == "Sum" for each in calculus_in(step.claim)):
        return "the mass function"
    if step.rule == "linearity" and len(step.hints[1]) == 1:
        return CONSTANT_FACTORS if neat(step.hints[1][0][0]).symbols else "rewriting"
    return _WORDS.get(step.rule) or REASONS[step.rule]


def method_of(proof: Proof, told: Collection[str] = ()) -> str:
    """For a line that stands for several steps, but for those whose reasons were `told` before."""
    steps = [step for step in _equations(proof) if step.rule in REASONS and step.rule != "arithmetic"]
    steps.sort(key=lambda step: step.rule not in ("standard", "leibniz"))
    return _in_words([reason for reason in map(_reason, steps) if reason not in told]) or "algebra"


def _in_words(reasons: list[str]) -> str:
    """The first few that tell most."""
    distinct = list(dict.fromkeys(part for reason in reasons for part in reason.split("; ")))
    telling = [each for each in distinct if each not in _ROUTINE] or distinct
    telling = [each for each in telling if each not in _MINOR] or telling
    return "; ".join(telling[:MAX_REASONS])


def _rewritings(proof: Proof, given: Given) -> dict[Formula, Rewriting]:
    """For each binder, the first step that the proof takes with it. One that holds only in some case will not do."""
    known: dict[Formula, Rewriting] = {}
    summaries: dict[Formula, Rewriting] = {}  # of several steps
    for step in _equations(proof):
        binder, value = step.claim.args
        in_a_case = any(each not in given and not has_binder(each) for each in step.goal.given)
        if in_a_case or infinity(value) or is_statistic(binder):
            continue
        if step.rule in REASONS and step.rule != "arithmetic":
            known.setdefault(canonical(binder), (value, _reason(step)))
        elif step.premises and canonical(binder) not in known and canonical(binder) not in summaries:
            summaries[canonical(binder)] = value, method_of(step)
    return summaries | known


def _by_completing_the_square(integral: Formula, given: Given, source: Formula) -> Rewriting | None:
    """The proof has an antiderivative here, but a textbook recognises a normal density."""
    if integral.op != "Integral" or has_binder(integral.body):
        return None
    body, x, (low, high) = integral.body, integral.variable, integral.ends
    book = Textbook(tuple(each for each in given if x.value not in each.symbols), source)
    if body.op == "pdf":
        law = body.args[0]
        if infinity(low) and infinity(high):
            return node("add", 1), "a density integrates to 1"
        mean, sd = law.args
        below, above = (node("Phi", (high - mean) / sd), node("Phi", (low - mean) / sd))
        area = below if infinity(low) else node("Phi", (mean - low) / sd) if infinity(high) else below - above
        return book.tidied(area), "the normal distribution function"
    with suppress(Stuck):
        weights = log_kernel(book, body, x)
        is_quadratic = all(part in (book.normal(x), book.normal(x**2)) for part in weights)
        laws = laws_with(book, total_of(book, weights), x, (-OO, OO), "Normal") if is_quadratic else iter(())
        if (law := next(laws, None)) is not None and law.value == "Normal":  # type: ignore[assignment]
            factor = book.tidied((body / densities.density(law, x)).subs({x.value: law.args[0]}))
            return factor * node("Integral", node("pdf", law, x), x, low, high), "completing the square"
    return None


def _polished(book: Textbook, line: Formula) -> Formula:
    """Each term is tidied by itself, so that the line still shows the step."""
    line = neat(_where_valid(line))
    for nothing in (each for each in calculus_in(line) if each.op == "Integral" and book.tidied(each).body == ZERO):
        line = neat(replaced(line, nothing, ZERO))
    if line.op in ("add", "neg"):
        return neat(line.map(lambda each: _polished(book, each)))
    binders = [each for each in calculus_in(line) if not is_statistic(each)]
    if len(binders) == 1 and binders[0].op in LINEAR_BINDERS:  # its constant factor stands in front
        with suppress(Stuck):
            factor = book.normal(replaced(line, binders[0], MASK)) / book.normal(MASK)
            if MASK.value not in factor.symbols:
                return neat(book.written(factor) * book.tidied(binders[0]))
    # An integral of a density has no normal form, so a symbol stands in for it.
    masks = {binder: sym(f"?{at}") for at, binder in enumerate(binders) if binder.body.op == "pdf"}
    for binder, mask in masks.items():
        line = replaced(line, binder, mask)
    return book.tidied(line).subs({mask.value: binder for binder, mask in masks.items()})


def proved_lines(
    search: Search, first: Formula, lines: list[DerivedLine], given: Given, claims: list[Formula]
) -> dict[DerivedLine, Proof | None]:
    """The lines whose claims are proved and replayed. The last is proved already, and has no proof here.

    The reason of a line that is left out passes to the next one.
    """
    kept: dict[DerivedLine, Proof | None] = {}
    replay, previous, passed = Replay(), first, list[str]()
    for at, (line, claim) in enumerate(zip(lines, claims, strict=True)):
        is_last, proof = at == len(lines) - 1, None
        if not is_last and str(line.right) in (str(previous), str(lines[-1].right)):
            passed += [] if str(line.right) == str(previous) else [line.reason]
            continue
        if not is_last and size(line.right) <= max(LONGEST, size(first)):
            with stage(work.left() / 2), suppress(Stuck, Rejected):
                goal = to_core(Goal(given, claim))
                found = search(goal)
                with work.uncounted():
                    proof = None if replay.proof(found, goal) else found
        if proof or is_last:
            kept[line._replace(reason=_in_words([*passed, line.reason]))] = proof
            previous, passed = line.right, []
        else:
            passed.append(line.reason)
    replay.close()
    return kept


def with_lines(derived: Derived, lines: dict[DerivedLine, Proof | None]) -> Derived:
    """Each line's proof joins the result's own, whose example meets its assumptions too."""
    proofs, main = dict(derived.proofs), next(iter(derived.proofs.values()))
    for number, proof in enumerate(lines.values(), 1):
        if proof:
            proofs[f"line-{number}"] = Judgement(proof.goal, "proved", evidence=proof, example=main.example)
    return replace(derived, steps=tuple(lines), proofs=proofs)
