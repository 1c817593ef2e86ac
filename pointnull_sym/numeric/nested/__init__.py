"""An integral or a sum as a function F of a symbol in its body, for the binder around it to integrate, sum or search.

Read the modules in this order.
    panels       the inner range as half-lines, and the panels that cover those;
    majorants    a bound on F over a complex box, which also shows that F is analytic there;
    plans        one rule of quadrature, or one run of terms, for a whole range of the symbol;
    corners      arithmetic on orders of magnitude in two unbounded variables;
    growth       F near a singular or infinite end of the outer range, by that arithmetic;
    inner        F itself, which chooses among these, and stands in the outer body as one more function.
                 Where it is asked for often, it is a polynomial with a proved error (`numeric.chebyshev`).
"""
