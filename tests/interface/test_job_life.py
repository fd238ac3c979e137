"""One suite for extending, resuming and retrying, run against both `Local` and `Client`."""

import hashlib
from dataclasses import replace
from pathlib import Path

import pytest

import winnable
from winnable.engines.agnes import ENGINE
from winnable.library.saving import open_result
from winnable.outcomes import encode
from winnable.results.resultfile import write_result

STORED = Path(__file__).parents[1] / "data" / "results"
DOUBTFUL, UNSETTLED = STORED / "1.5-doubtful.winnable", STORED / "1.5-unknown.winnable"
AFFECTED = "agnes:spaces=top-rank:space_takes=card"


def ended(runner, job):
    return runner.wait(job) if runner.url else job


def verdicts(runner, job):
    return [each.verdict for each in runner.deals(job)]


@pytest.fixture
def changed(runner, tmp_path):
    """Loads a runner's job again, with other fields."""

    def load(job, **fields):
        first, second = (tmp_path / f"{job.id}-{each}" for each in "ab")
        runner.save(job, first)
        with open_result(first) as data:
            job = data.job.model_copy(update=fields)
            second.write_bytes(b"".join(write_result(replace(data, job=job))))
        return runner.load(second)

    return load


def test_an_extended_job_equals_a_fresh_one(runner):
    grown = ended(runner, runner.extend(runner.run("agnes", 20), 50))
    assert (grown.state, grown.deals) == ("done", 50)
    assert verdicts(runner, grown) == verdicts(runner, runner.run("agnes", 50))


def test_resuming_a_job_that_is_done_changes_nothing(runner):
    job = runner.run("agnes", 20)
    assert runner.extend(job, 20) == job


def test_a_job_never_shrinks_nor_outgrows_its_file(runner):
    with pytest.raises(winnable.InputError, match="has 20 deals already"):
        runner.extend(runner.run("agnes", 20), 19)
    own = runner.run("agnes", decks=[runner.solve("agnes", 1).cards])
    with pytest.raises(winnable.ConflictError, match="only 1 decks"):
        runner.extend(own, 2)


def test_a_retried_job_equals_a_fresh_one_with_that_budget(runner):
    quick = runner.run("whitehead", 60, max_nodes=300)
    retried = ended(runner, runner.retry(quick, 3000))
    assert (retried.state, retried.max_nodes, retried.retrying) == ("done", 3000, 0)
    assert retried.unknown < quick.unknown
    fresh = runner.run("whitehead", 60, max_nodes=3000)
    assert verdicts(runner, retried) == verdicts(runner, fresh)


@pytest.mark.parametrize("budget", [299, 300])
def test_a_retry_needs_a_larger_budget(runner, budget):
    with pytest.raises(winnable.InputError, match="budget is 300 nodes"):
        runner.retry(runner.run("whitehead", 20, max_nodes=300), budget)


def test_a_retry_that_had_nothing_to_do_does_not_bar_a_more_modest_one(runner):
    job = runner.run("agnes-sorel", 3, max_nodes=10**5)
    assert job.unknown == 0
    job = runner.retry(runner.retry(job, 10**7), 10**6)
    assert (job.state, job.max_nodes) == ("done", 10**6)


def test_an_older_engines_job_is_retried_at_the_same_budget(runner):
    job = runner.load(UNSETTLED)
    assert (job.solver_versions, job.unknown > 0) == (["6"], True)
    job = ended(runner, runner.retry(job, job.max_nodes))
    assert (job.state, job.solver_versions) == ("done", ["6", ENGINE.version])
    with pytest.raises(winnable.InputError, match="larger"):
        runner.retry(job, job.max_nodes)


def test_a_stopped_job_solves_no_new_deal_in_a_retry_and_the_rest_when_resumed(runner, changed):
    stopped = changed(runner.run("whitehead", 30, max_nodes=300), deals=60)
    retried = ended(runner, runner.retry(stopped, 3000))
    assert (retried.state, retried.done) == ("cancelled", 30)
    assert retried.unknown < stopped.unknown
    resumed = ended(runner, runner.extend(retried, 60))
    fresh = runner.run("whitehead", 60, max_nodes=3000)
    assert verdicts(runner, resumed) == verdicts(runner, fresh)


@pytest.mark.parametrize("way", ["retry", "extend"])
def test_a_retry_that_was_broken_off_is_resumed(runner, changed, way):
    quick = runner.run("whitehead", 60, max_nodes=300)
    job = changed(quick, max_nodes=3000, retrying=quick.unknown, previous_max_nodes=300)
    assert job.state == "cancelled"
    job = ended(runner, runner.retry(job, 3000) if way == "retry" else runner.extend(job, 60))
    assert (job.state, job.retrying, job.previous_max_nodes) == ("done", 0, None)
    fresh = runner.run("whitehead", 60, max_nodes=3000)
    assert verdicts(runner, job) == verdicts(runner, fresh)


def test_a_job_that_has_yet_to_fix_its_size_cannot_grow(runner, changed):
    job = changed(runner.run("agnes", 10), precision=0.1, pilot=True)
    with pytest.raises(winnable.ConflictError, match="yet to fix its size"):
        runner.extend(job, 11)


def test_a_job_of_an_unknown_engine_cannot_go_on(runner, changed):
    job = changed(runner.run("agnes", 5), solver_version="99", solver_versions=["99"])
    for change in (lambda: runner.extend(job, 6), lambda: runner.retry(job, 10**8)):
        with pytest.raises(winnable.ConflictError, match="solver version 99"):
            change()


def test_a_blind_job_is_not_retried(runner, changed):
    job = changed(runner.run("agnes", 5), player="casual")
    with pytest.raises(winnable.ConflictError, match="nothing to retry"):
        runner.retry(job, 10**8)


def with_a_wrong_loss(folder):
    """The stored job of the affected mix, with its first win called lost."""
    with open_result(DOUBTFUL) as data:
        outcomes = b"".join(data.outcomes(0, data.job.done))
    stored, at = DOUBTFUL.read_bytes(), [byte & 3 for byte in outcomes].index(1)
    wrong = outcomes[:at] + bytes([encode("lost", 9)]) + outcomes[at + 1 :]
    body = stored[: stored.rindex(outcomes)] + wrong
    path = folder / "wrong.winnable"
    path.write_bytes(body + f"\nsha256:{hashlib.sha256(body).hexdigest()}\n".encode())
    return path


@pytest.mark.parametrize("way", ["resume", "extend", "retry", "run"])
def test_losses_in_doubt_are_solved_again_when_the_job_goes_on(runner, tmp_path, way):
    path = with_a_wrong_loss(tmp_path)
    job = runner.load(path)
    assert (job.state, job.done, job.losses_in_doubt) == ("done", 200, True)
    assert runner.manifest(job).losses_in_doubt
    go_on = {
        "resume": lambda: runner.extend(job, 200),
        "extend": lambda: runner.extend(job, 210),
        "retry": lambda: runner.retry(job, job.max_nodes),
        "run": lambda: runner.run(AFFECTED, 200, save=path),
    }
    mended = ended(runner, go_on[way]())
    assert (mended.state, mended.losses_in_doubt, mended.retrying) == ("done", False, 0)
    fresh = runner.run(AFFECTED, mended.deals)
    assert verdicts(runner, mended) == verdicts(runner, fresh)
    assert (mended.won, mended.lost, mended.win_rate) == (fresh.won, fresh.lost, fresh.win_rate)
    assert verdicts(runner, mended)[:200].count("won") == job.won + 1
    runner.save(mended, tmp_path / "mended")
    assert not runner.load(tmp_path / "mended").losses_in_doubt


def test_doubt_outlasts_saving_and_a_pass_that_was_broken_off(runner, changed):
    job = runner.load(DOUBTFUL)
    versions = {"solver_version": ENGINE.version, "solver_versions": ["6", ENGINE.version]}
    job = changed(job, retrying=job.lost, **versions)
    assert (job.state, job.losses_in_doubt, job.retrying) == ("cancelled", True, job.lost)
    job = ended(runner, runner.extend(job, job.deals))
    assert (job.state, job.losses_in_doubt) == ("done", False)


def test_other_mixes_of_that_version_are_not_in_doubt(runner):
    job = runner.load(UNSETTLED)
    assert (job.lost > 0, job.losses_in_doubt) == (True, False)
