"""What some notation means by custom, where a manuscript does not define it."""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations, product

from pointnull_sym.formula.calculus import factors_of
from pointnull_sym.formula.data import entry, is_entry
from pointnull_sym.formula.names import LETTERS
from pointnull_sym.formula.tree import OO, Formula, node, num, sym
from pointnull_sym.kernel.rules.logic import replaced
from pointnull_sym.manuscripts.context.factors import call_of, is_data, variable_name
from pointnull_sym.manuscripts.context.facts import Fact, is_name, moments_in
from pointnull_sym.manuscripts.reading.glossary import Density, Doubt, Glossary, names_in
from pointnull_sym.manuscripts.reading.usage import Usage

BY_DENSITY = "by its density"  # the first source of such a fact is the formula of that density
# Of what a manuscript only implies of its variables. It bars a refutation, unless the link follows directly.
IMPLIED = Doubt("its variables may not be as they were taken to be", "slight")


def sample_statistic(name: str, usage: Usage) -> Fact | None:
    """A bar over a letter is the mean of the sample of that name, s_x its deviation, and s_xy a covariance."""
    if not (found := re.fullmatch(r"([A-Za-z]+)bar()", name) or re.fullmatch(r"s_([xyz])([xyz]?)", name)):
        return None
    size = sym(usage.samples.get(found[1]) or usage.ranges.get("i", (1, "n"))[1])
    run = sym("i"), num(1), size
    if name.endswith("bar"):
        mean = node("Sum", entry(found[1], sym("i")), *run) / size
        return Fact("definition", node("==", sym(name), mean), why="a bar is the mean")
    x, y = (entry(stem, sym("i")) - sym(f"{stem}bar") for stem in (found[1], found[2] or found[1]))
    head, body = (sym(name), x * y) if found[2] else (sym(name) ** 2, x**2)
    why = "the sample covariance" if found[2] else "the sample variance"
    statement = node("==", head, node("Sum", body, *run) / (size - 1))
    return Fact("definition", statement, why=why, tentative=f"{name} is not defined")


def sample_size(name: str, usage: Usage) -> Fact | None:
    """What the name that was given to a size such as 10 or 2n stands for."""
    if name not in usage.sizes:
        return None
    first, *rest = name.split("_")[1:]
    size = node("mul", *(num(int(each)) if each.isdigit() else sym(each) for each in re.findall(r"\d+|\D", first)))
    if rest:  # a sign and a letter
        size = size + sym(rest[1]) if rest[0] == "plus" else size - sym(rest[1])
    return Fact("definition", node("==", sym(name), size), why="the size of the sample", doubts=(IMPLIED,))


def group_mean(name: str, left: Formula, right: Formula) -> Fact | None:
    """ybar_A is the mean of the y_{A, i} over which the link has a sum or a product."""
    found = re.fullmatch(r"([xyzXYZ])bar_(\w+)", name)
    for run in node("add", left, right).walk():
        if found and run.op in ("Sum", "Product") and run.low == num(1):
            stem = rf"{found[1]}_{found[2]}_?(sub_)?i?\[\]"
            members = (each for each in run.body.walk() if is_entry(each) and each.args == (run.variable,))
            if (member := next((each for each in members if re.fullmatch(stem, each.value)), None)) is not None:
                mean = node("Sum", member, *run.args[1:]) / run.high
                return Fact("definition", node("==", sym(name), mean), why="a bar is the mean")
    return None


def plain_deviation(name: str, left: Formula, right: Formula, usage: Usage) -> Fact | None:
    """An s that only one side has, beside the mean of a sample, is that sample's deviation."""
    means = [each for each in ("x", "y") if f"{each}bar" in left.symbols | right.symbols]
    if name not in ("s", "S") or len(means) != 1 or name in left.symbols & right.symbols:
        return None
    fact = sample_statistic(f"s_{means[0]}", usage)
    assert fact is not None
    return fact._replace(statement=node("==", sym(name) ** 2, fact.body), tentative=f"{name} is not defined")


def named_moment(name: str) -> Fact | None:
    """mu_X is the mean of X, sigma_X its standard deviation, and sigma_XY a covariance."""
    if not (found := re.fullmatch(r"(mu)_([A-Z])()", name) or re.fullmatch(r"(sigma)_([A-Z])([A-Z]?)", name)):
        return None
    if found[1] == "mu":
        statement = node("==", sym(name), node("E", sym(found[2])))
    elif found[3]:
        statement = node("==", sym(name), node("Cov", sym(found[2]), sym(found[3])))
    else:
        statement = node("==", sym(name) ** 2, node("Var", sym(found[2])))
    return Fact("definition", statement, why="by custom", tentative=f"{name} is not defined")


def derived_moment(call: Formula) -> Fact | None:
    """Corr(X, Y) and SD(X), in terms of variances."""
    x, y = sym("X"), sym("Y")
    if re.fullmatch("[Cc]orr?(_rm)?", call.value) and len(call.args) == 2:
        head, body = (
            Formula("call", (x, y), call.value),
            node("Cov", x, y) / node("sqrt", node("Var", x) * node("Var", y)),
        )
    elif re.fullmatch("(SD|sd)(_rm)?", call.value) and len(call.args) == 1:
        head, body = Formula("call", (x,), call.value), node("sqrt", node("Var", x))
    else:
        return None
    return Fact("definition", node("==", head, body), why="by custom", tentative=f"{call.value} is not defined")


def partial_derivative(name: str, definition: Fact) -> Fact | None:
    """ell_theta is the derivative in theta of a function ell that is defined with such a parameter."""
    parameter = sym(name.partition("_")[2])
    if definition.head.op != "call" or parameter not in definition.head.args:
        return None
    slope = node("Derivative", definition.head, parameter, parameter)
    statement = node("==", Formula("call", definition.head.args, name), slope)
    return Fact("definition", statement, why="by custom", tentative=f"{name} is not defined")


def means_as_integrals(left: Formula, right: Formula) -> Iterator[Fact]:
    """The definition of each E(g(X)) on one side, where the other integrates or sums against a density of X."""
    doubt = Doubt("the density of its random variable is not stated", "slight")
    for one, other in ((left, right), (right, left)):
        means = [part for part in one.walk() if part.op == "E"]
        binders = [part for part in other.walk() if part.op in ("Integral", "Sum")]
        for mean, binder in product(means, binders):
            if (body := _against_density(mean, binder)) is not None:
                yield Fact("definition", node("==", mean, body), why="the definition of a mean", doubts=(doubt,))


def _against_density(mean: Formula, binder: Formula) -> Formula | None:
    x, (operand, *given) = binder.variable, mean.args
    variable = next((name for name in (x.value[0].upper() + x.value[1:], x.value) if name in operand.symbols), None)
    is_whole = binder.spelling == "unstated" or str(binder.low) in ("-oo", f"{x.value}_first")
    is_whole = is_whole and (binder.spelling == "unstated" or str(binder.high) in ("oo", f"{x.value}_last"))
    is_whole = is_whole or (
        (binder.op, str(binder.low), str(binder.high)) in (("Integral", "0", "1"), (binder.op, "0", "oo"))
    )
    if variable is None or not is_whole or binder.body.op != "mul" or any(each.op != "sym" for each in given):
        return None
    is_under = [each.value for each in given] == [f"under_p_of_{x.value}"]  # as in <g(x)>_{p(x)}
    named = [each.value.removeprefix("under_") for each in given if each.value.startswith("under_")]  # as in E_g
    given = [] if is_under or len(named) == len(given) else given
    if moments_in(operand):
        return None
    conditions = "_given_" + "_".join(sorted(each.value for each in given)) if given else ""
    names = {f"p_{x.value}{conditions}"}
    if not given:
        names |= {f"f_{variable}", f"f_{variable}_rm", f"p_{variable}", "f"}
    names = names if is_under or not named else set(named)
    others = operand.symbols - {variable}
    for factor in binder.body.args:
        is_density = factor.op == "call" and not is_entry(factor) and factor.value in names and factor.args[0] == x
        is_density |= is_under and factor.op == "pdf" and factor.args[1] == x
        if is_density and not any(name[0].isupper() for name in others):
            return Formula(binder.op, (operand.subs({variable: x}) * factor, *binder.args[1:]), None, binder.spelling)
    return None


def moment_of_density(moment: Formula, variable: Formula, density: Fact, bounds: Sequence[Fact]) -> Fact | None:
    """E(g(X)) or Var(g(X)) as integrals, over the range that the bounds beside the density's formula give.

    A kernel is divided by its mass, and its shape shows its range.
    """
    x, operand, is_kernel = density.head.args[0], moment.args[0], density.kind == "proportion"
    if x.op != "sym" or moments_in(operand) or (x != variable and x.value in moment.symbols):
        return None
    pairs = [each.statement.args for each in bounds if each.statement.op[0] == "<"]
    pairs += (each.statement.args[::-1] for each in bounds if each.statement.op[0] == ">")
    pairs = [each for each in pairs if x in each]
    lows, highs = [low for low, high in pairs if high == x], [high for low, high in pairs if low == x]
    ends = _range_of_kernel(density.body, x) if is_kernel else (*(lows or [-OO]), *(highs or [OO]))
    is_bounded = pairs and len(pairs) == sum(x.value in each.statement.symbols for each in bounds)
    if len(ends) != 2 or not ({*lows} <= {ends[0]} and {*highs} <= {ends[1]} if is_kernel else is_bounded):
        return None

    def mean(term: Formula) -> Formula:
        total = node("Integral", replaced(term, variable, x) * density.body, x, *ends)
        return total / node("Integral", density.body, x, *ends) if is_kernel else total

    body = mean(operand) if moment.op == "E" else mean(operand**2) - mean(operand) ** 2
    doubt = IMPLIED if is_kernel else Doubt(f"{density.head!s} may not be the density of {variable!s}", "slight")
    why = "by its kernel" if is_kernel else BY_DENSITY
    return Fact("definition", node("==", moment, body), why=why, doubts=(doubt,), sources=(density, *bounds))


def _range_of_kernel(kernel: Formula, x: Formula) -> tuple[Formula, ...]:
    """That of a beta, a gamma or a normal density, if it has the factors of one. Otherwise it has none."""
    factors = [each for each, _ in factors_of(kernel) if x.value in each.symbols]
    kinds = {"exp" if each.op == "exp" else each.args[0] if each.op == "pow" else each for each in factors}
    is_squared = any(part.op == "pow" and x.value in part.args[0].symbols for part in kernel.walk())
    if any(part.op in ("Piecewise", "Abs", "call") and x.value in part.symbols for part in kernel.walk()):
        return ()
    if kinds == {"exp"} and is_squared:
        return -OO, OO
    return (num(0), num(1)) if kinds == {x, 1 - x} else (num(0), OO) if kinds == {x, "exp"} else ()


def screened_off(left: Formula, right: Formula, glossary: Glossary) -> Iterator[Fact]:
    """Given its parameters, the data do not depend on what only bears on those: other data, a prior or a hypothesis."""
    densities = {name: glossary.densities[name] for name in sorted(names_in(left, right) & glossary.densities.keys())}
    for sampling in densities.values():
        parameters = {each for each in sampling.given if isinstance(each, str) and not is_data(each)}
        if not (parameters and all(isinstance(each, str) and is_data(each) for each in sampling.of)):
            continue
        priors = (each for each in densities.values() if parameters.intersection(each.of))
        more = {each for prior in priors for each in (*prior.of, *prior.given)} - {*sampling.of, *sampling.given}
        if more:
            head, body = (call_of(Density(sampling.of, (*sampling.given, *each)), glossary) for each in ((), more))
            why = "as its parameters fix the law of the data"
            yield Fact("definition", node("==", head, body), why=why, tentative="its model was not read")


def _densities_in(term: Formula, glossary: Glossary) -> dict[Formula, Density]:
    calls = (part for part in term.walk() if part.op == "call" and part.value in glossary.densities)
    return {call: glossary.densities[call.value] for call in calls}


def total_probability(left: Formula, right: Formula, glossary: Glossary) -> Iterator[Fact]:
    """The sum over k of p(y | H_k) p(H_k) is p(y)."""
    for run in (part for part in node("add", left, right).walk() if part.op == "Sum" and part.body.op == "mul"):
        factors = _densities_in(run.body, glossary)
        is_whole = (run.low in (num(0), num(1)) or run.low.op == "sym") and run.high.op in ("sym", "oo")
        if not is_whole or len(run.body.args) != 2 or set(run.body.args) != factors.keys():
            continue
        for (call, sampling), (other, prior) in permutations(factors.items()):
            cases = [each for each in call.args if run.variable.value in each.symbols]
            values = tuple(each for each in call.args if each not in cases)
            is_case = len(cases) == len(prior.of) == 1 and is_entry(cases[0]) and cases[0].args == (run.variable,)
            is_chained = {*prior.of, *prior.given} == set(sampling.given) and {*other.args} - {*values} == {*cases}
            if is_case and is_chained:
                marginal = Formula("call", values, glossary.density(sampling.of, prior.given))
                why = "as exactly one of its cases holds"
                yield Fact("definition", node("==", run, marginal), why=why, tentative="its cases were not read")


def independent_sample(left: Formula, right: Formula, glossary: Glossary) -> Iterator[Fact]:
    """The density of a sample is the product of those of its members, where a step puts one for the other."""
    whole = node("add", left, right)
    runs = (part for part in whole.walk() if part.op == "Product" and part.low == num(1) and part.high.op == "sym")
    for run, (call, sample) in product(runs, _densities_in(whole, glossary).items()):
        for member, one in _densities_in(run.body, glossary).items():
            is_member = len(sample.of) == 1 and one.of == (f"{str(sample.of[0]).removesuffix('bf')}_i",)
            if is_member and one.given == sample.given and member.args[0].args == (run.variable,):
                body = node("Product", member, *run.args[1:])
                if member.args[1:] == call.args[1:] and {call, body} != {left, right}:
                    why = "as the members of a sample are independent"
                    yield Fact("definition", node("==", call, body), why=why, tentative="its model was not read")


def likelihood_as_density(left: Formula, right: Formula, glossary: Glossary) -> Iterator[Fact]:
    """Beside p(theta | y), the likelihood L(theta) is p(y | theta)."""
    whole = node("add", left, right)
    for call in (
        part for part in whole.walk() if part.op == "call" and re.fullmatch(r"L(cal|_rm)?(_form\d)?", part.value)
    ):
        for at, posterior in _densities_in(whole, glossary).items():
            count = len(posterior.of)
            is_plain = all(isinstance(each, str) for each in (*posterior.of, *posterior.given))
            is_given_data = is_plain and len(posterior.given) == 1 and is_data(str(posterior.given[0]))
            if is_given_data and is_name(call) and {*at.args[:count]} <= {*call.args} <= {*at.args}:
                body = Formula("call", (at.args[-1], *at.args[:count]), glossary.density(posterior.given, posterior.of))
                yield Fact("definition", node("==", call, body), why="the likelihood", tentative="it may lack a factor")


def constant_means(left: Formula, right: Formula, laws: Sequence[Fact]) -> Iterator[Fact]:
    """In working out an information, a mean of parameters alone is taken over the data, and is dropped."""
    is_plain = not moments_in(right)
    for mean in (part for part in left.walk() if part.op == "E" and is_plain):
        names = names_in(mean.args[0]) - {"n", "N"}
        is_random = any(law.head.symbols & (names - names_in(*mean.args[1:])) for law in laws)
        if names <= right.symbols & {*LETTERS.values(), "p", "s"} and not is_random:
            why, doubt = "as it has no data", "it is not clear what is random"
            yield Fact("definition", node("==", mean, mean.args[0]), why=why, tentative=doubt)


def independent_priors(left: Formula, right: Formula, glossary: Glossary, laws: Sequence[Fact]) -> Iterator[Fact]:
    """Where a likelihood is multiplied by a prior for each parameter, these are independent, unless a law ties them."""
    densities = [glossary.densities[name] for name in sorted(names_in(left, right) & glossary.densities.keys())]
    priors = [each.of[0] for each in densities if not (each.given or each.of[1:] or is_data(str(each.of[0])))]
    names = {str(each).removesuffix("_squared") for each in priors}
    is_tied = any(variable_name(law.head) in names and law.body.symbols & names for law in laws)
    if not is_tied and any(set(priors) <= set(each.given) and is_data(str(each.of[0])) for each in densities):
        for place, name in enumerate(priors[1:], 1):
            head, body = (call_of(Density((name,), given), glossary) for given in ((), tuple(priors[:place])))
            why = "as the priors are multiplied"
            yield Fact("definition", node("==", head, body), why=why, tentative="its model was not read")
