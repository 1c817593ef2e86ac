"""Certificates: proofs and refutations as files, which can be replayed with no search."""
