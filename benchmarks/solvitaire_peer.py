"""Deals a CPU-second beside Blake and Gent's Solvitaire, in the games that both play.

Solvitaire gets the first of our deals as files, and runs as it does for its own tables: with its
streamliners first, then without. A deal that times out counts as done, which is in its favor.
Its timeout goes by the clock, so run this on an idle machine.
It takes no file with filled cells, so there it solves deals of its own seeds.
The run fails if it wins a deal that we call lost.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from common import describe_machine, positive
from peers import program, run_ours, run_peer
from winnable.game.dealfiles import write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.variants import resolve_rules

GAMES = """
    east-haven trigon thirty-six canfield northwest-territory king-albert raglan somerset
    flower-garden american-canister beleaguered-castle streets-and-alleys stronghold fan alpha-star
    spanish-patience freecell bakers-game eight-off seahaven-towers
"""
PRESETS = {"thirty-six": "thirtysix", "freecell": "free-cell"}
VERDICTS = {"solved": "won", "unsolvable": "lost"}


def solve_with_peer(game: str, options: argparse.Namespace) -> tuple[list[str], float]:
    rules = resolve_rules(game)
    command = [options.solvitaire, "--type", PRESETS.get(game, game), "--classify"]
    command += ["--streamliners", "smart-solvability", "--timeout", 1000 * options.timeout]
    deals = range(options.first_deal, options.first_deal + options.peer_deals)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{deal}.json") for deal in deals]
        for deal, file in zip(deals, files, strict=True):
            file.write_text(write_deal(numbered_deck(deal, rules), rules, "solvitaire"))
        inputs = [["--random", deal] for deal in deals] if rules.filled_cells else [files]
        runs = [run_peer([*command, *each]) for each in inputs]
    rows = [row.split(", ") for output, _ in runs for row in output.splitlines() if ", " in row]
    if len(rows) != len(deals):
        sys.exit(f"Solvitaire answered {len(rows)} of {len(deals)} deals of {game}.")
    return [VERDICTS.get(row[-1], "unknown") for row in rows], sum(seconds for _, seconds in runs)


def measure(game: str, options: argparse.Namespace) -> tuple[float, list[str]]:
    """Print a game's row. Returns the ratio, and each disagreement in words."""
    rules = resolve_rules(game)
    ours, seconds = run_ours(rules, options.first_deal, options.deals)
    theirs, peer_seconds = solve_with_peer(game, options)
    # The clock of child processes ticks in hundredths.
    speed, peer_speed = len(ours) / seconds, len(theirs) / max(peer_seconds, 0.01)
    cells = [f"`{game}`", f"{speed:,.1f}", ours.count("unknown"), f"{peer_speed:,.2f}"]
    cells += [theirs.count("unknown"), f"{speed / peer_speed:,.1f}×"]
    print("|", " | ".join(map(str, cells)), "|", flush=True)
    pairs = [] if rules.filled_cells else zip(ours, theirs, strict=False)
    return speed / peer_speed, [
        f"{game} deal {deal}: we say {pair[0]}, and Solvitaire {pair[1]}"
        for deal, pair in enumerate(pairs, options.first_deal)
        if set(pair) == {"won", "lost"}
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvitaire", type=program, help="Solvitaire's program")
    parser.add_argument("--games", nargs="+", default=GAMES.split(), choices=GAMES.split())
    parser.add_argument("--first-deal", type=positive, default=1)
    parser.add_argument("--deals", type=positive, default=1000, help="ours, for each game")
    parser.add_argument("--peer-deals", type=positive, default=100, help="Solvitaire's")
    parser.add_argument("--timeout", type=positive, default=10, help="its seconds for a deal")
    options = parser.parse_args()
    print(f"{describe_machine()}. {options.deals:,} deals, of which Solvitaire gets")
    print(f"{options.peer_deals:,}, for up to {options.timeout} s each.\n")
    print("| Game | Deals a second | Unknown | Solvitaire | Unknown | Ratio |")
    print("|---" + "|--:" * 5 + "|", flush=True)
    results = {game: measure(game, options) for game in options.games}
    ratios = {game: ratio for game, (ratio, _) in results.items()}
    least = min(ratios, key=ratios.__getitem__)
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios.values()):,.1f}×.", end=" ")
    print(f"Least: {ratios[least]:,.1f}×, in {least}.")
    disputes = [dispute for _, found in results.values() for dispute in found]
    print("\n".join(disputes) or "No verdict of either solver contradicts the other's.")
    sys.exit(any(dispute.endswith("won") for dispute in disputes))


if __name__ == "__main__":
    main()
