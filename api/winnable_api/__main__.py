"""`python -m winnable_api`: the API for a supervisor, which may start it before Redis."""

import argparse
import sys

from winnable.errors import WinnableError
from winnable_api.server import DEFAULT_HOST, DEFAULT_PORT, serve


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m winnable_api", description=__doc__)
    parser.add_argument("--host", default=DEFAULT_HOST)
    parser.add_argument("--port", type=int, default=DEFAULT_PORT)
    parser.add_argument("--allow-open", action="store_true", help="listen openly with no token")
    arguments = parser.parse_args()
    try:
        serve(arguments.host, arguments.port, arguments.allow_open, wait_for_redis=True)
    except WinnableError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
