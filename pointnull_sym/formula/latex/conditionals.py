"""TeX's conditionals in a manuscript. Where the test is known, only the branch that TeX takes is read."""

from typing import NamedTuple

from pointnull_sym.formula.latex.tex import Macro, Macros, Stream, spelled


class _Branch(NamedTuple):
    is_taken: bool  # or else the test is not known, and both branches are read
    otherwise: dict[str, Macro]  # the macros as they are if TeX does not take this branch


class Conditionals:
    def __init__(self) -> None:
        self.switches: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False}  # and those of \newif
        self.open: list[_Branch] = []

    def takes(self, token: str, stream: Stream, macros: Macros) -> bool:
        """Whether the token belongs to a conditional. If so, it has been obeyed."""
        text = _meaning(token, macros)
        switch = r"\if" + text[1:].removesuffix("true").removesuffix("false")
        if text == r"\newif":
            self.switches[stream.next().text] = False
        elif self._is_test(text, stream, macros):
            holds = None if _is_set_by_a_macro(text, macros) else self.switches.get(text)
            if holds is not False or self._skip(stream, macros) == r"\else":
                self.open.append(_Branch(holds is not None, dict(macros)))
        elif switch in self.switches and text.endswith(("true", "false")):
            is_certain = all(each.is_taken for each in self.open)
            self.switches[switch] = text.endswith("true") if is_certain else None
        elif text == r"\else" and self.open:
            if (branch := self.open.pop()).is_taken:
                self._skip(stream, macros)
            else:
                self.open.append(_Branch(False, dict(macros)))
                macros.update(branch.otherwise)
        elif text == r"\fi" and self.open:
            if not (branch := self.open.pop()).is_taken:
                _forget_doubtful(macros, branch.otherwise)
        else:
            return False
        return True

    def _is_test(self, text: str, stream: Stream, macros: Macros) -> bool:
        r"""Whether a \fi ends it. None ends \iff, or a macro with arguments such as \ifthenelse."""
        is_other = text == r"\iff" or text in macros or stream.peek().text == "{"
        return text in self.switches or (text.startswith(r"\if") and not is_other)

    def _skip(self, stream: Stream, macros: Macros) -> str:
        """To the end of the branch, which is returned."""
        depth = 0
        while (text := _meaning(stream.next().text, macros)) and (depth or text not in (r"\fi", r"\else")):
            if text == r"\newif":
                stream.next()
            depth += self._is_test(text, stream, macros) - (text == r"\fi")
        return text


def _meaning(text: str, macros: Macros) -> str:
    r"""What \let has made of a token, as in \let\ifdraft\iffalse."""
    return spelled(macros[text].body or ()).strip() if text in macros and macros[text].final else text


def _is_set_by_a_macro(switch: str, macros: Macros) -> bool:
    """The macros of the prose are not expanded, so the switch may have changed unseen."""
    setters = {f"\\{switch[3:]}{value}" for value in ("true", "false")}
    return any(each.text in setters for macro in macros.values() for each in macro.body or ())


def _forget_doubtful(macros: Macros, otherwise: dict[str, Macro]) -> None:
    """A macro whose formula depends on an unknown test has none."""
    for name, other in otherwise.items():
        own = macros.get(name) or other
        if [each.text for each in own.body or ()] != [each.text for each in other.body or ()]:
            macros[name] = Macro(None)
