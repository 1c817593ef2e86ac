"""pointnull check"""

import click

from pointnull_sym.audit.running import check
from pointnull_sym.cli import common


@click.command(epilog="Example: pointnull check --show gs.theorem")
@click.argument("files", nargs=-1, metavar="[FILE.py | FILE.tex]...")
@click.option("--show", "ids", multiple=True, metavar="ID", help="Show one claim step by step, or one table in full.")
@common.digits_option
@common.timeout_option
@common.json_option
@common.tex_option
@common.certificate_option
def command(
    files: tuple[str, ...],
    ids: tuple[str, ...],
    digits: int,
    timeout: float,
    as_json: bool,
    tex: str | None,
    certificate: str | None,
) -> None:
    """Check derivation files and LaTeX manuscripts; with no file, the bundled papers.

    A derivation file is a Python program, and is run. A manuscript is only read.
    """
    audit = check(*files, digits=digits, timeout=timeout, fragment=tex, certificate=certificate)
    for error in audit.json()["errors"] if as_json else ():
        click.echo(f"{error['file']}:{error['line']}: error: {error['message']}", err=True)
    common.show(audit.only(*ids) if ids else audit, as_json, tex)
