"""`make run`: start the whole service, put one job through it, print the result and stop it."""

import argparse
import contextlib
from pathlib import Path

import winnable
from winnable.library.inputs import job_request
from winnable_cli import following, reports
from winnable_cli.launcher.folder import FolderInUseError
from winnable_cli.launcher.service import Service
from winnable_cli.main import reporting_errors, start_quickly
from winnable_cli.progress import Watch
from winnable_cli.terminal import show, tell


def demonstrate(data_dir: Path, variant: str, deals: int) -> int:
    request = job_request(variant, deals)
    with contextlib.ExitStack() as stack:
        tell("Starting Redis, the API and the workers.")
        service = None
        try:
            service = stack.enter_context(Service(data_dir))
            url = service.url
        except FolderInUseError as error:
            if error.url is None:
                raise
            url = error.url
            tell(f"They are running already, at {url}.")
        client = stack.enter_context(winnable.Client(url))
        with Watch() as watch:

            def progress(job: winnable.Job) -> None:
                watch(job)
                if service is not None:
                    service.restart_ended()

            job = client.run_request(request, progress, watch.stop)
        if not job.finished:
            job = following.cancel(client, job)
        show(*reports.describe_job(job))
        if job.error:
            tell(f"Error: The job failed: {job.error}")
    if service is not None:
        tell("The service has stopped. `make up` starts it with its dashboard, and this job in it.")
    return following.exit_status([job], watch.stop.is_set())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--variant", default="agnes")
    parser.add_argument("--deals", type=int, default=10_000)
    start_quickly()
    with reporting_errors():
        raise SystemExit(demonstrate(**vars(parser.parse_args())))
