"""Deals a CPU-second on one core, beside quagnes-cpp on the same deals.

Each row is measured in a fresh process, once the kernel is loaded. quagnes-cpp plays neither
Whitehead nor Bernauer, so those are set against its speed on agnes.
"""

import argparse
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import TypeVar

from common import describe_machine, positive
from quagnes_peer import SPACES, PeerError, PeerRun, run_peer
from winnable.engines.agnes import ENGINE
from winnable.game.variants import VARIANTS
from winnable.limits import DEFAULT_MAX_NODES
from winnable.outcomes import verdict_of

T = TypeVar("T")

PLAYED = [name for name, variant in VARIANTS.items() if ENGINE.can_play(variant.rules)]
USUAL_VARIANTS = ["agnes", "agnes-top-fill", "agnes-sorel", "whitehead", "agnes-bernauer"]
# Most Sorel deals are lost at a glance, so a fair sample needs more of them.
OUR_FACTOR, PEER_FACTOR = {"agnes-sorel": 10}, {"agnes-sorel": 5}
CHUNK = 10_000

# The hardest deal sets the peak memory. Both samples reach this budget, so only their sizes differ.
SCALING_NODES = 100_000


@dataclass
class Run:
    """Deals from 1. The head is the first few, which the peer also solves."""

    deals: int
    seconds: float = 0
    nodes: int = 0
    hardest_nodes: int = 0
    unknown: int = 0
    megabytes: float = 0
    head: bytes = b""
    head_seconds: float = 0


def load_kernel() -> None:
    # Only children import the solver: a new process starts with its parent's peak memory.
    from winnable.engines.agnes.front import AgnesSolver

    AgnesSolver.warm_up()


def measure(variant: str, deals: int, head: int, max_nodes: int) -> Run:
    from winnable.engines.agnes.front import AgnesSolver

    load_kernel()
    rules = VARIANTS[variant].rules
    AgnesSolver(rules, max_nodes=1).solve_range(1, 1)
    solver, run, done = AgnesSolver(rules, max_nodes), Run(deals), 0
    started = time.process_time()
    while done < deals:
        count = head if head and not done else min(CHUNK, deals - done)
        result = solver.solve_range(done + 1, count)
        done += count
        if done == head:
            run.head, run.head_seconds = result.outcomes, time.process_time() - started
        run.nodes += result.nodes
        run.unknown += result.unknown
        run.hardest_nodes = max(run.hardest_nodes, result.hardest_nodes)
    run.seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    run.megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    return run


def in_a_fresh_process(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def show_speeds(options: argparse.Namespace) -> list[str]:
    """Print a row for each variant, and return the deals on which the two solvers disagree."""

    def peer_deals(variant: str) -> int:
        return int(min(options.peer_deals, options.deals) * PEER_FACTOR.get(variant, 1))

    @cache
    def peer_on(variant: str) -> PeerRun:
        return run_peer(options.quagnes, variant, peer_deals(variant))

    heading = f"{'':23}{'deals':>10}{'CPU s':>8}{'deals/s':>10}{'mean nodes':>12}"
    heading += f"{'unknown':>9}{'peak MB':>9}"
    if options.quagnes:
        heading += f"{'peer deals':>12}{'peer/s':>9}{'ratio':>9}{'same deals':>12}  verdicts"
    print(f"Deals from 1, with a budget of {options.max_nodes:,} nodes\n{heading}", flush=True)
    disagreements = []
    for variant in options.variants:
        deals = options.deals * OUR_FACTOR.get(variant, 1)
        run = in_a_fresh_process(measure, variant, deals, peer_deals(variant), options.max_nodes)
        speed = deals / run.seconds
        row = f"{variant:23}{deals:10,}{run.seconds:8.1f}{speed:10,.1f}{run.nodes / deals:12,.0f}"
        print(f"{row}{run.unknown:9,}{run.megabytes:9.0f}", end="", flush=True)
        if options.quagnes:
            peer = peer_on(variant if variant in SPACES else "agnes")
            head_ratio = len(run.head) / run.head_seconds / peer.speed
            row = f"{len(peer.verdicts):12,}{peer.speed:9.2f}{speed / peer.speed:8,.0f}×"
            remark = "none: the peer's figures are for agnes"
            if variant in SPACES:
                remark, differing = compare_verdicts(run, peer)
                disagreements += [f"{variant} {each}" for each in differing]
            print(f"{row}{head_ratio:11,.0f}×  {remark}", end="")
        print(flush=True)
    return disagreements


def compare_verdicts(run: Run, peer: PeerRun) -> tuple[str, list[str]]:
    pairs = enumerate(zip(map(verdict_of, run.head), peer.verdicts, strict=True), start=1)
    settled = {deal: pair for deal, pair in pairs if "unknown" not in pair}
    differing = [
        f"deal {deal}: {ours} here, and {theirs} in quagnes-cpp"
        for deal, (ours, theirs) in settled.items()
        if ours != theirs
    ]
    agreeing, unknown = len(settled) - len(differing), peer.verdicts.count("unknown")
    return f"{agreeing:,} agree, {len(differing)} differ, peer has {unknown} unknown", differing


def show_scaling(variant: str, deals: int, max_nodes: int) -> None:
    print(f"{variant:20}{'budget':>12}{'hardest deal':>14}{'CPU s':>9}{'peak MB':>9}", flush=True)
    runs = []
    for count, budget in [(1, max_nodes), (deals, SCALING_NODES), (10 * deals, SCALING_NODES)]:
        runs.append(run := in_a_fresh_process(measure, variant, count, 0, budget))
        label = "deal 1 alone" if count == 1 else f"{count:,} deals"
        row = f"{label:20}{budget:12,}{run.hardest_nodes:14,}{run.seconds:9.2f}"
        print(f"{row}{run.megabytes:9.0f}", flush=True)
    _, small, large = runs
    print(
        f"Ten times the deals took {large.seconds / small.seconds:.1f} times as long,"
        f" in {large.megabytes / small.megabytes:.2f} times the memory."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--quagnes", type=Path, metavar="PATH", help="the quagnes-cpp program")
    add("--deals", type=positive, default=20_000, help="agnes-sorel gets 10 times as many")
    add("--peer-deals", type=positive, default=1000, help="agnes-sorel gets 5 times as many")
    add("--variants", nargs="+", choices=PLAYED, default=USUAL_VARIANTS, metavar="NAME")
    add("--max-nodes", type=positive, default=DEFAULT_MAX_NODES)
    add(
        "--scaling",
        action="store_true",
        help="instead, time and memory for 1 deal, --deals and ten times that (first variant)",
    )
    options = parser.parse_args()
    if options.quagnes:
        options.quagnes = options.quagnes.resolve()
        if not (options.quagnes.is_file() and os.access(options.quagnes, os.X_OK)):
            parser.error(f"{options.quagnes} is not a program")

    print(describe_machine(), flush=True)
    in_a_fresh_process(load_kernel)
    if options.scaling:
        show_scaling(options.variants[0], options.deals, options.max_nodes)
        return
    try:
        disagreements = show_speeds(options)
    except PeerError as error:
        sys.exit(f"\n{error}")
    if disagreements:
        sys.exit("\n".join(["The solvers disagree:", *disagreements]))


if __name__ == "__main__":
    main()
