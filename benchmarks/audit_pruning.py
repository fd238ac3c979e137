"""The pruned search against the plain one, deal by deal, on every variant of the first engine.

A pruning rule that is wrong shows as a deal that one search wins and the other loses. Only the
deals that both settle can show that, so the table says how many those are.
"""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from common import positive
from winnable.engines.agnes import plays
from winnable.engines.agnes.front import AgnesSolver
from winnable.game.variants import VARIANTS
from winnable.library.local.machine import available_cores
from winnable.outcomes import Verdict, verdict_of

PLAYED = [name for name, variant in VARIANTS.items() if plays(variant.rules)]
CHUNK = 50
COLUMNS = ("both won", "both lost", "only pruned", "only plain", "neither", "contradict")

Pair = tuple[Verdict | None, Verdict | None]


def solve_both_ways(variant: str, options: argparse.Namespace, first: int) -> list[Pair]:
    """The pruned and the plain verdict of each deal of the chunk that starts at `first`."""
    rules = VARIANTS[variant].rules
    count = min(CHUNK, options.first_deal + options.deals - first)
    pruned = AgnesSolver(rules, options.pruned_nodes or options.max_nodes).solve_range(first, count)
    plain = AgnesSolver(rules, options.max_nodes, pruning=False).solve_range(first, count)
    return list(zip(map(verdict_of, pruned.outcomes), map(verdict_of, plain.outcomes), strict=True))


def column_of(pruned: Verdict | None, plain: Verdict | None) -> str:
    if pruned == plain:
        return "neither" if plain == "unknown" else f"both {plain}"
    if plain == "unknown":
        return "only pruned"
    return "only plain" if pruned == "unknown" else "contradict"


def audit(variant: str, options: argparse.Namespace, pool: ThreadPoolExecutor) -> int:
    """Print the variant's row and any contradictions, and return how many those are."""
    started = time.monotonic()
    firsts = range(options.first_deal, options.first_deal + options.deals, CHUNK)
    chunks = pool.map(partial(solve_both_ways, variant, options), firsts)
    pairs = (pair for chunk in chunks for pair in chunk)
    counts: Counter[str] = Counter()
    for deal, (pruned, plain) in enumerate(pairs, start=options.first_deal):
        counts[column := column_of(pruned, plain)] += 1
        if column == "contradict":
            print(f"{variant} deal {deal}: {pruned} with pruning, {plain} without", flush=True)
    cells = "".join(f"{counts[column]:13,}" for column in COLUMNS)
    print(f"{variant:23}{cells}{time.monotonic() - started:9.0f}", flush=True)
    return counts["contradict"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--deals", type=positive, default=5000, help="for each variant")
    add("--first-deal", type=positive, default=1)
    add("--variants", nargs="+", choices=PLAYED, default=PLAYED, metavar="NAME")
    add("--max-nodes", type=positive, default=100_000, help="the plain search's budget")
    add("--pruned-nodes", type=positive, help="the pruned search's budget; by default the same")
    add("--processes", type=positive, default=available_cores(), help="searches at a time")
    options = parser.parse_args()

    AgnesSolver.warm_up()
    print(
        f"{options.deals:,} deals from {options.first_deal:,}. Budgets:"
        f" {options.pruned_nodes or options.max_nodes:,} nodes pruned, {options.max_nodes:,} plain."
    )
    print(f"{'':23}{''.join(f'{column:>13}' for column in COLUMNS)}{'seconds':>9}", flush=True)
    # The search releases the interpreter's lock, so threads use every core.
    with ThreadPoolExecutor(options.processes) as pool:
        contradictions = sum(audit(variant, options, pool) for variant in options.variants)
    if contradictions:
        sys.exit(f"The searches contradict each other on {contradictions:,} deals, named above.")
    print("No deal is won by one search and lost by the other.")


if __name__ == "__main__":
    main()
