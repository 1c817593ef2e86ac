"""The signs of the LaTeX subset, and what to write in place of those outside it."""

from pointnull_sym.formula.names import ACCENTS, FUNCTION_WORDS, LETTERS
from pointnull_sym.functions import FUNCTIONS


def _table(text: str) -> dict[str, tuple[str, str]]:
    """Each line is a kind of token, its meaning, and the ways to write it."""
    rows = map(str.split, text.strip().splitlines())
    return {sign.replace("_", " "): (kind, meaning) for kind, meaning, *signs in rows for sign in signs}


SIGNS = _table(r"""
    SIGN + +
    SIGN - - − –
    TIMES * * \cdot \times \ast × · ⋅
    SLASH / / \div
    BANG ! !
    COMMA , ,
    MID ; ;
    MID | \mid
    COLON : : \colon
    RELATION == = \coloneqq \triangleq
    RELATION != \ne \neq ≠
    RELATION < < \lt
    RELATION > > \gt
    RELATION <= \le \leq \leqslant \leqq ≤
    RELATION >= \ge \geq \geqslant \geqq ≥
    RELATION ~ \sim ∼
    RELATION Independent \perp ⊥
    RELATION to \to \rightarrow \longrightarrow →
    RELATION down \downarrow \searrow
    RELATION up \uparrow \nearrow
    IN in \in ∈
    IN notin \notin ∉
    AND And \land \wedge \cap ∩
    OR Or \lor \vee \cup ∪
    NOT Not \neg \lnot
    IMPLIES Implies \implies \Rightarrow \Longrightarrow ⇒
    IMPLIES Follows \impliedby \Leftarrow \Longleftarrow
    IMPLIES Equivalent \iff \Leftrightarrow \Longleftrightarrow ⇔
    QUANTIFIER ForAll \forall
    QUANTIFIER Exists \exists
    INFINITY oo \infty ∞
    INTEGRAL Integral \int
    OPERATOR Sum \sum
    OPERATOR Product \prod
    OPERATOR Limit \lim
    OPERATOR Sup \sup
    OPERATOR Inf \inf
    OPERATOR ArgMax \argmax
    OPERATOR ArgMin \argmin
    PARTIAL partial \partial
    AMPERSAND & &
    ROW row \\ \cr
    GAP gap \quad \qquad \hfill
    DOTS dots \dots \ldots \cdots \dotsc …
    STOP . .
""")
# The functions that have macros of their own, such as \log and \max.
_MACRO_WORDS = [
    word for word, name in FUNCTION_WORDS.items() if FUNCTIONS[name].prefix or FUNCTIONS[name].latex == "\\" + word
]
SIGNS |= {"\\" + word: ("FUNCTION", FUNCTION_WORDS[word]) for word in _MACRO_WORDS}

# Those that LaTeX itself defines, so that \providecommand leaves them as they are.
_OWN = (
    "arccos arcsin arctan arg cos cosh exp inf lim ln log max min Pr sin sinh sup tan tanh frac sqrt sum prod int "
    "infty partial cdot times div ast le leq ge geq ne neq in notin to sim mid land lor wedge vee neg Re"
)
BUILT_IN = frozenset((*LETTERS, *ACCENTS, *("\\" + name for name in _OWN.split())))

# What may stand in \text{...}.
PHRASES = _table("""
    AND And and
    OR Or or
    NOT Not not
    FOR for if for for_all for_any for_each for_every when whenever where provided provided_that with as
    INTEGER integer integer an_integer is_an_integer integers are_integers
    IMPLIES Equivalent iff if_and_only_if
    OTHERWISE otherwise otherwise else elsewhere
    TRUTH True true
    TRUTH False false
    DEFINED Defined is_defined
    CONTINUOUS Continuous is_continuous_at is_continuous_in
""")
SOLVERS = {"argmax": "ArgMax", "arg max": "ArgMax", "argmin": "ArgMin", "arg min": "ArgMin", "root": "Root"}
CONDITION_WORDS = ("if", "for", "when", "whenever", "where", "provided", "with")
REASONS = ("by", "since", "because", "using", "from", "see", "via")

OPENERS = {
    "(": "(",
    "[": "[",
    r"\lbrack": "[",
    r"\{": "{",
    r"\lbrace": "{",
    r"\lvert": "|",
    r"\lfloor": "⌊",
    r"\lceil": "⌈",
}
CLOSERS = {
    ")": ")",
    "]": "]",
    r"\rbrack": "]",
    r"\}": "}",
    r"\rbrace": "}",
    r"\rvert": "|",
    r"\rfloor": "⌋",
    r"\rceil": "⌉",
}
PAIRS = ("()", "[]", "{}", "||", "⌊⌋", "⌈⌉", ".|", "‹›")
SIZES = {rf"\{size}{side}": side for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")} | {
    **{r"\left": "l", r"\right": "r", r"\middle": "m", r"\mleft": "l", r"\mright": "r"}
}

SETS = {
    **dict.fromkeys((r"\mathbb{R}", r"\mathbf{R}", r"\mathfrak{R}", r"\Re"), "reals"),
    **dict.fromkeys((r"\mathbb{Z}", r"\mathbf{Z}"), "integers"),
    **dict.fromkeys((r"\mathbb{R}^+", r"\mathbb{R}_>0"), "positive reals"),
    **dict.fromkeys((r"\mathbb{R}_\ge0", r"\mathbb{R}_\geq0"), "nonnegative reals"),
    **dict.fromkeys(
        (r"\mathbb{Z}^+", r"\mathbb{Z}_>0", r"\mathbb{N}^+", r"\mathbb{N}_+", r"\mathbb{N}_1"), "positive integers"
    ),
    **dict.fromkeys((r"\mathbb{N}_0", r"\mathbb{Z}_\ge0", r"\mathbb{Z}_\geq0"), "nonnegative integers"),
}
OPERATOR_NAMES = {rf"\mathbb{{{letter}}}": f"{letter}_bb" for letter in "EPV"}
INDICATORS = (r"\mathbb{I}", r"\mathbb{1}", r"\mathbf{1}", r"\mathds{1}", r"\mathbbm{1}")

DISPLAYS = frozenset(
    name + star
    for name in ("equation", "align", "gather", "multline", "eqnarray", "flalign", "alignat", "displaymath")
    for star in ("", "*")
)
LAYOUTS = DISPLAYS | {"split", "aligned", "gathered", "alignedat", "multlined"}

_SILENT = (
    ", ; : ! > par thinspace medspace thickspace enspace negthinspace allowbreak displaystyle textstyle scriptstyle "
    "limits nolimits nonumber notag qedhere displaybreak MoveEqLeft mathstrut strut mathop mathrel mathbin "
    "mathopen mathclose boxed ensuremath lefteqn smash xspace shoveleft shoveright"
)
SILENT = frozenset(("~", "\\ ", *("\\" + name for name in _SILENT.split())))
SILENT_WITH_OPTION = frozenset((r"\displaybreak", r"\MoveEqLeft", r"\smash", r"\shoveleft", r"\shoveright"))
SILENT_WITH_ARGUMENT = frozenset(
    (
        r"\label",
        r"\tag",
        r"\hspace",
        r"\vspace",
        r"\phantom",
        r"\hphantom",
        r"\vphantom",
        r"\intertext",
        r"\shortintertext",
        r"\color",
    )
)
UPRIGHT = frozenset(
    (
        r"\mathrm",
        r"\operatorname",
        r"\text",
        r"\textrm",
        r"\textup",
        r"\textnormal",
        r"\mbox",
        r"\textit",
        r"\mathit",
        r"\mathsf",
        r"\mathtt",
    )
)

# Typed without a backslash, these would be products of letters.
WORDS_IN_ITALICS = (*_MACRO_WORDS, "abs", "lim", "sum", "int", "inf", "sup")
_LABELS = ("obs", "rep", "new", "old", "post", "pred", "true", "est", "opt", "mis", "miss")
WORDS = (  # among them a doubled capital, and three capitals other than such as ABC and XYZ
    f"Var|var|Cov|cov|Phi|phi|Psi|psi|chi|eps|tau|rho|eta|mu|nu|xi|pi|oo|sd|sim|{'|'.join(_LABELS)}"
    "|or|and|iff?|not|when|then|else|with|odd|even|mod|sqrt|d?frac|cdot|cot|sec|csc|det"
    r"|BF|LR|SE|SD|MS|ML|OR|HR|CI|KL|[TF][PN]|([A-Z])\1|(?![A-D]+$|[U-Z]+$)[A-Z]{3,}|.{5,}"
)

WORD_ADVICE = {"integer": r"write n \in \mathbb{Z}", "and": "write a comma"}
WORD_ADVICE |= {word: rf"write \text{{{word}}}" for word in ("or", "if", "iff", "when", "with")}
WORD_ADVICE |= {word: f"write a label as a subscript, as in y_{{{word}}}" for word in _LABELS}
ADVICE = {
    sign: advice
    for signs, advice in (
        (r"\pm \mp ±", "write the two cases separately"),
        (
            r"\approx \simeq \asymp \cong \ll \gg ≈",
            "state an equality, or a bound such as |a - b| < 0.001",
        ),
        (r"\equiv", "write ="),
        (r"\mathbf \boldsymbol \bm \vec \| \top", "symbols are real numbers, not vectors"),
        (r"\subset \subseteq \setminus", "state it with inequalities"),
        (r"\iint \iiint", r"write \int with its limits once for each variable"),
        ("%", "remove the comment, or write a percentage as a fraction"),
        (r"\%", "write a percentage as a fraction"),
    )
    for sign in signs.split()
}

INDICATOR = "indicator"  # the spelling of a Piecewise that is one
POSITIVE_PART = "positive part"
PARTS_ADVICE = r"for a positive or negative part write \max(x, 0) or \max(-x, 0)"
