"""Functions with corners or jumps."""

from operator import methodcaller

from flint import fmpq

from pointnull_sym.functions.entry import Function, Series, X


def _sign(x: fmpq) -> fmpq:
    return x / abs(x) if x != 0 else x


# fmt: off
ENTRIES = (
    Function(
        "Abs", X, abs, r"\lvert #1\rvert", "Abs", lambda mp, x: abs(x), aliases=("abs",), smooth="x != 0",
        holomorphic=lambda z: abs(z.real) > 0, continuation=lambda z: z * z.real.sgn(),
        derivatives=("Abs(x)/x",), equals="Piecewise((x, x >= 0), (-x, True))",
        exact=abs, monotone="True", even=True, accurate=(("x > 0", "x"), ("x < 0", "-x")), cost="elementary",
    ),
    Function(
        "Min", ("x", "y"), lambda x, y: x.min(y), r"\min", "Min", lambda mp, x, y: min(x, y), aliases=("min",),
        smooth="x != y", derivatives=("Heaviside(y - x)", "Heaviside(x - y)"),
        equals="Piecewise((x, x <= y), (y, True))", exact=min, monotone="True", cost="elementary",
    ),
    Function(
        "Max", ("x", "y"), lambda x, y: x.max(y), r"\max", "Max", lambda mp, x, y: max(x, y), aliases=("max",),
        smooth="x != y", derivatives=("Heaviside(x - y)", "Heaviside(y - x)"),
        equals="Piecewise((x, x >= y), (y, True))", exact=max, monotone="True", cost="elementary",
    ),
    Function(
        "sign", X, methodcaller("sgn"), r"\operatorname{sign}", "sign", aliases=("sgn",), prefix=True,
        smooth="x != 0", continuous=False, derivatives=("0",), equals="Piecewise((1, x > 0), (-1, x < 0), (0, True))",
        exact=_sign, monotone="True", cost="elementary",
    ),
    Function(
        "Heaviside", X, lambda x: (x.sgn() + 1) / 2, r"\operatorname{Heaviside}", "Heaviside",
        lambda mp, x: (mp.sign(x) + 1) / 2, smooth="x != 0", continuous=False,
        derivatives=("0",), equals="Piecewise((1, x > 0), (0, x < 0), (1/2, True))",
        exact=lambda x: (_sign(x) + 1) / 2, monotone="True", cost="elementary",
    ),
    Function(
        "floor", X, methodcaller("floor"), r"\lfloor #1\rfloor", "floor", smooth="Not(integer(x))", continuous=False,
        derivatives=("0",), series=(Series("±oo", "x - theta"),), step=("1", "1"),
        facts=("integer(floor(x))", "x - 1 < floor(x) <= x"), exact=lambda x: fmpq(x.floor()), monotone="True",
        cost="elementary",
    ),
    Function(
        "ceiling", X, methodcaller("ceil"), r"\lceil #1\rceil", "ceiling", lambda mp, x: mp.ceil(x), aliases=("ceil",),
        smooth="Not(integer(x))", continuous=False, derivatives=("0",), equals="-floor(-x)",
        exact=lambda x: fmpq(x.ceil()), monotone="True", accurate=(("True", "-floor(-x)"),), cost="elementary",
    ),
)
# fmt: on
