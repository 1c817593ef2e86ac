"""The scanner for a manuscript that was not written for this program. It takes any name, and the signs of events."""

import re

from lark import Token

from pointnull_sym.formula.latex import vocabulary
from pointnull_sym.formula.latex.brackets import token
from pointnull_sym.formula.latex.scanner import Scanner, scan
from pointnull_sym.formula.latex.symbols import scan_word, subscripted
from pointnull_sym.formula.latex.tex import Tex, Unreadable, spelled
from pointnull_sym.formula.names import ACCENTS, FUNCTION_WORDS, LETTERS, Name
from pointnull_sym.manuscripts.reading.derivatives import OF_SQUARE, SQUARE
from pointnull_sym.manuscripts.reading.laws import is_law_name

STAND_IN = "\0"  # leads a token that stands for a name which has been read already
VARIABLE_PI = r"\variablepi"  # in a differential, where the grammar would refuse the constant
DOTS = Name(("?dots", r"\dots"))  # in a sum or a product

ACRONYMS = ("OR", "IF")  # an odds ratio and an influence function, unless they stand between two things

_ACRONYM = re.compile(
    r"[A-Z]{3,}|BF|LR|SE|SD|KL|SS|MS|CI|OR|RR|HR|VE|LL|ML|[TF][PN]|df|se|sd|tr"
    r"|[Vv]ar|[Cc]ov|[Cc]orr?|Prob|Bias|const|diag|logit"
)
_ENGLISH = re.compile(r"[A-Z]?(?=[a-z]*[aeiou])[a-z]{5,}|[A-Z](?=[a-z]*[eou])[a-z]{3,}")
_FUNCTION_WORD = re.compile(
    r"[A-Z](?=[a-z]*[aeiou])[a-z]{2,}|loss|risk|bias|odds|lik|sign|mean|mode|[cp][dm]f|do|NG|IW|NB|LN|PO|BetaBin"
)
_SHORT_WORD = re.compile(r"age|sex|obs|rep|new|old|data|rate|size|time|year|cost|post|prob|mean|odds|loss|rest|true")
_SUPERSCRIPT_WORD = (
    r"opt|obs|rep|new|old|post|prior|pred|mis+|true|est|prop|cur+|min|max|adj|eff|tot|emp|loo|test|train|null|alt|ref"
    r"|MLE?|MAP|O?LS|[GW]LS|JS|EB|MC|IS|MM|Bayes"
)
_ACCENTS = (r"\dot", r"\ddot", r"\breve", r"\mathring", r"\acute", r"\grave")
_ACCENTED_WORD = re.compile(r" ?\{ ?(\\(?:mathrm|text) ?\{)?([A-Za-z]{2,9}) ?\}(?(1) ?\})")
_LABEL = re.compile(
    rf"\(?({_SUPERSCRIPT_WORD})\)?|\\(min|max|circ)|"
    r"\(([A-Za-z0-9]|\\ell|[0-9]+|[ijkmrst] ?[-+] ?[0-9]|\\(text|math).*)\)|\\(text|math(rm|it))\{(?![TtHc]\}).*\}"
)
_SIGNS = {r"\cap": ("AND", "And"), r"\cup": ("OR", "Or"), r"\prod": ("OPERATOR", "Product")}


def signs_of(items: list[Tex]) -> list[Token]:
    """An error's place is that of a token in the list."""
    return scan([Tex(each.text, place, each.spaced) for place, each in enumerate(items)], len(items), _Lenient)


def bare(name: Name) -> str:
    """A name's letters, whatever their font, and without its subscript."""
    return re.sub(r"\\(math[a-z]+|operatorname)|[\\{}]", "", name.stem[1])


def _identifier(items: list[Tex]) -> str:
    words = [LETTERS.get(each.text, each.text) for each in items if not each.text.startswith((r"\math", r"\text"))]
    named = {"+": "plus", "-": "minus", "*": "ast", ".": "dot", ",": "_", ":": "_to_", "/": "_over_"}
    named |= {"|": "_given_", r"\mid": "_given_", "=": "_is_", "<": "_below_", ">": "_above_", "'": "prime"}
    return re.sub(r"[^A-Za-z0-9_]", "", "".join(named.get(word, word) for word in words)) or "mark"


class _Lenient(Scanner):
    def step(self, first: Tex) -> None:
        text, stream = first.text, self.stream
        if text.startswith(STAND_IN):
            self.emit("NAME", first, Name((text[1:], rf"\mathtt{{{text[1:]}}}")))
        elif text in (r"\begin{cases}", r"\end{cases}"):
            self.brackets.cases(first._replace(text=text.partition("{")[0]))
            self.name = None
        elif text == VARIABLE_PI:
            self.emit("NAME", first, Name(("pi_", r"{\pi}")))
        elif text in _SIGNS:
            self.emit(_SIGNS[text][0], first, _SIGNS[text][1])
        elif text == r"\mathbf" and "1" not in (stream.peek().text, stream.peek(1).text):
            self.decorated_name(first, "bf")
        elif text == r"\dots" and "," not in (stream.peek().text, *self.out[-1:]):
            self.emit("NAME", first, DOTS)
        elif text == r"\mathbb" and (found := re.match(r" ?\{ ?([ABDFGHJ-MOS-UW-Y]) ?\}", self.ahead(3))):
            stream.argument()
            self.emit("NAME", first, Name((f"{found[1]}bb", rf"\mathbb{{{found[1]}}}")))
        elif text in ACCENTS and (found := _ACCENTED_WORD.match(self.ahead(14))) and text != r"\underline":
            stream.argument()
            self.emit("NAME", first, Name((found[2], rf"\mathrm{{{found[2]}}}"), accents=(text,)))
        elif text == OF_SQUARE:
            root = self.inner(stream.argument())[0]
            if root.type != "NAME":
                raise Unreadable("the variable of this derivative is not read", first.at)
            self.emit("NAME", first, root.value._replace(stem=(root.value.stem[0] + SQUARE, root.value.stem[1])))
        elif text in _ACCENTS:
            self.decorated_name(first, text[1:])
        elif text == r"\mathcal" and re.match(r" ?\{ ?[A-Z]{2,4} ?\}", self.ahead(6)):
            word = spelled(stream.argument()).strip()
            self.emit("NAME", first, Name((f"{word}cal", rf"\mathcal{{{word}}}")))
        elif text in (r"\iint", r"\iiint"):
            stream.push([first._replace(text=r"\int")] * text.count("i"))
        elif text == r"\langle":  # a mean, as physicists write it
            self.emit("NAME", first, Name(("E", "E")))
            self.brackets.opens("[", first)
        elif text == r"\rangle":
            self.brackets.closes("]", first)
        elif text == r"\%":
            self.emit("TIMES", first, "*")
            self.emit("NUMBER", first, "1e-2")
        else:
            super().step(first)

    def ahead(self, count: int) -> str:
        return spelled(map(self.stream.peek, range(count)))

    def decorated_name(self, first: Tex, suffix: str) -> None:
        inner = self.inner(self.stream.argument())
        if len(inner) != 1 or inner[0].type != "NAME":
            problem = "it holds a vector or a matrix" if suffix == "bf" else f"{first.text} stands over several signs"
            raise Unreadable(problem, first.at)
        name: Name = inner[0].value
        self.emit("NAME", first, name._replace(stem=(name.stem[0] + suffix, f"{first.text}{{{name.stem[1]}}}")))

    def letter(self, first: Tex) -> None:
        """Letters that spell a function, an acronym or a word are one name. Any others are a product."""
        if not (len(first.text) == 1 and first.text.isascii()):
            super().letter(first)
            return
        word, stream = first.text, self.stream
        while (
            len(word) < 30 and re.fullmatch("[A-Za-z]", (ahead := stream.peek(len(word) - 1)).text) and not ahead.spaced
        ):
            word += ahead.text
        is_applied = stream.peek(len(word) - 1).text in ("(", "[")
        prefix = next((each for each in ("log", "exp", "ln") if word.startswith(each) and len(word) < 5), "")
        is_name = word in FUNCTION_WORDS or word == "Pr" or _ACRONYM.fullmatch(word) or _ENGLISH.fullmatch(word)
        is_differential = word == "df" and any(sign.type == "INTEGRAL" for sign in self.out[-200:])
        is_word = _SHORT_WORD.fullmatch(word) and stream.peek(len(word) - 1).text != "^"
        word = (
            word
            if (is_name and not is_differential)
            or is_word
            or (is_applied and (is_law_name(word) or _FUNCTION_WORD.fullmatch(word)))
            else prefix or first.text
        )
        for _ in word[1:]:
            stream.next()
        if len(word) == 1:
            self.emit("NAME", first, Name((word, word)))
        else:
            kind, value = scan_word(first._replace(text=r"\mathrm"), word)
            self.emit(kind, first, value)

    def upright(self, first: Tex) -> None:
        items = self.stream.argument()
        written = spelled(items).strip()
        is_between = self.out and self.out[-1].type in ("NAME", "NUMBER", "CLOSE") and self.stream.peek().text.isalnum()
        if spelled(items) in ACRONYMS and not is_between:
            self.emit("NAME", first, Name((written, rf"\mathrm{{{written}}}")))
        elif written.lower().strip(" .,;") in vocabulary.PHRASES or "$" in written or not written.strip(" .,;"):
            self.stream.push([Tex("{", first.at), *items, Tex("}", first.at)])
            super().upright(first)
        elif re.fullmatch(r"[A-Za-z][A-Za-z0-9 .'-]*", written):
            kind, value = scan_word(first._replace(text=r"\mathrm"), re.sub(r"[ .'-]", "", written))
            self.emit(kind, first, value)
        else:
            self.stream.push([Tex("{", first.at), *items, Tex("}", first.at)])

    def script(self, first: Tex) -> None:
        """Any subscript of a name is a label, and so is a superscript such as (t) or a word."""
        if self.name is None or first.text == "'":
            super().script(first)
            return
        is_braced = self.stream.peek().text == "{"
        items = self.script_argument()
        written = spelled(items).strip()
        name: Name = self.out[self.name].value
        is_label = _LABEL.fullmatch(written) and not (name.plain == "e" and written[0] == "(")
        if first.text == "_" and items:
            self.rename(_with_subscript(name, items, first))
        elif (
            is_label
            or (bare(name) == "BF" and written in ("0", "1"))
            or (written in ("+", "-") and not self.after_arrow and is_braced)
        ):
            stem = (f"{name.stem[0]}_{_identifier(items)}", f"{{{name.stem[1]}^{{{written}}}}}")
            self.rename(name._replace(stem=stem))
        elif items:
            is_one = len(items) == 1 and not is_braced
            self.stream.push(items if is_one else [Tex("{", first.at), *items, Tex("}", first.at)])
            super().script(first)

    def rename(self, name: Name) -> None:
        assert self.name is not None
        old = self.out[self.name]
        self.out[self.name] = token("NAME", old, old.start_pos, name)

    def loose_group(self, inner: list[Token], first: Tex) -> list[Token]:
        """Braces that hold an argument or an integrand, as in \\exp{-x} and \\int{f(x) dx}."""
        if any(sign.type == "INTEGRAL" for sign in self.out) and [str(each) for each in inner[-2:-1]] == ["d"]:
            return inner
        follows_operator = any(sign.type in ("FUNCTION", "OPERATOR", "INTEGRAL") for sign in self.out[-12:])
        lead = self.out[-1] if self.out else None
        is_first = lead is None or lead.type in ("OPEN", "COMMA", "MID", "RELATION") or lead == "+"
        if is_first and self.stream.peek().text in (")", "]", r"\}", ",", ";", "|", r"\mid", "+", "-", ""):
            return inner
        if not follows_operator and any(sign.type == "SIGN" for sign in inner) and inner[0].type != "OPEN":
            return super().loose_group(inner, first)
        return [token("OPEN", "(", first.at, "("), *inner, token("CLOSE", ")", first.at, ")")]


def _with_subscript(name: Name, items: list[Tex], sign: Tex) -> Name:
    try:
        return subscripted(name, items, sign)
    except Unreadable:
        if name.subscript:
            raise
        return name._replace(subscript=(_identifier(items), spelled(items).strip()))
