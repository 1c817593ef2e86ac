"""How the symbols and arbitrary functions of some formulas are written in LaTeX, so that no two look alike."""

from collections.abc import Iterable

from pointnull_sym.formula import names
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.labels import folded
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import BINDERS, Formula
from pointnull_sym.functions import FUNCTIONS


def spellings_in(formulas: Iterable[Formula]) -> dict[tuple[str, str], str]:
    """LaTeX for each symbol and arbitrary function. One that would look like something else is set verbatim."""
    formulas = list(map(folded, formulas))
    parts = [part for formula in formulas for part in formula.walk()]
    parts = [stem_symbol(part) if is_entry(part) else part for part in parts]
    # A name that stands alone beside its calls, as in "f is continuous", is that function.
    mentioned = {part.value for part in parts if part.op == "call"}
    mentioned -= {part.value for formula in formulas if formula.args for part in formula.walk() if part.op == "sym"}
    ops = {part.op for part in parts}
    bound = {part.variable.value.split("_")[0] for part in parts if part.op in BINDERS}
    taken = {FUNCTIONS[op].latex.partition("^")[0] for op in ops if op in FUNCTIONS}
    if "exp" in ops or any(part.op == "pow" and part.args[0].value == "e" for part in parts):
        taken.add(r"\mathit{e}")
    if ops & {"Integral", "Derivative"}:
        taken.add("d")
    spellings: dict[tuple[str, str], str] = {}
    for part in sorted((part for part in parts if part.op in ("call", "sym")), key=lambda part: part.op):
        if part.op == "sym" and part.value in mentioned:
            spellings["sym", part.value] = spellings["call", part.value]
        elif (part.op, part.value) not in spellings:
            written = part.spelling.rpartition("(")[0] if part.op == "call" else part.spelling
            latex = written or names.spelt(part.value)
            latex = {"e": r"\mathit{e}", r"\phi": r"\varphi" if latex in taken else latex}.get(latex, latex)
            clash = not is_phrase(part) and (latex in taken or names.indices(latex) & bound)
            spellings[part.op, part.value] = latex = names.verbatim(part.value) if clash else latex
            taken.add(latex)
    return spellings


def is_phrase(part: Formula) -> bool:
    """Whether a symbol only stands for some text, such as p(x | y), which is then set as it is spelt."""
    return part.op == "sym" and part.value.endswith((")", "»"))


def stem_symbol(entry: Formula) -> Formula:
    return Formula("sym", (), stem_of(entry.value), entry.spelling.rpartition("(")[0])
