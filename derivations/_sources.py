"""The works that the bundled derivations restate or cite."""

GS_AUTHORS = "Gómez-Villegas and Sanz"
GS_TITLE = "Reconciling Bayesian and frequentist evidence in the point null testing problem"
THULIN_TITLE = "On decision-theoretic justifications for Bayesian hypothesis testing through credible sets"

BERGER_SELLKE = (
    "Berger, J. O. and Sellke, T. (1987). Testing a point null hypothesis: the irreconcilability of p values and "
    "evidence. Journal of the American Statistical Association 82, 112–122."
)
EDWARDS = (
    "Edwards, W., Lindman, H. and Savage, L. J. (1963). Bayesian statistical inference for psychological research. "
    "Psychological Review 70, 193–242."
)
GS = f"Gómez-Villegas, M. A. and Sanz, L. {GS_TITLE}."
KHINCHINE = "Khinchine, A. Ya. (1938). On unimodal distributions (in Russian)."
MADRUGA = (
    "Madruga, M. R., Esteves, L. G. and Wechsler, S. (2001). On the Bayesianity of Pereira–Stern tests. "
    "Test 10, 291–299."
)
SELLKE = (
    "Sellke, T., Bayarri, M. J. and Berger, J. O. (2001). Calibration of p values for testing precise null "
    "hypotheses. The American Statistician 55, 62–71."
)
THULIN = f"Thulin, M. {THULIN_TITLE}. An early version of arXiv:1210.1066."
HELD_OTT = (
    "Held, L. and Ott, M. (2018). On p-values and Bayes factors. Annual Review of Statistics and Its Application 5, "
    "393–419."
)
ROUDER = (
    "Rouder, J. N., Speckman, P. L., Sun, D., Morey, R. D. and Iverson, G. (2009). Bayesian t tests for accepting and "
    "rejecting the null hypothesis. Psychonomic Bulletin & Review 16, 225–237."
)
