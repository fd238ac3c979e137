"""A Redis that is full, down, cut off, behind TLS and a password, or restored from a backup."""

import resource
import shutil
import subprocess
import sys
from urllib.parse import quote

import httpx
import pytest

from support.clean import clean_run_of
from support.fleet import Fleet
from support.processes import free_port
from support.relay import Relay
from support.waiting import wait_until
from winnable.errors import UnavailableError

ENDLESS = {"deals": 10**9, "max_nodes": 2000}
PASSWORD = "p@ss/w0rd#?"


def assert_goes_on_and_is_exact(fleet, job_id):
    frontier = fleet.ledger.frontier(fleet.ledger.get(job_id))
    fleet.wait_for(job_id, lambda job: job.done == job.unbroken > frontier, timeout=30)
    job = fleet.ledger.cancel(job_id)
    clean_run_of(job).assert_equals(fleet, job)


def test_a_full_redis_refuses_new_jobs_and_damages_none(tmp_path):
    with Fleet(tmp_path, chunk_seconds=0.05) as fleet:
        worker = fleet.start_worker(wait=False)
        fleet.start_api(api_processes=1)
        job = fleet.wait_for(fleet.submit(**ENDLESS).id, lambda job: job.done > 100)
        fleet.redis.config_set("maxmemory", 1)

        with httpx.Client(base_url=f"{fleet.url}/api/v1", timeout=60, trust_env=False) as api:
            refusal = api.post("/jobs", json={"variant": "agnes", "deals": 1})
            assert (refusal.status_code, "full" in refusal.text) == (503, True)
            wait_until(lambda: "Could not queue" in worker.log)
            assert "Redis is full" in api.get(f"/jobs/{job.id}").json()["notice"]
            assert api.get("/jobs").json()["total"] == 1

        fleet.redis.config_set("maxmemory", 0)
        assert_goes_on_and_is_exact(fleet, job.id)


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_is_named_and_damages_no_job(tmp_path):
    with Fleet(tmp_path, chunk_seconds=0.05, lease_seconds=1) as fleet:
        fleet.start_worker()
        job = fleet.wait_for(fleet.submit(**ENDLESS).id, lambda job: job.done > 100)
        limits = resource.prlimit(fleet.redis_server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(fleet.redis_server.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
        fleet.wait_for(job.id, lambda job: "disk" in (job.notice or ""))
        for refused in (fleet.ledger.ping, lambda: fleet.submit(deals=1)):
            with pytest.raises(UnavailableError, match="writing to the AOF file"):
                refused()
        resource.prlimit(fleet.redis_server.pid, resource.RLIMIT_FSIZE, limits)
        assert_goes_on_and_is_exact(fleet, job.id)


@pytest.mark.long
def test_work_resumes_when_connections_die_without_a_word(tmp_path):
    """As they do when Redis's machine loses power, or a router forgets them."""
    with Fleet(tmp_path, chunk_seconds=0.05) as fleet, Relay(fleet.redis_port) as relay:
        fleet.start_worker(redis_url=f"redis://127.0.0.1:{relay.port}")
        fleet.run(deals=100, max_nodes=2000)
        relay.silence()
        job = fleet.wait_for(fleet.submit(**ENDLESS).id, lambda job: job.done > 100, timeout=30)
        relay.silence()
        assert_goes_on_and_is_exact(fleet, job.id)


def test_while_redis_is_down_the_api_says_so_and_a_new_worker_waits(fleet):
    fleet.start_api(api_processes=1)
    job = fleet.submit(deals=100, max_nodes=2000)
    assert fleet.redis_server.stop() == 0
    with httpx.Client(base_url=fleet.url, timeout=60, trust_env=False) as api:
        for path in ("/healthz", "/api/v1/jobs", f"/api/v1/jobs/{job.id}"):
            assert api.get(path).status_code == 503
        assert "\nwinnable_redis_up 0" in api.get("/metrics").text
        worker = fleet.start_worker(wait=False)
        wait_until(lambda: "cannot be reached" in worker.log)

        fleet.start_redis()
        assert fleet.wait_for(job.id).state == "done"
        assert "\nwinnable_redis_up 1" in api.get("/metrics").text


def test_a_backup_taken_in_mid_job_is_restored_and_the_job_goes_on(tmp_path):
    """The steps of docs/operations.md."""
    program = shutil.which("redis-cli") or shutil.which("valkey-cli")
    settings = {"chunk_seconds": 0.05, "lease_seconds": 2}
    with Fleet(tmp_path / "old", ["--repl-diskless-sync-delay", "0"], **settings) as old:
        old.start_worker()
        job = old.wait_for(old.submit(**ENDLESS).id, lambda job: job.done > 100)
        command = [program, "-p", str(old.redis_port), "--rdb", tmp_path / "backup.rdb"]
        subprocess.run(command, check=True, capture_output=True)

    folder = tmp_path / "new" / "appendonlydir"
    folder.mkdir(parents=True)
    shutil.copy(tmp_path / "backup.rdb", folder)
    (folder / "appendonly.aof.manifest").write_text("file backup.rdb seq 1 type b\n")
    with Fleet(tmp_path / "new", **settings) as new:
        assert new.ledger.get(job.id).done >= job.done
        new.start_worker()
        assert_goes_on_and_is_exact(new, job.id)


@pytest.fixture
def secure(tmp_path):
    """A Redis with a password, and the URL of its TLS port."""
    certificate, key, port = tmp_path / "redis.crt", tmp_path / "redis.key", free_port()
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=redis"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    options = ["--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key]
    with Fleet(tmp_path, [*options, "--tls-auth-clients", "no"], password=PASSWORD) as fleet:
        yield fleet, f"rediss://:{quote(PASSWORD, safe='')}@127.0.0.1:{port}/0", certificate


def test_a_worker_needs_only_a_url_for_tls_and_a_password_and_logs_neither(secure):
    fleet, url, certificate = secure
    worker = fleet.start_worker(redis_url=f"{url}?ssl_ca_certs={certificate}", log_level="debug")
    assert fleet.run(deals=100, max_nodes=2000).state == "done"
    fleet.redis_server.kill()
    wait_until(lambda: "cannot be reached" in worker.log)
    fleet.start_redis()
    assert fleet.run(deals=100, max_nodes=2000).state == "done"
    assert "w0rd" not in worker.log


def test_a_worker_does_not_trust_an_unknown_certificate(secure):
    fleet, url, _ = secure
    worker = fleet.start("worker", [sys.executable, "-m", "winnable_worker"], redis_url=url)
    wait_until(lambda: "certificate verify failed" in worker.log)
    assert "w0rd" not in worker.log
    assert fleet.ledger.workers() == []
