"""pointnull rule"""

from typing import Any

import click

from pointnull_sym.bayes.rules import rule
from pointnull_sym.cli import common
from pointnull_sym.outputs import spare_inputs


@click.command(epilog='Example: pointnull rule losses.csv --given "0 < alpha < 1/2"')
@click.argument("losses", metavar="LOSSES.csv")
@common.given_option
@common.latex_option
@common.digits_option
@common.timeout_option
@common.json_option
@common.tex_option
def command(losses: str, digits: int, as_json: bool, tex: str | None, **options: Any) -> None:
    """Derive and prove when each action is the Bayes action.

    The table has a row for each action and a column for each region of the parameter. The regions' posterior
    probabilities are called P1, P2 and so on. The conditions are exact, so --digits changes nothing.
    """
    if tex:
        spare_inputs(tex, [losses])
    common.show(rule(losses, **options), as_json, tex)
