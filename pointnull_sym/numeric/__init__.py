"""Rigorous enclosures and correct rounding.

Start at `enclose`. In python-flint, arb(m, r) is the ball m ± r, and arb((1, n)) is 2**n. A comparison is true only if
it holds for all points of both balls, so `not a < b` is weaker than `a >= b`, and is true if either is NAN.
"""
