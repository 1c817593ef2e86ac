"""What holds for the options of every command."""

import click
import pytest
from click.testing import CliRunner

from pointnull_sym import InputError, table
from pointnull_sym.cli import COMMANDS, main
from pointnull_sym.errors import with_options

SINGLE = [
    (name, option.opts[0])
    for name in COMMANDS
    for option in main.get_command(None, name).params
    if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
]


def run(*args):
    return CliRunner().invoke(main, args, catch_exceptions=False)


@pytest.mark.parametrize(("command", "option"), SINGLE)
def test_an_option_given_twice_is_refused(command, option):
    result = run(command, option, "1", f"{option}=2")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"{option} is given twice" in result.stderr


@pytest.mark.parametrize(
    "args",
    [
        "eval x --at x=1 --at x=2",
        r"eval \sigma_0 --latex --at \sigma_0=1 --at \sigma_{0}=2",
        "table x --over x=1 --over x=2",
        "table x --over x=1 --at x=2",
    ],
)
def test_a_name_given_twice_is_refused(args):
    result = run(*args.split())
    assert result.exit_code == 2 and "twice" in result.stderr


def test_an_error_names_the_argument_to_python_and_the_option_to_the_shell():
    with pytest.raises(InputError, match="in `over`"):
        table("x", {})
    assert "in --over" in run("table", "x").stderr
    assert with_options("`at` or `rows`", {"at": "--at"}) == "--at or `rows`"
