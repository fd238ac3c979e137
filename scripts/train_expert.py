"""Make the blind expert's weights again, by letting it play and learn from its own games.

Everything is seeded, so the same files come out. If they differ from those of the last release,
raise the blind engine's version.
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

from winnable.engines.blind.features import FEATURES
from winnable.engines.blind.game import make_game
from winnable.engines.blind.hidden import HIDDEN
from winnable.engines.blind.judgment import (
    CERTAIN,
    DISORDER_WEIGHT,
    ONE,
    STAGES,
    UNITS,
    chance,
    make_judge,
)
from winnable.engines.blind.profiles import WEIGHTS, save_judge
from winnable.engines.blind.rehearsal import EXAMPLE, rehearse
from winnable.engines.blind.search import make_tree, room_for
from winnable.engines.kernel.dealing import make_dealer
from winnable.game.variants import resolve_rules

# Far from the deals that rates are reported on, and from those that settings were tuned on.
FIRST_DEAL = 2_000_000_000

EXAMPLES_A_ROUND = 10_000
ROUNDS_REMEMBERED = 20
PATIENCE = 700
ROW_RATE, OUTPUT_RATE, BIAS_RATE = 0.002, 0.0005, 0.005
# A rarer fact learns faster, down to one that holds this often.
RARE = 0.02
# Every stage has outputs and a bias of its own, and adds those that all stages share.
SHARED = STAGES


@dataclass(frozen=True)
class Course:
    """The budget of a turn grows as the rounds go by. `foresight` is the λ of TD(λ)."""

    rounds: int
    first_budget: int
    last_budget: int
    foresight: float
    reviews: int = 3
    """The old examples that are studied again for each new one."""


COURSES = {
    "agnes": Course(600, 70, 300, 0.3, reviews=5),
    "whitehead": Course(200, 12, 40, 0.8),
    "klondike": Course(200, 12, 30, 0.6),
    "agnes-bernauer": Course(40, 20, 60, 0.5),
    "klondike-vegas-draw-1": Course(60, 8, 12, 0.8),
}


@intrinsic
def add_row(_context, target, source, factor):
    """`target += factor * source` as one vector. A loop over so few numbers is far slower."""

    def emit(context, builder, signature, values):
        vector, word = ir.VectorType(ir.FloatType(), UNITS), ir.IntType(32)
        to, of = (
            builder.bitcast(
                context.make_array(kind)(context, builder, row).data, vector.as_pointer()
            )
            for kind, row in zip(signature.args[:2], values[:2], strict=True)
        )
        first = builder.insert_element(vector(None), values[2], word(0))
        factors = builder.shuffle_vector(first, first, ir.VectorType(word, UNITS)(None))
        change = builder.fmul(factors, builder.load(of, align=4))
        builder.store(builder.fadd(builder.load(to, align=4), change), to, align=4)

    return types.void(target, source, factor), emit


@njit(error_model="numpy", _nrt=False)
def study(examples, order, rows, outputs, biases, row_rates, pace, sums, step):
    """A step of gradient descent on the cross-entropy for each example, in this order."""
    for index in order:
        example = examples[index]
        for unit in range(UNITS):
            sums[unit] = 0
        for at in range(example.size):
            add_row(sums, rows[example.facts[at]], np.float32(1))
        own, shared = outputs[example.stage], outputs[SHARED]
        odds = biases[example.stage] + biases[SHARED] - example.disorder * DISORDER_WEIGHT / ONE
        for unit in range(UNITS):
            odds += max(sums[unit], 0) * (own[unit] + shared[unit])
        error = pace * (example.chance - chance(int(odds * ONE)) / CERTAIN)
        for unit in range(UNITS):
            step[unit] = error * (own[unit] + shared[unit]) * (sums[unit] > 0)
            own[unit] += OUTPUT_RATE * error * max(sums[unit], 0)
            shared[unit] += OUTPUT_RATE * error * max(sums[unit], 0)
        biases[example.stage] += BIAS_RATE * error
        biases[SHARED] += BIAS_RATE * error
        for at in range(example.size):
            add_row(rows[example.facts[at]], step, row_rates[example.facts[at]])


@njit
def count_facts(examples, counts):
    for example in examples:
        for at in range(example.size):
            counts[example.facts[at]] += 1


class Pupil:
    """Weights in floating point. The judge gets their running mean, which is far less noisy."""

    def __init__(self) -> None:
        self.lots = np.random.default_rng(1)
        self.rows = np.zeros((FEATURES, UNITS), np.float32)
        self.outputs = np.zeros((STAGES + 1, UNITS), np.float32)
        self.biases = np.zeros(STAGES + 1, np.float32)
        self.outputs[SHARED], self.biases[SHARED] = np.resize([0.25, -0.25], UNITS), 5
        self.weights = self.rows, self.outputs, self.biases
        self.means = [each.copy() for each in self.weights]
        self.counts, self.examples_seen = np.zeros(FEATURES), 0
        self.judges = make_judge()
        self.advise(1)

    def meet(self, examples: np.ndarray) -> None:
        """Count the facts. The first examples also say which rows start as more than zero."""
        count_facts(examples, self.counts)
        if not self.examples_seen:
            spread = 0.1 * np.sqrt(np.minimum(self.counts / len(examples), 1))
            noise = np.random.default_rng(2).random(self.rows.shape) - 0.5
            self.rows[:] = noise * spread[:, None]
        self.examples_seen += len(examples)

    def learn(self, examples: np.ndarray, order: np.ndarray, pace: float) -> None:
        rates = (ROW_RATE / np.sqrt(self.counts / self.examples_seen + RARE)).astype(np.float32)
        study(examples, order, *self.weights, rates, pace, *np.zeros((2, UNITS), np.float32))

    def advise(self, share: float) -> None:
        """Move the means this share of the way to the latest weights, and give the judge them."""
        for mean, latest in zip(self.means, self.weights, strict=True):
            mean += share * (latest - mean)
        rows, outputs, biases = self.means
        self.judges["rows"] = np.rint(rows * ONE).ravel()
        self.judges["outputs"] = np.rint((outputs[:STAGES] + outputs[SHARED]) * ONE).ravel()
        self.judges["biases"] = np.rint((biases[:STAGES] + biases[SHARED]) * ONE)


def train(variant: str, course: Course) -> np.ndarray:
    rules, pupil, started = resolve_rules(variant), Pupil(), time.process_time()
    table = (
        make_game(rules, False),
        pupil.judges,
        make_tree(room_for(PATIENCE)),
        np.zeros(1, HIDDEN),
    )
    examples = np.zeros(ROUNDS_REMEMBERED * EXAMPLES_A_ROUND, EXAMPLE)
    remembered: list[np.ndarray] = []
    deal, played, won = FIRST_DEAL, 0, 0
    for number in range(course.rounds):
        done = number / course.rounds
        budget = course.first_budget + int((course.last_budget - course.first_budget) * done * done)
        first = number % ROUNDS_REMEMBERED * EXAMPLES_A_ROUND
        fresh = examples[first : first + EXAMPLES_A_ROUND]
        dealing = make_dealer(rules, deal, "winnable"), np.zeros(0, np.uint8)
        size, games, wins = rehearse(*table, *dealing, budget, PATIENCE, course.foresight, fresh)
        deal, played, won = deal + games, played + games, won + wins

        pupil.meet(fresh[:size])
        remembered = [np.arange(first, first + size), *remembered][:ROUNDS_REMEMBERED]
        reviews = pupil.lots.choice(np.concatenate(remembered), course.reviews * size)
        order = pupil.lots.permutation(np.concatenate([remembered[0], reviews]))
        pupil.learn(examples, order, pace=1 - 0.9 * done)
        pupil.advise(share=1 / (1 + number / 15))

        if (number + 1) * 10 // course.rounds > number * 10 // course.rounds:
            print(
                f"{variant}, round {number + 1}: won {won / played:.1%} of {played:,} games at a"
                f" budget of {budget}, after {time.process_time() - started:.0f} s of CPU",
                flush=True,
            )
            played = won = 0
    return pupil.judges


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=COURSES, nargs="+", default=list(COURSES))
    parser.add_argument("--into", type=Path, default=WEIGHTS, help="the folder for the files")
    options = parser.parse_args()
    options.into.mkdir(parents=True, exist_ok=True)
    for variant in options.only:
        save_judge(train(variant, COURSES[variant]), options.into / f"{variant}.npz")


if __name__ == "__main__":
    main()
