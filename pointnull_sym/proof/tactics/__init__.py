"""Proof search. Nothing here is trusted: a tactic only proposes steps to the kernel."""
