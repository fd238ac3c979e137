"""A corner of the Docker engine that is the check's own, and that is emptied afterwards."""

import os
import secrets
import shutil
import sys
from pathlib import Path

import pytest
from programs import output, run

# Where `make check-docker` puts Compose, if Docker has none of its own.
INSTALLED_COMPOSE = Path(sys.prefix) / "compose" / "bin" / "docker-compose"
PROJECT_LABEL = "com.docker.compose.project"
BUILD_SECONDS = 3600


class Docker:
    """Use it as a context manager. All that it makes is named or labelled with `name`."""

    def __init__(self, folder):
        if not shutil.which("docker") or run("docker", "info").returncode:
            pytest.fail("This check needs a running Docker engine.", pytrace=False)
        self.folder, self.name = folder, f"winnable-check-{secrets.token_hex(4)}"
        self.label = f"winnable.check={self.name}"
        self._pulled = []
        theirs = ("WINNABLE_", "COMPOSE_", "REDISCLI_")
        self.env = {name: text for name, text in os.environ.items() if not name.startswith(theirs)}
        # BuildKit's cache cannot be told from other people's, and so could not be removed.
        self.env |= {"COMPOSE_PROJECT_NAME": self.name, "DOCKER_BUILDKIT": "0"}
        if run("docker", "compose", "version").returncode:
            self._plug_in_compose()

    def __call__(self, *words, **options):
        return output("docker", *words, env=self.env, **options)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for kind, ids in self._made():
            force = ["--force"] * (kind != "network") + ["--volumes"] * (kind == "container")
            run("docker", kind, "rm", *force, *ids)
        for image in self._pulled:
            run("docker", "image", "rm", image)
        assert not list(self._made())

    def can_get(self, image):
        if run("docker", "image", "inspect", image).returncode == 0:
            return True
        if run("docker", "pull", image, timeout=BUILD_SECONDS).returncode:
            return False
        self._pulled.append(image)
        return True

    def build(self, role, base, steps=""):
        """A new image. Every layer that is built on it inherits the label, even an unnamed one."""
        context = self.folder / role
        context.mkdir(exist_ok=True)
        (context / "Dockerfile").write_text(f"FROM {base}\nLABEL {self.label}\n{steps}")
        image = f"{self.name}-base-{role}"
        self("build", "--force-rm", "--tag", image, context, timeout=BUILD_SECONDS)
        return image

    def _made(self):
        """Each kind with its ids, in an order in which they can be removed."""
        for kind in ("container", "network", "volume", "image"):
            every = ["--all"] * (kind in ("container", "image"))
            for label in (self.label, f"{PROJECT_LABEL}={self.name}"):
                if ids := self(kind, "ls", "--quiet", *every, "--filter", f"label={label}").split():
                    yield kind, ids

    def _plug_in_compose(self):
        if not INSTALLED_COMPOSE.exists():
            pytest.fail("This check needs Compose 2 or later: `make check-docker` gets it.", False)
        plugins = self.folder / "client" / "cli-plugins"
        plugins.mkdir(parents=True)
        (plugins / "docker-compose").symlink_to(INSTALLED_COMPOSE)
        # The new configuration folder does not know which engine the user has chosen.
        host = self("context", "inspect", "--format", "{{.Endpoints.docker.Host}}").strip()
        self.env |= {"DOCKER_CONFIG": str(plugins.parent), "DOCKER_HOST": host}
