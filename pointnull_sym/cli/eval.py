"""pointnull eval"""

from typing import Any

import click

from pointnull_sym.cli import common
from pointnull_sym.errors import Undecided, Undefined
from pointnull_sym.evaluation import evaluate


@click.command(
    context_settings=common.FORMULA_SETTINGS, epilog='Example: pointnull eval "2*(1 - Phi(t))" --at t=1.96 --digits 30'
)
@click.argument("formula")
@common.at_option
@common.digits_option
@common.decimals_option
@common.second_opinion_option
@common.latex_option
@common.timeout_option
@common.json_option
@common.tex_option
def command(as_json: bool, tex: str | None, **options: Any) -> None:
    """Give a formula's value with every digit right."""
    try:
        result = evaluate(**options)
    except (Undefined, Undecided) as error:
        if as_json:
            common.print_json({"value": None, "status": type(error).__name__.lower(), "reason": common.worded(error)})
        raise
    if as_json or tex or options["latex"] or options["second_opinion"]:
        common.show(result, as_json, tex)
    print(result.value)
