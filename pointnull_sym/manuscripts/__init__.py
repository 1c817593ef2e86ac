"""Checking a manuscript as its author left it.

`formats` finds the formulas and the prose, `reading` makes terms of them, `context` decides what each relation is and
what bears on it, and `judging` asks the prover. None of this is trusted: the kernel decides only the statement shown.
"""
