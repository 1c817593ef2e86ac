"""Keeps vectors and matrices from being taken for numbers.

Sums and multiples of them obey the laws of numbers, so those are read. Any other operation on them is left unread.
"""

import re
from dataclasses import replace

from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.manuscripts.reading.glossary import Glossary
from pointnull_sym.manuscripts.reading.usage import Usage

REASON = "it holds a vector or a matrix"
TRANSPOSE = sym("T_rm")
_CAPITAL = re.compile(
    r"(?:\\(?:wide)?(?:hat|tilde|bar|mathbb|mathbf)\{)*([A-MO-Z]|\\(Sigma|Lambda|Omega|Psi|Phi|Gamma|Theta))(?![A-Za-z])"
)
_BOLD = re.compile(r"[^_^]*\\mathbf")  # and not only in a label
_LINEAR = ("add", "neg", "E", "Sum", "Integral", "Derivative")


class Arrays:
    def __init__(self, usage: Usage, glossary: Glossary) -> None:
        self.usage, self.glossary = usage, glossary
        self.seen = False  # whether any is left in what was read

    def is_array(self, term: Formula) -> bool:
        if term.op == "sym":
            if term.value in self.glossary.unknowns:
                return self.glossary.unknowns[term.value].is_array
            return self.capital(term) in self.usage.shaped or self.is_declared(term)
        if term.op == "call":
            return bool(re.match(r"[A-Za-z]+bf\w*\[", term.value))
        if term.op in ("add", "mul"):
            return any(map(self.is_array, term.args))
        return term.op in (*_LINEAR, "div") and self.is_array(term.args[0])

    def is_declared(self, term: Formula) -> bool:
        """Whether a symbol is an array by its font or by the manuscript's words."""
        is_named = re.sub(r"[{} ]", "", term.spelling) in self.usage.arrays
        is_mean = term.value.endswith("bfbar") and not self.usage.has_matrices  # of the entries of a bold sample
        return bool(is_named or (_BOLD.match(term.spelling) and not is_mean) or term.value.startswith("Sigma"))

    def capital(self, term: Formula) -> str | None:
        """The letter of a symbol that could be a matrix, in a section that has some."""
        found = _CAPITAL.match(term.spelling) if self.usage.has_matrices and term.op in ("sym", "call") else None
        is_count = any(term.value == last for _, last in self.usage.ranges.values())
        return found[1] if found and not is_count and found[1] not in self.usage.numbers else None

    def may_not_commute(self, term: Formula) -> bool:
        if term.op in ("add", "neg", "mul", "pow", "div"):
            return any(map(self.may_not_commute, term.args[: 1 if term.op in ("pow", "div") else None]))
        if term.op == "call":  # such as the information I(theta)
            return self.is_array(term) or (self.capital(term) or "P") in self.usage.shaped - {*"BEFLP"}
        return self.is_array(term) or self.capital(term) is not None

    def scalar(self, term: Formula) -> Formula:
        """The term with an unknown for each part that may not obey the laws of numbers."""
        if term.op == "P" and self.usage.has_matrices:  # a capital in an event is a random variable
            inner = Arrays(replace(self.usage, has_matrices=False), self.glossary)
            term = inner.scalar(term)
            self.seen |= inner.seen
            return term
        if term.op == "mul":
            return self.product(term)
        if term.op == "call":
            self.seen |= self.is_array(term)
            return term.map(lambda arg: arg if arg.op == "sym" else self.scalar(arg))
        if term.op == "pow" and str(term) == "R**2":  # the coefficient of determination
            return term
        term = term.map(self.scalar)
        if _is_transposed(term, self.usage) or (term.op in ("pow", "Var", "Cov") and self.is_array(term.args[0])):
            return self.unknown(term, is_array=True)
        if term.op in ("exp", "log", "sqrt") and self.is_array(term.args[0]) and self.is_matrix(term.args[0]):
            return self.unknown(term, is_array=True)
        if term.op in ("Abs", "pdf", "law") and any(map(self.is_array, (*term.args, *term.args[0].args))):
            return term if term.op == "law" else self.unknown(term, is_array=False)
        self.seen |= term.op == "sym" and self.is_array(term)
        return term

    def product(self, term: Formula) -> Formula:
        factors = [self.scalar(each) for each in term.args]
        places = [place for place, each in enumerate(factors) if self.may_not_commute(each)]
        if places and any(_is_transposed(each, self.usage) for each in term.args):
            places += [
                place for place, each in enumerate(factors) if place > places[0] and each.op in ("sym", "add", "call")
            ]
        if len(set(places)) > 1:
            first, last = min(places), max(places) + 1
            start, end = term.args[first], term.args[last - 1]
            is_form = _is_transposed(start, self.usage) and _is_vector(start.args[0]) and _is_vector(end)
            factors[first:last] = [self.unknown(node("mul", *factors[first:last]), is_array=not is_form)]
        return node("mul", *factors)

    def is_matrix(self, term: Formula) -> bool:
        return any(
            each.op == "sym" and _CAPITAL.match(each.spelling) and self.is_declared(each) for each in term.walk()
        )

    def unknown(self, term: Formula, *, is_array: bool) -> Formula:
        return self.glossary.stand_in(term, REASON, is_array=is_array)


def _is_vector(term: Formula) -> bool:
    """Whether an array is written as vectors are, with a small letter."""
    if term.op in ("sym", "call"):
        return term.value[0].islower() and "__" not in term.value
    return any(map(_is_vector, term.args if term.op == "add" else term.args[-1:] if term.op in ("mul", "neg") else ()))


def _is_transposed(term: Formula, usage: Usage) -> bool:
    if term.op != "pow" or term.args[0] == num(2):
        return False
    letter = str(term.args[1]).lstrip("-")
    return (
        not term.args[1].symbols.isdisjoint(("T_rm", "t_rm", "H_rm"))
        or (letter == "T" and all(last != "T" for _, last in usage.ranges.values()))
        or (letter == "t" and usage.has_matrices and "t" not in usage.quantities)
    )
