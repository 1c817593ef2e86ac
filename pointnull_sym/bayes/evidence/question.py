"""The testing problem as the user states it: read, checked, and turned into a likelihood in theta."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from flint import arb

from pointnull_sym.bayes import formulas
from pointnull_sym.bayes.models.mixtures import Distribution, fails
from pointnull_sym.bayes.models.parameter import LINE, THETA, narrowed, not_negative, on_other_symbols, tighter
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.models.samples import extremes, option_of, to_check
from pointnull_sym.bayes.models.sampling import likelihood_of, observed, parameter_conditions
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO, rational
from pointnull_sym.formula.conditions import between
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import OO, TRUE, Formula, all_of, infinity, node
from pointnull_sym.functions import JUMPING
from pointnull_sym.numeric.enclose import Truth, enclose, truth
from pointnull_sym.numeric.working_out import worked_out
from pointnull_sym.proof.order import compare

MAX_EXPONENT = 10_000
_RANGES = {"p": "0 < p <= 1", "n": "n > 0", "sigma": "sigma > 0", "eps": "eps > 0", "pi0": "0 < pi0 < 1"}
_RANGES |= {"n2": "n2 > 0", "df": "df > 0", "df2": "df2 > 0", "chi2": "chi2 >= 0", "f": "f >= 0"}
_SYMBOLS = {"t": {"t": "t", "df": "df"}, "chi2": {"y": "chi2", "d1": "df"}, "f": {"F": "f", "d1": "df", "d2": "df2"}}
_SIDES = {"two-sided": 0, "greater": 1, "less": -1}


class HypothesisTest(NamedTuple):
    """`model` is a distribution of each of the `data`, or a likelihood, or None where a test statistic is given."""

    model: Distribution | Formula | None
    data: Sequence[Formula]
    numbers: Mapping[str, Formula]  # the null, and each numeric argument that is given. An F test has df and df2
    prior: Distribution | Formula | None = None  # a formula is a density up to a constant
    support: tuple[Formula, Formula] = LINE
    given: tuple[Formula, ...] = ()
    side: int = 0  # 1 if the alternative is above the null, and -1 if it is below
    condition: Formula | None = None  # a null that is not a point. A statistic is then measured from 0
    prior_support: tuple[Formula, Formula] | None = None  # of a formula, where a statistic fixes the parameter's range

    @property
    def test(self) -> str:
        """It is "z", "t", "chi2" or "f"; or "" for a model or a likelihood."""
        if self.model is not None:
            return ""
        return next(name for name in ("chi2", "f", "t") if name in self.numbers) if "df" in self.numbers else "z"

    @property
    def is_noncentral(self) -> bool:
        """Whether the likelihood is that of a noncentral t, chi-squared or F distribution."""
        return self.test in ("t", "chi2", "f")

    def statistic(self) -> dict[str, Formula]:
        """The test's statistic and degrees of freedom, by their names in `formulas`."""
        if self.test == "z":
            return {"z": self.z}
        return {name: self.numbers[argument] for name, argument in _SYMBOLS[self.test].items()}

    @property
    def effective_size(self) -> Formula:
        """The square of the noncentrality of a z or t statistic, when theta is one unit from the null."""
        if self.test == "z":
            return template("n/sigma**2").subs(self.numbers)
        return formulas.EFFECTIVE_SIZE.subs(self.numbers) if "n2" in self.numbers else self.numbers["n"]

    @property
    def prior_range(self) -> tuple[Formula, Formula]:
        return self.prior_support or self.support

    @property
    def prior_ends(self) -> tuple[Formula, Formula]:
        """Of the least interval that holds the prior, as far as its statement shows."""
        return self.prior.support if isinstance(self.prior, Distribution) else self.prior_range

    def _on_side(self, ends: tuple[Formula, Formula]) -> tuple[Formula, Formula]:
        """The part of a range that the alternative reaches."""
        low, high = ends
        if self.side > 0:
            return tighter("Max", low, self.null), high
        return low, tighter("Min", high, self.null) if self.side else high

    @property
    def reached(self) -> tuple[Formula, Formula]:
        """The part of the parameter's range on which a prior may have mass, once it is cut."""
        return self.null if self.side > 0 else self.support[0], self.null if self.side < 0 else self.support[1]

    @property
    def lacks_sign(self) -> bool:
        """Whether all that is known is a two-sided p-value."""
        return "p" in self.numbers and not self.side

    @property
    def null(self) -> Formula:
        return self.numbers["null"]

    @property
    def z(self) -> Formula:
        """The statistic of a normal mean. A two-sided p-value gives only its size."""
        if "p" in self.numbers:
            return template({0: "-Phi_inv(p/2)", 1: "-Phi_inv(p)", -1: "Phi_inv(p)"}[self.side]).subs(self.numbers)
        return self.numbers["z" if "z" in self.numbers else "t"]

    @property
    def assumptions(self) -> tuple[Formula, ...]:
        """What the symbols are taken to satisfy."""
        found = [template(_RANGES[name]).subs(self.numbers) for name in _RANGES if name in self.numbers]
        if "p" in self.numbers and self.side:
            found.append(self.numbers["p"] < 1)
        if self.prior_support and not any(map(infinity, self.prior_support)):
            found.append(self.prior_support[0] < self.prior_support[1])
        low, high = self.support
        found += between(low, self.null, high)
        if isinstance(self.prior, Formula):
            found += _unchecked(self.prior, [self._on_side(self.prior_range)])
        if isinstance(self.prior, Distribution):
            found += self.prior.conditions()
        first, last = self.prior_ends
        if isinstance(self.prior, Distribution) or self.prior_support:
            found += [] if infinity(low) else [low <= first]
            found += [] if infinity(high) else [last <= high]
        if self.side and self.prior is not None:  # some of it must be left after the cut
            found += between(-OO, self.null, last) if self.side > 0 else between(first, self.null, OO)
        if isinstance(self.model, Distribution):
            at_null = [each.subs({"theta": self.null}) for each in self.model.conditions()]
            found += at_null + observed(self.model, self.data)
        elif self.model is not None:
            found += _unchecked(self.model, [self.support, self.reached, self._on_side(self.prior_ends)])
        return on_other_symbols([*self.given, *found])

    def likelihood(self) -> Formula:
        if self.model is None:
            return worked_out(template("phi(z - sqrt(n)/sigma*(theta - null))").subs({**self.numbers, "z": self.z}))
        if isinstance(self.model, Formula):
            return self.model
        # An observation may rule some values of theta out. There the likelihood is 0, but a prior may still have mass.
        needs = [each for each in observed(self.model, extremes(self.data)) if "theta" in each.symbols]
        # The range is known only up to single points, and at a jump a parameter may be invalid at just one.
        needs += [each for each in parameter_conditions(self.model) if JUMPING & {part.op for part in each.walk()}]
        f = likelihood_of(self.model, self.data)
        return node("Piecewise", f, all_of(needs), 0, TRUE) if needs else f

    def checked(self) -> "HypothesisTest":
        """The same, with the parameter's range narrowed to what the model allows. It may be slow: use a worker."""
        for name, value in self.numbers.items():
            with blaming(f"`{name.replace('df2', 'df')}`"):
                _check_number(name, value)
        if "p" in self.numbers and self.side and fails(self.numbers["p"] < 1):
            raise InputError("`p`: a one-sided p-value must be below 1")
        for condition in self.given:
            if not condition.symbols and truth(condition, {}, 4096) in (Truth.FALSE, Truth.UNDEFINED):
                raise InputError(f"`given`: {condition!s} does not hold")
        if self.condition is not None and (others := sorted(self.condition.symbols - {"theta"})):
            raise InputError(f"`null`: a condition may hold no symbol but theta, so give {others[0]} a value with `at`")
        if self.prior_support:
            _check_range(*self.prior_support)
        if self.model is None and (self.prior is None or self.support == LINE):
            return self
        support = self.support
        if isinstance(self.model, Distribution):
            with blaming(option_of(self.data)):
                for x in to_check(self.data):
                    _check_number("x", x)
                observed(self.model, self.data)
            support = narrowed(LINE, support, parameter_conditions(self.model))
            if self.condition is None:
                with blaming("`null`"):
                    self.model.at(self.null)
        _check_range(*support)
        allowed = f"theta runs from {support[0]!s} to {support[1]!s}"
        first, last = self._replace(support=support).prior_ends
        if _above(support[0], first) or _above(last, support[1]):
            raise InputError(f"`prior`: {self.prior} has mass outside the parameter's range: {allowed}")
        if self.condition is not None:
            return self._replace(support=support)
        if _above(support[0], self.null) or _above(self.null, support[1]):
            raise InputError(f"`null` is {self.null!s}, but {allowed}")
        if self.side and _same(self.null, support[1] if self.side > 0 else support[0]):
            raise InputError(f"`alternative`: no value lies on that side of the null, since {allowed}")
        if isinstance(self.model, Formula) and not (height := self.model.subs({"theta": self.null})).symbols:
            with blaming("`likelihood`"):
                if compare(height, ZERO) < 0:
                    raise InputError("it is negative at the null")
        return self._replace(support=support)


def _unchecked(term: Formula, ranges: Sequence[tuple[Formula, Formula]]) -> list[Formula]:
    """That it is not negative, on the first of these nested ranges where symbols keep that from being checked."""
    for low, high in ranges:
        if term.symbols - {"theta"} or low.symbols or high.symbols:
            return not_negative(term, low, high)
    return []


def _check_range(low: Formula, high: Formula) -> None:
    if _above(low, high) or _same(low, high):
        raise InputError(f"`support` is empty: it runs from {low!s} to {high!s}")


def _same(left: Formula, right: Formula) -> bool:
    return left == right or not (left.symbols or right.symbols or compare(left, right))


def _above(left: Formula, right: Formula) -> bool:
    if infinity(left) or infinity(right):
        return infinity(left) > infinity(right)
    return not (left.symbols or right.symbols) and compare(left, right) > 0


@lru_cache(maxsize=256)
def _check_number(name: str, value: Formula) -> None:
    if infinity(value) or "theta" in value.symbols:
        raise InputError(f"it must be finite and free of theta, not {value!s}")
    if value.symbols:
        return
    if rational(value) is None and not abs(enclose(value, {}, 256)) < arb(10) ** MAX_EXPONENT:
        raise InputError(f"it must be a number below the limit of 1e{MAX_EXPONENT}")
    if name in _RANGES and fails(template(_RANGES[name]).subs({name: value})):
        raise InputError(f"it must satisfy {_RANGES[name]}, but is {value!s}")


def read_question(sources: Mapping[str, Any], given: Iterable[Any], reader: ArgumentReader) -> HypothesisTest:
    """`sources` holds each argument of `evidence` that states the problem and is not None."""
    form = _form(sources)
    names = [name for name in ("z", "t", *_RANGES) if name in sources and (name, form) != ("df", "f")]
    numbers = {name: reader.term(name, sources[name]) for name in names}
    null = reader.null(sources["null"]) if "null" in sources else ZERO
    numbers["null"], condition = (ZERO, null) if null.is_statement else (null, None)
    side = _side(sources.get("alternative", "two-sided"))
    if condition is None:
        numbers.setdefault("pi0", template("0.5"))
    elif "prior" not in sources:
        raise InputError("a `null` that is a condition needs a `prior`, which it divides between the hypotheses")
    elif side or "eps" in sources:
        raise InputError(f"`{'alternative' if side else 'eps'}` needs a `null` that is a point, not a condition")
    if "df" in sources and worked_out(numbers["null"]) != ZERO:
        raise InputError(f"`null`: the `{form}` statistic tests theta == 0, so give 0 or a condition on theta")
    data = reader.observations(sources["x"]) if "x" in sources else ()
    model: Distribution | Formula | None = None
    if form == "f":
        numbers["df"], numbers["df2"] = reader.pair("df", sources["df"], "two values for an F test, such as 3,20")
    elif form in ("z", "t", "p", "chi2"):
        numbers = numbers if "df" in sources else {"sigma": ONE, **numbers}
    elif "model" in sources:
        model = reader.distribution(sources["model"])
    else:
        model = reader.term("likelihood", sources["likelihood"])
        if data and (len(data) > 1 or "x" not in model.symbols or "theta" in data[0].symbols):
            raise InputError("`x` goes with `likelihood` only as the one value of a symbol x in it")
        model, data = model.subs(dict(zip("x", data, strict=False))), ()
    if model is not None and "theta" not in model.symbols:
        raise InputError(f"the parameter must be named theta, but {model!s} does not hold it")
    prior = _prior(sources["prior"], reader) if "prior" in sources else None
    support, prior_support = reader.support(sources.get("support")), None
    if model is None:
        if "support" in sources and not isinstance(prior, Formula):
            raise InputError(f"`support` does not go with `{form}`, except as the range of a `prior` that is a formula")
        prior_support = support if "support" in sources else None
        support = (ZERO, OO) if form in ("chi2", "f") else LINE
    with blaming("`given`"):
        conditions = tuple(map(reader.placed, _assumptions(list(given), reader.latex)))
        if any("theta" in each.symbols for each in conditions):
            raise InputError("it is for the other symbols; give the range of theta with `support`")
    reader.check_used(name for name in ("null", "sigma", "n2", "pi0", "pi_0") if name not in sources)
    return HypothesisTest(model, data, numbers, prior, support, conditions, side, condition, prior_support)


def _assumptions(given: list[Any], latex: bool) -> tuple[Formula, ...]:
    if not given:
        return ()
    from pointnull_sym.proof.claims import read_under  # most questions have none, and the prover is slow to load

    return read_under([], given, latex=latex)[1]


def _side(alternative: Any) -> int:
    """R writes two.sided."""
    if (side := _SIDES.get(str(alternative).replace(".", "-"))) is None:
        raise InputError(f"`alternative` must be two-sided, greater or less, not {alternative!r}")
    return side


def _prior(source: Any, reader: ArgumentReader) -> Distribution | Formula:
    with blaming("`prior`"):
        prior = reader.distribution_or_term(source, points=True)
        if isinstance(prior, Distribution):
            if prior.discrete or THETA.value in prior.symbols:
                raise InputError(f"{prior} must be continuous or a Point, with parameters that are free of theta")
        elif "theta" not in prior.symbols and prior != ONE:  # such as a scale, or a name without its brackets
            raise InputError(
                f"{str(prior)[:60]!r} names no distribution, such as Cauchy(0, 0.707), and is no formula in theta"
            )
    return prior


def _form(sources: Mapping[str, Any]) -> str:
    """The argument that states the problem, once those beside it have been checked to suit it."""
    if "t" in sources and ("sigma" in sources) == ("df" in sources):
        raise InputError(
            "`t` needs either `sigma`, if the standard deviation is known, or `df`, if it was estimated; "
            "for a z statistic use `z`"
        )
    if {"p", "df"} <= sources.keys():
        raise InputError(
            "`p` is read as a z test's, and does not go with `df`. Give the statistic, as a formula if need be: "
            "for a t test, `t` may be quantile(StudentT(19, 0, 1), 1 - 0.05/2)"
        )
    sized = ("n",) if sources.keys() & {"eps", "prior", "n2"} else ()
    forms = {  # each with the arguments that it needs, and those that it excludes
        "z": (sized, ("x", "df", "n2")),
        "p": (sized, ("x", "n2")),
        "t": (sized, ("x",)) if "df" in sources else (("n",), ("x", "n2")),
        "chi2": (("df",), ("x", "n", "n2", "sigma", "eps")),
        "f": (("df",), ("x", "n", "n2", "sigma", "eps")),
        "model": (("x", "null"), ("n", "n2", "sigma", "df")),
        "likelihood": (("null",), ("n", "n2", "sigma", "df")),
    }
    chosen = [name for name in forms if name in sources]
    if len(chosen) != 1:
        raise InputError(
            "state the problem in one way: by `z`, `p`, `t`, `chi2` or `f`, by a model with `x`, or by `likelihood`"
        )
    name, (needed, excluded) = chosen[0], forms[chosen[0]]
    form = "a model" if name == "model" else f"`{name}`"
    if extra := [each for each in excluded if each in sources]:
        raise InputError(f"`{extra[0]}` does not go with {form}")
    if missing := [each for each in needed if each not in sources]:
        why = " for `eps` or `prior`" if needed is sized and "n2" not in sources else ""
        raise InputError(f"{form} needs `{missing[0]}`{why}")
    if name in ("chi2", "f") and _side(sources.get("alternative", "two-sided")):
        raise InputError(f"`alternative` does not go with {form}, which has no sign")
    return name
