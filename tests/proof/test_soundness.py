import json
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).with_name("random_claims.py")


def test_no_random_claim_gets_a_verdict_that_the_oracle_denies():
    run = subprocess.run([sys.executable, SCRIPT, "120", "0"], capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    counts = json.loads(run.stdout)
    assert counts["proved"] > 20 and counts["refuted"] > 20
