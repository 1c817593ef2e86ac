"""A certificate replays as it was written, and one that is altered or damaged does not."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from pointnull_sym import Derivation, InputError, check, prove, verify
from pointnull_sym.certificates import format as stored
from pointnull_sym.certificates.notation import ExactWriter, Formulas, PlainWriter
from pointnull_sym.certificates.writing import certificate_of
from pointnull_sym.cli import main
from pointnull_sym.formula.tree import FALSE, PI, Formula, node, num, sym
from pointnull_sym.kernel.proofs import Goal, Refutation
from pointnull_sym.kernel.replay import RULES, failure_at
from pointnull_sym.proof.tactics.strategy import new_search

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    paper = Derivation("A paper")
    paper.claim("mills", "", "Phi(-x) < phi(x)/x", given="x > 0")
    paper.claim("slip", "", "exp(x) >= 2 + x")
    lemma = paper.cite("A theorem", "Sum(1/k**4, (k, 1, oo)) == pi**4/90", source="Euler")
    paper.claim("cites", "", "90*Sum(1/k**4, (k, 1, oo)) == pi**4", using=lemma)
    file = tmp_path_factory.mktemp("certificate") / "paper.json"
    check(paper, certificate=file)
    return file.read_text()


@pytest.fixture
def verified(tmp_path):
    def run(content):
        (tmp_path / "c.json").write_text(content if isinstance(content, str) else json.dumps(content))
        return verify(tmp_path / "c.json")

    return run


def test_it_establishes_what_was_checked(original, verified):
    result = verified(original)
    assert result.exit_code == 0
    assert [(c["id"], c["statement"], c["given"], c["verdict"], c["rests_on"]) for c in result.json()["claims"]] == [
        ("mills", "Phi(-x) < phi(x)/x", ["x > 0"], "proved", []),
        ("slip", "exp(x) >= 2 + x", [], "refuted", []),
        ("cites", "90*Sum(1/k**4, (k, 1, oo)) == pi**4", [], "conditional", ["A theorem"]),
    ]
    assert "pi**4/90" in str(result)


@pytest.mark.parametrize("name", ["a): 1 == 2", "a):: 1 == 2"])
def test_an_id_cannot_pass_for_the_statement(original, verified, name):
    content = json.loads(original)
    content["claims"][0]["id"] = name
    assert "Proved (a) 1 == 2): Phi(-x)" in str(verified(content))


def by_arithmetic(statement):
    """A certificate of one step."""
    return {
        "format": stored.NAME, "version": 1, "functions": [], "formulas": [statement],
        "steps": [{"claim": 0, "given": [], "rule": "arithmetic", "hints": [{"formula": 0}, 10**5], "premises": []}],
        "claims": [{"id": "c", "statement": statement, "given": [], "verdict": "proved", "rests_on": [], "proof": 0}],
    }  # fmt: skip


@pytest.mark.parametrize(
    ("term", "problem"),
    [
        ("quantile(Normal(0, 1), 2)", "quantile cannot stand"),
        ("pdf(Normal(0, -1), 0)", "pdf cannot stand"),
        ("P(X > 0 | 1 < 0)", "P cannot stand"),
        ("E(X)", "E cannot stand"),
        ("Proportional(x, y, x)", "Proportional cannot stand"),
        ("Normal(0, -1)", "only as the law"),
        ("Draw(X, w, Normal(0, 1), Normal(0, 1))", "only as the law"),
        ("`x[a]`(1)", "cannot end with"),
    ],
)
def test_notation_that_the_kernel_would_misread_is_refused(verified, term, problem):
    assert verified(by_arithmetic("Defined(Draw(X, w, Truncated(Normal(0, 1), 0, oo)))")).exit_code == 0
    with pytest.raises(InputError, match=problem):
        verified(by_arithmetic(f"Defined({term})"))


def test_a_parameter_of_a_law_keeps_its_meaning(verified):
    """Only a bare integral can be compared with oo where it has no value. So this standard deviation is -1."""
    sd = "Piecewise((1, Defined(Integral(1/x, (x, 0, 1))*1 == oo)), (-1, True))"
    assert verified(by_arithmetic(f"Defined(Draw(X, w, Normal(0, {sd})))")).claims[0].verdict == "unknown"


HARMONIC, INFINITE = "Integral(1/x, (x, 1, oo))", "Limit(n, n, oo)"
IF_FINITE = f"Piecewise(({INFINITE}, Defined({INFINITE})))"


def by_the_kernel(claim, given=(), *, witness=None, functions=None, undefined=False):
    """A certificate of a goal with no translation: a refutation if there is a witness, and otherwise a proof."""
    read, search = Formulas({"f"}).read, new_search()

    def refutation(goal, witness, undefined):
        values = {name: read(text) for name, text in witness.items()}
        bodies = {name: (("t",), read(text)) for name, text in (functions or {}).items()}
        return Refutation(
            goal, values, bodies, undefined, search.prove((), failure_at(goal, values, bodies, undefined))
        )

    goal = Goal(tuple(map(read, given)), read(claim))
    if witness is not None:
        certified = stored.Certified("c", goal, "refuted", (), refutation(goal, witness, undefined), None)
    else:
        example = refutation(Goal(goal.given, FALSE), {"a": "1"}, False) if given else None
        certified = stored.Certified("c", goal, "proved", (), search.prove(*goal), example)
    return certificate_of([certified]).decode()


@pytest.mark.parametrize(
    ("claim", "given", "evidence", "shown"),
    [
        (f"{HARMONIC} > 5", [], {"witness": {}, "undefined": True}, f"Refuted (c): Defined({HARMONIC} > 5)"),
        (f"Limit({INFINITE}, t, 0) > 5", [], {"witness": {}, "undefined": True}, "Refuted (c): Defined("),
        (f"Mean({INFINITE}*Draw(U, w, Uniform(0, 1)), w) != oo", [], {}, f"Proved (c): Mean({IF_FINITE}*Draw("),
        ("a > 0", [f"Or(a > 0, 2*{INFINITE} == oo)"], {}, f"given Or(a > 0, 2*{IF_FINITE} == oo)"),
        ("Limit(sin(pi*n), n, oo) == 0", ["integer(n)"], {"witness": {"n": "0"}, "undefined": True},
         "Defined(Limit(sin(pi*(1/n)), n, 0) == 0)"),
        ("Sum(1, (k, 1, n)) >= 0", [], {"witness": {"n": "1/2"}, "undefined": True},
         "ForAll(n, And(Or(integer(n), Not(integer(n))), Sum(1, (k, 1, n)) >= 0))"),
        ("x[2] > 0", ["x[i] > 0"], {"witness": {"i": "0"}, "functions": {"x[]": "1 - t"}},
         "ForAll(i, And(Or(integer(i), Not(integer(i))), Implies(x[i] > 0, x[2] > 0)))"),
    ],
)  # fmt: skip
def test_what_holds_only_in_the_kernels_reading_is_printed_so_that_it_is_true(verified, claim, given, evidence, shown):
    result = verified(by_the_kernel(claim, given, **evidence))
    assert result.exit_code == 0
    assert shown in str(result)


def test_a_cited_lemma_is_printed_with_all_that_was_taken_from_it(verified):
    content = by_arithmetic(f"{INFINITE} > 5")
    content["steps"][0] |= {"rule": "cited", "hints": ["L", "a book", [], {"formula": 0}]}
    content["claims"][0] |= {"verdict": "conditional", "rests_on": ["L"]}
    assert f"not checked: {IF_FINITE} > 5" in str(verified(content))


def test_a_certificate_of_version_1_verifies():
    """It must do so in every later release, so never write it anew. It uses each rule that version 1 began with."""
    result = verify(HERE / "version-1.json", timeout=60)
    assert (result.exit_code, result.failures) == (0, [])
    steps = json.loads((HERE / "version-1.json").read_text())["steps"]
    assert len({step["rule"] for step in steps} & RULES.keys()) == 82


@pytest.mark.parametrize(
    ("number", "change", "problem"),
    [
        (0, {"statement": "Phi(-x) > phi(x)/x"}, "another statement"),
        (0, {"given": []}, "another statement"),
        (0, {"given": ["x > 0", "x < 0"]}, "no example"),
        (0, {"example": None}, "no example"),
        (0, {"verdict": "refuted"}, "not as the certificate states"),
        (0, {"proof": 0}, "another statement"),
        (1, {"statement": "exp(x) >= 1 + x"}, "another statement"),
        (1, {"verdict": "proved"}, "not as the certificate states"),
        (2, {"verdict": "proved", "rests_on": []}, "not as the certificate states"),
    ],
)
def test_an_altered_claim_is_not_established(original, verified, number, change, problem):
    content = json.loads(original)
    content["claims"][number] |= change
    result = verified(content)
    assert (result.exit_code, result.claims[number].verdict) == (1, "unknown")
    assert problem in result.claims[number].failure


def test_an_example_must_meet_the_assumptions(original, verified):
    content = json.loads(original)
    content["claims"][0]["given"] = content["claims"][0]["example"]["given"] = ["x > 0", "x < 0"]
    assert verified(content).claims[0].verdict == "unknown"


def test_a_statement_altered_everywhere_fails_at_a_step(tmp_path, verified):
    prove("exp(x) >= 1 + x", certificate=tmp_path / "true.json")
    result = verified((tmp_path / "true.json").read_text().replace("1 + x", "2 + x"))
    assert result.exit_code == 1
    assert result.failures[0].startswith("step 0 (arithmetic) fails")


@pytest.mark.parametrize("change", [{"premises": []}, {"rule": "assumption"}, {"rule": "__import__"}, {"hints": [7]}])
def test_an_altered_step_is_named(original, verified, change):
    content = json.loads(original)
    step = next(each for each in content["steps"] if each["rule"] == "mean_value")
    step |= change
    result = verified(content)
    assert (result.exit_code, result.claims[0].verdict, result.claims[1].verdict) == (1, "unknown", "refuted")
    assert result.failures[0].startswith(f"step {step['step']} ")


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        (lambda c: json.dumps(c)[:-40], "not valid JSON"),
        (lambda c: "[" * 100_000, "not valid JSON"),
        (lambda c: [c], "does not say"),
        (lambda c: c | {"version": 2}, "has version 2"),
        (lambda c: c | {"claims": []}, "no claim"),
        (lambda c: c | {"steps": None}, '"steps" should be a list'),
        (lambda c: c | {"formulas": ["x +"]}, "in formula 0"),
        (lambda c: c | {"formulas": ["#0"]}, "no earlier formula 0"),
        (lambda c: c | {"formulas": ["`#0`"]}, "not a name"),
        (lambda c: c | {"formulas": ["Rational(1, 0)"]}, "denominator"),
        (lambda c: c | {"formulas": ["x", *(f"#{at} + #{at}" for at in range(99))]}, "past the limit"),
        (lambda c: c | {"formulas": ["x"] * len(c["formulas"])}, "where a statement is needed"),
        (lambda c: c | {"steps": [c["steps"][0] | {"premises": [0]}]}, "in step 0, there is no earlier step 0"),
        (lambda c: c | {"steps": [c["steps"][0] | {"claim": -1}]}, "no earlier formula -1"),
    ],
)
def test_a_damaged_file_is_refused(original, verified, damage, problem):
    with pytest.raises(InputError, match=problem):
        verified(damage(json.loads(original)))


def test_an_oversized_file_is_refused(verified):
    with pytest.raises(InputError, match="longer than the limit"):
        verified(" " * (stored.MAX_BYTES + 1))


def test_the_commands_and_their_exit_codes(tmp_path):
    batch, file = tmp_path / "claims.jsonl", str(tmp_path / "c.json")
    batch.write_text('{"id": "a", "claim": "x**2 >= 0"}\n{"id": "b", "claim": "x/x == 1"}\n')
    assert CliRunner().invoke(main, ["prove", "--batch", str(batch), "--certificate", file]).exit_code == 1
    done = CliRunner().invoke(main, ["verify", file, "--json"])
    assert done.exit_code == 0
    assert [(c["id"], c["verdict"]) for c in json.loads(done.stdout)["claims"]] == [("a", "proved"), ("b", "refuted")]
    assert CliRunner().invoke(main, ["verify", str(batch)]).exit_code == 2
    assert CliRunner().invoke(main, ["prove", "1 < 2", "--certificate", str(batch)]).exit_code == 2
    assert batch.read_text().startswith('{"id": "a"')


def test_verifying_needs_neither_sympy_nor_the_search(original, tmp_path):
    (tmp_path / "c.json").write_text(original)
    blocked = "import sys; sys.modules['sympy'] = sys.modules['pointnull_sym.proof'] = None"
    program = f"{blocked}; from pointnull_sym.cli import main; main(['verify', 'c.json'])"
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize("name", ["exp", "E", "Var", "P", "Pr", "\N{CYRILLIC SMALL LETTER IE}xp"])
def test_an_arbitrary_function_cannot_pass_for_a_known_one(name):
    assert PlainWriter().text(Formulas({name}).read(f"{name}(x) > 0")) == f"`{name}`(x) > 0"


NAMES = st.sampled_from(["x", "y", "pi", "exp", "oo", "x'", "a b", "at", "Sum", "ℌ", "nan"])
LEAVES = (
    NAMES.map(sym)
    | st.fractions(-9, 9, max_denominator=4).map(num)
    | st.just(PI)
    | st.just(num(Fraction(1, 2), "0.50"))
)


def compounds(terms):
    def of(op, *parts):
        return st.builds(node, st.just(op), *parts)

    relation = st.builds(node, st.sampled_from(["<", "==", ">="]), terms, terms)
    statement = relation | of("And", relation, relation) | of("Exists", relation, NAMES.map(sym))
    return st.one_of(
        *(of(op, terms, terms) for op in ("add", "mul", "div", "pow", "Min")),
        *(of(op, terms, terms, terms) for op in ("add", "mul")),
        *(of(op, terms) for op in ("neg", "log")),
        *(of(op, terms, NAMES.map(sym), terms) for op in ("Limit", "Derivative")),
        of("Integral", terms, NAMES.map(sym), terms, terms),
        of("Piecewise", terms, statement),
        st.builds(Formula, st.just("call"), st.tuples(terms), NAMES),
    )


@given(st.lists(st.recursive(LEAVES, compounds, max_leaves=12), min_size=8, max_size=8))
def test_reading_gives_back_the_very_tree(formulas):
    for formula in formulas:
        assert Formulas({"x", "y", "at", "nan"}).read(ExactWriter({}).text(formula)) == formula


@pytest.mark.parametrize(
    ("claim", "assumptions", "verdict"),
    [
        ("Sum(x[i], (i, 1, n)) > 0", ["x[i] > 0", "n >= 1"], "proved"),
        ("Sum(x[i]**2, (i, 1, n)) == Sum(x[i], (i, 1, n))**2", ["n >= 1"], "refuted"),
        ("E(X**2) == mu**2 + sigma**2", ["X ~ Normal(mu, sigma)"], "proved"),
        ("Var(Sum(x[i], (i, 1, n))) == n*theta", ["x[i] ~ Poisson(theta)", "n >= 1"], "proved"),
        ("Var(X + Y) == 19", ["Random(X, Y)", "Var(X) == 4", "Var(Y) == 9", "Cov(X, Y) == 3"], "proved"),
        ("E(X*Y) == E(X)*E(Y)", ["Random(X, Y)"], "refuted"),
        ("P(Or(A, B)) <= P(A) + P(B)", ["Random(A, B)"], "proved"),
        ("E(X) == a/(a + b)", ["theta ~ Beta(a, b)", "X ~ Bernoulli(theta)"], "proved"),
        ("E(X) > 1", ["X ~ Pareto(1, 1)"], "proved"),
        ("cdf(Exponential(r), x) == 1 - exp(-r*x)", ["r > 0", "x > 0"], "proved"),
        ("Proportional(pdf(Normal(t, 1), x), exp(t*x - t**2/2), t)", [], "proved"),
    ],
)
def test_claims_about_data_laws_and_moments_replay(tmp_path, claim, assumptions, verdict):
    assert prove(claim, assumptions, certificate=tmp_path / "c.json").verdict == verdict
    result = verify(tmp_path / "c.json")
    assert (result.exit_code, result.claims[0].verdict) == (0, verdict)
    assert result.claims[0].goal == stored.read_certificate((tmp_path / "c.json").read_bytes()).claims[0].goal
