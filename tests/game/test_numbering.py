import pytest

import known
from winnable.errors import InputError
from winnable.game.cards import deck_names
from winnable.game.numbering import check_deal_range, numbered_deck
from winnable.game.variants import VARIANTS, resolve_rules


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
        (1, 1, "aisleriot", "agnes", "unknown numbering"),
    ],
)
def test_numbers_out_of_range_are_refused(first, count, numbering, variant, cause):
    with pytest.raises(InputError, match=cause):
        check_deal_range(first, count, numbering, resolve_rules(variant))
