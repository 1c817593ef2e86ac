"""What is reported of one claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pointnull_sym.digits import with_digits
from pointnull_sym.formula.data import entry
from pointnull_sym.formula.operators import is_sequence
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import Formula, has_binder, num, sym
from pointnull_sym.kernel.proofs import Goal, Proof, Refutation
from pointnull_sym.numeric.enclose import Truth
from pointnull_sym.proof.explain import ProofStep, RatioValue, SideValue
from pointnull_sym.proof.law_tables import LawTable
from pointnull_sym.proof.samples import evaluable, truth_at
from pointnull_sym.render.blocks import Block, Inline, Number, Text
from pointnull_sym.render.maths import typeset
from pointnull_sym.render.results import Result

Verdict = Literal["proved", "conditional", "refuted", "unknown"]
TONES = {"proved": "good", "conditional": "good", "refuted": "bad", "unknown": "unsure"}
_LONGEST_SIDE = 48  # characters
_ASK_FOR_EXAMPLE = (
    "Impossible assumptions would prove anything. Check them, leave out any that are not needed, or give values that "
    'meet them in a derivation file, as in example={"k": 1, "f": "phi(u)"}.'
)


def listed(items: Sequence[Formula | Sequence[Inline]]) -> list[Inline]:
    """a, b and c."""
    parts: list[Inline] = []
    for at, item in enumerate(items):
        if at > 0:
            parts.append(" and " if at == len(items) - 1 else ", ")
        parts += [item] if isinstance(item, Formula) else item
    return parts


def as_constants(names: Sequence[Formula]) -> list[Inline]:
    return ["It takes ", *listed(names), " to be constant, and not random."]


def as_finite(parts: Sequence[Formula], lead: str = "The assumptions take") -> list[Inline]:
    return [f"{lead} ", *listed(parts), " to be finite."]


@dataclass(frozen=True, repr=False)
class Judgement(Result):
    """A verdict, and the grounds for it. It has no truth value: compare `verdict`."""

    goal: Goal  # as it was read
    verdict: Verdict
    method: str = ""
    steps: list[ProofStep] = field(default_factory=list)
    rests_on: tuple[str, ...] = ()
    witness: dict[str, Formula] | None = None  # a function's key is its call, such as "f(u)"
    sides: list[SideValue] = field(default_factory=list)
    laws: list[LawTable] = field(default_factory=list)  # at the witness, of the variables that may have any law
    ratios: list[RatioValue] = field(default_factory=list)  # at the witness, of the sides of a proportion
    undefined: Formula | None = None  # the part that has no value at the witness
    missing: list[Formula] = field(default_factory=list)  # assumptions that it lacks
    mended: bool = False  # whether it is proved with them
    repair: Formula | None = None  # a refuted claim after a small change, which is proved
    stuck: Goal | None = None
    sampling: str = ""
    lacks_example: bool = False  # whether it follows from assumptions that nothing was found to meet
    asked: Goal | None = None  # as it was written, if `goal` is its translation
    meaning: list[list[Inline]] | None = None  # in sentences, in place of the whole of a translation
    finite: list[Formula] = field(default_factory=list)  # the integrals and the like that its assumptions take to be so
    constants: list[Formula] = field(default_factory=list)  # the names in its moments that are not taken to be random
    evidence: Proof | Refutation | None = None  # what was replayed; kept only for a certificate
    example: Refutation | None = None  # of Goal(given, FALSE), for a proof with assumptions; kept like `evidence`

    def __post_init__(self) -> None:
        self.sides[:] = [side._replace(value=with_digits(side.value)) for side in self.sides]

    def __bool__(self) -> bool:
        raise TypeError('a judgement has four values: compare its verdict, as in result.verdict == "proved"')

    @property
    def exit_code(self) -> int:
        return {"refuted": 1, "unknown": 3}.get(self.verdict, 0)

    def without_evidence(self) -> "Judgement":
        """Far smaller, to send from one process to another."""
        return replace(self, evidence=None, example=None)

    def json(self) -> dict[str, Any]:
        asked = self.asked or self.goal
        found: dict[str, Any] = {
            "verdict": self.verdict,
            "witness": None if self.witness is None else {name: str(value) for name, value in self.witness.items()},
            "method": self.method,
            "claim": str(asked.claim),
            "given": list(map(str, asked.given)),
            "rests_on": list(self.rests_on),
            "steps": [
                {"depth": depth, "statement": str(line), "reason": why or "case"} for depth, line, why in self.steps
            ],
        }
        if self.asked:
            found["read_as"] = _as_json(self.goal)
        if self.finite:
            found["taken_as_finite"] = list(map(str, self.finite))
        if self.constants:
            found["taken_as_constant"] = list(map(str, self.constants))
        if self.verdict == "refuted":
            found["values"] = {str(term): value for term, value in self.sides}
            found["repair"] = (
                None if self.repair is None else {"statement": str(self.repair), "latex": typeset(self.repair)}
            )
            if self.laws:
                found["laws"] = [table.json() for table in self.laws]
            if self.ratios:
                found["ratios"] = [each.json() for each in self.ratios]
            found["undefined"] = None if self.undefined is None else str(self.undefined)
            found["missing_assumptions"], found["proved_with_them"] = list(map(str, self.missing)), self.mended
        if self.verdict == "unknown":
            found["stuck"] = self.stuck and _as_json(asked if self.stuck == self.goal else self.stuck)
            found["sampling"] = self.sampling
        return found

    def blocks(self) -> list[Block]:
        head = Text(_in_words(self.asked or self.goal), f"{self.verdict.title()}:", TONES[self.verdict])
        return [head, *self.grounds()]

    def reading(self, indent: int = 1) -> list[Block]:
        """What it was taken to mean, where that is not plain."""
        lines: list[list[Inline]] = []
        if self.meaning is not None:
            lines += self.meaning
        elif self.asked:
            same_assumptions = self.asked.given == self.goal.given
            restated = Goal((), self.goal.claim) if same_assumptions else self.goal
            lines.append(["It is read as ", *_in_words(restated), "."])
        return [Text(parts, indent=indent) for parts in (*lines, *self.notes())]

    def notes(self) -> list[list[Inline]]:
        """What it takes for granted, which even a summary must say."""
        return [say(items) for say, items in ((as_finite, self.finite), (as_constants, self.constants)) if items]

    def grounds(self, indent: int = 1, written: Formula | None = None) -> list[Block]:
        return [*self.reading(indent), *self._grounds(indent, written)]

    def _grounds(self, indent: int, written: Formula | None) -> list[Block]:
        if self.verdict == "refuted":
            return [Text(parts, indent=indent) for parts in self.counterexample(written)]
        if self.verdict == "unknown":
            return [Text(parts, indent=indent) for parts in self._doubts()]
        if len(self.steps) == 1:
            return [Text([f"By {self.method}."], indent=indent)]
        return [
            Text([line, f", by {why}."] if why else ["Case ", line, ":"], indent=indent + depth)
            for depth, line, why in self.steps
        ]

    def counterexample(self, written: Formula | None = None) -> list[list[Inline]]:
        """In sentences. `written` is the claim with its author's names."""
        claim = (self.asked or self.goal).claim if written is None else written
        varied = [name for each in self.ratios for x in each.at for name in (x, f"{x}_prime")]
        values = _equations({name: value for name, value in (self.witness or {}).items() if name not in varied})
        place: list[Inline] = ["At ", *listed(values), ", "] if values else []
        if self.undefined is not None:
            lines = [[*place, self.undefined, " has no real value."]]
        elif self.ratios:
            lines = _ratios_in_words(place, self.ratios)
        elif self.sides:
            lines = [[*place, *listed([_valued(side, claim) for side in self.sides]), "."]]
        else:
            lines = [[*place, "it is false." if values else "It is false."]]
        if self.laws:
            lines = [*(_law_in_words(table, bool(at)) for at, table in enumerate(self.laws)), *lines]
            lines[-1][:0] = [] if values else ["Then "]
        if (
            self.method == "a counterexample"
            and claim.op == self.goal.claim.op == "Equivalent"
            and (true := self._true_half()) is not None
        ):
            lines.append(["So ", _half(claim, true), " holds, but ", _half(claim, 1 - true), " does not."])
        if self.missing:
            lines.append(["It is proved once " if self.mended else "It is not defined unless ", *listed(self.missing)])
            lines[-1].append(" is assumed." if self.mended else ".")
        if self.repair is not None:
            lines.append(["A small change makes it true: ", self.repair, " is proved."])
        return lines

    def _true_half(self) -> int | None:
        """Which half of a false equivalence holds at the witness. It is enough to settle either."""
        named = [(_named(name), value) for name, value in (self.witness or {}).items() if not is_sequence(name)]
        functions = {head.value: (tuple(arg.value for arg in head.args), body) for head, body in named if head.args}
        point = {head.value: value for head, value in named if not head.args}
        for at, half in enumerate(self.goal.claim.args):
            there = with_functions(half, functions, point)
            truth = truth_at(there, {}) if evaluable(there) and not has_binder(there) else Truth.UNKNOWN
            if truth in (Truth.TRUE, Truth.FALSE):
                return at if truth is Truth.TRUE else 1 - at
        return None

    def _doubts(self) -> list[list[Inline]]:
        if self.lacks_example:
            return [[f"{self.method[0].upper()}{self.method[1:]}."], [_ASK_FOR_EXAMPLE]]
        lines: list[list[Inline]] = [[f"No proof and no counterexample: {self.method}."]]
        if self.stuck and self.stuck != self.goal:
            further = [each for each in self.stuck.given if each not in self.goal.given]
            lines.append(["Stuck on ", self.stuck.claim, *([", where ", *listed(further)] if further else []), "."])
        if self.sampling:
            lines.append([self.sampling])
        return lines


def _as_json(goal: Goal) -> dict[str, Any]:
    return {"claim": str(goal.claim), "given": list(map(str, goal.given))}


def _in_words(goal: Goal) -> list[Inline]:
    return [goal.claim, ", given ", *listed(goal.given)] if goal.given else [goal.claim]


def _equations(values: Mapping[str, Formula]) -> list[list[Inline]]:
    return [[_named(name), " = ", value] for name, value in values.items()]


def _ratios_in_words(place: list[Inline], ratios: list[RatioValue]) -> list[list[Inline]]:
    lines: list[list[Inline]] = [[*place, "the" if place else "The", " sides have no constant positive ratio:"]]
    for at, left, right, ratio in ratios:
        end: list[Inline] = ["."] if ratio is None else [", with ratio ", Number(ratio), "."]
        lines.append(["Where ", *listed(_equations(at)), " they are ", Number(left), " and ", Number(right), *end])
    return lines


def _law_in_words(table: LawTable, is_later: bool) -> list[Inline]:
    def together(items: Sequence[Formula]) -> list[Inline]:
        parts: list[Inline] = []
        for item in items:
            parts += [", ", item] if parts else [item]
        return ["(", *parts, ")"] if len(items) > 1 else parts

    is_general = any(each.op == "call" and each.symbols for each in table.variables)  # x[i], and not x[1]
    is_each = table.is_sample and is_general
    lead = ("Independently, let " if is_later else "Let ") + ("each " if is_each else "")
    rows = [[*together(values), " with probability ", chance] for values, chance in table.rows]
    line: list[Inline] = [
        lead,
        *together(table.variables),
        " independently be " if is_each else " be ",
        *listed(rows),
        ".",
    ]
    if table.has_exception:
        line.append(" Here i is not 1.")
    if is_general and not table.is_sample:
        line.append(" The entries take the same value for every such i.")
    return line


def _half(claim: Formula, at: int) -> Inline:
    """One side of a relation or an equivalence, in words if it is long."""
    if len(str(claim.args[at])) <= _LONGEST_SIDE:
        return claim.args[at]
    return "the left side" if at == 0 else "the right side"


def _valued(side: SideValue, claim: Formula) -> list[Inline]:
    name = _half(claim, claim.args.index(side.term)) if side.term in claim.args else side.term
    return [name, " is " if isinstance(name, str) else " = ", Number(side.value)]


def _named(name: str) -> Formula:
    if is_sequence(name):
        stem, _, indices = name.rstrip("]").rpartition("[")
        return entry(stem, *(num(int(index)) for index in indices.split(", ")))
    head, _, parameters = name.rstrip(")").partition("(")
    return Formula("call", tuple(map(sym, parameters.split(", "))), head) if parameters else sym(name)
