"""A job's deals, a page at a time."""

from winnable.jobs.details import details_in
from winnable.jobs.fields import DealNumber
from winnable.jobs.models import Answer, Job
from winnable.ledger.ledger import Ledger
from winnable.outcomes import Verdict, verdict_of
from winnable.results.selection import node_range


class ListedDeal(Answer):
    """One of a job's deals. Until it is finished, it has only a number and perhaps a name."""

    deal: DealNumber
    name: str | None = None
    """What its file called an own deck."""
    verdict: Verdict | None = None
    min_nodes: int | None = None
    max_nodes: int | None = None
    tries_won: int | None = None
    score: int | None = None
    score_proved: bool | None = None
    grade: int | None = None


class DealPage(Answer):
    """Some of a job's deals, in order."""

    deals: list[ListedDeal]
    total: int
    next_start: int | None = None
    """Pass this as `start` for the next page. It is null on the last."""


def page_of_deals(ledger: Ledger, job: Job, start: int, limit: int) -> DealPage:
    # In this order, a deal that is read as finished has its details too.
    outcomes = b"".join(ledger.outcomes(job, start, limit))
    tries_won = b"".join(ledger.tries_won(job, start, limit)) if job.has_details else b""
    names = ledger.names(job, start, limit)
    deals = []
    for index, outcome in enumerate(outcomes):
        deal = ListedDeal(deal=job.first_deal + start + index, verdict=verdict_of(outcome))
        deal.name = names[index] or None if names else None
        if deal.verdict:
            deal.min_nodes, deal.max_nodes = node_range(outcome)
        if tries_won and (deal.verdict in ("won", "lost") or (deal.verdict and tries_won[index])):
            deal = deal.model_copy(update=details_in(job, tries_won[index]))
        deals.append(deal)
    following = start + limit if start + limit < job.deals else None
    return DealPage(deals=deals, total=job.deals, next_start=following)
