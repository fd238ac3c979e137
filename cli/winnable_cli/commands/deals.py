"""Commands about single deals, and the rules that they are played by."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from winnable.errors import InputError
from winnable_cli import options
from winnable_cli.terminal import show, show_json, tell

if TYPE_CHECKING:
    from winnable.jobs.solves import ReviewRequest, SolveRequest
    from winnable.library.inputs import Model


After = Annotated[
    str | None, Option(metavar="MOVES", help='Play these moves first: "8H>2 deal 3S>F".')
]


def solve(
    variant: options.Variant,
    file: options.DealFile = None,
    deal: options.Deal = None,
    cards: options.Cards = None,
    after: After = None,
    numbering: options.Numbering = None,
    format: options.Format = None,
    rule: options.Rule = None,
    player: options.Player = None,
    peek: options.Peek = False,
    tries: options.Tries = None,
    max_nodes: options.MaxNodes = None,
    no_pruning: options.NoPruning = False,
    engine: options.Engine = None,
    line: options.Line = None,
    score: options.Score = False,
    graded: options.Graded = False,
    marks: Annotated[
        bool, options.switch("--marks", "Say of each legal move whether it keeps the win.")
    ] = False,
    audit: Annotated[
        bool, options.switch("--audit", "Prove a loss again, by an independent search.")
    ] = False,
    server: options.OnServer = None,
    json: options.Json = False,
) -> None:
    """Solve a deal or a position, and print the moves that win it.

    Give --deal, --cards or a FILE. With --player, the moves are a blind player's, and the first
    is a hint that does not cheat.
    """
    from winnable.jobs.solves import SolveRequest

    blind = {"player": player, "peek": peek or None, "tries": tries}
    search = {
        "max_nodes": max_nodes,
        "pruning": not no_pruning,
        "engine": engine,
        "after": after,
        "audit": audit or None,
        "line": line,
        "score": score or None,
        "graded": graded or None,
        "marks": marks or None,
        **blind,
    }
    request = _request(SolveRequest, variant, file, deal, cards, numbering, format, rule, **search)
    _inquire(request, server, json)


def review(
    variant: options.Variant,
    moves: Annotated[
        str,
        Option(
            "--moves", metavar="MOVES", help="The game as it was played; - reads standard input."
        ),
    ],
    file: options.DealFile = None,
    deal: options.Deal = None,
    cards: options.Cards = None,
    numbering: options.Numbering = None,
    format: options.Format = None,
    rule: options.Rule = None,
    max_nodes: options.MaxNodes = None,
    no_pruning: options.NoPruning = False,
    engine: options.Engine = None,
    server: options.OnServer = None,
    json: options.Json = False,
) -> None:
    """Check a played game, and find the move that threw the win away.

    Give --deal, --cards or a FILE.
    """
    from winnable.game.notation import MAX_MOVES_TEXT
    from winnable.jobs.solves import ReviewRequest
    from winnable.library.inputs import read_text
    from winnable_cli import files

    if moves == "-":
        if file == files.STANDARD_STREAM:
            raise InputError("The deal and the moves cannot both come from standard input.")
        moves = read_text(files.source(files.STANDARD_STREAM), MAX_MOVES_TEXT)
    search = {"max_nodes": max_nodes, "pruning": not no_pruning, "engine": engine, "moves": moves}
    request = _request(ReviewRequest, variant, file, deal, cards, numbering, format, rule, **search)
    _inquire(request, server, json)


def deal(
    variant: options.Variant,
    file: options.DealFile = None,
    deal: options.Deal = None,
    deals: Annotated[
        int | None, options.count_option(help="This many deals, from --deal on (default: from 1).")
    ] = None,
    cards: options.Cards = None,
    after: After = None,
    numbering: options.Numbering = None,
    rule: options.Rule = None,
    format: Annotated[
        str | None,
        Option(metavar="NAME", help="Write sequence, quagnes, board, solvitaire or digits."),
    ] = None,
    input_format: options.Format = None,
) -> None:
    """Show a deal's layout, or write deals in a file format.

    Give --deal, --deals, --cards or a FILE.
    """
    from winnable.game.dealfiles import write_deal
    from winnable.game.numbering import check_deal_range, numbered_deck
    from winnable.jobs.solves import DealRequest, plan_game
    from winnable_cli import files, positions

    if deals is not None and (format is None or after or file or cards):
        raise InputError("--deals writes a file of many numbered deals: give its --format too.")
    number = 1 if deal is None and deals is not None else deal
    request = _request(
        DealRequest, variant, file, number, cards, numbering, input_format, rule, after=after
    )
    game = plan_game(request)
    for sentence in game.skipped:
        tell(sentence)
    if format is None:
        show(*positions.describe_position(request, game))
    elif deals is None or request.deal is None:
        text = game.text(format)
        if request.deal is None:
            tell(*positions.describe_position(request, game), "")
        files.write(files.STANDARD_STREAM, [text])
    else:
        first, rules = request.deal, game.start.rules
        check_deal_range(first, deals, request.numbering, rules)
        decks = (numbered_deck(first + each, rules, request.numbering) for each in range(deals))
        files.write(files.STANDARD_STREAM, (write_deal(each, rules, format) for each in decks))


def variants(
    variant: Annotated[
        str | None, Argument(metavar="VARIANT", help="Give this one's rules in words.")
    ] = None,
    rule: options.Rule = None,
    json: options.Json = False,
) -> None:
    """List the games, or state the rules and options of one."""
    from winnable.game.house import FAMILY
    from winnable.game.variants import VARIANTS, Variant, resolve_rules
    from winnable.jobs.models import RulesRequest
    from winnable.library.inputs import checked, house_game
    from winnable_cli import games

    if variant is None and rule:
        raise InputError("--rule changes a variant: name one, as in `winnable variants agnes`.")
    if variant is None and json:
        show_json([games.game_as_json(each, each.rules) for each in VARIANTS.values()])
    elif variant is None:
        show(*games.list_variants())
        tell("", "`winnable variants NAME` states a game's rules, and the options to change them.")
    else:
        request = checked(RulesRequest, variant=variant, rules=options.parse_rules(rule))
        rules, house = resolve_rules(request.variant, request.rules), house_game(variant)
        game = house[0] if house else VARIANTS.get(request.variant)
        game = game or Variant(request.variant, "A house game", rules, FAMILY)
        if json:
            show_json(games.game_as_json(game, rules))
        else:
            show(*games.describe_game(game, rules))


def _request(
    kind: "type[Model]",
    variant: str,
    file: Path | None,
    deal: int | str | None,
    cards: str | None,
    numbering: str | None,
    format: str | None,
    rule: list[str] | None,
    **more: object,
) -> "Model":
    from winnable.library.inputs import game_request
    from winnable_cli import files

    options.require_one({"--deal": deal, "--cards": cards, "FILE": file})
    start = {"cards": cards, "file": files.source(file), "numbering": numbering, "format": format}
    return game_request(kind, variant, deal, rules=options.parse_rules(rule), **start, **more)


def _inquire(request: "SolveRequest | ReviewRequest", server: str | None, json: bool) -> None:
    """Show the position at once, so that a misread is seen before a long search."""
    from winnable.jobs.solves import plan_game
    from winnable.library.shortcuts import open_runner
    from winnable_cli import following, positions

    game = plan_game(request)
    for sentence in game.skipped:
        tell(sentence)
    if not json:
        show(*positions.describe_position(request, game), "")
    elif request.deal is None:
        tell(*positions.describe_position(request, game))
    with open_runner(server) as runner:
        found = following.inquire(runner, request)
    if json:
        show_json(found)
    else:
        show(*positions.describe_findings(request, game, found))
