"""What a study's rows are called, and what is said about the study as a whole."""

from collections import Counter
from collections.abc import Sequence

from winnable.game.variants import VARIANTS, changed_options, spell
from winnable.jobs.models import Job, JobTerms
from winnable.jobs.question import Approach, player_title
from winnable.limits import DEFAULT_EXPERT_NODES
from winnable.results.wording import describe_deals
from winnable.studies.sweeps import APPROACH, lacks


def labels_of(
    rows: Sequence[JobTerms], swept: Sequence[str] = (), given: Sequence[str | None] = ()
) -> list[str]:
    """The `given` ones, or else each in the form that a study reads back.

    That has every swept setting, and as much else as tells it from the others.
    """
    labels = []
    for row, own in zip(rows, given or [None] * len(rows), strict=True):
        settings = swept_settings(row, swept)
        if own:
            labels.append(", ".join([own, *(f"{name}={text}" for name, text in settings.items())]))
        else:
            label = _written(row, {*_telling(row, rows), *settings})
            is_named = row.name and any(other.name != row.name for other in rows)
            labels.append(f"{row.name} ({label})" if is_named else label)
    seen: Counter[str] = Counter()
    for index, label in enumerate(labels.copy()):
        seen[label] += 1
        if seen[label] > 1:
            labels[index] = f"{label}, row {index + 1}"
    return labels


def rule_sets_of(
    rows: Sequence[JobTerms], swept: Sequence[str], given: Sequence[str | None]
) -> list[str]:
    """Each row's label without the swept settings."""
    pairs = zip(rows, given, strict=True)
    return [own or _written(row, _telling(row, rows) - set(swept)) for row, own in pairs]


def swept_settings(row: JobTerms, swept: Sequence[str]) -> dict[str, str]:
    values = _settings(row)
    return {name: spell(values[name]) for name in swept if not lacks(row.player, name)}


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


def _settings(row: JobTerms) -> dict[str, object]:
    """The player comes before what qualifies it."""
    names = ("player", "peek", "tries", *APPROACH)
    return dict(row.rules) | {name: getattr(row, name) for name in names}


def _written(row: JobTerms, stated: set[str]) -> str:
    pairs = (f"{name}={spell(value)}" for name, value in _settings(row).items() if name in stated)
    return ":".join([row.variant, *pairs])


def _telling(row: JobTerms, rows: Sequence[JobTerms]) -> set[str]:
    """The settings without which a row would be taken for its variant, or for another row."""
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
    # A house game has no usual options, so its rows state those in which they differ.
    twins = [other.rules for other in rows if other.variant == row.variant not in VARIANTS]
    is_said |= {
        name: any(getattr(each, name) != value for each in twins) for name, value in row.rules
    }
    return {*changed_options(row.variant, row.rules), *(name for name in is_said if is_said[name])}
