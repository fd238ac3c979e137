"""All that is kept of a job, wherever that is: in the ledger, in a result file or in a local run."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from winnable.game.cards import Deck
from winnable.jobs.deals import Deals
from winnable.jobs.models import Job
from winnable.results.blocks import ReadOutcomes


@dataclass(frozen=True)
class JobData:
    """A job, and readers of the bytes that it has for each deal."""

    job: Job
    outcomes: ReadOutcomes
    tries_won: ReadOutcomes
    """It is read only if the job has `tries`."""
    decks: bytes | None = field(default=None, repr=False)
    names: Sequence[str] = field(default=(), repr=False)
    """One for each own deck, which may be "", or none at all."""
    hardest: tuple[int, int] | None = None
    """The offset of the deal that took the most nodes, and how many."""

    @property
    def deals(self) -> Deals:
        return Deals(self.job.first_deal, self.job.deals, self.job.numbering, self.decks)

    def deck(self, deal: int) -> Deck:
        return self.deals.deck(deal - self.job.first_deal, self.job.rules)
