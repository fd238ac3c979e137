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
# What `winnable solve` prints around the moves: all up to its verdict, and notes in parentheses.
_PREAMBLE = re.compile(r"\A.*^\s*Verdict:[^\n]*", re.DOTALL | re.MULTILINE)
_NOTE = re.compile(r"\(turns [^()\n]*\)")


def parse_moves(moves: str | Iterable[str]) -> list[Move]:
    """Moves from a list, or from text with any spacing, commas, arrows and numbering."""
    text = moves if isinstance(moves, str) else "\n".join(moves)
    if len(text) > MAX_MOVES_TEXT:
        raise InputError(f"The moves take more than {MAX_MOVES_TEXT:,} characters.", "moves")
    text = _NOTE.sub(" ", _PREAMBLE.sub("", text.replace("\ufe0f", "")))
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
    """A gap in the numbers shows that a line was lost in pasting, so the rest is another game."""
    moves, last = [], None
    for word in words:
        if number := _NUMBER.match(word):
            if last is not None and int(number[1]) != last + 1:
                raise InputError(f"The moves' numbers go from {last} to {number[1]}.", "moves")
            last, word = int(number[1]), word[number.end() :]
        if word:
            moves.append(word)
    return moves
