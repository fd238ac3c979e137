"""The data folder: Redis's files and the logs, used by one service at a time.

format       the version of this layout
lock         locked while a service runs; holds its process id and address
redis/       the append-only file, and the configuration written at each start
redis-url    for `winnable worker` and `winnable api`; the next start takes its port and password
remote/      for each name under which other machines have joined: a key, a certificate and a URL
logs/        one file a process
"""

import fcntl
import os
import time
from pathlib import Path
from tempfile import NamedTemporaryFile

from winnable.errors import InputError, WinnableError
from winnable_cli.launcher.reaper import GRACE_SECONDS, POLL_SECONDS, exists

FORMAT = 1


class FolderInUseError(WinnableError):
    """Another service has the folder. `url` is its address, once it is up."""

    def __init__(self, path: Path, holder: str, url: str | None) -> None:
        holder += f", serving {url}" if url else ""
        super().__init__(
            f"The data folder {path} is in use by another winnable service ({holder}). "
            "Stop that one, or choose another folder with --data-dir."
        )
        self.url = url


class DataFolder:
    """A data folder, made if need be and locked until `close`.

    Two Redis servers on one folder start without complaint and ruin its file. Redis therefore
    inherits `lock`, which keeps the folder locked for as long as either process lives.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.redis = self.path / "redis"
        self.redis_pid = self.redis / "redis.pid"
        self.redis_url = self.path / "redis-url"
        self.remote = self.path / "remote"
        self.logs = self.path / "logs"
        try:
            self._prepare()
            self.lock = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            message = f"Cannot use {self.path} as the data folder: {error.strerror}."
            raise InputError(message, "data_dir") from error
        self._take_lock()

    def record_address(self, url: str) -> None:
        """Tell whoever finds the folder locked where its service listens."""
        os.ftruncate(self.lock, 0)
        os.pwrite(self.lock, f"{os.getpid()} {url}".encode(), 0)

    def close(self) -> None:
        os.close(self.lock)

    def _prepare(self) -> None:
        if not self.path.exists():
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / ".gitignore").write_text("*\n")
        self._check_format()
        self.redis.mkdir(mode=0o700, exist_ok=True)
        self.logs.mkdir(exist_ok=True)

    def _check_format(self) -> None:
        marker = self.path / "format"
        found = marker.read_text(errors="replace").strip() if marker.exists() else ""
        if not found:
            self._require_no_strangers()
            marker.write_text(f"{FORMAT}\n")
        elif found != str(FORMAT):
            raise InputError(
                f"The data folder {self.path} has format {found[:20]!r}, and this winnable reads "
                f"format {FORMAT}. Upgrade winnable, or choose another folder with --data-dir.",
                "data_dir",
            )

    def _require_no_strangers(self) -> None:
        for name in ("lock", "redis-url", "redis/redis.conf"):
            if (self.path / name).exists():
                raise InputError(
                    f"{self.path} is not a winnable data folder, and its file {name} would be "
                    "overwritten. Choose another folder with --data-dir.",
                    "data_dir",
                )

    def _take_lock(self) -> None:
        """Wait for the Redis of a launcher that was killed, which is on its way out."""
        deadline = time.monotonic() + 2 * GRACE_SECONDS
        while not self._try_lock():
            pid, _, url = os.pread(self.lock, 1000, 0).decode(errors="replace").partition(" ")
            launcher_lives = pid.isdecimal() and exists(int(pid))
            if launcher_lives or time.monotonic() > deadline:
                self.close()
                if not launcher_lives:
                    raise FolderInUseError(self.path, f"its Redis, see {self.redis_pid}", None)
                raise FolderInUseError(self.path, f"process {pid}", url or None)
            time.sleep(POLL_SECONDS)
        self.record_address("")

    def _try_lock(self) -> bool:
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


def write_secret(path: Path, text: str) -> None:
    """Write a file that only this user can read. It is never seen half written."""
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text)
    Path(file.name).replace(path)
