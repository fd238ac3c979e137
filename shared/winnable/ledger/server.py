"""How to start a Redis that may hold the ledger."""

from pathlib import Path

START_SCRIPT = Path(__file__).with_name("start-redis.sh")


def redis_command(folder: Path, server: str, *arguments: str) -> list[str]:
    """The command for a server with its data in `folder`, which mends a torn file first."""
    return ["sh", str(START_SCRIPT), str(folder), server, *arguments, "--dir", str(folder)]
