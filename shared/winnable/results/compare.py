"""Two jobs side by side, deal by deal, over the deals that they share."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray

from winnable import stats
from winnable.errors import ConflictError
from winnable.game.numbering import numbered_deck
from winnable.jobs.fields import DealNumber
from winnable.jobs.models import Answer, Job
from winnable.outcomes import LOST, UNKNOWN, VERDICT_BITS, VERDICT_MASK, WON
from winnable.results.blocks import Block, ReadOutcomes, even_blocks

DEFAULT_FLIPS = 100
CODES = VERDICT_MASK + 1

# A pair holds the first job's verdict code above the second's.
ONLY_FIRST = WON << VERDICT_BITS | LOST
ONLY_SECOND = LOST << VERDICT_BITS | WON
FLIP_CELLS = {ONLY_FIRST: "won,lost", ONLY_SECOND: "lost,won"}


class Flips(Answer):
    """The first of the deals that one job won and the other lost."""

    only_first: list[DealNumber]
    only_second: list[DealNumber]


class Comparison(Answer):
    """Two jobs over the same deals. The five counts add up to `deals`."""

    first: str
    """The first job's id."""
    second: str
    first_deal: DealNumber
    deals: int
    """The shared deals from `first_deal` that both jobs have finished without a gap."""
    complete: bool
    """False while some shared deals are unfinished or being retried."""
    both_won: int
    only_first: int
    """Won in the first job and lost in the second."""
    only_second: int
    both_lost: int
    undecided: int
    """Unknown in either job."""
    first_rate: stats.WinRate
    """The first job's win rate over these deals."""
    second_rate: stats.WinRate
    difference: stats.Difference
    """The first rate minus the second. The interval allows for any end of the undecided deals."""
    p_value: float
    """McNemar's exact test, two-sided, of `only_first` against `only_second`."""
    flips: Flips

    def __repr__(self) -> str:
        points = [f"{100 * each:+.2f}" for each in astuple(self.difference)]
        return (
            f"<Comparison of {self.deals:,} deals: {self.only_first:,} won only in {self.first},"
            f" {self.only_second:,} only in {self.second},"
            f" {points[0]} points ({points[1]} to {points[2]})>"
        )

    __str__ = __repr__


@dataclass(frozen=True)
class SharedDeals:
    """The deals that two jobs have in common, and how many of them can be compared so far."""

    first_deal: int
    planned: int
    finished: int


def shared_deals(first: Job, second: Job) -> SharedDeals:
    """Raises ConflictError unless the jobs have deals in common that are the very same decks."""
    start = max(first.first_deal, second.first_deal)
    _require_same_decks(first, second, start)
    planned = min(job.first_deal + job.deals for job in (first, second)) - start
    if planned <= 0:
        raise ConflictError(
            f"The jobs share no deals: one has {_span(first)} and the other {_span(second)}."
            " Run both from the same first deal."
        )
    # Easy deals finish first, so those past a gap would be a biased sample.
    finished = min(job.first_deal + job.unbroken for job in (first, second)) - start
    return SharedDeals(start, planned, max(finished, 0))


def compare_jobs(
    first: Job,
    second: Job,
    read_first: ReadOutcomes,
    read_second: ReadOutcomes,
    flips: int = DEFAULT_FLIPS,
) -> Comparison:
    """Compares the jobs, and lists at most `flips` deals of each kind of flip."""
    shared = shared_deals(first, second)
    counts = np.zeros(CODES * CODES, dtype=np.int64)
    flipped: dict[int, list[int]] = {ONLY_FIRST: [], ONLY_SECOND: []}
    for deal, pairs in _pairs(shared, (first, read_first), (second, read_second)):
        counts += np.bincount(pairs, minlength=len(counts))
        for pair, deals in flipped.items():
            places = np.flatnonzero(pairs == pair)[: flips - len(deals)]
            deals.extend(deal + place for place in places.tolist())
    listed = Flips(only_first=flipped[ONLY_FIRST], only_second=flipped[ONLY_SECOND])
    return _comparison(first, second, shared, counts.reshape(CODES, CODES), listed)


def export_flips(
    first: Job, second: Job, read_first: ReadOutcomes, read_second: ReadOutcomes
) -> Iterator[str]:
    """Every deal that flips, as CSV in pieces of whole lines."""
    shared = shared_deals(first, second)
    yield "deal,first,second\n"
    for deal, pairs in _pairs(shared, (first, read_first), (second, read_second)):
        places = np.flatnonzero((pairs == ONLY_FIRST) | (pairs == ONLY_SECOND))
        rows = zip(places.tolist(), pairs[places].tolist(), strict=True)
        yield "".join([f"{deal + place},{FLIP_CELLS[pair]}\n" for place, pair in rows])


def _require_same_decks(first: Job, second: Job, deal: int) -> None:
    if first.decks_sha256 != second.decks_sha256:
        raise ConflictError(
            "The jobs are not over the same decks. A job over a file of decks can be compared"
            " only with another over the same decks in the same order."
        )
    if first.numbering != second.numbering:
        raise ConflictError(
            f"One job has {first.numbering} deal numbers and the other {second.numbering}, so equal"
            " numbers are different decks. Run both with the same numbering."
        )
    # Rules can only reorder a shuffle, and do so alike for every deal: one deal tells for all.
    if len({numbered_deck(deal, job.rules, job.numbering) for job in (first, second)}) > 1:
        raise ConflictError(
            f"With {first.numbering} numbering these two games deal a shuffle in different orders,"
            " so equal numbers are different decks. Run both with winnable numbering."
        )


def _span(job: Job) -> str:
    return f"deals {job.first_deal} to {job.first_deal + job.deals - 1}"


def _pairs(shared: SharedDeals, *sides: tuple[Job, ReadOutcomes]) -> Iterator[tuple[int, Block]]:
    """Blocks of verdict pairs, each with the number of its first deal."""
    if shared.finished == 0:
        return
    deal = shared.first_deal
    streams = [even_blocks(read(deal - job.first_deal, shared.finished)) for job, read in sides]
    for first, second in zip(*streams, strict=True):
        yield deal, (first & VERDICT_MASK) << VERDICT_BITS | second & VERDICT_MASK
        deal += len(first)


def _comparison(
    first: Job, second: Job, shared: SharedDeals, table: NDArray[np.int64], flips: Flips
) -> Comparison:
    """`table` counts the deals by the first job's verdict code, then the second's."""
    settled = [WON, LOST]
    (both_won, only_first), (only_second, both_lost) = table[np.ix_(settled, settled)].tolist()
    verdicts = [WON, LOST, UNKNOWN]
    return Comparison(
        first=first.id,
        second=second.id,
        first_deal=shared.first_deal,
        deals=shared.finished,
        complete=shared.finished == shared.planned and not (first.retrying or second.retrying),
        both_won=both_won,
        only_first=only_first,
        only_second=only_second,
        both_lost=both_lost,
        undecided=shared.finished - both_won - only_first - only_second - both_lost,
        first_rate=stats.win_rate(*table.sum(axis=1)[verdicts].tolist()),
        second_rate=stats.win_rate(*table.sum(axis=0)[verdicts].tolist()),
        difference=stats.paired_difference(
            only_first,
            only_second,
            shared.finished,
            maybe_only_first=_maybe_won_alone(table),
            maybe_only_second=_maybe_won_alone(table.T),
        ),
        p_value=stats.mcnemar_p(only_first, only_second),
        flips=flips,
    )


def _maybe_won_alone(table: NDArray[np.int64]) -> int:
    """The undecided deals that the rows' job may yet win and the columns' job lose."""
    return int(table[WON, UNKNOWN] + table[UNKNOWN, LOST] + table[UNKNOWN, UNKNOWN])
