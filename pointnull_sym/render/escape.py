"""Any text as LaTeX source that prints it: pure ASCII, in any font encoding, with nothing taken for markup."""

import re
import unicodedata

from pointnull_sym.formula.names import greek_macro
from pointnull_sym.render.boxes import text_width
from pointnull_sym.render.terminal import printable

# Each entry is a character and then the name of its macro.
_MATHS = (
    "≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ∝propto ±pm ×times ·cdot ⋅cdot ÷div ∞infty ∂partial ∫int ∑sum √surd ∈in ∉notin "
    "⊂subset ⊆subseteq ∪cup ∩cap ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee →to ←leftarrow ↔leftrightarrow "
    "⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↑uparrow ↓downarrow ✓checkmark ✗times □square ℓell ϵepsilon ϕphi µmu "
    "ςvarsigma •bullet"
)
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi §S ¶P †dag ‡ddag …dots"
_SIGNS = r"\backslash ~asciitilde ^asciicircum `asciigrave <less >greater |bar °degree €euro £sterling ©copyright"
_WRITTEN = {
    **{character: "\\" + character for character in "%&#_{}$"},
    **{entry[0]: rf"\ensuremath{{\{entry[1:]}}}" for entry in _MATHS.split()},
    **{digit: rf"\textsuperscript{{{value}}}" for value, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{digit: rf"\textsubscript{{{value}}}" for value, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{entry[0]: rf"\{entry[1:]}{{}}" for entry in _LETTERS.split()},
    **{entry[0]: rf"\text{entry[1:]}{{}}" for entry in _SIGNS.split()},
    **{
        "–": r"\textendash{}",
        "—": r"\textemdash{}",
        "−": r"\ensuremath{-}",
        "‘": "{`}",
        "’": "'",
        "“": "{``}",
        "”": "''",
        "⁄": "/",
    },
    **{'"': r"\texttt{\char34}", "[": "{[}", "*": "{*}"},  # after \\, a [ or * would be an option
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)
_CLUSTER = re.compile(r".[\u0300-\u036f]{0,3}")
_WIDE = 6.0  # a character that no standard font has is shown by its code point


def escaped(text: str, room: float = 15.0) -> str:
    """The text. A word wider than `room` ems may break anywhere."""
    words = (
        ("\\allowbreak\n" if width(word) > room else "").join(map(_cluster, _CLUSTER.findall(word)))
        for word in printable(text).split(" ")
    )
    source = re.sub(r"([-,])(?=\1)", r"\1{}", " ".join(words))  # or TeX would join the pair into one sign
    return re.sub(r"(.{100}\S*) +(?=\S)", "\\1\n", source)


def width(text: str) -> float:
    """An upper estimate, in ems."""
    text = printable(text)
    rare = (letter for letter in text if not letter.isascii())
    return text_width(text) + sum(_WIDE if "U+" in _cluster(letter) else _extra(letter) for letter in rare)


def _extra(letter: str) -> float:
    return len(unicodedata.normalize("NFKD", letter)) - 1.0 if unicodedata.decomposition(letter)[:1] == "<" else 0.0


def _cluster(cluster: str) -> str:
    """One character with its accents."""
    if cluster in _WRITTEN or cluster.isascii():
        return _WRITTEN.get(cluster, cluster)
    if len(cluster) == 1 and (macro := greek_macro(cluster)):
        return rf"\ensuremath{{{macro}}}"
    parts = unicodedata.normalize("NFKD", cluster)
    base, marks = parts[0], parts[1:]
    if marks and all(mark in _ACCENTS for mark in marks) and base.isalpha() and "U+" not in (text := _cluster(base)):
        for mark in marks:
            text = f"\\{_ACCENTS[mark]}{{{text}}}"
        return text
    if parts != cluster and not any(map(unicodedata.combining, parts)):
        return "".join(map(_cluster, parts))
    return "".join(rf"{{[}}U+{ord(letter):04X}]" for letter in cluster)
