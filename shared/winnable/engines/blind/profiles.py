"""Weights profiles: the games that the expert has learned, and which one serves other rules."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from winnable.engines.blind.judgment import UNITS, make_judge
from winnable.engines.kernel.compiler import Array
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules

WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class Profile:
    """A variant that has weights, and the way to spend a budget that suits it."""

    variant: str
    shares: int
    """The budget is cut into this many, and no turn takes more than one."""
    search_first: int
    """A turn's search gets this much before there are any trials."""
    trial_budget: int
    trial_turns: int
    width: int
    trust: int
    margin: int = 10
    """In points of the chance of winning."""
    is_keen: bool = False

    def load_judge(self) -> Array:
        judges = make_judge()
        with np.load(WEIGHTS / f"{self.variant}.npz") as stored:
            judges["rows"].reshape(-1, UNITS)[stored["facts"]] = stored["rows"]
            judges["outputs"], judges["biases"] = stored["outputs"], stored["biases"]
        return judges


def save_judge(judges: Array, path: Path) -> None:
    """Most facts never come up in any one game, and their rows are left out."""
    rows = judges["rows"].reshape(-1, UNITS)
    facts = np.flatnonzero(rows.any(axis=1)).astype(np.uint16)
    np.savez_compressed(
        path, facts=facts, rows=rows[facts], outputs=judges["outputs"], biases=judges["biases"]
    )


# The named numbers are those of `SETTINGS`, before a large budget makes the trials grow.
PROFILES = (
    Profile(
        "agnes",
        3,
        1000,
        trial_budget=60,
        trial_turns=1,
        width=24,
        trust=20,
        margin=25,
        is_keen=True,
    ),
    Profile("whitehead", 32, 1000, trial_budget=20, trial_turns=2, width=4, trust=10),
    Profile("agnes-bernauer", 8, 1000, trial_budget=40, trial_turns=1, width=8, trust=10),
    Profile("klondike", 36, 300, trial_budget=20, trial_turns=1, width=4, trust=5),
    Profile("klondike-vegas-draw-1", 48, 300, trial_budget=10, trial_turns=2, width=4, trust=10),
)


def _likeness(rules: Rules, other: Rules) -> tuple[bool, ...]:
    """What two games share, the weightiest first."""
    return (
        rules.stock == other.stock,
        (rules.passes == 1) == (other.passes == 1),
        (rules.spaces == "any") == (other.spaces == "any"),
        rules.face_down == other.face_down,
        rules.pack == other.pack,
    )


def profile_for(rules: Rules) -> Profile:
    return max(PROFILES, key=lambda profile: _likeness(rules, resolve_rules(profile.variant)))
