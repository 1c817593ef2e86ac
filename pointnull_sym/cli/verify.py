"""pointnull verify"""

import click

from pointnull_sym.certificates.verifying import verify
from pointnull_sym.cli import common


@click.command(epilog="Example: pointnull verify paper.json")
@click.argument("file", metavar="CERTIFICATE")
@common.timeout_option
@common.json_option
def command(file: str, timeout: float, as_json: bool) -> None:
    """Replay a certificate, and print the statements that it establishes.

    It does no search, and runs none of the author's code.
    """
    common.show(verify(file, timeout=timeout), as_json)
