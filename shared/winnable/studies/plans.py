"""From a request to the jobs of a study. All are checked before the first is run."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import ValidationError

from winnable.errors import InputError
from winnable.game.numbering import numbered_deck
from winnable.game.variants import resolve_rules, split_variant
from winnable.jobs.models import JobRequest, JobTerms, require_one_of
from winnable.jobs.plans import JobPlan, largest_job, plan_job
from winnable.jobs.question import Question
from winnable.studies.labels import labels_of
from winnable.studies.requests import MAX_ROWS, Labelled, RuleSet, StudyRequest
from winnable.studies.rows import Claim
from winnable.studies.sweeps import (
    APPROACH,
    PLAYERS_WITH,
    TOO_MANY_ROWS,
    Settings,
    approach_in,
    lacks,
    rules_in,
    swept,
    swept_names,
)

FOR_EVERY_JOB = {
    "deals",
    "deal_file",
    "format",
    "first_deal",
    "numbering",
    "verify",
    "priority",
    "name",
}


@dataclass(frozen=True)
class PlannedRow:
    request: JobRequest
    plan: JobPlan
    claim: Claim | None = None
    label: str | None = None

    @property
    def terms(self) -> JobTerms:
        return self.plan.terms


@dataclass(frozen=True)
class StudyPlan:
    """A study that can be run."""

    name: str | None
    rows: Sequence[PlannedRow]
    precision: float | None = None
    swept: Sequence[str] = ()


def plan_study(request: StudyRequest) -> StudyPlan:
    """Raises InputError if any of its jobs could not be run."""
    if not request.rule_sets:
        raise InputError("Give rule_sets, or else the jobs to keep as a study.", "rule_sets")
    shared = request.model_dump(include=FOR_EVERY_JOB)
    if require_one_of(request, "deals", "precision", "deal_file") == "precision":
        # A pilot for each rule set would give each other deals. This many suit any rate.
        assert request.precision is not None
        shared["deals"] = largest_job(request.precision)
    numbered = _distinct(list(itertools.islice(_jobs(request, shared), MAX_ROWS + 1)), request)
    rows: list[tuple[int, PlannedRow]] = []
    for number, job in numbered:
        with _blaming(number):
            plan = plan_job(job, [row.plan for _, row in rows])
            label = _read(request.rule_sets[number - 1])[2]
            rows.append((number, PlannedRow(job, plan, label=label)))
    if request.same_decks:
        _require_same_decks(rows)
    return StudyPlan(
        request.name, [row for _, row in rows], request.precision, swept_names(request.sweep)
    )


def ids_to_keep(request: StudyRequest) -> list[str]:
    """The jobs of a request that starts none."""
    bare = StudyRequest(jobs=request.jobs, name=request.name)
    for name, value in request:
        if value != getattr(bare, name):
            raise InputError(f"Jobs that are there already need no {name}: leave it out.", name)
    if len(ids := list(dict.fromkeys(request.jobs))) < 2:
        raise InputError("A study takes two jobs or more.", "jobs")
    return ids


def _jobs(request: StudyRequest, shared: Settings) -> Iterator[tuple[int, JobRequest]]:
    """Each job, with the number of the rule set that it comes from."""
    common = request.rules | request.model_dump(include=set(APPROACH), exclude_none=True)
    idle = None
    for number, rule_set in enumerate(request.rule_sets, 1):
        with _blaming(number):
            variant, own, _ = _read(rule_set)
            house = _house_rules(rule_set)
            for settings in swept(variant, house | common, own, request.sweep):
                approach = approach_in(common | settings)
                player = approach.get("player", "thoughtful")
                unused = {name for name in approach if name not in own and lacks(player, name)}
                idle = unused if idle is None else idle & unused
                kept = {name: value for name, value in approach.items() if name not in unused}
                rules = rules_in(house | common | settings)
                yield number, JobRequest(variant=variant, rules=rules, **kept, **shared)
    asked_for = {"peek": request.peek, "tries": request.tries, "pruning": request.pruning is False}
    for name in sorted(idle or ()):
        if asked_for.get(name) or name not in common:
            players = " or ".join(PLAYERS_WITH[name])
            raise InputError(f"{name} is for the {players} player, and no rule set has one.", name)


def _read(rule_set: object) -> tuple[str, Settings, str | None]:
    """Its variant, its own settings and its label."""
    if isinstance(rule_set, str):
        rule_set = {"variant": rule_set}
    if not isinstance(rule_set, dict):
        raise InputError("give a text such as agnes:spaces=none, or its fields by name", "variant")
    given = RuleSet.model_validate(rule_set)
    others = given.model_dump(include={*APPROACH, "label"}, exclude_none=True)
    variant, settings = split_variant(given.variant, given.rules | others)
    return variant, settings, Labelled(label=settings.pop("label", None)).label


def _house_rules(rule_set: object) -> Settings:
    rules = RuleSet.model_validate(rule_set).house_rules if isinstance(rule_set, dict) else None
    return rules.model_dump(mode="json") if rules else {}


def _distinct(
    jobs: list[tuple[int, JobRequest]], request: StudyRequest
) -> list[tuple[int, JobRequest]]:
    """A sweep may well arrive at the same game twice. A list that names it twice is a mistake."""
    if len(jobs) > MAX_ROWS:
        raise InputError(TOO_MANY_ROWS, "sweep")
    distinct: dict[tuple[str, Question], tuple[int, JobRequest]] = {}
    for number, job in jobs:
        with _blaming(number):
            question = job.under(resolve_rules(job.variant, job.rules))
        identity = "" if request.sweep else job.variant, question
        twin, _ = distinct.setdefault(identity, (number, job))
        if twin != number and not request.sweep:
            (label,) = labels_of([_terms(number, job)])
            raise InputError(
                f"Rule set {number} is the same as rule set {twin}: the study has {label} twice."
                " Change or remove one.",
                "rule_sets",
            )
    if len(distinct) < 2:
        raise InputError(
            "A study takes two rule sets or more, such as agnes and agnes:spaces=none, or one with"
            " a sweep.",
            "rule_sets",
        )
    return list(distinct.values())


def _terms(number: int, job: JobRequest) -> JobTerms:
    with _blaming(number):
        return plan_job(job).terms


def _require_same_decks(rows: list[tuple[int, PlannedRow]]) -> None:
    def decks(terms: JobTerms) -> object:
        return terms.decks_sha256 or numbered_deck(terms.first_deal, terms.rules, terms.numbering)

    for number, row in rows:
        if decks(row.terms) == decks(rows[0][1].terms):
            continue
        fault = f"Rule set {number} would not be the same deals as the first row, since"
        if row.terms.decks_sha256:
            raise InputError(f"{fault} it reads other decks in the file.", "deal_file")
        raise InputError(
            f"{fault} it deals PySolFC's shuffles in another order. Use winnable's numbering.",
            "numbering",
        )


@contextmanager
def _blaming(number: int) -> Iterator[None]:
    """Says which rule set a fault is in, unless it is one of the whole study."""
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        name, reason = ".".join(map(str, fault["loc"])), fault["msg"].replace("Input", "it", 1)
        raise InputError(f"Rule set {number}: {name}: {reason}.", "rule_sets") from None
    except InputError as error:
        if error.field in (*FOR_EVERY_JOB, "sweep"):
            raise
        raise InputError(f"Rule set {number}: {error}", "rule_sets") from None
