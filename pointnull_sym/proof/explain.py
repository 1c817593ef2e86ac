"""A proof in steps that a person can follow."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pointnull_sym.formula.draws import is_random
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import CALCULUS, Formula, conjuncts, node
from pointnull_sym.kernel.proofs import Proof
from pointnull_sym.proof.tactics.terms import calculus_in

# The rules that a reader wants to see. The others only arrange these.
REASONS = {
    "arithmetic": "algebra",
    "enclosure": "interval arithmetic",
    "boxes": "interval arithmetic on small boxes",
    "differentiate": "differentiation",
    "difference_quotient": "the definition of the derivative",
    "slope_as_limit": "the definition of the derivative",
    "bounded": "continuity, with finite limits at the ends",
    "same_nearby": "equality near the point",
    "limit": "asymptotic expansion",
    "limit_order": "taking limits",
    "mean_value": "the mean value theorem",
    "antiderivative": "the fundamental theorem of calculus",
    "substitution": "a change of variable",
    "linearity": "linearity",
    "split": "splitting the range",
    "reverse": "reversing the range",
    "empty": "an empty range",
    "standard": "a standard formula",
    "comparison": "comparing integrands",
    "converges": "a comparison test",
    "diverges": "a comparison test",
    "unbounded": "divergence",
    "termwise": "summing term by term",
    "factorwise": "multiplying factor by factor",
    "one_term": "taking one term",
    "reflect": "reversing the order",
    "exchange": "exchanging the sums",
    "induction": "induction",
    "terms": "writing out the terms",
    "shift": "shifting the index",
    "telescope": "telescoping",
    "upper_bound": "the least upper bound",
    "below_supremum": "the supremum's definition",
    "leibniz": "differentiation under the integral",
    "mirror": "reversing the index",
    "oscillates": "two sequences with different limits",
    "unbounded_above": "an infinite limit",
    "solution": "checking that no other point will do",
    "solved": "its definition",
    "only_solution": "uniqueness",
    "crossing": "the intermediate value theorem",
    "infinite_split": "splitting the range",
    "infinite_part": "a comparison test",
    "intermediate_value": "the intermediate value theorem",
    "example": "an example",
    "exceptions": "setting some terms apart",
    "mean_linearity": "linearity",
    "positive_mean": "the sign at every outcome",
    "mean_of_terms": "taking means term by term",
    "independence": "independence",
    "tower": "the tower rule",
    "density": "the density",
    "infinite_mean": "its positive and negative parts",
    "no_mean": "the density",
    "moment": "a standard moment",
    "cumulative": "the distribution function",
    "law_of_sum": "the law of the sum",
    "finite_law": "listing the outcomes",
}
_ROUTINE = (REASONS["arithmetic"], REASONS["enclosure"])


class ProofStep(NamedTuple):
    """A line of a proof. With no reason, it opens a case, which the deeper lines after it belong to."""

    depth: int
    statement: Formula
    reason: str = ""


def steps_of(theorem: Proof, earlier: Mapping[Proof, str]) -> list[ProofStep]:
    """`earlier` names the results whose own proofs are not to be repeated."""
    steps: list[ProofStep] = []
    for step in _steps(theorem, earlier, 0, main=True):
        line = step.statement if step.statement == theorem.claim else neat(step.statement)
        last = steps[-1] if steps else step
        same_subject = (
            steps and step.reason == "simplifying" and last.reason and last.statement.args[:1] == line.args[:1]
        )
        if same_subject and not calculus_in(last.statement.args[1]):  # only tidying, which is not worth a line
            step = steps.pop()
        trivial = line.op in ("==", "<=", ">=") and line.args[0] == line.args[1]
        trivial = trivial or (step.reason in _ROUTINE and line != theorem.claim and _is_bookkeeping(line))
        if not trivial and not (step.reason and any(line == each.statement for each in steps if not each.depth)):
            steps.append(step._replace(statement=line))
    if not steps or steps[-1].depth != 0 or steps[-1].statement != theorem.claim:
        reason = "assumption" if theorem.rule == "assumption" else "the above" if steps else "algebra"
        steps.append(ProofStep(0, theorem.claim, reason))
    return steps


def _is_bookkeeping(statement: Formula) -> bool:
    """As it is that the ends of a sum are integers, and that its terms have values."""
    return all(each.op in ("integer", "Defined") for each in conjuncts(statement))


def _steps(theorem: Proof, earlier: Mapping[Proof, str], depth: int, main: bool) -> Iterator[ProofStep]:
    """`main` is false inside side conditions, where plain algebra goes without saying."""
    rule, claim = theorem.rule, theorem.claim
    if claim.op in ("Defined", "Continuous") and (not main or is_random(claim)):
        return
    if rule == "instance" and is_random(claim):  # of a lemma about numbers, whose letters would mean nothing here
        yield ProofStep(depth, claim, "algebra")
        return
    if theorem in earlier:
        if earlier[theorem]:
            yield ProofStep(depth, claim, earlier[theorem])
        return
    if rule == "cases":
        inner = [[*_steps(case, earlier, depth + 1, main)] for case in theorem.premises[1:]]
        for case, lines in zip(theorem.premises[1:], inner, strict=True):
            added = [each for each in case.goal.given if each not in theorem.goal.given]
            if lines and added:
                yield ProofStep(depth, node("And", *added))
            yield from lines
        return
    for at, premise in enumerate(theorem.premises):
        if (
            rule == "mean_value" and premise.rule == "lemmas" and premise.premises[0].rule == "instance"
        ):  # the slope's sign was shown for all x
            slope, general = premise.claim.args[0], premise.premises[0].premises[0]
            body, x = slope.body, slope.variable
            yield ProofStep(
                depth, node("==", node("Derivative", body, x, x), general.claim.args[0]), REASONS["differentiate"]
            )
            yield from _steps(general, earlier, depth, main=True)
        elif (
            premise.rule == "rewrite"
            and premise.claim.op == "=="
            and premise.claim.args[0].op in CALCULUS
            and (rule != "rewrite" or at == 0)
            and premise not in earlier
        ):
            yield from _steps(premise, earlier, depth, main=False)
            yield ProofStep(depth, premise.claim, "simplifying")
        elif rule == "instance" and at == 0:
            yield from _steps(premise, earlier, depth, main=True)
        elif rule not in REASONS or rule in ("mean_value", "linearity", "split", "substitution", "exceptions"):
            yield from _steps(
                premise, earlier, depth, main and rule not in REASONS and not (rule == "eliminate" and at == 0)
            )
    if rule in REASONS and (main or rule not in ("arithmetic", "enclosure")):
        is_tidying = rule == "arithmetic" and claim.op == "==" and claim.args[0].op == "Mean"
        yield ProofStep(depth, claim, "simplifying" if is_tidying else REASONS[rule])


def method_of(steps: list[ProofStep]) -> str:
    reasons = [step.reason or "cases" for step in steps if step.reason not in ("the above", "simplifying")]
    return ", ".join(dict.fromkeys(reasons))


class SideValue(NamedTuple):
    term: Formula
    value: str  # correctly rounded


class RatioValue(NamedTuple):
    """The two sides of a proportion at one point, and the first over the second if that has a value."""

    at: dict[str, Formula]
    left: str
    right: str
    ratio: str | None

    def json(self) -> dict[str, object]:
        return self._asdict() | {"at": {name: str(value) for name, value in self.at.items()}}
