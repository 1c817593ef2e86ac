"""Blocks as a LaTeX fragment to \\input, or as a whole article for pdflatex. No line runs into the margin."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from zlib import crc32

from pointnull_sym.errors import InputError
from pointnull_sym.formula.tree import Formula
from pointnull_sym.render.blocks import Block, Calculation, Heading, Inline, Number, Plot, Table, Text, prose
from pointnull_sym.render.escape import escaped
from pointnull_sym.render.lines import display, inline, natural_width
from pointnull_sym.render.pgfplot import figure
from pointnull_sym.render.tabular import table

STANDARD_WIDTH = 32.0  # ems: the narrowest text of the standard classes, at 10, 11 or 12 points
_ARTICLE_WIDTH = 39.0  # the article's 41.5 ems, less the indent of a display
_DIGITS = ("Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")

# With this much stretch in reserve TeX can always end a line early, and so never overfills one.
# Reasons are tags, and stay on the right in a class that numbers equations on the left.
_BREAKING = r"\allowdisplaybreaks[1] \setlength{\emergencystretch}{\linewidth} \csname tagsleft@false\endcsname"
_PREAMBLE = r"""\documentclass[11pt,a4paper,fleqn]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[expansion=false]{microtype}
\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,booktabs,longtable,pgfplots}
\usepackage[font=small,labelfont=bf,labelsep=period,skip=6pt]{caption}
\pgfplotsset{compat=1.16}
\setlength{\mathindent}{2em}
\AtBeginDocument{\abovedisplayskip=6pt plus 2pt \belowdisplayskip=6pt plus 2pt}
\setlength{\LTcapwidth}{\textwidth}
\clubpenalty=10000 \widowpenalty=10000 \raggedbottom
% Tables and figures stay beside the statements that they belong to.
\newenvironment{inplace}[1]{\par\addvspace{3ex}\noindent\minipage{\linewidth}\captionsetup{type=#1}}
  {\endminipage\par\addvspace{3ex}}
\renewenvironment{table}[1][]{\inplace{table}}{\endinplace}
\renewenvironment{figure}[1][]{\inplace{figure}}{\endinplace}
"""


def fragment(blocks: Sequence[Block], width: float = STANDARD_WIDTH) -> str:
    """LaTeX to \\input into a document whose text is `width` ems wide. The first line names the packages it needs."""
    body = _body(blocks, width, numbered=False)
    needs = {"booktabs": r"\toprule", "longtable": r"\begin{longtable}", "pgfplots": r"\begin{axis}"}
    packages = ",".join(["amsmath", "amssymb", *(package for package, sign in needs.items() if sign in body)])
    return f"% Needs \\usepackage{{{packages}}}\n\\par\\begingroup {_BREAKING}\n{body}\n\\par\\endgroup\n"


def article(
    title: str,
    blocks: Sequence[Block],
    abstract: str | Sequence[Inline] = "",
    author: str = "",
    references: Sequence[str] = (),
) -> str:
    """A whole document. An abstract given as one string may hold formulas between backticks."""
    summary = inline(prose(abstract) if isinstance(abstract, str) else abstract, _ARTICLE_WIDTH / 2)
    lines = [
        _PREAMBLE + _BREAKING,
        rf"\title{{{escaped(title)}}}",
        rf"\author{{\parbox{{0.9\textwidth}}{{\centering {escaped(author)}}}}}" if author else r"\author{}",
        r"\date{}" if author else r"\date{\vspace{-6ex}}",
        "\n\\begin{document}\n\\maketitle",
        f"\\begin{{abstract}}\n\\noindent {summary}\n\\end{{abstract}}\n" if summary else "",
        _body(blocks, _ARTICLE_WIDTH, numbered=True),
        *([r"\section*{References}"] if references else []),
        *(rf"\par\smallskip\noindent\hangindent=1.5em {escaped(work)}" for work in references),
        "\\end{document}\n",
    ]
    return "\n".join(lines)


def macros(values: Mapping[str, Number | None], prefix: str = "pn") -> str:
    """One \\newcommand a value. A macro's name has only letters, so bf01_all becomes \\pnBfZeroOneAll.

    Where names such as p and P would share a macro, neither gets it, so that it can never pass from one to the other.
    Each gets a longer one, made from its own name alone. A value of None, which could not be computed, still counts.
    """
    if not re.fullmatch(r"[A-Za-z]+", prefix):
        raise InputError(f"a macro's prefix may have only the letters a to z, not {prefix!r}")
    sharing = Counter(map(_letters, values))
    lines = []
    for name, value in values.items():
        if value is None:
            continue
        macro, remark = prefix + _letters(name), ""
        if sharing[_letters(name)] > 1:
            macro += "X" + f"{crc32(name.encode()):08x}".translate(str.maketrans("0123456789", "ghijklmnop"))
            remark = f"% {name!a}"
        text = re.sub(r"(?s)^\$(.*)\$$", r"\\ensuremath{\1}", inline([value], STANDARD_WIDTH))
        lines.append(f"\\newcommand{{\\{macro}}}{{{text}}}{remark}\n")
    return "".join(lines)


def _letters(name: str) -> str:
    words = re.findall(r"[A-Za-z]+|[0-9]", name)
    return "".join(_DIGITS[int(word)] if word.isdigit() else word[0].upper() + word[1:] for word in words) or "Value"


def _body(blocks: Sequence[Block], width: float, numbered: bool) -> str:
    sources: list[str] = []
    indent = 0.0
    previous: Block | None = None
    for block in _gathered(blocks):
        match block:
            case Heading():
                command = ("section", "subsection", "subsubsection")[min(max(block.level, 1), 3) - 1]
                sources.append(rf"\{command}{'' if numbered else '*'}{{\protect\raggedright {escaped(block.text)}}}")
            case Text():
                indent = _indent(block)
                sources.append(_paragraph(block, width))
            case list() if isinstance(previous, Text):  # a display belongs to the paragraph before it
                sources[-1] += "\n" + display(block, width - indent)
            case list():
                indent = 0.0
                sources.append(display(block, width))
            case Table():
                sources.append(table(block, width))
            case Plot():
                sources.append(figure(block, width))
        previous = None if isinstance(block, list) else block
    return "\n\n".join(sources)


def _gathered(blocks: Sequence[Block]) -> Iterator[Block | list[Calculation]]:
    """Chains that follow one another make one display."""
    for displayed, run in groupby(blocks, lambda block: isinstance(block, Calculation)):
        members = list(run)
        yield from [[each for each in members if isinstance(each, Calculation)]] if displayed else members


def _indent(text: Text) -> float:
    return 1.5 * min(text.indent, 4)


def _paragraph(text: Text, width: float) -> str:
    """A labelled paragraph is set like a theorem, and a long formula is displayed."""
    room = width - _indent(text)
    source = r"\addvspace{\smallskipamount}" if text.indent or not text.label else r"\addvspace{\bigskipamount}"
    source += rf"\noindent\hangindent={_indent(text)}em\hangafter=0 " if text.indent else r"\noindent "
    if text.label:
        label = escaped(text.label[0].upper() + text.label[1:] if text.label.split()[0].isalpha() else text.label)
        stop = "" if text.label.rstrip().endswith((".", ":", "?", "!")) else "."
        source += rf"\text{'it' if text.indent else 'bf'}{{{label}{stop}}}\enskip "
    runs = [(long, list(run)) for long, run in groupby(text.parts, lambda part: _is_long(part, room))]
    for place, (long, run) in enumerate(runs):
        if not long:
            source += inline(run, room / 2)
            continue
        following = runs[place + 1][1] if place + 1 < len(runs) else [""]
        stop = following[0][0] if isinstance(following[0], str) and following[0].startswith(tuple(".,;:")) else ""
        if stop:  # punctuation belongs inside the display
            following[0] = str(following[0])[1:].lstrip()
        formulas = [part for part in run if isinstance(part, Formula)]
        for count, formula in enumerate(formulas, 1):
            ending = stop if count == len(formulas) else ""
            source = f"{source.rstrip()}\n{display([Calculation(formula, stop=ending)], room)}\n"
    return source.rstrip()


def _is_long(part: Inline, room: float) -> bool:
    return isinstance(part, Formula) and natural_width([part]) > 0.7 * room
