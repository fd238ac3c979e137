"""The kernel's one entrance."""

from winnable.engines.general.core.position import read_piles
from winnable.engines.general.core.table import ROOT
from winnable.engines.general.core.view import survey
from winnable.engines.kernel.compiler import Array, entry
from winnable.engines.lines.beam import search_beam
from winnable.engines.lines.columns import build_column_table
from winnable.engines.lines.nodes import Memory, begin
from winnable.engines.lines.scores import search_score
from winnable.engines.lines.shortest import search_shortest
from winnable.engines.lines.stock import build_stock_table, count_deals

TABLES, BEAM, SHORTEST, SCORE = range(4)


@entry
def search(kind: int, games: Array, piles: Array, memory: Memory, signals: Array) -> None:
    """Do as the desk asks. BEAM and SHORTEST need TABLES to have been made for these piles.

    The first of the `games` lists the steps, and the second takes them.
    """
    game, plain, desk, view = games[0], games[1], memory.desks[0], memory.views[0]
    position = memory.nodes[ROOT].position
    read_piles(game, piles[0], desk.start, position)
    survey(game, desk.start, position, view)
    count_deals(game, desk.stock)
    begin(desk, memory.nodes, memory.index)
    desk.minds_length = kind != SCORE
    if kind == TABLES:
        build_column_table(game, position, view, desk.columns)
        build_stock_table(game, desk.start, position, desk.stock)
    elif kind == BEAM:
        search_beam(game, plain, memory, signals)
    elif kind == SHORTEST:
        search_shortest(game, plain, memory, signals)
    else:
        search_score(game, memory, signals)
