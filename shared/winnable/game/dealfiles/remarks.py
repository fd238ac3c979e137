"""The lines around deals, in every format. A grammar hands over each line that is not its own.

remark  = comment | setting | title
setting = word{1,3} (":" | "=") value       obeyed or refused
title   = prose that could be neither a deal nor its moves
"""

import re
from contextlib import suppress

from winnable.errors import InputError
from winnable.game.cards import DECK_SIZE, SUIT_SIZE
from winnable.game.dealfiles import faults
from winnable.game.dealfiles.faults import BOARD_ADVICE, Span, fault, not_read, quoted
from winnable.game.dealfiles.labels import meaning_of, plain
from winnable.game.rules import Rules
from winnable.game.tokens import PADDING, Line
from winnable.game.variants import resolve_rules, spell

MAX_NAME_LENGTH = 200
# Words such as "as" and "3D" turn up in a title, but not more than this many times.
_MOST_ACCIDENTS = 3
_MOST_WORDS, _MOST_NOTES = 40, 5
# A file with this many lines and no deal among them is some other kind of file.
MOST_LINES = 1000

_LAYOUT_OPTIONS = {"columns", "face_down", "base", "stock", "cells", "filled_cells", "reserve"}
_OPTIONS = dict.fromkeys(["draw count", "drawcount", "draw size", "draw mode", "turn"], "draw")
_VALUES = {"one": "1", "three": "3", "yes": "true", "no": "false"}
_SETTING = re.compile(r"\W*+((?:[^\W\d]++[ -]?){1,3}+)[\"*]* ?[:=](?!//)\W*+(.+)")
# `plain` words that give away a form which a grammar would take in the wrong order.
_OTHER_FORMS = {
    r"^n[ao]l[ao]t\b": "is KSolve's reversed form, with each suit before its rank and each column "
    f"from its free card. {BOARD_ADVICE}",
    r"^drawcount\b": "is from sigoden's klondike, whose stock is dealt from the end. "
    f"{BOARD_ADVICE} State the draw as in 'Draw: 3'.",
    r"^[a-z]* ?[01](?: [a-z]* ?\d\d?){2,17}$|^tableau piles$": "heads columns that run down the "
    f"page. {BOARD_ADVICE}",
    r"^(?:redeals?|pass) (?:left )?\d": "is not read. Give the redeals made, as in 'Redeals: 1'.",
}
_OTHER_ORDER = re.compile(
    r"\b(?:reverse|backward|by (?:col|pile)|column ?(?:wise|major)|from the (?:end|back)"
    r"|(?:top|bottom|free|last)(?: card)? (?:first|last|to top|to bottom))"
)


class Remarks:
    """Obeys settings, lists what was skipped, and refuses to skip what could matter."""

    def __init__(self, rules: Rules) -> None:
        self.depends_on: set[str] = set()  # the options that the reading has looked at
        self._rules = rules
        self._notes: list[str] = []
        self._count = 0
        self._lines = self._titles = 0  # since the last deal
        self._name = self._title = ""
        self._has_deals = False
        self._awaited: Line | None = None  # such as `Deal 7`, a title only if its cards follow

    @property
    def rules(self) -> Rules:
        """For a grammar that needs to know how the game is laid out."""
        self.depends_on |= _LAYOUT_OPTIONS
        return self._rules

    def skip(self, line: Line) -> bool:
        """Take a line that holds no cards of a deal. Returns whether it is a title."""
        self._lines += 1
        if self._lines > MOST_LINES:
            raise fault(line.number, f"{MOST_LINES:,} lines have gone by without a deal.")
        self.skip_comment(line)
        if not line.words:
            self._title = line.comment.lstrip(PADDING + "#") or self._title
            return False
        words = plain(line.bare[:MAX_NAME_LENGTH])
        for form, cause in _OTHER_FORMS.items():
            if re.search(form, words):
                raise not_read(line, cause)
        if self.obey(line):
            return False
        self._check_says_nothing(line)
        self._titles += 1
        if self._titles == DECK_SIZE - 1:
            raise not_read(line, f"ends {self._titles} lines without a deal, which could be one.")
        if re.fullmatch(r"(?:(?:deal|game|seed|deck) )?\d+", words):
            self._check_none_awaited()
            self._awaited = line
        self.note(f"Line {line.number} was taken as a title: {quoted(line.bare)}.")
        if not line.text.startswith(("```", "sep=")):
            self._title = line.bare.removesuffix(":")
        return True

    def skip_comment(self, line: Line) -> None:
        if line.comment:
            verb = "ends in" if line.words else "was taken as"
            self.note(
                f"Line {line.number} {verb} a comment: {quoted(line.comment.strip(PADDING))}."
            )

    def skip_notes(self, notes: Line) -> None:
        """Pass over the words beside a deal's cards."""
        self._has_deals = True
        if not self.obey(notes):
            self._check_says_nothing(notes)
            self.note(f"Line {notes.number} has notes beside its cards, which were not used.")

    def obey(self, line: Line) -> bool:
        """Whether a line is a setting. One that cannot be obeyed is refused."""
        if not (setting := _SETTING.match(line.bare)):
            return False
        name, value = plain(setting[1]), setting[2]
        if meaning_of(name) == "name" and is_prose(line):
            self._name = value
        elif meaning_of(name) == "moves":
            raise fault(line.number, faults.MOVES)
        elif meaning_of(name) == "number" and value.isdecimal():
            advice = "Give it with --deal, or in a file of bare numbers, and with its --numbering."
            raise not_read(line, f"names a deal by its number. {advice}")
        elif not self.check_rule(name, value, line.number):
            raise not_read(line, "is neither a pile with its cards nor a setting that is read.")
        return True

    def check_rule(self, name: str, value: object, place: int | Span) -> bool:
        """Whether a `plain` name and its value state a rule. One that differs is refused."""
        option, text = _OPTIONS.get(name, name.replace(" ", "_")), spell(value).strip()
        stated = {}
        if option in Rules.model_fields:
            stated = {option: _VALUES.get(text, re.sub(r"[\s,]+", ",", text))}
        elif name in ("variant", "rules", "game"):
            with suppress(InputError):
                stated = dict(resolve_rules(text.replace(" ", "-")))
            if not stated and name != "game":
                raise fault(place, f"the file states the {name} {quoted(text)}, which is unknown.")
        self.depends_on.update(stated)
        for option, theirs in stated.items():
            if spell(theirs) != (ours := spell(getattr(self._rules, option))):
                both = f"{quoted(f'{option}={spell(theirs)}')}, and the game has '{option}={ours}'"
                raise fault(place, f"the file states {both}. Choose those rules, or take it out.")
        return bool(stated)

    def note(self, sentence: str) -> None:
        """Say something that the user should know about how the file was read."""
        self._count += 1
        self._notes += [sentence] * (self._count <= _MOST_NOTES)

    def names(self, name: str = "") -> tuple[str, str]:
        """The name and the title of a deal that begins here. Either may be ""."""
        names = _as_name(name or self._name), _as_name(self._title)
        self._name, self._title, self._lines, self._titles, self._awaited = "", "", 0, 0, None
        self._has_deals = True
        return names

    def close(self) -> tuple[str, ...]:
        """At the end of a file of any length, a few short sentences on what was skipped."""
        self._check_none_awaited()
        more = f"Text was skipped in {faults.counted(self._count - _MOST_NOTES, 'more place')}."
        return (*self._notes, *[more] * (self._count > _MOST_NOTES))

    def _check_says_nothing(self, line: Line) -> None:
        check_prose(line, after_a_deal=self._has_deals)
        check_order(line.bare, line.number)
        if draw := re.search(r"\b(?:draw|turn) ?([0-9]|one|three)\b", plain(line.bare)):
            self.check_rule("draw", draw[1], line.number)

    def _check_none_awaited(self) -> None:
        if self._awaited:
            raise not_read(self._awaited, "names a deal without its cards.")


def is_prose(line: Line) -> bool:
    """Whether a line is words, as opposed to cards with a name or a slip among them."""
    return (
        len(line.words) <= _MOST_WORDS
        and not re.search("[c?]{2}|^[c?]$", line.shape)
        and line.shape.count("c") <= _MOST_ACCIDENTS
        and sum(len(word) <= 2 or word.isdecimal() for word in line.words) < SUIT_SIZE
        and all(len(word) < DECK_SIZE for word in line.words)
    )


def check_prose(line: Line, after_a_deal: bool = False) -> None:
    """Refuse words that could be moves, or cards in a form that is not read."""
    if faults.MOVE.search(line.bare) or (after_a_deal and line.bare.lower() in ("deal", "redeal")):
        raise fault(line.number, faults.MOVES)
    if not is_prose(line):
        advice = "Keep to one format in a file, and write cards like QS: the rank comes first."
        raise not_read(line, f"could be a deal, but not in a form that is read here. {advice}")


def check_order(text: str, place: int | Span) -> None:
    """Refuse words that would be skipped, and may say that the cards come in another order."""
    if found := _OTHER_ORDER.search(plain(text)):
        cause = "speaks of the cards' order, and only the format's own order is read"
        raise fault(place, f"{quoted(found[0])} {cause}. Put them in that order, and take it out.")


def _as_name(text: str) -> str:
    """One short line that can be printed. Emoji and some scripts are spelled with the joiners."""
    name = " ".join(text.split())[:MAX_NAME_LENGTH]
    return "".join(sign for sign in name if sign.isprintable() or sign in "\u200c\u200d")
