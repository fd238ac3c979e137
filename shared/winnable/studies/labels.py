"""What a study's rows are called, and what is said about the study as a whole."""

from collections import Counter
from collections.abc import Sequence

from winnable.game.variants import spell, title
from winnable.jobs.models import Job, JobTerms
from winnable.jobs.question import Approach, player_title
from winnable.limits import DEFAULT_EXPERT_NODES
from winnable.results.wording import describe_deals


def labels_of(rows: Sequence[JobTerms]) -> list[str]:
    """Each in the form that a study reads back, with as much as tells it from the others."""
    labels = [":".join([title(row.variant, row.rules), *_approach(row, rows)]) for row in rows]
    if len({row.name for row in rows}) > 1:
        pairs = zip(rows, labels, strict=True)
        labels = [f"{row.name} ({label})" if row.name else label for row, label in pairs]
    seen: Counter[str] = Counter()
    for index, label in enumerate(labels.copy()):
        seen[label] += 1
        if seen[label] > 1:
            labels[index] = f"{label}, row {index + 1}"
    return labels


def describe_all_deals(jobs: Sequence[Job]) -> str | None:
    """Such as "deals 1 to 1000", or None if the jobs are not all over the same deals."""
    spans = {(describe_deals(job), job.decks_sha256) for job in jobs}
    return spans.pop()[0] if len(spans) == 1 else None


def describe_players(rows: Sequence[Approach]) -> str:
    """A sentence on whose rates a study gives."""
    if not any(row.is_blind for row in rows):
        return "The rates are the thoughtful player's, who knows every card."
    if len({player_title(row) for row in rows}) == 1:
        whose = f"The rates are those of the {player_title(rows[0])}."
    else:
        whose = "Each row names its player."
    return (
        f"{whose} A blind player cannot see the hidden cards: a deal that it lost may be winnable."
    )


def _approach(row: JobTerms, rows: Sequence[JobTerms]) -> list[str]:
    peers = [other for other in rows if other.player == row.player]
    budgets = {other.max_nodes for other in peers}
    if row.player == "expert":  # Its budget is its strength, so any unusual one is worth saying.
        budgets.add(DEFAULT_EXPERT_NODES)
    is_said = {
        "player": any(other.is_blind for other in rows),
        "peek": row.peek,
        "tries": row.tries is not None,
        "max_nodes": len(budgets) > 1,
        "pruning": not row.pruning and any(other.pruning for other in peers),
        "engine": row.engine != "auto" and any(other.engine == "auto" for other in peers),
    }
    return [f"{name}={spell(getattr(row, name))}" for name, said in is_said.items() if said]
