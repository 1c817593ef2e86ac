"""The laws of sums of independent variables. The table is trusted, and a test checks each entry numerically."""

from collections.abc import Sequence
from typing import NamedTuple

from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.text import Reader, template
from pointnull_sym.formula.tree import Formula, all_of, node, num


class Additive(NamedTuple):
    """If the condition holds, c times a variable of some family has the law `total`, at these values of s, a and b.

    So has a sum of independent such terms that agree in s, once their a are added up, and their b.
    """

    total: str
    condition: str
    s: str
    a: str
    b: str = "0"


_GAMMA, _BINOMIAL = "Gamma(a, rate=s)", "Binomial(a, s)"
ADDITIVE = {
    "Normal": Additive("Normal(a, sqrt(b))", "True", "0", "c*mean", "(c*sd)**2"),
    "Cauchy": Additive("Cauchy(a, b)", "True", "0", "c*loc", "Abs(c)*scale"),
    "Gamma": Additive(_GAMMA, "c > 0", "rate/c", "shape"),
    "Exponential": Additive(_GAMMA, "c > 0", "rate/c", "1"),
    "ChiSquared": Additive(_GAMMA, "c > 0", "1/(2*c)", "df/2"),
    "Poisson": Additive("Poisson(a)", "c == 1", "0", "rate"),
    "Binomial": Additive(_BINOMIAL, "c == 1", "p", "n"),
    "Bernoulli": Additive(_BINOMIAL, "c == 1", "p", "1"),
    "NegativeBinomial": Additive("NegativeBinomial(a, s)", "c == 1", "p", "r"),
}


class Summand(NamedTuple):
    """A multiple of a variable with this law; or, given a `run` (index, first, last), the sum of such multiples."""

    factor: Formula
    law: Formula
    run: tuple[Formula, ...] = ()

    def part(self, text: str) -> Formula:
        values = dict(zip(FAMILIES[self.law.value].parameters, self.law.args, strict=True))
        return template(text).subs({**values, "c": self.factor})

    def added_up(self, text: str) -> Formula:
        part = self.part(text)
        if not self.run:
            return part
        index, first, last = self.run
        return node("Sum", part, *self.run) if index.value in part.symbols else (last - first + 1) * part


def law_of_square(normal: Formula) -> Formula:
    """That of the squared distance of a normal variable from its mean."""
    _, sd = normal.args
    return Formula("law", (num(1) / 2, 1 / (2 * sd**2)), "Gamma")


def law_of_total(summands: Sequence[Summand]) -> tuple[Formula, Formula] | None:
    """The law of the sum of independent terms whose runs are not empty, and the condition under which it is that."""
    if not all(each.law.value in ADDITIVE for each in summands):
        return None
    entries = [(each, ADDITIVE[each.law.value]) for each in summands]
    if len({entry.total for _, entry in entries}) != 1:
        return None
    shared = [each.part(entry.s) for each, entry in entries]
    conditions = [each.part(entry.condition) for each, entry in entries]
    for each, s, condition in zip(summands, shared, conditions, strict=True):
        if each.run and each.run[0].value in s.symbols | condition.symbols:
            return None
    values = {
        "s": shared[0],
        "a": node("add", *(each.added_up(entry.a) for each, entry in entries)),
        "b": node("add", *(each.added_up(entry.b) for each, entry in entries)),
    }
    law = Reader(entries[0][1].total, {}, laws=True).whole().subs(values)
    return law, all_of([*conditions, *(node("==", s, shared[0]) for s in shared[1:])])
