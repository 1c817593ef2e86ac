"""Conditions as a person would state them, and the check that given values meet them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from pointnull_sym.deriving.statistics import is_statistic
from pointnull_sym.deriving.textbook import Textbook, size
from pointnull_sym.formula.conditions import unfolded
from pointnull_sym.formula.data import has_data, is_entry
from pointnull_sym.formula.operators import MODELS
from pointnull_sym.formula.tree import BINDERS, RELATIONS, TRUE, Formula, all_of, conjuncts, infinity, node
from pointnull_sym.kernel.proofs import Given, Stuck, extended
from pointnull_sym.proof.tactics.memory import arithmetic_of
from pointnull_sym.proof.tactics.terms import coefficients, exposed


def random_names(given: Given) -> set[str]:
    """The names of the random variables."""
    models = (each for each in given if each.op in MODELS)
    return {head.value for each in models for head in (each.args[:1] if each.op == "~" else each.args)}


def follows(given: Iterable[Formula], condition: Formula) -> bool:
    """By algebra alone. False says nothing."""
    return arithmetic_of(extended((), *given)).holds(condition)


def plainest(given: Given, condition: Formula, source: Formula) -> Formula:
    """The shortest relation that is found to be equivalent under the assumptions, such as t < rate."""
    if condition.op == "Not" and unfolded(condition).op in RELATIONS:
        condition = unfolded(condition)
    if any(part.op in BINDERS and not is_statistic(part) for part in condition.walk()) or any(
        map(infinity, condition.args)
    ):
        return condition
    if condition.op in RELATIONS and condition.args[0].op in ("sym", "call") and not condition.args[1].args:
        return condition
    with suppress(Stuck):
        for other in sorted(dict.fromkeys(_rewordings(Textbook(given, source), condition)), key=size):
            if follows((*given, condition), other) and follows((*given, other), condition):
                return other
    return condition


def _rewordings(book: Textbook, condition: Formula) -> Iterator[Formula]:
    """Each factor of each relation in it, compared with 0 and solved for a symbol."""
    relations = [part for part in condition.walk() if part.op in RELATIONS and not any(map(infinity, part.args))]
    signs = [">", "<", ">=", "<=", "!="] if condition.op != "==" else ["=="]
    for name in dict.fromkeys(
        part for part in exposed(condition) if part.op == "sym" or is_entry(part) or is_statistic(part)
    ):
        yield from (node(sign, name, 0) for sign in signs)
    for relation in relations:
        for factor, _ in book.normal(relation.args[0] - relation.args[1]).factors[1]:
            for atom in sorted(factor.atoms, key=lambda each: book.rank(each.formula)):
                line = coefficients(factor, atom)
                if len(line) != 2:
                    continue
                level = -line[0] / line[1]
                if atom.kind == "exp":
                    name, bound = book.written(atom.args[0]), book.tidied(node("log", book.written(level)))
                    yield from (node(sign, name, bound) for sign in signs if follows(book.given, level.formula() > 0))
                elif (atom.formula.op == "sym" or is_entry(atom.formula)) and all(a.kind != "exp" for a in level.atoms):
                    yield from (node(sign, atom.formula, book.written(level)) for sign in signs)
    if condition.op in RELATIONS:
        yield node(condition.op, *map(book.tidied, condition.args))


def _is_implied(known: Given, condition: Formula) -> bool:
    """What is said of every entry of a sample does not excuse a condition on the other symbols."""
    return follows(known if has_data(condition) else (each for each in known if not has_data(each)), condition)


def needed(given: Given, conditions: Iterable[Formula], source: Formula) -> list[Formula]:
    """In plain words, and without those that follow from the assumptions and from the rest."""
    kept: list[Formula] = []
    for condition in conjuncts(all_of(conditions)):
        known = extended(given, *kept)
        if condition not in known and not _is_implied(known, condition):
            kept.append(plainest(known, condition, source))
    for condition in list(kept):
        if _is_implied((*given, *(each for each in kept if each != condition)), condition):
            kept.remove(condition)
    return [each for each in kept if each != TRUE]
