"""How the readers' time grows with their input: `python benchmarks/reader_growth.py`.

Each text is read at one size and at ten times that. The exit status is 1 if any takes over 20
times as long, which is far below the 100 of a quadratic reader.
"""

import argparse
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from winnable.errors import InputError
from winnable.game.dealfiles import FORMATS, read_decks, write_deal
from winnable.game.notation import MAX_MOVES_TEXT, parse_moves
from winnable.game.numbering import numbered_deck
from winnable.game.variants import resolve_rules

RULES = resolve_rules("klondike")
DEALS = {format: write_deal(numbered_deck(1, RULES), RULES, format) for format in FORMATS}
MOST_GROWTH = 20
# Shorter times say more about the machine than about the reader.
LEAST_SECONDS = 0.002

# What stands before a run of junk, and what the run repeats.
STARTS = ["", "Talon: ", "QS ", "Name: ", "1 ", "name,cards\n", '{"a": "', "(", "#", "deal "]
JUNK = [*' \t,:-=<([#?"1aé', "QS", "QS ", "1 ", "a ", "a: ", ":\n", "# a\n", "QS\n", "{}", "\x1b["]


def seconds(read: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    with suppress(InputError):
        read(text)
    return time.process_time() - start


def growth(read: Callable[[str], object], start: str, piece: str, size: int) -> float:
    small, large = (start + piece * (size // len(piece) * times) + "!" for times in (1, 10))
    least = min(seconds(read, small) for _ in range(3))
    return seconds(read, large) / max(least, LEAST_SECONDS)


def read_file(text: str) -> object:
    return read_decks(text, RULES)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=70_000, help="characters of the smaller text")
    size = parser.parse_args().size
    header = "name," + ",".join(f"card {n}" for n in range(1, 53)) + "\n"
    files = {format: ("", text) for format, text in DEALS.items()}
    files["table"] = header, "a," + DEALS["sequence"].replace(" ", ",")
    files["numbers"] = "", "123456789012345\n"
    ratios = {name: growth(read_file, *file, size) for name, file in files.items()}
    for name, read, length in (
        ("file", read_file, size),
        ("moves", parse_moves, MAX_MOVES_TEXT // 11),
    ):
        junk = {
            (start, piece): growth(read, start, piece, length) for start in STARTS for piece in JUNK
        }
        worst = max(junk, key=junk.__getitem__)
        ratios[f"junk as {name}, the worst of {len(junk)}: {worst}"] = junk[worst]
    for name, ratio in ratios.items():
        print(f"{ratio:5.1f} times as long: {name}")
    return int(max(ratios.values()) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
