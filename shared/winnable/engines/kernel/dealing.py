"""Numbered deals in compiled code. `winnable.game.numbering` defines them, and is far plainer."""

import numpy as np

from winnable.engines.kernel.compiler import Array, Record, inlined, kernel
from winnable.engines.kernel.piles import PILES, make_piles
from winnable.game import numbering as plain
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS
from winnable.game.referee import Board
from winnable.game.rules import Rules

# Where a dealer's cards come from. All but the first two are shuffles.
POSITION, OWN_DECKS, SPLITMIX, PYTHON, C_RAND = range(5)
GREENFELT, FACTORIAL, SOLVITAIRE, KSOLVE, KLONDIKE_SOLVER = range(5, 10)
_SOURCES = {
    None: OWN_DECKS,
    "winnable": SPLITMIX,
    "pysolfc": PYTHON,
    "pysolfc-ms": C_RAND,
    "greenfelt": GREENFELT,
    "kpat": C_RAND,
    "microsoft-freecell": C_RAND,
    "microsoft": FACTORIAL,
    "solvitaire": SOLVITAIRE,
    "ksolve": KSOLVE,
    "klondike-solver": KLONDIKE_SOLVER,
}

_WORD, _SIGN = 0xFFFF_FFFF, 0x8000_0000
_TWISTER_SIZE, _TWISTER_STEP = plain.TWISTER_SIZE, 397
_FIRST_LONG_DEAL = plain.PYSOLFC_FIRST_LONG_DEAL
_SHORT_PACK = np.array(plain.SCHEMES["pysolfc-ms"].pack, np.uint8)
_GREENFELT_SWAPS = plain.GREENFELT_ROUNDS * DECK_SIZE
_GREENFELT_FACTOR, _GREENFELT_MODULUS = plain.GREENFELT_FACTOR, plain.GREENFELT_MODULUS
_KLONDIKE_SOLVER_SWAPS = plain.KLONDIKE_SOLVER_SWAPS
_SUIT_COUNT = len(SUITS)

DEALER = np.dtype(
    [
        ("source", "i8"),
        ("low", "i8"),  # the first deal's number is high * 2**32 + low
        ("high", "i8"),
        ("base_dealt", "i8"),
        ("aces_home", "i8"),
        ("columns", "i8"),
        ("filled_cells", "i8"),
        ("reserves", "i8"),
        ("tableau_size", "i8"),
        ("piles", PILES),
        ("digits", "u1", DECK_SIZE),  # a number too long for those two, in the factorial base
        ("sorted_pack", "u1", DECK_SIZE),
        ("places", "u1", DECK_SIZE),  # for each card of the deck, its place in the shuffled pack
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
    dealers["base_dealt"] = rules.base == "dealt"
    dealers["aces_home"], dealers["filled_cells"] = rules.base == "aces-home", rules.filled_cells
    dealers["columns"], dealers["tableau_size"] = len(rules.columns), sum(rules.columns)
    dealers["reserves"] = len(rules.reserve_sizes)
    dealers["piles"] = make_piles(Board(rules, tuple(range(DECK_SIZE))))
    if numbering is None:
        return dealers
    scheme = plain.SCHEMES[numbering]
    dealers["sorted_pack"], dealers["places"] = scheme.pack, list(scheme.places(rules))
    if _SOURCES[numbering] == FACTORIAL:
        for place, digit in scheme.swaps(first_deal):
            dealers["digits"][0, place] = digit
    else:
        dealers["high"], dealers["low"] = divmod(first_deal, 2**32)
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
def _shuffle_splitmix(pack: Array, number: int) -> None:
    state = np.uint64(number)
    for place in range(DECK_SIZE - 1, 0, -1):
        state += np.uint64(0x9E3779B97F4A7C15)
        mixed = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        _swap(pack, place, int((mixed ^ mixed >> np.uint64(31)) % np.uint64(place + 1)))


@inlined
def _shuffle_c_rand(pack: Array, state: int) -> None:
    span = state >> 31
    for place in range(DECK_SIZE - 1, 0, -1):
        state = (state * 214013 + 2531011) & _WORD
        drawn = (state >> 16) + 1 if span > 1 else (state >> 16 & 0x7FFF) + 0x8000 * span
        _swap(pack, place, drawn % (place + 1))


@inlined
def _shuffle_factorial(pack: Array, digits: Array, carry: int) -> None:
    """Shuffles by the digits of a sum: the first deal's number and `carry`."""
    for place in range(DECK_SIZE - 1, 0, -1):
        carry += digits[place]
        _swap(pack, place, carry % (place + 1))
        carry //= place + 1


@inlined
def _shuffle_greenfelt(pack: Array, state: int) -> None:
    for step in range(_GREENFELT_SWAPS):
        state = state * _GREENFELT_FACTOR % _GREENFELT_MODULUS
        _swap(pack, step % DECK_SIZE, state % DECK_SIZE)


@inlined
def _shuffle_klondike_solver(pack: Array, number: int) -> None:
    """The generator is seeded again after 50 steps, and gives its first output after 1,000."""
    value, mix, twist, place = number, 51651237, 895213268, 0
    for step in range(1000 + 2 * _KLONDIKE_SOLVER_SWAPS):
        if step == 50:
            value = 0x9417B3AF ^ number ^ number >> 15
        stirred = (twist - mix) ^ twist ^ value ^ mix
        mix ^= twist ^ value
        value ^= (twist - mix) & _WORD
        twist = (twist ^ value ^ stirred) & _WORD
        signed_mix = (mix ^ _SIGN) - _SIGN
        value = (value ^ twist << 7 ^ signed_mix >> 16 ^ stirred << 8) & _WORD
        other, place = place, value % _SIGN % DECK_SIZE
        if step >= 1000 and step % 2:
            _swap(pack, place, other)


@kernel
def _seed_twister(state: Array, seed: int) -> None:
    """Matsumoto and Nishimura's seeding of MT19937 from one word, as C++ has it."""
    state[0] = seed
    for place in range(1, _TWISTER_SIZE):
        state[place] = (1812433253 * (state[place - 1] ^ state[place - 1] >> 30) + place) & _WORD


@kernel
def _seed_twister_by_words(state: Array, low: int, high: int) -> None:
    """Their seeding from all the 32-bit words of a number, as Python has it."""
    _seed_twister(state, 19650218)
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
    state[0] = _SIGN


@kernel
def _twister_output(state: Array, draw: int) -> int:
    """One of the first 227 outputs, which depend on nothing but the seeded state."""
    joined = state[draw] & _SIGN | state[draw + 1] & 0x7FFF_FFFF
    value = state[draw + _TWISTER_STEP] ^ joined >> 1 ^ (joined & 1) * 0x9908_B0DF
    value ^= value >> 11
    value ^= value << 7 & 0x9D2C_5680
    value ^= value << 15 & 0xEFC6_0000
    return int(value ^ value >> 18)


@inlined
def _shuffle_python(pack: Array, state: Array) -> None:
    for place in range(DECK_SIZE - 1, 0, -1):
        draw = 2 * (DECK_SIZE - 1 - place)
        bits = (_twister_output(state, draw) >> 5) << 26 | _twister_output(state, draw + 1) >> 6
        _swap(pack, place, int(bits / 2.0**53 * (place + 1)))


@inlined
def _shuffle_solvitaire(pack: Array, state: Array) -> None:
    place, draw = DECK_SIZE - 1, 0
    while place:
        other = _twister_output(state, draw) // ((_WORD + 1) // (place + 1))
        draw += 1
        if other <= place:
            _swap(pack, place, other)
            place -= 1


@inlined
def _shuffle_ksolve(pack: Array, state: Array) -> None:
    place, draw = 0, 0
    while place < DECK_SIZE - 2:
        bound = DECK_SIZE - place
        product = _twister_output(state, draw) * bound
        draw += 1
        if product & _WORD >= (_WORD + 1) % bound:
            _swap(pack, place, place + (product >> 32))
            place += 1


@inlined
def _shuffle_pack(dealer: Record, index: int) -> None:
    low, high = (dealer.low + index) & _WORD, dealer.high + ((dealer.low + index) >> 32)
    pack, twister, source = dealer.pack, dealer.twister, dealer.source
    is_short = source == PYTHON and high == 0 and low < _FIRST_LONG_DEAL
    for place in range(DECK_SIZE):
        pack[place] = _SHORT_PACK[place] if is_short else dealer.sorted_pack[place]
    if source == SPLITMIX:
        _shuffle_splitmix(pack, high << 32 | low)
    elif source == C_RAND or is_short:
        _shuffle_c_rand(pack, high << 32 | low)
    elif source == PYTHON:
        _seed_twister_by_words(twister, low, high)
        _shuffle_python(pack, twister)
    elif source == GREENFELT:
        _shuffle_greenfelt(pack, low)
    elif source == FACTORIAL:
        _shuffle_factorial(pack, dealer.digits, index)
    elif source == SOLVITAIRE:
        _seed_twister(twister, low)
        _shuffle_solvitaire(pack, twister)
    elif source == KSOLVE:
        _seed_twister(twister, low)
        _shuffle_ksolve(pack, twister)
    else:
        _shuffle_klondike_solver(pack, low)


@inlined
def _fill_deck(dealer: Record, decks: Array, index: int) -> None:
    if dealer.source == OWN_DECKS:
        for place in range(DECK_SIZE):
            dealer.deck[place] = decks[index * DECK_SIZE + place]
    else:
        _shuffle_pack(dealer, index)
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
    if dealer.aces_home:
        _pass_over_the_aces(deck)
    row, end = 0, place + dealer.tableau_size
    while place < end:
        for column in range(dealer.columns):
            if row < piles.column_sizes[column]:
                piles.columns[column, row] = deck[place]
                place += 1
        row += 1
    for cell in range(dealer.filled_cells):
        piles.cells[cell, 0] = deck[place]
        place += 1
    for reserve in range(dealer.reserves):
        for card in range(piles.reserve_sizes[reserve]):
            piles.reserves[reserve, card] = deck[place]
            place += 1
    for card in range(piles.stock_size):
        piles.stock[card] = deck[place + card]


@inlined
def _pass_over_the_aces(deck: Array) -> None:
    kept = 0
    for place in range(DECK_SIZE):
        if deck[place] % SUIT_SIZE:
            deck[kept] = deck[place]
            kept += 1


@kernel
def shuffle(dealer: Record, decks: Array, index: int) -> None:
    """Lay out the deal that comes `index` after the first in `dealer.piles`."""
    if dealer.source != POSITION:
        _fill_deck(dealer, decks, index)
        _lay_out(dealer)
