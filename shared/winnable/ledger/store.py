"""The connection to Redis: runs the ledger's Lua, and turns every failure into one of ours."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.resources import files
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from winnable.errors import (
    BusyError,
    ConflictError,
    FormatError,
    InputError,
    LedgerFullError,
    NotFoundError,
    UnavailableError,
    WinnableError,
)
from winnable.settings import Settings

log = logging.getLogger(__name__)

Reply = dict[str, Any]

# Each file uses what those before it define.
LUA_FILES = (
    *("common", "ranges", "room", "lanes", "books", "states", "leases", "claim", "commit"),
    *("handover", "jobs", "changes", "intake", "solves", "studies", "fleet"),
)

# Redis turns these away at the door when it is full. All the others finish work or free memory,
# and must go through so that a full Redis damages nothing.
NEEDS_MEMORY = frozenset(
    {"create", "extend", "retry", "claim", "submit_solve", "stage", "take_in", "keep_study"}
)
READS_ONLY = frozenset(
    {"get", "get_all", "list", "list_open", "scan", "summarize", "get_study", "list_studies"}
    | {"workers", "snapshot", "obstacle", "lacks_messages"}
)

# Short, so that the API answers 503 promptly and a worker renews its lease in time.
TIMEOUT_SECONDS = 2
OLDEST_REDIS = 7

# More than any process has threads. A socket is opened only when all others are in use.
MOST_CONNECTIONS = 10_000

FULL = "Redis is full. Delete some jobs, or raise its maxmemory."

REFUSALS: dict[str, tuple[type[WinnableError], str]] = {
    "no_job": (NotFoundError, "There is no job with that id. It may have been deleted."),
    "no_study": (NotFoundError, "There is no study with that id. It may have been deleted."),
    "no_solve": (
        NotFoundError,
        "There is no such solve. It may have expired or been withdrawn: submit it again.",
    ),
    "no_cause": (NotFoundError, "This server knows of no fault in that download."),
    "lost_pieces": (UnavailableError, "Redis lost part of the result. Send it again."),
    "too_many_jobs": (BusyError, "{limit:,} jobs are open, the limit. Wait for one or cancel one."),
    "too_many_solves": (BusyError, "{limit:,} solves are open, the limit. Try again shortly."),
    "key_reused": (ConflictError, "That Idempotency-Key was used for another job. Use a new key."),
    "cancelling": (ConflictError, "The job is being cancelled. Try again in a moment."),
    "misfit": (ConflictError, "The outcomes do not fit the lease of offsets {start} to {stop}."),
    "no_room": (
        LedgerFullError,
        "Redis is too full for {deals:,} more deals: it has room for {room:,}."
        " Delete some jobs, or raise its maxmemory.",
    ),
    "other_version": (
        ConflictError,
        "The job was run by solver version {job}, which this release cannot go on from."
        " Their results are never mixed: submit a new job.",
    ),
    "pilot": (
        ConflictError,
        "The job's pilot, or its search, has yet to fix its size. Extend it after that;"
        " to resume it, ask for the same {deals:,} deals.",
    ),
    "unfinished": (
        ConflictError,
        "Only a job that has ended can be retried. Wait until it is finished, or cancel it.",
    ),
    "format": (
        FormatError,
        "Redis holds data in format {found}, and this release knows format {known}."
        " Upgrade winnable.",
    ),
}
BAD_INPUT = {
    "fewer_deals": ("deals", "The job has {deals:,} deals already. Give the new, larger total."),
    "small_budget": ("max_nodes", "The job's budget is {max_nodes:,} nodes. Give a larger one."),
}


def key(*parts: str) -> str:
    """The name of one of the ledger's keys."""
    return ":".join(("winnable", *parts))


@cache
def _scripts() -> dict[str, str]:
    """Each operation's script. Redis runs all of it at every call, so it ends with that file."""
    source, scripts = "", {}
    for name in LUA_FILES:
        text = (files("winnable.ledger") / "lua" / f"{name}.lua").read_text("utf-8")
        source += f"{text}\n"
        for operation in re.findall(r"^function op\.(\w+)", text, re.MULTILINE):
            flag = "no-writes" if operation in READS_ONLY else "allow-oom"
            flag = "no-cluster" if operation in NEEDS_MEMORY else flag
            scripts[operation] = f"#!lua flags={flag}\n{source}return dispatch()"
    return scripts


class Store:
    """Connects on first use. Threads may share it, and a forked process gets its own sockets."""

    def __init__(self, settings: Settings) -> None:
        self._address = settings.redis_address
        try:
            self.redis: Any = redis.Redis.from_url(
                settings.redis_url.get_secret_value(),
                socket_timeout=TIMEOUT_SECONDS,
                socket_connect_timeout=TIMEOUT_SECONDS,
                socket_keepalive=True,
                max_connections=MOST_CONNECTIONS,
                # Once, for a pooled socket that died with an earlier Redis.
                retry=Retry(NoBackoff(), 1),
            )
            pool = self.redis.connection_pool
            pool.connection_class(**pool.connection_kwargs)
        except (TypeError, ValueError, redis.RedisError) as error:
            raise InputError(f"WINNABLE_REDIS_URL has a bad option: {error}") from None
        self._scripts = {
            operation: self.redis.register_script(text) for operation, text in _scripts().items()
        }

    def run(
        self, operation: str, blob: bytes = b"", other_blob: bytes = b"", /, **arguments: object
    ) -> Reply:
        """Runs one function of the Lua, atomically. Arguments that are None are left out."""
        script = self._scripts[operation]
        given = json.dumps({name: value for name, value in arguments.items() if value is not None})
        with self.explained():
            reply: Reply = json.loads(script(args=[operation, given, blob, other_blob]))
        for ending in reply.pop("ended", ()):
            log.log(
                logging.WARNING if "error" in ending else logging.INFO, "Job ended", extra=ending
            )
        if "refused" in reply:
            raise refusal(reply["refused"], **reply.get("details", {}))
        return reply

    def check_server(self) -> None:
        """Raises UnavailableError unless this is a Redis that the ledger can use."""
        with self.explained():
            # Unlike other reads, this fails while Redis cannot write its file.
            self.redis.ping()
            info = self.redis.info()
        version, policy = str(info["redis_version"]), info.get("maxmemory_policy", "")
        if int(version.partition(".")[0]) < OLDEST_REDIS:
            raise UnavailableError(
                f"Redis at {self._address} is version {version}: {OLDEST_REDIS} or later is needed."
            )
        if info.get("maxmemory") and policy.startswith("allkeys"):
            raise UnavailableError(
                f"Redis at {self._address} would drop results when it is full, because its"
                f" maxmemory-policy is {policy}. Set that to noeviction."
            )
        if info.get("aof_enabled") and self._setting("aof-load-truncated") == "yes":
            raise UnavailableError(
                f"Redis at {self._address} could count half a chunk after a power cut, because its"
                " aof-load-truncated is yes. Set that to no, in its configuration file too."
            )

    def _setting(self, name: str) -> str | None:
        """None if Redis will not say, as a hosted one may not."""
        with self.explained(), suppress(redis.ResponseError):
            value: str | None = self.redis.config_get(name).get(name)
            return value
        return None

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns redis-py's errors into UnavailableError, naming the address but no password."""
        where = f"Redis at {self._address}"
        try:
            yield
        except redis.OutOfMemoryError as error:
            raise LedgerFullError(FULL) from error
        except redis.AuthenticationError as error:
            message = f"{where} refused the password. Check WINNABLE_REDIS_URL."
            raise UnavailableError(message) from error
        except redis.BusyLoadingError as error:
            raise UnavailableError(f"{where} is still loading its data.") from error
        except redis.TimeoutError as error:
            raise UnavailableError(
                f"{where} does not answer. It may be frozen or overloaded, or the network is down."
            ) from error
        except (redis.ConnectionError, OSError) as error:
            message = f"{where} cannot be reached. Start it, or check WINNABLE_REDIS_URL."
            raise UnavailableError(f"{message} ({str(error).rstrip('.')})") from error
        except redis.RedisError as error:
            raise UnavailableError(f"{where} answered with an error: {error}") from error

    def close(self) -> None:
        self.redis.close()


def refusal(reason: str, **details: object) -> WinnableError:
    """The error for a reason that the Lua gives."""
    if reason in BAD_INPUT:
        field, message = BAD_INPUT[reason]
        return InputError(message.format(**details), field)
    kind, message = REFUSALS[reason]
    return kind(message.format(**details))
