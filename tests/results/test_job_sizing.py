"""Looking for deals of a difficulty: how a job grows, and when it gives up."""

import numpy as np
import pytest
from study_jobs import graded

from winnable.errors import InputError
from winnable.jobs.difficulty import read_difficulty, write_difficulty
from winnable.jobs.models import JobRequest
from winnable.jobs.plans import plan_job
from winnable.jobs.sizing import longest_search, next_size


def search(tries_won, find, **terms):
    """The job at its end, and its number of stages. Deals that win 2 of 10 tries are wanted."""
    deals = find
    for stage in range(1, 1000):
        job = graded(tries_won[:deals], find=find, difficulty=(0, 0.2), pilot=True, **terms).job
        size = next_size(job)
        if size.is_final:
            assert size.deals == deals
            return job, stage
        assert size.deals > deals
        deals = size.deals
    raise AssertionError("it never ends")


@pytest.mark.parametrize("share", [1, 0.5, 0.05, 0.003])
def test_a_search_stops_soon_after_it_has_its_deals(share):
    is_wanted = np.random.default_rng(1).random(60_000) < share
    job, stages = search(np.where(is_wanted, 2, 9).tolist(), 100)
    needed = np.flatnonzero(is_wanted)[99] + 1
    assert job.found >= 100
    assert needed <= job.deals <= needed * 1.1
    assert stages < 25


def test_a_search_for_what_is_not_there_gives_up():
    never_won_or_too_easy = [0, 9] * 5000
    job, _ = search(never_won_or_too_easy, 100)
    assert (job.found, job.deals) == (0, 3000)
    assert search(never_won_or_too_easy, 100, most_deals=5000)[0].deals == 5000


def test_a_search_never_passes_the_deals_that_were_checked():
    job, _ = search([2] + [0] * 9999, 2)
    assert job.deals == longest_search(2)


@pytest.mark.parametrize(
    "typed", ["10-30%", "10%-30%", "10 – 30 %", "0.1-0.3", ".1..0.3", "10 to 30%", [0.1, 0.3]]
)
def test_a_difficulty_is_read_as_people_type_it(typed):
    assert read_difficulty(typed) == (0.1, 0.3)


@pytest.mark.parametrize("typed", ["10-30", "30-10%", "easy", "", "0-101%", [0.1], 0.5, [0, "1"]])
def test_what_is_no_range_of_shares_is_refused(typed):
    with pytest.raises(InputError, match="as in 10-30%"):
        read_difficulty(typed)


@pytest.mark.parametrize("difficulty", [(0, 1), (1 / 3, 2 / 3), (0.07, 0.29), (1e-40, 1e-5)])
def test_a_difficulty_survives_its_text(difficulty):
    assert read_difficulty(write_difficulty(difficulty)) == difficulty


def test_a_difficulty_brings_the_casual_player_and_its_tries():
    question = plan_job(JobRequest(variant="agnes", find=5, difficulty="50%")).question
    assert (question.player, question.tries) == ("casual", 100)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"deals": 5, "difficulty": "50%"}, "give find too"),
        ({"find": 5, "deals": 4}, "among only 4"),
        ({"find": 5, "precision": 0.1}, "neither"),
        ({"find": 5, "difficulty": "50%", "player": "expert"}, "casual player"),
        ({"find": 5, "difficulty": "0-5%", "tries": 10}, "no share"),
        ({"find": 5, "first_deal": 2**53 - 100}, "past the last deal"),
    ],
)
def test_a_search_that_cannot_succeed_is_refused_at_once(fields, cause):
    with pytest.raises(InputError, match=cause):
        plan_job(JobRequest(variant="agnes", **fields))
