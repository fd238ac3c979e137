"""What the solver's benchmarks share: argument types, and a description of the machine."""

import argparse
import os
import platform
import re
from pathlib import Path


def positive(text: str) -> int:
    """An argument that counts something."""
    number = int(text.replace(",", ""))
    if number < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return number


def describe_machine() -> str:
    """The processor, the system and the Python, for a figure's caption."""
    cpuinfo = Path("/proc/cpuinfo")
    named = cpuinfo.exists() and re.search(r"model name\s*: (.+)", cpuinfo.read_text())
    processor = named[1] if named else platform.processor() or platform.machine()
    return (
        f"{processor}, {os.cpu_count()} cores, {platform.system()},"
        f" Python {platform.python_version()}"
    )
