"""Bayes rules from tables of losses, against direct minimisation of the expected loss."""

import re
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pointnull_sym import InputError, rule
from pointnull_sym.bayes.loss_files import read_losses
from pointnull_sym.bayes.losses import losses
from pointnull_sym.formula.tree import FALSE

OPERATIONS = {"Max": max, "Min": min, "And": lambda *parts: all(parts), "F": Fraction}


def value(formula, point):
    """By Python's own arithmetic on the printed text, so that no part of the prover is the oracle."""
    text = re.sub(r"(?<![\w.])\d+", r"F(\g<0>)", str(formula))
    return eval(text, OPERATIONS | point)


def conditions(table, *assumptions):
    result = rule(table, assumptions)
    assert result.exit_code == 0
    return {action.name: str(action.condition) for action in result.actions}


@st.composite
def problems(draw):
    regions, entry = draw(st.integers(2, 4)), st.one_of(st.integers(-2, 6), st.sampled_from(["a", "1 - a", "2*a"]))
    rows = draw(st.lists(st.lists(entry, min_size=regions, max_size=regions), min_size=2, max_size=4))
    weights = st.lists(st.integers(0, 4), min_size=regions, max_size=regions).filter(any)
    return rows, draw(st.lists(st.tuples(weights, st.integers(1, 5)), min_size=15, max_size=15))


@settings(max_examples=25)
@given(problems())
def test_each_condition_holds_exactly_where_the_action_minimises_expected_loss(problem):
    rows, samples = problem
    regions = [f"region {at}" for at in range(len(rows[0]))]
    result = rule(losses(regions, {str(at): row for at, row in enumerate(rows)}), "0 < a < 1")
    for weights, sixths in samples:
        masses = [Fraction(weight, sum(weights)) for weight in weights]
        point = {"a": Fraction(sixths, 6)} | {f"P{at}": mass for at, mass in enumerate(masses, 1)}
        expected = [sum(value(loss, point) * mass for loss, mass in zip(row, masses, strict=True)) for row in rows]
        for action, loss in zip(result.actions, expected, strict=True):
            assert value(action.expected_loss, point) == loss
            assert value(action.condition, point) == (loss == min(expected))
            assert not (action.only_at_ties and loss == min(expected) and expected.count(loss) == 1)
            assert action.dominated_by is None or expected[int(action.dominated_by)] <= loss


def test_two_actions_give_a_threshold_once_the_signs_are_known():
    table = "action,H0,H1\naccept,0,a\nreject,b,0"
    assert conditions(table, "a > 0", "b > 0") == {"accept": "P1 >= a/(a + b)", "reject": "P1 <= a/(a + b)"}
    assert conditions(table)["accept"] == "a*(1 - P1) <= b*P1"


def test_theorem_2_as_printed_never_accepts_and_its_correction_inverts_the_interval():
    table, assumed = "action,below,null,above\naccept,{0},0,{0}\ndown,0,1,1\nup,1,1,0", ("0 < alpha < 1/2", "P2 == 0")
    assert conditions(table.format("1 - alpha/2"), *assumed)["accept"] == "False"
    assert conditions(table.format("alpha/2"), *assumed)["accept"] == "alpha/2 <= P1 <= 1 - alpha/2"


def test_three_regions_keep_all_their_probabilities():
    found = conditions("action,none,small,large\nstop,0,10,100\nwait,5,5,20\ngo,50,10,0")
    assert (found["stop"], found["go"]) == ("P2 + 16*P3 <= P1", "9*P1 + P2 <= 4*P3")


def test_actions_that_are_never_needed_are_told_apart():
    result = rule("action,H0,H1\naccept,0,1\nreject,1,0\ntie,0.5,0.5\nmixed out,0.4,0.8\nworse,0.1,1")
    found = [(action.condition == FALSE, action.only_at_ties, action.dominated_by) for action in result.actions[1:]]
    assert found == [(False, False, None), (False, True, None), (True, False, None), (True, False, "accept")]
    assert str(result.actions[2].condition) == "P1 == 1/2"


def test_words_are_symbols_once_an_assumption_names_them():
    table = "action,H0,H1\naccept,0,1\nwait,cost,cost"
    assert conditions(table, "cost > 0")["wait"] == "P1 <= 1 - cost"


@pytest.mark.parametrize(("regions", "cost"), [("mu < c,mu > c", "c"), ("low,high", "theta")])
def test_a_loss_may_hold_a_constant_that_is_not_the_parameter(regions, cost):
    found = conditions(f"action,{regions}\naccept,0,1\nreject,{cost},0", f"{cost} > 0")
    assert found["accept"] == f"P1 >= 1/(1 + {cost})"


def test_given_probabilities_decide():
    assert conditions("action,H0,H1\naccept,0,1\nreject,1,0", "0.7 == P2") == {"accept": "False", "reject": "True"}


@pytest.mark.parametrize(
    "text",
    [
        "Losses\n\naction;H0;H1\naccept;0;1,5\nreject;Max(a, b);0\nSource: made up\n",
        "\ufeff,H0,H1\r\naccept,0,1.5\r\nreject,Max(a, b),0\r\n",
        '"H0"\t"H1"\n"accept"\t0\t1.5\n"reject"\tMax(a,b)\t0\n',
        "```\n| action | H0 | H1 |\n|---|---|---|\n| accept | 0 | 1.5 |\n| reject | Max(a, b) | 0 |\n```",
        "\\begin{tabular}{lcc} & H0 & H1 \\\\\naccept & 0 & 1.5 \\\\ reject & $\\max(a, b)$ & 0 \\end{tabular}",
    ],
)
def test_tables_as_people_save_them(text):
    assert read_losses(text)[0] == losses(["H0", "H1"], {"accept": [0, "1.5"], "reject": ["Max(a, b)", 0]})


@pytest.mark.parametrize(
    ("text", "assumed", "message"),
    [
        ("action,H0,H1/accept,0,/reject,1,0", (), "line 2, cell 3: the cell is empty"),
        ("action,H0,H1/accept,0,1/reject,1,0/sample more,,", (), "line 4, cell 2"),
        ("action,H0,H1/accept,0,NA/reject,1,0", (), "NA is no loss"),
        ("action,H0,H1/accept,0,oo/reject,1,0", (), "oo is no loss"),
        ("action,H0,H1/accept,0,(1)/reject,1,0", (), "negative number"),
        ("action,H0,H1/accept,0,100-200/reject,1,0", (), "line 2, cell 3: .* may be a range"),
        ("action,H0,H1/accept,0,200--100/reject,1,0", (), "may be a range"),
        ("action,H0,H1/accept,0,2024-11-12/reject,1,0", (), "may be a date"),
        ("action,H0,H1/accept,0,(1e3)/reject,1,0", (), "negative number"),
        ("action;H0;H1/accept;0;2,000/reject;1;0", (), "thousands or decimals"),
        ("action;H0;H1/accept;0,5;2.000/reject;1;0", (), "thousands or decimals"),
        ("action,H0,H1/accept,0,1/reject,1,0/Total,1,1", (), "line 4: Total"),
        ("action,H0,H1,Notes/accept,0,1,ok/reject,1,0,ok", (), "line 1: Notes"),
        ("action,type,low,high/accept,cheap,0,5/reject,costly,2,0", (), "line 1: type"),
        ("action,low,high,price/accept,0,5,low-cost/reject,2,0,dear", (), "price holds words"),
        ("action,low,high/effect,small,large/accept,0,5/reject,2,0", (), "line 2: effect holds words"),
        ("action,low,high/probability,0.3,0.7/accept,0,5/reject,2,0", (), "line 2: .*probabilities"),
        ("action,low,high/accept,0,5/reject,2,0/P(region),0.3,0.7", (), "line 4: .*probabilities"),
        ("action,low,high/accept,0,5/reject,2,0/Posterior,0.3,0.7", (), "line 4: .*probabilities"),
        ("payoff,low,high/buy,0,5/sell,2,0", (), "gains"),
        ("action,H0,H1/accept,0,1/accept,1,0", (), "line 3: .*twice"),
        ("stop,0,a/go,b,0/wait,c,c", (), "must name the regions"),
        ("state,accept,reject/H0,0,1/H1,1,0", (), "actions down"),
        ("action,theta < c,theta > c/accept,0,theta - c/reject,c - theta,0", (), "line 2: .* the parameter theta"),
        ("action,H0: mu = 0,H1: mu > 0/accept,0,mu/reject,1,0", "mu > 0", "the parameter mu"),
        (r"action,$\mu < c$,$\mu \ge c$/accept,0,1/reject,c - mu,0", (), "line 3: .* the parameter mu"),
        ("action,low,high/accept,0,theta/reject,1,0", (), "the parameter theta"),
        ("action,H0,H1/accept,0,P1/reject,1,0", (), "cannot use that name"),
        ("action,H0,H1/accept,0,log(k)/reject,1,0", (), 'add `given` "k > 0"'),
        ("action,H0,H1/accept,0,1/reject,1,0", "P0 == 0", "there is no P0"),
        ("action,H0,H1/accept,0,1/reject,1,0", "P1 == 2", "P1 == 2"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(text, assumed, message):
    with pytest.raises(InputError, match=message):
        rule(text.replace("/", "\n"), assumed)
