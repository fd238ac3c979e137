import pytest

from winnable.errors import InputError
from winnable.game.cards import deck_names, parse_card, parse_deck
from winnable.game.published import published_rates
from winnable.game.variants import VARIANTS, resolve_rules, title
from winnable.game.wording import describe

CHANGES = {
    "columns": "3,3,3",
    "face_down": "true",
    "base": "ace",
    "pack": "alternate",
    "runs": "packed",
    "split_runs": "false",
    "spaces": "top-rank",
    "space_takes": "card",
    "late_spaces": "True",
    "stock": "reserve",
    "top_on_base": "yes",
    "take_back": "true",
    "draw": "3",
    "passes": "Unlimited",
    "pack_up": "true",
    "cells": "3",
    "filled_cells": "1",
    "reserve": "1,2",
}


def test_every_variant_has_rules_and_words_of_its_own():
    assert len({variant.rules for variant in VARIANTS.values()}) == len(VARIANTS) == 44
    assert len({tuple(describe(variant.rules)) for variant in VARIANTS.values()}) == 44


def test_every_option_can_be_overridden_and_shows_in_the_words():
    for name, value in CHANGES.items():
        base = (
            "whitehead:runs=single:cells=2" if name in ("pack_up", "filled_cells") else "whitehead"
        )
        usual, changed = resolve_rules(base), resolve_rules(base, {name: value})
        assert getattr(changed, name) != getattr(usual, name)
        assert describe(changed) != describe(usual)
        assert resolve_rules(title("whitehead", changed)) == changed


def test_the_json_of_any_rules_means_those_rules_under_every_variant():
    for meant in VARIANTS.values():
        for name in VARIANTS:
            assert resolve_rules(name, meant.rules.model_dump(mode="json")) == meant.rules


def test_json_states_every_option():
    for variant in VARIANTS.values():
        assert variant.rules.model_dump(mode="json").keys() == CHANGES.keys()


def test_options_that_are_left_out_stay_the_variants_however_many_are_given():
    for name, variant in VARIANTS.items():
        given = variant.rules.model_dump(mode="json", exclude={"draw", "passes"})
        assert resolve_rules(name, given) == variant.rules


@pytest.mark.parametrize("columns", ["7,6,5,4,3,2,1", "[7, 6, 5, 4, 3, 2, 1]", range(7, 0, -1)])
def test_columns_may_be_text_or_numbers(columns):
    assert resolve_rules("agnes", {"columns": columns}) == resolve_rules("agnes-bergholt")


@pytest.mark.parametrize(
    ("variant", "overrides", "cause"),
    [
        ("agnse", {}, "Did you mean 'agnes'"),
        ("agnes", {"splitruns": False}, "Did you mean 'split_runs'"),
        ("agnes", {"spaces": "kings"}, "spaces cannot be 'kings'.*'top-rank'"),
        ("agnes", {"face_down": "maybe"}, "true or false"),
        ("agnes", {"face_down": 1}, "true or false"),
        ("agnes", {"columns": [1] * 19}, "1 to 18 column sizes"),
        ("agnes", {"columns": "1,0"}, "1 to 18 column sizes"),
        ("agnes", {"columns": "seven"}, "1 to 18 column sizes"),
        ("agnes", {"draw": 3}, "draw=3 needs stock=waste"),
        ("klondike", {"stock": "reserve", "draw": 1}, "passes=unlimited needs stock=waste"),
        ("klondike", {"draw": "14"}, "from 1 to 13"),
        ("klondike", {"passes": True}, "from 1 to 9, or unlimited"),
        ("agnes:spaces", {}, "NAME=VALUE"),
        ("agnes:spaces=none", {"spaces": "any"}, "given twice"),
        ("agnes", {"columns": [26, 26]}, "53 cards"),
        ("agnes-bernauer", {"columns": [25, 25]}, "53 cards"),
    ],
)
def test_bad_rules_name_their_cause(variant, overrides, cause):
    with pytest.raises(InputError, match=cause):
        resolve_rules(variant, overrides)


def test_published_rates_follow_the_rules_not_the_name():
    rates = published_rates(resolve_rules("agnes", {"spaces": "none"}))
    assert [(rate.source, rate.won) for rate in rates] == [("Masten", 96), ("Griner", 42)]
    assert published_rates(resolve_rules("agnes-late-fill")) == []


def test_cards_are_read_as_people_write_them():
    assert parse_card("10♥") == parse_card("th") == parse_card("TH")
    with pytest.raises(InputError, match="'1X' is not a card"):
        parse_card("1X")


def test_a_deck_with_a_repeat_names_both_cards():
    with pytest.raises(InputError, match="AC twice and KS missing"):
        parse_deck(deck_names([*range(51), 0]))
