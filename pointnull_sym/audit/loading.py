"""Running a derivation file. Whatever goes wrong in it is told by file and line."""

import runpy
import sys
import sysconfig
import traceback
from contextlib import redirect_stdout
from pathlib import Path
from time import monotonic

from pointnull_sym.audit.derivation import Derivation, PrintedTable, Value, collecting
from pointnull_sym.errors import InputError, Undecided
from pointnull_sym.proof.chains import Claim, Place, mistake
from pointnull_sym.proof.tactics.attempts import OutOfTime, time_limit

_LIBRARIES = ("<", str(Path(__file__).parent.parent), *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))


def load(file: str, seconds: float) -> list[Derivation]:
    """The Derivations that a file makes or names. It may import the files beside it. Call this inside a worker."""
    sys.path.insert(0, str(Path(file).resolve().parent))
    try:
        with redirect_stdout(sys.stderr), collecting() as made, time_limit(monotonic() + seconds):
            names = runpy.run_path(file, run_name=Path(file).stem)
    except OutOfTime as error:
        place = _culprit(error, Place(file, 1))
        raise Undecided(f"{place.file}:{place.line}: the file was still running here after {seconds:g} s") from None
    except BaseException as error:  # such as SystemExit, which would otherwise pass for success
        raise explained(error, Place(file, 1)) from None
    own = [each for each in made if each.place.file == file or _written_in(each, file)]
    papers = list(dict.fromkeys(each.root for each in (*own, *names.values()) if isinstance(each, Derivation)))
    if not papers:
        raise InputError(f'{file} makes no derivation: it needs a line such as paper = Derivation("My paper")')
    return papers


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


def _written_in(paper: Derivation, file: str) -> bool:
    return any(item.place.file == file for item in paper.items if isinstance(item, Claim | PrintedTable | Value))
