"""Numbered deals in compiled code. `winnable.game.numbering` defines them, and is far plainer."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined, kernel
from winnable.engines.kernel.piles import PILES, make_piles
from winnable.game import numbering as plain
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS
from winnable.game.referee import Board
from winnable.game.rules import MAX_COLUMNS, Rules

POSITION, OWN_DECKS, WINNABLE, PYSOLFC, PYSOLFC_MS, GREENFELT = range(6)
_SOURCES = {
    None: OWN_DECKS,
    "winnable": WINNABLE,
    "pysolfc": PYSOLFC,
    "pysolfc-ms": PYSOLFC_MS,
    "greenfelt": GREENFELT,
}

_WORD = 0xFFFF_FFFF
_TWISTER_SIZE, _TWISTER_STEP = 624, 397
_FIRST_LONG_DEAL = plain.PYSOLFC_FIRST_LONG_DEAL
_SHORT_PACK = np.array(plain.PYSOLFC_SHORT_PACK, np.uint8)
_LONG_PACK = np.array(plain.PYSOLFC_LONG_PACK, np.uint8)
_GREENFELT_SWAPS = plain.GREENFELT_ROUNDS * DECK_SIZE
_GREENFELT_FACTOR, _GREENFELT_MODULUS = plain.GREENFELT_FACTOR, plain.GREENFELT_MODULUS
_SUIT_COUNT = len(SUITS)

DEALER = np.dtype(
    [
        ("source", "i8"),
        ("low", "i8"),  # the first deal's number is high * 2**32 + low
        ("high", "i8"),
        ("base_dealt", "i8"),
        ("reserves", "i8"),
        ("piles", PILES),
        ("places", "u1", DECK_SIZE),
        ("pack", "u1", DECK_SIZE),
        ("deck", "u1", DECK_SIZE),
        ("twister", "i8", _TWISTER_SIZE),
    ],
    align=True,
)


def make_dealer(rules: Rules, first_deal: int, numbering: plain.Numbering | None) -> Array:
    """An array of one record. With no numbering, it deals decks that it is given."""
    dealers = np.zeros(1, DEALER)
    dealers["source"] = _SOURCES[numbering]
    dealers["high"], dealers["low"] = divmod(first_deal, 2**32)
    dealers["base_dealt"] = rules.base == "dealt"
    dealers["reserves"] = len(rules.columns) if rules.stock == "reserve" else 0
    dealers["piles"] = make_piles(Board(rules, tuple(range(DECK_SIZE))))
    if numbering in plain.PYSOLFC_NUMBERINGS:
        dealers["places"] = plain.pysolfc_places(rules)
    return dealers


def make_position_dealer(board: Board) -> Array:
    """A dealer whose every deal is this position."""
    dealers = np.zeros(1, DEALER)
    dealers["source"], dealers["piles"] = POSITION, make_piles(board)
    return dealers


@inlined
def _swap(cards: Array, place: int, other: int) -> None:
    cards[place], cards[other] = cards[other], cards[place]


@inlined
def _shuffle_splitmix(deck: Array, number: int) -> None:
    for place in range(DECK_SIZE):
        deck[place] = place
    state = np.uint64(number)
    for place in range(DECK_SIZE - 1, 0, -1):
        state += np.uint64(0x9E3779B97F4A7C15)
        mixed = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        _swap(deck, place, int((mixed ^ mixed >> np.uint64(31)) % np.uint64(place + 1)))


@inlined
def _shuffle_microsoft(pack: Array, state: int) -> None:
    for place in range(DECK_SIZE):
        pack[place] = _SHORT_PACK[place]
    span = state >> 31
    for place in range(DECK_SIZE - 1, 0, -1):
        state = (state * 214013 + 2531011) & _WORD
        drawn = (state >> 16) + 1 if span > 1 else (state >> 16 & 0x7FFF) + 0x8000 * span
        _swap(pack, place, drawn % (place + 1))


@inlined
def _shuffle_greenfelt(deck: Array, state: int) -> None:
    """It works from the back, which spares turning the pack over at the end."""
    last = DECK_SIZE - 1
    for place in range(DECK_SIZE):
        deck[last - place] = place
    for step in range(_GREENFELT_SWAPS):
        state = state * _GREENFELT_FACTOR % _GREENFELT_MODULUS
        _swap(deck, last - step % DECK_SIZE, last - state % DECK_SIZE)


@kernel
def _seed_twister(state: Array, low: int, high: int) -> None:
    """Matsumoto and Nishimura's seeding of MT19937 from the 32-bit words of a number."""
    state[0] = 19650218
    for place in range(1, _TWISTER_SIZE):
        state[place] = (1812433253 * (state[place - 1] ^ state[place - 1] >> 30) + place) & _WORD
    words = (low, high & _WORD, high >> 32)
    word_count = 3 if words[2] else 2 if words[1] else 1
    place = 1
    for step in range(2 * _TWISTER_SIZE - 1):
        before = state[place - 1] ^ state[place - 1] >> 30
        if step < _TWISTER_SIZE:
            word = step % word_count
            state[place] = ((state[place] ^ before * 1664525) + words[word] + word) & _WORD
        else:
            state[place] = ((state[place] ^ before * 1566083941) - place) & _WORD
        place += 1
        if place == _TWISTER_SIZE:
            state[0], place = state[place - 1], 1
    state[0] = 0x8000_0000


@inlined
def _twister_output(state: Array, draw: int) -> int:
    """One of the first 227 outputs, which depend on nothing but the seeded state."""
    joined = state[draw] & 0x8000_0000 | state[draw + 1] & 0x7FFF_FFFF
    value = state[draw + _TWISTER_STEP] ^ joined >> 1 ^ (joined & 1) * 0x9908_B0DF
    value ^= value >> 11
    value ^= value << 7 & 0x9D2C_5680
    value ^= value << 15 & 0xEFC6_0000
    return int(value ^ value >> 18)


@inlined
def _shuffle_twister(pack: Array, state: Array) -> None:
    for place in range(DECK_SIZE):
        pack[place] = _LONG_PACK[place]
    for place in range(DECK_SIZE - 1, 0, -1):
        draw = 2 * (DECK_SIZE - 1 - place)
        bits = (_twister_output(state, draw) >> 5) << 26 | _twister_output(state, draw + 1) >> 6
        _swap(pack, place, int(bits / 2.0**53 * (place + 1)))


@inlined
def _fill_deck(dealer: Record, decks: Array, index: int) -> None:
    low, high = (dealer.low + index) & _WORD, dealer.high + ((dealer.low + index) >> 32)
    if dealer.source == OWN_DECKS:
        for place in range(DECK_SIZE):
            dealer.deck[place] = decks[index * DECK_SIZE + place]
    elif dealer.source == WINNABLE:
        _shuffle_splitmix(dealer.deck, high << 32 | low)
    elif dealer.source == GREENFELT:
        _shuffle_greenfelt(dealer.deck, low)
    else:
        if dealer.source == PYSOLFC_MS or (high == 0 and low < _FIRST_LONG_DEAL):
            _shuffle_microsoft(dealer.pack, high << 32 | low)
        else:
            _seed_twister(dealer.twister, low, high)
            _shuffle_twister(dealer.pack, dealer.twister)
        for place in range(DECK_SIZE):
            dealer.deck[place] = dealer.pack[dealer.places[place]]


@inlined
def _lay_out(dealer: Record) -> None:
    """Every opening has piles of the same sizes, which `make_dealer` has set."""
    piles, deck, place = dealer.piles, dealer.deck, dealer.base_dealt
    if dealer.base_dealt:
        piles.base_rank = deck[0] % SUIT_SIZE
        for suit in range(_SUIT_COUNT):
            piles.home[suit] = suit == deck[0] // SUIT_SIZE
    row, first_of_stock = 0, DECK_SIZE - piles.stock_size
    while place < first_of_stock - dealer.reserves:
        for column in range(MAX_COLUMNS):
            if row < piles.column_sizes[column]:
                piles.columns[column, row] = deck[place]
                place += 1
        row += 1
    for reserve in range(dealer.reserves):
        piles.reserves[reserve, 0] = deck[place + reserve]
    for card in range(piles.stock_size):
        piles.stock[card] = deck[first_of_stock + card]


@kernel
def shuffle(dealer: Record, decks: Array, index: int) -> None:
    """Lay out the deal that comes `index` after the first in `dealer.piles`."""
    if dealer.source != POSITION:
        _fill_deck(dealer, decks, index)
        _lay_out(dealer)
