"""A formula near an end of its range, where x runs off to infinity or closes in on a singular point.

Read the modules in this order.
    constants    the coefficients: exact where they can be, so that equal ones cancel;
    scales       the asymptotic scale, and bounds on its members;
    series       arithmetic on expansions in that scale, with Taylor's theorem;
    expansions   the expansion of a formula, by the function table;
    tails        what an expansion says of an integral, a sum or a supremum.
"""
