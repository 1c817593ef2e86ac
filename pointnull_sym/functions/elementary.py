"""Exponentials, logarithms, roots, and the circular and hyperbolic functions."""

from operator import methodcaller

from flint import arb_series, fmpq

from pointnull_sym.functions import exact
from pointnull_sym.functions.entry import Function, Series, X, meromorphic, right_half_plane

# fmt: off
ENTRIES = (
    Function(
        "exp", X, methodcaller("exp"), r"\exp", "exp", prefix=True, holomorphic=meromorphic,
        derivatives=("exp(x)",), inverse="log", increasing="True", positive=True,
        facts=("exp(x) > 0", "Or(x == 0, exp(x) > 1 + x)", "exp(x)*(1 - x) <= 1", "Equivalent(x == 0, exp(x) == 1)"),
        cost="elementary", taylor=arb_series.exp,
    ),
    Function(
        "log", X, methodcaller("log"), r"\log", "log", aliases=("ln",), prefix=True,
        domain="x > 0", holomorphic=right_half_plane, derivatives=("1/x",), inverse="exp", increasing="x > 0",
        facts=("Or(And(x == 1, log(x) == 0), And(log(x) < x - 1, x*log(x) > x - 1))",), cost="elementary",
        taylor=arb_series.log,
    ),
    Function(
        "sqrt", X, methodcaller("sqrt"), r"\sqrt{#1}", "sqrt", domain="x >= 0", smooth="x > 0",
        holomorphic=right_half_plane, derivatives=("1/(2*sqrt(x))",), equals="x**(1/2)",
        exact=lambda x: exact.power(x, fmpq(1, 2)), monotone="True", accurate=(("True", "x**(1/2)"),),
        cost="elementary", taylor=arb_series.sqrt,
    ),
    Function(
        "sin", X, methodcaller("sin"), r"\sin", "sin", prefix=True, holomorphic=meromorphic,
        derivatives=("cos(x)",), recurrence=lambda n, x, last, before: -before, series=(Series("±oo", "2*theta - 1"),),
        reflection="-sin(x)", period="2*pi", increasing="-pi/2 <= x <= pi/2",
        values=(("pi/6", "1/2"), ("pi/4", "sqrt(2)/2"), ("pi/3", "sqrt(3)/2")),
        facts=("-1 <= sin(x) <= 1", "Implies(x > 0, sin(x) < x)", "Implies(x < 0, sin(x) > x)",
               "Implies(x == 0, sin(x) == 0)", "Implies(0 < x < pi, sin(x) > 0)", "Implies(-pi < x < 0, sin(x) < 0)",
               "Implies(pi < x < 2*pi, sin(x) < 0)"),
        cost="elementary", taylor=arb_series.sin,
    ),
    Function(
        "cos", X, methodcaller("cos"), r"\cos", "cos", prefix=True, holomorphic=meromorphic,
        derivatives=("-sin(x)",), recurrence=lambda n, x, last, before: -before, series=(Series("±oo", "2*theta - 1"),),
        reflection="cos(x)", period="2*pi", increasing="-pi <= x <= 0",
        values=(("pi/6", "sqrt(3)/2"), ("pi/4", "sqrt(2)/2"), ("pi/3", "1/2")),
        facts=("-1 <= cos(x) <= 1", "cos(x) >= 1 - x**2/2", "Implies(-pi/2 < x < pi/2, cos(x) > 0)",
               "Implies(pi/2 < x < 3*pi/2, cos(x) < 0)", "Implies(3*pi/2 < x < 5*pi/2, cos(x) > 0)",
               "Implies(And(x != 0, -2*pi < x < 2*pi), cos(x) < 1)", "Implies(-pi < x < pi, cos(x) > -1)"),
        monotone="Or(-pi <= x <= 0, 0 <= x <= pi)", complement="2*sin(x/2)**2", cost="elementary",
        taylor=arb_series.cos,
    ),
    Function(
        "tan", X, methodcaller("tan"), r"\tan", "tan", prefix=True, domain="cos(x) != 0", holomorphic=meromorphic,
        derivatives=("1 + tan(x)**2",), equals="sin(x)/cos(x)", period="pi", cost="elementary",
    ),
    Function(
        "atan", X, methodcaller("atan"), r"\arctan", "atan", aliases=("arctan",), prefix=True,
        holomorphic=lambda z: abs(z.imag) < 1 or abs(z.real) > 0, derivatives=("1/(1 + x**2)",),
        recurrence=lambda n, x, last, before: -n * (2 * x * last + (n - 1) * before) / (1 + x * x),
        series=(Series("oo", "pi/2 - atan(1/x)", "x > 0"), Series("-oo", "-atan(-x)")),
        reflection="-atan(x)", inverse="tan", increasing="True", laws=("pi*Abs(x)/(2*x) - atan(1/x)",),
        values=(("0", "0"), ("1/sqrt(3)", "pi/6"), ("1", "pi/4"), ("sqrt(3)", "pi/3")),
        facts=("-pi/2 < atan(x) < pi/2", "Implies(x > 0, 0 < atan(x) < x)", "Implies(x < 0, x < atan(x) < 0)",
               "Implies(x == 0, atan(x) == 0)"),
        cost="elementary", taylor=arb_series.atan,
    ),
    Function(
        "asin", X, methodcaller("asin"), r"\arcsin", "asin", aliases=("arcsin",), prefix=True,
        domain="-1 <= x <= 1", smooth="-1 < x < 1", holomorphic=lambda z: abs(z.real) < 1,
        derivatives=("1/sqrt(1 - x**2)",), equals="2*atan(x/(1 + sqrt(1 - x**2)))", inverse="sin", monotone="True",
        cost="elementary",
    ),
    Function(
        "acos", X, methodcaller("acos"), r"\arccos", "acos", aliases=("arccos",), prefix=True,
        domain="-1 <= x <= 1", smooth="-1 < x < 1", holomorphic=lambda z: abs(z.real) < 1,
        derivatives=("-1/sqrt(1 - x**2)",), equals="pi/2 - asin(x)", inverse="cos", monotone="True", cost="elementary",
    ),
    Function(
        "sinh", X, methodcaller("sinh"), r"\sinh", "sinh", prefix=True, holomorphic=meromorphic,
        derivatives=("cosh(x)",), equals="(exp(x) - exp(-x))/2", monotone="True", cost="elementary",
    ),
    Function(
        "cosh", X, methodcaller("cosh"), r"\cosh", "cosh", prefix=True, holomorphic=meromorphic,
        derivatives=("sinh(x)",), equals="(exp(x) + exp(-x))/2", positive=True,
        monotone="True", even=True, complement="-2*sinh(x/2)**2", cost="elementary",
    ),
    Function(
        "tanh", X, methodcaller("tanh"), r"\tanh", "tanh", prefix=True, holomorphic=meromorphic,
        derivatives=("1 - tanh(x)**2",), equals="(exp(x) - exp(-x))/(exp(x) + exp(-x))",
        monotone="True", complement="2/(1 + exp(2*x))", accurate=(("x < 0", "-tanh(-x)"),), cost="elementary",
    ),
)
# fmt: on
