"""Having the workers solve one position, or review one game."""

from http import HTTPStatus

from flask import Response, url_for
from pydantic import BaseModel, Field

from winnable.errors import NotFoundError
from winnable.jobs.solves import Review, ReviewRequest, Solve, SolveRequest
from winnable_api.bodies import answer
from winnable_api.context import service
from winnable_api.openapi import api_blueprint, refusals

blueprint = api_blueprint("solves", "Solve a position, or review a game, ahead of all jobs.")


class SolvePath(BaseModel):
    id: str = Field(description="The id of the solve or the review.")


@blueprint.post("/solves", responses={202: Solve, **refusals(429, 503)})
def submit_solve(body: SolveRequest) -> Response:
    """Have the workers solve one position

    Ask its `Location` until `state` is `done` or `failed`.
    """
    solve = service().ledger.submit_solve(body)
    return answer(solve, HTTPStatus.ACCEPTED, url_for("solves.get_solve", id=solve.id))


@blueprint.get("/solves/<id>", responses={200: Solve, **refusals(404, 503)})
def get_solve(path: SolvePath) -> Response:
    """Get a solve: once it is done, its verdict and moves"""
    return _found(Solve, path.id)


@blueprint.post("/reviews", responses={202: Review, **refusals(429, 503)})
def submit_review(body: ReviewRequest) -> Response:
    """Have the workers find the move that threw the win away

    An illegal move is refused at once. Ask the `Location` until `state` is `done` or `failed`.
    """
    review = service().ledger.submit_solve(body)
    return answer(review, HTTPStatus.ACCEPTED, url_for("solves.get_review", id=review.id))


@blueprint.get("/reviews/<id>", responses={200: Review, **refusals(404, 503)})
def get_review(path: SolvePath) -> Response:
    """Get a review"""
    return _found(Review, path.id)


def _found(kind: type[Solve | Review], solve_id: str) -> Response:
    found = service().ledger.get_solve(solve_id)
    if not isinstance(found, kind):
        raise NotFoundError(f"There is no such {kind.__name__.lower()}.")
    return answer(found)
