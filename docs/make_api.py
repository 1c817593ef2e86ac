"""Writes api.md from the docstrings of the public names. Run it with `make api`."""

import inspect
import re
from functools import cached_property
from pathlib import Path

import pointnull_sym

PAGE = Path(__file__).with_name("api.md")
OPENING = """# The Python API

<!-- `make api` writes this page from the docstrings. Change those, and not this. -->

Every name on this page can be imported from `pointnull_sym`. The examples assume that they all are.

```pycon
>>> from pointnull_sym import *

```

A formula may be given as text, a number, a `Formula` or a SymPy expression. With `latex=True`, text is read as LaTeX.
`at` maps symbols to their values, and `given` is one assumption or a list of them. `digits` is the number of
significant digits, from 1 to 100,000. `timeout` is the limit in seconds of processor time for each claim or value, and
`None` asks for no limit. These arguments mean the same in every function that takes them."""

# Of these classes, only the members listed are for users.
SHOWN = {
    "Claim": ("at", "have", "start", "step", "statement"),
    "ClaimFinding": ("exit_code", "is_erratum"),
    "Formula": ("subs",),
    "Judgement": (),
    "Losses": (),
    "Result": ("blocks", "json", "values", "exit_code", "latex", "macros"),
}


def signature(name, function):
    """Without types, which the text explains better."""
    parameters = [each.replace(annotation=each.empty) for each in inspect.signature(function).parameters.values()]
    return f"{name}{inspect.Signature([each for each in parameters if each.name != 'self'])}"


def description(thing):
    """The docstring, with each example fenced. A doctest ends at a blank line, so one stands before the fence."""
    return re.sub(r"(?m)^>>> .*(?:\n.+)*", lambda found: f"```pycon\n{found[0]}\n\n```", inspect.getdoc(thing))


def members(kind):
    """Its own public methods and properties that have a docstring."""
    for name, member in vars(kind).items():
        if name.startswith("_") or not member.__doc__ or name not in SHOWN.get(kind.__name__, [name]):
            continue
        if isinstance(member, property | cached_property):
            yield f"**`{name}`**: {description(member)}"
        elif inspect.isfunction(member):
            yield f"**`{signature(name, member)}`**: {description(member)}"


def entry(name):
    thing = getattr(pointnull_sym, name)
    yield f"### {name}"
    if inspect.isfunction(thing) or name in ("Derivation", "Grid", "Losses"):  # users make no other class themselves
        yield f"`{signature(name, thing)}`"
    yield description(thing)
    if inspect.isclass(thing):
        yield from members(thing)


def section(name):
    thing = getattr(pointnull_sym, name)
    if inspect.isfunction(thing):
        return "Functions"
    if issubclass(thing, pointnull_sym.Result):
        return "Results"
    return "Errors" if issubclass(thing, Exception) else "Other classes"


def page():
    paragraphs = [OPENING]
    for heading in ("Functions", "Results", "Other classes", "Errors"):
        names = sorted(name for name in pointnull_sym.__all__ if section(name) == heading)
        paragraphs += [f"## {heading}", *(paragraph for name in names for paragraph in entry(name))]
    return "\n\n".join(paragraphs) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
