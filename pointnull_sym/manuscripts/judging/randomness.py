"""Which symbols in a link's moments are random, and under what laws."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product

from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.data import is_entry
from pointnull_sym.formula.densities import is_discrete
from pointnull_sym.formula.operators import MOMENTS, stem_of
from pointnull_sym.formula.text import template
from pointnull_sym.formula.tree import BINDERS, Formula, conjuncts, has_binder, infinity, num, sym
from pointnull_sym.manuscripts.context.factors import conditions_of, data_name, is_all_data, is_data, variable_name
from pointnull_sym.manuscripts.context.facts import Fact, key_of, moments_in
from pointnull_sym.manuscripts.context.moments import held_fixed
from pointnull_sym.manuscripts.context.questions import Question
from pointnull_sym.manuscripts.reading.applications import as_event
from pointnull_sym.manuscripts.reading.glossary import names_in
from pointnull_sym.manuscripts.results import Assumption

CONVENTIONS = {
    "scale": ("Gamma", "Exponential", "InverseGamma"),
    "deviation": ("Normal", "LogNormal"),
    "precision": ("Normal", "LogNormal"),
}
# When X**k or X**-k has a mean, for a law with the parameters a and b.
_FINITE = {
    ("InverseGamma", 1): "a > k",
    ("StudentT", 1): "a > k",
    ("Pareto", 1): "b > k",
    ("Gamma", -1): "a > k",
    ("ChiSquared", -1): "a > 2*k",
}
_NEW = re.compile(r"[xyXY](tilde|_new|_star|_rep|_[nN]_plus_1)(_rm)?")  # an observation that is still to come
_USUALLY_RANDOM = re.compile(r"[A-MO-Z].*|eps.*|epsilon.*|\w+hat.*")


def operands(moment: Formula) -> tuple[Formula, ...]:
    return moment.args[: MOMENTS[moment.op]]


def variables_in(formula: Formula) -> Iterator[Formula]:
    """The symbols and the entries, but not their indices."""
    if formula.op == "sym" or is_entry(formula):
        yield formula
        return
    bound = formula.variable if formula.op in BINDERS else None
    yield from (
        each for arg in formula.args[: 1 if bound is not None else None] for each in variables_in(arg) if each != bound
    )


def outside_moments(formula: Formula) -> set[str]:
    if formula.op in MOMENTS:
        return set()
    own = {formula.value} if formula.op in ("sym", "call") else set()
    return own.union(*map(outside_moments, formula.args))


def reparametrised(formula: Formula, convention: str) -> Formula:
    """With each law as it would be if a rate were a scale, or a variance a standard deviation or a precision."""
    if not convention:
        return formula
    formula = formula.map(lambda arg: reparametrised(arg, convention))
    if formula.op != "law" or formula.value not in CONVENTIONS[convention]:
        return formula
    *others, last = formula.args
    return Formula("law", (*others, last**2 if convention == "deviation" else 1 / last), formula.value)


def _conditions(given: Sequence[Formula]) -> set[str]:
    """y, Y = y and y_1, ..., y_n are the same data. Authors write the other conditions or not, as they please."""
    values = (each.args[1] if each.op == "==" and names_in(each.args[1]) else each for each in given)
    names = [variable_name(each) for each in values]
    return {data_name(each) for each in names if is_data(each) or each[0] == "H"} or set(names)


def given_posterior(claim: Formula, posterior: Fact) -> Formula:
    """Without the conditions of a posterior law. Every moment must have them, or else authors have left them out."""
    data = _conditions(posterior.statement.args[2:])

    def plain(term: Formula, *, is_outermost: bool) -> Formula:
        if term.op not in MOMENTS:
            return term.map(partial(plain, is_outermost=is_outermost))
        given = term.args[len(operands(term)) :]
        own, term = _conditions(given), term.map(partial(plain, is_outermost=False))
        if own == data or (len(own) == 1 and is_data(min(own)) and any(map(is_all_data, data))):
            return Formula(term.op, (*operands(term), *(each for each in given if each == posterior.head)))
        if is_outermost and posterior.head not in given:
            raise InputError("a moment lacks the conditions of this posterior")
        return term

    moments = moments_in(claim)
    is_bare = all(each.args[1:] == () and posterior.head.value in names_in(each) for each in moments)
    return claim if is_bare else plain(claim, is_outermost=True)


def under_posterior(question: Question, posterior: Fact) -> list[Fact]:
    """With the laws that hold beside it: the posteriors of its parameters, and the laws of new observations."""
    fixed, data = held_fixed(question.step.left, question.step.right), _conditions(posterior.statement.args[2:])
    parents = (each for each in question.posteriors if each.head.value not in fixed and each.head != posterior.head)
    laws = [posterior, *(each for each in parents if _conditions(each.statement.args[2:]) == data)]
    laws += (each for each in question.laws if _NEW.fullmatch(str(each.head)))
    return laws


def within_sample(claim: Formula, assumed: Sequence[Assumption]) -> Iterator[Assumption]:
    """Beside a sum over a sample, X_i and X_2 are among its terms."""
    runs = [part for part in claim.walk() if part.op == "Sum" and part.low == num(1)]
    bounded = names_in(*(each.statement for each in assumed if not any(map(is_entry, each.statement.walk()))))
    inside = (each for moment in moments_in(claim) for each in variables_in(moment))
    for member in dict.fromkeys(each for each in inside if is_entry(each) and len(each.args) == 1):
        (index,), sizes = member.args, {run.high for run in runs if member.value in names_in(run.body)}
        is_free = str(index) in {"i", "j"} & claim.symbols - bounded
        if len(sizes) == 1 and (is_free or index.op == "num") and (size := sizes.pop()).symbols | index.symbols:
            bounds = [index <= size, *([index >= 1] if is_free else [])]
            yield from (Assumption(each, None, f"as {member!s} is one of the sample") for each in bounds)


def as_one_member(formulas: Sequence[Formula]) -> list[Formula]:
    """With plain variables for the entries, where a goal is about one i alone. Those are easier to condition on."""
    indices = [{part.args for part in each.walk() if is_entry(part)} for each in formulas]
    names = names_in(*formulas)

    def plain(term: Formula) -> Formula:
        return sym(f"{stem_of(term.value)}_i") if is_entry(term) else term.map(plain)

    for formula, own in zip(formulas, indices, strict=True):
        if own and (len(own) > 1 or [each.op for each in min(own)] != ["sym"] or has_binder(formula)):
            return list(formulas)
        if own and min(own)[0].value in plain(formula).symbols:
            return list(formulas)
    stems = {stem_of(name) for name in names if name.endswith("[]")}
    is_conditional = any(is_entry(each) for moment in moments_in(formulas[0]) for each in moment.args[1:])
    is_clear = names.isdisjoint({*stems, *(f"{each}_i" for each in stems)})
    has_laws = not any(each.op in ("Random", "Independent") for each in formulas)
    return list(map(plain, formulas) if is_conditional and is_clear and has_laws else formulas)


class Randomness:
    def __init__(self, question: Question, claim: Formula, premises: Sequence[Formula], laws: Sequence[Fact]) -> None:
        self.question, self.moments = question, moments_in(claim)
        moments = moments_in(claim, *premises)
        inside = {each.value: each for moment in moments for each in variables_in(moment)}
        fixed = outside_moments(claim) - {
            each.value for moment in moments for each in moment.args[1:] if each.op == "sym"
        }
        known = {key_of(law.head): law for law in reversed(laws)}
        for name in [each for each in inside if each not in known and f"{each}[]" in known]:
            if all(name not in names_in(*operands(moment)) for moment in moments):  # as in E(mu | x), for a sample x
                inside[f"{name}[]"] = inside.pop(name)
                fixed -= {f"{name}[]"}
        self.laws: list[Fact] = []
        waiting = [name for name in inside if name in known and (name not in fixed or _is_operand(name, moments))]
        while waiting:
            law = known.pop(waiting.pop(), None)
            if law is not None:
                self.laws.append(law)
                waiting += sorted(names_in(law.body) - fixed)
        lawful = {key_of(law.head) for law in self.laws}
        held = (names_in(*each.args[len(operands(each)) :]) for each in self.moments)
        parameters = names_in(*(law.body for law in self.laws)).intersection(*held)  # as the p of E(X | p) is
        self.others = [
            _general(each)
            for name, each in inside.items()
            if name not in lawful | parameters
            and (_is_operand(name, moments) or (_USUALLY_RANDOM.fullmatch(name) and name not in fixed))
        ]
        self.names = {*lawful, *(each.value for each in self.others)}
        self.is_complete = all(names_in(moment) & self.names for moment in moments_in(claim))
        has_sample = any(is_entry(law.head) for law in laws)
        statistics = (name for name in inside.keys() & fixed if "hat" in name or (name == "S" and has_sample))
        self.is_complete &= all(name in self.names for name in statistics)  # such a name is no constant
        is_scaled = any(each.args[0].op == "mul" and names_in(each) - self.names for each in self.moments)
        self.has_spread = (len(self.others) > 1 or is_scaled) and any(map(_squares_a_sum, self.moments))

    @property
    def separate(self) -> list[Formula]:
        """The variables that their laws make independent, if there are several. One sample's members are."""
        names = {law.head.value for law in self.laws}
        heads = [law.head for law in self.laws if names.isdisjoint(names_in(law.body))]
        if len(self.laws) == len(heads) and all(len(names & names_in(each)) < 2 for each in self.moments):
            heads = [each for each in heads if is_entry(each)][:1]  # no two of them meet in a moment
        is_summed = any(part.op in BINDERS or part.op == "Cov" for each in self.moments for part in each.walk())
        return heads if heads[1:] or (is_summed and any(map(is_entry, heads))) else []

    def is_idle(self, left: Formula, right: Formula) -> bool:
        """Whether the right side keeps a term that the laws make 0, so that it would hold with any coefficient.

        Such are the covariance of two variables with laws of their own, and the chance of one value of a density.
        """
        laws = {law.head.value: law.body for law in self.laws}
        separate = set(self.separate)
        for moment in moments_in(left):  # as in E(X | Y) = a + b Y
            if len(separate.intersection(moment.args)) > 1 and moment.args[-1].value in outside_moments(right):
                return True
        for moment in moments_in(right):
            names = {each.value for each in moment.args if each.op == "sym" or is_entry(each)}
            is_related = any(names & names_in(law) or names_in(law) & laws.keys() for law in laws.values())
            if moment.op == "Cov" and len(names) == 2 and names <= laws.keys() and not is_related:
                return True
            events = conjuncts(moment.args[0]) if moment.op == "P" else ()
            points = (laws.get(each.args[0].value) for each in events if each.op == "==")
            if left != num(0) and any(law is not None and not is_discrete(law) for law in points):
                return True
        return False

    def assumptions(self, *, independent: bool) -> Iterator[Assumption]:
        for law in self.laws:
            yield law.assumption._replace(statement=Formula("~", law.statement.args[:2]))
        yield from (Assumption(each, None, "for the moments to exist") for each in self.finite())
        if self.others:
            yield Assumption(Formula("Random", tuple(self.others)), None, "of any law")
        for each in self.others if self.has_spread else ():  # a sum may have a variance where its terms have none
            yield Assumption(Formula("Defined", (Formula("Var", (each,)),)), None, "for the moments to exist")
        stated = [
            each
            for each in self.question.independence
            if names_in(each.statement) <= {each.value for each in self.others}
        ]
        yield from (each.assumption for each in stated)
        if independent and not stated and (self.others[1:] or any(map(is_entry, self.others))):
            yield Assumption(Formula("Independent", tuple(self.others)), None, "the section speaks of independence")

    def finite(self) -> Iterator[Formula]:
        """What authors leave unsaid when they give the mean or the variance of a heavy tail."""
        step, sentence = self.question.step, self.question.step.position.sentence
        said = (*step.conditions, *(each for each in self.question.bounds if each.position.sentence == sentence))
        bounded = names_in(*(each.statement for each in said))  # the link's own range is part of what it claims
        if step.relation != "==" or infinity(step.right) or "universal" in step.cues.qualifiers.topics:
            return
        for moment, law in product(self.moments, self.laws):
            term, power = moment.args[0], Fraction(2 if moment.op == "Var" else 1)
            if term.op == "div" and term.args[0] == num(1):
                term, power = term.args[1], -power
            if term.op == "pow" and (exponent := rational(term.args[1])):
                term, power = term.args[0], power * exponent
            text = _FINITE.get((law.body.value, 1 if power > 0 else -1))
            if text and term == law.head and moment.op in ("E", "Var") and not moment.args[1:]:
                needed = template(text).subs({**dict(zip("ab", law.body.args, strict=False)), "k": num(abs(power))})
                yield from [needed] if needed.symbols and names_in(needed).isdisjoint(self.names | bounded) else ()

    def unconditioned(self, formula: Formula) -> Formula:
        """Without the conditions that only name a parameter, or a hypothesis under which the laws were stated."""
        formula = formula.map(self.unconditioned)
        if formula.op not in MOMENTS:
            return formula
        hypotheses = {each for law in self.laws for each in conditions_of(law) if as_event(each) is not None}
        given = (
            each
            for each in formula.args[len(operands(formula)) :]
            if each not in hypotheses or each.value in self.names
        )
        return Formula(formula.op, (*operands(formula), *given))


def _general(variable: Formula) -> Formula:
    """X[i] for X[1]."""
    is_particular = is_entry(variable) and [each.op != "sym" for each in variable.args] == [True]
    return Formula(variable.op, (sym("i"),), variable.value) if is_particular else variable


def _squares_a_sum(moment: Formula) -> bool:
    squared = [part.args[0] for part in moment.walk() if part.op == "pow" and part.args[1] == num(2)]
    squared += operands(moment) if moment.op in ("Var", "Cov") else ()
    return any(each.op == "add" for each in squared)


def _is_operand(name: str, moments: Sequence[Formula]) -> bool:
    """Whether it is the only symbol in an argument of some moment, so that it must be what is random there."""
    return any({each.value for each in variables_in(arg)} == {name} for moment in moments for arg in moment.args)
