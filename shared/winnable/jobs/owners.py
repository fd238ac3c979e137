"""Who uses a server: named tokens, their roles, and the caps on each owner's work."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from winnable.errors import WinnableError
from winnable.jobs.models import Answer, Request

Role = Literal["player", "member", "admin"]

# The owner whose token is WINNABLE_API_TOKEN.
FIRST_ADMIN = "admin"

# A name stands in addresses, logs and keys of the ledger as it is.
OwnerName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$")]


class ForbiddenError(WinnableError):
    """The token's role or owner does not allow this."""


class Caps(Request):
    """The most that one owner may use. Null is no cap."""

    max_open_jobs: int | None = Field(default=None, strict=True, ge=0, le=10**9)
    max_cpu_hours: float | None = Field(default=None, strict=True, ge=0, le=10**9)
    """Over all the owner's work so far."""


class Usage(Answer):
    """An owner's caps, and what counts against them."""

    max_open_jobs: int | None = None
    max_cpu_hours: float | None = None
    open_jobs: int = 0
    cpu_hours: float = 0


class TokenRequest(Caps):
    """A token to make. Its name is the owner of the work that is done with it."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"name": "ada", "role": "member"}]})

    name: OwnerName
    """Up to 64 letters, digits and any of . _ @ -"""
    role: Role = "member"
    """A player asks about single deals. A member also reads everything, and runs and changes
    their own jobs. An admin may do anything."""


class Token(Usage):
    """A token that is in force, without its secret."""

    name: str
    role: Role
    created_at: datetime


class NewToken(Token):
    """A token that has just been made."""

    token: str
    """The secret. The server keeps only its hash, so it is never shown again."""


class TokenList(Answer):
    """The named tokens, in the order of their names."""

    tokens: list[Token]
