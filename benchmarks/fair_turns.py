"""What a job, a hint and a study cost each other, on a server with one worker of one process."""

import argparse
import itertools
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from common import describe_machine
from support.clean import clean_run_lasting
from support.fleet import Fleet
from winnable import Client
from winnable.studies.requests import StudyRequest

ENDLESS = {"variant": "agnes", "deals": 10**9}
STUDY_ROWS = 192
SMALL_JOB_SECONDS = 0.2

deals = itertools.count(1)


def hint_milliseconds(client, hints):
    """The median, with a player's pause between hints."""
    chance, times = random.Random(1), []
    for _ in range(hints):
        time.sleep(chance.uniform(0.2, 0.7))
        started = time.perf_counter()
        client.solve("agnes", next(deals))
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


def cpu_share_beside_hints(fleet, job, seconds):
    """A job's CPU time beside two clients that ask the expert back to back, over that alone."""

    def ask(deadline):
        with Client(fleet.url) as client:
            while time.monotonic() < deadline:
                client.solve("agnes", next(deals), player="expert")

    def cpu_a_second(meanwhile):
        before, started = fleet.ledger.get(job.id).cpu_seconds, time.monotonic()
        meanwhile(started + seconds)
        return (fleet.ledger.get(job.id).cpu_seconds - before) / (time.monotonic() - started)

    alone = cpu_a_second(lambda _: time.sleep(seconds))
    with ThreadPoolExecutor(2) as pool:
        return cpu_a_second(lambda deadline: list(pool.map(ask, [deadline] * 2))) / alone


def small_job_seconds(fleet, size):
    job = fleet.run(deals=size)
    return (job.finished_at - job.created_at).total_seconds()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hints", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=30, help="for the hints back to back")
    options = parser.parse_args()
    print(describe_machine())
    size = len(clean_run_lasting(SMALL_JOB_SECONDS).outcomes)
    with tempfile.TemporaryDirectory() as folder, Fleet(folder) as fleet:
        fleet.start_api()
        fleet.start_worker()
        with Client(fleet.url) as client:
            client.solve("agnes", 1, player="expert")
            idle = hint_milliseconds(client, options.hints)
            job = fleet.submit(**ENDLESS)
            busy = hint_milliseconds(client, options.hints)
        print(f"A hint's median: {idle:.0f} ms on an idle worker, {busy:.0f} ms beside a job")
        share = cpu_share_beside_hints(fleet, job, options.seconds)
        print(f"Beside expert hints back to back, a job keeps {share:.0%} of its CPU time")
        fleet.ledger.delete(job.id)

        alone = small_job_seconds(fleet, size)
        rows = [f"agnes:max_nodes={10**7 + row}" for row in range(STUDY_ROWS)]
        fleet.ledger.studies.create(StudyRequest(rule_sets=rows, deals=10**6))
        behind = small_job_seconds(fleet, size)
        print(f"A small job: {alone:.2f} s alone, {behind:.2f} s after a study of {len(rows)} rows")


if __name__ == "__main__":
    main()
