"""Scores, grades and lines in jobs, alike on this machine and on a server."""

import csv
from collections import Counter

import pytest

import winnable
from winnable.engines.control import Control
from winnable.engines.lines.front import own_search
from winnable.engines.lines.grading import grade_of, scale_for
from winnable.game.measures import score_of
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, Move, replay
from winnable.game.variants import VARIANTS, resolve_rules


def end_of(job, deal):
    return replay(job.rules, numbered_deck(deal.deal, job.rules), map(Move.parse, deal.moves))


@pytest.mark.parametrize("player", ["thoughtful", "casual"])
def test_a_jobs_scores_are_those_of_its_lines(runner, player, tmp_path):
    job = runner.run("klondike-vegas", 8, score=True, player=player)
    deals = list(runner.deals(job, solutions=True, line="quick"))
    scores = [score_of(end_of(job, deal)) for deal in deals]
    assert [deal.score for deal in deals] == scores
    assert {deal.score_proved for deal in deals} == {True if player == "thoughtful" else None}
    assert job.mean_score.low < job.mean_score.estimate == sum(scores) / 8 < job.mean_score.high
    assert job.vegas_return.estimate == 5 * sum(scores) / 8 - 52
    runner.save(job, tmp_path / "vegas.winnable")
    loaded = runner.load(tmp_path / "vegas.winnable")
    assert runner.manifest(loaded).score_histogram == loaded.score_histogram == job.score_histogram


def test_unproved_scores_are_counted_and_not_retried(runner):
    job = runner.run("klondike-vegas", 4, score=True, max_nodes=200)
    proved = [deal.score_proved for deal in runner.deals(job)]
    assert job.unproved_scores == proved.count(False) > 0
    with pytest.raises(winnable.ConflictError, match="one budget"):
        runner.retry(job, 1000)


def test_a_range_of_grades_shares_the_deals_that_are_found(runner):
    job = runner.run("whitehead", find=7, grade="1-3")
    rows = list(csv.DictReader("".join(runner.export(job, cards=True)).splitlines()))
    assert Counter(row["grade"] for row in rows) == {"1": 3, "2": 2, "3": 2}
    assert (job.found, sum(job.grade_histogram)) == (7, job.won)
    assert len(list(runner.deals(job, grade=2))) == job.grade_histogram[1]
    alone = runner.solve("whitehead", int(rows[0]["deal"]), graded=True)
    assert alone.grade == int(rows[0]["grade"])


def test_an_export_has_the_kind_of_line_that_is_asked_for(runner):
    job = runner.run("klondike", 1, first_deal=2, numbering="ksolve")
    quick, short, shortest = (
        next(runner.deals(job, solutions=True, line=line))
        for line in ("quick", "short", "shortest")
    )
    assert len(quick.moves) > len(short.moves)
    assert (short.shortest, shortest.shortest, shortest.lower_bound) == (None, True, 125)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"find": 1, "grade": 6}, "from 1 to 5"),
        ({"deals": 1, "grade": 2}, "give find too"),
        ({"find": 1, "grade": 2, "player": "expert"}, "needs a proved win"),
        ({"deals": 1, "score": True, "player": "casual", "tries": 2}, "not go with tries"),
    ],
)
def test_what_cannot_be_scored_or_graded_is_refused(options, cause):
    with pytest.raises(winnable.InputError, match=cause):
        winnable.run("klondike", **options)


def test_a_twin_with_its_suits_swapped_is_within_a_grade():
    rules, gaps = resolve_rules("whitehead"), []
    with winnable.Local(1) as local:
        found = list(local.deals(local.run("whitehead", find=10)))
    for deal in found:
        deck = numbered_deck(deal.deal, rules)
        twin = tuple((1, 0, 3, 2)[card // 13] * 13 + card % 13 for card in deck)
        one, other = (
            grade_of(own_search(), Board(rules, each), Control()) for each in (deck, twin)
        )
        gaps.append(abs(one - other))
    assert sum(gap <= 1 for gap in gaps) >= 9


def test_any_rules_have_the_scale_of_the_nearest_named_variant():
    assert all(len(scale_for(resolve_rules(name))) == 4 for name in VARIANTS)
    changed = resolve_rules("freecell", {"cells": 5})
    assert scale_for(changed) == scale_for(resolve_rules("freecell"))
