"""The --plot option, and those that style the plot. Its file name is checked before any work is done."""

from collections.abc import Callable
from typing import Any

import click

from pointnull_sym.cli.common import output_option, together
from pointnull_sym.render.results import Drawing


def _check_format(path: str) -> None:
    from pointnull_sym.render.plot import image_format

    image_format(path)


def _note(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        ctx.meta.setdefault("plot", {})[option.name] = value


def _setting(name: str, help: str, **kind: Any) -> Callable[[Any], Any]:
    return click.option(name, callback=_note, expose_value=False, help=help, **kind)


_SCALES = click.Choice(["linear", "log"])
option = together(
    output_option("--plot", "Also save a plot (.pdf, .png, .svg).", _check_format),
    _setting("--x-scale", "The plot's horizontal scale. By default it suits the values.", type=_SCALES),
    _setting("--y-scale", "Its vertical scale.", type=_SCALES),
    _setting("--x-label", "Its horizontal label. A formula goes between backticks.", metavar="TEXT"),
    _setting("--y-label", "Its vertical label.", metavar="TEXT"),
)


def save(draw: Callable[[], Drawing], path: str | None) -> None:
    if path:
        from pointnull_sym.render import plot

        plot.save(draw().styled(**click.get_current_context().meta.get("plot", {})), path)
