"""Checks a request as a whole and spells it out, for the service and for local runs alike."""

import hashlib
from dataclasses import dataclass, field

from winnable.errors import InputError
from winnable.game.dealfiles import read_deals
from winnable.game.numbering import check_deal_range
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules
from winnable.jobs.models import JobRequest, require_one_of
from winnable.jobs.question import Question
from winnable.limits import MAX_DEALS
from winnable.stats import largest_sample, pilot_size

# No job could reach this, and the sample size of a far smaller one overflows a float.
UNREACHABLE_PRECISION = 1e-9


@dataclass(frozen=True)
class JobPlan:
    """A job that can be run. With a precision, `deals` is the size of the pilot."""

    question: Question
    deals: int
    decks: bytes | None = field(default=None, repr=False)

    @property
    def decks_sha256(self) -> str | None:
        return None if self.decks is None else hashlib.sha256(self.decks).hexdigest()


def plan_job(request: JobRequest) -> JobPlan:
    """The full rules, size and own decks of a job. Raises InputError if it cannot be run."""
    rules = resolve_rules(request.variant, request.rules)
    require_one_of(request, "deals", "precision", "deal_file")
    if request.deals is not None:
        check_deal_range(request.first_deal, request.deals, request.numbering, rules)
        return JobPlan(request.under(rules), request.deals)
    if request.precision is not None:
        most = _largest_job(request.precision)
        check_deal_range(request.first_deal, most, request.numbering, rules)
        return JobPlan(request.under(rules), pilot_size(request.precision))
    return _plan_own_decks(request, rules)


def _largest_job(precision: float) -> int:
    most = largest_sample(max(precision, UNREACHABLE_PRECISION))
    if most > MAX_DEALS:
        raise InputError(
            f"A precision of {precision:g} could take more than {MAX_DEALS:,} deals, the limit of"
            " a job. Ask for a wider interval.",
            "precision",
        )
    return most


def _plan_own_decks(request: JobRequest, rules: Rules) -> JobPlan:
    for name in ("first_deal", "numbering"):
        if getattr(request, name) != JobRequest.model_fields[name].default:
            raise InputError(f"The decks of a file are numbered from 1: leave out {name}.", name)
    try:
        decks = read_deals(request.deal_file or "", rules)
    except InputError as error:
        raise InputError(str(error), "deal_file") from None
    return JobPlan(request.under(rules), len(decks), b"".join(map(bytes, decks)))
