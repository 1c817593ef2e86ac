"""The translation of a model assumes what its author stated, no more and no less."""

import math

import pytest
import sympy

from pointnull_sym import Derivation, derive, evaluate, prove
from pointnull_sym.errors import InputError, Undecided

PRIOR = "theta ~ Normal(0, 1)"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        # N is 1 with weight 1/4 and 2 with weight 1/8.
        ("E(1/N | X == 1) == 5/6", ["N ~ Binomial(2, 1/2)", "X ~ Binomial(N, 1/2)"]),
        ("E(1/Z | X == 1) == 1", ["Z ~ Bernoulli(1/2)", "X ~ Bernoulli(Z/2)"]),
        # Given the sum, Y is uniform.
        ("E(log(Y) | X + Y == 1) == -1", ["X ~ Exponential(1)", "Y ~ Exponential(1)"]),
        ("E(sqrt(t - 2) | X == 2) > 0", ["t ~ Uniform(1, 3)", "X ~ Uniform(0, t)"]),
    ],
)
def test_an_outcome_of_weight_zero_does_not_count(claim, given):
    assert prove(claim, given).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Y | X == 1 ~ Normal(1, 1)", ["X ~ Bernoulli(p)", "Y ~ Normal(X, 1)"]),
        ("Y | X == 0 ~ Normal(0, 1)", ["X ~ Gamma(2, rate=1)", "Y ~ Normal(X, 1)"]),
        ("Var(Y) == 1/c**2", ["X ~ Normal(0, 1)", "Y == X/c"]),
        ("E(X) > 0", ["Random(X)", "Y == log(X)"]),
        ("Var(x[2]) == 2*v", ["Independent(x[i])", "Var(x[i]) == i*v", "1 <= i <= n"]),
        ("y[2] > 0", ["y[i] == x[i - 1]", "x[i] > 0", "i >= 1"]),
    ],
)
def test_a_true_claim_is_proved(claim, given):
    assert prove(claim, given).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E(Y | X) - E(Y) == X - 1/2", ["X ~ Bernoulli(1/2)", "Random(Y)", "E(Y | X) == X"]),
        ("Implies(Y == 1, Z > 0)", ["Z ~ Normal(0, 1)", "Y ~ Bernoulli(Piecewise((1, Z > 0), (0, True)))"]),
        ("E(x[2]) > 2", ["Independent(x[i])", "E(x[i]) > i", "1 <= i <= n"]),
        ("ForAll(c, E(X | X > c) >= c)", ["Random(X)"]),
    ],
)
def test_a_true_claim_is_not_refuted_outside_its_model(claim, given):
    assert prove(claim, given, timeout=2).verdict != "refuted"


def test_an_assumption_says_nothing_beyond_its_bound():
    assert prove("x[1] > d[1]", ["x[i] == x[i - 1] + d[i]", "x[i] > 0", "i >= 1"]).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("S[n + 1] == S[n] + x[n + 1]", ["S[n] == Sum(x[i], (i, 1, n))", "n >= 1"], "that one n"),
        ("Sum(x[k], (k, 1, n)) == n*(n + 1)/2", ["x[n] == n", "n >= 1"], "that one n"),
        ("E(x[1]) == 0", ["Random(x[i])", "S == Sum(x[i], (i, 1, n))", "E(x[n]) == 0"], "ends a sum"),
        ("E(X | mu == 0, mu == 1) == 1", ["X ~ Normal(mu, 1)"], "twice"),
    ],
)
def test_a_doubtful_statement_is_refused(claim, given, message):
    with pytest.raises(InputError, match=message):
        prove(claim, given)


@pytest.mark.parametrize(
    ("given", "variance"),
    [
        (["y[j] ~ Normal(theta, 2)", "1 <= i <= m", "1 <= j <= n"], "4/(4 + 4*m + n)"),
        (["y[i] ~ Normal(theta, 1)", "s == Sum(x[i], (i, 1, m))", "n == 2*m"], "1/(1 + 2*m)"),
    ],
)
def test_a_sample_has_the_size_that_is_stated(given, variance):
    found = derive("Var(theta | x, y)", [PRIOR, "x[i] ~ Normal(theta, 1)", *given])
    assert prove(f"{found.result} == {variance}", ["m >= 1", "n >= 1"]).verdict == "proved"


def test_an_observed_variable_with_any_law_may_tell_of_the_parameter():
    model = [PRIOR, "X ~ Normal(theta + M, 1)"]
    with pytest.raises(InputError, match="M may depend on theta"):
        derive("theta | X, M", [*model, "Random(M)"])
    assert str(derive("theta | X, M", [*model, "Independent(M, theta)"]).result) == "Normal((X - M)/2, 1/sqrt(2))"


def test_a_kernel_is_zero_where_the_data_rule_the_parameter_out():
    found = derive("theta | x", ["theta ~ Exponential(1)", "x[i] ~ Uniform(0, theta)"])
    assert str(found.kernel) == "Piecewise((theta**(-n)*exp(-theta), x[n] < theta), (0, True))"
    assert "where x[n] < theta" in str(found)


@pytest.mark.parametrize(
    ("term", "given", "invalid", "valid", "value"),
    [
        ("E(Y)", ["X ~ Bernoulli(1/2)", "Y ~ Poisson(1 + b*X)"], {"b": -5}, {"b": 2}, 2),
        ("E(Y)", ["U ~ Uniform(0, 1)", "Y ~ Bernoulli(c*U)"], {"c": 10}, {"c": "1/2"}, 0.25),
        ("E(y[1] + y[2])", ["r ~ Gamma(2, rate=1)", "y[i] ~ Poisson(t[i]*r)"], {"t": [1, -2]}, {"t": [1, 2]}, 6),
    ],
)
def test_a_result_has_no_value_where_a_random_parameter_is_invalid(term, given, invalid, valid, value):
    with pytest.raises((InputError, Undecided), match=r"no law was found|contradictory"):
        derive(term, given, invalid)
    assert float(derive(term, given, valid).value) == value


def test_a_truncated_density_is_positive_where_it_is_cut():
    mass = math.erf(math.log(2) / math.sqrt(2)) / 2
    expected = 1 / (math.sqrt(2 * math.pi) * mass)
    assert float(evaluate("pdf(Truncated(LogNormal(0, 1), 1, 2), 1)")) == pytest.approx(expected, rel=1e-5)
    assert float(evaluate("pdf(Truncated(LogNormal(0, 1), -1, 2), 0)")) == 0


@pytest.mark.parametrize(
    "given", [["X ~ Normal(0, 1)", "T == 2*X", "S == T + mu"], ["S ~ Normal(m, 1)", "m == 2*k", "k == mu + 1"]]
)
def test_a_definition_does_not_hide_a_parameter_behind_equations(given):
    paper = Derivation("Shifts")
    paper.define("r(mu)", "E(S)")
    with pytest.raises(InputError, match="is a parameter"):
        paper.claim("flat", "", "r(0) == r(1)", given=given)
        paper.check()


def test_a_line_does_not_narrow_a_claim_about_data():
    paper, w = Derivation("Weights"), sympy.IndexedBase("w", positive=True)
    paper.claim("sign", "", "w[1] > 0").have(sympy.Gt(w[1] + 1, 1, evaluate=False))
    assert paper.check().claims["sign"].verdict == "refuted"


def test_a_line_is_not_proved_by_a_condition_that_cannot_hold():
    paper = Derivation("Events")
    paper.claim("bound", "", "P(A) <= 1", given="P(B) == 0").have("P(A | B) == 7")
    assert paper.check().claims["bound"].steps[0].judgement.verdict == "unknown"


COINS = ["X ~ Bernoulli(1/2)", "Y ~ Bernoulli(1/2)", "W ~ Bernoulli(X)", "S == X + Y"]
SAMPLE = [PRIOR, "x[i] ~ Normal(theta, 1)"]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        # At c == 2 the law of Y is valid where X is 0, but not where it is 1.
        ("P(X == 1 | Y) <= 1", ["X ~ Bernoulli(1/2)", "Y ~ Bernoulli(c*X + 1/4)"]),
        # Given S == 1, each coin is as likely as the other to be the head.
        ("W | S ~ Bernoulli(S/2)", COINS),
        ("1 - X | S ~ Bernoulli(1 - S/2)", COINS),
        ("W | S == 1 ~ Bernoulli(S/2)", COINS),
        ("Y ~ Point(-X)", ["Random(X, Y)", "X + Y == 0"]),
    ],
)
def test_a_true_claim_is_not_refuted_by_fixing_what_its_author_left_random(claim, given):
    assert prove(claim, given, timeout=3).verdict != "refuted"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E(Y | X) - E(Y) == c*X - c/2", ["X ~ Bernoulli(1/2)", "Y ~ Bernoulli(c*X)"]),
        ("E(Y | X) == X", ["X ~ Poisson(1)", "Y ~ Poisson(X)"]),
        ("theta | x[1] == 2 ~ Gamma(1 + x[1], rate=2)", ["theta ~ Exponential(1)", "x[i] ~ Poisson(theta)"]),
        ("Y | X == mu, mu == 0 ~ Normal(X, 1)", ["X ~ Normal(mu, 1)", "Y ~ Normal(X, 1)"]),
        ("Y ~ Normal(X, 1)", ["X ~ Normal(0, 1)", "e ~ Normal(0, 1)", "Y == X + e"]),
        ("P(A | B) == P(A)", ["Independent(A, B)"]),
        ("E(X | A) == E(X)", ["Independent(X, A)"]),
        ("Cov(X, Y) == 0", ["Independent(L, M)", "X ~ Normal(L, 1)", "Y ~ Normal(M, 1)"]),
        ("E(y[7]) == b", ["y[j] ~ Normal(m[j], 1)", "m[i] == b", "6 <= i <= 10"]),
        ("E(y[2]) == b", ["y[j] ~ Normal(m[j], 1)", "m[i] == b", "1 <= i <= n"]),
        ("Cov(y[1], y[2]) == 0", ["y[i] ~ Poisson(t[i])", "t[i] > 0", "1 <= i <= n"]),
        ("Limit(Var(X/n), n, oo) == 0", ["X ~ Binomial(n, p)"]),
    ],
)
def test_a_claim_with_one_reading_is_proved(claim, given):
    assert prove(claim, given).verdict == "proved"


def test_a_condition_on_the_sum_of_a_sample_assumes_that_it_has_entries():
    model = ["Y ~ Normal(0, 1)", "x[i] ~ Normal(0, 1)"]
    found = prove("E(Y | Y + Sum(x[i], (i, 1, n)) == s) == s/(1 + n)", [*model, "n >= 0"])
    assert found.verdict == "proved"
    assert "It is taken to assume n >= 1." in str(found)
    with pytest.raises(InputError, match="contradictory"):
        prove("E(Y | Sum(x[i], (i, 1, n)) == 1) == 0", [*model, "n == 0"])


def test_an_event_stays_one_when_it_is_independent_of_another():
    assert prove("E(P(A | B)) == P(A)", "Independent(B, C)").verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("W ~ Bernoulli(S/2)", COINS, "what is held fixed"),
        ("W | X == Y ~ Bernoulli(X)", COINS, "do not fix"),
        # Y may be Z - X.
        ("Cov(Y, Z) == 0", ["Independent(X, Y)", "Z ~ Normal(X, 1)"], "Y may depend on Z"),
        ("P(Limit(X/n, n, oo) == p) == 1", ["X ~ Binomial(n, p)"], "law of X varies"),
        ("Limit(X/n, n, oo) == 0", ["X ~ Binomial(n, p)"], "law of X varies"),
        ("E(y[1]) == b", ["y[j] ~ Normal(m[j], 1)", "m[i] == b", "6 <= i <= 10"], "does not restrict"),
        ("E(y[1]) == b", ["y[j] == m[j] + e[j]", "e[j] ~ Normal(0, 1)", "m[i] == b", "i > 5"], "does not restrict"),
        ("E(y[1]) == 0", ["y[i] ~ Normal(m[i + 1], 1)", "m[i] == 0", "1 <= i <= 1"], "does not restrict"),
        ("E(x[7]) == 0", ["Independent(x[i])", "E(x[i]) == 0", "1 <= i <= n", "n == 5"], "does not restrict"),
        ("Var(theta | x) == 1/(1 + n)", [*SAMPLE, "n >= 1", "1 <= i <= 10"], "numbered from 1 to n"),
    ],
)
def test_a_claim_that_would_be_read_against_its_assumptions_is_refused(claim, given, message):
    with pytest.raises(InputError, match=message):
        prove(claim, given)


@pytest.mark.parametrize(
    ("subject", "given", "message"),
    [
        ("theta | x, M", ["Independent(M, theta)"], "M may depend on the data"),
        ("theta | x, W", ["Random(M)", "W ~ Normal(M, 1)"], "M may depend on theta"),
        ("theta | x", ["1 <= i <= 10"], "numbered from 1 to n"),
        ("theta | y", ["y[k, j] ~ Normal(theta, 1)", "1 <= k <= m", "1 <= j <= r[k]"], "numbered from 1 to"),
        ("theta | X == mu, mu == 0", ["X ~ Normal(theta + mu, 1)"], "itself given a value"),
        ("theta | x", ["Cov(x[1], x[2]) == 2"], "from the laws alone"),
    ],
)
def test_a_posterior_ignores_no_assumption(subject, given, message):
    with pytest.raises(InputError, match=message):
        derive(subject, [*SAMPLE, *given])


def test_a_name_in_the_term_is_not_taken_for_the_size_of_the_sample():
    model = ["theta ~ Beta(1, 1)", "x[i] ~ Binomial(n, theta)"]
    # Three successes in six trials leave the mean at 1/2.
    assert float(derive("E(N*theta | x)", model, {"x": [1, 2], "n": 3, "N": 10}).value) == 5


@pytest.mark.parametrize("given", [["x[i] > y[i]", "y[i] > 0"], ["ForAll(i, x[i] > 0)"]])
def test_data_must_meet_the_assumptions_that_reach_beyond_them(given):
    term, given = "Integral(exp(-x[1]*t), (t, 0, oo))", [*given, "x[1] != 0"]
    with pytest.raises((InputError, Undecided), match=r"contradictory|none were found"):
        derive(term, given, {"x": [-1, 2]})
    assert float(derive(term, given, {"x": [4, 2]}).value) == 0.25


def test_a_value_must_meet_what_is_assumed_of_data_that_are_not_given():
    with pytest.raises(InputError, match="contradictory"):
        derive("Integral(exp(-c*t), (t, 0, oo))", ["c > y[i]", "y[i] > 0", "y[1] != 0"], {"c": -1})
