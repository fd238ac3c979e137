"""Runs luacheck on the ledger's Lua, joined into one script as Redis gets it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from winnable.ledger.store import LUA_FILES

FOLDER = Path("shared/winnable/ledger/lua")
GIVEN_BY_REDIS = ["redis", "cjson", "cmsgpack", "struct", "bit", "KEYS", "ARGV"]
LUACHECK = ["luacheck", "-", "--std", "lua51", "--formatter", "plain", "--no-max-line-length"]


def main() -> None:
    if not shutil.which("luacheck"):
        sys.exit("luacheck is missing. It is lua-check on Debian, and luacheck in Homebrew.")
    places, lines = [], []
    for name in LUA_FILES:
        path = FOLDER / f"{name}.lua"
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            places.append(f"{path}:{number}")
            lines.append(line)
    done = subprocess.run(
        [*LUACHECK, "--read-globals", *GIVEN_BY_REDIS],
        input="\n".join([*lines, "return dispatch()"]),
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )

    def place(found: re.Match[str]) -> str:
        return places[min(int(found[1]), len(places)) - 1]

    print(re.sub(r"(?:^stdin:|\bline )(\d+)", place, done.stdout, flags=re.MULTILINE), end="")
    sys.exit(done.returncode)


if __name__ == "__main__":
    main()
