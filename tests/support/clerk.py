"""Works the ledger by hand with made-up outcomes, for tests of the ledger that need no solver."""

import os

from winnable.ledger.assignments import Finished
from winnable.ledger.work import WorkLedger
from winnable.outcomes import encode, verdict_of
from winnable.version import VERSION

HARDEST = 5000


def made_up_nodes(offset):
    return 1 + (offset * 2654435761 >> 7) % HARDEST


def made_up_outcome(offset, max_nodes=HARDEST):
    """Like the solver's, it is the same under any budget that is large enough."""
    nodes = made_up_nodes(offset)
    if nodes > max_nodes:
        return encode("unknown", max_nodes)
    return encode("lost" if nodes % 3 == 0 else "won", nodes)


def made_up_outcomes(deals, max_nodes=HARDEST):
    return bytes(made_up_outcome(offset, max_nodes) for offset in range(deals))


def made_up_tries(start, outcomes, tries):
    """A won deal wins at least one."""
    return bytes(
        1 + offset * 7 % tries if verdict_of(outcome) == "won" else 0
        for offset, outcome in enumerate(outcomes, start)
    )


def made_up_result(chunk, count=None):
    """What a worker would hand in for the chunk's first `count` deals."""
    size = chunk.stop - chunk.start if count is None else count
    outcomes = bytearray(size if chunk.previous is None else chunk.previous[:size])
    nodes = {}
    owed = range(size) if chunk.previous is None else chunk.owed_indexes
    for index in (index for index in owed if index < size):
        outcomes[index] = made_up_outcome(chunk.start + index, chunk.spec.max_nodes)
        nodes[index] = min(made_up_nodes(chunk.start + index), chunk.spec.max_nodes)
    hardest = max(nodes, key=nodes.get, default=None)
    tries = made_up_tries(chunk.start, outcomes, chunk.spec.tries) if chunk.spec.tries else b""
    return Finished(bytes(outcomes), sum(nodes.values()), hardest, nodes.get(hardest, 0), tries)


class Clerk(WorkLedger):
    """A worker that is driven step by step, and claims to solve `speed` deals a second."""

    def __init__(self, settings, name="clerk", speed=1000, **options):
        super().__init__(settings, name, **options)
        self.speed = speed

    def take(self):
        return self.claim(os.getpid()).work

    def hand_in(self, chunk, count=None):
        finished = made_up_result(chunk, count)
        seconds = len(finished.outcomes) / self.speed
        return self.commit(chunk, finished, seconds, seconds)

    def sign_on(self, processes=1):
        return self.beat({"host": "here", "pid": 1, "processes": processes, "version": VERSION})

    def drain(self):
        """Does all the work that is owed."""
        while chunk := self.take():
            self.hand_in(chunk)
