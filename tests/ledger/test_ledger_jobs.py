"""The life of a job in the ledger: submit, list, cancel, delete, extend, retry and pilot."""

import threading
from dataclasses import replace

import pytest

from support.clerk import Clerk, made_up_outcomes
from support.waiting import wait_until
from winnable.engines import agnes
from winnable.errors import BusyError, ConflictError, FormatError, InputError, NotFoundError
from winnable.game.cards import deck_names
from winnable.game.numbering import numbered_deck
from winnable.jobs.models import Job, JobRequest
from winnable.ledger import ledger as ledger_module
from winnable.ledger.ledger import Ledger
from winnable.limits import MAX_DEALS
from winnable.outcomes import verdict_of
from winnable.stats import pilot_size, sample_size


def result_of(empty, job_id):
    job = empty.ledger.get(job_id)
    counts = job.model_dump(
        include={"state", "deals", "done", "won", "lost", "unknown", "win_rate"}
    )
    return counts, empty.outcomes(job), empty.ledger.summary(job_id)


def deals_solved(ledger):
    return sum(ledger.metrics().deals.values())


def test_a_new_job_is_queued_and_says_what_it_waits_for(empty, clerk):
    job = empty.submit("agnes", deals=10, rules={"spaces": "none"}, name="=1+1 ♠")
    assert (job.state, job.done, job.rules.spaces, job.name) == ("queued", 0, "none", "=1+1 ♠")
    assert (job.win_rate.low, job.win_rate.high) == (0, 1)
    assert "No worker" in job.notice
    clerk.sign_on()
    assert empty.ledger.get(job.id).notice is None


def test_the_largest_job_is_stored_like_the_smallest(empty):
    def stored(job):
        return sum(map(empty.redis.memory_usage, empty.redis.keys(f"winnable:job:{job.id}*")))

    small, large = empty.submit(deals=1), empty.submit(deals=MAX_DEALS)
    assert large.deals == MAX_DEALS
    assert stored(large) < stored(small) + 200


def test_an_idempotency_key_gives_the_same_job_and_only_for_the_same_request(ledger):
    request = JobRequest(variant="agnes", deals=10)
    first = ledger.create(request, "key")
    assert ledger.create(request, "key").id == first.id
    with pytest.raises(ConflictError, match="Idempotency-Key"):
        ledger.create(JobRequest(variant="agnes", deals=11), "key")
    assert ledger.list_jobs().total == 1
    ledger.delete(first.id)
    assert ledger.create(request, "key").id != first.id


def test_pages_are_not_shifted_by_new_jobs(empty, ledger):
    ids = [empty.submit(deals=1).id for _ in range(4)]
    first = ledger.list_jobs(limit=2)
    empty.submit(deals=1)
    second = ledger.list_jobs(limit=2, cursor=first.next_cursor)
    assert [job.id for job in first.jobs + second.jobs] == ids[::-1]
    assert (second.next_cursor, second.total) == (None, 5)


@pytest.mark.parametrize("suffix", ["0", ":todo", "\n", "\ud800"])
def test_other_ids_are_not_found(empty, ledger, suffix):
    job_id = empty.submit(deals=1).id + suffix
    for call in (ledger.get, ledger.cancel, ledger.delete, ledger.summary, ledger.get_solve):
        with pytest.raises(NotFoundError):
            call(job_id)


def test_open_jobs_are_limited(empty, clerk):
    ledger = Ledger(empty.settings.model_copy(update={"max_open_jobs": 1}))
    request = JobRequest(variant="agnes", deals=5)
    first = ledger.create(request)
    with pytest.raises(BusyError, match="limit"):
        ledger.create(request)
    clerk.drain()
    ledger.create(request)
    with pytest.raises(BusyError, match="limit"):
        ledger.extend(first.id, 6)


def test_cancel_waits_for_the_finished_deals_of_a_running_chunk(empty, ledger, clerk):
    job = empty.submit(deals=1000)
    chunk = clerk.take()

    def work():
        wait_until(lambda: clerk.renew(chunk.token) == "stop")
        clerk.hand_in(chunk, 7)

    worker = threading.Thread(target=work)
    worker.start()
    cancelled = ledger.cancel(job.id)
    worker.join()
    assert (cancelled.state, cancelled.done) == ("cancelled", 7)
    assert clerk.take() is None
    assert ledger.cancel(job.id) == cancelled


def test_cancel_does_not_wait_for_a_dead_worker(empty, ledger, clerk, monkeypatch):
    monkeypatch.setattr(ledger_module, "CANCEL_SECONDS", 0)
    job = empty.submit(deals=100)
    chunk = clerk.take()
    assert ledger.cancel(job.id).state == "cancelled"
    assert not clerk.hand_in(chunk)

    assert ledger.extend(job.id, 100).state == "queued"
    clerk.drain()
    assert empty.outcomes(job) == made_up_outcomes(100)


def test_delete_leaves_nothing_of_a_running_job(empty, ledger, clerk):
    job = empty.submit(deals=1000, max_nodes=2000)
    held = clerk.take()
    clerk.hand_in(clerk.take())
    ledger.delete(job.id)
    assert clerk.renew(held.token) == "stop"
    assert not clerk.hand_in(held)
    assert clerk.take() is None
    assert empty.redis.keys(f"winnable:job:{job.id}*") == []
    assert (ledger.list_jobs().total, ledger.status().open_jobs) == (0, 0)
    with pytest.raises(NotFoundError):
        empty.outcomes(job)
    with pytest.raises(NotFoundError):
        ledger.delete(job.id)


def test_an_extended_job_equals_a_fresh_one_and_solved_only_the_new_deals(empty, ledger, clerk):
    grown = empty.submit(deals=10_000)
    clerk.drain()
    assert ledger.extend(grown.id, 20_000).finished_at is None
    assert ledger.extend(grown.id, 20_000).deals == 20_000
    clerk.drain()
    assert deals_solved(ledger) == 20_000

    fresh = empty.submit(deals=20_000)
    clerk.drain()
    assert result_of(empty, grown.id) == result_of(empty, fresh.id)
    with pytest.raises(InputError, match="20,000 deals already"):
        ledger.extend(grown.id, 19_999)


def test_a_job_cannot_be_extended_past_the_last_deal(empty, ledger):
    job = empty.submit(deals=1, first_deal=2**53 - 1)
    with pytest.raises(InputError, match="last deal"):
        ledger.extend(job.id, 2)


@pytest.mark.parametrize(("small", "large"), [(1000, 4000), (4990, 5000)])
def test_a_retried_job_equals_a_fresh_one_and_solved_only_the_unknown(empty, clerk, small, large):
    ledger = empty.ledger
    job = empty.submit(deals=20_000, max_nodes=small)
    clerk.drain()
    unknown = ledger.get(job.id).unknown
    assert ledger.retry(job.id, large).retrying == unknown > 0
    assert ledger.retry(job.id, large).retrying == unknown
    clerk.drain()
    assert deals_solved(ledger) == 20_000 + unknown
    assert ledger.get(job.id).retrying == 0

    fresh = empty.submit(deals=20_000, max_nodes=large)
    clerk.drain()
    assert result_of(empty, job.id) == result_of(empty, fresh.id)


def test_a_retry_needs_a_finished_job_and_a_larger_budget(empty, ledger, clerk):
    job = empty.submit(deals=100, max_nodes=1000)
    with pytest.raises(ConflictError, match="finished"):
        ledger.retry(job.id, 2000)
    clerk.drain()
    with pytest.raises(InputError, match="1,000 nodes"):
        ledger.retry(job.id, 1000)
    ledger.retry(job.id, 2000)
    assert ledger.cancel(job.id).retrying > 0
    ledger.retry(job.id, 5000)
    clerk.drain()
    assert empty.outcomes(job) == made_up_outcomes(100)
    assert ledger.retry(job.id, 6000).state == "done"


def test_a_retry_that_asked_too_much_does_not_bar_a_modest_one(empty, ledger, clerk):
    job = empty.submit(deals=100, max_nodes=1000)
    clerk.drain()
    ledger.retry(job.id, 5000)
    clerk.fail(clerk.take().token, "Too little memory.")
    ledger.retry(job.id, 3000)
    clerk.hand_in(clerk.take())
    ledger.cancel(job.id)
    with pytest.raises(InputError, match="3,000 nodes"):
        ledger.retry(job.id, 2000)
    ledger.retry(job.id, 3000)
    clerk.drain()
    assert (ledger.get(job.id).state, empty.outcomes(job)) == ("done", made_up_outcomes(100, 3000))


def test_a_pilot_fixes_the_size_once(empty, ledger, clerk):
    job = empty.submit(precision=0.01)
    assert (job.pilot, job.deals) == (True, pilot_size(0.01))
    with pytest.raises(ConflictError, match="pilot"):
        ledger.extend(job.id, 10**6)
    clerk.size_from_pilot(job.id)
    clerk.drain()
    pilot = ledger.get(job.id)
    assert (pilot.state, pilot.done) == ("running", job.deals)

    assert clerk.sign_on().finished_pilots == [job.id]
    for _ in range(2):
        clerk.size_from_pilot(job.id)
        clerk.drain()
    job = ledger.get(job.id)
    assert (job.state, job.pilot) == ("done", False)
    assert job.done == sample_size(pilot.won, pilot.lost, pilot.unknown, 0.01)
    assert (job.win_rate.high - job.win_rate.low) / 2 <= 0.01


def test_own_decks_reach_the_worker_in_order(empty, ledger, clerk):
    rules = empty.submit(deals=1).rules
    clerk.drain()
    decks = [numbered_deck(number, rules) for number in range(100, 150)]
    job = empty.submit(deal_file="\n".join(" ".join(deck_names(deck)) for deck in decks))
    assert clerk.take().decks + clerk.take().decks == b"".join(map(bytes, decks))
    assert ledger.deck(job, 50) == decks[49]
    with pytest.raises(NotFoundError, match="1 to 50"):
        ledger.deck(job, 51)
    with pytest.raises(ConflictError, match="50 decks"):
        ledger.extend(job.id, 51)


def test_deal_numbers_past_64_bits_stay_exact(empty, ledger, clerk):
    first = 10**20 - 99
    job = empty.submit(deals=100, first_deal=str(first), numbering="pysolfc")
    clerk.drain()
    job = ledger.get(job.id)
    assert job.model_dump(mode="json")["first_deal"] == str(first)
    assert Job.model_validate_json(job.model_dump_json()) == job
    lost = [first + at for at, byte in enumerate(empty.outcomes(job)) if verdict_of(byte) == "lost"]
    assert ledger.summary(job.id).model_dump(mode="json")["examples"]["lost"] == [
        str(deal) for deal in lost[:8]
    ]


def test_another_solver_version_gets_none_of_a_job(empty, ledger, monkeypatch):
    job = empty.submit(deals=10)
    other = replace(agnes.ENGINE, version="other", carries_on=())
    stranger = Clerk(empty.settings, engines=[other])
    stranger.sign_on()
    assert stranger.take() is None
    assert f"solver version {job.solver_version}" in ledger.get(job.id).notice
    monkeypatch.setattr(agnes, "ENGINE", other)
    with pytest.raises(ConflictError, match="cannot go on"):
        ledger.extend(job.id, 20)


def test_data_of_a_newer_format_is_refused_and_left_alone(empty, ledger, clerk):
    job = empty.submit(deals=10)
    assert empty.redis.set("winnable:format", 3, get=True) == b"2"
    for call in (ledger.ping, clerk.take, clerk.sign_on, lambda: ledger.delete(job.id)):
        with pytest.raises(FormatError, match=r"format 3.*Upgrade"):
            call()
    empty.redis.set("winnable:format", 2)
    assert ledger.get(job.id) == job
