"""A Derivative as a formula, with a condition under which that formula is right."""

from pointnull_sym.formula.calculus import derivative
from pointnull_sym.formula.conditions import body_at, defined, regular
from pointnull_sym.formula.tree import BINDERS, Formula, all_of


def differentiated(term: Formula) -> tuple[Formula, Formula]:
    """The value of a Derivative, and a condition that suffices for it. Raises Undecided where no rule applies."""
    body, x, point = term.body, term.variable, term.point
    conditions = []

    def expanded(part: Formula) -> Formula:
        if part.op == "Derivative":
            value, condition = differentiated(part)
            conditions.append(condition)
            # The inner condition must last as x moves, which it does if the inner body is regular in x too.
            conditions.append(regular(expanded(body_at(part, part.point)), x.value))
            conditions.append(regular(expanded(part.point), x.value))
            return value
        return part if part.op in BINDERS else part.map(expanded)

    body = expanded(body)
    at = {x.value: point}
    condition = all_of([defined(point), all_of([*conditions, regular(body, x.value)]).subs(at)])
    return derivative(body, x.value, termwise=True).subs(at), condition
