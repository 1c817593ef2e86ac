- id: pointnull
  name: pointnull
  description: Check the mathematics of manuscripts, and fail on a step that is refuted
  entry: pointnull check
  language: python
  files: (?i)\.(tex|rnw|md|rmd|qmd|ipynb)$
  require_serial: true
