"""Symbols' names and their LaTeX, in both directions: xbar is \\bar{x}, and eps_star is \\varepsilon^{*}."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from pointnull_sym.formula.tree import PI, Formula, num
from pointnull_sym.functions import NAMES, RESERVED

_LETTERS = (
    "alpha beta gamma delta epsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi varpi rho varrho sigma "
    "varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell"
)
LETTERS = {f"\\{name}": name for name in _LETTERS.split()} | {r"\varepsilon": "eps"}
_MACROS = {name: macro for macro, name in LETTERS.items()} | {"varepsilon": r"\varepsilon", "lam": r"\lambda"}
_VARIANTS = {"ϵ": r"\epsilon", "ϑ": r"\vartheta", "ϕ": r"\phi", "ϖ": r"\varpi", "ϱ": r"\varrho", "ℓ": r"\ell"}
ACCENTS = {f"\\{name}": name for name in ("bar", "hat", "tilde", "check", "underline")} | {
    r"\overline": "bar",
    r"\widehat": "hat",
    r"\widetilde": "tilde",
}

# Upright words that mean a function, wherever they stand.
FUNCTION_WORDS = {word: name for word, name in NAMES.items() if word in RESERVED - {*_MACROS, "sqrt"}}
# And those that mean one only before an operand, unless they are defined otherwise.
OVERRIDABLE_WORDS = {rf"\mathrm{{{word}}}": name for word, name in NAMES.items() if word not in RESERVED}
KEYWORDS = ("and", "or", "not", "if", "for", "when", "otherwise", "else", "iff", "true", "false")

# Before a bracket these letters are usually functions, so f(x + 1) is not taken for a product unasked.
FUNCTION_LETTERS = frozenset(
    (*"fghoFGHELOPQ", "ell", "delta", "psi", "Psi", "zeta", "chi", "phi", "varphi", "Phi", "Gamma")
)

# And these are usually operators even before a letter: an increment, a sum, a product and an expectation.
OPERATOR_LETTERS = ("Delta", "Sigma", "Pi", "E")
UPRIGHT_PI = r"\mathrm{\pi}"  # the constant, where a plain \pi could be taken for a parameter

_ACCENT = "|".join(dict.fromkeys(ACCENTS.values()))
_HEAD = rf"({'|'.join(_MACROS)}|[A-Za-z])({_ACCENT})?([0-9]*)(star)?|([A-Za-z]+)([0-9]*)"


class Name(NamedTuple):
    """A symbol as read from LaTeX. Each pair is a part's plain name and its LaTeX."""

    stem: tuple[str, str]
    accents: tuple[str, ...] = ()
    subscript: tuple[str, str] | None = None
    marks: tuple[str, ...] = ()  # "star", "dagger" or "prime"

    @property
    def plain(self) -> str:
        head = self.stem[0] + "".join(ACCENTS[accent] for accent in self.accents)
        return "_".join((head, *(self.subscript or ())[:1], *self.marks))

    @property
    def latex(self) -> str:
        text = self.stem[1]
        for accent in self.accents:
            text = f"{accent}{{{text}}}"
        if self.subscript:
            text += f"_{{{self.subscript[1]}}}"
        raised = "".join({"star": "*", "dagger": r"\dagger", "prime": r"\prime"}[mark] for mark in self.marks)
        return f"{text}^{{{raised}}}" if raised else text


def unslanted(character: str) -> str:
    """The ordinary letter for a mathematical italic one, as copied from a PDF. Any other character stays."""
    is_italic = unicodedata.name(character, "").startswith("MATHEMATICAL ITALIC") or character in "ℎµ"
    return chr(int(unicodedata.decomposition(character).split()[-1], 16)) if is_italic else character


def greek_macro(character: str) -> str | None:
    """The macro for a character such as θ."""
    if character in _VARIANTS:
        return _VARIANTS[character]
    found = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, ""))
    if not found:
        return None
    name = {"LAMDA": "lambda"}.get(found[2], found[2].lower())
    return _MACROS.get(name.capitalize() if found[1] == "CAPITAL" else {"epsilon": "eps"}.get(name, name))


def spelt(name: str) -> str:
    """The usual LaTeX for a name that was typed as text."""
    head, *rest = "".join(LETTERS.get(greek_macro(letter) or "", letter) for letter in name).split("_")
    found = re.fullmatch(_HEAD, head)
    plain = all(part.isascii() and part.isalnum() for part in rest)
    if not found or not plain or name in ("pi", "π") or found[5] in (*FUNCTION_WORDS, *KEYWORDS):
        return verbatim(name)
    stem = rf"\mathrm{{{found[5]}}}" if found[5] else _MACROS.get(found[1], found[1])
    accents = [f"\\{part}" for part in (found[2], *rest) if f"\\{part}" in ACCENTS]
    marks = [part for part in (found[4], *rest) if part in ("star", "dagger", "prime")]
    below = [
        part for part in (found[3] or found[6], *rest) if part and part not in marks and f"\\{part}" not in ACCENTS
    ]
    subscript = ",".join(map(_subscript, below))
    return Name(("", stem), tuple(accents), ("", subscript) if below else None, tuple(marks)).latex


def _subscript(part: str) -> str:
    italic = re.fullmatch(r"[0-9]*[A-Za-z]?[0-9]*|[i-n]{2}", part)
    return _MACROS.get(part) or (part if italic else rf"\mathrm{{{part}}}")


def verbatim(name: str) -> str:
    """The name letter for letter, in typewriter type. No other name prints like it."""
    return rf"\mathtt{{{''.join(map(_character, name))}}}"


def _character(character: str) -> str:
    if character in "_#%&":
        return "\\" + character
    return character if character.isascii() and character.isalnum() else f"[{ord(character):X}]"


def makes_pi_doubtful(terms: Sequence[Formula]) -> bool:
    """Whether pi stands in a sum as a probability would, as in 1 - pi or pi - pi_0."""
    unsigned = [each.args[0] if each.op == "neg" else each for each in terms]
    has_namesake = any(each.op == "sym" and re.match("pi(hat|bar|tilde|_)", each.value) for each in unsigned)
    return PI in unsigned and (has_namesake or (num(1), -PI) in pairwise(terms))


def indices(latex: str) -> set[str]:
    """The letters in a name's subscript: x_{i,j} depends on i and j in a way that no formula says."""
    subscript = re.sub(r"\\math\w+\{[^}]*\}", "", latex.partition("_{")[2])
    return {LETTERS.get(letter, letter) for letter in re.findall(r"\\[A-Za-z]+|[A-Za-z]", subscript)}
