"""Gathers for one link the facts that may bear on it, so that it can be judged apart from the manuscript."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.tree import BINDERS, Formula, node
from pointnull_sym.manuscripts.context.customs import (
    constant_means,
    independent_priors,
    independent_sample,
    likelihood_as_density,
    means_as_integrals,
    screened_off,
    total_probability,
)
from pointnull_sym.manuscripts.context.factors import NEAR
from pointnull_sym.manuscripts.context.facts import OUTSIDE, Fact, Key, is_name, key_of, lone_names, moments_in
from pointnull_sym.manuscripts.context.implied import (
    Implied,
    as_proportion,
    under_its_hypothesis,
    with_arguments,
    with_masses,
)
from pointnull_sym.manuscripts.context.lookups import MAX_NAMES, Lookup
from pointnull_sym.manuscripts.context.models import Model
from pointnull_sym.manuscripts.context.moments import OF_INDEPENDENCE, Moments, behind, held_fixed, is_statistic, solved
from pointnull_sym.manuscripts.context.optima import as_optimum, as_stationary
from pointnull_sym.manuscripts.context.outline import Outline
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.context.values import is_contested, is_set_later, values_of
from pointnull_sym.manuscripts.reading.glossary import Doubt, Glossary, names_in
from pointnull_sym.manuscripts.reading.laws import RATE_OR_SCALE
from pointnull_sym.manuscripts.reading.usage import RANDOM_SAMPLE
from pointnull_sym.manuscripts.results import Span

_INFORMATION = {"information", "fisher", "jeffreys", "jeffrey"}
_TELLING = {*OF_INDEPENDENCE, RANDOM_SAMPLE, "uncorrelated", "unbiased", "centered", "centred"}


class Question(NamedTuple):
    step: Step
    latest: dict[Key, Fact]  # what the manuscript last said that each name or term equals
    earliest: dict[Key, Fact]  # and the definition from which that came, where it is another
    modelled: dict[Key, Fact]  # what its model makes of each density
    screened: dict[Key, Fact]  # abstract densities, with the conditions that authors leave out
    values: dict[Key, Fact]
    bounds: list[Fact]  # the latest first
    constraints: list[Fact]
    laws: list[Fact]
    posteriors: list[Fact]
    independence: list[Fact]
    unread: list[Fact]
    contested: frozenset[Key]  # names with several meanings, or with one from another section
    glossary: Glossary
    words: frozenset[str]  # of the section, those that may stand for a premise
    hypotheses: int = 0  # how many the section has
    variables: frozenset[str] = frozenset()  # those of X, Y and Z that the section has, if it speaks of densities
    ranges: Mapping[Fact, list[Fact]] = {}  # the bounds that stand beside each definition of a function
    scopes: Mapping[Fact, list[Formula]] = {}  # the inequalities under which each formula is stated
    solved_for: frozenset[str] = frozenset()  # the letters that get a value later in its sentence
    results: frozenset[Formula] = frozenset()  # the numbers that were worked out just before
    of_random: Mapping[Key, Fact] = {}  # definitions that serve only where moments are of random variables
    moments: tuple[Fact, ...] = ()  # of its variables, that were worked out before
    common: tuple[Fact, ...] = ()  # the moments that the members of an identically distributed sample share
    is_direct: bool = False  # no words that were not read may have changed what its variables are


def question(step: Step, outline: Outline) -> Question | None:
    """None if the link only gives a name its meaning, so that there is nothing to check."""
    if step.relation != "~":
        step = with_masses(with_arguments(step, outline.facts), outline.glossary, outline.usages[step.position.section])
        step = under_its_hypothesis(step, Lookup(step, outline).model)
        step = step._replace(conditions=(*step.conditions, *_supposed(step, outline)))
    step = step._replace(attested=_cited_places(step, outline))
    gatherer = _Gatherer(step, outline)
    if step.relation == "~" and not (gatherer.restated(as_proportion) or gatherer.as_density() or gatherer.as_law()):
        return None
    if step.role == "named" and step.relation == "==" and gatherer.restated(as_proportion):
        return gatherer.question()
    if step.role == "named" and (root := as_optimum(step, gatherer.model)) is not None:
        return _Gatherer(root, outline).question()
    found = gatherer.question()
    if step.role != "named" or gatherer.has_other_meaning():
        return found
    gatherer = _Gatherer(step, outline)
    return gatherer.question() if gatherer.restated(as_stationary) else None


def gathered(step: Step, outline: Outline, meaning: Fact | None = None) -> Question:
    """For the link just as it is, perhaps with a `meaning` for its left side."""
    gatherer = _Gatherer(step._replace(attested=_cited_places(step, outline)), outline)
    if meaning is not None:
        gatherer.found.latest[meaning.head.value], gatherer.seen[meaning.head.value] = meaning, None
        gatherer.follow(meaning.body)
    return gatherer.question()


def _cited_places(step: Step, outline: Outline) -> frozenset[Span]:
    facts = [step.previous, *(each for number in step.cited for each in outline.facts.of_chain[number])]
    return frozenset(each.span for each in facts if each is not None and each.span and step.cited)


def _supposed(step: Step, outline: Outline) -> Iterator[Fact]:
    """The equations that its own sentence supposes, as in "if d = 0, then", where it is a formula and no number."""
    if step.is_supposed or not (names_in(step.left) and names_in(step.right)):
        return
    said = [each for each in outline.facts.supposed[step.position.clause] if each.position.chain < step.position.chain]
    letters = [each.head for each in said]
    if len(set(letters)) == len(letters) and step.left not in letters and not step.variables:
        bound = {part.variable for part in step.statement.walk() if part.op in BINDERS}
        yield from (each for each in said if each.head not in bound)


class _Gatherer(Moments):
    def __init__(self, step: Step, outline: Outline) -> None:
        super().__init__(step, outline)
        self.found = Question(step, {}, {}, {}, {}, {}, [], [], [], [], [], [], frozenset(), Glossary(), frozenset())
        self.seen: dict[Key, None] = {}
        self.contested: set[Key] = set()
        self.of_random: dict[Key, Fact] = {}
        self.common: list[Fact] = []
        before = outline.entries[max(0, step.number - NEAR) : step.number]
        self.results = frozenset(each.right for each in before if isinstance(each, Step) and _is_result(each))

    def restated(self, restate: Callable[[Step, Model], Implied | None]) -> bool:
        """Whether the link stands for another, which is about a function that the model defines."""
        if (found := restate(self.step, self.model)) is None:
            return False
        self.step, self.model.loosely = found.step, found.step.relation == "propto"
        facts = [each for each in (found.stated, found.modelled) if each is not None]
        name = facts[0].head.value
        self.found.latest[name], self.seen[name] = facts[0], None
        if found.modelled is not None:
            self.found.modelled[name] = found.modelled
        self.follow(*(each.body for each in facts))
        return True

    def as_density(self) -> bool:
        """A law that follows the variable's density is the claim that this is its density."""
        step = self.step
        assert step.written is not None
        name = f"f_{step.left.value}"
        stated = self.facts.before("definition", name, step.position)
        if step.left.op != "sym" or step.written.args[2:] or not stated or len(stated[0].head.args) != 1:
            return False
        density = stated[0]
        if density.claimed or density.position.section != step.position.section:
            return False
        self.found.latest[name] = density._replace(tentative="it may give the variable a new law")
        self.seen[name] = None  # so that the density is not taken from the law itself
        self.follow(density.body)
        right = Formula("pdf", (step.right, *density.head.args))
        self.step = step._replace(relation="==", left=density.head, right=right, role="later", written=None)
        return True

    def as_law(self) -> bool:
        """The law of a function of variables that have laws is a claim about that function."""
        step = self.step
        assert step.written is not None
        if step.written.args[2:] or step.is_supposed or is_entry(step.left):
            return False
        if is_name(step.left) and step.left.op != "pow":
            key = str(key_of(step.left))
            stated = self.versions(key)[:1] or list(filter(None, [self.by_custom(key)]))
            if not stated or not names_in(stated[0].body):
                return False
        own = step.left, step.written.args[0]
        self.follow(step.left)
        self.found.laws[:] = [each for each in self.found.laws if each.head not in own and not each.tentative]
        return bool(self.found.laws)

    def has_other_meaning(self) -> bool:
        step, found = self.step, self.found
        head = step.left.args[0] if step.left.op == "log" else step.left
        key = key_of(head)
        densities = self.glossary.densities.keys()
        if key in self.of_random:
            return True
        if step.is_root or key in found.modelled or (key in densities and self.names_behind(step.right) & densities):
            return True
        follows = step.previous is not None and key in self.names_solved_for(step.previous)
        is_redefined = step.is_supposed and not (step.cues.explains or step.cues.restates or step.has_printed_result)
        return (follows and not is_redefined) or (key in found.latest and not is_redefined)

    def names_solved_for(self, row: Fact) -> set[str]:
        return (
            self.names_behind(row.statement) if self.step.cues.is_solved or self.step.cited else names_in(row.statement)
        )

    def follow(self, *formulas: Formula) -> None:
        waiting = list(formulas)
        while waiting and len(self.seen) < MAX_NAMES:
            formula = waiting.pop(0)
            self.terms = {part.value: part for part in formula.walk() if part.op in ("sym", "call")} | self.terms
            terms = [part for part in formula.walk() if part.args and not part.is_statement and not is_name(part)]
            for term in terms:
                if term not in self.found.latest and self.facts.before("definition", term, self.step.position):
                    waiting += self.definitions(term)
            if self.step.claimed and formula is self.step.left and not is_name(formula):
                waiting += self.definitions(formula)
            for name in sorted(names_in(formula) - self.seen.keys()):
                self.seen[name] = None
                waiting += [*self.definitions(name), *self.others(name)]

    def definitions(self, key: Key) -> Iterator[Formula]:
        if key in self.step.cues.qualifiers.fixed:
            return
        found, versions = self.found, self.versions(key)
        if not versions and isinstance(key, str):
            usual = self.as_instance(key) or self.as_member(key) or self.by_custom(key)
            versions = [] if usual is None else [usual]
        if versions:
            nearby = [each for each in versions if each.position.section == versions[0].position.section]
            found.latest[key] = versions[0]
            general = [each for each in versions if not each.tentative]
            first = general[0] if general and general[0] not in nearby else nearby[-1]
            if first is not versions[0]:
                found.earliest[key] = first
            is_distant = versions[0].position.section not in (self.step.position.section, -1)
            if len({each.position.chain for each in nearby}) > 2 or (is_distant and nearby != versions):
                self.contested.add(key)
            yield from (versions[0].body, first.body)
        if isinstance(key, str) and key in self.terms and (fact := self.modelled(self.terms[key], bool(versions))):
            found.modelled[key] = fact
            yield fact.body
        if isinstance(key, str) and key in self.terms and (fact := self.risk(self.terms[key]) or self.member(key)):
            self.of_random[key] = fact
            yield fact.body

    def others(self, name: str) -> Iterator[Formula]:
        found, facts, position = self.found, self.facts, self.step.position
        values = values_of(name, self.step, facts)
        if values and name in found.latest and any(each.op in ("E", "Var") for each in found.latest[name].body.walk()):
            values[0] = values[0]._replace(tentative=f"{name} is both a moment and a number")
        if name in found.latest and self.step.role == "named" and name in lone_names(self.step.left):
            # The number that it came to before says nothing of what it comes to now, but that of its square does.
            values = [each for each in values[:1] if each.head != self.step.left]
        if values:
            found.values[name] = values[0]
            if is_contested(name, values, self.step, facts):
                self.contested.add(name)
            yield values[0].body
        bounds = facts.before("bound", name, position)
        found.bounds.extend(bounds or facts.around("bound", name, position))
        nearby = (position.section, -1)
        found.constraints.extend(
            each
            for each in facts.before("constraint", name, position)
            if (each.position.section in nearby or not each.claimed) and not self.is_of_another_law(each)
        )
        if self.step.cues.qualifiers.independence != "denied":
            found.independence.extend(facts.around("independence", name, position))
        found.unread.extend(facts.around("unread", name, position))
        laws = list(self.model.stated("law", name))
        found.posteriors.extend(each for each in laws if self.model.is_posterior(each) and each.position < position)
        laws = [each for each in laws if not (self.model.is_posterior(each) or self.is_displaced(each))]
        laws = self.under_one_hypothesis(laws)
        for fact in self.supposed(name):
            if fact.body.value != "Point":
                laws = [fact._replace(kind="law", statement=Formula("~", fact.statement.args[:2]))]
            elif name not in names_in(self.step.left, self.step.right):
                found.latest[name] = fact._replace(kind="definition", statement=node("==", fact.head, *fact.body.args))
                yield from fact.body.args
                laws = []
        if len({each.body for each in laws}) > 1:
            self.contested.add(name)
        found.laws.extend(laws[:1])
        yield from (each.body for each in laws[:1])
        if not laws and (law := self.shared_law(name)) and not self.is_displaced(law):
            found.laws.append(law)
            yield law.body

    def fit_laws(self) -> None:
        """Gives each variable in the link's moments a law of its own, or else leaves it to its definition."""
        step, found = self.step, self.found
        table = {**found.latest, **self.of_random}
        sides = [step.left, step.right, *(table[key].body for key in self.seen if key in table)]
        if step.relation == "~" or not (moments := moments_in(*sides)):
            return
        for name in sorted(behind(names_in(*moments), table)):
            self.common += self.common_moments(name)
        self.follow(*(each.body for each in self.common))
        for name in {name for law in found.laws for name in law.body.symbols} & table.keys():
            if moments_in(table[name].body):  # as in sigma^2 = E(S^2), which is a result
                del found.latest[name]
        table = {**found.latest, **self.of_random}
        lawful, fixed = {key_of(each.head) for each in found.laws}, held_fixed(step.left, step.right)

        def beside(name: str) -> set[str]:
            """The other variables that share a moment with it."""
            groups = (behind(names_in(each), table, but=name) for each in moments)
            others = {each for group in groups if name in group for each in group if each not in table}
            return {each for each in others - {name} if each in lawful or is_statistic(each)}

        for law in [each for each in found.laws if each.head.value in table]:  # it is no independent variable
            if {*map(_sample_of, beside(law.head.value))} & {*map(_sample_of, behind({law.head.value}, table))}:
                found.laws.remove(law)
        for name in sorted(behind(names_in(*moments), table) - lawful - fixed):
            scaled = None if beside(name) else self.of_statistic(name, table, found.laws)
            if scaled is not None and (pair := solved(scaled, name)):
                self.of_random[name] = pair[0]
                found.laws.append(pair[1])
                self.follow(scaled.statement)
        for laws in (found.laws, found.posteriors):
            for law in [each for each in laws if each.head.op in ("pow", "div")]:
                place, name = laws.index(law), min(law.head.symbols)
                pair = None if name in fixed or len(law.head.symbols) > 1 else solved(law, name)
                laws[place : place + 1] = pair[1:] if pair else ()
                self.of_random |= {name: pair[0]} if pair else {}

    def of_posteriors(self) -> Iterator[Doubt]:
        """Once a posterior has been stated, authors leave the data out of its moments."""
        moments = moments_in(self.step.left, self.step.right)
        names = names_in(*(each for each in moments if len(each.args) == 1))
        if any(names & names_in(each.head) for each in self.found.posteriors):
            yield Doubt("it may be about the posterior", "decisive")

    def of_hypothesis(self) -> Iterator[Doubt]:
        step, under = self.step, self.step.position.under
        is_moment = moments_in(step.left) and step.role != "later"
        if under and is_moment and not self.model.tested(self.model.event(under[-1]).value):
            yield Doubt(f"what {under} says was not read", "decisive")

    def of_scales(self) -> Iterator[Doubt]:
        """One law of a model may have a scale while another has a rate. An exponent that divides by it suggests so."""
        stated = (part for fact in self.found.modelled.values() for part in fact.body.walk())
        laws = {part for part in stated if part.op == "law" and part.value in RATE_OR_SCALE}
        powers = (part for part in node("add", self.step.left, self.step.right).walk() if part.op == "exp")
        parts = [part for each in powers for part in each.walk()]
        below = {part.args[1] for part in parts if part.op == "div"}
        below |= {part.args[0] for part in parts if part.op == "pow" and part.args[1].op == "neg"}
        if len(laws) > 1 and any(law.args[-1] in below for law in laws):
            yield Doubt("one of its laws may have a scale, and another a rate", "decisive")

    def question(self) -> Question:
        step, found = self.step, self.found
        self.follow(step.left, step.right, *(each.statement for each in (*step.conditions, step.previous) if each))
        self.follow(*(part.variable for part in node("add", step.left, step.right).walk() if part.op == "Integral"))
        self.fit_laws()
        moments = tuple(self.worked_out(found.latest))
        self.follow(*(each.body for each in moments))
        found.modelled.update((each.head, each) for each in means_as_integrals(step.left, step.right))
        for fact in self.against_stated_densities():
            found.modelled[fact.head] = fact
            self.follow(fact.body)
        sides = step.left, step.right, self.glossary
        fuller = [*screened_off(*sides), *independent_priors(*sides, found.laws), *total_probability(*sides)]
        fuller += independent_sample(*sides) if self.usage.words & OF_INDEPENDENCE else ()
        fuller += likelihood_as_density(*sides) if "likelihood" in self.usage.words else ()
        fuller += constant_means(step.left, step.right, found.laws) if self.usage.own_words & _INFORMATION else ()
        if screened := {key_of(each.head): each for each in fuller}:
            points = {key: each for key, each in found.modelled.items() if _is_under_a_point(each)}
            found.screened.update(points | screened)
        for facts in (found.bounds, found.constraints, found.independence, found.unread, found.laws):
            facts[:] = sorted(dict.fromkeys(facts), key=lambda each: (each.position.chain != -1, -each.position.order))
        stated = [*found.latest.values(), *found.earliest.values(), *found.modelled.values(), *found.constraints]
        stated += (*found.screened.values(), *moments)
        has_moments = moments_in(step.left, step.right, *(each.statement for each in stated))
        may_be_implied = bool(has_moments or self.of_random or self.usage.sizes)
        sources = [source for each in stated for source in each.sources]
        names = {key for key in self.seen if isinstance(key, str)} | names_in(*(each.statement for each in stated))
        return found._replace(
            step=self.step._replace(
                doubts=(*step.doubts, *self.of_posteriors(), *self.of_scales(), *self.of_hypothesis())
            ),
            contested=frozenset(self.contested),
            glossary=self.glossary.about(names),
            words=self.usage.own_words & _TELLING,
            hypotheses=len(self.usage.hypotheses),
            variables=self.usage.capitals if "density" in self.usage.own_words else frozenset(),
            solved_for=frozenset(name for name in names if is_set_later(name, step, self.facts)),
            results=self.results,
            of_random=self.of_random,
            moments=moments,
            is_direct=may_be_implied and self.follows_directly([*stated, *sources, *found.laws, *found.posteriors[:1]]),
            common=tuple(self.common),
            ranges={each: self.beside(each) for each in stated if each.head.op == "call" and each.span},
            scopes={each: self.scope(each) for each in stated if each.span and each.position != OUTSIDE},
        )


def _sample_of(name: str) -> str:
    return re.sub(r"_[0-9n]$", "[]", name)


def _is_result(step: Step) -> bool:
    return step.right.op == "num" and (step.relation == "approx" or not is_name(step.left))


def _is_under_a_point(density: Fact) -> bool:
    return [each.kind for each in density.sources] == ["hypothesis"]
