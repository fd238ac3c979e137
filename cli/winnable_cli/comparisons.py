"""Two jobs side by side, in words."""

from winnable.game.variants import title
from winnable.jobs.models import Job
from winnable.jobs.question import player_title
from winnable.results.compare import Comparison
from winnable.results.wording import SMALLEST_P, cautions, describe_deals, p_value, points
from winnable_cli.reports import list_deals
from winnable_cli.text import rate_with_interval, table


def describe_pair(first: Job, second: Job, pair: Comparison, names: tuple[str, str]) -> list[str]:
    """Two jobs' rates, where they agree and differ, and whether chance could explain that."""
    if not pair.deals:
        return ["The jobs have not finished any of the deals that they share yet."]
    sides = [
        ("First", names[0], _label(first), rate_with_interval(pair.first_rate)),
        ("Second", names[1], _label(second), rate_with_interval(pair.second_rate)),
    ]
    flips = pair.flips
    counts = [
        ("Both won", f"{pair.both_won:,}", ""),
        ("Only the first", f"{pair.only_first:,}", list_deals(flips.only_first, pair.only_first)),
        (
            "Only the second",
            f"{pair.only_second:,}",
            list_deals(flips.only_second, pair.only_second),
        ),
        ("Both lost", f"{pair.both_lost:,}", ""),
        ("Undecided", f"{pair.undecided:,}", ""),
    ]
    equals = "" if pair.p_value < SMALLEST_P else "= "
    unfinished = "" if pair.complete else ", which both have finished so far"
    return [
        f"Over {describe_deals(first, pair.first_deal, pair.deals)}{unfinished}",
        *table(sides, "<<<<"),
        "",
        *table(counts, "<><"),
        "",
        "First minus second: {} points (95% interval {} to {})".format(*points(pair.difference)),
        f"McNemar's exact test: p {equals}{p_value(pair.p_value)}",
        *["A deal that a blind player lost may be winnable."] * (first.is_blind or second.is_blind),
        *(f"{names[0]}: {words}" for words in cautions(first)),
        *(f"{names[1]}: {words}" for words in cautions(second)),
    ]


def _label(job: Job) -> str:
    budget = f", {job.max_nodes:,} nodes" * (job.player == "expert")
    return f"{title(job.variant, job.rules)}, {player_title(job)}{budget}"
