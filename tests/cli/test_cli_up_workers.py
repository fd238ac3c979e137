"""Workers that are added to `winnable up`, from this machine and from others."""

import shutil
import socket
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from command_line import Running, refusal
from test_cli_up import DATA, client_of, up

from support.fleet import compile_solver
from support.processes import free_port
from support.waiting import wait_until
from winnable.errors import InputError
from winnable_cli.launcher.remote import remote_access

# To Redis this is an address apart from 127.0.0.1, and yet it is on loopback.
OUTSIDE = "127.0.0.2"


def worker(folder):
    """Started as the manual says, beside its file `redis-url`."""
    url = (folder / "redis-url").read_text().strip()
    return Running(folder, "worker", "--processes", 1, WINNABLE_REDIS_URL=url)


def is_listed(client, *workers):
    return {each.pid for each in client.workers()} == {each.process.pid for each in workers}


def test_added_workers_come_back_after_a_restart_from_here_and_over_tls(tmp_path):
    compile_solver()
    remote = ["--remote-workers", OUTSIDE, "--remote-port", free_port()]
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    with up(tmp_path, 0, *remote) as first, client_of(first) as client:
        first.await_text("To add a machine")
        for name in ("redis.crt", "redis-url"):
            shutil.copy(tmp_path / DATA / "remote" / OUTSIDE / name, elsewhere)
        url = urlsplit((elsewhere / "redis-url").read_text())
        assert (url.scheme, url.hostname) == ("rediss", OUTSIDE)
        assert url.password not in first.out + first.err + "".join(first.descendants().values())

        with worker(tmp_path / DATA) as near, worker(elsewhere) as far:
            wait_until(lambda: is_listed(client, near, far), 120, lambda: near.err + far.err, 0.2)
            assert first.press_ctrl_c().status == 0
            with up(tmp_path, 0, *remote) as second, client_of(second) as client:
                assert client.wait(client.submit("agnes", 10)).won == 5
                started = next(client.jobs()).created_at
                wait_until(lambda: sum(each.seen_at > started for each in client.workers()) == 2)
                assert near.press_ctrl_c().status == 0
                assert client.wait(client.submit("agnes", 200)).won == 137


def test_a_taken_port_is_given_up_aloud_and_redis_stays_on_loopback(tmp_path):
    Path(DATA).mkdir()
    Path(DATA, "format").write_text("1\n")
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        Path(DATA, "redis-url").write_text(f"redis://:kept@127.0.0.1:{taken}/0\n")
        with up(tmp_path, 0) as service, client_of(service):
            url = urlsplit(Path(DATA, "redis-url").read_text())
            assert f"Port {taken} is in use, so Redis moves to {url.port}." in service.err
            assert url.password == "kept"
            assert Path(DATA, "redis-url").stat().st_mode & 0o077 == 0
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection((OUTSIDE, url.port))


def test_a_damaged_url_and_a_taken_tls_port_are_refused_with_the_way_out():
    words = ["up", "--port", 0, "--data-dir", DATA]
    with socket.create_server((OUTSIDE, 0)) as other:
        remote = ["--remote-workers", OUTSIDE, "--remote-port", other.getsockname()[1]]
        assert "choose another with --remote-port" in refusal(*words, *remote, status=1)
    Path(DATA, "redis-url").write_text("redis://:cut")
    assert "redis-url is damaged. Delete it" in refusal(*words, status=1)
    assert Path(DATA, "redis-url").read_text() == "redis://:cut"


@pytest.mark.parametrize("host", ["", "0.0.0.0", "::", "a:6380", "../a", "a,DNS:b", "300.1.1.1"])
def test_a_host_that_no_other_machine_could_use_is_refused(host):
    with pytest.raises(InputError, match="the name or the address"):
        remote_access(host, None)


def test_a_port_for_other_machines_needs_a_host():
    assert "without --remote-workers" in refusal("up", "--remote-port", 7000)


def test_a_name_opens_every_address_and_an_address_only_itself():
    assert remote_access("Cards.example.org", None).addresses == "* -::*"
    assert remote_access("192.0.2.1", None).addresses == "127.0.0.1 192.0.2.1"
    assert remote_access("127.0.0.1", None).addresses == "127.0.0.1"
