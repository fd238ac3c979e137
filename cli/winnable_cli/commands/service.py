"""Running the service: all of it, or one part."""

from pathlib import Path
from threading import Event
from typing import Annotated

from typer import Option

from winnable_cli import options
from winnable_cli.terminal import show, stopping_on_signal, tell

Host = Annotated[str, Option(metavar="ADDRESS", help="Where the API listens.")]
Port = Annotated[int, Option(metavar="N", help="The API's port; 0 takes any free one.")]
AllowOpen = Annotated[
    bool, options.switch("--allow-open", "Listen beyond loopback without WINNABLE_API_TOKEN.")
]
WaitForRedis = Annotated[
    bool, options.switch("--wait-for-redis", "Start even if Redis cannot be reached yet.")
]


def up(
    port: Port = 8000,
    workers: Annotated[
        int | None, options.count_option(help="How many one-core workers (default: one a core).")
    ] = None,
    data_dir: Annotated[
        Path, Option(metavar="FOLDER", help="Where the jobs and the logs are kept.")
    ] = Path(".winnable"),
    host: Host = "127.0.0.1",
    allow_open: AllowOpen = False,
    remote_workers: Annotated[
        str | None,
        Option(metavar="HOST", help="Take workers from machines that reach this one as HOST."),
    ] = None,
    remote_port: Annotated[
        int | None, Option(metavar="N", help="Redis's TLS port for those workers (default: 6380).")
    ] = None,
) -> None:
    """Run Redis, the API and the workers on this machine.

    Ctrl-C stops them. Jobs stay in the data folder, and unfinished ones go on at the next start.
    """
    from winnable_cli.launcher.remote import remote_access
    from winnable_cli.launcher.service import Service
    from winnable_cli.text import counted

    remote = remote_access(remote_workers, remote_port)
    stop = Event()
    tell("Starting Redis, the API and the workers.")
    service = Service(data_dir, port, workers, host, allow_open, remote)
    with service, stopping_on_signal(stop):
        show(f"winnable is up at {service.url} with {counted(service.workers, 'worker')}.")
        tell(f"Its jobs and logs are in {service.folder.path}. Ctrl-C stops it.")
        if remote:
            tell(remote.instructions(service.folder))
        service.watch(stop)
        tell("Stopping.")


def api(
    port: Port = 8000,
    host: Host = "127.0.0.1",
    allow_open: AllowOpen = False,
    wait_for_redis: WaitForRedis = False,
) -> None:
    """Run the API and dashboard, on the Redis at WINNABLE_REDIS_URL."""
    from winnable_api.server import serve

    serve(host, port, allow_open, wait_for_redis=wait_for_redis)


def worker(
    processes: options.Processes = None,
    wait_for_redis: WaitForRedis = False,
    exit_when_idle: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop after this long without work.")
    ] = None,
) -> None:
    """Run a worker, on the Redis at WINNABLE_REDIS_URL."""
    from winnable_worker.main import run_worker

    run_worker(processes, wait_for_redis, exit_when_idle)
