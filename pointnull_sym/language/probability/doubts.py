"""Refuses a goal whose author may take a name to be random, or a law to vary, where the translation would not.

Every name outside the model is a constant. So without these checks a forgotten assumption would prove Var(Y) == 0.
"""

import re
from collections.abc import Iterator

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.moments import conditions_of, has_probability, is_name, operands_of
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import BINDERS, CONNECTIVES, Formula, all_of
from pointnull_sym.language.probability.model import Model, ancestors, names_in, random_in, sample_called


def check_reading(claim: Formula, given: list[Formula], model: Model) -> None:
    _check_ties(claim, given, model)
    for statement in (claim, *given):
        for moment in _moments(statement):
            _check_operands(moment, model, must_be_random=statement is not claim or claim.op == "~")
            _check_namesakes(moment, model)
        for part in (each for each in statement.walk() if each.op in (*MOMENTS, "~")):
            _check_conditions(part, model)
    _check_fixed_laws(claim, given, model)
    _check_independence(all_of([claim, *given]), model)


def _moments(formula: Formula) -> list[Formula]:
    """With E(Y) for each claim that Y has a law, which takes Y to be random in the same way."""
    of_laws = [Formula("E", part.args[:1]) for part in formula.walk() if part.op == "~"]
    return [part for part in formula.walk() if part.op in MOMENTS] + of_laws


def _variables(formula: Formula, model: Model) -> list[str]:
    """The random variables in it, inside moments too, and the samples that it conditions on."""
    return [key for name in names_in(formula) for key in (name.value, sample_called(name)) if key in model]


def _has_any_law(formula: Formula, model: Model) -> bool:
    names = _variables(formula, model)
    return any(model[each].law is None for name in names for each in (name, *ancestors(name, model)))


def _relations(event: Formula) -> Iterator[Formula]:
    if event.op in CONNECTIVES:
        for arg in event.args:
            yield from _relations(arg)
    else:
        yield event


def _check_operands(moment: Formula, model: Model, *, must_be_random: bool) -> None:
    """Var(c) == 0 is a fair claim. But nobody assumes it, or asks for P(c > 0), or calls the constant Y or y[i]."""
    for part in (part for operand in operands_of(moment) for part in _relations(operand)):
        for name in [] if _variables(part, model) else names_in(part):
            if not model or must_be_random or part.is_statement or is_entry(name) or name.value[0].isupper():
                raise InputError(
                    f"nothing in {part!s} is random; assume a law with ~, or any law with Random({name!s})"
                )


def _check_namesakes(moment: Formula, model: Model) -> None:
    """Beside a random x[i] or X_1, neither xbar nor X_2 is meant as a constant. Nor is Abar a new event beside A."""
    for name in names_in(moment):
        for other, variable in model.items():
            is_barred = "bar" in name.value and name.value.replace("bar", "", 1) == other.partition("[")[0]
            is_sibling = name.value[0] == other[0] and all(re.match(r"[A-Z][_0-9]", x) for x in (name.value, other))
            if is_barred and variable.is_event:
                raise InputError(f"{name!s} may be the complement of {other}; if so, write Not({other}), or \\neg")
            if name.value not in model and (is_barred or is_sibling):
                raise InputError(
                    f"beside {variable.head!s} it is not clear whether {name!s} is random; "
                    "if it is, give it a law or a formula, and if not, another name"
                )


def _check_conditions(moment: Formula, model: Model) -> None:
    """A condition that is not random must name a parameter, or give it a value. Otherwise it would be ignored."""
    laws = [variable.law for variable in model.values() if variable.law is not None]
    parameters = {name.value.partition("[")[0] for law in laws for name in names_in(law)}
    parts = [part for condition in conditions_of(moment) for part in _relations(condition)]
    constant = [part for part in parts if not _variables(part, model)]
    valued = {part.args[0].value for part in constant if part.op == "==" and part.args[0].op == "sym"}
    for part in constant:
        if part.is_statement:
            is_plain = part.op == "==" and part.args[0].value in valued & parameters
            is_plain = is_plain and valued.isdisjoint(part.args[1].symbols) and not _has_any_law(moment, model)
        else:
            is_plain = any(name.value.partition("[")[0] in parameters for name in names_in(part))
        if not is_plain:
            raise InputError(
                f"the condition {part!s} of {moment!s} is not random. Give it a law; "
                "or put a parameter of a named law first and its value second, as in theta == 0"
            )


def _check_ties(claim: Formula, given: list[Formula], model: Model) -> None:
    """Under 2*S == X, an author takes S to be random. As a constant, it would make X a constant too."""
    operands = [each for moment in _moments(all_of([claim, *given])) for each in operands_of(moment)]
    for assumption in (each for each in given if random_in(each, model)):
        indices = {name for each in random_in(assumption, model) for index in each.args for name in index.symbols}
        tied = {name.value for name in names_in(assumption, outside_moments=True)} - model.keys() - indices
        for _ in given:  # and so is whatever an equation makes of S
            tied |= {each.args[0].value for each in given if _is_equation_in(each, tied)} - model.keys()
        for operand in operands:
            may_be_a_bound = assumption.op != "==" and bool(random_in(operand, model))
            for name in (each for each in names_in(operand) if each.value in tied and not may_be_a_bound):
                raise InputError(
                    f"under {assumption!s} it is not clear whether {name!s} is random; "
                    f"if it is, assume {name!s} == ..., or Random({name!s})"
                )


def _is_equation_in(statement: Formula, names: set[str]) -> bool:
    return statement.op == "==" and is_name(statement.args[0]) and not names.isdisjoint(statement.args[1].symbols)


def _check_fixed_laws(claim: Formula, given: list[Formula], model: Model) -> None:
    """An assumed moment holds at one value of its symbols, though E(X) == mu may be meant for each mu."""
    of_moments = [each for each in given if has_probability(each)]
    for binder in (part for part in claim.walk() if part.op in BINDERS and not BINDERS[part.op].discrete):
        for assumption in (each for each in of_moments if binder.variable.value in each.symbols):
            is_index = any(binder.variable in name.args for name in names_in(assumption))
            if not is_index and any(_has_any_law(each, model) for each in _moments(binder.body)):
                raise InputError(f"by {assumption!s}, a law may vary with {binder.variable!s}; name that law with ~")
    for assumption in of_moments:
        equations = [each for moment in _moments(assumption) for each in conditions_of(moment) if each.op == "=="]
        for name, value in (each.args for each in equations):
            is_idle = value.op == "sym" and value.value in assumption.symbols - claim.symbols - model.keys()
            if is_idle and _has_any_law(assumption, model):
                raise InputError(f"{assumption!s} may be meant for every {value!s}; if so, condition on {name!s} alone")


def _check_independence(whole: Formula, model: Model) -> None:
    """A variable with any law that is generated before a named one is independent of it, which must have been said."""
    used = {each: model[each] for name in _variables(whole, model) for each in (name, *ancestors(name, model))}
    for name, named in used.items():
        for other in used.values() if named.law is not None and not named.parents else ():
            if other.law is None and name not in other.parents and not (named.is_listed and other.is_listed):
                raise InputError(
                    f"{other.head!s} may depend on {named.head!s}, and such a law is not handled; "
                    "if it does not, list both in one Independent(...)"
                )
