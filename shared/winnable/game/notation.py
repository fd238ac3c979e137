"""Moves as people paste them."""

import re
from collections.abc import Iterable

from winnable.errors import InputError
from winnable.game.referee import Move

MAX_MOVES = 2000
MAX_MOVES_TEXT = 2**17

_ARROW = re.compile(r"[ \t]*(?:[-=]{0,2}>|→)[ \t]*")
_NUMBER = re.compile(r"([0-9]{1,4})(?:$|[.):]+)")
_SEPARATORS = re.compile(r"""[\s,;"'`\[\]\ufeff]+""")
# What `winnable solve` prints around the moves: all up to its verdict, and each deal's cards.
_PREAMBLE = re.compile(r"\A.*^[ \t]*Verdict:[^\n]*", re.DOTALL | re.MULTILINE)
_CARD_MOVE = re.compile(r"(?<![<\w])\w{2,3}>\w")
_NOTE = re.compile(r"\(turns [^()>]*\)")


def parse_moves(moves: str | Iterable[str]) -> list[Move]:
    """Moves from a list, or from text with any spacing, commas, arrows and numbering."""
    text = moves if isinstance(moves, str) else "\n".join(moves)
    if len(text) > MAX_MOVES_TEXT:
        raise InputError(f"The moves take more than {MAX_MOVES_TEXT:,} characters.", "moves")
    if preamble := _PREAMBLE.match(text):
        if _CARD_MOVE.search(preamble[0]):
            raise InputError("There are moves before the verdict. Give the moves alone.", "moves")
        text = text[preamble.end() :]
    text = _NOTE.sub(" ", text.replace("\ufe0f", ""))
    words = _without_numbers(_SEPARATORS.split(_ARROW.sub(">", " ".join(text.split()))))
    if len(words) > MAX_MOVES:
        raise InputError(f"A game has at most {MAX_MOVES:,} moves here.", "moves")
    parsed = []
    for number, word in enumerate(words, 1):
        try:
            parsed.append(Move.parse(word.rstrip(".")))
        except InputError as error:
            raise InputError(f"move {number}: {error}", "moves") from None
    return parsed


def _without_numbers(words: Iterable[str]) -> list[str]:
    """A number out of step shows that a line was lost in pasting, or means something else."""
    moves: list[str] = []
    last: int | None = None
    for word in words:
        if found := _NUMBER.match(word):
            number, word = int(found[1]), word[found.end() :]
            if last is None and moves:
                fault = f"{moves[-1][:20]!r} is followed by {number}, and has no number itself"
                raise InputError(f"move {len(moves)}: {fault}. Write 8H>2, or deal.", "moves")
            if last is not None and number != last + 1:
                raise InputError(f"The moves' numbers go from {last} to {number}.", "moves")
            last = number
        if word:
            moves.append(word)
    return moves
