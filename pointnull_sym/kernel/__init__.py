"""The trusted part of the prover."""
