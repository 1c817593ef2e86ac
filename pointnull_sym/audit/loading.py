"""Running a derivation file. Whatever goes wrong in it is told by file and line."""

import ast
import sys
import sysconfig
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from pointnull_sym import workers
from pointnull_sym.audit.items import NamedValue, Paper, PrintedTable, collecting
from pointnull_sym.errors import InputError
from pointnull_sym.proof.chains import Claim, Place, mistake

_LIBRARIES = ("<", str(Path(__file__).parent.parent), *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))


def load(file: str) -> list[Paper]:
    """The Derivations that a file makes or names. It may import the files beside it. Call this inside a worker."""
    sys.path.insert(0, str(Path(file).resolve().parent))
    try:
        with redirect_stdout(sys.stderr), collecting() as made:
            names = _run(file)
    except BaseException as error:  # such as SystemExit, which would otherwise pass for success
        raise explained(error, Place(file, 1)) from None
    own = [each for each in made if each.place.file == file or _written_in(each, file)]
    papers = list(dict.fromkeys(each.root for each in (*own, *names.values()) if isinstance(each, Paper)))
    if not papers:
        raise InputError(f'{file} makes no derivation: it needs a line such as paper = Derivation("My paper")')
    return papers


def _run(file: str) -> dict[str, Any]:
    """The names that a file defines. It notes each top-level statement as it begins, for a time-out to name."""
    tree = ast.parse(Path(file).read_bytes(), file)
    body: list[ast.stmt] = []
    for statement in tree.body:
        is_docstring = statement is tree.body[0] and ast.get_docstring(tree) is not None
        is_future = isinstance(statement, ast.ImportFrom) and statement.module == "__future__"
        if not is_docstring and not is_future:  # those must come first
            progress = ast.Constant(f"{file}:{statement.lineno}: the file was still running here")
            call = ast.Call(ast.Name("__note__", ast.Load()), [progress], [])
            body.append(ast.copy_location(ast.Expr(call), statement))
        body.append(statement)
    code = compile(ast.fix_missing_locations(ast.Module(body, [])), file, "exec")
    name = Path(file).stem
    module, namesake = ModuleType(name), sys.modules.get(name)
    vars(module).update(__file__=file, __package__="", __note__=workers.note)
    sys.modules[name], sys.argv = module, [file, *sys.argv[1:]]
    try:
        exec(code, vars(module))
    finally:
        sys.modules.pop(name, None)
        if namesake is not None:
            sys.modules[name] = namesake
    return vars(module)


def explained(error: BaseException, place: Place) -> InputError:
    """An error in the author's Python, at the last of their lines that ran, or else at `place`."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return mistake(Place(error.filename, error.lineno), f"{type(error).__name__}: {error.msg}")
    problem = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return mistake(_culprit(error, place), problem)


def _culprit(error: BaseException, default: Place) -> Place:
    places = [Place(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [place for place in places if place.file == default.file or not place.file.startswith(_LIBRARIES)]
    return own[-1] if own else default


def _written_in(paper: Paper, file: str) -> bool:
    return any(item.place.file == file for item in paper.items if isinstance(item, Claim | PrintedTable | NamedValue))
