"""pointnull eval"""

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
def command(
    formula: str,
    at: dict[str, str],
    digits: int,
    decimals: int | None,
    second_opinion: bool,
    latex: bool,
    timeout: float,
    as_json: bool,
    tex: str | None,
) -> None:
    """Give a formula's value with every digit right."""
    try:
        result = evaluate(
            formula, at, digits=digits, decimals=decimals, timeout=timeout, latex=latex, second_opinion=second_opinion
        )
    except (Undefined, Undecided) as error:
        if as_json:
            common.print_json({"value": None, "status": type(error).__name__.lower(), "reason": common.worded(error)})
        raise
    if as_json or tex or latex or second_opinion:
        common.show(result, as_json, tex)
    print(result.value)
