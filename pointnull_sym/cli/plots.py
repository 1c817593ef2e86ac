"""The --plot option. Its file name is checked before any work is done."""

from collections.abc import Callable

from pointnull_sym.cli.common import output_option
from pointnull_sym.render.blocks import Plot


def _check_format(path: str) -> None:
    from pointnull_sym.render.plot import image_format

    image_format(path)


option = output_option("--plot", "Also save a plot (.pdf, .png, .svg).", _check_format)


def save(draw: Callable[[], Plot], path: str | None) -> None:
    if path:
        from pointnull_sym.render import plot

        plot.save(draw(), path)
