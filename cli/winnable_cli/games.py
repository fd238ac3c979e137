"""Rules, layouts and solutions in words."""

import itertools
import textwrap
from collections.abc import Sequence

from winnable.game.cards import RANKS, Card, Deck, card_name, deck_names
from winnable.game.referee import Board
from winnable.game.rules import Rules, option_values
from winnable.game.variants import VARIANTS, published_rates, spell, title
from winnable.game.wording import describe
from winnable.jobs.models import DealRequest, Solve
from winnable_cli.text import counted, table

WIDTH = 90
MOVES_A_LINE = 6
STOCK_CARDS_A_LINE = 14


def list_variants() -> list[str]:
    return table([(name, variant.summary) for name, variant in VARIANTS.items()], "<<")


def describe_game(variant: str, rules: Rules) -> list[str]:
    changed = rules != VARIANTS[variant].rules
    heading = title(variant, rules) if changed else f"{variant}: {VARIANTS[variant].summary}"
    words = [
        textwrap.fill(point, WIDTH, initial_indent="- ", subsequent_indent="  ")
        for point in describe(rules)
    ]
    options = [(f"{name}={spell(value)}", _other_values(name, value)) for name, value in rules]
    lines = [heading, "", *words, "", *table([("--rule", "or"), *options], "<<")]
    published = describe_published(rules)
    return [*lines, "", *published] if published else lines


def game_as_json(variant: str, rules: Rules) -> dict[str, object]:
    summary = VARIANTS[variant].summary
    return {"name": variant, "summary": summary, "rules": rules, "words": describe(rules)}


def describe_published(rules: Rules) -> list[str]:
    """A line with the figures that others give for these rules, if there are any."""
    figures = [
        f"{rate.source} {rate.won / rate.deals:.2%} of {rate.deals:,} deals"
        for rate in published_rates(rules)
    ]
    return [f"Published for these rules: {'; '.join(figures)}"] if figures else []


def describe_deal(request: DealRequest, rules: Rules, deck: Deck) -> list[str]:
    """The opening position, with the columns running down the page."""
    which = "the deal as read" if request.deal is None else f"deal {request.deal}"
    if request.deal is not None and request.numbering == "pysolfc":
        which = f"PySolFC {which}"
    board = Board(rules, deck)
    home = deck_names(itertools.chain.from_iterable(board.foundations))
    stock = _in_rows(deck_names(board.stock), STOCK_CARDS_A_LINE)
    rows = [("Foundations", f"{' '.join(home) or 'empty'}, base {RANKS[board.base_rank]}")]
    if board.reserves:
        rows.append(("Reserves", " ".join(deck_names(pile[0] for pile in board.reserves))))
    rows += itertools.zip_longest(["Stock"], map(" ".join, stock or [["empty"]]), fillvalue="")
    return [f"{title(request.variant, rules)}, {which}", *table(rows, "<<"), "", *_tableau(board)]


def describe_solve(solve: Solve) -> list[str]:
    nodes = counted(solve.nodes or 0, "node")
    if solve.verdict == "unknown":
        return [f"Verdict: unknown. The budget ran out after {nodes}: try a larger --max-nodes."]
    if solve.verdict == "lost":
        search = "search" if solve.pruning else "search without pruning"
        return [f"Verdict: lost. A whole {search} of {nodes} found no way to win."]
    moves = [f"{number:>3}. {move:<5}" for number, move in enumerate(solve.moves, 1)]
    heading = f"Verdict: won, in {counted(len(moves), 'move')}, after a search of {nodes}."
    return [heading, "", *("  ".join(row).rstrip() for row in _in_rows(moves, MOVES_A_LINE))]


def _tableau(board: Board) -> list[str]:
    columns = [
        [f"{number:>3} ", *(_face(card, place < hidden) for place, card in enumerate(column))]
        for number, (column, hidden) in enumerate(zip(board.columns, board.hidden, strict=True), 1)
    ]
    return [" ".join(row).rstrip() for row in itertools.zip_longest(*columns, fillvalue=" " * 4)]


def _face(card: Card, down: bool) -> str:
    return f"<{card_name(card)}>" if down else f" {card_name(card)} "


def _in_rows(words: Sequence[str], size: int) -> list[Sequence[str]]:
    return [words[start : start + size] for start in range(0, len(words), size)]


def _other_values(name: str, value: object) -> str:
    if isinstance(value, tuple):
        return "the sizes of up to ten columns"
    values = option_values(name)
    return ", ".join(spell(other) for other in values if other != value)
