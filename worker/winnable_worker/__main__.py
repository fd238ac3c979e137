"""`python -m winnable_worker`: a worker for a supervisor, which may start it before Redis."""

import argparse
import sys

from winnable.errors import WinnableError
from winnable_worker.main import run_worker


def main() -> None:
    parser = argparse.ArgumentParser(description="Solve deals for the Redis at WINNABLE_REDIS_URL.")
    parser.add_argument("--processes", type=int, help="solver processes (default: one a core)")
    try:
        run_worker(parser.parse_args().processes, wait_for_redis=True)
    except WinnableError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
