"""pointnull derive"""

from typing import Any

import click

from pointnull_sym.cli import common
from pointnull_sym.deriving import derive
from pointnull_sym.errors import Undefined


@click.command(
    context_settings=common.FORMULA_SETTINGS,
    epilog='Example: pointnull derive "theta | x" --given "x[i] ~ Poisson(theta)" --given "theta ~ Gamma(a, rate=b)"',
)
@click.argument("term")
@common.given_option
@common.at_option
@common.latex_option
@common.digits_option
@click.option("--timeout", type=float, default=30, show_default=True, metavar="SECONDS", help="Limit for the search.")
@common.json_option
@common.tex_option
@common.certificate_option
def command(as_json: bool, tex: str | None, **options: Any) -> None:
    """Find and prove the closed form of TERM, or a posterior such as "theta | x"."""
    try:
        result = derive(**options)
    except Undefined as error:
        if as_json:
            undefined = {"result": None, "conditions": list(options["given"]), "verdict": "undefined", "steps": []}
            common.print_json(undefined | {"reason": common.worded(error)})
        raise
    common.show(result, as_json, tex)
