"""Whole runs: join suit runs whenever that can be undone, and split them only for a purpose.

Here a card on its first parent is in a run, and one on its second is not.
"""

from winnable.engines.agnes.cards import CARDS, FLOORS, twins
from winnable.engines.agnes.columns import column_cards
from winnable.engines.agnes.moves import Choices, in_runs
from winnable.engines.kernel.compiler import Record, count, inlined


@inlined
def _spaces_undo_joins(game: Record, position: Record) -> bool:
    return bool(game.runs_leave_for_spaces and position.stage >= game.first_space_stage)


@inlined
def joinable(game: Record, position: Record) -> int:
    """The cards that can move onto their own suit, and could move back."""
    movers = in_runs(game, position)
    on_floor = position.on_floor if _spaces_undo_joins(game, position) else 0
    return int(movers & (position.bare & CARDS) >> 1 & (position.on_second | on_floor))


@inlined
def _in_awaiting_columns(game: Record, position: Record, movers: int) -> int:
    """The movers that are in a column that will be dealt to, or that splits can put in one."""
    awaiting = game.awaiting[position.stage]
    if awaiting & position.bare or awaiting == game.awaiting[0]:
        return movers
    cards = 0
    for column in range(count(awaiting)):
        cards |= column_cards(position, column) & movers
    reached = cards
    while reached:
        reached = (reached | twins(reached)) >> 1 & movers & position.on_first & ~cards
        cards |= reached
    return cards


@inlined
def _worth_splitting(game: Record, position: Record, movers: int, newcomers: int) -> int:
    """The cards in runs whose split could serve a deal, a space, or a newcomer's packing."""
    linked = may_split = movers & position.on_first
    if position.stage >= game.twin_runs_stage:
        # Twin runs: twins that both lie on their own suit stay there, and one that can get there
        # has no use for the other's place.
        may_split &= ~twins(position.on_first)
        newcomers &= ~(twins(linked) & (position.bare & CARDS) >> 1)
    wanted = 0
    if game.awaiting[position.stage]:
        wanted = linked & _in_awaiting_columns(game, position, movers)
    if position.bare & FLOORS and game.space_fillers == CARDS:
        wanted |= may_split & twins(linked) if _spaces_undo_joins(game, position) else linked
    elif position.bare & FLOORS and game.space_fillers and not game.space_takes_runs:
        wanted = linked
    # A card that packs on the twin suit needs its host bare, and pins the run that the host is in.
    while True:
        hosts = twins((newcomers | wanted) << 1) & movers
        above_hosts = ((hosts & linked) + linked) ^ linked | hosts
        more = (hosts >> 1 | above_hosts) & may_split & ~wanted
        if not more:
            return int(wanted)
        wanted |= more


@inlined
def without_idle_splits(game: Record, position: Record, choices: Choices, loose: int) -> Choices:
    to_home, to_first, to_second, to_space, spaces, may_deal = choices
    if joinable(game, position):
        # A split has been made, and its purpose comes next.
        to_home = to_first = 0
        to_space &= position.on_first if game.space_takes_runs else CARDS
    if (to_second | to_space) & position.on_first:
        movers = in_runs(game, position)
        newcomers = movers & ~position.on_first | loose
        newcomers |= position.home & ~(position.home >> 1) if game.take_back else 0
        idle = position.on_first & ~_worth_splitting(game, position, movers, newcomers)
        to_second &= ~idle
        to_space &= ~idle
    return Choices(to_home, to_first, to_second, to_space, spaces, may_deal)
