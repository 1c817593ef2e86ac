"""What the commands share: their options, and how a result is shown."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from time import monotonic
from typing import Any, NoReturn

import click

from pointnull_sym.errors import InputError, with_options
from pointnull_sym.render.results import Result

# A formula may begin with a minus sign, which must not be taken for an option.
FORMULA_SETTINGS = {"ignore_unknown_options": True}

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON alone.")
digits_option = click.option("--digits", type=int, default=6, show_default=True, help="Significant digits.")
decimals_option = click.option("--decimals", type=int, help="Decimal places, instead of significant digits.")
second_opinion_option = click.option("--second-opinion", is_flag=True, help="Recompute with mpmath, and compare.")
timeout_option = click.option(
    "--timeout", type=float, default=10, show_default=True, metavar="SECONDS", help="Limit for each claim or value."
)
latex_option = click.option("--latex", is_flag=True, help="Read every formula as LaTeX.")
given_option = click.option("--given", multiple=True, metavar="CONDITION", help="An assumption. May be repeated.")


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Several options as one decorator."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


def output_option(name: str, help: str, check: Callable[[str], object] | None = None) -> Callable[[Any], Any]:
    """An option that names a file to write. A name that will not do is refused before any work is done."""

    def claim(ctx: click.Context, _: click.Parameter, path: str | None) -> str | None:
        if path is None or ctx.resilient_parsing:
            return path
        from pointnull_sym.outputs import check_output, same_file

        claimed = ctx.meta.setdefault("outputs", {})
        for option, other in claimed.items():
            if same_file(path, other):
                raise InputError(f"{option} and {name} both name {path}; give each a file of its own")
        claimed[name] = path
        if check:
            check(path)
        check_output(path)
        with suppress(OSError):  # there may be no such file yet, or no descriptor
            if os.path.samestat(os.stat(path), os.fstat(sys.stdout.fileno())):
                raise InputError(f"{name} names {path}, which is also where standard output goes")
        return path

    return click.option(name, type=click.Path(), callback=claim, metavar="FILE", help=help)


certificate_option = output_option("--certificate", "Also save the proofs, for `pointnull verify` to replay.")
tex_option = output_option("--tex", "Also write the result as a LaTeX fragment.")


def worded(error: Exception) -> str:
    """An error's message, with options in place of Python's arguments."""
    return with_options(str(error), click.get_current_context().meta.get("options", {}))


def assignments(_: click.Context, option: click.Parameter, texts: Iterable[str]) -> dict[str, str]:
    """A repeated NAME=VALUE option, as a dict of texts."""
    pairs: dict[str, str] = {}
    for text in texts:
        name, _sign, value = map(str.strip, text.partition("="))
        if not (name and value):
            raise InputError(f"{option.opts[0]} takes {option.metavar}, not {text[:80]!r}")
        if name in pairs:
            raise InputError(f"{option.opts[0]} gives {name[:80]} twice")
        pairs[name] = value
    return pairs


at_option = click.option(
    "--at", multiple=True, metavar="NAME=VALUE", callback=assignments, help="A symbol's value. May be repeated."
)


def show(result: Result, as_json: bool = False, tex: str | None = None) -> NoReturn:
    """Print the result, save its LaTeX fragment if asked, and end with its exit code."""
    try:
        if tex:
            save(tex, result.latex())
    finally:  # a full disk must not cost the result as well
        if as_json:
            print_json(result.json())
        else:
            from pointnull_sym.render import terminal

            terminal.show(result.blocks())
    sys.exit(result.exit_code)


def print_json(content: object) -> None:
    import json

    print(json.dumps(content))


def save(path: str, text: str) -> None:
    """Write a LaTeX fragment."""
    from pointnull_sym.outputs import write

    write(path, text.encode())


@contextmanager
def progress(total: int | Callable[[], int] | None, label: str) -> Iterator[Callable[[int], None]]:
    """Gives a function that counts finished items. A bar appears on stderr after half a second, on a terminal only.

    A total that grows is given as a function. Lines printed meanwhile to the same terminal go above the bar.
    """
    start, done, bar = monotonic(), 0, None

    def advance(count: int = 1) -> None:
        nonlocal done, bar
        done += count
        if bar is None and monotonic() - start > 0.5 and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            # No refresh thread: workers are forked while the bar is up.
            bar = Progress(
                *Progress.get_default_columns(),
                MofNCompleteColumn(),
                console=Console(stderr=True, soft_wrap=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=sys.stdout.isatty(),
            )
            bar.add_task(label, total=None)
            bar.start()
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total() if callable(total) else total, refresh=True)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.stop()
