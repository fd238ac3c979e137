"""Named tokens, and what each owner may do to whose work."""

from contextlib import ExitStack

import pytest
from api_calls import JOB, Api, accepted, id_of, refused

from winnable.results.resultfile import MEDIA_TYPE

STUDY = {"rule_sets": ["agnes", "whitehead"], "deals": 10}
HINT = {"variant": "agnes", "deal": 1}


@pytest.fixture
def join(api):
    """Makes a token, and gives a client that has it. The first closes the server."""
    with ExitStack() as clients:
        made = []

        def join(name, role="member", **caps):
            body = {"name": name, "role": role, **caps}
            token = accepted((made[0] if made else api).post("/tokens", json=body), 201)["token"]
            made.append(
                clients.enter_context(Api(api.url, headers={"Authorization": f"Bearer {token}"}))
            )
            made[-1].token = token
            return made[-1]

        yield join


@pytest.fixture
def admin(join):
    return join("root", "admin")


@pytest.fixture
def ada(admin, join):
    return join("ada")


@pytest.fixture
def bob(admin, join):
    return join("bob")


def test_the_first_token_is_an_admins_and_closes_the_server(api, join):
    refused(api.post("/tokens", json={"name": "ada", "role": "member"}), 409, "an admin's")
    assert api.read("/jobs")["total"] == 0
    admin = join("root", "admin")
    refused(api.get("/jobs"), 401)
    refused(admin.delete("/tokens/root"), 409, "last admin")
    assert admin.read("/status")["owner"] == "root"


def test_a_token_is_stored_hashed_and_never_shown_again(desk, admin, ada):
    stored = repr({key: desk.redis.dump(key) for key in desk.redis.scan_iter()})
    stored += repr(desk.redis.hgetall("winnable:tokens"))
    listed = admin.get("/tokens")
    assert [(each["name"], each["role"]) for each in listed.json()["tokens"]] == [
        ("ada", "member"),
        ("root", "admin"),
    ]
    assert ada.token not in stored + listed.text
    for digest in desk.redis.hkeys("winnable:tokens"):
        refused(ada.get("/jobs", headers={"Authorization": f"Bearer {digest.decode()}"}), 401)


def test_a_revoked_token_ends_at_once_and_a_new_one_owns_its_work(admin, ada, join):
    job = ada.submit(deals=10)
    refused(admin.post("/tokens", json={"name": "ada"}), 409, "already")
    assert admin.delete("/tokens/ada").status_code == 204
    refused(ada.get(job), 401, "revoked")
    refused(admin.delete("/tokens/ada"), 404)
    assert join("ada").delete(job).status_code == 204


@pytest.mark.parametrize("name", ["", "a b", "a:b", "../x", "x" * 65, "ada\n", "admin"])
def test_a_name_that_could_mislead_is_refused(admin, name):
    refused(admin.post("/tokens", json={"name": name}), 422, field="name")


def test_only_an_admin_manages_tokens(ada):
    for method, path in [("GET", ""), ("POST", ""), ("PATCH", "/ada"), ("DELETE", "/root")]:
        refused(ada.request(method, f"/tokens{path}", json={}), 403, "an admin's")


def test_a_member_reads_every_job_and_changes_only_their_own(api, request):
    ownerless = api.submit(deals=10)
    admin, ada, bob = map(request.getfixturevalue, ("admin", "ada", "bob"))
    job = ada.submit(deals=10)
    assert bob.read(job)["owner"] == "ada"
    for path, whose in ((job, "ada's"), (ownerless, "no owner")):
        refused(bob.post(f"{path}/cancel"), 403, whose)
        refused(bob.post(f"{path}/extend", json={"deals": 20}), 403, whose)
        refused(bob.post(f"{path}/retry", json={"max_nodes": 10**8}), 403, whose)
        refused(bob.post(f"{path}/audit", json={}), 403, whose)
        refused(bob.delete(path), 403, whose)
        assert (bob.read(path)["state"], bob.read(path)["deals"]) == ("queued", 10)
    assert accepted(ada.post(f"{job}/cancel"), 200)["state"] == "cancelled"
    assert [admin.delete(path).status_code for path in (job, ownerless)] == [204, 204]


def test_a_study_gives_no_right_to_the_jobs_of_others(ada, bob):
    study = accepted(ada.post("/studies", json=STUDY), 202)
    ids = [job["id"] for job in study["jobs"]]
    assert {study["owner"], *(job["owner"] for job in study["jobs"])} == {"ada"}
    kept = accepted(bob.post("/studies", json={"jobs": ids}), 202)["id"]
    for name in (study["id"], kept, ",".join(ids)):
        refused(bob.post(f"/studies/{name}/cancel"), 403, "ada's")
        refused(bob.delete(f"/studies/{name}?jobs=true"), 403, "ada's")
    refused(bob.delete(f"/studies/{study['id']}"), 403, "ada's")
    assert bob.delete(f"/studies/{kept}").status_code == 204
    assert ada.read(f"/studies/{study['id']}")["state"] == "queued"
    assert ada.delete(f"/studies/{study['id']}?jobs=true").status_code == 204
    assert ada.read("/jobs")["total"] == 0


def test_lists_filter_by_owner(ada, bob):
    for member in (ada, bob):
        accepted(member.post("/studies", json=STUDY), 202)
        accepted(member.post("/solves", json=HINT), 202)
    for kind, count in (("jobs", 2), ("studies", 1), ("solves", 1)):
        assert [each["owner"] for each in ada.read(f"/{kind}", owner="bob")[kind]] == [
            "bob"
        ] * count
        assert len(ada.read(f"/{kind}")[kind]) == 2 * count


def test_one_key_is_two_jobs_for_two_owners(ada, bob):
    key = {"Idempotency-Key": "same"}
    owners = [each.post("/jobs", json=JOB, headers=key).json()["owner"] for each in (ada, bob)]
    assert owners == ["ada", "bob"]


def test_a_rerun_and_an_upload_belong_to_whoever_sent_them(ada, bob, clerk):
    job = ada.submit(deals=10)
    clerk.drain()
    rerun = bob.post("/reruns", json={"manifest": bob.get(f"{job}/manifest").text})
    file, kind = bob.get(f"{job}/results").content, {"Content-Type": MEDIA_TYPE}
    upload = bob.post("/results", content=file, headers=kind)
    assert (rerun.json()["job"]["owner"], upload.json()["owner"]) == ("bob", "bob")


def test_an_open_solve_is_stopped_by_its_owner_or_an_admin(admin, ada, bob, join):
    app = join("app", "player")
    mine, hint = (each.post("/solves", json=HINT).json()["id"] for each in (ada, app))
    refused(bob.delete(f"/solves/{mine}?everyone=true"), 404)
    refused(app.delete(f"/solves/{hint}?everyone=true"), 403)
    assert [each["id"] for each in bob.read("/solves")["solves"]] == [mine, hint]
    ada.delete(f"/solves/{mine}?everyone=true")
    admin.delete(f"/solves/{hint}?everyone=true")
    assert bob.read("/solves")["solves"] == []


def test_an_admin_caps_open_jobs(admin, join):
    ada = join("ada", max_open_jobs=1, max_cpu_hours=5)
    job = ada.submit(deals=10)
    refused(ada.post("/jobs", json=JOB), 429, "ada")
    refused(ada.post("/studies", json=STUDY), 429, "ada")
    token = accepted(admin.patch("/tokens/ada", json={"max_open_jobs": None}), 200)
    assert (token["max_open_jobs"], token["max_cpu_hours"], token["open_jobs"]) == (None, 5, 1)
    assert id_of(ada.submit(deals=10)) != id_of(job)
    refused(admin.patch("/tokens/nobody", json={}), 404)


def test_an_admin_caps_cpu_hours(admin, join, clerk):
    ada = join("ada", max_cpu_hours=1e-4)
    job = ada.submit(deals=100_000)
    clerk.sign_on()
    clerk.drain()
    assert 0 < ada.read(job)["done"] < 100_000
    assert "CPU" in ada.read(job)["notice"]
    refused(ada.post("/jobs", json=JOB), 429, "CPU")
    assert accepted(admin.patch("/tokens/ada", json={"max_cpu_hours": 1}), 200)["cpu_hours"] > 1e-4
    clerk.drain()
    assert ada.read(job)["state"] == "done"
