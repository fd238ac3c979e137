"""The blind players' win rates and speed on one core, and how well a deal's difficulty repeats.

blind_play.py rates [VARIANT ...]    the casual player and the expert, on deals from 1
blind_play.py twins [VARIANT ...]    the grades of deals beside those of their twins
blind_play.py lonelybot LONECLI      the expert beside lonelybot, on Green Felt's deals from 1
"""

import argparse
import re
import subprocess
import time
from itertools import islice
from pathlib import Path

from scipy.stats import spearmanr

from common import describe_machine, positive
from winnable.engines.blind.front import BlindSolver
from winnable.game.cards import SUIT_SIZE, SUITS, rank_of, suit_of
from winnable.game.numbering import Numbering, numbered_deck
from winnable.game.variants import VARIANTS
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_EXPERT_NODES, DEFAULT_TRIES
from winnable.outcomes import verdict_of
from winnable.stats import mcnemar_p, wilson

USUAL_VARIANTS = ["agnes", "whitehead", "agnes-bernauer", "klondike"]

# A twin has every suit renamed, and its colors exchanged. It is the same puzzle.
TWIN_SUITS = dict(zip("CDHS", "HSCD", strict=True))

# lonelybot prints its wins so far after each deal.
PEER_LINE = re.compile(r"(\d+)/\d+ ")


def report(label: str, wins: list[bool], seconds: float | None) -> None:
    won, deals = sum(wins), len(wins)
    low, high = wilson(won, deals)
    speed = f", {1000 * seconds / deals:.3g} ms of CPU a deal" if seconds else ""
    print(
        f"{label}: {won:,} of {deals:,}, {won / deals:.2%} ({low:.1%} to {high:.1%}){speed}",
        flush=True,
    )


def play(label: str, question: Question, deals: int, numbering: Numbering) -> list[bool]:
    solver, start = BlindSolver(question), time.process_time()
    outcomes = solver.solve_range(1, deals, numbering).outcomes
    wins = [verdict_of(outcome) == "won" for outcome in outcomes]
    report(label, wins, time.process_time() - start)
    return wins


def compare(first: str, its_wins: list[bool], second: str, wins: list[bool]) -> None:
    pairs = list(zip(its_wins, wins, strict=True))
    ahead, behind = pairs.count((True, False)), pairs.count((False, True))
    print(f"  only {first}: {ahead}, only {second}: {behind}, p = {mcnemar_p(ahead, behind):.2g}")


def rates(options: argparse.Namespace) -> None:
    for variant in options.variants:
        rules = VARIANTS[variant].rules
        askings = [("casual", Question(rules=rules, player="casual"), options.casual_deals)]
        for nodes in options.max_nodes:
            question = Question(rules=rules, player="expert", max_nodes=nodes)
            askings.append((f"expert at {nodes:,}", question, options.deals))
        for name, question, deals in askings:
            wins = play(f"{variant}, {name}", question, deals, "winnable")
            if options.peek:
                peeking = question.model_copy(update={"peek": True})
                more = play(f"{variant}, {name}, peek", peeking, deals, "winnable")
                compare("with peek", more, "without", wins)


def twin_of(card: int) -> int:
    return SUITS.index(TWIN_SUITS[SUITS[suit_of(card)]]) * SUIT_SIZE + rank_of(card)


def twins(options: argparse.Namespace) -> None:
    """Only deals that some try wins are graded, so no deal that is always lost helps the figure."""
    for variant in options.variants:
        rules = VARIANTS[variant].rules
        solver = BlindSolver(Question(rules=rules, player="casual", tries=options.tries))
        grades: list[tuple[int, int]] = []
        number = 0
        while len(grades) < options.deals:
            number += 1
            if grade := solver.solve_range(number, 1).tries_won[0]:
                twin = bytes(map(twin_of, numbered_deck(number, rules)))
                grades.append((grade, solver.solve_decks(twin).tries_won[0]))
        print(
            f"{variant}, {options.tries} tries: rank correlation {spearmanr(grades).statistic:.3f}"
            f" over the {len(grades):,} won deals of the first {number:,}",
            flush=True,
        )


def peer_lines(program: Path, deals: int) -> list[str]:
    """From version 0.2.2. On some deals 0.2.3 moves a card home and back for ever."""
    command = [str(program), "hop-loop", "greenfelt", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as peer:
        try:
            return list(islice(peer.stdout or (), deals))
        finally:
            peer.terminate()


def lonelybot(options: argparse.Namespace) -> None:
    if options.log and options.log.exists():
        lines = options.log.read_text().splitlines()[: options.deals]
    else:
        lines = peer_lines(options.program, options.deals)
        if options.log:
            options.log.write_text("".join(lines))
    totals = [int(found[1]) for found in map(PEER_LINE.match, lines) if found]
    if len(totals) != options.deals:
        raise SystemExit(f"lonelybot gave {len(totals):,} results for {options.deals:,} deals")
    peer_wins = [after > before for before, after in zip([0, *totals], totals, strict=False)]
    report("klondike, lonelybot", peer_wins, None)
    question = Question(rules=VARIANTS["klondike"].rules, player="expert")
    wins = play("klondike, expert", question, options.deals, "greenfelt")
    compare("the expert", wins, "lonelybot", peer_wins)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    made = {}
    for command, deals in ((rates, 5000), (twins, 1000), (lonelybot, 500)):
        made[command] = commands.add_parser(command.__name__)
        made[command].set_defaults(command=command)
        made[command].add_argument("--deals", type=positive, default=deals)
    for command in (rates, twins):
        made[command].add_argument("variants", nargs="*", default=USUAL_VARIANTS)
    made[rates].add_argument("--casual-deals", type=positive, default=100_000)
    made[rates].add_argument(
        "--max-nodes", type=positive, nargs="+", default=[DEFAULT_EXPERT_NODES]
    )
    made[rates].add_argument("--peek", action="store_true", help="play with and without it")
    made[twins].add_argument("--tries", type=positive, default=DEFAULT_TRIES)
    made[lonelybot].add_argument("program", type=Path, metavar="LONECLI")
    made[lonelybot].add_argument("--log", type=Path, help="keep its output here, or read it again")
    options = parser.parse_args()
    if strangers := set(getattr(options, "variants", ())) - set(VARIANTS):
        parser.error(f"no such variant: {', '.join(sorted(strangers))}")
    print(describe_machine())
    BlindSolver.warm_up()
    options.command(options)


if __name__ == "__main__":
    main()
