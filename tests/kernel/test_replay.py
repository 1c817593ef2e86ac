"""A forged proof does not replay. Each guard of the replay stops some forgery, which would pass without it."""

from contextlib import suppress
from functools import partial

import pytest
from guards import OF_REPLAY, deleted, raised
from steps import WORK, formulas, goal

from pointnull_sym.formula.tree import TRUE
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Goal, Lemma, Proof, Refutation, Stuck, citing
from pointnull_sym.kernel.replay import Rejected, Replay, failure_at
from pointnull_sym.proof.tactics.strategy import new_search

# These only report a fault clearly, or keep formulas well formed. Nothing false would follow without them.
FOR_CLARITY = ("there is no such rule", "a premise is left over", "is not made of terms", "str(error)")


def forged(claim, rule, *hints, premises=()):
    return Proof(goal(claim), rule, formulas(hints), tuple(premises))


def proved(claim, *given):
    return new_search()(goal(claim, *given))


def by(rule, *hints, ready):
    return new_search().by((), rule, *formulas(hints), ready=ready)


def there_is(function, claim):
    """A true lemma, that some function has this property."""
    return citing(Lemma(claim, "", goal(claim), (function,)))


def combined(claim, *theorems, given=()):
    return new_search().algebra(formulas(given), formulas(claim), list(theorems))


def replay(proof):
    return Replay().proof(proof, proof.goal)


def refute(claim, witness, *, undefined=False, lemma=None):
    """With the best proof to be had of what the replay will ask."""
    asked, witness = goal(claim), formulas(witness)
    try:
        failure = failure_at(asked, witness, {}, undefined)
    except Stuck:
        failure = TRUE
    proof = citing(lemma) if lemma else new_search().prove((), failure)
    Replay().refutation(Refutation(asked, witness, {}, undefined, proof), asked)


def with_a_named_witness():
    differs = by(rules.example, "Exists(c, f(0) != c)", "f(0) + 1", ready=[])
    absurd = combined("1 > 2", there_is("f", "f(0) == c"), given=("f(0) != c",))
    return by(rules.obtain, "1 > 2", differs.claim, ready=[differs, absurd])


def through_another_function():
    equal = combined("g(0) == c", there_is("f", "f(0) == c"), there_is("g", "g(0) == f(0)"))
    return by(rules.for_all, "ForAll(c, g(0) == c)", ready=[equal])


# The problem that is reported, and a false result to which it is the only obstacle.
# fmt: off
FORGERIES = [
    ("another statement", lambda: Replay().proof(proved("1 < 2"), goal("1 > 2"))),
    ("another statement", lambda: Replay().proof(proved("x > 0", "x > 0"), goal("x > 0"))),
    ("no such rule", lambda: replay(forged("1 > 2", "anything", "1 > 2"))),
    ("do not fit", lambda: replay(forged(
        "Limit(1/x, x, oo) > 0", "limit_order", "Limit(1/x, x, oo)", "'>'", "0", "x > 0",
        premises=[proved("Defined(Limit(1/x, x, oo))"), proved("1/x_1 > 0", "x_1 > 0")]))),
    ("does not follow", lambda: replay(forged("1 > 2", "arithmetic", "1 > 2", WORK))),
    ("another conclusion", lambda: replay(forged("1 > 2", "arithmetic", "1 < 2", WORK))),
    ("no premise", lambda: replay(forged("1 > 2", "lemmas", "1 > 2", []))),
    ("no premise", lambda: replay(forged("x > 0", "lemmas", "x > 0", [], premises=[proved("1 < 2")]))),
    ("no premise", lambda: replay(forged("x > 0", "lemmas", "x > 0", [], premises=[proved("x > 0", "x > 0")]))),
    ("left over", lambda: replay(forged("1 < 2", "arithmetic", "1 < 2", WORK, premises=[proved("1 < 2")]))),
    ("specialised", lambda: replay(
        new_search().instance((), there_is("f", "f(0) == c"), formulas({"c": "c + 1"}), {}))),
    ("generalised", lambda: replay(by(rules.for_all, "ForAll(c, f(0) == c)", ready=[there_is("f", "f(0) == c")]))),
    ("generalised", lambda: replay(with_a_named_witness())),
    ("generalised", lambda: replay(through_another_function())),
    ("the same function", lambda: replay(combined("1 > 2", there_is("f", "f(0) == 0"), there_is("f", "f(0) == 1")))),
    ("in a circle", lambda: replay(combined("1 > 2", there_is("f", "f(0) > g(0)"), there_is("g", "g(0) > f(0)")))),
    ("cited lemma", lambda: refute("1 < 2", {}, lemma=Lemma("doubtful", "", goal("Not(1 < 2)")))),
    ("not made of terms", lambda: refute("Defined(x + 1)", {"x": "1 > 0"})),
    ("diverges", lambda: refute("2*Limit(x, x, oo) == oo", {}, undefined=True)),
]
# fmt: on


def rejection(forgery):
    with pytest.raises(Rejected) as caught:
        forgery()
    return caught.value


@pytest.mark.parametrize(("problem", "forgery"), FORGERIES, ids=[problem for problem, _ in FORGERIES])
def test_a_forgery_is_rejected(problem, forgery):
    assert problem in str(rejection(forgery))


@pytest.mark.parametrize("guard", OF_REPLAY, ids=lambda guard: f"{guard.function}: {guard.text}"[:80])
def test_each_guard_stops_a_forgery_that_would_pass_without_it(guard):
    stopped = [forgery for _, forgery in FORGERIES if guard in raised(rejection(forgery))]
    assert stopped, f"no forgery makes this fire: {guard}"
    if not any(problem in guard.text for problem in FOR_CLARITY):
        assert any(map(partial(passes_without, guard), stopped)), f"no forgery needs this: {guard}"


def passes_without(guard, forgery):
    with deleted(guard), suppress(Rejected, Stuck):
        forgery()
        return True
    return False


def test_a_cited_lemma_travels_with_what_uses_it():
    first, second = there_is("f", "f(0) == c"), there_is("g", "g(0) == f(0)")
    assert {lemma.goal for lemma in replay(combined("g(0) >= c", first, second))} == {first.goal, second.goal}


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
        ("Not(Limit(x, x, oo) != oo)", [], {}, {}),
        ("Not(Defined(f(Limit(x, x, oo)) == oo))", [], {}, {"f": (("'u'",), "u")}),
    ],
)
@pytest.mark.parametrize("undefined", [False, True])
def test_a_bad_witness_refutes_nothing(claim, given, witness, functions, undefined):
    with pytest.raises(Stuck):
        new_search()(Goal((), failure_at(goal(claim, *given), formulas(witness), formulas(functions), undefined)))
