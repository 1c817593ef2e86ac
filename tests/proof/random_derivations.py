"""Random derivations, in which true lemmas are used carelessly. What is proved is checked by the oracle.

python tests/proof/random_derivations.py COUNT SEED
"""

import json
import re
import sys
from collections import Counter
from fractions import Fraction
from random import Random
from typing import NamedTuple

from oracle import Oracle, Unsure

from pointnull_sym import Derivation, InputError

# A term that is not defined everywhere, and a condition that holds where it is.
PARTIAL = [
    ("log(x)", "x > 0"), ("sqrt(x)", "x >= 0"), ("y/x", "x != 0"), ("x**(-2)", "x**2 > 0"), ("asin(x)", "x <= 1"),
    ("Sum(k, (k, 0, x))", "integer(x)"), ("Piecewise((y, x > 1))", "x > 1"), ("Derivative(t, t, at=1/x)", "x != 0"),
]  # fmt: skip
# A true claim and its assumptions, in which P is such a term, C its condition, and D a definition.
LEMMAS = [
    ("C", "f(P) > 0"), ("C", "f(P) == g(y)"), ("C", "g(f(P)) >= 0"), ("C", "Sum(f(P + k), (k, 1, 2)) > 0"),
    ("C", "D(P) > 0"), ("f(P)/(1 + y**2) > 0", "f(P) > 0"), ("f(x/y)/y**2 > 0", "f(x/y) > 0"), ("f(x)**2 >= 0",),
    ("f(x) - f(x) == 0",), ("f(P) == f(P)", "f(P) < 2"), ("Sum(x*f(k), (k, 0, 1)) == x*(f(0) + f(1))",),
    ("Derivative(f(y)*t, t, at=x) == f(y)",), ("Derivative(y, t, at=x) == 0",), ("f(x) == f(y)", "x == y"),
    ("Integral(f(y), (t, 0, x)) == x*f(y)",), ("Sum(f(x), (k, 1, 0)) == 0",), ("x**0 + 0*y == 1",),
    ("D(x) - D(x) == 0",), ("D(f(x)) == D(g(x))", "f(x) == g(x)"), ("Or(x <= 0, f(log(x))**2 >= 0)",),
]  # fmt: skip
# Formulas in u. Many ignore it, or are not defined everywhere, or share a symbol with a binder in the lemmas.
TOTAL = ["1", "1", "u", "u**2 + 1", "y", "Piecewise((u, y > 0), (1, True))", "Sum(u, (k, 1, 0)) + 1", "u**0", "exp(u)"]
BODIES = [*TOTAL, "1/u", "sqrt(u)", "k", "t*u"]
VALUES = ["0", "-1", "2", "1/2", "y", "x", "-x", "k", "t", "1/y", "log(y)", "1/0", "f(y)", "D(y)"]
# The old variable in terms of the new one, and the size of its slope where it rises or falls. Some do both, or jump.
PATHS = {"s**2": "2*s", "2*s": "2", "-s": "1", "s + Heaviside(s - 1/2)": "1", "1/s": "1/s**2", "s**3": "3*s**2"}
POINTS = [Fraction(text) for text in ("0", "0", "1", "-1", "2", "-2", "1/2", "-1/2", "3")]
FUNCTIONS = ["1", "u", "u**2 + 1", "-1", "Heaviside(u)"]


class Written(NamedTuple):
    statement: str
    given: list[str]


def put(text, values):
    """Substitution as a careless author does it: on the text, with no thought of domains or of capture."""
    for name in "fg":
        while name in values and (call := re.search(rf"\b{name}\(", text)):
            end = call.end()
            while text.count("(", call.start(), end) > text.count(")", call.start(), end):
                end += 1
            body = re.sub(r"\bu\b", text[call.end() - 1 : end], values[name])
            text = f"{text[: call.start()]}({body}){text[end:]}"
    return re.sub(r"\b[xy]\b", lambda found: f"({values.get(found[0], found[0])})", text)


class Author(Random):
    def write(self):
        self.paper, self.claims, self.definition = Derivation("At random"), {}, self.choice(TOTAL)
        self.paper.function("f")
        self.paper.function("g")
        self.paper.define("D(u)", self.definition)
        term, condition = self.choice(PARTIAL)
        statement, *given = (re.sub(r"\bP\b", term, text).replace("C", condition) for text in self.choice(LEMMAS))
        earlier = [self.claim(statement, given)]
        for _ in range(3):
            earlier.append(self.instance(self.choice([earlier[0], earlier[-1]])))
        self.claim("0 == 1", [], using=earlier[1:])
        self.change_of_variable()

    def claim(self, statement, given, **hints):
        name = f"claim-{len(self.claims)}"
        self.claims[name] = Written(statement, given)
        return self.paper.claim(name, "", statement, given=given, **hints)

    def instance(self, lemma):
        goal, (statement, given) = lemma.goal(), self.claims[lemma.id]
        values = {name: self.choice(BODIES) for name in sorted(goal.calls) if self.random() < 0.9}
        values |= {name: self.choice(VALUES) for name in sorted(goal.symbols & {"x", "y"}) if self.random() < 0.3}
        kept = [put(each, values) for each in given if self.random() < 0.3]
        return self.claim(put(statement, values), kept, using=lemma.at(**values))

    def change_of_variable(self):
        (path, speed), body = self.choice(list(PATHS.items())), self.choice(["1", "t", "t**2", "exp(t)"])
        start, finish = sorted(self.sample([-1, Fraction(1, 4), 1, 2], 2))
        low, high = (re.sub(r"\bs\b", f"({end})", path) for end in (start, finish))
        changed = re.sub(r"\bt\b", f"({path})", body)
        statement = f"Integral({body}, (t, {low}, {high})) == Integral({changed}*{speed}, (s, {start}, {finish}))"
        self.claim(statement, [], substitute=(path, "s", str(start), str(finish)))

    def counterexample(self, claim):
        """One that the oracle sees at two precisions, if it finds any."""
        for _ in range(40 if re.search(r"\b[xyfgD]\b", claim.statement) else 1):
            point = {name: self.choice(POINTS) for name in "xykt"}
            functions = {"f": self.choice(FUNCTIONS), "g": self.choice(FUNCTIONS), "D": self.definition}
            if all(fails(Oracle(digits, functions=functions), claim, point) for digits in (40, 160)):
                return point, functions
        return None


def fails(oracle, claim, point):
    try:
        admitted = all(oracle.truth(condition, point) is True for condition in claim.given)
        return admitted and oracle.truth(claim.statement, point) is not True
    except Unsure:
        return False


def survey(count, seed):
    """The faults, and the counts of verdicts. Each derivation is named SEED.NUMBER, and depends on its name alone."""
    faults, counts = [], Counter()
    for number in range(count):
        author = Author(f"{seed}.{number}")
        author.write()
        try:
            findings = author.paper.check(timeout=1).claims
        except InputError as error:
            assert "contradictory" in str(error)
            counts["contradictory"] += 1
            continue
        for name, claim in author.claims.items():
            verdict = findings[name].verdict
            counts[verdict] += 1
            if verdict == "proved" and (found := author.counterexample(claim)):
                faults.append(f"{seed}.{number} proves {claim}, which fails at {found}")
    return faults, counts


if __name__ == "__main__":
    faults, counts = survey(*map(int, sys.argv[1:]))
    print(*faults, json.dumps(counts), sep="\n")
    sys.exit(bool(faults))
