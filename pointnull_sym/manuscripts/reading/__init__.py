"""From the LaTeX of a formula to chains of terms, as a reader who knows the field would take it."""
