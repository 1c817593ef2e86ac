"""Reads distributions, and the other arguments that `evidence` and `credible` share."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from pointnull_sym.bayes.models.mixtures import FAMILIES, Component, Distribution, Family
from pointnull_sym.bayes.models.observations import NO_NUMBER, entries, unbracketed
from pointnull_sym.bayes.models.terms import LINE, plain
from pointnull_sym.errors import InputError
from pointnull_sym.formula.calculus import rational
from pointnull_sym.formula.inputs import blaming, literal, read_values, split
from pointnull_sym.formula.reader import read_term
from pointnull_sym.formula.tree import Formula, infinity

MAX_COMPONENTS = 100

_NAMES, _UPRIGHT = "|".join(FAMILIES), r"\\(?:mathrm|operatorname|text|mathsf)"
_CALL = re.compile(
    rf"(?:{_UPRIGHT}\s*\{{\s*(?P<macro>{_NAMES})\s*\}}|(?<![\w\\])(?P<name>{_NAMES}))\s*(?:\\left\s*)?\("
)
_BARE_NORMAL = re.compile(r"(?<![A-Za-z_])N\}?\s*(?:\\left\s*)?\(.*,")
_KEYWORD = re.compile(r"\s*(?:\\[a-z]+\s*\{)?([A-Za-z_]\w*)\}?\s*=(?!=)(.*)", re.DOTALL)


def read_distribution(text: str, latex: bool = False) -> Distribution:
    """Read `Normal(theta, 1)`, `Gamma(2, rate=3)` or a mixture such as `0.5*Normal(-5, 1) + 0.5*Normal(5, 1)`."""
    # Each call is replaced by a symbol, so that the weights are read as any other formula is.
    outline, rest = "", text
    parts: dict[str, Component] = {}
    while found := _CALL.search(rest):
        if len(parts) == MAX_COMPONENTS:
            raise InputError(f"a mixture may have at most {MAX_COMPONENTS} components")
        family = FAMILIES[found["macro"] or found["name"]]
        outline += rest[: found.start()]
        arguments, rest = _arguments(family, rest[found.end() :])
        place = f" D_{{{len(parts) + 9000}}} " if latex else f" {family.name}_{len(parts) + 1} "
        parts[read_term(place, latex=latex).value] = _component(family, arguments, latex)
        outline += place
    if not parts and _BARE_NORMAL.search(text):
        raise InputError("for a normal distribution write Normal(mean, sd), with the standard deviation second")
    for name in re.findall(r"([A-Za-z]\w*)\s*\(", text) if not parts else ():
        if close := get_close_matches(name.title(), FAMILIES, n=1):
            raise InputError(f"unknown distribution {name}; did you mean {close[0]}?")
    if not parts:
        known = ", ".join(f"{family.name}({', '.join(family.parameters)})" for family in FAMILIES.values())
        known = known.replace("(shape, rate)", "(shape, rate=r)")
        raise InputError(f"{text[:60]!r} names no distribution; those known are {known}")
    components = tuple(_weighted(read_term(outline + rest, latex=latex), parts))
    if len({part.family.discrete for part in components}) > 1:
        raise InputError("a mixture cannot join discrete and continuous distributions")
    return Distribution(components).checked()


def _arguments(family: Family, text: str) -> tuple[list[str], str]:
    """The arguments up to the closing bracket, and the text after it."""
    depth, start, arguments = 0, 0, []
    for found in re.finditer(r"\\right\s*\)|\\,|[(){},]", text):
        sign = found[0][-1] if found[0] != r"\," else " "
        if depth == 0 and sign in ",)":
            arguments.append(text[start : found.start()])
            start = found.end()
            if sign == ")":
                return arguments, text[start:]
        depth += (sign in "({") - (sign in ")}")
    raise InputError(f"the bracket after {family.name} is not closed")


def _component(family: Family, arguments: list[str], latex: bool) -> Component:
    usage = f"{family.name}({', '.join(family.parameters)})"
    allowed = family.parameters
    if family.name == "Gamma":
        usage, allowed = "Gamma(shape, rate=r) or Gamma(shape, scale=s)", (*allowed, "scale")
    if len(arguments) != len(family.parameters):
        raise InputError(f"{family.name} takes {len(family.parameters)} arguments, not {len(arguments)}: write {usage}")
    values: dict[str, Formula] = {}
    for name, argument in zip(family.parameters, arguments, strict=True):
        if keyword := _KEYWORD.fullmatch(argument):
            name, argument = keyword.groups()
        elif family.name == "Gamma" and name == "rate":
            raise InputError(f"Gamma's second argument may be a rate or a scale, so name it: write {usage}")
        if name not in allowed or name in values:
            raise InputError(f"{family.name} has no {'second ' * (name in values)}argument {name}: write {usage}")
        try:
            values[name] = read_term(argument.strip(), latex=latex)
        except InputError as error:
            raise InputError(f"{family.name}'s {name}: {error}") from None
        if infinity(values[name]):
            raise InputError(f"{family.name}'s {name} must be finite")
    if family.name == "Gamma" and "scale" in values:
        if (scale := rational(values["scale"])) is not None and scale <= 0:
            raise InputError(f"Gamma needs scale > 0, but scale = {values['scale']!s}")
        values["rate"] = 1 / values["scale"]
    if missing := [name for name in family.parameters if name not in values]:
        raise InputError(f"{family.name}'s {missing[0]} is missing: write {usage}")
    return Component(family, tuple(values[name] for name in family.parameters))


def _weighted(outline: Formula, parts: Mapping[str, Component]) -> list[Component]:
    """The components of an outline that is linear in their symbols."""
    holders = [arg for arg in outline.args if arg.symbols & parts.keys()]
    if outline.op == "sym" and outline.value in parts:
        return [parts[outline.value]]
    if outline.op == "add" and len(holders) == len(outline.args):
        return [part for arg in holders for part in _weighted(arg, parts)]
    if len(holders) == 1 and (outline.op in ("mul", "neg") or (outline.op == "div" and holders[0] is outline.args[0])):

        def scaled(weight: Formula) -> Formula:
            return plain(outline.map(lambda arg: weight if arg is holders[0] else arg))

        return [part._replace(weight=scaled(part.weight)) for part in _weighted(holders[0], parts)]
    raise InputError("a mixture is a sum of weights times distributions, such as 0.3*Normal(0, 1) + 0.7*Normal(5, 2)")


class Reader:
    """Reads each argument of one call, with the values of `at` in place of its symbols."""

    def __init__(self, at: Mapping[Any, Any] | None, latex: bool) -> None:
        self.at, self.latex = read_values(at, latex), latex
        if "theta" in self.at:
            raise InputError("theta is the parameter, so --at cannot give it a value")

    def term(self, option: str, source: Any) -> Formula:
        with blaming(f"--{option}"):
            return self._number(source)

    def terms(self, option: str, source: Any) -> tuple[Formula, ...]:
        """From a collection, or from text with commas between the values."""
        with blaming(f"--{option}"):
            sources = entries(source)
        found = []
        for place, each in enumerate(sources, 1):
            with blaming(f"--{option}, value {place}" if len(sources) > 1 else f"--{option}"):
                found.append(self._number(each))
        return tuple(found)

    def _number(self, source: Any) -> Formula:
        if source is None or (isinstance(source, str) and NO_NUMBER.fullmatch(source.strip())):
            raise InputError(f"{source} is not a number")
        return literal(read_term(source, latex=self.latex).subs(self.at))

    def support(self, source: Any) -> tuple[Formula, Formula]:
        if isinstance(source, str):  # there are two ends, so neither a comma nor a colon can mean anything else
            source = split(unbracketed(source), ",:")
        ends = LINE if source is None else self.terms("support", source)
        if len(ends) != 2 or any("theta" in end.symbols for end in ends):
            raise InputError("--support needs two ends, such as 0,1 or 0,oo")
        return ends[0], ends[1]

    def distribution(self, source: Any) -> Distribution:
        found = source if isinstance(source, Distribution) else read_distribution(str(source), self.latex)
        return found.subs(self.at) if self.at else found

    def distribution_or_term(self, source: Any) -> Distribution | Formula:
        if isinstance(source, Distribution) or (isinstance(source, str) and _CALL.search(source)):
            return self.distribution(source)
        try:
            return read_term(source, latex=self.latex).subs(self.at)
        except InputError as error:
            unknown = "unknown function" in str(error) and re.match(r"\s*[A-Z]\w*\(", source)
            if unknown or ("N" in str(error) and "function" in str(error) and _BARE_NORMAL.search(source)):
                read_distribution(source, self.latex)  # says which distribution may have been meant
            raise
