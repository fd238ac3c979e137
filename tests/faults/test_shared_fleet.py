"""Real workers that several users, engines and budgets share."""

import re
import resource
import signal
import socket
import sys
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest

from support.clean import clean_run_of
from support.fleet import Fleet
from support.waiting import wait_until
from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.choice import solver_for
from winnable.game.numbering import numbered_deck
from winnable.game.rules import Rules
from winnable.jobs.deals import Deals
from winnable.jobs.solves import SolveRequest

ODD = "support.odd_worker"
QUICK = {"deals": 100, "max_nodes": 2000}
ENDLESS = {**QUICK, "deals": 10**9}
LARGE_BUDGET = 60_000_000
PASSWORD = "se;cret@&"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One process, whose single deals are slow and whose blind engine compiles until told."""
    folder = tmp_path_factory.mktemp("shared")
    with Fleet(folder, password=PASSWORD, database=3, chunk_seconds=0.05, lease_seconds=2) as fleet:
        url = f"redis://127.0.0.1:{fleet.redis_port}?password={quote(PASSWORD)}&db=3"
        fleet.compiled = folder / "compiled"
        oddities = {"COMPILE_UNTIL": fleet.compiled, "SLOW_DEAL": 0.1}
        fleet.lines_compiled = oddities["COMPILE_LINES_UNTIL"] = folder / "lines compiled"
        fleet.worker = fleet.start_worker(module=ODD, wait=False, redis_url=url, **oddities)
        fleet.api_server = fleet.start_api(api_processes=1)
        fleet.await_worker(fleet.worker)
        with httpx.Client(base_url=f"{fleet.url}/api/v1", timeout=60, trust_env=False) as fleet.api:
            yield fleet


def test_an_engine_is_compiled_when_first_needed_and_nobody_else_waits_for_it(shared):
    assert shared.run(**QUICK).state == "done"
    assert "Compiling" not in shared.worker.log
    job = shared.submit(deals=60, player="casual", tries=5)
    shared.wait_for(job.id, lambda job: "engine ready" in (job.notice or ""))
    assert shared.run(**QUICK).state == "done"
    assert (shared.ledger.get(job.id).state, shared.leases()) == ("queued", [])

    solver = solver_for(job.question)
    solver.warm_up()
    shared.compiled.touch()
    job, expected = shared.wait_for(job.id), solver.solve_deals(Deals(1, 60))
    assert shared.outcomes(job) == expected.outcomes
    assert b"".join(shared.ledger.tries_won(job)) == expected.tries_won
    games = dict(shared.ledger.solutions(job, range(1, 6)))
    for deal in range(1, 6):
        assert games[deal].moves == solver.solve(numbered_deck(deal, job.rules)).moves
    assert shared.worker.log.count("Compiling") == 1
    assert shared.ledger.metrics().reclaimed_leases == 0
    ends = [each for each in shared.worker.records() if each["message"] == "Job ended"]
    assert (ends[-1]["job"], ends[-1]["state"], ends[-1]["deals"]) == (job.id, "done", 60)


def test_no_lease_waits_for_the_search_for_lines_to_compile(shared):
    asked = shared.ledger.submit_solve(SolveRequest(variant="agnes", deal=5))
    wait_until(lambda: "engine ready" in (shared.ledger.get_solve(asked.id).notice or ""))
    assert shared.leases() == []
    shared.lines_compiled.touch()
    assert shared.ledger.get_solve(asked.id, wait=60).hint


def test_a_withdrawn_solve_frees_its_worker_and_an_awaited_one_is_answered_at_its_end(shared):
    api, rules = shared.api, {"variant": "agnes-bernauer", "pruning": False}
    job = shared.run(**rules, deals=30, max_nodes=100_000)
    for deal in shared.ledger.summary(job.id).examples.unknown:
        path = f"/solves/{api.post('/solves', json={**rules, 'deal': deal}).json()['id']}"
        if api.get(path, params={"wait": 0.5}).json()["state"] == "running":
            break
    assert api.get("/status").json()["open_solves"] == 1
    assert [api.delete(path).status_code, api.get(path).status_code] == [204, 404]

    easy = api.post("/solves", json={"variant": "agnes", "deal": 1, "max_nodes": 10}).json()
    assert api.get(f"/solves/{easy['id']}", params={"wait": 30}).json()["state"] == "done"
    assert path.removeprefix("/solves/") not in shared.worker.log


def test_a_batch_makes_way_for_a_single_deal_and_abandoned_exports_are_withdrawn(shared):
    job = shared.run(deals=1000, max_nodes=2000)
    request = (
        f"GET /api/v1/jobs/{job.id}/deals.csv?solutions=true HTTP/1.1\r\nHost: localhost\r\n\r\n"
    )
    readers = [socket.create_connection(("127.0.0.1", shared.api_server.port)) for _ in range(10)]
    for reader in readers:
        reader.sendall(request.encode())
    wait_until(lambda: shared.ledger.status().open_solves > 40 and shared.leases())

    solve = shared.ledger.submit_solve(SolveRequest(variant="agnes", deal=2, max_nodes=10))
    batches = shared.ledger.status().open_solves - 1
    assert shared.ledger.get_solve(solve.id, wait=30).finished
    assert shared.ledger.status().open_solves >= batches
    assert "Batch made way" in shared.worker.log

    for reader in readers:
        reader.close()
    wait_until(lambda: shared.ledger.status().open_solves == 0, timeout=10)
    text = shared.api.get(f"/jobs/{job.id}/deals.csv?solutions=true&verdict=won&limit=3").text
    assert len(text.splitlines()) == 4
    assert "Traceback" not in shared.api_server.log


def test_a_job_whose_chunks_finish_out_of_order_is_cancelled_and_resumed(shared):
    fleet, slow = shared, shared.start_worker(lease_seconds=600)
    counted = sum(fleet.ledger.metrics().deals.values())
    job = fleet.submit(deals=3000, max_nodes=300)

    def freeze_in_a_chunk():
        """The second look is after any commit that was already on its way."""
        slow.signal_group(signal.SIGSTOP)
        so_far = fleet.ledger.get(job.id)
        if so_far.deals - so_far.done < 2000:
            fleet.ledger.extend(job.id, so_far.done + 3000)
        elif fleet.leases(slow) and fleet.leases(slow):
            return True
        slow.signal_group(signal.SIGCONT)
        return False

    wait_until(freeze_in_a_chunk)
    fleet.wait_for(job.id, lambda job: job.done > job.unbroken)
    job = fleet.ledger.cancel(job.id)
    assert (job.state, job.unbroken < job.done < job.deals) == ("cancelled", True)

    slow.signal_group(signal.SIGCONT)
    job = fleet.wait_for(fleet.ledger.extend(job.id, job.deals).id)
    clean_run_of(job).assert_equals(fleet, job)
    assert sum(fleet.ledger.metrics().deals.values()) == counted + job.deals
    assert slow.stop() == 0


def test_celery_takes_a_password_and_a_database_from_the_query_as_the_ledger_does(shared):
    assert shared.run(**QUICK).state == "done"
    assert list(shared.redis.info("keyspace")) == ["db3"]


def seconds_spent(fleet, jobs):
    return [fleet.ledger.get(job.id).cpu_seconds for job in jobs]


@pytest.mark.long
def test_higher_work_gets_most_of_the_fleet_and_nothing_starves(tmp_path):
    with Fleet(tmp_path, chunk_seconds=0.1) as fleet:
        fleet.start_worker()
        jobs = [fleet.submit(**ENDLESS, priority=each) for each in ("high", "normal", "low")]
        # Each is new, and so ahead of its share, for its first seconds.
        wait_until(lambda: sum(seconds_spent(fleet, jobs)) > 8, 600)
        before = seconds_spent(fleet, jobs)
        wait_until(lambda: sum(seconds_spent(fleet, jobs)) > 14, 600)
        high, normal, low = map(float.__sub__, seconds_spent(fleet, jobs), before)
        assert high > 1.5 * (normal + low) and normal > low > 0


@pytest.mark.long
def test_a_stream_of_tiny_jobs_leaves_a_running_one_a_fair_part(fleet):
    def seconds_of_chunks(only=None):
        chunks = [each for each in worker.records() if each["message"] == "Chunk committed"]
        return sum(each["seconds"] for each in chunks if only in (None, each["job"]))

    def stream_has_run_its_time():
        while fleet.ledger.status().open_jobs < 6:
            fleet.submit(deals=30, max_nodes=2000)
        return seconds_of_chunks() > before + 15

    worker, long = fleet.start_worker(), fleet.submit(**ENDLESS)
    wait_until(lambda: seconds_of_chunks() > 2)
    before = seconds_of_chunks()
    wait_until(stream_has_run_its_time, 600)
    assert seconds_of_chunks(long.id) - before > 0.35 * 15
    assert fleet.ledger.list_jobs().total > 20


def address_space(pid):
    return 1024 * int(re.search(r"VmSize:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_large_budgets_take_turns_in_memory_and_one_too_large_is_left_to_another(fleet):
    worker = fleet.start_worker()
    fleet.run(**QUICK)
    before = address_space("self")
    solver = AgnesSolver(Rules(), LARGE_BUDGET)
    one_solver = address_space("self") - before
    del solver
    (process,) = worker.children()
    limit = address_space(process) + one_solver * 3 // 2
    resource.prlimit(process, resource.RLIMIT_AS, (limit, limit))

    fitting = [
        fleet.submit("agnes-sorel", deals=5, max_nodes=LARGE_BUDGET - less) for less in (0, 1)
    ]
    assert [fleet.wait_for(job.id).state for job in fitting] == ["done", "done"]
    assert "larger worker" not in worker.log

    job = fleet.submit("agnes-sorel", deals=5, max_nodes=2 * LARGE_BUDGET)
    fleet.wait_for(job.id, lambda job: "memory" in (job.notice or ""))
    assert fleet.run(**QUICK).state == "done"
    fleet.start_worker()
    job = fleet.wait_for(job.id)
    assert (job.state, job.crashed) == ("done", 0)


@pytest.mark.long
def test_a_worker_on_a_small_machine_leaves_a_large_budget_to_one_on_a_larger(tmp_path):
    with Fleet(tmp_path, chunk_seconds=0.02) as fleet:
        small = fleet.start_worker(2, ODD, MEMORY_BYTES=10**9)
        large = fleet.start_worker(1, ODD, MEMORY_BYTES=10**10)
        job = fleet.run("agnes-sorel", deals=20_000, max_nodes=LARGE_BUDGET)
        assert (job.state, job.id in large.log, job.id in small.log) == ("done", True, False)


@pytest.mark.long
def test_a_semicolon_in_a_password_splits_nothing_and_is_not_logged(tmp_path):
    with Fleet(tmp_path, password=PASSWORD) as fleet:
        url = f"redis://default:se;cret%40&@127.0.0.1:{fleet.redis_port}"
        worker = fleet.start_worker(redis_url=url)
        assert fleet.run(**QUICK).state == "done"
        assert "cret" not in worker.log
