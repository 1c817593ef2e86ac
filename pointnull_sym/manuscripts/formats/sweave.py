"""Sweave and knitr files: LaTeX with chunks of R."""

import re

from pointnull_sym.formula.latex.sources import Loaded
from pointnull_sym.formula.latex.tex import tokens

_CHUNK = re.compile(r"^[ \t]*<<[^\n]*>>=.*?(?:^[ \t]*@[ \t]*(?:%[^\n]*)?$|\Z)", re.MULTILINE | re.DOTALL)
_INLINE_CODE = re.compile(r"(?<=\\Sexpr\{)(?:[^{}]|\{[^{}]*\})*+(?=\})")


def sweave_file(name: str, text: str, offset: int) -> Loaded:
    without_code = _INLINE_CODE.sub(_blank, _CHUNK.sub(_blank, text))
    return Loaded(text, list(tokens(without_code, offset)))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
