"""After any fault, every deal's verdict and every total equal a clean run's."""

import os
import random
import time
from collections import Counter

import pytest
from trial import FAULTS, REPLACE_SECONDS, REQUEST, RESUME_SECONDS, Trial

from support.clean import clean_run_lasting
from support.fleet import Fleet

# A rewrite would replace the file that the power cut tears.
REDIS_OPTIONS = ["--auto-aof-rewrite-percentage", "0"]

# These are slow, and close to other tests. The long run has them.
SLOW_FAULTS = (Trial.terminate_a_worker, Trial.kill_everything, Trial.freeze_a_pool_child)
QUICK_FAULTS = [fault for fault in FAULTS if fault not in SLOW_FAULTS]


@pytest.fixture(scope="module")
def clean():
    return clean_run_lasting(0.4, **REQUEST)


@pytest.fixture(scope="module")
def trial(tmp_path_factory, clean):
    folder = tmp_path_factory.mktemp("faults")
    with Fleet(folder, REDIS_OPTIONS, lease_seconds=2, chunk_seconds=0.05) as fleet:
        yield Trial(fleet, clean)


@pytest.mark.parametrize("fault", QUICK_FAULTS, ids=lambda fault: fault.__name__)
def test_a_fault_changes_no_result(trial, fault):
    fault(trial)
    assert trial.unchecked
    assert trial.check() < RESUME_SECONDS
    assert all(worker.running for worker in trial.workers)


@pytest.mark.long
def test_a_hundred_faults_in_a_random_order(tmp_path, clean, capsys):
    """With leases of their real length. Half the faults strike before the last one has healed."""
    seed, count = int(os.environ.get("SEED", 1)), int(os.environ.get("FAULTS", 100))
    chance = random.Random(seed)
    faults = (FAULTS * count)[:count]
    chance.shuffle(faults)
    slowest, too_slow = Counter(), []
    with capsys.disabled(), Fleet(tmp_path, REDIS_OPTIONS, chunk_seconds=0.05) as fleet:
        trial = Trial(fleet, clean)
        for number, fault in enumerate(faults, 1):
            name = fault.__name__.replace("_", " ")
            print(f"\n{number:3} {name}", end="", flush=True)
            started = time.monotonic()
            fault(trial)
            is_freeze = fault is Trial.freeze_a_pool_child
            if number == count or chance.random() < 0.5:
                seconds = time.monotonic() - started + trial.check()
                print(f": all jobs exact after {seconds:.1f} s", end="")
                if seconds >= (REPLACE_SECONDS if is_freeze else RESUME_SECONDS):
                    too_slow.append((number, name, round(seconds)))
                slowest[name] = max(slowest[name], seconds)
        ((name, seconds),) = slowest.most_common(1)
        print(
            f"\nSeed {seed}: {count} faults,"
            f" {len(trial.checked)} jobs of {len(clean.outcomes):,} deals,"
            f" {fleet.ledger.metrics().reclaimed_leases} leases reclaimed, no difference."
            f" The longest from a fault to the end of all jobs was {seconds:.1f} s ({name})."
        )
    # Only now, so that a slow recovery does not keep the later faults from being checked.
    assert too_slow == []
