"""Games that reach a fast engine only once they are put in other options."""

import pytest
from klondikes import contradictions, letters

from winnable.engines.choice import engine_for, solver_for
from winnable.game.numbering import numbered_deck
from winnable.game.referee import Board, play_moves
from winnable.game.variants import resolve_rules
from winnable.jobs.question import Question

NO_SPACES = "spaces=none:space_takes=card:late_spaces=true"


def asked(variant, **fields):
    return Question(rules=resolve_rules(variant), max_nodes=20_000, **fields)


@pytest.mark.parametrize(
    ("variant", "engine"),
    [
        ("northwest-territory", "klondike"),
        (f"klondike:{NO_SPACES}", "klondike"),
        ("northwest-territory:reserve=1,1,1", "general"),
        ("northwest-territory:reserve=8,8", "general"),
        ("northwest-territory:late_spaces=true", "general"),
    ],
)
def test_a_game_is_restated_only_if_it_stays_the_same(variant, engine):
    assert engine_for(asked(variant)).name == engine


@pytest.mark.parametrize("variant", ["klondike", "agnes-mixed-runs"])
def test_options_about_spaces_change_nothing_where_none_is_filled(variant):
    with_them, without = (
        solver_for(asked(f"{variant}:{changes}")).solve_range(1, 40, verify=True)
        for changes in (NO_SPACES, "spaces=none")
    )
    assert with_them == without


def test_a_reserve_of_single_cards_gets_the_verdicts_of_the_general_engine():
    fast = solver_for(asked("northwest-territory")).solve_range(1, 40, verify=True)
    general = solver_for(asked("northwest-territory", engine="general")).solve_range(1, 40)
    assert contradictions(letters(fast), letters(general)) == []
    assert min(fast.won, fast.lost, general.won, general.lost) >= 5


def test_a_reserve_with_gaps_is_played():
    question = asked("northwest-territory")
    solver = solver_for(question)
    deal = letters(solver.solve_range(1, 10)).index("W") + 1
    start = Board(question.rules, numbered_deck(deal, question.rules))
    board = play_moves(start, solver.solve(start).moves[:20])
    assert any(board.reserves)
    assert not all(board.reserves)
    assert solver.solve(board).verdict == "won"
