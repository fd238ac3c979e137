"""Standard input in the place of a file's path, on systems without /dev/stdin too. Private."""

import os
from pathlib import Path
from typing import IO


class _StandardInput(os.PathLike[str]):
    def __fspath__(self) -> str:
        return "-"

    def __str__(self) -> str:
        return "standard input"


STANDARD_INPUT: os.PathLike[str] = _StandardInput()


def open_input(path: str | os.PathLike[str]) -> IO[bytes]:
    if path is STANDARD_INPUT:
        return open(0, "rb", closefd=False)
    return Path(path).open("rb")
