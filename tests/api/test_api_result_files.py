"""A job leaves a server as a result file, and enters one."""

import io
import itertools
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import httpx
import pytest
from api_calls import Api, accepted, id_of, refused

from support.clerk import Clerk, made_up_outcomes
from winnable import Client
from winnable.library.saving import open_result
from winnable.results.resultfile import MEDIA_TYPE, read_result, write_result


def upload(api, file):
    return api.post("/results", content=file, headers={"Content-Type": MEDIA_TYPE})


def test_a_job_that_is_taken_in_again_is_the_same_job(api, clerk, desk):
    path = api.submit(deals=40_000, first_deal=11, max_nodes=4000, name="kept")
    clerk.drain()

    def everything(path):
        parts = (api.get(f"{path}/{part}").text for part in ("deals.csv", "summary"))
        told = (api.read(each) | {"id": 0, "uploaded": 0} for each in (path, f"{path}/manifest"))
        return *told, *parts

    before, file = everything(path), api.get(f"{path}/results").content
    desk.redis.flushall()
    response = upload(api, file)
    assert response.headers["Location"].endswith(accepted(response, 201)["id"])
    assert everything(f"/jobs/{id_of(response.headers['Location'])}") == before


def test_an_unfinished_job_arrives_cancelled_and_can_be_resumed(api, clerk):
    path = api.submit(deals=5000)
    first, second = clerk.take(), clerk.take()
    clerk.hand_in(first, 1)
    clerk.hand_in(second)
    file = api.get(f"{path}/results").content
    assert read_result(io.BytesIO(file)).job.done == 1
    api.delete(path)
    job = accepted(upload(api, file), 201)
    assert (job["state"], job["done"], job["deals"]) == ("cancelled", 1, 5000)
    accepted(api.post(f"/jobs/{job['id']}/extend", json={"deals": 5000}), 202)
    clerk.drain()
    assert api.wait(f"/jobs/{job['id']}")["done"] == 5000


def test_a_damaged_file_makes_no_job(api, clerk):
    path = api.submit(deals=10)
    clerk.drain()
    file = api.get(f"{path}/results").content
    refused(upload(api, file[:-1]), 422, "damaged")
    refused(upload(api, b""), 422, "empty")
    refused(api.post("/results", json={}), 415, MEDIA_TYPE)
    assert api.read("/jobs")["total"] == 1


def test_a_download_resumes_only_while_the_job_is_the_same(api, clerk):
    path = api.submit(deals=20_000, max_nodes=4000)
    clerk.drain()
    whole = api.get(f"{path}/results")
    assert int(whole.headers["Content-Length"]) == len(whole.content)
    rest = {"Range": "bytes=9000-", "If-Range": whole.headers["ETag"]}
    part = api.get(f"{path}/results", headers=rest)
    assert (part.status_code, part.content) == (206, whole.content[9000:])
    for _ in range(40):
        refused(api.get(f"{path}/results", headers={"Range": "bytes=99999-"}), 416)
    api.post(f"{path}/retry", json={"max_nodes": 5000})
    clerk.drain()
    assert api.get(f"{path}/results", headers=rest).status_code == 200


def made_up_file(api, clerk, path, deals):
    """A sound file of so many deals, which is never whole in memory."""
    job = api.submit(deals=1)
    clerk.drain()
    data = read_result(io.BytesIO(api.get(f"{job}/results").content))
    piece = made_up_outcomes(10**5)
    job = data.job.model_copy(update={"deals": deals, "unbroken": deals})
    large = replace(data, job=job, outcomes=lambda *_: itertools.repeat(piece, deals // len(piece)))
    with path.open("wb") as file:
        file.writelines(write_result(large))


def peak_bytes(status):
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])


ROUND_TRIP = """
import sys, winnable
with winnable.Client(sys.argv[1]) as client:
    client.save(client.load(sys.argv[2]), sys.argv[3])
print(open("/proc/self/status").read())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("deals", [4 * 10**7, pytest.param(10**9, marks=pytest.mark.long)])
def test_a_large_file_goes_to_a_server_and_back_in_flat_memory(fleet, tmp_path, deals):
    fleet.redis.config_set("appendonly", "no")
    process = fleet.start_api(api_processes=1, max_body_bytes=2**20)
    (pid,), there, back = process.children(), tmp_path / "there", tmp_path / "back"

    def peaks(deals):
        there.unlink(missing_ok=True)
        back.unlink(missing_ok=True)
        with Api(process.url) as api:
            made_up_file(api, Clerk(fleet.settings), there, deals)
        command = [sys.executable, "-c", ROUND_TRIP, process.url, there, back]
        client = subprocess.check_output(command, text=True)
        return peak_bytes(client), peak_bytes(Path(f"/proc/{pid}/status").read_text())

    # A smaller file first pays for the imports and the buffers.
    (_, before), (client, server) = peaks(10**7), peaks(deals)
    print(f"Peak bytes: the client {client:,}, the API {server:,}, from {before:,}")
    assert max(client, server) < 300 * 10**6
    assert server - before < 20 * 10**6
    with open_result(there) as sent, open_result(back) as received:
        assert (received.job.done, received.job.won) == (deals, sent.job.won)


def test_a_client_resumes_a_download_that_broke_off(api, clerk, tmp_path, monkeypatch):
    path = api.submit(deals=20_000)
    clerk.drain()
    iter_bytes, ranges = httpx.Response.iter_bytes, []

    def breaking(response, *args):
        if not response.url.path.endswith("/results"):
            yield from iter_bytes(response, *args)
            return
        ranges.append(response.request.headers.get("Range"))
        yield (piece := next(iter_bytes(response, 8000)))
        if len(piece) == 8000:
            raise httpx.ReadError("reset")

    monkeypatch.setattr(httpx.Response, "iter_bytes", breaking)
    with Client(api.url) as client:
        client.save(id_of(path), tmp_path / "job")
    assert ranges == [None, "bytes=8000-", "bytes=16000-"]
    with open_result(tmp_path / "job") as data:
        assert data.job.done == 20_000
