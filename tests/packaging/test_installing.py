"""The package as users get it: from a wheel and from a git URL, away from the checkout."""

import json
import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = [*ROOT.glob("shared/winnable"), *ROOT.glob("*/winnable_*")]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def test_the_wheel_has_every_file_of_the_packages_and_the_command(wheel):
    sources = {
        path.relative_to(package.parent).as_posix()
        for package in PACKAGES
        for path in package.rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    manual = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.*")]
    sources |= {f"winnable_manual/{path.relative_to(ROOT).as_posix()}" for path in manual}
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        (entry_points,) = (name for name in names if name.endswith("entry_points.txt"))
        assert "winnable = winnable_cli.main:main" in archive.read(entry_points).decode()
    assert "winnable/py.typed" in sources
    assert {name for name in names if ".dist-info/" not in name} == sources


@pytest.mark.long
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_new_environment_runs_with_no_redis_and_no_compiler(source, wheel, tmp_path):
    """From git, this installs the last commit."""
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / "bin"
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    output_of(programs / "pip", "install", "--quiet", package)

    bare = {"PATH": str(programs), "HOME": str(tmp_path), "LANG": os.environ.get("LANG", "C")}
    command = [programs / "winnable", "run", "agnes", "--deals", "1000", "--json"]
    first, second = (output_of(*command, cwd=tmp_path, env=bare) for _ in range(2))
    for run in (first, second):
        job = json.loads(run.stdout)
        assert (job["won"], job["lost"]) == (664, 336)
    assert "Compiling the solver" in first.stderr
    assert "Compiling the solver" not in second.stderr
