"""Which files are manuscripts, and which of them their author has marked."""

import re
from pathlib import Path

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.displays import Display, displays
from pointnull_sym.formula.latex.marks import is_mark
from pointnull_sym.formula.latex.sources import MAX_CHARACTERS, Sources
from pointnull_sym.formula.latex.tex import tokens
from pointnull_sym.manuscripts.formats import LOADERS, read_passages
from pointnull_sym.texts import read_text


def is_manuscript(path: Path) -> bool:
    return path.suffix.lower() in LOADERS


def is_marked(path: Path) -> bool:
    """Whether it, or a file that it includes, has a comment such as `% check`."""
    if path.suffix.lower() != ".tex":
        return False
    sources = Sources(path)
    if any(isinstance(each, Display) and each.mark for each in displays(sources)):
        return True
    comments = (line for each in sources.files for line in re.findall(r"(?<!\\)%+\s*check\s*:.*", each.text))
    return any(
        is_mark(token, or_nearly=False) and re.search(r"[<>=\\]", token.text)
        for line in comments
        for token in tokens(line)
    )


def manuscripts_in(folder: Path) -> list[Path]:
    """In it and below, but for hidden ones, those that another includes, and those that are made from another."""
    paths = sorted(each for each in folder.rglob("*") if each.is_file() and is_manuscript(each))
    paths = [each for each in paths if not any(part.startswith(".") for part in each.relative_to(folder).parts)]
    woven = {each.with_suffix("") for each in paths if each.suffix.lower() not in (".tex", ".md")}
    paths = [each for each in paths if each.suffix.lower() not in (".tex", ".md") or each.with_suffix("") not in woven]
    included = {name for each in paths for name in _included(each)}
    if not paths:
        raise InputError(f"there is no manuscript in {folder}")
    return [each for each in paths if each.resolve() not in included] or paths


def _included(path: Path) -> list[Path]:
    if path.suffix.lower() == ".ipynb" or not re.search(
        r"\\(input|include|subfile|(sub)?import)\b", read_text(path, MAX_CHARACTERS)
    ):
        return []
    return [Path(each.name).resolve() for each in read_passages(str(path)).sources.files[1:]]
