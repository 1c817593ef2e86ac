"""For each rule of the kernel, hints with which it works and hints that it must refuse.

A new rule needs one `good` row. Each of its side conditions needs a `bad` row that meets all the others, so that
without this one the rule would conclude something false. The prover confirms that it is false; where that is beyond it,
the row gives the reason in `false_because`. Hints of the wrong form are tried without a row.

Text is read as a formula, in which f, g and h(., .) are arbitrary functions. Text in quotes stays text.
"""

import re
from typing import NamedTuple

from pointnull_sym.certificates.notation import ExactReader
from pointnull_sym.formula.draws import draw
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import node
from pointnull_sym.kernel.proofs import Goal


class Step(NamedTuple):
    is_good: bool
    hints: tuple
    given: tuple[str, ...]
    false_because: str = ""


def good(*hints, given=()):
    return Step(True, hints, tuple(given))


def bad(*hints, given=(), false_because=""):
    return Step(False, hints, tuple(given), false_because)


LAWS = {
    "Z": "Normal(0, 1)", "Y": "Normal(0, 1)", "C": "Cauchy(0, 1)", "U": "Uniform(0, 1)", "B": "Bernoulli(1/2)",
    "N": "Poisson(1)", "M": "Poisson(1)", "T": "StudentT(2, 0, 1)", "invalid": "Normal(0, -1)",
}  # fmt: skip


def drawn(found):
    """@Z is a draw at the outcome w, and @Z[i] is one of a sample."""
    return f"Draw({found[1]}, w, {LAWS[found[1]]}{f', {found[2]}' if found[2] else ''})"


def formulas(hint):
    if isinstance(hint, str):
        if re.search(r"@|Mean\(|Draw\(", hint):
            return ExactReader(re.sub(r"@(\w+)(?:\[(.*?)\])?", drawn, hint), ("f", "g"), ()).whole()
        return hint[1:-1] if hint[0] == "'" else read(hint, functions={"f": 1, "g": 1, "h": 2})
    if isinstance(hint, dict):
        return {name: formulas(value) for name, value in hint.items()}
    return type(hint)(map(formulas, hint)) if isinstance(hint, list | tuple) else hint


def goal(claim, *given):
    return Goal(formulas(given), formulas(claim))


WORK = 1_000_000
OPEN, CLOSED, FROM_LOW = (False, False), (True, True), (True, False)
U = ("'u'",)
X_IS_1 = ["x == 1"]  # which says nothing of a bound x
NORMAL = draw("X", read("w"), read("Normal(0, s)", laws=True))
STEP_AT_T = "Derivative(Integral(Heaviside(t - x), (x, 0, 1)), t, at=1/2)"  # which is 1
ONLY_AT_0 = "Derivative(Integral(t, (x, 0, oo)), t, at=0)"  # the integral exists at no other t

# fmt: off
LOGIC = {
    "assumption": [good("ForAll(t, f(t) > x)", given=["ForAll(s, f(s) > x)"]), bad("x > 0", given=["x >= 0"])],
    "cited": [good("'a name'", "'a book'", [], "x**2 >= 0")],
    "lemmas": [good("x < x + 1", ["1 > 0"]), bad("x > 0", ["x > 0"]), bad("x > 0", ["1 > 0"])],
    "cases": [
        good("Abs(x) >= 0", ["x > 0", "x <= 0"]),
        bad("x != 0", ["x > 0", "x < 0"]),
        bad("x != 0", ["1/x > 0", "Not(1/x > 0)"]),
        bad("x > 0", ["x > 0", "x <= 0"]),
    ],
    "unfold": [good("Not(x**2 < 0)"), bad("Not(x > 0)"), bad("Not(1/x**2 < 0)")],
    "conjunction": [good("And(1 > 0, x >= x)"), bad("And(1 > 0, x > 0)")],
    "disjunction": [good("Or(x == 0, 1/x != 0)", 1), bad("Or(1/x > 0, x != 0)", 1), bad("Or(x > 0, x < 0)", 1)],
    "implication": [good("Implies(x > 1, x > 0)"), bad("Implies(1/x > 0, x > 0)"), bad("Implies(x > 0, x > 1)")],
    "consequence": [good("Implies(1 > 0, 2 > 0)"), bad("Implies(1 > 0, 1 > 2)"), bad("Implies(1 > 2, 2 > 3)")],
    "for_all": [good("ForAll(x, x**2 >= 0)"), bad("ForAll(x, x == y)"), bad("ForAll(x, x == 1)", given=X_IS_1)],
    "example": [
        good("Exists(x, x > y)", "y + 1"),
        bad("Exists(x, Not(Defined(x)))", "1/0"),
        bad("Exists(x, ForAll(y, x == y))", "y"),
    ],
    "particular": [
        good("ForAll(x, x == x)", "2"),
        bad("ForAll(x, x > 0)", "0"),
        bad("ForAll(x, x == x)", "1/y"),
        bad("ForAll(x, x < oo)", "Limit(t, t, oo)"),
    ],
    "obtain": [
        good("1 > 0", "Exists(x, x > 0)"),
        bad("1 > 2", "Exists(x, x < x)"),
        bad("x > 0", "Exists(x, x > 0)"),
        bad("1 > 2", "Exists(x, x == 2)", given=X_IS_1),
    ],
    "instance": [
        good(["f(x) > 1"], "f(x) > 0", {"x": "2"}, {"f": (U, "u**2")}),
        bad([], "x > 0", {"x": "-1"}, {}),
        bad(["x > 0"], "x > 0", {"x": "-1"}, {}),
        bad([], "x == x", {"x": "1/y"}, {}),
        bad([], "f(x) == f(x)", {}, {"f": (U, "1/u")}),
        bad(["f(log(x)) > 0"], "x > 0", {}, {"f": (U, "1")}),
        bad(["f(oo) > 0"], "1 > 2", {}, {"f": (U, "1")}),
        bad(["f(Limit(t, t, oo)) == oo"], "1 > 2", {}, {"f": (U, "u")}),
        bad([], "Not(Defined(h(1/0, 0)))", {}, {"h": (("'u'", "'u'"), "u")}),
    ],
    "rewrite": [
        good("x + x == 2*x", "x + x", "2*x"),
        bad("x/x == 1", "x/x", "1"),
        bad("x + x > 0", "x + x", "2*x"),
        bad("Integral(x, (x, 0, 1)) == 1", "x", "1", given=X_IS_1),
    ],
    "eliminate": [
        good("x > 0", "x", "1", given=X_IS_1),
        bad("x > 0", "x", "1"),
        bad("Derivative(x, x) == 0", "x", "1", given=X_IS_1),
    ],
}

PROCEDURES = {
    "arithmetic": [
        good("x**2 >= 0", WORK),
        bad("x/x == 1", WORK),
        bad("0*log(x) == 0", WORK),
        bad("sqrt(x**2) == x", WORK),
        good("(1 - p)*exp(t) < 1", WORK, given=["0 < p < 1", "t < -log(1 - p)"]),
        bad("(1 - p)*exp(t) < 1", WORK, given=["0 < p < 1", "t <= -log(1 - p)"]),
        bad("(p - 1)*exp(t) > 1", WORK, given=["0 < p < 1", "t > -log(1 - p)"]),
        good("sin(pi*a)/(a + k) != 0", WORK, given=["Not(integer(a))", "integer(k)"]),
        bad("2*a + k != 0", WORK, given=["Not(integer(a))", "integer(k)"]),
        bad("sin(2*pi*a) != 0", WORK, given=["Not(integer(a))"]),
        bad("sin(pi*k/2) == 0", WORK, given=["integer(k)"]),
        bad("f(oo) == f(oo)", WORK),
        bad("Piecewise((1, x > 0), (2, True)) == 2", WORK),
        bad("Piecewise((1, 1 > 2)) == Piecewise((1, 1 > 2))", WORK),
        bad("0*Integral(1/x, (x, 0, 1)) == 0", WORK),
        bad(node("==", NORMAL, NORMAL), WORK),
        bad("Abs(x**2000*x) == x**2000*x", WORK),
        bad(" + ".join(f"x{at}" for at in range(100)) + " == 0", WORK),
        good("y > 0", WORK, given=["y > 0", "1/(x - x) > 0"]),
    ],
    "enclosure": [
        good("pi > 3", 64),
        bad("pi < 3", 64),
        bad("1 + exp(-1000) == 1", 64),
        bad("x == x", 64),
        bad("Not(Defined(Integral(1/x, (x, 0, 1)) == oo))", 64),
    ],
    "boxes": [
        good("x < 2", {"x": ("0", "1")}, 9, given=["0 < x", "x < 1"]),
        bad("x < 2", {"x": ("0", "1")}, 9),
        bad("x < 1/2", {"x": ("0", "1")}, 9, given=["0 < x", "x < 1"]),
        bad("x < 2", {}, 9),
        bad("x < 2", {"x": ("x", "x")}, 9),
    ],
    "standard": [
        good("'geometric series'", {"z": "1/2"}),
        bad("'geometric series'", {"z": "2"}),
        bad("'exponential series'", {"z": "1/y"}),
    ],
}

DERIVATIVES = {
    "continuity": [
        good("Continuous(Abs(x), x)"),
        bad("Continuous(floor(x), x, at=1)", false_because="floor jumps at 1"),
        bad("Continuous(f(x), x)"),
        bad("Continuous(Piecewise((1, x == 0), (0, True)), x, at=0)"),
    ],
    "differentiate": [
        good("Derivative(Abs(x), x, at=1)"),
        bad("Derivative(1, x, at=1/0)"),
        bad("Derivative(Max(x, 0), x)"),
        bad("Derivative(Piecewise((0, x == 0), (x, True)), x, at=0)"),
        bad("Derivative(Integral(x*t, (t, 0, x)), x)"),
        bad("Derivative(Integral(sign(t), (t, -1, x)), x, at=0)"),
    ],
    "difference_quotient": [
        good("Derivative(Abs(x), x, at=0)", False),
        good("Derivative(x*Abs(x), x, at=0)", True),
        bad("Derivative(x*Abs(x), x, at=0)", False),
        bad("Derivative(Abs(x), x, at=0)", True),
        bad("Derivative(1, x, at=1/0)", True),
    ],
    "differentiable": [
        good("Derivative(x**2, x, at=1)"),
        bad("Derivative(floor(x), x, at=1)", false_because="floor jumps at 1"),
        bad("Limit(floor(x), x, 1)", false_because="floor jumps at 1"),
    ],
    "slope_as_limit": [good("Derivative(x**2, x, at=1)"), bad("Derivative(Abs(x), x, at=0)")],
    "leibniz": [
        good("Derivative(Integral(exp(t*x), (x, 0, 1)), t)", "x*exp(t*x)", None),
        good("Derivative(Integral(t*exp(-x), (x, 0, oo)), t)", "exp(-x)", ("1", "exp(-x)")),
        bad("Derivative(Integral(1, (x, 0, t)), t)", "0", None, given=["t > 0"]),
        bad("Derivative(Integral(t, (x, 1, 0)), t)", "5", ("1", "1")),
        bad("Derivative(Integral(1, (x, 0, 1)), t, at=1/0)", "0", None),
        bad("Derivative(Integral(t*x, (x, 0, 1)), t)", "1", None),
        bad("Derivative(Integral(t*x, (x, 0, 1)), t)", "1", None, given=X_IS_1),
        bad(STEP_AT_T, "0", None),
        bad(STEP_AT_T, "0", ("1", "0")),
        bad(STEP_AT_T, "0", ("0", "0")),
        bad("Derivative(Integral(1, (x, 0, oo)), t)", "0", ("1", "0"), false_because="the integral diverges"),
        bad(ONLY_AT_0, "1", ("1", "1")),
        bad(ONLY_AT_0, "1", ("1", "exp(-x)")),
    ],
    "mean_value": [
        good("x", "x", ("0", "1"), "'>'", CLOSED),
        bad("x", "x", ("1", "0"), "'>'", CLOSED),
        bad("x", "x", ("0", "0"), "'>'", CLOSED),
        bad("x", "x", ("0", "1"), "'<'", CLOSED),
        bad("1/x", "x", ("-1", "1"), "'<'", CLOSED),
        bad("x - floor(x)", "x", ("0", "1"), "'>'", CLOSED),
        bad("x", "x", ("0", "oo"), "'>'", OPEN),
        bad("x", "x", ("0", "oo"), "'>'", CLOSED),
    ],
}

LIMITS = {
    "limit": [
        good("Limit(sin(x)/x, x, 0)", "1"),
        bad("Limit(x, x, 0)", "1"),
        bad("Limit(x, x, oo)", "-oo"),
        bad("Limit(1, x, 1/0)", "1"),
        bad("Limit(x/(x + c), x, 0)", "0"),
        bad("Limit(c*x, x, oo)", "oo", given=["c == 0"]),
        bad("Limit(0*log(-x), x, oo)", "0"),
        bad("Limit(0*(-x)**(1/2), x, oo)", "0"),
        bad("Limit(0/(x - x), x, oo)", "0"),
        bad("Limit(sin(x), x, oo)", "0"),
        bad("Limit(1/sin(x), x, oo)", "0"),
        bad("Limit(log(log(x))**c, x, oo)", "1"),
        good("Limit(1/log(log(log(log(x)))), x, oo)", "0"),
        bad("Limit(log(exp(x + 1/x) - exp(x))/x, x, oo)", "0"),
        bad("Limit(floor(x + 1/2) - floor(x), x, oo)", "0"),
        bad("Limit(f(x), x, 0)", "f(0)"),
        bad("Limit(0*Phi_inv(x), x, oo)", "0"),
        bad("Limit(beta(x, x), x, oo)", "1"),
        bad("Limit(lowergamma_regularized(x, x), x, oo)", "1"),
        bad("Limit(lowergamma_regularized(x, x), x, 0)", "0"),
        bad("Limit(Piecewise((1, c > 0), (x, True)), x, 0)", "0"),
        bad("Limit(Piecewise((1, sin(x) > 0), (0, True)), x, oo)", "0"),
        bad("Limit(Piecewise((1, integer(x)), (0, True)), x, oo)", "0"),
        bad("Limit(Integral(exp(-t), (t, 0, 1/x)), x, oo)", "1", given=["Integral(exp(-t), (t, 0, oo)) == 1"]),
        bad("Limit(Integral(t, (t, oo, x)), x, oo)", "0", given=["Integral(t, (t, oo, oo)) == 0"]),
        good("Limit(Integral(f(t), (t, x, oo)), x, oo)", "0", given=["Integral(f(t), (t, -oo, oo)) == 1"]),
        bad("Limit(Integral(phi(t), (t, x, oo)), x, -oo)", "0", given=["Integral(phi(t), (t, -oo, oo)) == 1"]),
    ],
    "oscillates": [
        good("Limit(cos(1/x), x, 0)", ("1/(2*pi*x)", "1"), ("1/(2*pi*x + pi)", "-1")),
        good("Integral(sin(x), (x, 0, oo))", ("2*pi*x", "0"), ("2*pi*x + pi", "2")),
        bad("Integral(1, (x, 0, 1))", ("1", "1"), ("2", "2")),
        bad("Limit(x, x, 0)", ("1", "1"), ("2", "2")),
        bad("Limit(sign(x), x, 0)", ("1/x", "1"), ("-1/x", "-1")),
        bad("Limit(atan(x), x, oo)", ("x", "atan(x)"), ("-x", "atan(-x)")),
        bad("Limit(1/x, x, oo)", ("x", "1"), ("x", "2")),
        bad("Limit(1/x, x, oo)", ("x", "1/x"), ("2*x", "1/(2*x)")),
        bad("Limit(x, x, oo)", ("x", "x"), ("2*x", "2*x")),
    ],
    "same_nearby": [
        good("Limit(Abs(x), x, 0)", "x", "x > 0"),
        good("Derivative(Abs(x), x, at=1)", "x", "x > 0"),
        bad("Limit(Abs(x)/x, x, 0)", "-1", "x < 0"),
        bad("Derivative(Abs(x), x, at=0)", "x", "x >= 0"),
        bad("Derivative(x, x, at=0)", "0", "x == 0"),
        bad("Limit(x, x, 0)", "1", "x > 0"),
        bad("Limit(1/x, x, 0)", "1/x", "x > 0"),
    ],
    "limit_order": [
        good("Limit(1/x, x, oo)", "'>='", "0", "x > 0"),
        bad("Limit(1/x, x, oo)", "'>='", "1", "0 < x < 1"),
        bad("Limit(1/x, x, oo)", "'>='", "1/x", "x > 0"),
        bad("Limit(1/x, x, 0)", "'>='", "0", "x > 0"),
    ],
}

INTEGRALS = {
    "antiderivative": [
        good("Integral(1, (x, 1, 0))", "x", None),
        good("Integral(exp(-x), (x, 0, oo))", "-exp(-x)", FROM_LOW),
        bad("Integral(1/x**2, (x, 1, -1))", "-1/x", CLOSED),
        bad("Integral(1/x**2, (x, -1, 1))", "-1/x", None),
        bad("Integral(1, (x, 0, oo))", "x", None),
        bad("Integral(1, (x, 0, 2))", "x + Heaviside(x - 1)", OPEN),
        bad("Integral(1, (x, 0, 1))", "x + sign(x)", CLOSED),
        bad("Integral(cos(x), (x, 0, oo))", "sin(x)", OPEN),
        bad("Integral(f(x), (x, 0, 1))", "g(x)", CLOSED,
            given=["ForAll(t, Derivative(g(t), t) == f(t))", "ForAll(t, Continuous(g(t), t))"],
            false_because="the derivative of Volterra's function has no Riemann integral"),
    ],
    "substitution": [
        good("Integral(1, (x, 0, 1))", "u**2", "u", ("0", "1"), True),
        bad("Integral(1, (x, 0, 2))", "u + Heaviside(u - 1/2)", "u", ("1", "0"), False),
        bad("Integral(1, (x, 0, 2))", "u + Heaviside(u - 1/2)", "u", ("0", "1"), True),
        bad("Integral(1, (x, 0, 1))", "u", "u", ("1/2", "1"), True),
        bad("Integral(1, (x, 0, 1))", "u**2", "u", ("0", "2"), True),
        bad("Integral(1, (x, 0, 1))", "u", "u", ("0", "1"), False),
        bad("Integral(1/x, (x, 0, 1))", "u", "u", ("0", "1"), True),
    ],
    "linearity": [
        good("Integral(2*x, (x, 0, 1))", [("2", "x")]),
        bad("Integral(x, (x, 1, 0))", [("1", "5")]),
        bad("Integral(x, (x, 0, 1))", [("x", "1")]),
        bad("Integral(x, (x, 0, 1))", [("1", "1")], given=X_IS_1),
        bad("Integral(0, (x, 0, 1))", [("1", "1/x"), ("-1", "1/x")]),
    ],
    "split": [
        good("Sum(k, (k, 0, 3))", "2"),
        bad("Sum(k, (k, 0, 3))", "9"),
        bad("Sum(k, (k, 0, 3))", "-2"),
        bad("Integral(1/x, (x, -1, 1))", "0"),
    ],
    "reverse": [good("Integral(x, (x, 1, 0))"), bad("Sum(k, (k, 3, 0))"), bad("Integral(1/x, (x, 1, 0))")],
    "empty": [
        good("Sum(k, (k, 1, 0))"),
        bad("Sum(k, (k, 1, 1))"),
        bad("Sum(k, (k, 1/2, 0))"),
        bad("Integral(1, (x, 0, 1))"),
    ],
    "comparison": [
        good("Integral(0, (x, 0, 1))", "Integral(x, (x, 0, 1))", True, None),
        good("Sum(0, (k, 0, oo))", "Sum(1/(k + 1)**2, (k, 0, oo))", True, None),
        bad("Sum(1, (k, 0, 1))", "Integral(1, (k, 0, 1))", False, None),
        bad("Sum(0, (k, 1, 0))", "Sum(1, (k, 1, 0))", True, None),
        bad("Integral(1, (x, 0, 2))", "Integral(1, (x, 0, 1))", False, None),
        bad("Integral(0, (x, 1, 0))", "Integral(1, (x, 1, 0))", False, None),
        bad("Integral(0, (x, 0, 0))", "Integral(1, (x, 0, 0))", True, None),
        bad("Integral(0, (x, 0, 1))", "Integral(1/x, (x, 0, 1))", False, None),
        bad("Integral(1, (x, 0, 1))", "Integral(1, (x, 0, 1))", True, None),
        bad("Integral(0, (x, -1, 1))", "Integral(Piecewise((1, x == 0), (0, True)), (x, -1, 1))", True, "0"),
    ],
}

EXISTENCE = {
    "converges": [
        good("Integral(1/x**2, (x, 1, oo))", FROM_LOW),
        bad("Integral(1/x, (x, 1, -1))", None),
        bad("Integral(1, (x, 0, 1/0))", None),
        bad("Sum(1, (k, 0, 1/2))", None),
        bad("Integral(1/x, (x, 1, -1))", CLOSED),
        bad("Sum(1/(k - 9)**2, (k, 1, oo))", FROM_LOW),
        bad("Integral(1/x, (x, 1, oo))", FROM_LOW),
        bad("Integral(1/x, (x, 0, 1))", CLOSED),
        bad("Sum(1/k, (k, 1, oo))", CLOSED),
        bad("Integral(1/(x*log(x)), (x, 2, oo))", OPEN),
        bad("Integral(1/(x*log(x)*log(log(x))), (x, 20, oo))", FROM_LOW),
        bad("Integral(sin(x), (x, 0, oo))", FROM_LOW),
    ],
    "part": [
        good("Integral(1/x, (x, 1, 3))", "1", "2"),
        bad("Sum(1/k, (k, 1, 0))", "0", "0"),
        bad("Integral(1/x, (x, 0, 1))", "0", "1/2"),
        bad("Integral(1/x, (x, 1, 3))", "-1", "2"),
        bad("Integral(1/x, (x, 1, 3))", "1", "oo"),
    ],
    "diverges": [
        good("Integral(1/x, (x, 0, 1))", "0", 1),
        bad("Sum(1/(k - 1/2), (k, 0, 1))", "1/2", 1),
        bad("Integral(1/x, (x, 1, 2))", "0", 1),
        bad("Integral(1/x, (x, 1, 2))", "oo", 1),
        bad("Integral(exp(1/x), (x, -1, 0))", "0", 1),
        bad("Integral(1/x**2, (x, 1, oo))", "oo", 1),
        bad("Integral(1/(x*log(x)*log(log(x))**2), (x, 20, oo))", "oo", 1),
        bad("Sum(sin(pi*k)**2, (k, 0, oo))", "oo", 1),
    ],
    "missing_end": [
        good("Limit(1, x, log(y))", "log(y)", given=["y < 0"]),
        bad("Integral(1, (x, 0, 1))", "1/0"),
        bad("Integral(1, (x, 0, 1))", "0"),
    ],
    "unbounded": [
        good("Sum(1/k, (k, 1, oo))", 1),
        bad("Integral(1/x, (x, 1, 0))", 1, given=["Not(Defined(Integral(1/x, (x, 1, 0))))"],
            false_because="it is -oo"),
        bad("Sum(1/k**2, (k, 1, oo))", 1),
        bad("Sum(1/k, (k, 1, oo))", -1),
        bad("Sum(1/k**2, (k, 0, oo))", 1),
        bad("Integral(x, (x, -oo, oo))", 1),
        bad("Integral(f(x), (x, 0, 1))", 1,
            given=["ForAll(t, f(t) >= 0)", "Not(Defined(Integral(f(x), (x, 0, 1))))"],
            false_because="the indicator of the rationals is bounded, and has no Riemann integral"),
    ],
    "bounded_below": [
        good("Integral(1/x, (x, 0, 1))"),
        bad("Integral(1/x, (x, 1, 0))", false_because="it is -oo"),
        bad("Integral(-1/x, (x, 0, 1))"),
    ],
    "infinite": [good("Limit(x, x, oo) == oo"), bad("1 == 1"), bad("Limit(1/x, x, oo) == oo")],
}

SUMS = {
    "missing_term": [
        good("Sum(1/k, (k, 0, 1))", "0"),
        bad("Sum(1/k, (k, 1, 2))", "0"),
        bad("Sum(0**k, (k, 0, 1))", "0"),
        bad("Sum(1/(k - 1/2), (k, 0, 1))", "1/2"),
    ],
    "terms": [good("Sum(x**k, (k, 0, 2))", 3), bad("Sum(k, (k, 0, 2))", 2), bad("Sum((1/k)**k, (k, 0, 1))", 2)],
    "shift": [good("Sum(k, (k, 1, 2))", "1"), bad("Sum(k, (k, 1, 2))", "1/2"), bad("Sum(1/k, (k, 0, 1))", "1")],
    "mirror": [good("Sum(2**k, (k, -oo, 0))"), bad("Sum(1/k, (k, -1, 1))")],
    "telescope": [
        good("Sum(1, (k, 1, 3))", "k"),
        bad("Sum(1, (k, 5, 2))", "k"),
        bad("Sum(1/(k*(k + 1)), (k, -3, 3))", "-1/k"),
        bad("Sum(1, (k, 1, oo))", "k"),
    ],
}

FINITE = {
    "finite": [good("Product(x[k], (k, 1, 5))"), bad("Sum(1, (k, 1, 1/2))"), bad("Product(1/k, (k, 0, 2))")],
    "termwise": [
        good("Sum(2*x[k] + 1, (k, 1, n))", "'=='", "1", [("2", "x[k]")], given=["integer(n)", "n >= 0"]),
        good("Sum(k, (k, 1, 2))", "'>'", "0", []),
        bad("Sum(1, (k, 1, 0))", "'>'", "0", []),
        bad("Sum(1, (k, 5, 2))", "'=='", "1", []),
        bad("Sum(1, (k, 1, 1/2))", "'>='", "0", []),
        bad("Sum(1, (k, 1, 0))", "'=='", "0", [("1/0", "1")]),
        bad("Sum(k, (k, 1, 2))", "'=='", "0", [("k", "1")], given=["k == 1"]),
    ],
    "factorwise": [
        good("Product(2*exp(k)/k, (k, 1, 3))", "2", "k", [("-1", "k")]),
        bad("Product(2, (k, 5, 2))", "2", "0", []),
        bad("Product(1, (k, 1, 1/2))", "1", "0", []),
        bad("Product(1, (k, 1, 0))", "1/0", "0", []),
        bad("Product(k, (k, 1, 2))", "k", "0", [], given=["k == 1"]),
    ],
    "one_term": [
        good("Sum(k, (k, 1, 3))", "2", "'>='"),
        bad("Sum(1/k**2, (k, 0, 2))", "0", "'>='"),
        bad("Sum(k, (k, 1, 2))", "7", "'>='"),
        bad("Sum(k, (k, -2, 1))", "1", "'>='"),
    ],
    "reflect": [good("Sum(k, (k, 1, 2))", "3"), bad("Sum(k, (k, 1, 2))", "1/2"), bad("Sum(1/k, (k, 0, 1))", "1")],
    "exchange": [
        good("Sum(Sum(i*j**2, (j, 1, i)), (i, 1, 3))", "Sum(Sum(i*j**2, (i, j, 3)), (j, 1, 3))"),
        bad("Sum(Sum(1, (j, 1, 3/2)), (i, 1, 1))", "Sum(Sum(1, (i, 1, 1)), (j, 1, 3/2))"),
        bad("Sum(Sum(1, (j, 1, i)), (i, 1, 3))", "Sum(Sum(1, (i, 1, 3)), (j, 1, 3))"),
        bad("Sum(Sum(i, (j, 1, 2)), (i, 1, 3))", "Sum(Sum(j, (i, 1, 3)), (j, 1, 2))"),
    ],
    "induction": [
        good("Product(x[k]**2, (k, 1, m)) >= 0", "m", "0", "n", given=["integer(n)", "n >= 0"]),
        bad("m >= 0", "m", "0", "-1"),
        bad("integer(m)", "m", "0", "1/2"),
        bad("m > 5", "m", "0", "1"),
        bad("m == 0", "m", "0", "1"),
    ],
}

SUPREMA = {
    "upper_bound": [
        good("Sup(x, (x, 0, 1))", "1"),
        bad("Sup(x, (x, 1, 0))", "-5"),
        bad("Sup(x, (x, oo, 0))", "-5"),
        bad("Sup(0, (x, 1/0, oo))", "0"),
        bad("Sup(x, (x, 0, 1))", "x"),
        bad("Sup(x, (x, 0, 2))", "1", given=X_IS_1),
    ],
    "bounded": [
        good("Sup(x, (x, 0, 1))"),
        bad("Sup(x, (x, 1, 0))"),
        bad("Sup(1/x, (x, -1, 1))"),
        bad("Sup(1/x, (x, 0, 1))", false_because="1/x is unbounded near 0"),
    ],
    "below_supremum": [
        good("Sup(x, (x, 0, 1))", "1/2"),
        bad("Sup(1/x, (x, -1, 1))", "1/2"),
        bad("Sup(x, (x, 0, 1))", "2"),
        bad("Sup(floor(x), (x, 0, 1))", "1"),
    ],
    "unbounded_above": [
        good("Sup(x, (x, 0, oo))", -1),
        bad("Sup(1/(x - 1), (x, 1, 0))", 1, false_because="the interval is empty"),
        bad("Sup(log(x), (x, -1, oo))", -1, false_because="the body is undefined on part of the interval"),
        bad("Sup(x, (x, 0, 1))", -1),
    ],
}

SOLUTIONS = {
    "solution": [
        good("Root(x - 1, (x, 0, 2))", "1"),
        good("ArgMax(-x**2, (x, -oo, oo))", "0"),
        bad("Root(x - 3, (x, 0, 2))", "3"),
        bad("Root(x - 1, (x, 0, 2))", "1/2"),
        bad("Root(x**2 - 1, (x, -2, 2))", "1"),
        bad("ArgMax(x**2, (x, -1, 1))", "0"),
    ],
    "solved": [good("Root(x - 1, (x, 0, 2))"), bad("Root(x**2 + 1, (x, 0, 2))")],
    "only_solution": [
        good("Root(x - 1, (x, 0, 2))", "1/2"),
        bad("Root(log(x), (x, -1, 2))", "-1/2"),
        bad("Root(x**2 - 1, (x, 0, 2))", "-1"),
    ],
    "crossing": [
        good("Root(x + exp(x), (x, -oo, oo))", 1),
        good("Root(1/x - 1, (x, 0, oo))", -1),
        bad("Root(Piecewise((x, x < 0), (x + 1, True)), (x, -1, 1))", 1, false_because="it jumps over 0"),
        bad("Root(-x, (x, 1, -1))", 1, false_because="the interval is empty"),
        bad("Root(x**3 - x, (x, -2, 2))", 1),
        bad("Root(x, (x, 1, 2))", 1),
        bad("Root(x, (x, -2, -1))", 1),
    ],
}

NO_MEAN = "a Cauchy variable has no mean"
UNMEASURABLE = "Piecewise((1, Exists(t, f(t + g(@U)) > t)), (0, True))"
PROJECTION = "the projection of a measurable set need not be measurable"
BARE = "the outcome itself depends on every draw"
AT = "Draw(X, w, Normal(0, 1), {})".format
DOWNWARDS = f"Integral({AT('floor(t)')}, (t, 2, 1))"
INDICATOR = "Piecewise((1, {}), (0, True))".format
MEANS = {
    "mean_linearity": [
        good("Mean(2*@Z + 1, w)", "1", [("2", "@Z")]),
        bad("Mean(@C, w)", "0", [("1", "@C")], false_because=NO_MEAN),
        bad("Mean(@Z**2, w)", "0", [("1", "@Z")]),
    ],
    "positive_mean": [
        good("Mean(@Z**2, w)", False),
        bad("Mean(@C**2, w)", False, false_because=NO_MEAN),
        bad("Mean(@Z - 1, w)", False),
        bad("Mean((0*@Z)**2, w)", True),
    ],
    "infinite_mean": [
        good("Mean(@C**2, w)", 1),
        bad(f"Mean({UNMEASURABLE}, w)", 1, false_because=PROJECTION),
    ],
    "dominated": [
        good("Mean(f(@U), w)", "1", [("1", "f(@U)**2")], given=["Defined(Mean(f(@U)**2, w))"]),
        bad(f"Mean({UNMEASURABLE}, w)", "1", [], given=[f"ForAll(w, Abs({UNMEASURABLE}) <= 1)"],
            false_because=PROJECTION),
        bad("Mean(@C, w)", "0", [("1", "@C")], false_because=NO_MEAN),
        bad("Mean(@C, w)", "1", [], false_because=NO_MEAN),
    ],
    "mean_of_terms": [
        good("Mean(Sum(@Z[i], (i, 1, 3)), w)"),
        good("Mean(Product(@Z[i], (i, 1, 2)), w)"),
        bad("Mean(Sum(1, (i, 1, @N)), w)", false_because="the right side would depend on the outcome"),
        bad("Mean(Product(@Z, (i, 1, 2)), w)", false_because="it is E(Z**2), which is 1"),
        bad("Mean(Sum(@C[i], (i, 1, 2)), w)", false_because=NO_MEAN),
    ],
    "independence": [
        good("Mean(@Z*@Y, w)"),
        good("Mean(@Z[i]*@Z[i + 1], w)", given=["integer(i)"]),
        bad("Mean(@Z*@Z, w)"),
        bad("Mean(@Z[1]*Sum(@Z[i], (i, 1, 2)), w)"),
        bad(f"Mean({AT(1)}*{DOWNWARDS}, w)", given=[f"Defined(Mean({DOWNWARDS}, w))"],
            false_because="the integral is minus the first factor"),
        bad("Mean(@C*@Z, w)", false_because=NO_MEAN),
        bad("Mean(w*@Z, w)", given=["Defined(Mean(w, w))"], false_because=BARE),
        bad(f"Mean({AT('@B')}*{AT(1)}, w)", given=["@B == 0", f"Defined(Mean({AT('@B')}, w))"],
            false_because="the indices differ at the outcome that is called w outside the mean, but not at all"),
    ],
    "tower": [
        good("Mean(@Z**2*@Y**2, w)", ["'Z'"], "@Z**2*@Y**2"),
        good("Mean(@Z*@Y, w)", ["'Z'"], None),
        bad("Mean(@C*@Z, w)", ["'Z'"], None, false_because=NO_MEAN),
        bad("Mean(@C*@Z, w)", ["'Z'"], "1", false_because=NO_MEAN),
        bad("Mean(@C*@Z, w)", ["'Z'"], "Abs(@C*@Z)", false_because=NO_MEAN),
        bad("Mean(w*@Z, w)", ["'Z'"], None, given=["Defined(Mean(w*@Z, w))"], false_because=BARE),
        bad(f"Mean({UNMEASURABLE}, w)", ["'U'"], "1", given=[f"ForAll(w, Abs({UNMEASURABLE}) <= 1)"],
            false_because=PROJECTION),
    ],
    "density": [
        good("Mean(@Z**2, w)", "@Z", "@Z**2"),
        good("Mean(@B, w)", "@B", None),
        bad("Mean(@Z*@Y, w)", "@Z", "Abs(@Z*@Y)", false_because="the right side would depend on the outcome"),
        bad("Mean(@B*@Y, w)", "@B", None, false_because="the right side would depend on the outcome"),
        bad("Mean(1/@B, w)", "@B", None),
        bad("Mean(f(@U), w)", "@U", None, given=["Defined(Integral(f(x)*1, (x, 0, 1)))"],
            false_because="as sin(1/x)/x"),
        bad("Mean(f(@U), w)", "@U", "1", given=["Defined(Integral(f(x)*1, (x, 0, 1)))"], false_because="as sin(1/x)/x"),
        bad("Mean(f(@U), w)", "@U", "Abs(f(@U))", given=["Defined(Integral(f(x)*1, (x, 0, 1)))"],
            false_because="as sin(1/x)/x"),
    ],
    "no_mean": [
        good("Mean(@C, w)", "@C", "0", "oo", False),
        good("Mean(log(@Z), w)", "@Z", "-1", "0", True),
        bad("Mean(@Z, w)", "@Z", "0", "0", True),
        bad("Mean(log(@U), w)", "@U", "-1", "0", True),
        bad("Mean(@Z, w)", "@Z", "-1", "0", True),
        bad("Mean(@Z, w)", "@Z", "-1", "0", False),
        bad("Mean(f(@U), w)", "@U", "0", "1", False, given=["Not(Defined(Integral(f(x)*1, (x, 0, 1))))"],
            false_because="the indicator of the rationals has a mean, and no Riemann integral"),
    ],
    "moment": [
        good("@Z", 4),
        good("@N", 2),
        bad("@invalid", 2, false_because="there is no such law"),
        bad("@T", 3, false_because="it has no third moment"),
        bad("Draw(X, w, Normal(@Z, 1))", 1, false_because="the right side would depend on the outcome"),
        bad("Draw(X, 2*w, Normal(0, 1))", 1),
    ],
    "cumulative": [
        good("@Z", "1", True),
        bad("@Z", "@Z", False, false_because="the right side would depend on the outcome"),
        bad("@B", "0", True),
        bad("@Z", "1/0", False, false_because="neither side has a value"),
    ],
    "law_of_sum": [
        good("Mean((@Z + 2*@Y)**2, w)", [("1", "@Z"), ("2", "@Y")], "z**2", "z", "'S'"),
        good("Mean(Sum(@N[i], (i, 1, 3)), w)", [("1", "Sum(@N[i], (i, 1, 3))")], "z", "z", "'S'"),
        bad("Mean((@N + 2*@M)**2, w)", [("1", "@N"), ("2", "@M")], "z**2", "z", "'S'"),
        bad("Mean((@Z + @Z)**2, w)", [("1", "@Z"), ("1", "@Z")], "z**2", "z", "'S'"),
        bad(f"Mean({INDICATOR('@Z > @Y')}, w)", [("1", "@Z")], INDICATOR("z > @Y"), "z", "'Y'",
            false_because="Y > Y never holds"),
        bad("Mean(@Z, w)", [("1", "@Z")], "z**2", "z", "'S'"),
        good("Mean(1, w)", [("2", "@Z")], INDICATOR("Defined(z)"), "z", "'S'"),
        bad("Mean(1, w)", [("0", "@Z")], INDICATOR("Defined(z)"), "z", "'S'",
            false_because="no normal law has the variance 0, so the sides are 1 and 0"),
        bad("Mean(@C + 0, w)", [("1", "@C")], "z", "z", "'S'", false_because=NO_MEAN),
        bad("Mean(@Z + @invalid, w)", [("1", "@Z"), ("1", "@invalid")], "z", "z", "'S'",
            false_because="there is no such law"),
        bad("Mean(Sum(@Z, (i, 1, 2))**2, w)", [("1", "Sum(@Z, (i, 1, 2))")], "z**2", "z", "'S'"),
        bad("Mean((@B + 1)*@Z*@B, w)", [("@B + 1", "@Z")], "z*@B", "z", "'S'",
            false_because="a factor could depend on Z"),
        bad("Mean(@Z + @N, w)", [("1", "@Z"), ("1", "@N")], "z", "z", "'S'"),
        good("Mean((@Z - 0)**2, w)", [("1", "(@Z - 0)**2")], "z", "z", "'S'"),
        bad("Mean((@Z - 1)**2, w)", [("1", "(@Z - 1)**2")], "z", "z", "'S'"),
        bad("Mean((@U - 0)**2, w)", [("1", "(@U - 0)**2")], "z", "z", "'S'"),
        bad("Mean(Abs(@Z), w)", [("1", "Abs(@Z)")], "z", "z", "'S'"),
        bad("Mean(@Z**3, w)", [("1", "@Z**3")], "z", "z", "'S'"),
        bad("Mean(Draw(B, w, Bernoulli(1/2), 1*@B[1]), w)", [("1", "@B[1]")], "@B[z]", "z", "'S'", given=["z == 5"],
            false_because="the index may be that of the term itself, so the sides are 3/4 and 1/2"),
    ],
    "finite_law": [
        good(f"Mean({INDICATOR('@U < 1/3')}, w)"),
        good(f"Mean(Sum({INDICATOR('@U[i] < 1/2')}, (i, 1, 2))**2, w)"),
        bad(f"Mean({INDICATOR('@U < 2')} + 0*@U, w)"),
        bad(f"Mean({INDICATOR('@U < c')}, w)"),
        bad(f"Mean({INDICATOR('@U < 1/2')}*@U, w)", false_because="the right side would depend on the outcome"),
        bad(f"Mean(1/{INDICATOR('@U < 1/2')}, w)", false_because="neither side has a value"),
        bad(f"Mean({INDICATOR('@U[i] < 1/2')}*{INDICATOR('@U[1] < 1/2')}, w)", given=["integer(i)"]),
        bad(f"Mean(Sum({INDICATOR('@U[i] < 1/2')}, (i, 1, 10)), w)"),
    ],
    "exceptions": [
        good(f"Sum({INDICATOR('k == 2')}, (k, 1, 3))", "0", ["2"]),
        bad(f"Sum({INDICATOR('k == 5')}, (k, 1, 3))", "0", ["5"]),
        bad(f"Sum({INDICATOR('k == 2')}, (k, 1, 3))", "0", ["2", "2"]),
        bad("Sum(k, (k, 1, 3))", "0", ["2"]),
        bad("Sum(1/k, (k, 1, oo))", "1/k", []),
    ],
}

ROOTS = {
    "intermediate_value": [
        good("x**2 == 2", "x", "1", "2"),
        bad("x == 0", "x", "1", "-1"),
        bad("1/x == 0", "x", "-1", "1"),
        bad("x == 5", "x", "0", "1"),
        bad("x == 0", "x", "x + 1", "1", given=["x == -2"]),
    ],
}

DIVERGENCE = {
    "infinite_part": [good("Integral(1/x, (x, -1, 1))", "0", 1)],
    "infinite_split": [
        good("Integral(1/x**2, (x, -1, 1))", "0", 1),
        bad("Integral(x, (x, -1, 1))", "0", 1),
        bad("Integral(1/x, (x, -1, 1))", "0", 1),
    ],
}
# fmt: on

STEPS = (
    ROOTS
    | DIVERGENCE
    | MEANS
    | LOGIC
    | PROCEDURES
    | DERIVATIVES
    | LIMITS
    | INTEGRALS
    | EXISTENCE
    | SUMS
    | FINITE
    | SUPREMA
    | SOLUTIONS
)
