"""Proportional(f, g, t): there is a c > 0, free of t, such that f == c*g at each t that the assumptions allow."""

from pointnull_sym.errors import InputError
from pointnull_sym.formula.conditions import equal, may_diverge
from pointnull_sym.formula.tree import Formula, all_of, conjuncts, fresh, node
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.language.variables import equations_in


def at_two_points(goal: Goal) -> Goal:
    if not any(map(_has_proportion, (goal.claim, *goal.given))):
        return goal
    stated = extended((), *goal.given)
    plain = [each for each in stated if each.op != "Proportional"]
    given = list(plain)
    claims: list[Formula] = []
    assumed: dict[Formula, Formula] = {}  # by its constant
    for each in (each for each in stated if each.op == "Proportional"):
        constant = fresh("c", [goal.claim, *stated, *given])
        assumed[constant] = _assumed(each, _allowing(each, plain), constant)
        given += conjuncts(assumed[constant])
    twins: dict[tuple[Formula, ...], dict[str, Formula]] = {}
    for claim in conjuncts(goal.claim):
        if claim.op == "Proportional":
            variables = claim.args[2:]
            if variables not in twins:
                twins[variables] = _twins(variables, [goal.claim, *given, *claims])
                given += [each.subs(twins[variables]) for each in _allowing(claim, plain)]
                for constant, each in assumed.items():  # it restricts the second point too, with another constant
                    if not each.symbols.isdisjoint(twins[variables]):
                        other = fresh(f"{constant!s}_prime", [goal.claim, *given, *twins[variables].values()])
                        given += conjuncts(each.subs({**twins[variables], constant.value: other}))
            claim = _claimed(claim, twins[variables])
        claims.append(claim)
    if any(map(_has_proportion, (*given, *claims))):
        raise InputError(
            "Proportional must be a whole claim or a whole assumption; state its conditions as assumptions"
        )
    return Goal(tuple(given), all_of(claims))


def _has_proportion(statement: Formula) -> bool:
    return any(part.op == "Proportional" for part in statement.walk())


def _allowing(proportion: Formula, given: list[Formula]) -> list[Formula]:
    """The assumptions on its variables."""
    variables = proportion.args[2:]
    if any(each.op != "sym" for each in variables):
        raise InputError(f"{proportion!s} needs a symbol as its variable, and that cannot be given a value")
    found = [each for each in given if any(x.value in each.symbols for x in variables)]
    for each in equations_in(found):  # its author means the other symbols to vary too, but they would pin it down
        raise InputError(f"{each!s} fixes the variable of Proportional; write the value into the two sides instead")
    return found


def _twins(variables: tuple[Formula, ...], taken: list[Formula]) -> dict[str, Formula]:
    twins: dict[str, Formula] = {}
    for x in variables:
        twins[x.value] = fresh(f"{x.value}_prime", [*taken, *twins.values()])
    return twins


def _claimed(proportion: Formula, twins: dict[str, Formula]) -> Formula:
    """The two sides are real and have one sign at every point, and the same ratio at any two."""
    f, g = proportion.args[:2]
    same_sign = node("Or", f * g > 0, node("And", equal(f, 0), equal(g, 0)))
    # An infinite side would make both products infinite, whatever the other side is. But 0*oo has no value.
    real = [equal(0 * side, 0) for side in (f, g) if any(map(may_diverge, side.walk()))]
    return node("And", equal(f * g.subs(twins), f.subs(twins) * g), same_sign, *real)


def _assumed(proportion: Formula, allowed: list[Formula], constant: Formula) -> Formula:
    f, g, *variables = proportion.args
    everywhere = node("Implies", all_of(allowed), equal(f, constant * g)) if allowed else equal(f, constant * g)
    for x in variables:
        everywhere = node("ForAll", everywhere, x)
    return node("And", constant > 0, everywhere)
