"""pointnull evidence"""

from typing import Any

import click

from pointnull_sym.bayes.evidence import evidence
from pointnull_sym.cli import common, plots
from pointnull_sym.errors import Undefined

EXAMPLES = """\b
Examples:
  pointnull evidence --z 1.96 --n 10 --eps 0.1
  pointnull evidence "Binomial(100, theta)" --x 61 --null 0.5 --prior "Beta(1, 1)"
  pointnull evidence --likelihood "exp(7*theta)/(1 + exp(theta))**10" --null 0 --eps 0.1"""


@click.command(epilog=EXAMPLES)
@click.argument("model", required=False)
@click.option("--x", multiple=True, metavar="X,...", help="Independent observations from MODEL. May be repeated.")
@click.option("--null", metavar="VALUE", help="The value of theta under the null. For a normal mean, 0 by default.")
@click.option("--z", metavar="Z", help="The statistic sqrt(n)*(mean - null)/sigma of a normal sample, sigma known.")
@click.option("--p", metavar="P", help="The two-sided p-value of that statistic.")
@click.option("--t", metavar="T", help="The same statistic, in the notation of the papers. It needs --n and --sigma.")
@click.option("--n", metavar="N", help="That sample's size.")
@click.option("--sigma", metavar="S", help="Its known standard deviation. With --z or --p, 1 by default.")
@click.option("--df", hidden=True)
@click.option("--likelihood", metavar="FORMULA", help="A likelihood in theta, up to a constant.")
@click.option("--support", metavar="LOW,HIGH", help="The range of theta, if it is not the whole line.")
@click.option("--eps", metavar="E", help="Tie the null's mass to the prior's mass within E of it.")
@click.option("--prior", metavar="DIST", help="One prior for theta under the alternative.")
@click.option("--pi0", metavar="P", help="The null's fixed mass.  [default: 1/2]")
@click.option("--only", multiple=True, metavar="KEY", help="Compute just this quantity. May be repeated.")
@plots.option
@common.given_option
@common.at_option
@common.digits_option
@common.latex_option
@common.timeout_option
@common.json_option
@common.tex_option
def command(x: tuple[str, ...], plot: str | None, as_json: bool, tex: str | None, **options: Any) -> None:
    """The p-value of a point null beside the Bayesian lower bounds.

    MODEL is a distribution in theta, such as "Cauchy(theta, 1)". Symbols in place of numbers give formulas.
    """
    result = evidence(x=", ".join(x) if x else None, **options)
    if not result.undecided and all(answer.value is None for answer in result.answers.values()):
        if as_json:
            common.print_json(result.json())
        raise Undefined(result.reasons.get("bf01_all") or next(iter(result.reasons.values())))
    plots.save(result.plot, plot)
    common.show(result, as_json, tex)
