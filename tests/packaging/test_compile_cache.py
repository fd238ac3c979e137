"""Machine code on disk is used again only while the code that it was made from is the same."""

import pytest

from winnable.engines.kernel.sources import fingerprint


@pytest.fixture
def fingerprint_of(tmp_path_factory):
    def of(search, constants, package="", other=""):
        root = tmp_path_factory.mktemp("sources")
        files = {
            "__init__": "",
            "engine/__init__": package,
            "engine/search": search,
            "engine/constants": constants,
            "engine/other": other,
        }
        for name, text in files.items():
            path = root / "winnable" / f"{name}.py"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        return fingerprint("winnable.engine.search", root)

    return of


@pytest.mark.parametrize(
    "search",
    [
        "from winnable.engine.constants import DEPTH",
        "from winnable.engine.constants import *",
        "from winnable.engine import (\n    other,  # (why)\n    constants as c,\n)",
        "import winnable.engine.constants",
        "import os, winnable.engine.constants as c",
        "from . import constants",
        "from .constants import DEPTH",
        "from ..engine.constants import DEPTH",
        "def search():\n    from winnable.engine import constants",
        "try:\n    pass\nexcept ImportError:\n    import winnable.engine.constants",
        "from winnable.engine import DEPTH",
        "import winnable.engine.search",
        "from . import other",
    ],
)
def test_an_edit_to_an_imported_module_is_noticed(fingerprint_of, search):
    through = dict.fromkeys(["package", "other"], "from .constants import DEPTH")
    if "constants" in search:
        through = {}
    before = fingerprint_of(search, "DEPTH = 1", **through)
    assert fingerprint_of(search, "DEPTH = 1", **through) == before
    assert fingerprint_of(search, "DEPTH = 2", **through) != before


def test_comments_docstrings_and_modules_not_imported_do_not_count(fingerprint_of):
    search = "from . import constants"
    plain = "def depth():\n    return 1"
    explained = '"""Sizes."""\n\n# Why.\ndef depth():\n    """How deep."""\n    return 1  # Why.'
    assert fingerprint_of(search, plain) == fingerprint_of(search, explained, other="DEPTH = 2")
