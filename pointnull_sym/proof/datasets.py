"""A goal about data, written out for a small sample. Its entries are then plain symbols, to be sampled like any."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from pointnull_sym import work
from pointnull_sym.formula.conditions import body_at, equal, term_by_term
from pointnull_sym.formula.data import has_data, is_entry, is_finite_run
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import BINDERS, TRUE, Formula, all_of, fresh, node, num, sym
from pointnull_sym.kernel.proofs import Functions, Goal, Refutation, Stuck, Witness, extended
from pointnull_sym.proof.counterexamples import checked
from pointnull_sym.proof.equations import tidied
from pointnull_sym.proof.samples import FAILS, approximately, evaluable, literal, truth_at
from pointnull_sym.proof.tactics.search import Search
from pointnull_sym.proof.tactics.terms import symbols_in

SIZES = (2, 1, 3, 4, 0, 5, -1)  # two entries show most slips
COUNTS = (2, 1, 3)  # the entries of a sequence of sizes, in turn
MAX_TERMS = 600  # that are written out in all
MAX_CHOICES = 400  # of sizes, among which some must meet the assumptions
MAX_UNKNOWNS = 4  # of the entries of a long sequence for which equations must be solved; the rest repeat the last
TERM_SECONDS = 1e-4

Place = tuple[int, ...]


class Dataset:
    """`goal` is the goal at these sizes, with a symbol for each entry. Raises Stuck if it cannot be written out."""

    def __init__(self, goal: Goal, sizes: Witness) -> None:
        self.general, self.sizes, self._taken, self._terms = goal, sizes, [goal.claim, *goal.given], 0
        self.entries: dict[str, dict[Place, Formula]] = {}
        self._counts = _counts(goal)
        given = [each.subs(sizes) for each in goal.given]
        is_long = any(approximately(size, {}) not in SIZES for size in sizes.values())
        self._repeats = is_long and any(each.op == "==" and has_data(each) for each in given)
        claim = self.written_out(goal.claim.subs(sizes))
        conditions = [self.written_out(each) for each in given if not _is_general(each)]
        self.used = [
            Formula("call", tuple(map(num, at)), name) for name, own in self.entries.items() for at in sorted(own)
        ]
        indices = sorted({index for own in self.entries.values() for at in own for index in at}) or [1]
        conditions += [self._at_each(each, indices) for each in given if _is_general(each)]
        self.goal = Goal(extended((), *conditions), claim)

    def written_out(self, formula: Formula) -> Formula:
        if is_entry(formula):
            own, place = self.entries.setdefault(formula.value, {}), tuple(map(self._whole, formula.args))
            if place not in own and formula.value in self._counts:
                own[place] = num(COUNTS[(sum(place) - 1) % len(COUNTS)])
            elif place not in own and self._repeats and len(own) >= MAX_UNKNOWNS:
                own[place] = next(reversed(own.values()))
            elif place not in own:
                own[place] = fresh(f"entry{len(self._taken)}", self._taken)
                self._taken.append(own[place])
            return own[place]
        if is_finite_run(formula):
            low, high = map(self._whole, formula.ends)
            self._count(min(max(high - low + 1, 0), MAX_TERMS + 1))
            return term_by_term(formula, low, high, self.written_out)
        return formula.map(self.written_out)

    def _whole(self, term: Formula) -> int:
        term = self.written_out(term)
        value = None if term.symbols or not evaluable(term) else approximately(term, {})
        if value is None or value.denominator != 1:
            raise Stuck(f"{term!s} is not a known integer")
        return int(value)

    def _at_each(self, statement: Formula, indices: list[int]) -> Formula:
        if _is_general(statement):
            self._count(len(indices))
            return all_of(self._at_each(body_at(statement, num(at)), indices) for at in indices)
        if statement.op == "Implies" and not statement.args[0].symbols and evaluable(statement.args[0]):
            premise, conclusion = statement.args
            return TRUE if truth_at(premise, {}) in FAILS else self._at_each(conclusion, indices)
        return self.written_out(statement)

    def _count(self, terms: int) -> None:
        self._terms += terms
        if self._terms > MAX_TERMS:
            raise Stuck("the sample is too large to write out")
        work.spend(terms * TERM_SECONDS)

    def lifted(self, search: Search, found: Refutation) -> Refutation | None:
        """Of the goal as it was, from one of `goal`."""
        tries = (checked(search, self.general, *each) for each in self.assignments(found.witness, found.functions))
        return next(filter(None, tries), None)

    def assignments(self, values: Witness, functions: Functions) -> Iterator[tuple[Witness, Functions]]:
        """Past its entries a sequence is level, or rises, or falls."""
        names = {symbol.value for own in self.entries.values() for symbol in own.values()}
        witness = {**self.sizes, **{name: value for name, value in values.items() if name not in names}}
        tables = {
            name: {at: values.get(x.value, num(0)) if x.op == "sym" else x for at, x in sorted(own.items())}
            for name, own in self.entries.items()
        }
        yield witness, {**functions, **{name: _sequence(table, 0) for name, table in tables.items()}}
        for slope, sloping in product((1, -1), tables):
            if len(next(iter(tables[sloping]))) == 1:
                bodies = {name: _sequence(table, slope if name == sloping else 0) for name, table in tables.items()}
                yield witness, {**functions, **bodies}


def _is_general(assumption: Formula) -> bool:
    return assumption.op == "ForAll" and has_data(assumption)


def _counts(goal: Goal) -> set[str]:
    """The sequences whose entries are indices or end sums, as the sizes n[i] of groups do."""
    parts = [part for each in (goal.claim, *goal.given) for part in each.walk()]
    places = [place for part in parts for place in (part.args if is_entry(part) else ())]
    places += [end for part in filter(is_finite_run, parts) for end in part.ends]
    return {part.value for place in places for part in place.walk() if is_entry(part)}


def _sequence(table: dict[Place, Formula], slope: int) -> tuple[tuple[str, ...], Formula]:
    first, last = min(table), max(table)
    indices = [sym(name) for name in ("u", *(f"u_{at}" for at in range(1, len(last))))]
    rest = table[last] + slope * (indices[0] - last[0]) if slope else table[last]
    cases = [table[first] + slope * (indices[0] - first[0]), indices[0] < first[0]] if slope else []
    for at, value in table.items():
        if value != rest:
            cases += [value, all_of(map(equal, indices, at))]
    return tuple(each.value for each in indices), node("Piecewise", *cases, rest, TRUE) if cases else rest


def _size_symbols(formula: Formula) -> Iterator[str]:
    """The free symbols in its indices, and in the ends of its sums and products."""
    if is_entry(formula) or is_finite_run(formula):
        yield from symbols_in(*(formula.args if is_entry(formula) else formula.ends))
    if formula.op in BINDERS:
        yield from (name for name in _size_symbols(formula.body) if name != formula.variable.value)
    else:
        yield from (name for arg in formula.args for name in _size_symbols(arg))


def _sizes(goal: Goal) -> list[str]:
    return list(dict.fromkeys(name for each in (goal.claim, *goal.given) for name in _size_symbols(each)))


def applies(goal: Goal) -> bool:
    return any(map(has_data, (goal.claim, *goal.given)))


def datasets(goal: Goal) -> Iterator[Dataset]:
    """At small sizes that the assumptions allow, the most telling first."""
    names = _sizes(goal)
    bounds = [each for each in goal.given if each.symbols and each.symbols <= set(names) and evaluable(each)]
    marks = (int(part.value) + step for each in bounds for part in each.walk() if part.op == "num" for step in (0, 1))
    options = list(dict.fromkeys((*SIZES, *marks)))
    for ranks in islice(_by_total(len(names), len(options)), MAX_CHOICES):
        chosen = {name: num(options[rank]) for name, rank in zip(names, ranks, strict=True)}
        if not any(truth_at(each, {name: chosen[name].value for name in names}) in FAILS for each in bounds):
            with suppress(Stuck):
                yield Dataset(goal, {name: literal(size.value) for name, size in chosen.items()})


def _by_total(count: int, limit: int) -> Iterator[Place]:
    """All lists of `count` ranks below the limit, in order of their totals."""

    def lists(length: int, total: int) -> Iterator[Place]:
        if length == 0 and total == 0:
            yield ()
        for first in range(min(total + 1, limit)) if length else ():
            yield from ((first, *rest) for rest in lists(length - 1, total - first))

    return (ranks for total in range(count * limit + 1) for ranks in lists(count, total))


def entries_at(refutation: Refutation) -> dict[str, Formula]:
    """The entries that its goal speaks of at the witness, by name, as in x[1]. It is empty if they cannot be listed."""
    goal, witness = refutation.goal, refutation.witness
    if applies(goal):
        with suppress(Stuck):
            sample = Dataset(goal, {name: witness[name] for name in _sizes(goal) if name in witness})
            values = {each: tidied(with_functions(each, refutation.functions, {})) for each in sample.used}
            counts = _counts(goal)
            if all(value == sample.written_out(each) for each, value in values.items() if each.value in counts):
                return {str(each): value for each, value in values.items()}
    return {}
