"""Random formulas are printed, read back and compiled."""

import random
import re
import shutil
import subprocess
from fractions import Fraction
from functools import reduce
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import BINDERS, OO, PI, RELATIONS, TRUE, Formula, node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.render.blocks import Calculation, CalculationStep, Cell, Heading, Number, Plot, Table, Text, Trace
from pointnull_sym.render.latex import article, fragment, macros
from pointnull_sym.render.maths import typeset

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
NAMES = "x y k n d e g B E theta_0 xbar eps_star beta gamma Phi Gamma BF se x_k pi_0 W p_obs x_prime sign"
TERMS = "add add mul mul mul neg div div pow function function exp Abs call Piecewise binder"
LOGIC = "And Or Not Implies Equivalent integer Defined Continuous ForAll Exists chain"
NUMERALS = ["0", "1", "2", "3", "10", "0.5", "1.96", "1e-30", "2.5e10", "1000"]
PRIME = 2**61 - 1


def random_term(rng, depth):
    def part():
        return random_term(rng, depth - rng.choice((1, 1, 2)))

    if depth <= 0:
        fraction = num(Fraction(rng.randint(-9, 9), rng.randint(1, 4)))
        return rng.choice([*map(sym, rng.sample(NAMES.split(), 5)), read(rng.choice(NUMERALS)), fraction, PI])
    op = rng.choice(TERMS.split())
    if op in ("add", "mul"):
        return node(op, *(part() for _ in range(rng.randint(2, 3))))
    if op == "call":
        return Formula("call", (part(), part()), "f")
    if op == "Piecewise":
        return node(op, part(), random_statement(rng, depth - 2), part(), TRUE)
    if op == "binder":
        x, op = sym(rng.choice("xk")), rng.choice(["Integral", "Sum", "Sup", "Limit", "Derivative"])
        body = part() if op in ("Integral", "Sum") else rng.choice([part() * x, x + part(), x ** part()])
        if op == "Derivative":
            return node(op, body, x, rng.choice([x, part()]))
        ends = [rng.choice([part().subs({x.value: sym("y")}), far]) for far in (-OO, OO)]
        return node(op, body, x, *ends[op == "Limit" :])
    op = rng.choice(list(FUNCTIONS)) if op == "function" else op
    count = len(FUNCTIONS[op].parameters) if op in FUNCTIONS else 1 if op == "neg" else 2
    return node(op, *(part() for _ in range(count)))


def random_statement(rng, depth):
    def term():
        return random_term(rng, depth - 1)

    def part():
        return random_statement(rng, depth - 1)

    match op := rng.choice([*RELATIONS, *(LOGIC.split() if depth > 0 else ())]):
        case "And" | "Or" | "Implies" | "Equivalent":
            return node(op, part(), part())
        case "Not" | "integer" | "Defined":
            return node(op, part() if op == "Not" else term())
        case "Continuous":
            return node(op, term(), sym("x"), rng.choice([sym("x"), term()]))
        case "ForAll" | "Exists":
            return node(op, part(), sym("x"))
        case "chain":
            middle = term()
            return node("And", term() < middle, middle <= term())
    return node(op, term(), term())


def random_formula(rng, depth):
    return rng.choice([random_term, random_term, random_statement])(rng, depth)


def fingerprint(formula, bound=()):
    """Arithmetic is exact modulo a prime and all else is uninterpreted, so equal prints mean equal meanings."""
    op, args = formula.op, formula.args
    if op == "num":
        return formula.value.numerator * pow(formula.value.denominator, -1, PRIME) % PRIME
    if op == "sym":
        return random.Random(bound.index(formula.value) if formula.value in bound else formula.value).randrange(PRIME)
    if op in BINDERS:
        values = [fingerprint(args[0], (args[1].value, *bound)), *(fingerprint(arg, bound) for arg in args[2:])]
    else:
        values = [fingerprint(arg, bound) for arg in args]
    match op:
        case "add":
            return sum(values) % PRIME
        case "mul" | "And":
            return reduce(lambda a, b: a * b % PRIME, values)
        case "neg":
            return -values[0] % PRIME
        case "div":
            return values[0] * pow(values[1], PRIME - 2, PRIME) % PRIME
        case "pow" if values[0] == 10:
            return pow(10, values[1] if values[1] < PRIME // 2 else values[1] - PRIME, PRIME)
    return random.Random(repr((op, formula.value, values))).randrange(PRIME)


@settings(max_examples=600)
@given(st.integers(0, 10**9))
@example(4594)  # a one-sided limit at a point that holds a relation
def test_printing_and_reading_back_keeps_the_meaning(seed):
    formula = random_formula(random.Random(seed), seed % 5)
    latex = typeset(formula)
    again = read(latex, latex=True, functions={"f": 2})
    assert fingerprint(again) == fingerprint(formula), latex
    assert fingerprint(read(typeset(again), latex=True, functions={"f": 2})) == fingerprint(formula), latex


def compiled(source, folder):
    """The faults in pdflatex's log."""
    (folder / "main.tex").write_text(source, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "main.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, timeout=100, check=False)
    log = (folder / "main.log").read_text("latin-1")
    faults = re.findall(
        r"^(?:!|Overfull|Missing character|LaTeX Warning: Float too large).*\n.*\n.*", log, re.MULTILINE
    )
    return faults or ["pdflatex failed"] * run.returncode


def including(source, options="10pt"):
    packages = re.match(r"% Needs (.*)", source)[1]
    return f"\\documentclass[{options}]{{article}}{packages}\n\\begin{{document}}\nBefore.\n{source}\\end{{document}}\n"


def random_blocks(rng):
    def formula():
        return random_formula(rng, rng.randint(1, 6))

    reason = rng.choice([[], ["algebra"], ["a reason that goes on " * rng.randint(1, 12), formula()]])
    links = [CalculationStep("<=", random_term(rng, rng.randint(1, 6)), reason) for _ in range(rng.randint(0, 2))]
    cells = [[Cell([random_formula(rng, 2)]) for _ in range(3)] for _ in range(3)]
    return [
        Text(["Since ", formula(), ", and ", formula(), "."], "Lemma"),
        Calculation(formula(), links),
        Table(cells[0], cells),
    ]


@needs_tex
@pytest.mark.parametrize("size", ["10pt", "12pt"])
def test_random_fragments_compile_within_the_margins(size, tmp_path):
    rng = random.Random(size)
    blocks = [block for _ in range(25) for block in random_blocks(rng)]
    assert compiled(including(fragment(blocks), size), tmp_path) == []


def awkward_blocks():
    text = 'Gómez Måns Łukasz θ₀ ≤ π² – 😀 中 50% a&b #1 x_y \\input{z} } { ~ ^ $ [1] * "q" <|> -- \x1b[0m \u202e'
    digits = Number("0." + "1234567890" * 300 + "e-350")
    long_sum = " + ".join(f"a{i}*x**{i}" for i in range(40))
    formulas = [
        *(read(shape.format(long_sum)) for shape in ("({})/(1 + x)", "1/sqrt({})", "exp({})", "2**({})", "Abs({})/2")),
        *(read(shape.format(long_sum)) for shape in ("Integral(x, (x, 0, {}))", "Piecewise((1, {} > 0), (0, True))")),
        read("And(" + ", ".join(f"b{i} > {i}" for i in range(40)) + ")"),
        read("*".join(f"W{i}" for i in range(80))),
        read("(" * 45 + "x" + " + 1)" * 45),
        read("1/(1 + " * 30 + "x" + ")" * 30),
        read("**".join("x" * 60)),
        read("9" * 500 + " + " + "W" * 200),
        sym("a#b%&\\é") + sym("é"),
    ]
    cell = Cell([text], "bad", [text])
    points = [(i / 1000, float("nan") if 300 < i < 400 else 1e-200 * i) for i in range(5000)]
    curves = [Trace([text], points, style) for style in ("line", "dashed", "area")] + [Trace([], [(1, 0)], "mark")]
    return [
        *(Heading(text + "W" * 80, level) for level in (1, 2, 3)),
        Text([text, "W" * 300, digits, *formulas], text, indent=2),
        Text([part for _ in range(60) for part in (Number("0.125"), ",")]),
        *(Calculation(formula, [CalculationStep("==", formula, [text * 3, formula])]) for formula in formulas),
        Table([cell] * 3, [[cell, Cell([digits]), Cell(formulas[:1])]] * 2, [text]),
        Table([Cell([sym("x")])] * 30, [[Cell([Number("-0.123456")])] * 30] * 70, ["Wide and long"]),
        Table([], []),
        Plot(curves, [text], formulas[:1], [text]),
        Plot([Trace(["one point"], [(1.0, 2.0)])], [], []),
        Plot([Trace([], [(1 + i * 1e-7, 1e12) for i in range(9)])], [], []),
        Plot([], [], []),
    ]


@needs_tex
def test_awkward_article_compiles_within_the_margins(tmp_path):
    assert compiled(article("100% & θ " + "W" * 90, awkward_blocks(), "About `x > 0`.", "Gómez"), tmp_path) == []


@needs_tex
def test_awkward_fragment_compiles_within_the_margins(tmp_path):
    assert compiled(including(fragment(awkward_blocks())), tmp_path) == []


@needs_tex
def test_macros_work_in_text_and_in_mathematics(tmp_path):
    source = macros({"bf01_all": Number("3.66e-350"), "p": Number("-0.5"), "P": Number("1"), "%": Number("undefined")})
    assert source.startswith(r"\newcommand{\pnBfZeroOneAll}{\ensuremath{3.66 \times 10^{-350}}}")
    uses = " ".join(f"{name}, ${name}$" for name in re.findall(r"\\pn\w+", source))
    assert compiled(including(fragment([]) + source + uses), tmp_path) == []


@needs_tex
def test_the_example_manuscript_compiles(tmp_path):
    assert compiled((Path(__file__).parents[2] / "examples/manuscript.tex").read_text("ascii"), tmp_path) == []
