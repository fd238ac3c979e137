"""The figures of the whole service, and the ledger when Redis is away or full."""

import multiprocessing
import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from math import inf

import pytest

from support.clerk import Clerk, made_up_outcomes
from support.fleet import Fleet
from support.processes import free_port
from winnable.errors import LedgerFullError, UnavailableError
from winnable.ledger import metrics
from winnable.ledger.ledger import Ledger
from winnable.settings import Settings


def test_counters_match_the_jobs_and_outlive_them(empty, ledger, clerk):
    job = empty.submit("whitehead", deals=5000, max_nodes=4000)
    clerk.drain()
    job = ledger.get(job.id)
    ledger.delete(job.id)
    figures = ledger.metrics()
    assert figures.deals == {
        ("whitehead", "thoughtful", verdict): getattr(job, verdict)
        for verdict in ("won", "lost", "unknown")
    }
    assert figures.nodes == {("whitehead", "thoughtful"): job.nodes}
    assert figures.cpu_seconds["whitehead", "thoughtful"] == job.cpu_seconds == pytest.approx(5)
    assert figures.chunks.seconds == pytest.approx(5)
    assert figures.chunks.buckets[-1][0] == inf
    assert figures.chunks.buckets[0][1] < figures.chunks.buckets[-1][1]


def test_status_gives_workers_and_the_backlog_in_seconds_of_one_core(empty, ledger):
    clerk = Clerk(empty.settings, speed=50)
    empty.submit(deals=1032)
    assert ledger.status().backlog_seconds > 0
    clerk.sign_on(processes=4)
    clerk.hand_in(clerk.take())
    clerk.take()
    status = ledger.status()
    assert (status.workers, status.cores, status.busy_cores) == (1, 4, 1)
    assert (status.backlog_deals, status.backlog_seconds) == (1000, 20)
    assert ledger.workers()[0].deals == 32

    clerk.leave()
    assert (ledger.workers(), empty.redis.hlen("winnable:leases")) == ([], 0)
    assert "No worker" in ledger.open_jobs()[0].notice


def test_requests_of_many_threads_and_replicas_add_up(empty, ledger):
    replicas = [Ledger(empty.settings) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: replicas[n % 2].count_request("GET", "/a", 200, 0.02), range(200)))
    figures = ledger.metrics()
    assert figures.requests == {("GET", "/a", "200"): 200}
    assert dict(figures.request_seconds["/a"].buckets[1:3]) == {0.01: 0, 0.025: 200}


def test_a_forked_process_counts_first_requests_that_come_at_once(ledger, monkeypatch):
    processes, threads = 3, 8
    token_hex = secrets.token_hex

    def slow_token_hex(size):
        """Lets the other threads in while a process is choosing its name."""
        time.sleep(0.05)
        return token_hex(size)

    def serve():
        together = threading.Barrier(threads)

        def answer(_):
            together.wait(60)
            ledger.count_request("GET", "/a", 200, 0)

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(answer, range(threads)))

    monkeypatch.setattr(secrets, "token_hex", slow_token_hex)
    ledger.count_request("GET", "/a", 200, 0)
    for _ in range(processes):
        child = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
        child.start()
        child.join(60)
    assert ledger.metrics().requests == {("GET", "/a", "200"): 1 + processes * threads}


def test_requests_during_an_outage_are_counted_after_it(fleet, monkeypatch):
    monkeypatch.setattr(metrics, "REST_SECONDS", 0.001)
    fleet.redis_server.kill()
    for status in (503, 404, 503):
        fleet.ledger.count_request("GET", "/a", status, 0)
    fleet.start_redis()
    fleet.ledger.count_request("GET", "/a", 200, 0)
    counted = {labels[2]: count for labels, count in fleet.ledger.metrics().requests.items()}
    assert counted == {"503": 2, "404": 1, "200": 1}


def test_an_unreachable_redis_is_named_without_its_password():
    port = free_port()
    with pytest.raises(UnavailableError, match=f"127.0.0.1:{port} cannot be reached") as caught:
        Ledger(Settings(redis_url=f"redis://:hunter2@127.0.0.1:{port}")).ping()
    assert "hunter2" not in str(caught.value)


def test_a_wrong_password_is_named(fleet):
    fleet.redis.config_set("requirepass", "right")
    with pytest.raises(UnavailableError, match="refused the password"):
        Ledger(Settings(redis_url=f"redis://:wrong@127.0.0.1:{fleet.redis_port}")).ping()


def test_a_redis_that_would_evict_results_is_refused(fleet):
    fleet.redis.config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    with pytest.raises(UnavailableError, match="noeviction"):
        fleet.ledger.ping()


def test_a_redis_that_would_keep_half_a_transaction_is_refused(fleet):
    fleet.redis.config_set("aof-load-truncated", "yes")
    with pytest.raises(UnavailableError, match="aof-load-truncated"):
        fleet.ledger.ping()
    fleet.redis.config_set("appendonly", "no")
    fleet.ledger.ping()


def test_a_redis_that_hides_its_settings_is_accepted(fleet):
    fleet.redis.execute_command("ACL", "SETUSER", "default", "-config")
    fleet.ledger.ping()


def test_a_job_is_refused_if_it_would_not_fit_beside_the_open_ones(tmp_path):
    with Fleet(tmp_path, redis_options=["--maxmemory", "100mb"]) as fleet:
        first = fleet.submit(deals=60_000_000)
        with pytest.raises(LedgerFullError, match=r"room for 3\d,\d\d\d,\d\d\d"):
            fleet.submit(deals=60_000_000)
        with pytest.raises(LedgerFullError):
            fleet.ledger.extend(first.id, 120_000_000)
        assert fleet.ledger.extend(first.id, 90_000_000).deals == 90_000_000


def test_a_full_redis_still_reads_commits_cancels_and_deletes(fleet):
    clerk, ledger = Clerk(fleet.settings), fleet.ledger
    job, other = fleet.submit(deals=1000), fleet.submit(deals=1000)
    held = [clerk.take(), clerk.take()]
    fleet.redis.config_set("maxmemory", 1)
    clerk.sign_on()
    for refused in (clerk.take, lambda: fleet.submit(deals=1)):
        with pytest.raises(LedgerFullError, match="full"):
            refused()
    assert all(map(clerk.hand_in, held))
    assert "full" in ledger.get(job.id).notice
    assert fleet.outcomes(job)[:32] == made_up_outcomes(32)
    assert ledger.cancel(other.id).done == 32
    ledger.delete(other.id)

    fleet.redis.config_set("maxmemory", 0)
    clerk.drain()
    assert fleet.outcomes(job) == made_up_outcomes(1000)


def test_the_status_takes_the_same_commands_for_any_number_of_open_jobs(empty, ledger):
    def commands():
        empty.redis.config_resetstat()
        ledger.status(), ledger.metrics()
        return {name: used["calls"] for name, used in empty.redis.info("commandstats").items()}

    empty.submit(deals=1)
    ledger.status()
    few = commands()
    for _ in range(2 * metrics.JOBS_SHOWN):
        empty.submit(deals=1)
    assert commands() == few
