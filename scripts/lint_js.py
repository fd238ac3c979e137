"""Lints the dashboard's JavaScript with Deno, and looks for names and imports that do not exist."""

import os
import re
import subprocess
import sys

from deno import find_deno_bin

FOLDER = "api/winnable_api/dashboard/static/js"

# Deno's linter knows neither the browser's globals nor what a module exports. Its type checker
# does, but the code has no types, so only these of TypeScript's errors count.
UNKNOWN_NAME = (2304, 2552, 18004)
UNKNOWN_IMPORT = (1192, 2305, 2307, 2459, 2613, 2614, 2724)
USED_BEFORE_IT_IS_SET = (2448,)


def deno(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [find_deno_bin(), *words, "--quiet", FOLDER],
        env={**os.environ, "NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def main() -> None:
    lint, check = deno("lint", "--compact"), deno("check", "--no-remote")
    faults = [lint.stdout] if lint.returncode else []
    errors = re.findall(r"^(TS(\d+) .*?)(?=\n\n|\Z)", check.stdout, re.MULTILINE | re.DOTALL)
    if check.returncode and not errors:
        faults.append(check.stdout)
    counted = (*UNKNOWN_NAME, *UNKNOWN_IMPORT, *USED_BEFORE_IT_IS_SET)
    faults += [text for text, code in errors if int(code) in counted]
    if faults:
        sys.exit("\n\n".join(faults))


if __name__ == "__main__":
    main()
