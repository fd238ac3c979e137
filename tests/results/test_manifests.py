"""Manifests: the checksum, what they refuse to cite, and reading them back."""

import hashlib
import json

import pytest
from study_jobs import data_of, graded, random_letters

from winnable.errors import ConflictError, InputError
from winnable.game.dealfiles import write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.variants import resolve_rules
from winnable.jobs.models import JobRequest
from winnable.jobs.plans import plan_job
from winnable.results.blocks import BLOCK_DEALS
from winnable.results.manifest import make_manifest, read_manifest


def checksum(letters):
    return "sha256:" + hashlib.sha256(letters.encode()).hexdigest()


def deal_file(*deals):
    rules = resolve_rules("agnes", {})
    decks = [numbered_deck(deal, rules, "winnable") for deal in deals]
    return "".join(write_deal(deck, rules, "sequence") for deck in decks)


def test_the_checksum_is_the_sha256_of_a_letter_a_deal():
    letters = random_letters(3, 2 * BLOCK_DEALS + 7)
    manifest = make_manifest(data_of(letters))
    assert manifest.checksum == checksum(letters)
    assert [manifest.won, manifest.lost, manifest.unknown] == list(map(letters.count, "WL?"))


def test_a_cancelled_job_is_cited_up_to_its_first_gap():
    manifest = make_manifest(data_of("WL?-WW", state="cancelled"))
    assert (manifest.deals, manifest.won, manifest.checksum) == (3, 1, checksum("WL?"))
    assert manifest.rerun_request().deals == 3


@pytest.mark.parametrize(
    ("letters", "fields", "cause"),
    [
        ("W-", {}, "is running"),
        ("-W", {"state": "cancelled"}, "before its first deal"),
        ("W?", {"state": "cancelled", "retrying": 1}, "different budgets"),
        ("W-", {"state": "cancelled", "decks_sha256": "a"}, "through its file"),
        ("W-", {"state": "failed", "error": "No replay."}, "No replay"),
        ("W-", {"state": "done", "unbroken": 2}, "changed while"),
    ],
)
def test_what_no_rerun_could_match_has_no_manifest(letters, fields, cause):
    with pytest.raises(ConflictError, match=cause):
        make_manifest(data_of(letters, **fields))


def test_a_manifest_read_back_asks_for_the_same_job():
    rules = resolve_rules("pysolfc-whitehead", {"split_runs": False})
    fields = {"first_deal": 10**19, "numbering": "pysolfc", "max_nodes": 77, "pruning": False}
    manifest = make_manifest(data_of("WL", "pysolfc-whitehead", rules=rules, **fields))
    assert read_manifest(manifest.model_dump_json()) == manifest
    request = manifest.rerun_request()
    assert request.model_dump(include=set(fields)) == fields
    assert (plan_job(request).question.rules, request.deals) == (rules, 2)


def test_a_rerun_over_own_decks_needs_those_very_decks():
    digest = plan_job(JobRequest(variant="agnes", deal_file=deal_file(1, 2))).decks_sha256
    manifest = make_manifest(data_of("WL", decks_sha256=digest))
    assert plan_job(manifest.rerun_request(deal_file(1, 2).lower())).decks_sha256 == digest
    with pytest.raises(InputError, match="give that file"):
        manifest.rerun_request()
    with pytest.raises(InputError, match="not the decks"):
        manifest.rerun_request(deal_file(2, 1))
    with pytest.raises(InputError, match="give no file"):
        make_manifest(data_of("WL")).rerun_request(deal_file(1, 2))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "not a manifest"),
        ({"format_version": 4, "deals": None}, "Upgrade winnable"),
        ({"format_version": 2, "player": "novice"}, "damaged at 'player'"),
        ({"deals": -1}, "damaged at 'deals'"),
        ({"checksum": "abc"}, "damaged at 'checksum'"),
    ],
)
def test_a_wrong_manifest_is_refused_with_its_cause(change, cause):
    fields = make_manifest(data_of("WL")).model_dump(mode="json") | change
    with pytest.raises(InputError, match=cause):
        read_manifest(json.dumps(fields))


@pytest.mark.parametrize("data", [b"", b"\xff\xfe\xfa", b"[1]", b"[" * 100_000], ids=range(4))
def test_other_files_are_not_manifests(data):
    with pytest.raises(InputError, match="not a manifest"):
        read_manifest(data)


def test_a_blind_manifest_that_has_lost_its_player_is_refused():
    fields = make_manifest(data_of("WL", player="expert")).model_dump(mode="json")
    del fields["player"]
    with pytest.raises(InputError, match="damaged at 'player'"):
        read_manifest(json.dumps(fields))


def test_the_checksum_covers_the_tries_won():
    manifest = make_manifest(graded([10, 0, 3]))
    assert manifest.checksum == checksum("W10L0W3")
    assert manifest.tries_histogram == [1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]
    assert manifest.rerun_request().tries == 10
