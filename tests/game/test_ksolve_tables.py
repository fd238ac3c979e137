"""Our verdicts beside those in the tables of Jonathan Fry's KSolve, on its first 40,000 seeds.

KSOLVE_TABLES is the `tests` folder of its source.
"""

import csv
import os
from pathlib import Path

import pytest

import winnable

# Its outcomes are a shortest win, a win, no win, and giving up.
VERDICTS = {"0": "won", "1": "won", "2": "lost", "3": None}


@pytest.mark.long
@pytest.mark.parametrize("draw", [1, 3])
def test_no_verdict_differs(draw):
    if not (folder := os.environ.get("KSOLVE_TABLES")):
        pytest.skip("KSOLVE_TABLES does not name the folder of KSolve's tables")
    with Path(folder, f"ran40kd{draw}.txt").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert [(int(row["seed"]), int(row["draw"])) for row in rows] == [
        (seed, draw) for seed in range(1, 40_001)
    ]
    theirs = [VERDICTS[row["outcome"]] for row in rows]
    with winnable.Local() as local:
        job = local.run("klondike", len(rows), rules={"draw": draw}, numbering="ksolve")
        ours = [each.verdict for each in local.deals(job)]
    pairs = enumerate(zip(theirs, ours, strict=True), 1)
    settled = [(seed, *pair) for seed, pair in pairs if pair[0]]
    print(f"draw {draw}: KSolve settled {len(settled):,}. We have {job!r}")
    assert [each for each in settled if each[1] != each[2]] == []
