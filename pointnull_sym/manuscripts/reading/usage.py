"""How a section of a manuscript uses its letters: as numbers, functions, indices, samples, vectors or matrices."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from lark import Token

from pointnull_sym.formula.latex.doubts import standing_alone
from pointnull_sym.formula.latex.notation import notation_of
from pointnull_sym.formula.latex.tex import Tex, Unreadable, tokens
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.manuscripts.formats.passages import Passages
from pointnull_sym.manuscripts.reading.chains import Chain
from pointnull_sym.manuscripts.reading.signs import signs_of

# What makes a value of a variable out of its name. On a Latin letter a prime may mark a new observation.
ESTIMATE = re.compile(r"(hat)?(_0|_o)?(_star|(?<=[a-z]{2})_prime)?$")
LOWER_BRANCH = "W <= -1"  # among the words, if a manuscript says so of Lambert's function
BOTH_PHIS = "phi and varphi"  # among the words, if both are functions, so that at most one is the normal density
RANDOM_SAMPLE = "random sample"  # among the words, if a section has one whose draws may be independent
_TRANSPOSE = re.compile(r"\^ ?\{? ?(\\top|\\intercal|\\(mathrm|text) ?\{?T|T\b(?! ?[-+]))|matrix\}|\bmatri(x|ces)\b")
_OF_ARRAYS = re.compile(  # what a formula about numbers would hardly have
    r"\\(top|intercal|det|tr|otimes|nabla|mathbf|Sigma|succ\w*|prec\w*)\b|\{(tr|det|rank|diag|vec)\}|(matrix|array)\}|\\\|"
    r"|\^ ?\{? ?(\\(mathrm|text) ?\{?)?[Tt]\b(?! ?[-+])|[A-Z)\]}]('|\^ ?\{? ?(\\prime|-1))"
    r"|(\||vert) ?\\?[A-Z]\w* ?(\||\\rvert)"
    r"|\bI\b(?! ?[(\[])|\bI_|\\mathbb ?\{R\} ?\^"
)
_CAPITAL = re.compile(r"\\[A-Z][a-z]+|(?<![A-Za-z\\])[A-Za-z]+")
_A_NUMBER = re.compile(
    r"random variables? \$ ?([A-Z])\b[^$]*\$(?:,? (?:and )?\$ ?([A-Z])\b)?|\\(?:sigma|rho) ?_ ?\{? ?([A-Z]),? ?([A-Z]?)"
    r"|(?<![\w\\^])([A-Z])(?:_(?:\w|\{\w+\}))? ?(?:[<>!]|\\[lg]eq?\b)|(?:/|\} ?\{) ?[0-9]? ?([A-Z])\b"
)
_PRIMED = re.compile(
    r"(?:\$|\bd|\{d\}|\() ?(\\[a-z]+|[a-z]) ?(?:'|\^ ?\\prime|\^ ?\{ ?\\prime ?\})"
    r" ?(?:\$|\)|\||\\mid|= ?(?![ (\[]|\\begin))"
)
_RUN = re.compile(
    r"(?:\\sum|\\prod) ?_ ?\{? ?([a-z]|\\ell)\b(?: ?= ?([0-9]) ?\} ?\^ ?(?:\{ ?([A-Za-z]) ?\}|([A-Za-z])))?"
)
_END = r"([0-9]+[A-Za-z]?|[A-Za-z](?: ?[-+] ?[0-9A-Za-z])?)\b"
_RANGE = re.compile(r"\b([a-z]) ?= ?([01]), ?(?:[12], ?)?\\dots ?, ?" + _END + r"(?![_^])")
_SAMPLE = re.compile(r"(\\?[A-Za-z]{1,12})_\{?1\}? ?, ?(?:\1_\{?2\}? ?, ?)?\\dots ?,? ?\1_\{? ?" + _END)
_A_SIZE = re.compile(r"(?:\b[nN] ?= ?|\b(?:samples? of|size|first|last|of) \$? ?)([0-9]+)\b(?!\.[0-9])")
_DESCRIBED = re.compile(
    r"\$ ?([^$=<>(]{1,30}?)(?:\([^$()]*\))? ?(?:[=<>][^$]*)?\$ (?:is|be|denotes?) (?:the|an?|its) (?=([^.;\n]{1,90}))"
)
_INTRODUCED = re.compile(r"\b(?=((?:[a-z-]{1,30} ){1,2})\$ ?([^$=<>(]{1,30}?)(?:\([^$()]*\))? ?(?:[=<>][^$]*)?\$)")
_IID = re.compile(r"\b(sim)?(i\.? ?i\.? ?d|ind(ep)?)(sim)?\b")
_FINITE = re.compile(  # a population whose draws are tied to each other
    r"without replacement|finite population|[Ss]imple random|stratif|cluster|\b(urn|box|deck|lot)\b"
    r"|(sample|population) (of|from) (the|size) (\$ ?N|[0-9])|population of \$? ?[N0-9]"
)
_ACTION = re.compile(r"(a|d|delta|H)_[0-9]")
_PROBABILITY = re.compile(r"([pPfEV]|pi|Pr|Prob|pr|[Vv]ar)(_|$)")  # or a moment
_ITERATING = re.compile(r"\b(?:[Ii]terat\w+|sampler|Gibbs|Metropolis|MCMC|Monte Carlo|EM|algorithm|draws)\b")
_COUNTED = re.compile(  # a name with a letter over it, where a power would hardly stand
    r"(?:[$|&]|\\mid|\\\\|(?<![E}])\((?= ?\\)) ?(\\[a-z]+|[w-zXZ])(?:_(?:\w|\{[^{}]*\}))?"
    r"\^(?:([i-kmrst])|\{([i-kmrst])(?: ?[-+] ?1)?\})(?:_(?:\w|\{[^{}]*\}))? ?"
    r"(?=[$|=)]|& ?=|&? ?\\(?:mid|sim|gets|leftarrow)\b)"
)
_ZEROTH = re.compile(  # a name with a 0 over it, where that would be an idle power
    r"(\\(?!int|sum|prod)[a-z]+|(?<![\w\\])[A-Za-z])(?:_(?:\w|\{[^{}]*\})\^(?:0|\{0\})|\^(?:0|\{0\})_)"
    r"|(?<![\w\\])([A-W])\^(?:0(?!\.[0-9])|\{0\})"
)
_POTENTIAL = re.compile(r"(?<![\w\\])([A-Z])(?:_\w)?\^\{?([advz])\b")
_OWN_CONSTANT = re.compile(
    r"(?:\$|, ?)\\?(pi|e)[ &]*(?:(?::?=|\\equiv\b|\\coloneqq)(?![ &]*(?:3\.14|2\.7|\\lim|\\sum))|\\sim\b|\\in\b)"
    r"|\\(?:hat\{?|partial) ?\\(pi)\b(?!_)|(?:[Bb]ern|[Bb]in)[a-z]*\}? ?\((?:[^(),$]{1,20}, ?)?\\(pi) ?\)"
)


@dataclass
class Usage:
    quantities: frozenset[str] = frozenset()  # names that stand somewhere as only a number could
    functions: frozenset[str] = frozenset()  # names that stand somewhere before a bracket which no product would need
    arrays: frozenset[str] = frozenset()  # as LaTeX, without braces and spaces
    has_matrices: bool = False
    shaped: frozenset[str] = frozenset()  # the capitals, as LaTeX, of the formulas that are plainly about arrays
    numbers: frozenset[str] = frozenset()  # those that stand, in other formulas, as only a number could
    primed: frozenset[str] = frozenset()  # names with a prime that stand alone, so that it is no transpose
    variables: frozenset[str] = frozenset()  # such as an estimate that has a density, given what it estimates
    parameters: frozenset[str] = frozenset()  # among pi, phi and e
    indices: frozenset[str] = frozenset("ij")
    ranges: dict[str, tuple[int, str]] = field(default_factory=dict)  # the first value of an index, and its last
    samples: dict[str, str] = field(default_factory=dict)  # x: n for x_1, ..., x_n
    words: frozenset[str] = frozenset()  # of the whole manuscript, in lower case
    own_words: frozenset[str] = frozenset()
    descriptions: dict[str, str] = field(default_factory=dict)  # tau: "precision ...", from "tau is the precision ..."
    hypotheses: frozenset[str] = frozenset()  # the labels k of its H_k
    capitals: frozenset[str] = frozenset()  # which of X, Y and Z it has
    formulas: dict[str, set[str]] = field(default_factory=dict)  # for a name, those in what it is anywhere equated to
    cases: frozenset[tuple[str, str]] = frozenset()  # a function and a label, such as rho(a_0), that make one name
    sizes: frozenset[str] = frozenset()  # the names of its samples' sizes that are no letters, and have no rival
    counters: frozenset[tuple[str, str]] = frozenset()  # a name and a letter that is no power of it, as in theta^s

    def letters_behind(self, names: set[str]) -> set[str]:
        """All that the names may depend on."""
        found, waiting = set[str](), list(names)
        while waiting:
            new = self.formulas.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found


def usages(passages: Passages, chains: Iterable[Chain]) -> list[Usage]:
    """One for each section. What makes a letter a function, a matrix or a parameter holds in later sections too."""
    scanned = defaultdict[int, list[list[Token]]](list)
    equations, sampled = [], set()
    for chain in chains:
        if any(sign.kind == "~" for sign in chain.signs):  # a label on that sign is not in the prose
            span, text = passages.span(chain.maths.start, chain.maths.end), passages.sources.text_at(chain.maths.start)
            sampled |= {passages.section(chain.maths.place.start)} if _IID.search(text, span.start, span.end) else set()
        sides = [_scanned(side.tokens) for side in chain.sides]
        scanned[passages.section(chain.maths.place.start)] += (each for each in sides if chain.signs or each[1:])
        if chain.signs and chain.signs[0].kind in ("==", ":=") and [each.type for each in sides[0][:1]] == ["NAME"]:
            equations.append((sides[0], {name for side in sides[1:] for name in _names(side)}))
    edges = [0, *passages.sections, len(passages.prose)]
    variables = {name for section in scanned.values() for signs in section for name in _own_variables(signs)}
    found, before = [], Usage(words=_words(passages.prose), variables=frozenset(variables))
    for head, names in equations:
        if len(head) == 1 or head[1].type in ("OPEN", "UP"):
            before.formulas.setdefault(head[0].value.plain, set()).update(names)
    before.cases = _cases(equations)
    for number in range(len(edges) - 1):
        before = _usage(passages.prose[edges[number] : edges[number + 1]], scanned[number], before)
        prose = passages.prose[edges[number] : edges[number + 1]]
        before.own_words |= {"iid"} if number in sampled else set()
        before.own_words |= {RANDOM_SAMPLE} if RANDOM_SAMPLE in prose.lower() and not _FINITE.search(prose) else set()
        found.append(before)
    return found


def _scanned(items: list[Tex]) -> list[Token]:
    try:
        return signs_of(items)
    except Unreadable:
        return []


def _names(signs: list[Token]) -> list[str]:
    return [each.value.plain for each in signs if each.type == "NAME"]


def _cases(equations: list[tuple[list[Token], set[str]]]) -> frozenset[tuple[str, str]]:
    """As in rho(a_0) = ... and rho(a_1) = ..., with no formula that holds its argument. So a_0 and a_1 are labels."""
    labels, general = defaultdict[str, set[str]](set), set[str]()
    for head, names in equations:
        if [each.type for each in head] == ["NAME", "OPEN", "NAME", "CLOSE"]:
            function, argument = _names(head)
            if _ACTION.fullmatch(argument) and argument not in names and not _PROBABILITY.match(function):
                labels[function].add(argument)
            else:
                general.add(function)
    return frozenset((name, each) for name in labels.keys() - general for each in labels[name] if len(labels[name]) > 1)


def _usage(prose: str, scanned: list[list[Token]], before: Usage) -> Usage:
    notation = notation_of(prose.replace("%", ""))
    runs = [(index.lstrip("\\"), first, last or bare) for index, first, last, bare in _RUN.findall(prose)]
    ranges = {
        index: (int(first), _size(last))
        for index, first, last in (*_letters_last(_RANGE.findall(prose)), *runs)
        if last
    }
    own_constants = {name for found in _OWN_CONSTANT.findall(prose) for name in found if name}
    of_arrays = [each for each in re.findall(r"\$[^$]*\$", prose) if _OF_ARRAYS.search(each)]
    words = (word for each in of_arrays for word in _CAPITAL.findall(each))
    shaped = frozenset(part for word in words for part in ([word] if word[0] == "\\" else word[:4]))
    has_matrices = bool(_TRANSPOSE.search(prose))
    primed = {f"{LETTERS.get(name, name)}_prime" for name in _PRIMED.findall(prose)}
    return Usage(
        frozenset().union(*map(standing_alone, scanned)),
        before.functions.union(*map(_applied, scanned)),
        notation.arrays | {name for name in before.arrays if not name.islower()},
        has_matrices,
        shaped,
        frozenset(name for found in _A_NUMBER.findall(prose) for name in found if name) - shaped,
        frozenset() if has_matrices else before.primed | primed,
        before.variables,
        before.parameters | notation.parameters | own_constants,
        frozenset("ij") | {index for index, _, _ in runs if index in ("k", "l", "ell", "t", "m", "g", "h", "r", "s")},
        before.ranges | ranges,
        before.samples | {stem.lstrip("\\"): _size(size) for stem, size in _letters_last(_SAMPLE.findall(prose))},
        before.words,
        _words(prose),
        before.descriptions | dict(_descriptions(prose)),
        frozenset(re.findall(r"\b[HM]\}? ?_ ?\{? ?([0-9])\b", prose)),
        frozenset(re.findall(r"\b[XYZ]\b", prose)),
        before.formulas,
        before.cases,
        _sure_sizes(prose),
        _counters(prose, before.words),
    )


def _counters(prose: str, words: frozenset[str]) -> frozenset[tuple[str, str]]:
    """The iteration of an algorithm, or the treatment of a potential outcome. With no letter, only 0 and 1 count."""
    found = _COUNTED.findall(prose) if _ITERATING.search(prose) else []
    is_causal = "counterfactual" in words or {"potential", "outcomes", "causal"} <= words
    treatments = _POTENTIAL.findall(prose) if is_causal else []
    cases = ((indexed or capital, "") for indexed, capital in _ZEROTH.findall(prose))
    return frozenset((*((name, bare or braced) for name, bare, braced in found), *treatments, *cases))


def _sure_sizes(prose: str) -> frozenset[str]:
    """A list that ends at n + 1 may hold a new observation, and a section may turn to a sample of another size."""
    lists = {(stem, _size(size)) for stem, size in _SAMPLE.findall(prose)}
    sizes = {size for stem, size in lists if all(size == other for each, other in lists if each == stem)}
    numbers = set(map(_size, _A_SIZE.findall(prose)))
    is_whole = numbers <= sizes and not re.search(r"\bthe (first|last|remaining|other) (\$|half)", prose)
    return frozenset(each for each in sizes if is_whole and re.fullmatch(r"size_(?!._(plus|minus)_\d)\w+", each))


def _descriptions(prose: str) -> Iterator[tuple[str, str]]:
    """Of single names, by the words that follow "is the", or else by two words before a function."""
    functions = ((latex, words) for words, latex in _INTRODUCED.findall(prose) if words.endswith(" function "))
    for latex, words in (*functions, *_DESCRIBED.findall(prose)):
        with suppress(Unreadable):
            signs = signs_of(list(tokens(re.sub(r"\^\{?2\}?$", "", latex))))
            if [each.type for each in signs] == ["NAME"]:
                yield signs[0].value.plain, words.lower()


def _words(prose: str) -> frozenset[str]:
    words = re.findall(r"[a-z]{3,}", re.sub(r"\$[^$]*\$", " ", prose).lower().replace("i.i.d", "iid"))
    words += [LOWER_BRANCH] if re.search(r"W\}? ?\([^()]*\) ?(<|\\leq?) ?-1\b", prose) else []
    words += [BOTH_PHIS] if len(set(re.findall(r"\\((?:var)?phi) ?\(", prose))) > 1 else []
    words += ["beta"] if re.search(r"Beta|\bBe\b|\\Gamma", prose) else []
    return frozenset((*words, *re.findall(r"\\Phi\b", prose)))


def _own_variables(signs: list[Token]) -> Iterator[str]:
    """The names such as theta-hat and theta_0 that stand across a bar from theta, and so are no values of it."""
    for bar in (place for place, sign in enumerate(signs) if sign.type == "MID"):
        before, after = (
            {
                each.value.plain
                for each in takewhile(lambda each: each.type in ("NAME", "COMMA"), part)
                if each.type == "NAME"
            }
            for part in (reversed(signs[max(0, bar - 20) : bar]), signs[bar + 1 : bar + 20])
        )
        for one, other in ((before, after), (after, before)):
            yield from (name for name in one if name not in other and ESTIMATE.sub("", name, count=1) in other)


def _applied(signs: list[Token]) -> set[str]:
    found = set()
    for place, sign in enumerate(signs):
        kinds = [each.type for each in signs[place : place + 5]]
        if kinds[:3] == ["NAME", "OPEN", "NAME"] and signs[place + 1].value != "|":
            is_alone = kinds[3:4] == ["CLOSE"] and kinds[4:] != ["UP"]
            if is_alone or kinds[3:4] in (["COMMA"], ["MID"]):
                found.add(sign.value.plain)
    return found


def _letters_last(found: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Beside x_1, ..., x_n, a list that ends at n + 1 is the sample with a new member."""
    return sorted(found, key=lambda each: each[-1].isalpha())


def _size(written: str) -> str:
    """A size such as 10, 2n or n + m gets a name of its own, or the sample would be taken to end at n."""
    name = written.replace(" ", "").replace("+", "_plus_").replace("-", "_minus_")
    return written if written.isalpha() else f"size_{name}"
