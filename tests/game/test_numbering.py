import math

import numba
import numpy as np
import pytest

import known
from winnable.engines.kernel.dealing import make_dealer, shuffle
from winnable.errors import InputError
from winnable.game.cards import deck_names
from winnable.game.numbering import SCHEMES, check_deal_range, numbered_deck
from winnable.game.variants import VARIANTS, resolve_rules
from winnable.jobs.solves import DealRequest


@pytest.mark.parametrize(("number", "cards"), known.load("numbered-deals").items())
def test_a_number_is_the_same_deck_in_every_variant(number, cards):
    for variant in VARIANTS.values():
        assert deck_names(numbered_deck(int(number), variant.rules)) == cards.split()


@pytest.mark.parametrize(("number", "games"), known.load("pysolfc-deals").items())
def test_pysolfc_numbers(number, games):
    for variant, cards in games.items():
        deck = numbered_deck(int(number), resolve_rules(variant), "pysolfc")
        assert deck_names(deck) == cards.split()


@pytest.mark.parametrize(
    ("first", "count", "numbering", "variant", "cause"),
    [
        (0, 1, "winnable", "agnes", "from 1 to"),
        (2**53, 1, "winnable", "agnes", "from 1 to"),
        (2**53 - 1, 2, "winnable", "agnes", "past the last"),
        (1, 0, "winnable", "agnes", "at least 1"),
        (10**20 + 1, 1, "pysolfc", "agnes", "from 1 to"),
        (1, 1, "pysolfc", "agnes-bergholt", "only for columns"),
        (0, 1, "kpat", "klondike", "from 1 to 2,147,483,647"),
        (2**32, 1, "ksolve", "klondike", "from 0 to 4,294,967,295"),
        (math.factorial(52) - 1, 2, "microsoft", "klondike", "past the last"),
        (1, 1, "aisleriot", "agnes", "unknown numbering"),
    ],
)
def test_numbers_out_of_range_are_refused(first, count, numbering, variant, cause):
    with pytest.raises(InputError, match=cause):
        check_deal_range(first, count, numbering, resolve_rules(variant))


@pytest.mark.parametrize(("number", "cards"), known.load("greenfelt-deals").items())
def test_green_felt_numbers(number, cards):
    deck = numbered_deck(int(number), resolve_rules("klondike"), "greenfelt")
    assert deck_names(deck) == cards.split()


@pytest.mark.parametrize(
    ("shown", "number", "numbering"),
    [
        ("#123", 123, "pysolfc"),
        ("#1234 5678 9012 3456 7890", 12345678901234567890, "pysolfc"),
        ("ms24", 24, "pysolfc"),
        ("#MS31999", 31999, "pysolfc"),
        ("ms32000", 32000, "pysolfc-ms"),
    ],
)
def test_pysolfc_numbers_are_taken_as_it_shows_them(shown, number, numbering):
    request = DealRequest(variant="agnes", deal=shown)
    assert (request.deal, request.numbering) == (number, numbering)
    with pytest.raises(ValueError, match=f"numbering {numbering}: choose"):
        DealRequest(variant="agnes", deal=shown, numbering="greenfelt")


def test_microsoft_numbers_part_from_the_bare_ones_at_32000():
    rules = resolve_rules("klondike")
    assert numbered_deck(31999, rules, "pysolfc-ms") == numbered_deck(31999, rules, "pysolfc")
    assert numbered_deck(32000, rules, "pysolfc-ms") != numbered_deck(32000, rules, "pysolfc")


@pytest.mark.parametrize(
    ("number", "stock"),
    [
        (32000, "3C 9S TD QH 3D 7S"),
        (2**31 + 5, "AH 8H 4S 7H 2S KS"),
        (2**32 + 5, "KS 8H 5C 5S QD 7D"),
        (2**33 - 1, "JC 7H 2H 3C 5H 9H"),
    ],
)
def test_microsoft_numbers_give_the_stock_that_pysolfcs_own_library_deals(number, stock):
    deck = numbered_deck(number, resolve_rules("klondike"), "pysolfc-ms")
    assert deck_names(deck[28:34]) == stock.split()


@pytest.mark.parametrize(("numbering", "decks"), known.load("other-numberings").items())
def test_other_programs_numbers(numbering, decks):
    for number, cards in decks.items():
        request = DealRequest(variant="klondike", deal=number, numbering=numbering)
        deck = numbered_deck(request.deal, resolve_rules("klondike"), request.numbering)
        assert deck_names(deck) == cards.split()


def test_microsoft_freecell_is_another_name_for_kpat():
    assert DealRequest(variant="agnes", deal=1, numbering="microsoft-freecell").numbering == "kpat"


@numba.njit
def compiled_deck(dealers, index):
    shuffle(dealers[0], np.zeros(0, np.uint8), index)
    return dealers[0].deck


def check_compiled_deck(first, index, numbering):
    rules = resolve_rules("agnes-bernauer")
    dealt = compiled_deck(make_dealer(rules, first, numbering), index)
    assert tuple(dealt) == numbered_deck(first + index, rules, numbering), (first, index)


@pytest.mark.parametrize("numbering", SCHEMES)
def test_the_compiled_dealer_deals_the_same_decks(numbering):
    first, last = SCHEMES[numbering].first, SCHEMES[numbering].last
    edges = [first + 5, 32000, 2**31, 2**32, 2**64, math.factorial(52) // 24, last - 4]
    for edge in (edge for edge in edges if edge < last):
        for index in range(10):
            check_compiled_deck(edge - 5, index, numbering)
    check_compiled_deck(first, min(10**10, last - first), numbering)


@pytest.mark.parametrize(("numbering", "number"), [("solvitaire", 5257882), ("ksolve", 18883021)])
def test_the_dealers_agree_on_the_first_deal_that_rejects_an_output(numbering, number):
    check_compiled_deck(number, 0, numbering)


def test_solvitaires_numbers_are_refused_where_they_would_be_other_cards():
    with pytest.raises(InputError, match="only for Klondike's columns"):
        numbered_deck(1, resolve_rules("freecell"), "solvitaire")
