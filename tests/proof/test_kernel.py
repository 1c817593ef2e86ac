"""Theorems cannot be forged, and no hint, however bad, gets a false one out of a rule."""

import dataclasses

import pytest

from pointnull_sym.formula.reader import read
from pointnull_sym.kernel import analysis, logic
from pointnull_sym.kernel.theorem import Goal, Lemma, Refutation, Stuck, Theorem, cite, infer, refute, rule
from pointnull_sym.proof.tactics.search import Search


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
    return Search(60).by(formulas(given), by, *formulas(hints))


def test_only_the_kernel_makes_theorems_and_refutations():
    true, false = apply(logic.arithmetic, "1 < 2", 100), goal("1 > 2")
    with pytest.raises(TypeError, match="only the kernel"):
        Theorem(false, "arithmetic", (), frozenset(), object())
    with pytest.raises(TypeError, match="only the kernel"):
        Refutation(true.goal, {}, {}, False, None)
    with pytest.raises((TypeError, ValueError)):
        dataclasses.replace(true, goal=false)
    with pytest.raises(dataclasses.FrozenInstanceError):
        true.goal = false


def test_rules_cannot_be_added_from_outside():
    def anything(need, claim):
        return claim

    with pytest.raises(TypeError, match="live in the kernel"):
        rule(anything)
    with pytest.raises(TypeError, match="not a rule"):
        infer((), Search(1), anything, read("1 > 2"))


def test_a_premise_must_be_answered_with_that_theorem_under_those_assumptions():
    other = apply(logic.arithmetic, "1 < 2", 100)
    assuming_more = apply(logic.assumption, "x > 0", given=("x > 0",))
    for answer in (other, assuming_more, goal("x > 0"), None):
        with pytest.raises(Stuck, match="different theorem"):
            infer((), lambda _, answer=answer: answer, logic.lemmas, read("x > 0"), [])


def test_a_cited_lemma_travels_with_what_uses_it_and_refutes_nothing():
    lemma = Lemma("doubtful", "", goal("Not(1 < 2)"))
    assert infer((), lambda _: cite(lemma), logic.lemmas, lemma.goal.claim, []).rests_on == {lemma}
    with pytest.raises(Stuck, match="cited lemma"):
        refute(goal("1 < 2"), lambda _: cite(lemma), {}, {}, undefined=False)


def test_a_function_that_a_lemma_introduces_may_depend_on_its_symbols():
    constant = cite(Lemma("constant functions exist", "", goal("f(0) == c"), ("f",)))
    with pytest.raises(Stuck):
        infer((), Search(60), logic.instance, constant, {"c": read("1")}, {})
    with pytest.raises(Stuck):
        infer((), lambda _: constant, logic.for_all, formulas("ForAll(c, f(0) == c)"))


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
        refute(goal(claim, *given), Search(60), formulas(witness), formulas(functions), undefined=undefined)


OPEN, CLOSED = (False, False), (True, True)
# A rule, hints with which it works, and then like hints that would give a false theorem.
# fmt: off
HINTS = [
    (logic.arithmetic, ("x**2 >= 0", 500), ("x/x == 1", 500), ("0*log(x) == 0", 500), ("sqrt(x**2) == x", 500)),
    (logic.enclosure, ("pi > 3", 64), ("1 + exp(-1000) == 1", 64), ("Not(Integral(1/x, (x, 0, 1)) == oo)", 64)),
    (logic.boxes, ("pi > 3", {}, 9), ("x < 2", {"x": ("0", "1")}, 9), ("x < 2", {}, 9)),
    (logic.cases, ("Abs(x) >= 0", ["x > 0", "x <= 0"]), ("x != 0", ["x > 0", "x < 0"]),
     ("x != 0", ["1/x > 0", "Not(1/x > 0)"])),
    (logic.lemmas, ("x < x + 1", ["1 > 0"]), ("x > 0", ["x > 0"])),
    (logic.disjunction, ("Or(x == 0, 1/x != 0)", 1), ("Or(1/x > 0, x != 0)", 1)),
    (logic.implication, ("Implies(x > 1, x > 0)",), ("Implies(1/x > 0, x > 0)",)),
    (logic.for_all, ("ForAll(x, x**2 >= 0)",), ("ForAll(x, x == y)",)),
    (logic.example, ("Exists(x, x > y)", "y + 1"), ("Exists(x, Not(Defined(x)))", "1/0"),
     ("Exists(x, ForAll(y, x == y))", "y")),
    (logic.particular, ("ForAll(x, x == x)", "2"), ("ForAll(x, x == x)", "1/y"), ("ForAll(x, x < oo)", "oo")),
    (logic.obtain, ("1 > 0", "Exists(x, x > 0)"), ("x > 0", "Exists(x, x > 0)")),
    (logic.rewrite, ("x + x == 2*x", "x + x", "2*x"), ("x/x == 1", "x/x", "1"),
     ("Limit(x, x, oo) == Limit(x, x, oo)", "Limit(x, x, oo)", "oo")),
    (analysis.continuity, ("Continuous(Abs(x), x)",), ("Continuous(floor(x), x, at=1)",),
     ("Continuous(f(x), x)",), ("Continuous(Piecewise((1, x == 0), (0, True)), x, at=0)",)),
    (analysis.differentiate, ("Derivative(Abs(x), x, at=1)",), ("Derivative(Max(x, 0), x)",),
     ("Derivative(Piecewise((0, x == 0), (x, True)), x, at=0)",), ("Derivative(1, x, at=1/0)",),
     ("Derivative(Integral(x*t, (t, 0, x)), x)",), ("Derivative(Integral(sign(t), (t, -1, x)), x, at=0)",)),
    (analysis.difference_quotient, ("Derivative(Abs(x), x, at=0)", False), ("Derivative(Abs(x), x, at=0)", True),
     ("Derivative(x*Abs(x), x, at=0)", False)),
    (analysis.same_nearby, ("Limit(Abs(x), x, 0)", "x", "x > 0"), ("Limit(Abs(x)/x, x, 0)", "-1", "x < 0"),
     ("Derivative(Abs(x), x, at=0)", "x", "x >= 0"), ("Derivative(x, x, at=0)", "0", "x == 0")),
    (analysis.limit, ("Limit(sin(x)/x, x, 0)",), ("Limit(x/(x + c), x, 0)",), ("Limit(0*log(-x), x, oo)",)),
    (analysis.limit_order, ("Limit(1/x, x, oo)", "'>='", "0", "x > 0"), ("Limit(1/x, x, oo)", "'>'", "0", "x > 0"),
     ("Limit(1/x, x, oo)", "'>='", "1", "0 < x < 1"), ("Limit(1/x, x, oo)", "'>='", "1/x", "x > 0")),
    (analysis.mean_value, ("Sup(x, (x, 0, 1))", "'>'", CLOSED), ("Sup(x, (x, 1, 0))", "'>'", CLOSED),
     ("Sup(x, (x, 0, 0))", "'>'", CLOSED), ("Sup(-1/x, (x, -1, 1))", "'>'", CLOSED),
     ("Sup(x - floor(x), (x, 0, 1))", "'>'", CLOSED)),
    (analysis.antiderivative, ("Integral(1, (x, 1, 0))", "x", None), ("Integral(1/x**2, (x, -1, 1))", "-1/x", None),
     ("Integral(1, (x, 0, 2))", "x + Heaviside(x - 1)", OPEN), ("Integral(1, (x, 0, 1))", "x + sign(x)", CLOSED),
     ("Integral(cos(x), (x, 0, oo))", "sin(x)", OPEN), ("Integral(1/x**2, (x, 1, -1))", "-1/x", CLOSED)),
    (analysis.substitution, ("Integral(1, (x, 0, 1))", "Sup(u**2, (u, 0, 1))", True),
     ("Integral(1, (x, 0, 1))", "Sup(u**2, (u, 0, 2))", True), ("Integral(1, (x, 0, 1))", "Sup(u, (u, 0, 1))", False),
     ("Integral(1, (x, 1, -1))", "Sup(-1/u, (u, -1, 1))", True)),
    (analysis.linearity, ("Integral(2*x, (x, 0, 1))", [("2", "x")]), ("Integral(x, (x, 0, 1))", [("x", "1")]),
     ("Integral(0, (x, 0, 1))", [("1", "1/x"), ("-1", "1/x")]), ("Integral(x, (x, 1, 0))", [("1", "5")])),
    (analysis.split, ("Sum(k, (k, 0, 3))", "2"), ("Sum(k, (k, 0, 3))", "9"), ("Sum(k, (k, 0, 3))", "-2"),
     ("Integral(1/x, (x, -1, 1))", "0")),
    (analysis.reverse, ("Integral(x, (x, 1, 0))",), ("Sum(k, (k, 3, 0))",), ("Integral(1/x, (x, 1, 0))",)),
    (analysis.empty, ("Sum(k, (k, 1, 0))",), ("Sum(k, (k, 1, 1))",), ("Sum(k, (k, 1/2, 0))",)),
    (analysis.standard, ("'geometric series'", {"z": "1/2"}), ("'geometric series'", {"z": "2"}),
     ("'exponential series'", {"z": "1/y"})),
    (analysis.comparison, ("Integral(0, (x, 0, 1))", "Integral(x, (x, 0, 1))", True),
     ("Integral(0, (x, 1, 0))", "Integral(1, (x, 1, 0))", False),
     ("Integral(0, (x, 0, 0))", "Integral(1, (x, 0, 0))", True),
     ("Integral(0, (x, -1, 1))", "Integral(Piecewise((1, x == 0), (0, True)), (x, -1, 1))", True, "0")),
    (analysis.converges, ("Integral(1/x**2, (x, 1, oo))", (True, False)), ("Integral(1/x, (x, 1, oo))", CLOSED),
     ("Integral(1/x, (x, 0, 1))", CLOSED), ("Integral(1/(x*log(x)), (x, 2, oo))", OPEN),
     ("Sum(1/(k - 9)**2, (k, 1, oo))", (True, False)), ("Integral(1/x, (x, 1, -1))", None)),
    (analysis.part, ("Integral(1/x, (x, 1, 3))", "1", "2"), ("Integral(1/x, (x, 1, 3))", "-1", "2"),
     ("Integral(1/x, (x, 1, 3))", "1", "oo")),
    (analysis.diverges, ("Integral(1/x, (x, 0, 1))", "0", 1), ("Integral(1/x, (x, 1, 2))", "0", 1),
     ("Integral(1/x, (x, 1, 2))", "oo", 1), ("Integral(exp(1/x), (x, -1, 0))", "0", 1),
     ("Sum(1/(k - 1/2), (k, 0, 1))", "1/2", 1), ("Sum(sin(pi*k)**2, (k, 0, oo))", "oo", 1)),
    (analysis.unbounded, ("Sum(1/k, (k, 1, oo))", 1), ("Sum(1/k, (k, 1, oo))", -1), ("Sum(1/k**2, (k, 0, oo))", 1),
     ("Integral(x, (x, -oo, oo))", 1)),
    (analysis.missing_term, ("Sum(1/k, (k, 0, 1))", "0"), ("Sum(1/k, (k, 1, 2))", "0"), ("Sum(0**k, (k, 0, 1))", "0"),
     ("Sum(1/(k - 1/2), (k, 0, 1))", "1/2")),
    (analysis.terms, ("Sum(x**k, (k, 0, 2))", 3), ("Sum(k, (k, 0, 2))", 2), ("Sum((1/k)**k, (k, 0, 1))", 2)),
    (analysis.shift, ("Sum(k, (k, 1, 2))", "1"), ("Sum(2**-k, (k, 0, oo))", "1/2")),
    (analysis.telescope, ("Sum(1, (k, 1, 3))", "k"), ("Sum(1, (k, 5, 2))", "k"), ("Sum(1, (k, 1, oo))", "k"),
     ("Sum(1/(k*(k + 1)), (k, -3, 3))", "-1/k")),
    (analysis.upper_bound, ("Sup(x, (x, 0, 1))", "1"), ("Sup(x, (x, 0, 1))", "x"), ("Sup(x, (x, 1, 0))", "-5")),
    (analysis.bounded, ("Sup(x, (x, 0, 1))",), ("Sup(1/x, (x, -1, 1))",), ("Sup(1/x, (x, 0, 1))",)),
    (analysis.below_supremum, ("Sup(x, (x, 0, 1))", "1/2"), ("Sup(floor(x), (x, 0, 1))", "1")),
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
        (logic.for_all, ("ForAll(x, x == 1)",)),
        (logic.obtain, ("1 > 2", "Exists(x, x == 2)")),
        (logic.rewrite, ("Integral(x, (x, 0, 1)) == 1", "x", "1")),
        (logic.eliminate, ("Derivative(x, x) == 0", "x", "1")),
        (analysis.linearity, ("Integral(x, (x, 0, 1))", [("1", "1")])),
        (analysis.upper_bound, ("Sup(x, (x, 0, 2))", "1")),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_what_is_assumed_of_a_symbol_says_nothing_of_a_bound_one(by, hints):
    with pytest.raises(Stuck):
        apply(by, *hints, given=("x == 1",))
