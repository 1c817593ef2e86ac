"""The two papers, applied to the user's own problem.

    evidence/   the p-value beside the Bayesian lower bounds, from `formulas`; `figure` draws them
    credible/   credible sets and their tests, under the tables in `losses`
    rules       the Bayes action for any table of losses

The first two rest on `models/` (what the user states), and all three on `answers`, which keeps the time-out.
"""
