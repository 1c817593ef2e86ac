"""Lindley's paradox: at a fixed p-value, a large enough sample favours the null."""

from pointnull_sym import Derivation

paper = Derivation("Lindley's paradox", references=["D. V. Lindley (1957). A statistical paradox. Biometrika."])
paper.text(
    "The mean `xbar` of `n` observations is normal, with mean `theta` and variance `sigma**2/n`. The null is "
    "`theta == 0`, with prior probability `pi0`. Under the alternative, `theta` is normal with variance `tau**2`."
)
paper.assume("n > 0", "sigma > 0", "tau > 0", "0 < pi0 < 1")
paper.define("N(x, v)", "exp(-x**2/(2*v))/sqrt(2*pi*v)", "The normal density with variance `v` is")
paper.define("xbar", "t*sigma/sqrt(n)", "We hold `t` fixed, and with it the p-value:")
paper.define("m", "Integral(N(xbar - theta, sigma**2/n)*N(theta, tau**2), (theta, -oo, oo))", "The marginal is")
paper.define("r", "n*tau**2/sigma**2", "The prior's variance over the mean's is")
paper.define("B", "sqrt(1 + r)*exp(-t**2*r/(2*(1 + r)))", "The textbooks give the Bayes factor and the posterior as")
paper.define("P", "pi0*B/(pi0*B + 1 - pi0)")

marginal = paper.claim("marginal", "The marginal is normal too.", "m == N(xbar, tau**2 + sigma**2/n)")
(
    paper.claim("factor", "The Bayes factor for the null is `B`.")
    .start("N(xbar, sigma**2/n)/m")
    .step("==", "N(xbar, sigma**2/n)/N(xbar, tau**2 + sigma**2/n)", "the marginal", using=marginal)
    .step("==", "B", "collecting the exponents")
)
(
    paper.claim("growth", "It grows at least as fast as `sqrt(n)`.")
    .start("B")
    .step(">=", "sqrt(1 + r)*exp(-t**2/2)", "as `r/(1 + r) < 1`")
    .step(">", "sqrt(n)*tau/sigma*exp(-t**2/2)", "as `1 + r > r`")
)
paper.claim("paradox", "So the null's posterior probability tends to 1, whatever `t` is.", "Limit(P, n, oo) == 1")

late = paper.claim("late", "In large samples, `B` rises with `n`.", "Derivative(B, n) > 0", given="r > t**2 - 1")
paper.erratum("always", "One might think that `B` always rises with `n`.", "Derivative(B, n) > 0", correction=late)

study = {"t": 1.96, "n": 10**6, "sigma": 1, "tau": 1, "pi0": 0.5}
paper.value("p-value", "The p-value is", "2*Phi(-t)", study)
paper.value("posterior", "The posterior is", "P", study)

test_lindley = paper.as_test()
