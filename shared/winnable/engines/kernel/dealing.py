"""Numbered deals in compiled code. `winnable.game.numbering` defines them, and is far plainer."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined, kernel
from winnable.game import numbering as plain
from winnable.game.cards import DECK_SIZE
from winnable.game.rules import Rules

OWN_DECKS, WINNABLE, PYSOLFC = range(3)

_WORD = 0xFFFF_FFFF
_TWISTER_SIZE, _TWISTER_STEP = 624, 397
_FIRST_LONG_DEAL = plain.PYSOLFC_FIRST_LONG_DEAL
_SHORT_PACK = np.array(plain.PYSOLFC_SHORT_PACK, np.uint8)
_LONG_PACK = np.array(plain.PYSOLFC_LONG_PACK, np.uint8)

DEALER = np.dtype(
    [
        ("source", "i8"),
        ("low", "i8"),  # the first deal's number is high * 2**32 + low
        ("high", "i8"),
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
    dealers["source"] = {None: OWN_DECKS, "winnable": WINNABLE, "pysolfc": PYSOLFC}[numbering]
    dealers["high"], dealers["low"] = divmod(first_deal, 2**32)
    if numbering == "pysolfc":
        dealers["places"] = plain.pysolfc_places(rules)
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
    for place in range(DECK_SIZE - 1, 0, -1):
        state = (state * 214013 + 2531011) & 0x7FFF_FFFF
        _swap(pack, place, (state >> 16) % (place + 1))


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


@kernel
def shuffle(dealer: Record, decks: Array, index: int) -> None:
    """Put the deal that comes `index` after the first into `dealer.deck`."""
    low, high = (dealer.low + index) & _WORD, dealer.high + ((dealer.low + index) >> 32)
    if dealer.source == OWN_DECKS:
        for place in range(DECK_SIZE):
            dealer.deck[place] = decks[index * DECK_SIZE + place]
    elif dealer.source == WINNABLE:
        _shuffle_splitmix(dealer.deck, high << 32 | low)
    else:
        if high == 0 and low < _FIRST_LONG_DEAL:
            _shuffle_microsoft(dealer.pack, low)
        else:
            _seed_twister(dealer.twister, low, high)
            _shuffle_twister(dealer.pack, dealer.twister)
        for place in range(DECK_SIZE):
            dealer.deck[place] = dealer.pack[dealer.places[place]]
