"""An HTTP client with the few steps that most tests of the API take."""

import httpx
from prometheus_client.parser import text_string_to_metric_families

from support.waiting import wait_until
from winnable.game.cards import deck_names
from winnable.game.numbering import numbered_deck
from winnable.game.variants import resolve_rules

AGNES = resolve_rules("agnes", {})
JOB = {"variant": "agnes", "deals": 10}


class Api(httpx.Client):
    """Paths are under /api/v1. `root` gets the others."""

    def __init__(self, url, **options):
        super().__init__(base_url=f"{url}/api/v1", timeout=120, trust_env=False, **options)
        self.url = url

    def root(self, path, **options):
        return self.get(self.url + path, **options)

    def read(self, path, **params):
        return accepted(self.get(path, params=params), 200)

    def submit(self, variant="agnes", **fields):
        """The path of a new job."""
        job = accepted(self.post("/jobs", json={"variant": variant, **fields}), 202)
        return f"/jobs/{job['id']}"

    def wait(self, path):
        """The job or solve at `path`, once it is done."""
        wait_until(lambda: self.read(path)["state"] == "done", 120, lambda: self.read(path))
        return self.read(path)

    def metrics(self):
        """Every sample, under a name such as `winnable_deals_total{variant=agnes,verdict=won}`."""
        response = self.root("/metrics")
        assert response.status_code == 200
        families = text_string_to_metric_families(response.text)
        return {_series(each): each.value for family in families for each in family.samples}


def _series(sample):
    labels = ",".join(f"{name}={value}" for name, value in sorted(sample.labels.items()))
    return f"{sample.name}{{{labels}}}" if labels else sample.name


def accepted(response, status):
    assert response.status_code == status, response.text
    assert response.headers["Content-Type"] == "application/json"
    return response.json()


def refused(response, status, *words, field=None):
    """Checks that the response is a problem with this status, field and words."""
    assert response.status_code == status, response.text
    assert response.headers["Content-Type"] == "application/problem+json"
    problem = response.json()
    assert (problem["status"], problem["field"]) == (status, field), problem
    for word in words:
        assert word in problem["detail"]
    return problem


def id_of(path):
    return path.rpartition("/")[2]


def cards_of(deal):
    return deck_names(numbered_deck(deal, AGNES, "winnable"))


def deal_file(*deals):
    return "".join(" ".join(cards_of(deal)) + "\n" for deal in deals)
