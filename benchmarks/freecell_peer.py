"""FreeCell deals a CPU-second beside Shlomi Fish's Freecell Solver, on Microsoft's deals.

Its range solver deals them itself. The run fails if it wins a deal that we call lost.
"""

import argparse
import re
import sys

from common import describe_machine, positive
from peers import program, run_ours, run_peer
from winnable.game.variants import resolve_rules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solver", type=program, help="freecell-solver-range-parallel-solve")
    parser.add_argument("--presets", nargs="+", default=["looking-glass"], metavar="NAME")
    parser.add_argument("--first-deal", type=positive, default=1)
    parser.add_argument("--deals", type=positive, default=32_000)
    options = parser.parse_args()
    first, deals = options.first_deal, options.deals
    last = first + deals - 1
    ours, seconds = run_ours(resolve_rules("freecell"), first, deals, "kpat")
    lost = {deal for deal, verdict in enumerate(ours, first) if verdict == "lost"}
    print(f"{describe_machine()}. Deals {first:,} to {last:,}.\n")
    print("| Solver | Deals a second | Not won | Our speed over its |\n|---|--:|--:|--:|")
    print(f"| winnable | {deals / seconds:,.0f} | {deals - ours.count('won')} | |", flush=True)
    for preset in options.presets:
        output, peer_seconds = run_peer([options.solver, first, last, 1, "--load-config", preset])
        if f"Reached Board No. {last} " not in output:
            sys.exit(f"Freecell Solver did not reach deal {last} with {preset}.")
        not_won = set(map(int, re.findall(r"(?:Unsolved|Intractable) Board No. (\d+)", output)))
        # The clock of child processes ticks in hundredths.
        speed = deals / max(peer_seconds, 0.01)
        print(f"| `{preset}` | {speed:,.0f} | {len(not_won)} | {deals / seconds / speed:.2f}× |")
        if lost - not_won:
            sys.exit(f"Freecell Solver wins deals that we call lost: {sorted(lost - not_won)}")


if __name__ == "__main__":
    main()
