"""The verdicts on both papers, their tables, and the search for their counterexamples."""

import json
from dataclasses import replace
from decimal import Decimal
from functools import cache
from pathlib import Path

import mpmath
import pytest
from mpmath import mpf, ncdf, npdf

from pointnull_sym import check
from pointnull_sym.audit.items import PrintedTable
from pointnull_sym.audit.loading import load
from pointnull_sym.audit.running import bundled
from pointnull_sym.kernel.replay import Replay
from pointnull_sym.proof.chains import Claim
from pointnull_sym.proof.checking import check_claim
from pointnull_sym.proof.examples import Examples
from pointnull_sym.tables.printed import check_table

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/papers.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def audit():
    return check(digits=25, timeout=60)


@cache
def items():
    papers = [paper for file in bundled() for paper in load(str(file))]
    return {item.id: item for paper in papers for item in paper.items if isinstance(item, Claim | PrintedTable)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_known_verdicts(audit, case):
    found = {each["id"]: each for kind in ("claims", "tables") for each in audit.json()[kind]}[case["id"]]
    if "verdicts" in case:
        assert found["verdict"] in case["verdicts"]
    else:
        faults = {cell["printed"]: cell["status"] for cell in found["cells"] if cell["status"] != "rounded"}
        assert (len(found["cells"]), faults) == (case["cells"], case["not_rounded"])


def test_all_is_as_declared_and_one_theorem_is_cited(audit):
    assert audit.exit_code == 0
    assert [lemma["name"] for lemma in audit.json()["lemmas"]] == ["Khinchine's theorem"]
    for claim in audit.claims.values():
        assert bool(claim.judgement.rests_on) == (claim.verdict == "conditional")
        assert not claim.correction or audit.claims[claim.correction].verdict in ("proved", "conditional")


def test_the_mixture_that_refutes_theorem_3_1(audit):
    values = [side.value for side in audit.claims["gs.theorem-printed"].judgement.sides]
    assert values == ["0.3130162437189151400290463", "0.3688500127243491110344340"]


def test_the_correction_changes_no_table_cell(audit):
    first, second = (table["cells"] for table in audit.json()["tables"])
    bound = {cell["at"]["t"]: Decimal(cell["value"]) for cell in second[3::4]}
    assert all(Decimal(cell["value"]) < bound[cell["at"]["t"]] for cell in first + second[::4])


def test_the_summary_fits_two_screens(audit):
    summary = str(audit)
    assert len(summary.splitlines()) <= 60
    assert summary.count("\nErratum (") == summary.count("\n  Correction (") == 10
    assert summary.count("mpmath agrees with each value") == 2


def test_one_claim_is_shown_with_its_definitions_and_steps(audit):
    shown = str(audit.only("derivative"))
    for expected in ("P(k) == 2*f0/N(k)", "M(k) == Integral(", "Proved (gs.derivative):", "Leibniz's rule, by SymPy"):
        assert expected in shown
    assert "post(" not in shown


def true_cell(printed, at):
    """Written from the paper, with n = 10."""
    t, root = mpf(at["t"]), mpmath.sqrt(10)
    ratio = 1 / (root * npdf(t))
    if "eps" in at:
        return 1 / (1 + ratio / (2 * mpf(at["eps"])))
    if "p" in at:
        eps = mpf(at["p"]) / (1 - mpf(at["p"])) * ratio / 2
        return eps if printed == "eps_star" else ncdf(t + eps * root) - ncdf(t - eps * root)
    if printed == "p":
        return 2 * ncdf(-t)
    k = mpmath.findroot(lambda k: k * (npdf(t + k) + npdf(t - k)) - ncdf(t + k) + ncdf(t - k), t + 1)
    return 1 / (1 + (ncdf(t + k) - ncdf(t - k)) / (2 * k * npdf(t)))


@pytest.mark.parametrize(
    ("name", "known"),
    [
        ("gs.table-1", {"0.2449": "0.245889161457291607920534866764"}),
        (
            "gs.table-2",
            {
                "0.0575": "0.0575898626074764500280893846859",
                "0.0121": "0.0112682671167689580487516602781",
                "0.390": "0.389404132765928070828495582306",
            },
        ),
    ],
)
def test_the_tables_to_a_thousand_digits(name, known):
    table = check_table(**items()[name].arguments, digits=1000, timeout=60)
    with mpmath.workdps(1030):
        for cell in table.cells:
            column = ("t", "p", "eps_star", "interval", "half")[cell.column]
            assert cell.finding.value == mpmath.nstr(true_cell(column, cell.at), 1000, strip_zeros=False, min_fixed=-9)
    assert {
        cell.printed: f"{Decimal(cell.finding.value):.30g}" for cell in table.cells if cell.printed in known
    } == known


def unaided(name):
    checked, _ = check_claim(replace(items()[name], suggestion=None), {}, Examples(Replay()), 60, 6)
    assert checked.judgement.verdict == "refuted"
    assert checked.judgement.undefined is None
    return checked.judgement


def test_the_search_refutes_theorem_3_1_given_only_the_mixtures():
    posterior, claimed = (float(side.value) for side in unaided("gs.theorem-printed").sides)
    assert posterior < claimed


@pytest.mark.parametrize("name", ["th.theorem-2-printed", "th.theorem-4-printed"])
def test_the_search_refutes_theorems_2_and_4(name):
    assert "alpha" in unaided(name).witness
