"""Random variables in the core: the term Draw, and the binder Mean.

The real numbers stand for the outcomes of a probability space. It carries one uniform variable on (0, 1) for each label
and list of integer indices, and these coordinates are independent. Draw(label, w, law, indices...) is the quantile of
the law at that coordinate of the outcome w. It has a value where the law is valid and the indices are integers, and
that value lies in the law's support. The law may itself hold draws.

Mean(body, w) is the Lebesgue integral over w. It has a value where the body is defined almost surely and integrable.
Arbitrary functions are taken to be measurable.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from pointnull_sym.formula.densities import conditions, member
from pointnull_sym.formula.densities import density as inner_density
from pointnull_sym.formula.densities import is_discrete as is_discrete
from pointnull_sym.formula.densities import support as support
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, all_of, infinity, node, num

UNIFORM = Formula("law", (num(0), num(1)), "Uniform")


def draw(label: str, outcome: Formula, law: Formula, indices: Sequence[Formula] = ()) -> Formula:
    return Formula("Draw", (outcome, law, *indices), label)


def outcome_of(drawn: Formula) -> Formula:
    return drawn.args[0]


def law_in(drawn: Formula) -> Formula:
    return drawn.args[1]


def indices_of(drawn: Formula) -> tuple[Formula, ...]:
    return drawn.args[2:]


def indicator(event: Formula) -> Formula:
    return node("Piecewise", 1, event, 0, TRUE)


@lru_cache(maxsize=8192)
def is_random(formula: Formula) -> bool:
    """Whether it holds a draw or a mean."""
    return formula.op in ("Draw", "Mean") or any(map(is_random, formula.args))


def draws_at(
    formula: Formula, w: Formula, around: tuple[Formula, ...] = ()
) -> Iterator[tuple[Formula, tuple[Formula, ...]]]:
    """Each draw at the outcome w, with the binders in whose bodies it stands. A bare w is yielded as it is."""
    if w.value not in formula.symbols:
        return
    inner = formula.args
    if formula == w:
        yield w, around
    elif formula.op == "Draw" and outcome_of(formula) == w:
        yield formula, around
        inner = formula.args[1:]
    elif formula.op in BINDERS:
        if formula.variable != w:
            yield from draws_at(formula.body, w, (*around, formula))
        inner = formula.ends
    for arg in inner:
        yield from draws_at(arg, w, around)


def validity(law: Formula) -> Formula:
    return all_of(conditions(law))


def chance_in(law: Formula) -> Formula | None:
    """The chance of success, of a law that has one. Where it is 0 or 1, part of the support has no mass."""
    family, arguments = member(law)
    return dict(zip(family.parameters, arguments, strict=True)).get("p")


def in_support(law: Formula, x: Formula, *, with_ends: bool = False) -> Formula:
    low, high = support(law)
    relation = "<=" if with_ends or is_discrete(law) else "<"
    bounds = [node(relation, *pair) for pair in ((low, x), (x, high)) if not any(map(infinity, pair))]
    return all_of([node("integer", x), *bounds] if is_discrete(law) else bounds)


def density(law: Formula, x: Formula, *, with_ends: bool = False) -> Formula:
    inside, value = in_support(law, x, with_ends=with_ends), inner_density(law, x)
    return value if inside == TRUE else node("Piecewise", value, inside, 0, TRUE)
