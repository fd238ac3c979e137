"""Moves as people paste them, and as books write them.

    moves  = ([number] move)*
    move   = ("deal" | "draw") ["x" number] | "redeal" | card (arrow | "to" | "on") target
    target = "F" | "cell" | ["column"] number | card

A `(turns …)` after a deal is a note, and so is what stands above the verdict of `winnable solve`.
"""

import re
from collections.abc import Iterable, Iterator

from winnable.errors import InputError
from winnable.game.cards import Card, card_name, parse_card
from winnable.game.referee import Board, IllegalMoveError, Move, play_moves
from winnable.game.tokens import PADDING, decode, lines_of

MAX_MOVES = 2000
MAX_MOVES_TEXT = 2**17

_SYNONYMS = {
    "draw": "deal",
    "recycle": "redeal",
    **dict.fromkeys(["to", "on", "onto", ">", "->", "-->", "=>", "==>", "→"], ">"),
    **dict.fromkeys(["f", "foundation", "foundations", "home"], "F"),
    **dict.fromkeys(["col", "column", "pile", "space"], "column"),
    "freecell": "cell",
    "×": "x",
}
# Over the text of `_spelled`, where each token is followed by a space.
_CARD = "[2-9ATJQK][CDHS]"
_MOVE = re.compile(
    r"(?:(?P<number>[0-9]{1,4}) (?:\) )?)?(?:(?P<redeal>redeal )"
    rf"|deal (?:x ?(?P<times>[1-9][0-9]{{0,3}}) )?(?:\( turns (?:{_CARD} |automatic )*\) )?"
    rf"|(?P<card>{_CARD}) > "
    rf"(?:F|(?P<cell>(?:free )?cell)|(?:column )?(?P<column>[0-9]{{1,2}})|(?P<onto>{_CARD})) )"
)
_SIGN = re.compile(rf"[-=]*+>|[-=]++|[^\s{PADDING}.:\[\]]")
_VERDICT = re.compile(r"^[ \t]*+Verdict:.*", re.MULTILINE)
_ADVICE = re.compile(r"^(?:Hint|Keeps the win|Loses|Not settled):.*", re.MULTILINE)
_CARD_MOVE = re.compile(r"(?<![<\w])\w{2,3}>\w")


def parse_moves(moves: str | Iterable[str], board: Board | None = None) -> list[Move]:
    """Moves from a list or a text. A move onto a card needs the `board` that they start from."""
    text = moves if isinstance(moves, str) else "\n".join(moves)
    if len(text) > MAX_MOVES_TEXT:
        raise InputError(f"The moves take more than {MAX_MOVES_TEXT:,} characters.", "moves")
    *above, text = _VERDICT.split(decode(text, MAX_MOVES_TEXT))
    if any(_CARD_MOVE.search(_ADVICE.sub("", part)) for part in above):
        raise InputError("There are moves before the verdict. Give the moves alone.", "moves")
    written = _written("".join(f"{token} " for token in _spelled(text)))
    if all(onto is None for _, onto in written):
        return [move for move, _ in written]
    if board is None:
        raise InputError("A move onto a card needs its position.", "moves")
    now, parsed = board.copy(), list[Move]()
    for move, onto in written:
        parsed.append(move if onto is None else _move_onto(onto, move, now, len(parsed) + 1))
        try:
            now.play(parsed[-1])
        except IllegalMoveError:
            play_moves(board, parsed)  # Raises the same, with the move's number.
    return parsed


def _spelled(text: str) -> Iterator[str]:
    """Each card, word and sign in one spelling, without the separators."""
    for line in lines_of(text):
        for place, gap in enumerate(line.gaps):
            yield from (_SYNONYMS.get(sign, sign) for sign in _SIGN.findall(gap))
            if line.shape[place : place + 1] == "c":
                yield card_name(line.cards[place])
            elif place < len(line.words):
                word = line.words[place]
                yield _SYNONYMS.get(
                    word.lower(), word if line.shape[place] == "x" else word.lower()
                )


def _written(text: str) -> list[tuple[Move, Card | None]]:
    """Each move, and the card that it goes onto if it names one."""
    moves: list[tuple[Move, Card | None]] = []
    place, last = 0, None
    while place < len(text):
        found = _MOVE.match(text, place)
        if not found or (found["number"] and moves and last is None):
            raise _no_move(text[place : place + 40].split(), len(moves) + 1)
        # A number out of step shows that a line was lost in pasting, or means something else.
        if found["number"] and last is not None and int(found["number"]) != last + 1:
            raise InputError(f"The moves' numbers go from {last} to {found['number']}.", "moves")
        place, last = found.end(), int(found["number"]) if found["number"] else last
        card, onto = (parse_card(found[n]) if found[n] else None for n in ("card", "onto"))
        column = int(found["column"]) if found["column"] else None
        move = Move(card, column, redeal=bool(found["redeal"]), cell=bool(found["cell"]))
        moves += [(move, onto)] * int(found["times"] or 1)
        if len(moves) > MAX_MOVES:
            raise InputError(f"A game has at most {MAX_MOVES:,} moves here.", "moves")
    return moves


def _no_move(tokens: list[str], number: int) -> InputError:
    cause = f"{' '.join(tokens[:3])!r} is not a move"
    if tokens[1:2] == [">"] and not re.fullmatch(_CARD, tokens[0]):
        cause = f"{tokens[0]!r} is not a card"
    advice = "Write 8H>2, 8H>9H, 3S>F, 7H>cell, deal, deal x3 or redeal. Begin a remark with '# '."
    return InputError(f"move {number}: {cause}. {advice}", "moves")


def _move_onto(onto: Card, move: Move, board: Board, number: int) -> Move:
    for column, cards in enumerate(board.columns, 1):
        if cards[-1:] == [onto]:
            return Move(move.card, column)
    for cards in board.foundations:
        if cards[-1:] == [onto] and card_name(onto)[1] == str(move)[1]:
            return move
    written = f"{str(move)[:2]}>{card_name(onto)}"
    cause = f"{card_name(onto)} is neither the last card of a column nor on that card's foundation"
    raise IllegalMoveError(f"move {number} ({written}): {cause}", "moves")
