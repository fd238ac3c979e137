"""A whole service at work, the faults that can befall it, and the check that none did harm.

Each fault first makes sure that it has something to hit: a job in progress and a lease that is
held. Afterwards it restarts only what a supervisor would.
"""

import csv
import os
import random
import secrets
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx

from support.waiting import wait_until
from winnable.engines import agnes
from winnable.jobs.models import Job
from winnable.ledger.store import TIMEOUT_SECONDS
from winnable.ledger.versions import queue_name
from winnable.ledger.work import WorkLedger
from winnable_worker.search import Search

# Small enough that some deals are unknown and none is slow.
REQUEST = {"variant": "agnes", "max_nodes": 5000}

RESUME_SECONDS = 30
REPLACE_SECONDS = 60

# Of another variant, so that its deals are counted apart.
STUDY = {"rule_sets": [f"whitehead:max_nodes={row + 1}" for row in range(192)], "deals": 1}


class Trial:
    """Two workers and an API on a fleet's Redis, given the same job again and again."""

    def __init__(self, fleet, clean):
        self.fleet, self.clean = fleet, clean
        self.request = {**REQUEST, "deals": len(clean.outcomes)}
        self.unchecked, self.checked = [], []
        self.workers, self.api = [], None
        self._chance = random.Random(1)
        self._start_the_rest()

    def check(self):
        """Waits for the jobs, holds them against the clean run, and gives the seconds waited."""
        started = time.monotonic()
        for job_id in self.unchecked:
            self.fleet.wait_for(job_id)
        waited = time.monotonic() - started
        for job_id in self.unchecked:
            job = Job.model_validate(self._ask("GET", f"jobs/{job_id}").json())
            assert (job.state, job.crashed) == ("done", 0)
            self.clean.assert_equals(self.fleet, job)
            rows = csv.DictReader(self._ask("GET", f"jobs/{job_id}/deals.csv").text.splitlines())
            assert [row["verdict"] for row in rows] == self.clean.verdicts
        # A restart replays Redis's whole file, and so could change a job that ended long ago.
        for job_id in self.checked:
            self.clean.assert_equals(self.fleet, self.fleet.ledger.get(job_id))
        self.checked += self.unchecked
        self.unchecked = []
        assert self.fleet.ledger.list_jobs(1).total == len(self.checked)
        counted = self.fleet.ledger.metrics().deals
        for verdict in ("won", "lost", "unknown"):
            assert (
                counted["agnes", "thoughtful", verdict]
                == len(self.checked) * self.clean.totals[verdict]
            )
        return waited

    def kill_a_pool_child(self):
        lease = self._freeze_with_a_lease(self.workers[0])
        os.kill(lease["pid"], signal.SIGKILL)
        self.workers[0].signal_group(signal.SIGCONT)
        self._await_reclaim(lease)

    def freeze_a_pool_child(self):
        """Alone, and for good."""
        worker = self.workers[0]
        lease = self._freeze_with_a_lease(worker)
        for pid in set(worker.group()) - {lease["pid"]}:
            os.kill(pid, signal.SIGCONT)
        wait_until(lambda: set(worker.children()) - {lease["pid"]}, REPLACE_SECONDS)
        assert lease["pid"] not in worker.group()

    def kill_a_worker(self):
        """Its main process only: the pool must not live on."""
        victim = self.workers.pop(0)
        self._freeze_with_a_lease(victim)
        victim.signal(signal.SIGKILL)
        victim.signal_group(signal.SIGCONT)
        victim.wait()
        wait_until(lambda: not victim.group(), what="the orphaned pool to end")
        self._start_the_rest()

    def freeze_a_worker_past_its_lease(self):
        lease = self._freeze_with_a_lease(self.workers[0])
        self._await_reclaim(lease)
        self.workers[0].signal_group(signal.SIGCONT)

    def terminate_a_worker(self):
        victim = self.workers.pop(0)
        self._freeze_with_a_lease(victim)
        victim.signal_group(signal.SIGTERM)
        victim.signal_group(signal.SIGCONT)
        assert victim.wait() == 0
        self._start_the_rest()

    def kill_redis(self):
        self._freeze_with_a_lease(self.workers[0])
        self.fleet.redis_server.kill()
        self.workers[0].signal_group(signal.SIGCONT)
        assert httpx.get(f"{self.api.url}/api/v1/jobs", trust_env=False).status_code == 503
        self.fleet.start_redis()

    def freeze_redis(self):
        """Long enough that calls time out and are sent again, and then both are run."""
        self._freeze_with_a_lease(self.workers[0])
        self.fleet.redis_server.signal(signal.SIGSTOP)
        self.workers[0].signal_group(signal.SIGCONT)
        time.sleep(TIMEOUT_SECONDS + 0.75)
        self.fleet.redis_server.signal(signal.SIGCONT)

    def cut_the_power_of_redis(self):
        """Redis comes back without commits that it had confirmed, its file torn in mid-command."""
        job = self._submit()
        log = max((self.fleet.folder / "appendonlydir").glob("*.incr.aof"), key=os.path.getmtime)
        safe = log.stat().st_size
        self.fleet.wait_for(job.id, lambda later: later.done > job.deals // 4)
        self._await_redis_file()
        self.fleet.redis_server.kill()
        os.truncate(log, (safe + log.stat().st_size) // 2)
        self.fleet.start_redis()

    def fail_over_and_back(self):
        replica = self.fleet.start_replica()
        self._freeze_with_a_lease(self.workers[0])
        self.fleet.fail_over_to(replica)
        self.workers[0].signal_group(signal.SIGCONT)
        assert httpx.get(f"{self.api.url}/healthz", trust_env=False).status_code == 503
        replica.fail_over_to(self.fleet)
        replica.close()
        self._ask("GET", "../../healthz")

    def delete_the_queue(self):
        """With the workers held still, so that the messages lost are the only ones there were."""
        while True:
            self._freeze_with_a_lease(self.workers[0])
            self.workers[1].signal_group(signal.SIGSTOP)
            deleted = self.fleet.redis.delete(queue_name(agnes.ENGINE.version))
            # An earlier fault may have taken Celery's own keys already.
            if deleted and (bindings := self.fleet.redis.keys("_kombu.*")):
                self.fleet.redis.delete(*bindings)
            for worker in self.workers:
                worker.signal_group(signal.SIGCONT)
            if deleted:
                return

    def kill_the_api(self):
        self._keep_busy()
        self.api.kill()
        self._start_the_rest()

    def kill_the_api_during_a_study(self):
        """As soon as the ledger shows anything of it, or at a random moment before."""
        self._keep_busy()
        ledger, key = self.fleet.ledger, {"Idempotency-Key": secrets.token_hex(8)}
        post = partial(self._ask, "POST", "studies", json=STUDY, headers=key)
        before, deadline = ledger.list_jobs(1).total, time.monotonic() + self._chance.random() / 2
        with ThreadPoolExecutor(1) as pool:
            pool.submit(post)
            while self.fleet.redis.zcard("winnable:jobs") == before and time.monotonic() < deadline:
                time.sleep(0.001)
            self.api.kill()
        self._start_the_rest()
        rows = len(STUDY["rule_sets"])
        assert ledger.list_jobs(1).total - before == ledger.studies.page(1).total * rows

        study = post().json()
        assert ledger.list_jobs(1).total - before == len(study["jobs"]) == rows
        self._ask("DELETE", f"studies/{study['id']}?jobs=true")
        self._await_redis_file()

    def stop_everything(self):
        self._keep_busy()
        for process in (self.api, *self.workers, self.fleet.redis_server):
            assert process.stop() == 0
        self._start_everything()

    def kill_everything(self):
        self._freeze_with_a_lease(self.workers[0])
        for process in (self.fleet.redis_server, self.api, *self.workers):
            process.kill()
        self._start_everything()

    def send_a_commit_twice(self):
        ledger = WorkLedger(self.fleet.settings, "stammerer")
        counted = False
        while not counted:
            self._keep_busy()
            if chunk := ledger.claim(os.getpid()).work:
                finished = Search().solve_chunk(chunk)
                counted = ledger.commit(chunk, finished, 0.1, 0.1)
        assert not ledger.commit(chunk, finished, 0.1, 0.1)

    def send_a_submission_twice(self):
        key = secrets.token_hex(8)
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(self._post_job, [key, key])
        assert first.id == second.id
        self.unchecked.append(first.id)
        self._await_redis_file()

    def _start_everything(self):
        self.fleet.start_redis()
        self.workers = []
        self._start_the_rest()

    def _start_the_rest(self):
        new = [self.fleet.start_worker(wait=False) for _ in range(2 - len(self.workers))]
        self.workers += new
        if self.api is None or not self.api.running:
            self.api = self.fleet.start_api(self.api and self.api.port, api_processes=1)
        for worker in new:
            self.fleet.await_worker(worker)

    def _keep_busy(self):
        """Submits another job, unless one has deals that nobody has taken yet."""
        if not self.fleet.redis.keys("winnable:owed:*"):
            self._submit()

    def _submit(self):
        job = self._post_job(secrets.token_hex(8))
        self.unchecked.append(job.id)
        self._await_redis_file()
        return self.fleet.wait_for(job.id, lambda job: job.done > 0)

    def _await_redis_file(self):
        """A busy disk can hold writes back, and a job that Redis loses is no miscount."""
        wait_until(lambda: self.fleet.redis.info("persistence")["aof_buffer_length"] == 0)

    def _freeze_with_a_lease(self, worker):
        def attempt():
            self._keep_busy()
            worker.signal_group(signal.SIGSTOP)
            # The second look is after any commit that was already on its way.
            if self.fleet.leases(worker) and (leases := self.fleet.leases(worker)):
                return leases[0]
            worker.signal_group(signal.SIGCONT)
            return None

        return wait_until(attempt, RESUME_SECONDS, self.fleet.last_logs)

    def _await_reclaim(self, lease):
        wait_until(lambda: lease not in self.fleet.leases(), RESUME_SECONDS, self.fleet.last_logs)

    def _post_job(self, key):
        answer = self._ask("POST", "jobs", json=self.request, headers={"Idempotency-Key": key})
        return Job.model_validate(answer.json())

    def _ask(self, method, path, **options):
        url = f"{self.api.url}/api/v1/{path}"
        return httpx.request(method, url, timeout=60, trust_env=False, **options).raise_for_status()


FAULTS = [
    Trial.kill_a_pool_child,
    Trial.freeze_a_pool_child,
    Trial.kill_a_worker,
    Trial.freeze_a_worker_past_its_lease,
    Trial.terminate_a_worker,
    Trial.kill_redis,
    Trial.freeze_redis,
    Trial.cut_the_power_of_redis,
    Trial.fail_over_and_back,
    Trial.delete_the_queue,
    Trial.kill_the_api,
    Trial.kill_the_api_during_a_study,
    Trial.stop_everything,
    Trial.kill_everything,
    Trial.send_a_commit_twice,
    Trial.send_a_submission_twice,
]
