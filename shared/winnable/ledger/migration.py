"""Takes a ledger of format 1 to format 2, in short steps that may stop at any point.

The first call to find format 1 does it. `lua/migration.lua` has the steps.
"""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from winnable.jobs.models import JobTerms
from winnable.results.lifecycle import has_doubtful_losses

log = logging.getLogger(__name__)

JOBS_A_STEP = 50
KEYS_A_STEP = 1000

# Who was doing or asking what, and what is made anew from the jobs. The second part of each key.
SWEPT = frozenset(
    {"open", "sizing", "pilots", "books", "totals", "ready", "turns", "deadlines", "expiries"}
    | {"solve", "solves", "workers", "worker", "served", "limited", "preparing", "queue", "bell"}
    | {"turn", "idempotency"}
)


def migrate(run: Callable[..., dict[str, Any]], redis: Any) -> None:
    """`run` calls one operation of the Lua."""
    stage, cursor = run("migration_begin").get("stage"), 0
    log.info("Migrating the ledger to format 2")
    while stage == "sweep":
        # A cursor does not outlive its Redis, so an interrupted sweep starts over.
        cursor, found = redis.scan(cursor, "winnable:*", KEYS_A_STEP)
        keys = [name for name in map(bytes.decode, found) if name.split(":")[1] in SWEPT]
        stage = run("migration_sweep", keys=keys, is_last=cursor == 0).get("stage")
    while stage is not None:
        records = run("migration_read", stage=stage, limit=JOBS_A_STEP)["jobs"]
        jobs = [{"id": record["id"], "fields": _new_fields(record)} for record in records]
        stage = run("migration_write", stage=stage, jobs=jobs).get("stage")


def _new_fields(record: dict[str, str]) -> dict[str, str]:
    """What format 1 could leave out, and what it did not know."""
    versions = record.get("versions", record["version"])
    fields = {"priority": record.get("priority", "normal"), "labels": "unknown thoughtful"}
    if "done" in record:
        fields["versions"] = versions
    # A job with a priority got its labels when it was first opened, which an upload was not.
    if "priority" in record and "labels" not in record:
        fields["uploaded"] = "1"
    # A record that cannot be read must not keep the others from being migrated.
    with suppress(ValueError):
        terms = JobTerms.model_validate(json.loads(record["spec"]))
        fields["labels"] = f"{terms.variant} {terms.player}"
        if has_doubtful_losses(terms.question, versions.split(), int(record.get("lost", 0))):
            fields["losses_in_doubt"] = "1"
    return fields
