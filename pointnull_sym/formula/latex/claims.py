"""Reads the links of a claim together with its conditions, since each bears on what the other means."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.declarations import Declarations, Definition
from pointnull_sym.formula.latex import doubts, indices, samples
from pointnull_sym.formula.latex.binders import PROVISIONAL
from pointnull_sym.formula.latex.conventions import spelt_out
from pointnull_sym.formula.latex.forms import Context, located, size
from pointnull_sym.formula.latex.layout import DEFINING_WORDS, Assertion, Signs
from pointnull_sym.formula.latex.notation import Notation
from pointnull_sym.formula.latex.rules import Located, Parsed, Rules, parse
from pointnull_sym.formula.latex.tex import Unreadable
from pointnull_sym.formula.names import FUNCTION_LETTERS
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import BINDERS, RELATIONS, Formula, all_of, ascending, conjuncts, infinity, node, num

_ELEMENTARY = ("And", *RELATIONS[1:], "sym", "num", "add", "neg", "mul", "div", "pow", "Abs")


class Condition(NamedTuple):
    """One part of what is assumed, as written."""

    at: int
    statement: Formula
    defines: bool = False  # it follows "where", so that an equation gives a name its meaning


class ReadLink(NamedTuple):
    at: int  # of its relation sign
    claim: Formula  # with the definitions in place
    written: Formula  # with the defined names left as they are


class ClaimReading(NamedTuple):
    links: list[ReadLink]
    assumptions: tuple[Formula, ...]
    coincidences: tuple[Formula, ...]  # that equal indices give equal values, which holds whatever is assumed


def parsed(signs: Signs) -> Parsed:
    return parse(signs, signs[-1].start_pos or 0)


def knowing(context: Context, parts: Sequence[Parsed]) -> Context:
    """The context, with the names that these parts use as quantities."""
    return replace(context, quantities=context.quantities.union(*(part.quantities for part in parts)))


def conditions_in(part: Parsed, context: Context, *, defines: bool = False) -> list[Condition]:
    whole = Rules(part, context).formula
    if not whole.is_statement:
        raise Unreadable(f"the condition {whole!s} has no relation", part.at)
    return [Condition(part.at, each, defines) for each in conjuncts(whole)]


def clauses_of(statement: Assertion, context: Context) -> tuple[list[Condition], Context]:
    """The conditions that follow a statement, and the context in which to read the rest of it."""
    clauses = [(parsed(each.signs), each) for each in statement.conditions]
    context = knowing(context, [part for part, _ in clauses])
    conditions = []
    for part, clause in clauses:
        if not re.fullmatch("NAME( COMMA NAME)*", " ".join(sign.type for sign in clause.signs)):  # as in "for all x"
            conditions += conditions_in(part, context, defines=clause.word in DEFINING_WORDS)
    return conditions, context


def assumption(
    formula: Formula, conditions: Sequence[Condition], statement: Assertion, declarations: Declarations
) -> Formula:
    """What is assumed by a formula and the conditions that follow it.

    Those after "where" are assumed too, and any others limit it. One for i = 1, ..., n also says that n >= 1, and a law
    is always that of the whole sample. An index needs no quantifier, since a free one means every index.
    """
    limits = all_of(each.statement for each in conditions)
    bounds = [each.args for each in conjuncts(limits) if each.op == "<="]
    ranges = [
        low <= high
        for (low, index), (again, high) in product(bounds, bounds)
        if index == again and index.op == "sym" and low.op == "num" and indices.subscripted_by(formula, index.value)
    ]
    if formula.op == "~" if ranges else conditions and all(each.defines for each in conditions):
        return all_of([formula, limits])
    quantified = (name for each in statement.conditions for name in each.quantified)
    names = {name.plain: name for name in quantified if not indices.subscripted_by(formula, name.plain)}
    for at, bound, _ in conditions if names else ():
        is_pair = len(conditions) == 1 and bound.op in ("<", "<=", "!=") and bound.args[1].op == "sym"
        others = bound.symbols & formula.symbols - names.keys()
        if others and (is_pair or (bound.op != "integer" and bound.symbols.isdisjoint(names))):  # as in s < t
            advice = r"put \forall x\colon before the statement, for each symbol that varies"
            raise Unreadable(f"this may be meant for all {min(others)} too; {advice}", at)
    parts = []
    for part in conjuncts(formula) if names else [formula]:
        if not names or (part.op != "~" and names.keys() & indices.dependencies(part, declarations)):
            part = node("Implies", limits, part) if conditions else part
            for name in reversed(names.values()):
                part = node("ForAll", part, Formula("sym", (), name.plain, name.latex))
        parts.append(part)
    return all_of([*parts, *(each for each in ranges if each.symbols)]) if statement.conditions else formula


def check_limited(limited: Sequence[Formula], conditions: Sequence[Condition], claim: Located) -> None:
    """To assume q = 1 - p "for 0 < p < 1", and nothing else of p, may be to assume that bound too."""
    for implication in limited:
        limits, fact = implication.args
        others = all_of(each.statement for each in conditions if each.statement != implication).symbols
        if not any(name in others or indices.subscripted_by(fact, name) for name in limits.symbols):
            advice = r"write \text{where} if so, and \text{if} or \text{for all} if not"
            raise Unreadable(f"{limits!s} may be assumed too, after {fact!s}; {advice}", claim.at)


def check_bound(written: Sequence[Located], conditions: Sequence[Condition], declarations: Declarations) -> None:
    """Refuses a trailing condition on a variable that only a sum, a supremum or the like has, unless its range says so.

    As an assumption it would be idle, but it may be meant to narrow that range.
    """
    claim = node("And", *(each.claim for each in written))
    whole = _whole(written, conditions)
    for binder in (part for part in claim.walk() if part.op in BINDERS and BINDERS[part.op].shape == "range"):
        x = binder.variable
        if x.value in claim.symbols or indices.subscripted_by(whole, x.value):  # an index may range over the data
            continue
        for at, statement, _ in conditions:
            ties_another = statement.op == "==" and statement.args[0] != x and len(statement.symbols) > 1
            if x.value not in statement.symbols or ties_another or _holds_in_range(statement, binder):
                continue
            if x.value not in declarations.expanded(claim).symbols:
                advice = f"if so, write that range on {BINDERS[binder.op].sign}; if not, leave it out"
                raise Unreadable(f"{statement!s} may be meant to narrow the range of {x!s}; {advice}", at)


def _holds_in_range(statement: Formula, binder: Formula) -> bool:
    """Whether that is evident. Only a sum or a product takes in the ends of its range."""
    x, (low, high), is_discrete = binder.variable, binder.ends, BINDERS[binder.op].discrete
    if statement.op not in ORDERS:
        return statement.args == (x,) and (statement.op == "Defined" or (statement.op == "integer" and is_discrete))
    small, large = ascending(statement)
    is_strict = is_discrete and "=" not in statement.op
    if small == node("Abs", x):
        return _in_order(-large, low, is_strict) and _in_order(high, large, is_strict)
    return _in_order(small, low, is_strict) if large == x else small == x and _in_order(high, large, is_strict)


def _in_order(left: Formula, right: Formula, is_strict: bool) -> bool:
    a, b = rational(left), rational(right)
    if infinity(left) < 0 or infinity(right) > 0 or (a is not None and b is not None and a < b):
        return True
    return not is_strict and (left == right or (a is not None and a == b))


def is_side_condition(later: Formula, first: Formula) -> bool:
    """Whether a statement that follows another on its line is a plainer bound on a symbol, as in "..., x > 0"."""
    return _plainness(later) > _plainness(first)


def may_qualify(later: Formula, first: Formula, declarations: Declarations) -> bool:
    """Whether a statement may say what a name in the one before it stands for, or where that equation holds."""
    if definition := naming(later, declarations):
        return definition.name in first.symbols
    is_elementary = all(part.op in _ELEMENTARY for part in later.walk()) and later.symbols <= first.symbols
    is_undefined = later.symbols and later.symbols.isdisjoint(declarations.definitions)
    return bool(is_elementary and is_undefined) and all(each.op == "==" for each in conjuncts(first))


def _plainness(statement: Formula) -> int:
    """2 if it compares only symbols and constants, 1 if it bounds a symbol by anything else, and otherwise 0."""
    parts = [part.args[0] if part.op == "Not" else part for part in conjuncts(statement)]
    for part in parts:
        sides = [side.args[0] if side.op == "Abs" and part.op in ("<", "<=") else side for side in part.args]
        lone = (side for side in sides if side.op == "sym")
        bounded = any(sum(side.value in each.symbols for each in part.args) == 1 for side in lone)
        if part.op not in (*RELATIONS[1:], "integer", "Defined") or not bounded:
            return 0
    is_simple = all(side.op == "sym" or not side.symbols for part in parts for side in part.args)
    return 2 if is_simple else 1


def naming(statement: Formula, declarations: Declarations) -> Definition | None:
    """The statement as a definition, if it gives a formula for a new name or for its square."""
    if statement.op != "==":
        return None
    head, body = statement.args
    name = head.args[0] if head.op == "pow" and head.args[1] == num(2) else head
    is_new = name.op == "sym" and name.value not in body.symbols and not declarations.quantity(name.value)
    return Definition(head, body) if is_new else None


def _whole(written: Sequence[Located], conditions: Sequence[Condition]) -> Formula:
    return node("And", *(each.claim for each in written), *(each.statement for each in conditions))


def check_written(
    written: Sequence[Located], conditions: Sequence[Condition], context: Context, notation: Notation
) -> None:
    """Refuses what may not be the arithmetic on real numbers that it looks like."""
    declarations, statements = context.declarations, [each.statement for each in conditions]
    declared = (each.args[0] for each in statements if each.op in ("Defined", "integer"))
    scalars = {each.value for each in declared if each.op == "sym"}
    whole = _whole(written, conditions)
    scalars.update(part.value for part in whole.walk() if part.op == "sym" and declarations.quantity(part.value))
    elsewhere = all_of(statements).symbols
    for at, statement, _ in conditions:
        with located(at):
            doubts.check_condition(statement)
    with located(written[0].at):
        doubts.check_constants(whole)
        doubts.check_scalars(whole, scalars, elsewhere)
        notation.check(whole, scalars)
        for name in sorted(whole.symbols - scalars):
            if name in FUNCTION_LETTERS and name in declarations.arities:
                raise InputError(f"{name} is a function here, so it needs its arguments, as in {name}(x)")
            if name.endswith("_prime") and name.replace("_prime", "") in declarations.definitions:
                raise InputError(rf"the prime in {name} may be a derivative; write \frac{{d}}{{dx}}, or define it")


def reading(
    written: Sequence[Located], conditions: Sequence[Condition], context: Context, notation: Notation
) -> ClaimReading:
    """The links of one statement, and all that is assumed for them."""
    check_written(written, conditions, context, notation)
    declarations, start = context.declarations, written[0].at
    with located(start):
        local, names = _with_local_names(_whole(written, conditions), conditions, declarations)
    stated: list[Formula] = []
    naming_equations = []
    for at, statement, _ in conditions:
        with located(at):
            formula, needed = local.expand(statement)
            if statement in names:  # which stays an assumption about that name, for the points where it has a value
                formula = node("==", statement.args[0], formula.args[1])
                naming_equations.append(formula)
            stated += [*needed, *conjuncts(formula)]
    claims = []
    for at, claim in written:
        with located(at):
            formula, needed = local.expand(claim)
            size(formula)
            claims.append(formula)
            stated += needed
    with located(start):
        replace(local, given=tuple(stated)).check_calls([_whole(written, conditions)])
        claims, stated = samples.as_data(claims, stated)
        whole = Formula("And", tuple(claims))
        _check_equations(whole, stated, naming_equations)
        _check_pointwise(whole, stated)
        assumptions = conjuncts(all_of(spelt_out(each, stated) for each in stated))
    links = []
    for (at, as_written), claim in zip(written, claims, strict=True):
        with located(at):
            claim = spelt_out(claim, assumptions)
            size(claim)
            indices.check_members(claim, assumptions, declarations)
        links.append(ReadLink(at, claim, shown(as_written, claim)))
    with located(start):
        return ClaimReading(links, tuple(assumptions), tuple(indices.coincidences(whole, assumptions, declarations)))


def shown(written: Formula, meaning: Formula) -> Formula:
    """A formula as written, unless the tree has no form for that."""
    return meaning if any(part.op in PROVISIONAL for part in written.walk()) else written


def _with_local_names(
    whole: Formula, conditions: Sequence[Condition], declarations: Declarations
) -> tuple[Declarations, list[Formula]]:
    """A name that a condition gives, as in "where q = 1 - p", varies with a bound variable, as a defined one does.

    The equations that were taken so are returned too.
    """
    binders = [part for part in declarations.expanded(whole).walk() if part.op in BINDERS]
    varying = {each.variable.value for each in binders}
    differentiated = {each.variable.value for each in binders if each.op == "Derivative"}
    local, equations = declarations, list[Formula]()
    waiting = [each for each in conditions if each.statement.op == "=="]
    while ready := [each for each in waiting if local.expanded(each.statement.args[1]).symbols & varying]:
        for condition in ready:
            waiting.remove(condition)
            _, equation, defines = condition
            # After "for" or "if", the equation may instead say at which point a derivative is taken.
            definition = naming(equation, local)
            if definition and (defines or differentiated.isdisjoint(local.expanded(equation).symbols)):
                local = local.defining(definition)
                equations.append(equation)
    return local, equations


def _check_pointwise(claim: Formula, assumptions: Sequence[Formula]) -> None:
    """To assume f(x) > 0, where the claim has no such x, says nothing of the values of f that the claim is about."""
    called = {part.value for part in claim.walk() if part.op == "call" and not is_entry(part)}
    for assumption in assumptions:
        calls = (part for part in assumption.walk() if part.op == "call" and part.value in called)
        for x in (arg for call in calls for arg in call.args if arg.op == "sym"):
            mentions = sum(x.value in each.symbols for each in (claim, *assumptions))
            if mentions == 1 and x.value in assumption.symbols:
                advice = rf"if so, put \forall {x!s}\colon before it"
                raise InputError(f"{assumption!s} may be meant for every {x!s}; {advice}")


def _check_equations(claim: Formula, assumptions: Sequence[Formula], naming_equations: Sequence[Formula]) -> None:
    """An equation between a bound variable and another symbol may be meant to make that one vary too."""
    binders = [part for part in claim.walk() if part.op in BINDERS]
    for equation in (each for each in assumptions if each.op == "=="):
        for binder in binders:
            x = binder.variable
            others = sorted((equation.symbols & binder.body.symbols) - {x.value})
            gives_point = binder.op == "Derivative" and x in equation.args
            gives_name = equation in naming_equations and x.value not in equation.args[0].symbols
            if x.value in equation.symbols and others and not (gives_point or gives_name):
                advice = rf"if so, give its formula after \text{{where}}; if not, rename the variable {x!s}"
                raise InputError(f"by {equation!s}, a symbol such as {others[0]} may vary with {x!s}; {advice}")
