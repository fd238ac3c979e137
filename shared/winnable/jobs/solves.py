"""Questions about one game: is this position won, and where was the win thrown away?"""

import base64
from abc import abstractmethod
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, StrictBool, model_validator

from winnable.errors import InputError
from winnable.game.cards import Deck, deck_names, parse_deck
from winnable.game.dealfiles import (
    FORMATS,
    POSITION_FORMATS,
    InputFormat,
    Start,
    read_start,
    write_deal,
    write_position,
)
from winnable.game.notation import parse_moves
from winnable.game.numbering import Numbering, numbered_deck
from winnable.game.referee import Board, Move, play_moves
from winnable.game.rules import Rules
from winnable.game.variants import resolve_rules, title
from winnable.jobs.audits import AuditResult
from winnable.jobs.fields import DealNumber, with_shown_number
from winnable.jobs.layout import Layout, board_of
from winnable.jobs.models import FINISHED_STATES, Answer, RulesRequest, require_one_of
from winnable.jobs.question import Approach, Asking, LineKind, Player, Question
from winnable.outcomes import Verdict

SolveState = Literal["queued", "running", "done", "failed"]
Words = Annotated[list[str], Field(fail_fast=True)]


class StartRequest(RulesRequest):
    """Where a game starts. Give exactly one of `deal`, `cards`, `text` and `file_base64`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"variant": "agnes", "deal": 1}]})

    deal: DealNumber | None = None
    """A deal's number. PySolFC's may be given as it shows them: "#123" or "ms24"."""
    numbering: Numbering = "winnable"
    cards: Words | None = None
    """The 52 cards in deck order."""
    text: str | None = None
    """A deal or a position in any of the file formats."""
    file_base64: str | None = None
    """The bytes of such a file, in any encoding."""
    format: InputFormat | None = None
    """The format of that text or file. Without this, it is told from the text."""

    @model_validator(mode="before")
    @classmethod
    def _as_pysolfc_shows_it(cls, fields: Any) -> Any:
        return with_shown_number(fields, "deal")


class DealRequest(StartRequest):
    """One position. Give exactly one of `deal`, `cards`, `text` and `file_base64`."""

    after: Words | str = Field(default_factory=list)
    """Moves to play first: a list, or text as it was pasted."""


class SolveRequest(Approach, DealRequest):
    """One position to solve. Give exactly one of `deal`, `cards`, `text` and `file_base64`."""

    audit: StrictBool = False
    """Prove a loss again, by a second search that shares no code with the first."""
    line: LineKind = "short"
    """`quick` is the line that came with the verdict. `shortest` is proved, if `max_nodes` last."""
    marks: StrictBool = False
    """Also say of each legal move whether it keeps the win. They share a second `max_nodes`."""


class ReviewRequest(Approach, StartRequest):
    """A played game. Give `moves`, and exactly one of `deal`, `cards`, `text` and `file_base64`.

    `max_nodes` is the budget of the whole review.
    """

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"variant": "agnes", "deal": 1, "moves": "deal deal"}]}
    )

    moves: Words | str
    """A list, or text as it was pasted."""


class Inquiry(Asking, Answer):
    """What a solve and a review have in common."""

    id: str
    state: SolveState
    variant: str
    cards: list[str]
    """The deck. It is empty if the game was given in mid-play, or with unknown cards."""
    layout: Layout | None = None
    """The position that the verdict is about."""
    solver_version: str
    verdict: Verdict | None = None
    """A blind player's loss proves nothing about the position."""
    nodes: int | None = None
    error: str | None = None
    notice: str | None = None
    """What it is waiting for, when it needs somebody's help."""

    @property
    def finished(self) -> bool:
        """Whether there is a verdict or an error."""
        return self.state in FINISHED_STATES

    def __repr__(self) -> str:
        game = f"{title(self.variant, self.rules)}, {self.player} player"
        return f"<{type(self).__name__}: {game}, {self.verdict or self.state}, {self._gist()}>"

    __str__ = __repr__

    @abstractmethod
    def _gist(self) -> str: ...


class Solve(Inquiry):
    """One position that the workers solve ahead of all jobs."""

    after: list[str] = Field(default_factory=list)
    """The moves that were played first."""
    moves: list[str] = Field(default_factory=list)
    """A line that wins from there or reaches the `score`, or a blind player's game as played."""
    hint: str | None = None
    """What the first of the thoughtful player's moves is for, such as "to reach 7H"."""
    purposes: list[str] = Field(default_factory=list)
    """The same for each of them."""
    shortest: bool | None = None
    """For a win with `line` shortest, whether it is proved that no line is shorter."""
    lower_bound: int | None = None
    """Then no win has fewer moves than this. Redeals are not counted."""
    score: int | None = None  # type: ignore[assignment]
    """If it was asked for, the cards that are home after the moves."""
    score_proved: bool | None = None
    """Whether no line brings more home. Null for a blind player."""
    grade: int | None = None
    """With `graded`, how hard a won position is: 1 to 5."""
    marks: dict[str, Verdict] | None = None
    """If they were asked for, the verdict after each legal move."""
    tries_won: int | None = None
    why: str | None = None
    """Why the position is lost, in words that a player can check."""
    why_cards: list[str] = Field(default_factory=list)
    """The cards that this is about."""
    audit: AuditResult | None = None
    """If one was asked for. A refuted loss is given as the win that it is."""

    @property
    def question(self) -> Question:
        """Here `score` holds the answer, and so says whether it was asked for."""
        return Asking.model_validate(dict(self) | {"score": self.score is not None}).question

    def _gist(self) -> str:
        return f"{len(self.moves)} moves"


class Review(Inquiry):
    """A played game, whose moves are all legal. `verdict` is that of its last position."""

    moves: list[str]
    first_losing_move: int | None = None
    """The move, from 1, before which the game is proved won and after which it is proved lost."""
    better_move: str | None = None
    """What would have kept the win there."""
    won_until: int | None = None
    """The most moves after which the game is proved won. 0 is the start."""
    lost_from: int | None = None
    """The fewest moves after which it is proved lost. Between the two, the budget left it open."""
    winning_line: list[str] = Field(default_factory=list)
    """A win from the position after `won_until` moves."""

    def _gist(self) -> str:
        return f"first losing move {self.first_losing_move}"


class OpenSolve(Answer):
    """A solve or a review that waits for a worker, or has one."""

    id: str
    kind: Literal["solve", "review"]
    state: SolveState
    variant: str
    player: Player
    max_nodes: int
    owner: str | None = None
    created_at: datetime


class OpenSolves(Answer):
    """The open solves and reviews, oldest first."""

    solves: list[OpenSolve]


class SolveSpec(Asking):
    """What a solver is sent: decks or one position, whose moves are wanted, or a game to review."""

    variant: str
    decks: list[Deck] = Field(default_factory=list)
    start: Layout | None = None
    """In place of `decks`."""
    after: list[str] = Field(default_factory=list)
    review: bool = False
    explain: bool = False
    """A loss gets its reason, and each move its purpose."""
    audit: bool = False
    line: LineKind = "quick"
    marks: bool = False

    def starts(self) -> list[Board]:
        if self.start is not None:
            return [board_of(self.start, self.rules)]
        return [Board(self.rules, deck) for deck in self.decks]

    def played(self) -> list[Move]:
        return [Move.parse(move) for move in self.after]

    def answer(self, **progress: Any) -> Solve | Review:
        """What users see of a single position, given its id, state and findings."""
        fields = {
            **dict(self.question),
            "score": False if self.review else None,
            "variant": self.variant,
            "cards": deck_names(self.decks[0]) if self.decks else [],
            "layout": Layout.of(play_moves(self.starts()[0], self.played())),
            **progress,
        }
        if self.review:
            return Review.model_validate({**fields, "moves": self.after})
        return Solve.model_validate({**fields, "after": self.after})


@dataclass(frozen=True)
class PlayedGame:
    """A start, legal moves from there, and the position that they lead to."""

    start: Board
    deck: Deck | None
    moves: list[Move]
    end: Board
    name: str | None = None
    skipped: tuple[str, ...] = ()
    """What the reader of a file passed over, in sentences."""

    @property
    def formats(self) -> tuple[str, ...]:
        """Those that can hold the last position."""
        return FORMATS if self.deck and not self.moves else POSITION_FORMATS

    def text(self, format: str) -> str:
        """The last position as a file."""
        if self.deck and not self.moves:
            return write_deal(self.deck, self.start.rules, format)
        return write_position(self.end, format)


def plan_game(request: DealRequest | ReviewRequest) -> PlayedGame:
    """Raises InputError if the game cannot be read, or a move is illegal."""
    rules = resolve_rules(request.variant, request.rules)
    given = require_one_of(request, "deal", "cards", "text", "file_base64")
    if request.format is not None and given in ("deal", "cards"):
        raise InputError("format names the format of a file or a text: give one.", "format")
    try:
        start = _read_start(request, rules)
    except InputError as error:
        raise InputError(str(error), "numbering" if error.field == "numbering" else given) from None
    field = "after" if isinstance(request, DealRequest) else "moves"
    try:
        moves = parse_moves(getattr(request, field), start.board)
        end = play_moves(start.board, moves)
        return PlayedGame(start.board, start.deck, moves, end, start.name, start.skipped)
    except InputError as error:
        raise type(error)(str(error), field) from None


def plan_solve(request: SolveRequest | ReviewRequest) -> SolveSpec:
    """Raises InputError if there can be no answer."""
    game = plan_game(request)
    question, review = request.under(game.start.rules), isinstance(request, ReviewRequest)
    if review and question.is_blind:
        raise InputError("A review rests on proofs, so its player is the thoughtful one.", "player")
    if review and question.has_details:
        raise InputError("A review has no score and no grade: solve the position for those.")
    wanted: dict[str, Any] = {"line": "short"} | request.model_dump(
        include={"audit", "line", "marks"}
    )
    for name in ("audit", "marks"):
        if wanted.get(name) and question.is_blind:
            raise InputError(f"{name} needs proofs, so its player is the thoughtful one.", name)
    question.check_line(wanted["line"])
    if game.start.unknown and not question.is_blind:
        raise InputError(
            f"A verdict needs every card, and {len(game.start.unknown)} are given as ??. Name them,"
            " or ask the casual or the expert player for a hint, which needs none of them.",
            "player",
        )
    if game.end.shows_unknown_card:
        message = "The last move turns up a card given as ??. Give the board as it is now."
        raise InputError(message, "after")
    return SolveSpec(
        **dict(question),
        variant=request.variant,
        decks=[game.deck] if game.deck else [],
        start=None if game.deck else Layout.of(game.start),
        after=list(map(str, game.moves)),
        review=review,
        explain=not question.is_blind,
        **wanted,
    )


def _read_start(request: StartRequest, rules: Rules) -> Start:
    if request.text is not None:
        return read_start(request.text, rules, request.format)
    if request.file_base64 is not None:
        try:
            data = base64.b64decode(request.file_base64, validate=True)
        except ValueError:
            raise InputError("file_base64 is not valid base64.") from None
        return read_start(data, rules, request.format)
    if request.deal is None:
        deck = parse_deck(request.cards or ())
    else:
        deck = numbered_deck(request.deal, rules, request.numbering)
    return Start(Board(rules, deck), deck, name=None, skipped=())
