"""Thulin on the decision theory behind tests that invert credible sets."""

import sympy
from pointnull_sym.derivations import _sources

from pointnull_sym import Derivation, Formula, read
from pointnull_sym.bayes import losses
from pointnull_sym.bayes.losses import Losses
from pointnull_sym.bayes.rules import bayes_condition
from pointnull_sym.render.blocks import Cell, Table

paper = Derivation(
    _sources.THULIN_TITLE,
    authors="Thulin",
    prefix="th",
    abstract="Thulin justifies tests that invert credible sets by decision theory. In the version that we examined, "
    "Theorems 1 and 3 hold. Theorem 2 holds once the cost of accepting is changed from `1 - alpha/2` to `alpha/2`, "
    "and Theorem 4 describes a different test from the one that its loss gives.",
    note="The findings concern an early version of arXiv:1210.1066. Later versions may differ, and a slip of one "
    "character may be due to transcription rather than to the author. Theorems are numbered as in the paper. The "
    "posterior is continuous. `R` stands for a posterior expected loss, which is derived from the paper's table of "
    "losses. Where two actions tie, both are Bayes actions.",
    references=[_sources.THULIN, _sources.MADRUGA],
)


def risks(part: Derivation, table: Losses, *masses: str) -> None:
    """Show a table of losses. Define each action's expected loss, when the regions have these probabilities."""
    header = [Cell([text]) for text in ("Loss", *table.regions)]
    rows = [[Cell([action]), *(Cell([loss]) for loss in row)] for action, row in table.actions.items()]
    part.show(Table(header, [*rows, [Cell(["Probability"]), *(Cell([read(mass)]) for mass in masses)]]))
    part.text("The expected losses are")
    for action in table.actions:
        part.define(f"R_{action}", table.expected(action, [read(mass) for mass in masses]))


def solved(table: Losses, action: str, *masses: str, given: str) -> Formula:
    """When the action alone has the least expected loss, as `pointnull rule` derives it with SymPy."""
    return bayes_condition(table, action, [read(mass) for mass in masses], (read(given),), alone=True)


def quantile(name: str, level: str) -> list[str]:
    """That `name` is the one point where the distribution function G takes a value."""
    return [f"G({name}) == {level}", f"ForAll(u, Implies(G(u) == {level}, u == {name}))"]


REJECTS = "R_reject < R_accept"
ACCEPTS = "And(R_accept < R_below, R_accept < R_above)"
POSITIVE, LEVEL = "And(a > 0, b > 0, c > 0)", "0 < alpha < 1/2"

# ---- Section 2

hpd = paper.section(
    "Highest density sets",
    "Let `T` be the set where the posterior density is higher than at the null. The e-value `ev` is the probability "
    "outside `T`. The loss is that of Madruga, Esteves and Wechsler (2001).",
)
risks(hpd, losses.HPD, "1 - ev", "ev")
THRESHOLD = solved(losses.HPD, "reject", "1 - ev", "ev", given=POSITIVE)
threshold = hpd.claim(
    "mew-threshold",
    "The test rejects when the e-value is below a threshold.",
    f"Equivalent({REJECTS}, ev < (b + c)/(a + c))",
    given=POSITIVE,
).have(f"Equivalent({REJECTS}, {THRESHOLD})", "solved by SymPy")
hpd.claim(
    "mew-example",
    "The paper's choice of losses inverts the 95% set.",
    f"Equivalent({REJECTS}, ev < 0.05)",
    given=["a == 0.975", "b == c == 0.025"],
)
hpd.claim(
    "mew-level",
    "Any level can be had in the same way.",
    f"Equivalent({REJECTS}, ev < alpha)",
    given=["0 < alpha < 1", "a == 1 - alpha/2", "b == c == alpha/2"],
)

posterior = paper.section("Quantiles")
posterior.function("G", "nondecreasing", text="the posterior's distribution function")
posterior.assume("ForAll(u, 0 <= G(u) <= 1)", example={"G": "Phi(u)"})
posterior.define("F", "G(theta0)", "The probability below the null is")
order = posterior.claim(
    "quantile",
    "Comparing the null with a unique quantile `q` is comparing `F` with its level.",
    "And(Equivalent(F < y, theta0 < q), Equivalent(F > y, theta0 > q))",
    given=quantile("q", "y"),
    example={"q": 0, "y": 0.5},
)
posterior.text(
    "The central interval runs from `q_L` to `q_U`, the quantiles at `alpha/2` and `1 - alpha/2`. Where we speak of "
    "them, we take them to be unique."
)
CENTRAL = [*quantile("q_L", "alpha/2"), *quantile("q_U", "1 - alpha/2")]
ENDS = [order.at(q="q_L", y="alpha/2"), order.at(q="q_U", y="1 - alpha/2")]
STANDARD_NORMAL = {"G": "Phi(u)", "alpha": 0.05, "q_L": "Phi_inv(0.025)", "q_U": "Phi_inv(0.975)"}

central = posterior.section("Central intervals")
central.assume("0 < alpha < 1", example=STANDARD_NORMAL)
central.define(
    "alpha_x",
    "Min(F, 1 - F)",
    "Theorem 1 takes for `T` the widest central interval that leaves out the null. Each of its tails has probability",
)
risks(central, losses.HPD_AT_LEVEL, "1 - 2*alpha_x", "2*alpha_x")
CUT = solved(losses.HPD_AT_LEVEL, "reject", "1 - 2*alpha_x", "2*alpha_x", given="0 < alpha < 1")
small = central.claim(
    "alpha-x", "The test rejects when `alpha_x` is too small.", f"Equivalent({REJECTS}, alpha_x < alpha/2)"
).have(f"Equivalent({REJECTS}, {CUT})", "solved by SymPy")
central.erratum(
    "alpha-x-printed",
    "The test is said to reject when `alpha_x` is too large. It would then reject at the largest value, `1/2`.",
    REJECTS,
    given="alpha_x == 1/2",
    correction=small,
    witness={"G": "Phi(u)", "alpha": 0.05, "theta0": 0},
)
central.claim(
    "theorem-1",
    "Theorem 1 holds: the test inverts the central interval.",
    f"Equivalent({REJECTS}, Or(theta0 < q_L, theta0 > q_U))",
    given=CENTRAL,
    using=[small, *ENDS],
)

# ---- Section 3

three = posterior.section(
    "Three decisions", "We may accept the null, or conclude that `theta` is below it or that it is above it."
)
SIDES = ("F", "0", "1 - F")
risks(three, losses.DIRECTIONAL, *SIDES)
three.claim(
    "general-loss",
    "The null is accepted when `F` lies between two thresholds.",
    f"Equivalent({ACCEPTS}, a/b < F < 1 - a/c)",
    given=POSITIVE,
).have(f"Equivalent({ACCEPTS}, {solved(losses.DIRECTIONAL, 'accept', *SIDES, given=POSITIVE)})", "solved by SymPy")

three.text("Theorem 2 concerns unit losses for the wrong conclusions.")
three.assume("b == c == 1", LEVEL)
three.claim(
    "theorem-2-never-accepts",
    "Under the loss that Theorem 2 prints, accepting is never a Bayes action.",
    "R_accept > Min(R_below, R_above)",
    given="a == 1 - alpha/2",
)
three.assume(*CENTRAL, example=STANDARD_NORMAL)
theorem_2 = three.claim(
    "theorem-2",
    "Theorem 2 holds when accepting costs `alpha/2`: the test inverts the central interval.",
    f"Equivalent({ACCEPTS}, q_L < theta0 < q_U)",
    given="a == alpha/2",
    using=ENDS,
).have(f"Equivalent({ACCEPTS}, {solved(losses.CENTRAL, 'accept', *SIDES, given=LEVEL)})", "solved by SymPy")
three.claim(
    "theorem-2-direction",
    "Otherwise it concludes that `theta` is on the interval's side of the null.",
    "And(Equivalent(And(R_below < R_accept, R_below < R_above), theta0 > q_U),"
    " Equivalent(And(R_above < R_accept, R_above < R_below), theta0 < q_L))",
    given="a == alpha/2",
    using=ENDS,
)
three.erratum(
    "theorem-2-printed",
    "Theorem 2 makes accepting cost `1 - alpha/2`, and then rejects even at the posterior median.",
    f"Equivalent({ACCEPTS}, q_L < theta0 < q_U)",
    given="a == 1 - alpha/2",
    correction=theorem_2,
    witness=STANDARD_NORMAL | {"theta0": 0, "a": 0.975, "b": 1, "c": 1},
)
three.erratum(
    "general-loss-printed",
    "The remark on the general loss repeats that `a == 1 - alpha/2` gives the central interval.",
    f"Equivalent({ACCEPTS}, q_L < theta0 < q_U)",
    given="a == 1 - alpha/2",
    correction=theorem_2,
    witness=STANDARD_NORMAL | {"theta0": 1, "a": 0.975, "b": 1, "c": 1},
)

density = paper.section("The expected losses in the proof of Theorem 2")
density.function("h", "continuous", "integrable", text="the posterior density")
density.define("P_below", "Integral(h(theta), (theta, -oo, theta0))", "The two sides of the null have probabilities")
density.define("P_above", "Integral(h(theta), (theta, theta0, oo))")
density.text("Integrating each conclusion's loss against the posterior gives")
for conclusion in ("below", "above"):
    left, at_null, right = losses.CENTRAL.actions[conclusion]
    loss = f"Piecewise(({left}, theta < theta0), ({right}, theta > theta0), ({at_null}, True))"
    density.define(f"R_{conclusion}", f"Integral({loss}*h(theta), (theta, -oo, oo))")
other_side = density.claim(
    "expected-loss",
    "A conclusion's expected loss is the probability of the other side.",
    "And(R_above == P_below, R_below == P_above)",
)
density.erratum(
    "expected-loss-printed",
    "The proof of Theorem 2 gives a conclusion's expected loss as the probability of its own side.",
    "R_above == P_above",
    correction=other_side,
    witness={"h": "phi(u)", "theta0": 1},
)

# ---- Section 4

bound = posterior.section("Credible bounds", "The null is now composite, with posterior probability `P0`.")
bound.assume(LEVEL, example={"alpha": 0.05})
risks(bound, losses.BOUND, "P0", "1 - P0")
IMPROBABLE = f"Equivalent({REJECTS}, {solved(losses.BOUND, 'reject', 'P0', '1 - P0', given=LEVEL)})"
bound.claim(
    "theorem-3",
    "Theorem 3 holds: the null `theta <= theta0` is rejected when `theta0` is below the lower bound `q`.",
    f"Equivalent({REJECTS}, theta0 < q)",
    given=["P0 == F", *quantile("q", "alpha")],
    using=order.at(y="alpha"),
).have(IMPROBABLE, "solved by SymPy")
bound.claim(
    "theorem-3-upper",
    "So does its mirror image: the null `theta >= theta0` is rejected when `theta0` is above the upper bound `q`.",
    f"Equivalent({REJECTS}, theta0 > q)",
    given=["P0 == 1 - F", *quantile("q", "1 - alpha")],
    using=order.at(y="1 - alpha"),
).have(IMPROBABLE, "solved by SymPy")

# ---- Section 5

sets = paper.section(
    "All credible sets at once",
    "As the posterior is continuous, the sets inside the null have every probability `v` up to `P0`, and those that "
    "avoid it have every probability up to `1 - P0`. A set is credible when `v >= 1 - alpha`.",
)
sets.assume(LEVEL, "0 <= P0 <= 1")
risks(sets, losses.CAUTIOUS, "P0", "1 - P0")
theorem_4 = sets.claim(
    "theorem-4",
    "Accepting is a Bayes action exactly when the null contains a credible set.",
    "Equivalent(R_accept <= R_reject, Exists(v, 1 - alpha <= v <= P0))",
).have(f"Equivalent({REJECTS}, {solved(losses.CAUTIOUS, 'reject', 'P0', '1 - P0', given=LEVEL)})", "solved by SymPy")
sets.erratum(
    "theorem-4-printed",
    "Theorem 4 has the test reject only if some credible set avoids the null, but it rejects far more often.",
    f"Equivalent({REJECTS}, Exists(v, 1 - alpha <= v <= 1 - P0))",
    correction=theorem_4,
    witness={"P0": 0.5, "alpha": 0.05},
)
sets.text(
    "That is the paper's own example at `x == 0`. The test rejects, yet every 95% set gives the null a probability of "
    "at least `0.45`."
)

MODEL = ["X ~ Normal(theta, 1)", "theta ~ Normal(0, 1)"]
sets.claim("example-law", "Its posterior is normal.", "theta | X == x ~ Normal(x/2, 1/sqrt(2))", given=MODEL)
sets.define(
    "h(theta)",
    "phi(x - theta)*phi(theta)",
    "In that example `X ~ Normal(theta, 1)`, the prior is `theta ~ Normal(0, 1)`, and the null is `theta <= 0`. The "
    "likelihood times the prior is",
)
sets.define(
    "H(z)",
    sets.derive(lambda h, z: sympy.integrate(h.expand(), z), "h(z + x/2)", "z"),
    "and in the variable `z == theta - x/2` SymPy gives it the antiderivative",
)
(
    sets.claim("example-posterior", "The null's posterior probability follows from the model and prior.", given=MODEL)
    .start("P(theta <= 0 | X == x)")
    .step("==", "Integral(h(theta), (theta, -oo, 0))/Integral(h(theta), (theta, -oo, oo))", "Bayes' theorem")
    .step(
        "==",
        "(H(-x/2) - Limit(H(z), z, -oo))/(Limit(H(z), z, oo) - Limit(H(z), z, -oo))",
        "SymPy's antiderivative",
    )
    .step("==", "Phi(-x/sqrt(2))", "as printed")
)
sets.claim(
    "example-threshold",
    "The null is accepted up to a cut, which for `alpha == 0.05` rounds to `-2.33`.",
    "And(Equivalent(R_accept <= R_reject, x <= sqrt(2)*Phi_inv(alpha)), Abs(sqrt(2)*Phi_inv(0.05) + 2.33) < 0.005)",
    given="P0 == Phi(-x/sqrt(2))",
)
