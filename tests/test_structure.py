"""The shape of the package."""

import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp


def test_imports_have_no_cycle():
    """Even inside a function, or for their types alone."""
    graph = grimp.build_graph("pointnull_sym", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_no_two_classes_of_the_engine_share_a_name():
    package = Path(__file__).parents[1] / "pointnull_sym"
    files = [file for file in package.rglob("*.py") if package / "manuscripts" not in file.parents]
    names = Counter(name for file in files for name in re.findall(r"^class (\w+)", file.read_text("utf-8"), re.M))
    assert [name for name, count in names.items() if count > 1] == []


def test_an_ordinary_function_is_named_only_in_its_table():
    """Any list that names these would need each new function too."""
    package = Path(__file__).parents[1] / "pointnull_sym"
    files = [file for file in package.rglob("*.py") if file.parent.name != "functions"]
    assert [file for file in files if re.search('"(acos|asinh|erfc)"', file.read_text("utf-8"))] == []
