"""Whole documents: derivation files, manuscripts and their reports."""
