"""What a sentence says that it does with numbered equations, as "substituting g = 1 into (3) gives" does."""

import re
from typing import Literal, NamedTuple

from pointnull_sym.manuscripts.context.qualifiers import Point, is_plain
from pointnull_sym.manuscripts.formats.passages import Maths

Operation = Literal["ratio", "difference", "subtraction", "substitution", ""]

# In the words of a sentence, # stands for a reference and @ for a formula.
_FILLER = re.compile(
    r"\b(equations?|eqs?|eqn|expressions?|formulas?|identity|back|both sides)\b"
    r"|\bthe (right([- ]hand)? side of|(bound|formula|expression) in)\b|[^a-z#@ ]"
)
_PUTTING = r"substitut(?:e|ing|ion of)|plug(?:ging)?|insert(?:ing)?|set(?:ting)?|put(?:ting)?"
_SOLVING = r"solv(?:e|ed|ing)|rearrang(?:e|ed|ing)|invert(?:ed|ing)?|solution of"
_OPERATION = re.compile(rf"\b({_PUTTING}|{_SOLVING}|equating|combin(?:e|ing))\b")
_RESULT = (
    r"gives?|yields?|leads? to|results? in|becomes?|reads|(?:reduces?|simplif(?:y|ies)) to|get|obtains?|finds?|have"
    r"|arrives? at|implies|shows|follows|(?:can|may) (?:also )?be (?:(?:re)?written|expressed) as"
)
_NAMING = re.compile(rf"\b({_RESULT}) (the|an?|its)( [a-z]+){{1,3}}$")  # as in "gives the Bayes factor"
_LINKING = re.compile(
    rf"{_OPERATION.pattern}|\b({_RESULT}|taking log(arithm)?s|simplifying|(equal )?to zero|equal|with respect to"
    r"|from|by|using|in|into|of|after|together|now|also)\b"
)
_KEEPING = re.compile(
    rf"\b({_SOLVING}|(re)?written|express(ed)?|form|eliminat\w+|equivalent|taking log\w*|differentiating|to zero)\b"
)
_CHANGING = re.compile(rf"\b({_PUTTING}|becomes?|reads|reduces?|simplif\w+|now|then)\b")
_DESIGN = re.compile(r"\b((one|two|multi|k) (sided|tailed|samples?|groups?|arms?)|paired|unequal)\b")
_VARIANT = re.compile(
    r"\b(in (place|lieu) of|instead|rather than|replac\w+|analog\w+|counterpart|(generali[sz]|exten[ds]|modif|adapt)\w+"
    r"|gives? way|contrast (to|with)|compared? (to|with) #|no longer [a-z ]*#|changed?|corresponds? to #"
    r"|similar\w*|likewise|(un)?like|as in|version|variant|approximat\w+|asymptotic\w*"
    rf"|same \w+|{_DESIGN.pattern}"
    r"|fails?|(does|can) ?not|(restrict|constrain|correct|penali[sz]|adjust)\w+"
    r"|(un)?biased|subject to|unknown)\b"
)
_EXTREME = re.compile(r"\b(large|small|negligible|in the limit|tends?)\b")
_LEVEL = re.compile(
    r"(?:\b(?:set(?:ting)?|equating|comparing|fixing) # (?:equal )?(?:to|with)|# (?:equals|reaches|is equal to))"
    r" (?:the \w+ )?(@|one\b|unity\b)"
)
_PROVISO = re.compile(
    r"[ ,]*(when|if|for|as|provided|assuming|under|up to|in the|to|approximately)\b(?! \$)|.{0,30}\bnow\b"
)
_POINTS: dict[Point, str] = {
    "stationary": r"(differentiat\w+|derivative)\b.* (to zero|vanishes)",
    "zero": r"(set(ting)?|equating) # (equal )?to zero|(#|it) vanishes",
    "minimum": r"minim(um|i[sz]\w+)|smallest|lowest|(?<!at )least(?! squares)",
    "maximum": r"maxim(um|i[sz]\w+)|largest|highest|greatest|modes?|peaks?",
}
_KINDS: tuple[Point, ...] = ("minimum", "maximum")
_OPERATIONS: dict[Operation, str] = {
    "ratio": r"(?<!of the )(ratio of # to|dividing # by) #",
    "difference": r"(?<!of the )difference (between|of) # and #",
    "subtraction": r"subtracting # from #",
    "substitution": rf"({_PUTTING}) # in(to)? #",
}
_BARE = re.compile(rf"(?:\b(?:{_SOLVING})\b.* for|with respect to|eliminat\w+|# (?:(?:equal )?to|with)) $")
_VALUE = re.compile(r"((?:\\[a-z]+ ?)?\{?\\?[A-Za-z]+\}?(?:[_^](?:\w|\{[^{}]*\}))*) ?=(.+)")
_RELATION = re.compile(r"[<>=]|\\([lgn]eq?|to|rightarrow|gg|ll|approx|sim|in)\b")


class Citation(NamedTuple):
    """A sentence with references, or the part of one that leads up to a display."""

    start: int
    displays: tuple[Maths, ...]  # that it cites, in its own order
    result: Maths | None  # the display to which it leads
    is_solved: bool = False  # it says that it solves an equation
    is_explicit: bool = False  # it names an operation or an input, so it needs no change of setting from elsewhere
    is_whole: bool = False  # and it has no other words, which might change the setting too
    is_variant: bool = False  # its words may turn to another formula than those
    is_carried_on: bool = False  # its reference stands in the sentence before
    point: Point = ""
    level: Maths | Literal[1] | None = None  # to which it sets an equation
    operation: Operation = ""


def is_put_in(before: str) -> bool:
    """Whether these words of such a sentence lead up to a value that is supposed for its result alone."""
    return bool(re.search(rf"\b({_PUTTING})\b", before.lower()))


def optimum_in(words: str) -> Point:
    """It is only "stationary" unless they speak of one kind."""
    kinds = [kind for kind in _KINDS if re.search(rf"\b({_POINTS[kind]})\b", words)]
    if len(kinds) == 1:
        return kinds[0]
    is_stationary = re.search(r"\b(optim(um|al|i[sz]e\w*)|best|derivative|differentiat\w+|first.order)\b", words)
    return "stationary" if kinds or is_stationary else ""


def described(citation: Citation, prose: str, words: str, inline: list[Maths]) -> Citation:
    """With what its words say. `inline` has the formulas for which they have an @."""
    point = _point(citation, prose, words, inline)
    citation = citation._replace(point=point, is_variant=_is_variant(citation, prose, words, inline))
    if level := _LEVEL.search(words):
        citation = citation._replace(level=inline[words.count("@", 0, level.start(1))] if level[1] == "@" else 1)
    if _is_loose(citation, prose, words) or not _only_sets(words, prose, inline):
        return citation
    is_solved = bool(level or re.search(rf"\b({_SOLVING})\b", words))
    has_inputs = any(_is_value(_latex(prose, each)) for each in inline) or words.count("#") > 1
    is_explicit = has_inputs or is_solved or bool(point or _KEEPING.search(words))
    opens_paragraph = prose[citation.start - 1 : citation.start] in ("", "\n") and not _CHANGING.search(words)
    is_whole = (is_explicit or opens_paragraph) and _is_bare(words)
    return citation._replace(
        is_solved=is_solved, is_explicit=is_explicit or is_whole, is_whole=is_whole, operation=_operation(words)
    )


def _operation(words: str) -> Operation:
    return next((name for name, each in _OPERATIONS.items() if re.search(each, words)), "")


def _point(citation: Citation, prose: str, words: str, inline: list[Maths]) -> Point:
    """There is none if the result is about another letter than the one that is varied."""
    if (varied := re.search(r"(?:respect to|over) (@)", words)) and citation.result is not None:
        letter = _stem(_latex(prose, inline[words.count("@", 0, varied.start(1))]))
        if _stem(_latex(prose, citation.result)) != letter:
            return ""
    return next((name for name, each in _POINTS.items() if re.search(rf"(?<!\w)({each})\b", words)), "")


def _is_variant(citation: Citation, prose: str, words: str, inline: list[Maths]) -> bool:
    if _VARIANT.search(words) or _puts_in_a_stranger(citation, prose, words, inline):
        return True
    lead_in = re.sub(r"\$[^$]*\$", "@", prose[max(0, citation.start - 150) : citation.start]).rpartition("\n")[2]
    return not _operation(words) and bool(_DESIGN.search(_FILLER.sub(" ", lead_in.lower())))


def _is_loose(citation: Citation, prose: str, words: str) -> bool:
    """Whether its result may rest on more than it names."""
    if citation.is_variant or citation.is_carried_on or _EXTREME.search(words):
        return True
    has_proviso = citation.result is not None and _PROVISO.match(prose, citation.result.place.stop)
    return bool(has_proviso or re.search(rf"\b({_PUTTING}) (this|these|it)\b", words))


def _puts_in_a_stranger(citation: Citation, prose: str, words: str, inline: list[Maths]) -> bool:
    """Whether what is put in names a letter that the cited displays lack, so that it stands for one of theirs."""
    if not (verb := re.search(rf"\b({_PUTTING}) ([#@])(?= in| and)", words)):
        return False
    source = inline[words.count("@", 0, verb.start(2))] if verb[2] == "@" else citation.displays[0]
    letter = re.escape(_stem(_latex(prose, source)))
    ignored = "[{} ]" if "\\" in letter else r"\\[A-Za-z]+|[{} ]"
    others = (re.sub(ignored, "", _latex(prose, each)) for each in citation.displays if each is not source)
    return not any(re.search(rf"{letter}(?![_'])", each) for each in others)


def _stem(latex: str) -> str:
    """The letter on the left, with its subscript or prime, but with no accent or star."""
    return re.sub(r"\\(wide)?(hat|tilde)|\^.*|[{} ]", "", latex.partition("=")[0])


def _latex(prose: str, maths: Maths) -> str:
    return prose[maths.place.start : maths.place.stop].strip("$ ,")


def words_of(prose: str, start: int, end: int, references: list[tuple[int, str]], formulas: list[Maths]) -> str:
    marks = [(at, at + len(name) * name.startswith("("), " # ") for at, name in references]
    marks += ((each.place.start, each.place.stop, " @ ") for each in formulas)
    text = ""
    for first, last, mark in [*sorted(marks), (end, end, "")]:
        text, start = text + re.sub("[#@]", "", prose[start:first]) + mark, last
    return " ".join(_FILLER.sub(" ", text.lower()).split())


def _is_bare(words: str) -> bool:
    """Whether they name no step but those that keep an equation true."""
    if operation := _OPERATION.search(words):
        is_explained = words[: operation.start()].endswith(" by ") and "@" not in words[: operation.start()]
        words = _NAMING.sub(r"\1", words[operation.start() if is_explained else 0 :])
    return "#" in words and is_plain(_LINKING.sub("", words))


def _is_value(latex: str) -> bool:
    value = _VALUE.fullmatch(latex)
    return value is not None and not re.search(rf"(?<![A-Za-z\\]){re.escape(value[1])}(?![_a-z])", value[2])


def _only_sets(words: str, prose: str, formulas: list[Maths]) -> bool:
    """Whether nothing is put in but values for letters, unlike in "substituting n - 1 for n" and "letting n -> 0"."""
    for mark, maths in zip(re.finditer("@", words), formulas, strict=True):
        latex, before = _latex(prose, maths), words[: mark.start()]
        if _RELATION.search(latex):
            if not (_is_value(latex) or re.search(r"[<>]|\\[lg]eq?\b", latex)):
                return False
        elif re.search(rf"\b({_PUTTING}|using|with)\b", before) and not _BARE.search(before):
            return False
    return True
