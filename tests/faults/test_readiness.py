"""An engine is made ready outside any lease, whatever the file system makes of locks."""

import errno
import fcntl
import os
from types import SimpleNamespace

import pytest

from winnable_worker import readiness


def as_on_nfs(file, operation, flock=fcntl.flock):
    if fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
        raise OSError(errno.EBADF, "Bad file descriptor")
    flock(file, operation)


def without_locks(*_):
    raise OSError(errno.ENOLCK, "No locks available")


@pytest.mark.parametrize(("flock", "takes_turns"), [(as_on_nfs, True), (without_locks, False)])
def test_an_engine_is_compiled_before_it_counts_as_ready(monkeypatch, caplog, flock, takes_turns):
    was_ready = []
    solver = SimpleNamespace(
        is_compiled=lambda: False, warm_up=lambda: was_ready.append("new" in readiness._ready)
    )
    monkeypatch.setattr(readiness, "_ready", set())
    monkeypatch.setattr(fcntl, "flock", flock)
    readiness._prepare("new", "new", solver)
    assert (was_ready, readiness._ready) == ([False], {"new"})
    assert ("cannot take turns" not in caplog.text) == takes_turns
