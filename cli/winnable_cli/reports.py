"""Jobs, workers and reruns in words."""

import textwrap
from collections.abc import Sequence

from rich.filesize import decimal

from winnable.game.variants import VARIANTS, nearest_title, title
from winnable.jobs.difficulty import write_difficulty
from winnable.jobs.fleet import FleetStatus, Worker
from winnable.jobs.grades import write_grades
from winnable.jobs.models import VEGAS_PRIZE, VEGAS_STAKE, Job
from winnable.jobs.owners import Token
from winnable.jobs.question import describe_player, player_title
from winnable.jobs.solves import OpenSolve
from winnable.results.estimates import Estimate
from winnable.results.manifest import Manifest
from winnable.results.wording import cautions, describe_deals, percentages
from winnable_cli.audits import summarize
from winnable_cli.games import describe_published
from winnable_cli.text import counted, duration, moment, rate_with_interval, table

LISTED_DEALS = 10
NAME_WIDTH = 40
LINE_WIDTH = 90


def label(job: Job) -> str:
    """A job's game, and its player unless that is the usual one."""
    game = title(job.variant, job.rules)
    return f"{game} ({player_title(job)})" if job.is_blind else game


def describe_job(job: Job) -> list[str]:
    name = f" ({job.name})" if job.name else ""
    lines = [f"{title(job.variant, job.rules)}, {describe_deals(job)}{name}"]
    lines[0] += f", by {job.owner}" if job.owner else ""
    if job.variant not in VARIANTS:
        lines.append(f"A house game, with the rules of {nearest_title(job.rules)}")
    if job.state != "done":
        state = "Stopped" if job.state == "cancelled" else job.state.capitalize()
        lines.append(f"{state}: {job.done:,} of {counted(job.deals, 'deal')} finished")
        lines[-1] += f", {duration(job.eta_seconds)} left" if job.eta_seconds else ""
        lines[-1] += f", stalled since {moment(job.stalled_since)}" if job.stalled_since else ""
    lines.append(f"{job.won:,} won, {job.lost:,} lost, {job.unknown:,} unknown")
    if job.unbroken:
        tries = f" within {_tries(job.tries)}" if job.tries else ""
        part = f" over the first {counted(job.unbroken, 'deal')}" * (job.unbroken < job.deals)
        lines.append(f"Win rate{tries} {rate_with_interval(job.win_rate)}{part}")
    lines += [
        f"Won within {_tries(each.tries)}: {rate_with_interval(each)}"
        for each in job.won_within
        if each.tries != job.tries
    ]
    lines += _scores(job) + _grades(job)
    # The published figures are all the thoughtful player's.
    published = [] if job.is_blind else describe_published(job.rules)
    return [*lines, *cautions(job), describe_player(job), *_remarks(job), *published, *_effort(job)]


def _scores(job: Job) -> list[str]:
    lines = []
    if score := job.mean_score:
        interval = f"95% interval {score.low:.2f} to {score.high:.2f}"
        lines.append(f"Mean score {score.estimate:.2f} cards home ({interval})")
    if gain := job.vegas_return:
        interval = f"95% interval {gain.low:+.2f} to {gain.high:+.2f}"
        terms = f"at {VEGAS_PRIZE} a card on a stake of {VEGAS_STAKE}"
        lines.append(f"Return {gain.estimate:+.2f} a deal, {terms} ({interval})")
    if job.unproved_scores:
        deals = counted(job.unproved_scores, "deal")
        lines.append(f"The best score is not proved for {deals}, so the mean may be a little low.")
    return lines


def _grades(job: Job) -> list[str]:
    counts = ", ".join(f"{count:,}" for count in job.grade_histogram)
    return [f"Won deals by grade, from 1 (easy) to 5 (hard): {counts}"] if job.graded else []


def describe_estimate(cost: Estimate) -> list[str]:
    return [
        f"{counted(cost.deals, 'deal')} would take about {duration(cost.cpu_seconds)} of CPU time:"
        f" {duration(cost.seconds)} on {counted(cost.cores, 'core')} with no other work.",
        f"The results would take {decimal(cost.bytes)}.",
        f"The pilot had {counted(cost.pilot_deals, 'deal')}. Rare hard deals can double the time.",
    ]


def list_deals(deals: Sequence[int], total: int) -> str:
    """The first few of `total` deals."""
    listed = deals[:LISTED_DEALS]
    return " ".join([*map(str, listed), *["…"] * (total > len(listed))])


def list_found(deals: Sequence[int]) -> list[str]:
    return textwrap.wrap(" ".join(map(str, deals)), LINE_WIDTH, initial_indent="Deals: ")


def list_jobs(jobs: Sequence[Job]) -> list[str]:
    left = "left" * any(job.eta_seconds for job in jobs)
    header = ("job", "state", "done", "deals", left, "win rate", "submitted", "game", "player")
    owner = "owner" * any(job.owner for job in jobs)
    return table([(*header, owner, "name"), *map(_job_row, jobs)], "<<>>>><<<<<")


def list_solves(solves: Sequence[OpenSolve]) -> list[str]:
    header = ("solve", "kind", "state", "game", "player", "budget", "asked", "owner")
    rows = [
        (
            *(each.id, each.kind, each.state, each.variant, each.player),
            *(f"{each.max_nodes:,}", moment(each.created_at), each.owner or ""),
        )
        for each in solves
    ]
    return table([header, *rows], "<<<<<><<")


def list_tokens(tokens: Sequence[Token]) -> list[str]:
    def of(cap: float | None) -> str:
        return "" if cap is None else f" of {cap:,.12g}"

    rows = [
        (
            *(each.name, each.role, f"{each.open_jobs:,}{of(each.max_open_jobs)}"),
            *(f"{each.cpu_hours:,.2f}{of(each.max_cpu_hours)}", moment(each.created_at)),
        )
        for each in tokens
    ]
    return table([("name", "role", "open jobs", "CPU-hours", "made"), *rows], "<<>><")


def list_workers(workers: Sequence[Worker], status: FleetStatus) -> list[str]:
    rows = [
        (
            each.id,
            f"{each.busy}/{each.processes}",
            f"{each.deals_per_second:,.0f}",
            f"{each.deals:,}",
            each.version,
            " ".join(each.jobs),
        )
        for each in workers
    ]
    header = ("worker", "busy", "deals/s", "deals", "release", "on job")
    summary = (
        f"{counted(status.workers, 'worker')} with {counted(status.cores, 'core')}; "
        f"{counted(status.open_jobs, 'open job')}, {counted(status.backlog_deals, 'deal')} to go"
    )
    return [*(table([header, *rows], "<>>><<") if rows else ()), summary]


def rerun_differences(old: Manifest, new: Manifest) -> list[str]:
    """Nothing if the rerun bears the manifest out, else how the two differ."""
    if (old.checksum, _counts(old)) == (new.checksum, _counts(new)):
        return []
    rows = [("manifest", _counts(old), old.checksum), ("rerun", _counts(new), new.checksum)]
    lines = ["The rerun does NOT match the manifest.", *table(rows, "<<<")]
    if old.solver_versions != new.solver_versions and (old.is_blind or old.unknown or new.unknown):
        differs = "How a blind player plays" if old.is_blind else "Which deals fit a budget"
        lines.append(
            f"The manifest is from solver version {' and '.join(old.solver_versions)} and the rerun"
            f" from {new.solver_version}. {differs} can differ between versions."
        )
    if old.losses_in_doubt:
        lines.append("The manifest's losses are in doubt: its solver version had a fault here.")
    if old.crashed or new.crashed:
        lines.append("Some deals were counted as unknown because they crashed their workers.")
    return lines


def _counts(result: Manifest) -> str:
    return f"{result.won:,} won, {result.lost:,} lost, {result.unknown:,} unknown"


def _remarks(job: Job) -> list[str]:
    remarks = [_search(job, job.find, job.found or 0)] if job.find else []
    if job.retrying:
        retry = "has yet to reach" if not job.finished else "is unfinished: it did not reach"
        owed = counted(job.retrying, "deal" if job.losses_in_doubt else "unknown deal")
        remarks.append(f"The retry at {job.max_nodes:,} nodes {retry} {owed}.")
    elif job.unknown > job.crashed:
        remarks.append(
            f"The interval allows for the deals that {job.max_nodes:,} nodes did not settle."
        )
    if job.player == "expert":
        remarks.append(f"Its budget was {job.max_nodes:,} nodes a deal.")
    if job.crashed:
        crashed = list_deals(job.crashed_deals, job.crashed)
        remarks.append(f"Unknown because they crashed their workers: {crashed}")
    if job.precision is not None:
        sized = "will fix" if job.pilot else "fixed"
        remarks.append(f"A pilot {sized} the number of deals, for ±{job.precision * 100:g}%.")
    is_trusted = not job.uploaded and not (job.audit and job.audit.refuted)
    if job.verify and job.won and job.state != "failed" and is_trusted:
        remarks.append("The referee replayed every win.")
    if job.audit:
        remarks.append(summarize(job.audit))
    if job.audit and job.audit.refuted:
        refuted = [each.deal for each in job.audit.refuted]
        remarks.append(f"Refuted: {list_deals(refuted, len(refuted))}")
    if not job.pruning:
        remarks.append("The search ran without pruning.")
    if len(job.solver_versions) > 1:
        remarks.append(f"Solver versions {' and '.join(job.solver_versions)} took part.")
    return remarks + job.skipped


def _search(job: Job, find: int, found: int) -> str:
    kind = "winnable deal" if find == 1 else "winnable deals"
    if job.difficulty is not None:
        kind += f" of difficulty {write_difficulty(job.difficulty)}"
    if job.grade is not None:
        kind += f" of grade {write_grades(job.grade)}"
    if found >= find:
        return f"Found the {find:,} {kind}."
    further = " Give a larger --deals to look further." * (job.state == "done")
    return f"Found only {found:,} of the {find:,} {kind}.{further}"


def _tries(count: int) -> str:
    return "1 try" if count == 1 else f"{count} tries"


def _effort(job: Job) -> list[str]:
    if not job.done:
        return []
    return [
        f"{duration(job.elapsed_seconds)}, {job.deals_per_second:,.0f} deals a second, "
        f"{duration(job.cpu_seconds)} of CPU time"
    ]


def _job_row(job: Job) -> tuple[str, ...]:
    name = job.name or ""
    mark = " (refuted)" if job.audit and job.audit.refuted else " (in doubt)" * job.losses_in_doubt
    return (
        job.id,
        "stalled" if job.stalled_since else job.state,
        f"{job.done:,}",
        f"{job.deals:,}",
        duration(job.eta_seconds) if job.eta_seconds else "",
        percentages(job.win_rate)[0] + mark if job.unbroken else "",
        moment(job.created_at),
        title(job.variant, job.rules),
        player_title(job).replace(" player", ""),
        job.owner or "",
        name if len(name) <= NAME_WIDTH else f"{name[: NAME_WIDTH - 1]}…",
    )
