"""The examples in the README and the manual give what they show.

A page's pycon blocks are one doctest. In a console block, each `$ pointnull` or `$ pdflatex` line is run, and the lines
below it must appear in its output in order; `...` skips any text. Both run in a copy of examples/.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def blocks(language):
    """Each block with its page, and the number of its opening line."""
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for found in re.finditer(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            yield page, text.count("\n", 0, found.start()) + 1, found[1]


def commands(block):
    for found in re.finditer(r"^\$ ((?:pointnull|pdflatex) (?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        yield found[1], found[2]


def missing(shown, output):
    """The first piece of what is shown that the output lacks. Spacing and line breaks do not count."""
    rest = " ".join(output.split())
    for piece in filter(None, (" ".join(each.split()) for each in re.split(r"\.\.\.|\n", shown))):
        _, found, rest = rest.partition(piece)
        if not found:
            return piece
    return None


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    return shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("docs") / "examples")


@pytest.fixture(scope="module")
def run(examples):
    results = {}

    def once(command):
        if command not in results:
            options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            environment = os.environ | {"PATH": PATH, "PYTHONUTF8": "1"}
            results[command] = subprocess.run(
                command, shell=True, cwd=examples, env=environment, encoding="utf-8", errors="replace", **options
            )
        return results[command]

    return once


CONSOLE = [pytest.param(text, id=f"{page.name}:{line}") for page, line, text in blocks("console") if [*commands(text)]]


@pytest.mark.parametrize("block", CONSOLE)
def test_commands(run, block):
    for command, shown in commands(block):
        program = shlex.split(command)[0]
        if program == "pdflatex" and not shutil.which(program):
            pytest.skip("pdflatex is not installed")
        result = run(command)
        assert "Traceback" not in result.stdout, result.stdout
        assert missing(shown, result.stdout) is None, f"$ {command}\n{result.stdout}"
        # An example may show a refutation, an undecided result or bad input, but not fail in silence.
        assert result.returncode in (0, 1) or shown.strip(" .\n"), f"$ {command}\n{result.stdout}"


@pytest.mark.parametrize("page", dict.fromkeys(page for page, *_ in blocks("pycon")), ids=lambda page: page.name)
def test_python(page, examples, monkeypatch):
    monkeypatch.chdir(examples)
    text = ""
    for _, line, block in (each for each in blocks("pycon") if each[0] == page):
        text += "\n" * (line - text.count("\n")) + block  # so that a failure names the page's own line
    test, report = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0), []
    doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(
        test, out=report.append
    )
    assert not report, "".join(report)


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([\w./-]+\.\w+)[)#]", page.read_text("utf-8"))]
    assert [f"{page.name}: {link}" for page, link in links if not (page.parent / link).exists()] == []


def test_the_runner_notices_what_is_absent_or_out_of_order():
    assert [missing(shown, "a  b\nc") for shown in ("a b ... c", "c\na", "a c")] == [None, "a", "a c"]
