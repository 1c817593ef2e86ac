"""Laws, moments and events. The model is translated away, and the core is left with draws and means.

Outside a moment, a random variable stands for any value that it can take. So the values that the core leaves free must
be just those of one outcome: each is tied to its law, or to the function that stands for any law. The one exception is
a goal that says nothing of any law, for then whatever values meet its assumptions are those of constant variables.
"""

from collections.abc import Iterator, Sequence, Set

from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.conditions import between, body_at, defined, has_infinite_side, in_range, says_finite
from pointnull_sym.formula.data import is_finite_run
from pointnull_sym.formula.draws import (
    UNIFORM,
    density,
    in_support,
    is_discrete,
    is_random,
    support,
    validity,
)
from pointnull_sym.formula.labels import CONDITIONAL, PRESUMED, folded, has_any_law, is_labelled, name_in
from pointnull_sym.formula.moments import conditions_of, has_probability, is_name
from pointnull_sym.formula.operators import MODELS, MOMENTS
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import (
    BINDERS,
    TRUE,
    Formula,
    all_of,
    ascending,
    conjuncts,
    fresh,
    infinity,
    node,
    sym,
)
from pointnull_sym.kernel.proofs import Goal, extended
from pointnull_sym.language import bounds, indices
from pointnull_sym.language.probability.conditioning import may_be_certain
from pointnull_sym.language.probability.doubts import check_reading, check_unlinked, constants_in
from pointnull_sym.language.probability.means import surely, translated
from pointnull_sym.language.probability.model import Model, ancestors, model_of, names_in, random_in, sample_called
from pointnull_sym.language.variables import check_fixed


def constants_of(goal: Goal) -> list[Formula]:
    """The names that could have been meant as random, and are not taken to be. Results say which they are."""
    return constants_in(*_parted(goal)) if any(map(has_probability, (goal.claim, *goal.given))) else []


def _parted(goal: Goal) -> tuple[Formula, list[Formula], Model]:
    """The claim, the other assumptions and the model, with the formulas of random names put in place."""
    statements = [each for each in extended((), *goal.given) if each.op in MODELS]
    given = [each for each in extended((), *goal.given) if each.op not in MODELS]
    given, claim = _with_definitions(statements, given, goal.claim)
    _check_models(statements, given, claim, goal)
    return claim, given, model_of(statements, [claim, *given])


def without_models(goal: Goal) -> Goal:
    claim, given, model = _parted(goal)
    check_reading(claim, given, model)
    given = list(indices.for_every_index(Goal(tuple(_within_extents(given, model, goal)), claim)).given)
    core = translated(claim, model)
    needs = {name: validity(each.law) for name, each in model.items() if each.law is not None}
    extents = {name: bounds.extent(model[name].head, each, goal) for name, each in needs.items()}
    valid = [_for_all(each, model[name].head, extents[name]) for name in needs for each in conjuncts(needs[name])]
    restricted = random_in(all_of([*given, *valid]), model)
    is_of_values = not any(map(has_probability, (claim, *given))) and all(
        model[name.value].law is None for name in restricted
    )
    valued = {name.value for name in (*random_in(core, model), *(restricted if is_of_values else ()))}
    shown = valued.union(*(ancestors(name, model) for name in valued))
    assumptions = []
    stated = [translated(each, model) for each in given]
    for assumption in stated:
        names = {name.value: name for name in random_in(assumption, model)}
        if assumption.op != "==" and not names.keys() <= valued:  # it is to hold at every outcome
            check_unlinked(assumption, list(names.values()), model)
        assumptions += _as_assumed(assumption, model, valued)
    for condition in valid:
        assumptions += _as_assumed(condition, model, shown)
    assumptions += (bound for each in valid if (bound := _on_support(each, model)) is not None)
    # A parameter that a mean averages over must be valid at every outcome, and not only at the value that is shown.
    drawn = {name_in(part.value) for part in all_of([core, *stated]).walk() if is_labelled(part)}
    for condition in (each for each in valid if any(name.value in drawn for name in random_in(each, model))):
        assumptions += _as_assumed(condition, model, set())
    for name in (each for each in model if each in shown and not (is_of_values and model[each].law is None)):
        possible = _possible(name, model, all_of([claim, *given]))
        assumptions += (_for_all(each, model[name].head, extents.get(name, TRUE)) for each in possible)
    assumptions += (node("integer", each.observed[1]) for each in model.values() if each.observed)
    _check_presumptions(core)
    whole = node("Implies", all_of(stated), core)
    is_in_question = _questions_existence(whole, set(whole.walk()), is_assumed=False)
    assumptions += _existence(core, of_means=not is_in_question)
    if claim.op == "~":  # it is to hold at every point, and a counterexample can then name one
        core = body_at(core, fresh(core.variable.value, [core, *assumptions]))
    return Goal(extended((), *(each for each in assumptions if not _is_plainly_true(each))), core)


def _with_definitions(statements: list[Formula], given: list[Formula], claim: Formula) -> tuple[list[Formula], Formula]:
    """An assumption such as S == X + Y makes S random too. It is put in place. Under X + Y == n, n is a constant."""
    named = {each.args[0].value for each in statements if each.op == "~"}
    fixed = named.union(*({arg.value for arg in each.args} for each in statements if each.op == "Independent"))
    random = dict.fromkeys(
        fixed.union(*({arg.value for arg in each.args} for each in statements if each.op == "Random"))
    )
    for equation in (each for each in given if each.op == "=="):
        sides = [equation.args, equation.args[::-1]] if equation.args[1].value in random else [equation.args]
        for name, value in sides:
            is_new = name.value not in fixed and all(each.value != name.value for each in names_in(value))
            if is_name(name) and is_new and _is_random(value, random):
                every = indices.free_indices(equation, Goal(tuple(given), claim))
                is_of_all = len(set(name.args)) == len(name.args) and set(name.args) <= set(map(sym, every))
                if not is_of_all:  # as y[1] and y[i, i] are not
                    continue
                _check_claimed_laws(claim, name, random_in(value, random))
                rest = [_put(each, name, value) for each in given if each != equation]
                rest += _domain_of(value, named, rest)
                statements[:] = [each if each.op == "Random" else _put(each, name, value) for each in statements]
                return _with_definitions(statements, rest, _put(claim, name, value))
    return given, claim


def _check_claimed_laws(claim: Formula, name: Formula, sources: list[Formula]) -> None:
    """With its formula in place of S, a claim W ~ Poisson(S) would be given all that S is made of, and not given S."""
    for part in (each for each in claim.walk() if each.op == "~"):
        known = {key for each in names_in(all_of(conditions_of(part))) for key in (each.value, sample_called(each))}
        is_known = name.value in known or all(each.value in known for each in sources)
        if not is_known and any(each.value == name.value for each in names_in(part.args[1])):
            raise InputError(f"{name!s} is random, so {part!s} must say after a bar what is held fixed")


def _domain_of(value: Formula, named: Set[str], given: Sequence[Formula]) -> list[Formula]:
    """What an equation assumes by having a value, as Y == X/c does of c.

    But 1/X may lack one at a null set of an X that is `named` by a law, or is given by a formula in such variables.
    """
    exempt, equations = dict.fromkeys(named), [each.args for each in given if each.op == "=="]
    for _ in equations:
        exempt |= {name.value: None for name, formula in equations if is_name(name) and _is_random(formula, exempt)}
    return [each for each in ([] if has_probability(value) else _needs(value)) if not random_in(each, exempt)]


def _needs(term: Formula) -> Iterator[Formula]:
    """Conditions for it to have a value, with those of a finite sum or product stated of its terms."""
    for each in conjuncts(defined(term)):
        if each.op == "Defined" and is_finite_run(run := each.args[0]):
            i = fresh(run.variable.value, [run])
            inside = all_of(in_range(run, i))
            yield from (node("ForAll", node("Implies", inside, need), i) for need in _needs(body_at(run, i)))
        else:
            yield each


def _is_random(term: Formula, random: dict[str, None]) -> bool:
    """Whether it holds a random variable outside all moments, or is such as E(Y | X)."""
    if term.op in MOMENTS:
        known = (each for each in conditions_of(term) if not each.is_statement)
        return any(_is_random(each, random) or sample_called(each) in random for each in known)
    return bool(random_in(term, random)) or any(_is_random(arg, random) for arg in term.args if has_probability(arg))


def _put(formula: Formula, name: Formula, value: Formula, *, is_in_moment: bool = False) -> Formula:
    """A limit or a derivative around a moment moves the symbols of the value, as it does those of a law."""
    if all(each.value != name.value for each in names_in(formula)):
        return formula
    if is_name(formula) and formula.value == name.value:
        if name.op == "sym":
            return value
        return with_functions(formula, {name.value: (tuple(index.value for index in name.args), value)}, {})
    if formula.op in BINDERS and formula.variable == name:
        return formula.subs({name.value: value})
    is_used = formula.op in BINDERS and any(each.value == name.value for each in names_in(formula.body))
    if is_used and formula.variable.value in value.symbols - name.symbols:
        if BINDERS[formula.op].discrete:
            raise InputError(f"{formula.variable!s} stands in the formula of {name!s}; give the sum another index")
        if is_in_moment or random_in(formula.body, {name.value: None}):
            check_fixed({str(name)}, formula)
    return formula.map(lambda arg: _put(arg, name, value, is_in_moment=is_in_moment or formula.op in MOMENTS))


def _check_models(statements: list[Formula], given: list[Formula], claim: Formula, goal: Goal) -> None:
    for part in (part for each in given for part in each.walk() if part.op == "~"):
        raise InputError(f"{part!s} can be assumed only by itself")
    for assumption in given:  # the only sum that ends at n may have been in the formula of an unused name
        if indices.free_indices(assumption, Goal(tuple(given), claim)) != indices.free_indices(assumption, goal):
            raise InputError(f"an index of {assumption!s} ends a sum; to mean every index, use another letter")
    for statement in statements:
        for head in statement.args[:1] if statement.op == "~" else statement.args:
            if not head.symbols <= {head.value, *indices.free_indices(head, goal)}:
                raise InputError(f"an index of {head!s} ends a sum; to mean every index, use another letter")


def _within_extents(given: list[Formula], model: Model, goal: Goal) -> list[Formula]:
    """A formula for entries, such as sqrt(a + b*i), has a value at those that are meant, and need have none beyond."""
    stated = extended((), *goal.given)
    formulas = [each for each in stated if bounds.defines_entries(each, goal)]
    for equation in formulas:
        head, needs = equation.args[0], _domain_of(equation.args[1], model.keys(), stated)
        if (extent := bounds.extent(head, all_of(needs), goal)) == TRUE:
            continue
        if equation in given:
            given = [node("Implies", extent, each) if each == equation else each for each in given]
        else:  # it is random, and has been put in place
            given = [each for each in given if each not in needs] + [_for_all(each, head, extent) for each in needs]
    return given


def _for_all(statement: Formula, head: Formula, extent: Formula) -> Formula:
    if extent != TRUE and any(index.value in statement.symbols for index in head.args):
        statement = node("Implies", extent, statement)
    for index in reversed(head.args):
        if index.value in statement.symbols:
            statement = node("ForAll", node("Implies", node("integer", index), statement), index)
    return statement


def _as_assumed(assumption: Formula, model: Model, shown: set[str]) -> list[Formula]:
    """An assumption about a random variable holds at every outcome, and so of any value that the claim speaks of."""
    names = random_in(assumption, model)
    if not names:
        return [assumption]
    of_values = [assumption] if all(name.value in shown for name in names) else []
    if of_values and all(model[name.value].law is not None for name in names) and not has_any_law(assumption):
        return of_values
    if assumption.op == "==" and not is_random(assumption) and all(model[name.value].law is not None for name in names):
        raise InputError(f"{assumption!s} would hold at every outcome; if it was observed, write it after a bar")
    bound = _on_support(assumption, model)
    return [surely(assumption, model) if bound is None else bound, *of_values]


def _on_support(assumption: Formula, model: Model) -> Formula | None:
    """What a plain bound on a variable with a named law, such as theta > 0, says of the end of its support."""
    if assumption.op not in ("<", "<=", ">", ">="):
        return None
    small, large = ascending(assumption)
    name, bound = (small, large) if random_in(small, model) else (large, small)
    law = model[name.value].law if name.op == "sym" and name.value in model else None
    if law is None or is_discrete(law) or infinity(bound) or random_in(bound, model):
        return None
    end = support(law)[1 if name == small else 0]
    if infinity(end):
        raise InputError(
            f"{assumption!s} cannot hold surely under {law!s}; to condition on it, write E(... | {assumption!s})"
        )
    if random_in(end, model):
        return None
    return end <= bound if name == small else bound <= end


def _possible(name: str, model: Model, whole: Formula) -> list[Formula]:
    """That a variable which stands outside all moments has a value that it can take."""
    variable = model[name]
    if variable.law is not None:
        possible = conjuncts(in_support(variable.law, variable.head))
        if may_be_certain(variable.law, model):
            possible.append(density(variable.law, variable.head) > 0)
        return possible
    if variable.head.args:
        raise InputError(
            f"{variable.head!s} has any law, and stands both inside and outside moments, "
            "or beside a variable with a named law; that is not handled"
        )
    u = fresh(f"{variable.source}_level", [whole])
    value = Formula("call", (*map(sym, variable.parents), u), variable.label)
    return [in_support(UNIFORM, u), node("==", variable.head, value)]


def _questions_existence(statement: Formula, beside: Set[Formula], *, is_assumed: bool = True) -> bool:
    """Whether it allows, or asks if, a moment under any law is infinite or undefined. To assume E(X) < oo does not."""
    if _is_of_existence(statement):
        return has_any_law(statement) and not (
            is_assumed and (statement.op == "Defined" or says_finite(statement, beside))
        )
    if statement.op == "Implies":
        premise, conclusion = statement.args
        is_asked = _questions_existence(premise, beside, is_assumed=not is_assumed)
        return is_asked or _questions_existence(conclusion, beside, is_assumed=is_assumed)
    if statement.op in ("And", "ForAll"):
        return any(_questions_existence(arg, beside, is_assumed=is_assumed) for arg in statement.args)
    return any(_is_of_existence(part) and has_any_law(part) for part in statement.walk())


def _presumed(formula: Formula) -> Iterator[Formula]:
    return (
        part for part, bound in indices.free_parts(formula) if part.spelling == PRESUMED and not part.symbols & bound
    )


def _check_presumptions(claim: Formula) -> None:
    """One about a bound symbol cannot be assumed. Where it fails a moment has a value, but its translation has none."""
    for test, around in (pair for pair in indices.free_parts(claim) if _is_of_existence(pair[0])):
        for part, bound in indices.free_parts(test, around):
            if part.spelling == PRESUMED and part.symbols & bound:
                raise InputError(f"the conditions need {part!s}, which cannot be assumed of a bound symbol")


def _is_of_existence(formula: Formula) -> bool:
    return formula.op == "Defined" or has_infinite_side(formula)


def _existence(formula: Formula, *, of_means: bool) -> Iterator[Formula]:
    """That the moments of variables with any law exist, and that what they are conditional on is possible."""
    if _is_of_existence(formula):  # existence is then what is claimed
        yield from (node(part.op, *part.args) for part in _presumed(formula))
        return
    if formula.op in BINDERS:
        x = formula.variable
        for condition in _existence(formula.body, of_means=of_means):
            if x.value not in condition.symbols:
                yield condition
            elif BINDERS[formula.op].discrete:
                # Only the existence of the moments of entries is harmless beyond the range.
                is_of_entries = condition.op == "Defined" and indices.is_only_an_index(x.value, folded(condition))
                within = [] if is_of_entries else between(formula.low, x, formula.high, "<=")
                yield node("ForAll", node("Implies", all_of([node("integer", x), *within]), condition), x)
    for arg in formula.ends if formula.op in BINDERS else formula.args:
        yield from _existence(arg, of_means=of_means)
    if of_means and formula.op == "Mean" and has_any_law(formula):
        yield node("Defined", formula)
    elif formula.spelling == CONDITIONAL and has_any_law(formula):
        yield formula.args[1] > 0
    elif formula.spelling == PRESUMED:
        yield node(formula.op, *formula.args)


def _is_plainly_true(statement: Formula) -> bool:
    """As the 1 > 0 of Normal(0, 1) is."""
    values = [number for arg in statement.args if (number := rational(arg)) is not None]
    if len(values) < len(statement.args):
        return False
    match statement.op, values:
        case "integer", [value]:
            return value.denominator == 1
        case ("<" | "<=" | ">" | ">=") as op, [left, right]:
            return bool("=" in op if left == right else ("<" in op) == (left < right))
    return False
