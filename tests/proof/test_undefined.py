"""An undefined term in any place of any form leaves the whole undefined. The forms come from the tables."""

from random import Random

import pytest

from pointnull_sym import work
from pointnull_sym.formula.reader import read
from pointnull_sym.formula.tree import BINDERS, RELATIONS, TRUE, Formula, node, num, sym
from pointnull_sym.functions import FUNCTIONS
from pointnull_sym.kernel.replay import Replay
from pointnull_sym.proof.tactics.memory import forget
from pointnull_sym.proof.tactics.strategy import new_search

GIVEN = (read("y < 0"),)
UNDEFINED = [read(text) for text in ("1/0", "log(y)", "Integral(1/w, (w, 1, oo))", "Piecewise((1, y > 0))")]
HOLE, T = sym("hole"), sym("t")
ARITIES = {"add": 2, "mul": 2, "div": 2, "pow": 2, "neg": 1, "integer": 1, **dict.fromkeys(RELATIONS, 2)}
ARITIES |= {name: len(function.parameters) for name, function in FUNCTIONS.items()}


def forms():
    """Beside the hole stand the values that tempt most to ignore it, as in 0*u, u**0, 1**u or an empty range."""
    for op, arity in ARITIES.items():
        for place in range(arity):
            for other in (0, 1):
                yield node(op, *(HOLE if at == place else other for at in range(arity)))
    yield Formula("call", (HOLE,), "f")
    yield node("Piecewise", HOLE, TRUE)
    yield node("Piecewise", 1, HOLE > 0, 1, TRUE)
    for op, binder in BINDERS.items():
        if binder.shape == "quantifier":
            yield node(op, HOLE + T <= HOLE + T, T)
        elif binder.shape == "point":
            yield from (node(op, HOLE, T, 0), node(op, 0, T, HOLE), node(op, T, T, HOLE))
        elif binder.shape == "outcome":
            yield node(op, HOLE, T)
        else:
            yield from (node(op, HOLE, T, 0, 1), node(op, 0, T, HOLE, HOLE))
            for body in (num(0), num(1)):
                yield from (node(op, body, T, HOLE, 1), node(op, body, T, 0, HOLE))


def that_it_has_a_value(whole):
    if whole.op == "Continuous":  # which is false of what has no value, and never undefined
        return [whole]
    if whole.is_statement:
        return [node("Defined", whole), whole, node("Not", whole)]
    return [node("Defined", whole), node("==", whole, whole)]


@pytest.mark.parametrize("form", dict.fromkeys(forms()), ids=str)
def test_an_undefined_part_leaves_the_whole_undefined(form):
    for part in UNDEFINED if form.op in BINDERS else Random(str(form)).sample(UNDEFINED, 2):
        whole = form.subs({HOLE.value: part})
        forget(thoroughly=False)
        with work.allowance(10):  # to run out of it is to fail
            search = new_search(effort=1)
            assert not [claim for claim in that_it_has_a_value(whole) if search.can(GIVEN, claim)]
            if form.op not in BINDERS or (HOLE in form.ends and not form.is_statement):
                proof = search.prove(GIVEN, node("Not", node("Defined", whole)))
                Replay().proof(proof, proof.goal)
