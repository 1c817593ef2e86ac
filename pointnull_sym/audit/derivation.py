"""`Derivation`: what a derivation file is written with."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pointnull_sym.audit.items import Figure, Item, NamedValue, Paper, PrintedTable, collectors
from pointnull_sym.errors import InputError
from pointnull_sym.formula.declarations import restricted
from pointnull_sym.formula.inputs import check_closed
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.substitution import with_functions
from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.kernel.proofs import Functions, Witness
from pointnull_sym.language import term_to_core
from pointnull_sym.proof.chains import Claim, Place, caller, read_hints, read_values
from pointnull_sym.proof.scope import PROPERTIES, FileScope, declared, several
from pointnull_sym.proof.verdicts import listed
from pointnull_sym.render.blocks import Block, Calculation, CalculationStep, Heading, Inline, Plot, Text, prose

if TYPE_CHECKING:
    from pointnull_sym.audit.results import Audit


class Derivation(Paper):
    """A paper's mathematics, in the order in which it is to be read.

    In titles, reasons and text, a formula stands between backticks. `prefix` goes before each id.

    >>> paper = Derivation("Squares")
    >>> square = paper.claim("square", "A square is not negative.", "x**2 >= 0")
    >>> paper.check()
    <Audit Squares: 1 claim: 1 proved.>
    """

    root: Derivation

    def __init__(
        self,
        title: str,
        *,
        authors: str = "",
        prefix: str = "",
        note: str = "",
        abstract: str = "",
        references: Sequence[str] = (),
    ) -> None:
        with caller() as self.place:
            _check_text(title=title, authors=authors, prefix=prefix, note=note, abstract=abstract)
        self.title, self.authors, self.prefix, self.note = title, authors, prefix, note
        self.abstract, self.references = abstract, tuple(map(str, several(references)))
        self.items: list[Item] = []
        self.scope = FileScope()
        self._example: tuple[Witness, Functions] = {}, {}
        self.root = self._last_writer = self
        self._ids: list[str] = []
        self._parent: tuple[Derivation, FileScope] | None = None  # with what it had declared when this part was made
        for collector in collectors:
            collector.append(self)

    def section(self, title: str, text: str = "") -> Derivation:
        """A part that starts with what is declared so far. What it declares itself stays inside it."""
        with caller():
            _check_text(title=title)
            part = Derivation(title, prefix=self.prefix)
            part.items, part.scope, part.root, part._parent = self.items, self.scope, self.root, (self, self.scope)
            self.root._last_writer, part._example = part, self._example
            part._write(Heading(title, 2))
            if text:
                part._write(Text(self._prose(text)))
            if self is not self.root and self.scope.given != self.root.scope.given:
                part._write(Text([f"The assumptions of “{self.title}” still hold."]))
        return part

    def text(self, text: str) -> None:
        """A paragraph for the report."""
        with caller():
            self._write(Text(self._prose(text)))

    def show(self, *blocks: Block) -> None:
        """Display blocks for the report, such as another result's `blocks()`. They are not checked."""
        with caller():
            for block in blocks:
                if not isinstance(block, Block):
                    raise InputError("`show` takes display blocks, as in show(*result.blocks())")
                self._write(block)

    def assume(self, *conditions: Any, example: Mapping[str, Any] | None = None) -> None:
        """Standing assumptions, for all later claims. `example` suggests values and functions that meet them."""
        with caller():
            self._suggest(example)
            sources = [each for group in conditions for each in several(group)]
            statements = [*declared(sources), *map(self.scope.statement, sources)]
            if not statements:
                raise InputError("`assume` needs a condition")
            self._write(Text(["Assume that ", *listed(statements), "."]))
            self.scope = self.scope.assuming(statements)

    def function(self, name: str, *properties: str, text: str = "") -> None:
        """An arbitrary function on the real line, such as a density, with properties such as "continuous"."""
        with caller():
            if strangers := [each for each in properties if each not in PROPERTIES]:
                raise InputError(f"{strangers[0]!r} is not among the properties {', '.join(PROPERTIES)}")
            scope = self.scope.with_function(name)
            role = [*self._prose(text), ", "] if text else []
            kinds = listed([[each] for each in properties]) if properties else ["any function"]
            self._write(Text(["Let ", sym(name), " be ", *role, *kinds, "."]))
            self.scope = scope.assuming([scope.statement(PROPERTIES[each].format(f=name)) for each in properties])

    def define(self, head: str, body: Any, text: str = "") -> None:
        """An abbreviation, such as "B" or "M(k)". It is shown by name and checked in full."""
        with caller():
            definition = self.scope.definition(head, body)
            assert definition.body is not None
            if text:
                self._write(Text(self._prose(text)))
            self._write(Calculation(definition.head, [CalculationStep("==", definition.body)]))
            if definition.conditions:
                self._write(Text(["Here ", *listed(list(definition.conditions)), "."]))
            self.scope = self.scope.defining(definition)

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

    def claim(
        self,
        id: str,
        title: str,
        statement: Any = None,
        *,
        given: Any = (),
        example: Mapping[str, Any] | None = None,
        **hints: Any,
    ) -> Claim:
        """A result to be proved. Without a statement, it is what its chain of steps shows.

        The hints are `using` (earlier results), `cases` (conditions) and `substitute` (a change of variable).
        `example` suggests values and functions that meet its assumptions, and later claims start from it too.
        """
        with caller() as place:
            self._suggest(example)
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
                self.scope = self.scope.with_function(function, cited=True)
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
        """A printed table to judge, with the options of `check_table`. `misprints` records its known faults.

        `printed` is the table's text, or a file beside the derivation file.
        """
        with caller() as place:
            if "\n" not in str(printed):
                printed = Path(place.file).parent / printed
            columns = formula if isinstance(formula, Mapping) else {"": formula}
            inputs = frozenset(map(str, (options.get("rows", ""), options.get("columns", ""), *options.get("at", ()))))
            terms = {heading: self._quantity(each, inputs) for heading, each in columns.items()}
            arguments = {
                "formula": terms.get("", terms),
                "against": printed,
                "caption": self._prose(caption),
                **options,
            }
            self._write(PrintedTable(self._new_id(id), place, arguments, misprints or {}))

    def value(self, id: str, title: str, formula: Any, at: Mapping[str, Any] | None = None) -> None:
        """A certified number, which the report also offers as a LaTeX macro."""
        with caller() as place:
            written, (numbers, functions) = self.scope.term(formula), read_values(self.scope, at or {})
            for name in filter(self.scope.defines, functions):
                raise InputError(f"{name} is defined, so `at` cannot give it another formula")
            general = self._quantity(formula, frozenset(numbers))
            term = term_to_core(with_functions(general, functions, {}).subs(numbers))
            if lacking := term.symbols | {part.value for part in term.walk() if part.op == "call"}:
                raise InputError(f"no value is given for {', '.join(sorted(lacking))}")
            check_closed(with_functions(general, functions, {}), numbers)
            used = with_functions(general, functions, {}).symbols
            fixed = [Formula("==", (sym(name), value)) for name, value in numbers.items() if name in used]
            for name, (parameters, body) in functions.items():
                fixed.append(Formula("==", (Formula("call", tuple(map(sym, parameters)), name), body)))
            self._write(NamedValue(self._new_id(id), place, self._prose(title), written, term, fixed))

    def figure(self, draw: Callable[[], Plot]) -> None:
        """A plot for the report. `draw` is called only when there is a report to write."""
        with caller() as place:
            self._write(Figure("figure", place, draw))

    def check(self, *, digits: int = 6, timeout: float | None = 10) -> Audit:
        """Check every claim and table."""
        from pointnull_sym.audit.running import check

        return check(self.root, digits=digits, timeout=timeout)

    def as_test(self, *, timeout: float | None = 10) -> Callable[[str], None]:
        """A pytest test with one case for each claim and table: write `test_paper = paper.as_test()`."""
        audit = cache(lambda: self.check(timeout=timeout))

        def test(name: str) -> None:
            if (finding := audit().only(name)).exit_code:
                sys.modules["pytest"].fail(str(finding), pytrace=False)

        if "pytest" not in sys.modules:  # `pointnull check` runs the same file, and pytest need not be installed
            return test
        # The list of ids itself, and no copy: claims may still follow this line.
        return sys.modules["pytest"].mark.parametrize("name", self.root._ids)(test)  # type: ignore[no-any-return]

    def _prose(self, text: str) -> list[Inline]:
        _check_text(text=text)
        return prose(text, self.scope.arities)

    def _quantity(self, source: Any, inputs: frozenset[str]) -> Formula:
        """Undefined at inputs that its SymPy symbols exclude, since SymPy may have simplified it by that."""
        term, conditions = self.scope.expand(self.scope.term(source), inputs)
        return term_to_core(restricted(term, [*map(self.scope.expanded, declared([source])), *conditions]))

    def _write(self, item: Item) -> None:
        """The report is read from the top, so it must show the assumptions under which each item was checked."""
        part = self
        while part._parent:
            parent, inherited = part._parent
            if parent.scope is not inherited:
                raise InputError(
                    f"“{parent.title}” has declared more since its section “{part.title}” was made, "
                    "and the section would miss that; declare it before the section"
                )
            part = parent
        last, self.root._last_writer = self.root._last_writer, self
        if last.scope.given != self.scope.given:
            standing = f"Only the assumptions of “{self.title}” hold" if self.scope.given else "Nothing is assumed"
            self.items.append(Text([f"{standing} from here on."]))
        self.items.append(item)

    def _new_id(self, id: str) -> str:
        _check_text(id=id)
        full = f"{self.prefix}.{id}" if self.prefix else id
        if full in self.root._ids:
            raise InputError(f"the id {full} is used twice")
        self.root._ids.append(full)
        return full

    def _suggest(self, example: Mapping[str, Any] | None) -> None:
        if example is not None:
            (values, functions), (earlier_values, earlier_functions) = read_values(self.scope, example), self._example
            for name in filter(self.scope.defines, [*values, *functions]):
                raise InputError(f"{name} is defined, so an example gives values to the symbols in it")
            self._example = {**earlier_values, **values}, {**earlier_functions, **functions}

    def _added(self, id: str, title: str, place: Place, statement: Any, given: Any, **more: Any) -> Claim:
        _check_text(title=title)
        stated = None if statement is None else self.scope.statement(statement)
        conditions = list(map(self.scope.statement, several(given)))
        name = id if more.get("kind") == "lemma" else self._new_id(id)
        claim = Claim(
            name, title, self.scope, place, conditions, stated, lambda: self.scope, example=self._example, **more
        )
        claim.assume_declared(*several(given), statement)
        self._write(claim)
        return claim


def _check_text(**texts: Any) -> None:
    for name, text in texts.items():
        if not isinstance(text, str):
            raise InputError(f"the {name} must be text, not {text!r}")
