"""What may be written where. Only a file that pointnull wrote, and that nobody has changed since, is ever replaced.

Each output carries a seal: a comment with a checksum of the rest. A bare mark would not do, since it is copied along
when a fragment is pasted into a chapter, or a plot is included in a PDF.
"""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pointnull_sym.errors import InputError

File = str | os.PathLike[str]

_SEAL = b"Written by pointnull, which replaces this file only while it is unchanged. Checksum "
_CERTIFICATE = re.compile(rb'\s*\{\s*"format"\s*:\s*"pointnull certificate"')  # JSON has no comments
_PNG, _PDF = b"\x89PNG", b"%PDF"
_MAX_BYTES = 1 << 30  # no output is larger, so a larger file need not be read


def same_file(one: File, other: File) -> bool:
    """Whether two names lead to one file, or would once it is written."""
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def spare_inputs(output: File, inputs: Iterable[File]) -> None:
    """An output may not be an input, under any of its names."""
    for each in inputs:
        if os.path.exists(each) and same_file(output, each):
            raise InputError(f"writing {output} would overwrite the input {each}; choose another place")


def check_output(path: File, inputs: Iterable[File] = ()) -> None:
    """Refuse a place that may not be written, or cannot be. Call it early, so that no computation is lost."""
    spare_inputs(path, inputs)
    target = Path(os.path.realpath(path))
    try:
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}")
        if os.path.exists(path) and not target.is_file():
            raise InputError(f"cannot write {path}: it is not an ordinary file")
        if target.exists() and target.stat().st_size and not is_ours(target):
            raise InputError(
                f"writing {path} would overwrite a file that pointnull did not write, or that has been changed since; "
                "choose another name, or delete the file first"
            )
        if not all(os.access(each, os.W_OK) for each in (target.parent, target) if each.exists()):
            raise InputError(f"cannot write {path}: it or its folder is read-only")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def is_ours(path: Path) -> bool:
    """Whether the file is one that pointnull wrote, as it was written."""
    if not path.is_file() or path.stat().st_size > _MAX_BYTES:
        return False
    content = path.read_bytes()
    if _CERTIFICATE.match(content):
        return True
    if not content.startswith((_PNG, _PDF)):
        content = content.replace(b"\r\n", b"\n")  # Git may have changed the line ends
    _, found, rest = content.rpartition(_SEAL)
    return bool(found) and content == _sealed(content.replace(_comment(content, _SEAL + rest[:8]), b""))


def write(path: File, content: bytes) -> None:
    """Write a file whole, or not at all."""
    write_all({path: content})


def write_all(contents: Mapping[File, bytes]) -> None:
    """Write files that belong together. None is put in place until all are complete, and each keeps its mode."""
    drafts: dict[File, Path] = {}
    try:
        for path, content in contents.items():
            check_output(path)
            target = Path(os.path.realpath(path))
            drafts[path] = target.with_name(f".pointnull-{os.urandom(8).hex()}.part")
            with drafts[path].open("xb") as draft:
                if target.exists():
                    drafts[path].chmod(target.stat().st_mode)
                draft.write(_sealed(content))
        for path in contents:
            drafts[path].replace(os.path.realpath(path))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        for each in drafts.values():
            with suppress(OSError):
                each.unlink()


def _sealed(content: bytes) -> bytes:
    from zlib import crc32

    if _CERTIFICATE.match(content):
        return content
    if content.startswith(_PNG):
        place = content.rfind(b"IEND") - 4  # before the closing chunk, which starts with its length
    elif content.startswith(_PDF):
        place = content.rfind(b"startxref")  # after every object, so that no offset changes
    else:
        place = len(content)
    return content[:place] + _comment(content, _SEAL + b"%08x" % crc32(content)) + content[place:]


def _comment(content: bytes, text: bytes) -> bytes:
    """The text as a comment in the format of `content`: PNG; SVG or HTML; or else LaTeX or PDF."""
    from zlib import crc32

    if content.startswith(_PNG):
        chunk = b"tEXtComment\0" + text
        return (len(chunk) - 4).to_bytes(4) + chunk + crc32(chunk).to_bytes(4)
    if content.startswith(b"<"):
        return b"<!-- " + text + b" -->\n"
    return b"% " + text + b"\n"
