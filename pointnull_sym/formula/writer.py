"""Formulas as text that the reader takes back with the same meaning."""

from itertools import pairwise

from pointnull_sym.formula.distributions import FAMILIES
from pointnull_sym.formula.tree import QUANTIFIERS, RELATIONS, Formula, branches

RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)


def write(formula: Formula) -> str:
    return _written(formula)[0]


def chained(formula: Formula) -> bool:
    """Whether this is a conjunction that reads as one chain, such as 0 < p < 1."""
    links = formula.args
    return (
        formula.op == "And"
        and all(link.op in RELATIONS for link in links)
        and all(left.args[1] == right.args[0] for left, right in pairwise(links))
    )


def _operand(formula: Formula, level: int) -> str:
    text, binding = _written(formula)
    return text if binding >= level else f"({text})"


def _written(formula: Formula) -> tuple[str, int]:
    """The text, and how tightly its outermost operator binds."""
    op, args = formula.op, formula.args
    match op:
        case "num":
            text = formula.spelling or str(formula.value)
            return text, PRODUCT if "/" in text else SIGN if formula.value < 0 else ATOM
        case "sym":
            return formula.value, ATOM
        case "add":
            rest = (
                f" - {_operand(arg.args[0], PRODUCT)}" if arg.op == "neg" else f" + {_operand(arg, PRODUCT)}"
                for arg in args[1:]
            )
            return _operand(args[0], SUM) + "".join(rest), SUM
        case "mul":
            return "*".join([_operand(args[0], PRODUCT), *(_operand(arg, POWER) for arg in args[1:])]), PRODUCT
        case "div":
            return f"{_operand(args[0], PRODUCT)}/{_operand(args[1], POWER)}", PRODUCT
        case "neg":
            return f"-{_operand(args[0], PRODUCT)}", PRODUCT if args[0].op in ("mul", "div", "num") else SIGN
        case "pow":
            return f"{_operand(args[0], ATOM)}**{_operand(args[1], ATOM)}", POWER
        case "law":
            labelled = zip(FAMILIES[formula.value].labels, map(write, args), strict=True)
            listed = ", ".join(f"{label}={text}" if label else text for label, text in labelled)
            return f"{formula.value}({listed})", ATOM
        case "Piecewise":
            return f"Piecewise({', '.join(f'({value!s}, {test!s})' for value, test in branches(formula))})", ATOM
        case "Integral" | "Sum" | "Sup":
            return f"{op}({args[0]!s}, ({', '.join(map(write, args[1:]))}))", ATOM
        case "Derivative" | "Continuous":
            point = "" if args[1] == args[2] else f", at={args[2]!s}"
            return f"{op}({args[0]!s}, {args[1]!s}{point})", ATOM
    if op in QUANTIFIERS:
        args = args[::-1]
    if op in RELATIONS or chained(formula):
        links = args if op == "And" else (formula,)
        return write(links[0].args[0]) + "".join(f" {link.op} {link.args[1]!s}" for link in links), RELATION
    name = formula.value if op == "call" else op
    return f"{name}({', '.join(map(write, args))})" if args else name, ATOM
