"""What a manuscript's model makes of the densities, likelihoods and Bayes factors that a link names."""

import re

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import Formula, node, sym
from pointnull_sym.manuscripts.context.factors import Factors, call_of, conditions_of, is_data, variable_name
from pointnull_sym.manuscripts.context.facts import Fact, Facts, Position
from pointnull_sym.manuscripts.context.networks import Derived, Network
from pointnull_sym.manuscripts.reading.glossary import Density, Doubt, Glossary, names_in
from pointnull_sym.manuscripts.reading.usage import Usage

_BAYES_FACTOR = re.compile(r"(?:BF|B)(?:_rm|cal)?_([01])([01Aa])|BF(?:_rm)?_([0-9A-Za-z])([0-9A-Za-z])")
_COMPARED = re.compile(r"BF?[(\[][HM]_(\w)[:,][HM]_(\w)[)\]]")
_FAVOURED = re.compile(r"(against|for|of) (?:the )?(?:(null|\$[^$]*0[ }]*\$)|alternative|\$[^$]*1[ }]*\$)")
_LIKELIHOOD = re.compile(r"(?:(L|Lcal)|ell|l)(?:_n|_rm)?(?:_form\d)?")
# Fisher's information about the first or the second parameter of a law, where those are a and b.
INFORMATION = {
    ("Normal", 0): "1/b**2",
    ("Normal", 1): "2/b**2",
    ("Binomial", 1): "a/(b*(1 - b))",
    ("Bernoulli", 0): "1/(a*(1 - a))",
    ("Poisson", 0): "1/a",
    ("Exponential", 0): "1/a**2",
    ("Gamma", 1): "a/b**2",
}
_NOT_ALL_READ = Doubt("the model may have more to it than was read", "slight")


def _favours_null(description: str) -> bool | None:
    """Which way the words say that a Bayes factor goes, if they do."""
    found = _FAVOURED.search(description)
    return None if found is None else (found[1] == "against") == (found[2] is None)


class Model(Factors):
    def __init__(self, facts: Facts, position: Position, glossary: Glossary, usage: Usage, *, loosely: bool) -> None:
        super().__init__(facts, position, glossary, usage)
        self.loosely = loosely  # whether a density is needed only up to a constant factor

    def laws(self, name: str) -> list[Fact]:
        """The nearest first. A density may call X by the name of its value x."""
        stem = name.removesuffix("_i")
        capital = stem[0].upper() + stem[1:] if re.fullmatch(r"[a-z](bar|tilde)?(_\w+)?", stem) else stem
        for key in (stem, f"{stem}[]", capital, f"{capital}[]"):
            if found := list(self.stated("law", key)):
                return found
        return []

    def is_posterior(self, law: Fact) -> bool:
        """Whether it is conditional on data whose own law depends on the variable."""
        name = variable_name(law.head)
        conditions = [variable_name(each) for each in conditions_of(law)]
        if name[0].islower() and not is_data(name) and any(map(is_data, conditions)):
            return True
        data = (each for condition in conditions for each in self.laws(condition))
        return any(name in each.body.symbols and each.position < law.position for each in data)

    def prior(self, name: str) -> Fact | None:
        """The variable's law in the model."""
        return next((law for law in self.laws(name) if not self.is_posterior(law)), None)

    def call(self, density: Density) -> Formula:
        return call_of(density, self.glossary)

    def density(self, call: Formula) -> Fact | None:
        """A definition of an abstract density, if the model gives one."""
        density = self.glossary.densities[call.value]
        events = [each for each in density.given if not isinstance(each, str)]
        if len(density.variables) != len(call.args):
            return None
        if not all(isinstance(each, str) for each in density.of):
            return self.posterior_probability(call)
        count = len(density.of)
        names = [
            self.variable(*each, place < count)
            for place, each in enumerate(zip(density.variables, call.args, strict=True))
        ]
        given = [*names[count:], *(str(each) for each in events if is_data(str(each)))]
        hypotheses = frozenset(each for each in events if not is_data(str(each)))
        if not hypotheses and self.position.under and self.tested(self.event(self.position.under[-1]).value):
            hypotheses = frozenset((self.event(self.position.under[-1]),))
        network = Network(self, hypotheses, call.value)
        if (found := network.derived(names[:count], given)) is None:
            return None
        squares = [each.endswith("_squared") for each in density.variables]
        if squares[:count] != [network.chosen[each].is_squared for each in network.of]:
            return None
        body = found.density
        if not (self.loosely or found.is_exact):
            return None
        if found.data and not self.loosely:
            data = [each for each in density.given if is_data(str(each))] or density.given
            if not isinstance(data[0], str):
                return None
            body /= self.call(Density(tuple(data), tuple(each for each in density.given if each not in data)))
        formals = (sym(name) ** 2 if is_square else sym(name) for name, is_square in zip(names, squares, strict=True))
        arguments = [
            own if name in body.symbols else used for name, own, used in zip(names, formals, call.args, strict=True)
        ]
        head = Formula("call", tuple(arguments), call.value)
        return self.definition(head, body, found) if len(set(arguments)) == len(arguments) else None

    def variable(self, name: str, value: Formula, is_subject: bool) -> str:
        """An estimate is a value of its parameter, unless it is data with a law of its own."""
        if value.op == "sym" and value.value != name and is_data(value.value):
            is_sampled = is_subject or not value.value.endswith("hat")
            return value.value if is_sampled and self.of(value.value, frozenset()) else name
        return name.removesuffix("_squared")

    def definition(self, head: Formula, body: Formula, found: Derived) -> Fact | None:
        statement, first = node("==", head, body), found.sources[0]
        if found.is_stated and first.kind == "law":
            return first._replace(kind="definition", statement=statement)
        sources = tuple(each for each in found.sources if each.kind != "unread")
        fact = Fact("definition", statement, why=found.why, sources=sources)
        if not sources:
            return None
        if found.is_stated:
            return fact._replace(tentative="the density that it names may be a new one")
        is_plain = len(sources) == 2 and all(each.kind in ("law", "hypothesis") for each in sources)
        if found.is_mixed:
            return fact._replace(tentative="its model was put together from several sections")
        return fact if is_plain else fact._replace(doubts=(_NOT_ALL_READ,))

    def posterior_probability(self, call: Formula) -> Fact | None:
        """Of a point null hypothesis against its alternative."""
        density = self.glossary.densities[call.value]
        null = re.fullmatch(r"([HM](?:cal)?)_0", str(density.of[0]))
        if not null or density.of[1:] or len(density.given) != 1 or len(call.args) != 1 or not self.tested(null[0]):
            return None
        if len(self.usage.hypotheses) > 2:
            return None
        prior = self.call(Density(density.of, ()))
        rival = self.event("1", null[1])
        own, other = (self.call(Density(density.given, (each,))) for each in (density.of[0], rival))
        body = prior * own / (prior * own + (1 - prior) * other)
        why, doubt = "by Bayes' rule for two hypotheses", "there may be more hypotheses than two"
        return Fact("definition", node("==", self.call(density), body), why=why, tentative=doubt)

    def tested(self, event: str) -> list[Fact]:
        """What the label of a hypothesis says, the nearest first."""
        return sorted(self.stated("hypothesis", event), key=self.distance)

    def event(self, label: str, letter: str = "") -> Formula:
        """The hypothesis that a subscript stands for. The alternative may be H_1 or H_A."""
        labels = (label, "A", "a", "1") if label in "1Aa" else (label,)
        names = [f"{each}_{end}" for end in labels for each in ([letter] if letter else ("H", "Hcal", "M", "Mcal"))]
        densities = (self.glossary.densities[each] for each in self.names & self.glossary.densities.keys())
        in_link = {str(each) for density in densities for each in (*density.of, *density.given)}
        is_known = (name for name in names if self.tested(name) or any(self.stated("parameter", name)))
        return sym(next((name for name in names if name in in_link), None) or next(is_known, names[0]))

    def bayes_factor(self, term: Formula) -> Fact | None:
        """BF_01 is the ratio of the marginal densities of the data under H_0 and H_1."""
        unknown = self.glossary.unknowns.get(term.value)
        written = re.sub(r"\\[a-z]+|[{} ]", "", unknown.latex) if unknown else ""
        if not (found := _BAYES_FACTOR.fullmatch(term.value) or _COMPARED.fullmatch(written)):
            return None
        if "bayes" not in self.usage.words and not term.value.startswith("BF"):
            return None
        above, below = (each for each in found.groups() if each)
        if _favours_null(self.usage.descriptions.get(term.value, "")) == (below == "0") and "0" in (above, below):
            return None  # the words and the subscript disagree
        first = self.event(min(above, below))
        second = self.event(max(above, below), first.value.rpartition("_")[0])
        tested = [str(variable_name(each.head)) for event in (first, second) for each in self.tested(event.value)[:1]]
        densities = (self.glossary.densities[each] for each in sorted(self.names & self.glossary.densities.keys()))
        data = [each.value for each in term.args[:1] if each.op == "sym" and is_data(each.value)]
        data += (name for each in densities for name in each.variables if is_data(name))
        data += filter(is_data, tested)
        data += (child.removesuffix("[]") for name in tested for child in self.children(name))
        if not data:
            return self.reciprocal(term)
        events = (first, second) if above < below else (second, first)
        own, other = (self.call(Density((data[0],), (each,))) for each in events)
        fact = Fact("definition", node("==", term, own / other), why="a Bayes factor")
        labels = [each for event in events for each in self.tested(event.value)[:1]]
        if len(labels) == 2 and all(each.position.section == self.position.section for each in labels):
            return fact
        doubt = Doubt(f"{unknown.latex if unknown else term.value} may not have its usual meaning", "slight")
        return fact._replace(doubts=(doubt,))

    def reciprocal(self, term: Formula) -> Fact | None:
        """BF_10 is 1/BF_01, if only the other has a formula."""
        other = Formula(term.op, term.args, term.value[:-2] + term.value[:-3:-1])
        own, others = (self.facts.before("definition", each.value, self.position) for each in (term, other))
        if own or not others or others[0].head != other:
            return None
        doubt = Doubt(f"{term.value} and {other.value} may be of different tests", "slight")
        return Fact("definition", node("==", term, 1 / other), why="a Bayes factor", doubts=(doubt,))

    def likelihood(self, call: Formula) -> Fact | None:
        """L is the density of the data as a function of the parameters, and ell is its logarithm."""
        found = _LIKELIHOOD.fullmatch(call.value)
        names = [variable_name(each) for each in call.args if each.op == "sym" or each.op == "pow"]
        parameters = [each for each in names if not is_data(each)]
        if not (found and parameters and len(names) == len(call.args) and "likelihood" in self.usage.words):
            return None
        if (derived := self.of_data(parameters, [each for each in names if is_data(each)])) is None:
            return None
        body = derived.density if found[1] else node("log", derived.density)
        fact = Fact("definition", node("==", call, body), why="the likelihood", sources=derived.sources)
        if self.loosely and not derived.is_mixed:
            return fact._replace(doubts=(Doubt(f"{call.value} may not have its usual meaning", "slight"),))
        return fact._replace(tentative="a likelihood may be written without its constant factors")

    def information(self, call: Formula) -> Fact | None:
        """Fisher's, of one observation. Since it may be a sample's, it serves only in a proportion."""
        is_named = re.fullmatch("[IJ](cal|_rm)?", call.value) and self.usage.words & {"fisher", "jeffreys", "jeffrey"}
        if not (is_named and self.loosely and [each.op for each in call.args] == ["sym"]):
            return None
        (parameter,) = call.args
        laws = sorted(self.stated("parameter", parameter.value), key=self.distance)
        law = next((each for each in laws if is_data(variable_name(each.head)) and not self.is_posterior(each)), None)
        if law is None or any(map(is_entry, law.body.walk())):
            return None
        values = law.body.args
        places = [place for place, each in enumerate(values) if parameter.value in each.symbols]
        if len(places) != 1 or (known := INFORMATION.get((law.body.value, places[0]))) is None:
            return None
        body = template(known).subs(dict(zip("ab", values, strict=False)))
        if values[places[0]] != parameter:
            body *= node("Derivative", values[places[0]], parameter, parameter) ** 2
        why, doubt = "Fisher's information", f"{call.value} may not have its usual meaning"
        return Fact("definition", node("==", call, body), why=why, sources=(law,), tentative=doubt)

    def null_value(self, name: str) -> Fact | None:
        """theta_0 is the value that H_0 gives theta."""
        point = self.point(name[:-2], frozenset((self.event("0"),))) if name.endswith("_0") else None
        if point is None or names_in(point.body) or point.position.section != self.position.section:
            return None
        statement = node("==", sym(name), point.body.args[0])
        return point._replace(kind="definition", statement=statement, tentative=f"{name} is not defined")

    def of_data(self, parameters: list[str], data: list[str]) -> Derived | None:
        data = data or [each.removesuffix("[]") for each in self.children(parameters[0])[:1]]
        found = Network(self, frozenset()).derived(data[:1], parameters) if data else None
        return found if found and not found.integrals and set(parameters) <= found.density.symbols else None

    def function(self, name: str) -> Fact | None:
        """By custom: f_X is the density of X, F_X its distribution function, M_X its mgf, and m(x) the marginal."""
        doubts: tuple[Doubt, ...] = (Doubt(f"{name} may not have its usual meaning", "slight"),)
        if name == "m":
            data = [each for each in ("x", "y") if (law := self.prior(each)) and self.parents(law)]
            body = self.call(Density((data[0],), ())) if len(data) == 1 else None
            head = Formula("call", () if body is None else body.args, name)
            return None if body is None else Fact("definition", node("==", head, body), why="by custom", doubts=doubts)
        if re.fullmatch("m_[01]", name) and (tested := self.tested(self.event(name[-1]).value)):
            children = self.children(variable_name(tested[0].head))[:1]
            if not children or children[0].endswith("[]"):
                return None
            body = self.call(Density((children[0],), (self.event(name[-1]),)))
            statement = node("==", Formula("call", body.args, name), body)
            return Fact("definition", statement, why="by custom", doubts=doubts)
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
            return law._replace(kind="definition", statement=statement, doubts=(*doubts, *law.doubts))
        else:
            return None
        return Fact("definition", node("==", head, body), why="by custom", doubts=doubts)

    def parents(self, law: Fact) -> list[str]:
        """Its random parameters: those that have a law, or a density of their own."""
        return [name for name in sorted(law.body.symbols) if self.of(name, frozenset())]
