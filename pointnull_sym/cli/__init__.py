"""The `pointnull` command. Each subcommand is a module here, imported only when it runs."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper

import click

from pointnull_sym.errors import InputError, Undecided, Undefined

COMMANDS = ("check", "report", "prove", "eval", "table", "evidence", "credible", "rule")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> None:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            try:
                super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except OSError as error:  # click would exit with 1 here and on Ctrl-C, and that means "refuted"
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or Python's last flush would fail again
            if isinstance(error, BrokenPipeError):
                sys.exit(141)
            click.echo(f"error: {error}", err=True)
            sys.exit(2)
        except (InputError, Undefined) as error:
            click.echo(f"error: {error}", err=True)
            sys.exit(2)
        except KeyboardInterrupt:
            sys.exit(130)
        except Undecided as error:
            click.echo(f"undecided: {error}", err=True)
            sys.exit(3)


@click.group(cls=Commands, epilog='Example: pointnull prove "exp(x) >= 1 + x"')
@click.version_option(package_name="pointnull-sym")
def main() -> None:
    """Check proofs, certify numbers and write LaTeX for Bayesian point-null testing."""
