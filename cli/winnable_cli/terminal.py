"""Standard output for results, standard error for the rest, signals and exit statuses."""

import contextlib
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from threading import Event, Thread
from typing import TextIO

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141

HANG_UP = getattr(signal, "SIGHUP", None)


def show(*lines: str) -> None:
    """Print a result."""
    print(printable("\n".join(lines)), flush=True)


def show_json(value: object) -> None:
    """Print a result for a program."""
    print(as_json(value), end="", flush=True)


def tell(*lines: str) -> None:
    """Print progress, advice or an error. The work goes on even if nobody is left to read it."""
    try:
        print(printable("\n".join(lines)), file=sys.stderr, flush=True)
    except OSError:
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """For a stream that cannot be written. Python would complain when it flushes at the end."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def as_json(value: object) -> str:
    """Indented JSON of a value that may hold pydantic models."""
    return json.dumps(value, indent=2, default=lambda model: model.model_dump(mode="json")) + "\n"


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that none can act on the terminal."""
    return "".join(
        sign if sign.isprintable() or sign == "\n" else ascii(sign)[1:-1] for sign in text
    )


def stopping_on_signal(stop: Event) -> contextlib.AbstractContextManager[None]:
    """Meanwhile, Ctrl-C, SIGTERM or SIGHUP sets `stop`. A second Ctrl-C ends the process."""
    # Setting an event takes a lock, which the interrupted code may be holding.
    return _on_signal(lambda: Thread(target=stop.set).start())


def raising_on_signal() -> contextlib.AbstractContextManager[None]:
    """Meanwhile, the same signals raise KeyboardInterrupt, so that the code can clear up."""

    def interrupt() -> None:
        raise KeyboardInterrupt

    return _on_signal(interrupt)


@contextlib.contextmanager
def _on_signal(react: Callable[[], None]) -> Iterator[None]:
    def handle(number: int, frame: object) -> None:
        if number == HANG_UP:
            # A terminal that closes sends it more than once, and there are still files to write.
            before[number] = signal.SIG_IGN
        signal.signal(number, signal.SIG_IGN if number == HANG_UP else signal.SIG_DFL)
        react()

    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    if HANG_UP and signal.getsignal(HANG_UP) != signal.SIG_IGN:  # `nohup` asks to go on.
        numbers.append(HANG_UP)
    before = {number: signal.getsignal(number) for number in numbers}
    try:
        for number in numbers:
            signal.signal(number, handle)
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
