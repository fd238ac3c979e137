import os

import pytest


@pytest.fixture(autouse=True)
def clean_surroundings(tmp_path, monkeypatch):
    """A folder of the test's own, and none of the developer's settings."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith("WINNABLE_"):
            monkeypatch.delenv(name)
