"""Search for wrong losses, and shrink the first one found to a drawn position.

A faulty pruning rule shows only where every way to win needs a move that it leaves out. Such boards
lie on the border between won and lost. So the hunt changes a small board a card or two at a time,
keeps to hard wins, and has each loss beside them searched again.
A find counts once the referee has replayed its win.
"""

import argparse
import random
import sys
import time
from collections import Counter
from dataclasses import dataclass
from itertools import count

from judging import LaidOut, judge
from shrinking import shrink
from small_boards import Changer, piles_in_play, random_rules, small_board, with_piles

from winnable.engines import general
from winnable.engines.choice import engine_for, solver_for
from winnable.engines.general.front import GeneralSolver
from winnable.engines.general.plan import Reduction
from winnable.engines.general.stand_ins import cards_can_stand_in
from winnable.game.dealfiles.writing import write_position
from winnable.game.referee import Board
from winnable.game.variants import title
from winnable.jobs.question import Question
from winnable.outcomes import LOST, UNKNOWN, WON

BUDGET = 2000
BOARDS_FOR_A_MIX = 8
STEPS = 2000

# A walk ends after this many changes in a row that lead to no border, or searches left unknown.
PATIENCE, MOST_UNKNOWNS = 60, 5

# The chance of moving to a win that is one effort class easier. Two classes double the nodes.
DESCENT = 0.135
# Wins beyond this class count as no harder, which keeps the searches short.
HARD_ENOUGH = 15

SEARCHES = {
    "fast": lambda rules: solver_for(Question(rules=rules, max_nodes=BUDGET)),
    "general": lambda rules: GeneralSolver(rules, BUDGET),
    # The first tries would settle most small boards before the easier games are played.
    "reduced": lambda rules: GeneralSolver(rules, BUDGET, reductions=~Reduction.TRIES),
    "core": lambda rules: GeneralSolver(rules, BUDGET, core_only=True),
    "unpruned": lambda rules: solver_for(Question(rules=rules, max_nodes=BUDGET, pruning=False)),
}

# Each suspect, the reference that searches its losses again, and the pair's share of the mixes.
# The general engine settles far more boards with its lemmas, but a fast engine may share their
# mistakes. So all are held to the unpruned search too.
PAIRS = {
    ("fast", "general"): 5,
    ("fast", "unpruned"): 1,
    ("reduced", "unpruned"): 1,
    ("core", "unpruned"): 1,
}


@dataclass
class Find:
    """A board that the suspect calls lost and the reference wins."""

    board: Board
    suspect: str
    reference: str

    def shows_on(self, board):
        return (
            judge(SEARCHES[self.suspect](board.rules), LaidOut(board))()[0] == LOST
            and SEARCHES[self.reference](board.rules).solve(board).verdict == "won"
        )

    def shrunk(self):
        return shrink(self.board, self.shows_on)

    def report(self):
        board = self.shrunk()
        moves = SEARCHES[self.reference](board.rules).solve(board).moves
        return (
            f"The {self.suspect} search calls this lost under {title('agnes', board.rules)}\n\n"
            f"{write_position(board, 'board')}\nIt is won by: {' '.join(map(str, moves))}"
        )


class Hunt:
    def __init__(self, stand_ins=False):
        """With `stand_ins` it keeps to the rules that have them, which few seeds lead to."""
        self.seen, self._stand_ins = Counter(), stand_ins

    def try_mix(self, seed):
        """A `Find`, if the walks under one mix of rules meet one. The seed decides everything."""
        chance = random.Random(seed)
        (pair,) = chance.choices(list(PAIRS), PAIRS.values())
        pair = ("reduced", "unpruned") if self._stand_ins else pair
        rules = random_rules(chance)
        while not self._suits(pair[0], rules):
            rules = random_rules(chance)
        solvers = [SEARCHES[name](rules) for name in pair]
        self.seen["mixes"] += 1
        for _ in range(BOARDS_FOR_A_MIX):
            if board := self._walk(*small_board(rules, chance), solvers, chance):
                return Find(board, *pair)
        return None

    def _suits(self, suspect, rules):
        if self._stand_ins:
            return cards_can_stand_in(rules)
        return suspect != "fast" or engine_for(Question(rules=rules)) is not general.ENGINE

    def _walk(self, board, limits, solvers, chance):
        """Wander to a win, climb to harder ones, and have each loss beside them searched again."""
        laid_out, changer = LaidOut(board), Changer(board, limits, chance)
        first_opinion, second_opinion = (judge(solver, laid_out) for solver in solvers)
        piles, effort, known = [bytes(pile) for pile in piles_in_play(board)], None, {}
        last_on_border = unknowns = 0
        for step in range(STEPS):
            if step - last_on_border > PATIENCE or unknowns > MOST_UNKNOWNS:
                break
            changed = changer.changed(piles)
            if (key := tuple(changed)) not in known:
                laid_out.replace(changed)
                verdict, _ = known[key] = first_opinion()
                if verdict == LOST and effort is not None:
                    verdict, _ = second_opinion()
                    if verdict == WON:
                        return with_piles(board, changed)
                    self.seen["confirmed" if verdict == LOST else "open"] += 1
                self.seen["boards"] += 1
                unknowns += verdict == UNKNOWN
            verdict, new_effort = known[key]
            if effort is None:
                piles = changed
                if verdict == WON:
                    effort, last_on_border = min(new_effort, HARD_ENOUGH), step
            elif verdict == LOST:
                last_on_border = step
            elif verdict == WON and chance.random() < DESCENT ** (effort - new_effort):
                piles, effort = changed, min(new_effort, HARD_ENOUGH)
        return None

    def summary(self):
        return (
            "{mixes:,} mixes, {boards:,} boards, {confirmed:,} losses confirmed, {open:,} left open"
        ).format_map(self.seen)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60, help="of CPU time (default: 60)")
    parser.add_argument("--seed", type=int, default=1, help="of the first mix (default: 1)")
    parser.add_argument("--stand-ins", action="store_true", help="only the games that have them")
    options = parser.parse_args()

    hunt, started, minutes = Hunt(options.stand_ins), time.process_time(), 0
    for seed in count(options.seed):
        find = hunt.try_mix(seed)
        seconds = time.process_time() - started
        is_over = find or seconds >= 60 * options.minutes
        if is_over or seconds // 60 > minutes:
            minutes = seconds // 60
            print(f"{seconds:,.0f} CPU seconds: {hunt.summary()}", flush=True)
        if find:
            sys.exit(f"A wrong loss, with --seed {seed}. {find.report()}")
        if is_over:
            print(f"No wrong loss. To go on from here, give --seed {seed + 1}.")
            return


if __name__ == "__main__":
    main()
