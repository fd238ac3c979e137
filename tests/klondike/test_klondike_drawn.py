"""Small positions: for each rule one that it settles sooner, and traps for rasher rules.

`klondikes.drawn` explains the drawings. Cards that they do not show are home.
"""

import pytest
from klondikes import drawn

from support.unpruned import unpruned
from winnable.engines.klondike.front import KlondikeSolver
from winnable.engines.klondike.game import KlondikePruning
from winnable.game.referee import Move

NONE = KlondikePruning.NONE
CHECKING = KlondikePruning.DEAD_ENDS

# The jack covers both its parents and the ten of its own suit. The rest is free play.
BLOCKED = """
    <TD> <QC> <QS> JD
    KC QH JS
    KS QD
    | KH KD JC
"""

# There is one black queen for two red jacks.
ONE_PARENT = """
    <TD> <TH> <QS> <JH> JD
    KH QC
    | QD KD QH KC KS
"""

# The jack of clubs cannot move, and the ten is dealt under it in every pass.
STUCK_TRIPLE = """
    <KH> <KD> <QH> <QD> KC
    | QC TC JC
"""

# The queen of hearts waits for its jack. The other jack could hold the ten, but has no place.
NO_SWAP = """
    QC JH TC
    <QS> <KS> <KC> <JC> <9C> <TD> QH
    | JD QD KD KH
"""

# The ten of hearts must go home under its jack. Then it bars the nine that the eight needs.
SENT_AND_STUCK = """
    <KC> <KS> <KH> <QC> <QD> <QH> <JC> <JS> <JD> <TC> <TD> <9C> <9S> <9D> <7C> <8C> <QS> JH
    KD
    TS
    | TH
"""

# Hearts and spades go home in any order, and none of that helps the jack of diamonds.
IDLE_COLUMNS = """
    <KC> <KD> <QD> <TD> <QC> <QS> JD
    <KH> <QH> <JH> <TH> 9H
    <KS> <JS> <TS> 9S
"""


def solve(board, pruning=KlondikePruning.ALL):
    return KlondikeSolver(board.rules, 100_000, pruning).solve(board)


def verdict(drawing, **options):
    """That of the general engine, which every set of rules must give too."""
    board = drawn(drawing, **options)
    sets = [
        KlondikePruning.NONE,
        KlondikePruning.ALL,
        *(KlondikePruning.ALL & ~rule for rule in KlondikePruning),
    ]
    (found,) = {solve(board, pruning).verdict for pruning in sets}
    assert found == unpruned(board.rules, 100_000).solve(board).verdict
    return found


@pytest.mark.parametrize(
    ("rule", "others", "draw"),
    [
        (KlondikePruning.LATE_DEALS, NONE, 3),
        (KlondikePruning.EARLY_PLACE, KlondikePruning.LATE_DEALS, 1),
        (KlondikePruning.HIGH_FOUNDATIONS, NONE, 3),
        (KlondikePruning.SAFE_HOME, NONE, 3),
        (KlondikePruning.SAFE_STOCK, NONE, 1),
    ],
)
def test_a_rule_leaves_out_some_of_the_free_play(rule, others, draw):
    board = drawn(BLOCKED, draw=draw)
    assert verdict(BLOCKED, draw=draw) == "lost"
    assert solve(board, others | rule).nodes < solve(board, others).nodes


@pytest.mark.parametrize(
    ("drawing", "draw", "rule", "others"),
    [
        (BLOCKED, 3, KlondikePruning.DEAD_ENDS, NONE),
        (ONE_PARENT, 1, KlondikePruning.DEAD_ENDS, NONE),
        (STUCK_TRIPLE, 3, KlondikePruning.STOCK_ORDER, CHECKING),
        (NO_SWAP, 1, KlondikePruning.HELD_CARDS, CHECKING),
        (SENT_AND_STUCK, 1, KlondikePruning.SENT_CARDS, CHECKING),
    ],
)
def test_a_rule_lets_the_check_see_a_loss_at_once(drawing, draw, rule, others):
    board = drawn(drawing, draw=draw)
    assert verdict(drawing, draw=draw) == "lost"
    assert solve(board, others | rule).nodes == 1 < solve(board, others).nodes


def test_the_check_backjumps_over_a_move_that_has_no_part_in_the_conflict():
    board = drawn(IDLE_COLUMNS)

    def states(pruning):
        solver = KlondikeSolver(board.rules, 1, pruning)
        assert solver.solve(board).verdict == "lost"
        return solver._own[2].scratch[0]["checker"]["searched"]

    assert verdict(IDLE_COLUMNS) == "lost"
    assert states(CHECKING | KlondikePruning.BACKJUMPING) < states(CHECKING) / 2


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (1, 0, 2, 3)])
def test_a_move_that_takes_the_place_of_its_twin_is_part_of_the_conflict(order):
    lines = ["<QS> <TD> <TH> JH", "<KS> JD", "QC", "| QD QH KD KH KC"]
    assert verdict("\n".join(lines[place] for place in order), draw=1) == "won"


def test_a_card_comes_back_from_home_to_be_a_parent():
    drawing = """
        <JC> <9C> TC
        QS
        | KH QH KS KC QC
    """
    assert verdict(drawing) == "won"
    assert verdict(drawing, take_back=False) == "lost"


@pytest.mark.parametrize(("needed", "other"), ["HD", "DH"])
def test_either_twin_can_be_the_one_that_goes_home(needed, other):
    drawing = f"""
        QC JH TC
        QS JD
        <KS> <KC> <JC> <9C> Q{needed}
        | KD KH Q{other}
    """
    assert verdict(drawing) == "won"


def test_a_spare_card_on_the_waste_may_have_to_stay_there():
    """Without the jack of hearts, no later pass turns up the jack of clubs."""
    board = drawn("<KC> <JS> <JD> QC\nKD QD JH | KH QH JC KS QS TC")
    assert solve(board).verdict == "won"
    board.play(Move.parse("JH>F"))
    assert solve(board).verdict == unpruned(board.rules, 100_000).solve(board).verdict == "lost"


def test_the_place_in_a_pass_matters():
    column = "<KH> <KD> <QH> <QD> KC\n"
    assert verdict(column + "QC TC | JC") == "won"
    assert verdict(column + "QC TC JC |") == "lost"


def test_the_passes_left_matter():
    drawing = "<KH> <KD> <QH> <QD> KC\nTC JC QC |"
    assert verdict(drawing, draw=1, passes=3) == "won"
    assert verdict(drawing, draw=1, passes=2) == "lost"


def test_a_run_leaves_a_floor_to_make_a_space():
    drawing = """
        <TC> JC
        QS
        KH
        | KS KC QC
    """
    assert verdict(drawing, spaces="any", take_back=False) == "won"
    assert verdict(drawing, take_back=False) == "lost"
