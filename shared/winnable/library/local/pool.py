"""Tasks spread over several cores, with their results in order."""

import queue
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Self

from winnable.engines import lines
from winnable.engines.choice import engine_for
from winnable.errors import WinnableError
from winnable.jobs.question import LineKind, Question
from winnable.library.local.processes import ChildProcess, OwnProcess, T, Task, Timed

TICK_SECONDS = 0.1

# A run that is over by then never pays for child processes.
CHILD_DELAY_SECONDS = 0.05

# The results that may wait behind one hard deal, for each process: about a minute of its work.
# This bounds the memory of a run of any size.
WAITING_PER_PROCESS = 256


def load_solver(question: Question, line: LineKind = "quick") -> None:
    """Make the solver ready, saying so on standard error if that means compiling it."""
    _load(engine_for(question).solver, "the solver", "a minute or two")
    if question.needs_lines(line):
        _load(lines.kernel(), "the search for short lines", "under a minute")


def _load(kernel: lines.Kernel, what: str, time: str) -> None:
    if not kernel.is_compiled():
        message = f"Compiling {what} for this machine. This happens once, and takes {time}."
        print(message, file=sys.stderr, flush=True)
    kernel.warm_up()


class Pool:
    """`size` solvers: one in this process, which can begin at once, and the rest in children.

    The calling thread solves nothing, so that it stays free to handle Ctrl-C and show progress.
    """

    def __init__(self, question: Question, size: int) -> None:
        self.size = size
        self._tasks: queue.SimpleQueue[tuple[Task[Any], Future[Any]] | None] = queue.SimpleQueue()
        self._stopped = threading.Event()
        self._own = OwnProcess(question)
        self._children: list[ChildProcess] = []
        self._starting = threading.Lock()
        self._threads = [threading.Thread(target=self._serve, args=(self._own,), daemon=True)]
        self._threads += [
            threading.Thread(target=self._serve_in_child, args=(question,), daemon=True)
            for _ in range(size - 1)
        ]
        for thread in self._threads:
            thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        for child in self._children:
            child.kill()
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads:
            thread.join()

    def stop(self) -> None:
        """Make the running and the queued tasks end at once, with what they have finished."""
        with self._starting:
            self._stopped.set()
        self._own.stop()
        for child in self._children:
            child.stop()

    def map(
        self,
        tasks: Iterable[Task[T]],
        tick: Callable[[list[Timed[T]]], None] = lambda early: None,
    ) -> Iterator[Timed[T]]:
        """Each task's result, in order. A task is drawn only when a process will soon be free.

        `tick` is called several times a second, with the results that wait for an earlier one.
        """
        tasks = iter(tasks)
        pending: deque[Future[Timed[T]]] = deque()
        while True:
            running = [future for future in pending if not future.done()]
            room = min(2 * self.size - len(running), WAITING_PER_PROCESS * self.size - len(pending))
            for _, task in zip(range(room), tasks, strict=False):
                running.append(self._submit(task))
                pending.append(running[-1])
            if not pending:
                return
            wait(running, TICK_SECONDS, FIRST_COMPLETED)
            while pending and pending[0].done():
                yield pending.popleft().result()
            tick([each.result() for each in pending if each.done() and not each.exception()])

    def _submit(self, task: Task[T]) -> Future[Timed[T]]:
        future: Future[Timed[T]] = Future()
        self._tasks.put((task, future))
        return future

    def _serve(self, process: OwnProcess | ChildProcess) -> None:
        while (item := self._tasks.get()) is not None:
            task, future = item
            try:
                future.set_result(process.run(task))
            except Exception as error:
                future.set_exception(error)

    def _serve_in_child(self, question: Question) -> None:
        """A child that cannot start takes no task, and leaves the work to the other processes."""
        self._stopped.wait(CHILD_DELAY_SECONDS)
        with self._starting:
            if self._stopped.is_set():
                return
            try:
                child = ChildProcess(question)
            except OSError:
                return
            self._children.append(child)
        try:
            child.wait_until_ready()
        except WinnableError:
            pass
        else:
            self._serve(child)
        finally:
            child.close()
