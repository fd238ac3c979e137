"""Makes a board smaller and its rules plainer, for as long as it still shows a fault."""

from contextlib import suppress

from small_boards import OPTIONS, hidden_cards, piles_in_play

from winnable.game.arranging import arrange
from winnable.game.cards import DECK_SIZE, SUIT_SIZE, suit_of
from winnable.game.rules import Rules


def shrink(board, is_wrong):
    while smaller := next(filter(is_wrong, _simpler_boards(board)), None):
        board = smaller
    return board


def _simpler_boards(board):
    options = dict(board.rules)
    in_play = sorted((card for pile in piles_in_play(board) for card in pile), key=board.level)
    for card in in_play:
        if board.level(card) == len(board.foundations[suit_of(card)]):
            yield from _under_rules_that_fit(_sent_home(board, card), options)
    for column in range(len(board.columns)):
        beside = slice(column, column + (board.rules.stock == "reserve"))
        if not board.columns[column] and not any(board.reserves[beside]):
            narrower = board.copy()
            del narrower.columns[column], narrower.hidden[column], narrower.reserves[beside]
            yield from _under_rules_that_fit(narrower, options)
    if board.base_rank:
        yield from _under_rules_that_fit(_built_from_aces(board), options)
    if board.rules.reserve and not any(board.reserves):
        without_reserves = board.copy()
        without_reserves.reserves = []
        yield from _under_rules_that_fit(without_reserves, options | {"reserve": ()})
    for name in OPTIONS:
        if options[name] != (usual := Rules.model_fields[name].default):
            yield from _under_rules_that_fit(board, options | {name: usual})


def _sent_home(board, card):
    board = board.copy()
    next(pile for pile in piles_in_play(board) if card in pile).remove(card)
    board.foundations[suit_of(card)].append(card)
    return board


def _built_from_aces(board):
    renamed = board.copy()
    for pile in (*piles_in_play(renamed), *renamed.foundations):
        pile[:] = [SUIT_SIZE * suit_of(card) + board.level(card) for card in pile]
    renamed.base_rank = 0
    return renamed


def _under_rules_that_fit(board, options):
    """The board, with each size of the first column at the opening from which play can reach it."""
    sizes = [max(len(column), 1) for column in board.columns]
    if isinstance(options["face_down"], tuple):
        counts = (min(hidden, size - 1) for hidden, size in zip(board.hidden, sizes, strict=True))
        options = options | {"face_down": tuple(counts)}
    for spare in range(DECK_SIZE - sum(sizes) + 1 if sizes else 0):
        with suppress(ValueError):
            columns = (sizes[0] + spare, *sizes[1:])
            yield rearranged(board, Rules(**options | {"columns": columns}))


def rearranged(board, rules):
    """The same cards under these rules. Raises InputError if no play could lead there."""
    return arrange(
        rules,
        columns=board.columns,
        hidden=[hidden_cards(rules, *each) for each in enumerate(map(len, board.columns))],
        foundations=board.foundations,
        stock=board.stock,
        base_rank=board.base_rank,
        waste=board.waste,
        reserves=board.reserves,
        cells=[cell for cell in board.cells if cell],
        redeals=board.redeals,
    )
