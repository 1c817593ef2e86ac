"""Words around a formula that change what it says: a hypothesis, a denial, a truncation or an approximation."""

import re
from typing import Literal, NamedTuple

from pointnull_sym.formula.names import LETTERS

Topic = Literal[
    "inexact", "simulated", "rounded", "conditional", "another prior", "variant", "sufficient", "equivalent", "event",
    "denial", "scaled", "size", "power", "root", "one root", "posterior", "critical", "general", "cited",
    "unreal", "imposed", "mixture", "universal", "qualified", "refers back", "units",
]  # fmt: skip
Point = Literal["minimum", "maximum", "stationary", "zero", ""]

_HYPOTHESIS = (
    r"(?P<lead>[Uu]nder|[Ii]f|[Ww]hen|[Aa]ssuming)(?: the)?(?: (?P<word>null|alternative)\b(?: hypothesis)?)?"
    r"(?: \$ ?(?P<letter>\\mathcal ?\{? ?[HM]\}?|[HM]) ?_ ?\{? ?(?P<label>[0-9Aa]) ?\}? ?\$)?"
    r"(?:(?P<false> (?:is|were) (?:false|not true|wrong|incorrect)| does not hold| fails)"
    r"|(?P<true> (?:is|were) (?:true|correct)| holds|,)|(?P<both> (?:and|or) \$ ?(?:H|M|\\mathcal)))?"
)
_UNDER_BEFORE = re.compile(
    rf"(?<!\$ )(?<!than )(?<!unlike )(?<!\bas )\b{_HYPOTHESIS}"
)  # straight after a formula it belongs to that one
_UNDER_AFTER = re.compile(f" {_HYPOTHESIS}")
_CLAUSE_START = re.compile(r"(^\W*|, |\b(and|but|while|that) )$")
_NEW_CLAUSE = re.compile(r"\b(so|but|while|whereas|otherwise)\b")
# Words that add nothing to the formulas of a sentence.
_PLAIN = re.compile(
    r"then|hence|thus|so|therefore|consequently|we|get|have|obtain|find|observe|gives?|yields?|this|which|that|it"
    r"|follows|for|with|and|at|if|when|example|instance|e|g|is|are|to|equivalent|whose|the|roots?|solutions?"
    r"|positive|larger|smaller|solve|must|our|here|these|data|say|take|taking|one|finds|obtains|further|finally"
    r"|every|all|any|there|only|merely|its|differentiating"
)
_COUNTED = re.compile(r"@ (?!is\b|as\b)[a-z]+s\b")  # as in "$n = 25$ pumps"
_DENIAL = re.compile(
    r"\b((incorrect|wrong|erroneous|mistaken)ly \w+( as)?|not (true|the case|follow)|tempting to \w+"
    r"|(mistake|error|fallacy) (is|would be) to \w+)( that)?:? $"
)
_AIM = re.compile(r"\b(want|wish|need|aim|have|suffices|remains|is) to (show|prove|verify)( that)?:? $")
_SCALE = re.compile(r" ?(thousand|million|billion|trillion|per|fold|-fold|(to|in|out of) ([0-9@]|one|a ))")
_UNITS = re.compile(
    r"\b((minute|hour|day|week|month|year|thousand|[mb]illion|cent|mile|(centi|milli|kilo)?(gram|met(er|re)|lit(er|re)))s?"
    r"|seconds|(dai|annual|hour|week|month|year)ly|annual|per|percentage|inch(es)?|feet|pounds|[ckm]m|[km]g)\b"
)
_EXTREME = re.compile(r"\b(large|small|negligible|dominates?|asymptotic\w*|approximately|(first|leading) order)\b")
_FOR_EXTREMES = re.compile(rf"[ ,]*((for|when|if|as|provided|to) [a-z@ ]{{0,30}})?{_EXTREME.pattern}")
_SHORTENING = re.compile(r"\b(simplif\w+|reduces?|becomes?)\b")
_OUTCOME = re.compile(
    r"\b(gives?|yields?|get|obtain|find|ha(s|ve)|is|are|equals|becomes|then|thus|hence|so( that)?|calls for|produces"
    r"|suffers|(comes|leads|amounts|falls|drops|rises|moves) to)\b((?!\b(for|with|at|when|if|by|where)\b)[a-z ]){0,30}"
    r" (@,? (and )?)*$"
)
# What may stand in the clause of a number that is worked out, besides plain words: a name for an input or the result.
_OF_AN_OUTCOME = re.compile(
    r"\bthe( [a-z-]+){1,3} (?=@,? )|\bthe( [a-z-]+){1,2} (is|equals)\b"
    r"|\b(has|calls|comes|becomes|equals|already|just|equation|eq|formula|expression|of|we)\b"
)
_TURN = re.compile(r"(?:;|,? but|,? whereas|,? while|,? which) ")
_INPUTS = re.compile(r" (at|for|when|if|with) \$[^$]*=[^$]*\$((,| and|, and) \$[^$]*=[^$]*\$)*")
_NUMBER = re.compile(r"\$ ?-?[0-9.]+ ?\$")
_QUALIFYING = re.compile(r" (in|from|under|using|by|after|once|without)\b(?! ?\(?\)?[.,;]| ?\(?\)?$)")
_RESCALING = re.compile(r"\b(doubl|tripl|quadrupl|halv)(e|ed|es|ing)\b")
_CITING = re.compile(r"\b(since|because|(by|from|using) the( [a-z]+)? inequality) $")
_ASSERTING = re.compile(
    r"^\W*(clearly|obviously|moreover|in particular|always|(note|notice|recall) that"
    r"|(by|whatever|compared with) [^,@]+,|(since|because) [^,]+,)"
)
_OPEN_BEFORE = re.compile(r"(\bunless|@,? or) $")
_EQUALITY = re.compile(
    r"\b(equality|equal sides|sharp|tight)( [a-z]+){0,6}"
    r" (at|if|iff|when|for|case|where|requires|needs):? (@,? (and )?)*$"
)
_OPEN_AFTER = re.compile(r",? or @| (is (rejected|false|not true)|does not hold|fails)")
_STATIONARY = re.compile(
    r"\b(Setting|Solving) \$[^$]*('|\\partial)[^$]*= ?0 ?\$( and solving)?,?( gives| yields| we \w+)?:? $"
)
_PLACE = r"( (is|are|occurs|attained|reached|achieved))* (is|are|at|by|for|when)"
_TO_ZERO = r"( equal)? to (zero|0)( and solving)?,?( gives| yields| we \w+)?"
_POINTS: dict[Point, str] = {
    "minimum": rf"minim(um|i[sz]e[rd]){_PLACE}",
    "maximum": rf"(maxim(um|i[sz]e[rd])|modes?|peaks){_PLACE}",
    "stationary": rf"(optimal|best) \w+ is|(derivative|slope) vanishes (at|for|when)"
    rf"|(sett|equat)ing the derivative{_TO_ZERO}",
    "zero": rf"vanishes (at|for|when)|(sett|equat)ing (this|it){_TO_ZERO}",
}
_ROUGH = re.compile(r"\b(?:about|roughly|approximately|around|nearly) \$? ?([0-9]*\.[0-9]+)")
_FIXED = re.compile(
    r"\b(?:fixed|[Hh]olding|[Kk]eeping) \$ ?(\\?[A-Za-z]+) ?\$|\$ ?(\\?[A-Za-z]+) ?\$ (?:held |kept )?fixed"
)
CUT = re.compile(r"\b(truncated|restricted to|folded|censored|and( is)? otherwise|with probability)\b")
_TOPICS: dict[Topic, str] = {
    "inexact": r"for (very |sufficiently )?(large|small)|to (first|second|leading) order|stirling|mills"
    r"|approximat(ely|ed|ion)|asymptotically|neglect\w*"
    r"|(ignor|dropp?|omitt?)(e|ing)?( \w+){0,2} (constants?|terms?|factors?)"
    r"|up to( \w+){0,2} (constants?|factors?|proportionality)",
    "simulated": r"simulat\w+|monte carlo|bootstrap\w*",
    "rounded": r"round(ed|ing)? (up|down)|to the nearest",
    "conditional": r"equal( \w+)? (sizes|variances|weights|probabilities)|(sums?|adds?)( up)? to (one|zero|1|0)"
    r"|cent(er|r)ed|binary|balanced|standardi[sz]ed|either (0|zero) or (1|one)",
    "another prior": r"(jeffreys?|haldane|reference|fractional|intrinsic|another|different)\S{0,2} prior(?!.*@)",
    "variant": r"(one|two)-(sided|tailed)|directional|bound\w*|minim\w+|maxim\w+|log\w*|now",
    "sufficient": r"suffic\w+|enough|ensur\w+|guarantee\w*",
    "equivalent": r"equivalent(ly)?(?!.*@)",
    "event": r"(reject\w*|significant)\b[^@]*(if|for|when(ever)?)(?= $)",
    "denial": r"(no|not|never|cannot|whether)(?!.*@)",
    "unreal": r"(would|might|could)(?!.*@)",
    "imposed": r"(condition|constraint|requirement)s?\b.*\b(gives?|yields?|becomes?|reads)(?=:? $)",
    "size": r"(type (i|1) error|false positive|level|size|p-value)( rate| probability| of the test)? is(?=:? $)",
    "root": r"(roots?|solutions?)( \w+){0,2} (is|are)(?!.*@)",
    "power": r"(power|type (ii|2) error)( rate| probability| of the test)? is(?=:? $)",
    "one root": r"positive|negative|upper|lower|larger|smaller|largest|smallest|only|unique|interior",
    "general": r"in general|in (all|any|either|both) cases?|always|otherwise",
    "universal": r"for (all|every|any|arbitrary)",
    "cited": r"(since|because|recall(ing)? that|note that|identity|the fact that)(?=:? $)",
    "refers back": r"this|it",
    "posterior": r"posterior",
    "critical": r"critical \w+|reject\w* at",
}
_INDEPENDENCE = re.compile(
    r"\b(?:(?P<denied>(?:not|no longer|never|without)(?: [a-z]+){0,2} independen(?:t|tly|ce)|dependent|in general)"
    r"|(?P<said>independen(?:t(?! variable)|tly|ce)|i\.?i\.?d)"
    r"|(?P<hinted>(?:equi|auto)?correlat\w+|paired|without replacement|[bm]\w+variate|Co(?:v|rr?)(?=\W*\()))\b",
    re.IGNORECASE,
)


class Qualifiers(NamedTuple):
    is_denied: bool = False
    is_aim: bool = False  # the author is about to show it, so it is not assumed
    cuts_law: bool = False  # a law in it is not the whole truth about its variable
    topics: frozenset[Topic] = frozenset()
    independence: Literal["said", "denied", ""] = ""
    follows_words: bool = False  # and not straight on another formula
    is_plain: bool = False  # its sentence says no more than its formulas do, so no word can explain it
    fixed: frozenset[str] = frozenset()  # the letters that are to be held so, whatever their definitions
    is_direct: bool = False  # as is_plain, of the words since the formula before
    asserts: bool = False  # its sentence has nothing to say but that it is true
    is_open: bool = False  # it follows "unless", or is one of two alternatives, and so is not assumed
    is_equality_case: bool = False  # it says where an inequality is an equation, and so is not assumed either
    point: Point = ""  # what the value of a letter is said to be, for a formula that the sentence does not name
    is_optimum: bool = False  # the value is one of those, of whatever formula
    is_outcome: bool = False  # a verb such as "gives" leads up to it
    is_computed: bool = False  # and no word or number of its clause may change an input or the method
    is_respective: bool = False  # it is one of a list, which pairs it with one of a list of inputs
    inputs_after: int = 0  # how many follow it straight away, as one does in "0.29 at p = 0.05"
    rough: frozenset[str] = frozenset()  # the decimals that the text has just given as rough


def qualifiers(before: str, after: str, nearby: str) -> Qualifiers:
    """`before` and `after` are the two ends of its sentence. `nearby` is the text that leads up to it."""
    leading, trailing = (re.sub(r"\$[^$]*\$", "@", each).lower() for each in (before, after))
    last_sentence = re.split(r"\. |\n", nearby[-400:].removesuffix(before).removesuffix(". "))[-1].lower()
    clause = f"{leading.rpartition('@')[2]}@{trailing.partition('@')[0]}"
    topics = frozenset(name for name, words in _TOPICS.items() if re.search(rf"\b(?:{words})\b", leading))
    if re.search(r"\b(contradict|absurd|impossible)", f"{nearby[-600:]} {trailing}"):
        topics |= {"denial"}
    if re.search(r"\b(not|never|cannot|false|fails?)\b", trailing.partition("@")[0]):
        topics |= {"denial"}
    if re.search(r"\b(point mass|spike|mixture)", nearby[-600:]):
        topics |= {"mixture"}
    if _FOR_EXTREMES.match(trailing) or (_SHORTENING.search(leading) and _EXTREME.search(nearby[-300:])):
        topics |= {"inexact"}
    if re.match(rf"[ ,]*(?:{_TOPICS['inexact']})", trailing):
        topics |= {"inexact"}
    if _QUALIFYING.match(trailing) or _RESCALING.search(last_sentence):
        topics |= {"qualified"}
    if is_plain(leading) and re.search(rf"\b(?:{_TOPICS['conditional']})\b", last_sentence):
        topics |= {"conditional"}
    if _SCALE.match(trailing):
        topics |= {"scaled"}
    if _UNITS.search(f"{nearby[-600:]} {trailing}".lower()):
        topics |= {"units"}
    is_denied, is_aim = (bool(each.search(leading)) for each in (_DENIAL, _AIM))
    follows_words = bool(re.search(r"\w", nearby.rpartition("$")[2]))
    cuts_law, independence = bool(CUT.search(clause)), _independence(f"{nearby} {after}")
    point, is_optimum = _point(before, leading)
    letters = (each for found in _FIXED.findall(f"{before}${after}") for each in found if each)
    fixed = frozenset(LETTERS.get(each, each) for each in letters)
    return Qualifiers(
        is_denied,
        is_aim,
        cuts_law,
        topics,
        independence,
        follows_words,
        is_plain(leading),
        fixed,
        is_direct=is_plain(leading.rpartition("@")[2]),
        asserts=(is_plain(_ASSERTING.sub("", leading)) or bool(_CITING.search(leading)))
        and bool(re.match(r"\W*$|,|[ ]?for (all|every|any)\b", trailing)),
        is_open=bool(_OPEN_BEFORE.search(leading) or _OPEN_AFTER.match(trailing)),
        is_equality_case=bool(_EQUALITY.search(leading)),
        point=point,
        is_optimum=is_optimum,
        is_outcome=bool(_OUTCOME.search(leading)),
        is_computed=_is_computed(leading, trailing) and not _NUMBER.search(f"{before} {after}"),
        is_respective="respectively" in trailing,
        inputs_after=inputs[0].count("=") if (inputs := _INPUTS.match(after)) else 0,
        rough=frozenset(_ROUGH.findall(nearby[-400:])),
    )


def _is_computed(leading: str, trailing: str) -> bool:
    clause = _TURN.split(leading)[-1]
    is_bare = is_plain(_OF_AN_OUTCOME.sub("", clause)) and not re.search("[0-9]", clause)
    return is_bare and bool(_OUTCOME.search(clause)) and not _QUALIFYING.match(trailing)


def _point(before: str, leading: str) -> tuple[Point, bool]:
    if _STATIONARY.search(before):
        return "stationary", True
    clause = leading.rpartition("@")[2]
    for point, words in _POINTS.items():
        if found := re.search(rf"\b(?:{words}):? $", clause):
            return point if is_plain(clause[: found.start()]) else "", True
    return "", False


def is_plain(words: str) -> bool:
    return all(map(_PLAIN.fullmatch, re.findall("[a-z]+", _COUNTED.sub("@", words))))


def _independence(text: str) -> Literal["said", "denied", ""]:
    """The last word on it counts. Talk of correlation denies it, unless it has been said in so many words."""
    mentions = [found.lastgroup for found in _INDEPENDENCE.finditer(text)]
    stated = [each for each in mentions if each != "hinted"]
    if stated:
        return "said" if stated[-1] == "said" else "denied"
    return "denied" if mentions else ""


def hypothesis_of(before: str, after: str) -> str:
    """The name of the one under which a formula is stated, such as H_0, or ""."""
    mentions = [*_UNDER_BEFORE.finditer(before), *filter(None, [_UNDER_AFTER.match(after)])]
    found = next((each for each in reversed(mentions) if each["word"] or each["label"]), None)
    if found is None or found["both"]:
        return ""
    if found["lead"].lower() in ("if", "when") and not (found["true"] or found["false"]):
        return ""  # as in "if H_0 is rejected"
    is_leading = found.string is before and _CLAUSE_START.search(before, 0, found.start())
    if found.string is before and not is_leading and _NEW_CLAUSE.search(before, found.end()):
        return ""
    if found["false"]:
        return "H_1" if found["word"] == "null" or found["label"] == "0" else "H_0"
    if not found["label"]:
        return "H_0" if found["word"] == "null" else "H_1"
    letter = "H" if "H" in found["letter"] else "M"
    return f"{letter}{'cal' if 'mathcal' in found['letter'] else ''}_{found['label']}"


def are_rivals(first: str, second: str) -> bool:
    """Whether both name hypotheses, and not the same one. The alternative may be H_1 or H_A."""
    labels = {re.sub("[Aa]", "1", each[-1]) for each in (first, second) if re.fullmatch(r"[HM](cal)?_\w", each)}
    return len(labels) == 2
