"""Where the service's files are, and running the programs that read them."""

import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SERVICES = ROOT / "services"


def need(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


def run(*command, timeout=600, **options):
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    words = list(map(str, command))
    return subprocess.run(words, capture_output=True, text=True, timeout=timeout, **options)


def output(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, f"{command}\n{result.stdout[-4000:]}{result.stderr[-4000:]}"
    return result.stdout
