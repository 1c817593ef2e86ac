"""Subscripts that are indices: x_i is an entry of a sequence, while sigma_x and mu_0 are names."""

import re
from collections.abc import Collection

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.names import Name
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import Formula, num, sym

_PLACE = re.compile(r"(\\ell|[a-z])((?:[-+](?:[0-9]|[a-z](?![a-z])))*)|[0-9]|\\(?:cdot|bullet)|\.")
WORDS = ("min", "lim", "init", "hi", "in", "int", "lin", "lik", "ind", "adj", "id", "mis", "mix", "tot")


def symbol(name: Name, indices: Collection[str]) -> Formula:
    """In alpha_{0j} the 0 is part of the name, and j is the index."""
    subscript = re.sub(r"[ ,{}]", "", name.subscript[1]) if name.subscript else ""
    places = list(_PLACE.finditer(subscript))
    is_plain = "".join(each[0] for each in places) == subscript and len(places) <= 3 and subscript not in WORDS
    running = [each for each in places if each[1] and not _index(each).symbols.isdisjoint(indices)]
    if running:  # the k of y_{ijk} is an index too
        running = [each for each in places if each in running or (each[1] == "k" and each.start() > running[0].start())]
    if not (is_plain and running):
        return Formula("sym", (), name.plain, name.latex)
    # An index before a fixed place leaves its mark, so that y_{i.} and y_{.i} are two sequences.
    label = "".join("#" if each in running else re.sub(r"^\.$|\\\w+", "dot", each[0]) for each in places)
    label = label.rstrip("#").replace("#", "i")
    stem = name._replace(subscript=(label, label) if label else None).plain
    return entry(stem, *map(_index, running))


def _index(place: re.Match[str]) -> Formula:
    index = sym(place[1].lstrip("\\"))
    for sign, step in re.findall("([-+])(.)", place[2]):
        term = num(int(step)) if step.isdigit() else sym(step)
        index = index + term if sign == "+" else index - term
    return index


def stems(formula: Formula) -> list[str]:
    """Those of the sequences that a formula has entries of."""
    return list(dict.fromkeys(stem_of(part.value) for part in formula.walk() if is_entry(part)))
