"""What `credible` returns for numbers: certified sets, and each test's decision."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from pointnull_sym import workers
from pointnull_sym.bayes.answers import Answer
from pointnull_sym.bayes.credible.posteriors import Problem, Weighted
from pointnull_sym.bayes.losses import BOUND, CAUTIOUS, CENTRAL, HPD_AT_LEVEL, Losses
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.bayes.models.parameter import THETA
from pointnull_sym.digits import with_digits
from pointnull_sym.formula.calculus import ZERO
from pointnull_sym.formula.tree import Formula, all_of, node, sym
from pointnull_sym.render.blocks import Block, Cell, Inline, Number, Table, Text, prose
from pointnull_sym.render.results import Drawing, Result
from pointnull_sym.render.terminal import inline


class Test(NamedTuple):
    """`rule` is prose, in which `theta_0` is the null. The derivations prove it to be the Bayes rule under `losses`."""

    title: str
    rule: str
    source: str
    losses: Losses

    def costs(self) -> list[Inline]:
        """Each action's losses that are not 0."""
        parts: list[Inline] = []
        for action, row in self.losses.actions.items():
            paid = [(loss, region) for loss, region in zip(row, self.losses.regions, strict=True) if loss != ZERO]
            listed: list[Inline] = [part for loss, region in paid for part in (", ", loss, f" ({region})")]
            parts += ["; ", f"‘{action}’ costs ", *listed[1:]]
        return parts[1:]


TESTS = {
    "central": Test(
        "Central interval",
        "concludes a direction if the other side has probability below `alpha/2`",
        "Thulin's Theorem 2, corrected",
        CENTRAL,
    ),
    "hpd": Test(
        "HPD set",
        "rejects if the e-value is below `alpha`. That is the mass outside T, where the density exceeds the null's",
        "Madruga, Esteves and Wechsler",
        HPD_AT_LEVEL,
    ),
    "lower_bound": Test(
        "Lower bound", "rejects `theta <= theta_0` if its probability is below `alpha`", "Thulin's Theorem 3", BOUND
    ),
    "upper_bound": Test(
        "Upper bound",
        "rejects `theta >= theta_0` if its probability is below `alpha`",
        "Theorem 3's mirror image",
        BOUND,
    ),
    "theorem_3": Test(
        "Theorem 3",
        "rejects if the null's probability is below `alpha`, so that some credible set avoids it",
        "Thulin's Theorem 3",
        BOUND,
    ),
    "theorem_4": Test(
        "Theorem 4",
        "accepts if the null's probability is above `1 - alpha`, so that it contains a credible set",
        "Thulin's Theorem 4, corrected",
        CAUTIOUS,
    ),
}
_SUMMARIES = {"mean": "Mean", "median": "Median", "mode": "Mode", "sd": "Standard deviation"}
_NUMBERS = ("lower_bound", "upper_bound", *_SUMMARIES, "p_below", "p_above", "e_value", "p_null")


def justified(tests: Iterable[str], null: Formula) -> list[Block]:
    """Each test's rule, and the loss under which it is the Bayes rule."""
    blocks: list[Block] = []
    for test in map(TESTS.__getitem__, tests):
        rule = [part.subs({"theta_0": null}) if isinstance(part, Formula) else part for part in prose(test.rule)]
        blocks += [
            Text([*rule, "."], f"{test.title}:"),
            Text([f"Loss ({test.source}): ", *test.costs(), "."], indent=1),
        ]
    return blocks


def opening(problem: Problem) -> list[Block]:
    posterior = problem.posterior
    echo: list[Block] = [] if problem.data is None else [problem.data.text()]
    if isinstance(posterior, Distribution):
        return [*echo, Text([posterior.formula], "Posterior:")]
    inside = all_of([posterior.support[0] < THETA, node("<", THETA, posterior.support[1])])
    kernel = posterior.described() if isinstance(posterior, Weighted) else [posterior.kernel]
    return [*echo, Text(["density proportional to ", *kernel, " for ", inside], "Posterior:")]


class CredibleSets(Result):
    """Numbers are correctly rounded text. One that is not unique, or not certain, is None, and `reasons` says why."""

    def __init__(self, problem: Problem, answers: Mapping[str, Answer], timeout: float | None) -> None:
        self.problem, self.answers, self._timeout, self.data = problem, answers, timeout, problem.data
        self.reasons: dict[str, str] = {}
        self.undecided: list[str] = []
        for name, (_, reason, undecided) in answers.items():
            key = name.removesuffix("_low").removesuffix("_high")
            if reason:
                self.reasons[key] = f"undecided: {reason}" if undecided else reason
            if undecided and key not in self.undecided:
                self.undecided.append(key)
        found = self._found = {name: with_digits(answer.value) for name, answer in answers.items()}
        self.central: tuple[str | None, str | None] = found.get("central_low"), found.get("central_high")
        self.hpd: list[tuple[str, str]] | None = found.get("hpd")
        self.lower_bound: str | None = found.get("lower_bound")
        self.upper_bound: str | None = found.get("upper_bound")
        self.mean: str | None = found.get("mean")
        self.median: str | None = found.get("median")
        self.mode: str | None = found.get("mode")
        self.sd: str | None = found.get("sd")
        self.p_below: str | None = found.get("p_below")
        self.p_above: str | None = found.get("p_above")
        self.e_value: str | None = found.get("e_value")
        self.p_null: str | None = found.get("p_null")
        sides = {name.removeprefix("test_"): side for name, side in found.items() if name.startswith("test_")}
        self.direction: str | None = None  # of theta from the null, where the central interval excludes it
        if "central_above" in sides:
            pair = {way: sides.pop(f"central_{way}") for way in ("above", "below")}
            self.direction = next((way for way, side in pair.items() if side == -1), None)
            sides["central"] = -1 if self.direction else None if None in pair.values() else int(all(pair.values()))
        words = {-1: "reject", 1: "accept", 0: "tie", None: "undecided"}
        self.decisions = {name: words[sides[name]] for name in TESTS if name in sides}
        self.rejects = {name: {"reject": True, "accept": False}.get(word) for name, word in self.decisions.items()}
        for name in (name for name, word in self.decisions.items() if word == "tie"):
            self.reasons[f"test_{name}"] = "an exact tie: rejecting and accepting have the same expected loss"

    @property
    def exit_code(self) -> int:
        return 3 if self.undecided else 0

    def json(self) -> dict[str, Any]:
        data: dict[str, Any] = {
            **self.problem.json(),
            **({"central": list(self.central)} if self._has("central") else {}),
            **({"hpd": self.hpd and [list(interval) for interval in self.hpd]} if self._has("hpd") else {}),
            **{name: self._found[name] for name in _NUMBERS if name in self._found},
        }
        if self.decisions:
            losses = {name: f"{TESTS[name].source}: {inline(TESTS[name].costs())}" for name in self.decisions}
            data |= {"rejects": self.rejects, "decisions": self.decisions}
            data |= {"direction": self.direction, "losses": losses}
        return data | {"reasons": self.reasons, "undecided": self.undecided}

    def _has(self, key: str) -> bool:
        """Whether it was asked for."""
        return key in self._found or f"{key}_low" in self._found or f"{key}_high" in self._found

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
        rows += [([title], name, [_number(self._found.get(name))]) for name, title in _SUMMARIES.items()]
        if null is not None and null.is_statement:
            rows.append((["P(", null, ")"], "p_null", [_number(self.p_null)]))
        elif null is not None:
            rows.append((["P(", node("<=", THETA, null), ")"], "p_below", [_number(self.p_below)]))
            rows.append((["P(", node(">", THETA, null), ")"], "p_above", [_number(self.p_above)]))
            rows.append((["e-value"], "e_value", [_number(self.e_value)]))
        table = [[Cell(label), self._cell(name, parts)] for label, name, parts in rows if self._has(name)]
        blocks = [*opening(self.problem), Table([], table, ["Credible sets at ", alpha])]
        if null is None or not self.decisions:
            return blocks
        tests = [
            [Cell([TESTS[name].title]), self._cell(f"test_{name}", self._decision(name, null))]
            for name in self.decisions
        ]
        stated = null if null.is_statement else node("==", THETA, null)
        blocks.append(Table([Cell(["Test"]), Cell(["Bayes decision"])], tests, ["Tests of ", stated]))
        return blocks + justified(self.decisions, null)

    def _cell(self, name: str, parts: list[Inline]) -> Cell:
        reason = next((text for key, text in self.reasons.items() if key.startswith(name)), None)
        if reason and name in _SUMMARIES and name not in self.undecided:
            return Cell(["none"], "", [reason])
        return Cell(parts, "unsure", [reason]) if reason else Cell(parts)

    def _decision(self, name: str, null: Formula) -> list[Inline]:
        word = self.decisions[name]
        if word not in ("accept", "reject") or null.is_statement:
            return [word]
        if word == "accept":
            return ["accept ", node({"lower_bound": "<=", "upper_bound": ">="}.get(name, "=="), THETA, null)]
        way = {"central": self.direction, "lower_bound": "above", "upper_bound": "below"}.get(name)
        return ["reject, and conclude ", node(">" if way == "above" else "<" if way else "!=", THETA, null)]

    def plot(self) -> Drawing:
        """The density, with the sets and the null."""
        from pointnull_sym.bayes.credible.picture import picture

        return workers.run(picture, self.problem, self.central, self.hpd or [], timeout=self._timeout)


def _number(digits: str | None) -> Inline:
    return "?" if digits is None else Number(digits)


def _interval(low: str | None, high: str | None) -> list[Inline]:
    return ["[", _number(low), ", ", _number(high), "]"]
