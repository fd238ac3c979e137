"""The known answers in `data/known-answers`."""

import json
from pathlib import Path


def load(name):
    path = Path(__file__).parent / "data" / "known-answers" / f"{name}.json"
    return json.loads(path.read_text("utf-8"))
