"""Whole runs: join suit runs whenever that can be undone, and split them only for a purpose.

Here a card on its first parent is in a run, and one on its second is not.
"""

from winnable.engines.agnes.cards import CARDS, FLOORS, twins
from winnable.engines.agnes.moves import Choices, in_runs, liftable
from winnable.engines.kernel.compiler import Record, count, inlined


@inlined
def under_bare_parents(position: Record) -> int:
    """The cards whose parent of their own suit is bare."""
    return int((position.bare & CARDS) >> 1)


@inlined
def could_return(game: Record, position: Record) -> int:
    """The cards that could move back, if they moved onto their own suit."""
    on_floor = position.on_floor if position.stage >= game.any_space_stage else 0
    on_floor &= CARDS if game.space_takes_runs else position.bare
    return int(position.on_second | on_floor)


@inlined
def joinable(game: Record, position: Record) -> int:
    return in_runs(game, position) & under_bare_parents(position) & could_return(game, position)


@inlined
def crossed_twins(game: Record, position: Record) -> int:
    """Twin runs: those that lie on each other's parents, and can swap by way of a space."""
    if not position.bare & FLOORS or position.stage < game.twin_swap_stage:
        return 0
    crossed = position.on_second & in_runs(game, position)
    return int(crossed & twins(crossed))


@inlined
def _to_be_covered(game: Record, position: Record) -> int:
    """The cards and floors of the columns that are yet to be dealt to."""
    cards = 0
    for column in range(count(game.awaiting[position.stage])):
        cards |= position.columns[column]
    return cards


@inlined
def _staying_twins(game: Record, position: Record) -> int:
    """Twin runs: twins that both lie on their own suit stay there."""
    return int(position.on_first & twins(position.on_first)) if game.twin_runs else 0


@inlined
def _worth_splitting(game: Record, position: Record, loose: int, covered: int) -> int:
    """The cards in runs whose split could serve a newcomer, a twin, or escape from a deal."""
    movers = in_runs(game, position)
    linked = movers & position.on_first
    may_split = linked & ~_staying_twins(game, position)
    newcomers = movers ^ linked | loose
    newcomers |= position.home & ~(position.home >> 1) if game.take_back else 0
    if game.twin_runs:
        # A card that can get to its own suit has no use for its twin's place.
        newcomers &= ~(twins(linked) & under_bare_parents(position))
    wanted = may_split & covered
    if position.bare & FLOORS and position.stage >= game.any_space_stage:
        wanted |= may_split & twins(linked)
        wanted |= 0 if game.space_takes_runs else linked & position.bare & newcomers << 1
    # A card that packs on the twin suit needs its host bare, and pins the run that the host is in.
    while True:
        hosts = twins((newcomers | wanted) << 1) & movers
        above_hosts = ((hosts & linked) + linked) ^ linked | hosts
        more = (hosts >> 1 | above_hosts) & may_split & ~wanted
        if not more:
            return int(wanted)
        wanted |= more


@inlined
def without_idle_ways_home(game: Record, position: Record, choices: Choices, loose: int) -> Choices:
    """Idle moves: a card that is on its own suit, or can go there, goes home only to bare that.

    So a move home may name any card of a run, and those on it then go first.
    """
    to_home, to_first, to_second, to_space, spaces, may_deal = choices
    movers = (in_runs(game, position) | loose) & ~_staying_twins(game, position)
    needed = ~position.on_first | twins(movers)
    needed |= CARDS if spaces and not game.space_takes_runs else 0
    to_home = liftable(game, to_home, position.on_first, 0) & needed & ~to_first
    return Choices(to_home, to_first, to_second, to_space, spaces, may_deal)


@inlined
def _has_two_spaces_for_cards(game: Record, position: Record) -> bool:
    """Single cards can then be shifted in too many ways to tell which splits serve a purpose."""
    if game.space_takes_runs or position.stage < game.any_space_stage:
        return False
    return count(position.bare & FLOORS | position.splits & position.on_floor) > 1


@inlined
def without_idle_splits(game: Record, position: Record, choices: Choices, loose: int) -> Choices:
    to_home, to_first, to_second, to_space, spaces, may_deal = choices
    splits_freely = _has_two_spaces_for_cards(game, position)

    # 1. A card that can go to its own suit would be joined to it from anywhere else.
    to_second &= ~to_first
    to_space &= ~to_first if game.space_takes_runs and game.space_fillers == CARDS else CARDS

    # 2. If a split has been made, its purpose comes next. Otherwise a run may follow its head into
    #    a space that takes single cards, by way of the head's twin.
    if position.splits:
        to_home = 0
        to_first &= 0 if game.space_takes_runs else (position.splits & position.on_floor) >> 1
        to_space &= CARDS if splits_freely else position.on_first
    elif spaces and not game.space_takes_runs:
        to_space |= in_runs(game, position) & twins(position.bare) & game.space_fillers

    # 3. A split needs a purpose. Going to where a deal will land is one.
    to_space &= ~_staying_twins(game, position)
    singles = CARDS if game.space_takes_runs else position.bare
    if (to_second | to_space & singles) & position.on_first and not splits_freely:
        covered = _to_be_covered(game, position)
        idle = position.on_first & ~_worth_splitting(game, position, loose, covered)
        to_second &= ~idle | twins((covered & position.bare & CARDS) >> 1)
        to_space &= CARDS if covered & spaces else ~(idle & singles)
    return Choices(to_home, to_first, to_second, to_space, spaces, may_deal)
