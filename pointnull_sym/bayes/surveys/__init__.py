"""Functions of theta that are too long to handle as formulas: a sample's likelihood, a t test's, a large mixture.

The range is a tree of cells. Where the function is faint, crude bounds suffice. Where it matters, one Taylor polynomial
with a proved remainder stands for all its terms, so the cost is about linear in their number. `cells` holds the tree,
`masses` integrates over it, and `shapes` finds where the function rises and falls.

These are Taylor models in place of formulas, and their only variable is a model's parameter. What they find is the
`Piece`s of `numeric.shapes`, and suprema are read off those by `numeric.shapes.maxima`.
"""
