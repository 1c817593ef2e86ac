"""What a manuscript says of how each variable is distributed, as one factor of the joint density of its model."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import BINDERS, Formula, node, num, sym
from pointnull_sym.manuscripts.context.facts import Fact, Facts, Kind, Position, is_name, key_of
from pointnull_sym.manuscripts.context.qualifiers import are_rivals
from pointnull_sym.manuscripts.reading.applications import as_event
from pointnull_sym.manuscripts.reading.glossary import Density, Glossary, names_in
from pointnull_sym.manuscripts.reading.usage import Usage

NEAR = 12  # chains, within which one statement is taken to carry on from another
_LAWS: tuple[Kind, ...] = ("law", "hypothesis")
_DATA = re.compile(r"([xyzXYZ](bar|bf|tilde)?|[a-z]+hat|[Dd]ata|D|Dcal)(_\w+)?")
_NEW_OBSERVATION = re.compile(r"([xyXY])(tilde|_new|_star|_rep|_[nN]_plus_1|_prime)(_rm)?")
_ALL_DATA = re.compile(r"([Dd]ata|D|Dcal)(_rm)?")


class Factor(NamedTuple):
    """A variable's density given its parameters. The name of a whole sample ends in [], and that of a member in _i."""

    name: str
    density: Formula
    fact: Fact
    law: Formula | None = None
    seen: frozenset[str] = frozenset()  # the data on which it is already conditional
    is_squared: bool = False  # it is the density of the name's square, as for a variance
    member: Formula | None = None  # the entry that the name stands for

    @property
    def parents(self) -> set[str]:
        return names_in(self.density) - {self.name}


def is_data(name: str) -> bool:
    return bool(_DATA.fullmatch(stem_of(name) if name.endswith("[]") else name))


def is_all_data(name: str) -> bool:
    return bool(_ALL_DATA.fullmatch(name))


def data_name(name: str) -> str:
    """A sample, its mean and its bold letter are the same data, in capitals or not."""
    return re.sub(r"(bar|bf|_1|_i|\[\])$", "", name).lower()


def variable_name(term: Formula) -> str:
    """As a density names it: the entries y[i] are the sample y."""
    key = key_of(term)
    return stem_of(key) if is_entry(term) and isinstance(key, str) else str(key)


def conditions_of(law: Fact) -> list[Formula]:
    return [each.args[0] if each.op == "==" else each for each in law.statement.args[2:]]


def call_of(density: Density, glossary: Glossary) -> Formula:
    """An abstract density at its own variables."""
    ordered = Density(density.of, tuple(sorted(density.given, key=str)))
    values = (sym(each[:-8]) ** 2 if each.endswith("_squared") else sym(each) for each in ordered.variables)
    return Formula("call", tuple(values), glossary.density(*ordered))


def law_of_density(head: Formula, body: Formula, glossary: Glossary) -> Formula | None:
    """p(theta | y) = Beta(theta | a, b) states a law."""
    density = glossary.densities.get(head.value) if head.op == "call" else None
    if density is None or body.op != "pdf" or density.of[1:] or head.args[:1] != body.args[1:]:
        return None
    events = (each for each in density.given if not isinstance(each, str))
    given = (each.args[0] if each.op == "pow" else each for each in head.args[1:])
    return Formula("~", (body.args[1], body.args[0], *given, *events)) if all(map(is_name, head.args)) else None


def as_variance(statement: Formula) -> Formula:
    """If 1/v has a gamma law, then v has the inverse gamma law with the same parameters."""
    subject, law, *given = statement.args
    if subject.op == "div" and subject.args[0] == num(1) and law.value == "Gamma":
        return Formula("~", (subject.args[1], Formula("law", law.args, "InverseGamma"), *given))
    return statement


class Factors:
    """The statements that are in force at one place."""

    def __init__(self, facts: Facts, position: Position, glossary: Glossary, usage: Usage) -> None:
        self.facts, self.position, self.glossary, self.usage = facts, position, glossary, usage
        self.names: set[str] = set()  # that the link there has, itself or through its definitions
        self.are_correlated = False  # the members of a sample may be, by what the text has just said
        self.index: Formula | None = None  # by which it speaks of one member of a sample

    @property
    def subjects(self) -> set[str]:
        """The variables of which the link has a density."""
        densities = (self.glossary.densities[each] for each in self.names & self.glossary.densities.keys())
        return {str(name).removesuffix("_squared") for each in densities for name in each.of}

    def of(self, name: str, events: frozenset[Formula]) -> list[Factor]:
        """Those that hold under some hypotheses, the nearest first."""
        found = [*self.from_laws(name, events), *self.from_densities(name, events)]
        return sorted(found, key=lambda each: self.distance(each.fact))

    def distance(self, fact: Fact) -> tuple[bool, bool, float]:
        gap = self.position.order - fact.position.order
        return fact.position.chain != -1, gap < 0, abs(gap)

    def stated(self, kind: Kind, key: str) -> Iterator[Fact]:
        """What is stated only later may be a result, or belong to another example."""
        unread = self.facts.before("unread law", key, self.position)[:1] if kind == "law" else []
        for fact in self.facts.around(kind, key, self.position):
            if unread and -1 < fact.position.order < unread[0].position.order and not fact.statement.args[2:]:
                continue  # a newer law has replaced it
            is_later = fact.position.order > self.position.order
            yield fact._replace(tentative=f"the law of {fact.head!s} is stated only later") if is_later else fact

    def point(self, name: str, events: frozenset[Formula]) -> Fact | None:
        """The value that one of the hypotheses gives a parameter."""
        said = (each for kind in _LAWS for each in self.stated(kind, name) if events.intersection(conditions_of(each)))
        nearest = min(said, key=self.distance, default=None)
        return nearest if nearest is not None and nearest.body.value == "Point" else None

    def from_laws(self, name: str, events: frozenset[Formula]) -> Iterator[Factor]:
        for key in self.keys(name):
            for fact in (each for kind in _LAWS for each in self.stated(kind, key)):
                needed = {event for each in conditions_of(fact) if (event := self.hypothesis(each)) is not None}
                if any(are_rivals(fact.position.under, str(each)) for each in events - needed):
                    continue
                if needed <= events and fact.body.value != "Point" and (found := self.factor(name, fact)):
                    yield found

    def of_mean(self, name: str, events: frozenset[Formula]) -> Factor | None:
        """The mean of an independent normal sample is normal."""
        sample = next(iter(self.of(f"{name[0]}[]", events)), None)
        law = sample and sample.law
        if (
            self.are_correlated
            or sample is None
            or law is None
            or law.value != "Normal"
            or any(map(is_entry, law.walk()))
        ):
            return None
        law = Formula("law", (law.args[0], law.args[1] / node("sqrt", sample.density.high)), "Normal")
        return Factor(name, Formula("pdf", (law, sym(name))), sample.fact, law, sample.seen)

    def hypothesis(self, condition: Formula) -> Formula | None:
        return None if is_data(str(condition)) else as_event(condition)

    def keys(self, name: str) -> list[str]:
        """Under which the law of a variable may have been stated: x may be a value of X, and y_r one of the y_i."""
        stems = [name]
        if new := _NEW_OBSERVATION.fullmatch(name):
            stems += [new[1], f"{new[1]}[]"]
        elif name.endswith("[]"):
            stems += [name[:-2]] if is_data(name) else []
        elif found := re.fullmatch(r"(\w+?)_([0-9a-z])", name):
            is_member = found[2] == "i" or is_data(name)  # mu_0 is no member of the mu_i
            stems += [f"{found[1]}[]", f"{found[1]}_k"] if is_member else []
            stems += [found[1]] if found[2] == "i" and is_data(name) else []
        capitals = [each[0].swapcase() + each[1:] for each in stems if re.match(r"[A-Za-z](bar|tilde)?(_|\[|$)", each)]
        return list(dict.fromkeys((*stems, *(each for each in capitals if is_data(name) or each[0].isupper()))))

    def factor(self, name: str, fact: Fact) -> Factor | None:
        statement = as_variance(fact.statement)
        subject, law = statement.args[:2]
        if law.op != "law" or not (is_entry(subject) or subject.op in ("sym", "pow")):
            return None
        if is_entry(subject) and [each.op for each in subject.args] != ["sym"]:
            return None
        conditions = [variable_name(each) for each in conditions_of(fact) if self.hypothesis(each) is None]
        seen = frozenset(data_name(each) for each in conditions if self.informs(each, name, law))
        if name.endswith("[]"):
            if not is_entry(subject) and "n" in law.symbols:  # it is the law of a total or a mean
                return None
            index = subject.args[0] if is_entry(subject) else sym("i")
            density = self.of_sample(name, Formula("pdf", (law, entry(stem_of(name), index))), index)
            return Factor(name, density, fact, law, seen)
        label, member = name.rpartition("_")[2], None
        if is_entry(subject) and label == "i":
            member = entry(name[:-2], *subject.args)
        elif is_entry(subject) or (str(subject).endswith("_k") and label != "k"):
            law = labelled(law, subject.args[0] if is_entry(subject) else None, label)
        value = sym(name) ** 2 if subject.op == "pow" else sym(name)
        return Factor(name, Formula("pdf", (law, value)), fact, law, seen, subject.op == "pow", member)

    def informs(self, condition: str, name: str, law: Formula) -> bool:
        """Whether a law is given it as data that were seen, and not as a parameter."""
        if is_data(condition) and not (is_data(name) and condition in law.symbols):
            return True
        laws = (each for key in self.keys(condition) for each in self.facts.before("law", key, self.position))
        return any(name in each.body.symbols and not any(map(is_data, map(str, conditions_of(each)))) for each in laws)

    def of_sample(self, name: str, term: Formula, index: Formula) -> Formula:
        stem, samples = stem_of(name), self.usage.samples
        said = samples.get(stem), samples.get(stem.swapcase()), self.usage.ranges.get(str(index), (1, ""))[1], "n"
        size, *others = filter(None, said)
        if not size.startswith("size_"):  # a sample of 2n is none of n, although the link has that letter
            size = min((size, *others), key=lambda each: each not in self.names)
        return node("Product", term, index, num(1), sym(size))

    def from_densities(self, name: str, events: frozenset[Formula]) -> Iterator[Factor]:
        """The manuscript's own formulas for a prior or a sampling density."""
        stem = name.removesuffix("[]")
        own = {stem, f"{stem}_squared", *([f"{stem}_i"] if stem != name else [])}
        for key, density in self.glossary.densities.items():
            given = [each for each in density.given if isinstance(each, str)]
            if own.isdisjoint(density.of) or not set(density.given) - set(given) <= events:
                continue
            is_prior = not is_data(name) and not any(map(is_data, density.variables))
            if not (is_prior or (is_data(name) and len(density.of) == 1 and not all(map(is_data, given)))):
                continue
            for fact in (*self.stated("definition", key), *self.stated("proportion", key)):
                if fact.tentative or not names_in(fact.body).isdisjoint(self.glossary.densities):
                    continue
                if (body := self.written_out(name, fact)) is not None:
                    yield Factor(name, body, fact, is_squared=f"{stem}_squared" in density.of)
        for fact in self.stated("definition", "f") if is_data(name) else ():  # as f(x; theta)
            is_own = fact.head.args[1:] and fact.head.args[0] == sym(stem)
            if is_own and (body := self.written_out(name, fact)) is not None:
                yield Factor(name, body, fact)

    def written_out(self, name: str, fact: Fact) -> Formula | None:
        """A formula for one observation serves for a sample."""
        if not fact.head.args:
            return None
        value, body = fact.head.args[0], fact.body
        if not name.endswith("[]"):
            return body if not is_data(name) or name in body.symbols else None
        if is_entry(value):
            return self.of_sample(name, body, value.args[0])
        if value.value in body.symbols and "i" not in body.symbols:
            return self.of_sample(name, body.subs({value.value: entry(value.value, sym("i"))}), sym("i"))
        return body

    def children(self, name: str) -> list[str]:
        """The variables whose laws have a parameter, the nearest first, by the names that the link has for them."""
        laws = sorted(self.stated("parameter", name), key=self.distance)
        found = [self.as_in_link(str(key_of(each.head))) for each in laws]
        for key, density in self.glossary.densities.items():
            if name in density.given and len(density.of) == 1 and any(self.stated("definition", key)):
                found.append(self.as_in_link(re.sub("_i$", "[]", str(density.of[0]))))
        return [each for each in dict.fromkeys(found) if is_data(each)]

    def as_in_link(self, name: str) -> str:
        if name.endswith("[]") or name.endswith("_k"):
            members = [each for each in sorted(self.names) if each[:-1] == f"{name[:-2]}_"]
            name = members[0] if len(members) == 1 else name
        is_capital = not self.names.isdisjoint((name, f"{name[:-2]}bar"))
        return name if is_capital or not re.match("[XYZ]", name) else name[0].lower() + name[1:]


def labelled(law: Formula, index: Formula | None, label: str) -> Formula:
    """The law of y_r, from that of each y_i or y_k."""
    if index is None:
        return law.subs({name: sym(f"{name[:-1]}{label}") for name in law.symbols if name.endswith("_k")})
    if is_entry(law) and law.args == (index,):
        return sym(f"{stem_of(law.value)}_{label}")
    if law.op in BINDERS and law.variable == index:
        return law
    return law.map(lambda arg: labelled(arg, index, label))
