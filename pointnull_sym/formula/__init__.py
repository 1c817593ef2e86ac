"""Formulas as written: the tree, the function table and the readers."""
