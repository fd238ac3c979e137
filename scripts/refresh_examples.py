"""`make examples`: run the commands in a page's console blocks, and write in what they print.

A page's commands share one shell, an empty folder and a service of their own. Only standard output
is kept.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from winnable.library.connection import DEFAULT_SERVER
from winnable_cli.launcher.service import Service

BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ (.*)$", re.MULTILINE)


def outputs_of(commands: list[str]) -> list[str]:
    script = "".join(f"{command}\nprintf '\\0'\n" for command in commands)
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder, "data")) as service:
        printed = subprocess.check_output(
            ["sh", "-e", "-c", script.replace(DEFAULT_SERVER, service.url)],
            cwd=folder,
            env={**os.environ, "WINNABLE_SERVER": service.url},
            text=True,
        )
    return printed.replace(service.url, DEFAULT_SERVER).split("\0")


def refresh(page: Path) -> None:
    text = page.read_text("utf-8")
    outputs = iter(outputs_of(COMMAND.findall("".join(BLOCK.findall(text)))))

    def fill(block: re.Match[str]) -> str:
        return "".join(f"$ {command}\n{next(outputs)}" for command in COMMAND.findall(block[0]))

    page.write_text(BLOCK.sub(fill, text), "utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
