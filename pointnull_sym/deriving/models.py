"""A Bayesian model, as the likelihood and the prior of one parameter."""

from collections.abc import Set
from typing import NamedTuple

from pointnull_sym.deriving.conditions import follows, needed
from pointnull_sym.errors import InputError
from pointnull_sym.formula import densities
from pointnull_sym.formula.data import is_entry, is_finite_run
from pointnull_sym.formula.draws import in_support
from pointnull_sym.formula.moments import has_probability
from pointnull_sym.formula.operators import MODELS, stem_of
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, fresh, infinity, node, num, sym
from pointnull_sym.kernel.proofs import Given, extended
from pointnull_sym.language.probability.model import Model, ancestors, check_extent, is_parameter, model_of, random_in

SIZES = ("n", "N", "m", "M")  # unless it is stated, the number of observations is the first that is not in use


class DensityFactor(NamedTuple):
    """The density of one variable, or of each entry of a sample."""

    law: Formula
    point: Formula
    ranges: tuple[tuple[Formula, Formula], ...] = ()  # each index, with its last value

    def over_sample(self, term: Formula, op: str = "Product") -> Formula:
        for index, last in reversed(self.ranges):
            term = node(op, term, index, 1, last)
        return term


class Bayesian:
    """`observed` has names, such as x for the sample x[i], and equations such as X == 3.

    A sample whose size is not stated gets none of the names in `taken` for it.
    """

    def __init__(self, parameter: Formula, observed: Given, given: Given, taken: Given = ()) -> None:
        self.parameter, self.observed = parameter, observed
        self.source = all_of(given)
        statements = [each for each in given if each.op in MODELS]
        model = model_of(statements, [])
        prior = model[parameter.value].law if parameter.op == "sym" and parameter.value in model else None
        if prior is None:
            raise InputError(f"{parameter!s} has no prior: add one to `given`, as in {parameter!s} ~ Normal(0, 1)")
        self.values = self._known(model)
        self._sizes: dict[Formula, Formula] = {}  # by index, where none is stated
        self._laws = all_of(statements)
        indices = {index for each in model.values() for index in each.head.args}
        in_use = (size for index in indices for size in self._stated_sizes(index, self._alike(index)))
        self._taken = [self._laws, *observed, *in_use, *taken]
        self.prior = DensityFactor(self._fixed(prior, model), parameter)
        self.likelihood = self._likelihood(model)
        self._ranges = [pair for factor in self.likelihood for pair in factor.ranges]
        for index, size in self._ranges:
            check_extent(index, size, given)
            self._check_runs(index, size)
        self._check_entries(model)
        self.support = densities.support(self.prior.law)
        self.inside = conjuncts(in_support(self.prior.law, parameter))
        stated = tuple(each.subs(self.values) for each in given if each.op not in MODELS)
        self._check_others(model, stated)
        self.added = self._implied(model, tuple(each for each in stated if parameter.value not in each.symbols))
        self.given = extended(tuple(each for each in stated if parameter.value not in each.symbols), *self.added)
        for each in stated:
            if parameter.value in each.symbols and not follows((*self.given, *self.inside), each):
                raise InputError(f"{each!s} does not follow from the prior; to restrict a prior, use Truncated")

    @property
    def factors(self) -> list[DensityFactor]:
        return [*self.likelihood, self.prior]

    @property
    def joint(self) -> Formula:
        return node("mul", *(each.over_sample(node("pdf", each.law, each.point)) for each in self.factors))

    def _known(self, model: Model) -> dict[str, Formula]:
        """The value of each name after the bar. A sample is known by the name of its entries, such as "x[]"."""
        values: dict[str, Formula] = {}
        for condition in self.observed:
            name, value = condition.args if condition.op == "==" else (condition, condition)
            samples = [
                each for each in model if name.op == "sym" and each != name.value and stem_of(each) == name.value
            ]
            is_sample = is_entry(name) and name == value and name.value in model and model[name.value].head == name
            if name.op != "sym" and not is_sample:
                raise InputError(f"after the bar come names such as x, or values such as X == 3, and not {condition!s}")
            if name == self.parameter or self.parameter.value in value.symbols:
                raise InputError(f"{self.parameter!s} stands on both sides of the bar")
            if samples and name != value:
                raise InputError(f"{name!s} is a sample; give its entries with `at`")
            mentioned = any(name.value in each.law.symbols for each in model.values() if each.law is not None)
            stems = {stem_of(part.value) for part in self.source.walk() if is_entry(part)}
            if not (samples or name.value in model or mentioned or name.value in stems):
                raise InputError(f"{name!s} stands in no distribution: add its own to `given`, as in {name!s}[i] ~ ...")
            if any(each.op == "==" and each.args[0] in value.walk() for each in self.observed if name != value):
                raise InputError(f"{value!s} holds a name that is itself given a value; write that value in its place")
            if name != value and random_in(value, model):
                raise InputError(f"{name!s} can be given a value, and {value!s} is random")
            if values.setdefault(samples[0] if samples else name.value, value) != value:
                raise InputError(f"{name!s} is conditioned on twice")
        return values

    def _check_others(self, model: Model, stated: Given) -> None:
        """Nothing outside the likelihood may tell of the parameter."""
        above = ancestors(self.parameter.value, model)
        telling = {each for name in model if name in self.values for each in (name, *ancestors(name, model))}
        for name in (each for each in model if each in telling - above and model[each].law is None):
            if not (model[name].is_listed and model[self.parameter.value].is_listed):
                raise InputError(
                    f"{model[name].head!s} may depend on {self.parameter!s}; "
                    "name its law with ~, or list both in one Independent(...)"
                )
            if not is_parameter(name, model):  # as X - theta does, though it is independent of theta
                raise InputError(f"{model[name].head!s} may depend on the data; name its law with ~, or leave it out")
        for each in stated:
            if has_probability(each):
                raise InputError(f"a posterior follows from the laws alone, so {each!s} cannot be assumed")
            for other in random_in(each, model):
                if other != self.parameter and other.value not in self.values:
                    raise InputError(f"{each!s} is about {other!s}, which is random and is not observed")

    def _fixed(self, law: Formula, model: Model) -> Formula:
        """The law, at the values of its other random parameters."""
        if law.value == "Point":
            raise InputError(f"{law!s} has no density")
        for name in random_in(law, model):
            if name != self.parameter and name.value not in self.values:
                listed = stem_of(name.value) or name.value
                raise InputError(
                    f"{name!s} is random too. It cannot be integrated out; to hold it fixed, put {listed} after the bar"
                )
        return law.subs(self.values)

    def _likelihood(self, model: Model) -> list[DensityFactor]:
        factors, name = [], self.parameter.value
        for variable in model.values():
            head, law = variable.head, variable.law
            if head.value not in self.values or name not in ancestors(head.value, model):
                continue
            assert law is not None
            fixed = self._fixed(law, model)
            if name in variable.parents:
                ranges = tuple((index, self._size(head, index)) for index in head.args)
                factors.append(DensityFactor(fixed, head if ranges else self.values[head.value], ranges))
        if not factors:
            raise InputError(f"nothing after the bar has a distribution that depends on {name}")
        return factors

    def _check_entries(self, model: Model) -> None:
        """An entry beyond those observed, as x[i + 1] is at i == n, would tell of the parameter too."""
        below = {name: model[name].head for name in model if self.parameter.value in ancestors(name, model)}

        def check(head: Formula, part: Formula, lasts: dict[Formula, Formula]) -> None:
            if is_finite_run(part) and part.low == num(1):
                lasts = lasts | {part.variable: part.high}
            if is_entry(part) and (whole := below.get(part.value)) is not None:
                for place, index in zip(part.args, whole.args, strict=True):
                    if lasts.get(place, place) not in (num(1), self._size(whole, index)):
                        raise InputError(
                            f"{head!s} depends on {part!s}, which may lie beyond the observed {whole!s}; "
                            "number both by the same index"
                        )
            for arg in part.args:
                check(head, arg, lasts)

        for name, head in below.items():
            if name in self.values and (law := model[name].law) is not None:
                check(head, law, {index: self._size(head, index) for index in head.args})

    def _stated_sizes(self, index: Formula, sequences: Set[str]) -> set[Formula]:
        """The m of an assumption i <= m, or else of the sums from 1 to m over these sequences."""
        bounds = [each.args for each in conjuncts(self.source) if each.op == "<="]
        bounds += [each.args[::-1] for each in conjuncts(self.source) if each.op == ">="]
        sizes = {high for low, high in bounds if low == index} or {
            run.high for run in self._runs(sequences) if run.low == num(1)
        }
        return {each for each in sizes if each.op == "sym" and each.value in self.source.symbols}

    def _runs(self, sequences: Set[str]) -> list[Formula]:
        """The sums and products in the assumptions whose variable is the index of one of these sequences."""
        runs = filter(is_finite_run, self.source.walk())
        return [run for run in runs for x in run.body.walk() if x.value in sequences and x.args == (run.variable,)]

    def _check_runs(self, index: Formula, size: Formula) -> None:
        """A sum from 0, or to another end than a size that nobody stated, speaks of another sample than 1 to `size`."""
        for run in self._runs(self._alike(index)):
            if run.low == num(0) or (index in self._sizes and run.high != size):
                raise InputError(
                    f"a sample is numbered from 1 to a symbol, and {run!s} suggests otherwise; "
                    f"let it run from 1 to {size!s}, and give {size!s} its value"
                )

    def _alike(self, index: Formula) -> set[str]:
        """The sequences that the laws number by this index, such as a response and its covariates."""
        return {part.value for part in self._laws.walk() if is_entry(part) and part.args == (index,)}

    def _size(self, head: Formula, index: Formula) -> Formula:
        stated = self._stated_sizes(index, {head.value}) or self._stated_sizes(index, self._alike(index))
        if len(stated) > 1:
            raise InputError(f"it is not clear how many {head!s} are observed; say so, as in 1 <= {index!s} <= n")
        if stated:
            return stated.pop()
        if index not in self._sizes:
            unused = [each for each in SIZES if fresh(each, self._taken).value == each]
            self._sizes[index] = sym(unused[0]) if unused else fresh("n", self._taken)
            self._taken.append(self._sizes[index])
        return self._sizes[index]

    def _implied(self, model: Model, stated: Given) -> list[Formula]:
        """That the parameters are valid, that what is observed is possible, and that no sample is empty."""
        wanted = [each for _, size in self._ranges for each in (node("integer", size), size >= 1)]
        for name, variable in model.items():
            if name in self.values and variable.law is not None and not variable.parents:
                wanted.append(in_support(variable.law, variable.head if variable.head.args else self.values[name]))
        name = self.parameter.value
        validity = [
            each for factor in reversed(self.factors) for each in conjuncts(all_of(densities.conditions(factor.law)))
        ]
        wanted += [each for each in validity if name not in each.symbols]
        for factor in self.likelihood:
            wanted += [each for each in conjuncts(in_support(factor.law, factor.point)) if name not in each.symbols]
        added = needed(stated, wanted, self.source)
        for condition in (each for each in validity if name in each.symbols):
            added += self._for_every_value(condition, extended(stated, *added))
        return added

    def _for_every_value(self, condition: Formula, known: Given) -> list[Formula]:
        """Conditions without the parameter, under which one with it holds throughout the prior's support."""
        if follows((*known, *self.inside), condition):
            return []
        low, high = self.support
        middle = (
            num(1)
            if infinity(low) and infinity(high)
            else high - 1
            if infinity(low)
            else low + 1
            if infinity(high)
            else (low + high) / 2
        )
        for point in (each for each in (middle, high, low) if not infinity(each)):
            there = needed(known, [condition.subs({self.parameter.value: point})], self.source)
            if all(each.symbols for each in there) and follows((*known, *there, *self.inside), condition):
                return there
        raise InputError(f"the model needs {condition!s}, and the prior {self.prior.law!s} does not ensure it")

    def bounds(self) -> list[tuple[DensityFactor, Formula, bool]]:
        """Each factor whose support ends at the parameter, its most extreme point, and whether that is a lower bound.

        A sample is taken to be numbered so that its last entry is the most extreme.
        """
        found = []
        for factor in self.likelihood:
            for end, is_lower in zip(densities.support(factor.law), (False, True), strict=True):
                if end == self.parameter:
                    found.append(
                        (factor, factor.point.subs({index.value: last for index, last in factor.ranges}), is_lower)
                    )
                elif self.parameter.value in end.symbols:
                    raise InputError(
                        f"the support of {factor.law!s} may depend on {self.parameter!s} only by ending at it"
                    )
        return found
