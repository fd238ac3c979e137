"""A short, seeded hunt for wrong losses. `make hunt` runs a long one."""

import random
from collections import Counter

import pytest
from judging import LaidOut, judge
from shrinking import rearranged
from small_boards import OPTIONS, Changer, piles_in_play, random_rules, small_board, with_piles

from hunt import SEARCHES, Hunt
from winnable.engines.agnes.front import AgnesSolver
from winnable.game.dealfiles.writing import write_position
from winnable.game.rules import MAX_COLUMNS, option_values
from winnable.outcomes import VERDICTS


@pytest.mark.parametrize(
    ("stand_ins", "seeds", "losses"), [(False, 80, 50_000), (True, 25, 10_000)]
)
def test_no_loss_on_the_border_is_wrong(stand_ins, seeds, losses):
    hunt = Hunt(stand_ins)
    for seed in range(1, seeds + 1):
        find = hunt.try_mix(seed)
        assert not find, f"With --seed {seed}: {find.report()}"
    assert hunt.seen["confirmed"] > losses
    assert hunt.seen["open"] < hunt.seen["confirmed"] / 20


def test_a_planted_fault_is_found_and_shrunk(monkeypatch):
    def hasty(rules, usual=SEARCHES["fast"]):
        """It sends cards home by the rule of lone suit, even where a deal is still to come."""
        solver = usual(rules)
        if isinstance(solver, AgnesSolver) and rules.pack == "color":
            solver._own[0]["lone_suit_stage"] = 0
        return solver

    monkeypatch.setitem(SEARCHES, "fast", hasty)
    find = next(filter(None, map(Hunt().try_mix, range(1, 301))))
    small = find.shrunk()
    assert find.shows_on(small)
    assert sum(map(len, piles_in_play(small))) < sum(map(len, piles_in_play(find.board)))
    assert write_position(small, "board") in find.report()


def test_the_mixes_have_every_value_of_every_option():
    chance = random.Random(1)
    mixes = [random_rules(chance) for _ in range(3000)]
    for name in OPTIONS:
        assert {getattr(rules, name) for rules in mixes} >= set(option_values(name))
    assert any(isinstance(rules.face_down, tuple) for rules in mixes)
    assert {len(rules.reserve) for rules in mixes} > {0, 1, 2}
    assert {len(rules.columns) for rules in mixes} == set(range(1, MAX_COLUMNS + 1))


@pytest.mark.parametrize("search", ["fast", "general"])
def test_a_changed_board_can_come_about_and_is_the_one_that_is_judged(search):
    chance, verdicts = random.Random(2), Counter()
    for _ in range(60):
        board, limits = small_board(random_rules(chance), chance)
        solver, laid_out = SEARCHES[search](board.rules), LaidOut(board)
        changer, piles = Changer(board, limits, chance), list(map(bytes, piles_in_play(board)))
        for _ in range(20):
            laid_out.replace(piles := changer.changed(piles))
        verdict = solver.solve(rearranged(with_piles(board, piles), board.rules)).verdict
        assert VERDICTS[judge(solver, laid_out)()[0]] == verdict
        verdicts[verdict] += 1
    assert min(verdicts["won"], verdicts["lost"]) >= 10
