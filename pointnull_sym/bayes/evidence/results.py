"""What `evidence` returns, and how it describes itself."""

from collections.abc import Iterator, Mapping
from typing import Any

from pointnull_sym import workers
from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.answers import Answer
from pointnull_sym.bayes.evidence.bounds import CLASSES, KEYS, PLACES, UNDER_PRIOR, located
from pointnull_sym.bayes.evidence.notes import notes
from pointnull_sym.bayes.evidence.p_values import fixed_centre
from pointnull_sym.bayes.evidence.question import HypothesisTest
from pointnull_sym.bayes.models.mixtures import Distribution
from pointnull_sym.bayes.models.parameter import LINE
from pointnull_sym.bayes.models.samples import Summary
from pointnull_sym.digits import with_digits
from pointnull_sym.formula.tree import Formula, all_of, fresh, node, sym
from pointnull_sym.render.blocks import Block, Calculation, Cell, Heading, Inline, Number, Table, Text
from pointnull_sym.render.results import Drawing, Result

_TITLES = {
    "all": "all",
    "symmetric": "symmetric",
    "unimodal": "unimodal symmetric",
    "normal": "normal",
    "calibration": "-e p log p calibration",
    "p_value": "Two-sided p-value",
    "infimum": "Infimum of the posterior (Theorem 3.1, corrected)",
    "diffuse_limit": "Limit under a diffuse prior, formula (3.2)",
    "interval_infimum": "Infimum for the interval hypothesis",
    "eps_star": "The eps at which the infimum equals the p-value",
    "bf01": "Bayes factor, null over alternative",
    "bf10": "Bayes factor, alternative over null",
    "posterior": "Posterior probability of the null",
}
_PRIORS = {
    "all": "all mass at ",
    "symmetric": "two points, null ± ",
    "unimodal": "uniform on null ± ",
    "normal": "normal about the null, sd ",
}
_ONE_SIDED = {
    "symmetric": ("symmetric, cut", "all mass at null {} "),
    "unimodal": ("decreasing", "uniform from the null to null {} "),
    "normal": ("half-normal", "half of a normal with sd "),
}


class Evidence(Result):
    """`result["bf01_unimodal"]`, or `result.bf01_unimodal`, is digits, a Formula where symbols are left, or None.

    `reasons` says why each None is so, and `undecided` lists those that may exist but could not be certified.
    """

    def __init__(
        self,
        question: HypothesisTest,
        answers: Mapping[str, Answer],
        timeout: float | None,
        data: Summary | None = None,
    ) -> None:
        self.question, self.answers, self.timeout, self.data = question, answers, timeout, data

    def __getitem__(self, key: str) -> Any:
        return with_digits(self.answers[key].value)

    def __getattr__(self, key: str) -> Any:
        if key not in self.__dict__.get("answers", ()):
            raise AttributeError(f"the evidence has no {key!r}")
        return self[key]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.answers})

    def __repr__(self) -> str:
        return f"Evidence({', '.join(f'{key}={self[key]!r}' for key in self.answers if self[key] is not None)})"

    @property
    def reasons(self) -> dict[str, str]:
        return {key: answer.reason for key, answer in self.answers.items() if answer.reason}

    @property
    def undecided(self) -> list[str]:
        """Without the priors that attain the bounds, which are only remarks on them."""
        wanted = [key for key in (*KEYS, "favours") if key in self.answers and key not in PLACES.values()]
        return [key for key in wanted if self.answers[key].undecided]

    @property
    def notes(self) -> list[str]:
        """Signs that the problem may not have been stated as it was meant, such as a df that does not suit n."""
        return notes(self.question, self.data is not None)

    @property
    def exit_code(self) -> int:
        return 3 if self.undecided else 0

    @property
    def favours(self) -> str | None:
        """Which way the Bayes factor under the given prior points: "null", "alternative" or "neither"."""
        return self._get("favours")  # type: ignore[no-any-return]

    @property
    def test(self) -> str:
        """Which was done: "z", "t", "one-sample t", "two-sample t", "chi-squared", "F", "model" or "likelihood"."""
        test, numbers = self.question.test, self.question.numbers
        if test == "t" and "n" in numbers:
            return "two-sample t" if "n2" in numbers else "one-sample t"
        general = "likelihood" if isinstance(self.question.model, Formula) else "model"
        return {"chi2": "chi-squared", "f": "F", "": general}.get(test, test)

    def plot(self) -> Drawing:
        """Figure 1 of Gómez-Villegas and Sanz, for this model."""
        from pointnull_sym.bayes.figure import figure

        timeout = min(6 * workers.check_timeout(self.timeout), workers.MAX_TIMEOUT)
        return workers.run(figure, self.question, timeout=timeout)

    def values(self) -> dict[str, Number]:
        digits = {key: self[key] for key in KEYS if isinstance(self._get(key), str)}
        return {key: Number(text) for key, text in digits.items() if "oo" not in text}

    def json(self) -> dict[str, Any]:
        terms = {key: self[key] for key in self.answers if isinstance(self[key], Formula)}
        data = {key: str(self[key]) if key in terms else self[key] for key in self.answers}
        data |= {"favours": self.favours} if "bf01" in self.answers else {}
        if terms:
            from pointnull_sym.render.maths import typeset

            data["latex"] = {key: typeset(formula) for key, formula in terms.items()}
        assumptions = [str(each) for each in self.question.assumptions]
        data |= {"test": self.test, "alternative": {0: "two-sided", 1: "greater", -1: "less"}[self.question.side]}
        data |= {"notes": self.notes} if self.notes else {}
        data |= {} if self.data is None else {"data": self.data.json()}
        return data | {"assumptions": assumptions, "reasons": self.reasons, "undecided": self.undecided}

    def blocks(self) -> list[Block]:
        bounds = [*self._fixed(), *self._tied()] if self.question.condition is None else []
        return [*self._opening(), *bounds, *self._under_prior()]

    def _get(self, key: str) -> Any:
        return self[key] if key in self.answers else None

    def _setting(self, *names: str) -> list[Inline]:
        pairs = ((sym("pi_0" if name == "pi0" else name), self.question.numbers.get(name)) for name in names)
        shown = [node("==", symbol, value) for symbol, value in pairs if value is not None and value != symbol]
        return [part for equation in shown for part in (", ", equation)]

    def _line(self, key: str, title: str = "") -> Iterator[Block]:
        if key not in self.answers:
            return
        (value, reason, undecided), label = self.answers[key], f"{title or _TITLES[key]}:"
        if isinstance(value, Formula):
            yield from (Text([], label), Calculation(value))
        elif isinstance(value, str):
            yield Text([Number(value)], label)
        elif undecided:
            yield Text([f"undecided, since {reason}."], label, "unsure")
        else:
            yield Text([f"none, since {reason}."], label)

    def _opening(self) -> Iterator[Block]:
        question, model = self.question, self.question.model
        null = node("==", sym("theta"), question.null) if question.condition is None else question.condition
        if self.data is not None:
            yield self.data.text()
        if model is None:
            yield Text([null, ". ", *self._test()], "Null:")
        elif isinstance(model, Formula):
            yield Text([null, ". The likelihood is ", model, "."], "Null:")
        elif self.data is not None:
            yield Text([null, ". The observations are independent, from ", model.formula, "."], "Null:")
        else:
            data: list[Inline] = [part for x in question.data[:8] for part in (", ", x)]
            more = f" and {len(question.data) - 8} more" if question.data[8:] else ""
            yield Text([null, ". Observed ", *data[1:], f"{more} from ", model.formula, "."], "Null:")
        if question.side:
            alternative = node(">" if question.side > 0 else "<", sym("theta"), question.null)
            yield Text([alternative, ". Each prior is cut to that side and rescaled."], "Alternative:")
        yield from (Text([note], "Note:", "unsure", 1) for note in self.notes)
        if question.assumptions:
            yield Text([all_of(question.assumptions)], "Assuming:")
        title = "One-sided p-value" if question.side else "Upper-tail p-value" if self._is_unsigned else ""
        if question.condition is None:
            yield from self._line("p_value", title)
        if self._get("p_value") is not None and isinstance(model, Distribution) and not located(question):
            centre = fixed_centre(model)
            statistic: list[Inline] = [] if centre is None else [" of the distance from ", centre]
            words = ["It is twice the smaller tail", *statistic, ", the observed value included, and at most 1."]
            if question.side:
                words = ["It is the alternative's tail", *statistic, ", the observed value included."]
            yield Text(words, indent=1)

    @property
    def _is_unsigned(self) -> bool:
        return self.question.test in ("chi2", "f")

    def _test(self) -> list[Inline]:
        numbers, theta = self.question.numbers, sym("theta")
        if self.question.test == "z":
            return ["A normal mean of known variance", *self._setting("z", "p", "t", "n", "sigma"), "."]
        if self.question.test == "t":
            setting = self._setting("df") if self.data and self.data.t else self._setting("t", "df", "n", "n2")
            return [f"A {self.test} test", *setting, ". Here ", theta, " is the standardised effect."]
        if self.question.test == "chi2":
            test: list[Inline] = ["A chi-squared test of ", numbers["chi2"], " on ", numbers["df"]]
        else:
            test = ["An F test of ", numbers["f"], " on ", numbers["df"], " and ", numbers["df2"]]
        return [*test, " degrees of freedom. Here ", theta, " is the noncentrality."]

    def _class(self, name: str) -> tuple[str, str]:
        """Its title, and the words before the number that picks out its least favourable prior."""
        if self._is_unsigned and name == "normal":
            return "normal (g-priors)", "g-prior with sqrt(g) = "
        if self.question.side and name in _ONE_SIDED:
            title, lead = _ONE_SIDED[name]
            return title, lead.format("+" if self.question.side > 0 else "-")
        return _TITLES[name], _PRIORS.get(name, "")

    def _fixed(self) -> Iterator[Block]:
        names = [each for each in (*CLASSES, "calibration") if {f"bf01_{each}", f"posterior_{each}"} & {*self.answers}]
        if len(names) > 1:  # those that are for other models need no mention
            absent = {key for key, answer in self.answers.items() if answer.value is None and not answer.undecided}
            always = CLASSES[:1] if self._is_unsigned else CLASSES[:3]
            names = [name for name in names if name in always or f"bf01_{name}" not in absent]
        if not names:
            return
        yield Heading("With the null's mass fixed", 2)
        direction = ". It is null over alternative, so below 1 it points against the null."
        yield Text(["The least Bayes factor over each class of priors", *self._setting("pi0"), direction])
        if any(isinstance(self._get(f"{kind}_{name}"), Formula) for name in names for kind in ("bf01", "posterior")):
            for name in names:
                if name == "calibration" and isinstance(self._get("bf01_calibration"), Formula):
                    p = fresh("p", [self["bf01_calibration"], *self.question.numbers.values()])
                    yield Text([p, " is the p-value."], "Calibration:")
                    yield Calculation(formulas.CALIBRATION.subs({"p": p}))
                else:
                    title = f"Over {self._class(name)[0]} priors" if name in CLASSES else "Calibration"
                    yield from self._line(f"bf01_{name}", title)
            yield from self._posterior_formula()
            return
        header = [Cell([title]) for title in ("Priors", "Bayes factor", "Posterior", "Least favourable prior")]
        rows = [
            [Cell([self._class(name)[0]]), *map(self._cell, (f"bf01_{name}", f"posterior_{name}")), self._prior(name)]
            for name in names
        ]
        yield Table(header, rows)

    def _posterior_formula(self) -> Iterator[Block]:
        yield Text(["for a Bayes factor ", sym("B"), ", it is"], f"{_TITLES['posterior']}:")
        yield Calculation(formulas.POSTERIOR.subs({"pi0": sym("pi_0")}))

    def _cell(self, key: str) -> Cell:
        value, reason, undecided = self.answers.get(key, Answer())
        if isinstance(value, str):
            return Cell([Number(value)])
        word = "undecided" if undecided else "none" if reason else ""
        return Cell([word], "unsure" if undecided else "", [reason] if reason else ())

    def _prior(self, name: str) -> Cell:
        key = PLACES.get(name, "")
        place, lead = self._get(key), self._class(name)[1]
        if place is None:
            reason = self.reasons.get(key) if self._get(f"bf01_{name}") is not None else None
            return Cell([], "", [reason] if reason else ())
        if isinstance(place, Formula):
            return Cell([lead, place])
        if "oo" in place:
            motion = f"the mass moves out to {place}" if name == "all" else "it spreads out"
            return Cell([f"approached as {motion}"])
        if place == "0" and name != "all":
            return Cell(["approached as it shrinks to the null"])
        return Cell([lead, Number(place)])

    def _tied(self) -> Iterator[Block]:
        keys = ["infimum", "diffuse_limit", "interval_infimum", "eps_star"]
        keys = keys if "eps" in self.question.numbers else ["eps_star"]
        is_apt = "eps" in self.question.numbers or not (self.question.side or self._is_unsigned)
        if not (is_apt and (keys := [key for key in keys if key in self.answers])):
            return
        yield Heading("With the null's mass tied to eps", 2)
        hint: list[Inline] = [" (the bounds need a value of eps)"] if self.question.support == LINE else []
        setting = self._setting("eps") if "eps" in self.question.numbers else hint
        yield Text(["Over unimodal symmetric priors, whose mass within eps of the null is the null's", *setting, "."])
        if len(keys) > 1 and len(shared := {self.answers[key] for key in keys}) == 1 and shared.pop().reason:
            yield from self._line(keys[0], "Bounds")
            return
        for key in keys:
            yield from self._line(key)
            if key == "infimum" and self._get("printed_holds") is not None:
                yield self._verdict_on_printed()
        if isinstance(self._get("infimum"), Formula) and not (located(self.question) or self.question.test):
            yield Text(["These hold if the likelihood is integrable, not negative, and positive at the null."])

    def _verdict_on_printed(self) -> Text:
        if self["printed_holds"]:
            return Text(["It is approached by ever wider uniform priors, so here formula (3.2) is right."], indent=1)
        words = (
            "formula (3.2), which Theorem 3.1 prints as the infimum, is too high here. The infimum is approached by a "
            "small weight on the least favourable uniform prior, with the rest on a very wide one."
        )
        return Text([words], "Note:", "unsure", 1)

    def _under_prior(self) -> Iterator[Block]:
        if (prior := self.question.prior) is None or not set(UNDER_PRIOR) & set(self.answers):
            return
        yield Heading("Under the given prior", 2)
        if isinstance(prior, Distribution):
            law: list[Inline] = [" is ", prior.formula]
        else:
            law = [" has the density ", prior, ", rescaled to have mass 1"]
        if self.question.condition is None:
            yield Text(["Under the alternative, ", sym("theta"), *law, *self._setting("pi0"), "."])
        else:
            odds = ". The factor is the posterior odds of the null over its prior odds."
            yield Text(["Over both hypotheses, ", sym("theta"), *law, *self._setting("pi0"), odds])
        yield from self._line("bf01" if "bf01" in self.answers else "bf10")
        if self.favours == "neither":
            yield Text(["The data favour neither hypothesis."], indent=1)
        elif self.favours:
            factor = self._get("bf01" if self.favours == "null" else "bf10")
            by: list[Inline] = [", by ", Number(factor), " to 1"] if factor else []
            yield Text([f"The data favour the {self.favours}", *by, "."], indent=1)
        elif "favours" in self.answers:
            yield from self._line("favours", "Its side of 1")
        if self._get("closed_form") is not None:
            yield from self._line("closed_form", "In closed form")
        symbolic = "bf01" in self.answers and any(isinstance(self._get(key), Formula) for key in UNDER_PRIOR)
        yield from self._posterior_formula() if symbolic else self._line("posterior")
