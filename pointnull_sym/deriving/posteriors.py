"""Deriving a posterior: its kernel is gathered and recognised, and the kernel of the prover then checks the guess."""

from collections.abc import Iterator
from dataclasses import replace

from pointnull_sym import work
from pointnull_sym.deriving.kernels import kernel_of, laws_with, log_kernel, total_of
from pointnull_sym.deriving.models import Bayesian, DensityFactor
from pointnull_sym.deriving.results import PROPORTIONAL, Derived, DerivedLine
from pointnull_sym.deriving.steps import proved_lines, with_lines
from pointnull_sym.deriving.textbook import Textbook
from pointnull_sym.formula import densities
from pointnull_sym.formula.conditions import between, equal
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tidying import neat
from pointnull_sym.formula.tree import TRUE, Formula, all_of, conjuncts, has_binder, infinity, node
from pointnull_sym.kernel.proofs import Given, Goal, extended
from pointnull_sym.kernel.ratios import Ratio
from pointnull_sym.proof.decide import judge
from pointnull_sym.proof.tactics.attempts import stage
from pointnull_sym.proof.tactics.linear import grouped
from pointnull_sym.proof.tactics.memory import forget
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.tactics.terms import exposed, factors_where
from pointnull_sym.proof.verdicts import Judgement

MAX_GUESSES = 2
# Shares of the counted work.
GUESSING, PROVING, WRITING = 0.1, 0.2, 0.15


def posterior_of(
    parameter: Formula, observed: Given, given: Given, seconds: float, taken: Given = ()
) -> Iterator[Derived]:
    """The result, and then the same with its derivation in full."""
    forget()
    with work.allowance(GUESSING * seconds):
        posterior = _Posterior(Bayesian(parameter, observed, given, taken))
        laws = list(posterior.guesses())[:MAX_GUESSES]
    conditions = extended(given, *posterior.added)
    unknown = Derived(
        parameter,
        "unknown",
        None,
        conditions,
        tuple(posterior.added),
        observed=observed,
        joint=posterior.model.joint,
        region=posterior.region,
    )
    lines = list(posterior.lines())
    for law in laws:
        if proofs := _proved(posterior.goals(law), PROVING * seconds):
            last = DerivedLine(
                PROPORTIONAL, node("pdf", law, parameter), f"the kernel of the {_name(law)} distribution"
            )
            result = replace(unknown, verdict="proved", result=law, steps=(last,), proofs=proofs)
            result = replace(result, finite=tuple(proofs["parameters"].finite))
            lines.append(last)
            break
    else:
        reason = (
            "a distribution was proposed, but it was not proved"
            if laws
            else "the posterior was not recognised as a named distribution"
        )
        proofs = _proved({"kernel": Goal(posterior.within, posterior.proportion(posterior.kernel))}, PROVING * seconds)
        result = replace(unknown, reason=reason, kernel=posterior.whole_kernel if proofs else posterior.model.joint)
        if not proofs:
            yield result
            return
        result = replace(result, steps=(lines[-1]._replace(relation=PROPORTIONAL),), proofs=proofs)
    yield result
    with stage(WRITING * seconds):
        claims = [
            posterior.proportion(line.right) if at else equal(posterior.model.joint, line.right)
            for at, line in enumerate(lines)
        ]
        kept = proved_lines(new_search(1), posterior.model.joint, lines, posterior.within, claims)
        result = with_lines(result, kept)
        if posterior.kernel in (line.right for line in kept):
            result = replace(result, kernel=posterior.whole_kernel)
    yield result


def with_sizes(given: Given, joint: Formula) -> Given:
    """In x[i] <= x[n], n would be any index. A sum that counts the sample makes it the one size."""
    indices = {index for each in given for part in each.walk() if is_entry(part) for index in part.args}
    runs = (part for part in joint.walk() if part.op == "Product" and part.high in indices)
    return extended(given, *(equal(node("Sum", 1, run.variable, 1, run.high), run.high) for run in runs))


def _name(law: Formula) -> str:
    return f"truncated {law.args[0].value}" if law.value == "Truncated" else str(law.value)


def _has_difference(condition: Formula) -> bool:
    return any(part.op == "neg" for part in exposed(condition))


def _proved(goals: dict[str, Goal], seconds: float) -> dict[str, Judgement]:
    """All of them, or none."""
    judgements = {}
    for name, goal in goals.items():
        judgements[name] = judge(goal, seconds, 6, certify=True)
        if judgements[name].verdict != "proved":
            return {}
    return judgements


class _Posterior:
    def __init__(self, model: Bayesian) -> None:
        self.model, self.x = model, model.parameter
        self.added, self.ends = list(model.added), model.support
        self.vanishing: list[Formula] = []  # that the likelihood is 0 where an observation rules the parameter out
        for bound in model.bounds():
            self._narrow(*bound)
        self.given = with_sizes(extended(model.given, *self.added), model.joint)
        narrowed = between(self.ends[0], self.x, self.ends[1], "<=" if self.is_discrete else "<")
        self.region = tuple(narrowed if self.vanishing else ())
        self.within = extended(self.given, *model.inside, *self.region)
        self.book = Textbook(self.within, model.source)
        self.logarithms, self.others = zip(*map(self._log_kernel, model.factors), strict=True)
        self.logarithm = sum(self.logarithms[1:], self.logarithms[0])
        self.kernel = neat(node("mul", kernel_of(self.book, self.logarithm, self.x), *self.others))

    @property
    def whole_kernel(self) -> Formula:
        """On all of the prior's support."""
        return node("Piecewise", self.kernel, all_of(self.region), 0, TRUE) if self.region else self.kernel

    @property
    def is_discrete(self) -> bool:
        return densities.is_discrete(self.model.prior.law)

    def _narrow(self, factor: DensityFactor, extreme: Formula, is_lower: bool) -> None:
        low, high = self.ends
        if factor.ranges:
            self.added.append(factor.point <= extreme if is_lower else factor.point >= extreme)
        if is_lower:
            low = extreme if infinity(low) else node("Max", low, extreme)
        else:
            high = extreme if infinity(high) else node("Min", high, extreme)
        far = high if is_lower else low
        if not infinity(far):
            self.added.append(extreme < far if is_lower else extreme > far)
        book = Textbook(extended(self.model.given, *self.added), self.model.source)
        self.ends = book.tidied(low) if is_lower else low, high if is_lower else book.tidied(high)
        law = factor.law.subs({index.value: last for index, last in factor.ranges})
        beyond = self.x < extreme if is_lower else self.x > extreme
        self.vanishing.append(node("Implies", beyond, equal(node("pdf", law, extreme), 0)))

    def _log_kernel(self, factor: DensityFactor) -> tuple[Ratio, Formula]:
        """The logarithm of what the sample's sums determine, and the product of the rest."""
        indices = {index.value for index, _ in factor.ranges}
        weights = log_kernel(self.book, densities.density(factor.law, factor.point), self.x)
        mixed = {part: weight for part, weight in weights.items() if part.symbols & indices}
        summed = {part: self._summed(weight, factor) for part, weight in weights.items() if part not in mixed}
        rest = self.book.exponential(total_of(self.book, mixed))
        return total_of(self.book, summed), factor.over_sample(rest) if mixed else rest

    def _summed(self, weight: Ratio, factor: DensityFactor) -> Ratio:
        """Over the sample. A square such as (x[i] - mu)**2 stays whole."""
        indices, book = {index.value for index, _ in factor.ranges}, self.book
        varying = factors_where(weight, lambda factor, _: factor.symbols & indices)
        if varying.constant is not None:
            return weight * book.normal(node("mul", *(last for _, last in factor.ranges)))
        if len(varying.terms) > 1 and [power for _, power in varying.factors[1]] == [1]:
            parts = grouped(weight, [atom for atom in weight.atoms if atom.formula.symbols & indices])
            return sum((self._summed(part, factor) for part in parts), weight * 0)
        statistic = book.written(varying)
        if statistic.op == "neg":
            statistic, varying = statistic.args[0], -varying
        return weight / varying * book.normal(factor.over_sample(statistic, "Sum"))

    def guesses(self) -> Iterator[Formula]:
        prior = self.model.prior.law
        if prior.value == "Bernoulli":  # on two points, any kernel is that of this family
            at_zero, at_one = (self.kernel.subs({self.x.value: point}) for point in (0, 1))
            yield Formula("law", (self.book.tidied(at_one / (at_zero + at_one)),), prior.value)
        elif not self.is_discrete and not any(each.symbols for each in self.others):
            family = prior.args[0].value if prior.value == "Truncated" else prior.value
            yield from laws_with(self.book, self.logarithm, self.x, self.ends, family)

    def proportion(self, density: Formula) -> Formula:
        return node("Proportional", self.model.joint, density, self.x)

    def goals(self, law: Formula) -> dict[str, Goal]:
        """Together they say that the law is the posterior."""
        supports = [equal(*pair) for pair in zip(densities.support(law), self.ends, strict=True) if pair[0] != pair[1]]
        valid = all_of(densities.conditions(law))
        # The second goal proves what the first assumes of the sample's sums.
        of_sums = [each for each in conjuncts(valid) if has_binder(each) and _has_difference(each)]
        goals = {
            "result": Goal(extended(self.within, *of_sums), self.proportion(node("pdf", law, self.x))),
            "parameters": Goal(self.given, all_of([valid, *supports])),
        }
        if self.vanishing:
            goals["support"] = Goal(extended(self.given, *self.model.inside), all_of(self.vanishing))
        return goals

    def lines(self) -> Iterator[DerivedLine]:
        model = self.model
        written_out = (each.over_sample(neat(densities.density(each.law, each.point))) for each in model.factors)
        yield DerivedLine("==", neat(node("mul", *written_out)), "the formulas of the distributions")
        kernels = [
            neat(node("mul", kernel_of(self.book, each, self.x), rest))
            for each, rest in zip(self.logarithms, self.others, strict=True)
        ]
        yield DerivedLine(PROPORTIONAL, neat(node("mul", *kernels)), "leaving out constant factors")
        yield DerivedLine(PROPORTIONAL, self.kernel, "gathering powers")
