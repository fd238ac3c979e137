import numba
import numpy as np

from winnable.engines.control import Control
from winnable.engines.kernel.table import FIRST_SIZE, add_key, grown, index_size, list_size


@numba.njit
def fill(index, listed, keys, signals):
    """The index's last size, and how many of the keys it then takes for new."""
    size = FIRST_SIZE
    for node, key in enumerate(keys):
        add_key(index, size, key)
        size = grown(index, size, listed, node, key, signals)
        if not size:
            return 0, 0
    return size, sum([add_key(index, size, key) for key in keys])


def filled(count, control):
    keys = np.random.default_rng(count).integers(1, 2**63, count)
    index, room = np.zeros(index_size(count), np.int64), np.zeros(count + FIRST_SIZE, np.int64)
    result = fill(index, room[: list_size(count)], keys, control.signals)
    assert not room[list_size(count) :].any(), "the list overflowed"
    return result


def test_no_key_is_lost_as_the_index_grows_to_its_full_size():
    for count in (1, 191, 192, 383, 384, 767, 768, 3071, 3072, 50_000):
        assert filled(count, Control()) == (index_size(count), 0)


def test_a_stop_is_noticed_while_the_index_grows():
    control = Control()
    control.stop()
    assert filled(1000, control) == (0, 0)
