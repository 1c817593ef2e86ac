"""The oracle's distributions and special functions, from their textbook forms. None means that there is no value."""

from mpmath import mp

OO = mp.inf


def beta_below(a, b, x):
    return mp.betainc(a, b, 0, x, regularized=True)


def gamma_below(a, x):
    return mp.gammainc(a, 0, x, regularized=True)


def power(base, exponent):
    """Raises ZeroDivisionError at a pole."""
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    return base**exponent


def gamma_law(a, rate):
    def density(x):
        return rate * power(rate * x, a - 1) * mp.exp(-rate * x) / mp.gamma(a)

    return a > 0 and rate > 0, 0, OO, density, lambda x: gamma_below(a, rate * x)


def student(df, loc, scale):
    def density(x):
        size = mp.gamma((df + 1) / 2) / mp.gamma(df / 2) / mp.sqrt(df * mp.pi) / scale
        return size * (1 + ((x - loc) / scale) ** 2 / df) ** (-(df + 1) / 2)

    def below(x):
        tail = beta_below(df / 2, 0.5, df / (df + ((x - loc) / scale) ** 2)) / 2
        return tail if x < loc else 1 - tail

    return df > 0 and scale > 0, -OO, OO, density, below


def fisher(m, n):
    def density(x):
        return power(x, m / 2 - 1) * mp.sqrt(m**m * n**n / (m * x + n) ** (m + n)) / mp.beta(m / 2, n / 2)

    return m > 0 and n > 0, 0, OO, density, lambda x: 1 - beta_below(n / 2, m / 2, n / (n + m * x))


# Whether the parameters are valid, the ends of the support, the density, and the distribution function.
# fmt: off
CONTINUOUS = {
    "Normal": lambda m, s: (s > 0, -OO, OO, lambda x: mp.npdf(x, m, s), lambda x: mp.ncdf(x, m, s)),
    "Cauchy": lambda m, s: student(mp.one, m, s),
    "StudentT": student,
    "FDist": fisher,
    "Gamma": gamma_law,
    "Exponential": lambda rate: gamma_law(mp.one, rate),
    "ChiSquared": lambda df: gamma_law(df / 2, mp.mpf(0.5)),
    "Uniform": lambda a, b: (a < b, a, b, lambda x: 1 / (b - a), lambda x: (x - a) / (b - a)),
    "Beta": lambda a, b: (a > 0 and b > 0, 0, 1, lambda x: power(x, a - 1) * power(1 - x, b - 1) / mp.beta(a, b),
                          lambda x: beta_below(a, b, x)),
    "InverseGamma": lambda a, b: (a > 0 and b > 0, 0, OO, lambda x: x and gamma_law(a, b)[3](1 / x) / x**2,
                                  lambda x: mp.gammainc(a, b / x, OO, regularized=True)),
    "LogNormal": lambda m, s: (s > 0, 0, OO, lambda x: x and mp.npdf(mp.log(x), m, s) / x,
                               lambda x: mp.ncdf(mp.log(x), m, s)),
    "HalfNormal": lambda s: (s > 0, 0, OO, lambda x: 2 * mp.npdf(x, 0, s), lambda x: 2 * mp.ncdf(x, 0, s) - 1),
    "HalfCauchy": lambda s: (s > 0, 0, OO, lambda x: 2 * s / mp.pi / (s**2 + x**2),
                             lambda x: mp.atan(x / s) * 2 / mp.pi),
    "Weibull": lambda k, s: (k > 0 and s > 0, 0, OO, lambda x: k * power(x, k - 1) / s**k * mp.exp(-((x / s) ** k)),
                             lambda x: -mp.expm1(-((x / s) ** k))),
    "Pareto": lambda m, a: (m > 0 and a > 0, m, OO, lambda x: a / x * (m / x) ** a, lambda x: 1 - (m / x) ** a),
}
# Whether the parameters are valid, the greatest value, and the mass.
DISCRETE = {
    "Binomial": lambda n, p: (mp.isint(n) and n >= 0 and 0 <= p <= 1, n,
                              lambda k: mp.binomial(n, k) * p**k * (1 - p) ** (n - k)),
    "Bernoulli": lambda p: (0 <= p <= 1, 1, lambda k: p if k else 1 - p),
    "Poisson": lambda rate: (rate >= 0, OO, lambda k: rate**k * mp.exp(-rate) / mp.factorial(k)),
    "NegativeBinomial": lambda r, p: (r > 0 and 0 < p <= 1, OO,
                                      lambda k: mp.rf(r, k) / mp.factorial(k) * p**r * (1 - p) ** k),
}
# The domain, and the function.
SPECIAL = {
    "asinh": (lambda x: True, mp.asinh), "acosh": (lambda x: x >= 1, mp.acosh),
    "atanh": (lambda x: abs(x) < 1, mp.atanh),
    "log10": (lambda x: x > 0, mp.log10), "logit": (lambda x: 0 < x < 1, lambda x: 2 * mp.atanh(2 * x - 1)),
    "expit": (lambda x: True, mp.sigmoid), "zeta": (lambda x: x != 1, mp.zeta), "Ei": (lambda x: x != 0, mp.ei),
    "lambertw": (lambda x: x >= -1 / mp.e, lambda x: mp.lambertw(x).real),
    "polygamma": (lambda k, x: mp.isint(k) and k >= 0 and not mp.isnpint(x), lambda k, x: mp.psi(int(k), x)),
    "besseli": (lambda v, x: x > 0 or mp.isint(v) or x == 0 < v,
                lambda v, x: mp.besseli(abs(v) if mp.isint(v) else v, x).real),
    "besselk": (lambda v, x: x > 0, mp.besselk),
    "lowergamma_regularized": (lambda a, x: a > 0 <= x, gamma_below),
    "uppergamma_regularized": (lambda a, x: a > 0 <= x, lambda a, x: mp.gammainc(a, x, OO, regularized=True)),
    "betainc_regularized": (lambda a, b, x, y: a > 0 < b and 0 <= x <= 1 and 0 <= y <= 1,
                            lambda a, b, x, y: beta_below(a, b, y) - beta_below(a, b, x)),
}
# fmt: on


class Law:
    """A named law, given that it lies between `low` and `high`."""

    def __init__(self, name, parameters, low=-OO, high=OO):
        self.discrete = name in DISCRETE
        if self.discrete:
            (self.valid, last, self.density), first = DISCRETE[name](*parameters), 0
            low, high = mp.ceil(low) if low > -OO else low, mp.floor(high) if high < OO else high
            self.valid &= not (name == "Poisson" and parameters[0] == 0 and (low, high) != (-OO, OO))
        else:
            self.valid, first, last, self.density, self.inner = CONTINUOUS[name](*parameters)
        self.first, self.last, self.low, self.high = first, last, max(low, first), min(high, last)
        if self.valid:
            self.before = self.below(self.low - self.discrete)
            self.mass = self.below(self.high) - self.before
            self.valid = self.mass > 0

    def below(self, x):
        if x >= self.last:
            return mp.one
        if x < self.first or (x == self.first and not self.discrete):
            return mp.zero
        if self.discrete and x > 500:
            raise OverflowError
        return mp.fsum(map(self.density, range(int(x) + 1))) if self.discrete else self.inner(x)

    def pdf(self, x):
        inside = self.low <= x <= self.high and (mp.isint(x) or not self.discrete)
        try:
            return self.density(x) / self.mass if inside else mp.zero
        except ZeroDivisionError:
            return None

    def cdf(self, x):
        return mp.zero if x < self.low else (self.below(min(x, self.high)) - self.before) / self.mass

    def sf(self, x):
        return 1 - self.cdf(x)

    def quantile(self, level):
        if not 0 < level < 1:
            end = {0: self.low, 1: self.high}.get(level, OO)
            return None if mp.isinf(end) else mp.mpf(end)
        if self.discrete:
            x = mp.mpf(self.low)
            while self.cdf(x) < level * (1 - 1000 * mp.eps):
                x += 1
            return x
        low, high = mp.mpf(max(self.low, -1e6)), mp.mpf(min(self.high, 1e6))
        for _ in range(60):
            middle = (low + high) / 2
            low, high = (middle, high) if self.cdf(middle) < level else (low, middle)
        if not self.low + 1e-8 < low < self.high - 1e-8 or abs(low) > 1e5:
            raise OverflowError
        for _ in range(8):
            low -= (self.cdf(low) - level) / self.pdf(low)
        return mp.chop(low)
