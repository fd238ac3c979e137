"""A set of rules in words."""

from collections.abc import Sequence
from itertools import groupby

from winnable.game.rules import Rules

_BASE = {
    "dealt": "The first card starts a foundation, and its rank is the base. Foundations build up "
    "in suit from the base, with the ace following the king.",
    "ace": "Foundations start empty, and build up in suit from ace to king.",
    "aces-home": "The four aces start on the foundations, which build up in suit to the king.",
}
_PACK = {
    "color": "the same color",
    "alternate": "the other color",
    "suit": "the same suit",
    "any": "any suit",
    "other-suit": "any other suit",
}
_STOCK = {
    "columns": "A deal puts one stock card on every column, empty or not, from the left.",
    "waste": "A deal turns one stock card onto the waste, whose top card is in play.",
    "reserve": "Each column has a reserve pile, which starts with one card. A deal adds one stock "
    "card to each pile, from the left. Their top cards are in play.",
}


def describe(rules: Rules) -> list[str]:
    """The rules as a player would read them, a point to each item."""
    points = [_layout(rules), _BASE[rules.base], _packing(rules), _runs(rules), _spaces(rules)]
    if rules.cells:
        points.append(_cells(rules))
    if rules.reserve:
        points.append(_reserve(rules))
    if rules.stock_size:
        points.append(f"{_dealing(rules)} You may deal at any time{_redealing(rules)}")
    elif rules.stock == "reserve":
        points.append("Each column has a reserve of one card, which is in play.")
    if rules.take_back:
        points.append("The top card of a foundation may return to the tableau.")
    points.append("The game is won when all 52 cards are on the foundations.")
    return points


def _listed(items: Sequence[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def _piles(noun: str, sizes: Sequence[int]) -> str:
    """Such as "columns of 1, 2 and 3 cards", or "4 columns of 7 and 4 of 6 cards"."""
    alike = [(len(list(group)), size) for size, group in groupby(sizes)]
    cards = "card" if sizes[-1] == 1 == len(alike) else "cards"
    if len(sizes) == 1:
        return f"one {noun} of {sizes[0]} {cards}"
    if len(alike) > 2 or any(count == 1 for count, _ in alike):
        return f"{noun}s of {_listed(sizes)} {cards}"
    return " and ".join(f"{count} {noun}s of {size}" for count, size in alike) + f" {cards}"


def _layout(rules: Rules) -> str:
    facing = f"with {_listed(rules.hidden_counts)} of them face down"
    if not any(rules.hidden_counts):
        facing = "all face up"
    elif rules.hidden_counts == tuple(size - 1 for size in rules.columns):
        facing = "with only the last card of each face up"
    return f"Lay out {_piles('column', rules.columns)}, {facing}."


def _cells(rules: Rules) -> str:
    cells = "One cell holds" if rules.cells == 1 else f"Each of {rules.cells} cells holds"
    words = f"{cells} any one card, which stays in play."
    if rules.filled_cells == rules.cells:
        return f"{words} No cell starts empty."
    starts = "starts" if rules.filled_cells == 1 else "start"
    return words + f" {rules.filled_cells} of them {starts} with a card." * bool(rules.filled_cells)


def _reserve(rules: Rules) -> str:
    if set(rules.reserve) == {1} and len(rules.reserve) > 1:
        return f"A reserve of {len(rules.reserve)} cards lies face up, and each of them is in play."
    tops = "Its top card is" if len(rules.reserve) == 1 else "Their top cards are"
    return f"Lay out {_piles('reserve pile', rules.reserve)}, face up. {tops} in play."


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
    if rules.pack_up and rules.base == "dealt":
        wraps = "with the ace next to the king, but the base rank not next to the rank below it"
        return f"{words} or lower, {wraps}."
    if rules.pack_up:
        return words + " or lower."
    if rules.base != "dealt":
        return words + (", and a king packs on an ace." if rules.top_on_base else ".")
    if rules.top_on_base:
        return words + ", and a king on an ace, even on a card of the base rank."
    return words + ", and a king on an ace, but nothing packs on a card of the base rank."


def _moves_singly(rules: Rules) -> bool:
    packs_in_suit = rules.pack not in ("alternate", "other-suit")
    return rules.runs == "single" or (rules.runs == "suit" and not packs_in_suit)


def _runs(rules: Rules) -> str:
    if rules.runs == "any":
        return "Any face-up card of a column may move, with all the cards on it, packed or not."
    if _moves_singly(rules):
        return "Cards move one at a time."
    cards = "Packed cards of one suit" if rules.runs == "suit" else "Packed cards"
    if rules.split_runs:
        return f"{cards} move together as a run, and so may any part of it down to its last card."
    return f"{cards} move together as a run, which is never split between columns."


def _spaces(rules: Rules) -> str:
    if rules.spaces == "none":
        return "An empty column cannot be filled by a move."
    top_rank = "a king" if rules.base != "dealt" else "a card of the rank below the base"
    card = top_rank if rules.spaces == "top-rank" else "any card"
    run = ", or a run that it heads" if rules.space_takes == "run" else ", but never a run"
    when = "After the first deal from the stock, an" if rules.late_spaces else "An"
    if rules.spaces == "reserve":
        when = "The reserve's top card fills an empty column at once. With no reserve left, an"
    return f"{when} empty column may take {card}{'' if _moves_singly(rules) else run}."
