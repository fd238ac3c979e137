"""The question that is asked of each deal: the rules, and how the deal is to be played."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, StrictBool, model_validator

from winnable.errors import InputError
from winnable.game.rules import Rules
from winnable.jobs.fields import NodeBudget, Tries
from winnable.limits import DEFAULT_EXPERT_NODES, DEFAULT_MAX_NODES

Player = Literal["thoughtful", "casual", "expert"]
EngineChoice = Literal["auto", "general", "core"]
LineKind = Literal["quick", "short", "shortest"]

PEEKED_CARDS = 2


class Approach(BaseModel):
    """All of a question but its rules, which a request gives as changes to a variant."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    max_nodes: NodeBudget = DEFAULT_MAX_NODES
    """The budget of each deal. A search that exhausts it is unknown. The expert has a smaller
    default, and plays better with more."""
    pruning: StrictBool = True
    """False tries every legal move, in the general engine. An audit is far quicker."""
    engine: EngineChoice = "auto"
    """`general` takes the engine that plays every game, even where there is a faster one. `core`
    takes only its core, as an audit does: that proves losses, and finds the easier wins."""
    player: Player = "thoughtful"
    """The thoughtful player knows every card. The others cannot see the hidden ones."""
    peek: StrictBool = False
    """A blind player sees the last two cards of the stock, once no others are left."""
    tries: Tries | None = None
    """How often the casual player meets each deal. A deal is won if any try wins."""
    score: StrictBool = False
    """Also find the most cards that can go home, or count those that a blind player gets there."""
    graded: StrictBool = False
    """Also grade each won deal, from 1 for the easiest to 5. A program judges that, not people."""

    @model_validator(mode="before")
    @classmethod
    def _budget_of_the_player(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("player") == "expert":
            return {"max_nodes": DEFAULT_EXPERT_NODES} | fields
        return fields

    @property
    def is_blind(self) -> bool:
        return self.player != "thoughtful"

    @property
    def has_details(self) -> bool:
        """Whether a job stores a second byte for each deal."""
        return bool(self.tries or self.score or self.graded)

    def needs_lines(self, line: LineKind = "quick") -> bool:
        """Whether it takes the searches of `engines.lines`, when such a line is wanted."""
        return not self.is_blind and (self.score or self.graded or line != "quick")

    def check_line(self, line: LineKind) -> None:
        if self.is_blind and line == "shortest":
            raise InputError("A blind player's line is its game: it has no shortest.", "line")

    def under(self, rules: Rules) -> "Question":
        """Raises InputError if a field would have no effect."""
        if self.peek and not self.is_blind:
            raise InputError("peek is for a blind player: choose casual or expert.", "peek")
        if self.tries is not None and self.player != "casual":
            raise InputError("tries is for the casual player: choose that one.", "tries")
        if self.tries is not None and self.score:
            raise InputError("score is that of one game, so it does not go with tries.", "score")
        if self.is_blind and self.graded:
            raise InputError("A grade needs a proved win: choose the thoughtful player.", "player")
        if self.is_blind and not self.pruning:
            raise InputError("Only the thoughtful player can go without pruning.", "pruning")
        if self.is_blind and self.engine != "auto":
            raise InputError("Only the thoughtful player has a choice of engine.", "engine")
        return Question(rules=rules, **self.model_dump(include=set(Approach.model_fields)))


class Asking(Approach):
    """A model that holds a question. Its JSON has the question's fields beside its own."""

    rules: Rules

    @property
    def question(self) -> "Question":
        return self.under(self.rules)


class Question(Asking):
    """With a deck and an engine's version, this is all that a verdict depends on."""

    model_config = ConfigDict(frozen=True, extra="forbid")


def player_title(approach: Approach) -> str:
    """A label: "casual player with peek, 10 tries"."""
    peek = " with peek" if approach.peek else ""
    tries = f", {approach.tries} {'try' if approach.tries == 1 else 'tries'}"
    return f"{approach.player} player{peek}{tries if approach.tries else ''}"


def describe_player(approach: Approach) -> str:
    """A sentence on whose rate a job gives."""
    if not approach.is_blind:
        return "This is the thoughtful player's rate: it knows every card, and plays perfectly."
    sees = "no hidden card but the stock's last two" if approach.peek else "no hidden card"
    return (
        f"This is the {approach.player} player's rate: it sees {sees},"
        " and a deal that it lost may be winnable."
    )
