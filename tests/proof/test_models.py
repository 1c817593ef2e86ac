"""Claims about small random hierarchical models, against a list of all their outcomes."""

from fractions import Fraction
from random import Random

import pytest
from oracle_moments import NullCondition, value, with_binomial

from pointnull_sym.errors import InputError
from pointnull_sym.proof.claims import goal_of
from pointnull_sym.proof.decide import judge

NAMES = "XYZ"
QUANTITIES = ["{0}", "{0}", "{0} + {1}", "{0}*{1}", "{0}**2 - {1}"]
EVENTS = ["{0} == 0", "{0} == 1", "{0} == 2", "{0} > 0", "{0} + {1} == 1", "{0} == {1}", "{0} < {1}"]
MOMENTS = ["E({F})", "E({F} | {H})", "Var({F} | {H})", "P({H} | {K})", "Cov({F}, {G} | {H})", "E({F} | {H}, {K})"]
MOMENTS += ["Var(E({F} | {V}))", "E(Var({F} | {V}))", "E(E({F} | {V}) | {H})", "E({G}*E({F} | {V}, {W}))"]
MOMENTS += ["Var(E({F} | {V} + {W}))"]


def random_model(random):
    """Binomial variables of at most two trials. Some chances are 0 or 1, so that some values are impossible."""
    given, space = [], [(Fraction(1), {})]
    for count, name in enumerate(NAMES):
        earlier = NAMES[:count]
        trials = random.choice(["1", "2", *earlier])
        chances = ["1/2", "1/3", *(form.format(each) for each in earlier for form in ("{}/2", "(1 + {})/4"))]
        chance = random.choice(chances)
        given.append(f"{name} ~ Binomial({trials}, {chance})")
        space = with_binomial(space, name, trials, chance, {})
    random.shuffle(given)
    return given, space


def random_moment(random):
    def filled(forms):
        return random.choice(forms).format(*random.sample(NAMES, 2))

    parts = dict(zip("VW", random.sample(NAMES, 2), strict=True))
    parts |= {name: f"({filled(QUANTITIES)})" for name in "FG"} | {name: filled(EVENTS) for name in "HK"}
    return random.choice(MOMENTS).format(**parts)


def verdicts(seed):
    """For each claim about one model: its text, whether it is true, and its verdict."""
    random = Random(seed)
    given, space = random_model(random)
    moment, (one, other) = random_moment(random), random.sample(NAMES, 2)
    try:
        exact = value(moment, space, {})
        claims = {f"{moment} == {exact}": True, f"{moment} == {exact + Fraction(1, 7)}": False}
    except NullCondition:
        claims = {f"{moment} == 0": False}
    relation = random.choice([f"{one} <= {other}", f"{one} <= 2*{other}", f"{one} + {other} <= 3"])
    claims[relation] = all(value(relation, space, outcome) for chance, outcome in space if chance)
    for claim, truth in claims.items():
        try:
            yield f"{claim} given {given}", truth, judge(goal_of(claim, given), 0.3, 6).verdict
        except InputError:
            yield f"{claim} given {given}", truth, "refused"


@pytest.mark.parametrize("batch", range(2))
def test_each_verdict_agrees_with_the_list_of_outcomes(batch):
    found = [each for number in range(15) for each in verdicts(f"{batch}.{number}")]
    assert [claim for claim, truth, verdict in found if verdict == ("refuted" if truth else "proved")] == []
    assert sum(verdict in ("proved", "refuted") for _, _, verdict in found) > len(found) / 2
