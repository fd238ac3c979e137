"""The numbers that a search shares with the threads that watch it."""

import numpy as np

STOP, FINISH, PULSE, DONE = range(4)
SIGNALS = 4


class Control:
    """Lets other threads watch a search and end it."""

    def __init__(self) -> None:
        self.signals = np.zeros(SIGNALS, np.int64)

    def stop(self) -> None:
        """End at once, dropping the current deal."""
        self.signals[STOP] = 1

    def finish(self) -> None:
        """End after the current deal."""
        self.signals[FINISH] = 1

    @property
    def pulse(self) -> int:
        """Keeps growing for as long as the search advances."""
        return int(self.signals[PULSE])

    @property
    def done(self) -> int:
        """The deals finished under this control."""
        return int(self.signals[DONE])
