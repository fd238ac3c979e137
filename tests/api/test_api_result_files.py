"""A job leaves a server as a result file, and enters one."""

import io

from api_calls import accepted, id_of, refused

from winnable.results.resultfile import MEDIA_TYPE, read_result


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
