"""Named tokens. Only a digest of each is stored, from which nothing can be sent to the API."""

import hashlib
import json
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from winnable.errors import ConflictError, NotFoundError
from winnable.jobs.owners import Role, Token
from winnable.ledger.store import Store, key

# Each token's record, by its digest. Stored tokens depend on this and on `digest_of_pass`.
TOKENS = key("tokens")

MAX_TOKENS = 1000
SECRET_BYTES = 32


def pass_of(secret: str) -> str:
    """What lets a browser download as a token's holder, and does not give the token away."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).hexdigest()


def digest_of_pass(download_pass: str) -> str:
    """A secret is too long to be guessed, so a quick hash is as safe as a slow one."""
    return pass_of(download_pass)


class Tokens:
    """`needs_admin` says that the settings have no token, so one here must be an admin's."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def exist(self) -> bool:
        with self._store.explained():
            return bool(self._store.redis.exists(TOKENS))

    def find(self, download_pass: str) -> Token | None:
        with self._store.explained():
            record = self._store.redis.hget(TOKENS, digest_of_pass(download_pass))
        return Token.model_validate_json(record) if record else None

    def all(self) -> list[Token]:
        with self._store.explained():
            records = self._store.redis.hvals(TOKENS)
        return sorted(map(Token.model_validate_json, records), key=lambda token: token.name)

    def add(self, name: str, role: Role, needs_admin: bool) -> tuple[Token, str]:
        """A new token, and its secret."""
        secret = f"wn_{secrets.token_urlsafe(SECRET_BYTES)}"
        token = Token(name=name, role=role, created_at=datetime.now(UTC))
        digest = digest_of_pass(pass_of(secret))

        def change(tokens: dict[str, Token], redis: Any) -> None:
            if any(other.name == name for other in tokens.values()):
                raise ConflictError(f"There is a token named {name} already. Revoke it first.")
            if len(tokens) >= MAX_TOKENS:
                raise ConflictError(f"There are {MAX_TOKENS:,} tokens, the limit. Revoke some.")
            if needs_admin and not tokens and role != "admin":
                raise ConflictError(
                    "The first token closes the server to all who have none, so it must be an"
                    " admin's. Make that one first, or set WINNABLE_API_TOKEN where the API runs."
                )
            record = token.model_dump(mode="json", include={"name", "role", "created_at"})
            redis.hset(TOKENS, digest, json.dumps(record))

        self._change(change)
        return token, secret

    def revoke(self, name: str, needs_admin: bool) -> None:
        def change(tokens: dict[str, Token], redis: Any) -> None:
            digests = [digest for digest, token in tokens.items() if token.name == name]
            if not digests:
                raise no_such_token()
            admins = {token.name for token in tokens.values() if token.role == "admin"}
            if needs_admin and admins == {name}:
                raise ConflictError(
                    "This is the last admin's token. Make another first, or set WINNABLE_API_TOKEN"
                    " where the API runs."
                )
            redis.hdel(TOKENS, *digests)

        self._change(change)

    def _change(self, change: Callable[[dict[str, Token], Any], None]) -> None:
        """Decides on the tokens as they are, and again if they have changed meanwhile."""

        def attempt(redis: Any) -> None:
            records = redis.hgetall(TOKENS).items()
            tokens = {each.decode(): Token.model_validate_json(text) for each, text in records}
            redis.multi()
            change(tokens, redis)

        with self._store.explained():
            self._store.redis.transaction(attempt, TOKENS)


def no_such_token() -> NotFoundError:
    return NotFoundError("There is no token of that name. `winnable token list` shows them.")
