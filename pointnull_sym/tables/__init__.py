"""Certified values on a grid, and the judging of printed tables."""
