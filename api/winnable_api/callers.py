"""Whose a request is, by its token."""

import hmac
from dataclasses import dataclass
from typing import get_args

from flask import g, request

from winnable.jobs.owners import FIRST_ADMIN, Role
from winnable.ledger.tokens import pass_of
from winnable_api.context import service


@dataclass(frozen=True)
class Caller:
    """Without a valid token there is no name, and no role unless the server has no tokens."""

    name: str | None = None
    role: Role | None = None

    def is_at_least(self, role: Role) -> bool:
        ranks = get_args(Role)
        return self.role is not None and ranks.index(self.role) >= ranks.index(role)


def caller() -> Caller:
    """The sender of this request. It may take Redis to tell."""
    if "caller" not in g:
        g.caller = holder_of(sent_token() and pass_of(sent_token()))
    found: Caller = g.caller
    return found


def holder_of(download_pass: str) -> Caller:
    first_token, tokens = service().settings.api_token, service().ledger.tokens
    if first_token is not None:
        expected = pass_of(first_token.get_secret_value().strip())
        if hmac.compare_digest(download_pass.encode(errors="replace"), expected.encode()):
            return Caller(FIRST_ADMIN, "admin")
    if download_pass and (token := tokens.find(download_pass)):
        return Caller(token.name, token.role)
    return Caller() if first_token is not None or tokens.exist() else Caller(role="admin")


def sent_token() -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""
