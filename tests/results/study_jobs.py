"""Jobs made from outcome bytes, for testing studies without a solver."""

from datetime import UTC, datetime

import numpy as np

from winnable.game.variants import resolve_rules
from winnable.jobs.models import Job
from winnable.outcomes import encode
from winnable.results.blocks import reader_of
from winnable.results.data import JobData
from winnable.stats import win_rate

LETTERS = {"W": encode("won", 10), "L": encode("lost", 10), "?": encode("unknown", 10), "-": 0}


def outcomes_of(letters):
    return bytes(LETTERS[letter] for letter in letters)


def random_letters(seed, deals):
    return "".join(np.random.default_rng(seed).choice(list("WL?"), deals, p=[0.6, 0.35, 0.05]))


def study(letters, variant="agnes", **fields):
    """A job with these verdicts ("-" is unfinished), and the reader of its bytes."""
    won, lost, unknown = map(letters.count, "WL?")
    unbroken = letters.partition("-")[0]
    defaults = {
        "id": "a1",
        "state": "running" if "-" in letters else "done",
        "variant": variant,
        "rules": resolve_rules(variant, {}),
        "first_deal": 1,
        "deals": len(letters),
        "max_nodes": 1000,
        "used_max_nodes": fields.get("max_nodes", 1000),
        "done": won + lost + unknown,
        "won": won,
        "lost": lost,
        "unknown": unknown,
        "unbroken": len(unbroken),
        "win_rate": win_rate(*map(unbroken.count, "WL?")),
        "solver_version": "1",
        "created_at": datetime(2030, 1, 1, tzinfo=UTC),
    }
    return Job(**defaults | fields), reader_of(outcomes_of(letters))


def data_of(letters, variant="agnes", decks=None, names=(), **fields):
    """The same, as all that is kept of the job."""
    return JobData(*study(letters, variant, **fields), reader_of(b""), decks, names)


def graded(tries_won, tries=10, **fields):
    """A job of the casual player, whose deals won so many tries each."""
    letters = "".join("W" if won else "L" for won in tries_won)
    histogram = np.bincount(tries_won, minlength=tries + 1).tolist()
    job, outcomes = study(
        letters, player="casual", tries=tries, tries_histogram=histogram, **fields
    )
    return JobData(job, outcomes, reader_of(bytes(tries_won)))
