import pytest
from old_release import install


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    """Release 1.1, installed and compiled."""
    return install("1.1.0", tmp_path_factory.mktemp("release"))
