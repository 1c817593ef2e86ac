"""What `credible` returns: certified numbers and decisions, or formulas where symbols remain."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pointnull_sym import workers
from pointnull_sym.bayes.distributions import Distribution
from pointnull_sym.bayes.posteriors import THETA, Density, Posterior, tidied
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.formula.tree import TRUE, Formula, all_of, fresh, node, sym
from pointnull_sym.render.blocks import (
    Block,
    Cell,
    Chain,
    Inline,
    Number,
    Plot,
    Result,
    Table,
    Text,
    prose,
)


class Problem(NamedTuple):
    posterior: Posterior
    null: Formula | None  # a value, or a condition on theta
    alpha: Formula

    @property
    def symbols(self) -> frozenset[str]:
        return (
            self.posterior.symbols
            | self.alpha.symbols
            | (self.null.symbols - {"theta"} if self.null is not None else set())
        )


class Test(NamedTuple):
    """The texts are prose, in which `theta_0` is the null."""

    title: str
    rule: str
    loss: str


TESTS = {
    "central": Test(
        "Central interval",
        "concludes a direction if the other side has probability below `alpha/2`",
        "Thulin's Theorem 2, corrected: a wrong direction costs 1, and accepting costs `alpha/2`",
    ),
    "hpd": Test(
        "HPD set",
        "rejects if the e-value is below `alpha`",
        "Madruga, Esteves and Wechsler: where the density is higher than at the null, accepting costs `alpha` and "
        "rejecting nothing; elsewhere they cost `alpha/2` and `1 - alpha/2`",
    ),
    "lower_bound": Test(
        "Lower bound",
        "rejects `theta <= theta_0` if its probability is below `alpha`",
        "Thulin's Theorem 3: a false rejection costs `1 - alpha`, and a false acceptance `alpha`",
    ),
    "upper_bound": Test(
        "Upper bound",
        "rejects `theta >= theta_0` if its probability is below `alpha`",
        "the mirror image of Theorem 3, with the same costs",
    ),
    "theorem_3": Test(
        "Theorem 3",
        "rejects if the null's probability is below `alpha`, which is when some credible set avoids it",
        "Thulin's Theorem 3: a false rejection costs `1 - alpha`, and a false acceptance `alpha`",
    ),
    "theorem_4": Test(
        "Theorem 4",
        "accepts if the null's probability is above `1 - alpha`, so that it contains a credible set",
        "Thulin's Theorem 4, corrected: a false rejection costs `alpha`, and a false acceptance `1 - alpha`",
    ),
}
_NUMBERS = ("lower_bound", "upper_bound", "p_below", "p_above", "e_value", "p_null")


def _opening(problem: Problem) -> list[Block]:
    posterior = problem.posterior
    if isinstance(posterior, Density):
        inside = all_of([posterior.support[0] < THETA, posterior.support[1] > THETA])
        described: list[Inline] = ["density proportional to ", posterior.kernel, " for ", inside]
    else:
        described = []
        for part in posterior.components:
            described += [" + "] * bool(described) + ([part.weight, " "] if len(posterior.components) > 1 else [])
            names = ["", "rate "] if part.family.name == "Gamma" else [""] * len(part.arguments)
            pairs = enumerate(zip(names, part.arguments, strict=True))
            described += [
                f"{part.family.name}(",
                *(x for at, (name, value) in pairs for x in (", " * bool(at) + name, value)),
                ")",
            ]
    return [Text(described, "Posterior:")]


class CredibleSets(Result):
    """Numbers are correctly rounded text. One that is not unique, or not certain, is None, and `reasons` says why."""

    def __init__(self, problem: Problem, answers: Mapping[str, Any], timeout: float) -> None:
        self.problem, self._timeout = problem, timeout
        self._undecided = any(isinstance(answer, Undecided) for answer in answers.values())
        self.reasons = {
            name.removesuffix("_low").removesuffix(
                "_high"
            ): f"{'undecided' if isinstance(answer, Undecided) else 'not unique'}: {answer}"
            for name, answer in answers.items()
            if isinstance(answer, Exception)
        }
        found = self._found = {name: None if isinstance(each, Exception) else each for name, each in answers.items()}
        self.central: tuple[str | None, str | None] = found["central_low"], found["central_high"]
        self.hpd: list[tuple[str, str]] | None = found["hpd"]
        self.lower_bound: str | None = found["lower_bound"]
        self.upper_bound: str | None = found["upper_bound"]
        self.p_below: str | None = found.get("p_below")
        self.p_above: str | None = found.get("p_above")
        self.e_value: str | None = found.get("e_value")
        self.p_null: str | None = found.get("p_null")
        sides = {name.removeprefix("test_"): side for name, side in found.items() if name.startswith("test_")}
        self.direction: str | None = None  # of theta from the null, where the central interval excludes it
        if "central_above" in sides:
            pair = {way: sides.pop(f"central_{way}") for way in ("above", "below")}
            self.direction = next((way for way, side in pair.items() if side == -1), None)
            sides["central"] = -1 if self.direction else None if None in pair.values() else min(pair.values())
        words = {-1: "reject", 1: "accept", 0: "tie", None: "undecided"}
        self.decisions = {name: words[sides[name]] for name in TESTS if name in sides}
        self.rejects = {name: {"reject": True, "accept": False}.get(word) for name, word in self.decisions.items()}
        for name in (name for name, word in self.decisions.items() if word == "tie"):
            self.reasons[f"test_{name}"] = "an exact tie: rejecting and accepting have the same expected loss"

    @property
    def exit_code(self) -> int:
        return 3 if self._undecided else 0

    def json(self) -> dict[str, Any]:
        posterior = self.problem.posterior
        data: dict[str, Any] = {
            "posterior": str(posterior if isinstance(posterior, Distribution) else posterior.kernel),
            "support": [str(end) for end in posterior.support],
            "central": list(self.central),
            "hpd": self.hpd and [list(interval) for interval in self.hpd],
            **{name: self._found[name] for name in _NUMBERS if name in self._found},
        }
        if self.decisions:
            losses = {name: TESTS[name].loss.replace("`", "") for name in self.decisions}
            data |= {
                "rejects": self.rejects,
                "decisions": self.decisions,
                "direction": self.direction,
                "losses": losses,
            }
        return data | {"reasons": self.reasons}

    def values(self) -> dict[str, Number]:
        named = {name: self._found.get(name) for name in ("central_low", "central_high", *_NUMBERS)}
        for place, (low, high) in enumerate(self.hpd or [], 1):
            stem = f"hpd_{place}" if len(self.hpd or []) > 1 else "hpd"
            named |= {f"{stem}_low": low, f"{stem}_high": high}
        return {name: Number(digits) for name, digits in named.items() if digits}

    def blocks(self) -> list[Block]:
        null, alpha = self.problem.null, node("==", sym("alpha"), self.problem.alpha)
        union = [part for pair in self.hpd or [] for part in (" ∪ ", *_interval(*pair))][1:]
        rows: list[tuple[list[Inline], str, list[Inline]]] = [
            (["Central interval"], "central", _interval(*self.central)),
            (["HPD set"], "hpd", union or [_number(None)]),
            (["Lower bound"], "lower_bound", [_number(self.lower_bound)]),
            (["Upper bound"], "upper_bound", [_number(self.upper_bound)]),
        ]
        if null is not None and null.is_statement:
            rows.append((["P(", null, ")"], "p_null", [_number(self.p_null)]))
        elif null is not None:
            rows.append((["P(", null >= THETA, ")"], "p_below", [_number(self.p_below)]))
            rows.append((["P(", null < THETA, ")"], "p_above", [_number(self.p_above)]))
            rows.append((["e-value"], "e_value", [_number(self.e_value)]))
        table = [[Cell(label), self._cell(name, parts)] for label, name, parts in rows]
        blocks = [*_opening(self.problem), Table([], table, ["Credible sets at ", alpha])]
        if null is None:
            return blocks
        tests = [
            [Cell([TESTS[name].title]), self._cell(f"test_{name}", self._decision(name, null))]
            for name in self.decisions
        ]
        stated = null if null.is_statement else node("==", THETA, null)
        blocks.append(Table([Cell(["Test"]), Cell(["Bayes decision"])], tests, ["Tests of ", stated]))
        for name in self.decisions:
            title, rule, loss = TESTS[name]
            parts = prose(f"{rule}. Its loss is from {loss}.")
            blocks.append(
                Text([p.subs({"theta_0": null}) if isinstance(p, Formula) else p for p in parts], f"{title}:")
            )
        return blocks

    def _cell(self, name: str, parts: list[Inline]) -> Cell:
        reason = next((text for key, text in self.reasons.items() if key.startswith(name)), None)
        return Cell(parts, "unsure", [reason]) if reason else Cell(parts)

    def _decision(self, name: str, null: Formula) -> list[Inline]:
        word = self.decisions[name]
        if word not in ("accept", "reject") or null.is_statement:
            return [word]
        if word == "accept":
            return ["accept ", node({"lower_bound": "<=", "upper_bound": ">="}.get(name, "=="), THETA, null)]
        way = {
            "central": {"above": ">", "below": "<"}.get(self.direction or ""),
            "lower_bound": ">",
            "upper_bound": "<",
        }
        return ["reject, and conclude ", node(way.get(name) or "!=", THETA, null)]

    def plot(self) -> Plot:
        """The density, with the sets and the null."""
        from pointnull_sym.bayes.credible_plot import picture

        return workers.run(picture, self.problem, self.central, self.hpd or [], timeout=self._timeout)


def _number(digits: str | None) -> Inline:
    return "?" if digits is None else Number(digits)


def _interval(low: str | None, high: str | None) -> list[Inline]:
    return ["[", _number(low), ", ", _number(high), "]"]


class CredibleFormulas(Result):
    """`formulas` has what has a closed form; `equations` define the rest; each of `rejects` is a condition."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        posterior, null, alpha = problem
        part = (
            posterior.components[0] if isinstance(posterior, Distribution) and len(posterior.components) == 1 else None
        )
        levels = {
            "central_low": alpha / 2,
            "central_high": 1 - alpha / 2,
            "lower_bound": alpha,
            "upper_bound": 1 - alpha,
        }
        self.formulas: dict[str, Formula] = {}
        self.equations: dict[str, Formula] = {}
        self.rejects: dict[str, Formula] = {}
        self.unknown = fresh("q", map(sym, problem.symbols))
        for name, level in levels.items():
            if part and part.family.quantile:
                self.formulas[name] = tidied(part.at(part.family.quantile, q=level))
            else:
                self.equations[name] = tidied(node("==", posterior.below(self.unknown), level))
        self.peaked = bool(part and part.family.centre and part.family.trend != "0")  # so the HPD set is central
        if null is not None and null.is_statement:
            mass = self.formulas["p_null"] = tidied(_mass(posterior, null))
            self.rejects = {"theorem_3": mass < alpha, "theorem_4": mass < tidied(1 - alpha)}
        elif null is not None:
            below, above = tidied(posterior.below(null)), tidied(posterior.above(null))
            self.formulas |= {"p_below": below, "p_above": above}
            self.rejects = {"central": node("Min", below, above) < tidied(alpha / 2)}
            if self.peaked:
                self.formulas["e_value"] = 2 * node("Min", below, above)
                self.rejects["hpd"] = self.formulas["e_value"] < alpha
            self.rejects |= {"lower_bound": below < alpha, "upper_bound": above < alpha}
        low, high = posterior.support
        inside = [low < null, null < high] if null is not None and not null.is_statement else []
        needs = [*(posterior.conditions if isinstance(posterior, Distribution) else []), *inside]
        self.assumptions = [each for each in needs if each.symbols and not any(a.op == "oo" for a in each.walk())]

    def json(self) -> dict[str, Any]:
        texts = {name: str(formula) for name, formula in self.formulas.items()}
        central = [texts.pop("central_low", None), texts.pop("central_high", None)]
        posterior = self.problem.posterior
        return {
            "posterior": str(posterior if isinstance(posterior, Distribution) else posterior.kernel),
            "central": central,
            "hpd": [central] if self.peaked and central[0] else None,
            **dict.fromkeys(("lower_bound", "upper_bound")),
            **texts,
            "equations": {name: str(equation) for name, equation in self.equations.items()},
            "rejects": {name: str(condition) for name, condition in self.rejects.items()},
            "assumptions": [str(each) for each in self.assumptions],
            "reasons": {} if self.peaked else {"hpd": "it has no closed form: give each symbol a value with --at"},
        }

    def blocks(self) -> list[Block]:
        blocks = _opening(self.problem)
        blocks += [Text([all_of(self.assumptions)], "Assuming")] if self.assumptions else []
        for name, equation in self.equations.items():
            blocks += [Text(["is the ", self.unknown, " for which"], _TITLES[name]), Chain(equation)]
        for name, formula in self.formulas.items():
            blocks += [Text([], f"{_TITLES[name]}:"), Chain(formula)]
        more = "has no closed form: give each symbol a value with --at."
        blocks.append(Text(["is the central interval." if self.peaked else more], "The HPD set"))
        for name, condition in self.rejects.items():
            blocks += [
                Text([*prose(f"by the loss from {TESTS[name].loss}. It rejects when")], f"{TESTS[name].title} test,"),
                Chain(condition),
            ]
        return blocks

    def plot(self) -> Plot:
        raise InputError(f"a plot needs numbers: give {', '.join(sorted(self.problem.symbols))} with --at")


_TITLES = {
    "central_low": "The central interval's lower end",
    "central_high": "The central interval's upper end",
    "lower_bound": "The lower bound",
    "upper_bound": "The upper bound",
    "p_below": "The probability below the null",
    "p_above": "The probability above the null",
    "e_value": "The e-value",
    "p_null": "The null's probability",
}


def _mass(posterior: Posterior, null: Formula) -> Formula:
    """Of a half-line or an interval whose ends lie in the support, or else of any set as an integral."""
    ends: dict[bool, list[Formula]] = {False: [], True: []}
    for part in null.args if null.op == "And" else [null]:
        if (
            part.op not in ("<", "<=", ">", ">=")
            or THETA not in part.args
            or all("theta" in a.symbols for a in part.args)
        ):
            break
        first = part.args[0] == THETA
        ends[first == (part.op[0] == "<")].append(part.args[first])
    else:
        match ends[False], ends[True]:
            case [], [high]:
                return posterior.below(high)
            case [low], []:
                return posterior.above(low)
            case [low], [high]:
                return posterior.below(high) - posterior.below(low)
    density = posterior.density(THETA) if isinstance(posterior, Distribution) else posterior.kernel
    mass = node("Integral", node("Piecewise", density, null, 0, TRUE), THETA, *posterior.support)
    return mass if isinstance(posterior, Distribution) else mass / posterior.integral(*posterior.support)
