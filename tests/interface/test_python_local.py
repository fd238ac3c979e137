"""The Python interface on this machine."""

import os
import re
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

import known
import winnable
from winnable.game.variants import resolve_rules
from winnable.jobs.question import Question
from winnable.library.local.pool import Pool

AGNES = "".join(known.load("verdicts")[0]["verdicts"])
MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


def test_every_public_name_exists_and_is_in_the_manual():
    manual = MANUAL.read_text("utf-8")
    for name in winnable.__all__:
        assert getattr(winnable, name)
        assert re.search(rf"`(winnable\.)?{name}\b", manual), name
    assert not hasattr(winnable, "Ledger")


def test_importing_the_package_loads_no_solver():
    script = "import sys, winnable; winnable.Client; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_progress_only_grows_and_ends_with_the_result():
    seen = []
    job = winnable.run("agnes", 300, progress=seen.append)
    assert [each.done for each in seen] == sorted(each.done for each in seen)
    assert seen[-1] == job


def test_a_child_process_gives_the_verdicts_of_this_one():
    winnable.solve("agnes", 1)
    with Pool(Question(rules=resolve_rules("agnes")), 2) as pool:
        by_process = {}
        for solved in pool.map(solve_slowly for _ in range(100_000)):
            pid, outcomes = solved.value
            by_process[pid] = outcomes
            if len(by_process) == 2:
                break
    assert len(by_process) == 2
    assert len(set(by_process.values())) == 1


def test_a_solver_process_that_dies_is_reported():
    winnable.solve("agnes", 1)
    tasks = (partial(die_unless_in, os.getpid()) for _ in range(100_000))
    with (
        Pool(Question(rules=resolve_rules("agnes")), 2) as pool,
        pytest.raises(winnable.WinnableError, match="ended unexpectedly"),
    ):
        list(pool.map(tasks))


def test_an_exception_in_progress_ends_the_run():
    def interrupt(job):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        winnable.run("agnes", 10**9, progress=interrupt)


def test_rules_may_be_a_mapping_or_a_variants():
    sorel = winnable.variants()["agnes-sorel"].rules
    assert winnable.solve("agnes", 5, rules=sorel).rules == sorel
    assert winnable.solve("agnes", 5, rules={"spaces": "none"}).rules == sorel


def test_a_deal_may_be_cards_text_or_a_file(tmp_path):
    solved = winnable.solve("agnes", 5)
    (tmp_path / "deal").write_text(" ".join(solved.cards))
    for given in ({"cards": solved.cards}, {"cards": " ".join(solved.cards)}):
        assert winnable.solve("agnes", **given).moves == solved.moves
    assert winnable.solve("agnes", file=tmp_path / "deal").moves == solved.moves


def test_a_local_keeps_its_jobs_until_it_is_closed():
    with winnable.Local() as local:
        job = local.run("agnes", 100)
        assert "".join(deal.verdict[0].upper() for deal in local.deals(job.id)) == AGNES[:100]
        manifest = local.manifest(job)
        assert local.rerun(manifest).checksum == manifest.checksum
    with pytest.raises(winnable.NotFoundError):
        local.manifest(job)


def test_decks_may_be_a_list_or_a_dict_with_their_names():
    lost, won = (winnable.solve("agnes", deal).cards for deal in (1, 5))
    named = {"KS": lost, 'a, "b"': " ".join(won), 7: ",".join(won).lower(), "# deal 1": lost}
    with winnable.Local(1) as local:
        listed = list(local.deals(local.run("agnes", decks=[won, " ".join(lost)]), cards=True))
        assert [(each.verdict, list(each.cards), each.name) for each in listed] == [
            ("won", won, None),
            ("lost", lost, None),
        ]
        job = local.run("agnes", decks=named)
        assert [each.name for each in local.deals(job)] == list(map(str, named))
        assert (job.won, job.skipped) == (2, [])
        manifest = local.manifest(job)
        assert local.rerun(manifest, named.values()).checksum == manifest.checksum


def test_a_job_is_saved_loaded_extended_and_retried(tmp_path):
    path = tmp_path / "agnes.winnable"
    quick = winnable.run("agnes", 30, max_nodes=200, save=path)
    with winnable.Local(1) as local:
        assert local.load(path) == quick
        job = local.retry(local.extend(quick, 60), 10**7)
        assert "".join(deal.verdict[0].upper() for deal in local.deals(job)) == AGNES[:60]
        with pytest.raises(winnable.InputError, match="another job"):
            local.save(local.run("whitehead", 1), path)
        local.save(job, path)
        assert local.manifest(local.load(path)).checksum == local.manifest(job).checksum


def test_an_exception_in_progress_leaves_the_result_so_far_in_its_file(tmp_path):
    seen = []

    def interrupt(job):
        seen.append(job.unbroken)
        if job.unbroken > 40:
            raise KeyboardInterrupt

    with winnable.Local(1) as local:
        with pytest.raises(KeyboardInterrupt):
            local.run("agnes", 10**9, progress=interrupt, save=tmp_path / "saved")
        assert local.load(tmp_path / "saved").done == seen[-1]


def test_results_print_in_one_short_line():
    with winnable.Local(1) as local:
        job, other = local.run("agnes", 50), local.run("agnes:spaces=none", 50)
        deal = next(local.deals(job, verdicts=["won"], solutions=True, cards=True))
        for result in (other, deal, local.compare(job, other), local.manifest(job)):
            assert str(result) == repr(result)
            assert len(repr(result)) < 140
    assert "agnes:spaces=none, thoughtful player" in repr(other)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "exactly one of deals, precision and decks"),
        ({"deals": 5, "max_node": 9}, "Did you mean 'max_nodes'"),
        ({"decks": []}, "decks is empty"),
        ({"decks": 5}, "a list of decks"),
        ({"decks": [["AS", "KS"]]}, "Deck 1: a deal has 52 cards"),
        ({"decks": [None]}, "Deck 1: a deck is 52 cards"),
        ({"decks": [range(52)]}, "Deck 1: '0' is not a card"),
        ({"find": 5, "difficulty": 30}, "difficulty is not valid: give the least"),
        ({"deals": "5"}, "deals should be a valid integer"),
        ({"deals": 5, "rules": {"spaces": "kings"}}, "spaces cannot be 'kings'"),
        ({"deals": 5, "processes": 2, "server": "127.0.0.1:1"}, "local runs"),
    ],
)
def test_bad_arguments_raise_input_error(arguments, message):
    with pytest.raises(winnable.InputError, match=message):
        winnable.run("agnes", **arguments)


def solve_slowly(solver, control):
    time.sleep(0.01)
    return os.getpid(), solver.solve_range(1, 5, control=control).outcomes


def die_unless_in(pid, solver, control):
    if os.getpid() != pid:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(0.01)


def test_twelve_given_options_leave_draw_and_passes_as_the_variant_has_them():
    rules = winnable.variants()["klondike"].rules.model_dump(exclude={"draw", "passes"})
    assert winnable.run("klondike", 100, rules=rules, processes=1).won == 88
