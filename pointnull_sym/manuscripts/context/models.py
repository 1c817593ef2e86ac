"""The densities that a model gives: from the laws of its variables, by the product rule, and by Bayes' rule."""

import re
from collections.abc import Callable

from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.densities import is_discrete, support
from pointnull_sym.formula.operators import stem_of
from pointnull_sym.formula.tree import Formula, node, num, sym
from pointnull_sym.manuscripts.context.facts import Fact, Facts, Position, key_of
from pointnull_sym.manuscripts.reading.applications import as_event
from pointnull_sym.manuscripts.reading.glossary import Density, Doubt, Glossary, names_in
from pointnull_sym.manuscripts.reading.usage import Usage

Lookup = Callable[[str], Fact | None]


def variable_name(term: Formula) -> str:
    """As a density names it: the entries y[i] are the sample y."""
    key = key_of(term)
    return stem_of(key) if is_entry(term) and isinstance(key, str) else str(key)


def conditions_of(law: Fact) -> list[Formula]:
    return [each.args[0] if each.op == "==" else each for each in law.statement.args[2:]]


class Model:
    """The laws that are in force at one place."""

    def __init__(self, facts: Facts, position: Position, glossary: Glossary, usage: Usage) -> None:
        self.facts, self.position, self.glossary, self.usage = facts, position, glossary, usage

    def laws(self, name: str) -> list[Fact]:
        """The nearest first. A density may call X by the name of its value x."""
        stem = name.removesuffix("_i")
        capital = stem[0].upper() + stem[1:] if re.fullmatch(r"[a-z](bar|tilde)?(_\w+)?", stem) else stem
        for key in (stem, f"{stem}[]", capital, f"{capital}[]"):
            if found := list(self.facts.around("law", key, self.position)):
                return found
        return []

    def as_known(self, law: Fact) -> Fact:
        """A law that is stated only later may be a result, or belong to another example."""
        is_later = law.position.order > self.position.order
        return law._replace(tentative=f"the law of {law.head!s} is stated only later") if is_later else law

    def is_posterior(self, law: Fact) -> bool:
        """Whether it is conditional on data whose own law depends on the variable."""
        name = variable_name(law.head)
        data = (each for condition in conditions_of(law) for each in self.laws(variable_name(condition)))
        return any(name in each.body.symbols and each.position < law.position for each in data)

    def prior(self, name: str, events: tuple[Formula, ...] | None = None) -> Fact | None:
        """The variable's law in the model. With `events`, only one that holds under them."""
        for law in self.laws(name):
            needed = [event for each in conditions_of(law) if (event := as_event(each)) is not None]
            if not self.is_posterior(law) and (events is None or set(needed) <= set(events)):
                return law
        return None

    def density(self, name: str, defined: Lookup, *, up_to_constant: bool) -> Fact | None:
        """A definition of an abstract density, if the model gives one. `defined` gives the manuscript's own."""
        density = self.glossary.densities[name]
        of = [each for each in density.of if isinstance(each, str)]
        given = [each for each in density.given if isinstance(each, str)]
        events = tuple(each for each in density.given if not isinstance(each, str))
        if len(of) != len(density.of) or len(of) > 2 or any(each.endswith("_squared") for each in density.variables):
            return None
        head = self.call(density)

        def known(first: str, *others: str) -> Formula | None:
            plain, conditional = (self.call(Density((first,), (*others, *more))) for more in ((), events))
            if (law := self.prior(first, events)) is not None:
                return conditional if self.fits(law, list(others)) else None
            return next((each for each in (conditional, plain) if defined(each.value)), None)

        if len(of) == 2:
            for first, second in (of, of[::-1]) if not given else ():
                factors = known(first, second), known(second)
                if factors[0] is not None and factors[1] is not None:
                    return Fact("definition", node("==", head, factors[0] * factors[1]), why="by the product rule")
            return None
        law = self.prior(of[0], events)
        if law is not None and self.fits(law, given):
            return self.as_known(law)._replace(kind="definition", statement=node("==", head, self.value(law, of[0])))
        if len(given) == 1:
            likelihood, prior = known(given[0], of[0]), known(of[0])
            if likelihood is not None and prior is not None:
                joint = likelihood * prior
                body = joint if up_to_constant else joint / self.call(Density((given[0],), events))
                return Fact("definition", node("==", head, body), why="by Bayes' rule")
        parents = self.parents(law) if law is not None and len(given) < 2 else []
        if len(parents) == 1 and (parent := self.prior(parents[0], events)) is not None and not is_entry(parent.head):
            likelihood, prior = known(of[0], parents[0]), known(parents[0])
            if given and parents != given and known(given[0], parents[0]) is not None:
                prior = self.call(Density((parents[0],), (given[0], *events)))
            elif given:
                return None
            if likelihood is not None and prior is not None and not is_discrete(parent.body):
                body = node("Integral", likelihood * prior, sym(parents[0]), *support(parent.body))
                why = "as a predictive density" if given else "as a marginal density"
                return Fact("definition", node("==", head, body), why=why)
        return None

    def function(self, name: str) -> Fact | None:
        """By custom: f_X is the density of X, F_X its distribution function, M_X its mgf, and m(x) the marginal."""
        doubts: tuple[Doubt, ...] = (Doubt(f"{name} may not have its usual meaning", "slight"),)
        if name == "m":
            data = [each for each in ("x", "y") if (law := self.prior(each)) and self.parents(law)]
            body = self.call(Density((data[0],), ())) if len(data) == 1 else None
            head = Formula("call", () if body is None else body.args, name)
            return None if body is None else Fact("definition", node("==", head, body), why="by custom", doubts=doubts)
        if not (found := re.fullmatch(r"([fFM])_([A-Z])(_rm)?", name)):
            return None
        argument = sym("t" if found[1] == "M" else found[2].lower())
        head, law = Formula("call", (argument,), name), self.prior(found[2])
        if found[1] == "F":
            body = node("P", sym(found[2]) <= argument)
        elif found[1] == "M":
            body = node("E", node("exp", argument * sym(found[2])))
        elif law is not None and not self.parents(law) and not is_entry(law.head):
            statement = node("==", head, Formula("pdf", (law.body, argument)))
            return self.as_known(law)._replace(kind="definition", statement=statement, doubts=(*doubts, *law.doubts))
        else:
            return None
        return Fact("definition", node("==", head, body), why="by custom", doubts=doubts)

    def parents(self, law: Fact) -> list[str]:
        """Its random parameters: those that have a law, or a density of their own."""
        return [
            name
            for name in sorted(law.body.symbols)
            if self.prior(name) is not None or any(self.facts.around("definition", f"p_{name}", self.position))
        ]

    def fits(self, law: Fact, given: list[str]) -> bool:
        """Whether a law is that of its variable given just these: all its random parameters, and no data."""
        name = variable_name(law.head)
        children = (self.prior(each) for each in given)
        if any(any(self.facts.around("definition", f"p_{each}_given_{name}", self.position)) for each in given):
            return False
        return set(self.parents(law)) <= set(given) and not any(
            each and name in names_in(each.body) for each in children
        )

    def call(self, density: Density) -> Formula:
        ordered = Density(density.of, tuple(sorted(density.given, key=str)))
        return Formula("call", tuple(map(sym, ordered.variables)), self.glossary.density(*ordered))

    def value(self, law: Fact, variable: str) -> Formula:
        if not is_entry(law.head) or variable.endswith("_i"):
            return Formula("pdf", (law.body, sym(variable)))
        index = law.head.args[0]
        size = self.usage.samples.get(variable) or self.usage.ranges.get(str(index), (1, "n"))[1]
        return node("Product", Formula("pdf", (law.body, entry(variable, index))), index, num(1), sym(size))
