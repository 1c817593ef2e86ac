"""Accepts a goal only if it has one reading, which is the one that docs/probability.md states.

Every name outside the model is a constant. So without these checks a forgotten assumption would prove Var(Y) == 0.
"""

import re
from collections.abc import Iterator
from itertools import combinations

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import entry, is_entry, is_finite_run
from pointnull_sym.formula.draws import chance_in, support
from pointnull_sym.formula.moments import conditions_of, has_probability, is_name, operands_of
from pointnull_sym.formula.operators import MOMENTS, ORDERS
from pointnull_sym.formula.tree import BINDERS, CONNECTIVES, Formula, all_of, conjuncts, node
from pointnull_sym.language.probability.means import translated
from pointnull_sym.language.probability.model import (
    EVENT_NAME,
    Model,
    ancestors,
    check_extent,
    is_parameter,
    names_in,
    random_in,
    sample_called,
)
from pointnull_sym.language.variables import check_fixed, equations_in, letters, tied_to

_ERROR_TERM = re.compile(r"(e|eps|epsilon|varepsilon|err|error|noise|[εϵ])(_\w+|\d+)?(\[,*\])?")


def check_reading(claim: Formula, given: list[Formula], model: Model) -> None:
    whole = all_of([claim, *given])
    _check_constants(claim, given, model)
    _check_parameters(whole, given, model)
    for variable in (each for each in model.values() if each.observed):
        check_extent(variable.head.args[0], variable.observed[1], given)
    for part in (each for each in whole.walk() if each.op in (*MOMENTS, "~")):
        _check_conditions(part, given, model)
    _check_events(whole, model)
    _check_outside(claim, given, model)
    _check_assumed_dependence(given, model)
    _check_fixed_laws(claim, given, model)
    _check_finitely_many(claim, model)
    _check_limits(whole, model)
    _check_independence(whole, model)


def constants_in(claim: Formula, given: list[Formula], model: Model) -> list[Formula]:
    """The names in moments that are not random, but for indices and sizes; and others that look random."""
    whole = all_of([claim, *given])
    found = [name for each in _moments(whole) for operand in operands_of(each) for name in names_in(operand)]
    others = [*(law for law in _laws(whole, model) if law is not None), *(part for _, part in _observed(whole, model))]
    found += (name for each in others for name in names_in(each) if _looks_random(name, model))
    counts = _dummies(whole).union(*(end.symbols for run in filter(is_finite_run, whole.walk()) for end in run.ends))
    by_value = {name.value: name for name in reversed(found) if name.value not in model and name.value not in counts}
    return sorted(by_value.values(), key=str)


def _moments(formula: Formula) -> list[Formula]:
    """With E(Y) for each claim that Y has a law, which takes Y to be random in the same way."""
    of_laws = [Formula("E", part.args[:1]) for part in formula.walk() if part.op == "~"]
    return [part for part in formula.walk() if part.op in MOMENTS] + of_laws


def _observed(formula: Formula, model: Model) -> Iterator[tuple[Formula, Formula]]:
    """Each moment or claimed law, with each random part of its conditions. The x of X == x is only a value."""
    for moment in (part for part in formula.walk() if part.op in (*MOMENTS, "~")):
        for part in (part for each in conditions_of(moment) for part in _relations(each)):
            sides = part.args if part.op == "==" else [part]
            yield from ((moment, side) for side in sides if random_in(side, model))


def _variables(formula: Formula, model: Model) -> list[str]:
    """The random variables in it, inside moments too, and the samples that it conditions on."""
    return [key for name in names_in(formula) for key in (name.value, sample_called(name)) if key in model]


def _laws(formula: Formula, model: Model) -> list[Formula | None]:
    """Those of its random variables and of their ancestors. None is any law."""
    return [model[each].law for name in _variables(formula, model) for each in (name, *ancestors(name, model))]


def _parameters(model: Model) -> set[str]:
    return {name.value for each in model.values() if each.law is not None for name in names_in(each.law)}


def _outside(formula: Formula) -> set[str]:
    return {name.value for name in names_in(formula, outside_moments=True)}


def _relations(event: Formula) -> Iterator[Formula]:
    if event.op in CONNECTIVES:
        for arg in event.args:
            yield from _relations(arg)
    else:
        yield event


def _check_constants(claim: Formula, given: list[Formula], model: Model) -> None:
    """A name in a moment is a constant only if its spelling or its place shows that, and no equation says otherwise."""
    whole = all_of([claim, *given])
    parts = [(each, part) for each in _moments(whole) for arg in operands_of(each) for part in _relations(arg)]
    shown, tied = _shown_constants(claim, given, model), _tied_to_random(given, model)
    bounded = {name for each in given if each.op in ORDERS for name in _outside(each)}
    for moment, part in (*parts, *_observed(whole, model)):
        for name in (each for each in names_in(part) if each.value not in model):
            # The eps of P(X > eps), or of an assumption eps > 0, is a tolerance.
            is_error = _ERROR_TERM.fullmatch(name.value) and not (part.is_statement and name in part.args)
            is_doubtful = _looks_random(name, model) or (is_error and name.value not in bounded)
            if name.value in tied or (_variables(part, model) and is_doubtful and name.value not in shown):
                raise _unclear(name, moment)
    for equation in (each for each in _equations(given) if random_in(each, model) and _moments(whole)):
        for name in (each for each in names_in(equation) if each.value not in model and each.value not in shown):
            if _looks_random(name, model) or (_ERROR_TERM.fullmatch(name.value) and name.value not in bounded):
                raise _unclear(name, equation)  # as a constant, the X of Y == 2*X would leave Y no variance
    # Var(c) == 0 is a fair claim. But nobody assumes it, or asks for P(c > 0), or means theta so in Var(theta | X).
    plain = {*"abcdk", *_dummies(whole)}
    plain |= {name.value for _, part in parts if _variables(part, model) for name in names_in(part)}
    for moment, part in (each for each in parts if not _variables(each[1], model)):
        is_asked = bool(model) and moment in claim.walk() and not part.is_statement
        is_given_data = any(_variables(each, model) for each in conditions_of(moment))
        for name in names_in(part):
            is_plain = name.value in plain or (moment.op == "E" and name.value in _outside(claim))
            if not (is_asked and is_plain) or (is_given_data and name.value in _parameters(model)):
                raise InputError(
                    f"nothing in {part!s} is random; assume a law with ~, or any law with Random({name!s})"
                )


def _unclear(name: Formula, place: Formula) -> InputError:
    plain_name = entry("c", *name.args) if name.args else "c"
    return InputError(
        f"in {place!s} it is not clear whether {name!s} is random. If it is, give it a law or a formula, "
        f"or assume Random({name!s}); if not, give it a name such as {plain_name!s}"
    )


def _check_parameters(whole: Formula, given: list[Formula], model: Model) -> None:
    """Under Y ~ Poisson(m) and log(m) == X, an author takes m to be random, though it stands only in a law."""
    used = {name for each in _moments(whole) for name in _variables(each, model)}
    for key in sorted(used.union(*(ancestors(name, model) for name in used))):
        law, tied = model[key].law, _tied_to_random([each for each in given if key not in letters(each)], model)
        for name in names_in(law) if law is not None else ():
            if name.value in tied and name.value not in model:
                raise InputError(
                    f"in {law!s} it is not clear whether {name!s} is random. If it is, write its formula, "
                    f"with {name!s} alone on the left"
                )


def _looks_random(name: Formula, model: Model) -> bool:
    """As Y, xbar and thetahat do; and y beside a random x, and theta_2 beside a random theta_1.

    But beside an error e or u, an x or a z is a covariate.
    """
    stem, others = name.value.partition("[")[0], [each.partition("[")[0] for each in model]
    if re.match(r"(?![CKN](_?\d+)?$)[A-Z]|.+(bar|hat|tilde)", stem):
        return True
    numbered = re.fullmatch(r"(\D+)\d+", stem)
    family = "xyz" if stem[0] in "xz" else "euxyz"
    kinds = [rf"[{family}](_?\d+)?", *([rf"{re.escape(numbered[1])}\d+"] if numbered else [])]
    return any(re.fullmatch(kind, stem) and re.fullmatch(kind, other) for kind in kinds for other in others)


def _shown_constants(claim: Formula, given: list[Formula], model: Model) -> set[str]:
    """The names that are used as numbers. A bound such as Y > 0 does not show that, and nor does Y == 2*Z."""
    stated = [_outside(each) for each in given if each.op in ("==", "integer") and not random_in(each, model)]
    stated = [names for names in stated if sum(len(name) == 1 and name.isupper() for name in names) < 2]
    return _outside(_with_laws_alone(claim)).union(_parameters(model), _dummies(all_of([claim, *given])), *stated)


def _with_laws_alone(formula: Formula) -> Formula:
    """What stands before a ~ is as much averaged over as the operand of a moment."""
    return formula.args[1] if formula.op == "~" else formula.map(_with_laws_alone)


def _equations(given: list[Formula]) -> list[Formula]:
    """Those that do not just give a moment its value."""
    stated = [part for each in given for part in _relations(each) if part.op == "=="]
    return [each for each in stated if all(side.op not in MOMENTS for side in each.args)]


def _tied_to_random(given: list[Formula], model: Model) -> set[str]:
    """Under 2*S == X, an author takes S to be random. But the a and b of E(Y | X) == a + b*X are constants."""
    equations = _equations(given)
    tied = {name for each in equations if random_in(each, model) for name in _outside(each) - _dummies(each)}
    return tied | tied_to(tied, equations)


def _dummies(formula: Formula) -> set[str]:
    """The letters of its indices, and those that it binds."""
    indices = {name for part in formula.walk() if is_entry(part) for name in part.symbols}
    return indices | {part.variable.value for part in formula.walk() if part.op in BINDERS}


def _check_conditions(moment: Formula, given: list[Formula], model: Model) -> None:
    """A condition that is not random must name a parameter, or give it a value. Otherwise it would be ignored."""
    parameters = {name.partition("[")[0] for name in _parameters(model)}
    scalars = {name for each in model.values() if each.law is not None for name in each.law.symbols - each.head.symbols}
    parts = [part for condition in conditions_of(moment) for part in _relations(condition)]
    constant = [part for part in parts if not _variables(part, model)]
    valued = {part.args[0].value for part in constant if part.op == "==" and part.args[0].op == "sym"}
    for part in constant:
        if part.is_statement:
            is_plain = part in conjuncts(all_of(conditions_of(moment))) and part.op == "=="
            is_plain = is_plain and part.args[0].value in valued & scalars
            is_plain = is_plain and valued.isdisjoint(part.args[1].symbols) and None not in _laws(moment, model)
        else:
            is_plain = any(name.value.partition("[")[0] in parameters for name in names_in(part))
        if not is_plain:
            raise InputError(
                f"the condition {part!s} of {moment!s} is not random. Give it a law; "
                "or put a parameter of a named law first and its value second, as in theta == 0"
            )
    # Outside the moment, a variable after its bar has the values that it can take before the parameters are set.
    held = [*(part for part in parts if not part.is_statement), *(moment.args[1:2] if moment.op == "~" else ())]
    for key in (each for part in held if valued for each in _variables(part, model)):
        for law in (each for each in _laws(model[key].head, model) if each is not None):
            for parameter in sorted(valued & _deciding_values(law)):
                raise InputError(
                    f"the values of {model[key].head!s} depend on {parameter}, which {moment!s} sets; "
                    "write its value in the law instead"
                )
    # Once it is translated, v == Var(X) shows which parameters v depends on.
    equations = [translated(each, model) for each in equations_in(given)] if valued else []
    used = letters(moment).union(*(letters(law) for law in _laws(moment, model) if law is not None))
    values = {name for part in constant if part.is_statement for name in part.args[1].symbols}
    check_fixed(tied_to(valued, equations) & used - values, moment)
    # In E(Var(X | theta)), the outer moment is meant to average over theta.
    for inner in (each for operand in operands_of(moment) for each in _moments(operand)):
        for name in (each for each in conditions_of(inner) if is_name(each) and not _variables(each, model)):
            if name.value not in all_of(conditions_of(moment)).symbols:
                raise InputError(
                    f"the condition {name!s} of {inner!s} is not random, as {moment!s} needs; give it a law"
                )


def _deciding_values(law: Formula) -> set[str]:
    """The symbols that decide which values it can take."""
    return {name for each in (*support(law), chance_in(law)) if each is not None for name in each.symbols}


def _check_events(whole: Formula, model: Model) -> None:
    """A name that stands only after bars is an event in E(X | A). In Var(theta | x) it is data with no law."""
    plain = {part.args[0].value for part in whole.walk() if part.op == "event"}
    for barred in (each for each in model if "bar" in each and each.replace("bar", "", 1) in plain):
        raise InputError(f"{barred} may be the complement of an event; if so, write Not(...), or \\neg")
    moments = [part for part in whole.walk() if part.op in MOMENTS]
    inner = {part for each in moments for arg in each.args for part in arg.walk()}  # E(P(A | Y)) averages over Y
    for moment in moments:
        variables = [model[name] for each in operands_of(moment) for name in _variables(each, model)]
        for name in (each for each in conditions_of(moment) if is_name(each) and each.value not in plain):
            is_of_the_model = name.value[0] not in "ABC" and any(x.law is not None for x in variables)  # as H0 or D is
            is_usual = EVENT_NAME.fullmatch(name.value) and not is_of_the_model
            is_event = name.value in model and model[name.value].is_event
            if is_event and not is_usual and (moment in inner or not all(each.is_event for each in variables)):
                raise InputError(
                    f"in {moment!s} it is not clear what {name!s} is. Give it a law, or assume Random({name!s}); "
                    f"for an event, assume P({name!s}) > 0"
                )


def _check_outside(claim: Formula, given: list[Formula], model: Model) -> None:
    """What stands outside a moment is not held fixed in it, unless it stands alone after the bar.

    So each of E(X) == theta, E(theta | X) == x/2 and E(X | mu == 0) == mu means more than its bar says.
    """
    moments, outside = [part for part in claim.walk() if part.op in MOMENTS], _outside(claim)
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
        for each in (each for each in conditions_of(moment) if each.op == "==" and each.args[0].op == "sym"):
            if each.args[0].value in outside and all(each in conditions_of(other) for other in moments):
                raise InputError(f"{each!s} holds only inside {moment!s}; outside it, write the value too")
    # Implies(X >= 0, E(X) >= 0) would be about one outcome of X.
    linked = (part for part in claim.walk() if part.op in ("Implies", "Equivalent", "Or") and has_probability(part))
    for part in (arg for each in linked for arg in each.args if not has_probability(arg)):
        for name in (each for each in random_in(part, model) if each.value not in held):
            raise InputError(f"{part!s} may be meant for every outcome of {name!s}; if so, make it an assumption")


def _check_assumed_dependence(given: list[Formula], model: Model) -> None:
    """Variables with named laws are independent, so Cov(X, Y) == rho would only say that rho is 0."""
    for assumption in given:
        for moment in (each for each in _moments(assumption) if assumption != node("==", each, 0)):
            parts = [*operands_of(moment), *conditions_of(moment)]
            if (moment.op, parts[0].op) in (("E", "mul"), ("P", "And")):
                parts[:1] = parts[0].args
            for one, other in combinations((set(random_in(part, model)) for part in parts), 2):
                if len(one) == len(other) == 1 and one != other:
                    check_unlinked(assumption, [*one, *other], model)


def check_unlinked(assumption: Formula, names: list[Formula], model: Model) -> None:
    """Refuses an assumption that joins two variables which the model makes independent, as X + Y <= n would."""
    for pair in (each for each in combinations(names, 2) if None not in _laws(all_of(each), model)):
        (one, above_one), (other, above_other) = ((x.value, ancestors(x.value, model)) for x in pair)
        if above_one.isdisjoint({other, *above_other}) and one not in above_other:
            raise InputError(
                f"{assumption!s} seems to make variables dependent, but those with named laws are independent; "
                "give one a law with the other as a parameter, or use Random(...)"
            )


def _check_fixed_laws(claim: Formula, given: list[Formula], model: Model) -> None:
    """An assumption on a law holds at one value of its symbols, though E(X) == mu or X < mu may be meant for each."""
    of_moments = [each for each in given if has_probability(each) or random_in(each, model)]
    for binder in (part for part in claim.walk() if part.op in BINDERS and not BINDERS[part.op].discrete):
        for assumption in (each for each in of_moments if binder.variable.value in each.symbols):
            is_index = any(binder.variable in name.args for name in names_in(assumption))
            moving = [binder.body] if binder.op == "Limit" else _moments(binder.body)
            if not is_index and any(None in _laws(each, model) for each in moving):
                raise InputError(f"by {assumption!s}, a law may vary with {binder.variable!s}; name that law with ~")
    for assumption in of_moments:
        equations = [each for moment in _moments(assumption) for each in conditions_of(moment) if each.op == "=="]
        for name, value in (each.args for each in equations):
            is_idle = value.op == "sym" and value.value in assumption.symbols - claim.symbols - model.keys()
            if is_idle and None in _laws(assumption, model):
                raise InputError(f"{assumption!s} may be meant for every {value!s}; if so, condition on {name!s} alone")


def _check_finitely_many(formula: Formula, model: Model) -> None:
    """Outside moments, a claim about infinitely many draws is meant almost surely, and not of every outcome."""
    if formula.op in MOMENTS:
        return
    if formula.op in BINDERS and formula.op != "ForAll" and not is_finite_run(formula):
        runs = [end for part in formula.body.walk() if is_finite_run(part) for end in part.ends]
        for name in (
            each for each in random_in(formula.body, model) if each.args and model[each.value].law is not None
        ):
            if any(formula.variable.value in each.symbols for each in (name, *runs)):
                raise InputError(
                    f"{formula!s} is about infinitely many {model[name.value].head!s}; "
                    "to say that something holds almost surely, write P(...) == 1"
                )
    for arg in formula.args[1:] if formula.op == "~" else formula.args:
        _check_finitely_many(arg, model)


def _check_limits(whole: Formula, model: Model) -> None:
    """Under X ~ Binomial(n, p), Limit(X/n, n, oo) would hold X fixed, though it is meant as a sequence."""
    for limit in (part for part in whole.walk() if part.op == "Limit"):
        for name in random_in(limit.body, model):
            for each in (model[key] for key in (name.value, *ancestors(name.value, model))):
                if each.law is not None and limit.variable.value in each.law.symbols - each.head.symbols:
                    raise InputError(
                        f"the law of {name!s} varies in {limit!s}; take the limit of a moment or of a probability"
                    )


def _check_independence(whole: Formula, model: Model) -> None:
    """A variable with any law that is generated before a named one is independent of it, which must have been said."""
    used = {each: model[each] for name in _variables(whole, model) for each in (name, *ancestors(name, model))}
    for name, named in used.items():
        for key, other in used.items() if named.law is not None else ():
            is_apart = is_parameter(key, model) if named.parents else named.is_listed and other.is_listed
            if other.law is None and name not in other.parents and not is_apart:
                advice = "name its law with ~" if named.parents else "list both in one Independent(...)"
                raise InputError(
                    f"{other.head!s} may depend on {named.head!s}, and such a law is not handled; "
                    f"if it does not, {advice}"
                )
