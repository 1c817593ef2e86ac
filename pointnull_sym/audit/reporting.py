"""`report`: the audit as an article, with its values as macros."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from pointnull_sym.audit.results import Audit
from pointnull_sym.audit.running import Source, guarded_audit
from pointnull_sym.errors import InputError
from pointnull_sym.outputs import File, spare_inputs, write


def report(*sources: Source, out: str | PathLike[str], digits: int = 6, timeout: float | None = 10) -> Audit:
    """Check as `check` does, and write `out`/report.tex, an article for pdflatex, and values.tex if there are any."""

    def guard(inputs: list[File]) -> None:
        for name in ("report.tex", "values.tex"):
            spare_inputs(Path(out, name), inputs)

    audit = guarded_audit(sources, digits, timeout, True, guard)
    texts = {"report.tex": audit.article()} | ({"values.tex": audit.macros()} if audit.values() else {})
    try:
        Path(out).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    for name, text in texts.items():
        write(Path(out, name), text.encode())
    return audit
