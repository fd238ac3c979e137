"""A study of two swept settings, laid out with one down the side and the other across the top."""

from collections.abc import Sequence

from winnable.studies.rows import Grid, GridRow, StudyRow


def grid_of(
    rows: Sequence[StudyRow], rule_sets: Sequence[str], swept: Sequence[str]
) -> Grid | None:
    """`rule_sets` has each row's label without the swept settings. None if they make no grid."""
    if len(swept) != 2 or any(len(row.settings) != 2 for row in rows):
        return None
    # A page has room for more rows than columns, and a plot for more points than lines.
    down, across = sorted(swept, key=lambda name: -len({row.settings[name] for row in rows}))
    prefixes = [f"{name}, " if len(set(rule_sets)) > 1 else "" for name in rule_sets]
    places = {
        (row.settings[down], f"{prefix}{across}={row.settings[across]}"): index
        for index, (row, prefix) in enumerate(zip(rows, prefixes, strict=True))
    }
    if len(places) < len(rows):  # A retry has given two rows the same budget.
        return None
    values = _in_order([value for value, _ in places])
    headings = list(dict.fromkeys(heading for _, heading in places))
    return Grid(
        title=rule_sets[0] if len(set(rule_sets)) == 1 else None,
        setting=down,
        headings=headings,
        rows=[
            GridRow(value=value, cells=[places.get((value, heading)) for heading in headings])
            for value in values
        ],
    )


def _in_order(values: list[str]) -> list[str]:
    """A sweep begins with its baseline, but an axis should count up. Words follow the numbers."""
    distinct = dict.fromkeys(values)
    return sorted(distinct, key=lambda value: int(value) if value.isdigit() else float("inf"))
