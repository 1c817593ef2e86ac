"""`Derivation`: what a derivation file is written with."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.proof.chains import Claim, Place, caller, read_hints, read_values
from pointnull_sym.proof.scope import PROPERTIES, Scope, several, signature
from pointnull_sym.proof.verdicts import listed
from pointnull_sym.render.blocks import Block, Chain, Heading, Inline, Link, Plot, Text, prose

if TYPE_CHECKING:
    from pointnull_sym.audit.results import Audit


class PrintedTable(NamedTuple):
    id: str
    place: Place
    arguments: dict[str, Any]  # for tables.printed.check_table
    misprints: Mapping[str, str]  # the status that is recorded for each printed cell that is not a correct rounding


class Value(NamedTuple):
    id: str
    place: Place
    title: list[Inline]
    written: Formula
    term: Formula


class Figure(NamedTuple):
    draw: Callable[[], Plot]


Item = Claim | PrintedTable | Value | Figure | Block


class Derivation:
    """A paper's mathematics, in the order in which it is to be read.

    In titles, reasons and text, a formula stands between backticks. `prefix` goes before each id.
    """

    def __init__(self, title: str, *, authors: str = "", prefix: str = "", note: str = "") -> None:
        self.title, self.authors, self.prefix, self.note = title, authors, prefix, note
        self.items: list[Item] = []
        self.scope = Scope()
        self._root = self

    def section(self, title: str, text: str = "") -> Derivation:
        """A part that starts with what is declared so far. What it declares itself stays inside it."""
        part = Derivation(title, prefix=self.prefix)
        part.items, part.scope, part._root = self.items, self.scope, self._root
        self.items.append(Heading(title, 2))
        if text:
            part.text(text)
        return part

    def text(self, text: str) -> None:
        """A paragraph for the report."""
        self.items.append(Text(self._prose(text)))

    def assume(self, *conditions: Any) -> None:
        """Standing assumptions, for all later claims."""
        with caller():
            statements = [self.scope.statement(each) for each in conditions]
            self.scope = self.scope.assuming(statements)
        self.items.append(Text(["Assume that ", *listed(statements), "."]))

    def function(self, name: str, *properties: str, text: str = "") -> None:
        """An arbitrary function on the real line, such as a density, with properties such as "continuous"."""
        with caller():
            if strangers := [each for each in properties if each not in PROPERTIES]:
                raise InputError(f"{strangers[0]!r} is not among the properties {', '.join(PROPERTIES)}")
            scope = self.scope.with_function(name)
            self.scope = scope.assuming([scope.statement(PROPERTIES[each].format(f=name)) for each in properties])
        kinds = listed([[each] for each in properties]) if properties else ["any"]
        self.items.append(
            Text(
                [
                    "Let ",
                    sym(name),
                    " be ",
                    *([*self._prose(text), ", "] * bool(text)),
                    *kinds,
                    " function." * (not properties) or ".",
                ]
            )
        )

    def define(self, head: str, body: Any, text: str = "") -> None:
        """An abbreviation, such as "B" or "M(k)". It is shown by name and checked in full."""
        with caller():
            written = self.scope.term(body)
            self.scope = self.scope.with_definition(head, written)
        name, parameters = signature(head)
        left = Formula("call", tuple(map(sym, parameters)), name) if parameters else sym(name)
        self.items += [Text(self._prose(text))] * bool(text)
        self.items.append(Chain(left, [Link("==", written)]))

    def derive(self, method: Callable[..., Any], *formulas: Any, positive: str = "", unfold: bool = True) -> Formula:
        """What SymPy makes of some formulas, as in `derive(sympy.diff, "P(k)", "k")`: a proposal for a step to check.

        `positive` names the symbols that SymPy may take to be so. Unless `unfold`, defined names stay as they are.
        """
        from pointnull_sym.formula.bridge import from_sympy, to_sympy

        with caller():
            names = positive.replace(",", " ").split()
            written = [read(each, functions=self.scope.arities) for each in formulas]
            answer = method(*(to_sympy(self.scope.expanded(each) if unfold else each, names) for each in written))
            if isinstance(answer, list):  # of solutions
                if len(answer) != 1:
                    raise InputError(f"SymPy gave {len(answer)} answers, where one is needed")
                answer = answer[0]
            return from_sympy(self.scope.folded(answer, names))

    def claim(self, id: str, title: str, statement: Any = None, *, given: Any = (), **hints: Any) -> Claim:
        """A result to be proved. Without a statement, it is what its chain of steps shows.

        The hints are `using` (earlier results), `cases` (conditions) and `substitute` (a change of variable).
        """
        with caller() as place:
            return self._added(id, title, place, statement, given, hints=read_hints(self.scope, **hints))

    def erratum(
        self,
        id: str,
        title: str,
        printed: Any,
        *,
        correction: Claim,
        given: Any = (),
        witness: Mapping[str, Any] | None = None,
    ) -> Claim:
        """A printed statement that must be refuted, with the claim that corrects it. A witness may be suggested."""
        with caller() as place:
            if not isinstance(correction, Claim) or correction.kind != "claim":
                raise InputError("`correction` must be an earlier claim")
            suggestion = None if witness is None else read_values(self.scope, witness)
            return self._added(
                id, title, place, printed, given, kind="erratum", correction=correction, suggestion=suggestion
            )

    def cite(self, name: str, statement: Any, *, source: str, given: Any = (), introduces: Any = ()) -> Claim:
        """A textbook theorem that is not checked. Whatever uses it is `conditional`.

        `introduces` names new functions of one variable that the theorem says exist.
        """
        with caller() as place:
            for function in several(introduces):
                self.scope = self.scope.with_function(function)
            return self._added(
                name, name, place, statement, given, kind="lemma", source=source, introduces=tuple(several(introduces))
            )

    def table(
        self,
        id: str,
        caption: str,
        formula: Any,
        printed: Any,
        *,
        misprints: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        """A printed table to judge, with the options of `check_table`. `misprints` records its known faults."""
        with caller() as place:
            columns = formula if isinstance(formula, Mapping) else {"": formula}
            terms = {heading: self.scope.expanded(self.scope.term(each)) for heading, each in columns.items()}
            arguments = {
                "formula": terms.get("", terms),
                "against": printed,
                "caption": self._prose(caption),
                **options,
            }
            self.items.append(PrintedTable(self._new_id(id), place, arguments, misprints or {}))

    def value(self, id: str, title: str, formula: Any, at: Mapping[str, Any] | None = None) -> None:
        """A certified number, which the report also offers as a LaTeX macro."""
        with caller() as place:
            written = self.scope.term(formula)
            term = self.scope.expanded(written).subs(read_values(self.scope, at or {})[0])
            if term.symbols:
                raise InputError(f"no value is given for {', '.join(sorted(term.symbols))}")
            self.items.append(Value(self._new_id(id), place, self._prose(title), written, term))

    def figure(self, draw: Callable[[], Plot]) -> None:
        """A plot for the report. `draw` is called only when there is a report to write."""
        self.items.append(Figure(draw))

    def check(self, *, digits: int = 6, timeout: float = 10) -> Audit:
        """Check every claim and table."""
        from pointnull_sym.audit.running import check

        return check(self._root, digits=digits, timeout=timeout)

    def as_test(self, *, timeout: float = 10) -> Callable[[str], None]:
        """A pytest test with one case for each claim and table: write `test_paper = paper.as_test()`."""
        import pytest

        audit = cache(lambda: self.check(timeout=timeout))

        def test(name: str) -> None:
            if (finding := audit().only(name)).exit_code:
                pytest.fail(str(finding), pytrace=False)

        return pytest.mark.parametrize("name", [item.id for item in self.checkable()])(test)

    def checkable(self) -> Iterator[Claim | PrintedTable | Value]:
        for item in self.items:
            if isinstance(item, PrintedTable | Value) or (isinstance(item, Claim) and item.kind != "lemma"):
                yield item

    def _prose(self, text: str) -> list[Inline]:
        return prose(text, self.scope.arities)

    def _new_id(self, id: str) -> str:
        full = f"{self.prefix}.{id}" if self.prefix else id
        if any(item.id == full for item in self.checkable()):
            raise InputError(f"the id {full} is used twice")
        return full

    def _added(self, id: str, title: str, place: Place, statement: Any, given: Any, **more: Any) -> Claim:
        if not isinstance(id, str) or not isinstance(title, str):
            raise InputError("a claim starts with its id and its title, both text")
        stated = None if statement is None else self.scope.statement(statement)
        conditions = [self.scope.statement(each) for each in several(given)]
        claim = Claim(self._new_id(id), title, self.scope, place, conditions, stated, **more)
        self.items.append(claim)
        return claim
