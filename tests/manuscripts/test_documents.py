"""Short manuscripts with no marks, whose true and false lines are known (model-labelled)."""

import json
from collections import defaultdict
from pathlib import Path

import pytest
from checks import check

CASES = Path(__file__).parents[1] / "cases"
DOCUMENTS = [json.loads(line) for line in (CASES / "documents.jsonl").read_text(encoding="utf-8").splitlines()]
UNPROVED = {"m12": {17}, "d01": {26}}  # true, but no proof is found


@pytest.mark.parametrize("case", DOCUMENTS, ids=[each["id"] for each in DOCUMENTS])
def test_the_slips_and_only_they_are_refuted_and_mended(case):
    path, lines = CASES / case["document"], defaultdict(set)
    links = check(path).links
    for link in links:
        name = Path(link.site.file).name
        lines[link.verdict].add(link.site.line if name == path.name else f"{name}:{link.site.line}")
    assert lines["refuted"] == set(case["false"])
    assert set(case["true"]) - UNPROVED.get(case["id"], set()) <= lines["proved"] - lines["unknown"]
    assert all(link.repair for link in links if link.verdict == "refuted")
