"""A program: the `winnable` command, held to what Windows refuses. It runs on Linux."""

import builtins
import contextlib
import errno
import os
import sys
from pathlib import Path

from winnable.library import outputs
from winnable_cli.main import main


def is_open(path):
    """In this process, or in the test that started it."""
    for process in (os.getpid(), os.getppid()):
        for descriptor in Path(f"/proc/{process}/fd").iterdir():
            with contextlib.suppress(OSError):
                if descriptor.samefile(path):
                    return True
    return False


def refuse(event, arguments):
    if event == "open" and str(arguments[0]).startswith(("/dev/std", "/dev/fd")):
        raise FileNotFoundError(errno.ENOENT, "No such file or directory")
    paths = {"os.rename": arguments[:2], "os.remove": arguments[:1]}.get(event, ())
    # filelock removes its own file on Windows, and cannot be made to here.
    if any(is_open(path) for path in paths if not str(path).endswith(".lock")):
        print("Refused, as the file is open.", file=sys.stderr, flush=True)
        raise PermissionError(errno.EACCES, "Access is denied")


def without_unix_modules(name, scope=None, *others, real=builtins.__import__, **named):
    is_ours = (scope or {}).get("__name__", "").startswith("winnable")
    if is_ours and name in ("fcntl", "grp", "pty", "pwd", "resource", "termios"):
        raise ModuleNotFoundError(f"No module named {name!r}")
    return real(name, scope, *others, **named)


if __name__ == "__main__":
    outputs.OPEN_FILES_ARE_FIXED = True
    builtins.__import__ = without_unix_modules
    sys.addaudithook(refuse)
    sys.stdout.reconfigure(encoding="cp1252", newline="\r\n")
    main()
