"""pointnull credible"""

from typing import Any

import click

from pointnull_sym.bayes.credible import credible
from pointnull_sym.cli import common, plots, sweeps

EXAMPLES = """\b
Examples:
  pointnull credible "0.5*Normal(-5, 1) + 0.5*Normal(5, 1)" --null 0
  pointnull credible "Binomial(20, theta)" --x 15 --prior "Beta(1, 1)" --null "theta <= 0.5"
  pointnull credible "theta**2*exp(-theta**3)" --support 0,oo --null 2
  pointnull credible --t 2.6 --df 19 --n 20 --prior "Cauchy(0, 1/sqrt(2))" --null 0"""


@click.command(context_settings=common.FORMULA_SETTINGS, epilog=EXAMPLES)
@click.argument("posterior", required=False)
@click.option("--null", metavar="VALUE", help='A value of theta, or a condition such as "theta <= 0".')
@click.option("--alpha", metavar="A", help="The mass that each set leaves out.  [default: 0.05]")
@click.option("--support", metavar="LOW,HIGH", help="The range of a density formula. By default, the whole line.")
@sweeps.observation_options
@click.option("--t", metavar="T", help="Student's t, in place of POSTERIOR. Then theta is the standardised effect.")
@click.option("--df", metavar="DF", help="Its degrees of freedom.")
@sweeps.size_options
@click.option("--prior", metavar="DIST", help="A distribution or a density formula. POSTERIOR is then the model.")
@sweeps.options
@plots.option
@common.at_option
@common.digits_option
@common.latex_option
@common.timeout_option
@common.json_option
@common.tex_option
def command(form: str, plot: str | None, as_json: bool, tex: str | None, **options: Any) -> None:
    """Credible sets of a posterior, and the tests that invert them.

    POSTERIOR is a distribution, a mixture, or a density formula in theta that need not be normalised.
    """
    form = "json" if as_json else form
    result = sweeps.run(credible, options, form, plot, tex)
    plots.save(result.plot, plot)
    sweeps.show(result, form, tex)
