"""Any conditional density of a model, from its factors: by the product rule, by integration, and by Bayes' rule."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.densities import is_discrete, support
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import OO, Formula, node, num, sym
from pointnull_sym.manuscripts.context.factors import NEAR, Factor, Factors, call_of, data_name, is_all_data, is_data
from pointnull_sym.manuscripts.context.facts import Fact
from pointnull_sym.manuscripts.reading.glossary import Density, names_in

MOST_FACTORS, MOST_INTEGRALS = 8, 2
_NAMED_PRIORS = {"jeffreys", "jeffrey", "haldane"}  # which are called noninformative too
_FLAT = {"flat", "uniform", "improper", "noninformative", "uninformative", "vague", "diffuse"}


class Derived(NamedTuple):
    density: Formula  # but for the evidence, if there are data
    sources: tuple[Fact, ...]
    data: tuple[str, ...]  # whose likelihood it holds
    integrals: int
    is_exact: bool  # no factor is known only up to a constant

    @property
    def is_stated(self) -> bool:
        """Whether it is just what one statement says."""
        return len(self.sources) == 1

    @property
    def is_mixed(self) -> bool:
        """Whether it rests on statements in several sections, which may be about different models."""
        return len({each.position.section for each in self.sources} - {-1}) > 1

    @property
    def why(self) -> str:
        if self.data:
            return "by Bayes' rule"
        return "as a marginal density" if self.integrals else "by the model"


class Network:
    """The part of a model that bears on one density. `unused` is a statement that may not serve for it."""

    def __init__(self, factors: Factors, events: frozenset[Formula], unused: str = "", *, afresh: bool = False) -> None:
        self.factors, self.events, self.unused = factors, events, unused
        self.afresh = afresh  # a posterior that was stated before may not serve for itself
        self.chosen: dict[str, Factor] = {}
        self.points: dict[str, Fact] = {}

    def derived(self, of: Sequence[str], given: Sequence[str]) -> Derived | None:
        self.of = [self.resolved(each) for each in of]
        self.is_of_sample = False  # in place of its mean, so that a factor in the data is wrong
        for place, name in enumerate(of):
            if name.endswith("bar") and self.of[place].endswith("[]"):
                mean = self.factors.of_mean(self.of[place][0] + "bar", self.events)
                self.is_of_sample |= mean is None
                if mean is not None:
                    self.of[place], self.chosen[mean.name] = mean.name, mean
        self.seen = {data_name(each) for each in given}
        observed = [name for each in given for name in self.observed(each)]
        self.asked = {*self.of, *observed}
        # A parameter that the link keeps is not integrated out, whether or not the author wrote it after the bar.
        kept = self.factors.names - (self.factors.subjects if is_data(self.of[0]) else set())
        self.fixed = {*observed, *kept} - set(self.of)
        if not all(name in self.chosen or self.take(name) for name in self.of):
            return None
        self.take_parents()
        absorbed = set[str]().union(*(each.seen for each in self.chosen.values()))
        for name in observed:
            if name not in self.chosen and data_name(name) not in absorbed and not any(map(is_all_data, absorbed)):
                is_parameter = any(name in each.parents for each in self.chosen.values())
                if not self.take(name) and is_data(name) and not is_parameter:
                    return None
        self.take_parents()
        if any(is_all_data(each) for each in given) and not (absorbed or any(map(is_data, observed))):
            return None
        return self.assembled() if len(self.chosen) <= MOST_FACTORS else None

    def resolved(self, name: str) -> str:
        """A letter is one value or a whole sample, by the law that is nearest and by what the link has."""
        own, other = ({each, f"{each}[]", f"{each}bar"} for each in (name[0], name[0].swapcase()))
        if re.fullmatch("[xyzXYZ](bf|bar)?", name) and not own & self.factors.names and other & self.factors.names:
            name = name[0].swapcase() + name[1:]
        if re.fullmatch("[xyzXYZ](bf|_1)", name):
            return f"{name[0]}[]" if name.endswith("bf") or f"{name[0]}[]" in self.factors.names else name
        one = self.factors.of(name, self.events)
        if re.fullmatch("[xyzXYZ]bar", name):
            return name if one else f"{name[0]}[]"
        sample = self.factors.of(f"{name}[]", self.events)
        if not (one and sample and is_data(name)):
            return f"{name}[]" if sample and not one else name
        is_sampled = not self.factors.names.isdisjoint((f"{name}[]", f"{name}bar"))
        is_nearer = self.factors.distance(sample[0].fact) < self.factors.distance(one[0].fact)
        return f"{name}[]" if is_sampled or is_nearer else name

    def observed(self, name: str) -> list[str]:
        if is_all_data(name):
            return [child for each in self.of for child in self.factors.children(each)][:1]
        if name in self.factors.names and not is_data(name):
            return [name]
        name = self.resolved(name)
        if name.endswith("[]") and self.of[0].endswith("_i"):  # of a sample, only its own member bears on theta_i
            own = f"{stem_of(name)}_i"
            if any(f"{self.of[0][:-2]}[]" in each.parents for each in self.factors.of(own, self.events)[:1]):
                return [own]
        return [name]

    def take(self, name: str) -> bool:
        """Chooses the variable's factor: the nearest, or one beside it that names what is asked about."""
        found = [each for each in self.factors.of(name, self.events) if self.may_serve(each)]
        near = [each for each in found if each.fact.position.section == found[0].fact.position.section]
        labelled = [each for each in near if self.events.intersection(each.fact.statement.args[2:])]
        fitting = [each for each in (*labelled, *near) if is_data(name) and each.parents & self.asked] + labelled
        factor = next(iter(fitting or found), None) or self.unstated(name)
        if factor is not None and factor.law is None and factor.fact.steps:  # it was worked out from a law
            order, parents = factor.fact.position.order, factor.parents | {"n"}
            laws = (each for each in near if each.law is not None and 0 < order - each.fact.position.order < NEAR)
            factor = next((each for each in laws if each.parents <= parents), factor)
        if factor is not None:
            self.chosen[name] = self.with_members(factor)
        return factor is not None

    def may_serve(self, factor: Factor) -> bool:
        is_later = factor.fact.position.order > self.factors.position.order
        if factor.fact.head.op == "call" and factor.fact.head.value == self.unused:
            return False
        own = self.factors.glossary.densities.get(factor.fact.head.value)
        given = {data_name(str(each)) for each in own.given} if own is not None else set()
        if self.afresh and factor.name in self.of and self.seen and self.seen <= given:
            return False  # it is the posterior itself, whatever its data are called
        if not factor.seen:
            return not (is_later and factor.name in self.of and (self.afresh or any(map(is_data, self.seen))))
        data = {each for each in self.seen if is_data(each)}
        is_whole = data <= factor.seen or any(map(is_all_data, (*data, *factor.seen)))
        is_counted = any(data_name(each) in factor.seen for each in self.chosen if each not in self.of)
        if is_later or is_counted or not data or (self.afresh and factor.name in self.of and is_whole):
            return False
        others = {str(each) for each in factor.fact.statement.args[2:]} & factor.parents
        has_the_data = factor.seen <= self.seen or (is_whole and len(factor.seen) == 1)
        return has_the_data and others <= {*self.factors.names, *self.asked, *self.chosen}

    def unstated(self, name: str) -> Factor | None:
        """A density that the link itself leaves abstract, or else a flat prior that the section speaks of."""
        for key in sorted(self.factors.names & self.factors.glossary.densities.keys() - {self.unused}):
            density = self.factors.glossary.densities[key]
            is_likelihood = is_data(name) and density.given and not any(map(is_data, map(str, density.given)))
            is_prior = not is_data(name) and set(density.given) == self.events
            is_plain = density.variables == [name, *density.given] or is_prior
            if density.of == (name,) and (is_likelihood or is_prior) and is_plain:
                call = call_of(density, self.factors.glossary)
                return Factor(name, call, Fact("unread", node("==", call, call)))
        is_asked = name in self.of and not is_data(name) and any(map(is_data, self.seen))
        words = self.factors.usage.own_words
        if is_asked and "prior" in words and words & _FLAT and ("flat" in words or words.isdisjoint(_NAMED_PRIORS)):
            head = Formula("call", (sym(name),), self.factors.glossary.density(*Density((name,), ())))
            why, doubt = "the section speaks of a flat prior", f"the prior of {name} was not read"
            flat = Fact("proportion", node("==", head, num(1)), why=why, tentative=doubt)
            return Factor(name, num(1), flat)
        return None

    def with_members(self, factor: Factor) -> Factor:
        """In the law of one y_i, a random theta_i is one variable. The index is the one that the link uses."""
        if factor.member is None:
            return factor
        old = factor.member.args[0]
        new = next((each.member.args[0] for each in self.chosen.values() if each.member is not None), old)
        new = new if self.factors.index is None else self.factors.index

        def single(term: Formula) -> Formula:
            if is_entry(term) and term.args == (old,):
                name = f"{stem_of(term.value)}_i"
                if name in self.asked or (name not in self.fixed and self.is_integrated_out(name)):
                    return sym(name)
            return new if term == old else term.map(single)

        return factor._replace(density=single(factor.density), member=entry(stem_of(factor.member.value), new))

    def is_integrated_out(self, member: str) -> bool:
        return f"{member[:-2]}[]" not in self.fixed and bool(self.factors.of(member, self.events))

    def take_parents(self) -> None:
        for _ in range(MOST_FACTORS):
            parents = set[str]().union(*(each.parents for each in self.chosen.values()))
            for name in sorted(parents - self.chosen.keys() - self.points.keys()):
                if name not in self.asked and (point := self.factors.point(name, self.events)):
                    self.points[name] = point
                elif name not in self.fixed and not any(data_name(name) in each.seen for each in self.chosen.values()):
                    self.take(name)
            if parents == set[str]().union(*(each.parents for each in self.chosen.values())):
                return

    def assembled(self) -> Derived | None:
        """Only those factors count that are tied to what is asked for through variables that are not given."""
        free, kept = set(self.of), {name: self.chosen[name] for name in self.of}
        for _ in self.chosen:
            for name, factor in self.chosen.items():
                if name in free or factor.parents & free:
                    kept[name] = factor
                    free |= (factor.parents & self.chosen.keys()) - self.fixed
        hidden = sorted(free - set(self.of))
        distinct = {each.fact if each.law is None else each.name: each for each in kept.values()}  # a joint prior
        density = node("mul", *(each.density for each in distinct.values()))
        if len(hidden) > MOST_INTEGRALS:
            return None
        for name in hidden:
            if (ends := self.range(kept[name])) is None:
                return None
            weight = num(2) * sym(name) if kept[name].is_squared else None
            density = node("Integral", density if weight is None else density * weight, sym(name), *ends)
        points = {name: fact for name, fact in self.points.items() if name in density.symbols}
        density = density.subs({name: fact.body.args[0] for name, fact in points.items()})
        members = {name: each.member for name, each in kept.items() if each.member is not None}
        density = density.subs({name: members[name] for name in members if name not in self.of and name not in hidden})
        if self.events and any(any(self.factors.stated("hypothesis", each)) for each in density.symbols - self.asked):
            return None  # the parameter under test has no prior that was read
        facts = [*(each.fact for each in distinct.values()), *points.values()]
        is_exact = all(each.kind != "proportion" for each in facts) and not self.is_of_sample
        data = tuple(name for name in kept if name not in free)
        return Derived(density, tuple(facts), data, len(hidden), is_exact)

    def range(self, factor: Factor) -> tuple[Formula, Formula] | None:
        """Of a parameter that is integrated out. Without a named prior, it is what the laws of the others allow."""
        if factor.name.endswith("[]") or (factor.law is not None and is_discrete(factor.law)):
            return None
        if factor.law is not None:
            return support(factor.law)
        if factor.density.op == "call":
            return -OO, OO
        if factor.is_squared or factor.name == "sigma":
            return num(0), OO
        for law in (each.law for each in self.chosen.values() if each.law is not None):
            if law.value == "Normal" and law.args[0] == sym(factor.name):
                return -OO, OO
            if law.value in ("Binomial", "Bernoulli") and law.args[-1] == sym(factor.name):
                return num(0), num(1)
            if law.value in ("Poisson", "Exponential") and factor.name in names_in(law):
                return num(0), OO
        return None
