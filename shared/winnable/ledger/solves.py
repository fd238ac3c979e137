"""Asks the workers about one position, ahead of the jobs, and waits for the answer."""

import json
import secrets
import time
from math import inf
from typing import Literal

from winnable.engines.choice import engine_for
from winnable.jobs.solves import (
    OpenSolve,
    Review,
    ReviewRequest,
    Solve,
    SolveRequest,
    SolveSpec,
    plan_solve,
)
from winnable.ledger.records import digest_of, open_solve_of, solve_of
from winnable.ledger.store import Reply, Store, in_parts, key
from winnable.settings import Settings

Kind = Literal["singles", "batches"]

# How long an answer is kept after somebody last asked for it.
KEEP_SECONDS = {"singles": 3600, "batches": 120}

SOLVES_A_READ = 200

# One who waits looks again after this share of the time so far, and within these bounds.
LOOK_SHARE = 0.1
SHORTEST_PAUSE, LONGEST_PAUSE = 0.001, 0.05


class Solves:
    """The ledger's solves. `Ledger` is the way in."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._max_open = settings.max_open_solves
        self._wait_seconds = settings.solve_wait_seconds

    def submit(
        self, request: SolveRequest | ReviewRequest, asker: str | None, owner: str | None
    ) -> Solve | Review:
        spec = plan_solve(request)
        # The search is deterministic, so those who ask the same question share one answer.
        question = f"{engine_for(spec.question).version} {spec.model_dump_json()}"
        solve_id = str(digest_of(question, owner))[:32]
        asker = digest_of(asker) or f"unnamed {secrets.token_hex(8)}"
        return solve_of(solve_id, self.queue(solve_id, spec, "singles", owner, asker))

    def queue(
        self,
        solve_id: str,
        spec: SolveSpec,
        kind: Kind,
        owner: str | None,
        asker: str | None = None,
    ) -> Reply:
        about = spec.model_dump(include={"variant", "player", "max_nodes"})
        fields = {
            "spec": spec.model_dump_json(),
            "about": json.dumps(about | {"kind": "review" if spec.review else "solve"}),
            "max_nodes": spec.max_nodes,
            "version": engine_for(spec.question).version,
            "kind": kind,
            "owner": owner,
            "wait_ms": round(self._wait_seconds * 1000),
            "keep_seconds": KEEP_SECONDS[kind],
        }
        return self._store.run(
            "submit_solve",
            id=solve_id,
            fields={name: str(value) for name, value in fields.items() if value},
            asker=asker,
            max_open=self._max_open,
        )

    def list_open(self, owner: str | None) -> list[OpenSolve]:
        ids = list(self._store.run("open_solve_ids")["ids"])
        solves = [
            open_solve_of(record)
            for some in in_parts(ids, SOLVES_A_READ)
            for record in self._store.run("open_solves", ids=some)["solves"]
            if owner in (None, record.get("owner"))
        ]
        return sorted(solves, key=lambda solve: solve.created_at)

    def get(self, solve_id: str, wait: float) -> Solve | Review:
        return solve_of(solve_id, self.read(solve_id, wait))

    def read(self, solve_id: str, wait: float) -> Reply:
        """The solve's record, once it has ended or `wait` seconds have passed."""
        started, asked = time.monotonic(), -inf
        while (waited := time.monotonic() - started) < wait and self._is_open(solve_id):
            if waited - asked > self._wait_seconds / 4:
                self.keep([solve_id])
                asked = waited
            time.sleep(min(max(waited * LOOK_SHARE, SHORTEST_PAUSE), LONGEST_PAUSE))
        return self._store.run("get_solve", id=solve_id)

    def keep(self, ids: list[str]) -> None:
        """Tells the ledger that somebody still waits for these."""
        self._store.run("keep_solves", ids=ids)

    def withdraw(self, solve_id: str, asker: str | None, everyone: bool, owner: str | None) -> None:
        self._store.run(
            "withdraw",
            id=solve_id,
            asker=digest_of(asker),
            everyone=everyone,
            owner=owner,
            call=secrets.token_hex(8),
        )

    def forget(self, ids: list[str]) -> None:
        if ids:
            self._store.run("forget_solves", ids=ids)

    def _is_open(self, solve_id: str) -> bool:
        with self._store.explained():
            state = self._store.redis.hget(key("solve", solve_id), "state")
        return state in (b"queued", b"running")
