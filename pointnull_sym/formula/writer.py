"""Formulas as text that the reader takes back with the same meaning."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Protocol

from pointnull_sym.formula.distributions import LAWS
from pointnull_sym.formula.labels import folded, is_folded
from pointnull_sym.formula.operators import BINDERS, MOMENTS, RELATIONS, is_sequence, stem_of

RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)


class Tree(Protocol):
    """What is read of a Formula, which prints itself through this module and so cannot be imported by it."""

    op: str
    value: Any
    spelling: str

    @property
    def args(self) -> tuple["Tree", ...]: ...


def write(formula: Tree) -> str:
    return Writer().text(formula)


def chained(formula: Tree) -> bool:
    """Whether this is a conjunction that reads as one chain, such as 0 < p < 1."""
    links = formula.args
    return (
        formula.op == "And"
        and all(link.op in RELATIONS for link in links)
        and all(left.args[1] == right.args[0] for left, right in pairwise(links))
    )


class Writer:
    """It leaves out the brackets that change the tree but not the meaning, as in (a + b) + c."""

    folds = True  # whether means and draws are shown in the notation of moments

    def text(self, formula: Tree) -> str:
        return self.written(formula)[0]

    def operand(self, formula: Tree, level: int) -> str:
        text, binding = self.written(formula)
        return text if binding >= level else f"({text})"

    def name(self, formula: Tree) -> str:
        """Of a symbol or an arbitrary function."""
        return str(formula.value)

    def stem(self, sequence: str) -> str:
        return stem_of(sequence)

    def written(self, formula: Tree) -> tuple[str, int]:
        """The text, and how tightly its outermost operator binds."""
        if self.folds and is_folded(formula):
            formula = folded(formula)
        op, args = formula.op, formula.args
        match op:
            case "num":
                text = formula.spelling or str(formula.value)
                return text, PRODUCT if "/" in text else SIGN if formula.value < 0 else ATOM
            case "sym":
                return self.name(formula), ATOM
            case "add":
                return self.operand(args[0], SUM) + "".join(map(self.later_term, args[1:])), SUM
            case "mul":
                factors = [self.operand(args[0], PRODUCT), *(self.operand(arg, POWER) for arg in args[1:])]
                return "*".join(factors), PRODUCT
            case "div":
                return f"{self.operand(args[0], PRODUCT)}/{self.operand(args[1], POWER)}", PRODUCT
            case "neg":
                return f"-{self.operand(args[0], PRODUCT)}", PRODUCT if args[0].op in ("mul", "div", "num") else SIGN
            case "pow":
                return f"{self.operand(args[0], ATOM)}**{self.operand(args[1], ATOM)}", POWER
            case "call" if is_sequence(formula.value):
                return f"{self.stem(formula.value)}[{self.listed(args)}]", ATOM
            case "law":
                return f"{formula.value}({self.inside_law(formula)})", ATOM
            case "Piecewise":
                branches = (f"({self.listed(pair)})" for pair in zip(args[::2], args[1::2], strict=True))
                return f"Piecewise({', '.join(branches)})", ATOM
            case "event":
                return self.written(args[0])
            case "~":
                return f"{self.conditional(args[:1], args[2:])} ~ {self.text(args[1])}", RELATION
            case "Draw":
                return f"Draw({self.name(formula)}, {self.listed(args)})", ATOM
        if op in MOMENTS:
            return f"{op}({self.conditional(args[: MOMENTS[op]], args[MOMENTS[op] :])})", ATOM
        if op in BINDERS:
            return f"{op}({self.inside_binder(formula)})", ATOM
        if op in RELATIONS or chained(formula):
            links = args if op == "And" else (formula,)
            rest = (f" {link.op} {self.text(link.args[1])}" for link in links)
            return self.text(links[0].args[0]) + "".join(rest), RELATION
        name = self.name(formula) if op == "call" else op
        return f"{name}({self.listed(args)})" if args else name, ATOM

    def later_term(self, term: Tree) -> str:
        return f" - {self.operand(term.args[0], PRODUCT)}" if term.op == "neg" else f" + {self.operand(term, PRODUCT)}"

    def listed(self, formulas: Iterable[Tree]) -> str:
        return ", ".join(map(self.text, formulas))

    def conditional(self, operands: Sequence[Tree], conditions: Sequence[Tree]) -> str:
        return f"{self.listed(operands)} | {self.listed(conditions)}" if conditions else self.listed(operands)

    def inside_law(self, law: Tree) -> str:
        family = LAWS[law.value]
        return ", ".join(
            f"{name}={text}" if name in family.reciprocal or family.must_name(name, text) else text
            for name, text in zip(family.parameters, map(self.text, law.args), strict=True)
        )

    def inside_binder(self, binder: Tree) -> str:
        body, variable, *ends = map(self.text, binder.args)
        entry = BINDERS[binder.op]
        if entry.shape == "quantifier":
            return f"{variable}, {body}"
        if entry.shape == "outcome":
            return f"{body}, {variable}"
        if entry.shape == "range":
            return f"{body}, ({variable}, {', '.join(ends)})"
        (point,) = ends
        if entry.infinite_ends:
            return f"{body}, {variable}, {point}"
        return f"{body}, {variable}" if point == variable else f"{body}, {variable}, at={point}"
