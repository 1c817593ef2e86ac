import json
import subprocess
import sys
from pathlib import Path

import pytest
from random_derivations import survey

from pointnull_sym import check

SCRIPT = Path(__file__).with_name("random_claims.py")


def test_no_random_claim_gets_a_verdict_that_the_oracle_denies():
    run = subprocess.run([sys.executable, SCRIPT, "120", "0"], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    counts = json.loads(run.stdout)
    assert counts["proved"] > 20 and counts["refuted"] > 20


def test_no_random_claim_about_distributions_or_solving_gets_a_verdict_that_the_oracle_denies():
    script = SCRIPT.with_name("random_laws.py")
    run = subprocess.run([sys.executable, script, "60", "0"], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    counts = json.loads(run.stdout)
    assert counts["proved"] > 8 and counts["refuted"] > 15


@pytest.mark.parametrize("name", ["random_data.py", "random_moments.py"])
def test_no_random_claim_about_data_or_moments_gets_a_verdict_that_the_oracle_denies(name):
    script = SCRIPT.with_name(name)
    run = subprocess.run([sys.executable, script, "60", "0"], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    counts = json.loads(run.stdout)
    assert counts["proved"] > 12 and counts["refuted"] > 12


def test_no_random_derivation_proves_what_the_oracle_denies():
    faults, counts = survey(20, 0)
    assert not faults
    assert counts["proved"] > 40 and counts["refuted"] > 15


@pytest.mark.parametrize(
    ("file", "verdicts"),
    [
        ("flat_prior.py", ["proved", "refuted", "proved", "refuted", "refuted"]),
        # What uses a claim that is not established is not examined.
        ("constant_slope.py", ["refuted", "unknown"]),
        # The first is true and the second false, whatever the name of the inner variable.
        ("shadowed_index.py", ["proved", "refuted", "unknown"]),
    ],
)
def test_a_derivation_of_an_absurdity_fails(file, verdicts):
    audit = check(SCRIPT.parent.parent / "cases" / "derivations" / file)
    assert [claim.verdict for claim in audit.claims.values()] == verdicts
