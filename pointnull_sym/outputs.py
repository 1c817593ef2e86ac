"""What may be written where."""

from collections.abc import Iterable
from contextlib import suppress
from os import PathLike, getpid
from os.path import exists, isfile, samefile
from pathlib import Path

from pointnull_sym.errors import InputError

File = str | PathLike[str]


def spare_inputs(output: File, inputs: Iterable[File]) -> None:
    """An output may not be an input, under any of its names."""
    for each in inputs:
        if exists(output) and exists(each) and samefile(output, each):
            raise InputError(f"writing {output} would overwrite the input {each}; choose another place")


def check_output(fragment: File, inputs: Iterable[File] = ()) -> None:
    """Nor may a fragment replace a whole document: `check --tex paper.tex` is an easy slip for `check paper.tex`."""
    spare_inputs(fragment, inputs)
    try:
        whole = isfile(fragment) and b"\\begin{document}" in Path(fragment).read_bytes()
    except OSError as error:
        raise InputError(f"cannot write {fragment}: {error.strerror}") from None
    if whole:
        raise InputError(f"--tex names a file to write, and would overwrite the LaTeX document {fragment}")


def write(path: File, content: bytes) -> None:
    """Write a file whole, or not at all."""
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.{getpid()}.part")
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        draft.write_bytes(content)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
