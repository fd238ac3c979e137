"""The solver versions of this release, as the ledger tells its Lua of them."""

from collections.abc import Sequence

from winnable.engines.protocol import Engine
from winnable.ledger.store import key


def heirs_of(engines: Sequence[Engine]) -> dict[str, str]:
    """For each version whose work these engines take, the version on whose queue it is announced.

    Which engine then does it depends on its question.
    """
    carried_on = {old: engine.version for engine in reversed(engines) for old in engine.carries_on}
    return carried_on | {engine.version: engine.version for engine in engines}


def queue_name(version: str) -> str:
    """The broker's queue. Each solver version has its own, as it has its own jobs."""
    return key("queue", version)
