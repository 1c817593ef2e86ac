"""pointnull check"""

import sys

import click

from pointnull_sym.audit.running import check
from pointnull_sym.cli import common
from pointnull_sym.errors import InputError


@click.command(epilog="Example: pointnull check --show gs.theorem")
@click.argument("files", nargs=-1, metavar="[PATH]...")
@click.option("--show", "ids", multiple=True, metavar="ID", help="Show one claim step by step, or one table in full.")
@click.option("--all", "whole", is_flag=True, help="Check a manuscript whole, even if it has marks.")
@click.option("--strict", is_flag=True, help="Exit with 3 if a link of a manuscript is unknown or unread.")
@common.given_option
@click.option("--context", metavar="FILE", help="Assumptions and definitions for a manuscript, one on each line.")
@common.digits_option
@common.timeout_option
@common.json_option
@click.option("--format", "form", type=click.Choice(["github", "sarif"]), help="Print the faults for a CI service.")
@common.output_option("--html", "Also write the manuscripts as a page, with each link marked.")
@common.tex_option
@common.certificate_option
def command(
    files: tuple[str, ...],
    ids: tuple[str, ...],
    whole: bool,
    strict: bool,
    given: tuple[str, ...],
    context: str | None,
    digits: int,
    timeout: float,
    as_json: bool,
    form: str | None,
    html: str | None,
    tex: str | None,
    certificate: str | None,
) -> None:
    """Check manuscripts, folders of them and derivation files; with no path, the bundled papers.

    A manuscript (.tex, .Rnw, .md, .Rmd, .qmd or .ipynb) is only read. A derivation file (.py) is a program, and is run.
    """
    if form and as_json:
        raise InputError("give either --json or --format")
    totals: list[int] = []  # of the links in each manuscript so far

    def judged(done: int, total: int) -> None:
        totals.extend([total] if done == 1 else [])
        advance(1)

    with common.progress(lambda: sum(totals), "Checking") as advance:
        audit = check(
            *files,
            digits=digits,
            timeout=timeout,
            fragment=tex,
            certificate=certificate,
            whole=whole,
            strict=strict,
            given=given,
            context=context,
            progress=judged,
            html=html,
        )
    if form:
        from pointnull_sym.audit.annotations import github, sarif

        if tex:
            common.save(tex, audit.latex())
        if form == "sarif":
            common.print_json(sarif(audit))
        else:
            click.echo("".join(f"{line}\n" for line in github(audit)), nl=False)
        sys.exit(audit.exit_code)
    for error in audit.json()["errors"] if as_json else ():
        click.echo(f"{error['file']}:{error['line']}: error: {error['message']}", err=True)
    common.show(audit.only(*ids) if ids else audit, as_json, tex)
