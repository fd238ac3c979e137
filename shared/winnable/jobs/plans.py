"""Checks a request as a whole and spells it out, for the service and for local runs alike."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from winnable.errors import InputError
from winnable.game.dealfiles import read_decks
from winnable.game.numbering import check_deal_range
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules
from winnable.jobs.difficulty import tries_won_at
from winnable.jobs.models import JobRequest, JobTerms, require_one_of
from winnable.jobs.question import Question
from winnable.jobs.sizing import longest_search
from winnable.limits import MAX_DEALS
from winnable.stats import largest_sample, pilot_size

# No job could reach this, and the sample size of a far smaller one overflows a float.
UNREACHABLE_PRECISION = 1e-9

# The terms that come from reading a file of decks.
OF_THE_FILE = ("decks_sha256", "file_format", "skipped")


@dataclass(frozen=True)
class JobPlan:
    """A job that can be run. With a precision or deals to find, `deals` is the first stage."""

    terms: JobTerms
    deals: int
    decks: bytes | None = field(default=None, repr=False)
    names: Sequence[str] = field(default=(), repr=False)
    """One for each own deck, which may be "", or none at all."""
    read_with: Collection[str] = tuple(Rules.model_fields)
    """The options of the rules that the reading of those decks depends on."""

    @property
    def question(self) -> Question:
        return self.terms.question

    @property
    def decks_sha256(self) -> str | None:
        return self.terms.decks_sha256

    @property
    def pilot(self) -> bool:
        """Whether `next_size` has to be asked once these deals are finished."""
        return self.terms.precision is not None or self.terms.find is not None


def plan_job(request: JobRequest, siblings: Sequence[JobPlan] = ()) -> JobPlan:
    """The full rules, size and own decks of a job. Raises InputError if it cannot be run.

    `siblings` are plans over the same file of decks, whose reading of it is used where it holds.
    """
    rules = resolve_rules(request.variant, request.rules)
    terms = JobTerms.model_validate(dict(request) | dict(request.under(rules)))
    if request.format is not None and request.deal_file is None:
        raise InputError("format names the format of a file of deals: give one.", "format")
    if request.find is not None:
        return _plan_search(request, request.find, terms)
    if request.difficulty is not None:
        raise InputError("difficulty says which deals to find: give find too.", "difficulty")
    if request.grade is not None:
        raise InputError("grade says which deals to find: give find too, or graded.", "grade")
    require_one_of(request, "deals", "precision", "deal_file")
    if request.deals is not None:
        check_deal_range(request.first_deal, request.deals, request.numbering, rules)
        return JobPlan(terms, request.deals)
    if request.precision is not None:
        most = largest_job(request.precision)
        check_deal_range(request.first_deal, most, request.numbering, rules)
        return JobPlan(terms, pilot_size(request.precision))
    return _plan_own_decks(request, terms, siblings)


def _plan_search(request: JobRequest, find: int, terms: JobTerms) -> JobPlan:
    if request.precision is not None or request.deal_file is not None:
        raise InputError(
            "find looks through numbered deals until it has enough, so it goes with neither a"
            " precision nor a file of decks. Filter such a job's export instead.",
            "find",
        )
    if request.deals is not None and request.deals < find:
        raise InputError(f"find asks for {find:,} deals among only {request.deals:,}.", "find")
    if request.difficulty is not None:
        if request.tries is None:
            raise InputError("difficulty is graded by the casual player: choose it.", "difficulty")
        if not any(tries_won_at(request.difficulty, request.tries)):
            raise InputError(
                f"difficulty allows no share that a won deal can have in {request.tries} tries."
                " Widen it, or give more tries.",
                "difficulty",
            )
    most = request.deals or longest_search(find)
    check_deal_range(request.first_deal, most, request.numbering, terms.rules)
    return JobPlan(terms.model_copy(update={"most_deals": request.deals}), find)


def largest_job(precision: float) -> int:
    most = largest_sample(max(precision, UNREACHABLE_PRECISION))
    if most > MAX_DEALS:
        raise InputError(
            f"A precision of {precision:g} could take more than {MAX_DEALS:,} deals, the limit of"
            " a job. Ask for a wider interval.",
            "precision",
        )
    return most


def _plan_own_decks(request: JobRequest, terms: JobTerms, siblings: Sequence[JobPlan]) -> JobPlan:
    if request.first_deal != 1:
        raise InputError("A job takes all of a file: leave out first_deal.", "first_deal")
    for other in siblings:
        rules = other.terms.rules
        if all(getattr(rules, name) == getattr(terms.rules, name) for name in other.read_with):
            about = other.terms.model_dump(include=set(OF_THE_FILE))
            return replace(other, terms=terms.model_copy(update=about))
    try:
        file = read_decks(request.deal_file or "", terms.rules, request.format, request.numbering)
    except InputError as error:
        raise InputError(str(error), "deal_file") from None
    if request.numbering != "winnable" and not file.has_numbers:
        raise InputError("This file has cards, and no numbers: leave out numbering.", "numbering")
    cards = b"".join(map(bytes, file.decks))
    about = {
        "decks_sha256": hashlib.sha256(cards).hexdigest(),
        "file_format": "numbers" if file.has_numbers else request.format,
        "skipped": list(file.skipped),
    }
    # Other rules may well read the same decks, which are then held once.
    cards = next((other.decks for other in siblings if other.decks == cards), cards)
    names = file.names if any(file.names) else ()
    return JobPlan(terms.model_copy(update=about), len(file.decks), cards, names, file.depends_on)
