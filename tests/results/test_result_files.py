"""Result files: what they keep, and that a damaged or impossible one is refused."""

import hashlib
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from study_jobs import data_of, graded, random_letters

from winnable.errors import InputError
from winnable.game.numbering import numbered_deck
from winnable.game.rules import Rules
from winnable.results.blocks import BLOCK_DEALS, reader_of
from winnable.results.manifest import make_manifest
from winnable.results.resultfile import read_result, write_result

STORED = Path(__file__).parents[1] / "data" / "results"
DECKS = bytes(numbered_deck(1, Rules()) + numbered_deck(2, Rules()))


def written(data):
    return b"".join(write_result(data))


def read(file):
    return read_result(io.BytesIO(file))


def own_decks(decks=DECKS, **fields):
    digest = hashlib.sha256(decks).hexdigest()
    return data_of("WL", **{"decks": decks, "names": ["Åsa", ""], "decks_sha256": digest} | fields)


@pytest.mark.parametrize(
    "data",
    [
        data_of(random_letters(1, 2 * BLOCK_DEALS + 5), name="big"),
        data_of(
            "W?", first_deal=10**19, numbering="pysolfc", crashed=1, crashed_deals=[10**19 + 1]
        ),
        data_of("W?", state="cancelled", retrying=1, previous_max_nodes=5),
        graded([0, 10, 3], find=2, difficulty=(0.1, 1), peek=True, solver_versions=["0", "1"]),
        replace(own_decks(), hardest=(1, 10)),
    ],
)
def test_a_job_comes_back_whole(data):
    back, count = read(written(data)), data.job.done
    assert back.job == data.job
    assert (back.decks, list(back.names)) == (data.decks, list(data.names))
    assert back.hardest == data.hardest
    for found, expected in zip(back.blocks(count), data.blocks(count), strict=True):
        assert [part.tobytes() for part in found] == [part.tobytes() for part in expected]


def test_a_running_job_is_kept_up_to_its_first_gap():
    job = read(written(data_of("WL?-WW?", crashed=1, crashed_deals=[7]))).job
    assert (job.state, job.deals, job.done, job.won, job.crashed) == ("cancelled", 7, 3, 1, 0)


def test_every_cut_every_changed_byte_and_any_addition_is_refused():
    file = written(own_decks())
    cut = (file[:size] for size in range(len(file)))
    changed = (file[:at] + bytes([byte ^ 4]) + file[at + 1 :] for at, byte in enumerate(file))
    for damaged in (*cut, *changed, file + b"\n", file * 2, file.replace(b"\n", b"\r\n")):
        with pytest.raises(InputError, match=r"damaged|empty|Upgrade"):
            read(damaged)


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(InputError, match=r"format 3.*Upgrade winnable"):
        read(written(data_of("W")).replace(b"result 2", b"result 3"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (data_of("W-", unbroken=2), "verdicts"),
        (data_of("WL", deals=1), "size"),
        (data_of("WL", deals=10**11), "deals"),
        (data_of("WL", pilot=True), "pilot"),
        (data_of("WL", first_deal=0), "deal numbers"),
        (data_of("WL", nodes=-1), "costs"),
        (data_of("WL", solver_version="a b"), "origin"),
        (data_of("WL", peek=True), "peek"),
        (data_of("WL", name="two\nlines"), "name"),
        (replace(data_of("WL"), outcomes=reader_of(b"\1")), "length"),
        (replace(graded([1]), tries_won=reader_of(b"\0")), "tries"),
        (replace(graded([1]), tries_won=reader_of(b"\13")), "tries"),
        (own_decks(bytes(104)), "decks"),
        (own_decks(decks_sha256="0" * 64), "decks"),
        (own_decks(names=["one"]), "names"),
    ],
)
def test_a_file_with_a_right_checksum_must_still_be_a_possible_job(data, cause):
    with pytest.raises(InputError, match=f"damaged.*{cause}"):
        read(written(data))


@pytest.mark.parametrize("path", sorted(STORED.glob("*.winnable")), ids=lambda path: path.stem)
def test_the_files_that_a_release_wrote_give_the_manifests_that_it_gave(path):
    expected = json.loads(path.with_suffix(".json").read_text())
    del expected["version"], expected["format_version"]
    expected["rules"] = Rules().model_dump(mode="json") | expected["rules"]
    found = make_manifest(read(path.read_bytes())).model_dump(mode="json")
    assert {name: found[name] for name in expected} == expected
