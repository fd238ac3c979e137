"""What a job keeps beyond its verdicts, retrying one that was stopped, and taking one in."""

import logging
from collections import Counter
from functools import partial

import pytest

from support.clerk import Clerk, made_up_outcomes, made_up_tries
from winnable.errors import ConflictError, InputError, UnavailableError
from winnable.game.cards import deck_names
from winnable.game.numbering import numbered_deck
from winnable.game.rules import Rules
from winnable.jobs.sizing import next_size
from winnable.ledger import intake, listing
from winnable.ledger.blocks import BLOCK
from winnable.ledger.decks import NAMES_A_BLOCK
from winnable.ledger.listing import JobFilter
from winnable.ledger.store import Store
from winnable.outcomes import verdict_of
from winnable.results.blocks import reader_of
from winnable.results.data import JobData
from winnable.stats import win_rate

TRIES = {"player": "casual", "tries": 10}


def take_in_a_copy(ledger, job_id):
    job = ledger.get(job_id)
    readers = partial(ledger.outcomes, job), partial(ledger.tries_won, job)
    decks = ledger.decks(job) or None, ledger.names(job)
    return ledger.take_in(JobData(job, *readers, *decks, ledger.hardest(job)))


def all_of(ledger, job_id):
    job = ledger.get(job_id)
    stored = b"".join(ledger.outcomes(job)), b"".join(ledger.tries_won(job)), ledger.names(job)
    return job.model_dump(exclude={"id"}), stored, ledger.summary(job_id), ledger.frontier(job)


def test_won_tries_are_stored_and_tallied_once_and_counted_as_the_players(empty, ledger, clerk):
    job = empty.submit(deals=BLOCK + 500, **TRIES)
    first, second = clerk.take(), clerk.take()
    clerk.hand_in(second, 7), clerk.hand_in(first), clerk.hand_in(first)
    clerk.drain()
    job, expected = ledger.get(job.id), made_up_tries(0, made_up_outcomes(job.deals), 10)
    assert b"".join(ledger.tries_won(job)) == expected
    assert job.tries_histogram == [expected.count(won) for won in range(11)]
    assert ledger.summary(job.id).published == []
    assert ledger.metrics().deals["agnes", "casual", "won"] == job.won
    assert {player for _, player, _ in ledger.metrics().deals} == {"casual"}
    with pytest.raises(ConflictError, match="nothing to retry"):
        ledger.retry(job.id, 10**8)
    ledger.delete(job.id)
    assert empty.redis.keys("winnable:job:*") == []


def test_a_job_grows_in_rounds_until_it_has_found_enough(empty, ledger, clerk):
    job = empty.submit(find=40, difficulty=[0.1, 0.2], **TRIES)
    sizes = []
    while not job.finished:
        clerk.drain()
        sizes.append(next_size(ledger.get(job.id)).deals)
        assert clerk.sign_on().finished_pilots == [job.id]
        clerk.size_from_pilot(job.id), clerk.size_from_pilot(job.id)
        job = ledger.get(job.id)
        assert job.deals == sizes[-1]
    tries = Counter(made_up_tries(0, made_up_outcomes(job.deals), 10))
    assert (job.state, job.pilot, job.found) == ("done", False, tries[1] + tries[2])
    assert len(sizes) > 2 and 40 <= job.found < 50


def test_a_size_that_was_worked_out_for_an_earlier_round_is_ignored(empty, ledger, clerk):
    job = empty.submit(find=500)
    clerk.drain(), clerk.size_from_pilot(job.id), clerk.drain()
    before = ledger.get(job.id).deals
    Store(empty.settings).run("size", id=job.id, after=500, deals=before, final=True)
    assert (ledger.get(job.id).pilot, clerk.sign_on().finished_pilots) == (True, [job.id])


def test_a_retry_that_was_broken_off_tells_the_budget_that_its_deals_have_had(empty, ledger, clerk):
    job = empty.submit(deals=500, max_nodes=1000)
    clerk.drain()
    for budget in (2000, 3000):
        ledger.retry(job.id, budget)
        clerk.hand_in(clerk.take())
        job = ledger.cancel(job.id)
        assert (job.max_nodes, job.previous_max_nodes, job.retrying > 0) == (budget, 1000, True)
    ledger.extend(job.id, 500)
    clerk.drain()
    assert ledger.get(job.id).previous_max_nodes is None


@pytest.mark.parametrize("resumed_midway", [False, True])
def test_a_cancelled_job_with_gaps_is_retried_alone_and_then_resumed(empty, ledger, resumed_midway):
    clerk = Clerk(empty.settings, speed=50)
    job = empty.submit(deals=1000, max_nodes=1000)
    for index, chunk in enumerate([clerk.take() for _ in range(6)]):
        clerk.release(chunk.token) if index in (1, 4) else clerk.hand_in(chunk)
    job = ledger.cancel(job.id)
    assert ledger.retry(job.id, 4000).retrying == job.unknown == ledger.status().backlog_deals
    if resumed_midway:
        clerk.hand_in(clerk.take())
    else:
        clerk.drain()
        job, whole = ledger.get(job.id), made_up_outcomes(6 * 32, 4000)
        assert (job.state, job.done, job.retrying) == ("cancelled", 4 * 32, 0)
        kept = bytes(0 if at // 32 in (1, 4) else byte for at, byte in enumerate(whole))
        assert empty.outcomes(job)[: 6 * 32] == kept
        verdicts = Counter(map(verdict_of, whole[:32]))
        assert job.win_rate == win_rate(verdicts["won"], verdicts["lost"], verdicts["unknown"])

    ledger.extend(job.id, 1000)
    fresh = empty.submit(deals=1000, max_nodes=4000)
    clerk.drain()
    job, fresh = ledger.get(job.id), ledger.get(fresh.id)
    assert (job.state, job.win_rate, job.unknown) == ("done", fresh.win_rate, fresh.unknown)
    assert all_of(ledger, job.id)[1:] == all_of(ledger, fresh.id)[1:]


def test_own_decks_keep_their_names_in_any_range(empty, ledger, clerk):
    names = [f'deck "{number}" é' for number in range(NAMES_A_BLOCK + 3)]
    cards = [",".join(deck_names(numbered_deck(1 + at, Rules()))) for at in range(len(names))]
    quoted = [name.replace('"', '""') for name in names]
    job = empty.submit(deal_file="\n".join(map('"{}",{}'.format, quoted, cards)))
    assert ledger.names(job) == names
    for start, count in [(0, 1), (NAMES_A_BLOCK - 1, 2), (NAMES_A_BLOCK, 50), (9999, 1)]:
        assert ledger.names(job, start, count) == names[start : start + count]
    assert ledger.names(empty.submit(deals=3)) == []
    clerk.drain()
    copy = take_in_a_copy(ledger, job.id)
    assert (ledger.names(copy), ledger.decks(copy)) == (names, ledger.decks(job))


@pytest.mark.parametrize("fields", [{"max_nodes": 4000}, TRIES], ids=["thoughtful", "tries"])
def test_a_job_that_is_taken_in_reads_and_goes_on_like_its_original(
    empty, ledger, clerk, monkeypatch, fields
):
    monkeypatch.setattr(intake, "PIECE", 777)
    job = empty.submit(deals=5000, first_deal=11, name="kept", priority="low", **fields)
    for _ in range(3):
        clerk.hand_in(clerk.take())
    assert 777 < ledger.cancel(job.id).done < 5000
    counted = ledger.metrics().deals
    copy = take_in_a_copy(ledger, job.id)
    assert all_of(ledger, copy.id) == all_of(ledger, job.id)
    assert ledger.metrics().deals == counted
    assert {empty.redis.ttl(key) for key in empty.redis.keys(f"winnable:job:{copy.id}*")} == {-1}

    ledger.extend(job.id, 6000), ledger.extend(copy.id, 6000)
    clerk.drain()
    assert all_of(ledger, copy.id)[1:] == all_of(ledger, job.id)[1:]
    assert take_in_a_copy(ledger, copy.id).state == "done"


def test_a_broken_off_retry_and_a_pilot_go_on_after_being_taken_in(empty, ledger, clerk):
    job, pilot = empty.submit(deals=300, max_nodes=1000), empty.submit(precision=0.02)
    clerk.drain()
    ledger.retry(job.id, 4000)
    clerk.hand_in(clerk.take())
    job, pilot = (take_in_a_copy(ledger, ledger.cancel(each.id).id) for each in (job, pilot))
    assert (job.state, job.retrying, job.previous_max_nodes) == ("cancelled", job.unknown, 1000)
    ledger.extend(job.id, job.deals), ledger.extend(pilot.id, pilot.deals)
    clerk.size_from_pilot(pilot.id)
    clerk.drain()
    assert empty.outcomes(job) == made_up_outcomes(300, 4000)
    assert ledger.get(pilot.id).done == next_size(pilot).deals > pilot.deals


def test_a_result_that_is_damaged_or_arrives_in_part_makes_no_job(empty, ledger, monkeypatch):
    job = ledger.cancel(empty.submit(deals=100).id)
    job.unbroken, outcomes = 100, reader_of(made_up_outcomes(100))
    with pytest.raises(InputError, match="damaged"):
        ledger.take_in(JobData(job.model_copy(update={"crashed_deals": [1]}), outcomes, outcomes))
    run = Store.run

    def lose_the_second_piece(*arguments, **named):
        return named.get("start") != 50 and run(*arguments, **named)

    monkeypatch.setattr(intake, "PIECE", 50)
    monkeypatch.setattr(Store, "run", lose_the_second_piece)
    with pytest.raises(UnavailableError, match="lost part"):
        ledger.take_in(JobData(job, outcomes, outcomes))
    assert ledger.list_jobs().total == 1
    left = [key for key in empty.redis.keys("winnable:job:*") if job.id.encode() not in key]
    assert left and all(empty.redis.ttl(key) > 0 for key in left)


def test_a_filter_finds_its_jobs_in_pages_among_any_number(empty, ledger, monkeypatch):
    monkeypatch.setattr(listing, "JOBS_A_SCAN", 4)
    jobs = [empty.submit(deals=1, name=["STRASSE", None, "other"][at % 3]) for at in range(12)]
    for job in jobs[:6]:
        ledger.cancel(job.id)

    def found(**keep):
        page = ledger.list_jobs(3, None, JobFilter(**keep))
        rest = page.next_cursor and ledger.list_jobs(3, page.next_cursor, JobFilter(**keep)).jobs
        ids = [job.id for job in page.jobs + (rest or [])]
        assert page.total == len(ids)
        return [at for job_id in ids for at, job in enumerate(jobs) if job.id == job_id]

    assert found(name="aße") == [9, 6, 3, 0]
    assert found(states=["queued", "running"]) == [11, 10, 9, 8, 7, 6]
    assert found(states=["cancelled"], name="e") == [5, 3, 2, 0]
    assert found(states=["done"]) == []


def test_each_end_of_a_job_is_logged_and_counted_once(empty, ledger, clerk, caplog):
    caplog.set_level(logging.INFO, "winnable.ledger")
    done = empty.submit(deals=10)
    clerk.drain()
    failed = empty.submit(deals=10)
    clerk.fail(clerk.take().token, "It broke.")
    cancelled = ledger.cancel(empty.submit(deals=10).id)
    for job in (done, failed, cancelled):
        ledger.cancel(job.id), ledger.delete(job.id)
    assert [(each.job, each.state, each.deals, each.levelname) for each in caplog.records] == [
        (done.id, "done", 10, "INFO"),
        (failed.id, "failed", 0, "WARNING"),
        (cancelled.id, "cancelled", 0, "INFO"),
    ]
    assert ledger.metrics().ended_jobs == {("done",): 1, ("failed",): 1, ("cancelled",): 1}
