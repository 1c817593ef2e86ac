"""The tokens of SymPy-style text, one at a time, and errors that point at them."""

import re
from typing import NoReturn
from unicodedata import decomposition, normalize

from pointnull_sym.errors import InputError
from pointnull_sym.formula.names import unslanted

MAX_LENGTH = 250_000
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<name>[^\W\d]\w*)"
    r"|(?P<sign>\*\*|[=!<>]=|\S)|(?P<end>$))"
)
# As in 1,000 and 0,05, and a journal's 1·96. But 1·3·5 is a product.
_SPLIT_NUMBER = re.compile(r"\d+,0\d+|(?<!\d·)\d+·(?!10(\^|\*\*))\d++(?!·\d)")
SIGNS = {"^": "**", "−": "-", "×": "*", "·": "*", "≤": "<=", "≥": ">=", "≠": "!=", "π": "pi", "∞": "oo"}
SIGNS |= {"∼": "~", "∣": "|"}
_HINTS = {
    "=": "write == for equality",
    "!": "write factorial(n)",
    "|": "write Abs(x), or Or(a, b)",
    "&": "write And(a, b)",
    "and": "write And(a, b)",
    "or": "write Or(a, b)",
    "\\": "for LaTeX, set `latex`",
    "[": "use round brackets",
    "{": "use round brackets",
}


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}")


class Tokens:
    def __init__(self, text: str) -> None:
        check_length(text)
        self.text, self.end = text.rstrip(), 0
        self.kind = self.token = ""
        self.advance()

    def advance(self) -> str:
        passed = self.token
        found = _TOKEN.match(self.text, self.end)
        assert found and found.lastgroup
        self.kind, self.start, self.end = found.lastgroup, found.start(found.lastgroup), found.end()
        written = self.letters(found[self.kind]) if self.kind == "name" else found[self.kind]
        self.token = SIGNS.get(written, written)
        if written.isdigit() and (split := _SPLIT_NUMBER.match(self.text, self.start)):
            self.fail(f"{split[0][:30]} may be one number or two; use a decimal point and no separator, or add spaces")
        return passed

    def letters(self, written: str) -> str:
        """A name in plain letters: the italic ones that a PDF gives are the same as those that are typed."""
        if written.isascii() or not written.isidentifier():
            return written
        if any(decomposition(letter).startswith("<super>") for letter in written):
            self.fail(f"{written[:30]!r} cannot be a symbol: write a power as x**n")
        # But a bold x is not x, and the two forms of theta are two symbols.
        plain = "".join(map(unslanted, written))
        name = plain if "ϖ" in plain else normalize("NFKC", plain)
        if name != plain and name in re.findall(r"\w+", "".join(map(unslanted, self.text))):
            self.fail(f"{written[:30]} and {name[:30]} may be one symbol or two; write them alike, or rename one")
        return name

    def fail(self, problem: str, at: int | None = None) -> NoReturn:
        at = self.start if at is None else at
        first = max(0, at - 60)
        excerpt = re.sub(r"[^\S ]|[\x00-\x1f]", " ", self.text[first : at + 20])
        raise InputError(f"column {at + 1}: {problem}\n  {excerpt}\n  {' ' * (at - first)}^")

    def unexpected(self, wanted: str) -> NoReturn:
        found = "the end" if self.kind == "end" else repr(self.token[:30])
        product = self.kind in ("name", "number") or self.token == "("
        hint = _HINTS.get(self.token, "write * for a product" if product else "")
        self.fail(f"expected {wanted}, found {found}" + (f" ({hint})" if hint else ""))

    def take(self, token: str) -> bool:
        return self.token == token and bool(self.advance())

    def expect(self, token: str) -> None:
        if not self.take(token):
            self.unexpected(repr(token))
