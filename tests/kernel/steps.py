"""For each rule of the kernel, hints with which it works and hints that it must refuse.

A new rule needs one `good` row. Each of its side conditions needs a `bad` row that meets all the others, so that
without this one the rule would conclude something false. The prover confirms that it is false; where that is beyond it,
the row gives the reason in `false_because`. Hints of the wrong form are tried without a row.

Text is read as a formula, in which f, g and h(., .) are arbitrary functions. Text in quotes stays text.
"""

from typing import NamedTuple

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


def formulas(hint):
    if isinstance(hint, str):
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
# fmt: on

STEPS = LOGIC | PROCEDURES | DERIVATIVES | LIMITS | INTEGRALS | EXISTENCE | SUMS | FINITE | SUPREMA | SOLUTIONS
