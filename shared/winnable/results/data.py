"""All that is kept of a job, whether in the ledger, in a result file or in a local run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from winnable.game.cards import Deck
from winnable.jobs.deals import Deals
from winnable.jobs.models import Job
from winnable.results.blocks import Block, ReadOutcomes, even_blocks


@dataclass(frozen=True)
class JobData:
    """A job, and readers of the bytes that it has for each deal."""

    job: Job
    outcomes: ReadOutcomes
    tries_won: ReadOutcomes
    """It is read only if the job `has_details`."""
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

    def blocks(self, count: int) -> Iterator[tuple[Block, Block]]:
        """The outcomes of the first `count` deals, each block with their details."""
        outcomes = even_blocks(self.outcomes(0, count))
        if not self.job.has_details:
            return ((block, np.zeros_like(block)) for block in outcomes)
        # Outcomes are read first, so that a deal which finishes in between is still unfinished.
        return zip(outcomes, even_blocks(self.tries_won(0, count)), strict=True)
