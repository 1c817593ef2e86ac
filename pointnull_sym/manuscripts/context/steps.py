"""A link that is to be checked, as it was read."""

from typing import Literal, NamedTuple

from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, all_of, has_binder, node, num, sym
from pointnull_sym.manuscripts.context.cues import Cues
from pointnull_sym.manuscripts.context.facts import Fact, Position, lone_names, moments_in
from pointnull_sym.manuscripts.reading.glossary import PLUS_OR_MINUS, Doubt, names_in
from pointnull_sym.manuscripts.results import Kind, Site, Span

INEQUALITIES = (*ORDERS, "!=")
# A first link has a name on its left, or else a term. A later one carries a chain on.
Role = Literal["named", "first", "later"]


class Step(NamedTuple):
    number: int
    site: Site
    position: Position
    relation: str  # of the tree, or "approx", "propto", "shift" (equal but for a constant) or "~"
    left: Formula
    right: Formula
    role: Role
    cues: Cues
    otherwise: Kind | None = None  # what it is if it is not proved, unless it is a claim in any case
    doubts: tuple[Doubt, ...] = ()
    is_inline: bool = False
    conditions: tuple[Fact, ...] = ()  # that stand beside it, or before its arrow
    previous: Fact | None = None  # the equation before, from which it may follow
    follows: bool = False  # an arrow or the prose says that it does
    variables: tuple[str, ...] = ()  # in which its chain is one of proportions, or of sums with a constant
    claimed: bool = False  # it is a theorem's conclusion
    case: bool = False  # a condition stands beside it that was not read
    is_reversible: bool = False  # it is said to be solved from the row before, or equivalent to it
    is_equivalent: bool = False  # it is the latter
    written: Formula | None = None  # the statement to show, if the sides are not the author's
    neighbours: tuple[Formula | None, Formula | None] = (None, None)  # the sides before and after it in its chain
    curvature: Formula | None = None  # of the formula whose maximum or minimum it is said to be
    is_left_settled: bool = False  # the link before has shown where the products in its left side end
    is_right_settled: bool = False  # this link has shown that of its right side
    follows_a_proof: bool = False  # the link before it in its sentence is proved
    cited: frozenset[int] = frozenset()  # the chains from which it is said to be worked out
    attested: frozenset[Span] = frozenset()  # the places of the facts that it cites, or that prove links beside it

    @property
    def is_supposed(self) -> bool:
        """Whether a word such as "if" or "let" leads up to it."""
        return self.cues.mood in ("assumed", "case")

    @property
    def has_printed_result(self) -> bool:
        """Whether its right side is a rounded number with enough digits not to be met by chance."""
        number = self.right.args[0] if self.right.op == "neg" else self.right
        is_rounded = number.op == "num" and ("." in number.spelling or self.relation == "approx")
        return is_rounded and len(number.spelling.replace(".", "").lstrip("0")) > 1

    @property
    def is_asserted(self) -> bool:
        """Whether it has the form of a premise, and yet is offered as a truth: a concluded bound, or an identity."""
        if self.otherwise != "premise":
            return False
        qualifiers = self.cues.qualifiers
        if self.relation in ORDERS:
            return not self.is_inline and self.cues.mood == "follows" and qualifiers.is_plain
        names = names_in(self.left)
        is_identity = self.relation == "==" and names == names_in(self.right) and not moments_in(self.statement)
        return is_identity and bool(names) and "cited" in qualifiers.topics

    @property
    def is_root(self) -> bool:
        """Whether it is said to be one solution of the equation before, which need not imply it."""
        row = self.previous
        if row is None or row.kind != "constraint" or not lone_names(self.left) or has_binder(row.statement):
            return False
        is_solved = (
            row.statement.op == self.relation == "=="
            and self.left.symbols <= row.statement.symbols - self.right.symbols
        )
        return is_solved and ("root" in self.cues.qualifiers.topics or self.is_optimum)

    @property
    def value(self) -> Formula:
        """That a root gives its letter, whose square may be on the left."""
        return self.right if self.left.op == "sym" else node("sqrt", self.right)

    def as_root(self) -> "Step":
        qualifiers = self.cues.qualifiers
        return self._replace(
            cues=self.cues._replace(qualifiers=qualifiers._replace(topics=qualifiers.topics | {"root"}))
        )

    @property
    def is_optimum(self) -> bool:
        """Whether the equation before it was made for it, from a formula that is to vanish or to be stationary."""
        return bool(self.cues.qualifiers.point) and self.written is not None

    @property
    def statement(self) -> Formula:
        if self.written is not None:
            return self.written
        return related("==" if self.relation == "approx" else self.relation, self.left, self.right, self.variables)


def related(relation: str, left: Formula, right: Formula, variables: tuple[str, ...] = ()) -> Formula:
    if PLUS_OR_MINUS in left.symbols | right.symbols:
        signs = ({PLUS_OR_MINUS: num(1)}, {PLUS_OR_MINUS: -num(1)})
        cases = [related(relation, left.subs(sign), right.subs(sign), variables) for sign in signs]
        return node("And" if PLUS_OR_MINUS in left.symbols & right.symbols else "Or", *cases)
    if relation == "==" and left.op == right.op == "law" and left.value == right.value:
        return all_of(node("==", *pair) for pair in zip(left.args, right.args, strict=True))
    if relation == "shift":
        relation, left, right = "propto", node("exp", left), node("exp", right)
    if relation == "propto":
        return all_of(node("Proportional", left, right, sym(name)) for name in variables)
    return node(relation, left, right)
