"""Runs Ray Griner's quagnes-cpp on our numbered deals, and reads its verdicts and CPU time."""

import csv
import resource
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from winnable.game.dealfiles import write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.variants import VARIANTS
from winnable.outcomes import Verdict

# The variants that it plays, and its word for how each fills a space.
SPACES = {"agnes": "any run", "agnes-top-fill": "high run", "agnes-sorel": "none"}
MAX_STATES = 5_000_000
DECKS_IN_A_FOLDER = 1000
RETURN_CODES: dict[str, Verdict] = {"1": "won", "2": "lost", "3": "unknown"}


class PeerError(Exception):
    """The peer did not give a verdict for every deal."""


@dataclass(frozen=True)
class PeerRun:
    verdicts: list[Verdict]
    seconds: float

    @property
    def speed(self) -> float:
        return len(self.verdicts) / self.seconds


def run_peer(program: Path, variant: str, deals: int) -> PeerRun:
    """Its verdicts on deals 1 to `deals`. Its start-up, a few milliseconds, is in the time."""
    command = [str(program), "-n", str(deals), "-e", SPACES[variant], "-u", "-f"]
    command += ["-m", str(MAX_STATES)]
    with tempfile.TemporaryDirectory() as folder:
        _write_decks(Path(folder), variant, deals)
        before = _children_seconds()
        ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        seconds = _children_seconds() - before
    codes = {row.get("rep_id"): row.get("rc") for row in csv.DictReader(ended.stdout.splitlines())}
    in_order = [codes.get(str(deal)) for deal in range(1, deals + 1)]
    verdicts = [RETURN_CODES[code] for code in in_order if code in RETURN_CODES]
    if ended.returncode or len(verdicts) != deals:
        raise PeerError(
            f"{program} ended with status {ended.returncode}, and gave {len(verdicts):,} verdicts"
            f" for {deals:,} {variant} deals. {ended.stderr[-500:]}"
        )
    return PeerRun(verdicts, seconds)


def _write_decks(folder: Path, variant: str, deals: int) -> None:
    rules = VARIANTS[variant].rules
    for deal in range(1, deals + 1):
        path = folder / "decks" / f"o{(deal - 1) // DECKS_IN_A_FOLDER}" / f"deck{deal}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(write_deal(numbered_deck(deal, rules), rules, "quagnes"))


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
