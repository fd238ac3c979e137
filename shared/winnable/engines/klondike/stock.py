"""The stock and the waste as one row of cards, which the size of the waste divides.

No deal or redeal changes the row. A card's *place* in it counts from 1, so the card is on top of
the waste when the waste has that size.
"""

from winnable.engines.kernel.compiler import Record, count, inlined, int64, lowest


@inlined
def place_of(start: Record, stock: int, card: int) -> int:
    return count(stock & start.before[lowest(card)]) + 1


@inlined
def may_redeal(game: Record, passes: int) -> bool:
    return bool(passes < game.last_pass)


@inlined
def places_in_this_pass(game: Record, stock: int, waste: int) -> int:
    """A bit for each size that deals can give the waste."""
    return int64(game.turned_up[waste] | 1 << count(stock))


@inlined
def places_in_reach(game: Record, stock: int, waste: int, passes: int) -> int:
    later = game.turned_up[0] if may_redeal(game, passes) else 0
    return int64(places_in_this_pass(game, stock, waste) | later)


@inlined
def can_turn(game: Record, stock: int, waste: int, passes: int) -> bool:
    """Whether a deal or a redeal is allowed. They never both are."""
    return waste < count(stock) or (waste > 0 and may_redeal(game, passes))


@inlined
def turn(game: Record, stock: int, position: Record) -> None:
    """Deal, or redeal if the stock is empty."""
    if position.waste < count(stock):
        position.waste = min(position.waste + game.draw, count(stock))
    else:
        position.waste = 0
        position.passes += game.pass_step


@inlined
def comes_to(game: Record, stock: int, waste: int, passes: int, later: Record) -> bool:
    """Whether deals and redeals lead to the waste of a later position, in no more passes."""
    places = places_in_this_pass(game, stock, waste) if passes == later.passes else 0
    if passes + game.pass_step <= later.passes:
        places = places_in_reach(game, stock, waste, passes)
    return bool(places >> later.waste & 1)
