"""One real Redis and API for the tests that need no worker. A clerk does the work by hand."""

import pytest
from api_calls import Api

from support.clerk import Clerk
from support.fleet import Fleet


@pytest.fixture(scope="session")
def _shared(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("api"), lease_seconds=600) as fleet:
        fleet.url_of_api = fleet.start_api().url
        yield fleet


@pytest.fixture
def desk(_shared):
    """The shared Redis and API, with an empty ledger."""
    _shared.redis.flushall()
    return _shared


@pytest.fixture(scope="session")
def _client(_shared):
    with Api(_shared.url_of_api) as client:
        yield client


@pytest.fixture
def api(desk, _client):
    return _client


@pytest.fixture
def clerk(desk):
    return Clerk(desk.settings)
