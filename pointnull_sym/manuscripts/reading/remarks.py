"""Tokens that stand for no mathematics. Each notes a guess that was made before the side which holds it is read."""

from pointnull_sym.formula.latex.tex import Tex
from pointnull_sym.manuscripts.reading.glossary import Doubt

CONDITIONAL = r"\conditional"  # leads a side whose equals sign has a condition over it
THOUSANDS = r"\thousands"  # in place of a comma
LIMIT = r"\limiting"  # leads what an arrow points to
INFINITE = r"\diverging"  # leads the infinity with which an integral or a series is compared
ENDS = r"\interval"  # leads one end of an interval
PERCENT = r"\percentage"  # ends a side whose per cent sign stands outside the formula
ADRIFT = r"\adrift"  # in a side that may belong to another chain, or may go on elsewhere
NUMBERED = r"\numbered"  # before a bracket that may hold the number of the equation
APPROACH = r"\approaching"  # before the label of an arrow, in braces

DOUBTS = {
    ADRIFT: Doubt("it is not clear from the layout where its sides start and end", "decisive"),
    NUMBERED: Doubt("its last bracket may hold the number of the equation", "decisive"),
    CONDITIONAL: Doubt("a condition stands over an equals sign"),
    THOUSANDS: Doubt("a comma in a number may be decimal, or part a list", "decisive"),
    PERCENT: Doubt("both sides may be in per cent", "decisive"),
    LIMIT: Doubt("other quantities may change on the way to the limit", "decisive"),
    INFINITE: Doubt("it may diverge for some values only", "decisive"),
    ENDS: Doubt("the ends of the interval may be in the other order", "decisive"),
}


def without_remarks(items: list[Tex]) -> list[Tex]:
    return [each for each in items if each.text not in DOUBTS]
