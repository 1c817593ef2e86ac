"""What the words before a formula say of it: that it is assumed, that it follows, or that it explains a name."""

import re
from bisect import bisect_right
from operator import itemgetter
from typing import Literal, NamedTuple

from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.context.citations import is_put_in, optimum_in
from pointnull_sym.manuscripts.context.facts import Position
from pointnull_sym.manuscripts.context.qualifiers import Point, Qualifiers, hypothesis_of, qualifiers
from pointnull_sym.manuscripts.context.references import citations_in
from pointnull_sym.manuscripts.context.settings import Setting, setting_of
from pointnull_sym.manuscripts.formats.passages import Maths, Passages

_SENTENCE_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\bcf)(?<!\b[Ee]q)(?<!i\.i\.d)[.?!]\s|\n|[.]\s*\$\s(?=[A-Z])")
_CUES = re.compile(
    r"\b(?:(?P<case>if|when(?:ever)?|at(?= $)|(?<!calls )for(?= $)|under(?= $)|case|unless"
    r"|(?:setting|taking|choosing)(?= $))"
    r"|(?P<assumed>assum\w+|suppos\w+|let(?:ting)?|put(?:ting)?|defin\w+|denot\w+|writ(?:e|ing)(?= $)|where"
    r"|such that|satisf\w+|set|requir\w+|constrain\w+|conditions?|subject to|provided|hypothes\w+|equat(?:e|ing)"
    r"|solve|solutions? (?:of|to)|roots? of|at which(?! point)|for which"
    r"|consider|reject(?!ions? (?:at|of|is|are)\b)\w*|(?:choose|want|pick|find)\b.*so that)"
    r"|(?P<follows>then|thus|hence|so|therefore|gives?|giving|yields?|yielding|obtain\w*|get|have|becomes?|follows?"
    r"|simplif\w+|rewrit\w+|reduces?|leads?|impl(?:y|ies)|find that|reads|equivalent\w*|rearrang\w+|solving"
    r"|marginally|from which|whence|in which case|at which point|and there(?= $)|(?<!defined )in terms of))\b"
)
_SOLVING = re.compile(r"\b(solving|rearrang\w+|equivalent\w*|isolat\w+)\b")
_RESTATING = re.compile(
    r"\b((?<!defined )in terms of|equivalently|rewrit\w+|be (written|expressed) as"
    r"|(it|this|which) (can|may) be written|simplif\w+ to)\b"
)
_CONVERSE = re.compile(r"\$,? (?:which )?(?:holds |occurs |happens )?(?:if and only if|iff|is equivalent to):? $")
# As in "if the effect is $m$, the power is", where the supposition is over although no "then" says so.
_MAIN_CLAUSE = re.compile(r"[,@] (the|its|her|his|our|their)( (?!and |or )[a-z-]+){1,6} (is|equals)( given by)?:? $")
_READ_CASE = re.compile(r"[=<>]|\\([lg]eq?|neq?|sim|in)\b|\$ ?\\?[A-Za-z]+(_\w)? ?\$,")  # a relation, or just a name
_OPENING_CASE = re.compile(r"\W*(if|when|for|at|in the( \w+)? case( of| where)?) @((,| and|, and) @)*, ")
_CLOSES = re.compile(r"\W*$|,? (which|so|where)\b")
_GIVES = re.compile(r" (gives|yields|leads to)\b")
_CLAUSE = re.compile(
    r"\b(?:(?P<supposing>if|when(?:ever)?|(?:at|for|with|setting|taking|choosing)(?= \$))"
    r"|otherwise|but|while|whereas|(?:al)?though|yet|however|in general|and (?:for|under|in|with)(?! \$))\b|; ",
    re.IGNORECASE,
)
_LEADING = re.compile(r"(^\W*|, |\b(and|but|while|that|so|thus|hence) )$", re.IGNORECASE)
_THERE = re.compile(r" \$[^$]*\$,? (and there|at which point|in which case)\b")
_SOLVED = re.compile(
    r"=[^$]*\$,? (?:(?<=, )or|that is|i\.e\.|whence|which gives|giving|so that|or equivalently),?:? $"
    r"|\b[Ss]olving \$[^$]*=[^$]*\$ for \$[^$]*\$,? (?:gives|yields|we \w+):? $"
)
_CONTRAST = re.compile(
    r"\b(similar(ly)?|analog\w+|likewise|instead|alternativ\w+|other(wise)?|another|contrast|conversely|whereas|cases?"
    r"|under|(one|two)-(sided|tailed)|(un)?biased|replac\w+|modif\w+|adjust\w+|correct(ed|ion)|approximat\w+)\b"
)
_NEW_MEANING = re.compile(r"[ ,]*(where|with) \$[^$]*\$ (is )?now\b")
_MAXIMUM = re.compile(r"\b([Mm]axim(um|i[sz]\w+)|MLEs?|(to|equals?) (zero|0|\$ ?0 ?\$))(?!\w)")
_NOT_PLAIN = re.compile(r"\b(posterior\w*|MAP|penali[sz]ed|restricted|constrained)\b")  # of a maximum
# A reason explains the display before only if it ends that sentence. Else it leads up to a new result.
_WHERE = re.compile(r"\W*((?i:where|with|in which|here)\b|(since|because) \$[^$]*(\$[^$,]*\.|\.\$))")
_THEOREMS = ("Theorem", "Proposition", "Lemma", "Corollary")
_EXAMPLES = ("Example", "Exercise", "Problem")
_SELF_CONTAINED = ("Proof", *_EXAMPLES)
_LOOKING_BACK = re.compile(
    r"\b(continu(ed|ing|ation|e)|cont|previous|preceding|recall|same|above|again|revisit\w*|earlier|last|back|return\w*|solution"
    r"|(in|from|of|to|see|consider) (example|exercise|problem|question))\b",
    re.IGNORECASE,
)
_PART = re.compile(rf"^\W{{0,3}}({'|'.join((*_THEOREMS, *_SELF_CONTAINED))}|Remark|Definition)\b", re.MULTILINE)
_CASE = re.compile(  # a paragraph that starts with "2) If" or with "Case II"
    r"^\W{0,3}(?:(?:\d|[a-e]|[iv]{1,3})[).]\W{0,3}(?:If|When|Suppose|Assume)|Case \(?(?:\d|[IV]{1,3}|[iv]{1,3}))\b.*",
    re.MULTILINE,
)
_VARIABLE = re.compile(
    r"\b(?:function of|free of|(?:depend\w*|involv\w+)(?: on)?|proportional in) \$ ?(\\?[A-Za-z]+) ?\$"
)


class Cues(NamedTuple):
    mood: str  # "case", "assumed", "follows" or "", by the last such word in its sentence
    is_solving: bool
    explains: bool  # it stands in a "where" clause of the display before
    in_theorem: bool
    variable: str  # the LaTeX of the symbol in "as a function of ...", or ""
    contrasts: bool = False  # its sentence turns to another case, with a word such as "similarly" or "instead"
    maximises: bool = False  # the words before it speak of a maximum
    is_cut: bool = False  # the text before it ends in an operator, as in sd/$\sqrt{n} = 2$
    restates: bool = False  # its sentence says that it is an earlier formula in another form
    is_converse: bool = False  # it is said to be equivalent to the formula just before it, which may be inline
    qualifiers: Qualifiers = Qualifiers()
    is_consequence: bool = False  # it is said to hold in the case with which its sentence opens
    gives: bool = False  # the rest of its sentence rests on it, as in "the choice $g = 1$ gives"
    is_solved: bool = False  # it may be the inline equation just before it, solved for a letter
    word: str = ""  # that sets its mood
    cites: Literal["only", "explicitly", "loosely", ""] = ""  # how surely it comes from the equations that it cites
    names_its_step: bool = False  # it says how: by solving one, or as the ratio or the difference of two
    is_input: bool = False  # it is a value from which its sentence works out a display
    optimum: Point = ""  # of which its sentence speaks, in whatever way
    level: Formula | None = None  # to which it sets an equation that it cites
    setting: Setting = ""  # to which its words may move

    @property
    def is_choice(self) -> bool:
        """Whether it is chosen for what it gives, and is no result itself."""
        return self.gives and self.mood != "follows"


class CueReader:
    def __init__(self, passages: Passages) -> None:
        self.passages, self.prose = passages, passages.prose
        self.sentences = [0, *(found.end() for found in _SENTENCE_END.finditer(self.prose))]
        self.parts = [(found.start(), found[1]) for found in _PART.finditer(self.prose)]
        ends = (*(start - 1 for start in passages.sections), *passages.closings)
        self.parts = sorted([*self.parts, *((end, "") for end in ends)])
        self.paragraphs = [found.start() for found in re.finditer("\n", self.prose)]
        self.cases = [found.span() for found in _CASE.finditer(self.prose)]
        self.citations = citations_in(passages, self.sentences)
        self.where_until = 0

    def sentence(self, place: range) -> tuple[str, str]:
        """What stands in it before a formula, and after."""
        start = self.sentences[bisect_right(self.sentences, place.start) - 1]
        after = self.prose[place.stop : place.stop + 200]
        is_last = self.prose.endswith(".$", 0, place.stop)
        return self.prose[max(start, place.start - 600) : place.start], "" if is_last else _SENTENCE_END.split(after)[0]

    def heading(self, place: int) -> tuple[int, str]:
        """Where the part that holds a place starts, and a word such as "Theorem" if it has one."""
        count = bisect_right(self.parts, place, key=itemgetter(0))
        return self.parts[count - 1] if count else (0, "")

    def position(self, formula: range) -> Position:
        """With no chain as yet."""
        place = formula.start
        start, word = self.heading(place)
        first, kind = self.heading(start - 1) if word == "Proof" else (start, word)
        looks_back = kind in _EXAMPLES and bool(_LOOKING_BACK.search(self.prose, first, min(place, first + 600)))
        before, other = self.heading(first - 1)
        if kind in _EXAMPLES and other == kind:  # slides repeat their title
            title = self.prose[before : before + 80].strip().partition("\n")[0]
            looks_back |= self.prose[first : first + 90].strip().startswith((f"{title}\n", f"{title} $"))
        part, example = start if word in _SELF_CONTAINED else -1, first if kind in _EXAMPLES else -1
        case = bisect_right(self.cases, place, key=itemgetter(0))
        opens_case = case > 0 and place < self.cases[case - 1][1]
        section, paragraph = self.passages.section(place), bisect_right(self.paragraphs, place)
        under = hypothesis_of(*self.sentence(formula))
        sentence, clause = bisect_right(self.sentences, place), self.clause(formula)
        return Position(
            -1, section, -1, part, example, looks_back, case, opens_case, paragraph, under, sentence, clause
        )

    def clause(self, formula: range) -> int:
        """Where it starts. What a word such as "at" supposes in the middle of a sentence does not reach on."""
        if (citation := self.citations.get(formula.start)) and citation.result and not citation.is_variant:
            return citation.start
        before, _ = self.sentence(formula)
        start = formula.start - len(before)
        found = [each for each in _CLAUSE.finditer(f"{before}$") if before.count("$", 0, each.start()) % 2 == 0]
        if not found:
            return start
        last = found[-1]
        reaches_on = _LEADING.search(before, 0, last.start()) or _THERE.match(self.prose, start + last.end())
        return start + last.start() if reaches_on or not last["supposing"] else formula.start

    def of(self, maths: Maths) -> Cues:
        """To be asked of each formula in turn."""
        cues, citation = self.in_words(maths), self.citations.get(maths.place.start)
        if citation is None or cues.qualifiers.topics & {"inexact", "another prior"}:
            return cues
        if citation.result is not None and maths is not citation.result:
            is_put = is_put_in(self.sentence(maths.place)[0])
            is_input = cues.mood != "follows" and not citation.is_variant
            return cues._replace(mood="case" if is_put else cues.mood, is_input=is_input)
        cues = cues._replace(contrasts=cues.contrasts or citation.is_variant)
        cues = cues._replace(cites="explicitly" if citation.is_explicit else "loosely")
        if citation.result is not None and citation.is_explicit:
            cues = cues._replace(mood="follows", is_consequence=False, restates=True)
            cues = cues._replace(is_solving=citation.is_solved, names_its_step=citation.is_solved)
        if citation.is_whole and (citation.result is not None or cues.mood == "follows"):
            cues = cues._replace(
                cites="only",
                contrasts=False,
                setting="",
                qualifiers=cues.qualifiers._replace(is_plain=True, is_direct=True),
            )
        return cues

    def in_words(self, maths: Maths) -> Cues:
        start = maths.place.start
        before, after = self.sentence(maths.place)
        leading = re.sub(r"\$[^$]*\$", "@", before).lower()
        words = re.sub(r"(?:@(?:,| and|, and)? ?)+$", "", leading)  # the cue for a list is that of its first item
        cues = list(_CUES.finditer(words))
        variables = _VARIABLE.findall(self.prose[max(0, start - 300) : start])
        explains = start < self.where_until
        if not maths.is_inline and _WHERE.match(self.prose, maths.place.stop):
            following = bisect_right(self.sentences, maths.place.stop + 3)
            self.where_until = self.sentences[following] if following < len(self.sentences) else len(self.prose)
        in_theorem = self.heading(start)[1] in _THEOREMS
        mood = (cues[-1].lastgroup or "") if cues else ""
        if not maths.is_inline and mood == "case" and re.search(r"\b(at|for|under) $", words):
            mood = ""
        is_main = _MAIN_CLAUSE.search(words) or (_OPENING_CASE.fullmatch(leading) and _CLOSES.match(after))
        is_consequence = bool(
            mood == "case" and is_main and _READ_CASE.search(before) and not re.search(r"\bthen\b", after)
        )
        mood = "" if is_consequence else mood
        gives = bool(_GIVES.match(after) or re.fullmatch(r"\W*with ([a-z ]+, )?", words))
        explains = explains and not (mood == "case" and re.search(r"\b(at|when) $", words))  # as in "with a peak at"
        variable = variables[-1] if variables else ""
        is_solving, contrasts, restates = (bool(each.search(words)) for each in (_SOLVING, _CONTRAST, _RESTATING))
        contrasts = (contrasts and not (restates and "also" in words.split())) or bool(_NEW_MEANING.match(after))
        if is_converse := bool(_CONVERSE.search(before)):
            mood, is_solving = "follows", True
        is_solved = not maths.is_inline and bool(_SOLVED.search(before))
        maximises = bool(_MAXIMUM.search(self.prose, max(0, start - 400), start)) and not _NOT_PLAIN.search(before)
        section = self.passages.section(start)
        section_start = self.passages.sections[section - 1] if section else 0
        qualified = qualifiers(before, after, self.prose[max(section_start, start - 1500) : start])
        is_cut = maths.is_inline and bool(re.search(r"[\w$)] ?[/+\u00d7] ?$", before))
        setting = setting_of(leading, self.lead_in(start))
        return Cues(
            mood,
            is_solving,
            explains,
            in_theorem,
            variable,
            contrasts,
            maximises,
            is_cut,
            restates,
            is_converse,
            qualified,
            is_consequence,
            gives,
            is_solved,
            cues[-1][0] if cues else "",
            optimum=optimum_in(words),
            setting="" if is_solving and setting == "with a formula" else setting,
        )

    def lead_in(self, place: int) -> str:
        """The sentence before, if it is all in words."""
        count = bisect_right(self.sentences, place)
        words = self.prose[self.sentences[max(0, count - 2)] : self.sentences[count - 1]]
        return "" if "$" in words else words.lower()
