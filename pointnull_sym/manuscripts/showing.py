"""Formulas and reasons for a person to read: the names that the reader made up give way to what they stand for."""

import re

from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.reading.glossary import Density, Glossary, shortened
from pointnull_sym.render.maths import typeset

_FORM = re.compile(r"_form[0-9]+$")
_JOINTS = {"And": ("and", r"\cap"), "Or": ("or", r"\cup")}


def as_written(formula: Formula, glossary: Glossary) -> Formula:
    """To show, and for nothing else: a density or an unread part becomes one symbol, whose name is its text."""
    formula = formula.map(lambda arg: as_written(arg, glossary))
    if formula.op not in ("sym", "call"):
        return formula
    if unknown := glossary.unknowns.get(formula.value):
        text = shortened(unknown.latex)
        return Formula("sym", (), f"«{text}»", rf"\text{{[not read: {formula.value.rpartition('_')[2]}]}}")
    density = glossary.densities.get(formula.value)
    if density is not None and len(density.variables) == len(formula.args):
        return _density(density, list(formula.args))
    return Formula(formula.op, formula.args, _FORM.sub("", formula.value), formula.spelling)


def in_plain_names(reason: str, glossary: Glossary) -> str:
    def plain(found: re.Match[str]) -> str:
        if unknown := glossary.unknowns.get(found[0]):
            return f"«{shortened(unknown.latex)}»"
        if density := glossary.densities.get(found[0]):
            return str(_density(density, [Formula("sym", (), each) for each in density.variables]))
        return _FORM.sub("", found[0])

    return re.sub(r"\w+", plain, reason)


def _density(density: Density, values: list[Formula]) -> Formula:
    parts = [
        [_value(each, values.pop(0)) if isinstance(each, str) else _event(each) for each in items]
        for items in (density.of, density.given)
        if items
    ]
    text, latex = ([", ".join(pair[form] for pair in part) for part in parts] for form in (0, 1))
    return Formula("sym", (), f"p({' | '.join(text)})", "p(" + r" \mid ".join(latex) + ")")


def _value(variable: str, value: Formula) -> tuple[str, str]:
    """With the name of its variable, unless the value has that name in it. Both as text and as LaTeX."""
    if str(value).startswith(variable.partition("_")[0]):
        return str(value), typeset(value)
    return f"{variable} = {value!s}", f"{typeset(Formula('sym', (), variable))} = {typeset(value)}"


def _event(event: Formula) -> tuple[str, str]:
    if event.op not in ("Not", *_JOINTS):
        return str(event), typeset(event)
    parts = [tuple(f"({form})" if arg.op in _JOINTS else form for form in _event(arg)) for arg in event.args]
    if event.op == "Not":
        return f"not {parts[0][0]}", f"{{{parts[0][1]}}}^c"
    text, latex = (f" {_JOINTS[event.op][form]} ".join(part[form] for part in parts) for form in (0, 1))
    return text, latex
