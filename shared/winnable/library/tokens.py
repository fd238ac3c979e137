"""A server's named tokens, as `Client.tokens`. All of this needs an admin's token."""

from collections.abc import Iterator
from typing import TypedDict, Unpack

from winnable.jobs.owners import Caps, NewToken, Role, Token, TokenList, TokenRequest
from winnable.library.connection import Connection, segment
from winnable.library.inputs import checked


class CapOptions(TypedDict, total=False):
    """A cap that is left out stays as it is, and None lifts one."""

    max_open_jobs: int | None
    max_cpu_hours: float | None


class Tokens:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __iter__(self) -> Iterator[Token]:
        """Every token, with its owner's caps and use."""
        return iter(self._connection.ask(TokenList, "GET", "/tokens", repeat=True).tokens)

    def add(self, name: str, role: Role = "member", **caps: Unpack[CapOptions]) -> NewToken:
        """Make a token. Its secret, `token`, is never shown again."""
        checked(TokenRequest, name=name, role=role, **caps)
        body = {"name": name, "role": role, **caps}
        return self._connection.ask(NewToken, "POST", "/tokens", json=body)

    def cap(self, name: str, **caps: Unpack[CapOptions]) -> Token:
        """Change the most that an owner may use."""
        checked(Caps, **caps)
        return self._connection.ask(Token, "PATCH", _path(name), json=caps, repeat=True)

    def revoke(self, name: str) -> None:
        """End a token. Its owner's jobs stay and run on."""
        self._connection.send("DELETE", _path(name))


def _path(name: str) -> str:
    return f"/tokens/{segment(name, 'token')}"
