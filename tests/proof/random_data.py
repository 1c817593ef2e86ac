"""Random claims about data, products and counts, whose verdicts are held against an independent evaluator.

Run as `python random_data.py COUNT SEED`. Each claim is a law, perhaps with a slip, under random assumptions.
"""

import ast
import re
from fractions import Fraction
from functools import reduce

from oracle import Oracle, Unsure, real, require
from random_claims import run_survey

from pointnull_sym.errors import InputError
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.proof.decide import judge

# F{i} and G{i} are terms in the entries at i, U is a constant, and R is a range.
LAWS = [
    "Sum(U*F{i} + G{i}, (i, R)) == U*Sum(F{j}, (j, R)) + Sum(G{i}, (i, R))",
    "Sum(F{i} + U, (i, 1, n)) == Sum(F{i}, (i, 1, n)) + n*U",
    "Sum(Sum(F{i}*G{j}, (j, R)), (i, R)) == Sum(F{i}, (i, R))*Sum(G{i}, (i, R))",
    "Sum(Sum(F{j}, (j, 1, i)), (i, 1, n)) == Sum((n - j + 1)*F{j}, (j, 1, n))",
    "Sum(Sum(Piecewise((F{i}, i == j), (0, True)), (j, R)), (i, 1, n)) == Sum(F{i}, (i, 1, n))",
    "Sum(Piecewise((F{i}, i <= 2), (G{i}, True)), (i, 1, n)) == Sum(F{i}, (i, 1, 2)) + Sum(G{i}, (i, 3, n))",
    "Sum(F{i + 1} - F{i}, (i, 1, n)) == F{n + 1} - F{1}",
    "Sum(F{n + 1 - i}, (i, R)) == Sum(F{i}, (i, R))",
    "Sum(F{i}, (i, 1, n + 1)) == Sum(F{i}, (i, R)) + F{n + 1}",
    "Sum(F{i}/Sum(F{j}, (j, R)), (i, R)) == 1",
    "Sum((F{i} - Sum(F{j}, (j, R))/n)**2, (i, R)) == Sum(F{i}**2, (i, R)) - Sum(F{i}, (i, R))**2/n",
    "Product(U*F{i}, (i, R)) == U**n*Product(F{i}, (i, R))",
    "Product(F{i}/G{i}, (i, R))*Product(G{i}, (i, R)) == Product(F{i}, (i, R))",
    "log(Product(F{i}, (i, R))) == Sum(log(F{i}), (i, R))",
    "Product(U**F{i}, (i, R)) == U**Sum(F{i}, (i, R))",
    "Product(F{i}, (i, 1, n + 1)) == Product(F{i}, (i, R))*F{n + 1}",
    "Derivative(Sum(log(1 + a*F{i}), (i, R)), a) == Sum(F{i}/(1 + a*F{i}), (i, R))",
    "Derivative(Product(a*F{i}, (i, R)), a) == n*a**(n - 1)*Product(F{i}, (i, R))",
    "Sum(F{i}, (i, R)) >= 0", "Product(F{i}, (i, R)) >= 0", "Sum(F{i}, (i, R)) >= F{1}",
    "Sum(F{i}*G{i}, (i, R))**2 <= Sum(F{i}**2, (i, R))*Sum(G{i}**2, (i, R))",
    "Sum(F{i}, (i, R))*Sum(1/F{i}, (i, R)) >= n**2",
    "Abs(Sum(F{i}, (i, R))) <= Sum(Abs(F{i}), (i, R))",
    "Sum(log(F{i}), (i, R)) <= n*log(Sum(F{i}, (i, R))/n)",
    "Product(1 + F{i}, (i, R)) >= 1 + Sum(F{i}, (i, R))",
    "(1 + U)**n >= 1 + n*U", "2**n >= n + 1", "Product(k + U, (k, R)) >= U**n", "Product(1 + 1/k, (k, R)) == n + 1",
    "Sum(1/k**2, (k, R)) <= 2 - 1/n", "integer((n**3 - n)/3)",
]  # fmt: skip
TERMS = ["x[#]"] * 4 + ["y[#]"] * 3 + ["(x[#] - a)", "(x[#]**2)", "(1/x[#])", "exp(y[#])", "log(x[#])", "((#)*x[#])"]
RANGES = ["1, n"] * 8 + ["0, n - 1", "2, n", "0, n", "1, 3"]
GIVEN = [
    ["n >= 1"] * 5 + ["n >= 0", "n >= 2", ""],
    ["x[i] > 0"] * 4 + ["x[i] >= 0", "x[i] > -1", "x[i] != 0", "x[i] > 1", "x[1] > 0", ""],
    ["y[i] > 0", "y[i] < 0", "", ""],
    ["a > 0", "a > 0", "a >= -1", ""],
]
VALUES = [Fraction(each) for each in ("0", "1", "2", "3", "1/2", "1/3", "7/4", "-1", "-1/2", "-3")]
INDICES = range(-3, 12)


class DataOracle(Oracle):
    """A point gives each entry under its name, such as x[1]."""

    def term(self, tree, point):
        if isinstance(tree, ast.Subscript):
            return point[f"{tree.value.id}[{self.term(tree.slice, point)}]"]
        if isinstance(tree, ast.Call) and tree.func.id in ("Sum", "Product"):
            body, (k, *ends) = tree.args[0], tree.args[1].elts
            low, high = (self.term(end, point) for end in ends)
            require(self.whole(low) and self.whole(high))
            if high - low > 200:
                raise Unsure
            terms = [self.term(body, point | {k.id: Fraction(at)}) for at in range(int(low), int(high) + 1)]
            return reduce(self.add, terms, Fraction(0)) if tree.func.id == "Sum" else reduce(times, terms, Fraction(1))
        return super().term(tree, point)

    def at_digits(self, digits):
        return DataOracle(digits)


def times(a, b):
    return a * b if type(a) is type(b) else real(a) * real(b)


def random_claim(random):
    terms = {name: random.choice(TERMS) for name in "FG"}
    claim = re.sub(r"([FG])\{(.*?)\}", lambda found: terms[found[1]].replace("#", found[2]), random.choice(LAWS))
    claim = claim.replace("U", random.choice(["a", "a", "2", "(-1)", "(1/a)"])).replace(
        " R)", f" {random.choice(RANGES)})"
    )
    given = [random.choice(options) for options in GIVEN]
    return random.slipped(claim), [
        "integer(n)",
        *(each for each in given if each and re.search(rf"\b{each[0]}\b", claim)),
    ]


def meets(given, point):
    """A general assumption is checked at each entry that the point gives."""
    instances = (each.replace("[i]", f"[{at}]") for each in given for at in (INDICES if "[i]" in each else [0]))
    return all(DataOracle(40).truth(each, point) for each in instances if each.split()[0] in (*point, "integer(n)"))


def truths(claim, point):
    try:
        return {DataOracle(digits).truth(claim, point) for digits in (40, 160)}
    except Unsure:
        return set()


def random_point(random, given):
    point = {}
    for name in ("n", "a", *(f"{stem}[{at}]" for stem in "xy" for at in INDICES)):
        options = list(map(Fraction, range(-1, 5))) if name == "n" else VALUES
        own = [each.replace("[i]", name[1:]) for each in given if each[0] == name[0]]
        own = [each for each in own if each.split()[0] == name]
        point[name] = random.choice([v for v in options if all(DataOracle(40).truth(each, {name: v}) for each in own)])
    return point


def verdict_and_fault(claim, given, random, seconds):
    try:
        found = judge(goal_of(claim, given), seconds, 6)
    except InputError as error:
        return "error", str(error)
    for point in (random_point(random, given) for _ in range(12 if found.verdict == "proved" else 0)):
        if (seen := truths(claim, point)) and True not in seen:
            return "proved", f"it fails at {point}"
    if found.verdict == "refuted":
        shown = {name: DataOracle(160).value(str(value), {}) for name, value in found.witness.items()}
        point = random_point(random, given) | shown  # what is not shown must not matter
        if not meets(given, point) or truths(claim, point) == {True}:
            return "refuted", f"{found.witness} is no counterexample"
    return found.verdict, ""


def trial(random, seconds=0.5):
    claim, given = random_claim(random)
    return claim, given, *verdict_and_fault(claim, given, random, seconds)


if __name__ == "__main__":
    run_survey(trial)
