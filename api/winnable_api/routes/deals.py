"""Single deals: reading one, looking one up in a job, and having one solved."""

from http import HTTPStatus

from flask import Response, url_for
from pydantic import BaseModel, Field

from winnable.game.cards import RANKS, SUITS, Deck, deck_names, parse_deck
from winnable.game.dealfiles import FORMATS, write_deal
from winnable.game.referee import Board
from winnable.game.rules import Rules
from winnable.game.wording import describe
from winnable.jobs.fields import DealNumber
from winnable.jobs.models import Answer, DealRequest, Solve, SolveRequest
from winnable.jobs.plans import plan_deal
from winnable.outcomes import Verdict, verdict_of
from winnable.results.export import node_range
from winnable_api.bodies import answer
from winnable_api.context import service
from winnable_api.openapi import api_blueprint, refusals
from winnable_api.routes.jobs import JobPath
from winnable_api.streams import reader

blueprint = api_blueprint("deals", "Read and solve single deals.")


class Layout(Answer):
    """The opening position. The last card of each pile is its top."""

    base: str
    """The rank that the foundations start from."""
    columns: list[list[str]]
    hidden: list[int]
    """How many cards of each column are face down."""
    foundations: dict[str, list[str]]
    """By suit: C, D, H and S."""
    stock: list[str]
    """In the order in which it is dealt."""
    waste: list[str]
    reserves: list[list[str]]


class Deal(Answer):
    """A deal, as it was read."""

    variant: str
    rules: Rules
    words: list[str]
    """The rules as sentences."""
    cards: list[str]
    """The 52 cards in deck order."""
    layout: Layout
    formats: dict[str, str]
    """The deal as a file of each format: sequence, quagnes, board and solvitaire."""


class JobDeal(Deal):
    """One deal of a job, with its outcome. That is null until the deal is finished."""

    deal: DealNumber
    verdict: Verdict | None = None
    min_nodes: int | None = None
    """Its search took from `min_nodes` to `max_nodes` nodes."""
    max_nodes: int | None = None


class DealSolve(Solve):
    """One deal that the workers solve ahead of all jobs."""

    layout: Layout


class JobDealPath(JobPath):
    deal: DealNumber = Field(description="The deal's number. Own decks count from 1.")


class SolvePath(BaseModel):
    id: str = Field(description="The solve's id.")


@blueprint.post("/deals", responses={200: Deal})
def read_deal(body: DealRequest) -> Response:
    """Read a deal without solving it, and get it in every file format"""
    return answer(_deal(body.variant, *plan_deal(body)))


@blueprint.get("/jobs/<id>/deals/<deal>", responses={200: JobDeal, **refusals(404, 503)})
def get_job_deal(path: JobDealPath) -> Response:
    """Get one deal of a job, with its verdict"""
    job = service().ledger.get(path.id)
    deck = service().ledger.deck(job, path.deal)
    (outcome,) = b"".join(reader(job)(path.deal - job.first_deal, 1))
    deal = JobDeal(**dict(_deal(job.variant, job.rules, deck)), deal=path.deal)
    if outcome:
        deal.verdict = verdict_of(outcome)
        deal.min_nodes, deal.max_nodes = node_range(outcome)
    return answer(deal)


@blueprint.post("/solves", responses={202: DealSolve, **refusals(429, 503)})
def submit_solve(body: SolveRequest) -> Response:
    """Have the workers solve one deal, ahead of all jobs

    Ask its `Location` until `state` is `done` or `failed`.
    """
    solve = service().ledger.submit_solve(body)
    location = url_for("deals.get_solve", id=solve.id)
    return answer(_with_layout(solve), HTTPStatus.ACCEPTED, location)


@blueprint.get("/solves/<id>", responses={200: DealSolve, **refusals(404, 503)})
def get_solve(path: SolvePath) -> Response:
    """Get a solve: once it is done, its verdict and moves"""
    return answer(_with_layout(service().ledger.get_solve(path.id)))


def _deal(variant: str, rules: Rules, deck: Deck) -> Deal:
    return Deal(
        variant=variant,
        rules=rules,
        words=describe(rules),
        cards=deck_names(deck),
        layout=_layout(rules, deck),
        formats={format: write_deal(deck, rules, format) for format in FORMATS},
    )


def _with_layout(solve: Solve) -> DealSolve:
    return DealSolve(**dict(solve), layout=_layout(solve.rules, parse_deck(solve.cards)))


def _layout(rules: Rules, deck: Deck) -> Layout:
    board = Board(rules, deck)
    return Layout(
        base=RANKS[board.base_rank],
        columns=list(map(deck_names, board.columns)),
        hidden=board.hidden,
        foundations=dict(zip(SUITS, map(deck_names, board.foundations), strict=True)),
        stock=deck_names(board.stock),
        waste=deck_names(board.waste),
        reserves=list(map(deck_names, board.reserves)),
    )
