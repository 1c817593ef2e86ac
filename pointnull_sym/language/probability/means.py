"""E, Var, Cov and P as means over an outcome, and a claimed law as an equation between them."""

from collections.abc import Sequence

from pointnull_sym.errors import InputError
from pointnull_sym.formula.densities import cdf
from pointnull_sym.formula.draws import (
    density,
    in_support,
    is_discrete,
    validity,
)
from pointnull_sym.formula.labels import COVARIANCE, VARIANCE
from pointnull_sym.formula.moments import conditions_of, is_name, operands_of
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, all_of, conjuncts, fresh, node, num, sym
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.language.probability.conditioning import Conditioning
from pointnull_sym.language.probability.model import Model, ancestors, names_in, random_in, sample_called


def translated(formula: Formula, model: Model, bound: frozenset[str] = frozenset()) -> Formula:
    """With a mean for each moment, the innermost first. What a moment is conditional on stays a symbol in it."""
    if formula.op in BINDERS:
        _check_index(formula, model)
        body = translated(formula.body, model, bound | formula.variable.symbols)
        ends = (translated(end, model, bound) for end in formula.ends)
        return Formula(formula.op, (body, formula.variable, *ends), None, formula.spelling)
    formula = formula.map(lambda arg: translated(arg, model, bound))
    if formula.op == "~":
        return _distributed(formula, model)
    if formula.op not in MOMENTS:
        return formula
    given = Conditioning(model, operands_of(formula), conditions_of(formula))
    for name in sorted(bound.intersection(model).difference(each.value for each in given.known)):
        averaged = (each for arg in formula.args for each in random_in(arg, model))
        if any(name in (each.value, *ancestors(each.value, model)) for each in averaged):
            raise InputError(
                f"{name} is random, so it cannot be the variable of a sum or an integral around {formula!s}"
            )
    first, second = given.operands[0], given.operands[-1]
    if formula.op == "Var":
        value = Formula("add", (given.mean(first**2), -(given.mean(first) ** 2)), spelling=VARIANCE)
    elif formula.op == "Cov":
        product = node("mul", given.mean(first), given.mean(second))
        value = Formula("add", (given.mean(node("mul", first, second)), -product), spelling=COVARIANCE)
    else:
        value = given.mean(first)
    return given.finished(value)


def surely(statement: Formula, model: Model) -> Formula:
    """That it holds at every outcome."""
    given = Conditioning(model, [statement], [])
    return node("ForAll", given.realised(statement), given.w)


def _check_index(binder: Formula, model: Model) -> None:
    """A limit, derivative or integral in a parameter changes the law. A sum's index is more likely a clash of names."""
    if BINDERS[binder.op].discrete:
        moments = [part for part in binder.body.walk() if part.op in MOMENTS]
        names = {name.value for each in moments for name in names_in(each) if name.value in model}
        for variable in (model[each] for each in names.union(*(ancestors(name, model) for name in names))):
            if variable.law is not None and binder.variable.value in variable.law.symbols - variable.head.symbols:
                raise InputError(f"{binder.variable!s} is a parameter of {variable.law!s}; give the sum another index")


def _distributed(statement: Formula, model: Model) -> Formula:
    """The claim that a quantity has a law: by its cdf, or for a posterior with no odd points by its density."""
    quantity, law = operands_of(statement)
    law = _at_values(law, conditions_of(statement), model)
    conditions = list(dict.fromkeys([*conditions_of(statement), *_implied(law, conditions_of(statement), model)]))
    t = fresh("t", [statement, *(each.law for each in model.values() if each.law is not None), *map(sym, model)])
    own = model[quantity.value].law if is_name(quantity) and quantity.value in model else None
    if own is not None and conditions and is_discrete(own) == is_discrete(law):
        marginal = Conditioning(model, [num(1)], conditions)
        # A density that does not vary would cancel, and it may be 0. So both leave it out.
        joint = Conditioning(model, [num(1)], [node("==", quantity, t), *conditions], weigh_all_but=marginal.unweighed)
        if is_discrete(law) or not joint.may_single_out(quantity):
            posterior = joint.finished(joint.weighted(num(1))) / marginal.finished(marginal.weighted(num(1)))
            inside, same = in_support(law, t), node("==", posterior, density(law, t))
            # An invalid law may have an empty support, on which any two densities agree.
            return node("ForAll", all_of([validity(law), same if inside == TRUE else node("Implies", inside, same)]), t)
    below = translated(Formula("P", (quantity <= t, *conditions)), model)
    return node("ForAll", node("==", below, cdf(law, t)), t)


def _at_values(law: Formula, conditions: Sequence[Formula], model: Model) -> Formula:
    """A condition holds on both sides of ~. As in a moment, parameters take their values last."""
    equations = [each.args for each in conjuncts(all_of(conditions)) if each.op == "=="]
    for left, right in equations:
        for quantity, value in ((left, right), (right, left)):
            if random_in(quantity, model) and not random_in(value, model):
                law = replaced(law, quantity, value)
    return law.subs({left.value: right for left, right in equations if not random_in(left - right, model)})


def _implied(law: Formula, conditions: Sequence[Formula], model: Model) -> list[Formula]:
    """A claimed law is given its random parameters. But given X + Y, to add X and Y would be to claim more."""
    rest, samples = law, set(map(sample_called, conditions))
    for quantity in sorted((each for each in conditions if not each.is_statement), key=lambda each: -each.size):
        rest = replaced(rest, quantity, num(0))
    implied = [each for each in random_in(rest, model) if each.value not in samples]
    for binder in (part for part in rest.walk() if part.op in BINDERS):
        for name in (each for each in random_in(binder.body, model) if each in implied and each.args):
            if binder.variable.value in name.symbols:  # it is many entries, and its index means nothing outside
                raise InputError(f"{law!s} depends on the sample {name!s}, so put that after a bar, with no index")
    for name in (each for each in implied if each in random_in(all_of(conditions), model)):
        raise InputError(f"{law!s} depends on {name!s}, which the conditions speak of but do not fix")
    return implied
