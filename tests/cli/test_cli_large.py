"""What large jobs need: estimates, shards that are merged, and studies that are saved."""

from dataclasses import replace
from pathlib import Path

import pytest
from command_line import refusal, winnable

from winnable import Client, InputError, Local
from winnable.library.saving import open_result
from winnable.outcomes import encode
from winnable.results import estimates
from winnable.results.blocks import reader_of
from winnable.results.resultfile import write_result


@pytest.fixture
def short_pilots(monkeypatch):
    monkeypatch.setattr(estimates, "PILOT_CPU_SECONDS", 0.2)


def test_an_estimate_scales_a_pilot_and_writes_nothing(short_pilots):
    command = ("run", "agnes", "--deals", "1e9", "--processes", 4, "--estimate", "--save", "f")
    cost = winnable(*command, "--json").json
    assert (cost["deals"], cost["bytes"], cost["cores"]) == (10**9, 10**9, 4)
    assert cost["seconds"] == pytest.approx(cost["cpu_seconds"] / 4)
    assert cost["cpu_seconds"] * cost["pilot_deals"] / 10**9 >= 0.199
    assert "1.0 GB" in winnable(*command).out
    assert list(Path().iterdir()) == []


def test_an_estimate_foresees_the_size_of_a_job_with_a_goal(short_pilots):
    with Local(1) as local:
        assert 8000 < local.estimate("agnes", precision=0.01).deals < 9700
        assert 1200 < local.estimate("agnes", find=1000).deals < 2400
        decks = [local.solve("agnes", 5).cards] * 20
        own = local.estimate("agnes", decks=decks)
    assert (own.deals, own.pilot_deals, own.bytes) == (20, 20, 20 * 53)


def test_a_servers_estimate_leaves_no_job(service):
    with Client(service.url) as client:
        before = len(list(client.jobs()))
        cost = client.estimate("agnes", 100)
        assert (cost.pilot_deals, cost.cores, cost.cpu_seconds > 0) == (100, 1, True)
        assert len(list(client.jobs())) == before


def shard(first, deals, *flags, variant="agnes"):
    name = f"{variant}-{first}-{deals}.winnable"
    run = ("run", variant, "--first-deal", first, "--deals", deals, "--processes", 1)
    winnable(*run, *flags, "--save", name)
    return name


@pytest.mark.parametrize("flags", [(), ("--player", "casual", "--tries", 5)])
def test_merged_shards_equal_one_run_and_go_on(flags):
    parts = [
        shard(21, 20, *flags),
        shard(1, 20, *flags),
        shard(31, 20, *flags),
        shard(5, 3, *flags),
    ]
    job = winnable("merge", *parts, "--save", "all.winnable", "--json").json
    assert (job["state"], job["first_deal"], job["deals"]) == ("done", 1, 50)
    whole = shard(1, 50, *flags)
    assert winnable("export", "all.winnable").out == winnable("export", whole).out
    assert job["win_rate"] == winnable("job", whole, "--json").json["win_rate"]
    assert winnable("extend", "all.winnable", "--deals", 60, "--json").json["done"] == 60


def test_gaps_conflicts_and_other_questions_are_refused():
    def refused(*parts):
        said = refusal("merge", first, *parts, "--save", "all.winnable")
        assert not Path("all.winnable").exists()
        return said

    first = shard(1, 10)
    assert "neither has deals 11 to 11" in refused(shard(12, 5))
    assert "its game is agnes-sorel" in refused(shard(11, 5, variant="agnes-sorel"))
    assert "max_nodes is 999" in refused(shard(11, 6, "--max-nodes", 999))
    assert "numbering" in refused(shard(11, 7, "--numbering", "pysolfc"))
    with open_result(shard(5, 1)) as won:
        forged = replace(won, outcomes=reader_of(bytes([encode("lost", 9)])))
        Path("lost.winnable").write_bytes(b"".join(write_result(forged)))
    assert "give deal 5 different results" in refused("lost.winnable")
    assert "holds another job" in refusal("merge", first, "--save", shard(12, 5))


def test_a_server_merges_its_jobs(service):
    with Client(service.url) as client:
        one, other, whole = (
            client.run("agnes", n, first_deal=at) for at, n in ((1, 9), (10, 11), (1, 20))
        )
        joined = client.merge([other, one])
        assert (joined.state, joined.uploaded) == ("done", False)
        assert client.manifest(joined).checksum == client.manifest(whole).checksum
        with pytest.raises(InputError, match="gap"):
            client.merge([one, client.run("agnes", 1, first_deal=11)])


def test_a_saved_study_goes_on_from_its_files():
    command = ("study", "agnes", "agnes:spaces=none", "--save", "kept", "--processes", 1, "--json")
    first = winnable(*command, "--deals", 20).json
    names = sorted(path.name for path in Path("kept").iterdir())
    assert names == ["agnes+spaces=none.winnable", "agnes.winnable"]
    assert (
        winnable(*command, "--deals", 20).json["jobs"][0]["cpu_seconds"]
        == first["jobs"][0]["cpu_seconds"]
    )
    grown = winnable(*command, "agnes:max_nodes=50", "--deals", 30).json
    assert [job["id"] for job in grown["jobs"][:2]] == [job["id"] for job in first["jobs"]]
    assert [job["done"] for job in grown["jobs"]] == [30] * 3
    assert grown["comparisons"][0]["deals"] == 30
