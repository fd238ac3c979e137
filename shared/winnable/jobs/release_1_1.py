"""What release 1.1 understands. It would fail on any other job, or take it for a thoughtful one."""

from winnable.jobs.question import Asking

NUMBERINGS = ("winnable", "pysolfc")
VARIANTS = (
    "agnes",
    "agnes-bergholt",
    "agnes-card-fill",
    "agnes-late-fill",
    "agnes-top-fill",
    "agnes-sorel",
    "agnes-mixed-runs",
    "whitehead",
    "whitehead-aces",
    "agnes-bernauer",
    "agnes-bernauer-closed",
    "pysolfc-whitehead",
    "pysolfc-agnes-sorel",
    "pysolfc-agnes-bernauer",
)


def understands(asking: Asking, numbering: str) -> bool:
    """Whether it reads a job's question and deals aright. It can rerun only its own VARIANTS."""
    rules = asking.rules
    return not asking.is_blind and (rules.draw, rules.passes) == (1, 1) and numbering in NUMBERINGS
