"""Each pruning rule on a position that is small enough to follow by hand.

A line is a column, with its last card at the right, and `-` is a space. All other cards are home,
or in the stock that a test names.
Unless a test says otherwise, cards pack by color, runs move by suit, and no space can be filled.
In the lost positions, the first column can never be cleared.
"""

import pytest
from mixes import SINGLE_CARDS, CheckOnly

from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.agnes.game import Pruning
from winnable.engines.agnes.schedule.ordering import NODES_FOR_AN_ATTEMPT
from winnable.game.arranging import arrange
from winnable.game.cards import parse_card
from winnable.game.rules import Rules


def drawn(drawing, stock="", deals_to="waste", sizes=None, **options):
    lines = [line.replace("-", "") for line in drawing.strip().splitlines()]
    *columns, stock = [[parse_card(name) for name in line.split()] for line in (*lines, stock)]
    in_play = {card for pile in (*columns, stock) for card in pile}
    sizes = sizes or [max(len(column), 1) for column in columns]
    if deals_to == "columns":
        # The deals so far must have been whole ones.
        sizes[0] += (52 - sum(sizes) - len(stock)) % len(sizes)
    return arrange(
        Rules(columns=tuple(sizes), base="ace", stock=deals_to, **{"spaces": "none"} | options),
        columns=columns,
        hidden=[0] * len(columns),
        foundations=[sorted(set(range(13 * suit, 13 * suit + 13)) - in_play) for suit in range(4)],
        stock=stock,
        base_rank=0,
    )


def nodes_to_lose(board, pruning):
    solution = AgnesSolver(board.rules, 10_000, pruning).solve(board)
    assert solution.verdict == "lost"
    return solution.nodes


def nodes_without_and_with(board, rule, others=Pruning.NONE):
    return nodes_to_lose(board, others), nodes_to_lose(board, others | rule)


def is_won(board):
    solvers = AgnesSolver(board.rules, 10_000), CheckOnly(board.rules, 10_000)
    return all(solver.solve(board).verdict == "won" for solver in solvers)


def check_sees_the_loss(board, strict):
    return CheckOnly(board.rules, 1, strict).solve(board).verdict == "lost"


def test_safe_home_sends_cards_home_that_hold_nothing():
    board = drawn("""
        QC KC
        KH
        KD
        KS
    """)
    assert nodes_without_and_with(board, Pruning.SAFE_HOME) == (8, 1)


def test_safe_home_keeps_a_card_back_that_a_child_needs():
    assert is_won(
        drawn("""
            KC QC TC JC
            KS QS
        """)
    )


def test_lone_suit_joins_a_card_whose_twin_is_home():
    board = drawn("""
        JH QC KC
        KH
        QH
    """)
    assert nodes_without_and_with(board, Pruning.LONE_SUIT) == (2, 1)


def test_lone_suit_sends_a_card_home_whose_child_has_its_own_parent_to_go_to():
    board = drawn("""
        KH KD JH QC KC
        QH
        QD
    """)
    assert nodes_without_and_with(board, Pruning.LONE_SUIT) == (2, 1)


def test_like_columns_lets_one_space_stand_for_all():
    board = drawn(
        """
        KC KS JC QC
        KH
        -
        -
        """,
        spaces="top-rank",
    )
    assert nodes_without_and_with(board, Pruning.LIKE_COLUMNS) == (4, 2)


def test_late_deals_turns_the_stock_only_to_play_a_card():
    board = drawn("QC KC", stock="KH QH")
    assert nodes_without_and_with(board, Pruning.LATE_DEALS) == (5, 3)


def test_late_deals_never_covers_a_card_that_is_safe_to_play():
    """The king of diamonds is not played while the king of hearts lies under the jack."""
    board = drawn("TC QC KC", stock="KH JC KD")
    assert nodes_without_and_with(board, Pruning.SAFE_HOME, Pruning.LATE_DEALS) == (4, 3)


TWO_PARENTS = """
    JH QD JD QC KC
    KH QH
    KD
"""


def test_like_parents_does_not_tell_them_apart():
    board = drawn(TWO_PARENTS, runs="packed")
    assert nodes_without_and_with(board, Pruning.LIKE_PARENTS) == (2, 1)


def test_a_black_run_that_ends_in_its_own_parent_leaves_the_red_parents_alike():
    """The search starts again for the five of clubs, and again has one node for the red queen."""
    board = drawn(
        """
        JH QD JD 5C 4C 3C 2C AC KC QC JC TC 9C 8C 7C 6C
        KH QH
        KD
        """,
        runs="packed",
        top_on_base=True,
    )
    assert nodes_to_lose(board, Pruning.LIKE_PARENTS) == 1 + 1


def test_whole_runs_splits_no_run_without_a_purpose():
    assert nodes_without_and_with(drawn(TWO_PARENTS), Pruning.WHOLE_RUNS) == (2, 1)


SPLIT_FOR_THE_TWIN_SUIT = """
    JS
    QS TS 9S KC
    9C JC TC KS
"""
SPLIT_BEFORE_A_DEAL = """
    KS JC
    8S KC 9S
    9C 8C QC JS TS
"""
SPLIT_INTO_A_SPACE_FOR_SINGLE_CARDS = """
    KH JC KS JS
    TC QS 9C 9S 8S
    8C KC QC
"""


@pytest.mark.parametrize(
    ("drawing", "stock", "space_takes"),
    [
        (SPLIT_FOR_THE_TWIN_SUIT, "QC", "run"),
        (SPLIT_BEFORE_A_DEAL, "QS TC", "run"),
        (SPLIT_INTO_A_SPACE_FOR_SINGLE_CARDS, "TS", "card"),
    ],
    ids=["twin suit", "deal", "single cards"],
)
def test_whole_runs_keeps_a_win_that_needs_a_split(drawing, stock, space_takes):
    board = drawn(drawing, stock, "columns", spaces="any", space_takes=space_takes)
    assert AgnesSolver(board.rules, 10_000, Pruning.WHOLE_RUNS).solve(board).verdict == "won"
    assert is_won(board)


def test_whole_runs_lets_a_run_follow_its_head_into_a_space_for_single_cards():
    """The king of clubs must leave, and only the other king can hold its queen meanwhile."""
    board = drawn(
        """
        JC JS QS KC QC
        KS
        -
        """,
        spaces="any",
        space_takes="card",
    )
    assert is_won(board)


def test_idle_moves_empties_no_column_that_nobody_needs():
    board = drawn(
        """
        JH QC KC
        KH
        QH
        """,
        runs="packed",
    )
    assert nodes_without_and_with(board, Pruning.IDLE_MOVES, Pruning.LIKE_PARENTS) == (2, 1)


def test_idle_moves_sends_a_suit_run_home_in_one_step():
    board = drawn("JD QD QC KC\nKH QH JH\nKD")
    assert nodes_without_and_with(board, Pruning.IDLE_MOVES, Pruning.WHOLE_RUNS) == (4, 2)


def test_idle_moves_sends_part_of_a_run_home_to_bare_a_parent_for_the_twin():
    board = drawn("KD QD JD 9D TD\nKH QH JH TH")
    solver = AgnesSolver(board.rules, 100, Pruning.WHOLE_RUNS | Pruning.IDLE_MOVES)
    assert solver.solve(board).verdict == "won"


def test_twin_runs_does_not_swap_twins_by_way_of_a_space():
    board = drawn(
        """
        JH JD JC JS KC KS QC QS
        KH QH
        KD QD
        -
        """,
        spaces="any",
    )
    others = Pruning.WHOLE_RUNS | Pruning.LIKE_COLUMNS
    without, with_it = nodes_without_and_with(board, Pruning.TWIN_RUNS, others)
    assert without > with_it == 2


def test_twin_runs_splits_neither_twin_from_its_suit_before_a_deal():
    board = drawn("KH QH\nKD QD\nJH JD JC JS KC KS QC QS\n-", "TC TS", "columns", spaces="any")
    others = Pruning.WHOLE_RUNS | Pruning.LIKE_COLUMNS
    assert nodes_without_and_with(board, Pruning.TWIN_RUNS, others) == (144, 38)


def test_twin_runs_swaps_twins_that_lie_on_each_others_parents():
    board = drawn("JH JD JC JS KC KS QC QS\nKH QD\nKD QH\n-", spaces="any")
    others = Pruning.WHOLE_RUNS | Pruning.LIKE_COLUMNS
    assert nodes_without_and_with(board, Pruning.TWIN_RUNS, others) == (8, 2)


def test_twin_runs_plays_a_card_of_the_waste_onto_its_own_suit_if_its_twin_has_its_own():
    board = drawn("JH JD QC KC\nKH QH\nKD", stock="QD")
    without, with_it = nodes_without_and_with(board, Pruning.TWIN_RUNS, Pruning.WHOLE_RUNS)
    assert without > with_it == 2


def test_twin_runs_leaves_a_card_in_the_waste_if_its_twin_needs_its_parent():
    """The queen of diamonds is dealt first, but only the other queen uncovers the jacks."""
    assert is_won(drawn("KH JH JD QH KS\nKD", stock="QD QS"))


def test_twin_runs_lets_a_twin_change_parents_so_that_a_king_can_fill_a_space_alone():
    """The queen of clubs must go home, and the other queen take its place, before the deal."""
    drawing = """
        KC QC
        8H
        KH
        KD
        JD
        9S
        QH QD JS TS TD TH 9H 8S KS QS
    """
    assert is_won(drawn(drawing, "JH 7H", "columns", spaces="top-rank", space_takes="card"))


def test_dead_ends_sees_a_card_that_can_never_leave():
    board = drawn("""
        QC KC
        KH
        KD
    """)
    assert nodes_without_and_with(board, Pruning.DEAD_ENDS) == (4, 1)


ONE_PARENT_FOR_TWINS = """
    KS QS TC TS JC JS
    KC QC
"""
PINNED_RUN = """
    KC QC JS TC QS
    KS JC
"""
# The jack of clubs wins the tie for the queen, but only the jack of spades uncovers the tens.
TIE_BETWEEN_TWINS = """
    KS QS TC TS JS
    KH JC
    KC QC
"""


@pytest.mark.parametrize("drawing", [ONE_PARENT_FOR_TWINS, PINNED_RUN])
def test_only_the_strict_check_sees_a_card_in_the_way(drawing):
    board = drawn(drawing)
    assert nodes_to_lose(board, Pruning.NONE) > 1
    assert not check_sees_the_loss(board, strict=False)
    assert check_sees_the_loss(board, strict=True)


def test_the_brief_check_sees_a_pin_that_one_space_cannot_lift():
    """Once the king of hearts is home, it sees that the king of clubs needs two spaces."""
    board = drawn("KS QD QC JC JS KC QS\nKD KH\n-", spaces="any")
    assert not check_sees_the_loss(board, strict=False)
    solution = CheckOnly(board.rules, 10_000, strict=False).solve(board)
    assert (nodes_to_lose(board, Pruning.NONE), solution.nodes, solution.verdict) == (7, 5, "lost")


def test_the_strict_check_holds_back_the_twin_that_won_a_tie():
    assert is_won(drawn(TIE_BETWEEN_TWINS))


def test_a_card_that_was_in_two_ways_is_held_back_again_for_the_second():
    board = drawn("KD KC TC\n-\nJC 9S 9C KS QS JD TS JS", "QD QC", "columns", spaces="any")
    assert is_won(board)


def test_a_parked_card_that_finds_a_parent_leaves_the_other_choices_open():
    """Parking the queen of clubs is free. The win then needs the space for the king of spades."""
    board = drawn(
        """
        KH JC QS KS
        QH KD KC QD QC
        -
        """,
        spaces="any",
    )
    assert is_won(board)


@pytest.mark.parametrize("columns", ["JC KC QC", "JC KC QC\nJS KS QS"])
def test_a_card_that_holds_a_child_needs_two_spaces_that_take_single_cards(columns):
    """The queen must make way for its king, and the other king is home or has a queen too."""
    board = drawn(f"{columns}\n-", **SINGLE_CARDS)
    assert nodes_to_lose(board, Pruning.NONE) > 1
    assert check_sees_the_loss(board, strict=False)
    assert is_won(drawn(f"{columns}\n-\n-", **SINGLE_CARDS))
    assert is_won(drawn(f"{columns}\n-", spaces="any"))


def test_one_space_for_single_cards_is_enough_once_the_other_parent_is_bare():
    """The jack of spades goes home and bares the king that can hold the queen of clubs."""
    assert is_won(drawn("QS JC KC QC\nKS JS\n-", **SINGLE_CARDS))


def test_last_deal_is_made_only_for_a_card_that_needs_it():
    board = drawn("JC KS KH\nJS QD KC TC KD\n-", "QS QC", "columns", spaces="any")
    assert check_sees_the_loss(board, strict=True)
    assert nodes_to_lose(board, Pruning.DEAD_ENDS) > 1


DEALT_CARDS_HAVE_MOVED_ON = """
    KS TS QS JC KC JD
    TD 9C KD TC QD 9D
    -
"""
BURDEN_NEEDS_A_DEALT_PARENT = """
    KD
    -
    QD JC QS KS QC
"""
WAITING_CARD_BRINGS_THE_DEAL_FORWARD = """
    7S QD KS QS JH
    7D 9C 8S 7C TH TD TC
    JS TS QH KD
    7H 5H 8H
    6H KH 9D JC 8D 8C 9H
    JD KC
"""


@pytest.mark.parametrize(
    ("drawing", "stock", "space_takes"),
    [
        (DEALT_CARDS_HAVE_MOVED_ON, "JS QC", "run"),
        (BURDEN_NEEDS_A_DEALT_PARENT, "KC TC", "card"),
        (WAITING_CARD_BRINGS_THE_DEAL_FORWARD, "QC 9S", "run"),
    ],
    ids=["moved on", "burden", "waiting card"],
)
def test_last_deal_keeps_a_win_that_deals_early(drawing, stock, space_takes):
    assert is_won(drawn(drawing, stock, "columns", spaces="any", space_takes=space_takes))


def test_last_deal_is_not_put_off_if_it_opens_the_spaces():
    """The dealt ten helps no other card, but the king of clubs needs the space."""
    options = {"spaces": "any", "late_spaces": True}
    assert is_won(drawn("QH KH JH QC KC\n-", "TH", "columns", [25, 26], **options))


SPADES, CLUBS = "KS QS JS TS 9S 8S 7S 6S 5S 4S 3S", "QC JC TC 9C 8C 7C 6C 5C 4C 3C 2C"


def test_lodgers_sees_that_a_king_on_an_ace_holds_that_suit_back():
    board = drawn(f"{SPADES} {CLUBS} 2S KC\nAC\nAS", runs="packed", top_on_base=True)
    without, with_it = nodes_without_and_with(board, Pruning.LODGERS, Pruning.DEAD_ENDS)
    assert without > with_it == 1


def test_lodgers_lets_a_suit_wait_until_the_other_is_home():
    assert is_won(drawn(f"{SPADES} 2S {CLUBS} KC\nAC\nAS", runs="packed", top_on_base=True))


@pytest.mark.parametrize(
    ("drawing", "verdict", "attempts"),
    [(ONE_PARENT_FOR_TWINS, "lost", 2), (TIE_BETWEEN_TWINS, "won", 2)],
)
def test_a_schedule_holds_back_the_twin_that_is_to_blame(drawing, verdict, attempts):
    board = drawn(drawing, runs="packed")
    solution = AgnesSolver(board.rules, 1000, Pruning.SCHEDULES).solve(board)
    assert (solution.verdict, solution.nodes) == (verdict, 1 + attempts * NODES_FOR_AN_ATTEMPT)


def test_a_schedule_knows_that_a_parent_can_return_from_home():
    """The jack needs a queen. One lies under it, and the other is home."""
    drawing = """
        KC QC TC JC
        KS
    """
    assert nodes_to_lose(drawn(drawing, runs="packed"), Pruning.SCHEDULES)
    assert is_won(drawn(drawing, runs="packed", take_back=True))


def test_a_schedule_shifts_part_of_a_run_that_ends_in_its_own_parent():
    """The jack of clubs needs its queen, which must first be carried to another column."""
    board = drawn(
        """
        AC JC TC 9C 8C 7C 6C 5C 4C 3C 2C AS KC QC
        KS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S
        """,
        runs="packed",
        top_on_base=True,
    )
    solution = AgnesSolver(board.rules, 1000, Pruning.SCHEDULES).solve(board)
    assert solution.verdict == "won"
    assert solution.nodes % NODES_FOR_AN_ATTEMPT == 1
