"""pointnull evidence"""

from typing import Any

import click

from pointnull_sym.bayes.evidence import evidence
from pointnull_sym.cli import common, plots, sweeps
from pointnull_sym.errors import Undefined

EXAMPLES = """\b
Examples:
  pointnull evidence --z 1.96 --n 10 --eps 0.1
  pointnull evidence --t 2.6 --df 19 --n 20 --prior "Cauchy(0, 1/sqrt(2))"
  pointnull evidence --over p=0.05,0.01,0.001 --only bf01_all --only bf01_unimodal
  pointnull evidence --f 3.6 --df 3,20
  pointnull evidence "Binomial(100, theta)" --x 61 --null 0.5 --prior "Beta(1, 1)"
  pointnull evidence --likelihood "exp(7*theta)/(1 + exp(theta))**10" --null 0 --eps 0.1"""


@click.command(epilog=EXAMPLES)
@click.argument("model", required=False)
@sweeps.observation_options
@click.option("--null", metavar="VALUE", help="The null value of theta (0 for a statistic), or a condition on theta.")
@click.option("--alternative", default="two-sided", metavar="SIDE", help="two-sided (the default), greater or less.")
@click.option("--z", metavar="Z", help="The statistic sqrt(n)*(mean - null)/sigma of a normal sample, sigma known.")
@click.option("--p", metavar="P", help="The p-value of that statistic: two-sided, unless --alternative says otherwise.")
@click.option("--t", metavar="T", help="With --df, Student's t. With --sigma, z in the notation of the papers.")
@click.option("--chi2", metavar="X", help="A chi-squared statistic.")
@click.option("--f", metavar="F", help="An F statistic.")
@click.option("--df", metavar="DF", help="The degrees of freedom. For --f, two: D1,D2.")
@sweeps.size_options
@click.option("--sigma", metavar="S", help="The known standard deviation. With --z or --p, 1 by default.")
@click.option("--likelihood", metavar="FORMULA", help="A likelihood in theta, up to a constant.")
@click.option("--support", metavar="LOW,HIGH", help="The range of theta, if it is not the whole line.")
@click.option("--eps", metavar="E", help="Tie the null's mass to the prior's mass within E of it.")
@click.option("--prior", metavar="DIST", help="A prior for theta: a distribution, or a formula to normalise.")
@click.option("--pi0", metavar="P", help="The null's fixed mass.  [default: 1/2]")
@sweeps.options
@plots.option
@common.given_option
@common.at_option
@common.digits_option
@common.latex_option
@common.timeout_option
@common.json_option
@common.tex_option
def command(form: str, plot: str | None, as_json: bool, tex: str | None, **options: Any) -> None:
    """The p-value of a point null beside the Bayesian lower bounds.

    MODEL is a distribution in theta, such as "Cauchy(theta, 1)". Symbols in place of numbers give formulas.
    """
    form = "json" if as_json else form
    result = sweeps.run(evidence, options, form, plot, tex)
    if not result.undecided and all(answer.value is None for answer in result.answers.values()):
        if form == "json":
            common.print_json(result.json())
        key = "bf01_all" if "bf01_all" in result.reasons else next(iter(result.reasons))
        raise Undefined(f"there is no {key}, since {result.reasons[key]}")
    plots.save(result.plot, plot)
    sweeps.show(result, form, tex)
