"""The notation of probability, as the readers keep it. Its meaning is given in language/probability/.

E(g), Var(g), Cov(a, b) and P(event) have their operands as their first arguments, and then any conditions. The
statement X ~ law has the arguments X, the law, and any conditions. A condition is a statement, or a quantity whose
value is known. A name that stands for an event, as A does in P(A), is the one argument of a statement whose op is
"event".
"""

from collections.abc import Sequence
from functools import lru_cache

from pointnull_sym.errors import InputError
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.operators import MODELS, MOMENTS
from pointnull_sym.formula.tree import Formula, infinity, node, sym


def is_name(term: Formula) -> bool:
    """Whether it is such as X or x[i], and so could be a random variable."""
    return term.op == "sym" or is_entry(term)


def as_event(formula: Formula) -> Formula:
    return Formula("event", (formula,)) if is_name(formula) else formula


def operands_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.args[: MOMENTS.get(formula.op, 2)]


def conditions_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.args[MOMENTS.get(formula.op, 2) :]


@lru_cache(maxsize=8192)
def has_probability(formula: Formula) -> bool:
    return formula.op in MOMENTS or formula.op in MODELS or any(map(has_probability, formula.args))


def check_substitution(name: str, term: Formula, assumptions: Sequence[Formula]) -> None:
    """A value that is put for mu in E(X) does not reach the assumption X ~ Normal(mu, 1), as its author expects."""
    random = {head.value for each in assumptions if each.op in MODELS for head in each.args if is_name(head)}
    if name in random and any(sym(name) in conditions_of(part) for part in term.walk() if part.op in MOMENTS):
        raise InputError(f"{term!s} is conditional on {name}; to give that a value, write {name} == t after the bar")
    for each in _of_the_model(assumptions, random) if has_probability(term) else ():
        stated = each.args[1].symbols if each.op == "~" else each.symbols
        if name in stated - _index_letters(each):
            raise InputError(
                f"{name} is a parameter in {each!s}, so it cannot be given another value in {term!s}; "
                f"condition on that value, as in E(X | {name} == t)"
            )


def _of_the_model(assumptions: Sequence[Formula], random: set[str]) -> list[Formula]:
    """The laws, the equations with a random name in them, and those that give a formula for a name in any of these."""

    def names(formula: Formula) -> set[str]:
        return {part.value for part in formula.walk() if is_name(part)} - _index_letters(formula)

    found = [each for each in assumptions if each.op == "~"]
    used, random = random.union(*map(names, found)), set(random)
    waiting = [each for each in assumptions if each.op == "=="]
    while reached := [each for each in waiting if names(each) & random or names(each.args[0]) & used]:
        waiting.remove(reached[0])
        found.append(reached[0])
        used |= names(reached[0])
        random |= names(reached[0].args[0]) if names(reached[0]) & random else set()
    return found


def _index_letters(formula: Formula) -> set[str]:
    return {index.value for part in formula.walk() if is_entry(part) for index in part.args}


def moment(op: str, operands: Sequence[Formula], conditions: Sequence[Formula] = ()) -> Formula:
    """In P(A, B) the comma means "and"."""
    if op == "P":
        operands = list(map(as_event, operands))
        if all(each.is_statement for each in operands):
            operands = [node("And", *operands)]
    elif len(operands) != MOMENTS[op]:
        raise InputError(f"{op} takes {'two arguments' if op == 'Cov' else 'one argument'}, not {len(operands)}")
    formula = Formula(op, (*operands, *conditions))
    if op == "P" and len(operands) > 1:
        raise InputError("P takes events, such as X > 0")
    if problem := misused(formula):
        raise InputError(problem)
    return formula


def misused(formula: Formula) -> str:
    """Why a node of this notation is ill-formed, or ""."""
    op, args = formula.op, formula.args
    if any(map(infinity, args)):
        return f"oo is not a number, so {op} does not take it"
    if op in ("Random", "Independent", "event"):
        return "" if all(map(is_name, args)) else f"{op} takes names, such as X or x[i]"
    if op == "P":
        return "" if args[0].is_statement else f"P takes an event, such as X > 0, and {args[0]!s} is a quantity"
    if op == "~" and args[1].op != "law":
        return "a distribution must follow ~, as in X ~ Normal(0, 1)"
    if statement := [each for each in operands_of(formula) if each.is_statement]:
        return f"{statement[0]!s} is a statement, where a quantity is needed; P gives its probability"
    return ""
