"""The images that ours are built on: the official ones, or stand-ins from Debian's packages.

A stand-in has the user, folders and entry point of its original. All downloads are made by this
machine's own apt and pip, so their mirrors and certificates apply.
"""

import os
import platform
import re
import shutil
import sys
import tomllib
from functools import cache

import pytest
from engine import BUILD_SECONDS
from programs import ROOT, output

DEFAULT_IMAGE = re.compile(r"\$\{(WINNABLE_(\w+)_IMAGE):-([^}]+)\}")
PACKAGES = "haproxy,passwd,prometheus,python-is-python3,python3-venv,redis-server,tzdata,wget"
UNUSED = ("doc", "info", "locale", "man")

STAND_INS = {
    "python": """
        COPY wheels /wheels
        ENV PIP_NO_INDEX=1 PIP_FIND_LINKS=/wheels
    """,
    "redis": """
        RUN rm -r /etc/redis && install -d -o redis -g redis /data
        WORKDIR /data
    """,
    "haproxy": """
        USER haproxy
        CMD ["haproxy", "-W", "-db", "-f", "/usr/local/etc/haproxy/haproxy.cfg"]
    """,
    "prometheus": """
        RUN install -d -o nobody /prometheus
        USER nobody
        ENTRYPOINT ["prometheus"]
    """,
    # Debian has no Grafana. This one only holds the files.
    "grafana": """
        USER 472
        STOPSIGNAL SIGKILL
        CMD ["sleep", "infinity"]
    """,
}


def base_images(docker):
    """The variables of compose.yaml that name images, set to the check's own."""
    variables = {}
    for variable, name, official in DEFAULT_IMAGE.findall((ROOT / "compose.yaml").read_text()):
        role, is_official = name.lower(), docker.can_get(official)
        print(f"{official}: {'the official image' if is_official else 'a stand-in'}")
        variables[variable] = (
            docker.build(role, official) if is_official else stand_in(docker, role)
        )
    return variables


def stand_in(docker, role):
    if role == "python":
        download_wheels(docker.folder / role / "wheels")
    return docker.build(role, debian(docker), STAND_INS[role])


@cache
def debian(docker):
    """An image of this machine's Debian release, with every program that a stand-in needs."""
    if not shutil.which("mmdebstrap") and shutil.which("apt-get") and os.geteuid() == 0:
        print("Installing mmdebstrap with apt-get.")
        output("apt-get", "update", "-qq")
        output("apt-get", "install", "-qq", "-y", "--no-install-recommends", "mmdebstrap")
    if not shutil.which("mmdebstrap"):
        pytest.fail("The images cannot be pulled, and stand-ins need Debian's mmdebstrap.", False)
    line = "deb $(REPO_URI) $(RELEASE) $(COMPONENT)"
    sources = output("apt-get", "indextargets", "--format", line, "Origin: Debian").splitlines()
    settings = output("apt-config", "dump", "--no-empty", "Acquire").splitlines()
    archive, image = docker.folder / "debian.tar", f"{docker.name}-debian"
    output(
        "mmdebstrap",
        "--variant=essential",
        f"--include={PACKAGES}",
        # Some storage drivers look at every file after each step of a build.
        *(f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in UNUSED),
        *(f"--aptopt={each}" for each in settings if re.match(r"Acquire::(http|Check-)", each)),
        platform.freedesktop_os_release()["VERSION_CODENAME"],
        archive,
        *sorted(set(sources)),
        timeout=BUILD_SECONDS,
    )
    path = "ENV PATH=/usr/local/bin:/usr/sbin:/usr/bin"
    docker("import", "--change", f"LABEL {docker.label}", "--change", path, archive, image)
    archive.unlink()
    return image


def download_wheels(folder):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = [*project["build-system"]["requires"], *project["project"]["dependencies"]]
    # For Debian's own Python, which is the stand-in's: what is needed depends on the version.
    pip = [sys.executable, "-m", "pip", "--python", "/usr/bin/python3"]
    output(*pip, "download", "--dest", folder, "--constraint", ROOT / "constraints.txt", *wanted)
