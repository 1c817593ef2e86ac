"""What the public functions return: each result gets every form of output from its display blocks."""

from typing import Any

from pointnull_sym.render.blocks import Block, Number, Plot


class Result:
    """What every function returns. It prints as text, and shows itself typeset in a notebook."""

    def blocks(self) -> list[Block]:
        """The result as display blocks, which `Derivation.show` takes."""
        raise NotImplementedError

    def json(self) -> dict[str, Any]:
        """What the command prints with --json."""
        raise NotImplementedError

    def values(self) -> dict[str, Number]:
        """Named numbers, which become LaTeX macros."""
        return {}

    @property
    def exit_code(self) -> int:
        """0 for success, 1 for a refutation, 2 for bad input and 3 for something undecided."""
        return 0

    def headline(self) -> str:
        """The gist on one line, for `repr`."""
        named = ", ".join(f"{name}={number.digits}" for name, number in self.values().items())
        return named or str(self).partition("\n")[0]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.headline()}>"

    def __str__(self) -> str:
        from pointnull_sym.render.terminal import plain_text

        return plain_text(self.blocks())

    def latex(self) -> str:
        """A fragment to \\input. Its first line names the packages that it needs."""
        from pointnull_sym.render.latex import fragment

        return fragment(self.blocks())

    def macros(self, prefix: str = "pn") -> str:
        """The named values as \\newcommand lines, so that a manuscript's numbers cannot drift from their source."""
        from pointnull_sym.render.latex import macros

        return macros(self.values(), prefix)

    def _repr_markdown_(self) -> str:
        from pointnull_sym.render.markdown import markdown

        return markdown(self.blocks())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Drawing(Plot):
    """A plot that shows itself in a notebook. `pointnull_sym.render.plot.save(drawing, path)` writes it to a file."""

    def _repr_markdown_(self) -> str:
        from pointnull_sym.render.markdown import markdown

        return markdown([self])

    def __repr__(self) -> str:
        return f"<plot of {len(self.curves)} curves>"
