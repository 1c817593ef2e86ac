"""No file is lost, and no output misleads."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from PIL import Image

from pointnull_sym import Derivation, InputError, check, outputs, report
from pointnull_sym.cli import main
from pointnull_sym.render import terminal
from pointnull_sym.render.blocks import Cell, Number, Table, Text

TABLE = ("table", "1/x", "--over", "x=1:3")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*args):
    return CliRunner().invoke(main, args, catch_exceptions=False)


def paper(title="Numbers", **values):
    made = Derivation(title)
    for name, formula in values.items():
        made.value(name, "It is", formula)
    return made


def commands(source):
    return dict(re.findall(r"newcommand\{\\(\w+)\}\{.*?([\d.]+)", source))


@pytest.mark.parametrize("option", ["--tex a.tex", "--tex a.py", "--plot a.png", "--plot a.pdf", "--plot a.svg"])
def test_only_an_unchanged_output_is_replaced_and_it_keeps_its_mode(option):
    command, file = (*TABLE, *option.split()), Path(option.split()[1])
    file.write_text("Mine.\n")
    assert (run(*command).exit_code, file.read_text()) == (2, "Mine.\n")
    file.write_text("")
    assert run(*command).exit_code == 0
    first = file.read_bytes()
    file.chmod(0o640)
    mode = file.stat().st_mode
    assert run(*command, "--over", "y=1,2").exit_code == 0
    assert file.read_bytes() != first and file.stat().st_mode == mode
    for edited in (first + b"My own words.\n", first[:40] + b"!" + first[40:]):
        file.write_bytes(edited)
        assert (run(*command).exit_code, file.read_bytes()) == (2, edited)
    assert os.listdir() == [file.name]


def test_sealed_images_are_still_valid():
    for name in ("a.png", "a.svg", "a.pdf"):
        run(*TABLE, "--plot", name)
    with Image.open("a.png") as image:
        image.verify()
    assert ElementTree.parse("a.svg").getroot().tag.endswith("svg")
    content = Path("a.pdf").read_bytes()
    assert content[int(re.search(rb"startxref\s+(\d+)\s+%%EOF\s*$", content)[1]) :].startswith(b"xref")


def test_a_certificate_and_a_fragment_with_other_line_ends_are_ours():
    certificate = b'{\n "format": "pointnull certificate", "version": 1}'
    outputs.write("proof.json", certificate)
    assert Path("proof.json").read_bytes() == certificate and outputs.is_ours(Path("proof.json"))
    outputs.write("a.tex", b"one\ntwo\n")
    Path("a.tex").write_bytes(Path("a.tex").read_bytes().replace(b"\n", b"\r\n"))
    assert outputs.is_ours(Path("a.tex"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--tex f.pdf --plot f.pdf", "both name"),
        ("--plot ./f.pdf --tex f.pdf", "both name"),
        ("--plot f.pdf --tex absent/f.tex", "no folder absent"),
        ("--tex f.tex --plot absent/f.pdf", "no folder absent"),
        ("--tex .", "not an ordinary file"),
    ],
)
def test_a_bad_place_is_refused_before_any_work(options, message):
    result = run(*TABLE, *options.split())
    assert (result.exit_code, result.stdout, os.listdir()) == (2, "", []) and message in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX shell")
@pytest.mark.parametrize(("ending", "message"), [(">&-", "is closed"), ("--tex a.tex > a.tex", "standard output goes")])
def test_standard_output_that_would_be_lost(ending, message):
    command = f"'{Path(sys.executable).with_name('pointnull')}' eval pi {ending}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.parametrize("name", ["report.tex", "values.tex"])
def test_a_report_spares_the_users_files_and_is_never_half_written(name):
    Path(name).write_text("Mine.")
    with pytest.raises(InputError, match="did not write"):
        report(paper(p="1/2"), out=".")
    assert os.listdir() == [name] and Path(name).read_text() == "Mine."


def test_a_macro_never_passes_to_another_value():
    meant = commands(check(paper(p="0.05", P="0.35")).macros())
    assert len(meant) == 2 and "pnP" not in meant
    assert commands(check(paper(P="0.35", p="0.05")).macros()) == meant
    assert commands(check(paper(p="1/0", P="0.35")).macros()).items() < meant.items()
    both = check(paper("One", p="0.05"), paper("Two", p="0.35"))
    assert commands(both.macros()) == {"pnOneP": "0.0500000", "pnTwoP": "0.350000"}
    with pytest.raises(InputError, match="two values called p"):
        check(paper(p="0.05"), paper(p="0.35")).macros()


def test_stale_values_go_but_a_users_stay():
    report(paper(p="0.05"), out=".")
    report(paper(p="1/0"), out=".")
    assert os.listdir() == ["report.tex"]
    Path("values.tex").write_text("Mine.")
    report(paper(p="1/0"), out=".")
    assert Path("values.tex").read_text() == "Mine."


def test_a_report_with_an_error_does_not_read_as_a_success():
    Path("paper.tex").write_text("% check\n\\[ x + \\unknown = 1 \\]\n% check\n\\[ 1<2 \\]\n")
    result = run("report", "paper.tex", "--out", "out")
    assert result.exit_code == 2
    assert all(words in result.stdout for words in ("paper.tex:2: error", "1 error", "incomplete"))
    assert "incomplete" in Path("out/report.tex").read_text()


@pytest.mark.parametrize("digits", [5, 20, 45, 200])
@pytest.mark.parametrize("columns", [2, 4, 15])
def test_a_number_is_never_split_in_a_terminal(digits, columns, monkeypatch):
    screen = io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.setattr(sys, "stdout", screen)
    monkeypatch.setenv("COLUMNS", "80")
    numbers = [f"-{column}.{'3' * digits}e-19" for column in range(columns)]
    row = [Cell(["a long description of what the row holds"]), *(Cell([Number(each)]) for each in numbers[1:])]
    terminal.show([Text(["some words " * 6, Number(numbers[0])], "Value:"), Table([Cell(["h"])] * columns, [row])])
    shown = re.sub(r"\x1b\[[\d;]*m", "", screen.getvalue())
    assert set(numbers) <= set(shown.split())
    assert digits > 45 or max(map(len, shown.splitlines())) <= 80
