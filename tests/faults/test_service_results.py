"""With nothing going wrong, real workers give what a local run gives."""

from contextlib import closing

import httpx
import pytest

from support.clean import clean_run_of
from support.fleet import Fleet
from support.waiting import wait_until
from winnable import Local
from winnable.engines.agnes.front import AgnesSolver
from winnable.game.cards import deck_names
from winnable.game.numbering import numbered_deck
from winnable.jobs.solves import SolveRequest
from winnable.outcomes import verdict_of
from winnable.stats import pilot_size, sample_size

# Keeps every deal quick.
BUDGET = 2000


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("results"), chunk_seconds=0.02) as fleet:
        worker = fleet.start_worker(wait=False)
        fleet.start_api(api_processes=1)
        fleet.await_worker(worker)
        yield fleet


def deals_solved(service):
    return sum(service.ledger.metrics().deals.values())


def result_of(service, job):
    counts = job.model_dump(include={"state", "deals", "won", "lost", "unknown", "win_rate"})
    return counts, service.outcomes(job), service.ledger.summary(job.id)


def test_one_worker_or_two_give_the_verdicts_of_a_local_run(service):
    request = {"variant": "agnes", "deals": 2000, "first_deal": 500, "max_nodes": BUDGET}
    with Local(processes=1) as local:
        expected = "".join(local.export(local.run(**request)))
    assert expected.count("\n") == 2001

    def run_through_the_api():
        with httpx.Client(base_url=f"{service.url}/api/v1", timeout=60, trust_env=False) as api:
            job = service.wait_for(api.post("/jobs", json=request).json()["id"])
            assert api.get(f"/jobs/{job.id}/deals.csv").text == expected
        return job.id

    def both_share_a_job():
        job_id = run_through_the_api()
        return all(job_id in worker.log for worker in workers)

    run_through_the_api()
    workers = [service.processes[1], service.start_worker()]
    wait_until(both_share_a_job)


def test_an_extended_job_equals_a_fresh_one_and_solved_only_the_new_deals(service):
    before = deals_solved(service)
    job = service.run("agnes-sorel", deals=10_000, max_nodes=BUDGET)
    job = service.wait_for(service.ledger.extend(job.id, 20_000).id)
    assert deals_solved(service) - before == 20_000

    fresh = service.run("agnes-sorel", deals=20_000, max_nodes=BUDGET)
    assert result_of(service, job) == result_of(service, fresh)
    assert job.nodes == fresh.nodes


def test_a_retried_job_equals_a_fresh_one_and_solved_only_the_unknown_deals(service):
    job = service.run(deals=1000, max_nodes=10)
    before, unknown = deals_solved(service), job.unknown
    job = service.wait_for(service.ledger.retry(job.id, BUDGET).id)
    assert deals_solved(service) - before == unknown > job.unknown
    assert result_of(service, job) == result_of(service, service.run(deals=1000, max_nodes=BUDGET))


def test_a_precision_is_turned_into_a_size_by_its_pilot(service):
    job = service.run("agnes-sorel", precision=0.01, max_nodes=BUDGET)
    clean = clean_run_of(job)
    clean.assert_equals(service, job)
    pilot = clean.verdicts[: pilot_size(0.01)]
    assert job.deals == sample_size(*map(pilot.count, ("won", "lost", "unknown")), 0.01)
    assert (job.state, job.pilot) == ("done", False)


def test_own_decks_give_what_their_numbers_give(service):
    numbered = service.run(deals=300, max_nodes=BUDGET)
    decks = (numbered_deck(deal, numbered.rules) for deal in range(1, 301))
    text = "\n".join(" ".join(deck_names(deck)) for deck in decks)
    job = service.run(deal_file=text, max_nodes=100, verify=True)
    job = service.wait_for(service.ledger.retry(job.id, BUDGET).id)
    assert result_of(service, job) == result_of(service, numbered)


def test_pysolfc_numbers_past_64_bits_reach_the_solver_exactly(service):
    variant, first = "pysolfc-whitehead", 10**20 - 99
    job = service.run(variant, deals=100, first_deal=first, numbering="pysolfc", max_nodes=BUDGET)
    decks = (numbered_deck(first + offset, job.rules, "pysolfc") for offset in range(100))
    expected = AgnesSolver(job.rules, BUDGET).solve_decks(b"".join(map(bytes, decks)))
    assert (service.outcomes(job), job.nodes) == (expected.outcomes, expected.nodes)


def test_solutions_come_in_order_and_agree_with_the_job(service):
    job = service.run(deals=120, max_nodes=BUDGET)
    with closing(service.ledger.solutions(job, range(1, 121))) as stream:
        deals, solutions = zip(*stream, strict=True)
    assert deals == tuple(range(1, 121))
    assert [each.verdict for each in solutions] == list(map(verdict_of, service.outcomes(job)))
    won = next(deal for deal, each in enumerate(solutions, 1) if each.verdict == "won")
    expected = AgnesSolver(job.rules, BUDGET).solve(numbered_deck(won, job.rules))
    assert (solutions[won - 1].nodes, solutions[won - 1].moves) == (expected.nodes, expected.moves)


def test_a_solve_and_a_small_job_do_not_wait_for_a_long_chunk(fleet):
    worker = fleet.start_worker(chunk_seconds=600)
    huge = fleet.submit(deals=10**9, max_nodes=10 * BUDGET)

    def long_chunk():
        """One of a job that is no longer new, with some seconds of work in it."""
        leases = [] if fleet.keys("urgent") else fleet.leases(worker)
        return [each for each in leases if each["stop"] - each["start"] > 2000]

    def ends_early(chunk):
        wait_until(lambda: chunk not in fleet.leases())
        return fleet.ledger.get(huge.id).done < chunk["stop"]

    (chunk,) = wait_until(long_chunk)
    solve = fleet.ledger.submit_solve(SolveRequest(variant="agnes", deal=1))
    assert ends_early(chunk)
    wait_until(lambda: fleet.ledger.get_solve(solve.id).finished)
    expected = AgnesSolver(solve.rules).solve(numbered_deck(1, solve.rules))
    solve = fleet.ledger.get_solve(solve.id)
    assert (solve.verdict, solve.moves) == (expected.verdict, list(map(str, expected.moves)))

    (chunk,) = wait_until(long_chunk)
    small = fleet.submit(deals=10, max_nodes=BUDGET)
    assert ends_early(chunk)
    assert fleet.wait_for(small.id).state == "done"
