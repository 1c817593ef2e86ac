"""The rules of logic and arithmetic. Each demands its premises through `need`, and returns what then follows."""

from collections.abc import Sequence

from pointnull_sym.formula.conditions import against_infinity, body_at, canonical, equal, is_divergence, unfolded
from pointnull_sym.formula.tree import BINDERS, Formula, conjuncts, fresh, has_binder, node, sym
from pointnull_sym.kernel.arithmetic import arithmetic_of
from pointnull_sym.kernel.theorem import (
    Functions,
    Goal,
    Premises,
    Stuck,
    Theorem,
    Witness,
    extended,
    instance_of,
    rule,
)
from pointnull_sym.numeric.bisection import holds_on_box
from pointnull_sym.numeric.enclose import Truth, truth


def check(condition: bool, problem: str = "the rule does not apply") -> None:
    if not condition:
        raise Stuck(problem)


@rule
def assumption(need: Premises, claim: Formula) -> Formula:
    check(set(map(canonical, conjuncts(claim))) <= set(map(canonical, need.given)))
    return claim


@rule
def arithmetic(need: Premises, claim: Formula, milliseconds: int) -> Formula:
    """By normal forms and Z3, with the facts of the function table."""
    arithmetic_of(need.given).establish(claim, milliseconds)
    return claim


@rule
def enclosure(need: Premises, claim: Formula, bits: int) -> Formula:
    """A statement about constants, by Arb."""
    check(not claim.symbols and not any(map(against_infinity, claim.walk())))
    check(truth(claim, {}, bits) is Truth.TRUE, "the enclosures do not decide it")
    return claim


@rule
def boxes(need: Premises, claim: Formula, box: dict[str, tuple[Formula, Formula]], limit: int) -> Formula:
    """By Arb, on each of many small boxes that cover a large one."""
    check(claim.symbols <= box.keys() and not has_binder(claim))
    for name, (low, high) in box.items():
        check(not low.symbols and not high.symbols)
        need(node("And", low <= sym(name), sym(name) <= high))
    inside = [c for c in need.given if c.symbols <= box.keys() and not has_binder(c)]
    check(holds_on_box(claim, inside, box, limit), "the enclosures do not decide it")
    return claim


@rule
def lemmas(need: Premises, claim: Formula, steps: Sequence[Formula]) -> Formula:
    """Each step may use those before it, and the claim may use them all."""
    for at, step in enumerate((*steps, claim)):
        need(step, *steps[:at])
    return claim


@rule
def cases(need: Premises, claim: Formula, alternatives: Sequence[Formula]) -> Formula:
    need(node("Or", *alternatives))
    for alternative in alternatives:
        need(claim, alternative)
    return claim


@rule
def unfold(need: Premises, claim: Formula) -> Formula:
    need(unfolded(claim))
    return claim


@rule
def conjunction(need: Premises, claim: Formula) -> Formula:
    check(claim.op == "And")
    for part in claim.args:
        need(part)
    return claim


@rule
def disjunction(need: Premises, claim: Formula, choice: int) -> Formula:
    """The chosen part holds wherever all earlier ones are false."""
    check(claim.op == "Or")
    earlier = claim.args[:choice]
    for at, part in enumerate(earlier):
        need(node("Defined", part), *(unfolded(node("Not", other)) for other in earlier[:at]))
    need(claim.args[choice], *(unfolded(node("Not", other)) for other in earlier))
    return claim


@rule
def implication(need: Premises, claim: Formula) -> Formula:
    check(claim.op == "Implies")
    need(node("Defined", claim.args[0]))
    need(claim.args[1], claim.args[0])
    return claim


@rule
def consequence(need: Premises, conditional: Formula) -> Formula:
    check(conditional.op == "Implies")
    need(conditional)
    need(conditional.args[0])
    return conditional.args[1]


@rule
def for_all(need: Premises, claim: Formula) -> Formula:
    check(claim.op == "ForAll")
    need(body_at(claim, fresh(claim.args[1].value, [claim, *need.given])))
    return claim


@rule
def example(need: Premises, claim: Formula, value: Formula) -> Formula:
    check(claim.op == "Exists")
    need(node("Defined", value))
    need(body_at(claim, value))
    return claim


@rule
def particular(need: Premises, general: Formula, value: Formula) -> Formula:
    check(general.op == "ForAll")
    need(general)
    need(node("Defined", value))
    return body_at(general, value)


@rule
def obtain(need: Premises, claim: Formula, existence: Formula) -> Formula:
    """Use a number that exists, under a new name."""
    check(existence.op == "Exists")
    need(existence)
    need(claim, body_at(existence, fresh(existence.args[1].value, [claim, existence, *need.given])))
    return claim


@rule
def instance(need: Premises, theorem: Theorem, values: Witness, functions: Functions) -> Formula:
    """An earlier theorem, at particular values and functions."""
    check(isinstance(theorem, Theorem))
    specialised = (values or functions) and theorem.introduced & theorem.goal.calls
    check(not specialised, "a result about a cited function cannot be specialised")
    need.met.append(theorem)
    return instance_of(need, theorem.goal, values, functions)


def replaced(formula: Formula, old: Formula, new: Formula) -> Formula:
    """Replace a term wherever it stands, but never where a binder would change the meaning of either."""
    if formula == old:
        return new
    if formula.op in BINDERS and formula.args[1].value in old.symbols | new.symbols:
        return Formula(formula.op, (*formula.args[:2], *(replaced(arg, old, new) for arg in formula.args[2:])))
    return formula.map(lambda arg: replaced(arg, old, new))


@rule
def rewrite(need: Premises, claim: Formula, old: Formula, new: Formula) -> Formula:
    check(not is_divergence(equal(old, new)) and old.op != "oo" and new.op != "oo")
    need(equal(old, new))
    need(replaced(claim, old, new))
    return claim


@rule
def eliminate(need: Premises, claim: Formula, symbol: Formula, value: Formula) -> Formula:
    """Put a symbol's value in its place, in the assumptions too."""
    check(symbol.op == "sym")
    need(equal(symbol, value))
    values = {symbol.value: value}
    need.goal(Goal(extended((), *(condition.subs(values) for condition in need.given)), claim.subs(values)))
    return claim
