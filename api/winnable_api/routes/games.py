"""The variants, their options, and rules in words. These routes need no Redis."""

from functools import cache
from typing import Any, Literal

from flask import Response
from pydantic import Field

from winnable.game.house import MAX_HOUSE_BYTES, read_house_game
from winnable.game.rules import Rules, option_values
from winnable.game.variants import VARIANTS, Variant, changed_options, resolve_rules
from winnable.game.wording import describe
from winnable.jobs.models import Answer, Request, RulesRequest
from winnable.jobs.summaries import PublishedFigure
from winnable_api.access import Guard
from winnable_api.bodies import answer
from winnable_api.openapi import api_blueprint

LABELS = {
    "columns": "Column sizes",
    "face_down": "Face-down cards",
    "base": "Foundations’ base",
    "pack": "Pack by",
    "runs": "What moves together",
    "split_runs": "Runs may split",
    "spaces": "Who fills a space",
    "space_takes": "A space takes",
    "late_spaces": "Spaces only after a deal",
    "stock": "The stock deals to",
    "top_on_base": "Top rank packs on base",
    "take_back": "Take back",
    "draw": "Cards drawn",
    "passes": "Passes through the stock",
    "pack_up": "Pack upward too",
    "cells": "Cells",
    "filled_cells": "Cells that start filled",
    "reserve": "Reserve piles",
}

blueprint = api_blueprint("games", "The rule sets.")


class Game(Answer):
    """A full set of rules."""

    rules: Rules
    words: list[str]
    """The rules as sentences."""
    published: list[PublishedFigure]
    """The win rates that others give for exactly these rules."""


class NamedGame(Game):
    """A variant."""

    name: str
    summary: str
    family: str


class ChangedGame(Game):
    """A variant with some options changed."""

    variant: str
    changes: dict[str, Any]
    """The options that differ from the variant's."""


class Option(Answer):
    """One option of the rules."""

    name: str
    label: str
    """Its name in plain words."""
    description: str
    type: Literal["choice", "boolean", "integers"]
    values: list[str | bool | int]
    """What it may be. Empty for a list of integers. `face_down` also takes such a list."""
    default: str | bool | int | list[int]
    """Its value in `agnes`."""


class HouseGameRequest(Request):
    """A house game to read."""

    text: str = Field(max_length=MAX_HOUSE_BYTES, examples=['name = "mine"\nspaces = "none"'])
    """That of its TOML file."""


class VariantList(Answer):
    """The named rule sets, and the options that any of them may have changed."""

    variants: list[NamedGame]
    options: list[Option]


@blueprint.get("/variants", responses={200: VariantList})
@Guard("player", stateless=True)
def list_variants() -> Response:
    """List the variants and the options"""
    return answer(_variant_list())


@blueprint.post("/rules", responses={200: ChangedGame})
@Guard("player", stateless=True)
def describe_rules(body: RulesRequest) -> Response:
    """Check changed options, and get the full rules and their words"""
    rules = resolve_rules(body.variant, body.rules)
    changes = changed_options(body.variant, rules)
    return answer(ChangedGame(**dict(_game(rules)), variant=body.variant, changes=changes))


@blueprint.post("/house-games", responses={200: NamedGame})
@Guard("player", stateless=True)
def read_game(body: HouseGameRequest) -> Response:
    """Read a house game's file

    Nothing is stored. Send its `name` as the `variant` of any request, with all its `rules`.
    """
    return answer(_named(read_house_game(body.text)))


def _named(variant: Variant) -> NamedGame:
    return NamedGame(**vars(variant) | dict(_game(variant.rules)))


@cache
def _variant_list() -> VariantList:
    variants = list(map(_named, VARIANTS.values()))
    return VariantList(variants=variants, options=list(map(_option, Rules.model_fields)))


def _game(rules: Rules) -> Game:
    return Game(rules=rules, words=describe(rules), published=PublishedFigure.all_for(rules))


def _option(name: str) -> Option:
    field = Rules.model_fields[name]
    common = {
        "name": name,
        "label": LABELS.get(name, name),
        "description": field.description,
        "default": field.default,
    }
    if isinstance(field.default, bool):
        return Option(**common, type="boolean", values=[False, True])
    values = list(option_values(name))
    return Option(**common, type="choice" if values else "integers", values=values)
