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
