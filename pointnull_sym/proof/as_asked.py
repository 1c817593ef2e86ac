"""A judgement of a goal's translation, told in the notation in which the goal was asked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pointnull_sym.errors import InputError, Undecided, Undefined
from pointnull_sym.formula.conditions import canonical, equal
from pointnull_sym.formula.data import has_data
from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.labels import CONDITIONAL, folded
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import CONNECTIVES, RELATIONS, Formula, conjuncts, has_binder, infinity, node, sym
from pointnull_sym.kernel.proofs import Goal, Refutation, extended
from pointnull_sym.language import constants_of, to_core
from pointnull_sym.proof.closed import with_closed_forms
from pointnull_sym.proof.explain import ProofStep, RatioValue
from pointnull_sym.proof.refutations import SECONDS, told_apart
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.values import certified
from pointnull_sym.proof.verdicts import Judgement, listed
from pointnull_sym.render.blocks import Inline


def as_asked(judgement: Judgement, asked: Goal, digits: int) -> Judgement:
    """The judgement must still have its evidence."""
    core = judgement.goal.claim
    translation = judgement.asked or judgement.goal  # before the cases for what may be infinite, which are too long
    names = dict(_sides_of_a_law(core, asked) if asked.claim.op == "~" else _matching_sides(core, asked.claim))
    sides = [side._replace(term=names.get(side.term, side.term)) for side in judgement.sides]
    found, claim = replace(judgement, asked=asked, sides=sides, constants=constants_of(asked)), translation.claim
    if asked.claim.op == "Proportional":  # its translation compares two points, and is too long to read
        claim = _with_core_sides(asked)
        found = _with_ratios(found, claim, digits)
    meaning: list[list[Inline]] = [] if _look_alike(claim, asked.claim) else [["It is read as ", claim, "."]]
    if asked.claim.op == "~":
        meaning = [["It is read as ", node("==", *names.values()), ", at every point."]]
    if translation.claim != core:
        meaning.append(["It is read in the extended reals."])
    idle = _idle(asked, translation)
    given = tuple(each for each in extended((), *translation.given) if idle.isdisjoint(each.symbols))
    witness = found.witness and {name: value for name, value in found.witness.items() if name not in idle}
    found = replace(found, witness=witness, meaning=[*meaning, *_further_assumptions(asked, Goal(given, core))])
    if found.steps[1:] and not _look_alike(core, asked.claim):
        last = found.steps[-1]
        earlier = found.steps[:-1] if last.reason == "the above" else found.steps
        found = replace(found, steps=[*earlier, ProofStep(0, asked.claim, "the above")])
    return found


def _look_alike(core: Formula, asked: Formula) -> bool:
    return str(core) == str(asked) or canonical(folded(core)) == canonical(asked)


def _matching_sides(core: Formula, asked: Formula) -> Iterator[tuple[Formula, Formula]]:
    if core.op != asked.op or len(core.args) != len(asked.args):
        return
    if core.op in RELATIONS and not any(map(infinity, core.args)):
        yield from zip(core.args, asked.args, strict=True)
    elif core.op in CONNECTIVES:
        for pair in zip(core.args, asked.args, strict=True):
            yield from _matching_sides(*pair)


def _sides_of_a_law(core: Formula, asked: Goal) -> Iterator[tuple[Formula, Formula]]:
    """The translation compares two distribution functions at a point, or for a posterior two densities."""
    quantity, law, *conditions = asked.claim.args
    last = conjuncts(core)[-1]  # after the conditions on the law's parameters
    left, right = (last.args[1] if last.op == "Implies" else last).args
    t = sym(min(core.symbols - asked.symbols, default="t"))
    if left.op == "div" and left.spelling != CONDITIONAL:
        yield from ((left, Formula("call", (t,), "density")), (right, node("pdf", law, t)))
    else:
        yield from ((left, Formula("P", (quantity <= t, *conditions))), (right, node("cdf", law, t)))


def _idle(asked: Goal, core: Goal) -> set[str]:
    """Random parameters that the translation gives a value, though nothing depends on that value."""
    random = {each.args[0].value for each in asked.given if each.op == "~" and each.args[0].op == "sym"}
    linked = (each.symbols for each in core.given if len(each.symbols) > 1 or has_data(each))
    return random.difference(core.claim.symbols, *linked)


def _further_assumptions(asked: Goal, core: Goal) -> Iterator[list[Inline]]:
    """What the translation assumes beyond what was written. The second point of a proportion goes without saying."""
    written = set(map(str, asked.given))
    own = [each for each in map(_with_free_indices, core.given) if str(each) not in written]
    own = [
        each for each in own if not any("_prime" in name or "_level" in name for name in each.symbols - asked.symbols)
    ]
    means = [each for each in own if each.op == "Defined" and each.args[0].op == "Mean"]
    own = [each for each in own if each not in means]
    with stage(SECONDS):
        plain = tuple(each for each in core.given if each in asked.given and not has_binder(each))
        own = [each for each in own if has_binder(each) or not arithmetic_of(plain).holds(each)]
    if own:
        yield ["It is taken to assume ", *listed(own), "."]
    if any(folded(each.args[0]).op != "P" for each in means):
        yield ["Its moments are taken to exist."]


def _with_free_indices(assumption: Formula) -> Formula:
    """As an assumption on every index, or on every outcome, is written."""
    if assumption.op != "ForAll" or not (has_data(assumption) or is_random(assumption)):
        return assumption
    body = assumption.body
    if body.op == "Implies" and body.args[0] == node("integer", assumption.variable):
        return _with_free_indices(body.args[1])
    return assumption if assumption.variable.value in folded(body).symbols else body


def _with_core_sides(asked: Goal) -> Formula:
    left, right, *variables = asked.claim.args
    with suppress(InputError):
        left, right = to_core(Goal(asked.given, equal(left, right))).claim.args
    return node("Proportional", left, right, *variables)


def _with_ratios(judgement: Judgement, proportion: Formula, digits: int) -> Judgement:
    """The values of the sides, at the one or two points of a counterexample."""
    (left, right, *variables), refutation = proportion.args, judgement.evidence
    if not isinstance(refutation, Refutation) or refutation.undefined:
        return judgement
    witness = refutation.witness
    twins = [name for name in witness if name not in (judgement.asked or judgement.goal).symbols]
    one = {x.value: witness[x.value] for x in variables if x.value in witness}
    other = {x: next((witness[name] for name in twins if name.startswith(f"{x}_prime")), one[x]) for x in one}
    points = [one] if one == other else [one, other]
    with stage(SECONDS), suppress(Undecided, Undefined):
        search, rows = new_search(), []
        for point in points:
            there = (with_functions(side, refutation.functions, {**witness, **point}) for side in (left, right))
            rows.append([with_closed_forms(search, (), side) for side in there])
        values = [[certified(side, digits, patience=0.5) for side in row] for row in rows]
        has_ratios = all(bottom != "0" for _, bottom in values)
        ratios = told_apart([top / bottom for top, bottom in rows], digits) if has_ratios else [None] * len(rows)
        shown = [RatioValue(at, f, g, ratio) for at, (f, g), ratio in zip(points, values, ratios, strict=True)]
        return replace(judgement, ratios=shown, sides=[])
    return replace(judgement, sides=[])
