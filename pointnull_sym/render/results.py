"""What the public functions return: each result gets every form of output from its display blocks."""

from typing import Any

from pointnull_sym.errors import InputError
from pointnull_sym.render.blocks import Block, Number, Plot, prose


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

    def styled(
        self, x_scale: str | None = None, y_scale: str | None = None, x_label: str = "", y_label: str = ""
    ) -> "Drawing":
        """With other scales, "linear" or "log", or other labels, in which a formula goes between backticks."""
        for axis, (name, scale) in enumerate((("x_scale", x_scale), ("y_scale", y_scale))):
            if scale not in (None, "linear", "log"):
                raise InputError(f"`{name}` must be linear or log, not {scale!r}")
            values = [point[axis] for each in self.curves if each.style in ("line", "dashed") for point in each.points]
            if scale == "log" and not any(value > 0 for value in values):
                raise InputError(f"`{name}`: a logarithmic axis needs positive values")
        return self._replace(
            x_scale=x_scale or self.x_scale,
            y_scale=y_scale or self.y_scale,
            x_label=prose(x_label) or self.x_label,
            y_label=prose(y_label) or self.y_label,
        )

    def _repr_markdown_(self) -> str:
        from pointnull_sym.render.markdown import markdown

        return markdown([self])

    def __repr__(self) -> str:
        return f"<plot of {len(self.curves)} curves>"
