"""pointnull report"""

from pathlib import Path

import click

from pointnull_sym.audit.reporting import report
from pointnull_sym.cli import common
from pointnull_sym.render import terminal


@click.command(epilog="Example: pointnull report --out audit")
@click.argument("files", nargs=-1, metavar="[FILE.py | FILE.tex]...")
@click.option("--out", required=True, metavar="DIR", help="The folder for report.tex.")
@common.digits_option
@common.timeout_option
@common.json_option
def command(files: tuple[str, ...], out: str, digits: int, timeout: float, as_json: bool) -> None:
    """Check as `check` does, and write the findings as a LaTeX article for pdflatex."""
    audit = report(*files, out=out, digits=digits, timeout=timeout)
    if as_json:
        common.show(audit, as_json)
    if audit.exit_code:  # the whole summary, which gives the place of each fault
        terminal.show(audit.blocks())
    else:
        for document in audit.documents:
            click.echo(f"{document.title}: {document.tally()}")
    outcome = {0: "", 1: ", but the check failed", 2: ", but it is incomplete: see the errors above"}
    click.echo(f"Wrote {Path(out, 'report.tex')}{outcome.get(audit.exit_code, ', but not everything was decided')}")
    raise SystemExit(audit.exit_code)
