"""In which variables a chain is one of proportions, and the "const" that it may carry along."""

import re
from collections.abc import Callable

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.latex.tex import tokens
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import BINDERS, Formula, node, num, sym
from pointnull_sym.manuscripts.context.cues import Cues
from pointnull_sym.manuscripts.context.factors import is_data
from pointnull_sym.manuscripts.reading.glossary import Doubt, Glossary, names_in
from pointnull_sym.manuscripts.reading.terms import TermReader

Variables = tuple[tuple[str, ...], tuple[Doubt, ...]]

_CONSTANTS = ("const", "constant", "Const", "cst", "constants")
_SUBJECT = re.compile(r"(?:[pfP]|\\pi) ?\( ?(\\[a-z]+(?:_\w)?)(?:\^2)? ?(?:\||\\mid)")  # of a density that was not read
_GREEK = frozenset(LETTERS.values()) - {"pi"}


def is_constant(side: Formula, first: Formula | None) -> bool:
    """Whether a sum ends in "const". After a logarithm, so does one that ends in a lone c."""
    if side.op != "add" or side.args[-1].op != "sym":
        return False
    name = side.args[-1].value
    is_lone = name in ("c", "C") and not any(name in each.symbols for each in side.args[:-1])
    return name in _CONSTANTS or (is_lone and first is not None and first.op == "log" and name not in first.symbols)


def without_constant(side: Formula) -> Formula:
    return node("add", *side.args[:-1]) if is_constant(side, node("log", 1)) else side


def member_of(head: Formula | None, glossary: Glossary) -> Formula | None:
    """The entry theta[j], if the first side is its density."""
    density = glossary.densities.get(head.value) if head is not None and head.op == "call" else None
    if head is None or density is None or density.of[1:] or not isinstance(density.of[0], str):
        return None
    member = head.args[0]
    return member if is_entry(member) and member.value[0].islower() and not is_data(member.value) else None


def as_variable(term: Formula, member: Formula) -> Formula:
    """With the symbol theta_i, by which a model knows any one entry, in place of that entry."""
    if term.op in BINDERS and term.variable.value in member.symbols:
        return term
    return sym(f"{stem_of(member.value)}_i") if term == member else term.map(lambda arg: as_variable(arg, member))


def kernel(side: Formula, variables: tuple[str, ...]) -> Formula:
    """Without the factors that are free of the variables and of their entries."""
    if {stem_of(each) if each.endswith("[]") else each for each in names_in(side)}.isdisjoint(variables):
        return num(1)
    if side.op == "Product":
        return Formula("Product", (kernel(side.body, variables), *side.args[1:]))
    if side.op not in ("mul", "div"):
        return side
    parts = [kernel(each, variables) for each in side.args]
    return node("div", *parts) if side.op == "div" else node("mul", *(each for each in parts if each != num(1)))


def variables_of(
    sides: list[Formula | None], cues: Cues, reader: TermReader, has_law: Callable[[str], bool]
) -> Variables:
    """By the first side if it is a function, or else by the prose, or by the priors, or else a guess."""
    read = [each for each in sides if each is not None]
    last = (read[-1].symbols if read else frozenset[str]()).difference(reader.glossary.unknowns)
    head = sides[0].args[0] if sides[0] is not None and sides[0].op == "log" else sides[0]
    at = sorted(head.args[1].symbols & last) if head is not None and head.op == "pdf" else []
    if len(at) == 1 and not (is_data(at[0]) and last & {"theta", "mu", "lambda", "p"}):  # which may be a likelihood
        return tuple(at), (Doubt("the variable of this proportion is not stated", "decisive"),)
    if head is not None and head.op == "call":
        density = reader.glossary.densities.get(head.value)
        count = sum(isinstance(each, str) for each in density.of) if density else len(head.args)
        if member_of(head, reader.glossary) is not None:  # which did not become a symbol
            return (), ()
        own, others = (
            sorted({name for each in part for name in each.symbols}) for part in (head.args[:count], head.args[count:])
        )
        greek = [name for name in (*own, *others) if name.split("_")[0] in _GREEK]
        is_of_data = not own or any(is_data(name) or name in ("i", "j", "k", "n", "s", "t") for name in own)
        is_of_data &= _GREEK.isdisjoint(name.split("_")[0] for name in own)
        names = greek if greek and (is_of_data or not density) else own
        if names:
            return tuple(names), (Doubt("it may be a proportion in other variables", "slight"),) if names != own else ()
    unread = reader.glossary.unknowns.get(head.value) if head is not None and head.op == "sym" else None
    subject = _SUBJECT.match(unread.latex) if unread else None
    written = subject[1] if subject else cues.variable
    said = reader.read(list(tokens(written))).formula if written else None
    if said is not None and said.op == "sym" and any(said.value in each.symbols for each in read):
        return (said.value,), ()
    densities = [reader.glossary.densities.get(name) for name in names_in(*read)]
    subjects = {str(name).removesuffix("_squared") for each in densities if each for name in each.of}
    if random := sorted(name for name in last if not is_data(name) and (name in subjects or has_law(name))):
        return tuple(random), (Doubt("the variable of this proportion is not stated", "slight"),)
    guessed = sorted(last) if len(last) == 1 else sorted(last & _GREEK)
    guessed = [name for name in guessed if name not in ("alpha", "beta")] or guessed
    return tuple(guessed), (
        Doubt("the variable of this proportion is not stated", "slight" if len(last) == 1 else "decisive"),
    )
