"""The YAML of R Markdown and Quarto. Only the macros that it defines matter, and the files of macros that it names."""

import re
from collections.abc import Iterator

from pointnull_sym.formula.latex.sources import Loaded
from pointnull_sym.formula.latex.tex import DEFINERS, Tex, tokens

_GROUP = r"\{(?:[^{}\\]|\\.|\{(?:[^{}\\]|\\.|\{(?:[^{}\\]|\\.|\{[^{}]*+\})*+\})*+\})*+\}"
# To the end of its line, or of a group that runs on past that.
DEFINITION = (
    rf"(?:{'|'.join(map(re.escape, sorted(DEFINERS)))}|\\input|\\usepackage)\b(?:[^\n{{$]|{_GROUP}){{0,200}}+[^\n$]*+"
)
_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.(?:tex|sty)\b")


def settings_file(name: str, text: str, offset: int) -> Loaded:
    return Loaded(text, list(macros_in(text, offset)))


def macros_in(settings: str, offset: int) -> Iterator[Tex]:
    for found in _FILE.finditer(settings):
        yield from package(found[0], offset + found.start())
    for found in re.finditer(DEFINITION, settings):
        if not found[0].startswith(r"\input"):
            yield from tokens(found[0], offset + found.start())


def package(name: str, at: int) -> list[Tex]:
    """The command that takes a file's macros, if the file is there."""
    return [Tex(each, at) for each in (r"\usepackage", "{", name, "}")]
