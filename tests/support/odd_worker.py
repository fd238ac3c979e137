"""A real worker with a defect, which its environment chooses. Start it as a `module` of a Fleet.

CRASH_ON_DEAL   the process dies whenever it comes to this deal
HANG_ONCE       the first search never advances; this file is made to note that it has been
REJECT_WINS     every search ends as one does whose win the referee rejects
SOLVER_VERSION  the worker passes for another version
"""

import os
import signal
import threading
from pathlib import Path

from winnable.engines import agnes
from winnable.engines.agnes.front import AgnesSolver
from winnable.errors import WinnableError

solve_range = AgnesSolver.solve_range


def solve_range_oddly(solver, first_deal, count, *arguments):
    if first_deal <= int(os.environ.get("CRASH_ON_DEAL", -1)) < first_deal + count:
        os.kill(os.getpid(), signal.SIGKILL)
    if "HANG_ONCE" in os.environ and not (note := Path(os.environ["HANG_ONCE"])).exists():
        note.touch()
        threading.Event().wait()
    if "REJECT_WINS" in os.environ:
        raise WinnableError(f"The win of deal {first_deal} does not replay.")
    return solve_range(solver, first_deal, count, *arguments)


AgnesSolver.solve_range = solve_range_oddly
if "SOLVER_VERSION" in os.environ:
    # In place, since the engine is known by its identity in several modules.
    vars(agnes.ENGINE).update(version=os.environ["SOLVER_VERSION"], carries_on=())

if __name__ == "__main__":
    from winnable_worker.__main__ import main

    main()
