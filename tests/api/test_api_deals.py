"""Variants, rules, single deals and the fleet's figures."""

import base64

import pytest
from api_calls import AGNES, accepted, cards_of, deal_file, refused

from winnable.game.rules import Rules
from winnable.game.variants import VARIANTS


def read_deal(api, variant="agnes", **fields):
    return accepted(api.post("/deals", json={"variant": variant, **fields}), 200)


def test_the_variants_come_with_their_rules_in_words(api):
    variants = api.read("/variants")["variants"]
    assert {each["name"]: Rules(**each["rules"]) for each in variants} == {
        name: variant.rules for name, variant in VARIANTS.items()
    }
    assert all(each["words"] and each["summary"] for each in variants)


def test_every_listed_value_of_every_option_is_accepted(api):
    options = api.read("/variants")["options"]
    assert {each["name"]: each["default"] for each in options} == AGNES.model_dump(mode="json")
    assert all(option["label"][0].isupper() for option in options)
    needs = {"pack_up": "fortress", "filled_cells": "agnes:cells=8", "spaces": "canfield"}
    for option in options:
        name, variant = option["name"], needs.get(option["name"], "whitehead")
        for value in option["values"]:
            body = {"variant": variant, "rules": {name: value}}
            assert accepted(api.post("/rules", json=body), 200)["rules"][name] == value


def test_changed_rules_get_the_words_and_figures_of_the_game_that_they_make(api):
    game = api.post("/rules", json={"variant": "agnes", "rules": {"spaces": "none"}}).json()
    (sorel,) = [each for each in api.read("/variants")["variants"] if each["name"] == "agnes-sorel"]
    assert (game["words"], game["published"]) == (sorel["words"], sorel["published"])


@pytest.mark.parametrize("variant", ["agnes", "whitehead-aces", "agnes-bernauer-closed"])
def test_a_layout_shows_each_card_once(api, variant):
    layout = read_deal(api, variant, deal=5)["layout"]
    piles = [*layout["columns"], *layout["reserves"], *layout["foundations"].values()]
    shown = [card for pile in [*piles, layout["stock"], layout["waste"]] for card in pile]
    assert sorted(shown) == sorted(cards_of(5))
    assert any(layout["hidden"]) == variant.endswith("closed")


def test_a_deal_is_the_same_in_every_form(api):
    deal = read_deal(api, deal=5)
    assert deal["cards"] == cards_of(5)
    assert read_deal(api, cards=deal["cards"]) == deal
    assert set(deal["formats"]) == {"sequence", "quagnes", "board", "solvitaire", "digits"}
    for text in deal["formats"].values():
        assert read_deal(api, text=text) == deal
        assert read_deal(api, file_base64=base64.b64encode(text.encode("utf-16")).decode()) == deal


@pytest.mark.parametrize("route", ["/deals", "/solves"])
@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({}, "deal", "Give one of"),
        ({"deal": 1, "text": "AC"}, "text", "only one"),
        ({"cards": cards_of(1)[:31]}, "cards", "31"),
        ({"cards": [1, 2]}, "cards", "string"),
        ({"text": deal_file(1, 2)}, "text", "2 deals"),
        ({"file_base64": "?"}, "file_base64", "base64"),
    ],
)
def test_a_bad_deal_is_refused_with_its_cause(api, route, fields, field, words):
    refused(api.post(route, json={"variant": "agnes", **fields}), 422, words, field=field)


def test_a_deal_of_a_job_gets_its_verdict_once_it_is_finished(api, clerk):
    path = api.submit(deal_file=deal_file(40, 50, 60))
    assert api.read(f"{path}/deals/2")["verdict"] is None
    clerk.drain()
    deal = api.read(f"{path}/deals/2")
    assert deal["cards"] == cards_of(50)
    row = api.get(f"{path}/deals.csv").text.splitlines()[2]
    assert row == "{deal},{verdict},{min_nodes},{max_nodes}".format(**deal)
    refused(api.get(f"{path}/deals/4"), 404, "1 to 3")


def test_a_solve_without_workers_waits_and_says_why(api):
    response = api.post("/solves", json={"variant": "agnes", "deal": 1})
    solve = accepted(api.root(response.headers["Location"]), 200)
    assert (solve["state"], solve["verdict"], solve["cards"]) == ("queued", None, cards_of(1))
    assert "winnable worker" in solve["notice"]
    refused(api.get("/solves/abc"), 404, "submit it again")


def test_the_workers_and_the_status_show_who_holds_work(api, clerk):
    assert api.read("/workers") == {"workers": []}
    clerk.sign_on(processes=4)
    api.submit(deals=5000)
    clerk.take()
    (worker,) = api.read("/workers")["workers"]
    assert (worker["id"], worker["processes"], worker["busy"]) == ("clerk", 4, 1)
    status = api.read("/status")
    figures = ("workers", "cores", "busy_cores", "open_jobs", "backlog_deals")
    assert [status[name] for name in figures] == [1, 4, 1, 1, 5000]


def test_moves_are_played_with_every_position_on_the_way(api):
    body = {"variant": "pysolfc-whitehead", "deal": "#123", "after": "1. deal 2. deal"}
    played = accepted(api.post("/positions", json=body), 200)
    assert (played["deal"], played["numbering"], played["after"]) == (123, "pysolfc", ["deal"] * 2)
    start, *later = played["layouts"]
    assert [each["turned"] for each in later] == [[card] for card in start["stock"][:2]]
    assert [each["automatic"] for each in later] == [True, False]
    assert played["layout"]["waste"] == start["stock"][:2]
    assert "deal" in played["legal_moves"]
    assert not played["won"]
    refused = api.post("/positions", json={**body, "after": ["deal", "redeal"]}).json()
    assert (refused["field"], refused["detail"][:15].lower()) == ("after", "move 2 (redeal)")
