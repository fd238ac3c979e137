"""The first engine beside that of release 1.1, on the same deals, with the verdicts compared.

Each runs in a process of its own. They take turns, a few deals at a time, so that they never run
at once and a change in the machine's speed slows both alike.
"""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from common import describe_machine, positive
from winnable.outcomes import verdict_of

USUAL_DEALS = {
    "agnes": 100_000,
    "whitehead": 100_000,
    "agnes-bernauer": 20_000,
    "agnes-card-fill": 20_000,
    "pysolfc-agnes-bernauer": 3000,
    "pysolfc-agnes-sorel": 1000,
}
TURNS = 50
OLD_SOLVER = "winnable.solver.front:Solver"
NEW_SOLVER = "winnable.engines.agnes.front:AgnesSolver"

# Either release runs this. It answers each line of a first deal and a count.
_PROGRAM = """
import json, pkgutil, resource, sys, time
from winnable.game.variants import resolve_rules

solver_class, rules = pkgutil.resolve_name(sys.argv[1]), resolve_rules(sys.argv[2])
solver_class(rules, 1).solve_range(1, 1)
solver = solver_class(rules)
for line in sys.stdin:
    started = time.process_time()
    outcomes = solver.solve_range(*map(int, line.split())).outcomes
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    print(json.dumps([outcomes.hex(), seconds, peak / 1e6]), flush=True)
"""


@dataclass
class Contender:
    process: subprocess.Popen[str]
    outcomes: bytes = b""
    seconds: float = 0
    megabytes: float = 0

    def solve(self, first: int, count: int) -> None:
        assert self.process.stdin
        assert self.process.stdout
        print(first, count, file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            sys.exit("A solver ended early. Is --old-python that of release 1.1?")
        outcomes, seconds, self.megabytes = json.loads(answer)
        self.outcomes += bytes.fromhex(outcomes)
        self.seconds += seconds

    def cells(self) -> str:
        unknown = sum(verdict_of(outcome) == "unknown" for outcome in self.outcomes)
        return f"{len(self.outcomes) / self.seconds:12,.1f}{unknown:9,}{self.megabytes:9.0f}"


def start(python: Path | str, solver: str, variant: str) -> subprocess.Popen[str]:
    command = [str(python), "-I", "-c", _PROGRAM, solver, variant]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def race(old_python: Path, variant: str, deals: int) -> list[str]:
    """Print the variant's row, and return the deals that one wins and the other loses."""
    with (
        start(old_python, OLD_SOLVER, variant) as old_process,
        start(sys.executable, NEW_SOLVER, variant) as new_process,
    ):
        old, new = Contender(old_process), Contender(new_process)
        turn = -(-deals // TURNS)
        for first in range(1, deals + 1, turn):
            for contender in (old, new):
                contender.solve(first, min(turn, deals + 1 - first))
    pairs = zip(map(verdict_of, old.outcomes), map(verdict_of, new.outcomes), strict=True)
    changed = [
        f"{variant} deal {deal}: {before} in 1.1, and {now} now"
        for deal, (before, now) in enumerate(pairs, start=1)
        if {before, now} == {"won", "lost"}
    ]
    ratio = old.seconds / new.seconds
    print(f"{variant:23}{deals:9,}{old.cells()}{new.cells()}{ratio:8.2f}×{len(changed):9}")
    sys.stdout.flush()
    return changed


def sample(text: str) -> tuple[str, int]:
    variant, _, deals = text.partition("=")
    return variant, positive(deals) if deals else USUAL_DEALS.get(variant, 20_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--old-python", type=Path, required=True, metavar="PATH", help="one that has release 1.1")
    add("--variants", nargs="+", type=sample, default=USUAL_DEALS.items(), metavar="NAME[=DEALS]")
    options = parser.parse_args()
    if not options.old_python.is_file():
        parser.error(f"{options.old_python} is not a program")

    # A process that compiles the solver would show that as its peak memory.
    start(options.old_python, OLD_SOLVER, "agnes").communicate()
    start(sys.executable, NEW_SOLVER, "agnes").communicate()
    print(f"{describe_machine()}\nDeals from 1, at each release's default budget")
    heading = "".join(f"{f'{name}/s':>12}{'unknown':>9}{'peak MB':>9}" for name in ("1.1", "now"))
    print(f"{'':23}{'deals':>9}{heading}{'ratio':>9}{'changed':>9}", flush=True)
    changed = [deal for each in options.variants for deal in race(options.old_python, *each)]
    if changed:
        sys.exit("\n".join(["These verdicts have changed:", *changed]))


if __name__ == "__main__":
    main()
