"""Sweave and knitr files: LaTeX with chunks of R."""

import re

from pointnull_sym.formula.latex.sources import Loaded
from pointnull_sym.formula.latex.tex import tokens

_CHUNK = re.compile(r"^[ \t]*<<[^\n]*>>=.*?(?:^[ \t]*@(?:[ \t%][^\n]*)?$|\Z)", re.MULTILINE | re.DOTALL)
_CHILD = re.compile(r"""\s*(?:(?:<<|```)[^\n]*?\bchild ?= ?["']|#\| ?child: ["']?)([\w ./-]+\.\w+)""")
_INLINE_CODE = re.compile(r"(?<=\\Sexpr\{)(?:[^{}]|\{[^{}]*\})*+(?=\})")


def sweave_file(name: str, text: str, offset: int) -> Loaded:
    latex = _INLINE_CODE.sub(_blank, _CHUNK.sub(lambda found: without_code(found[0]), text))
    latex = latex.replace(r"\SweaveInput{", r"\input      {")
    return Loaded(text, list(tokens(latex, offset)))


def without_code(chunk: str) -> str:
    """Blanks of the same length, with the command to include the chunk's child document, if it has one."""
    child = _CHILD.match(chunk)
    return (rf"\input{{{child[1]}}}" if child and not child[1].endswith(".html") else "").ljust(len(chunk))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
