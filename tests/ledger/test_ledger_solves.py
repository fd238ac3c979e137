"""Solves in the ledger: their place in the queue, and what happens when nobody finishes them."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.clerk import Clerk
from support.waiting import wait_until
from winnable.engines.tasks import findings_of
from winnable.errors import BusyError, NotFoundError, UnavailableError
from winnable.jobs.solves import ReviewRequest, SolveRequest
from winnable.ledger import batches
from winnable.ledger.assignments import Chunk, Task
from winnable.ledger.ledger import Ledger
from winnable.ledger.store import Store
from winnable.outcomes import Solution


def request(deal):
    return SolveRequest(variant="agnes", deal=deal)


def test_a_solve_goes_before_any_job_and_is_shared(empty, ledger, clerk):
    empty.submit(deals=1000)
    held = clerk.take()
    solve = ledger.submit_solve(request(7))
    assert clerk.renew(held.token, seconds=0.1) == "finish"
    assert (solve.state, len(solve.cards)) == ("queued", 52)
    assert ledger.submit_solve(request(7)).id == solve.id

    task = clerk.take()
    assert ledger.get_solve(task.solve_id).state == "running"
    assert isinstance(clerk.take(), Chunk)
    clerk.finish_task(task, [{"verdict": "won", "nodes": 12, "moves": ["deal", "3S>F"]}])
    solve = ledger.submit_solve(request(7))
    assert (solve.state, solve.verdict, solve.moves) == ("done", "won", ["deal", "3S>F"])


def test_a_solve_that_keeps_crashing_fails_and_can_be_asked_again(ledger, clerk):
    solve = ledger.submit_solve(request(7))
    clerk.release(clerk.take().token)
    for _ in range(3):
        clerk.release(clerk.take().token, crashed=True)
    assert clerk.take() is None
    assert "crashed" in ledger.get_solve(solve.id).error
    assert ledger.submit_solve(request(7)).state == "queued"


def test_waiting_solves_are_limited_for_each_owner(empty):
    ledger = Ledger(empty.settings.model_copy(update={"max_open_solves": 1}))
    ledger.submit_solve(request(1), owner="app")
    with pytest.raises(BusyError, match="limit"):
        ledger.submit_solve(request(2), owner="app")
    assert ledger.submit_solve(request(2), owner="ada").state == "queued"


def test_open_solves_are_listed_and_only_their_owner_or_an_admin_stops_one(ledger, clerk):
    solve = ledger.submit_solve(request(7), owner="app")
    token = clerk.take().token
    review = ledger.submit_solve(ReviewRequest(variant="agnes", deal=7, moves="deal"), owner="ada")
    assert ledger.submit_solve(request(7), owner="ada").id != solve.id
    listed = {each.id: (each.kind, each.state, each.owner) for each in ledger.open_solves()}
    assert listed[solve.id] == ("solve", "running", "app")
    assert listed[review.id] == ("review", "queued", "ada")
    assert [each.id for each in ledger.open_solves("app")] == [solve.id]

    with pytest.raises(NotFoundError):
        ledger.withdraw(solve.id, everyone=True, owner="ada")
    assert clerk.renew(token) == "go_on"
    ledger.withdraw(solve.id, everyone=True)
    assert (clerk.renew(token), len(ledger.open_solves())) == ("stop", 2)


def test_a_solve_ends_when_nobody_waits_and_not_while_somebody_does(empty, clerk):
    ledger = Ledger(empty.settings.model_copy(update={"solve_wait_seconds": 1}))
    left, awaited = (ledger.submit_solve(request(deal)) for deal in (1, 2))
    tokens = [clerk.take().token for _ in range(2)]
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ledger.get_solve, awaited.id, wait=1.5)
        wait_until(lambda: not clerk.reap() and waiting.done())
        assert waiting.result().state == "running"
    assert list(map(clerk.renew, tokens)) == ["stop", "go_on"]
    with pytest.raises(NotFoundError, match="submit it again"):
        ledger.get_solve(left.id)


def test_an_export_shares_the_fleet_with_jobs_and_yields_to_a_single_deal(empty, ledger):
    clerk = Clerk(empty.settings.model_copy(update={"chunk_seconds": 0.01}), speed=10_000)
    clerk.sign_on()
    job = empty.submit(deals=10**9)
    clerk.hand_in(clerk.take())

    def do(work):
        if isinstance(work, Chunk):
            clerk.hand_in(work)
        else:
            time.sleep(0.01)
            clerk.finish_task(work, [findings_of(Solution("lost", 1))] * len(work.spec.decks))

    with ThreadPoolExecutor(1) as pool:
        deals = batches.BATCH_DEALS * batches.BATCHES_AT_ONCE
        export = pool.submit(list, ledger.solutions(job, range(1, deals + 1)))
        wait_until(lambda: ledger.status().open_solves == batches.BATCHES_AT_ONCE)
        solve = ledger.submit_solve(request(7))
        single = clerk.take()
        assert single.solve_id == solve.id
        do(single)

        served = Counter()
        while served[Task] < batches.BATCHES_AT_ONCE:
            do(work := clerk.take())
            served[type(work)] += 1
        assert len(export.result()) == deals
    assert served[Chunk] >= served[Task] / 2


def test_solutions_without_workers_end_in_an_error_and_leave_nothing(empty, ledger, monkeypatch):
    monkeypatch.setattr(batches, "PATIENCE_SECONDS", 0)
    job = empty.submit(deals=10**9)
    with pytest.raises(UnavailableError, match="No worker"):
        ledger.require_workers(job)
    with pytest.raises(UnavailableError, match="No worker"):
        next(ledger.solutions(job, range(1, 10**9)))
    assert empty.redis.keys("winnable:solve*") == []


def test_a_solve_is_in_the_backlog_until_it_ends_and_a_wait_ends_with_it(ledger, clerk):
    solve = ledger.submit_solve(request(7))
    assert ledger.get_solve(solve.id, wait=0.01).state == "queued"
    task = clerk.take()
    status = ledger.status()
    assert (status.open_solves, status.backlog_deals, status.backlog_seconds) == (1, 1, 1)
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(ledger.get_solve, solve.id, wait=3600)
        clerk.finish_task(task, [findings_of(Solution("lost", 1))])
        assert waiting.result(60).verdict == "lost"
    assert ledger.status().open_solves == 0


@pytest.mark.parametrize("leaving", ["one", None])
def test_a_solve_stops_when_its_last_asker_withdraws_and_not_before(empty, ledger, clerk, leaving):
    for asker in (leaving, "two", "two"):
        solve = ledger.submit_solve(request(7), asker)
    token = clerk.take().token
    for asker in (leaving, leaving, "a stranger"):
        ledger.withdraw(solve.id, asker)
    assert clerk.renew(token) == "go_on"

    ledger.withdraw(solve.id, "two")
    assert (clerk.renew(token), clerk.take(), ledger.status().open_solves) == ("stop", None, 0)
    assert empty.redis.keys("winnable:solve*") == []
    with pytest.raises(NotFoundError, match="withdrawn"):
        ledger.get_solve(solve.id)


def test_a_withdrawal_that_is_sent_twice_counts_once(empty, ledger):
    solve, _ = ledger.submit_solve(request(7)), ledger.submit_solve(request(7))
    for _ in range(2):
        Store(empty.settings).run("withdraw", id=solve.id, call="same")
    assert ledger.get_solve(solve.id).state == "queued"
    ledger.submit_solve(request(7), "named")
    ledger.withdraw(solve.id, everyone=True)
    assert ledger.status().open_solves == 0


def test_a_batch_makes_way_for_a_single_deal_and_keeps_what_it_has_found(empty, ledger, clerk):
    clerk.sign_on()
    job = ledger.cancel(empty.submit(deals=5).id)
    found = [findings_of(Solution("lost", nodes)) for nodes in range(1, 6)]
    with ThreadPoolExecutor(1) as pool:
        export = pool.submit(list, ledger.solutions(job, range(1, 6)))
        batch = wait_until(clerk.take)
        assert clerk.renew(batch.token) == "go_on"
        solve = ledger.submit_solve(request(7))
        assert clerk.renew(batch.token, seconds=0.1) == "finish"
        clerk.finish_task(batch, found[:2])
        assert clerk.take().solve_id == solve.id
        rest = clerk.take()
        assert rest.found == found[:2]
        clerk.finish_task(rest, found[2:])
        assert [(deal, each.nodes) for deal, each in export.result(60)] == [
            (deal, deal) for deal in range(1, 6)
        ]
