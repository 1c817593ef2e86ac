"""Names that hide a bound variable in a script, as y^{(i)} does under a sum over i, and E_theta under d/d theta.

Left as they are, they would be constants there.
"""

import re

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.latex.binders import PROVISIONAL
from pointnull_sym.formula.latex.forms import with_part
from pointnull_sym.formula.names import LETTERS, Name
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import BINDERS, Formula
from pointnull_sym.manuscripts.reading import entries
from pointnull_sym.manuscripts.reading.glossary import Glossary

_IN_SCRIPT = re.compile(r"\\(?:math|text)[a-z]* ?\{[^}]*\}|\\[A-Za-z]+|[A-Za-z]+")
_MOMENTS = ("E", "Var", "Cov", "P")


def shown(term: Formula, names: dict[str, Name], glossary: Glossary) -> Formula:
    """The term with each such dependence written out. `names` has the name of each symbol."""
    term = term.map(lambda arg: shown(arg, names, glossary))
    if term.op in PROVISIONAL and (lost := [each for each in term.args if each.op != "Limit"]):
        return glossary.stand_in(term, glossary.unknowns[lost[0].value].reason)
    if term.op not in BINDERS:
        return term
    x, body = term.variable, term.body
    if x.value in glossary.unknowns:
        return glossary.stand_in(term, "the variable of this integral is not read")
    if term.op in ("Sum", "Product"):
        is_value = x.value in ("x", "y", "z") and x.value in body.symbols  # then mu_x is a label
        body = with_variable(body, x, {} if is_value else names)
    elif term.op in ("Integral", "Derivative"):
        body = with_variable(body, x, {})
    elif with_variable(body, x, names) != body:
        return glossary.stand_in(term, f"it is not clear how this depends on {x!s}")
    stem, _, index = x.value.rpartition("_")
    members = {part for part in body.walk() if is_entry(part) and stem_of(part.value) == stem}
    if not (members and index.isalpha()):
        return Formula(term.op, (body, *term.args[1:]), term.value, term.spelling)
    member = members.pop()  # the variable is x_i, and the body has x[i]
    if members or "".join(map(str, member.args)) != index or not member.symbols <= body.symbols:
        return glossary.stand_in(term, f"it is not clear how this depends on {x!s}")
    ends = (member if end == x else end for end in term.ends)
    return Formula(term.op, (with_part(body, member, x), x, *ends), term.value, term.spelling)


def with_variable(term: Formula, x: Formula, names: dict[str, Name]) -> Formula:
    """The term with x written out wherever a script hides it."""
    if term.op in BINDERS and term.variable == x:
        return term
    if term.op == "sym" and term != x and term.value in names and x.value in _script_letters(names[term.value].latex):
        member = entries.symbol(names[term.value], {x.value})
        return member if is_entry(member) else entry(term.value, x)
    if term.op in BINDERS:
        parts = (each if place == 1 else with_variable(each, x, names) for place, each in enumerate(term.args))
        return Formula(term.op, tuple(parts), term.value, term.spelling)
    term = term.map(lambda arg: with_variable(arg, x, names))
    if term.op not in ("call", *_MOMENTS) or x in term.args or x.value not in _script_letters(term.spelling):
        return term
    return Formula(term.op, (*term.args, x), f"{term.value}_at" if term.op == "call" else None)


def _script_letters(latex: str) -> set[str]:
    """A run of letters is a word, unless it is as short as ij or ijk."""
    words = _IN_SCRIPT.findall("".join(re.split("[_^]", latex, maxsplit=1)[1:]))
    runs = (each for each in words if re.fullmatch("[a-z]{1,2}|[i-l]{3}", each) and each not in entries.WORDS)
    return {LETTERS[each] for each in words if each in LETTERS}.union(*runs)
