"""Verdicts at a few microseconds each. `Solver.solve` would spend ten times that in Python."""

import numpy as np
from small_boards import hidden_cards, piles_in_play

from winnable.engines.control import Control
from winnable.engines.kernel.dealing import make_position_dealer
from winnable.engines.kernel.tally import TALLY
from winnable.outcomes import VERDICT_BITS, VERDICT_MASK


class LaidOut:
    """A board in the form that the engines are handed, whose piles can be replaced."""

    def __init__(self, board):
        self.dealers, self._rules = make_position_dealer(board), board.rules
        self._piles = [bytes(pile) for pile in piles_in_play(board)]
        record = self.dealers["piles"]
        rows = [
            *record["columns"][0, : len(board.columns)],
            *record["reserves"][0, : len(board.reserves)],
            *record["cells"][0, : len(board.cells)],
            record["waste"][0],
            record["stock"][0],
        ]
        self._rows = [memoryview(row) for row in rows]
        self._sizes = memoryview(record["column_sizes"][0])
        self._hidden = memoryview(record["hidden"][0])

    def replace(self, piles):
        """Only the columns may change in size."""
        for index, pile in enumerate(piles):
            if pile is not self._piles[index]:
                self._rows[index][: len(pile)] = pile
                if len(pile) != len(self._piles[index]):
                    self._sizes[index] = len(pile)
                    self._hidden[index] = hidden_cards(self._rules, index, len(pile))
        self._piles = piles


def judge(solver, laid_out):
    """A function that gives the verdict and the effort class of the board as it then is."""
    if not solver.entrance.overloads:
        solver.warm_up()
    outcomes, tallies = np.zeros(1, np.uint8), np.zeros(1, TALLY)
    no_decks, no_line = np.zeros(0, np.uint8), np.zeros(0, np.uint16)
    arguments = (
        *solver._own,
        laid_out.dealers,
        no_decks,
        Control().signals,
        outcomes,
        tallies,
        no_line,
    )
    (compiled,) = solver.entrance.overloads.values()
    outcome, done = memoryview(outcomes), tallies["done"]

    def verdict():
        done[0] = 0
        compiled.entry_point(*arguments)
        return outcome[0] & VERDICT_MASK, outcome[0] >> VERDICT_BITS

    return verdict
