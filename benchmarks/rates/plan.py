"""The jobs of the study, each with its full size and its weight when time is short."""

from dataclasses import dataclass

from winnable.game.rules import Rules
from winnable.game.variants import VARIANTS, resolve_rules

LARGE, USUAL = 1_000_000, 100_000
SIZES = {"agnes": LARGE, "whitehead": LARGE, "agnes-sorel": LARGE, "klondike": 500_000}
WEIGHTS = {"agnes": 16, "whitehead": 16, "klondike": 16, "agnes-bernauer": 5, "agnes-sorel": 4}
NAMED_WEIGHT, READING_WEIGHT = 2, 1

# The variants on which Masten's figure differs from ours, and the deals whose wins are replayed.
REPLAYED_DEALS = {"agnes": 100_000, "agnes-sorel": 100_000, "agnes-bernauer": 20_000}

BOOK = "columns=7,6,5,4,3,2,1"
WHOLE, MIXED = "split_runs=false", "runs=packed"
WRAP, BACK = "top_on_base=true", "take_back=true"

# Other ways to read each disputed variant's rules.
READINGS: dict[str, list[tuple[str, ...]]] = {
    "agnes": [
        *[(WHOLE,), (MIXED,), (WRAP,), (BACK,), (BOOK,)],
        *[("space_takes=card",), ("late_spaces=true",), (WHOLE, BOOK), (WHOLE, MIXED)],
    ],
    "agnes-sorel": [
        *[(WHOLE,), (MIXED,), (WRAP,), (BACK,), (BOOK,)],
        *[(MIXED, WHOLE), (MIXED, BOOK), (MIXED, WRAP)],
    ],
    "agnes-bernauer": [
        *[(WHOLE,), ("runs=suit",), (WRAP,), (BACK,), (BOOK,)],
        *[("face_down=true",), (WRAP, BACK)],
    ],
}


@dataclass(frozen=True)
class Run:
    """One job, over deals from 1. `changes` are options as a command line writes them."""

    variant: str
    full_size: int
    weight: int
    changes: tuple[str, ...] = ()
    verify: bool = False

    @property
    def overrides(self) -> dict[str, str]:
        return dict(change.split("=") for change in self.changes)

    @property
    def rules(self) -> Rules:
        return resolve_rules(self.variant, self.overrides)

    @property
    def label(self) -> str:
        return " ".join([self.variant, *self.changes, *["(replayed)"] * self.verify])


NAMED = {
    name: Run(name, SIZES.get(name, USUAL), WEIGHTS.get(name, NAMED_WEIGHT)) for name in VARIANTS
}
REPLAYED = {
    name: Run(name, deals, NAMED_WEIGHT, verify=True) for name, deals in REPLAYED_DEALS.items()
}


def reading(variant: str, changes: tuple[str, ...]) -> Run:
    """The job for a reading of the rules, which is a named variant's if one has those rules."""
    run = Run(variant, USUAL, READING_WEIGHT, changes)
    return next((named for named in NAMED.values() if named.rules == run.rules), run)


def all_runs() -> list[Run]:
    """Every job once, the weightiest first, so that a run that is cut off has those."""
    readings = [reading(name, changes) for name, ways in READINGS.items() for changes in ways]
    runs = dict.fromkeys([*NAMED.values(), *REPLAYED.values(), *readings])
    return sorted(runs, key=lambda run: -run.weight)
