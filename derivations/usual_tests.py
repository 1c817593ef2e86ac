"""The closed forms of the z, t, chi-squared and F tests. `pointnull evidence` computes with these."""

from pointnull_sym.derivations import _sources

from pointnull_sym import Derivation
from pointnull_sym.bayes import formulas
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import Formula


def at(formula: Formula, **values: str) -> str:
    """The formula at those values, as text."""
    return f"({formula.subs({name: read(text) for name, text in values.items()})})"


paper = Derivation(
    "Bayes factors for the usual test statistics",
    prefix="tests",
    note="A likelihood ratio is the density of the statistic at the noncentrality `x` over that under the null. Its "
    "mean under a prior is the Bayes factor for the alternative. Each least Bayes factor is for the null.",
    abstract="We also prove the closed forms of the Bayes factors of the t, chi-squared and F tests.",
    references=[_sources.HELD_OTT, _sources.ROUDER],
)

normal = paper.section("A normal statistic")
normal.assume("g > 0")
normal.define("L", formulas.Z_RATIO, "The likelihood ratio is")
normal.claim("z-ratio", "It is a ratio of normal densities.", "phi(z - x)/phi(z) == L")
normal.claim(
    "z-normal",
    "Its mean under a normal prior of variance `g` has a closed form.",
    f"Integral(L*phi(x/sqrt(g))/sqrt(g), (x, -oo, oo)) == {formulas.Z_NORMAL_PRIOR}",
)
normal.claim(
    "z-half-normal",
    "So has its mean under the positive half of that prior.",
    f"Integral(L*2*phi(x/sqrt(g))/sqrt(g), (x, 0, oo)) == {formulas.Z_HALF_NORMAL_PRIOR}",
)

student = paper.section(
    "Student's t",
    f"Let `r == {formulas.T_CORRELATION}` and `k == df + 1`. The ratio is the mean of the normal one at `z == r*s`, "
    "where `s` has the chi distribution with `k` degrees of freedom. So is its integral against any prior.",
)
student.claim(
    "t-mixture",
    "That is so because the statistic's density, given the sample's standard deviation `w`, has this factor.",
    "exp(-df*w**2/2)*phi(t*w - x) == exp(-s**2/2)/sqrt(2*pi)*" + at(formulas.Z_RATIO, z=f"{formulas.T_CORRELATION}*s"),
    given=["df > 0", "s == w*sqrt(df + t**2)"],
)
student.claim(
    "t-ratio",
    "The ratio has a closed form.",
    "pdf(NoncentralT(df, x), t)/pdf(StudentT(df, 0, 1), t) == "
    + at(formulas.T_RATIO, k="df + 1", r=str(formulas.T_CORRELATION)),
    given="df > 0",
)
student.claim(
    "t-two-samples",
    "The difference of two means has the variance of one mean of this many observations.",
    f"1/(1/n + 1/n2) == {formulas.EFFECTIVE_SIZE}",
    given=["n > 0", "n2 > 0"],
)
student.assume("k > 1")
student.claim(
    "t-gaussian",
    "The density of `s` is proportional to `s**(k - 1)*exp(-s**2/2)`, so one integral gives all the means below.",
    "Integral(s**(a - 1)*exp(-c*s**2/2), (s, 0, oo)) == (2/c)**(a/2)*gamma(a/2)/2",
    given=["a > 1", "c > 0"],
)
student.define(
    "M(j, c)",
    "2**(j/2)*gamma((k + j)/2)/(gamma(k/2)*c**((k + j)/2))",
    "By it, the mean of `s**j*exp((1 - c)*s**2/2)` is",
)
student.claim(
    "t-moments",
    "That is a quotient of two such integrals.",
    "(2/c)**((k + j)/2)*gamma((k + j)/2)/(2**(k/2)*gamma(k/2)) == M(j, c)",
    given=["j >= 0", "c > 0"],
)
student.claim("t-mean", "It gives the mean of `s`.", f"M(1, 1) == {formulas.CHI_MEAN}")
student.claim(
    "t-normal",
    "It gives the ratio's mean under a normal prior of variance `g`.",
    f"M(0, 1 - r**2*g/(1 + g))/sqrt(1 + g) == {formulas.T_NORMAL_PRIOR}",
    given=["g > 0", "r**2 < 1"],
)
student.claim(
    "t-total",
    "And it gives the ratio's integral over the standardised effect, which Theorem 3.1 needs.",
    f"sqrt(2*pi/N)*M(0, 1 - r**2) == {formulas.T_I_OVER_F0}",
    given=["k == df + 1", f"r == {formulas.T_CORRELATION}", "N > 0"],
)
student.define("T(c)", "betainc_regularized(k/2, k/2, 0, (1 + c/sqrt(1 + c**2))/2)")
student.claim(
    "t-half-normal",
    "A half-normal prior brings in the mean of `Phi(c*s)`. That is `T(c)`, which has the same slope and start.",
    "And(Derivative(T(c), c) == M(1, 1 + c**2)/sqrt(2*pi), T(0) == 1/2)",
)
student.claim(
    "t-half-normal-form",
    "Rescaling `s` to absorb the exponential gives the value of `c`, and so the closed form.",
    f"{formulas.T_NORMAL_PRIOR}*2*T(r*sqrt(w)/sqrt(1 - r**2*w)) == {formulas.T_HALF_NORMAL_PRIOR}",
    given=["g > 0", "r**2 < 1", "w == g/(1 + g)"],
)

cauchy = paper.section("The default prior", "This is the Cauchy prior of Rouder and others.")
cauchy.assume("h > 0")
cauchy.define("q(v)", "sqrt(h/(pi*v))*exp(-h*v)", "Let the precision `v == 1/g` of a normal prior have the density")
cauchy.claim(
    "cauchy-mixture",
    "The mixture is a Cauchy prior.",
    "Integral(sqrt(v)*phi(x*sqrt(v))*q(v), (v, 0, oo)) == pdf(Cauchy(0, sqrt(N)*scale), x)",
    given=[f"h == {formulas.CAUCHY_RATE}", "N > 0", "scale > 0"],
)
cauchy.define("J(s)", "Integral((1 + v)**(-s)*exp(-h*v), (v, 0, oo))")
cauchy.claim(
    "cauchy-term",
    "So the power `r**(2*m)` in the factor under a normal prior has a mean that is a multiple of `J(m + 1/2)`.",
    "(g/(1 + g))**m/sqrt(1 + g)*q(1/g) == sqrt(h/pi)*(1 + 1/g)**(-m - 1/2)*exp(-h/g)",
    given="g > 0",
)
cauchy.claim(
    "cauchy-recurrence",
    "By parts, `h*J(s) + s*J(s + 1)` is 1.",
    "Integral((h + s/(1 + v))*(1 + v)**(-s)*exp(-h*v), (v, 0, oo)) == 1",
    given="s > 0",
)
cauchy.claim(
    "cauchy-start",
    "The recurrence starts from",
    "J(1/2) == exp(h)*sqrt(pi/h)*erfc(sqrt(h))",
    substitute=("u**2 - 1", "u", "1", "oo"),
)
cauchy.claim(
    "cauchy-half-start",
    "For one side it also starts from an exponential integral.",
    "J(1) == Integral(exp(h)*exp(-h*u)/u, (u, 1, oo))",
    substitute=("u - 1", "u", "1", "oo"),
)

squares = paper.section(
    "Chi-squared and F", "Under a g-prior, the statistic has its null distribution stretched by `1 + g`."
)
tangent = squares.claim("tangent", "A tangent lies above the logarithm.", "log(w) <= w - 1", given="w > 0")
jensen = squares.claim(
    "jensen",
    "Two of them give Jensen's inequality.",
    "log(1 - p + p*w) >= p*log(w)",
    given=["0 < p < 1", "w > 0"],
    using=[tangent.at(w="w/(1 - p + p*w)"), tangent.at(w="1/(1 - p + p*w)")],
)
squares.assume("d1 > 0", "d2 > 0", "y > 0", "F > 0", "g > 0")
squares.claim(
    "chi2-ratio",
    "The ratio for a chi-squared statistic `y` has a closed form.",
    f"pdf(NoncentralChiSquared(d1, x), y)/pdf(ChiSquared(d1), y) == {formulas.CHI2_RATIO}",
    given="x > 0",
)
squares.claim(
    "chi2-slope",
    "So has its slope.",
    f"Derivative({formulas.CHI2_RATIO}, x)"
    f" == y/(2*d1)*{at(formulas.CHI2_RATIO, d1='d1 + 2')} - {formulas.CHI2_RATIO}/2",
    given="x > 0",
)
squares.claim(
    "f-term",
    f"The noncentral F law is a Poisson mixture, whose term `j` gives that of the series of `{formulas.F_RATIO}`.",
    "pdf(FDist(d1 + 2*j, d2), F*d1/(d1 + 2*j))*d1/(d1 + 2*j)/pdf(FDist(d1, d2), F)"
    f" == ({formulas.F_SHARE})**j*gamma((d1 + d2)/2 + j)*gamma(d1/2)/(gamma((d1 + d2)/2)*gamma(d1/2 + j))",
    given="j >= 0",
)
squares.claim(
    "f-slope",
    "Its slope has a closed form.",
    f"Derivative({formulas.F_RATIO}, x)"
    f" == R*(d1 + d2)/(2*d1)*{at(formulas.F_RATIO, d1='d1 + 2')} - {formulas.F_RATIO}/2",
)
squares.define("C(g)", "exp(d1/2*log(1 + g) - y/2*g/(1 + g))", "For chi-squared, a g-prior gives the Bayes factor")
squares.claim(
    "chi2-factor",
    "That formula follows from the densities.",
    "(1 + g)*pdf(ChiSquared(d1), y)/pdf(ChiSquared(d1), y/(1 + g)) == C(g)",
)
squares.claim(
    "chi2-least",
    "No g-prior does better than a closed form.",
    f"C(g) >= {formulas.CHI2_BF_NORMAL}",
    given="y > d1",
    using=tangent.at(w="y/(d1*(1 + g))"),
)
squares.claim(
    "chi2-least-near",
    "For a small statistic, none does better than the null.",
    f"C(g) >= {formulas.CHI2_BF_NORMAL}",
    given="y <= d1",
    using=tangent.at(w="1/(1 + g)"),
)
squares.claim(
    "chi2-attained", "Otherwise one attains the bound.", f"C(y/d1 - 1) == {formulas.CHI2_BF_NORMAL}", given="y > d1"
)
squares.define("R", formulas.F_SHARE)
squares.define("D(g)", "exp(d1/2*log(1 + g) + (d1 + d2)/2*log(1 - R + R/(1 + g)))", "For F it gives")
squares.claim(
    "f-factor",
    "That formula follows from the densities.",
    "(1 + g)*pdf(FDist(d1, d2), F)/pdf(FDist(d1, d2), F/(1 + g)) == D(g)",
)
squares.claim(
    "f-least",
    "No g-prior does better than a closed form.",
    f"D(g) >= {formulas.F_BF_NORMAL}",
    given="F > 1",
    using=jensen.at(p="d1/(d1 + d2)", w="F/(1 + g)"),
)
squares.claim(
    "f-least-near",
    "For a small statistic, none does better than the null.",
    f"D(g) >= {formulas.F_BF_NORMAL}",
    given="F <= 1",
    using=jensen.at(p="R", w="1/(1 + g)"),
)
squares.claim("f-attained", "Otherwise one attains the bound.", f"D(F - 1) == {formulas.F_BF_NORMAL}", given="F > 1")
squares.claim(
    "t-least",
    "The bound for a t test over normal priors is that for `F == t**2`.",
    f"{formulas.T_BF_NORMAL} == {at(formulas.F_BF_NORMAL, F='t**2', d1='1', d2='df')}",
    given="df > 0",
)
