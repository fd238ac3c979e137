"""What earlier releases stored, in `data/releases`, with the answers that they gave about it.

Each file has the ledger's lasting keys by type, with bytes as Latin-1, and some jobs by name.
"""

import json
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "data" / "releases"
RELEASES = sorted(path.stem for path in FOLDER.glob("*.json"))


def recorded(release):
    return json.loads((FOLDER / f"{release}.json").read_text())


def restore(redis, release):
    """Makes a release's ledger all that Redis holds, in one step, and gives the whole record."""
    stored, steps = recorded(release), redis.pipeline().flushall()
    for key, typed in stored["redis"].items():
        [(kind, value)] = typed.items()
        if kind == "string":
            steps.set(key, value.encode("latin-1"))
        elif kind == "hash":
            steps.hset(key, mapping={name: each.encode("latin-1") for name, each in value.items()})
        elif kind == "zset":
            steps.zadd(key, value)
        else:
            {"set": steps.sadd, "list": steps.rpush}[kind](key, *value)
    steps.execute()
    return stored


def lasting_keys(redis):
    """The ledger in the form that `restore` reads."""

    def text(raw):
        return raw.decode("latin-1")

    readers = {
        "string": lambda key: text(redis.get(key)),
        "hash": lambda key: {text(name): text(each) for name, each in redis.hgetall(key).items()},
        "zset": lambda key: {text(name): at for name, at in redis.zrange(key, 0, -1, False, True)},
        "set": lambda key: sorted(map(text, redis.smembers(key))),
        "list": lambda key: list(map(text, redis.lrange(key, 0, -1))),
    }
    kinds = {key: text(redis.type(key)) for key in redis.keys("winnable:*") if redis.ttl(key) == -1}
    return {text(key): {kind: readers[kind](key)} for key, kind in sorted(kinds.items())}
