"""What it costs to accept, store and read a job. fleet_size.py has what the workers cost.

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

# Deals a second of one core, from the slowest variants to the fastest.
SPEEDS = (100, 10_000, 100_000)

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


if __name__ == "__main__":
    main()
