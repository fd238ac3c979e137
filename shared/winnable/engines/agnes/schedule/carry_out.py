"""Turns an order of events into moves, by choosing which parent or space holds each card."""

from winnable.engines.agnes.cards import CARDS, FLOORS, HOME, children, only, parents, with_runs
from winnable.engines.agnes.moves import in_runs, is_legal, run_on
from winnable.engines.agnes.position import DEAL, move_of, play
from winnable.engines.agnes.schedule.events import DEALING, EVENT_COUNT, HOMING
from winnable.engines.kernel.compiler import Record, inlined, int64, kernel, lowest

# Before each event, a run may have to leave the card that goes home, and another make way for it.
LONGEST_LINE = 3 * EVENT_COUNT


@kernel
def _make(game: Record, schedule: Record, move: int) -> bool:
    if not is_legal(game, schedule.position, move):
        return False
    play(game, schedule.position, move)
    schedule.line[schedule.line_length] = move
    schedule.line_length += 1
    return True


@inlined
def _pack(game: Record, schedule: Record, card: int) -> bool:
    targets = parents(game, only(card)) & schedule.position.bare
    while targets and not _make(game, schedule, move_of(card, lowest(targets))):
        targets &= targets - 1
    return bool(targets)


@kernel
def _seat(game: Record, schedule: Record, card: int) -> bool:
    """Move a card onto a parent, or else into a space, which another run may have to leave."""
    if _pack(game, schedule, card):
        return True
    position = schedule.position
    if game.wrapping and parents(game, only(card)) & position.bare:
        # The bare parent ends the card's own run. Moving part of the run away takes it elsewhere.
        carried = with_runs(game, only(card), position.on_first, position.on_second)
        others = children(game, position.bare & ~carried) & carried
        if others:
            return _pack(game, schedule, lowest(others)) and _pack(game, schedule, card)
    in_spaces = position.on_floor & game.space_fillers & in_runs(game, position)
    could_leave = in_spaces & children(game, position.bare)
    if could_leave and not position.bare & FLOORS:
        _pack(game, schedule, lowest(could_leave))
    spaces = position.bare & FLOORS
    return bool(spaces and _make(game, schedule, move_of(card, lowest(spaces))))


@inlined
def _send_home(game: Record, schedule: Record, card: int) -> bool:
    position = schedule.position
    is_bare = (position.bare | position.loose) & only(card)
    if not is_bare and not _seat(game, schedule, run_on(game, position, card)):
        return False
    return _make(game, schedule, move_of(card, int64(HOME)))


@kernel
def carry_out(game: Record, schedule: Record) -> bool:
    """Play `schedule.events` on `schedule.position`, and say whether that wins by legal moves."""
    position = schedule.position
    for place in range(schedule.length):
        event = int64(schedule.events[place])
        card = event & 63
        if event >= DEALING:
            is_done = _make(game, schedule, int64(DEAL))
        elif event >= HOMING:
            is_done = _send_home(game, schedule, card)
        else:
            # A space that nothing may fill is of no use, and one more run to shift cards to is.
            is_idle = not game.space_fillers and position.on_floor & only(card) != 0
            is_done = is_idle or _seat(game, schedule, card)
        if not is_done:
            return False
    return bool(position.home == CARDS)
