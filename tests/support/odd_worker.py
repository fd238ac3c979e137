"""A real worker with a defect, which its environment chooses. Start it as a `module` of a Fleet.

CRASH_ON_DEAL   the process dies whenever it comes to this deal
ENDLESS_DEALS   the search for a single deal advances until it is stopped
HANG_ONCE       the first search never advances; this file is made to note that it has been
REJECT_WINS     every search ends as one does whose win the referee rejects
COMPILE_UNTIL   the blind engine takes until this file is there to compile
MEMORY_BYTES    the machine seems to have this much memory
RENEW_SECONDS   the time between the renewals of a chunk's lease
SLOW_DEAL       every single deal of a solve or a batch takes this many more seconds
SOLVER_VERSION  the worker passes for another version
"""

import os
import signal
import threading
import time
from pathlib import Path

from support.waiting import wait_until
from winnable.engines import agnes, blind, general, lines
from winnable.engines.agnes.front import AgnesSolver
from winnable.engines.control import PULSE, STOP
from winnable.engines.protocol import Stopped
from winnable.errors import WinnableError
from winnable_worker import leaseholder, memory

solve, solve_range = AgnesSolver.solve, AgnesSolver.solve_range


def solve_range_oddly(solver, first_deal, count, *arguments):
    if first_deal <= int(os.environ.get("CRASH_ON_DEAL", -1)) < first_deal + count:
        os.kill(os.getpid(), signal.SIGKILL)
    if "HANG_ONCE" in os.environ and not (note := Path(os.environ["HANG_ONCE"])).exists():
        note.touch()
        threading.Event().wait()
    if "REJECT_WINS" in os.environ:
        raise WinnableError(f"The win of deal {first_deal} does not replay.")
    return solve_range(solver, first_deal, count, *arguments)


def solve_slowly(*arguments):
    time.sleep(float(os.environ["SLOW_DEAL"]))
    return solve(*arguments)


def solve_endlessly(_solver, _start, control):
    while not control.signals[STOP]:
        control.signals[PULSE] += 1
        time.sleep(0.01)
    raise Stopped


def compile_slowly(solver, signal_file):
    warm_up = solver.warm_up
    solver.is_compiled = signal_file.exists
    solver.warm_up = lambda: wait_until(signal_file.exists, 600) and warm_up()


AgnesSolver.solve_range = solve_range_oddly
if "SLOW_DEAL" in os.environ:
    AgnesSolver.solve = solve_slowly
if "ENDLESS_DEALS" in os.environ:
    AgnesSolver.solve = solve_endlessly
if "RENEW_SECONDS" in os.environ:
    leaseholder.RENEW_SECONDS = float(os.environ["RENEW_SECONDS"])
if "COMPILE_UNTIL" in os.environ:
    compile_slowly(blind.ENGINE.solver, Path(os.environ["COMPILE_UNTIL"]))
if "COMPILE_LINES_UNTIL" in os.environ:
    compile_slowly(lines.kernel(), Path(os.environ["COMPILE_LINES_UNTIL"]))
if "MEMORY_BYTES" in os.environ:
    memory.memory_bytes = lambda: int(os.environ["MEMORY_BYTES"])
if "SOLVER_VERSION" in os.environ:
    # In place, since the engine is known by its identity in several modules.
    vars(agnes.ENGINE).update(version=os.environ["SOLVER_VERSION"], carries_on=())
    vars(general.ENGINE).update(carries_on=())

if __name__ == "__main__":
    from winnable_worker.__main__ import main

    main()
