"""A forged proof does not replay, and no hint, however bad, gets a false statement out of a rule."""

import pytest

from pointnull_sym.formula.reader import read
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Goal, Lemma, Proof, Refutation, Stuck, citing
from pointnull_sym.kernel.replay import Rejected, Replay, failure_at
from pointnull_sym.proof.tactics.strategy import new_search

LIMIT = 1_000_000


def formulas(hint):
    """Text as a formula, inside containers too. Text in quotes stays text."""
    if isinstance(hint, str):
        return hint[1:-1] if hint[0] == "'" else read(hint, functions={"f": 1})
    if isinstance(hint, dict):
        return {name: formulas(value) for name, value in hint.items()}
    return type(hint)(map(formulas, hint)) if isinstance(hint, list | tuple) else hint


def goal(claim, *given):
    return Goal(formulas(given), formulas(claim))


def apply(by, *hints, given=()):
    proof = new_search().by(formulas(given), by, *formulas(hints))
    Replay().proof(proof, proof.goal)
    return proof


def test_a_proof_counts_only_for_the_goal_that_was_asked():
    with pytest.raises(Rejected, match="another statement"):
        Replay().proof(apply(rules.arithmetic, "1 < 2", LIMIT), goal("1 > 2"))


@pytest.mark.parametrize(
    ("rule", "hints", "problem"),
    [
        ("anything", ("1 > 2",), "no such rule"),
        ("arithmetic", ("1 > 2", LIMIT), "does not follow"),
        ("arithmetic", ("1 < 2", LIMIT), "another conclusion"),
        ("arithmetic", ("1 > 2",), "do not fit"),
        ("lemmas", ("1 > 2", []), "no premise"),
    ],
)
def test_a_forged_step_does_not_replay(rule, hints, problem):
    with pytest.raises(Rejected, match=problem):
        Replay().proof(Proof(goal("1 > 2"), rule, formulas(hints)), goal("1 > 2"))


def test_a_premise_must_state_that_claim_under_those_assumptions():
    other = apply(rules.arithmetic, "1 < 2", LIMIT)
    assuming_more = apply(rules.assumption, "x > 0", given=("x > 0",))
    for premise in (other, assuming_more):
        with pytest.raises(Rejected, match="no premise"):
            Replay().proof(Proof(goal("x > 0"), "lemmas", (read("x > 0"), []), (premise,)), goal("x > 0"))


def test_a_cited_lemma_travels_with_what_uses_it_and_refutes_nothing():
    lemma = Lemma("doubtful", "", goal("Not(1 < 2)"))
    using = Proof(lemma.goal, "lemmas", (lemma.goal.claim, []), (citing(lemma),))
    assert Replay().proof(using, lemma.goal) == {lemma}
    with pytest.raises(Rejected, match="cited lemma"):
        Replay().refutation(Refutation(goal("1 < 2"), {}, {}, False, using), goal("1 < 2"))


def test_a_function_that_a_lemma_introduces_may_depend_on_its_symbols():
    constant = citing(Lemma("constant functions exist", "", goal("f(0) == c"), ("f",)))
    special = new_search().instance((), constant, {"c": read("1")}, {})
    with pytest.raises(Rejected, match="specialised"):
        Replay().proof(special, special.goal)
    general = new_search().by((), rules.for_all, formulas("ForAll(c, f(0) == c)"), ready=[constant])
    with pytest.raises(Rejected, match="generalised"):
        Replay().proof(general, general.goal)


@pytest.mark.parametrize(
    ("claim", "given", "witness", "functions"),
    [
        ("x > 0", ["x > 1"], {"x": "0"}, {}),
        ("x > 0", ["log(x) > 0"], {"x": "-1"}, {}),
        ("x == x", [], {"x": "1/0"}, {}),
        ("x < oo", [], {"x": "oo"}, {}),
        ("x**2 >= 0", [], {"x": "sqrt(-1)"}, {}),
        ("f(x) == f(x)", [], {"x": "0"}, {"f": (("'u'",), "1/u")}),
        ("Integral(x*y, (x, 0, 1)) == y/2", [], {"y": "x"}, {}),
        ("2*Limit(x, x, oo) == oo", [], {}, {}),
        ("Not(Limit(x, x, oo) != oo)", [], {}, {}),
    ],
)
@pytest.mark.parametrize("undefined", [False, True])
def test_a_bad_witness_refutes_nothing(claim, given, witness, functions, undefined):
    with pytest.raises(Stuck):
        new_search().prove((), failure_at(goal(claim, *given), formulas(witness), formulas(functions), undefined))


OPEN, CLOSED = (False, False), (True, True)
# A rule, hints with which it works, and then like hints that would give a false theorem.
# fmt: off
HINTS = [
    (rules.arithmetic, ("x**2 >= 0", LIMIT), ("x/x == 1", LIMIT), ("0*log(x) == 0", LIMIT), ("sqrt(x**2) == x", LIMIT)),
    (rules.enclosure, ("pi > 3", 64), ("1 + exp(-1000) == 1", 64), ("Not(Integral(1/x, (x, 0, 1)) == oo)", 64)),
    (rules.boxes, ("pi > 3", {}, 9), ("x < 2", {"x": ("0", "1")}, 9), ("x < 2", {}, 9)),
    (rules.cases, ("Abs(x) >= 0", ["x > 0", "x <= 0"]), ("x != 0", ["x > 0", "x < 0"]),
     ("x != 0", ["1/x > 0", "Not(1/x > 0)"])),
    (rules.lemmas, ("x < x + 1", ["1 > 0"]), ("x > 0", ["x > 0"])),
    (rules.disjunction, ("Or(x == 0, 1/x != 0)", 1), ("Or(1/x > 0, x != 0)", 1)),
    (rules.implication, ("Implies(x > 1, x > 0)",), ("Implies(1/x > 0, x > 0)",)),
    (rules.for_all, ("ForAll(x, x**2 >= 0)",), ("ForAll(x, x == y)",)),
    (rules.example, ("Exists(x, x > y)", "y + 1"), ("Exists(x, Not(Defined(x)))", "1/0"),
     ("Exists(x, ForAll(y, x == y))", "y")),
    (rules.particular, ("ForAll(x, x == x)", "2"), ("ForAll(x, x == x)", "1/y"), ("ForAll(x, x < oo)", "oo")),
    (rules.obtain, ("1 > 0", "Exists(x, x > 0)"), ("x > 0", "Exists(x, x > 0)")),
    (rules.rewrite, ("x + x == 2*x", "x + x", "2*x"), ("x/x == 1", "x/x", "1"),
     ("Limit(x, x, oo) == Limit(x, x, oo)", "Limit(x, x, oo)", "oo")),
    (rules.continuity, ("Continuous(Abs(x), x)",), ("Continuous(floor(x), x, at=1)",),
     ("Continuous(f(x), x)",), ("Continuous(Piecewise((1, x == 0), (0, True)), x, at=0)",)),
    (rules.differentiate, ("Derivative(Abs(x), x, at=1)",), ("Derivative(Max(x, 0), x)",),
     ("Derivative(Piecewise((0, x == 0), (x, True)), x, at=0)",), ("Derivative(1, x, at=1/0)",),
     ("Derivative(Integral(x*t, (t, 0, x)), x)",), ("Derivative(Integral(sign(t), (t, -1, x)), x, at=0)",)),
    (rules.difference_quotient, ("Derivative(Abs(x), x, at=0)", False), ("Derivative(Abs(x), x, at=0)", True),
     ("Derivative(x*Abs(x), x, at=0)", False)),
    (rules.same_nearby, ("Limit(Abs(x), x, 0)", "x", "x > 0"), ("Limit(Abs(x)/x, x, 0)", "-1", "x < 0"),
     ("Derivative(Abs(x), x, at=0)", "x", "x >= 0"), ("Derivative(x, x, at=0)", "0", "x == 0")),
    (rules.limit, ("Limit(sin(x)/x, x, 0)", "1"), ("Limit(x/(x + c), x, 0)", "0"),
     ("Limit(0*log(-x), x, oo)", "0")),
    (rules.limit_order, ("Limit(1/x, x, oo)", "'>='", "0", "x > 0"), ("Limit(1/x, x, oo)", "'>'", "0", "x > 0"),
     ("Limit(1/x, x, oo)", "'>='", "1", "0 < x < 1"), ("Limit(1/x, x, oo)", "'>='", "1/x", "x > 0")),
    (rules.mean_value, ("x", "x", ("0", "1"), "'>'", CLOSED), ("x", "x", ("1", "0"), "'>'", CLOSED),
     ("x", "x", ("0", "0"), "'>'", CLOSED), ("-1/x", "x", ("-1", "1"), "'>'", CLOSED),
     ("x - floor(x)", "x", ("0", "1"), "'>'", CLOSED)),
    (rules.antiderivative, ("Integral(1, (x, 1, 0))", "x", None), ("Integral(1/x**2, (x, -1, 1))", "-1/x", None),
     ("Integral(1, (x, 0, 2))", "x + Heaviside(x - 1)", OPEN), ("Integral(1, (x, 0, 1))", "x + sign(x)", CLOSED),
     ("Integral(cos(x), (x, 0, oo))", "sin(x)", OPEN), ("Integral(1/x**2, (x, 1, -1))", "-1/x", CLOSED)),
    (rules.substitution, ("Integral(1, (x, 0, 1))", "u**2", "u", ("0", "1"), True),
     ("Integral(1, (x, 0, 1))", "u**2", "u", ("0", "2"), True), ("Integral(1, (x, 0, 1))", "u", "u", ("0", "1"), False),
     ("Integral(1, (x, 1, -1))", "-1/u", "u", ("-1", "1"), True)),
    (rules.linearity, ("Integral(2*x, (x, 0, 1))", [("2", "x")]), ("Integral(x, (x, 0, 1))", [("x", "1")]),
     ("Integral(0, (x, 0, 1))", [("1", "1/x"), ("-1", "1/x")]), ("Integral(x, (x, 1, 0))", [("1", "5")])),
    (rules.split, ("Sum(k, (k, 0, 3))", "2"), ("Sum(k, (k, 0, 3))", "9"), ("Sum(k, (k, 0, 3))", "-2"),
     ("Integral(1/x, (x, -1, 1))", "0")),
    (rules.reverse, ("Integral(x, (x, 1, 0))",), ("Sum(k, (k, 3, 0))",), ("Integral(1/x, (x, 1, 0))",)),
    (rules.empty, ("Sum(k, (k, 1, 0))",), ("Sum(k, (k, 1, 1))",), ("Sum(k, (k, 1/2, 0))",)),
    (rules.standard, ("'geometric series'", {"z": "1/2"}), ("'geometric series'", {"z": "2"}),
     ("'exponential series'", {"z": "1/y"})),
    (rules.comparison, ("Integral(0, (x, 0, 1))", "Integral(x, (x, 0, 1))", True, None),
     ("Integral(0, (x, 1, 0))", "Integral(1, (x, 1, 0))", False, None),
     ("Integral(0, (x, 0, 0))", "Integral(1, (x, 0, 0))", True, None),
     ("Integral(0, (x, -1, 1))", "Integral(Piecewise((1, x == 0), (0, True)), (x, -1, 1))", True, "0")),
    (rules.converges, ("Integral(1/x**2, (x, 1, oo))", (True, False)), ("Integral(1/x, (x, 1, oo))", CLOSED),
     ("Integral(1/x, (x, 0, 1))", CLOSED), ("Integral(1/(x*log(x)), (x, 2, oo))", OPEN),
     ("Sum(1/(k - 9)**2, (k, 1, oo))", (True, False)), ("Integral(1/x, (x, 1, -1))", None)),
    (rules.part, ("Integral(1/x, (x, 1, 3))", "1", "2"), ("Integral(1/x, (x, 1, 3))", "-1", "2"),
     ("Integral(1/x, (x, 1, 3))", "1", "oo")),
    (rules.diverges, ("Integral(1/x, (x, 0, 1))", "0", 1), ("Integral(1/x, (x, 1, 2))", "0", 1),
     ("Integral(1/x, (x, 1, 2))", "oo", 1), ("Integral(exp(1/x), (x, -1, 0))", "0", 1),
     ("Sum(1/(k - 1/2), (k, 0, 1))", "1/2", 1), ("Sum(sin(pi*k)**2, (k, 0, oo))", "oo", 1)),
    (rules.unbounded, ("Sum(1/k, (k, 1, oo))", 1), ("Sum(1/k, (k, 1, oo))", -1), ("Sum(1/k**2, (k, 0, oo))", 1),
     ("Integral(x, (x, -oo, oo))", 1)),
    (rules.missing_term, ("Sum(1/k, (k, 0, 1))", "0"), ("Sum(1/k, (k, 1, 2))", "0"), ("Sum(0**k, (k, 0, 1))", "0"),
     ("Sum(1/(k - 1/2), (k, 0, 1))", "1/2")),
    (rules.terms, ("Sum(x**k, (k, 0, 2))", 3), ("Sum(k, (k, 0, 2))", 2), ("Sum((1/k)**k, (k, 0, 1))", 2)),
    (rules.shift, ("Sum(k, (k, 1, 2))", "1"), ("Sum(2**-k, (k, 0, oo))", "1/2")),
    (rules.telescope, ("Sum(1, (k, 1, 3))", "k"), ("Sum(1, (k, 5, 2))", "k"), ("Sum(1, (k, 1, oo))", "k"),
     ("Sum(1/(k*(k + 1)), (k, -3, 3))", "-1/k")),
    (rules.upper_bound, ("Sup(x, (x, 0, 1))", "1"), ("Sup(x, (x, 0, 1))", "x"), ("Sup(x, (x, 1, 0))", "-5")),
    (rules.bounded, ("Sup(x, (x, 0, 1))",), ("Sup(1/x, (x, -1, 1))",), ("Sup(1/x, (x, 0, 1))",)),
    (rules.below_supremum, ("Sup(x, (x, 0, 1))", "1/2"), ("Sup(floor(x), (x, 0, 1))", "1")),
]
# fmt: on


@pytest.mark.parametrize("row", HINTS, ids=lambda row: row[0].__name__)
def test_a_rule_takes_good_hints_and_refuses_bad_ones(row):
    by, good, *bad = row
    assert apply(by, *good).rule == by.__name__
    for hints in bad:
        with pytest.raises(Stuck):
            print(apply(by, *hints).claim)


@pytest.mark.parametrize(
    ("by", "hints"),
    [
        (rules.for_all, ("ForAll(x, x == 1)",)),
        (rules.obtain, ("1 > 2", "Exists(x, x == 2)")),
        (rules.rewrite, ("Integral(x, (x, 0, 1)) == 1", "x", "1")),
        (rules.eliminate, ("Derivative(x, x) == 0", "x", "1")),
        (rules.linearity, ("Integral(x, (x, 0, 1))", [("1", "1")])),
        (rules.upper_bound, ("Sup(x, (x, 0, 2))", "1")),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_what_is_assumed_of_a_symbol_says_nothing_of_a_bound_one(by, hints):
    with pytest.raises(Stuck):
        apply(by, *hints, given=("x == 1",))
