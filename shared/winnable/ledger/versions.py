"""The solver versions of this release, as the ledger tells its Lua of them."""

from collections.abc import Iterable

from winnable.engines.protocol import Engine
from winnable.ledger.store import key


def heirs_of(engines: Iterable[Engine]) -> dict[str, str]:
    """For each version whose work these engines may do, the version that does it now."""
    return {
        earlier: engine.version
        for engine in engines
        for earlier in (*engine.carries_on, engine.version)
    }


def queue_name(version: str) -> str:
    """The broker's queue. Each solver version has its own, as it has its own jobs."""
    return key("queue", version)
