"""Which laws serve for a link's moments, and what else the manuscript implies of the variables in them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pointnull_sym.formula.calculus import factors_of
from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.densities import support
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.formula.operators import MOMENTS
from pointnull_sym.formula.tree import BINDERS, Formula, node, num, sym
from pointnull_sym.manuscripts.context.customs import IMPLIED, moment_of_density
from pointnull_sym.manuscripts.context.factors import NEAR, as_variance, data_name, is_data, variable_name
from pointnull_sym.manuscripts.context.facts import Fact, Key, Kind, is_name, moments_in
from pointnull_sym.manuscripts.context.lookups import Lookup
from pointnull_sym.manuscripts.context.outline import Outline
from pointnull_sym.manuscripts.context.qualifiers import qualifiers
from pointnull_sym.manuscripts.context.steps import Step
from pointnull_sym.manuscripts.reading.glossary import Doubt, names_in
from pointnull_sym.manuscripts.reading.usage import RANDOM_SAMPLE

RECENT = 40  # relations, among which the law of a function of a statistic is sought
REACH = 6_000  # characters, within which words about a sample are sought
_STATISTIC = re.compile(r"(?![CKN](_|$))[A-Z](?![a-z]).*|.+(bar|hat|tilde).*|s(_\w)?")
_RISK = re.compile(r"(?:(?P<bias>[Bb]ias)|MSE|mse)(_rm)?")
_ESTIMATOR = re.compile(r"([a-z]+)(?:hat|tilde)(_\w+)?")
OF_INDEPENDENCE = {"independent", "independence", "independently", "iid"}
_OF_MOMENTS = re.compile(  # words that only say what a formula about a moment says
    r"\b(mean squared? error|means?|variances?|covariance|expectation|bias|MSE|posterior|predictive|estimator|has|a"
    r"|by independence|by linearity|since|similarly|moreover|also|in particular|of|solution)\b",
    re.IGNORECASE,
)
_RELATION = re.compile(r"[=<>]|\\(sim|propto|[lg]eq?)\b")
_TURN = re.compile(r"\b(now|instead|let|suppos\w+|assum\w+|take|consider|if|replac\w+|use|but|only)\b", re.IGNORECASE)
_PARTICULAR = re.compile(r"^(?!(sample )?(mean|average|variance)( of the sample)?( and\b|\W*$|,))\w")
_OTHER_ESTIMAND = re.compile(  # than a plain parameter
    r"\b(estimat\w+ (of|for)|to estimate|estimates|estimating)"
    r" (\$ ?(?!(\\?[A-Za-z]+(_\w)?|\\sigma\^\{?2\}?)\W?\$)|the )"
)
_ESTIMANDS = {"Xbar": "mu", "Ybar": "mu", "xbar": "mu", "ybar": "mu", "S": "sigma", "s": "sigma"}


def is_statistic(name: str) -> bool:
    return bool(_STATISTIC.fullmatch(name))


def behind(names: set[str], table: Mapping[Key, Fact], but: str = "") -> set[str]:
    """The names, and all that their definitions lead to without passing through one name."""
    found, waiting = set(names), list(names)
    while waiting:
        if (name := waiting.pop()) != but and name in table:
            new = names_in(table[name].body) - found
            found |= new
            waiting += new
    return found


def solved(law: Fact, name: str) -> tuple[Fact, Fact] | None:
    """From the law of c*T, of c*(T - m) or of log(T), a formula for T in a new variable that has this law.

    The square of the name may stand in place of T.
    """
    subject, family, *given = as_variance(law.statement).args
    variable = sym(f"{name}_squared" if is_name(subject) else f"{name}_pivot")
    rest, value = subject, variable
    while not is_name(rest):
        own = [each for each in rest.args if name in each.symbols]
        others = [each for each in rest.args if each not in own]
        if len(own) != 1:
            return None
        if rest.op == "add":
            value -= node("add", *others)
        elif rest.op == "mul":
            value /= node("mul", *others)
        elif rest.op == "div":
            value = value * others[0] if own[0] == rest.args[0] else others[0] / value
        elif rest.op == "log":
            value = node("exp", value)
        else:
            return None
        rest = own[0]
    if rest.op == "call" or name in family.symbols:
        return None
    definition = Fact("definition", node("==", rest, value), why=f"it names {subject!s}")
    return definition, law._replace(statement=Formula("~", (variable, family, *given)))


class Moments(Lookup):
    def __init__(self, step: Step, outline: Outline) -> None:
        super().__init__(step, outline)
        recent = (
            each for each in outline.entries[max(0, step.number - RECENT) : step.number] if isinstance(each, Step)
        )
        laws = [each.written for each in recent if each.relation == "~" and each.written is not None]
        self.prose, self.sentences = outline.passages.prose, outline.cue_reader.sentences
        self.functions = [each.args[0] for each in reversed(laws) if not is_name(each.args[0])]  # that have a law

    def risk(self, call: Formula) -> Fact | None:
        """The bias or the mean squared error of an estimator whose name shows what it estimates."""
        step, found = self.step, _RISK.fullmatch(call.value)
        rivals = (each for each in node("add", step.left, step.right).walk() if each.value == call.value)
        if not found or len(call.args) != 1 or any(each != call for each in rivals):
            return None
        (estimator,) = call.args
        if not is_name(estimator) or estimator.op == "call" or not (name := self.estimand(min(estimator.symbols))):
            return None
        stated = [(each.head, each.body) for each in self.versions(call.value)]
        stated += [(step.left, step.right)] if step.role == "named" else []
        for head, body in stated:  # the author's own definition, or a bias with the other sign
            if moments_in(body) and (head == call or (found["bias"] and next(iter(body.args)).op != "E")):
                return None
        target = estimator.subs({min(estimator.symbols): sym(name)})
        body = node("E", estimator) - target if found["bias"] else node("E", (estimator - target) ** 2)
        return Fact("definition", node("==", call, body), why="by custom", doubts=(IMPLIED,))

    def estimand(self, estimator: str) -> str:
        """The subscript of betahat_1 is its parameter's, while that of thetahat_n is its own."""
        if not (found := _ESTIMATOR.fullmatch(estimator)):
            return _ESTIMANDS.get(estimator, "")
        full = found[1] + (found[2] or "")
        return full if any(self.model.stated("parameter", full)) else found[1]

    def member(self, name: str) -> Fact | None:
        """X_1 is one of the X_i, if they have no law to share with it. X alone may stand for any of them."""
        found, step = re.fullmatch(r"([A-Za-z]+)(?:_([1-9]))?", name), self.step
        moments = [names_in(each) for each in moments_in(step.left, step.right)]
        if not (found and any(name in each for each in moments)) or self.versions(name) or self.has_law(name):
            return None
        sample, statement = f"{found[1]}[]", node("==", sym(name), entry(found[1], num(int(found[2] or 1))))
        is_beside = not {sample, f"{found[1]}bar"}.isdisjoint(each.partition("_")[0] for each in self.model.names)
        if found[2]:
            is_known = self.moments_of(sample) and not self.moments_of(name)
            is_meant = (is_known or (is_beside and self.are_alike(found[1]))) and not self.has_law(sample)
            return Fact("definition", statement, why="it is one of the sample", doubts=(IMPLIED,)) if is_meant else None
        if is_beside and self.are_alike(found[1]) and all(each <= {name} for each in moments if name in each):
            doubt = Doubt(f"{name} may not be distributed as the {found[1]}_i are", "decisive")
            return Fact("definition", statement, why="it is distributed as each of the sample", doubts=(doubt,))
        return None

    def are_alike(self, stem: str) -> bool:
        """Whether the text has said of this sample that it is identically distributed."""
        end = min(self.sentences[self.step.position.sentence :][:1] or [len(self.prose)])
        sample, words = rf"\$ ?\(?{re.escape(stem)}_[^$]*", r"(i\.?i\.?d|IID|(?<!not )identically|random sample)"
        said = re.compile(rf"{sample}(\$[^$.]{{0,60}}{words}|\\sim)|{words}[^$,]{{0,40}}{sample}")
        has_words = self.usage.own_words & {"iid", "identically", RANDOM_SAMPLE}
        return bool(has_words and said.search(self.prose, max(0, end - REACH), end))

    def has_law(self, name: str) -> bool:
        return any(not self.is_displaced(each) for each in self.facts.before("law", name, self.step.position))

    def common_moments(self, name: str) -> Iterator[Fact]:
        """The mean and the variance that all of a sample share. They may have been stated of X_1, or not at all."""
        if not (name.endswith("[]") and is_statistic(name) and self.are_alike(name[:-2])) or self.has_law(name):
            return
        stem, why = name[:-2], "as they are identically distributed"
        own, first = ({each.head: each for each in reversed(self.moments_of(key))} for key in (name, f"{stem}_1"))
        for op, word in (("E", "mean"), ("Var", "variance")):
            head, stated = node(op, entry(stem, sym("i"))), first.get(node(op, sym(f"{stem}_1")))
            if stated is not None and not own:
                yield stated._replace(statement=node("==", head, stated.body), doubts=(IMPLIED,))
            elif not own:
                yield Fact("constraint", node("==", head, sym(f"{stem}_{word}")), why=why, doubts=(IMPLIED,))

    def moments_of(self, name: str) -> list[Fact]:
        """What is assumed of them so far, the latest first."""
        said = self.facts.before("constraint", name, self.step.position)
        return [each for each in said if not each.claimed and names_in(*moments_in(each.head)) - {"i", "j"} == {name}]

    def is_displaced(self, law: Fact) -> bool:
        """Whether the law is of a later example, or the variable has been given only its moments instead."""
        said, place = self.moments_of(law.head.value)[:1] if law.span else [], law.position
        if place.order > self.step.position.order:
            is_elsewhere = -1 != place.example != self.step.position.example != -1
            return is_elsewhere or any(each.position.paragraph != place.paragraph for each in said)
        in_words = (each.position for each in said if each.position.chain == -2 and each.position.order > place.order)
        return any((each.section, each.example) != (place.section, place.example) for each in in_words)

    def of_statistic(self, name: str, table: Mapping[Key, Fact], laws: Sequence[Fact]) -> Fact | None:
        """The law of a function of the statistic, such as (n - 1) S^2/sigma^2."""
        if not is_statistic(name):
            return None
        place, sources = self.step.position, behind({name}, table)
        changes = [*(each for each in laws if each.head.value in sources), *filter(None, [table.get(name)])]
        since = max((each.position for each in changes if each.position < place), default=None)
        for subject in self.functions:
            if list(filter(is_statistic, names_in(subject))) != [name]:
                continue
            for law in self.facts.before("law", subject, place)[:1]:
                is_current = since is None or since < law.position or since.sentence == law.position.sentence
                if is_current and law.position.section == place.section and not law.statement.args[2:]:
                    doubt = Doubt(f"the law of {subject!s} may be only approximate", "decisive")
                    return self.of_squares(name, table, laws) or law._replace(doubts=(*law.doubts, doubt))
        return self.of_squares(name, table, laws)

    def of_squares(self, name: str, table: Mapping[Key, Fact], laws: Sequence[Fact]) -> Fact | None:
        """Cochran's theorem gives the law of the squared deviations of a normal sample from its mean."""
        is_independent = self.usage.own_words & {*OF_INDEPENDENCE, RANDOM_SAMPLE} and not self.model.are_correlated
        if (definition := table.get(name)) is None or definition.head.op == "call" or not is_independent:
            return None
        factors = factors_of(definition.body)
        runs = [each for each, power in factors if each.op == "Sum" and power == 1 and each.low == num(1)]
        for run, law in ((run, law) for run in runs[:1] for law in laws if law.body.value == "Normal"):
            stem, size = law.head.value.removesuffix("[]"), run.high
            member = entry(stem, run.variable)
            means = [each for each in (f"{stem}bar", f"{stem}bar_{size!s}") if each in table]
            if not means or run.body != (member - sym(means[0])) ** 2 or any(map(is_entry, law.body.walk())):
                continue
            factor = _without(factors, run)
            if _is_mean(table[means[0]].body, stem, size) and factor.symbols <= size.symbols:
                subject = definition.head / (factor * law.body.args[1] ** 2)
                statement = Formula("~", (subject, Formula("law", (size - 1,), "ChiSquared")))
                sources = definition, table[means[0]], law
                why = "as the sample is independent and normal"
                return Fact("law", statement, why=why, doubts=(IMPLIED,), sources=sources)
        return None

    def against_stated_densities(self) -> Iterator[Fact]:
        """The means and variances of a variable that has no named law, but a formula for its density or its kernel."""
        place = self.step.position
        for moment in (each for each in moments_in(self.step.left, self.step.right) if each.op in ("E", "Var")):
            inside = {part for part in moment.args[0].walk() if is_entry(part) or part.op == "sym"}
            found = [(each, fact) for each in inside if (fact := self.density_of(each, moment.args[1:]))]
            others = names_in(moment.args[0]) - {each.value for each, _ in found}
            if len(found) != 1 or any(is_statistic(name) or self.has_law(name) for name in others):
                continue
            ((variable, density),) = found
            is_redefined = any(each.position > density.position for each in self.versions(variable.value))
            is_run = any(part.op in BINDERS for part in moment.args[0].walk())
            if place.order - density.position.order < NEAR and not (is_run or is_redefined):
                said = self.facts.before("bound", variable.value, place) if density.kind == "proportion" else []
                fact = moment_of_density(moment, variable, density, said or self.beside(density))
                ranges = {part.ends for part in fact.body.walk() if part.op == "Integral"} if fact else set()
                prior = self.model.prior(variable.value)
                if fact and (prior is None or support(prior.body) in ranges):
                    yield fact

    def density_of(self, variable: Formula, given: Sequence[Formula]) -> Fact | None:
        """The last formula for it. Its conditions are the moment's data, if any, and parameters that the link keeps."""
        place, name = self.step.position, re.sub(r"(_[1-9]|\[\])$", "", variable.value)
        data = {data_name(variable_name(each)) for each in given if is_data(variable_name(each))}
        laws = [*self.model.laws(name), *self.model.laws(variable.value)]
        is_named = any(not data or self.model.is_posterior(each) for each in laws)
        if is_named or any(each.is_statement for each in given) or self.facts.before("unread law", name, place):
            return None
        value = name.lower() if len(name) == 1 else name
        keys = [f"f_{name}", "f", "f_form2"] if re.fullmatch("[A-Z]", name) and not data else []
        keys += (key for key, each in self.glossary.densities.items() if each.of == (value,))
        is_continuous = value in (*LETTERS.values(), "p")
        kinds: tuple[Kind, ...] = ("definition", "proportion") if data and is_continuous else ("definition",)
        stated = (each for key in keys for kind in kinds for each in self.facts.before(kind, key, place)[:1])
        fitting = (each for each in stated if each.head.args[:1] == (sym(value),) or each.head.value == f"f_{name}")
        fact = max(fitting, key=lambda each: each.position.order, default=None)
        if fact is None or not (fact.head.args and (data or "density" in self.usage.own_words)):
            return None
        conditions = {variable_name(each) for each in fact.head.args[1:]}
        own = self.glossary.densities.get(fact.head.value)
        is_plain = own is None or len(own.variables) == len(own.of) + len(own.given)
        parameters = {each for each in conditions if not is_data(each)}
        is_given = {data_name(each) for each in conditions - parameters} == data
        return fact if is_plain and is_given and parameters <= held_fixed(self.step.left, self.step.right) else None

    def worked_out(self, table: Mapping[Key, Fact]) -> Iterator[Fact]:
        """The moments of the link's variables that were just worked out, each as it was last given."""
        step, place, met = self.step, self.step.position, {self.step.left}
        names = behind(names_in(*moments_in(step.left, step.right)), table)
        for fact in self.facts.formulas_before(place):
            head, own = fact.head, names_in(fact.head)
            if head in met or head.op not in ("E", "Var") or head.args[1:] or len(own) != 1 or not own <= names:
                continue
            met.add(head)
            said = (each for kind in ("definition", "law") for each in self.facts.before(kind, min(own), place)[:1])
            is_near = (fact.position.section, fact.position.example) == (place.section, place.example)
            is_current = fact.reaches(place) and all(each.position < fact.position for each in said)
            is_value = not (moments_in(fact.body) or own & names_in(fact.body))
            if is_near and is_current and is_value and (step.claimed or not fact.claimed):
                yield fact._replace(doubts=(*fact.doubts, IMPLIED))

    def follows_directly(self, facts: Sequence[Fact]) -> bool:
        """Whether no words in the link's sentence, or since these facts, may have changed what its variables are."""
        step, place = self.step, self.step.position

        def sentence(number: int) -> str:
            start, *end = self.sentences[number - 1 : number + 1]
            return self.prose[start : min([*end, start + 1500])]

        read = {each.position.sentence for each in facts if each.span and each.position.section == place.section}
        first = max(min([place.sentence, *read]), place.sentence - RECENT, 1)
        between = {number: sentence(number) for number in range(first, place.sentence + 1)}
        if any(_OTHER_ESTIMAND.search(each) for each in between.values()):
            return False
        own = between.pop(place.sentence, "").rpartition("$")[0] + "$"
        unread = (text for number, text in between.items() if number not in read and not _RELATION.search(text))
        undefined = (name for name in self.model.names if is_statistic(name) and not self.versions(name))
        descriptions = (self.usage.descriptions.get(name.removesuffix("[]"), "") for name in undefined)
        is_plain = step.cues.qualifiers.is_plain or qualifiers(_OF_MOMENTS.sub("", own), "", "").is_plain
        is_changed = any(map(_TURN.search, unread)) or any(map(_PARTICULAR.search, descriptions))
        return is_plain and not is_changed


def _without(factors: list[tuple[Formula, int]], run: Formula) -> Formula:
    above, below = ([each for each, power in factors if power == side and each != run] for side in (1, -1))
    return node("mul", *above) / node("mul", *below)


def _is_mean(term: Formula, stem: str, size: Formula) -> bool:
    factors = {pair for pair in factors_of(term) if pair[0] != num(1)}
    totals = (each for each, _ in factors if each.op == "Sum" and each.ends == (num(1), size))
    return any(each.body == entry(stem, each.variable) and factors == {(each, 1), (size, -1)} for each in totals)


def held_fixed(*sides: Formula) -> set[str]:
    """The names that stand outside all moments, or after a bar."""

    def outside(term: Formula) -> set[str]:
        parts = term.args[MOMENTS[term.op] :] if term.op in MOMENTS else term.args
        return ({term.value} if term.op in ("sym", "call") else set[str]()).union(*map(outside, parts))

    return set[str]().union(*map(outside, sides))
