"""Z3's models, which are only ever candidates for a witness."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial

from pointnull_sym.formula.tree import Formula, sym
from pointnull_sym.kernel.proofs import Given, Stuck
from pointnull_sym.proof.samples import RationalPoint
from pointnull_sym.proof.tactics.memory import arithmetic_of, solver
from pointnull_sym.proof.tactics.search import Z3_WORK

_VALUE = re.compile(r"\(v\d+\s+(\(- )?(?:\(/ )?([\d.]+)\??(?: ([\d.]+))?")


def model_of(given: Given, statement: Formula, names: Sequence[str]) -> list[RationalPoint]:
    """At most one point where the assumptions and the statement may hold, functions being taken as unknowns."""
    arithmetic = arithmetic_of(given)
    try:
        clause = arithmetic.clause(statement)
        places = [arithmetic.normal(sym(name)).atoms[0].place for name in names]
    except Stuck:
        return []
    variables = " ".join(f"v{place}" for place in places)
    script, integers = arithmetic.script([clause, *arithmetic.known], places)
    method = "smt" if integers else "nlqsat" if "(exists" in script or "(forall" in script else "qfnra-nlsat"
    ask = partial(solver().ask, script + integers, f"(then simplify {method})", 300 * Z3_WORK)
    if not names or ask() != "sat":
        return []
    for options in ("", "(set-option :pp.decimal true)(set-option :pp.decimal_precision 40)"):
        answer = ask(f"{options}(get-value ({variables}))(set-option :pp.decimal false)")
        values = [
            (-1 if minus else 1) * Fraction(top) / Fraction(bottom or 1)
            for minus, top, bottom in _VALUE.findall(answer)
        ]
        if len(values) == len(names):
            return [dict(zip(names, values, strict=True))]
    return []
