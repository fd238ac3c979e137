"""The entry point: runs a command, and turns what goes wrong into a message and an exit status."""

import atexit
import contextlib
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Iterator

from winnable.errors import InputError, WinnableError
from winnable_cli.terminal import BAD_INPUT, BROKEN_PIPE, FAILED, INTERRUPTED, silence, tell

# The library's messages name its arguments. These are the flags that stand for them.
FLAGS = {
    "first_deal": "--first-deal",
    "max_nodes": "--max-nodes",
    "notify_url": "--notify-url",
    "max_open_jobs": "--max-open-jobs",
    "max_cpu_hours": "--max-cpu-hours",
}
PLAIN_FIELDS = (
    *(
        "audit",
        "sample",
        "deal",
        "deals",
        "difficulty",
        "find",
        "grade",
        "line",
        "marks",
        "score",
        "format",
        "limit",
        "name",
        "numbering",
        "peek",
    ),
    *("player", "precision", "priority", "processes", "role", "state", "tries"),
)


# Loading Numba makes far more objects than this, and next to none of them is garbage.
OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> None:
    start_quickly()
    with reporting_errors():
        from winnable_cli.commands import app

        app(prog_name="winnable")


def start_quickly() -> None:
    """Spare a short run the work that would otherwise take nearly half of its CPU time."""
    # Nothing here multiplies matrices, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


@contextlib.contextmanager
def reporting_errors() -> Iterator[None]:
    """Around a whole program: no failure that a user can mend ends in a traceback."""
    # A KeyboardInterrupt would print a traceback from an import, and get lost inside the compiler.
    # Commands that have something to save catch the signal for that time, and children end when
    # their parent does.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except InputError as error:
        tell(f"Error: {_with_flags(error)}")
        sys.exit(BAD_INPUT)
    except WinnableError as error:
        tell(f"Error: {error}")
        sys.exit(FAILED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except MemoryError:
        tell("Error: Memory ran out. Use a smaller --max-nodes, or fewer --processes.")
        sys.exit(FAILED)
    except BrokenPipeError:
        # The reader has had enough, as `head` does.
        silence(sys.stdout)
        sys.exit(BROKEN_PIPE)
    except OSError as error:
        tell(f"Error: {error}")
        sys.exit(FAILED)


def _with_flags(error: InputError) -> str:
    message = str(error)
    if error.field == "deal_file":
        return f"--decks: {message}"
    if error.field in FLAGS:
        return re.sub(rf"\b{error.field}\b", FLAGS[error.field], message)
    if error.field in PLAIN_FIELDS and message.startswith(f"{error.field} "):
        return f"--{message}"
    return message
