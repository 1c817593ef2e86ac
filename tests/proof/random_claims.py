"""Random claims, many of them true or nearly so, with each verdict checked by the oracle.

python tests/proof/random_claims.py COUNT SEED [SECONDS]
"""

import json
import re
import sys
import traceback
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

import sympy
from mpmath import mp
from oracle import NoValue, Oracle, Unsure, real

from pointnull_sym.errors import InputError
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.proof.decide import judge

SYMBOLS = "xyabn"
NUMBERS = ["0", "1", "1", "2", "2", "3", "(1/2)", "(1/3)", "(3/2)", "(-1)", "(-2)", "pi"]
SMOOTH = ["exp", "exp", "log", "log", "sqrt", "sqrt", "sin", "cos", "atan", "tanh", "sinh", "cosh", "erf"]
ROUGH = ["Abs", "Abs", "floor", "ceiling", "sign", "Heaviside", "tan", "asin", "gamma", "erfc"]
SPECIAL = ["Phi", "Phi", "phi", "Phi_inv", "factorial", "loggamma", "digamma"]
POWERS = ["2", "2", "3", "(-1)", "(-2)", "(1/2)", "(1/3)", "(3/2)", "(-1/2)", "0", "a", "n"]
RELATIONS = ["==", "!=", "<", "<=", ">", ">="]
CONDITIONS = [
    "# > 0", "# > 0", "# > 0", "# >= 0", "# < 0", "# <= 0", "# != 0", "0 < # < 1", "0 <= # <= 1", "# > 1", "# >= 1",
    "-1 < # < 1", "# > -1", "integer(#)", "And(integer(#), # >= 0)", "And(integer(#), # >= 1)", "#**2 > 1",
]  # fmt: skip
SAMPLES = [
    *map(Fraction, ["0", "0", "1", "1", "-1", "2", "-2", "3", "-3", "4", "7", "1/2", "-1/2", "3/2", "-3/2", "1/3"]),
    *map(Fraction, ["1/100", "-1/100", "99/100", "101/100", "25", "-25"]),
]

# Laws that hold on part of the line at least. U, V and W stand for random terms.
LAWS = [
    "log(U*V) == log(U) + log(V)", "log(U/V) == log(U) - log(V)", "log(U**V) == V*log(U)", "exp(log(U)) == U",
    "log(U**2) == 2*log(Abs(U))", "log(exp(U)) == U", "exp(U + V) == exp(U)*exp(V)", "exp(U)**V == exp(U*V)",
    "sqrt(U**2) == Abs(U)", "sqrt(U**2) == U", "sqrt(U)**2 == U", "sqrt(U*V) == sqrt(U)*sqrt(V)", "U/U == 1",
    "(U**V)**W == U**(V*W)", "(U*V)**W == U**W*V**W", "U**(V + W) == U**V*U**W", "U**(V + 1) == U*U**V",
    "(U**2 - V**2)/(U - V) == U + V", "1/(1/U + 1/V) == U*V/(U + V)", "Abs(U*V) == Abs(U)*Abs(V)", "0*U == 0",
    "Max(U, V) + Min(U, V) == U + V", "Max(U, 0) == U*Heaviside(U)", "sign(U)*U == Abs(U)", "(-1)**(2*U) == 1",
    "Max(U*W, V*W) == W*Max(U, V)", "floor(U + 1) == floor(U) + 1", "floor(2*U) == 2*floor(U)", "U**0 == 1",
    "ceiling(U) == floor(U) + 1", "sin(U)**2 + cos(U)**2 == 1", "sin(2*U) == 2*sin(U)*cos(U)", "sin(pi*U) == 0",
    "cos(U + V) == cos(U)*cos(V) - sin(U)*sin(V)", "cos(U + pi/2) == -sin(U)", "cos(U/2) == sqrt((1 + cos(U))/2)",
    "atan(U) + atan(1/U) == pi/2", "asin(sin(U)) == U", "tan(atan(U)) == U", "cosh(U)**2 - sinh(U)**2 == 1",
    "Phi(U) + Phi(-U) == 1", "Phi(Phi_inv(U)) == U", "Phi_inv(1 - U) == -Phi_inv(U)", "erf(U) + erfc(U) == 1",
    "gamma(U + 1) == U*gamma(U)", "gamma(U - 2) == gamma(U)/((U - 1)*(U - 2))", "beta(U, 1) == 1/U",
    "beta(U + 1, V) == beta(U, V)*U/(U + V)", "digamma(U + 1) == digamma(U) + 1/U", "binomial(U, 2) == U*(U - 1)/2",
    "binomial(U, V) == binomial(U, U - V)", "binomial(U + 1, V + 1) == binomial(U, V) + binomial(U, V + 1)",
    "Piecewise((U, U > V), (V, True)) == Max(U, V)", "Piecewise((U/U, U != 0), (1, True)) == 1",
]  # fmt: skip
BOUNDS = [
    "exp(U) >= 1 + U", "log(U) <= U - 1", "log(1 + U) >= U/(1 + U)", "exp(U) >= exp(V)*(1 + U - V)", "U**2 >= 0",
    "U + V >= 2*sqrt(U*V)", "U + 1/U >= 2", "Abs(U + V) <= Abs(U) + Abs(V)", "sqrt(U) <= (1 + U)/2", "sin(U) <= U",
    "U*exp(-U) <= exp(-1)", "-U*log(U) <= exp(-1)", "Phi(-U) <= phi(U)/U", "Phi(-U) <= exp(-U**2/2)/2", "U**V > 0",
    "cos(U) >= 1 - U**2/2", "atan(U) <= U", "tanh(U) <= U", "cosh(U) <= exp(U**2/2)", "(1 + U)**V >= 1 + U*V",
    "U*(1 - U) <= 1/4", "floor(U) <= U", "gamma(U) > 0", "U**V <= U", "exp(U) >= 1 + U + U**2/2", "U**U >= 2/3",
    "Implies(U < V, exp(U) < exp(V))", "Implies(U < V, U*W < V*W)", "Implies(U < V, gamma(U) < gamma(V))",
    "Equivalent(U < V, 1/U > 1/V)", "Equivalent(U < V, U**2 < V**2)", "Equivalent(U/V < W, U < V*W)",
    "Equivalent(log(U) < V, U < exp(V))", "Equivalent(Phi(U) < V, U < Phi_inv(V))", "Or(U <= 0, log(U) < U)",
    "Or(U < V, U >= V)", "Implies(U < V, sin(U) < sin(V))", "Implies(And(integer(U), U > 0), U >= 1)",
    "Not(And(U > 0, V/U < 0, V > 0))", "Implies(integer(U), floor(U) == U)", "Equivalent(U**V > 1, U > 1)",
]  # fmt: skip
# A binder, its usual closed form, where it converges to that, and its value at other points if it has one there.
CLOSED = [
    ("Integral(t**U, (t, 0, 1))", "1/(U + 1)", "U > -1"),
    ("Integral(t**U, (t, 1, oo))", "-1/(U + 1)", "U < -1"),
    ("Integral(exp(-U*t), (t, 0, oo))", "1/U", "U > 0"),
    ("Integral(exp(U*t), (t, 0, V))", "(exp(U*V) - 1)/U", "U != 0", "(V, True)"),
    ("Integral(t**(U - 1)*exp(-V*t), (t, 0, oo))", "gamma(U)/V**U", "And(U > 0, V > 0)"),
    ("Integral(t**(-U - 1)*exp(-V/t), (t, 0, oo))", "gamma(U)/V**U", "And(U > 0, V > 0)"),
    ("Integral(t**(U - 1)*(1 - t)**(V - 1), (t, 0, 1))", "beta(U, V)", "And(U > 0, V > 0)"),
    ("Integral(t**(U - 1)/(1 + t)**(U + V), (t, 0, oo))", "beta(U, V)", "And(U > 0, V > 0)"),
    ("Integral(exp(-U*t**2 + V*t), (t, -oo, oo))", "sqrt(pi/U)*exp(V**2/(4*U))", "U > 0"),
    ("Integral(phi((t - V)/U), (t, -oo, oo))", "U", "U > 0", "(-U, U < 0)"),
    ("Integral(t*phi(t - U), (t, V, oo))", "U*Phi(U - V) + phi(V - U)", "True"),
    ("Integral(1/(t**2 + U**2), (t, -oo, oo))", "pi/U", "U > 0", "(-pi/U, U < 0)"),
    ("Integral((1 + t**2)**(-U), (t, -oo, oo))", "beta(1/2, U - 1/2)", "U > 1/2"),
    ("Integral(t*(1 + t**2)**(-U), (t, -oo, oo))", "0", "U > 1"),
    ("Integral(1/t, (t, U, V))", "log(V/U)", "U*V > 0", "(0, U == V)"),
    ("Integral(1/(t - U)**2, (t, 0, 1))", "1/(U*(U - 1))", "Or(U < 0, U > 1)"),
    ("Integral(Abs(t), (t, U, V))", "(V**2 - U**2)/2", "And(U >= 0, V >= 0)", "((V*Abs(V) - U*Abs(U))/2, True)"),
    ("Integral(Abs(t - U), (t, 0, 1))", "U**2 - U + 1/2", "0 <= U <= 1", "(Abs(U - 1/2), True)"),
    ("Integral(Heaviside(t - U), (t, 0, 1))", "1 - U", "0 <= U <= 1", "(Heaviside(-U), True)"),
    ("Integral(exp(-U*Abs(t - V)), (t, -oo, oo))", "2/U", "U > 0"),
    ("Integral(log(t), (t, 0, U))", "U*log(U) - U", "U > 0", "(0, U == 0)"),
    ("Integral(1/(t*log(t)**U), (t, 2, oo))", "log(2)**(1 - U)/(U - 1)", "U > 1"),
    ("Integral(sin(U*t)/t, (t, 0, oo))", "pi/2", "U > 0", "(sign(U)*pi/2, True)"),
    ("Integral(exp(-U*t)*cos(t), (t, 0, oo))", "U/(1 + U**2)", "U > 0"),
    ("Sum(U**k, (k, 0, oo))", "1/(1 - U)", "-1 < U < 1"),
    ("Sum(k*U**k, (k, 0, oo))", "U/(1 - U)**2", "-1 < U < 1"),
    ("Sum(U**k/k, (k, 1, oo))", "-log(1 - U)", "-1 <= U < 1"),
    ("Sum(k*U**k/factorial(k), (k, 0, oo))", "U*exp(U)", "True"),
    ("Sum(U**k/factorial(k), (k, 2, oo))", "exp(U) - 1 - U", "True"),
    ("Sum(1/((k + U)*(k + U + 1)), (k, 0, oo))", "1/U", "Or(U > 0, Not(integer(U)))"),
    ("Sum(exp(-U*k), (k, 1, oo))", "1/(exp(U) - 1)", "U > 0"),
]
FINITE_SUMS = [
    "Sum(k, (k, M, N)) == (N - M + 1)*(N + M)/2", "Sum(U**k, (k, 0, N)) == (1 - U**(N + 1))/(1 - U)",
    "Sum(1/(k*(k + 1)), (k, M, N)) == 1/M - 1/(N + 1)", "Sum(binomial(N, k)*U**k*V**(N - k), (k, 0, N)) == (U + V)**N",
    "Sum(k*binomial(N, k)*U**k*(1 - U)**(N - k), (k, 0, N)) == N*U", "Sum(U, (k, M, N)) == U*(N - M + 1)",
    "Sum(log(k), (k, 1, N)) == loggamma(N + 1)", "Sum(k**2, (k, 1, N)) == N*(N + 1)*(2*N + 1)/6",
    "Sum(U**k, (k, M, N)) >= 0", "Sum((-1)**k, (k, 0, 2*N)) == 1", "Sum(k*U**(k - 1), (k, 0, 2)) == 1 + 2*U",
]  # fmt: skip
SLIPS = [
    (r" \+ ", " - "), (r" - ", " + "), (r"\b2\b", "3"), (r"\b1\b", "2"), (r"\b1\b", "(1 + 1e-9)"), ("<=", "<"),
    (">=", ">"), (" < ", " <= "), (" > ", " >= "), ("==", "<="), ("==", ">"), ("==", "!="), (r"\bx\b", "y"),
]  # fmt: skip


class Case(NamedTuple):
    family: str
    claim: str
    given: list[str]
    known: dict[str, str]


def symbols_in(*texts):
    return sorted(set(re.findall(rf"\b[{SYMBOLS}]\b", " ".join(texts))))


class Generator(Random):
    def term(self, depth, names="xxxya", functions=SMOOTH + ROUGH + SPECIAL):
        if depth <= 0:
            return self.choice(names) if self.random() < 0.75 else self.choice(NUMBERS)
        a, b = (self.term(depth - less, names, functions) for less in (1, self.choice([1, 2, 2])))
        kind = self.random()
        if kind < 0.45:
            return f"({a}{self.choice([' + ', ' - ', '*', '/'])}{b})"
        if kind < 0.6:
            return f"({a}**{self.choice(POWERS)})"
        if kind < 0.92 or "Abs" not in functions:
            return f"{self.choice(functions)}({a})"
        test = f"{self.choice(names)} {self.choice(RELATIONS)} {self.choice(NUMBERS)}"
        return self.choice([f"Max({a}, {b})", f"Min({a}, {b})", f"Piecewise(({a}, {test}), ({b}, True))"])

    def filled(self, *texts, depths=(0, 0, 1, 1, 2), names="xxya"):
        terms = {name: self.term(self.choice(depths), names) for name in "UVW"}
        terms |= {"M": self.choice(["0", "1", "(-2)", "3"]), "N": self.choice(["n", "n", "n", "(n - 1)", "3", "0"])}
        return [re.sub(r"\b[UVWMN]\b", lambda found: terms[found[0]], text) for text in texts]

    def slipped(self, text, chance=0.3):
        """With one token changed, perhaps."""
        places = [(found, new) for old, new in SLIPS for found in re.finditer(old, text)]
        if not places or self.random() > chance:
            return text
        found, new = self.choice(places)
        return text[: found.start()] + new + text[found.end() :]

    def by_sympy(self, change, text):
        """SymPy's answer, which may well ignore a domain."""
        names = {name: sympy.Symbol(name, real=True) for name in SYMBOLS}
        with suppress(Exception):
            answer = re.sub(r"\bE\b", "exp(1)", str(change(sympy.sympify(text, names), names["x"])))
            if set(re.findall(r"[A-Za-z]\w*|[&|]", answer)) <= {*SYMBOLS, *SMOOTH, *ROUGH, "pi", "Max", "Min"}:
                return answer
        return "0"

    def law(self):
        return self.slipped(*self.filled(self.choice(LAWS)))

    def bound(self):
        return self.slipped(*self.filled(self.choice(BOUNDS), depths=(0, 0, 0, 1)))

    def rewritten(self):
        term = self.term(self.choice([2, 3]), functions=SMOOTH + ROUGH)
        change = self.choice([
            lambda e, _: sympy.expand(e, force=True), lambda e, _: sympy.together(e), lambda e, _: e,
            lambda e, _: sympy.powsimp(e, force=True), lambda e, _: sympy.expand(e, trig=True, func=True),
        ])  # fmt: skip
        return self.slipped(f"{term} == {self.by_sympy(change, term)}", 0.15)

    def logic(self):
        a, b, c = (f"{self.term(self.choice([1, 2]))} {self.choice(RELATIONS)} {self.term(0)}" for _ in range(3))
        return self.choice([
            a, a, f"Or({a}, Not({a}))", f"Or({a}, {b}, {c})", f"Implies({a}, {b})", f"Implies(And({a}, {b}), {a})",
            f"Not(And({a}, {b}))", f"Equivalent(Not(Or({a}, {b})), And(Not({a}), Not({b})))",
        ])  # fmt: skip

    def derivative(self):
        term = self.term(self.choice([1, 2, 2]), "xxxxa", SMOOTH + ROUGH)
        if self.random() < 0.3:
            return f"Derivative({term}, x) {self.choice(RELATIONS[2:])} 0"
        return self.slipped(f"Derivative({term}, x) == {self.by_sympy(sympy.diff, term)}", 0.15)

    def limit(self):
        end = self.choice(["0", "0", "oo", "oo", "-oo", "1"])
        a, b = (self.term(self.choice([1, 2]), "ttttttta") for _ in range(2))
        body = self.choice([a, f"{a}/{b}", f"{a}*{b}", f"({a} - {b})/t", f"t*({a} - {b})", f"(1 + {a})**{b}"])
        limit, value = f"Limit({body}, t, {end})", self.choice(["0", "1", "oo"])
        try:
            value = Fraction(float(Oracle(50).value(limit, dict.fromkeys("an", Fraction(2))))).limit_denominator(100)
        except NoValue as missing:
            value = "-oo" if missing.sign < 0 else "oo" if missing.sign else value
        except (Unsure, OverflowError):
            pass
        return f"{limit} {'==' if 'oo' in str(value) else self.choice(['==', '==', '==', '>=', '<'])} {value}"

    def finite_sum(self):
        return self.slipped(*self.filled(self.choice(FINITE_SUMS), depths=(0, 0, 1)), 0.2)

    def definite(self):
        primitive = self.term(self.choice([1, 2]), "x", [*SMOOTH, "Abs", "tan"])
        low, high = self.sample(["0", "1", "2", "(-1)", "(1/2)", "y"], 2)
        body, start, end = (
            re.sub(r"\bx\b", new, text)
            for text, new in ((self.by_sympy(sympy.diff, primitive), "t"), (primitive, low), (primitive, high))
        )
        return f"Integral({body}, (t, {low}, {high})) == {self.slipped(f'{end} - {start}', 0.2)}"

    def estimate(self):
        """An integral or a series that has no closed form, beside a number that is very near its value."""
        low, high = self.sample(["0", "1", "2", "(-1)", "(1/2)", "3"], 2)
        integral = f"Integral({self.term(2, 't')}, (t, {low}, {high}))"
        series = f"Sum({self.term(2, 'k')}*{self.choice(['(1/3)', '(-1/4)'])}**k, (k, {self.choice('012')}, oo))"
        binder, near = re.sub(r"\b[an]\b", "2", self.choice([integral, series])), 1.0
        with suppress(NoValue, Unsure, OverflowError):
            near = float(Oracle(40).value(binder, {}))
        return f"{binder} {self.choice('<>')} {near * (1 + self.choice([1e-7, -1e-7])):.12g}"

    def assumptions(self, claim):
        names = symbols_in(claim)
        given = [self.choice(CONDITIONS).replace("#", name) for name in names if self.random() < 0.8]
        if names and self.random() < 0.15:
            given.append(f"{self.term(1, names)} {self.choice(RELATIONS)} {self.term(0, names)}")
        return given

    def case(self):
        weights = {"law": 26, "bound": 17, "rewritten": 11, "logic": 13, "derivative": 9, "limit": 9}
        weights |= {"finite_sum": 4, "definite": 3, "closed": 8, "estimate": 4}
        (family,) = self.choices(list(weights), list(weights.values()))
        if family != "closed":
            claim = getattr(self, family)()
            whole = ["integer(n)"] * (family == "finite_sum" and "n" in symbols_in(claim))
            return Case(family, claim, self.assumptions(claim) + whole, {})
        binder, value, condition, *others, total = self.filled(*self.choice(CLOSED), "U*V", depths=(0, 0, 0, 1))
        claim = binder + self.slipped(f" == {value}")
        given = self.assumptions(claim) if self.random() < 0.5 else [self.slipped(condition)]
        known = {binder: f"Piecewise({', '.join([f'({value}, {condition})', *others])})"}
        return Case(family, claim, [*given, f"{total} == {total}"], known)  # U and V have values


def points_for(case, random):
    """Sample points that meet the assumptions, the awkward ones among them."""
    names, found = symbols_in(case.claim, *case.given), []
    for _ in range(120 if names else 1):
        point = {
            name: random.choice(SAMPLES) if random.random() < 0.7 else Fraction(random.randint(-400, 400), 97)
            for name in names
        }
        if point not in found and surely(case, lambda oracle, point=point: admits(oracle, case, point)):
            found.append(point)
        if len(found) == (3 if case.family == "definite" else 20):
            break
    return found


def admits(oracle, case, point):
    return all(oracle.truth(condition, point) is True for condition in case.given)


def surely(case, test, precisions=(40,)):
    try:
        return all(test(Oracle(digits, case.known)) for digits in precisions)
    except Unsure:
        return False


def verdict_and_fault(case, random, seconds):
    """A fault counts only if the oracle sees it at each of three precisions."""

    def confirmed(test):
        return surely(case, test, (40, 160, 700))

    try:
        found = judge(goal_of(case.claim, case.given), seconds, 6)
    except InputError as error:
        if "contradictory" not in str(error):
            return "error", str(error)
        met = [p for p in points_for(case, random) if confirmed(lambda oracle, p=p: admits(oracle, case, p))]
        return "contradictory", met and f"the assumptions hold at {met[0]}"
    if found.verdict == "proved":
        for point in points_for(case, random):
            if confirmed(lambda o, p=point: admits(o, case, p) and o.truth(case.claim, p) is not True):
                return "proved", f"it fails at {point}"
    if found.verdict == "refuted":

        def witness(oracle):
            return {name: oracle.value(str(value), {}) for name, value in found.witness.items()}

        def misprinted(oracle, term, printed):
            value = real(oracle.value(str(term), witness(oracle)))
            with mp.workdps(30):
                return abs(value - mp.mpf(printed)) > 1e-5 * abs(value)

        if confirmed(lambda o: not admits(o, case, witness(o)) or o.truth(case.claim, witness(o)) is True):
            return "refuted", f"{found.witness} is no counterexample"
        for side in found.sides:
            if confirmed(lambda oracle, side=side: misprinted(oracle, *side)):
                return "refuted", f"{side.term} is not {side.value} at {found.witness}"
    return found.verdict, ""


def main(count, seed, seconds=0.25, generator=Generator):
    """Prints each fault, then the counts. The claims are named SEED.NUMBER, and each depends on its name alone."""
    counts = Counter()
    for number in range(count):
        random = generator(f"{seed}.{number}")
        case = random.case()
        try:
            verdict, fault = verdict_and_fault(case, random, seconds)
        except Exception:
            verdict, fault = "crash", traceback.format_exc(-3)
        counts.update([verdict] + ["faults"] * bool(fault))
        if fault:
            print(f"{seed}.{number} {verdict}: {' | '.join([case.claim, *case.given])}\n    {fault}", flush=True)
    print(json.dumps(counts))
    return bool(counts["faults"])


def run_survey(trial):
    """As a script of COUNT and SEED. `trial` takes a Generator, and gives (claim, given, verdict, fault)."""
    faults, counts = [], Counter()
    for number in range(int(sys.argv[1])):
        seed = f"{int(sys.argv[2])}.{number}"
        claim, given, verdict, fault = trial(Generator(seed))
        counts[verdict] += 1
        if fault:
            faults.append(f"{seed} {verdict}: {' | '.join([claim, *given])}\n    {fault}")
    print(*faults, json.dumps(counts), sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), int(sys.argv[2]), *map(float, sys.argv[3:])))
