"""The connection to Redis: runs the ledger's Lua, and turns every failure into one of ours."""

import json
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib.resources import files
from typing import Any, TypeVar

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from winnable.errors import InputError, LedgerFullError, UnavailableError
from winnable.ledger.migration import migrate
from winnable.ledger.refusals import FULL, refusal
from winnable.settings import Settings

log = logging.getLogger(__name__)

Reply = dict[str, Any]

T = TypeVar("T")

# Each file uses what those before it define. Lua allows 200 local names at the top of a script.
LUA_FILES = (
    *("common", "speeds", "ranges", "owners", "budgets", "queues", "backlog", "states", "leases"),
    *("solves", "history", "fleet", "claim", "commit", "limits", "decks", "jobs", "changes"),
    *("intake", "studies", "chores", "migration"),
)

# Redis turns these away at the door when it is full. All the others finish work or free memory,
# and must go through so that a full Redis damages nothing.
NEEDS_MEMORY = frozenset(
    {"create", "change", "claim", "submit_solve", "keep_study", "set_audit"}
    | {"stage", "stage_cards", "stage_names", "take_in"}
)
READS_ONLY = frozenset(
    {"get", "get_all", "page", "open_ids", "scan", "summarize", "get_study", "usage"}
    | {"open_solve_ids", "open_solves", "worker_ids", "workers", "snapshot", "obstacle"}
    | {"history", "events", "lacks_messages", "migration_read"}
)

# Short, so that the API answers 503 promptly and a worker renews its lease in time.
TIMEOUT_SECONDS = 2
OLDEST_REDIS = 7

LEAST_FREED_BYTES = 10**6

# More than any process has threads. A socket is opened only when all others are in use.
MOST_CONNECTIONS = 10_000


class UnsuitableError(UnavailableError):
    """Redis is set up in a way that could lose results. Waiting will not help."""


class ReplicaError(UnavailableError):
    """The connection leads to a replica, as it does after a failover."""


def in_parts(items: Sequence[T], size: int) -> Iterator[list[T]]:
    """For calls that would hold Redis up if they were made for all the items at once."""
    return (list(items[start : start + size]) for start in range(0, len(items), size))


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
        self._where = f"Redis at {settings.redis_address}"
        self._is_checked = False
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
        call = partial(self._call, operation, blob, other_blob, **arguments)
        while "needs_migration" in (reply := self._on_the_primary(call)):
            with self.explained():
                migrate(self._call, self.redis)
        return reply

    def check_server(self) -> None:
        """Raises UnavailableError unless this is a Redis that the ledger can write to."""
        self._on_the_primary(self._check_setup)
        with self.explained():
            # Unlike other reads, this fails while Redis cannot write its file.
            self.redis.ping()

    def _on_the_primary(self, call: Callable[[], T]) -> T:
        """A second try has new connections, which lead to wherever the address points by now."""
        try:
            return call()
        except ReplicaError:
            return call()

    def _call(
        self, operation: str, blob: bytes = b"", other_blob: bytes = b"", /, **arguments: object
    ) -> Reply:
        if not self._is_checked:
            self._check_setup()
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

    def _check_setup(self) -> None:
        """Before the first call, and again whenever the Redis may be another one."""
        self._is_checked = False
        with self.explained():
            info = self.redis.info()
            if info.get("role", "master") != "master":
                raise redis.ReadOnlyError
        if fault := self._fault_in(info):
            raise UnsuitableError(f"{self._where} {fault}")
        self._is_checked = True

    def _fault_in(self, info: Reply) -> str | None:
        version, policy = str(info["redis_version"]), info.get("maxmemory_policy", "noeviction")
        if int(version.partition(".")[0]) < OLDEST_REDIS:
            return f"is version {version}: {OLDEST_REDIS} or later is needed."
        if info.get("cluster_enabled"):
            return "is in cluster mode, and the ledger needs all its keys on one node. Turn it off."
        if policy != "noeviction":
            return (
                f"would drop the ledger's keys when it is full, because its maxmemory-policy is"
                f" {policy}. Set that to noeviction."
            )
        if info.get("aof_enabled") and self._setting("aof-load-truncated") == "yes":
            return (
                "could count half a chunk after a power cut, because its aof-load-truncated is"
                " yes. Set that to no, in its configuration file too."
            )
        return None

    def shrink_file(self) -> None:
        """Has Redis write its append-only file anew, once much of it is of deleted jobs."""
        with self.explained():
            freed = int(self.redis.get(key("freed")) or 0)
            if freed < LEAST_FREED_BYTES:
                return
            file = self.redis.info("persistence")
            if file["aof_rewrite_in_progress"] or freed < file.get("aof_current_size", 0) / 10:
                return
            # Only one process gets the count. A hosted Redis may refuse, and looks after itself.
            if self.redis.getdel(key("freed")) and file["aof_enabled"]:
                with suppress(redis.ResponseError):
                    self.redis.bgrewriteaof()

    def _setting(self, name: str) -> str | None:
        """None if Redis will not say, as a hosted one may not."""
        with self.explained(), suppress(redis.ResponseError):
            value: str | None = self.redis.config_get(name).get(name)
            return value
        return None

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns redis-py's errors into UnavailableError, naming the address but no password."""
        where = self._where
        try:
            yield
        except redis.OutOfMemoryError as error:
            raise LedgerFullError(FULL) from error
        except (redis.ReadOnlyError, redis.exceptions.MasterDownError) as error:
            self._is_checked = False
            self.redis.connection_pool.disconnect(inuse_connections=False)
            raise ReplicaError(
                f"{where} is a replica. Wait for the failover to end, or point WINNABLE_REDIS_URL"
                " at the primary."
            ) from error
        except redis.exceptions.NoPermissionError as error:
            message = f"{where} has an ACL that is too narrow for the ledger: {error}"
            raise UnsuitableError(message) from error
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
            self._is_checked = False
            message = f"{where} cannot be reached. Start it, or check WINNABLE_REDIS_URL."
            raise UnavailableError(f"{message} ({str(error).rstrip('.')})") from error
        except redis.RedisError as error:
            raise UnavailableError(f"{where} answered with an error: {error}") from error

    def close(self) -> None:
        self.redis.close()
