"""From a caller's arguments and files to checked requests. Private."""

import difflib
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypedDict, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from winnable.errors import InputError
from winnable.game.cards import deck_names, parse_deck
from winnable.game.dealfiles import MAX_DEAL_BYTES, MAX_FILE_BYTES, InputFormat
from winnable.game.house import MAX_HOUSE_BYTES, read_house_game
from winnable.game.numbering import Numbering
from winnable.game.rules import Rules
from winnable.game.tokens import decode
from winnable.game.variants import Variant, split_variant
from winnable.jobs.models import Job, JobRequest, Priority
from winnable.jobs.question import EngineChoice, LineKind, Player
from winnable.library.streams import open_input
from winnable.limits import MAX_OWN_DECKS

FilePath = str | os.PathLike[str]
Moves = str | Sequence[str]
# A file's path, deal numbers, or decks in a list or by name. A deck is a list of cards or a text.
Decks = FilePath | Iterable[int] | Iterable[str | Iterable[str]] | Mapping[str, str | Iterable[str]]
Model = TypeVar("Model", bound=BaseModel)
Progress = Callable[[Job], object]

_FILE_AND_CHANGES = re.compile(r"(.*?\.toml)(:.*)?", re.IGNORECASE | re.DOTALL)


class SearchOptions(TypedDict, total=False):
    """The keyword arguments that `run` and `solve` share."""

    rules: Mapping[str, Any] | Rules
    numbering: Numbering
    format: InputFormat
    max_nodes: int
    pruning: bool
    engine: EngineChoice
    player: Player
    peek: bool
    tries: int
    score: bool
    graded: bool


class JobOptions(SearchOptions, total=False):
    """The keyword arguments of a job."""

    first_deal: int | str
    priority: Priority
    precision: float
    decks: Decks
    find: int
    difficulty: tuple[float, float] | str
    grade: int | tuple[int, int] | str
    verify: bool
    notify_url: str
    name: str


class GameOptions(SearchOptions, total=False):
    """The keyword arguments of a single deal. `cards` is a list of 52, or a deal's text."""

    cards: str | Sequence[str]
    file: FilePath


class SolveOptions(GameOptions, total=False):
    after: Moves
    audit: bool
    line: LineKind
    marks: bool


def job_request(variant: str, deals: int | None, **options: Any) -> JobRequest:
    """A request from `JobOptions`."""
    decks = options.pop("decks", None)
    if options.get("find") is None:
        require_one(deals=deals, precision=options.get("precision"), decks=decks)
    if decks is not None:
        options["deal_file"] = read_decks(decks)
    return checked(JobRequest, variant=variant, deals=deals, **options)


def game_request(model: type[Model], variant: str, deal: int | str | None, **options: Any) -> Model:
    """A request about one game, from `SolveOptions` or the like."""
    cards, file = options.pop("cards", None), options.pop("file", None)
    require_one(deal=deal, cards=cards, file=file)
    if file is not None:
        options["text"] = read_text(file, MAX_DEAL_BYTES)
    elif cards is not None:
        options["text" if isinstance(cards, str) else "cards"] = cards
    return checked(model, variant=variant, deal=deal, **options)


def checked(model: type[Model], /, **fields: Any) -> Model:
    """A model from the fields that are not None. Raises InputError, naming the first fault."""
    if isinstance(fields.get("rules"), Rules):
        fields["rules"] = fields["rules"].model_dump(mode="json")
    if house := house_game(fields.get("variant")):
        game, variant = house
        fields["variant"], changes = split_variant(variant, fields.get("rules"))
        fields["rules"] = game.rules.model_dump(mode="json") | changes
    try:
        return model(**{name: value for name, value in fields.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        field = str(fault["loc"][0])
        raise InputError(describe_fault(fault, field, list(model.model_fields)), field) from None


def house_game(variant: object) -> tuple[Variant, str] | None:
    """For the path of a TOML file: its game, and its name with any changes that follow the path.

    Only a caller on this machine gets here. A server never opens a path that a request names.
    """
    text = os.fspath(variant) if isinstance(variant, os.PathLike) else variant
    if not (isinstance(text, str) and (found := _FILE_AND_CHANGES.fullmatch(text))):
        return None
    path, changes = found.groups("")
    contents = read_text(path, MAX_HOUSE_BYTES)
    try:
        game = read_house_game(contents)
    except InputError as error:
        raise InputError(f"{path}: {error}", "variant") from None
    return game, game.name + changes


def describe_fault(fault: ErrorDetails, field: str, known_fields: Sequence[str]) -> str:
    """A sentence on what is wrong with a field, in place of pydantic's wording."""
    match fault["type"]:
        case "missing":
            return f"{field} is required."
        case "extra_forbidden":
            close = difflib.get_close_matches(field, known_fields, n=1)
            if close:
                return f"Unknown field {field!r}. Did you mean {close[0]!r}?"
            return f"Unknown field {field!r}. The fields are {', '.join(known_fields)}."
        case "less_than_equal":
            return f"{field} can be at most {fault['ctx']['le']:,}."
        case "greater_than_equal":
            return f"{field} must be at least {fault['ctx']['ge']:,}."
    reason = fault["msg"].removeprefix("Value error, ")
    if reason.startswith("Input "):
        return f"{field} {reason.removeprefix('Input ')}."
    return f"{field} is not valid: {reason[:1].lower()}{reason[1:]}."


def read_decks(decks: Decks) -> str:
    """The text of a file of many deals: the one that is named, or one made of those given."""
    if isinstance(decks, str | os.PathLike):
        return read_text(decks, MAX_FILE_BYTES)
    if not isinstance(decks, Iterable):
        raise InputError("decks is a file's path, a list of decks or a dict of them.", "decks")
    named = decks.items() if isinstance(decks, Mapping) else (("", deck) for deck in decks)
    lines = []
    for number, (name, deck) in enumerate(named, 1):
        if number > MAX_OWN_DECKS:
            raise InputError(f"decks can hold at most {MAX_OWN_DECKS:,} decks.", "decks")
        if isinstance(deck, Integral) and not isinstance(decks, Mapping):
            lines.append(str(deck))
        else:
            lines.append(json.dumps({"name": str(name), "cards": _cards_of(number, deck)}))
    if not lines:
        raise InputError("decks is empty.", "decks")
    numbers = sum(not line.startswith("{") for line in lines)
    if 0 < numbers < len(lines):
        raise InputError("decks has deal numbers and decks: give one kind.", "decks")
    return "\n".join(["deal"] * bool(numbers) + lines)


def _cards_of(number: int, deck: object) -> list[str]:
    cards = deck.replace(",", " ").split() if isinstance(deck, str) else deck
    try:
        if not isinstance(cards, Iterable):
            raise InputError("a deck is 52 cards, in a list or in a text")
        return deck_names(parse_deck(map(str, cards)))
    except InputError as error:
        raise InputError(f"Deck {number}: {error}.", "decks") from None


def read_file(path: FilePath, max_bytes: int) -> bytes:
    """A file's bytes. A larger one is refused without being read to its end, which may not come."""
    try:
        with open_input(path) as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise InputError(f"{path} is too large: the limit here is {max_bytes:,} bytes.")
    return data


def read_text(path: FilePath, max_bytes: int) -> str:
    return decode(read_file(path, max_bytes), max_bytes)


def require_one(**choices: object) -> None:
    given = [name for name, value in choices.items() if value is not None]
    if len(given) != 1:
        *others, last = choices
        raise InputError(f"Give exactly one of {', '.join(others)} and {last}.")
