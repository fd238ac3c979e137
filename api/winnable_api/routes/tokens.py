"""Named tokens, the caps on their owners, and a browser's pass for downloads."""

from http import HTTPStatus

from flask import Response, request
from pydantic import BaseModel, Field

from winnable.errors import InputError
from winnable.jobs.models import Answer
from winnable.jobs.owners import FIRST_ADMIN, Caps, NewToken, Role, Token, TokenList, TokenRequest
from winnable.ledger.tokens import no_such_token, pass_of
from winnable_api.access import PASS_COOKIE, Guard, needs_token
from winnable_api.bodies import answer, no_content
from winnable_api.callers import caller, sent_token
from winnable_api.context import service
from winnable_api.openapi import PREFIX, api_blueprint, refusals

# Long enough for a download to begin.
PASS_SECONDS = 60

blueprint = api_blueprint("tokens", "Who may use this server, and how much.")


class TokenPath(BaseModel):
    name: str = Field(description="The token's name.")


class Session(Answer):
    """Whose token this is."""

    owner: str | None
    """Null on a server that has no token."""
    role: Role | None


@blueprint.post("/tokens", responses={201: NewToken, **refusals(409)})
@Guard("admin")
def add_token(body: TokenRequest) -> Response:
    """Make a token

    The answer is the only place where its secret is ever shown.
    """
    if body.name == FIRST_ADMIN and body.role != "admin":
        raise InputError(f"The name {FIRST_ADMIN} is for an admin's token. Choose another.", "name")
    # Caps come first, so that no token is ever in force without them.
    if not any(token.name == body.name for token in service().ledger.tokens.all()):
        _change_caps(body.name, body)
    token, secret = service().ledger.tokens.add(body.name, body.role, _needs_admin())
    return answer(NewToken(**dict(_with_usage(token)), token=secret), HTTPStatus.CREATED)


@blueprint.get("/tokens", responses={200: TokenList})
@Guard("admin")
def list_tokens() -> Response:
    """List the named tokens, with their owners' caps and use"""
    return answer(TokenList(tokens=list(map(_with_usage, service().ledger.tokens.all()))))


@blueprint.patch("/tokens/<name>", responses={200: Token, **refusals(404)})
@Guard("admin")
def change_caps(path: TokenPath, body: Caps) -> Response:
    """Change an owner's caps

    A cap that is left out stays as it is, and null lifts one.
    """
    for token in service().ledger.tokens.all():
        if token.name == path.name:
            _change_caps(token.name, body)
            return answer(_with_usage(token))
    raise no_such_token()


@blueprint.delete("/tokens/<name>", responses={204: None, **refusals(404, 409)})
@Guard("admin")
def revoke_token(path: TokenPath) -> Response:
    """Revoke a token

    Its owner's jobs stay and run on. A new token of the same name owns them.
    """
    service().ledger.tokens.revoke(path.name, _needs_admin())
    return no_content()


@blueprint.post("/session", responses={200: Session})
@Guard("player")
def open_session() -> Response:
    """Learn whose token this is, and let this browser follow links to downloads for a minute"""
    response = answer(Session(owner=caller().name, role=caller().role))
    if needs_token():
        response.set_cookie(
            PASS_COOKIE,
            pass_of(sent_token()),
            max_age=PASS_SECONDS,
            path=PREFIX,
            secure=request.is_secure,
            httponly=True,
            samesite="Strict",
        )
    return response


def _needs_admin() -> bool:
    return service().settings.api_token is None


def _with_usage(token: Token) -> Token:
    return token.model_copy(update=dict(service().ledger.usage(token.name)))


def _change_caps(owner: str, changes: Caps) -> None:
    ledger, names = service().ledger, set(Caps.model_fields)
    if given := changes.model_dump(include=names, exclude_unset=True):
        ledger.set_caps(owner, Caps(**ledger.usage(owner).model_dump(include=names) | given))
