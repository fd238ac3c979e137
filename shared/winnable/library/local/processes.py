"""One core's solver: in this process, or in a child process that runs this module.

Threads would use the cores as well, but each solver may fill a table of its own, and together they
would break the limit on a process's memory. The children are started by hand because
`multiprocessing` either forks, which is unsafe beside threads, or runs the user's script again.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from winnable.engines.choice import solver_for
from winnable.engines.control import Control
from winnable.engines.protocol import Solver
from winnable.errors import WinnableError
from winnable.jobs.question import Question

T = TypeVar("T")

# It must survive pickling: a module's function, or a `partial` of one.
Task = Callable[[Solver, Control], T]

_STOP = None
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as m; m.serve()"


class CutShort(WinnableError):
    """This machine cannot go on with a run. That casts no doubt on its finished deals."""


@dataclass(frozen=True)
class Timed(Generic[T]):
    """A task's result, and the CPU time that it took."""

    value: T
    cpu_seconds: float


class OwnProcess:
    """Runs tasks on the calling thread."""

    def __init__(self, question: Question) -> None:
        self._solver = solver_for(question)
        self._control = Control()

    def warm_up(self) -> None:
        self._solver.warm_up()

    def run(self, task: Task[T]) -> Timed[T]:
        start = time.thread_time()
        value = task(self._solver, self._control)
        return Timed(value, time.thread_time() - start)

    def stop(self) -> None:
        """From any thread: drop the current deal, and every later one."""
        self._control.stop()


class ChildProcess:
    """Runs tasks in a child process, which ends when its input closes and so with this one."""

    def __init__(self, question: Question) -> None:
        self._sending = threading.Lock()
        # In its own session Ctrl-C misses it, so that it can hand over its finished deals.
        self._process = subprocess.Popen(
            [sys.executable, "-c", _CHILD, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self._send(question)

    def wait_until_ready(self) -> None:
        self._receive()

    def run(self, task: Task[T]) -> Timed[T]:
        self._send(task)
        result: Timed[T] = self._receive()
        return result

    def stop(self) -> None:
        self._send(_STOP)

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        """End the child and release its pipes."""
        self.kill()
        with self._sending, contextlib.suppress(OSError):
            self._process.__exit__(None, None, None)
        self._process.wait()

    def _send(self, message: object) -> None:
        pipe = self._process.stdin
        assert pipe is not None
        # `_receive` reports a child that has died.
        with self._sending, contextlib.suppress(OSError):
            if not pipe.closed:
                pipe.write(pickle.dumps(message))
                pipe.flush()

    def _receive(self) -> Any:
        assert self._process.stdout is not None
        try:
            answer = pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            raise CutShort(
                f"A solver process ended unexpectedly, with status {self._process.wait()}. If "
                "memory ran out, use fewer processes or a smaller node budget."
            ) from None
        if isinstance(answer, Exception):
            raise answer
        return answer


def serve() -> None:
    """The child's side: answer each task on standard input with its result or its error."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    process = OwnProcess(pickle.load(sys.stdin.buffer))
    tasks: queue.SimpleQueue[Task[object]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(process, tasks), daemon=True).start()
    process.warm_up()
    answer: object = "ready"
    while True:
        try:
            answers.write(pickle.dumps(answer))
            answers.flush()
        except OSError:
            os._exit(0)
        try:
            answer = process.run(tasks.get())
        except Exception as error:
            answer = error


def _listen(process: OwnProcess, tasks: queue.SimpleQueue[Task[object]]) -> None:
    try:
        while True:
            message = pickle.load(sys.stdin.buffer)
            if message is _STOP:
                process.stop()
            else:
                tasks.put(message)
    except (EOFError, pickle.UnpicklingError):
        os._exit(0)
