"""What the ledger and the broker cost, and from that how many cores one Redis can feed.

Nothing is solved: stand-ins hand in made-up outcomes to a real Redis with an append-only file.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import httpx

from support.clerk import Clerk
from support.fleet import Fleet
from support.stand_in import commit_at, skip_solving
from support.waiting import wait_until
from winnable.limits import MAX_DEALS
from winnable_worker.leaseholder import RENEW_SECONDS
from winnable_worker.upkeep import BEAT_SECONDS

# Deals a second of one core, from the slowest variants to the fastest.
SPEEDS = (100, 10_000, 100_000)

# The share of Redis's one thread that the workers may take.
HEADROOM = 0.5

REQUESTS = 200
OPEN_JOBS = (10, 1000)


def milliseconds(call, *arguments, **named):
    started = time.perf_counter()
    call(*arguments, **named).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def redis_seconds(fleet):
    used = fleet.redis.info("cpu")
    return used["used_cpu_sys"] + used["used_cpu_user"]


def stored_bytes(fleet):
    """All that Redis has allocated, but for the buffers of its clients and its file."""
    memory = fleet.redis.info("memory")
    return memory["used_memory"] - memory["mem_clients_normal"] - memory["mem_aof_buffer"]


def do_chunk(clerk):
    """False if there was none."""
    chunk = clerk.take()
    return chunk and commit_at(clerk.speed, clerk, chunk, skip_solving(chunk))


def fill(fleet, deals, speed):
    job, clerk = fleet.submit(deals=deals), Clerk(fleet.settings, speed=speed)
    while do_chunk(clerk):
        pass
    assert fleet.ledger.get(job.id).done == deals
    return job


def measure_accepting(fleet, api):
    times = [
        milliseconds(api.post, "/jobs", json={"variant": "agnes", "deals": 10**9})
        for _ in range(REQUESTS)
    ]
    print(f"Accepting 10^9 deals over HTTP: median {median(times):.1f} ms, worst {max(times):.1f}")
    for job in fleet.ledger.open_jobs():
        fleet.ledger.delete(job.id)


def measure_storage_and_status(fleet, api, chunks):
    jobs = [fill(fleet, 1000, SPEEDS[0])]
    for speed in SPEEDS:
        size, before = round(speed * fleet.settings.chunk_seconds), stored_bytes(fleet)
        jobs.append(fill(fleet, max(chunks * size, 10**6), speed))
        each = (stored_bytes(fleet) - before) / jobs[-1].deals
        print(f"Storing {jobs[-1].deals:,} deals in chunks of {size:,}: {each:.3f} bytes a deal")
    for name, path in {"status": "", "summary": "/summary"}.items():
        rounds = [
            [milliseconds(api.get, f"/jobs/{job.id}{path}") for job in jobs]
            for _ in range(REQUESTS)
        ]
        for job, times in zip(jobs, zip(*rounds, strict=True), strict=True):
            print(f"Reading the {name} of {job.deals:,} finished deals: {median(times):.2f} ms")
    for job in jobs:
        fleet.ledger.delete(job.id)


def cost_of(fleet, step, seconds):
    """How often a second `step` runs, and the CPU seconds that each takes Redis."""
    started, used, steps = time.perf_counter(), redis_seconds(fleet), 0
    while time.perf_counter() < started + seconds:
        steps += step()
    return steps / (time.perf_counter() - started), (redis_seconds(fleet) - used) / steps


def measure_overview(fleet, seconds):
    """What /status and /metrics take of Redis, with few open jobs and with many."""
    clerk, costs = Clerk(fleet.settings), {}
    clerk.sign_on()
    for jobs in OPEN_JOBS:
        while fleet.ledger.status().open_jobs < jobs:
            fleet.submit(deals=10**6)
            do_chunk(clerk)
        for name in ("status", "metrics"):
            read = getattr(fleet.ledger, name)
            costs[name, jobs] = cost_of(fleet, lambda read=read: bool(read()), seconds)[1]
    for name in ("status", "metrics"):
        few, many = (costs[name, jobs] * 1e6 for jobs in OPEN_JOBS)
        print(
            f"Redis's CPU for /{name}: {few:.0f} µs with {OPEN_JOBS[0]} open jobs,"
            f" {many:.0f} µs with {OPEN_JOBS[1]:,}: {many / few:.2f} times"
        )
    clerk.leave()
    for job in fleet.ledger.open_jobs():
        fleet.ledger.delete(job.id)


def upkeep_cost(fleet, seconds):
    """Redis's CPU seconds, each second, for a busy core that is a worker of its own."""
    job, clerk = fleet.submit(deals=MAX_DEALS), Clerk(fleet.settings)
    token = clerk.take().token

    def beat():
        clerk.sign_on()
        clerk.reap()
        fleet.redis.lpop("no-such-list")  # For the wait on the bell, which would only sleep.
        return 1

    _, renewal = cost_of(fleet, lambda: clerk.renew(token) != "stop", seconds)
    _, upkeep = cost_of(fleet, beat, seconds)
    print(f"\nRedis's CPU for a renewal: {renewal * 1e6:.0f} µs; for a beat: {upkeep * 1e6:.0f} µs")
    clerk.leave()
    fleet.ledger.delete(job.id)
    return renewal / RENEW_SECONDS + upkeep / BEAT_SECONDS


def ledger_cost(fleet, speed, seconds):
    job, clerk = fleet.submit(deals=MAX_DEALS), Clerk(fleet.settings, speed=speed)
    cost = cost_of(fleet, lambda: do_chunk(clerk), seconds)
    fleet.ledger.delete(job.id)
    return cost


def broker_cost(fleet, speed, seconds):
    """The same through Celery, with a message for each chunk."""
    worker = fleet.start_worker(2, "support.stand_in", STAND_IN_SPEED=speed, log_level="warning")

    def chunks():
        return fleet.ledger.metrics().chunks.buckets[-1][1]

    def wait():
        before = chunks()
        time.sleep(seconds)
        return chunks() - before

    job = fleet.submit(deals=MAX_DEALS)
    wait_until(lambda: fleet.ledger.get(job.id).done > speed * fleet.settings.chunk_seconds)
    cost = cost_of(fleet, wait, seconds)
    worker.stop()
    fleet.ledger.delete(job.id)
    return cost


def measure_capacity(fleet, seconds):
    upkeep = upkeep_cost(fleet, seconds)
    print(f"{'':12}{'ledger, one process':>28}{'with Celery, two':>28}")
    print(f"{'deals/s/core':12}" + f"{'chunks/s':>14}{'Redis µs each':>14}" * 2 + f"{'cores':>8}")
    for speed in SPEEDS:
        costs = [ledger_cost(fleet, speed, seconds), broker_cost(fleet, speed, seconds)]
        cores = HEADROOM / (costs[1][1] / fleet.settings.chunk_seconds + upkeep)
        columns = "".join(f"{rate:14,.0f}{cost * 1e6:14,.0f}" for rate, cost in costs)
        print(f"{speed:12,}{columns}{cores:8,.0f}", flush=True)
    print(f"cores: as many as would keep Redis {HEADROOM:.0%} busy, by the costs above.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=4, help="for each rate")
    parser.add_argument("--chunks", type=int, default=500, help="in each job that is stored")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Fleet(folder) as fleet:
        fleet.start_api()
        with httpx.Client(base_url=f"{fleet.url}/api/v1", timeout=60, trust_env=False) as api:
            measure_accepting(fleet, api)
            measure_storage_and_status(fleet, api, options.chunks)
        measure_overview(fleet, options.seconds)
        measure_capacity(fleet, options.seconds)


if __name__ == "__main__":
    main()
