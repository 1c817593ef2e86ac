"""Refuses a goal whose author may take a name to be random, or a law to vary, where the translation would not.

Every name outside the model is a constant. So without these checks a forgotten assumption would prove Var(Y) == 0.
"""

import re
from collections.abc import Iterator
from itertools import combinations

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry, is_finite_run
from pointnull_sym.formula.moments import conditions_of, has_probability, is_name, operands_of
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import BINDERS, CONNECTIVES, Formula, all_of, node
from pointnull_sym.language.probability.model import Model, ancestors, names_in, random_in, sample_called


def check_reading(claim: Formula, given: list[Formula], model: Model) -> None:
    _check_ties(claim, given, model)
    for statement in (claim, *given):
        for moment in _moments(statement):
            _check_operands(moment, model, must_be_random=statement is not claim or claim.op == "~")
            _check_namesakes(moment, model)
        for part in (each for each in statement.walk() if each.op in (*MOMENTS, "~")):
            _check_conditions(part, model)
    _check_events(all_of([claim, *given]), model)
    _check_left_out(claim, given, model)
    _check_linked_parameters(claim, given, model)
    _check_assumed_dependence(given, model)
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


def _check_events(whole: Formula, model: Model) -> None:
    """A name that stands only after bars is an event in E(X | A). In Var(theta | x) it is data with no law."""
    plain = {part.args[0].value for part in whole.walk() if part.op == "event"}
    for moment in (part for part in whole.walk() if part.op in MOMENTS):
        variables = [model[name] for each in operands_of(moment) for name in _variables(each, model)]
        for name in (each for each in conditions_of(moment) if is_name(each) and each.value not in plain):
            letters = (
                "A-EH" if all(x.law is None for x in variables) else "A-C"
            )  # beside a model, H0 or D is part of it
            is_usual = re.fullmatch(rf"[{letters}](_?\d+|\[\])?", name.value)
            is_event = name.value in model and model[name.value].is_event
            if is_event and not is_usual and not all(each.is_event for each in variables):
                raise InputError(
                    f"in {moment!s} it is not clear what {name!s} is. Give it a law, or assume Random({name!s}); "
                    f"for an event, assume P({name!s}) > 0"
                )


def _check_left_out(claim: Formula, given: list[Formula], model: Model) -> None:
    """Each of E(X) == theta, E(theta | X) == x/2 and Var(theta | x[i]) == 1/n means more than its bar says."""
    moments = [part for part in claim.walk() if part.op in MOMENTS]
    outside = {name.value for name in names_in(claim, outside_moments=True)}
    held = {name for each in moments for part in conditions_of(each) for name in _variables(part, model)}
    whole = all_of([claim, *given])
    has_size = "n" in whole.symbols or any(map(is_finite_run, whole.walk()))
    for moment in moments:
        operands = all_of(operands_of(moment))
        above = {each for name in _variables(operands, model) for each in ancestors(name, model)}
        for key in sorted((above & outside) - held):
            if all(model[each].law is not None for each in _variables(operands, model)):
                raise InputError(
                    f"{moment!s} averages over {model[key].head!s}; to hold that fixed, put it after a bar"
                )
        for name in (each for each in conditions_of(moment) if is_name(each) and each.value in model):
            if name.value.lower() in outside - model.keys() and not model[name.value].is_event:
                raise InputError(f"{name.value.lower()} may be the value of {name!s}; if so, say so after the bar")
            is_idle = is_entry(name) and (name.symbols & claim.symbols) - operands.symbols
            if is_idle and has_size and model[name.value].parents:
                raise InputError(f"{name!s} may be one entry or the whole sample; write 1 for its index, or no index")


def _check_assumed_dependence(given: list[Formula], model: Model) -> None:
    """Variables with named laws are independent, so Cov(X, Y) == rho would only say that rho is 0."""
    for assumption in given:
        for moment in (each for each in _moments(assumption) if assumption != node("==", each, 0)):
            parts = [*operands_of(moment), *conditions_of(moment)]
            if (moment.op, parts[0].op) in (("E", "mul"), ("P", "And")):
                parts[:1] = parts[0].args
            for one, other in combinations((set(random_in(part, model)) for part in parts), 2):
                is_unlinked = all(model[x.value].law is not None and not model[x.value].parents for x in one | other)
                if len(one) == len(other) == 1 and one != other and is_unlinked:
                    raise InputError(
                        f"{assumption!s} seems to make variables dependent, but those with named laws are independent; "
                        "give one a law with the other as a parameter, or use Random(...)"
                    )


def _check_linked_parameters(claim: Formula, given: list[Formula], model: Model) -> None:
    """Under p == rate/n, an author takes Binomial(n, p) to vary with n in both places. But p would stay fixed."""
    binders = [part for part in claim.walk() if part.op in BINDERS and not BINDERS[part.op].discrete]
    moves = [(binder, binder.variable, moment) for binder in binders for moment in _moments(binder.body)]
    for moment in _moments(claim):
        moves += [(moment, each.args[0], moment) for each in conditions_of(moment) if each.op == "=="]
    equations = [each for each in given if each.op == "==" and not has_probability(each)]
    for mover, x, moment in (move for move in moves if move[1].op == "sym" and move[1].value not in model):
        laws = [model[each].law for name in _variables(moment, model) for each in (name, *ancestors(name, model))]
        parameters = {name.value for law in laws if law is not None for name in names_in(law)} - {x.value}
        moved = {x.value}
        for _ in equations:
            moved |= {each.args[0].value for each in equations if _is_equation_in(each, moved)} - parameters
        for equation in (each for each in equations if each.symbols & moved):
            # Such as m == a/(a + b) only names a quantity, but rate == n*p may be meant to hold on the way to a limit.
            name = equation.args[0].value
            is_naming = name in moved - {x.value} and not (mover.op == "Limit" and moved & claim.symbols - {x.value})
            is_point = mover.op == "Derivative" and equation.args[0] == x and x.value in moment.symbols
            if not (is_naming or is_point) and (
                linked := [each for each in names_in(equation) if each.value in parameters]
            ):
                raise InputError(
                    f"by {equation!s}, {linked[0]!s} may be meant to vary with {x!s} in {mover!s}; "
                    "if so, write its formula into the law"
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
