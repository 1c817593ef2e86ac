"""The rules of logic. A statement may be true, false or undefined, and the connectives are Kleene's strong ones."""

from collections.abc import Sequence

from pointnull_sym.formula.conditions import body_at, canonical, equal, unfolded
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import BINDERS, Formula, conjuncts, fresh, node, sym
from pointnull_sym.kernel.premises import Bodies, Count, Expression, Premises, Statement, Values, Variable, check
from pointnull_sym.kernel.proofs import Functions, Given, Goal, Witness, extended


def assumption(need: Premises, claim: Statement) -> Formula:
    """What is assumed holds."""
    check(set(map(canonical, conjuncts(claim))) <= set(map(canonical, need.given)), "it is not assumed")
    return claim


def cited(need: Premises, name: str, source: str, introduces: Sequence[str], claim: Statement) -> Formula:
    """A lemma that is taken on trust. Whatever rests on it is reported as conditional, with its name."""
    return claim


def lemmas(need: Premises, claim: Statement, steps: Sequence[Statement]) -> Formula:
    """The cut rule: each step may assume those before it, and the claim may assume them all."""
    for at, step in enumerate((*steps, claim)):
        need(step, *steps[:at])
    return claim


def cases(need: Premises, claim: Statement, alternatives: Sequence[Statement]) -> Formula:
    """If one of the alternatives holds, and the claim follows from each, then the claim holds."""
    need(node("Or", *alternatives))
    for alternative in alternatives:
        need(claim, alternative)
    return claim


def unfold(need: Premises, claim: Statement) -> Formula:
    """A statement holds where its unfolding does: by De Morgan's laws, or by the meaning of Implies or Defined."""
    need(unfolded(claim))
    return claim


def conjunction(need: Premises, claim: Statement) -> Formula:
    """A conjunction holds if each part does."""
    check(claim.op == "And")
    for part in claim.args:
        need(part)
    return claim


def disjunction(need: Premises, claim: Statement, choice: Count) -> Formula:
    """A disjunction holds if the chosen part does wherever all earlier ones are false.

    Each earlier part must be defined wherever those before it are false.
    """
    check(claim.op == "Or" and choice < len(claim.args))
    denials: list[Formula] = []
    for part in claim.args[:choice]:
        need(node("Defined", part), *denials)
        denials.append(unfolded(node("Not", part)))
    need(claim.args[choice], *denials)
    return claim


def implication(need: Premises, claim: Statement) -> Formula:
    """An implication holds if its premise is defined, and its conclusion follows from that premise."""
    check(claim.op == "Implies")
    premise, conclusion = claim.args
    need(node("Defined", premise))
    need(conclusion, premise)
    return claim


def consequence(need: Premises, conditional: Statement) -> Formula:
    """Modus ponens."""
    check(conditional.op == "Implies")
    premise, conclusion = conditional.args
    need(conditional)
    need(premise)
    return conclusion


def for_all(need: Premises, claim: Statement) -> Formula:
    """What holds of a symbol about which nothing is assumed holds of every real number."""
    check(claim.op == "ForAll")
    need(body_at(claim, fresh(claim.variable.value, [claim, *need.given])))
    return claim


def example(need: Premises, claim: Statement, value: Expression) -> Formula:
    """What holds of a term that is defined holds of some real number."""
    check(claim.op == "Exists")
    need(node("Defined", value))
    need(body_at(claim, value))
    return claim


def particular(need: Premises, general: Statement, value: Expression) -> Formula:
    """What holds of every real number holds of a term that is defined."""
    check(general.op == "ForAll")
    need(general)
    need(node("Defined", value))
    return body_at(general, value)


def obtain(need: Premises, claim: Statement, existence: Statement) -> Formula:
    """A number that exists may be given a new name, which stands neither in the claim nor in an assumption."""
    check(existence.op == "Exists")
    need(existence)
    need(claim, body_at(existence, fresh(existence.variable.value, [claim, existence, *need.given])))
    return claim


def conditions_of_instance(given: Given, values: Witness, functions: Functions) -> list[Formula]:
    """That each value is a real number, that each function has a value everywhere, and that they meet `given`."""
    conditions = []
    for value in values.values():
        conditions.append(node("Defined", value))
    for parameters, body in functions.values():
        check(len(set(parameters)) == len(parameters), "a function has two parameters of one name")
        total = node("Defined", body)
        for name in parameters:
            total = node("ForAll", total, sym(name))
        conditions.append(total)
    return conditions + [with_functions(condition, functions, values) for condition in given]


def instance(
    need: Premises,
    given: Sequence[Statement],
    claim: Statement,
    values: Values,
    functions: Bodies,
) -> Formula:
    """A theorem, that the claim follows from `given`, holds at any values and functions that meet `given`.

    Each value must be a real number, and each function must have a value at every real argument.
    """
    need.goal(Goal(tuple(given), claim))
    for condition in conditions_of_instance(tuple(given), values, functions):
        need(condition)
    return with_functions(claim, functions, values)


def replaced(formula: Formula, old: Formula, new: Formula) -> Formula:
    """Replace a term wherever it stands, but never where a binder would change the meaning of either."""
    if formula == old:
        return new
    if formula.op in BINDERS and formula.variable.value in old.symbols | new.symbols:
        return node(formula.op, formula.body, formula.variable, *(replaced(end, old, new) for end in formula.ends))
    return formula.map(lambda arg: replaced(arg, old, new))


def rewrite(need: Premises, claim: Statement, old: Expression, new: Expression) -> Formula:
    """A real number may be put in place of an equal one."""
    need(equal(old, new))
    need(replaced(claim, old, new))
    return claim


def eliminate(need: Premises, claim: Statement, symbol: Variable, value: Expression) -> Formula:
    """A symbol's value may be put in its place, in the claim and the assumptions at once."""
    need(equal(symbol, value))
    values = {symbol.value: value}
    need.goal(Goal(extended((), *(condition.subs(values) for condition in need.given)), claim.subs(values)))
    return claim
