"""The arguments and flags that several commands share, and how their text is read."""

import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from winnable.errors import InputError
from winnable.limits import DEFAULT_EXPERT_NODES, DEFAULT_MAX_NODES

WHOLE_NUMBER = re.compile(r"-?(\d{1,80}|\d{1,3}([,_]\d{3}){1,26}|\d{1,9}(\.\d{1,9})?[eE]\d\d?)")


def parse_count(text: str | int) -> int:
    """A whole number, written as 1000000, 1,000,000, 1_000_000 or 1e6."""
    if WHOLE_NUMBER.fullmatch(str(text)):
        number = Decimal(re.sub("[,_]", "", str(text)))
        if number == int(number):
            return int(number)
    raise BadParameter(f"{text!r} is not a whole number.")


def parse_deal(text: str) -> int | str:
    """A deal's number. The library reads PySolFC's ways of showing one, #123 and ms24."""
    return text if text.lstrip().lower().startswith(("#", "ms")) else parse_count(text)


def parse_precision(text: str) -> float:
    """A fraction, written as 0.001 or 0.1%."""
    number = text.lstrip("±")
    try:
        fraction = Decimal(number.removesuffix("%")) / (100 if number.endswith("%") else 1)
        if 0 < fraction < 0.5:
            return float(fraction)
    except ArithmeticError:
        pass
    raise BadParameter(f"{text!r} is not between 0 and 50%. For ±0.1 point, write 0.1% or 0.001.")


def parse_rules(changes: Iterable[str] | None) -> dict[str, str]:
    """Options from NAME=VALUE pairs. The library reads and checks the values."""
    rules: dict[str, str] = {}
    for change in changes or ():
        name, equals, value = (part.strip() for part in change.partition("="))
        if not (name and equals):
            raise InputError(f"Write a rule as NAME=VALUE, such as spaces=none, not {change!r}.")
        if rules.setdefault(name, value) != value:
            raise InputError(f"The rule {name} is given twice, as {rules[name]} and as {value}.")
    return rules


def require_one(choices: dict[str, object]) -> None:
    """Exactly one of the flags must have a value."""
    if sum(value is not None for value in choices.values()) != 1:
        *others, last = choices
        raise InputError(f"Give exactly one of {', '.join(others)} and {last}.")


def count_option(*flags: str, help: str) -> object:
    return Option(*flags, parser=parse_count, metavar="N", help=help)


def file_option(*flags: str, help: str) -> object:
    return Option(*flags, metavar="FILE", help=help)


def switch(flag: str, help: str) -> object:
    return Option(flag, help=help)


Variant = Annotated[
    str,
    Argument(
        metavar="VARIANT",
        help="A name from `winnable variants` or a .toml file, with changes: agnes:spaces=none.",
    ),
]
JobId = Annotated[str, Argument(metavar="JOB", help="A job's id, from `winnable jobs`.")]
JobOrFile = Annotated[
    str, Argument(metavar="JOB", help="A job's id, from `winnable jobs`, or a result file.")
]

Deals = Annotated[int | None, count_option(help="How many numbered deals.")]
FirstDeal = Annotated[
    str | None, Option(parser=parse_deal, metavar="N", help="The first deal's number (default: 1).")
]
Precision = Annotated[
    float | None,
    Option(
        parser=parse_precision,
        metavar="P",
        help="In place of --deals: as many as give an interval of ±P, such as 0.1%.",
    ),
]
Deal = Annotated[
    str | None,
    Option(parser=parse_deal, metavar="N", help="The deal's number, or PySolFC's: '#123', ms24."),
]
Cards = Annotated[str | None, Option(metavar="TEXT", help='The 52 cards in deck order: "JC 3D …".')]
DealFile = Annotated[
    Path | None,
    Argument(metavar="FILE", help="A deal or a position in any format; - is standard input."),
]
Numbering = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Whose deal numbers: winnable (the default), pysolfc, greenfelt, kpat (Microsoft"
        " FreeCell's), microsoft, solvitaire, ksolve or klondike-solver.",
    ),
]
Decks = Annotated[Path | None, file_option(help="A file of your own decks, or of deal numbers.")]
Format = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Read the file as sequence, digits, quagnes, board, solvitaire, json or numbers"
        " (default: tell from its text).",
    ),
]

Rule = Annotated[
    list[str] | None,
    Option(metavar="NAME=VALUE", help="Change an option. Repeatable."),
]
MaxNodes = Annotated[
    int | None,
    count_option(
        help=f"A deal is unknown after this many positions (default: {DEFAULT_MAX_NODES:,})."
        f" The expert plays better with more (default: {DEFAULT_EXPERT_NODES:,})."
    ),
]
NoPruning = Annotated[bool, switch("--no-pruning", "Try every legal move. This is very slow.")]
Engine = Annotated[
    str | None,
    Option(metavar="NAME", help="general takes the engine that plays every game (default: auto)."),
]
Player = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="thoughtful (the default) knows every card; casual and expert cannot see hidden ones.",
    ),
]
Peek = Annotated[bool, switch("--peek", "Let a blind player see the stock's last two cards.")]
Tries = Annotated[int | None, count_option(help="Let the casual player meet each deal N times.")]
Score = Annotated[bool, switch("--score", "Also find the most cards that can go home.")]
Graded = Annotated[bool, switch("--graded", "Also grade each won deal, from 1 (easy) to 5 (hard).")]
Line = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The moves are short (the default), quick to find, or the shortest: that is slow.",
    ),
]
Verify = Annotated[bool, switch("--verify", "Replay every win in the referee.")]

Name = Annotated[str | None, Option(metavar="TEXT", help="A label for the job.")]
Priority = Annotated[
    str | None,
    Option(metavar="NAME", help="On a server: low, normal (the default) or high."),
]
Processes = Annotated[int | None, count_option(help="How many cores to use (default: all).")]
OnServer = Annotated[
    str | None,
    Option(metavar="URL", help="Use this server, not this machine."),
]
Server = Annotated[
    str | None,
    Option(metavar="URL", help="The server (default: $WINNABLE_SERVER, or http://127.0.0.1:8000)."),
]
Owner = Annotated[str | None, Option(metavar="NAME", help="Only the work of this owner.")]
Detach = Annotated[bool, switch("--detach", "Print the job's id, and leave it to the server.")]

Json = Annotated[bool, switch("--json", "Print the result as JSON.")]
Csv = Annotated[Path | None, file_option(help="Write a row for each deal; - is standard output.")]
Jsonl = Annotated[Path | None, file_option(help="The same, as JSON Lines.")]
Verdicts = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Only the rows that are won, lost or unknown. Repeatable."),
]
MinEffort = Annotated[int | None, count_option(help="Only deals that took about N nodes or more.")]
MaxEffort = Annotated[int | None, count_option(help="Only deals that took about N nodes or fewer.")]
Difficulty = Annotated[
    str | None,
    Option(
        metavar="RANGE",
        help="Only deals on which the casual player wins this share of its tries, such as 10-30%.",
    ),
]
Grade = Annotated[
    str | None,
    Option(metavar="RANGE", help="Only deals of this grade, from 1 (easy) to 5 (hard), or 2-4."),
]
Limit = Annotated[int | None, count_option(help="At most N rows.")]
Solutions = Annotated[
    bool, switch("--solutions", "Add the moves of each won deal, or each blind game.")
]
WithCards = Annotated[bool, switch("--cards", "Add the 52 cards of each deal.")]
Flips = Annotated[
    Path | None, file_option(help="Write every deal that flips, as CSV; - is standard output.")
]
