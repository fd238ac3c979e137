"""A cache of compiled code that a crash or a full disk has cut short is compiled again."""

import os
import subprocess
import sys

PROGRAM = """
import sys
from pathlib import Path

from numba import int64, njit

from winnable.engines.kernel.loading import load_cached


def double(number):
    return 2 * number


def start():
    function = njit(double, cache=True)
    was_cached = load_cached(function, (int64,))
    function.compile((int64,))
    assert function(21) == 42
    return was_cached


assert (start(), start()) == (False, True)
for kind in ("nbi", "nbc"):
    for share in (0, 0.5):
        for file in Path(sys.argv[1]).rglob(f"*.{kind}"):
            file.write_bytes(file.read_bytes()[: int(file.stat().st_size * share)])
        assert (start(), start()) == (False, True), (kind, share)
"""


def test_a_truncated_cache_is_compiled_again_and_mended(tmp_path):
    (tmp_path / "tiny.py").write_text(PROGRAM)
    cache = tmp_path / "cache"
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(cache)}
    subprocess.run([sys.executable, tmp_path / "tiny.py", cache], env=environment, check=True)
