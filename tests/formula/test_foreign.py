"""Names from R and SciPy get a hint, and each hint is a formula."""

import re

import pytest

from pointnull_sym import InputError, read
from pointnull_sym.formula import foreign


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("1 - pnorm(2, lower.tail=FALSE)", "Phi(x)"),
        ("qt(0.975, 19)", "quantile(StudentT(df, 0, 1), p)"),
        ("choose(5, 2)", "binomial(n, k)"),
        ("dbinom(1, 5, 0.5)", "pdf(Binomial(size, prob), x)"),
        ("stats::pchisq(1, 5)", "cdf(ChiSquared(df), x)"),
        ("norm.cdf(1)", "Phi(x)"),
        ("t.sf(2, 9)", "sf(StudentT(df, loc, scale), x)"),
        ("scipy.stats.gamma.ppf(0.1, 2)", "quantile(Gamma(a, scale=scale), p)"),
        ("gammaln(3)", "loggamma(x)"),
        ("2*np.pi", "write pi without"),
    ],
)
def test_hints(text, hint):
    with pytest.raises(InputError, match=re.escape(hint)):
        read(text)


def test_each_distribution_in_a_hint_can_be_read():
    for law in (*foreign._R_LAWS.values(), *foreign._SCIPY_LAWS.values()):
        assert read(f"pdf({law}, x)").op == "pdf"
