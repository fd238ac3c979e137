"""`python -m winnable_worker`: a worker for a supervisor, which may start it before Redis."""

import argparse
import sys

from winnable.errors import WinnableError
from winnable_worker.main import run_worker


def main() -> None:
    parser = argparse.ArgumentParser(description="Solve deals for the Redis at WINNABLE_REDIS_URL.")
    parser.add_argument("--processes", type=int, help="solver processes (default: one a core)")
    parser.add_argument("--exit-when-idle", type=float, metavar="SECONDS")
    options = parser.parse_args()
    try:
        run_worker(options.processes, wait_for_redis=True, exit_when_idle=options.exit_when_idle)
    except WinnableError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
