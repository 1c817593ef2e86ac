"""The formulas of point-null testing. The derivations prove these very objects, and `evidence` computes with them.

With f the likelihood and M(k) its integral over theta0 - k < theta < theta0 + k:
f0 = f(theta0), I is the integral of f over the whole line, S is the supremum of M(k)/(2*k), and M_eps = M(eps).
"""

from pointnull_sym.formula.reader import read

# The null's mass is fixed at pi0, and B is the Bayes factor for the null.
POSTERIOR = read("pi0*B/(pi0*B + 1 - pi0)")
CALIBRATION = read("Piecewise((-exp(1)*p*log(p), p < exp(-1)), (1, True))")

# The null's mass is the prior's mass within eps of it.
DIFFUSE_LIMIT = read("1/(1 + I/(2*eps*f0))")
UNIMODAL_BOUND = read("1/(1 + S/f0)")
INFIMUM = read("Min(D, L)").subs({"D": DIFFUSE_LIMIT, "L": UNIMODAL_BOUND})
INTERVAL_INFIMUM = read("M_eps/I")
EPS_STAR = read("p/(1 - p)*I/(2*f0)")

# The normal model, where t = sqrt(n)*(xbar - theta0)/sigma.
NORMAL_P_VALUE = read("2*Phi(-Abs(t))")
NORMAL_I_OVER_F0 = read("sqrt(2*pi)*sigma/sqrt(n)*exp(t**2/2)")
NORMAL_INTERVAL_INFIMUM = read("Phi(t + eps*sqrt(n)/sigma) - Phi(t - eps*sqrt(n)/sigma)")

# Its least Bayes factors: over all priors, symmetric ones, unimodal symmetric ones, and normal ones.
NORMAL_BF_ALL = read("exp(-t**2/2)")
NORMAL_BF_SYMMETRIC = read("phi(t)/Sup((phi(t + k) + phi(t - k))/2, (k, 0, oo))")
NORMAL_BF_UNIMODAL = read("phi(t)/Sup((Phi(t + k) - Phi(t - k))/(2*k), (k, 0, oo))")
NORMAL_BF_NORMAL = read("Piecewise((Abs(t)*exp((1 - t**2)/2), Abs(t) > 1), (1, True))")

# The likelihood over its value at the null, in the noncentrality x. Each is a mean of the first over some law of z.
Z_RATIO = read("exp(z*x - x**2/2)")
# For a t test z = r*S, where r = t/sqrt(df + t**2) and S has the chi distribution with k = df + 1 degrees of freedom.
T_CORRELATION = read("t/sqrt(df + t**2)")
CHI_MEAN = read("sqrt(2)*gamma((k + 1)/2)/gamma(k/2)")
T_RATIO = read("exp(-x**2/2)*(hyp1f1(k/2, 1/2, (r*x)**2/2) + m*r*x*hyp1f1((k + 1)/2, 3/2, (r*x)**2/2))").subs(
    {"m": CHI_MEAN}
)
# For a chi-squared statistic y, and for F with the share R = d1*F/(d2 + d1*F) of the sum of squares.
CHI2_RATIO = read("exp(-x/2)*gamma(d1/2)*(2/sqrt(x*y))**(d1/2 - 1)*besseli(d1/2 - 1, sqrt(x*y))")
F_SHARE = read("d1*F/(d2 + d1*F)")
F_RATIO = read("exp(-x/2)*hyp1f1((d1 + d2)/2, d1/2, R*x/2)")

# A t test. The noncentrality is theta*sqrt(N), and N is the sample size, or for two samples:
EFFECTIVE_SIZE = read("n*n2/(n + n2)")
T_I_OVER_F0 = read("sqrt(2*pi/N)*(1 + t**2/df)**((df + 1)/2)")

# Alternative over null, under a normal prior of variance g for the noncentrality; and under its positive half.
Z_NORMAL_PRIOR = read("exp(z**2/2*g/(1 + g))/sqrt(1 + g)")
T_NORMAL_PRIOR = read("(1 - r**2*g/(1 + g))**(-k/2)/sqrt(1 + g)")
Z_HALF_NORMAL_PRIOR = Z_NORMAL_PRIOR * read("2*Phi(z*sqrt(g/(1 + g)))")
T_HALF_NORMAL_PRIOR = T_NORMAL_PRIOR * read("2*betainc_regularized(k/2, k/2, 0, (1 + r*sqrt(g/(1 + g)))/2)")
# A Cauchy prior is a normal one in which 1/g has the gamma law of shape 1/2 and this rate.
CAUCHY_RATE = read("N*scale**2/2")

# The least Bayes factors over g-priors, which for a t test are the normal priors.
T_BF_NORMAL = read("Piecewise((Abs(t)*((df + 1)/(df + t**2))**((df + 1)/2), Abs(t) > 1), (1, True))")
CHI2_BF_NORMAL = read("Piecewise(((y/d1)**(d1/2)*exp((d1 - y)/2), y > d1), (1, True))")
F_BF_NORMAL = read("Piecewise((F**(d1/2)*((d1 + d2)/(d2 + d1*F))**((d1 + d2)/2), F > 1), (1, True))")
