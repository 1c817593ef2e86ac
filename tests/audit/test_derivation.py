"""What a derivation's claims mean, and that no arrangement of them gives a wrong verdict."""

import pytest
import sympy

from pointnull_sym import Derivation, InputError, read


@pytest.fixture
def paper():
    return Derivation("A paper")


def verdicts(paper, timeout=5):
    return {name: claim.verdict for name, claim in paper.check(timeout=timeout).claims.items()}


def test_a_chain_claims_what_it_shows_from_end_to_end(paper):
    paper.claim("rises", "", given="x > 0").start("x").step("<", "x + 1").step("=", "1 + x").step("<=", "exp(x)")
    paper.claim("differs", "").start("x").step("!=", "x + 1").step("==", "1 + x")
    audit = paper.check()
    assert audit.claims["rises"].statement == read("x < exp(x)")
    assert audit.claims["differs"].statement == read("x != 1 + x")
    assert (audit.claims["rises"].verdict, audit.claims["differs"].verdict) == ("proved", "proved")


def test_a_chain_that_differs_twice_claims_nothing(paper):
    paper.claim("differs", "").start("x").step("!=", "x + 1").step("!=", "x")
    with pytest.raises(InputError, match="its ends may be equal"):
        paper.check()


def test_true_steps_do_not_prove_a_false_statement(paper):
    paper.claim("other", "", "x**2 > 0").start("x**2").step(">=", 0)
    paper.claim("broken", "", "a <= b").start("a").step("<=", "a + 1").start("b - 1").step("<=", "b")
    paper.claim("one-case", "", "Abs(x) == x", cases=["x >= 0"])
    paper.claim("range", "", "Integral(2*x, (x, 0, 2)) == 1", substitute=("u", "u", 0, 1))
    assert set(verdicts(paper).values()) == {"refuted"}


def test_what_rests_on_a_failing_step_is_not_proved(paper):
    slip = paper.claim("slip", "", "(x + 1)**2 >= 0").have("(x + 1)**2 == x**2 + 1")
    later = paper.claim("later", "", "x**2 >= 0", using=slip)
    paper.claim("last", "", "x == x").have("x**2 >= 0", using=later)
    paper.claim("apart", "", "x**2 >= 0")
    assert verdicts(paper, 2) == {"slip": "unknown", "later": "unknown", "last": "unknown", "apart": "proved"}


def test_a_result_is_used_only_under_its_own_assumptions(paper):
    root = paper.claim("root", "", "sqrt(x**2) == x", given="x >= 0")
    paper.claim("anywhere", "", "sqrt(x**2) == x", using=root)
    paper.claim("negative", "", "sqrt(y**2) == y", given="y < 0", using=root.at(x="y"))
    paper.claim("square", "", "sqrt(y**4) == y**2", using=root.at(x="y**2"))
    assert verdicts(paper) == {"root": "proved", "anywhere": "refuted", "negative": "refuted", "square": "proved"}


def test_sections_neither_leak_nor_drop_assumptions(paper):
    paper.assume("y > 0")
    first = paper.section("First")
    first.assume("x > 0")
    inner, second = first.section("Inner"), paper.section("Second")
    for name, part in {"inner": inner, "second": second, "first": first, "paper": paper}.items():
        part.claim(name, "", "x*y > 0")
    assert verdicts(paper) == {"inner": "proved", "second": "refuted", "first": "proved", "paper": "refuted"}
    text = " ".join(paper.check().latex().split())
    assert text.count("Only the assumptions of") == 4
    assert text.count("still hold") == 1


def test_an_assumption_holds_only_for_later_claims(paper):
    before = paper.claim("before", "", "Abs(x) == x")
    paper.assume("x > 0")
    before.have("x == x")
    paper.claim("after", "", "Abs(x) == x")
    assert verdicts(paper) == {"before": "refuted", "after": "proved"}


def test_a_section_may_not_miss_what_its_parent_declares_later(paper):
    part = paper.section("Part").section("Deeper")
    paper.assume("x > 0")
    with pytest.raises(InputError, match="declare it before the section"):
        part.claim("lost", "", "x > 0")


@pytest.mark.parametrize(
    "statement",
    [
        "M(u) == u**2/2",  # the argument is not captured by the integral's variable
        "Integral(M(u), (u, 0, 1)) == 1/6",
        "D(y, x) == y - x",  # arguments go in all at once
        "Derivative(B, n) == 4*n*s**2",  # the n in B moves
        "Derivative(B, r) == 4*r",  # and so does the r in B, though it is defined
        "Limit(B, r, 0) == 0",
        "Sum(B, (r, 1, 2)) == 10",
        "G(3) == 18",
        "Integral(r, (r, 0, r)) == (n*s)**2/2",
    ],
)
def test_definitions_read_as_on_paper(paper, statement):
    for head, body in {"M(k)": "Integral(u, (u, 0, k))", "D(x, y)": "x - y", "r": "n*s", "B": "2*r**2"}.items():
        paper.define(head, body)
    paper.define("G(r)", "B")
    paper.claim("claim", "", statement)
    assert verdicts(paper) == {"claim": "proved"}


def test_a_definition_keeps_its_domain(paper):
    paper.define("y", "1/x")
    paper.claim("claim", "", "y - y == 0")
    assert paper.check().claims["claim"].json()["witness"] == {"x": "0"}


def test_values_may_fix_a_defined_name_or_a_function(paper):
    paper.function("f")
    paper.define("r", "2*n")
    paper.define("B", "r + 1")
    paper.value("by-n", "", "B", {"n": 1})
    paper.value("by-r", "", "B", {"n": 1, "r": 10})
    paper.value("by-f", "", "f(2)", {"f": "a*u", "a": 4})
    values = {name: number.digits for name, number in paper.check(digits=2).values().items()}
    assert values == {"by-n": "3.0", "by-r": "11", "by-f": "8.0"}


def test_an_arbitrary_function_has_only_its_declared_properties(paper):
    part = paper.section("Positive")
    part.function("f", "positive")
    positive = part.claim("positive", "", "f(x) > 0")
    other = paper.section("Any")
    other.function("f")
    other.claim("any", "", "f(x) > 0", using=positive)
    paper.claim("normal", "", "phi(x) > 0", using=positive.at(f="phi(u)"))
    assert verdicts(paper) == {"positive": "proved", "any": "refuted", "normal": "proved"}


def test_a_cited_lemma_travels_with_all_that_uses_it(paper):
    lemma = paper.cite("Gautschi", "gamma(x + 1/2) < sqrt(x)*gamma(x)", given="x > 0", source="a textbook")
    first = paper.claim("first", "", "gamma(x + 1/2) < 2*sqrt(x)*gamma(x)", given="x > 0", using=lemma)
    paper.claim("second", "", "gamma(x + 1/2) < 3*sqrt(x)*gamma(x)", given="x > 0", using=first)
    audit = paper.check()
    found = [(claim["verdict"], claim["rests_on"]) for claim in audit.json()["claims"]]
    assert (found, audit.exit_code) == ([("conditional", ["Gautschi"])] * 2, 0)


def test_a_miscopied_lemma_is_refuted_and_proves_nothing(paper):
    lemma = paper.cite("Bernoulli", "(1 + x)**2 <= 1 + 2*x", source="a textbook")
    paper.claim("absurd", "", "x == 0", using=lemma)
    assert verdicts(paper) == {"Bernoulli": "refuted", "absurd": "unknown"}


def test_a_lemmas_function_is_neither_general_nor_arbitrary(paper):
    part = paper.section("Cited")
    lemma = part.cite("Some K starts at a", "K(0) == a", source="a textbook", introduces="K")
    part.claim("absurd", "", "K(0) == K(0) + 1", using=lemma)
    part.claim("unaided", "", "K(0) == a")
    part.claim("aided", "", "2*K(0) == 2*a", using=lemma)
    assert verdicts(paper, 1.5) == {"absurd": "unknown", "unaided": "unknown", "aided": "conditional"}
    other = paper.section("Another K")
    second = other.cite("Some K starts above a", "K(0) == a + 1", source="a textbook", introduces="K")
    for place in (other, paper):
        with pytest.raises(InputError, match="only in that lemma's section"):
            place.claim("both", "", "a == a + 1", using=[lemma, second])


def test_assumptions_that_nothing_meets_prove_nothing(paper):
    vacuous = paper.claim("vacuous", "", "m >= 0", given=["integer(n)", "integer(m)", "m > 0", "n**2 == 2*m**2"])
    paper.claim("later", "", "x == x", using=vacuous)
    assert verdicts(paper, 2) == {"vacuous": "unknown", "later": "unknown"}
    paper.function("f", "increasing", "decreasing")
    paper.claim("impossible", "", "x == x")
    with pytest.raises(InputError, match="contradictory"):
        paper.check(timeout=4)


def test_an_erratum_must_be_false_whatever_witness_is_suggested(paper):
    right = paper.claim("right", "", "x**2 >= 0")
    paper.erratum("false", "", "x**2 > 0", correction=right, witness={"x": 1})
    assert paper.check().exit_code == 0
    paper.erratum("true", "", "x**2 > 0", given="x > 0", correction=right, witness={"x": 0})
    assert (verdicts(paper)["true"], paper.check().exit_code) == ("proved", 1)


def test_sympy_symbols_bring_their_assumptions(paper):
    x = sympy.Symbol("x", positive=True)
    paper.claim("claim", "", sympy.Gt(x, 0, evaluate=False))
    paper.claim("derived", "").start("Derivative(y**3, y)").step("==", paper.derive(sympy.diff, "y**3", "y"))
    assert verdicts(paper) == {"claim": "proved", "derived": "proved"}


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda p: p.claim("a", "", sympy.log(1 + sympy.Rational(1, 10**10)) < sympy.Rational(1, 10**11)), "already"),
        (lambda p: p.claim("a", "", read("x + x") == read("2*x")), "already False"),
        (lambda p: p.claim("a", "", "M > 0"), "needs its arguments"),
        (lambda p: p.define("y", "y + 1"), "in terms of itself"),
        (lambda p: p.define("s", "2"), "define it before"),
        (lambda p: p.define("M(k)", "k"), "already in use"),
        (lambda p: p.define("exp(k)", "k"), "cannot be defined"),
        (lambda p: p.define("g(k, k)", "k"), "cannot be defined"),
        (lambda p: [c := p.claim("a", "", "x == x"), p.define("h", "1"), c.have("h > 0")], "defined after"),
        (lambda p: p.claim("a", "", "M(x) == M(x)").at(M="u"), "it is defined"),
        (lambda p: p.claim("a", "", "x == x", use=1), "no hint called use"),
        (lambda p: p.claim("a", "", "x == x", using="b"), "`using` takes"),
        (lambda p: p.claim("a", "").step("==", "x"), r"call \.start"),
        (lambda p: p.claim("a", "").start("x").step("x + 0", "==", "why"), "starts with its relation"),
        (lambda p: p.claim("a", "").start("x").step("<", "x + 1").step(">", "x").at(x=1), "rises and falls"),
        (lambda p: [p.claim("a", "", "x == x"), p.value("a", "", "1")], "used twice"),
        (lambda p: p.value("a", "", "M(1)"), "no value is given for s"),
        (lambda p: p.cite("a", "x == x", source="").have("x == x"), "has no steps"),
        (lambda p: p.function("g", "smooth"), "not among the properties"),
    ],
)
def test_misuse_is_refused_at_its_line(paper, act, message):
    paper.define("M(k)", "k*s")
    with pytest.raises(InputError, match=rf"test_derivation\.py:\d+: .*{message}"):
        act(paper)
