"""The jobs of the study, each with its full size and its weight when CPU time is short."""

from dataclasses import dataclass

from winnable.game.numbering import Numbering
from winnable.game.rules import MAX_DRAW, Rules
from winnable.game.variants import VARIANTS, resolve_rules, title

LARGEST, LARGE, USUAL = 10_000_000, 1_000_000, 100_000
SIZES = dict.fromkeys(("agnes", "whitehead", "klondike", "klondike-draw-1"), LARGEST)
SIZES["agnes-sorel"] = LARGE
WEIGHTS = {"agnes": 16, "whitehead": 16, "klondike": 16, "agnes-bernauer": 5, "agnes-sorel": 4}
NAMED_WEIGHT, MIX_WEIGHT = 2, 1


@dataclass(frozen=True)
class Run:
    """One job, over deals from 1. With no `weight`, it gets its full size whatever that costs."""

    game: str
    full_size: int = USUAL
    weight: int | None = None
    verify: bool = False
    numbering: Numbering = "winnable"

    @property
    def rules(self) -> Rules:
        return resolve_rules(self.game)

    @property
    def label(self) -> str:
        numbering = [f"({self.numbering})"] * (self.numbering != "winnable")
        return " ".join([self.game, *numbering, *["(replayed)"] * self.verify])


NAMED = {
    name: Run(name, SIZES.get(name, USUAL), WEIGHTS.get(name, NAMED_WEIGHT)) for name in VARIANTS
}


def _mix(variant: str, changes: str, weight: int | None = None) -> Run:
    """The job for a variant with changes, which is a named variant's if one has those rules."""
    rules = resolve_rules(f"{variant}:{changes}")
    run = Run(title(variant, rules), weight=weight)
    return next((named for named in NAMED.values() if named.rules == rules), run)


# Blake and Gent's two tables of Klondike, by row and then by column.
DRAWS = {
    f"draw={draw}": {
        back: _mix("klondike", f"draw={draw}:{back}", MIX_WEIGHT)
        for back in ("take_back=true", "take_back=false")
    }
    for draw in range(1, MAX_DRAW + 1)
}
PACKING = {
    spaces: {
        pack: _mix("klondike", f"{spaces}:{pack}", MIX_WEIGHT)
        for pack in ("pack=any", "pack=alternate", "pack=suit")
    }
    for spaces in ("spaces=any", "spaces=top-rank", "spaces=none")
}

# The deals of Solvitaire, with which they made their figures.
THEIR_DEALS = [
    Run(name, LARGE, WEIGHTS["klondike"], numbering="solvitaire")
    for name in ("klondike", "klondike-draw-1")
]

# The variants on which Masten's figure differs from ours, with their wins replayed.
REPLAYED = [
    Run("agnes", verify=True),
    Run("agnes-sorel", verify=True),
    Run("agnes-bernauer", 20_000, verify=True),
]

# Other ways to read the rules of the games for which he gives a figure.
WHOLE, DOWN = "split_runs=false", "face_down=true"
READINGS = {
    variant: [NAMED[variant], *(_mix(variant, changes) for changes in readings)]
    for variant, readings in {
        "agnes": [WHOLE, f"{WHOLE}:{DOWN}", "runs=packed"],
        "agnes-sorel": [WHOLE, f"{WHOLE}:{DOWN}", "runs=packed"],
        "agnes-bernauer": [DOWN, "take_back=true", "top_on_base=true"],
        "whitehead": [f"{WHOLE}:{DOWN}"],
    }.items()
}


def _cells(grid: dict[str, dict[str, Run]]) -> list[Run]:
    return [run for row in grid.values() for run in row.values()]


GROUPS = {
    "named": list(NAMED.values()),
    "klondike-tables": [*_cells(DRAWS), *_cells(PACKING)],
    "solvitaire": THEIR_DEALS,
    "masten": [*REPLAYED, *(run for runs in READINGS.values() for run in runs)],
}


def all_runs() -> list[Run]:
    """Every job once: those of a fixed size, and then the weightiest first."""
    runs = dict.fromkeys(run for group in GROUPS.values() for run in group)
    return sorted(runs, key=lambda run: -(run.weight or float("inf")))
