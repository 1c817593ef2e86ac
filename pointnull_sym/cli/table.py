"""pointnull table"""

import sys
from collections import Counter
from typing import Any, NoReturn

import click

from pointnull_sym.cli import common, plots, sweeps
from pointnull_sym.errors import InputError
from pointnull_sym.tables.display import plot_axis
from pointnull_sym.tables.grid import Grid, csv_header, csv_lines, exit_code, json_cells, status

EXAMPLES = """\b
Examples:
  pointnull table "Phi(t + eps) - Phi(t)" --over eps=0.1:0.5:0.1 --over t=1.645,1.96
  pointnull table "Phi(t + eps) - Phi(t)" --against printed.csv --rows eps --columns t"""


@click.command(context_settings=common.FORMULA_SETTINGS, epilog=EXAMPLES)
@click.argument("formula")
@sweeps.over_option
@common.at_option
@common.digits_option
@common.decimals_option
@sweeps.format_option
@plots.option
@sweeps.against_options
@click.option("--column", multiple=True, metavar="HEADING", help="A printed column to judge. May be repeated.")
@click.option("--rounded", multiple=True, metavar="NAME", help="An input that was itself rounded for printing.")
@common.second_opinion_option
@common.latex_option
@common.timeout_option
@common.json_option
@common.tex_option
def command(form: str, plot: str | None, second_opinion: bool, as_json: bool, tex: str | None, **options: Any) -> None:
    """Tabulate a formula with every digit right, or check a printed table."""
    form = "json" if as_json else form
    printed = {name: options.pop(name) for name in ("against", "rows", "columns", "column", "rounded")}
    computed = {name: options.pop(name) for name in ("over", "decimals")}
    if printed["against"] is not None:
        from pointnull_sym.outputs import spare_inputs
        from pointnull_sym.tables.printed import check_table

        if tex:
            spare_inputs(tex, [printed["against"]])
        if computed["over"] or computed["decimals"] is not None or plot or form == "csv":
            raise InputError("--against cannot be used with --over, --plot, --decimals or --format csv")
        sweeps.show(check_table(**printed, **options, second_opinion=second_opinion), form, tex)
    if any(printed.values()):
        raise InputError("--rows, --columns, --column and --rounded describe a printed table: add --against FILE")
    grid = Grid(**computed, **options)
    if form in ("csv", "json") and not (plot or tex or second_opinion):
        _stream(grid, form)
    if plot:
        plot_axis(grid.axes)  # refuses too many curves before they are computed
    with common.progress(grid.size, "cells") as advance:
        result = grid.computed(second_opinion, advance)
    if result.exit_code != 2:
        plots.save(result.plot, plot)
    if form == "csv":
        if result.exit_code == 2:
            print("error: the formula is undefined in every cell", file=sys.stderr)
        for place, doubt in (result.doubts or {}).items():
            print(f"line {place + 2}: mpmath does not confirm it: {doubt}", file=sys.stderr)
    sweeps.show(result, form, tex)


def _stream(grid: Grid, form: str) -> NoReturn:
    reasons: dict[str, str] = {}  # the first of each status
    counts: Counter[str] = Counter()
    sys.stdout.write(csv_header(grid.names) if form == "csv" else '{"cells": [')
    with common.progress(grid.size, "cells") as advance:
        for place, block in enumerate(grid.blocks()):
            if place and form == "json":
                sys.stdout.write(", ")
            sys.stdout.write(csv_lines(block) if form == "csv" else json_cells(block))
            sys.stdout.flush()
            for fault in block.faults.values():
                counts[status(fault)] += 1
                reasons.setdefault(status(fault), str(fault))
            advance(len(block.values))
    if form == "json":
        print("]}")
    for name, count in counts.items():
        print(f"{count:,} of {grid.size:,} cells {name}; the first: {reasons[name]}", file=sys.stderr)
    sys.exit(exit_code(counts, grid.size))
