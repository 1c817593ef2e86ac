"""The keys of `evidence` or `credible` over a grid: as a table, a plot, or the check of a printed table."""
