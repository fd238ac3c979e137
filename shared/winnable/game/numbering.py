"""Numbered deals. What a number means never changes.

The solver deals the same decks in compiled code; a test holds the two together.
"""

import math
import random
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, SUITS, Deck
from winnable.game.rules import Rules, tableau_order

Numbering = Annotated[
    Literal[
        "winnable",
        "pysolfc",
        "pysolfc-ms",
        "greenfelt",
        "kpat",
        "microsoft-freecell",
        "microsoft",
        "solvitaire",
        "ksolve",
        "klondike-solver",
    ],
    AfterValidator(lambda name: "kpat" if name == "microsoft-freecell" else name),
]

PYSOLFC_NUMBERINGS = ("pysolfc", "pysolfc-ms")
# Below this number, PySolFC deals as `pysolfc-ms` does.
PYSOLFC_FIRST_LONG_DEAL = 32000
KLONDIKE_COLUMNS = (1, 2, 3, 4, 5, 6, 7)

GREENFELT_ROUNDS, GREENFELT_FACTOR, GREENFELT_MODULUS = 7, 16807, 2**31 - 1
KLONDIKE_SOLVER_SWAPS = 269
TWISTER_SIZE = 624

_SHOWN_BY_PYSOLFC = re.compile(r"(#|#?\s*ms)\s*([0-9][0-9 ,._-]{0,40})", re.IGNORECASE)
_UINT32, _UINT64, _SIGN = 2**32 - 1, 2**64 - 1, 2**31

# The pairs of places whose cards a shuffle exchanges, in order.
Swaps = Iterable[tuple[int, int]]


class Scheme(NamedTuple):
    """How a program deals by number."""

    title: str
    first: int
    last: int
    pack: Deck
    """The cards before the shuffle."""
    swaps: Callable[[int], Swaps]
    places: Callable[[Rules], Iterable[int]]
    """For each card of a deck in our order, its place in the shuffled pack."""


def check_deal_range(first: int, count: int, numbering: Numbering, rules: Rules) -> None:
    """Refuse deal numbers that the numbering does not have, or rules that it cannot lay out."""
    if numbering not in SCHEMES:
        known = ", ".join(SCHEMES)
        raise InputError(f"unknown numbering {numbering!r}: use one of {known}", "numbering")
    scheme = SCHEMES[numbering]
    if not scheme.first <= first <= scheme.last:
        raise InputError(f"deal numbers go from {scheme.first} to {scheme.last:,}", "first_deal")
    if count < 1:
        raise InputError("the number of deals must be at least 1", "deals")
    if first + count - 1 > scheme.last:
        raise InputError(f"these deals run past the last deal number, {scheme.last:,}", "deals")
    if numbering in PYSOLFC_NUMBERINGS and rules.columns != KLONDIKE_COLUMNS:
        raise InputError("PySolFC numbers its deals only for columns=1,2,3,4,5,6,7", "numbering")
    if numbering == "solvitaire" and rules.columns != KLONDIKE_COLUMNS:
        raise InputError("Solvitaire's numbers are known only for Klondike's columns", "numbering")


def read_shown_number(text: str) -> tuple[int, Numbering] | None:
    """A deal as PySolFC shows it, `#123` or `ms24`, with its numbering. None for other text."""
    shown = _SHOWN_BY_PYSOLFC.fullmatch(text.strip())
    if not shown:
        return None
    number = int(re.sub(r"\D", "", shown[2]))
    is_bare = shown[1] == "#" or number < PYSOLFC_FIRST_LONG_DEAL
    return number, "pysolfc" if is_bare else "pysolfc-ms"


def deal_title(numbering: Numbering) -> str:
    """What goes before "deal 5" to say whose number that is."""
    return f"{SCHEMES[numbering].title} ".lstrip()


def numbered_deck(number: int, rules: Rules, numbering: Numbering = "winnable") -> Deck:
    """The deck of a numbered deal. Only PySolFC's numberings depend on the rules."""
    check_deal_range(number, 1, numbering, rules)
    is_short = numbering == "pysolfc" and number < PYSOLFC_FIRST_LONG_DEAL
    scheme = SCHEMES["pysolfc-ms" if is_short else numbering]
    pack = list(scheme.pack)
    for place, other in scheme.swaps(number):
        pack[place], pack[other] = pack[other], pack[place]
    return tuple(pack[place] for place in scheme.places(rules))


def _by_suit(suits: str) -> Deck:
    return tuple(SUIT_SIZE * SUITS.index(s) + rank for s in suits for rank in range(SUIT_SIZE))


def _by_rank(suits: str) -> Deck:
    return tuple(SUIT_SIZE * SUITS.index(s) + rank for rank in range(SUIT_SIZE) for s in suits)


def _from_the_front(_rules: Rules) -> range:
    return range(DECK_SIZE)


def _from_the_back(_rules: Rules) -> range:
    return range(DECK_SIZE - 1, -1, -1)


def _pysolfc_places(rules: Rules) -> list[int]:
    places = list(range(DECK_SIZE))
    columns: list[list[int]] = [[] for _ in KLONDIKE_COLUMNS]
    for leftmost in (*range(1, len(columns)), 0):
        for column in reversed(columns[leftmost:]):
            column.append(places.pop())
    stock = places[::-1]
    base = []
    if rules.base == "dealt":
        base.append(stock.pop(len(columns) if rules.stock == "reserve" else 0))
    return base + [columns[column].pop(0) for column in tableau_order(rules)] + stock


def _solvitaire_places(_rules: Rules) -> list[int]:
    """Klondike's rows come off the back of the first 28 cards, and each is laid from the right."""
    tableau = end = sum(KLONDIKE_COLUMNS)
    places: list[int] = []
    for width in reversed(KLONDIKE_COLUMNS):
        places += range(end - width, end)
        end -= width
    return [*places, *range(tableau, DECK_SIZE)]


# Fisher and Yates's shuffle exchanges each place, from the last, with one below this bound.
_BOUNDS = range(DECK_SIZE, 1, -1)


def _splitmix_swaps(state: int) -> Swaps:
    for bound in _BOUNDS:
        state = (state + 0x9E3779B97F4A7C15) & _UINT64
        mixed = ((state ^ state >> 30) * 0xBF58476D1CE4E5B9) & _UINT64
        mixed = ((mixed ^ mixed >> 27) * 0x94D049BB133111EB) & _UINT64
        yield bound - 1, (mixed ^ mixed >> 31) % bound


def _python_swaps(number: int) -> Swaps:
    generator = random.Random(number)
    return ((bound - 1, int(generator.random() * bound)) for bound in _BOUNDS)


def _c_rand_swaps(state: int) -> Swaps:
    """Microsoft's `rand()`. Seeds from 2^31 and from 2^32 bend it, to give decks of their own."""
    span = min(state >> 31, 2)
    for bound in _BOUNDS:
        state = (state * 214013 + 2531011) & _UINT32
        low_bits = state >> 16 & 0x7FFF
        yield bound - 1, (low_bits, low_bits + 0x8000, (state >> 16) + 1)[span] % bound


def _factorial_swaps(number: int) -> Swaps:
    """The number's own digits, in the factorial base, make the shuffle."""
    for bound in _BOUNDS:
        number, digit = divmod(number, bound)
        yield bound - 1, digit


def _greenfelt_swaps(state: int) -> Swaps:
    for place in [*range(DECK_SIZE)] * GREENFELT_ROUNDS:
        state = state * GREENFELT_FACTOR % GREENFELT_MODULUS
        yield place, state % DECK_SIZE


def _solvitaire_swaps(number: int) -> Swaps:
    outputs = _mt19937(number)
    for bound in _BOUNDS:
        drawn = (output // (2**32 // bound) for output in outputs)
        yield bound - 1, next(other for other in drawn if other < bound)


def _ksolve_swaps(number: int) -> Swaps:
    """From the front, with Lemire's unbiased draw. The last two places are never drawn for."""
    outputs = _mt19937(number)
    for place, bound in enumerate(_BOUNDS[:-1]):
        products = (output * bound for output in outputs)
        product = next(each for each in products if each & _UINT32 >= 2**32 % bound)
        yield place, place + (product >> 32)


def _mt19937(seed: int) -> Iterator[int]:
    """The outputs of C++'s `std::mt19937(seed)`. Python has it too, but seeds it otherwise."""
    state = [seed]
    for place in range(1, TWISTER_SIZE):
        state.append((1812433253 * (state[-1] ^ state[-1] >> 30) + place) & _UINT32)
    generator = random.Random(0)
    generator.setstate((3, (*state, TWISTER_SIZE), None))
    while True:
        yield generator.getrandbits(32)


def _klondike_solver_swaps(number: int) -> Swaps:
    value, mix, twist = number, 51651237, 895213268

    def output() -> int:
        nonlocal value, mix, twist
        stirred = (twist - mix) ^ twist ^ value ^ mix
        mix ^= twist ^ value
        value ^= (twist - mix) & _UINT32
        twist = (twist ^ value ^ stirred) & _UINT32
        signed_mix = (mix ^ _SIGN) - _SIGN
        value = (value ^ twist << 7 ^ signed_mix >> 16 ^ stirred << 8) & _UINT32
        return value % _SIGN

    for _ in range(50):
        output()
    value = 0x9417B3AF ^ number ^ number >> 15
    for _ in range(950):
        output()
    return [(output() % DECK_SIZE, output() % DECK_SIZE) for _ in range(KLONDIKE_SOLVER_SWAPS)]


_SORTED, _RANK_ORDER, _DECKS = _by_suit(SUITS), _by_rank(SUITS), math.factorial(DECK_SIZE)
_KPAT = Scheme("KPatience", 1, 2**31 - 1, _RANK_ORDER, _c_rand_swaps, _from_the_back)

SCHEMES: dict[Numbering, Scheme] = {
    # Our own numbers stop where JSON readers that use doubles would begin to round them.
    "winnable": Scheme("", 1, 2**53 - 1, _SORTED, _splitmix_swaps, _from_the_front),
    "pysolfc": Scheme("PySolFC", 1, 10**20, _by_suit("CSHD"), _python_swaps, _pysolfc_places),
    "pysolfc-ms": Scheme("PySolFC ms", 1, 2**33 - 1, _RANK_ORDER, _c_rand_swaps, _pysolfc_places),
    "greenfelt": Scheme("Green Felt", 1, 2**31 - 2, _SORTED, _greenfelt_swaps, _from_the_back),
    "kpat": _KPAT,
    "microsoft-freecell": _KPAT,
    "microsoft": Scheme(
        "Microsoft", 0, _DECKS - 1, _by_suit("SHCD"), _factorial_swaps, _from_the_back
    ),
    "solvitaire": Scheme(
        "Solvitaire", 0, 2**31 - 1, _by_rank("CHSD"), _solvitaire_swaps, _solvitaire_places
    ),
    "ksolve": Scheme("KSolve", 0, 2**32 - 1, _by_suit("CDSH"), _ksolve_swaps, _from_the_front),
    "klondike-solver": Scheme(
        "Klondike-Solver", 0, 2**31 - 1, _by_suit("CDSH"), _klondike_solver_swaps, _from_the_front
    ),
}
