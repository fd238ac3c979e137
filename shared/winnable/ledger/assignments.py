"""What a solver process is given to do under a lease, and what it hands back."""

from dataclasses import dataclass, field

from winnable.engines.tasks import Findings
from winnable.jobs.deals import Deals
from winnable.jobs.models import JobTerms
from winnable.jobs.solves import SolveSpec
from winnable.ledger.tally import indexes_of
from winnable.outcomes import UNKNOWN

# A deal is given up when it has crashed a worker this often with no other deal in its chunk.
STRIKES = 3


@dataclass(frozen=True)
class Chunk:
    """A lease on the deals of a job from offset `start` up to `stop`.

    In a retry, `previous` holds their outcomes, and only those whose verdicts are among
    `retried` are to be solved.
    """

    token: str
    job_id: str
    spec: JobTerms
    start: int
    stop: int
    decks: bytes | None
    previous: bytes | None
    strikes: int
    retried: tuple[int, ...] = (UNKNOWN,)

    @property
    def deals(self) -> Deals:
        first = self.spec.first_deal + self.start
        return Deals(first, self.stop - self.start, self.spec.numbering, self.decks)

    @property
    def owed_indexes(self) -> list[int]:
        """In a retry, where the deals to solve are."""
        return indexes_of(self.previous or b"", self.retried)

    @property
    def is_poison(self) -> bool:
        return self.strikes >= STRIKES

    @property
    def log_fields(self) -> dict[str, str]:
        return chunk_fields(self.job_id, self.spec.first_deal, self.start, self.stop)


@dataclass(frozen=True)
class Task:
    """A lease on a solve. A batch that made way for other work has `found` its first answers."""

    token: str
    solve_id: str
    spec: SolveSpec
    found: list[Findings] = field(default_factory=list)

    @property
    def size(self) -> int:
        """The answers that it needs in all."""
        return len(self.spec.decks) or 1

    @property
    def log_fields(self) -> dict[str, str]:
        return {"solve": self.solve_id}


@dataclass(frozen=True)
class Finished:
    """The outcomes of a chunk's first deals, or of all, and the search that they took."""

    outcomes: bytes
    nodes: int = 0
    hardest_index: int | None = None
    hardest_nodes: int = 0
    tries_won: bytes = b""


def chunk_fields(job_id: str, first_deal: int, start: int, stop: int) -> dict[str, str]:
    return {"job": job_id, "chunk": f"{first_deal + start}-{first_deal + stop - 1}"}
