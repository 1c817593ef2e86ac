"""Examples that meet assumptions. Without one they might be impossible, and would then prove anything."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from pointnull_sym import work
from pointnull_sym.errors import Undecided
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import FALSE, Formula, has_binder, num
from pointnull_sym.kernel import rules
from pointnull_sym.kernel.proofs import Functions, Given, Goal, Proof, Refutation, Stuck, Witness, extended
from pointnull_sym.kernel.replay import Rejected, Replay, failure_at
from pointnull_sym.proof import datasets, finite_laws
from pointnull_sym.proof.candidates import TrialFunction, arities_in, candidates, definition, suggested
from pointnull_sym.proof.solutions import solutions
from pointnull_sym.proof.tactics.attempts import first, stage
from pointnull_sym.proof.tactics.strategy import new_search
from pointnull_sym.proof.tactics.terms import components, symbols_in

SHARE, PROOF_SHARE = 0.2, 0.7  # of the work that is left: the most for one choice of functions, and for one proof
BRIEF_SECONDS, CHOICE_SECONDS = 0.25, 1e-3  # of counted work: the most for a brief look at a choice, and the least
DATASETS = 3  # how many sizes of sample are tried
Choice = Mapping[str, TrialFunction]


class Assignment(NamedTuple):
    values: Witness
    functions: Functions


NOTHING = Assignment({}, {})


class Examples:
    """Finds examples, and keeps their proofs, so that the claims of a derivation share what they have in common."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self.search = replay, new_search()
        self._briefly = True
        self._found: dict[Given, Refutation] = {}
        self._parts: dict[Given, Assignment] = {}
        self._functions: Functions = {}  # those that served last

    def find(self, given: Given, suggestion: Assignment = NOTHING, effort: int = 0) -> Refutation | None:
        """An example that has been replayed, if one is found with the work that is left.

        At an `effort` of 0, each function of the stock gets only a brief look.
        """
        if given not in self._found:
            try:
                with stage(work.left()):
                    self._search(given, suggestion, effort)
            except Rejected:
                if not self.search.careful:  # a step may have leaned on the search's memory
                    self.search = new_search(careful=True)
                    self._parts.clear()
                    return self.find(given, suggestion, effort)
        return self._found.get(given)

    def unmet(self, given: Given, suggestion: Assignment) -> Formula | None:
        """The first assumption that a suggestion settles, and is not shown to meet."""
        for condition in given:
            there = with_functions(condition, suggestion.functions, suggestion.values)
            if there != condition and not there.symbols and not arities_in((there,)):
                met = False
                with stage(SHARE):
                    met = self.search.but(effort=1).can((), there)
                if not met:
                    return condition
        return None

    def _search(self, given: Given, suggestion: Assignment, effort: int) -> None:
        self.search, self._briefly = self.search.but(effort=max(1, effort)), effort == 0
        values, functions = dict[str, Formula](), dict[str, tuple[tuple[str, ...], Formula]]()
        for part in _independent(given):
            if part not in self._parts:
                if (found := self._of_part(part, suggestion)) is None:
                    return
                self._parts[part] = found
            values |= self._parts[part].values
            functions |= self._parts[part].functions
        if (proof := self._proof(given, Assignment(values, functions))) is not None:
            example = Refutation(Goal(given, FALSE), values, functions, False, proof)
            with work.uncounted():
                self.replay.refutation(example, example.goal)
            self._found[given], self._functions = example, {**self._functions, **functions}

    def _of_part(self, given: Given, suggestion: Assignment) -> Assignment | None:
        """From all that is suggested, then from its functions alone, and then from nothing."""
        if finite_laws.applies(goal := Goal(given, FALSE)):
            example = finite_laws.refutation(self.search, goal, thoroughly=not self._briefly)
            return None if example is None else Assignment(example.witness, example.functions)
        arities, names = arities_in(given), symbols_in(*given)
        values = {name: value for name, value in suggestion.values.items() if name in names}
        known = {
            name: TrialFunction(*function) for name, function in {**self._functions, **suggestion.functions}.items()
        }
        known = {name: each for name, each in known.items() if len(each.arguments) == arities.get(name)}
        starts: list[tuple[Witness, Choice]] = []
        for start in ((values, known), ({}, known), (values, {}), ({}, {})):
            if start not in starts:
                starts.append(start)
        for fixed, chosen in starts:
            if not fixed and not chosen and (found := self._of_data(given)):
                return found
            for choice in self._choices(given, chosen):
                if choice.keys() != chosen.keys():
                    found = self._tried(given, choice, fixed)
                else:
                    with work.allowance(work.left() if (fixed, chosen) == starts[-1] else PROOF_SHARE * work.left()):
                        found = self._fitted(given, choice, fixed, briefly=False)
                if found:
                    return found
        return None

    def _of_data(self, given: Given) -> Assignment | None:
        """From a small sample, whose entries are found like any other symbols."""
        goal = Goal(given, FALSE)
        for sample in islice(datasets.datasets(goal), DATASETS) if datasets.applies(goal) else ():
            with stage(work.left() / 2):
                if (entries := self._of_part(sample.goal.given, NOTHING)) is not None:
                    for assignment in map(Assignment._make, sample.assignments(*entries)):
                        if self._proof(given, assignment):
                            return assignment
                    return None  # the entries are easily found, but no sequence: a larger sample will not help
        return None

    def _choices(self, given: Given, chosen: Choice) -> Iterator[Choice]:
        """A function for each name: the simplest first, so that each gets its turn."""
        names = [name for name in arities_in(given) if name not in chosen]
        defined: dict[str, TrialFunction] = {}
        for name in names:
            if (found := definition(name, given)) and defined.keys().isdisjoint(arities_in((found.body,))):
                defined[name] = found
        streams = {name: self._viable(name, given) for name in names if name not in defined}
        options: dict[str, list[TrialFunction]] = {name: [] for name in streams}
        if not streams:
            yield _with_definitions(chosen, defined)
        while streams:
            for name in list(streams):
                if (newest := next(streams[name], None)) is None:
                    del streams[name]
                    continue
                options[name].append(newest)
                for each in product(*(options | {name: [newest]}).values()):
                    choice = {**chosen, **dict(zip(options, each, strict=True))}
                    for variant in _variants(given, choice, list(options)):
                        yield _with_definitions(variant, defined)

    def _viable(self, name: str, given: Given) -> Iterator[TrialFunction]:
        """Of several functions, each must first meet the assumptions that are about it alone."""
        own = tuple(each for each in given if arities_in((each,)).keys() <= {name})
        for candidate in candidates(name, given):
            if own == given or self._tried(own, {name: candidate}, {}):
                yield candidate

    def _tried(self, given: Given, choice: Choice, fixed: Witness) -> Assignment | None:
        """One of many choices, which must leave work for the others."""
        work.spend(CHOICE_SECONDS)
        with work.allowance(BRIEF_SECONDS if self._briefly else SHARE * work.left()):
            return self._fitted(given, choice, fixed, briefly=self._briefly)

    def _fitted(self, given: Given, choice: Choice, fixed: Witness, *, briefly: bool) -> Assignment | None:
        """Values of the symbols, and of the functions' parameters, at which the assumptions are proved."""
        functions = {name: (each.arguments, each.body) for name, each in choice.items()}
        conditions = [with_functions(each, functions, {}).subs(fixed) for each in given]
        conditions += [condition for each in choice.values() for condition in each.conditions]
        names, tried = symbols_in(*given), []
        with stage(work.left()), suppress(Undecided):
            settled = fixed and not any(each.symbols for each in conditions)  # by the author, who is likely right
            for found in [{}] if settled else solutions(self.search, extended((), *conditions), briefly=briefly):
                values = {name: value.subs(found) for name, value in fixed.items()} | dict(found)
                for name in names:  # a symbol may have dropped out with the argument of a constant function
                    if name not in values and not any(name in each.symbols for each in conditions):
                        values[name] = num(0)
                bodies = {name: (own, _at(own, body, values)) for name, (own, body) in functions.items()}
                assignment = Assignment({name: values[name] for name in names if name in values}, bodies)
                if assignment not in tried and self._proof(given, assignment):
                    return assignment
                tried.append(assignment)
        if not choice and not fixed and not any(map(has_binder, given)) and self._proof(given, NOTHING):
            return NOTHING  # Z3 shows that polynomial equations have a solution, without naming it
        return None

    def _proof(self, given: Given, assignment: Assignment) -> Proof | None:
        with stage(PROOF_SHARE * work.left()), suppress(Stuck, Undecided):
            statement = failure_at(Goal(given, FALSE), *assignment, undefined=False)
            if not has_binder(statement):
                with suppress(Stuck):
                    return self.search.by((), rules.enclosure, statement, 64)
            searches = self.search.but(effort=0), self.search
            if statement.op == "And":
                return first(partial(search.by, (), rules.conjunction, statement) for search in searches)
            return first(partial(search.prove, (), statement) for search in searches)
        return None


def _at(arguments: tuple[str, ...], body: Formula, values: Witness) -> Formula:
    return body.subs({name: value for name, value in values.items() if name not in arguments})


def _variants(given: Given, choice: Choice, names: list[str]) -> Iterator[Choice]:
    """The choice itself, and then with one function made to suit the others."""
    yield choice
    for name in names:
        others = {other: (each.arguments, each.body) for other, each in choice.items() if other != name}
        joint = [each for each in given if name in arities_in((each,)) and len(arities_in((each,))) > 1]
        conditions = tuple(with_functions(each, others, {}) for each in joint)
        if name in arities_in(conditions):  # a constant function of it has hidden it otherwise
            yield from ({**choice, name: each} for each in suggested(name, conditions))


def _with_definitions(choice: Choice, defined: Choice) -> Choice:
    """A definition may call the functions that were chosen, and those that are defined after it."""
    found = dict(choice)
    for name, candidate in reversed(list(defined.items())):
        functions = {other: (each.arguments, each.body) for other, each in found.items()}
        found[name] = candidate._replace(body=with_functions(candidate.body, functions, {}))
    return found


def _independent(given: Given) -> list[Given]:
    """The assumptions in groups that share no symbol and no function."""
    names = {each: {*each.symbols, *arities_in((each,))} for each in given}
    groups = components(given, lambda one, other: not names[one].isdisjoint(names[other]))
    return [tuple(sorted(group, key=given.index)) for group in groups]
