"""Standard output for results, standard error for the rest, signals and exit statuses."""

import contextlib
import json
import signal
import sys
from collections.abc import Iterator
from threading import Event, Thread

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141


def show(*lines: str) -> None:
    """Print a result."""
    print(printable("\n".join(lines)), flush=True)


def show_json(value: object) -> None:
    """Print a result for a program."""
    print(as_json(value), end="", flush=True)


def tell(*lines: str) -> None:
    """Print progress, advice or an error."""
    print(printable("\n".join(lines)), file=sys.stderr, flush=True)


def as_json(value: object) -> str:
    """Indented JSON of a value that may hold pydantic models."""
    return json.dumps(value, indent=2, default=lambda model: model.model_dump(mode="json")) + "\n"


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that none can act on the terminal."""
    return "".join(
        sign if sign.isprintable() or sign == "\n" else ascii(sign)[1:-1] for sign in text
    )


@contextlib.contextmanager
def stopping_on_signal(stop: Event) -> Iterator[None]:
    """Meanwhile, Ctrl-C or SIGTERM sets `stop`. A second one ends the process."""

    def request_stop(number: int, frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        # Setting an event takes a lock, which the interrupted code may be holding.
        Thread(target=stop.set).start()

    before = {each: signal.signal(each, request_stop) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
