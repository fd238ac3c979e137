"""Fixes where each grade begins, so that each holds a fifth of a variant's winnable deals.

Run it after a change to the beam. Grades that users have stored then no longer match new ones.
"""

import argparse
import tomllib
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import quantiles

from winnable.engines.choice import solver_for
from winnable.engines.control import Control
from winnable.engines.lines import grading
from winnable.engines.lines.front import own_search
from winnable.game.referee import Board
from winnable.game.variants import VARIANTS, resolve_rules
from winnable.jobs.deals import Deals
from winnable.jobs.grades import GRADES
from winnable.jobs.question import Question
from winnable.outcomes import verdict_of

FILE = Path(grading.__file__).with_name(grading.SCALES)
HEADING = "# The hardness at which grades 2 to 5 begin. scripts/calibrate_grades.py writes this.\n"

# Far from the deals that benchmarks and tests use.
FIRST_DEAL = 1_000_001
MAX_NODES = 200_000

# A deal that the narrowest beam always wins is under this, and has grade 1 however common it is.
ALWAYS_WON = -0.45


def winnable_deals(variant: str) -> Iterator[Board]:
    rules = resolve_rules(variant)
    solver = solver_for(Question(rules=rules, max_nodes=MAX_NODES))
    for number in count(FIRST_DEAL):
        deal = Deals(number, 1, "winnable", None)
        if verdict_of(solver.solve_deals(deal).outcomes[0]) == "won":
            yield Board(rules, deal.deck(0, rules))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=list(VARIANTS))
    parser.add_argument("--deals", type=int, default=200, help="winnable ones, for each variant")
    options = parser.parse_args()
    for variant in options.variants:
        boards = islice(winnable_deals(variant), options.deals)
        hardness = [grading.hardness_of(own_search(), board, Control()) for board in boards]
        scales = tomllib.loads(FILE.read_text("utf-8"))
        fifths = quantiles(hardness, n=len(GRADES))
        scales[variant] = [max(round(each, 2), ALWAYS_WON) for each in fifths]
        rows = (f"{name} = {scales[name]}\n" for name in VARIANTS if name in scales)
        FILE.write_text(HEADING + "".join(rows), "utf-8")
        print(variant, scales[variant], flush=True)


if __name__ == "__main__":
    main()
