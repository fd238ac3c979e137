"""Deals a second through the service, beside a local run on the same cores, and beside one worker.

Every run solves the same deals. The three kinds take turns, so that a busy spell hits them alike.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import httpx

from support.clean import clean_run_lasting
from support.fleet import Fleet
from winnable import Local
from winnable.jobs.models import Job

POLL_SECONDS = 0.5
CALIBRATION_SECONDS = 3


def run_locally(variant, deals, cores):
    """The job, and the seconds from the call to its return."""
    with Local(processes=cores, keep=False) as local:
        started = time.perf_counter()
        return local.run(variant, deals), time.perf_counter() - started


def run_through_the_service(variant, deals, workers):
    """The job, and the seconds from its submission to its last commit."""
    with tempfile.TemporaryDirectory() as folder, Fleet(folder) as fleet:
        fleet.start_api()
        for _ in range(workers):
            fleet.start_worker()
        with httpx.Client(base_url=f"{fleet.url}/api/v1", timeout=60, trust_env=False) as api:
            answer = api.post("/jobs", json={"variant": variant, "deals": deals})
            while not (job := Job.model_validate(answer.raise_for_status().json())).finished:
                time.sleep(POLL_SECONDS)
                answer = api.get(f"/jobs/{job.id}")
    return job, (job.finished_at - job.created_at).total_seconds()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--variant", default="agnes")
    parser.add_argument("--cores", type=int, default=2, help="each worker has one")
    parser.add_argument("--seconds", type=float, default=60, help="a job's rough time on one core")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    variant, cores = options.variant, options.cores
    sample = clean_run_lasting(CALIBRATION_SECONDS, variant)
    deals = round(len(sample.outcomes) * options.seconds / CALIBRATION_SECONDS)

    kinds = {
        f"local, {cores} processes": (run_locally, cores),
        f"service, {cores} workers": (run_through_the_service, cores),
        "service, 1 worker": (run_through_the_service, 1),
    }
    speeds, totals = {kind: [] for kind in kinds}, set()
    print(f"{deals:,} {variant} deals\n{'':22}{'deals/s':>10}{'seconds':>9}{'solving':>9}")
    for _ in range(options.rounds):
        for kind, (run, width) in kinds.items():
            job, seconds = run(variant, deals, width)
            speeds[kind].append(deals / seconds)
            totals.add((job.state, job.won, job.lost, job.unknown, job.nodes))
            busy = job.cpu_seconds / (seconds * width)
            print(f"{kind:22}{deals / seconds:10,.0f}{seconds:9.1f}{busy:9.1%}", flush=True)
    if len(totals) != 1:
        sys.exit(f"The runs disagree: {totals}")

    local, service, single = map(median, speeds.values())
    print(f"\nMedians of {options.rounds}:")
    print(f"The service delivers {service / local:.1%} of a local run's deals a second.")
    print(f"{cores} workers deliver {service / single:.2f} times what one does.")


if __name__ == "__main__":
    main()
