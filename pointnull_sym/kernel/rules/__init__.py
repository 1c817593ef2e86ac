"""The rules of inference. These and no others may stand in a proof.

A rule takes `need` and its hints. It demands its premises through `need`, and returns the statement that then follows
under the step's assumptions. Its docstring states the theorem that makes it sound.
"""

from pointnull_sym.kernel.rules.derivatives import (
    continuity,
    difference_quotient,
    differentiate,
    mean_value,
    slope_as_limit,
)
from pointnull_sym.kernel.rules.divergence import infinite_part, infinite_split
from pointnull_sym.kernel.rules.existence import (
    bounded_below,
    converges,
    diverges,
    infinite,
    missing_end,
    part,
    unbounded,
)
from pointnull_sym.kernel.rules.finite import exchange, factorwise, finite, induction, one_term, reflect, termwise
from pointnull_sym.kernel.rules.integrals import (
    antiderivative,
    comparison,
    empty,
    linearity,
    reverse,
    split,
    substitution,
)
from pointnull_sym.kernel.rules.interchange import leibniz
from pointnull_sym.kernel.rules.limits import limit, limit_order, oscillates, same_nearby
from pointnull_sym.kernel.rules.logic import (
    assumption,
    cases,
    cited,
    conjunction,
    consequence,
    disjunction,
    eliminate,
    example,
    for_all,
    implication,
    instance,
    lemmas,
    obtain,
    particular,
    rewrite,
    unfold,
)
from pointnull_sym.kernel.rules.means import (
    dominated,
    independence,
    infinite_mean,
    mean_linearity,
    mean_of_terms,
    positive_mean,
    tower,
)
from pointnull_sym.kernel.rules.named_laws import cumulative, density, finite_law, law_of_sum, moment, no_mean
from pointnull_sym.kernel.rules.procedures import arithmetic, boxes, enclosure
from pointnull_sym.kernel.rules.roots import intermediate_value
from pointnull_sym.kernel.rules.solutions import crossing, only_solution, solution, solved
from pointnull_sym.kernel.rules.sums import exceptions, mirror, missing_term, shift, telescope, terms
from pointnull_sym.kernel.rules.suprema import below_supremum, bounded, unbounded_above, upper_bound
from pointnull_sym.kernel.rules.tabulated import standard

__all__ = [
    "antiderivative",
    "arithmetic",
    "assumption",
    "below_supremum",
    "bounded",
    "bounded_below",
    "boxes",
    "cases",
    "cited",
    "comparison",
    "conjunction",
    "consequence",
    "continuity",
    "converges",
    "crossing",
    "cumulative",
    "density",
    "difference_quotient",
    "differentiate",
    "disjunction",
    "diverges",
    "dominated",
    "eliminate",
    "empty",
    "enclosure",
    "example",
    "exceptions",
    "exchange",
    "factorwise",
    "finite",
    "finite_law",
    "for_all",
    "implication",
    "independence",
    "induction",
    "infinite",
    "infinite_mean",
    "infinite_part",
    "infinite_split",
    "instance",
    "intermediate_value",
    "law_of_sum",
    "leibniz",
    "lemmas",
    "limit",
    "limit_order",
    "linearity",
    "mean_linearity",
    "mean_of_terms",
    "mean_value",
    "mirror",
    "missing_end",
    "missing_term",
    "moment",
    "no_mean",
    "obtain",
    "one_term",
    "only_solution",
    "oscillates",
    "part",
    "particular",
    "positive_mean",
    "reflect",
    "reverse",
    "rewrite",
    "same_nearby",
    "shift",
    "slope_as_limit",
    "solution",
    "solved",
    "split",
    "standard",
    "substitution",
    "telescope",
    "terms",
    "termwise",
    "tower",
    "unbounded",
    "unbounded_above",
    "unfold",
    "upper_bound",
]  # fmt: skip
