"""Point-null evidence, credible sets and Bayes rules for the user's own problem."""
