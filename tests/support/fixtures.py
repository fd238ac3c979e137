"""The fixtures that give tests a running service. A pytest plugin."""

import signal

import pytest

import winnable
from support.fleet import Fleet


def pytest_configure():
    """A run that is told to end tears its fixtures down, and so leaves no process behind."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.fixture
def fleet(tmp_path):
    """A Redis of the test's own, with nothing else started."""
    with Fleet(tmp_path / "fleet") as fleet:
        yield fleet


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """Redis, a worker and the API, shared by the tests of a module. Its address is `url`."""
    with Fleet(tmp_path_factory.mktemp("service"), chunk_seconds=0.25) as fleet:
        worker = fleet.start_worker(wait=False)
        fleet.start_api()
        fleet.await_worker(worker)
        yield fleet


@pytest.fixture(params=["Local", "Client"])
def runner(request):
    """This machine, and then the test module's `service`."""
    if request.param == "Local":
        made = winnable.Local(1)
    else:
        made = winnable.Client(request.getfixturevalue("service").url)
    with made:
        yield made
