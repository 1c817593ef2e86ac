"""Display blocks, and their forms for a terminal, LaTeX and a notebook."""
