"""pointnull credible"""

from typing import Any

import click

from pointnull_sym.bayes.credible import credible
from pointnull_sym.cli import common, plots

EXAMPLES = """\b
Examples:
  pointnull credible "0.5*Normal(-5, 1) + 0.5*Normal(5, 1)" --null 0
  pointnull credible "Binomial(20, theta)" --x 15 --prior "Beta(1, 1)" --null "theta <= 0.5"
  pointnull credible "theta**2*exp(-theta**3)" --support 0,oo --null 2"""


@click.command(context_settings=common.FORMULA_SETTINGS, epilog=EXAMPLES)
@click.argument("posterior")
@click.option("--null", metavar="VALUE", help='A value of theta, or a condition such as "theta <= 0".')
@click.option("--alpha", default="0.05", show_default=True, metavar="A", help="The mass that each set leaves out.")
@click.option("--support", metavar="LOW,HIGH", help="The range of a density formula. By default, the whole line.")
@click.option("--x", multiple=True, metavar="X,...", help="Independent observations from the model. May be repeated.")
@click.option("--prior", metavar="DIST", help="A distribution or a density formula. POSTERIOR is then the model.")
@plots.option
@common.at_option
@common.digits_option
@common.latex_option
@common.timeout_option
@common.json_option
@common.tex_option
def command(x: tuple[str, ...], plot: str | None, as_json: bool, tex: str | None, **options: Any) -> None:
    """Credible sets of a posterior, and the tests that invert them.

    POSTERIOR is a distribution, a mixture, or a density formula in theta that need not be normalised.
    """
    result = credible(x=", ".join(x) if x else None, **options)
    plots.save(result.plot, plot)
    common.show(result, as_json, tex)
