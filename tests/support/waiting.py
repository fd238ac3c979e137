"""Polling with a deadline, which holds on a loaded machine where a sleep would not."""

import time


def wait_until(condition, timeout=60, what=None, interval=0.02):
    """Calls `condition` until it gives something true, and returns that.

    `what` names the thing awaited in the failure. It may be a function, to be called only then.
    """
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            awaited = what() if callable(what) else what or condition.__qualname__
            raise AssertionError(f"waited {timeout} s in vain for {awaited}")
        time.sleep(interval)
    return result
