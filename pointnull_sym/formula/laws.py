"""A distribution as a node of the tree."""

from collections.abc import Sequence

from pointnull_sym.errors import InputError
from pointnull_sym.formula.distributions import Family
from pointnull_sym.formula.tree import Formula, infinity


def law_of(family: Family, arguments: Sequence[tuple[str, Formula]]) -> Formula:
    """The node for these arguments, each with the name that was written before it, or with ""."""
    advice, values = f"write {family.usage}", dict[str, Formula]()
    if len(arguments) != len(family.parameters):
        raise InputError(f"{family.name} takes {len(family.parameters)} arguments, not {len(arguments)}: {advice}")
    for parameter, (label, value) in zip(family.parameters, arguments, strict=True):
        name = label or parameter
        if not label and name in family.reciprocal:
            raise InputError(f"{family.name} may take a {' or a '.join(family.reciprocal)}, so name it: {advice}")
        if name not in (*family.parameters, *family.reciprocal):
            raise InputError(f"{family.name} has no argument {name}: {advice}")
        if value.is_statement or infinity(value) or any(part.op == "law" for part in value.walk()):
            raise InputError(f"{family.name}'s {name} must be finite, and a quantity")
        if name in family.parameters:
            values[name] = value
        else:
            values[family.reciprocal[0]] = 1 / value
    if missing := [name for name in family.parameters if name not in values]:
        raise InputError(f"{family.name}'s {missing[0]} is missing: {advice}")
    return Formula("law", tuple(values[name] for name in family.parameters), family.name)
