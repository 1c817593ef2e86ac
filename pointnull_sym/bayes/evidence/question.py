"""The testing problem as the user states it: read, checked, and turned into a likelihood in theta."""

from collections.abc import Iterable, Mapping
from functools import cmp_to_key, lru_cache
from typing import Any, NamedTuple

from flint import arb

from pointnull_sym.bayes.models.mixtures import Distribution, fails
from pointnull_sym.bayes.models.parameter import LINE, THETA, narrowed, not_negative, on_other_symbols
from pointnull_sym.bayes.models.reader import Reader
from pointnull_sym.bayes.models.sampling import likelihood_of, observed, parameter_conditions
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO, rational
from pointnull_sym.formula.conditions import between
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.reader import read_statement
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import TRUE, Formula, all_of, infinity, node
from pointnull_sym.numeric.enclose import Truth, enclose, truth
from pointnull_sym.numeric.tidying import tidied
from pointnull_sym.proof.order import compare

MAX_EXPONENT = 10_000
_JUMPING = {"Piecewise", "sign", "Heaviside", "floor", "ceiling"}
_RANGES = {"p": "0 < p <= 1", "n": "n > 0", "sigma": "sigma > 0", "eps": "eps > 0", "pi0": "0 < pi0 < 1"}


class Question(NamedTuple):
    """`model` is a distribution of each of the `data`, or a likelihood, or None for a normal mean."""

    model: Distribution | Formula | None
    data: tuple[Formula, ...]
    numbers: Mapping[str, Formula]  # null and pi0; and eps, n, sigma and one of z, t and p where they are given
    prior: Distribution | None = None
    support: tuple[Formula, Formula] = LINE
    given: tuple[Formula, ...] = ()

    @property
    def null(self) -> Formula:
        return self.numbers["null"]

    @property
    def z(self) -> Formula:
        """The statistic of a normal mean. A p-value gives only its size."""
        if "p" in self.numbers:
            return template("-Phi_inv(p/2)").subs(self.numbers)
        return self.numbers["z" if "z" in self.numbers else "t"]

    @property
    def assumptions(self) -> tuple[Formula, ...]:
        """What the symbols are taken to satisfy."""
        found = [template(_RANGES[name]).subs(self.numbers) for name in _RANGES if name in self.numbers]
        low, high = self.support
        found += between(low, self.null, high)
        if self.prior:
            first, last = self.prior.support
            found += self.prior.conditions()
            found += [] if infinity(low) else [low <= first]
            found += [] if infinity(high) else [last <= high]
        if isinstance(self.model, Distribution):
            at_null = [each.subs({"theta": self.null}) for each in self.model.conditions()]
            found += at_null + observed(self.model, self.data)
        elif self.model is not None and (self.model.symbols != {"theta"} or low.symbols or high.symbols):
            found += not_negative(self.model, low, high)
        return on_other_symbols([*self.given, *found])

    def likelihood(self) -> Formula:
        if self.model is None:
            return tidied(template("phi(z - sqrt(n)/sigma*(theta - null))").subs({**self.numbers, "z": self.z}))
        if isinstance(self.model, Formula):
            return self.model
        # An observation may rule some values of theta out. There the likelihood is 0, but a prior may still have mass.
        data = self.data
        if not any(x.symbols for x in data):
            data = min(data, key=cmp_to_key(compare)), max(data, key=cmp_to_key(compare))
        needs = [each for each in observed(self.model, data) if "theta" in each.symbols]
        # The range is known only up to single points, and at a jump a parameter may be invalid at just one.
        needs += [each for each in parameter_conditions(self.model) if _JUMPING & {part.op for part in each.walk()}]
        f = likelihood_of(self.model, self.data)
        return node("Piecewise", f, all_of(needs), 0, TRUE) if needs else f

    def checked(self) -> "Question":
        """The same, with the parameter's range narrowed to what the model allows. It may be slow: use a worker."""
        for name, value in self.numbers.items():
            with blaming(f"`{name}`"):
                _check_number(name, value)
        for condition in self.given:
            if not condition.symbols and truth(condition, {}, 4096) in (Truth.FALSE, Truth.UNDEFINED):
                raise InputError(f"`given`: {condition!s} does not hold")
        if self.model is None and self.prior is None:
            return self
        support = self.support
        if isinstance(self.model, Distribution):
            with blaming("`x`"):
                for x in dict.fromkeys(self.data):
                    _check_number("x", x)
                observed(self.model, self.data)
            support = narrowed(LINE, support, parameter_conditions(self.model))
            with blaming("`null`"):
                self.model.at(self.null)
        if _above(support[0], support[1]) or support[0] == support[1]:
            raise InputError(f"`support` is empty: it runs from {support[0]!s} to {support[1]!s}")
        allowed = f"theta runs from {support[0]!s} to {support[1]!s}"
        if _above(support[0], self.null) or _above(self.null, support[1]):
            raise InputError(f"`null` is {self.null!s}, but {allowed}")
        if self.prior and (_above(support[0], self.prior.support[0]) or _above(self.prior.support[1], support[1])):
            raise InputError(f"`prior`: {self.prior} has mass outside the parameter's range: {allowed}")
        if isinstance(self.model, Formula) and not (height := self.model.subs({"theta": self.null})).symbols:
            with blaming("`likelihood`"):
                if compare(height, ZERO) < 0:
                    raise InputError("it is negative at the null")
        return self._replace(support=support)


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


def read_question(sources: Mapping[str, Any], given: Iterable[Any], reader: Reader) -> Question:
    """`sources` holds each argument of `evidence` that states the problem and is not None."""
    _check_form(sources)
    numbers = {name: reader.term(name, sources[name]) for name in ("z", "t", "null", *_RANGES) if name in sources}
    data = reader.terms("x", sources["x"]) if "x" in sources else ()
    model: Distribution | Formula | None = None
    if sources.keys() & {"z", "t", "p"}:
        numbers = {"sigma": ONE, "null": ZERO, **numbers}
    elif "model" in sources:
        model = reader.distribution(sources["model"])
    else:
        model = reader.term("likelihood", sources["likelihood"])
        if data and (len(data) > 1 or "x" not in model.symbols or "theta" in data[0].symbols):
            raise InputError("`x` goes with `likelihood` only as the one value of a symbol x in it")
        model, data = model.subs(dict(zip("x", data, strict=False))), ()
    if model is not None and "theta" not in model.symbols:
        raise InputError(f"the parameter must be named theta, but {model!s} does not hold it")
    prior = None
    if "prior" in sources:
        with blaming("`prior`"):
            prior = reader.distribution(sources["prior"])
            if prior.discrete or THETA.value in prior.symbols:
                raise InputError(f"{prior} must be a continuous distribution whose parameters are free of theta")
    with blaming("`given`"):
        conditions = tuple(read_statement(each, latex=reader.latex).subs(reader.at) for each in given)
        if any("theta" in each.symbols for each in conditions):
            raise InputError("it is for the other symbols; give the range of theta with `support`")
    return Question(model, data, numbers, prior, reader.support(sources.get("support")), conditions)


def _check_form(sources: Mapping[str, Any]) -> None:
    if "df" in sources:
        raise InputError("`df` asks for a t test, which is not available yet; for a known variance use `z`")
    if "t" in sources and "sigma" not in sources:
        raise InputError(
            "`t` needs `sigma`, if the standard deviation is known, or `df`, if it was estimated; "
            "for a z statistic use `z`"
        )
    sized = ("n",) if sources.keys() & {"eps", "prior"} else ()
    forms = {  # each with the arguments that it needs, and those that it excludes
        "z": (sized, ("x", "support")),
        "p": (sized, ("x", "support")),
        "t": (("n",), ("x", "support")),
        "model": (("x", "null"), ("n", "sigma")),
        "likelihood": (("null",), ("n", "sigma")),
    }
    chosen = [name for name in forms if name in sources]
    if len(chosen) != 1:
        raise InputError("state the problem in one way: by `z`, `p` or `t`, by a model with `x`, or by `likelihood`")
    form, (needed, excluded) = "a model" if chosen == ["model"] else f"`{chosen[0]}`", forms[chosen[0]]
    if missing := [name for name in needed if name not in sources]:
        raise InputError(f"{form} needs `{missing[0]}`" + (" for `eps` or `prior`" if chosen[0] in "zp" else ""))
    if extra := [name for name in excluded if name in sources]:
        raise InputError(f"`{extra[0]}` does not go with {form}")
