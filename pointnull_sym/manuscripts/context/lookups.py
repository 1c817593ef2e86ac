"""What a manuscript says, or custom does, of one name at the place of one link: its definition or its law."""

import re

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.operators import ORDERS
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.manuscripts.context.customs import (
    derived_moment,
    group_mean,
    named_moment,
    partial_derivative,
    plain_deviation,
    sample_size,
    sample_statistic,
)
from pointnull_sym.manuscripts.context.factors import NEAR, conditions_of, is_data, labelled
from pointnull_sym.manuscripts.context.facts import Fact, Key, Kind, key_of, lone_names, moments_in
from pointnull_sym.manuscripts.context.models import Model
from pointnull_sym.manuscripts.context.outline import Outline
from pointnull_sym.manuscripts.context.qualifiers import are_rivals
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.glossary import Doubt, names_in

MAX_NAMES = 60  # that are followed up from one link
_NOT_THE_USUAL = re.compile(r"weighted|likelihood|pooled|trimmed|\bbiased|population|geometric|harmonic")


def _is_out_of_order(bound: Formula) -> bool:
    """Whether it is a false inequality between two numbers."""
    if bound.op not in ORDERS or any(side.op != "num" for side in bound.args):
        return False
    small, large = (side.value for side in (bound.args if "<" in bound.op else bound.args[::-1]))
    return bool(small > large or (small == large and "=" not in bound.op))


class Lookup:
    def __init__(self, step: Step, outline: Outline) -> None:
        self.step, self.facts, self.glossary = step, outline.facts, outline.glossary
        self.usage = outline.usages[step.position.section]
        loosely = step.relation in ("propto", "shift", "~")
        self.model = Model(self.facts, step.position, self.glossary, self.usage, loosely=loosely)
        self.model.are_correlated = step.cues.qualifiers.independence == "denied"
        self.terms: dict[str, Formula] = {}  # the first symbol or call that was met for each name
        own = names_in(step.left) if step.role == "named" else set()  # whose old definition may be another's
        self.model.names = own | self.names_behind(step.right, *([] if own or step.relation == "~" else [step.left]))
        indices = (part.args[0] for part in node("add", step.left, step.right).walk() if is_entry(part))
        self.model.index = next((each for each in indices if each.op == "sym"), None)

    def names_behind(self, *formulas: Formula) -> set[str]:
        """Their names, and those in the definitions of their symbols."""
        names = names_in(*formulas)
        for _ in range(2):
            symbols = sorted(names - self.glossary.densities.keys())[:MAX_NAMES]
            stated = [each for name in symbols for each in self.versions(name)[:1] if each.head.op != "call"]
            names |= names_in(*(each.body for each in stated))
        return names

    def versions(self, key: Key) -> list[Fact]:
        """What a name or a term is said to equal, the most fitting first."""
        step, position = self.step, self.step.position
        kinds: tuple[Kind, ...] = (
            ("definition", "proportion") if step.relation in ("propto", "shift") else ("definition",)
        )
        is_own = step.role != "later" and key == key_of(
            step.left.args[0] if step.left.op == "log" and step.role == "named" else step.left
        )
        before = [each for kind in kinds for each in self.facts.before(kind, key, position)]
        before = [each for each in before if not self.is_of_another_law(each)]
        before.sort(key=lambda each: (each.position.chain != -1, -each.position.order))
        if cited := self.cited(key):
            return cited
        after = [each for kind in kinds for each in self.facts.after(kind, key, position)]
        if is_own and step.claimed:
            proof = [each for each in after if not each.claimed and each.position.section == position.section]
            return proof[::-1] or [each for each in before if not each.claimed]
        if is_own and (names_in(step.right) or step.position.part != -1):
            return [each for each in before if not each.claimed or each.position.section != position.section]
        laws = self.facts.before("law", key, position)
        if before or laws or not isinstance(key, str):  # a name that is given a law has lost its old definition
            is_replaced = laws and before and 0 <= before[0].position.order < laws[0].position.order - NEAR
            return [] if is_replaced else before
        after = [each for each in after if step.claimed or each.position.section == position.section]
        own = lone_names(step.left) if step.role == "named" else set()  # a later formula in it may be its inverse
        after = [each for each in after if not each.is_solution and (step.claimed or own.isdisjoint(each.body.symbols))]
        if position.part != -1 and not step.claimed:  # what follows a proof or an example does not explain it
            after = [each for each in after if each.position.part == position.part]
        if step.role == "first" and step.is_inline and step.is_supposed:  # a later formula may be its solution
            return []
        if step.relation in ORDERS and not step.claimed:  # a later formula may be the point of equality
            after = [each for each in after if each.position.sentence == position.sentence and not each.tentative]
        reach = NEAR // 2 if key in self.glossary.densities else 5 * NEAR  # each exercise has its own p(theta)
        after = [each for each in after if step.claimed or each.position.order < position.order + reach]
        later = [each for each in after if each.position.chain == after[0].position.chain][::-1]
        doubt = Doubt(f"{key} is defined only later", "slight")
        return later if step.claimed else [each._replace(doubts=(*each.doubts, doubt)) for each in later]

    def cited(self, key: Key) -> list[Fact]:
        """A display that is cited is in force, whatever case it was stated for."""
        stated = (each for number in sorted(self.step.cited) for each in self.facts.of_chain[number])
        own = [each for each in stated if each.kind in ("definition", "value") and key_of(each.head) == key]
        if any(each.kind == "value" and not names_in(each.body) for each in own):
            return []
        sure = (each._replace(tentative="") if each.is_case else each for each in reversed(own))
        return [each._replace(kind="definition", is_case=False) for each in sure]

    def is_of_another_law(self, fact: Fact) -> bool:
        """Whether it gives a moment of a variable that has had another law since."""
        for name in names_in(*moments_in(fact.head)) if fact.span else ():
            then, now = (self.facts.before("law", name, each)[:1] for each in (fact.position, self.step.position))
            unread = self.facts.before("unread law", name, self.step.position)[:1]
            is_replaced = any(each.position.order > fact.position.order for each in (*now, *unread))
            if then and is_replaced and (unread or not now or then[0].body.value != now[0].body.value):
                return True
        return False

    def modelled(self, term: Formula, is_defined: bool) -> Fact | None:
        step, name = self.step, term.value
        if name in self.glossary.densities:
            return self.model.density(term)
        is_own = step.role == "named" and term in step.left.walk()
        calls = [each for each in step.right.walk() if each.op == "call" and not is_entry(each)]
        # To write a likelihood or a Bayes factor in abstract densities is to define it.
        is_open = not calls if is_own else not is_defined
        if is_open and (fact := self.model.bayes_factor(term) or self.model.likelihood(term)):
            return fact
        if term.op != "call":
            return None
        if len(term.args) == 1 and (fact := self.model.function(name) or self.model.information(term)):
            return fact
        plain = self.versions(name.partition("_")[0]) if "_" in name else []
        fits = plain and len(plain[0].head.args) == len(term.args)
        return partial_derivative(name, plain[0]) if fits else None

    def as_member(self, name: str) -> Fact | None:
        """What w_i is defined as gives w_1."""
        found = re.fullmatch(r"(\w+)_([1-9])", name)
        fact = next(iter(self.versions(f"{found[1]}[]")), None) if found else None
        if not found or fact is None or not is_entry(fact.head) or [each.op for each in fact.head.args] != ["sym"]:
            return None
        body = labelled(fact.body, fact.head.args[0], found[2])
        index = {fact.head.args[0].value: num(int(found[2]))}
        ranges = (each.statement.subs(index) for each in self.beside(fact))
        if fact.head.symbols & body.symbols or any(map(_is_out_of_order, ranges)):
            return None
        return fact._replace(statement=node("==", sym(name), body), tentative=f"{name} is not defined")

    def as_instance(self, name: str) -> Fact | None:
        """A formula for v_t that has t gives v_1, if it is near and the link has no letter that it lacks.

        v_0 often has a formula of its own, and v_2 or v_13 may be a second design or a pair of places.
        """
        stem, _, number = name.rpartition("_")
        place = self.step.position
        for fact in self.facts.formulas_before(place) if number.isdigit() else ():
            own_stem, _, letter = str(fact.head).rpartition("_")
            is_near = fact.position.section == place.section and fact.kind == "definition"
            if is_near and fact.head.op == "sym" and own_stem == stem and letter in fact.body.symbols:
                body = fact.body.subs({letter: num(int(number))})
                is_alike = bool(self.step.right.symbols) and self.step.right.symbols <= body.symbols
                bounds = (each.statement for each in self.facts.around("bound", letter, place))
                starts_at_one = all({num(0), num(1)} & {*each.args} and each.op[-1] == "=" for each in bounds)
                qualifiers = self.step.cues.qualifiers
                is_meant = qualifiers.is_plain or "refers back" in qualifiers.topics  # and is not "the first design"
                is_first = number == "1" and starts_at_one and is_meant
                doubt = fact.tentative if is_first else f"{name} may be no member of {fact.head!s}"
                statement = node("==", sym(name), body)
                instance = fact._replace(statement=statement, steps=(), sources=(fact,), tentative=doubt)
                return instance if is_alike else None
        return None

    def by_custom(self, name: str) -> Fact | None:
        is_parameter = name in ("s", "S") and any(
            not is_data(str(each.head)) and "bar" not in str(each.body)
            for each in self.facts.before("parameter", name, self.step.position)
        )
        if is_parameter or _NOT_THE_USUAL.search(self.usage.descriptions.get(name, "")):
            return None
        if size := sample_size(name, self.usage):
            return size
        if name in self.terms and (derived := derived_moment(self.terms[name])):
            return derived
        step, moment = self.step, named_moment(name)
        inside = (part for side in (step.left, step.right) for part in side.walk() if part.op in ("E", "Var", "Cov"))
        if moment is None or not moment.body.symbols <= names_in(*inside):
            sides = step.left, step.right
            in_link = plain_deviation(name, *sides, self.usage) or group_mean(name, *sides)
            is_general = name in step.left.symbols & step.right.symbols  # no special value proves such a link
            return (
                sample_statistic(name, self.usage) or in_link or (None if is_general else self.model.null_value(name))
            )
        return None if any(map(self.model.laws, moment.body.symbols)) else moment

    def beside(self, definition: Fact) -> list[Fact]:
        place = definition.position
        bounds = (each for name in definition.head.symbols for each in self.facts.around("bound", name, place))
        return [
            each
            for each in bounds
            if abs(each.position.order - place.order) <= 1 and each.position.paragraph == place.paragraph
        ]

    def scope(self, fact: Fact) -> list[Formula]:
        """The inequalities on its letters in its own sentence, as in "for a > 0"."""
        place = fact.position
        bounds = (each for name in sorted(fact.statement.symbols) for each in self.facts.around("bound", name, place))
        own = (each.statement for each in bounds if each.position.sentence == place.sentence)
        return [each for each in dict.fromkeys(own) if each.op in ORDERS]

    def supposed(self, name: str) -> list[Fact]:
        """What the hypothesis under which the link stands says of a name, if the link has a moment."""
        step = self.step
        if not step.position.under or not moments_in(step.left, step.right):
            return []
        said = self.facts.before("hypothesis", name, step.position)
        named = [each for each in said if str(each.statement.args[2]) == step.position.under]
        return (named or [each for each in said if not are_rivals(str(each.statement.args[2]), step.position.under)])[
            :1
        ]

    def under_one_hypothesis(self, laws: list[Fact]) -> list[Fact]:
        """Of laws under rival hypotheses, a size or a power says which is meant. Otherwise none is taken."""
        laws = [
            each
            for each in laws
            if not any(are_rivals(str(one), self.step.position.under) for one in conditions_of(each))
        ]
        if not any(are_rivals(laws[0].position.under, each.position.under) for each in laws):
            return laws
        topics = self.step.cues.qualifiers.topics
        if ("size" in topics) == ("power" in topics):
            return []
        return [each for each in laws if not are_rivals(each.position.under, "H_0" if "size" in topics else "H_1")]

    def shared_law(self, name: str) -> Fact | None:
        """That of X_1 is the law of each X_i, and a small letter in a moment may stand for its capital."""
        step, term = self.step, self.terms.get(name)
        moments = moments_in(step.left, step.right)
        inside = names_in(*(each.args[0] for each in moments), *([step.left] if step.relation == "~" else []))
        if term is None or not is_data(name) or name[0].swapcase() + name[1:] in self.model.names:
            return None
        if name not in inside and not (is_entry(term) and inside):
            return None
        for factor in self.model.from_laws(name, frozenset()):
            if factor.law is not None and not factor.seen and (is_entry(factor.fact.head) or not is_entry(term)):
                subject = entry(name[:-2], *factor.fact.head.args) if is_entry(term) else term
                law = factor.fact._replace(statement=Formula("~", (subject, factor.law)))
                is_near = law.position.section in (step.position.section, -1) or is_entry(term)
                return (
                    law if is_near else law._replace(tentative=f"{name} may not be the {factor.fact.head!s} of before")
                )
        return None
