"""Asks the workers about one position, ahead of all jobs."""

import hashlib
import secrets
import time

from winnable.engines.choice import engine_for
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest, SolveSpec, plan_solve
from winnable.ledger.records import solve_of
from winnable.ledger.store import Reply, Store, key
from winnable.settings import Settings

# How long a solve is kept after somebody last asked for it.
KEEP_SECONDS = {"singles": 3600, "batches": 120}

# One who waits looks again after this share of the time so far, and within these bounds.
LOOK_SHARE = 0.1
SHORTEST_PAUSE, LONGEST_PAUSE = 0.001, 0.05


class Solves:
    """The ledger's solves. `Ledger` is the way in."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._max_open = settings.max_open_solves

    def submit(self, request: SolveRequest | ReviewRequest, asker: str | None) -> Solve | Review:
        spec = plan_solve(request)
        # The search is deterministic, so those who ask the same question share one answer.
        question = f"{engine_for(spec.question).version} {spec.model_dump_json()}"
        solve_id = hashlib.sha256(question.encode()).hexdigest()[:32]
        asker = asker or f"unnamed {secrets.token_hex(8)}"
        return solve_of(solve_id, self.queue(solve_id, spec, "singles", asker))

    def queue(self, solve_id: str, spec: SolveSpec, lane: str, asker: str | None = None) -> Reply:
        return self._store.run(
            "submit_solve",
            id=solve_id,
            spec=spec.model_dump_json(),
            max_nodes=str(spec.max_nodes),
            version=engine_for(spec.question).version,
            lane=lane,
            asker=asker,
            max_open=self._max_open,
            keep_seconds=KEEP_SECONDS[lane],
        )

    def get(self, solve_id: str, wait: float) -> Solve | Review:
        return solve_of(solve_id, self.read(solve_id, wait))

    def read(self, solve_id: str, wait: float) -> Reply:
        """The solve's record, once it has ended or `wait` seconds have passed."""
        started = time.monotonic()
        while (waited := time.monotonic() - started) < wait and self._is_open(solve_id):
            time.sleep(min(max(waited * LOOK_SHARE, SHORTEST_PAUSE), LONGEST_PAUSE))
        return self._store.run("get_solve", id=solve_id)

    def withdraw(self, solve_id: str, asker: str | None, everyone: bool) -> None:
        call = secrets.token_hex(8)
        self._store.run("withdraw", id=solve_id, asker=asker, everyone=everyone, call=call)

    def forget(self, ids: list[str]) -> None:
        if ids:
            self._store.run("forget_solves", ids=ids)

    def _is_open(self, solve_id: str) -> bool:
        with self._store.explained():
            state = self._store.redis.hget(key("solve", solve_id), "state")
        return state in (b"queued", b"running")
