"""`make check-wheels`: no supported platform needs a compiler, with constraints.txt or without.

uv resolves for each platform, which pip cannot do: it reads conditions for the machine that it is
on. An installer takes the newest version even if it has no wheel, so what it would choose must be
what it would choose among wheels alone.
"""

import os
import subprocess
import sys
from itertools import product

PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = {
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:3],
    "x86_64-pc-windows-msvc": PYTHONS,
}
INSTALLS = {"pip install .": [], "make test": ["--constraint", "constraints.txt", "--extra", "dev"]}


def resolve(*options: str) -> set[str]:
    """The chosen versions. Raises LookupError if there are none."""
    command = ["uv", "pip", "compile", "pyproject.toml", "--quiet", "--no-annotate", "--no-header"]
    done = subprocess.run(
        [*command, "--python", sys.executable, *options],
        env={**os.environ, "MACOSX_DEPLOYMENT_TARGET": "14.0"},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise LookupError(done.stderr)
    return set(done.stdout.splitlines())


def fault_of(*options: str) -> str:
    try:
        unbuilt = resolve(*options) - resolve(*options, "--only-binary", ":all:")
    except LookupError as error:
        return str(error)
    return f"no wheel for one of {', '.join(sorted(unbuilt))}" if unbuilt else ""


def main() -> None:
    has_failed = False
    for platform, pythons in PLATFORMS.items():
        for python, (name, options) in product(pythons, INSTALLS.items()):
            fault = fault_of("--python-platform", platform, "--python-version", python, *options)
            print(f"{platform}, Python {python}, {name}: {fault or 'wheels only'}", flush=True)
            has_failed |= bool(fault)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
