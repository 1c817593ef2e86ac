"""The `pointnull` command. Each subcommand is a module here, imported only when it runs."""

import atexit
import gc
import os
import sys
import warnings
from collections import Counter
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

# A command is short-lived, and the cycle collector would spend a fifth of a small one on what the imports make.
gc.set_threshold(50_000)

import click  # noqa: E402

from pointnull_sym.errors import InputError, Undecided, Undefined, UnusedName, with_options  # noqa: E402

COMMANDS = ("check", "report", "prove", "derive", "verify", "eval", "table", "evidence", "credible", "rule")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            options = [each.opts[0] for each in command.params if isinstance(each, click.Option)]
            ctx.meta["options"] = {option.lstrip("-").replace("-", "_"): option for option in options}
            _refuse_repeats(command, click.Context(command, ctx, name, **command.context_settings), rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> None:
        def say(word: str, message: object) -> None:
            click.echo(f"{word}: {with_options(str(message), ctx.meta.get('options', {}))}", err=True)

        def fail(word: str, error: object, code: int) -> NoReturn:
            say(word, error)
            sys.exit(code)

        if sys.stderr is None:  # it is closed, and `print` would send warnings to standard output instead
            sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        if sys.stdout is None:
            fail("error", "standard output is closed, so the result could not be shown", 2)
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            try:
                with warnings.catch_warnings(action="always", category=UnusedName):
                    warnings.showwarning = lambda message, *_, **__: say("warning", message)
                    super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except OSError as error:  # click would exit with 1 here and on Ctrl-C, and that means "refuted"
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python's last flush would fail again
            if isinstance(error, BrokenPipeError):
                sys.exit(141)
            fail("error", error, 2)
        except (InputError, Undefined) as error:
            fail("error", error, 2)
        except KeyboardInterrupt:
            sys.exit(130)
        except Undecided as error:
            fail("undecided", error, 3)
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception:  # Python would exit with 1
            sys.excepthook(*sys.exc_info())
            fail("undecided", "pointnull itself failed, as shown above", 3)


def _refuse_repeats(command: click.Command, ctx: click.Context, args: list[str]) -> None:
    """Of an option that takes one value, click would keep the last and drop the others."""
    _, _, given = command.make_parser(ctx).parse_args(list(args))
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            advice = ", with commas between its values" if (option.metavar or "").endswith(",...") else ""
            raise InputError(
                f"{option.opts[0]} is given {'twice' if count == 2 else f'{count} times'}; give it once{advice}"
            )


@click.group(cls=Commands, epilog='Example: pointnull prove "exp(x) >= 1 + x"')
@click.version_option(package_name="pointnull-sym")
def main() -> None:
    """Check proofs, certify numbers and write LaTeX for Bayesian point-null testing."""


def run() -> None:
    """The installed command. After the exit handlers it leaves at once, since to unload every module is slow."""
    status: int | None = None

    @atexit.register  # the first to be registered runs last
    def leave() -> None:
        if status is not None:
            os._exit(status)

    try:
        main()
    except SystemExit as end:
        with suppress(OSError):  # Python's own exit will report it
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            status = end.code if isinstance(end.code, int) else None
        raise
