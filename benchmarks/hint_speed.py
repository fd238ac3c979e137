"""How long a game maker waits for a hint and for a review, from a server with one warm worker.

Each time is a whole call of the Python client. A request that needs no worker stands beside them.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from common import describe_machine, positive
from support.fleet import Fleet
from winnable import Client, Position

REVIEWED_MOVES = 100


def timed(call, *arguments, **options):
    started = time.perf_counter()
    return call(*arguments, **options), 1000 * (time.perf_counter() - started)


def strayed(variant, deal, line, chance):
    """A game that follows a winning line for a while, and then goes on at random."""
    moves = line[: chance.randrange(len(line))][:REVIEWED_MOVES]
    position = Position(variant, deal, after=moves)
    while len(moves) < REVIEWED_MOVES and (legal := position.legal_moves):
        moves.append(chance.choice(legal))
        position = position.play(moves[-1])
    return moves


def measure(client, variant, games):
    """Milliseconds by kind of call, and how many of the reviews found a mistake."""
    chance, times, mistakes, deal = random.Random(1), {"status": [], "hint": [], "review": []}, 0, 0
    while len(times["review"]) < games:
        deal += 1
        if not (line := client.solve(variant, deal).moves):
            continue
        moves = strayed(variant, deal, line, chance)
        if len(moves) < REVIEWED_MOVES:
            continue
        after = moves[: chance.randrange(1, REVIEWED_MOVES)]
        times["status"].append(timed(client.status)[1])
        times["hint"].append(timed(client.solve, variant, deal, after=after)[1])
        review, spent = timed(client.review, variant, deal, moves=moves)
        times["review"].append(spent)
        mistakes += review.first_losing_move is not None
    return times, mistakes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=["agnes", "whitehead", "klondike"])
    parser.add_argument("--games", type=positive, default=100)
    options = parser.parse_args()
    print(f"{describe_machine()}\nMilliseconds: the median, and in brackets the ninth decile.")
    with tempfile.TemporaryDirectory() as folder, Fleet(folder) as fleet:
        fleet.start_api()
        fleet.start_worker()
        with Client(fleet.url) as client:
            for variant in options.variants:
                times, mistakes = measure(client, variant, max(options.games, 2))
                cells = [
                    f"{kind} {median(each):.0f} ({quantiles(each, n=10)[-1]:.0f})"
                    for kind, each in times.items()
                ]
                print(f"{variant}: {', '.join(cells)}; {mistakes} games had a mistake", flush=True)


if __name__ == "__main__":
    main()
