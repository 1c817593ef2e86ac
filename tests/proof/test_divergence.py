"""What diverges is read in the extended reals, and an indeterminate form is undefined."""

import pytest

from pointnull_sym import Derivation, InputError, Undecided, Undefined, derive, evaluate, prove
from pointnull_sym.certificates.wording import as_proved
from pointnull_sym.formula.reader import read
from pointnull_sym.kernel.proofs import Goal

HARMONIC, ROOTS = "Sum(1/k, (k, 1, oo))", "Sum(1/sqrt(k), (k, 1, oo))"
CASES = [
    (f"{ROOTS} >= {HARMONIC}", [], "proved"),
    (f"{ROOTS} > {HARMONIC}", [], "refuted"),
    (f"2*{HARMONIC} == oo", [], "proved"),
    (f"-2*{HARMONIC} == oo", [], "refuted"),
    (f"exp(-{HARMONIC}) == 0", [], "proved"),
    (f"{HARMONIC} - {HARMONIC} == 0", [], "refuted"),
    (f"0*{HARMONIC} == 0", [], "refuted"),
    (f"{HARMONIC}/{HARMONIC} == 1", [], "refuted"),
    (f"2*{HARMONIC} != oo", [], "refuted"),
    ("Limit(-n, n, oo)**3 < 0", [], "proved"),
    ("Limit(-n, n, oo)**2 < 0", [], "refuted"),
    ("Integral(1/x**2, (x, -1, 1)) > 0", [], "proved"),
    ("Integral(1/x, (x, -1, 1)) > 0", [], "refuted"),
    ("Sup(x, (x, 0, oo)) > 5", [], "proved"),
    ("Inf(log(x), (x, 0, 1)) == -oo", [], "proved"),
    ("E(1/X) >= 1/E(X)", ["X ~ Exponential(1)"], "proved"),
    ("E(X) == oo", ["X ~ Pareto(1, 1)"], "proved"),
    ("E(X) < oo", ["X ~ Pareto(1, 1)"], "refuted"),
    ("E(X) == oo", ["X ~ Pareto(1, 2)"], "refuted"),
    ("E(X) == a/(a - 1)", ["X ~ Pareto(1, a)"], "refuted"),
    ("Var(X) == oo", ["X ~ StudentT(2, 0, 1)"], "proved"),
    ("E(X) == oo", ["X ~ Cauchy(0, 1)"], "refuted"),
    ("E(X) >= 0", ["X ~ Cauchy(0, 1)"], "refuted"),
    ("E(log(X)) <= 1", ["X ~ Normal(0, 1)"], "refuted"),
]


@pytest.mark.parametrize(("claim", "given", "verdict"), CASES)
def test_verdict(claim, given, verdict):
    assert prove(claim, given, timeout=30).verdict == verdict


POWER = "Integral(t**a, (t, 0, 1))"
HEAVY, LIGHT = ["X ~ Uniform(0, 1)", "Y ~ Pareto(1, 1)"], ["X ~ Uniform(0, 1)", "Y ~ Pareto(1, 2)"]


@pytest.mark.parametrize(
    ("claim", "given", "wrong"),
    [
        ("E(X*E(Y)) == oo", HEAVY, "refuted"),
        ("E(X*E(Y)) != oo", HEAVY, "proved"),
        ("Not(E(X*E(Y)) >= oo)", HEAVY, "proved"),
        ("E(X/E(Y)) < oo", HEAVY, "refuted"),
        ("a > 0", ["E(X*E(Y)) != oo", *HEAVY], "refuted"),
        ("E(Var(Y | X)) == oo", ["X ~ Uniform(1, 2)", "Y | X ~ StudentT(2, X, 1)"], "refuted"),
        (f"Defined({POWER})", [f"E(X + {POWER}) == oo", "X ~ Pareto(1, 1)"], "proved"),
        (f"Defined({POWER})", [f"E(X + {POWER}) >= oo", "X ~ Pareto(1, 1)"], "proved"),
        (f"Defined({POWER})", [f"Piecewise(({POWER}, a < 5), (1, True)) <= oo"], "proved"),
        (f"Defined({POWER})", [f"0 < Piecewise(({POWER}, a < 5), (1, True)) <= oo", "a < 5"], "proved"),
        # The witness gives a value to the free k, and none to the bound one.
        ("Sum(Integral(x**(-k), (x, 0, 1)), (k, 1, 2)) > k", ["k == 0"], "refuted"),
        ("Product(Sum(1/j**k, (j, 1, oo)), (k, 1, 1)) > k", ["k > 2"], "refuted"),
    ],
)
def test_an_infinite_part_of_a_binder_is_not_taken_for_an_undefined_one(claim, given, wrong):
    assert prove(claim, given, timeout=10).verdict != wrong


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        ("E(X*E(Y)) != oo", LIGHT, "proved"),
        ("E(X*E(Y)) == oo", LIGHT, "refuted"),
        ("E((X - E(X))**2) < oo", ["X ~ Cauchy(0, 1)"], "refuted"),
    ],
)
def test_a_binder_with_no_infinite_part_is_compared_with_oo(claim, given, verdict):
    assert prove(claim, given, timeout=30).verdict == verdict


SWINGING = "Sum((-1)**k, (k, 1, oo))"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (f"{SWINGING} != oo", "proved"),
        (f"2*{SWINGING} != oo", "unknown"),
        (f"Not(2*{SWINGING} < oo)", "unknown"),
        (f"Implies(2*{SWINGING} == oo, 1 < 0)", "unknown"),
        (f"2*{SWINGING} < oo", "refuted"),
        (f"Not(2*{SWINGING} != oo)", "refuted"),
    ],
)
def test_the_denial_of_a_comparison_with_oo_is_not_refuted_for_want_of_a_value(claim, verdict):
    assert prove(claim, timeout=30).verdict == verdict


@pytest.mark.parametrize(
    "term",
    [
        "Piecewise((1, Integral(1/x, (x, 0, 1)) > 0), (0, True))",
        "1/Integral(1/x, (x, 0, 1))",
        f"exp(-{HARMONIC})",
        f"Integral(x/{HARMONIC}, (x, 0, 1))",
        f"Integral(exp(-x), (x, 0, {HARMONIC}))",
        "Min(1, Sup(1/x, (x, 0, 1)))",
        "Limit(n, n, oo)**(-1)",
    ],
)
def test_a_term_that_absorbs_an_infinite_part_is_not_called_undefined(term):
    with pytest.raises(Undecided, match="may be infinite"):
        evaluate(term, timeout=30)


@pytest.mark.parametrize(
    "term",
    [
        f"2*{HARMONIC}**2",
        f"{HARMONIC}/Integral(exp(x**2), (x, 0, 1))",
        "1/Integral(log(-x), (x, 0, 1))",
        "Sup(x, (x, 0, oo))",
    ],
)
def test_a_term_with_no_real_value_in_either_reading_is_undefined(term):
    with pytest.raises(Undefined) as raised:
        evaluate(term, timeout=30)
    assert raised.type is Undefined


def test_derive_does_not_call_the_inverse_of_an_infinite_sum_undefined():
    assert derive(f"1/{HARMONIC}").json()["verdict"] == "unknown"


def test_a_chain_that_reaches_oo_allows_for_it_in_each_link():
    proved = prove("a > 0", "0 < Limit(a*n, n, oo) <= oo", timeout=30)
    assert proved.verdict == "proved" and "finite" not in str(proved)
    assert prove("Limit(a*n, n, oo) < oo", "0 <= Limit(a*n, n, oo) <= oo", timeout=30).verdict != "proved"


def test_a_limit_along_the_integers_says_nothing_of_a_function_between_them():
    """Such as sin(pi*x)."""
    paper = Derivation("Limits")
    paper.function("f")
    paper.claim("real", "", "Limit(f(x), x, oo) == 0", given=["integer(n)", "Limit(f(n), n, oo) == 0"])
    paper.claim("whole", "", "Limit(f(n), n, oo) < 1", given=["integer(n)", "Limit(f(n), n, oo) == 0"])
    real, whole = (claim["verdict"] for claim in paper.check().json()["claims"])
    assert real != "proved" and whole == "proved"


OTHER = "Integral(t**b, (t, 0, 1))"


@pytest.mark.parametrize(
    ("claim", "given", "finite"),
    [
        (f"Defined({POWER})", [f"Piecewise(({POWER}, a < 5), (1, True)) > 0", "a < 5"], [POWER]),
        (f"Defined({POWER})", [f"{POWER} > 0", f"{POWER} > 1/2"], [POWER]),
        (f"Defined({POWER})", [f"{POWER} == {OTHER}"], [POWER, OTHER]),
        ("E(X) < oo", ["Random(X)", "E(X) > 0"], ["E(X)"]),
        ("E(X) < oo", ["X ~ Pareto(1, a)", "E(X) > 1"], ["E(X)"]),
        ("a**2 >= 0", [f"Integral(x/{POWER}, (x, 0, 1)) < oo", "a == 0"], []),
        (f"Defined({POWER})", [f"0 < {POWER} < 5"], []),
        (f"Defined({POWER})", [f"0 < {POWER} < oo"], []),
        (f"Defined({POWER})", [f"{POWER} == 1"], []),
        ("E(2*X) > 0", ["Random(X)", "E(X) > 0", "E(X) == m"], []),
        ("Var(X) >= 0", ["Random(X)", "0 < Var(X) < oo"], []),
        ("P(Not(A)) < 1", ["P(A) > 0"], []),
    ],
)
def test_a_result_lists_just_what_its_assumptions_take_to_be_finite(claim, given, finite):
    found = prove(claim, given, timeout=30).json()
    assert found["verdict"] == "proved" and found.get("taken_as_finite", []) == finite


@pytest.mark.parametrize(
    ("sides", "verdict"),
    [
        (f"{HARMONIC}*t, exp(-t)", "refuted"),
        ("t**2, Integral(t/s, (s, 0, 1))", "refuted"),
        ("Integral(t*s, (s, 0, 1)), t", "proved"),
        (f"t + 1/{HARMONIC}, t", "proved"),
    ],
)
def test_an_infinite_side_is_not_proportional_to_a_real_one(sides, verdict):
    assert prove(f"Proportional({sides}, t)", "t > 0", timeout=30).verdict == verdict


def test_the_cases_of_a_density_are_kept_where_an_infinite_part_reaches_them():
    """At a = -1 the rate is 0."""
    given = [f"0 < {POWER} <= oo", f"r == 1/{POWER}"]
    assert prove("pdf(Exponential(r), 1) == r*exp(-r)", given, timeout=5).verdict != "proved"


def test_the_infinite_end_of_a_law_is_not_taken_for_an_argument():
    claim, given = "E(Y) >= 0", ["X ~ Truncated(Normal(0, 1), 0, oo)", "Random(Y)", "Y >= X"]
    found = prove(claim, given, timeout=5)
    assert found.verdict == "proved" or found.lacks_example


SHIFTED = f"Integral(x + {POWER}, (x, 0, 1))"


@pytest.mark.parametrize(
    ("lemma", "assumed", "used"),
    [
        (f"Piecewise(({POWER}, a < 5), (1, True)) > 0", [], f"Defined({POWER})"),
        ("a > -1", [f"{SHIFTED} != oo"], f"Implies({SHIFTED} != oo, a > -1)"),
    ],
)
def test_a_true_lemma_with_an_infinite_part_is_not_taken_in_a_false_sense(lemma, assumed, used):
    paper = Derivation("Lemmas")
    paper.claim("use", "", used, given="a < 5", using=paper.cite("lemma", lemma, given=assumed, source="A book"))
    assert {claim["verdict"] for claim in paper.check().json()["claims"]} == {"unknown"}


@pytest.mark.parametrize("solver", ["ArgMax", "ArgMin", "Root"])
def test_a_solution_over_two_ranges_is_refused(solver):
    with pytest.raises(InputError, match="takes one range"):
        prove(f"{solver}(-(x - y*(1 - y))**2 - (y - 1/4)**2, (x, -1, 1), (y, 0, 1)) == 1/2")


def test_one_coordinate_of_a_joint_maximum_is_found_through_a_supremum():
    assert (
        prove("ArgMax(Sup(-(x - y)**2 - (y - 1)**2, (x, -oo, oo)), (y, -oo, oo)) == 1", timeout=30).verdict == "proved"
    )


def test_a_certificate_words_a_comparison_with_oo_even_inside_defined():
    claim = read(f"Defined(Piecewise((1, Integral(x*{HARMONIC}, (x, 0, 1)) != oo)))")
    assert f"x*Piecewise(({HARMONIC}, Defined({HARMONIC})))" in str(as_proved(Goal((), claim)).claim)


@pytest.mark.parametrize("claim", ["a < 0", "a*b > 0"])
def test_no_remedy_is_offered_that_holds_only_because_an_infinite_part_is_missed(claim):
    """The assumption is true at every a, so neither a > 0 nor a*b > 0 for a positive b follows."""
    found = prove(claim, f"Or(a > 0, Piecewise(({HARMONIC}, True)) == oo)", timeout=30)
    assert (found.verdict, found.repair, found.mended) == ("refuted", None, False)


def test_each_view_of_a_derivation_says_what_is_taken_to_be_finite():
    paper = Derivation("Notes")
    paper.function("f")
    area, other = "Integral(f(u), (u, 0, 1))", "Integral(f(u)**2, (u, 0, 1))"
    lemma = paper.cite("squares", f"{other} >= 0", source="A book")
    paper.claim("use", "", f"Defined({other})", using=lemma)
    paper.claim("own", "", f"Defined({area})", given=f"{area} > 0").have(f"2*{area} > 0")
    audit = paper.check(timeout=30)
    of_lemma, of_claim = f"The cited lemma takes {other} to be finite.", f"The assumptions take {area} to be finite."
    assert [claim.verdict for claim in audit.claims.values()] == ["conditional", "proved"]
    assert of_lemma in str(audit) and of_claim in str(audit)
    assert of_lemma in str(audit.only("use")) and of_claim in str(audit.only("own"))
    assert audit.latex().count("to be finite") == 2
    assert audit.json()["lemmas"] == [{"name": "squares", "source": "A book", "taken_as_finite": [other]}]


def test_a_derived_result_says_what_its_assumptions_take_to_be_finite():
    found = derive("Integral(x, (x, 0, a))", f"{POWER} > 0")
    assert found.json()["taken_as_finite"] == [POWER] and f"take {POWER} to be finite" in str(found)


def test_derive_accepts_an_assumption_that_a_term_is_infinite():
    assert str(derive("Integral(x, (x, 0, a))", f"2*{POWER} == oo").result) == "a**2/2"


def test_a_finite_variance_is_not_shown_by_its_cases():
    assumed = prove("E(X**2) >= E(X)**2", ["Random(X)", "Var(X) < oo"], timeout=30)
    claimed = prove("Var(X) < oo", "X ~ Cauchy(0, 1)", timeout=30)
    assert (assumed.verdict, claimed.verdict) == ("proved", "refuted")
    assert "== oo" not in f"{assumed}{claimed}" and "read in the extended reals" in str(claimed)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E(X) < E(X) + 1", ["E(X) <= oo"]),
        ("E(2*X) < E(2*X) + 1", ["X > 0", "0 < E(X) <= oo"]),
        ("Implies(E(X) == oo, E(X) < 0)", []),
        ("Implies(Not(Defined(E(X))), E(X) < 0)", []),
        ("And(E(X) < oo, E(X) < E(X) + 1)", []),
        ("E(X) > 0", ["E(X) == oo"]),
    ],
)
def test_a_mean_whose_existence_is_in_question_is_not_taken_to_exist(claim, given):
    found = prove(claim, ["Random(X)", *given], timeout=2)
    assert found.verdict == "unknown" and "taken to exist" not in str(found) and "contradict" not in str(found)


def test_a_premise_that_one_moment_is_finite_leaves_the_others_taken_to_exist():
    assert prove("Implies(Var(X) < oo, E(X + Y) == E(X) + E(Y))", "Random(X, Y)", timeout=30).verdict == "proved"
