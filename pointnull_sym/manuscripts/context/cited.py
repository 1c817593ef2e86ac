"""What a display is worked out from, by the equations that its sentence cites and by the letters that it has."""

from collections.abc import Sequence

from pointnull_sym.formula.tree import Formula, node, num
from pointnull_sym.manuscripts.context.chains import ReadChain
from pointnull_sym.manuscripts.context.citations import Citation
from pointnull_sym.manuscripts.context.facts import Fact, is_name, key_of
from pointnull_sym.manuscripts.context.optima import letter_of
from pointnull_sym.manuscripts.formats.passages import Maths
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, names_in
from pointnull_sym.manuscripts.reading.typography import tidied


def take_sources(read: ReadChain, citation: Citation, rows: Sequence[Fact]) -> None:
    """`rows` are what the cited displays come to."""
    left, right = read.terms[0].formula, read.terms[-1].formula
    if left is None or right is None or left.is_statement or right.is_statement:
        return
    is_restated = any(key_of(each.head) == key_of(left) for each in rows) and not citation.is_solved
    if not (is_restated or citation.is_carried_on):
        candidates = (_as_solved(read, citation, each, left, right) for each in rows)
        if row := next(filter(None, candidates), None):
            read.previous, read.cues = row._replace(kind="constraint"), read.cues._replace(mood="follows")
            return
    read.previous, read.cues = None, read.cues._replace(level=_level(read, citation))
    if citation.is_solved:  # nothing was solved, so "inverting" may mean taking the reciprocal
        read.cues = read.cues._replace(cites="loosely", contrasts=True)
    is_new = is_name(left) and left.op != "call" and not read.facts.before("definition", key_of(left), read.position)
    if is_new and len(rows) == len(citation.displays) == 2 and (fact := _combined(left, citation, *rows)):
        read.cues = read.cues._replace(names_its_step=True)
        read.facts.add(fact._replace(position=fact.position._replace(order=read.position.order - 0.5)))
    elif citation.point and left.op == "sym":
        qualifiers = read.cues.qualifiers._replace(point=citation.point)
        read.cues = read.cues._replace(qualifiers=qualifiers)


def _as_solved(read: ReadChain, citation: Citation, row: Fact, left: Formula, right: Formula) -> Fact | None:
    """A result solves an equation if its left side is in there, and its right side has that equation's level."""
    names, result = names_in(row.statement), names_in(right) - {PLUS_OR_MINUS}
    definitions = (
        each for name in names_in(row.body) for each in read.facts.before("definition", name, row.position)[:1]
    )
    if not names_in(left) or not names_in(left) <= names.union(*(names_in(each.body) for each in definitions)):
        return None
    relation = "==" if read.chain.signs[0].kind == "==" else row.statement.op  # a bound is solved for where it is met
    if row.kind != "definition" or key_of(row.head) in result:
        return row._replace(statement=node(relation, row.head, row.body))
    level = _level(read, citation)
    if level is None or relation != "==" or not level.symbols <= result <= names | level.symbols:
        return None
    return row._replace(statement=node("==", row.body, level)) if level.symbols.isdisjoint(left.symbols) else None


def _level(read: ReadChain, citation: Citation) -> Formula | None:
    if not isinstance(citation.level, Maths):
        return citation.level and num(1)
    level = read.reader.read(tidied(citation.level.body, citation.level.end)).formula
    return None if level is None or level.is_statement else level


def _combined(name: Formula, citation: Citation, first: Fact, second: Fact) -> Fact | None:
    """The definition of a new name that is said to be the ratio of two equations, or the like."""
    if first.statement.op != "==" or second.statement.op != "==":
        return None
    tentative, letter = "", letter_of(first.head)
    if citation.operation == "ratio":
        body = first.body / second.body
    elif citation.operation == "subtraction":
        body = second.body - first.body
    elif citation.operation == "difference":
        body, tentative = first.body - second.body, "the difference may be taken the other way"
    elif citation.operation == "substitution" and letter in second.body.symbols:
        body, tentative = second.body.subs({letter: first.body}), f"{name!s} may stand for something else"
    else:
        return None
    statement = node("==", name, body)
    return Fact("definition", statement, second.position, second.span, tentative=tentative, sources=(first, second))
