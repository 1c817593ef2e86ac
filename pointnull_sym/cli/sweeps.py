"""The options by which `evidence` and `credible` give a table, and the showing of any table."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

import click

from pointnull_sym.cli import common, plots
from pointnull_sym.errors import InputError
from pointnull_sym.render.results import Result

over_option = click.option(
    "--over",
    multiple=True,
    metavar="NAME=VALUES",
    callback=common.assignments,
    help="A list a,b,c, or a range FROM:TO:STEP or FROM:TO:*FACTOR with both ends. May be repeated.",
)
format_option = click.option(
    "--format", "form", type=click.Choice(["text", "csv", "markdown", "latex", "json"]), default="text", help="Output."
)
against_options = common.together(
    click.option("--against", metavar="FILE", help="Check a printed table: CSV, text, Markdown, LaTeX or xlsx."),
    click.option("--rows", metavar="NAME", help="The symbol down the printed table's first column."),
    click.option("--columns", metavar="NAME", help="The symbol along the printed table's header."),
)
observation_options = common.together(
    click.option("--x", multiple=True, metavar="X,...", help="Independent observations of a model. May be repeated."),
    click.option("--data", metavar="FILE", help="Observations: CSV, text, Markdown, LaTeX or xlsx."),
    click.option("--column", metavar="NAME", help="The column of that file, by its heading or number."),
)
size_options = common.together(
    click.option("--n", metavar="N", help="The sample's size."),
    click.option("--n2", metavar="N", help="The second sample's size, in a two-sample t test."),
)
only_option = click.option("--only", multiple=True, metavar="KEY", help="Compute just this quantity. May be repeated.")
options = common.together(only_option, over_option, common.decimals_option, format_option, against_options)


def run(function: Callable[..., Any], arguments: dict[str, Any], form: str, plot: str | None, tex: str | None) -> Any:
    """The result at a single point. A table is shown here, and ends the command."""
    arguments["x"] = ", ".join(arguments["x"]) or None
    arguments["over"] = arguments["over"] or None
    if tex:
        from pointnull_sym.outputs import spare_inputs

        spare_inputs(tex, [arguments[name] for name in ("against", "data") if arguments[name]])
    if arguments["against"] is not None and (plot or form == "csv"):
        raise InputError("--against cannot be used with --plot or --format csv")
    if arguments["against"] is None and arguments["over"] is None:
        if form == "csv":
            raise InputError("--format csv needs a table: add --over")
        return function(**arguments)
    with common.progress(None, "cells") as advance:
        result = function(**arguments, progress=advance)
    if plot:
        plots.save(result.plot, plot)
    return show(result, form, tex)


def show(result: Result, form: str, tex: str | None) -> NoReturn:
    if form in ("text", "json"):
        common.show(result, form == "json", tex)
    if tex:
        common.save(tex, result.latex())
    if form == "csv":
        sys.stdout.write(result.csv())  # type: ignore[attr-defined]
    elif form == "latex":
        print(result.latex().rstrip())
    else:
        from pointnull_sym.render.markdown import markdown

        print(markdown(result.blocks()).rstrip())
    sys.exit(result.exit_code)
