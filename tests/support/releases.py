"""What earlier releases stored, in `data/releases`, with the answers that they gave about it.

Each file has the ledger's lasting keys by type, with bytes as Latin-1, and some jobs by name.
"""

import json
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "data" / "releases"
RELEASES = sorted(path.stem for path in FOLDER.glob("*.json"))


def restore(redis, release):
    """Puts a release's ledger into Redis, and gives its answers."""
    stored = json.loads((FOLDER / f"{release}.json").read_text())
    for key, typed in stored["redis"].items():
        [(kind, value)] = typed.items()
        if kind == "string":
            redis.set(key, value.encode("latin-1"))
        elif kind == "hash":
            redis.hset(key, mapping={name: each.encode("latin-1") for name, each in value.items()})
        elif kind == "zset":
            redis.zadd(key, value)
        else:
            {"set": redis.sadd, "list": redis.rpush}[kind](key, *value)
    return stored["answers"]
