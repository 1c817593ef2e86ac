"""docs/trust.md names every file that a verdict rests on, and counts their lines truly."""

import re
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "pointnull_sym"
NO_MATHEMATICS = {"errors.py", "work.py"}  # they can only end a check without a verdict


def rows():
    """Each row's files that no earlier row names, and its count. A total has those of its table."""
    seen, table = set(), set()
    for line in (ROOT / "docs" / "trust.md").read_text(encoding="utf-8").splitlines():
        if found := re.fullmatch(r"\| (.+?) \|(.*)\| ([\d,]+) \|", line):
            files = set()
            for name in re.findall(r"`(.+?)`", found[2]):
                assert (PACKAGE / name).exists(), name
                files |= set((PACKAGE / name).rglob("*.py")) if name.endswith("/") else {PACKAGE / name}
            files -= seen
            seen, table = seen | files, table | files
            if found[1] == "Total":
                files, table = table, set()
            yield found[1], files, int(found[3].replace(",", ""))


def lines_in(files):
    return sum(len(file.read_text(encoding="utf-8").splitlines()) for file in files)


def test_the_counts_are_true():
    for name, files, stated in rows():
        assert stated == pytest.approx(lines_in(files), rel=0.05), name


def test_all_that_the_kernel_and_the_translations_import_is_listed():
    graph = grimp.build_graph("pointnull_sym", cache_dir=None)
    roots = {f"pointnull_sym.{name}" for name in ("kernel.replay", "language", "certificates.format")}
    listed = {file for _, files, _ in rows() for file in files} | {PACKAGE / name for name in NO_MATHEMATICS}
    for module in roots.union(*map(graph.find_upstream_modules, roots)):
        path = ROOT.joinpath(*module.split("."))
        assert (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")) in listed
