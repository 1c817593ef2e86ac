"""The one place where a user's bytes become text."""

import re
from os import PathLike
from typing import BinaryIO

from pointnull_sym.errors import InputError

# What editors and spreadsheets save. Any wider choice would make a short file a matter of guesswork.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_text(path: str | PathLike[str], max_bytes: int) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252. Each of its lines ends in a line feed."""
    try:
        with open(path, "rb") as file:
            return text_of(file, str(path), max_bytes)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def text_of(file: BinaryIO, name: str, max_bytes: int) -> str:
    """The same for a file that is already open, such as standard input."""
    content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise InputError(f"{name} is longer than the limit of {max_bytes:,} bytes")
    encoding = "utf-8-sig" if _is_plain_utf8(content) else _detected(content)
    if encoding is None:
        raise InputError(f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252")
    return content.decode(encoding, errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def _is_plain_utf8(content: bytes) -> bool:
    """Most files are, and detection takes longer than reading them."""
    return content.decode(errors="ignore").encode() == content and not re.search(rb"[\x00-\x08\x0e-\x1f]", content)


def _detected(content: bytes) -> str | None:
    import chardet

    return chardet.detect(content, max_bytes=len(content), include_encodings=_ENCODINGS)["encoding"]
