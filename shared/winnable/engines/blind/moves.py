"""The moves that are worth a thought, and what each does to a view.

A move is its card, plus 256 times its target, plus 65,536 times its source. A target is a column,
a cell or `FOUNDATION`. A source is a pile, `FOUNDATION`, or `TALON` plus a place in the talon.
"""

from winnable.engines.blind.game import (
    CARDS,
    LEVEL_MASK,
    NUMBERS,
    TO_COLUMNS,
    TO_WASTE,
    UNLIMITED,
    holds,
    is_card,
    is_carried,
    is_run,
    packs,
    suit_of,
)
from winnable.engines.blind.view import (
    HOME,
    MAX_PILES,
    is_floor,
    next_deal_size,
    next_home,
    reach_from,
)
from winnable.engines.kernel.compiler import Array, Record, inlined, int64, kernel, lowest
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import MAX_COLUMNS

FOUNDATION, TALON = MAX_PILES, MAX_PILES + 1
NO_MOVE, REDEAL, DEAL = range(NUMBERS - 3, NUMBERS)

# A column takes at most eight cards. Each card can go to a cell and to two kinds of space. That
# leaves the four foundations, and the deal.
MAX_MOVES = 8 * MAX_COLUMNS + 3 * DECK_SIZE + 4 + 1


@inlined
def make_move(card: int, source: int, target: int) -> int:
    return card | target << 8 | source << 16


@inlined
def card_of(move: int) -> int:
    return move & 0xFF


@inlined
def target_of(move: int) -> int:
    return move >> 8 & 0xFF


@inlined
def source_of(move: int) -> int:
    return move >> 16


@inlined
def put(view: Record, card: int, pile: int) -> None:
    view.under[card], view.top[pile] = view.top[pile], card


@inlined
def _take_from_talon(game: Record, view: Record, place: int) -> None:
    """The card may be one that only further deals bring to the top: they are made first."""
    if not holds(reach_from(game, view, view.turned), place) and view.redeals_left != UNLIMITED:
        view.redeals_left -= 1
    view.turned, view.has_dealt = place, True
    view.talon_size -= 1
    for later in range(place, view.talon_size):
        view.talon[later] = view.talon[later + 1]


@inlined
def _deal(game: Record, view: Record) -> None:
    cards = next_deal_size(game, view)
    if game.stock != TO_WASTE:
        first_pile = 0 if game.stock == TO_COLUMNS else game.columns
        for index in range(cards):
            put(view, int64(view.talon[view.turned + index]), first_pile + index)
    view.turned += cards
    view.has_dealt = True


@inlined
def _leave_column(game: Record, view: Record, column: int) -> None:
    """Its last face-up card has gone."""
    view.uncovered = view.face_down[column] > 0
    filler = int64(view.top[game.columns])
    if game.reserve_fills_spaces and not view.uncovered and is_card(filler):
        view.top[game.columns] = view.under[filler]
        put(view, filler, column)


@kernel
def play(game: Record, view: Record, move: int) -> None:
    """Make a legal move. The cards of a deal must have been shown."""
    if move == DEAL:
        _deal(game, view)
        return
    if move == REDEAL:
        view.turned, view.has_played = 0, False
        if view.redeals_left != UNLIMITED:
            view.redeals_left -= 1
        return
    card, source, target = card_of(move), source_of(move), target_of(move)
    last = card
    if source >= TALON:
        _take_from_talon(game, view, source - TALON)
    elif source == FOUNDATION:
        view.home ^= 1 << card
    else:
        last, view.top[source] = int64(view.top[source]), view.under[card]
        if source < game.columns and not is_card(view.top[source]):
            _leave_column(game, view, source)
    if target == FOUNDATION:
        view.home |= 1 << card
        view.under[card] = HOME
    else:
        view.under[card], view.top[target] = view.top[target], last
    view.has_played = True


@inlined
def waste_top(game: Record, view: Record) -> int:
    """As a set of places in the talon."""
    return int(1 << view.turned >> 1) if game.stock == TO_WASTE else 0


@inlined
def is_spare(game: Record, view: Record, card: int) -> bool:
    """Whether no card will need this one to lie on. Those of its own suit can go home."""
    return card & LEVEL_MASK <= 1 or not game.children[card] & ~(view.home | suit_of(card))


@kernel
def safe_move(game: Record, view: Record) -> int:
    """A move home that gives nothing up, or `NO_MOVE`."""
    wanted = next_home(view)
    for pile in range(game.piles):
        card = int64(view.top[pile])
        if is_card(card) and holds(wanted, card) and is_spare(game, view, card):
            return make_move(card, pile, FOUNDATION)
    # Taking a card from the waste changes which cards the next pass brings to the top.
    if waste_top(game, view) and (game.deal_size == 1 or not view.redeals_left):
        card = int64(view.talon[view.turned - 1])
        if holds(wanted, card) and is_spare(game, view, card):
            return make_move(card, TALON + view.turned - 1, FOUNDATION)
    return NO_MOVE


@inlined
def welcome(game: Record, view: Record) -> tuple[int, int]:
    """The cards that the top of some column would take, and those that a space would."""
    on_cards, in_spaces = 0, 0
    for column in range(game.columns):
        top = int64(view.top[column])
        if is_card(top):
            on_cards |= game.children[top]
        elif is_floor(top) and (view.has_dealt or not game.late_spaces):
            in_spaces = game.fill_spaces
    return on_cards, in_spaces


@kernel
def _offer(
    game: Record, view: Record, card: int, source: int, in_spaces: int, moves: Array, count: int
) -> int:
    """Add the card's moves to columns. Of the spaces that are alike, the first is enough."""
    under = int64(view.under[card])
    floors_tried = 1 << (under - NUMBERS) if is_floor(under) else 0
    for column in range(game.columns):
        top = int64(view.top[column])
        if is_floor(top):
            fits = holds(in_spaces, card) and not holds(floors_tried, top - NUMBERS)
            floors_tried |= 1 << (top - NUMBERS)
        else:
            fits = column != source and packs(game, card, top)
        if fits:
            moves[count] = make_move(card, source, column)
            count += 1
    return count


@inlined
def _free_cell(game: Record, view: Record) -> int:
    """The first one's pile, or else 0."""
    for cell in range(game.first_cell, game.piles):
        if not is_card(view.top[cell]):
            return cell
    return 0


@inlined
def _offer_alone(view: Record, card: int, source: int, cell: int, moves: Array, count: int) -> int:
    """Add the moves of a bare card to its foundation, and to this cell if there is one."""
    if holds(next_home(view), card):
        moves[count] = make_move(card, source, FOUNDATION)
        count += 1
    if cell:
        moves[count] = make_move(card, source, cell)
        count += 1
    return count


@inlined
def _may_split(game: Record, view: Record, under: int, is_thorough: bool) -> bool:
    """The usual reasons are to send a card of the run home, or through a space card by card."""
    has_reason = is_thorough or game.single_to_space or holds(next_home(view), under)
    return bool(game.split_runs and has_reason)


@kernel
def list_moves(
    game: Record, view: Record, talon_places: int, is_thorough: bool, moves: Array
) -> int:
    """Fill `moves` with moves of cards, among them those at these places of the talon."""
    on_cards, in_spaces = welcome(game, view)
    cell, count, in_hand = _free_cell(game, view), 0, 0
    for pile in range(game.piles):
        card, spaces = int64(view.top[pile]), in_spaces
        if is_card(card):
            count = _offer_alone(view, card, pile, cell * (pile < game.first_cell), moves, count)
        while is_card(card):
            under = int64(view.under[card])
            is_last = pile >= game.columns or not is_carried(game, card, under)
            is_head = is_last or not is_run(game, card, under)
            may_move = is_head or _may_split(game, view, under, is_thorough)
            if may_move and holds(on_cards | spaces, card):
                count = _offer(game, view, card, pile, spaces, moves, count)
            in_hand |= int64(is_head) << card
            if is_last:
                break
            card, spaces = under, 0 if game.single_to_space else spaces
    while talon_places:
        place = lowest(talon_places)
        talon_places &= talon_places - 1
        card = int64(view.talon[place])
        in_hand |= 1 << card
        count = _offer_alone(view, card, TALON + place, cell, moves, count)
        if holds(on_cards | in_spaces, card):
            count = _offer(game, view, card, TALON + place, in_spaces, moves, count)
    foundation_tops = view.home & ~(view.home >> 1) & CARDS if game.take_back else 0
    foundation_tops &= on_cards | in_spaces
    while foundation_tops:
        card = lowest(foundation_tops)
        foundation_tops &= foundation_tops - 1
        if game.children[card] & in_hand and not is_spare(game, view, card):
            count = _offer(game, view, card, FOUNDATION, in_spaces, moves, count)
    return count
