"""From a link and the facts about it to goals for the prover, and from its answers to a verdict."""
