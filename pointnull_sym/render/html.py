"""Display blocks and LaTeX formulas as HTML. Whatever came from a user is escaped, and stays text."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from pointnull_sym.formula.tree import Formula
from pointnull_sym.render.blocks import Block, Calculation, Heading, Inline, Number, Text
from pointnull_sym.render.maths import typeset

MAX_LATEX = 20_000  # characters; a longer formula is shown as its source

# The converter also makes links and styles, as the LaTeX asks. Only these get through.
_TAGS = frozenset(
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd "  # noqa: SIM905
    "mstyle mpadded mphantom".split()
)
_ATTRIBUTES = frozenset(
    "display displaystyle scriptlevel mathvariant stretchy fence form accent movablelimits largeop linethickness "  # noqa: SIM905
    "minsize maxsize width lspace rspace columnalign".split()
)

_FONTS = ("bold", "bold-italic", "script", "double-struck", "fraktur")
_SIGNS = {"~": "∼", "¯": "‾"}  # as TeX draws them


def mathml(latex: str, *, display: bool = False, links: Mapping[str, str] | None = None) -> str:
    r"""`links` gives the attributes of an anchor for each marker: the sign after \text{marker} becomes that anchor."""
    try:
        if len(latex) > MAX_LATEX:
            raise ValueError
        return _markup(convert_to_element(latex, display="block" if display else "inline"), links or {})
    except Exception:  # the converter fails in many ways, and the source is the next best thing to show
        shown = escape(latex)
        for marker, attributes in (links or {}).items():
            shown = shown.replace(rf"\text{{{marker}}}", f"<a {attributes}>●</a>")
        return f"<code>{shown}</code>"


def _markup(element: Element, links: Mapping[str, str], anchors: list[str] | None = None) -> str:
    """`anchors` holds the anchor that waits for the next sign, if there is one."""
    anchors = [] if anchors is None else anchors
    text = unescape(element.text or "")
    if element.tag == "mtext" and text in links:
        waiting = f"<mtext><a {anchors.pop()}>●</a></mtext>" if anchors else ""
        anchors.append(links[text])
        return waiting
    if (font := element.get("mathvariant")) in _FONTS:
        text = "".join(_in_font(character, font) for character in text)
    content = escape(_SIGNS.get(text, text) if element.tag in ("mi", "mo") else text)
    if text and anchors:
        content = f"<a {anchors.pop()}>{content}</a>"
    content += "".join(_markup(child, links, anchors) for child in element)
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in element.items() if name in _ATTRIBUTES)
    return f"<{tag}{attributes}>{content}</{tag}>"


def _in_font(character: str, font: str) -> str:
    """Browsers ignore `mathvariant`, so a letter in a font is written as the character that Unicode has for it."""
    letter = re.sub("^(LATIN|GREEK) |LETTER ", "", unicodedata.name(character, ""))
    style = font.upper().replace("BOLD-", "BOLD ")
    for name in (f"MATHEMATICAL {style} {letter}", f"{style} {letter}"):
        with suppress(KeyError):
            return unicodedata.lookup(name)
    return character


def inline(parts: Sequence[Inline]) -> str:
    return "".join(map(_part, parts))


def _part(part: Inline) -> str:
    if isinstance(part, Formula):
        return mathml(rf"\displaystyle {typeset(part)}")
    return escape(part.digits if isinstance(part, Number) else part)


def html(blocks: Sequence[Block]) -> str:
    """Headings, paragraphs and chains, which are what a verdict is made of."""
    lines = []
    for block in blocks:
        if isinstance(block, Heading):
            lines.append(f"<h3>{escape(block.text)}</h3>")
        elif isinstance(block, Text):
            label = f'<b class="{block.tone}">{escape(block.label)}</b> ' if block.label else ""
            lines.append(f'<p style="margin-left:{block.indent}em">{label}{inline(block.parts)}</p>')
        elif isinstance(block, Calculation):
            links = (f" {escape(link.relation)} {_part(link.right)}" for link in block.links)
            lines.append(f"<p>{_part(block.first)}{''.join(links)}</p>")
    return "\n".join(lines)
