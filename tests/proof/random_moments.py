"""Random claims about moments, events, independence and conditioning, held against finite laws listed in full.

Run as `python random_moments.py COUNT SEED`. Each claim is a law of probability, which may lack its assumptions or
have a slip. A proof must hold for random laws, and the law that a refutation shows must be a counterexample.
"""

import re
from fractions import Fraction
from itertools import product

from oracle_moments import NullCondition, independent, value, with_binomial
from random_claims import run_survey

from pointnull_sym.errors import InputError
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.proof.decide import judge

# F and G are random quantities, and H and K are events.
OF_VARIABLES = [
    "E(a*F + G) == a*E(F) + E(G)", "E(F*G) == E(F)*E(G)", "Var(F + G) == Var(F) + Var(G)",
    "Var(F - G) == Var(F) + Var(G) - 2*Cov(F, G)", "Cov(a*F + 1, G) == a*Cov(G, F)", "Cov(F, G)**2 <= Var(F)*Var(G)",
    "E((F - a)**2) >= Var(F)", "E(F**2) > 0", "Abs(E(F)) <= E(Abs(F))", "E(Max(F, G)) >= Max(E(F), E(G))",
    "a*P(F >= a) <= E(F)", "a**2*P(Abs(F - E(F)) >= a) <= Var(F)", "P(F < a) + P(F > a) == 1", "E(F)*E(1/F) >= 1",
    "E(E(F | Y)) == E(F)", "E(Y*E(F | Y)) == E(Y*F)", "E(E(F | X)*G) == E(F*G)", "Var(E(F | Y)) <= Var(F)",
    "Var(F) == E(Var(F | X)) + Var(E(F | X))", "E(Cov(F, G | Y)) == 0", "E(P(H | Y)) == P(H)", "E(F | H) == E(F)",
    "E(F) == E(F | H)*P(H) + E(F | Not(H))*P(Not(H))", "E(F | F > a) > a", "Var(F | H) <= Var(F)",
    "E(X*G | X == 1) == E(G | X == 1)", "E(F | X + Y == 1) == E(G | X + Y == 1)",
]  # fmt: skip
OF_EVENTS = [
    "P(And(H, K)) == P(H)*P(K)", "P(Or(H, K)) == P(H) + P(K) - P(And(H, K))", "P(And(H, K)) >= P(H) + P(K) - 1",
    "P(H | K)*P(K) == P(K | H)*P(H)", "P(H | K) == P(H)", "P(H | K) + P(Not(H) | K) == 1", "P(H | K) >= P(And(H, K))",
    "P(H) == P(H | K)*P(K) + P(H | Not(K))*(1 - P(K))", "P(Or(H, K)) <= P(H) + P(K)", "P(H | H, K) == 1",
]  # fmt: skip
OF_SAMPLES = [
    "E(S) == n*E(x[1])", "Var(S) == n*Var(x[1])", "Var(S) == Sum(Var(x[i]), (i, 1, n))", "Cov(x[1], S) == Var(x[1])",
    "E(S**2) >= E(S)**2", "E(x[1]*x[2]) == E(x[1])*E(x[2])", "E(x[1]*x[n]) == E(x[1])*E(x[n])",
    "E(Sum(x[i]**2, (i, 1, n)) - S**2/n) == (n - 1)*Var(x[1])", "P(S == 0) == P(x[1] == 0)**n",
    "n*E(x[1] | S == 1) == 1",
]  # fmt: skip
QUANTITIES = ["X", "X", "Y", "Y", "(X + Y)", "(X*Y)", "(X**2)", "Abs(Y)", "(X - a)", "(1 + Y**2)"]
RELATIONS = ["X > 0", "X <= a", "Y >= 1", "Y == 0", "X < Y", "X != 1", "Y > a"]
EVENTS = ["A", "A", "B", "B", "Not(A)", "And(A, B)", "Or(A, B)"]
# Each binomial variable has its name, its number of trials and its chance, after those that they depend on.
NAMED = [
    [("X", "2", "p"), ("Y", "1", "1/3")],
    [("X", "2", "p"), ("Y", "X", "1/2")],
    [("Y", "1", "p"), ("X", "2", "(1 + Y)/4")],
    [("X", "n", "p"), ("Y", "2", "p")],
]
SAMPLES = [[("x[i]", "1", "p")], [("x[i]", "2", "1/3")], [("Y", "1", "p"), ("x[i]", "1", "(1 + Y)/4")]]
VALUES = [Fraction(each) for each in ("0", "0", "1", "1", "-1", "2", "1/2", "-3")]
LARGEST = 4  # index of a sample


def random_claim(random):
    """With its assumptions, and the binomial variables that they name."""
    kind = random.choice(["any", "any", "any", "named", "named", "events", "sample", "named sample"])
    claims = OF_EVENTS if kind == "events" else OF_SAMPLES if "sample" in kind else OF_VARIABLES + OF_EVENTS
    parts = {name: random.choice(QUANTITIES) for name in "FG"} | {"S": "Sum(x[j], (j, 1, n))"}
    parts |= {name: random.choice(EVENTS if kind == "events" else RELATIONS) for name in "HK"}
    claim = random.slipped(re.sub(r"\b[FGHKS]\b", lambda found: parts[found[0]], random.choice(claims)))
    named = random.choice({"named": NAMED, "named sample": SAMPLES}.get(kind, [[]]))
    given = [f"{name} ~ Binomial({trials}, {chance})" for name, trials, chance in named]
    options = {
        "any": [["Random(X, Y)", "Independent(X, Y)"], ["", "", "X > 0", "X >= 0", "E(X) == 0", "Cov(X, Y) == 0"]],
        "events": [["", "Independent(A, B)", "P(B) > 0", "P(A) == 1/2"]],
        "sample": [["Independent(x[i])", "Independent(x[i])", "Random(x[i])"], ["", "E(x[i]) == a"]],
    }.get(kind, [["0 < p < 1", "0 < p < 1", "0 <= p <= 1"]])
    given += [random.choice(each) for each in options]
    if re.search(r"\bn\b", " ".join([claim, *given])):
        given += ["integer(n)", random.choice(["n >= 1", "n >= 2"])]
    if re.search(r"\ba\b", claim):
        given.append(random.choice(["", "a > 0"]))
    return claim, [each for each in given if each], named


def random_table(random, names):
    """Of events it has every combination, some of them impossible."""
    if names[0] in "AB":
        rows = [dict(zip(names, each, strict=True)) for each in product((True, False), repeat=len(names))]
    else:
        rows = [{name: random.choice(VALUES) for name in names} for _ in range(random.choice((1, 2, 2, 3)))]
    weights = [1, *(random.choice((0, 1, 1, 1, 3)) for _ in rows[1:])]
    return [(Fraction(weight, sum(weights)), row) for weight, row in zip(weights, rows, strict=True)]


def random_space(random, claim, given):
    entries = [f"x[{at}]" for at in range(LARGEST + 1)]
    names = entries if "x[" in claim else ["X", "Y"] if any("(X, Y)" in each for each in given) else ["A", "B"]
    if any(each.startswith("Independent") for each in given):
        return independent(*(random_table(random, [name]) for name in names))
    return random_table(random, names)


def named_space(named, constants):
    space = [(Fraction(1), {})]
    for name, trials, chance in named:
        for each in [name.replace("i", str(at)) for at in range(LARGEST + 1)] if "[" in name else [name]:
            space = space and with_binomial(space, each, trials, chance, constants)
    return space


def shown_space(laws):
    """From the tables of a refutation. An entry x[i] stands for each that is not listed by itself."""
    listed, tables = {name for law in laws for name in law["variables"]}, []

    def names(variable):
        entries = (variable.replace("[i]", f"[{at}]") for at in range(LARGEST + 1))
        return [each for each in entries if each not in listed] if "[i]" in variable else [variable]

    def table(law, columns):
        rows = []
        for row in law["rows"]:
            values = [each == "True" if each in ("True", "False") else value(each, [], {}) for each in row["values"]]
            outcome = {name: x for own, x in zip(columns, values, strict=True) for name in own}
            rows.append((value(row["probability"], [], {}), outcome))
        return rows

    for law in laws:
        columns = list(map(names, law["variables"]))
        apart = [[[name]] for name in columns[0]] if law["independent_entries"] else [columns]
        tables += [table(law, each) for each in apart]
    return independent(*tables)


def meets(given, space, constants):
    """An assumption holds at every outcome and every index."""
    plain = [each for each in given if not re.search("~|Random|Independent", each)]
    outcomes = [outcome for p, outcome in space if p]
    return all(
        value(each, space, constants | outcome | {"i": Fraction(at)})
        for each in plain
        for outcome in (outcomes if each[0] == "X" else [{}])
        for at in (range(LARGEST + 1) if "[i]" in each else [0])
    )


def holds(claim, space, constants, is_strict):
    """None where the claim assumes more: unless it `is_strict`, that what it is conditional on is possible."""
    try:
        return value(claim, space, constants)
    except NullCondition:
        return False if is_strict else None
    except ZeroDivisionError:  # under any law, also that its moments exist
        return None if "1/" in claim and not is_strict else False


def random_constants(random):
    chance = Fraction(random.choice((0, 1, 1, 2, 3, 4)), 4)
    return {"a": random.choice(VALUES), "p": chance, "n": Fraction(random.randint(1, LARGEST - 1))}


def verdict_and_fault(claim, given, named, random, seconds):
    try:
        found = judge(goal_of(claim, given), seconds, 6)
    except InputError:
        return "refused", ""
    try:
        for _ in range(25 if found.verdict == "proved" else 0):
            constants = random_constants(random)
            space = named_space(named, constants) if named else random_space(random, claim, given)
            # A model says what follows from a value of its variable, even from one of probability 0.
            is_strict = named and not re.search(r"\| [XY] == ", claim)
            if space and meets(given, space, constants) and holds(claim, space, constants, is_strict) is False:
                return "proved", f"it fails at {constants} under {space}"
        if found.verdict == "refuted":
            constants = random_constants(random) | {name: value(str(x), [], {}) for name, x in found.witness.items()}
            space = named_space(named, constants) if named else shown_space(found.json()["laws"])
            if not meets(given, space, constants) or holds(claim, space, constants, named) is not False:
                return "refuted", f"this is no counterexample: {found}"
    except (KeyError, AttributeError):  # a slip made a name that the oracle lacks, or the witness is not rational
        return "unchecked", ""
    return found.verdict, ""


def trial(random, seconds=0.5):
    claim, given, named = random_claim(random)
    return claim, given, *verdict_and_fault(claim, given, named, random, seconds)


if __name__ == "__main__":
    run_survey(trial)
