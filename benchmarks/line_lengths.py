"""The searches after a verdict: short lines, proofs of the shortest, best scores and grades.

Times are CPU seconds on one core, and include the verdict. A result that contradicts a known answer
ends the run.
"""

import argparse
import csv
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from common import describe_machine, positive
from peers import program, run_peer
from winnable.engines import lines
from winnable.engines.choice import engine_for, solver_for
from winnable.engines.control import Control
from winnable.engines.tasks import with_line
from winnable.game.cards import SUIT_SIZE, Deck, rank_of, suit_of
from winnable.game.measures import length_of
from winnable.game.numbering import Numbering, numbered_deck
from winnable.game.referee import Board
from winnable.game.variants import resolve_rules
from winnable.jobs.details import Assessment
from winnable.jobs.grades import GRADES
from winnable.jobs.question import LineKind, Question

KNOWN = Path(__file__).parents[1] / "tests" / "data" / "known-answers"

# Clubs for diamonds and hearts for spades: the colors change places.
TWIN_SUITS = (1, 0, 3, 2)


class Asker:
    def __init__(self, variant: str, numbering: Numbering = "winnable", **approach: Any) -> None:
        self.question = Question(rules=resolve_rules(variant), **approach)
        self._numbering, self._solver = numbering, solver_for(self.question)
        engine_for(self.question).solver.warm_up()
        lines.kernel().warm_up()

    def deck(self, deal: int) -> Deck:
        return numbered_deck(deal, self.question.rules, self._numbering)

    def ask(self, deck: Deck, line: LineKind = "quick") -> tuple[Assessment, float]:
        board, control, began = Board(self.question.rules, deck), Control(), time.process_time()
        solution = self._solver.solve(board, control)
        found = with_line(solution, board, (), self.question, line, self._solver, control)
        return found, time.process_time() - began

    def wins(self) -> Iterator[tuple[Deck, Assessment, float]]:
        answers = ((deck, *self.ask(deck)) for deck in map(self.deck, count(1)))
        return (answer for answer in answers if answer[1].verdict == "won")


def known(name: str, deals: int) -> Iterator[tuple[str, dict[int, int]]]:
    for each in json.loads((KNOWN / f"{name}.json").read_text("utf-8")):
        answers = ((int(deal), value) for deal, value in each[name].items() if value is not None)
        yield each["variant"], dict(islice(answers, deals))


def lengths(options: argparse.Namespace) -> None:
    print("| Variant | Deals | Moves | Over | Mean | 95th percentile | Seconds |")
    for variant, shortest in [] if options.variants else known("shortest", options.deals):
        asker = Asker(variant, "ksolve")
        _compare(variant, asker, {asker.deck(n): best for n, best in shortest.items()}, "shortest")
    for variant in options.variants or ("agnes", "whitehead"):
        asker = Asker(variant)
        wins = islice(asker.wins(), options.deals)
        _compare(variant, asker, {deck: length_of(win.moves) for deck, win, _ in wins}, "quick")


def _compare(variant: str, asker: Asker, others: dict[Deck, int], kind: str) -> None:
    answers = [asker.ask(deck, "short") for deck in others]
    moves = np.array([length_of(found.moves) for found, _ in answers])
    ratios = moves / list(others.values())
    if kind == "shortest" and ratios.min() < 1:
        sys.exit(f"A line of {variant} is shorter than the known shortest.")
    print(
        f"| `{variant}` | {len(answers)} | {moves.mean():.0f} | the {kind} | {ratios.mean():.3f}"
        f" | {np.percentile(ratios, 95):.3f} | {np.mean([took for _, took in answers]):.3f} |",
        flush=True,
    )


def proofs(options: argparse.Namespace) -> None:
    print("| Variant | Deals | Proved | Seconds | KSolve proved | Its seconds |")
    for variant, shortest in known("shortest", options.deals):
        asker, ours, theirs = Asker(variant, "ksolve"), Counter[str](), Counter[str]()
        seconds = peer_seconds = 0.0
        for deal, best in shortest.items():
            found, took = asker.ask(asker.deck(deal), "shortest")
            if not (found.lower_bound or 0) <= best <= length_of(found.moves):
                sys.exit(f"{variant} deal {deal} contradicts the known shortest, {best}.")
            ours["proved"], seconds = ours["proved"] + bool(found.shortest), seconds + took
            if options.ksolve:
                game = ["-s", deal, "-b", 1, "-e", 1, "-d", asker.question.rules.draw]
                output, took = run_peer([options.ksolve, *game, "-t", 1, "-mv", options.its_limit])
                (row,) = csv.DictReader(output.splitlines(), delimiter="\t")
                theirs[row["outcome"]] += 1
                peer_seconds += took
        deals = len(shortest)
        peer = f"{theirs['0']} | {peer_seconds / deals:.2f}" if options.ksolve else "|"
        print(
            f"| `{variant}` | {deals} | {ours['proved']} | {seconds / deals:.2f} | {peer} |",
            flush=True,
        )


def scores(options: argparse.Namespace) -> None:
    print("| Variant | Lost deals | Proved | Seconds |")
    for variant, best in known("scores", options.deals):
        asker = Asker(variant, score=True)
        for deal, score in best.items():
            found, _ = asker.ask(asker.deck(deal))
            if found.score != score and (found.score_proved or (found.score or 0) > score):
                sys.exit(f"{variant} deal {deal} contradicts the known score, {score}.")
        # The known scores are of deals that were easy to settle, so these are others.
        answers = (asker.ask(asker.deck(deal)) for deal in count(1001))
        lost = list(islice((each for each in answers if each[0].verdict != "won"), options.deals))
        proved = sum(bool(found.score_proved) for found, _ in lost)
        took = np.mean([took for _, took in lost])
        print(f"| `{variant}` | {len(lost)} | {proved} | {took:.2f} |", flush=True)


def grades(options: argparse.Namespace) -> None:
    print("| Variant | Deals | By grade | Twins within a grade | Casual wins by grade | Seconds |")
    for variant in options.variants or ("klondike", "agnes", "whitehead"):
        asker, casual = Asker(variant, graded=True), Asker(variant, player="casual", tries=100)
        wins, close = list(islice(asker.wins(), options.deals)), 0
        tries_won: dict[int | None, list[int]] = {grade: [] for grade in GRADES}
        for deck, win, _ in wins:
            twin = tuple(SUIT_SIZE * TWIN_SUITS[suit_of(card)] + rank_of(card) for card in deck)
            close += abs((asker.ask(twin)[0].grade or 0) - (win.grade or 0)) <= 1
            tries_won[win.grade].append(casual.ask(deck)[0].tries_won or 0)
        sizes = ", ".join(str(len(each)) for each in tries_won.values())
        shares = ", ".join(f"{np.mean(each or [0]):.0f}%" for each in tries_won.values())
        took = np.mean([took for *_, took in wins])
        print(
            f"| `{variant}` | {len(wins)} | {sizes} | {close} | {shares} | {took:.2f} |", flush=True
        )


def main() -> None:
    parts = {part.__name__: part for part in (lengths, proofs, scores, grades)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts, nargs="?", default="lengths")
    parser.add_argument("--deals", type=positive, default=100, help="for each variant")
    parser.add_argument("--variants", nargs="+", help="for lengths and grades")
    parser.add_argument("--ksolve", type=program, help="KSolve's `ran`, to time beside the proofs")
    parser.add_argument("--its-limit", type=positive, default=30_000_000, help="its -mv")
    options = parser.parse_args()
    print(f"{describe_machine()}\n")
    parts[options.part](options)


if __name__ == "__main__":
    main()
