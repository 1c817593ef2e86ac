"""What is known while one side is read, and what its reading notes on the way."""

from dataclasses import dataclass, field

from pointnull_sym.formula.latex.forms import Context
from pointnull_sym.formula.names import Name
from pointnull_sym.formula.tree import Formula
from pointnull_sym.manuscripts.reading.glossary import Doubt, Glossary
from pointnull_sym.manuscripts.reading.usage import Usage


@dataclass
class Setting(Context):
    usage: Usage = field(default_factory=Usage)
    glossary: Glossary = field(default_factory=Glossary)
    doubts: list[Doubt] = field(default_factory=list)
    variable: Formula | None = None  # of the last integral in the chain, for [F]_a^b
    is_law: bool = False  # whether the term follows a tilde
    names: dict[str, Name] = field(default_factory=dict)  # of the symbols that were read
    after_number: bool = False  # whether the factor before the one that is being read is a number
