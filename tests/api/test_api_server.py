"""Starting and stopping the server."""

import socket
import sys

import pytest
from api_calls import Api, refused

from support.processes import free_port
from winnable.errors import WinnableError
from winnable_api.server import serve


def test_the_api_listens_on_loopback_starts_before_redis_and_stops_cleanly(fleet):
    fleet.redis_server.kill()
    process = fleet.start_api()
    (serving,) = [line for line in process.records() if line["message"] == "Serving"]
    assert serving["host"] == "127.0.0.1"
    with Api(process.url) as api:
        refused(api.root("/healthz"), 503, "Redis")
        assert process.stop() == 0
    assert "Traceback" not in process.log
    # It has left no process that still holds the port.
    socket.create_server(("127.0.0.1", process.port)).close()


def test_a_busy_port_is_named_without_a_traceback(desk):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        process = desk.start("api", [sys.executable, "-m", "winnable_api", "--port", port])
        assert process.wait(120) == 1
    (line,) = process.log.splitlines()
    assert f"Port {port} on 127.0.0.1 is already in use" in line
    assert "--port" in line


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"host": "0.0.0.0"}, "Set WINNABLE_API_TOKEN, or pass --allow-open"),
        ({"port": 70_000}, "from 1 to 65535"),
        ({}, "Redis at 127.0.0.1:.* cannot be reached"),
    ],
)
def test_the_api_says_why_it_does_not_start(fleet, monkeypatch, options, cause):
    fleet.redis_server.kill()
    monkeypatch.setenv("WINNABLE_REDIS_URL", fleet.redis_url)
    monkeypatch.delenv("WINNABLE_API_TOKEN", raising=False)
    with pytest.raises(WinnableError, match=cause):
        serve(**{"port": free_port(), **options})
