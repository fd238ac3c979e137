"""The errors for the reasons that the ledger's Lua gives."""

from winnable.errors import (
    BusyError,
    ConflictError,
    FormatError,
    LedgerFullError,
    NotFoundError,
    UnavailableError,
    WinnableError,
)

FULL = "Redis is full. Delete some jobs, or raise its maxmemory."
CPU_CAP = "{owner} has used up their cap of CPU-hours. Ask an admin to raise it."

REFUSALS: dict[str, tuple[type[WinnableError], str]] = {
    "no_job": (NotFoundError, "There is no job with that id. It may have been deleted."),
    "no_study": (NotFoundError, "There is no study with that id. It may have been deleted."),
    "no_solve": (
        NotFoundError,
        "There is no such solve. It may have expired or been withdrawn: submit it again.",
    ),
    "no_cause": (NotFoundError, "This server knows of no fault in that download."),
    "lost_pieces": (UnavailableError, "Redis lost part of what was sent. Send it again."),
    "too_many_jobs": (
        BusyError,
        "Too many jobs are open for that: the limit is {limit:,}. Wait for some or cancel some.",
    ),
    "too_many_solves": (BusyError, "{limit:,} solves are waiting, the limit. Try again shortly."),
    "job_cap": (
        BusyError,
        "{owner} has a cap of {limit:,} open jobs. Wait for some, cancel some, or ask an admin to"
        " raise it.",
    ),
    "cpu_cap": (BusyError, CPU_CAP),
    "key_reused": (ConflictError, "That Idempotency-Key was used for another job. Use a new key."),
    "misfit": (ConflictError, "The outcomes do not fit the lease of offsets {start} to {stop}."),
    "no_space": (
        LedgerFullError,
        "Redis is too full for {deals:,} more deals: it has room for {space:,}."
        " Delete some jobs, or raise its maxmemory.",
    ),
    "format": (
        FormatError,
        "Redis holds data in format {found}, and this release knows format {known}."
        " Upgrade winnable.",
    ),
}


def refusal(reason: str, **details: object) -> WinnableError:
    kind, message = REFUSALS[reason]
    return kind(message.format(**details))
