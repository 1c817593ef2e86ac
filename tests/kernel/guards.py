"""Finds the kernel's guards in its source, records which of them fire, and deletes one at a time."""

import ast
import sys
from contextlib import contextmanager
from functools import reduce
from importlib import import_module
from pathlib import Path
from traceback import walk_stack, walk_tb
from types import CodeType
from typing import NamedTuple
from unittest.mock import patch

from pointnull_sym import kernel
from pointnull_sym.kernel.proofs import Stuck

KERNEL = Path(kernel.__file__).parent


class Guard(NamedTuple):
    """A call of `check` or of `need` in any form, or a `raise`."""

    file: str  # inside the kernel
    function: str
    first_line: int
    last_line: int
    text: str
    is_about_form: bool  # a `check` that names no problem

    def __repr__(self):
        return f"{self.file}:{self.first_line}: {self.text}"


def _is_guard(node):
    if isinstance(node, ast.Raise):
        return node.exc is not None and "NotImplementedError" not in ast.unparse(node)
    name = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
    return name in ("check", "need", "need.goal", "need.arithmetic.establish") or name.startswith("need_")


def _functions(module):
    for item in module.body:
        if isinstance(item, ast.ClassDef):
            yield from ((f"{item.name}.{each.name}", each) for each in item.body if isinstance(each, ast.FunctionDef))
        elif isinstance(item, ast.FunctionDef):
            yield item.name, item


def _guards_in(path):
    for name, function in _functions(ast.parse(path.read_text(encoding="utf-8"))):
        for node in filter(_is_guard, ast.walk(function)):
            text = ast.unparse(node)
            is_about_form = text.startswith("check(") and len(node.args) == 1
            yield Guard(path.relative_to(KERNEL).as_posix(), name, node.lineno, node.end_lineno, text, is_about_form)


GUARDS = [guard for path in sorted(KERNEL.rglob("*.py")) for guard in _guards_in(path)]
OF_REPLAY = [guard for guard in GUARDS if guard.file in ("replay.py", "citations.py")]
_AT_LINE = {
    (str(KERNEL / guard.file), line): guard for guard in GUARDS for line in range(guard.first_line, guard.last_line + 1)
}


def _guards_at(frames):
    places = ((frame.f_code.co_filename, line) for frame, line in frames)
    return {_AT_LINE[place] for place in places if place in _AT_LINE}


def running():
    """The guards that are being evaluated."""
    return _guards_at(walk_stack(sys._getframe()))


def raised(error):
    """The guards that an exception came through, with those behind it."""
    return set() if error is None else _guards_at(walk_tb(error.__traceback__)) | raised(error.__context__)


@contextmanager
def recording():
    """Collects the guards that raise Stuck meanwhile, even where the kernel catches it and tries another way."""
    fired, initialise = set(), Stuck.__init__

    def noting(error, *arguments, **options):
        caller = sys._getframe(1)
        while caller.f_locals.get("self") is error:  # a subclass of Stuck
            caller = caller.f_back
        fired.update(_guards_at([(caller, caller.f_lineno)]))
        initialise(error, *arguments, **options)

    with patch.object(Stuck, "__init__", noting):
        yield fired


@contextmanager
def deleted(guard):
    """Meanwhile the kernel runs as if this one guard had never been written."""

    class Deletion(ast.NodeTransformer):
        def visit(self, node):
            if getattr(node, "lineno", 0) == guard.first_line and _is_guard(node):
                return ast.Pass() if isinstance(node, ast.Raise) else ast.Constant(None)
            return self.generic_visit(node)

    path, names = KERNEL / guard.file, guard.function.split(".")
    source = ast.fix_missing_locations(Deletion().visit(ast.parse(path.read_text(encoding="utf-8"))))
    code = compile(source, str(path), "exec")
    for name in names:
        code = next(each for each in code.co_consts if isinstance(each, CodeType) and each.co_name == name)
    module = import_module(f"{kernel.__name__}.{guard.file.removesuffix('.py').replace('/', '.')}")
    function = reduce(getattr, names, module)
    original, function.__code__ = function.__code__, code
    try:
        yield
    finally:
        function.__code__ = original
