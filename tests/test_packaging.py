import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

import pointnull_sym
from pointnull_sym.cli import COMMANDS, main

ROOT = Path(__file__).parent.parent


def test_the_packages_claim_one_top_level_name():
    roots = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"]
    assert {name.partition(".")[0] for name in roots} == {"pointnull_sym"}


@pytest.mark.parametrize("name", pointnull_sym.__all__)
def test_each_public_name_is_there_and_documented(name):
    assert getattr(pointnull_sym, name).__doc__


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(command):
    result = CliRunner().invoke(main, [command, "--help"])
    assert result.exit_code == 0
    assert f"pointnull {command}" in result.output.partition("Example")[2]
