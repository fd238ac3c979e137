"""Exports, comparisons and manifests over HTTP."""

import csv
import hashlib
import json
import re
from contextlib import ExitStack
from pathlib import Path

import httpx
import numpy as np
import pytest
from api_calls import Api, accepted, deal_file, id_of, refused

from support.clerk import Clerk, made_up_outcomes
from support.fleet import Fleet
from support.waiting import wait_until
from winnable.ledger.assignments import Finished
from winnable.outcomes import encode, verdict_of
from winnable_api.context import LONG_READS

MANY = 10**7
WON, LOST = encode("won", 100), encode("lost", 100)


def rows_of(response):
    assert response.status_code == 200, response.text
    return list(csv.DictReader(response.text.splitlines()))


def test_both_exports_give_every_deal_in_order(api, clerk):
    path = api.submit(deals=40_000, first_deal=11, max_nodes=4000)
    clerk.drain()
    response = api.get(f"{path}/deals.csv")
    assert response.text.startswith("deal,verdict,")
    assert response.headers["Content-Type"] == "text/csv; charset=utf-8"
    expected = list(enumerate(map(verdict_of, made_up_outcomes(40_000, 4000)), 11))
    assert [(int(row["deal"]), row["verdict"]) for row in rows_of(response)] == expected
    rows = map(json.loads, api.get(f"{path}/deals.jsonl").text.splitlines())
    assert [(row["deal"], row["verdict"]) for row in rows] == expected


def test_filters_combine(api, clerk):
    path = api.submit(deals=1000, max_nodes=4000)
    clerk.drain()
    wanted = [
        row
        for row in rows_of(api.get(f"{path}/deals.csv"))
        if row["verdict"] != "won" and int(row["max_nodes"]) >= 2000
    ]
    query = "verdict=lost&verdict=unknown&min_nodes=2000&limit=40"
    assert rows_of(api.get(f"{path}/deals.csv?{query}")) == wanted[:40] != wanted


def test_a_running_job_exports_its_finished_deals_and_has_no_manifest(api, clerk):
    path = api.submit(deals=10**9)
    assert rows_of(api.get(f"{path}/deals.csv")) == []
    _, second = clerk.take(), clerk.take()
    clerk.hand_in(second)
    deals = [int(row["deal"]) for row in rows_of(api.get(f"{path}/deals.csv"))]
    assert deals == list(range(second.start + 1, second.stop + 1))
    refused(api.get(f"{path}/manifest"), 409, "running")


def test_solutions_without_workers_are_refused_at_once(api, clerk):
    path = api.submit(deals=10)
    clerk.drain()
    refused(api.get(f"{path}/deals.csv?solutions=true"), 503, "winnable worker")


def test_the_checksum_can_be_computed_from_the_csv(api, clerk):
    path = api.submit(deals=3000, max_nodes=4000)
    clerk.drain()
    letters = {"won": "W", "lost": "L", "unknown": "?"}
    text = "".join(letters[row["verdict"]] for row in rows_of(api.get(f"{path}/deals.csv")))
    manifest = api.read(f"{path}/manifest")
    assert manifest["checksum"] == f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
    assert [manifest[verdict] for verdict in letters] == list(map(text.count, "WL?"))


def test_a_comparison_agrees_with_the_two_exports(api, clerk):
    paths = api.submit(deals=900, max_nodes=4500), api.submit(deals=900, first_deal=101)
    clerk.drain()
    first, second = (
        {int(row["deal"]): row["verdict"] for row in rows_of(api.get(f"{path}/deals.csv"))}
        for path in paths
    )
    pairs = {deal: (first[deal], second[deal]) for deal in range(101, 901)}
    route = f"{paths[0]}/compare/{id_of(paths[1])}"
    result = api.read(route, flips=5)
    for name, pair in {
        "both_won": ("won", "won"),
        "only_first": ("won", "lost"),
        "only_second": ("lost", "won"),
        "both_lost": ("lost", "lost"),
    }.items():
        deals = [deal for deal in pairs if pairs[deal] == pair]
        assert result[name] == len(deals) > 5
        assert result["flips"].get(name, deals[:5]) == deals[:5]
    assert result["undecided"] == sum("unknown" in pair for pair in pairs.values()) > 0
    flips = rows_of(api.get(f"{route}/flips.csv"))
    assert {int(row["deal"]): (row["first"], row["second"]) for row in flips} == {
        deal: pair for deal, pair in pairs.items() if set(pair) == {"won", "lost"}
    }


@pytest.mark.parametrize("tail", ["", "/flips.csv"])
def test_jobs_over_other_decks_are_not_compared(api, tail):
    first = api.submit(deals=2)
    apart, own = api.submit(deals=2, first_deal=3), api.submit(deal_file=deal_file(8, 9))
    refused(api.get(f"{first}/compare/{id_of(apart)}{tail}"), 409, "share no deals")
    refused(api.get(f"{first}/compare/{id_of(own)}{tail}"), 409, "same decks")


@pytest.mark.parametrize("name", ["<script>alert(1)</script>", "=1+1", '"} 1; ../é ♠'])
def test_a_name_stays_text_and_reaches_no_sheet_header_or_label(api, clerk, name):
    path = api.submit(deals=10, name=name)
    assert name not in api.root("/metrics").text
    clerk.drain()
    for route in (path, f"{path}/manifest"):
        response = api.get(route)
        assert accepted(response, 200)["name"] == name
        assert response.headers["X-Content-Type-Options"] == "nosniff"
    for kind in ("csv", "jsonl"):
        response = api.get(f"{path}/deals.{kind}")
        assert name not in response.text
        disposition = f"attachment; filename=agnes-{id_of(path)}.{kind}"
        assert response.headers["Content-Disposition"] == disposition


class LargeJobs(Fleet):
    """One API process over jobs whose deals are won but for every so many."""

    def add(self, deals, lost_every):
        path = self.api.submit(deals=deals)
        clerk = Clerk(self.settings)
        while chunk := clerk.take():
            lost = np.arange(chunk.start, chunk.stop) % lost_every == 0
            outcomes = np.where(lost, LOST, WON).astype(np.uint8).tobytes()
            clerk.commit(chunk, Finished(outcomes), seconds=1e-4, cpu_seconds=1e-4)
        return path

    def study(self, first, second):
        """Takes every study of the jobs. Gives the comparison and the lines of the downloads."""
        route = f"{first}/compare/{id_of(second)}"
        comparison = self.api.read(route)
        self.api.read(f"{first}/manifest")
        lines = []
        for download in (f"{first}/deals.csv", f"{route}/flips.csv"):
            with self.api.stream("GET", download) as response:
                lines.append(sum(piece.count(b"\n") for piece in response.iter_raw()))
        return comparison, lines


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    with LargeJobs(tmp_path_factory.mktemp("large")) as fleet:
        # With an arena for each thread, the peak would depend on which thread took a request.
        fleet.server = fleet.start_api(api_processes=1, MALLOC_ARENA_MAX=1)
        with Api(fleet.url) as fleet.api:
            fleet.job = fleet.add(MANY, lost_every=2)
            yield fleet


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads memory from /proc")
def test_ten_million_deals_take_no_more_memory_than_one_million(large):
    def peak_bytes():
        (pid,) = large.server.children()
        return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])

    large.study(large.add(MANY // 10, lost_every=2), large.add(MANY // 10, lost_every=10))
    before = peak_bytes()
    comparison, lines = large.study(large.job, large.add(MANY, lost_every=10))
    assert (comparison["both_lost"], comparison["only_second"]) == (MANY // 10, MANY * 4 // 10)
    assert lines == [1 + MANY, 1 + MANY * 4 // 10]
    # Merely holding one job's outcomes would take a byte a deal.
    assert peak_bytes() - before < MANY / 2


def test_downloads_leave_room_for_other_requests_and_give_their_places_back(large):
    api, manifest = large.api, f"{large.add(10, lost_every=2)}/manifest"
    with ExitStack() as downloads:
        for _ in range(LONG_READS):
            response = downloads.enter_context(api.stream("GET", f"{large.job}/deals.jsonl"))
            assert response.status_code == 200
        refused(api.get(manifest), 429, "Try again")
        assert api.read(large.job)["done"] == MANY
    wait_until(lambda: api.get(manifest).status_code == 200)


def test_a_download_that_is_cut_short_cannot_pass_for_the_whole(large):
    path = large.add(MANY // 2, lost_every=2)
    with large.api.stream("GET", f"{path}/deals.csv") as response:
        large.api.delete(path)
        with pytest.raises(httpx.TransportError):
            response.read()
    assert "Download broken off" in large.server.log
    assert "Traceback" not in large.server.log
