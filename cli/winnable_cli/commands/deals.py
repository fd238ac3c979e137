"""Commands about single deals, and the rules that they are played by."""

from typing import Annotated

from typer import Argument, Option

from winnable.errors import InputError
from winnable_cli import options
from winnable_cli.terminal import show, show_json, tell


def solve(
    variant: options.Variant,
    file: options.DealFile = None,
    deal: options.Deal = None,
    cards: options.Cards = None,
    numbering: options.Numbering = None,
    rule: options.Rule = None,
    max_nodes: options.MaxNodes = None,
    no_pruning: options.NoPruning = False,
    server: options.OnServer = None,
    json: options.Json = False,
) -> None:
    """Solve one deal, and print its layout and the moves that win it.

    Give --deal, --cards or a FILE.
    """
    from winnable.jobs.plans import plan_deal
    from winnable.library.inputs import solve_request
    from winnable.library.shortcuts import open_runner
    from winnable_cli import files, games

    options.require_one({"--deal": deal, "--cards": cards, "FILE": file})
    request = solve_request(
        variant,
        deal,
        cards=cards,
        file=files.source(file),
        numbering=numbering,
        rules=options.parse_rules(rule),
        max_nodes=max_nodes,
        pruning=not no_pruning,
    )
    layout = games.describe_deal(request, *plan_deal(request))
    if not json:
        show(*layout, "")
    elif deal is None:
        tell(*layout)
    with open_runner(server) as runner:
        solved = runner.solve_request(request, notify=tell)
    if json:
        show_json(solved)
    else:
        show(*games.describe_solve(solved))


def deal(
    variant: options.Variant,
    file: options.DealFile = None,
    deal: options.Deal = None,
    deals: Annotated[
        int | None, options.count_option(help="This many deals, from --deal on (default: from 1).")
    ] = None,
    cards: options.Cards = None,
    numbering: options.Numbering = None,
    rule: options.Rule = None,
    format: Annotated[
        str | None, Option(metavar="NAME", help="Write sequence, quagnes, board or solvitaire.")
    ] = None,
) -> None:
    """Show a deal's layout, or write deals in a file format.

    Give --deal, --deals, --cards or a FILE.
    """
    from winnable.game.dealfiles import write_deal
    from winnable.game.numbering import check_deal_range, numbered_deck
    from winnable.jobs.plans import plan_deal
    from winnable.library.inputs import solve_request
    from winnable_cli import files, games

    if deal is None and deals is not None:
        deal = 1
    options.require_one({"--deal": deal, "--cards": cards, "FILE": file})
    if deals is not None and format is None:
        raise InputError("--deals writes a file of many deals: give its --format too.")
    request = solve_request(
        variant,
        deal,
        cards=cards,
        file=files.source(file),
        numbering=numbering,
        rules=options.parse_rules(rule),
    )
    rules, deck = plan_deal(request)
    if format is None:
        show(*games.describe_deal(request, rules, deck))
    elif deal is None:
        text = write_deal(deck, rules, format)
        tell(*games.describe_deal(request, rules, deck), "")
        files.write(files.STANDARD_STREAM, [text])
    else:
        count = 1 if deals is None else deals
        check_deal_range(deal, count, request.numbering, rules)
        decks = (numbered_deck(deal + each, rules, request.numbering) for each in range(count))
        files.write(files.STANDARD_STREAM, (write_deal(each, rules, format) for each in decks))


def variants(
    variant: Annotated[
        str | None, Argument(metavar="VARIANT", help="Give this one's rules in words.")
    ] = None,
    rule: options.Rule = None,
    json: options.Json = False,
) -> None:
    """List the games, or state the rules and options of one."""
    from winnable.game.variants import VARIANTS, resolve_rules
    from winnable_cli import games

    if variant is None and rule:
        raise InputError("--rule changes a variant: name one, as in `winnable variants agnes`.")
    if variant is None and json:
        show_json([games.game_as_json(name, each.rules) for name, each in VARIANTS.items()])
    elif variant is None:
        show(*games.list_variants())
        tell("", "`winnable variants NAME` states a game's rules, and the options to change them.")
    elif json:
        show_json(games.game_as_json(variant, resolve_rules(variant, options.parse_rules(rule))))
    else:
        show(*games.describe_game(variant, resolve_rules(variant, options.parse_rules(rule))))
