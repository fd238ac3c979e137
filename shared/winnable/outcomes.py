"""What solving gives: verdicts, solutions, and the one byte that is stored for each deal.

    bit  7 6 5 4 3 2   1 0
         effort class  verdict: 1 won, 2 lost, 3 unknown

A zero byte is a deal that is not finished. Effort class c holds the node counts from
2 ** (c / 2) up to 2 ** ((c + 1) / 2). Stored jobs depend on this layout.
"""

from dataclasses import dataclass
from math import isqrt
from typing import Literal

from winnable.game.referee import Move

Verdict = Literal["won", "lost", "unknown"]

UNFINISHED, WON, LOST, UNKNOWN = range(4)
VERDICTS: dict[int, Verdict] = {WON: "won", LOST: "lost", UNKNOWN: "unknown"}
VERDICT_CODES: dict[Verdict, int] = {verdict: code for code, verdict in VERDICTS.items()}
VERDICT_BITS = 2
VERDICT_MASK = 3
EFFORT_CLASSES = 64


@dataclass(frozen=True)
class Solution:
    """One deal's verdict. `moves` are a line that wins, or else a blind player's game as played."""

    verdict: Verdict
    nodes: int
    moves: tuple[Move, ...] = ()
    tries_won: int | None = None


@dataclass(frozen=True)
class ChunkResult:
    """The deals of a chunk that were finished, always an unbroken run from its first."""

    outcomes: bytes
    won: int
    lost: int
    unknown: int
    nodes: int
    hardest_index: int
    hardest_nodes: int
    tries_won: bytes = b""
    """If the question has `tries`, a byte for each deal: how many of them were won."""


def effort_class(nodes: int) -> int:
    """The effort class of a node count."""
    return min(max((nodes * nodes).bit_length() - 1, 0), EFFORT_CLASSES - 1)


def effort_floor(effort: int) -> int:
    """The smallest node count of at least 2 ** (effort / 2), where that class begins."""
    return isqrt((1 << effort) - 1) + 1


def encode(verdict: Verdict, nodes: int) -> int:
    """The outcome byte of a finished deal."""
    return effort_class(nodes) << VERDICT_BITS | VERDICT_CODES[verdict]


def verdict_of(outcome: int) -> Verdict | None:
    """The verdict in an outcome byte, or None if the deal is not finished."""
    return VERDICTS.get(outcome & VERDICT_MASK)


def effort_of(outcome: int) -> int:
    """The effort class in an outcome byte."""
    return outcome >> VERDICT_BITS
