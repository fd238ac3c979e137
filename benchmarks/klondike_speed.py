"""Klondike deals a CPU-second on one core, beside vuonghy2442's lonelybot on the same deals.

Both solve Green Felt's deals from 1, and their verdicts are compared. The run fails if they differ.
lonelybot plays `klondike` with any draw. Other games have only our figures.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

from common import describe_machine, positive
from winnable.engines.klondike.front import KlondikeSolver
from winnable.game.variants import resolve_rules
from winnable.outcomes import Verdict, verdict_of

KLONDIKES = ["klondike", "klondike-draw-1", "klondike-vegas"]
PEER_VERDICTS: dict[str, Verdict] = {"Solved": "won", "Unsolvable": "lost"}
PEER_LINE = re.compile(r"Run \S+ (\w+):")


def run_peer(program: Path, draw: int, deals: int) -> tuple[list[Verdict], float]:
    """Its verdicts and CPU seconds. It never ends by itself, so it is stopped at its last line."""
    command = [str(program), "rate", "greenfelt", "1", str(draw)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as peer:
        try:
            words = (found[1] for line in peer.stdout or () if (found := PEER_LINE.match(line)))
            verdicts = [PEER_VERDICTS.get(word, "unknown") for word in islice(words, deals)]
        finally:
            before = children_seconds()
            peer.kill()
    if len(verdicts) < deals:
        sys.exit(f"{program} ended after {len(verdicts):,} of {deals:,} deals")
    return verdicts, children_seconds() - before


def children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def measure(variant: str, deals: int, program: Path | None) -> list[int]:
    """Print a variant's row, and return the deals on which the two solvers disagree."""
    rules = resolve_rules(variant)
    solver = KlondikeSolver(rules)
    began = time.process_time()
    result = solver.solve_range(1, deals, "greenfelt")
    seconds = time.process_time() - began
    cells = [f"`{variant}`", f"{deals:,}", f"{deals / seconds:,.0f}", "", ""]
    disputed = []
    if program and rules == resolve_rules("klondike", {"draw": rules.draw}):
        verdicts, peer_seconds = run_peer(program, rules.draw, deals)
        cells[-2:] = f"{deals / peer_seconds:,.1f}", f"{peer_seconds / seconds:,.0f}×"
        pairs = zip(map(verdict_of, result.outcomes), verdicts, strict=True)
        disputed = [deal for deal, pair in enumerate(pairs, 1) if set(pair) == {"won", "lost"}]
    cells += [f"{result.nodes / deals:,.0f}", f"{result.hardest_nodes:,}"]
    cells += [f"{result.won:,}", f"{result.unknown:,}"]
    print("| " + " | ".join(cells) + " |", flush=True)
    return disputed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lonecli", nargs="?", type=Path, help="lonelybot's program")
    parser.add_argument("--deals", type=positive, default=5000)
    parser.add_argument("--variants", nargs="+", default=KLONDIKES, metavar="NAME[:OPTION=VALUE]")
    arguments = parser.parse_args()
    program = arguments.lonecli and arguments.lonecli.resolve()
    if program and not (program.is_file() and os.access(program, os.X_OK)):
        parser.error(f"{program} is not a program")

    KlondikeSolver.warm_up()
    print(describe_machine(), end="\n\n")
    print(
        "| Variant | Deals | Deals a second | lonelybot | Ratio"
        " | Mean nodes | Most nodes | Won | Unknown |"
    )
    print("|---" + "|--:" * 8 + "|", flush=True)
    disputes = {name: measure(name, arguments.deals, program) for name in arguments.variants}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"\nPeak memory: {peak / (10**6 if sys.platform == 'darwin' else 10**6 / 1024):,.0f} MB")
    if any(disputes.values()):
        sys.exit(f"The solvers disagree on these deals: {disputes}")
    if program:
        print("No verdict of either solver contradicts the other's.")


if __name__ == "__main__":
    main()
