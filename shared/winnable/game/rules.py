"""The options that tell one game from another. The defaults are those of `agnes`."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from winnable.game.cards import DECK_SIZE

MAX_COLUMNS = 10

_ColumnSize = Annotated[int, Field(strict=True, ge=1, le=DECK_SIZE)]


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

    @model_validator(mode="after")
    def _fits_one_deck(self) -> Self:
        needed = sum(self.columns) + (self.base == "dealt")
        if self.stock == "reserve":
            needed += len(self.columns)
        if needed > DECK_SIZE:
            raise ValueError(
                f"these columns make a layout of {needed} cards, and the deck has {DECK_SIZE}"
            )
        return self


def tableau_order(rules: Rules) -> list[int]:
    """The column, from 0, that each tableau card of a deck is laid in."""
    return [
        column
        for row in range(max(rules.columns))
        for column, size in enumerate(rules.columns)
        if row < size
    ]
