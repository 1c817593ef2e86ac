"""Reads a documented subset of LaTeX into the tree. It takes all of its input or refuses, and never guesses."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from pointnull_sym.errors import InputError
from pointnull_sym.formula.declarations import Declarations, arbitrary_function
from pointnull_sym.formula.latex import claims, doubts, samples
from pointnull_sym.formula.latex.conventions import spelt_out
from pointnull_sym.formula.latex.forms import Context, built, located, size
from pointnull_sym.formula.latex.layout import Assertion, statements
from pointnull_sym.formula.latex.notation import Notation
from pointnull_sym.formula.latex.rules import Located, Rules, parse
from pointnull_sym.formula.latex.scanner import scan
from pointnull_sym.formula.latex.tex import Unreadable, tokens
from pointnull_sym.formula.tokens import check_length
from pointnull_sym.formula.tree import TRUE, Formula, all_of, conjuncts, node

_DELIMITED = re.compile(r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\[(.*)\\\]|\\\((.*)\\\))\s*|(.*)", re.DOTALL)


def read_latex(
    text: str, functions: Mapping[str, int] | None = None, symbols: Iterable[str] = (), laws: bool = False
) -> Formula:
    """The formula that the LaTeX shows.

    `functions` gives the arity of each arbitrary function that it may call.
    `symbols` names quantities, which settles that F(1 - x) is a product and that e is not Euler's number.
    With `laws`, it may name distributions.
    """
    context = Context(_declaring(functions), frozenset(symbols), laws=laws)
    formulas = []
    with _pointing(text):
        for (at, formula), conditions, _ in _written(text, context):
            if conditions:
                built(at, "And", formula)  # which checks that it is a statement
                links, assumptions, _ = claims.reading([Located(at, formula)], conditions, context, Notation())
                formulas.append(node("Implies", all_of(assumptions), links[0].claim))
                continue
            with located(at):
                doubts.check_constants(formula)
                doubts.check_transposes(formula, context.symbols)
                (formula,), means = samples.as_data([context.declarations.expanded(formula)], [])
                formulas.append(
                    spelt_out(formula.subs({each.args[0].value: each.args[1] for each in means if each.op == "=="}), ())
                )
                size(formulas[-1])
        return built(len(text), "And", *formulas) if len(formulas) > 1 else formulas[0]


def read_claim(
    source: str | Formula, given: Sequence[str | Formula], functions: Mapping[str, int] | None = None
) -> tuple[Formula, list[Formula]]:
    """A claim and all its assumptions: those given, which may have been read already, and those that follow it."""
    context, stated, limited = _assumed(given, functions)
    readings = []
    with _pointing(str(source)):
        for written, conditions, _ in _written(source, context, is_claim=True):
            if not written.claim.is_statement:
                raise Unreadable("this is not a statement: it needs a relation such as = or <", written.at)
            claims.check_limited(limited, [*stated, *conditions], written)
            readings.append(claims.reading([written], [*stated, *conditions], context, Notation()))
    shared = [each for each in readings[0].assumptions if all(each in other.assumptions for other in readings)]
    parts = []
    for links, assumptions, _ in readings:
        own = [each for each in assumptions if each not in shared]
        parts.append(node("Implies", all_of(own), links[0].claim) if own else links[0].claim)
    shared += (each for reading in readings for each in reading.coincidences)
    return node("And", *parts), shared


def read_together(
    sources: Sequence[str | Formula], given: Sequence[str | Formula]
) -> tuple[list[Formula], list[Formula]]:
    """Terms or conditions, and all their assumptions, as they would be read in one claim."""
    context, stated, limited = _assumed(given, None)
    written = []
    for source in sources:
        with _pointing(str(source)):
            ((at, formula), conditions, _), *others = _written(source, context)
            if others or not all(each.defines for each in conditions):
                raise Unreadable(r"only a clause with \text{where} may follow; give the rest as assumptions", at)
        written.append(Located(at, formula))
        stated += conditions
    links = [Located(at, each if each.is_statement else node("Defined", each)) for at, each in written]
    with _pointing(" ".join(map(str, sources))):
        claims.check_limited(limited, stated, Located(0, TRUE))
        reading = claims.reading(links or [Located(0, TRUE)], stated, context, Notation())
    # A mean that only its bar defines has no value of its own to be given, so its formula is put in its place.
    named = {side for each in stated if each.statement.op == "==" for side in each.statement.args}
    means = [each for each in reading.assumptions if samples.is_mean(each) and each.args[0] not in named]
    formulas = {each.args[0].value: each.args[1] for each in means}
    found = (
        link.claim if each.is_statement else link.claim.args[0]
        for (_, each), link in zip(written, reading.links, strict=False)
    )
    assumptions = (each for each in (*reading.assumptions, *reading.coincidences) if each not in means)
    return [each.subs(formulas) for each in found], [each.subs(formulas) for each in assumptions]


def _assumed(
    given: Sequence[str | Formula], functions: Mapping[str, int] | None
) -> tuple[Context, list[claims.Condition], list[Formula]]:
    """What they show of the names, their parts, and those of them that a plain "for" limits."""
    context = Context(_declaring(functions))
    stated: list[claims.Condition] = []
    names: set[str] = set()
    limited: list[Formula] = []
    for number, source in enumerate(given, 1):
        with _pointing(str(source), f"in assumption {number}, "):
            for (at, formula), conditions, statement in _written(source, context):
                if not formula.is_statement:
                    raise Unreadable("this is not a statement: it needs a relation such as = or <", at)
                formula = claims.assumption(formula, conditions, statement, context.declarations)
                if formula.op == "Implies" and [each.word for each in statement.conditions][:1] == ["for"]:
                    limited.append(formula)
                stated += [claims.Condition(0, each) for each in conjuncts(formula)]
                names |= formula.symbols
    context.quantities = frozenset(names)
    return context, stated, limited


def _declaring(functions: Mapping[str, int] | None) -> Declarations:
    return Declarations({name: (arbitrary_function(name, arity),) for name, arity in (functions or {}).items()})


@contextmanager
def _pointing(text: str, lead: str = "") -> Iterator[None]:
    """Shows an excerpt, with a caret under the place of an error."""
    try:
        yield
    except Unreadable as error:
        first = max(0, error.at - 60)
        excerpt = "".join(letter if letter.isprintable() else " " for letter in text[first : error.at + 20])
        caret = " " * (error.at - first) + "^"
        raise InputError(f"{lead}column {error.at + 1}: {error.problem}\n  {excerpt}\n  {caret}") from None


def _statements(text: str) -> tuple[list[Assertion], int]:
    check_length(text)
    inside = _DELIMITED.fullmatch(text)
    assert inside and inside.lastindex
    start, end = inside.span(inside.lastindex)
    found = statements(scan(list(tokens(text[start:end], start)), end))
    if not found:
        raise Unreadable("the formula is empty", 0)
    return found, end


def _written(
    text: str | Formula, context: Context, *, is_claim: bool = False
) -> Iterator[tuple[Located, list[claims.Condition], Assertion]]:
    """Each statement or quantity as written, with its conditions. In a claim, one may hide after a comma or a row."""
    if isinstance(text, Formula):
        yield Located(0, text), [], Assertion()
        return
    found, end = _statements(text)
    earlier: list[Formula] = []
    for statement in found:
        conditions, own = claims.clauses_of(statement, context)
        rules = [Rules(parse(part, end), own) for part in statement.parts]
        parts = [each.formula for each in rules]
        first, last = (statement.parts[place][0].start_pos or 0 for place in (0, -1))
        listed = [all_of(link.claim for link in group) for each in rules for group in each.groups]
        opening, *later = [*(() if conditions else earlier), *listed] if is_claim else parts
        for part in later:
            if claims.is_side_condition(part, opening) or claims.may_qualify(part, opening, context.declarations):
                advice = r"put \text{for} or \text{and} before it"
                raise Unreadable(f"this may be a condition or a second claim; {advice}", last)
        earlier = [opening]
        written = Located(first, built(last, "And", *parts) if len(parts) > 1 else parts[0])
        if conditions and written.claim.is_statement:
            claims.check_bound([written], conditions, context.declarations)
        yield written, conditions, statement
