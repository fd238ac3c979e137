"""The options that tell one game from another. The defaults are those of `agnes`."""

from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE

MAX_COLUMNS = 10
MAX_DRAW = 7
MAX_PASSES = 9

_ColumnSize = Annotated[int, Field(strict=True, ge=1, le=DECK_SIZE)]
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
    face_down: StrictBool = Field(
        default=False, description="All but the last card of each column start face down."
    )
    base: Literal["dealt", "ace"] = Field(
        default="dealt", description="Foundations start from the first card's rank, or from aces."
    )
    pack: Literal["color", "alternate"] = Field(
        default="color", description="Pack on the same color, or on the other color."
    )
    runs: Literal["suit", "packed"] = Field(
        default="suit", description="Packed cards move together if of one suit, or always."
    )
    split_runs: StrictBool = Field(
        default=True, description="Part of a run may move to another column."
    )
    spaces: Literal["any", "top-rank", "none"] = Field(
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

    @property
    def stock_size(self) -> int:
        """The cards that are left once the game is laid out."""
        reserves = len(self.columns) if self.stock == "reserve" else 0
        return DECK_SIZE - sum(self.columns) - (self.base == "dealt") - reserves

    @property
    def deal_size(self) -> int:
        """The cards that a deal takes from the stock, while they last."""
        return self.draw if self.stock == "waste" else len(self.columns)

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        for name in WASTE_OPTIONS:
            if self.stock != "waste" and getattr(self, name) != 1:
                raise InputError(f"{name}={getattr(self, name)} needs stock=waste", name)
        if self.stock_size < 0:
            needed = DECK_SIZE - self.stock_size
            fault = f"these columns make a layout of {needed} cards, and the deck has {DECK_SIZE}"
            raise InputError(fault, "columns")
        return self


def option_values(name: str) -> tuple[str | int | bool, ...]:
    """All that an option can be, the default first. `columns` has too many to list."""
    counted: dict[str, tuple[str | int, ...]] = {
        "columns": (),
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
