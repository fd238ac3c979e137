"""`make constraints`: pin each package to its version in this environment.

A pin holds only where that version has a wheel. Elsewhere pip chooses within pyproject.toml's
bounds, so that no platform needs a compiler. `make check-wheels` checks that.
"""

import subprocess
import sys
from pathlib import Path

HEAD = "# The versions that the tests ran with. `make constraints` writes this file."

NOT_ON_INTEL_MACS = 'sys_platform != "darwin" or platform_machine != "x86_64"'
# The last releases for Python 3.11 have no wheel for 3.15.
BEFORE_3_15 = 'python_version < "3.15"'

CONDITIONS = {
    "llvmlite": NOT_ON_INTEL_MACS,
    "numba": NOT_ON_INTEL_MACS,
    "numpy": f"{BEFORE_3_15} and ({NOT_ON_INTEL_MACS})",
    "scipy": BEFORE_3_15,
    "contourpy": BEFORE_3_15,
}


def with_condition(pin: str) -> str:
    condition = CONDITIONS.get(pin.partition("==")[0])
    return f"{pin}; {condition}" if condition else pin


if __name__ == "__main__":
    freeze = [sys.executable, "-m", "pip", "freeze", "--exclude-editable"]
    pins = subprocess.check_output(freeze, text=True).splitlines()
    Path("constraints.txt").write_text("\n".join([HEAD, *map(with_condition, pins), ""]), "utf-8")
