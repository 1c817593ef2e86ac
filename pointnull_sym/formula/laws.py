"""A distribution as a node of the tree."""

from collections.abc import Sequence

from pointnull_sym.errors import InputError
from pointnull_sym.formula.distributions import POINT, TRUNCATED, Family
from pointnull_sym.formula.operators import OF_A_LAW
from pointnull_sym.formula.tree import Formula, infinity


def has_law(formula: Formula) -> bool:
    """Whether a distribution stands in it as a quantity would."""
    operands = formula.args[1:] if formula.op in OF_A_LAW else formula.args
    if formula.op in ("~", "Draw"):
        operands = (formula.args[0], *formula.args[2:])
    return formula.op == "law" or any(map(has_law, operands))


def _check(family: Family, name: str, value: Formula) -> None:
    if family is TRUNCATED and name == "distribution":
        if value.op != "law" or value.value == POINT.name:
            raise InputError(
                "Truncated takes one named distribution other than Point, as in Truncated(Normal(0, 1), 0, oo)"
            )
        return
    may_be = {"low": -1, "high": 1}.get(name, 0)
    if value.is_statement or infinity(value) not in (0, may_be) or has_law(value):
        kind = f"a quantity or {'-oo' if may_be < 0 else 'oo'}" if may_be else "finite, and a quantity"
        raise InputError(f"{family.name}'s {name} must be {kind}")


def law_of(family: Family, arguments: Sequence[tuple[str, Formula]], *, is_typed: bool = False) -> Formula:
    """The node for these arguments, each with the name that was written before it, or with ""."""
    advice, values = f"write {family.usage}", dict[str, Formula]()
    if len(arguments) != len(family.parameters):
        raise InputError(f"{family.name} takes {len(family.parameters)} arguments, not {len(arguments)}: {advice}")
    for parameter, (label, value) in zip(family.parameters, arguments, strict=True):
        name = label or parameter
        if not label and name in family.reciprocal:
            raise InputError(f"{family.name} may take a {' or a '.join(family.reciprocal)}, so name it: {advice}")
        if is_typed and not label and family.must_name(name, str(value)):
            raise InputError(f"{value!s} does not look like {family.name}'s {name}: {advice}, or {name}={value!s}")
        if name not in (*family.parameters, *family.reciprocal):
            raise InputError(f"{family.name} has no argument {name}: {advice}")
        _check(family, name, value)
        if name in family.parameters:
            values[name] = value
        else:
            values[family.reciprocal[0]] = 1 / value
    if missing := [name for name in family.parameters if name not in values]:
        raise InputError(f"{family.name}'s {missing[0]} is missing: {advice}")
    return Formula("law", tuple(values[name] for name in family.parameters), family.name)
