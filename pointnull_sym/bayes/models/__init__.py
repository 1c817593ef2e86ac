"""What the user states: named distributions, mixtures, and models of observations."""
