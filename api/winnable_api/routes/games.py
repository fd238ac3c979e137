"""The variants, their options, and rules in words. These routes need no Redis."""

from functools import cache
from typing import Any, Literal

from flask import Response

from winnable.game.rules import Rules, option_values
from winnable.game.variants import VARIANTS, changed_options, resolve_rules
from winnable.game.wording import describe
from winnable.jobs.models import Answer, PublishedFigure, RulesRequest
from winnable_api.access import Guard
from winnable_api.bodies import answer
from winnable_api.openapi import api_blueprint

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


class ChangedGame(Game):
    """A variant with some options changed."""

    variant: str
    changes: dict[str, Any]
    """The options that differ from the variant's."""


class Option(Answer):
    """One option of the rules."""

    name: str
    description: str
    type: Literal["choice", "boolean", "integers"]
    values: list[str | bool | int]
    """What it may be. Empty for a list of integers."""
    default: str | bool | int | list[int]
    """Its value in `agnes`."""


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


@cache
def _variant_list() -> VariantList:
    variants = [
        NamedGame(**dict(_game(variant.rules)), name=variant.name, summary=variant.summary)
        for variant in VARIANTS.values()
    ]
    return VariantList(variants=variants, options=list(map(_option, Rules.model_fields)))


def _game(rules: Rules) -> Game:
    return Game(rules=rules, words=describe(rules), published=PublishedFigure.all_for(rules))


def _option(name: str) -> Option:
    field = Rules.model_fields[name]
    common = {"name": name, "description": field.description, "default": field.default}
    if isinstance(field.default, bool):
        return Option(**common, type="boolean", values=[False, True])
    values = list(option_values(name))
    return Option(**common, type="choice" if values else "integers", values=values)
