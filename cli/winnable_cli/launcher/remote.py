"""Letting workers on other machines reach the launcher's Redis, over TLS."""

import ipaddress
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from winnable.errors import InputError, WinnableError
from winnable_cli.launcher.folder import DataFolder, write_secret
from winnable_cli.launcher.ports import LARGEST_PORT, LOOPBACK, free_port, host_and_port

DEFAULT_PORT = 6380
CERTIFICATE, KEY, URL = "redis.crt", "redis.key", "redis-url"
CERTIFICATE_DAYS = 3650
HOST_NAME = re.compile(r"(?=.{1,253}$)([a-z0-9-]+\.)*[a-z0-9-]*[a-z][a-z0-9-]*")

# Redis does without an address that has a dash before it, if the machine has no IPv6.
EVERY_ADDRESS = "* -::*"


@dataclass(frozen=True)
class RemoteAccess:
    """Where other machines find Redis. `host` is a name or an address of this machine."""

    host: str
    port: int
    is_address: bool

    @property
    def addresses(self) -> str:
        """What Redis listens on. A name may mean another address here than it does elsewhere."""
        return " ".join(sorted({LOOPBACK, self.host})) if self.is_address else EVERY_ADDRESS

    def prepare(self, folder: DataFolder, password: str) -> list[str]:
        """Write the files that the other machines need. Gives the options for Redis."""
        free_port(self.host if self.is_address else "", self.port, "--remote-port")
        files = self._files(folder)
        files.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not all((files / name).exists() for name in (CERTIFICATE, KEY)):
            self._make_certificate(files)
        address = host_and_port(self.host, self.port)
        write_secret(files / URL, f"rediss://:{password}@{address}/0?ssl_ca_certs={CERTIFICATE}\n")
        return [
            *("--tls-port", str(self.port), "--tls-auth-clients", "no"),
            *("--tls-cert-file", str(files / CERTIFICATE), "--tls-key-file", str(files / KEY)),
        ]

    def instructions(self, folder: DataFolder) -> str:
        return (
            f"To add a machine, copy {CERTIFICATE} and {URL} to it from {self._files(folder)}, "
            f"and run this beside them:\n  WINNABLE_REDIS_URL=$(cat {URL}) winnable worker"
        )

    def _files(self, folder: DataFolder) -> Path:
        return folder.remote / self.host

    def _make_certificate(self, files: Path) -> None:
        if not shutil.which("openssl"):
            raise WinnableError("--remote-workers needs openssl on the PATH, for a certificate.")
        name = f"{'IP' if self.is_address else 'DNS'}:{self.host}"
        command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes"]
        command += ["-days", str(CERTIFICATE_DAYS), "-subj", "/CN=winnable"]
        command += ["-addext", f"subjectAltName={name}", "-keyout", KEY, "-out", CERTIFICATE]
        made = subprocess.run(command, cwd=files, capture_output=True, text=True, check=False)
        if made.returncode:
            raise WinnableError(f"openssl could not make a certificate:\n{made.stderr.strip()}")


def remote_access(host: str | None, port: int | None) -> RemoteAccess | None:
    """What `--remote-workers` and `--remote-port` ask for, if anything."""
    if host is None:
        if port is not None:
            raise InputError("--remote-port has no effect without --remote-workers.")
        return None
    port = DEFAULT_PORT if port is None else port
    if not 1 <= port <= LARGEST_PORT:
        raise InputError(f"--remote-port is a number from 1 to {LARGEST_PORT}, not {port}.")
    if HOST_NAME.fullmatch(host.lower()):
        return RemoteAccess(host.lower(), port, is_address=False)
    with suppress(ValueError):
        if not (address := ipaddress.ip_address(host)).is_unspecified:
            return RemoteAccess(str(address), port, is_address=True)
    raise InputError(
        "--remote-workers takes the name or the address by which other machines reach this one, "
        f"without a port, such as cards.example.org or 192.168.1.20. {host!r} is neither."
    )
