"""The known verdicts of the games beyond the Klondike family, and FreeCell's lost deals."""

import pytest

import known
import winnable
from winnable.engines.choice import solver_for
from winnable.game.variants import resolve_rules
from winnable.jobs.question import Question
from winnable.limits import DEFAULT_MAX_NODES
from winnable.outcomes import verdict_of

SETS = known.load("more-verdicts")
VERDICTS = {"W": "won", "L": "lost", "?": "unknown"}
LOST_AT_FREECELL = [11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948]

every_set = pytest.mark.parametrize("answers", SETS, ids=[each["variant"] for each in SETS])


def check(answers, count, max_nodes):
    """Returns the share of the known verdicts that the solver settled too."""
    expected = [VERDICTS[letter] for letter in "".join(answers["verdicts"])[:count]]
    rules, first = resolve_rules(answers["variant"], answers["rules"]), answers["first_deal"]
    solver = solver_for(Question(rules=rules, max_nodes=max_nodes))
    found = map(verdict_of, solver.solve_range(first, len(expected), verify=True).outcomes)
    pairs = dict(enumerate(zip(expected, found, strict=True), first))
    settled = {deal: pair for deal, pair in pairs.items() if "unknown" not in pair}
    assert {deal: pair for deal, pair in settled.items() if len(set(pair)) > 1} == {}
    return len(settled) / (len(expected) - expected.count("unknown"))


@every_set
def test_the_first_known_verdicts_hold(answers):
    assert check(answers, count=20, max_nodes=20_000) >= 0.25


@pytest.mark.long
@every_set
def test_all_known_verdicts_hold_and_every_win_replays(answers):
    assert check(answers, count=None, max_nodes=DEFAULT_MAX_NODES) >= 0.95


def test_freecell_11982_is_lost_between_two_won_deals():
    solver = solver_for(Question(rules=resolve_rules("freecell"), max_nodes=1_000_000))
    outcomes = solver.solve_range(11981, 3, "kpat", verify=True).outcomes
    assert list(map(verdict_of, outcomes)) == ["won", "lost", "won"]


@pytest.mark.long
def test_eight_of_freecells_first_million_deals_are_lost():
    with winnable.Local() as local:
        job = local.run("freecell", 1_000_000, numbering="kpat")
        lost = [each.deal for each in local.deals(job, verdicts=["lost"])]
    assert (lost, job.unknown) == (LOST_AT_FREECELL, 0)
