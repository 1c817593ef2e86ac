"""A manuscript's files. They share one run of offsets, so that a token's place also says which file it is in."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from pointnull_sym.errors import InputError
from pointnull_sym.formula.latex.tex import Tex, tokens
from pointnull_sym.texts import read_text

MAX_CHARACTERS = 10_000_000
MAX_NOTEBOOK = 100_000_000  # bytes, most of which are pictures
MAX_FILES = 2_000


class Loaded(NamedTuple):
    text: str
    tokens: list[Tex]
    lines: Sequence[int] = ()  # the number of each line of the text, if the text is not the file's own


def latex_file(name: str, text: str, offset: int) -> Loaded:
    return Loaded(text, list(tokens(text, offset)))


class _File(NamedTuple):
    name: str
    start: int
    text: str
    line_starts: list[int]
    lines: Sequence[int]
    within: tuple[Path, ...]  # itself, and the files that include it


class Sources:
    def __init__(
        self,
        main: str | os.PathLike[str],
        load: Callable[[str, str, int], Loaded] = latex_file,
        project: Path | None = None,
    ) -> None:
        """No file is read outside the project's folder, which by default is that of the main file."""
        self.load, self.project = load, (project or Path(main).parent).resolve()
        self.folder, self.files, self.end = Path(main).parent, list[_File](), 0
        self.main = self._read(os.fspath(main), ())

    def _read(self, name: str, within: tuple[Path, ...]) -> list[Tex]:
        text, items, lines = self.load(
            name, read_text(name, MAX_NOTEBOOK if name.endswith(".ipynb") else MAX_CHARACTERS), self.end
        )
        if self.end + len(text) > MAX_CHARACTERS or len(self.files) >= MAX_FILES:
            limits = f"{MAX_CHARACTERS:,} characters in {MAX_FILES:,} files"
            raise InputError(f"with {name}, the manuscript is longer than the limit of {limits}")
        start, self.end = self.end, self.end + len(text) + 1
        line_starts = [start, *(start + found.end() for found in re.finditer("\n", text))]
        self.files.append(_File(name, start, text, line_starts, lines, (*within, Path(name).resolve())))
        return items

    def find(self, name: str, at: int) -> Path | None:
        """TeX looks where it is run: beside the main file, or just above. Some packages look beside the asking file."""
        folders = [self.folder, Path(self._file(at).name).parent]
        if Path(name).parts[:1] == (self.folder.resolve().name,):
            folders.append(self.folder.resolve().parent)
        paths = (os.path.join(folder, each) for folder in folders for each in (f"{name}.tex", name, f"{name}.Rnw"))
        return next((Path(os.path.normpath(path)) for path in paths if os.path.isfile(path)), None)

    def included(self, path: Path, at: int) -> list[Tex]:
        within = self._file(at).within
        if not path.resolve().is_relative_to(self.project):
            raise InputError(f"{path} is outside the manuscript's folder, so it is not read")
        if path.resolve() in within:
            raise InputError(f"{path} includes itself")
        return self._read(str(path), within)

    def _file(self, at: int) -> _File:
        return self.files[bisect_right(self.files, at, key=lambda each: each.start) - 1]

    def place(self, at: int) -> tuple[str, int]:
        """The file and the line."""
        file = self._file(at)
        line = bisect_right(file.line_starts, at)
        return file.name, file.lines[line - 1] if file.lines else line

    def text_at(self, at: int) -> str:
        """That of the whole file."""
        return self._file(at).text

    def start_of_file(self, at: int) -> int:
        return self._file(at).start

    def end_of_file(self, at: int) -> int:
        file = self._file(at)
        return file.start + len(file.text)

    def is_main(self, at: int) -> bool:
        return self._file(at) is self.files[0]

    def line(self, at: int) -> tuple[str, str]:
        """What stands on the line before the place, and from there on."""
        file = self._file(at)
        offset = at - file.start
        end = file.text.find("\n", offset)
        return file.text[file.text.rfind("\n", 0, offset) + 1 : offset], file.text[offset : end if end >= 0 else None]
