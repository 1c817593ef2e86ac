"""`report`: the audit as an article, with its values as macros."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from pointnull_sym.audit.results import Audit
from pointnull_sym.audit.running import Source, guarded_audit
from pointnull_sym.errors import InputError
from pointnull_sym.outputs import File, check_output, is_ours, spare_inputs, write_all


def report(*sources: Source, out: str | PathLike[str], digits: int = 6, timeout: float | None = 10) -> Audit:
    """Check as `check` does, and write `out`/report.tex, an article for pdflatex, and values.tex if there are any.

    A file of either name is replaced only if pointnull wrote it. An earlier values.tex goes when no value is left.
    """
    article, values = Path(out, "report.tex"), Path(out, "values.tex")

    def guard(inputs: list[File]) -> None:
        spare_inputs(values, inputs)
        if Path(out).is_dir():
            check_output(article, inputs)
        elif blocking := [each for each in article.parents if each.exists() and not each.is_dir()]:
            raise InputError(f"cannot write to {out}: {blocking[0]} is not a folder")

    audit = guarded_audit(sources, digits, timeout, True, guard)
    contents: dict[File, bytes] = {article: audit.article().encode()}
    if audit.values():
        contents[values] = audit.macros().encode()
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
        write_all(contents)
        if values not in contents and is_ours(values):
            values.resolve().unlink()
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    return audit
