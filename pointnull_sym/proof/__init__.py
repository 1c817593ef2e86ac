"""The kernel, the tactics that drive it, the search for counterexamples, and derivations."""
