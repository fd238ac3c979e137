"""A set of rules in words."""

from winnable.game.rules import Rules

_BASE = {
    "dealt": "The first card starts a foundation, and its rank is the base. Foundations build up "
    "in suit from the base, with the ace following the king.",
    "ace": "Foundations start empty, and build up in suit from ace to king.",
}
_PACK = {"color": "the same color", "alternate": "the other color"}
_STOCK = {
    "columns": "A deal puts one stock card on every column, empty or not, from the left.",
    "waste": "A deal turns one stock card onto the waste, whose top card is in play.",
    "reserve": "Each column has a reserve pile, which starts with one card. A deal adds one stock "
    "card to each pile, from the left. Their top cards are in play.",
}


def describe(rules: Rules) -> list[str]:
    """The rules as a player would read them, a point to each item."""
    points = [_layout(rules), _BASE[rules.base], _packing(rules), _runs(rules), _spaces(rules)]
    points.append(f"{_dealing(rules)} You may deal at any time{_redealing(rules)}")
    if rules.take_back:
        points.append("The top card of a foundation may return to the tableau.")
    points.append("The game is won when all 52 cards are on the foundations.")
    return points


def _layout(rules: Rules) -> str:
    *others, last = (str(size) for size in rules.columns)
    sizes = f"columns of {', '.join(others)} and {last}" if others else f"one column of {last}"
    facing = "with only the last card of each face up" if rules.face_down else "all face up"
    return f"Lay out {sizes} cards, {facing}."


def _dealing(rules: Rules) -> str:
    if rules.draw == 1:
        return _STOCK[rules.stock]
    return (
        f"A deal turns {rules.draw} stock cards onto the waste one by one, or all that are left. "
        "The waste's top card is in play."
    )


def _redealing(rules: Rules) -> str:
    if rules.passes == 1:
        return ", and there is no redeal."
    limit = (
        "as often as you like"
        if rules.passes == "unlimited"
        else f"for {rules.passes} passes in all"
    )
    return f". Once the stock is empty, a redeal turns the waste over to make a new one, {limit}."


def _packing(rules: Rules) -> str:
    words = f"A card packs on a card of {_PACK[rules.pack]} that is one rank higher"
    if rules.base == "ace":
        return words + (", and a king packs on an ace." if rules.top_on_base else ".")
    if rules.top_on_base:
        return words + ", and a king on an ace, even on a card of the base rank."
    return words + ", and a king on an ace, but nothing packs on a card of the base rank."


def _runs(rules: Rules) -> str:
    if rules.runs == "suit" and rules.pack == "alternate":
        return "Cards move one at a time."
    cards = "Packed cards of one suit" if rules.runs == "suit" else "Packed cards"
    if rules.split_runs:
        return f"{cards} move together as a run, and so may any part of it down to its last card."
    return f"{cards} move together as a run, which is never split between columns."


def _spaces(rules: Rules) -> str:
    if rules.spaces == "none":
        return "An empty column cannot be filled by a move."
    top_rank = "a king" if rules.base == "ace" else "a card of the rank below the base"
    card = "any card" if rules.spaces == "any" else top_rank
    run = ", or a run that it heads" if rules.space_takes == "run" else ", but never a run"
    when = "After the first deal from the stock, an" if rules.late_spaces else "An"
    return f"{when} empty column may take {card}{run}."
