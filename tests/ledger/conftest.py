import pytest

from support.clerk import Clerk
from support.fleet import Fleet


@pytest.fixture(scope="module")
def module_fleet(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("ledger")) as fleet:
        yield fleet


@pytest.fixture
def empty(module_fleet):
    """An empty ledger, on a Redis that the module started for itself."""
    module_fleet.redis.flushall()
    return module_fleet


@pytest.fixture
def ledger(empty):
    return empty.ledger


@pytest.fixture
def clerk(empty):
    return Clerk(empty.settings)
