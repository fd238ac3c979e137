import pytest

from winnable.engines.agnes import search as agnes
from winnable.engines.general import front as general
from winnable.engines.klondike import search as klondike
from winnable.limits import DEFAULT_MAX_NODES
from winnable_worker import memory

PYTHON_AND_NUMBA = 180 * 10**6


@pytest.mark.parametrize("make", [agnes.make_memory, klondike.make_memory, general._make_memory])
def test_a_worker_offers_no_budget_whose_arrays_outgrow_its_memory(monkeypatch, make):
    """The sizes include those at which the index has just doubled."""
    for size in range(620 * 10**6, 2500 * 10**6, 20 * 10**6):
        monkeypatch.setattr(memory, "memory_bytes", lambda size=size: 2 * size)
        budget = memory.largest_budget(processes=2)
        if budget > DEFAULT_MAX_NODES:
            assert PYTHON_AND_NUMBA + sum(array.nbytes for array in make(budget)) <= size
    assert budget > 4 * DEFAULT_MAX_NODES


def test_a_crowded_worker_still_offers_the_default_budget(monkeypatch):
    monkeypatch.setattr(memory, "memory_bytes", lambda: 10**9)
    assert memory.largest_budget(processes=8) == DEFAULT_MAX_NODES
