"""The options that tell one game from another. The defaults are those of `agnes`."""

from operator import ge
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, SUITS

MAX_COLUMNS = 18
MAX_CELLS = 8
MAX_DRAW = 13
MAX_PASSES = 9

_ColumnSize = Annotated[int, Field(strict=True, ge=1, le=DECK_SIZE)]
_FaceDownCounts = Annotated[
    tuple[Annotated[int, Field(strict=True, ge=0, lt=DECK_SIZE)], ...],
    Field(min_length=1, max_length=MAX_COLUMNS),
]
_CellCount = Annotated[int, Field(strict=True, ge=0, le=MAX_CELLS)]
_PassCount = Annotated[int, Field(strict=True, ge=1, le=MAX_PASSES)]

# The options that only a game with a waste can change.
WASTE_OPTIONS = ("draw", "passes")


class Rules(BaseModel):
    """A full, valid set of options."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    columns: tuple[_ColumnSize, ...] = Field(
        default=(1, 2, 3, 4, 5, 6, 7),
        min_length=1,
        max_length=MAX_COLUMNS,
        description="Cards in each column at the start.",
    )
    face_down: StrictBool | _FaceDownCounts = Field(
        default=False,
        description="All but the last card of each column start face down, or a count for each.",
    )
    base: Literal["dealt", "ace", "aces-home"] = Field(
        default="dealt",
        description="Foundations start from the first card's rank, from aces, or with the aces.",
    )
    pack: Literal["color", "alternate", "suit", "any", "other-suit"] = Field(
        default="color",
        description="The suits that a card packs on: by color, its own, any, or any other.",
    )
    runs: Literal["suit", "packed", "single", "any"] = Field(
        default="suit",
        description="What moves together: packed cards of one suit, packed cards, none, or any.",
    )
    split_runs: StrictBool = Field(
        default=True, description="Part of a run may move to another column."
    )
    spaces: Literal["any", "top-rank", "none", "reserve"] = Field(
        default="any", description="Which card may fill an empty column."
    )
    space_takes: Literal["run", "card"] = Field(
        default="run", description="An empty column takes a run, or only a single card."
    )
    late_spaces: StrictBool = Field(
        default=False, description="Spaces may be filled only after the first deal from the stock."
    )
    stock: Literal["columns", "waste", "reserve"] = Field(
        default="columns", description="Where a deal from the stock puts its cards."
    )
    top_on_base: StrictBool = Field(
        default=False, description="A top-rank card packs on a base-rank card."
    )
    take_back: StrictBool = Field(
        default=False, description="The top card of a foundation may return to the tableau."
    )
    draw: int = Field(
        default=1,
        strict=True,
        ge=1,
        le=MAX_DRAW,
        description="With a waste, how many cards a deal turns.",
    )
    passes: _PassCount | Literal["unlimited"] = Field(
        default=1, description="With a waste, the times through the stock."
    )
    pack_up: StrictBool = Field(
        default=False, description="A card also packs on one a level lower."
    )
    cells: _CellCount = Field(default=0, description="Cells, which each hold one card.")
    filled_cells: _CellCount = Field(default=0, description="How many cells start with a card.")
    reserve: tuple[_ColumnSize, ...] = Field(
        default=(), max_length=DECK_SIZE, description="Cards in each reserve pile that is laid out."
    )

    @property
    def hidden_counts(self) -> tuple[int, ...]:
        """The cards that start face down in each column."""
        if isinstance(self.face_down, tuple):
            return self.face_down
        return tuple(size - 1 if self.face_down else 0 for size in self.columns)

    @property
    def reserve_sizes(self) -> tuple[int, ...]:
        """The cards that each reserve pile starts with."""
        return (1,) * len(self.columns) if self.stock == "reserve" else self.reserve

    @property
    def stock_size(self) -> int:
        """The cards that are left once the game is laid out."""
        home = {"dealt": 1, "ace": 0, "aces-home": len(SUITS)}[self.base]
        return DECK_SIZE - home - sum(self.columns) - self.filled_cells - sum(self.reserve_sizes)

    @property
    def deal_size(self) -> int:
        """The cards that a deal takes from the stock, while they last."""
        return self.draw if self.stock == "waste" else len(self.columns)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        for name in WASTE_OPTIONS:
            if self.stock != "waste" and getattr(self, name) != 1:
                raise InputError(f"{name}={getattr(self, name)} needs stock=waste", name)
        for name, is_broken, fault in self._conditions():
            if is_broken:
                raise InputError(fault, name)
        if self.stock_size < 0:
            needed = DECK_SIZE - self.stock_size
            fault = f"these columns make a layout of {needed} cards, and the deck has {DECK_SIZE}"
            raise InputError(fault, "columns")
        return self

    def _conditions(self) -> list[tuple[str, bool, str]]:
        has_runs, hidden = self.runs in ("suit", "packed"), self.hidden_counts
        return [
            (
                "face_down",
                len(hidden) != len(self.columns) or any(map(ge, hidden, self.columns)),
                "face_down needs a count for each column, which leaves its last card face up",
            ),
            (
                "pack_up",
                self.pack_up and (has_runs or self.top_on_base),
                "pack_up needs runs=single or runs=any, and top_on_base=false",
            ),
            (
                "split_runs",
                not (self.split_runs or has_runs),
                "split_runs=false needs runs=suit or runs=packed",
            ),
            (
                "filled_cells",
                self.filled_cells > self.cells,
                f"filled_cells={self.filled_cells} needs at least as many cells",
            ),
            (
                "reserve",
                bool(self.reserve) and self.stock == "reserve",
                "stock=reserve lays out its own reserve piles, so reserve must be empty",
            ),
            (
                "spaces",
                self.spaces == "reserve" and (len(self.reserve) != 1 or self.late_spaces),
                "spaces=reserve needs one reserve pile, as in reserve=13, and late_spaces=false",
            ),
        ]


def option_values(name: str) -> tuple[str | int | bool, ...]:
    """All that an option can be, the default first. Lists of counts are too many to give."""
    counted: dict[str, tuple[str | int, ...]] = {
        "columns": (),
        "reserve": (),
        "face_down": (False, True),
        "cells": tuple(range(MAX_CELLS + 1)),
        "filled_cells": tuple(range(MAX_CELLS + 1)),
        "draw": tuple(range(1, MAX_DRAW + 1)),
        "passes": (*range(1, MAX_PASSES + 1), "unlimited"),
    }
    field = Rules.model_fields[name]
    if field.annotation is bool:
        return field.default, not field.default
    return counted.get(name, get_args(field.annotation))


def tableau_order(rules: Rules) -> list[int]:
    """The column, from 0, that each tableau card of a deck is laid in."""
    return [
        column
        for row in range(max(rules.columns))
        for column, size in enumerate(rules.columns)
        if row < size
    ]
