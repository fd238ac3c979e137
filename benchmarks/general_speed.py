"""Deals a CPU-second under unusual rules, and how many random mixes of options stay unsettled.

It asks whichever engine the rules lead to. To compare with another checkout in the same run, give
the folder that holds its `winnable` package.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time

from common import describe_machine, positive
from winnable.engines.choice import solver_for
from winnable.game.variants import resolve_rules
from winnable.jobs.deals import Deals
from winnable.jobs.question import Question

UNUSUAL = ("whitehead:draw=3", "klondike:late_spaces=true", "klondike:runs=suit")

# Each option's usual value, and its others.
OPTIONS = {
    "face_down": (False, True),
    "base": ("dealt", "ace"),
    "pack": ("color", "alternate"),
    "runs": ("suit", "packed"),
    "split_runs": (True, False),
    "spaces": ("any", "top-rank", "none"),
    "space_takes": ("run", "card"),
    "late_spaces": (False, True),
    "stock": ("columns", "waste", "reserve"),
    "top_on_base": (False, True),
    "take_back": (False, True),
}
WASTE_OPTIONS = {"draw": (1, 2, 3, 4, 5, 6, 7), "passes": (1, 2, 3, "unlimited")}


def random_mixes(seed: int, count: int) -> list[str]:
    """On seven columns, with every value of an option as likely as any other."""
    chance, mixes = random.Random(seed), []
    for _ in range(count):
        options = {name: chance.choice(values) for name, values in OPTIONS.items()}
        if options["stock"] == "waste":
            options |= {name: chance.choice(values) for name, values in WASTE_OPTIONS.items()}
        mixes.append(":".join(["agnes", *(f"{name}={value}" for name, value in options.items())]))
    return mixes


def measure(variant: str, deals: int, max_nodes: int) -> tuple[str, float]:
    """A letter for each deal from 1, and the CPU time."""
    solver = solver_for(Question(rules=resolve_rules(variant), max_nodes=max_nodes))
    solver.warm_up()
    began = time.process_time()
    outcomes = solver.solve_deals(Deals(1, deals)).outcomes
    return "".join(".WL?"[byte & 3] for byte in outcomes), time.process_time() - began


def measure_in(folder: str, variants: list[str], deals: int, max_nodes: int) -> list[list]:
    program = (
        "import json, sys; from general_speed import measure;"
        f"print(json.dumps([measure(v, {deals}, {max_nodes}) for v in sys.argv[1:]]))"
    )
    paths = {"PYTHONPATH": os.pathsep.join([folder, sys.path[0]])}
    command = [sys.executable, "-c", program, *variants]
    return json.loads(subprocess.check_output(command, env=os.environ | paths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=list(UNUSUAL))
    parser.add_argument("--mixes", type=positive, help="take this many random mixes instead")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--deals", type=positive, default=100)
    parser.add_argument("--max-nodes", type=positive, default=12_000_000)
    parser.add_argument("--beside", metavar="FOLDER")
    options = parser.parse_args()
    variants = random_mixes(options.seed, options.mixes) if options.mixes else options.variants
    size = options.deals, options.max_nodes
    runs = {"this checkout": [measure(variant, *size) for variant in variants]}
    if options.beside:
        runs["the other"] = measure_in(options.beside, variants, *size)
    print(describe_machine())
    for variant, *results in zip(variants, *runs.values(), strict=True):
        if any(
            {"W", "L"} <= set(verdicts)
            for verdicts in zip(*(each[0] for each in results), strict=True)
        ):
            sys.exit(f"The two contradict each other under {variant}.")
        cells = (
            f"{size[0] / max(seconds, 1e-6):,.2f}/s, {letters.count('?')} unknown"
            for letters, seconds in results
        )
        print(variant, " | ".join(cells))
    for name, results in runs.items():
        hard = sum(4 * letters.count("?") >= len(letters) for letters, _ in results)
        print(f"In {name}, {hard} of {len(variants)} leave a quarter of their deals unknown.")


if __name__ == "__main__":
    main()
