"""Finds the formulas and the prose in a manuscript's files. Neither TeX nor any code in them is ever run."""

from pathlib import Path

from pointnull_sym.formula.latex.sources import Loaded, Sources, latex_file
from pointnull_sym.manuscripts.formats.markdown import markdown_file
from pointnull_sym.manuscripts.formats.notebooks import notebook_file
from pointnull_sym.manuscripts.formats.passages import Passages, passages
from pointnull_sym.manuscripts.formats.settings import settings_file
from pointnull_sym.manuscripts.formats.sweave import sweave_file

LOADERS = {
    ".tex": latex_file,
    ".rnw": sweave_file,
    ".md": markdown_file,
    ".rmd": markdown_file,
    ".qmd": markdown_file,
    ".ipynb": notebook_file,
}


def read_passages(path: str, project: Path | None = None) -> Passages:
    return passages(Sources(path, _loaded, project))


def _loaded(name: str, text: str, offset: int) -> Loaded:
    suffix = Path(name).suffix.lower()
    return LOADERS.get(suffix, settings_file if suffix == ".yml" else latex_file)(name, text, offset)
