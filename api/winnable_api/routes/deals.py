"""Single deals and positions: reading one, playing moves on it, and looking one up in a job."""

from flask import Response
from pydantic import Field

from winnable.game.cards import deck_names, suit_of
from winnable.game.dealfiles import write_position
from winnable.game.numbering import Numbering
from winnable.game.referee import Board, Move
from winnable.game.rules import Rules
from winnable.game.steps import is_from_pysolfc, steps
from winnable.game.wording import describe
from winnable.jobs.fields import DealNumber
from winnable.jobs.layout import Layout
from winnable.jobs.models import Answer
from winnable.jobs.question import PEEKED_CARDS
from winnable.jobs.solves import DealRequest, PlayedGame, plan_game
from winnable_api.access import Guard
from winnable_api.bodies import answer
from winnable_api.context import service
from winnable_api.deal_pages import ListedDeal, page_of_deals
from winnable_api.openapi import api_blueprint, refusals
from winnable_api.routes.jobs import JobPath

blueprint = api_blueprint("deals", "Read single deals, and play moves on them.")


class Deal(Answer):
    """A deal, as it was read."""

    variant: str
    rules: Rules
    words: list[str]
    """The rules as sentences."""
    name: str | None = None
    """The name that its file gives it."""
    skipped: list[str] = Field(default_factory=list)
    """What was passed over in its file, as sentences."""
    cards: list[str]
    """The 52 cards in deck order. Empty for a game given in mid-play, or with unknown cards."""
    layout: Layout
    """The position after any moves."""
    formats: dict[str, str]
    """That position as a file, in each format that can hold it."""


class PlayedLayout(Layout):
    """A position, with what is needed to show it."""

    deal_size: int
    """How many cards a deal takes from the stock."""
    peeked: list[str]
    """The cards of the stock that `peek` shows."""
    automatic: bool = False
    """The move before is a deal that PySolFC makes by itself."""


class Play(Deal):
    """A deal, and the moves that were played on it."""

    deal: DealNumber | None = None
    numbering: Numbering | None = None
    start: str
    """The position before the moves, as a board that reads back whole."""
    after: list[str]
    layouts: list[PlayedLayout]
    """The start, and the position after each move."""
    legal_moves: list[str]
    """In the last position."""
    finish: list[str]
    """Moves to the foundations that win from there, if those are all that it takes."""
    won: bool


class JobDeal(ListedDeal, Deal):
    """One deal of a job, with its outcome. That is null until the deal is finished."""


class JobDealPath(JobPath):
    deal: DealNumber = Field(description="The deal's number. Own decks count from 1.")


@blueprint.post("/deals", responses={200: Deal})
@Guard("player", stateless=True)
def read_deal(body: DealRequest) -> Response:
    """Read a deal without solving it, and get it in every file format"""
    return answer(_deal(body.variant, plan_game(body)))


@blueprint.post("/positions", responses={200: Play})
@Guard("player", stateless=True)
def play(body: DealRequest) -> Response:
    """Play moves on a deal, and get each position and the legal moves of the last"""
    game = plan_game(body)
    line = steps(game.start, game.moves, is_from_pysolfc(body.variant, body.numbering))
    played = Play(
        **dict(_deal(body.variant, game)),
        deal=body.deal,
        numbering=None if body.deal is None else body.numbering,
        start=write_position(game.start, "board"),
        after=list(map(str, game.moves)),
        layouts=[_shown(game.start), *(_shown(step.board, step.automatic) for step in line)],
        legal_moves=list(map(str, game.end.legal_moves())),
        finish=list(map(str, _finish(game.end))),
        won=game.end.is_won,
    )
    return answer(played)


@blueprint.get("/jobs/<id>/deals/<deal>", responses={200: JobDeal, **refusals(404, 503)})
def get_job_deal(path: JobDealPath) -> Response:
    """Get one deal of a job, with its verdict"""
    job = service().ledger.get(path.id)
    deck = service().ledger.deck(job, path.deal)
    (listed,) = page_of_deals(service().ledger, job, path.deal - job.first_deal, 1).deals
    board = Board(job.rules, deck)
    deal = _deal(job.variant, PlayedGame(board, deck, [], board))
    return answer(JobDeal(**dict(deal) | dict(listed)))


def _deal(variant: str, game: PlayedGame) -> Deal:
    return Deal(
        variant=variant,
        rules=game.start.rules,
        words=describe(game.start.rules),
        name=game.name,
        skipped=list(game.skipped),
        cards=deck_names(game.deck or ()),
        layout=Layout.of(game.end),
        formats={format: game.text(format) for format in game.formats},
    )


def _finish(board: Board) -> list[Move]:
    if board.stock or board.unknown:
        return []
    board = board.copy()
    moves = []
    while not board.is_won:
        piles = *board.columns, board.waste, *board.reserves, *board.cells
        tops = (pile[-1] for pile in piles if pile)
        ready = [
            card for card in tops if board.level(card) == len(board.foundations[suit_of(card)])
        ]
        if not ready:
            return []
        moves.append(Move(min(ready, key=board.level)))
        board.play(moves[-1])
    return moves


def _shown(board: Board, automatic: bool = False) -> PlayedLayout:
    layout = Layout.of(board)
    peeked = layout.stock if len(layout.stock) <= PEEKED_CARDS else []
    return PlayedLayout(
        **dict(layout), deal_size=board.rules.deal_size, peeked=peeked, automatic=automatic
    )
