"""Which files are manuscripts, and which of them their author has marked."""

import re
from pathlib import Path

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.displays import Display, displays
from pointnull_sym.formula.latex.marks import is_mark
from pointnull_sym.formula.latex.sources import Sources
from pointnull_sym.formula.latex.tex import tokens
from pointnull_sym.manuscripts.formats import LOADERS, read_passages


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
    """In it and below, but for those that are hidden, made from another, included by another, or have no formula."""
    paths = sorted(each for each in folder.rglob("*") if each.is_file() and is_manuscript(each))
    paths = [each for each in paths if not any(part.startswith(".") for part in each.relative_to(folder).parts)]
    if not paths:
        raise InputError(f"there is no manuscript in {folder}")
    woven = {each.with_suffix("") for each in paths if each.suffix.lower() not in (".tex", ".md")}
    paths = [each for each in paths if each.suffix.lower() not in (".tex", ".md") or each.with_suffix("") not in woven]
    included, wanted = set[Path](), list[Path]()
    for path in paths:
        passages = read_passages(str(path), folder)
        files = {Path(each.name).resolve() for each in passages.sources.files[1:]} - passages.macro_files
        if path.resolve() not in included:  # of two that include each other, the first stays
            included |= files
        if passages.formulas or passages.problems:
            wanted.append(path)
    return [each for each in wanted if each.resolve() not in included] or paths[:1]
