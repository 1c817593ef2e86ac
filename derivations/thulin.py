"""Thulin on the decision theory behind tests that invert credible sets, restated and checked."""

import sympy

from pointnull_sym import Derivation, Formula, read
from pointnull_sym.bayes import losses
from pointnull_sym.bayes.losses import Losses
from pointnull_sym.bayes.rules import bayes_condition

paper = Derivation(
    "On decision-theoretic justifications for Bayesian hypothesis testing through credible sets",
    authors="Thulin",
    prefix="th",
    note="The findings concern an early version of arXiv:1210.1066. Later versions may differ, and a slip of one "
    "character may be due to transcription rather than to the author. Each expected loss is derived from the "
    "paper's table of losses. Where two actions tie, both are Bayes actions.",
)


def chosen(table: Losses, action: str, *masses: str) -> Formula:
    """That an action alone has the least expected loss, when the regions have these posterior probabilities."""
    return table.is_bayes(action, [read(mass) for mass in masses], alone=True)


def allowed(table: Losses, action: str, *masses: str) -> Formula:
    """That it has the least, perhaps with others."""
    return table.is_bayes(action, [read(mass) for mass in masses])


def solved(table: Losses, action: str, *masses: str, given: str) -> str:
    """That the action is chosen exactly when the condition holds that `pointnull rule` derives for it."""
    condition = bayes_condition(table, action, [read(mass) for mass in masses], (read(given),), alone=True)
    return f"Equivalent({chosen(table, action, *masses)}, {condition})"


hpd = paper.section(
    "Highest density sets",
    "The e-value `ev` is the posterior probability outside the set where the density is higher than at the null. "
    "Rejecting costs `a` outside that set; accepting costs `b`, and `c` more inside it.",
)
POSITIVE = "And(a > 0, b > 0, c > 0)"
threshold = hpd.claim(
    "mew-threshold",
    "Under the loss of Madruga, Esteves and Wechsler, the test rejects when the e-value is below a threshold.",
    f"Equivalent({chosen(losses.HPD, 'reject', '1 - ev', 'ev')}, ev < (b + c)/(a + c))",
    given=POSITIVE,
).have(solved(losses.HPD, "reject", "1 - ev", "ev", given=POSITIVE), "solved by SymPy")
EXAMPLE = losses.HPD.at({"a": read("0.975"), "b": read("0.025"), "c": read("0.025")})
hpd.claim(
    "mew-example",
    "The paper's choice of losses inverts the 95% set.",
    f"Equivalent({chosen(EXAMPLE, 'reject', '1 - ev', 'ev')}, ev < 0.05)",
)
hpd.claim(
    "mew-level",
    "Any level can be had in the same way.",
    f"Equivalent({chosen(losses.HPD_AT_LEVEL, 'reject', '1 - ev', 'ev')}, ev < alpha)",
    given="0 < alpha < 1",
)

posterior = paper.section("The posterior")
posterior.function("G", "nondecreasing", text="the posterior's distribution function")
posterior.assume("ForAll(u, 0 <= G(u) <= 1)", "0 < alpha < 1")
posterior.define("F", "G(theta0)", "The probability below the null is")


def quantile(name: str, level: str) -> list[str]:
    """That `name` is the one point where the distribution function takes a value."""
    return [f"G({name}) == {level}", f"ForAll(u, Implies(G(u) == {level}, u == {name}))"]


central = posterior.section(
    "Central intervals", "The central interval runs from `q_l` to `q_u`, quantiles that we take to be unique."
)
central.assume(*quantile("q_l", "alpha/2"), *quantile("q_u", "1 - alpha/2"))
central.define(
    "alpha_x", "Min(F, 1 - F)", "The widest central interval that leaves out the null has in each tail the probability"
)
REJECTS = chosen(losses.HPD_AT_LEVEL, "reject", "1 - 2*alpha_x", "2*alpha_x")
(
    central.claim(
        "theorem-1",
        "Theorem 1: with that interval in place of the highest density set, the test inverts the central interval.",
        f"Equivalent({REJECTS}, Or(theta0 < q_l, theta0 > q_u))",
    )
    .have(f"Equivalent({REJECTS}, alpha_x < alpha/2)", "comparing the expected losses")
    .have("And(Equivalent(F < alpha/2, theta0 < q_l), Equivalent(F > 1 - alpha/2, theta0 > q_u))", "by monotonicity")
)
small = central.claim(
    "alpha-x", "The test rejects when `alpha_x` is too small.", f"Equivalent({REJECTS}, alpha_x < alpha/2)"
)
central.erratum(
    "alpha-x-printed",
    "The test is said to reject when `alpha_x` is too large, so that any larger value `y` would reject too.",
    f"Implies({REJECTS}, {REJECTS.subs({'alpha_x': read('y')})})",
    given="alpha_x < y <= 1/2",
    correction=small,
    witness={"G": "Phi(u)", "alpha": 0.05, "q_l": "Phi_inv(0.025)", "q_u": "Phi_inv(0.975)", "theta0": -3, "y": 0.5},
)

three = central.section(
    "Three decisions",
    "We may accept the null, which has probability 0, or conclude that `theta` is below it or above it. Accepting "
    "costs `a`; a wrong conclusion costs `b` if it is upwards, and `c` if it is downwards.",
)
three.assume("alpha < 1/2")
SIDES = ("F", "0", "1 - F")
AT_THE_MEDIAN = {"G": "Phi(u)", "alpha": 0.05, "q_l": "Phi_inv(0.025)", "q_u": "Phi_inv(0.975)", "theta0": 0}
AS_PRINTED = losses.DIRECTIONAL.at({"a": read("1 - alpha/2"), "b": 1, "c": 1})
UPWARDS = AS_PRINTED.expected("above", [read(mass) for mass in SIDES])

other_side = three.claim(
    "expected-loss",
    "With unit losses, a conclusion's expected loss is the probability of the other side.",
    f"{UPWARDS} == G(theta0)",
)
three.erratum(
    "expected-loss-printed",
    "The proof of Theorem 2 gives a conclusion's expected loss as the probability of its own side.",
    f"{UPWARDS} == 1 - G(theta0)",
    correction=other_side,
    witness=AT_THE_MEDIAN | {"theta0": 1},
)
three.claim(
    "general-loss",
    "The null is accepted when `F` lies between two thresholds.",
    f"Equivalent({chosen(losses.DIRECTIONAL, 'accept', *SIDES)}, a/b < F < 1 - a/c)",
    given=POSITIVE,
).have(solved(losses.DIRECTIONAL, "accept", *SIDES, given=POSITIVE), "solved by SymPy")
theorem_2 = (
    three.claim(
        "theorem-2",
        "If accepting costs `alpha/2`, the test inverts the central interval.",
        f"Equivalent({chosen(losses.CENTRAL, 'accept', *SIDES)}, q_l < theta0 < q_u)",
    )
    .have(solved(losses.CENTRAL, "accept", *SIDES, given="0 < alpha < 1/2"), "solved by SymPy")
    .have(f"Equivalent({chosen(losses.CENTRAL, 'below', *SIDES)}, theta0 > q_u)", "the conclusion downwards")
    .have(f"Equivalent({chosen(losses.CENTRAL, 'above', *SIDES)}, theta0 < q_l)", "the conclusion upwards")
)
three.erratum(
    "theorem-2-printed",
    "Theorem 2 makes accepting cost `1 - alpha/2`, and then rejects even at the posterior median.",
    f"Equivalent({chosen(AS_PRINTED, 'accept', *SIDES)}, q_l < theta0 < q_u)",
    correction=theorem_2,
    witness=AT_THE_MEDIAN,
)
three.claim(
    "theorem-2-never-accepts",
    "Under that loss, accepting is never a Bayes action.",
    f"Not({allowed(AS_PRINTED, 'accept', *SIDES)})",
)
three.erratum(
    "general-loss-printed",
    "The general loss is said to give the central interval at `a == 1 - alpha/2` and `b == c == 1`.",
    f"Equivalent({chosen(losses.DIRECTIONAL, 'accept', *SIDES)}, q_l < theta0 < q_u)",
    given=["a == 1 - alpha/2", "b == 1", "c == 1"],
    correction=theorem_2,
    witness=AT_THE_MEDIAN | {"a": 0.975, "b": 1, "c": 1},
)

bounds = posterior.section("Credible bounds", "A false rejection costs `1 - alpha`, and a false acceptance `alpha`.")
bounds.assume("alpha < 1/2")
bounds.claim(
    "theorem-3",
    "Theorem 3: the null `theta <= theta0` is rejected when `theta0` is below the lower bound `q`.",
    f"Equivalent({chosen(losses.BOUND, 'reject', 'F', '1 - F')}, theta0 < q)",
    given=quantile("q", "alpha"),
).have(solved(losses.BOUND, "reject", "F", "1 - F", given="0 < alpha < 1/2"), "solved by SymPy")
bounds.claim(
    "theorem-3-upper",
    "Its mirror image: the null `theta >= theta0` is rejected when `theta0` is above the upper bound `q`.",
    f"Equivalent({chosen(losses.BOUND, 'reject', '1 - F', 'F')}, theta0 > q)",
    given=quantile("q", "1 - alpha"),
).have(solved(losses.BOUND, "reject", "1 - F", "F", given="0 < alpha < 1/2"), "solved by SymPy")

sets = paper.section(
    "All credible sets at once",
    "Now a false rejection costs `alpha`, and a false acceptance `1 - alpha`. The null has posterior probability `P0`. "
    "As the posterior is continuous, the sets inside the null have every probability `v` up to `P0`, and those that "
    "avoid it every probability up to `1 - P0`. A set is credible when `v >= 1 - alpha`.",
)
sets.assume("0 < alpha < 1/2")
theorem_4 = sets.claim(
    "theorem-4",
    "Accepting is a Bayes action exactly when the null contains a credible set.",
    f"Equivalent({allowed(losses.CAUTIOUS, 'accept', 'P0', '1 - P0')}, Exists(v, 1 - alpha <= v <= P0))",
    given="0 <= P0 <= 1",
).have(solved(losses.CAUTIOUS, "reject", "P0", "1 - P0", given="0 < alpha < 1/2"), "solved by SymPy")
sets.erratum(
    "theorem-4-printed",
    "Theorem 4 has the test reject only if some credible set avoids the null, but it rejects far more often.",
    f"Equivalent({chosen(losses.CAUTIOUS, 'reject', 'P0', '1 - P0')}, Exists(v, 1 - alpha <= v <= 1 - P0))",
    given="0 <= P0 <= 1",
    correction=theorem_4,
    witness={"P0": 0.5, "alpha": 0.05},
)
sets.define("h(theta)", "phi(x - theta)*phi(theta)", "In the paper's example, the likelihood times the prior is")
SHARE = "Integral(h(theta), (theta, -oo, 0))/Integral(h(theta), (theta, -oo, oo))"
PRIMITIVE = sets.derive(lambda h, z: sympy.integrate(h.expand(), z), "h(z + x/2)", "z")
(
    sets.claim("example-posterior", "The posterior probability of `theta <= 0`, from the prior and the likelihood.")
    .start(SHARE)
    .step(
        "==",
        f"({PRIMITIVE.subs({'z': read('-x/2')})} - Limit({PRIMITIVE}, z, -oo))/(Limit({PRIMITIVE}, z, oo) - Limit({PRIMITIVE}, z, -oo))",
        "SymPy's antiderivative",
    )
    .step("==", "Phi(-x/sqrt(2))", "as printed")
)
sets.claim(
    "example-threshold",
    "The null is accepted up to a cut, which for `alpha == 0.05` rounds to `-2.33`.",
    f"And(Equivalent({allowed(losses.CAUTIOUS, 'accept', 'Phi(-x/sqrt(2))', '1 - Phi(-x/sqrt(2))')}, x <= sqrt(2)*Phi_inv(alpha)),"
    " Abs(sqrt(2)*Phi_inv(0.05) + 2.33) < 0.005)",
)
