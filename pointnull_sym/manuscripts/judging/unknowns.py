"""The parts of a link that stand in its goal as unknown numbers or functions."""

from pointnull_sym.errors import InputError
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import BINDERS, Formula, all_of, node, sym
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.results import Assumption


class Unknowns:
    """An unread part, or a moment that is taken as a number, is a function of the variables that occur in it."""

    def __init__(self, question: Question, variables: frozenset[str], *, moments: bool) -> None:
        self.unknowns, self.variables, self.moments = question.glossary.unknowns, variables, moments
        self.names: dict[Formula, str] = {}
        self.arguments: dict[str, list[str]] = {}  # of each unread part
        self.notes: list[Assumption] = []
        self.ranges: dict[Formula, Formula] = {}  # of the probabilities and the variances

    def replaced(self, formula: Formula, bound: frozenset[str] = frozenset()) -> Formula:
        bound |= self.variables
        if formula.op == "sym" and formula.value in self.unknowns:
            unknown = self.unknowns[formula.value]
            self.notes.append(Assumption(node("Defined", formula), None, f"it stands for {unknown.latex}"))
            variables = [name for name in sorted(bound) if {name, name.split("_")[0]} & unknown.names]
            if variables and self.arguments.setdefault(formula.value, variables) != variables:
                raise InputError("an unread part stands under different variables")
            return _function(formula.value, variables)
        if formula.op in MOMENTS and self.moments:
            name = self.names.setdefault(formula, f"{formula.op}__{len(self.names) + 1}")
            value = _function(name, sorted(bound & formula.symbols))
            self.notes.append(Assumption(node("==", value, formula), None, "taken as a number"))
            if formula.op in ("P", "Var") and value.op == "sym":
                self.ranges[value] = all_of([value >= 0, value <= 1]) if formula.op == "P" else value >= 0
            return value
        inner = bound | formula.variable.symbols if formula.op in BINDERS else bound
        return formula.map(lambda arg: self.replaced(arg, inner))


def _function(name: str, variables: list[str]) -> Formula:
    return Formula("call", tuple(map(sym, variables)), name) if variables else sym(name)
