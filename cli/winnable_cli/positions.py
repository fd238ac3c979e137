"""Positions, solutions and reviews in words."""

import itertools
import textwrap
from collections.abc import Sequence

from winnable.game.numbering import deal_title
from winnable.game.referee import Board, Move, play_moves
from winnable.game.steps import is_from_pysolfc, steps
from winnable.game.variants import title
from winnable.jobs.layout import Layout
from winnable.jobs.solves import PlayedGame, Review, Solve, StartRequest
from winnable_cli.text import counted, table

CELL_WIDTH = 12
LINE_WIDTH = 6 * CELL_WIDTH
CARDS_A_LINE = 14
MARKS = {"won": "Keeps the win", "lost": "Loses", "unknown": "Not settled"}

WHY_WIDTH = 90

# By the audit's result and the verdict.
AUDITS: dict[tuple[str, str | None], str] = {
    ("confirmed", "won"): "The referee replayed the win.",
    ("confirmed", "lost"): "A second, independent search proved the loss again.",
    ("refuted", "won"): "The first search called this lost, which is a bug. Please report it.",
    ("open", "lost"): "A second search could neither prove nor refute the loss within its budget.",
    ("open", "unknown"): "There is no verdict to check.",
}

AUTOMATIC = "PySolFC makes the deals marked automatic by itself: do not click the stock for them."


def describe_position(request: StartRequest, game: PlayedGame) -> list[str]:
    """The position after the moves, with the columns running down the page."""
    which = f"{deal_title(request.numbering)}deal {request.deal}"
    if request.deal is None:
        which = "the deal as read" if game.deck else "the position as read"
    if game.moves:
        which += f", after {counted(len(game.moves), 'move')}"
    layout = Layout.of(game.end)
    tops = [pile[-1] for pile in layout.foundations.values() if pile]
    rows = [("Foundations", f"{' '.join(tops) or 'empty'}, base {layout.base}")]
    if layout.cells:
        rows += _pile_rows("Cells", ["".join(cell) or "-" for cell in layout.cells])
    if len(layout.reserves) == 1:
        rows += _pile_rows("Reserve", layout.reserves[0])
    elif layout.reserves:
        rows += _pile_rows("Reserves", ["/".join(pile) or "-" for pile in layout.reserves])
    if game.end.rules.stock_size:
        rows += _pile_rows("Stock", layout.stock)
    if layout.waste:
        rows += _pile_rows("Waste", layout.waste)
    if game.end.rules.passes != 1 and layout.redeals_left is not None:
        rows.append(("Redeals", f"{layout.redeals_left} left"))
    heading = f"{title(request.variant, game.end.rules)}, {which}"
    return [heading, *table(rows, "<<"), "", *_tableau(layout)]


def describe_findings(request: StartRequest, game: PlayedGame, found: Solve | Review) -> list[str]:
    """All that is no move stands above the verdict, so that the output can be pasted as moves."""
    in_pysolfc = is_from_pysolfc(request.variant, request.numbering)
    if isinstance(found, Review):
        played = found.won_until or 0
        start, line = play_moves(game.start, game.moves[:played]), found.winning_line
        moves = _numbered(start, line, played + 1, in_pysolfc) if found.verdict != "won" else []
        return [
            *_review(found),
            *(["", f"A win from move {played + 1} on:", *moves] if moves else []),
        ]
    moves = _numbered(game.end, found.moves, len(game.moves) + 1, in_pysolfc)
    notes = [AUTOMATIC] if any("automatic" in line for line in moves) else []
    verdict = _blind_verdict(found) if found.is_blind else _verdict(found)
    if found.audit:
        notes.append(f"Audit: {found.audit}. {AUDITS[found.audit, found.verdict]}")
    notes += _assessment(found)
    why = textwrap.wrap(found.why or "", WHY_WIDTH)
    return [*notes, f"Verdict: {verdict}", *why, *([""] if moves else []), *moves]


def _assessment(solve: Solve) -> list[str]:
    notes = []
    if solve.score is not None:
        proof: dict[bool | None, str] = {
            True: ", the most possible",
            False: ", the most found within the budget",
        }
        notes.append(
            f"Score: {counted(solve.score, 'card')} home{proof.get(solve.score_proved, '')}."
        )
    if solve.grade is not None:
        notes.append(f"Grade: {solve.grade} of 5, by how hard a program finds it.")
    if solve.shortest is not None:
        proved = "proved" if solve.shortest else "not proved within the budget"
        bound = f"No win has fewer than {counted(solve.lower_bound or 0, 'move')}"
        notes.append(f"Shortest: {proved}. {bound}{', redeals aside' * ('redeal' in solve.moves)}.")
    for verdict, label in MARKS.items():
        moves = [move for move, mark in (solve.marks or {}).items() if mark == verdict]
        notes += [f"{label}: {line}" for line in textwrap.wrap(", ".join(moves), LINE_WIDTH)]
    return notes + ([f"Hint: {solve.moves[0]}, {solve.hint}."] if solve.hint else [])


def _verdict(solve: Solve) -> str:
    nodes = counted(solve.nodes or 0, "node")
    if solve.verdict == "unknown":
        return f"unknown. The budget ran out after {nodes}: try a larger --max-nodes."
    if solve.verdict == "lost":
        search = "search" if solve.pruning else "search without pruning"
        return f"lost, after a whole {search} of {nodes}."
    return f"won, in {counted(len(solve.moves), 'move')}, after a search of {nodes}."


def _blind_verdict(solve: Solve) -> str:
    player, moves = f"the {solve.player} player", counted(len(solve.moves), "move")
    tries = f" It won {solve.tries_won} of {solve.tries} tries." if solve.tries else ""
    if solve.verdict == "unknown":
        return f"unknown. This is how {player} goes on, until a card given as ?? turns up."
    if solve.verdict == "lost":
        return f"lost by {player}, after {moves}.{tries} The game may be winnable all the same."
    return f"won by {player}, in {moves}, without seeing a hidden card.{tries}"


def _review(review: Review) -> list[str]:
    count, won, lost = len(review.moves), review.won_until, review.lost_from
    lines = ["Every move is legal."]
    if review.verdict == "won":
        end = "it can still be won" if review.winning_line else "it is won"
        return [*lines, f"The game is sound: no move threw the win away, and {end}."]
    if lost == 0:
        return [*lines, "The game could not be won from the start, so no move is to blame."]
    if review.first_losing_move:
        mistake = f"Move {lost}, {review.moves[review.first_losing_move - 1]}"
        return [*lines, f"{mistake}, threw the win away. {review.better_move} would have kept it."]
    if won is not None:
        lines.append(f"The game could still be won {_when(won)}.")
    if lost is not None:
        lines.append(f"It was lost {_when(lost)}.")
    first, last = 0 if won is None else won + 1, count if lost is None else lost - 1
    span = _when(first) if first == last else f"{_when(first)} and up to move {last}"
    return [*lines, f"The budget left it open {span}: try a larger --max-nodes."]


def _when(moves: int) -> str:
    return f"after move {moves}" if moves else "at the start"


def _numbered(start: Board, moves: Sequence[str], first: int, in_pysolfc: bool) -> list[str]:
    lines = [""]
    for number, step in enumerate(steps(start, map(Move.parse, moves), in_pysolfc), first):
        cell = f"{number:>3}. {step.move}"
        if step.move == Move():
            turned = " ".join(Layout.of(step.board).turned)
            cell += f" (turns {turned}{', automatic' * step.automatic})"
        if lines[-1] and len(lines[-1]) + len(cell) > LINE_WIDTH:
            lines.append("")
        lines[-1] += cell + " " * (-len(cell) % CELL_WIDTH or CELL_WIDTH)
    return [line.rstrip() for line in lines if line]


def _pile_rows(name: str, cards: Sequence[str]) -> list[tuple[str, str]]:
    starts = range(0, len(cards), CARDS_A_LINE)
    lines = [" ".join(cards[start : start + CARDS_A_LINE]) for start in starts] or ["empty"]
    return list(itertools.zip_longest([name], lines, fillvalue=""))


def _tableau(layout: Layout) -> list[str]:
    columns = [
        [
            f"{number:>3} ",
            *(f"<{card}>" for card in pile[:down]),
            *(f" {card} " for card in pile[down:]),
        ]
        for number, (pile, down) in enumerate(zip(layout.columns, layout.hidden, strict=True), 1)
    ]
    return [" ".join(row).rstrip() for row in itertools.zip_longest(*columns, fillvalue=" " * 4)]
