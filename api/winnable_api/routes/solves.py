"""Having the workers solve one position, or review one game."""

from http import HTTPStatus

from flask import Response, url_for
from pydantic import BaseModel, Field

from winnable.errors import NotFoundError
from winnable.jobs.models import Request
from winnable.jobs.owners import OwnerName
from winnable.jobs.solves import OpenSolves, Review, ReviewRequest, Solve, SolveRequest
from winnable_api.access import Guard, require_role
from winnable_api.bodies import answer, no_content
from winnable_api.callers import caller
from winnable_api.context import place_among, service
from winnable_api.openapi import api_blueprint, refusals

MAX_WAIT_SECONDS = 30

blueprint = api_blueprint("solves", "Solve a position, or review a game, ahead of all jobs.")


class SolvePath(BaseModel):
    id: str = Field(description="The id of the solve or the review.")


class AskerHeaders(BaseModel):
    asker: str | None = Field(
        default=None,
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="Any unique text. Give the same to withdraw your own question and no other.",
    )


class WaitQuery(Request):
    wait: float = Field(default=0, ge=0, le=MAX_WAIT_SECONDS)
    """Hold the answer back for up to this many seconds, until the search has ended."""


class OwnerQuery(Request):
    owner: OwnerName | None = None
    """Only this owner's."""


class WithdrawQuery(Request):
    everyone: bool = False
    """Stop it even if others have asked the same question."""


@blueprint.post("/solves", responses={202: Solve, **refusals(429, 503)})
@Guard("player")
def submit_solve(body: SolveRequest, query: WaitQuery, header: AskerHeaders) -> Response:
    """Have the workers solve one position

    With `wait`, a quick answer comes in this one request. Otherwise ask its `Location` until
    `state` is `done` or `failed`.
    """
    solve = _submitted(body, header.asker, query.wait)
    return answer(solve, HTTPStatus.ACCEPTED, url_for("solves.get_solve", id=solve.id))


@blueprint.get("/solves", responses={200: OpenSolves})
def list_solves(query: OwnerQuery) -> Response:
    """List the open solves and reviews, oldest first"""
    return answer(OpenSolves(solves=service().ledger.open_solves(query.owner)))


@blueprint.get("/solves/<id>", responses={200: Solve, **refusals(404, 503)})
@Guard("player")
def get_solve(path: SolvePath, query: WaitQuery) -> Response:
    """Get a solve: once it is done, its verdict and moves"""
    return answer(_found(Solve, path.id, query.wait))


@blueprint.delete("/solves/<id>", responses={204: None, **refusals(404, 503)})
@Guard("player")
def withdraw_solve(path: SolvePath, query: WithdrawQuery, header: AskerHeaders) -> Response:
    """Withdraw a solve

    An owner's askers of one question share one solve. It is stopped and forgotten when the last of
    them has withdrawn. One that has ended stays as it is.
    """
    return _withdraw(path.id, header.asker, query.everyone)


@blueprint.post("/reviews", responses={202: Review, **refusals(429, 503)})
@Guard("player")
def submit_review(body: ReviewRequest, query: WaitQuery, header: AskerHeaders) -> Response:
    """Have the workers find the move that threw the win away

    An illegal move is refused at once. Ask the `Location` until `state` is `done` or `failed`.
    """
    review = _submitted(body, header.asker, query.wait)
    return answer(review, HTTPStatus.ACCEPTED, url_for("solves.get_review", id=review.id))


@blueprint.get("/reviews/<id>", responses={200: Review, **refusals(404, 503)})
@Guard("player")
def get_review(path: SolvePath, query: WaitQuery) -> Response:
    """Get a review"""
    return answer(_found(Review, path.id, query.wait))


@blueprint.delete("/reviews/<id>", responses={204: None, **refusals(404, 503)})
@Guard("player")
def withdraw_review(path: SolvePath, query: WithdrawQuery, header: AskerHeaders) -> Response:
    """Withdraw a review, in the same way as a solve"""
    return _withdraw(path.id, header.asker, query.everyone)


def _submitted(
    body: SolveRequest | ReviewRequest, asker: str | None, wait: float
) -> Solve | Review:
    found = service().ledger.submit_solve(body, asker, caller().name)
    return _found(type(found), found.id, wait) if wait and not found.finished else found


def _withdraw(solve_id: str, asker: str | None, everyone: bool) -> Response:
    # A player's token is that of an app, whose users should not stop each other's hints.
    require_role("member" if everyone else "player")
    owner = None if caller().is_at_least("admin") else caller().name
    service().ledger.withdraw(solve_id, asker, everyone, owner)
    return no_content()


def _found(kind: type[Solve | Review], solve_id: str, wait: float) -> Solve | Review:
    with place_among(service().waiters) as may_wait:
        found = service().ledger.get_solve(solve_id, wait if may_wait else 0)
    if not isinstance(found, kind):
        raise NotFoundError(f"There is no such {kind.__name__.lower()}.")
    return found
