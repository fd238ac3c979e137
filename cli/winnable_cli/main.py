"""The entry point: runs a command, and turns what goes wrong into a message and an exit status."""

import contextlib
import io
import os
import re
import signal
import sys
from collections.abc import Iterator

from winnable.errors import InputError, WinnableError
from winnable_cli.terminal import BAD_INPUT, BROKEN_PIPE, FAILED, tell

# The library's messages name its arguments. These are the flags that stand for them.
FLAGS = {"first_deal": "--first-deal", "max_nodes": "--max-nodes"}
PLAIN_FIELDS = ("deal", "deals", "limit", "name", "numbering", "precision", "processes")


def main() -> None:
    with reporting_errors():
        from winnable_cli.commands import app

        app(prog_name="winnable")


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
    except MemoryError:
        tell("Error: Memory ran out. Use a smaller --max-nodes, or fewer --processes.")
        sys.exit(FAILED)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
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
