"""Claims and commits: every deal is counted once, whatever the workers do."""

import random
from collections import Counter

import pytest

from support.clerk import Clerk, made_up_nodes, made_up_outcomes
from support.waiting import wait_until
from winnable.errors import ConflictError, UnavailableError
from winnable.ledger.assignments import STRIKES, Finished
from winnable.ledger.store import Store
from winnable.outcomes import effort_floor, effort_of, encode, verdict_of
from winnable.stats import win_rate


def rate_of(outcomes):
    counts = Counter(map(verdict_of, outcomes))
    return win_rate(counts["won"], counts["lost"], counts["unknown"])


def assert_consistent(empty, job_id):
    """All that the ledger says of a job follows from its outcome bytes."""
    job = empty.ledger.get(job_id)
    outcomes = empty.outcomes(job)
    counts = Counter(map(verdict_of, outcomes))
    assert (job.won, job.lost, job.unknown) == (counts["won"], counts["lost"], counts["unknown"])
    assert job.done == job.deals - counts[None]
    assert job.unbroken == (outcomes + b"\0").index(0)
    assert job.win_rate == rate_of(outcomes[: job.unbroken])
    assert empty.ledger.status().backlog_deals == job.deals - job.done + job.retrying
    assert empty.ledger.frontier(job) == len(outcomes.rstrip(b"\0"))


def act_at_random(chance, clerk, held, ended):
    if not held or chance.random() < 0.5:
        if chunk := clerk.take():
            held.append(chunk)
        return
    chunk = held.pop(chance.randrange(len(held)))
    ended.append(chunk)
    size, draw = chunk.stop - chunk.start, chance.random()
    if draw < 0.15:
        clerk.release(chunk.token, crashed=size > 100)
    else:
        assert clerk.hand_in(chunk, chance.randint(1, size) if draw < 0.4 else None)
    assert not clerk.hand_in(chance.choice(ended))


@pytest.mark.parametrize(("seed", "twice"), [(0, False), (1, True)], ids=["once", "twice"])
def test_any_order_of_events_gives_the_clean_result(empty, ledger, monkeypatch, seed, twice):
    if twice:
        run = Store.run

        def run_twice(*arguments, **named):
            first, second = run(*arguments, **named), run(*arguments, **named)
            return first if arguments[1] == "commit" else second

        monkeypatch.setattr(Store, "run", run_twice)
    chance, held, ended = random.Random(seed), [], []
    clerk = Clerk(empty.settings, speed=chance.choice([300, 5000]))
    job = empty.submit(deals=9000, max_nodes=4500)

    def work(steps):
        while steps and not ledger.get(job.id).finished:
            act_at_random(chance, clerk, held, ended)
            steps -= 1
            if chance.random() < 0.05:
                assert_consistent(empty, job.id)

    work(10_000)
    ledger.retry(job.id, 4900)
    work(5)
    ledger.extend(job.id, 17_000)
    work(10_000)
    assert ledger.get(job.id).state == "done"
    assert empty.outcomes(job.model_copy(update={"deals": 17_000})) == made_up_outcomes(
        17_000, 4900
    )
    assert_consistent(empty, job.id)
    assert ledger.list_jobs().total == 1

    summary = ledger.summary(job.id)
    clean = empty.submit(deals=17_000, max_nodes=4900)
    clerk.drain()
    assert summary == ledger.summary(clean.id)
    ledger.delete(job.id)


def test_the_running_rate_is_over_the_unbroken_run(empty, ledger, clerk):
    job = empty.submit(deals=1000)
    clerk.sign_on()
    first, second = clerk.take(), clerk.take()
    clerk.hand_in(second)
    job = ledger.get(job.id)
    assert (job.done, job.unbroken, job.win_rate) == (32, 0, win_rate(0, 0))
    clerk.hand_in(first)
    job = ledger.get(job.id)
    assert (job.done, job.unbroken, job.win_rate) == (64, 64, rate_of(made_up_outcomes(64)))
    assert job.deals_per_second > 0


def test_the_summary_follows_from_the_outcomes(empty, ledger, clerk):
    job = empty.submit(deals=12_345, first_deal=101, max_nodes=4000)
    assert ledger.summary(job.id).convergence == []
    clerk.drain()
    outcomes, summary = empty.outcomes(job), ledger.summary(job.id)

    assert (summary.convergence[0].deals, summary.convergence[-1].deals) == (10, 12_345)
    for point in summary.convergence:
        rate = rate_of(outcomes[: point.deals])
        assert (point.estimate, point.low, point.high) == (rate.estimate, rate.low, rate.high)
    nodes = [min(made_up_nodes(offset), 4000) for offset in range(12_345)]
    for each in summary.effort:
        inside = [at for at, n in enumerate(nodes) if each.min_nodes <= n <= each.max_nodes]
        counts = Counter(verdict_of(outcomes[at]) for at in inside)
        assert (each.won, each.lost, each.unknown) == tuple(
            counts[verdict] for verdict in ("won", "lost", "unknown")
        )
    assert sum(each.won + each.lost + each.unknown for each in summary.effort) == 12_345
    for verdict, deals in summary.examples:
        assert deals == [101 + at for at, b in enumerate(outcomes) if verdict_of(b) == verdict][:8]
    assert (summary.hardest[0].deal, summary.hardest[0].nodes) == (101 + nodes.index(4000), 4000)
    assert {each.min_nodes for each in summary.hardest} == {effort_floor(effort_of(max(outcomes)))}
    assert summary.published


def test_a_range_of_outcomes_can_be_read_across_blocks(empty, ledger):
    job = empty.submit(deals=300_000)
    Clerk(empty.settings, speed=50_000).drain()
    expected = made_up_outcomes(300_000)
    for start, count in [(0, 1), (7999, 2), (8000, 8000), (5, 290_000), (299_999, 10), (9, 0)]:
        assert b"".join(ledger.outcomes(job, start, count)) == expected[start : start + count]


def test_redis_holds_little_more_than_a_byte_a_deal(empty):
    clerk, deals = Clerk(empty.settings), 1_000_000
    job = empty.submit(deals=deals)
    while chunk := clerk.take():
        size = chunk.stop - chunk.start
        clerk.commit(chunk, Finished(bytes([encode("won", 9)]) * size), size / 1500, 0)
    keys = empty.redis.keys(f"winnable:job:{job.id}*")
    assert deals < sum(empty.redis.memory_usage(key, samples=0) for key in keys) < 1.2 * deals


def test_outcomes_that_do_not_fit_the_lease_change_nothing(empty, ledger, clerk):
    job = empty.submit(deals=100)
    chunk = clerk.take()
    with pytest.raises(ConflictError, match="do not fit"):
        clerk.commit(chunk, Finished(made_up_outcomes(33)), 1, 1)
    with pytest.raises(ValueError, match="unfinished"):
        clerk.commit(chunk, Finished(bytes(32)), 1, 1)
    assert ledger.get(job.id).done == 0
    assert clerk.hand_in(chunk)


def test_an_expired_lease_is_its_owners_until_it_is_reaped(empty, ledger):
    clerk = Clerk(empty.settings.model_copy(update={"lease_seconds": 0.001}))
    patient = Clerk(empty.settings)
    job = empty.submit(deals=1000)
    late, lost, live = clerk.take(), clerk.take(), patient.take()
    expiry = empty.redis.zscore("winnable:expiries", lost.token)
    wait_until(lambda: empty.redis.time() > divmod(int(expiry + 1) * 1000, 10**6))

    assert clerk.hand_in(late)
    assert [lease["token"] for lease in clerk.reap()] == [lost.token]
    assert clerk.renew(lost.token) == "stop"
    assert not clerk.hand_in(lost)
    assert patient.renew(live.token) != "stop"
    assert patient.take().start == lost.start
    assert (ledger.get(job.id).done, ledger.metrics().reclaimed_leases) == (32, 1)


def work_with_poison(clerk, is_poison):
    crashes = 0
    while chunk := clerk.take():
        if chunk.is_poison:
            clerk.give_up(chunk)
        elif any(map(is_poison, range(chunk.start, chunk.stop))):
            clerk.release(chunk.token, crashed=True)
            crashes += 1
        else:
            clerk.hand_in(chunk)
    return crashes


def test_a_deal_that_crashes_is_isolated_and_can_be_retried(empty, ledger, clerk):
    job = empty.submit(deals=10_000)
    assert work_with_poison(clerk, lambda offset: offset == 4321) <= 3 + STRIKES
    job = ledger.get(job.id)
    assert (job.state, job.done, job.unknown, job.crashed_deals) == ("done", 10_000, 1, [4322])
    assert_consistent(empty, job.id)

    ledger.retry(job.id, job.max_nodes)
    work_with_poison(clerk, lambda offset: offset == 4321)
    assert ledger.get(job.id).crashed_deals == [4322]
    ledger.retry(job.id, job.max_nodes)
    clerk.drain()
    assert ledger.get(job.id).crashed == 0
    assert empty.outcomes(job) == made_up_outcomes(10_000)


def test_a_job_fails_when_every_deal_crashes(empty, ledger, clerk):
    job = empty.submit(deals=10**9)
    work_with_poison(clerk, lambda offset: True)
    job = ledger.get(job.id)
    assert job.state == "failed"
    assert "crashed the workers" in job.error


def test_a_failed_job_counts_nothing_more_until_it_is_resumed(empty, ledger, clerk):
    job = empty.submit(deals=1000)
    bad, other = clerk.take(), clerk.take()
    clerk.fail(bad.token, "Deal 3 does not replay.")
    assert not clerk.hand_in(other)
    assert clerk.take() is None
    job = ledger.get(job.id)
    assert (job.state, job.done, job.error) == ("failed", 0, "Deal 3 does not replay.")

    assert ledger.extend(job.id, 1000).error is None
    clerk.drain()
    assert empty.outcomes(job) == made_up_outcomes(1000)


def test_a_small_job_goes_before_the_next_chunk_of_a_huge_one(empty, ledger, clerk):
    empty.submit(deals=10**9)
    for _ in range(8):
        clerk.hand_in(clerk.take())
    small = empty.submit(deals=1000)
    while not ledger.get(small.id).finished:
        chunk = clerk.take()
        assert chunk.job_id == small.id
        clerk.hand_in(chunk)


def test_a_new_job_is_served_first_though_chunks_were_cut_short_for_it(empty, clerk):
    empty.submit(deals=10**9)
    for _ in range(4):
        clerk.hand_in(clerk.take())
    held = [clerk.take() for _ in range(4)]
    assert clerk.renew(held[0].token) == "go_on"
    small = empty.submit(deals=1000)
    assert [clerk.renew(chunk.token) for chunk in held] == ["finish"] * 4
    for chunk in held:
        clerk.hand_in(chunk, 1)
    held = [clerk.take() for _ in held]
    assert small.id in [chunk.job_id for chunk in held]
    empty.ledger.delete(small.id)
    assert clerk.renew(held[0].token) == "go_on"


def test_a_claim_whose_answer_was_lost_is_taken_up_by_the_next(empty, clerk, monkeypatch):
    run = Store.run

    def lose_the_answer(*arguments, **named):
        run(*arguments, **named)
        raise UnavailableError

    empty.submit(deals=1000)
    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(Store, "run", lose_the_answer)
        clerk.take()
    assert [clerk.take().start, clerk.take().start] == [0, 32]


def test_jobs_get_equal_time_whatever_their_speed(empty, clerk):
    speeds = {empty.submit(deals=10**9).id: speed for speed in (20, 2000)}
    seconds = Counter()
    for turn in range(70):
        if turn == 10:  # Neither is new any longer.
            seconds.clear()
        chunk = clerk.take()
        clerk.speed = speeds[chunk.job_id]
        clerk.hand_in(chunk)
        seconds[chunk.job_id] += (chunk.stop - chunk.start) / clerk.speed
    assert max(seconds.values()) - min(seconds.values()) <= 2 * empty.settings.chunk_seconds
    assert chunk.stop - chunk.start == pytest.approx(clerk.speed * 2, abs=1)
