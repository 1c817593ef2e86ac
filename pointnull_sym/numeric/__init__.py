"""Rigorous enclosures and correct rounding."""
