"""The --plot option. Its file name is checked before any work is done."""

from collections.abc import Callable

import click

from pointnull_sym.render.blocks import Plot


def _checked(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    if path:
        from pointnull_sym.render.plot import image_format

        image_format(path)
    return path


option = click.option(
    "--plot",
    type=click.Path(dir_okay=False),
    callback=_checked,
    metavar="FILE",
    help="Also save a plot (.pdf, .png, .svg).",
)


def save(draw: Callable[[], Plot], path: str | None) -> None:
    if path:
        from pointnull_sym.render import plot

        plot.save(draw(), path)
