"""The same game in other options, where that lets a fast engine or a pruning rule apply."""

from winnable.game.rules import Rules


def restated(rules: Rules) -> Rules:
    changes: dict[str, object] = {}
    if rules.spaces == "none":
        changes |= {"space_takes": "run", "late_spaces": False}
    if set(rules.reserve) == {1} and not rules.stock_size:
        # Each card of such a waste is always within reach too, by deals that cost nothing.
        changes |= {"reserve": (), "stock": "waste", "draw": 1, "passes": "unlimited"}
    return rules.model_copy(update=changes) if changes else rules
