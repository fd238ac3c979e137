"""A house game: a user's own named rules, in a small TOML file."""

import re
import tomllib
import unicodedata

from winnable.errors import InputError
from winnable.game.variants import GAME_NAME, VARIANTS, Variant, resolve_rules

MAX_HOUSE_BYTES = 2**14
FAMILY = "House games"


def read_house_game(text: str) -> Variant:
    """Options stand beside `name`, `summary` and `based_on`, or under `[rules]`.

    >>> read_house_game('name = "Gran’s Klondike"\\nbased_on = "klondike"\\ndraw = 2').name
    'grans-klondike'
    """
    try:
        fields = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not a house game, since it is not TOML: {error}.") from None
    if "variant" in fields and "based_on" not in fields:
        fields["based_on"] = fields.pop("variant")
    name, summary, based_on = (_text(fields, each) for each in ("name", "summary", "based_on"))
    options = fields.pop("rules", {})
    if not isinstance(options, dict):
        raise InputError("rules should be a table: put its options under a line [rules].")
    for twice in options.keys() & fields.keys():
        raise InputError(f"The option {twice} is given twice.")
    rules = resolve_rules(based_on or "agnes", fields | options)
    return Variant(_as_identifier(name), summary or name, rules, FAMILY)


def _text(fields: dict[str, object], key: str) -> str:
    value = fields.pop(key, "")
    if not isinstance(value, str):
        raise InputError(f"{key} should be a text in quotation marks.")
    return value


def _as_identifier(name: str) -> str:
    plain = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    identifier = "-".join(re.findall("[a-z0-9]+", plain))
    if not GAME_NAME.fullmatch(identifier):
        raise InputError(
            'A house game needs a name of up to 60 Latin letters and digits: name = "my-game".'
        )
    if identifier in VARIANTS:
        raise InputError(f"{identifier} is the name of a variant. Give the house game another.")
    return identifier
