"""Solves in the ledger: their place in the line, and what happens when nobody finishes them."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.clerk import Clerk
from support.waiting import wait_until
from winnable.engines.errands import findings_of
from winnable.errors import BusyError, UnavailableError
from winnable.jobs.solves import SolveRequest
from winnable.ledger import batches
from winnable.ledger.assignments import Chunk, Errand
from winnable.ledger.ledger import Ledger
from winnable.outcomes import Solution


def request(deal):
    return SolveRequest(variant="agnes", deal=deal)


def test_a_solve_goes_before_any_job_and_is_shared(books, ledger, clerk):
    books.submit(deals=1000)
    held = clerk.take()
    solve = ledger.submit_solve(request(7))
    assert clerk.renew(held.token) == "finish"
    assert (solve.state, len(solve.cards)) == ("queued", 52)
    assert ledger.submit_solve(request(7)).id == solve.id

    errand = clerk.take()
    assert ledger.get_solve(errand.solve_id).state == "running"
    assert isinstance(clerk.take(), Chunk)
    clerk.finish_errand(errand, [{"verdict": "won", "nodes": 12, "moves": ["deal", "3S>F"]}])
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


def test_waiting_solves_are_limited_but_expired_ones_do_not_count(books):
    ledger = Ledger(books.settings.model_copy(update={"max_open_solves": 1}))
    first = ledger.submit_solve(request(1))
    with pytest.raises(BusyError, match="limit"):
        ledger.submit_solve(request(2))
    books.redis.expire(f"winnable:solve:{first.id}", 0)
    books.redis.zadd("winnable:open:singles", {first.id: 0})
    assert ledger.submit_solve(request(2)).state == "queued"


def test_an_export_shares_the_fleet_with_jobs_and_yields_to_a_single_deal(books, ledger):
    clerk = Clerk(books.settings.model_copy(update={"chunk_seconds": 0.01}), speed=10_000)
    clerk.sign_on()
    job = books.submit(deals=10**9)
    clerk.hand_in(clerk.take())

    def do(work):
        if isinstance(work, Chunk):
            clerk.hand_in(work)
        else:
            time.sleep(0.01)
            clerk.finish_errand(work, [findings_of(Solution("lost", 1))] * len(work.spec.decks))

    with ThreadPoolExecutor(1) as pool:
        deals = batches.BATCH_DEALS * batches.BATCHES_AT_ONCE
        export = pool.submit(list, ledger.solutions(job, range(1, deals + 1)))
        wait_until(lambda: ledger.status().open_solves == batches.BATCHES_AT_ONCE)
        solve = ledger.submit_solve(request(7))
        single = clerk.take()
        assert single.solve_id == solve.id
        do(single)

        served = Counter()
        while served[Errand] < batches.BATCHES_AT_ONCE:
            do(work := clerk.take())
            served[type(work)] += 1
        assert len(export.result()) == deals
    assert served[Chunk] >= served[Errand] / 2


def test_solutions_without_workers_end_in_an_error_and_leave_nothing(books, ledger, monkeypatch):
    monkeypatch.setattr(batches, "PATIENCE_SECONDS", 0)
    job = books.submit(deals=10**9)
    with pytest.raises(UnavailableError, match="No worker"):
        ledger.require_workers(job)
    with pytest.raises(UnavailableError, match="No worker"):
        next(ledger.solutions(job, range(1, 10**9)))
    assert books.redis.keys("winnable:solve*") == []
