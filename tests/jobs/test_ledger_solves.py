"""Solves in the ledger: their place in the line, and what happens when nobody finishes them."""

import pytest

from winnable.game.referee import Move
from winnable.jobs import solves
from winnable.jobs.errors import BusyError, UnavailableError
from winnable.jobs.ledger import Ledger
from winnable.jobs.models import SolveRequest
from winnable.jobs.work import Chunk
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
    clerk.finish_errand(errand, [Solution("won", 12, (Move.parse("deal"), Move.parse("3S>F")))])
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
    assert ledger.submit_solve(request(2)).state == "queued"


def test_solutions_without_workers_end_in_an_error_and_leave_nothing(books, ledger, monkeypatch):
    monkeypatch.setattr(solves, "PATIENCE_SECONDS", 0)
    job = books.submit(deals=10**9)
    with pytest.raises(UnavailableError, match="No worker"):
        ledger.require_workers()
    with pytest.raises(UnavailableError, match="No worker"):
        next(ledger.solutions(job, range(1, 10**9)))
    assert books.redis.keys("winnable:solve*") == []
