"""What `credible` returns where symbols remain: formulas, and the equations that define the rest."""

from typing import Any

from pointnull_sym.bayes.answers import Withheld
from pointnull_sym.bayes.credible.moments import tabulated
from pointnull_sym.bayes.credible.posteriors import Problem, Weighted
from pointnull_sym.bayes.credible.results import justified, opening
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.bayes.models.parameter import THETA
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE
from pointnull_sym.formula.tree import TRUE, Formula, all_of, conjuncts, fresh, infinity, node, sym
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare
from pointnull_sym.render.blocks import Block, Calculation, Text
from pointnull_sym.render.results import Drawing, Result

_TITLES = {
    "central_low": "The central interval's lower end",
    "central_high": "The central interval's upper end",
    "lower_bound": "The lower bound",
    "upper_bound": "The upper bound",
    "median": "The median",
    "mean": "The mean",
    "sd": "The standard deviation",
    "mode": "The mode",
    "p_below": "The probability below the null",
    "p_above": "The probability above the null",
    "e_value": "The e-value",
    "p_null": "The null's probability",
}
_NO_HPD = "it has no closed form: give each symbol a value"


class CredibleFormulas(Result):
    """`formulas` has what has a closed form, and `equations` define the rest. Each of `rejects` is a condition."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        posterior, null, alpha, assumed, _ = problem
        if isinstance(posterior, Weighted):
            raise InputError(f"this posterior has no formula: give {min(problem.symbols)} a value with `at`")
        self.posterior = posterior
        components = posterior.components if isinstance(posterior, Distribution) else ()
        part = components[0] if len(components) == 1 else None
        self.formulas: dict[str, Formula] = {}
        self.equations: dict[str, Formula] = {}
        self.rejects: dict[str, Formula] = {}
        self.assumptions = list(assumed)
        self.assumptions += [alpha > 0, alpha < 1] if alpha.symbols else []
        self.unknown = fresh("q", map(sym, problem.symbols))
        self.peaked = isinstance(posterior, Distribution) and posterior.is_bell  # so the HPD set is central
        for name, level in zip(_TITLES, (alpha / 2, 1 - alpha / 2, alpha, 1 - alpha, ONE / 2), strict=False):
            if name == "median" and part and part.family.centre:
                self.formulas[name] = worked_out(part.at(part.family.centre))
            elif part and part.family.quantile:
                self.formulas[name] = worked_out(part.at(part.family.quantile, q=level))
            else:
                self.equations[name] = worked_out(node("==", posterior.below(self.unknown), level))
        self.reasons = {} if self.peaked else {"hpd": _NO_HPD, "mode": _NO_HPD}
        self.formulas |= {"mode": self.formulas["median"]} if self.peaked else {}
        for name, order in ("mean", 1), ("sd", 2):
            try:
                self.formulas[name] = self._moment(order)
            except Withheld as error:
                self.reasons[name] = str(error)
        if null is not None and null.is_statement:
            mass = self.formulas["p_null"] = worked_out(self._mass(null))
            self.rejects = {"theorem_3": mass < alpha, "theorem_4": mass < worked_out(1 - alpha)}
        elif null is not None:
            below, above = worked_out(posterior.below(self._inside(null))), worked_out(posterior.above(null))
            self.formulas |= {"p_below": below, "p_above": above}
            self.rejects = {"central": node("Min", below, above) < worked_out(alpha / 2)}
            if self.peaked:
                self.formulas["e_value"] = 2 * node("Min", below, above)
                self.rejects["hpd"] = self.formulas["e_value"] < alpha
            self.rejects |= {"lower_bound": below < alpha, "upper_bound": above < alpha}

    def headline(self) -> str:
        return f"in {', '.join(sorted(self.problem.symbols))}: {', '.join([*self.formulas, *self.equations])}"

    def _moment(self, order: int) -> Formula:
        """The mean or the standard deviation. Where it may not exist, the formula says when it does."""
        found = tabulated(self.posterior, order) if isinstance(self.posterior, Distribution) else None
        if found is None:
            raise Withheld(_NO_HPD)
        value = found[0] if order == 1 else node("sqrt", found[0])
        conditions = [each for each in found[1] if each.symbols]
        return node("Piecewise", worked_out(value), all_of(conditions)) if conditions else worked_out(value)

    def _inside(self, point: Formula) -> Formula:
        """The point, assumed to lie in the support, where alone the formulas hold."""
        low, high = self.posterior.support
        for left, right in ((low, point), (point, high)):
            if not (left.symbols or right.symbols) and compare(left, right) > 0:
                raise InputError(f"the null's {point!s} must lie in the support, or each symbol be given a value")
            if (left.symbols or right.symbols) and not (infinity(left) or infinity(right)):
                self.assumptions.append(left <= right)
        return point

    def _mass(self, null: Formula) -> Formula:
        posterior, links = self.posterior, conjuncts(null)
        finite = [link for link in links if not any(map(infinity, link.args))]
        ordered = [link.args for link in finite if link.op in ("<", "<=")]
        ordered += [link.args[::-1] for link in finite if link.op in (">", ">=")]
        lows = [left for left, right in ordered if right == THETA and "theta" not in left.symbols]
        highs = [right for left, right in ordered if left == THETA and "theta" not in right.symbols]
        match lows, highs, len(links):
            case [], [high], 1:
                return posterior.below(self._inside(high))
            case [low], [], 1:
                return posterior.above(self._inside(low))
            case [low], [high], 2 if low.symbols or high.symbols or compare(low, high) <= 0:
                self.assumptions += [low <= high] if low.symbols or high.symbols else []
                return posterior.below(self._inside(high)) - posterior.below(self._inside(low))
        mass = node("Integral", node("Piecewise", posterior.density(THETA), null, 0, TRUE), THETA, *posterior.support)
        return mass if isinstance(posterior, Distribution) else mass / posterior.integral(*posterior.support)

    def json(self) -> dict[str, Any]:
        texts = {name: str(formula) for name, formula in self.formulas.items()}
        central = [texts.pop("central_low", None), texts.pop("central_high", None)]
        return {
            **self.problem.json(),
            "central": central,
            "hpd": [central] if self.peaked else None,
            **dict.fromkeys(("lower_bound", "upper_bound", "mean", "median", "mode", "sd")),
            **texts,
            "equations": {name: str(equation) for name, equation in self.equations.items()},
            "rejects": {name: str(condition) for name, condition in self.rejects.items()},
            "assumptions": [str(each) for each in self.assumptions],
            "reasons": self.reasons,
        }

    def blocks(self) -> list[Block]:
        blocks = opening(self.problem)
        blocks += [Text([all_of(self.assumptions)], "Assuming:")] if self.assumptions else []
        for name, equation in self.equations.items():
            blocks += [Text(["the ", self.unknown, " for which"], f"{_TITLES[name]}:"), Calculation(equation)]
        for name, formula in self.formulas.items():
            blocks += [Text([], f"{_TITLES[name]}:"), Calculation(formula)]
        blocks.append(Text(["the central interval." if self.peaked else f"{_NO_HPD}."], "The HPD set:"))
        return blocks if self.problem.null is None else blocks + justified(self.rejects, self.problem.null)

    def plot(self) -> Drawing:
        raise InputError(f"a plot needs numbers: give {', '.join(sorted(self.problem.symbols))} with `at`")
