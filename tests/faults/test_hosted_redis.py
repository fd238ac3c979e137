"""Redis as others host it: with a replica to fail over to, an ACL, or a setup that will not do."""

import re
import sys
from pathlib import Path

import httpx
import pytest

import winnable
from support.clean import clean_run_of
from support.fleet import Fleet
from support.processes import free_port, redis_program
from support.relay import Relay
from support.releases import RELEASES, restore
from support.waiting import wait_until

MANUAL = Path(__file__).parents[2] / "docs" / "operations.md"


def test_after_a_failover_all_is_unhealthy_until_the_address_moves_and_then_goes_on(tmp_path):
    with Fleet(tmp_path / "old", chunk_seconds=0.05) as old, Relay(old.redis_port) as address:
        new, url = old.start_replica(), f"redis://127.0.0.1:{address.port}"
        worker = old.start_worker(redis_url=url, wait=False)
        old.start_api(redis_url=url, api_processes=1)
        job = old.wait_for(old.submit(deals=10**9, max_nodes=2000).id, lambda job: job.done > 100)
        with httpx.Client(base_url=old.url, timeout=60, trust_env=False) as api:
            assert api.get("/healthz").status_code == 200
            old.fail_over_to(new)
            health = api.get("/healthz")
            assert (health.status_code, "replica" in health.text) == (503, True)
            assert api.post(f"/api/v1/jobs/{job.id}/cancel").status_code == 503
            wait_until(lambda: "is a replica" in worker.log)

            # As with a name that is pointed elsewhere, the open connections stay where they are.
            address.target_port = new.redis_port
            assert api.get("/healthz").status_code == 200
            frontier = new.ledger.frontier(job)
            new.wait_for(job.id, lambda job: job.unbroken > frontier + 1000, timeout=60)
            assert api.post(f"/api/v1/jobs/{job.id}/cancel").status_code == 200
            later = api.post("/api/v1/jobs", json={"variant": "agnes", "deals": 10}).json()
            assert new.wait_for(later["id"], timeout=60).state == "done"
        job = new.ledger.get(job.id)
        clean_run_of(job).assert_equals(new, job)


@pytest.mark.parametrize(
    ("options", "words", "program"),
    [
        (["--cluster-enabled", "yes"], "cluster mode", ["winnable_worker"]),
        (["--maxmemory-policy", "volatile-lru"], "volatile-lru", ["winnable_api", "--port=0"]),
    ],
    ids=["cluster", "eviction"],
)
def test_a_redis_that_will_not_do_is_refused_at_the_start(fleet, options, words, program):
    port = free_port()
    own = ["--port", port, "--cluster-port", free_port(), "--bind", "127.0.0.1", "--save", ""]
    other = fleet.start("redis", [redis_program(), *own, "--dir", fleet.folder, *options])
    wait_until(lambda: "Ready to accept" in other.log)
    url = f"redis://127.0.0.1:{port}"
    refusing = fleet.start("program", [sys.executable, "-m", *program], redis_url=url)
    assert (refusing.wait(120), words in refusing.log) == (1, True)


def test_the_manuals_acl_is_enough_for_everything(fleet):
    (rule,) = re.findall(r"^ACL SETUSER winnable .*?(?=^```)", MANUAL.read_text(), re.M | re.S)
    answers = restore(fleet.redis, RELEASES[-1])["answers"]
    fleet.redis.execute_command(*rule.split())
    url = f"redis://winnable:PASSWORD@127.0.0.1:{fleet.redis_port}"
    fleet.start_api(redis_url=url, api_processes=1, api_token="secret")
    worker = fleet.start_worker(redis_url=url)
    with winnable.Client(fleet.url, token="secret") as client:
        job = client.wait(client.retry(client.run("agnes", 100, max_nodes=50), 2000))
        assert next(client.deals(job, solutions=True, verdicts=["won"])).moves
        assert client.solve("agnes", 56).verdict == "won"
        assert client.wait(answers["running"]["job"]["id"]).state == "done"
        assert "deck" not in "".join(client.export(answers["own decks"]["job"]["id"]))
        client.delete(client.cancel(client.submit("agnes", 10**9)))
    headers = {"Authorization": "Bearer secret"}
    with httpx.Client(base_url=fleet.url, headers=headers, timeout=60, trust_env=False) as api:
        study = {"rule_sets": ["agnes", "whitehead"], "deals": 5}
        answers = [
            api.post("/api/v1/studies", json=study),
            api.post("/api/v1/tokens", json={"name": "ada", "max_open_jobs": 1}),
            api.delete("/api/v1/tokens/ada"),
            *map(api.get, ("/healthz", "/metrics", "/api/v1/workers", "/api/v1/solves")),
        ]
    assert [answer.text for answer in answers if not answer.is_success] == []
    assert worker.stop() == 0
    assert fleet.redis.acl_log() == []
