"""The testing problem as the user states it: read, checked, and turned into a likelihood in theta."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from flint import arb

from pointnull_sym.bayes.models.distributions import Distribution
from pointnull_sym.bayes.models.reader import Reader
from pointnull_sym.bayes.models.sampling import likelihood_of, observed, parameter_conditions
from pointnull_sym.bayes.models.terms import LINE, THETA, tidied
from pointnull_sym.bayes.shapes.ranges import narrowed
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import ONE, ZERO, derivative, rational
from pointnull_sym.formula.inputs import blaming
from pointnull_sym.formula.reader import read_statement, template
from pointnull_sym.formula.tree import Formula, conjuncts, infinity, node
from pointnull_sym.numeric.enclose import enclose
from pointnull_sym.proof.order import compare

MAX_EXPONENT = 10_000
_RANGES = {"n": "n > 0", "sigma": "sigma > 0", "eps": "eps > 0", "pi0": "0 < pi0 < 1"}


class Question(NamedTuple):
    """`model` is a distribution of each of the `data`, or a likelihood, or None for a normal mean with t, n, sigma."""

    model: Distribution | Formula | None
    data: tuple[Formula, ...]
    numbers: Mapping[str, Formula]  # null and pi0; and eps, t, n and sigma where they are given
    prior: Distribution | None = None
    support: tuple[Formula, Formula] = LINE
    given: tuple[Formula, ...] = ()

    @property
    def null(self) -> Formula:
        return self.numbers["null"]

    @property
    def assumptions(self) -> tuple[Formula, ...]:
        """What the symbols are taken to satisfy."""
        found = [template(_RANGES[name]).subs(self.numbers) for name in _RANGES if name in self.numbers]
        if self.null.symbols:
            first, last = self.support
            found += [first < self.null] * (not infinity(first)) + [self.null < last] * (not infinity(last))
        found += self.prior.conditions if self.prior else []
        if isinstance(self.model, Distribution):
            found += self.model.conditions + observed(self.model, self.data)
        parts = (part for each in (*self.given, *found) for part in conjuncts(each))
        return tuple(dict.fromkeys(part for part in parts if part.symbols and "theta" not in part.symbols))

    def likelihood(self) -> Formula:
        model = self.model
        if model is None:
            return tidied(template("phi(t - sqrt(n)/sigma*(theta - null))").subs(self.numbers))
        if isinstance(model, Formula):
            return model
        if not any("theta" in end.symbols for part in model.components for end in part.support):
            # Counts such as 10**9 are worked out first, so that a power of 0 is seen and dropped.
            parts = (part._replace(arguments=tuple(map(tidied, part.arguments))) for part in model.components)
            return likelihood_of(Distribution(tuple(parts)), list(map(tidied, self.data)))
        # An observation rules some values of theta out. There the likelihood is 0, but a prior may still have mass.
        sums = [
            node(
                "add",
                ZERO,
                *(each.weight * each.extended(each.family.density, x, ZERO, ZERO) for each in model.components),
            )
            for x in self.data
        ]
        return tidied(_cancelled(node("mul", ONE, *sums)))

    def checked(self) -> "Question":
        """The same, with the parameter's range narrowed to what the model allows. It may be slow: use a worker."""
        for name, value in self.numbers.items():
            with blaming(f"--{name}"):
                _check_number(name, value)
        if self.model is None and self.prior is None:
            return self
        support = self.support
        if isinstance(self.model, Distribution):
            with blaming("--x"):
                for x in dict.fromkeys(self.data):
                    _check_number("x", x)
                observed(self.model, self.data)
            support = narrowed(LINE, support, parameter_conditions(self.model))
            with blaming("--null"):
                self.model.subs({"theta": self.null})
        if _above(support[0], support[1]) or support[0] == support[1]:
            raise InputError(f"--support is empty: it runs from {support[0]!s} to {support[1]!s}")
        allowed = f"theta runs from {support[0]!s} to {support[1]!s}"
        if _above(support[0], self.null) or _above(self.null, support[1]):
            raise InputError(f"--null is {self.null!s}, but {allowed}")
        if self.prior and (_above(support[0], self.prior.support[0]) or _above(self.prior.support[1], support[1])):
            raise InputError(f"--prior: {self.prior} has mass outside the parameter's range: {allowed}")
        if isinstance(self.model, Formula) and not (height := self.model.subs({"theta": self.null})).symbols:
            with blaming("--likelihood"):
                if compare(height, ZERO) < 0:
                    raise InputError("it is negative at the null")
        return self._replace(support=support)


def _cancelled(term: Formula) -> Formula:
    """Without theta in a sum from which it cancels, such as the width of Uniform(theta - 1, theta + 1)."""
    linear = term.op == "add" and all(part.op in ("add", "neg", "mul", "num", "sym") for part in term.walk())
    return term.subs({"theta": 0}) if linear and tidied(derivative(term, "theta")) == ZERO else term.map(_cancelled)


def _above(left: Formula, right: Formula) -> bool:
    return not (left.symbols or right.symbols) and compare(left, right) > 0


def _check_number(name: str, value: Formula) -> None:
    if infinity(value) or "theta" in value.symbols:
        raise InputError(f"it must be finite and free of theta, not {value!s}")
    if value.symbols:
        return
    exact = rational(value)
    if exact is None and not abs(enclose(value, {}, 256)) < arb(10) ** MAX_EXPONENT:
        raise InputError(f"it must be a number below the limit of 1e{MAX_EXPONENT}")
    if name in _RANGES:
        positive = compare(value, ZERO) > 0 if exact is None else exact > 0
        if not positive or (name == "pi0" and (compare(value, ONE) >= 0 if exact is None else exact >= 1)):
            raise InputError(f"it must satisfy {_RANGES[name]}, but is {value!s}")


def read_question(sources: Mapping[str, Any], given: Iterable[Any], reader: Reader) -> Question:
    """`sources` holds each argument of `evidence` that states the problem and is not None."""
    _check_form(sources)
    numbers = {name: reader.term(name, sources[name]) for name in ("t", "null", *_RANGES) if name in sources}
    data = reader.terms("x", sources["x"]) if "x" in sources else ()
    model: Distribution | Formula | None = None
    if "t" in sources:
        numbers = {"sigma": ONE, "null": ZERO, **numbers}
    elif "model" in sources:
        model = reader.distribution(sources["model"])
    else:
        model = reader.term("likelihood", sources["likelihood"])
        if data and (len(data) > 1 or "x" not in model.symbols):
            raise InputError("--x goes with --likelihood only as the one value of a symbol x in it")
        model, data = model.subs(dict(zip("x", data, strict=False))), ()
    if model is not None and "theta" not in model.symbols:
        raise InputError(f"the parameter must be named theta, but {model!s} does not hold it")
    prior = None
    if "prior" in sources:
        with blaming("--prior"):
            prior = reader.distribution(sources["prior"])
            if prior.discrete or THETA.value in prior.symbols:
                raise InputError(f"{prior} must be a continuous distribution whose parameters are free of theta")
    with blaming("--given"):
        conditions = tuple(read_statement(each, latex=reader.latex).subs(reader.at) for each in given)
    return Question(model, data, numbers, prior, reader.support(sources.get("support")), conditions)


def _check_form(sources: Mapping[str, Any]) -> None:
    forms = {
        "t": ("--t", ("n",), ("x", "support")),
        "model": ("a MODEL", ("x", "null"), ("n", "sigma")),
        "likelihood": ("--likelihood", ("null",), ("n", "sigma")),
    }
    chosen = [forms[name] for name in forms if name in sources]
    if len(chosen) != 1:
        raise InputError(
            "state the problem in one way: --t T --n N, or MODEL --x X --null V, or --likelihood F --null V"
        )
    form, needed, excluded = chosen[0]
    if missing := [name for name in needed if name not in sources]:
        raise InputError(f"{form} needs --{missing[0]}")
    if extra := [name for name in excluded if name in sources]:
        raise InputError(f"--{extra[0]} does not go with {form}")
