"""One deal, as other programs write it and as people save and type it."""

import json
import textwrap
from pathlib import Path

import pytest

from winnable.errors import InputError
from winnable.game.cards import parse_deck
from winnable.game.dealfiles import FORMATS, read_decks, read_start, write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.variants import VARIANTS

SAMPLES = Path(__file__).parents[1] / "data" / "deal-files"
AGNES = VARIANTS["agnes"].rules
NAMES = (SAMPLES / "sequence.txt").read_text().split()
DECK = parse_deck(NAMES)
LINE = " ".join(NAMES)
BOARD = (SAMPLES / "board.txt").read_text()
QUAGNES = (SAMPLES / "quagnes.txt").read_text()
JSON = (SAMPLES / "solvitaire.json").read_text()
GOOD = sorted(path.name for path in SAMPLES.iterdir() if not path.name.startswith("bad-"))

TALON, FOUNDATIONS, *COLUMNS = BOARD.splitlines()
ROWS = [NAMES[a:b] for a, b in [(1, 8), (8, 14), (14, 19), (19, 23), (23, 26), (26, 28), (28, 29)]]
SIGNS = str.maketrans("CDHS", "♣♦♥♠")


def lines(*parts):
    return "\n".join(part if isinstance(part, str) else " ".join(part) for part in parts)


def refusal(text, variant="agnes"):
    with pytest.raises(InputError) as caught:
        read_decks(text, VARIANTS[variant].rules)
    return str(caught.value)


@pytest.mark.parametrize("name", GOOD)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_every_sample_is_the_same_deal_however_it_is_saved(name, encoding, line_end):
    text = (SAMPLES / name).read_text(encoding="utf-8-sig")
    dressed = f"Deal as played, 3D view\n\n{text}\n\nThe end\n".replace("\n", line_end)
    assert read_start(dressed.encode(encoding), AGNES).deck == DECK


@pytest.mark.parametrize("name", GOOD)
def test_every_sample_is_the_same_deal_in_either_case(name):
    data = (SAMPLES / name).read_bytes()
    assert {read_start(cased, AGNES).deck for cased in (data, data.lower(), data.upper())} == {DECK}


@pytest.mark.parametrize(
    ("format", "text"),
    [("sequence", LINE + "\n"), ("board", BOARD), ("quagnes", QUAGNES), ("solvitaire", JSON)],
)
def test_we_write_what_the_other_programs_write(format, text):
    assert write_deal(DECK, AGNES, format) == text


TYPED = {
    "tabs": "\t".join(NAMES),
    "bars": " | ".join(NAMES),
    "dashes": "-".join(NAMES),
    "no-break spaces": "\u00a0".join(NAMES),
    "no-break spaces in Windows-1252": ("Donne été\n" + "\u00a0".join(NAMES)).encode("cp1252"),
    "terminal colors": " ".join(f"\x1b[1;31m{name}\x1b[0m" for name in NAMES),
    "rows on one line": lines(NAMES[0], *ROWS, NAMES[29:]).replace("\n", " | "),
    "lined up": " ".join(f"{name.replace('T', '10'):>3}" for name in NAMES),
    "a space too many": LINE.replace("QD ", "QD  "),
    "groups of four": " | ".join(" ".join(NAMES[n : n + 4]) for n in range(0, 52, 4)),
    "wrapped by an editor": textwrap.fill(LINE.replace("T", "10"), 72),
    "no separator": "".join(NAMES),
    "a card a line": lines(*NAMES),
    "numbered list": lines(*(f"{n}. {name}" for n, name in enumerate(NAMES, 1))),
    "rank and suit columns": lines("rank,suit", *(",".join(name) for name in NAMES)),
    "emoji suits": " ".join(name.translate(SIGNS) + "\ufe0f" for name in NAMES),
    "suit first": " ".join(name.translate(SIGNS)[::-1] for name in NAMES),
    "words": LINE.replace("QS", "queen of spades").replace("TH", "Ten of Hearts"),
    "JSON list": json.dumps(NAMES, indent=1),
    "our JSON": json.dumps({"verdict": "won", "cards": NAMES, "moves": ["3S>F"]}),
    "name in front": lines(["Deal 7:", *NAMES[:25]], NAMES[25:]),
    "name and notes": f'"3D test, as dealt","{LINE}",won,"easy as pie"',
    "comments": lines("# " + " ".join(NAMES[::-1]), [*NAMES[:26], "# as dealt"], NAMES[26:]),
    "rows of the tableau": lines(NAMES[0], *ROWS, NAMES[29:]),
    "columns sorted by name": lines(
        *zip(*sorted((f"card{n}", name) for n, name in enumerate(NAMES, 1)), strict=True)
    ),
    "board with colons": lines("Founds: H-0 C-0 D-0 S-Q", TALON, *(": " + c for c in COLUMNS)),
    "board with the stock last": lines("Base: QS", *COLUMNS, TALON.replace("Talon", "Stock")),
    "board with labels": lines(
        TALON, FOUNDATIONS, "Tableau", *(f"Column {n}: {c}" for n, c in enumerate(COLUMNS, 1))
    ),
    "board from a spreadsheet": BOARD.replace(" ", ";").replace("\n", ";;;\n"),
    "board with signs": lines(TALON, "Foundations: ♠-Q", *(c.translate(SIGNS) for c in COLUMNS)),
    "quagnes with a blank line": QUAGNES.replace("\n", "\n\n", 1),
    "quagnes on one line": QUAGNES.replace("\n", ", "),
    "quagnes from a spreadsheet": "rank,suit\n" + QUAGNES.replace("(", "").replace(")", ""),
    "Solvitaire's own output": json.dumps(
        json.loads(JSON) | {"foundations": ["", "", ["QS"], ""], "waste": ""}, indent=4
    ),
    "Solvitaire's numbered ranks": JSON.replace('"K', '"13').replace('"A', '"1'),
}


@pytest.mark.parametrize("form", TYPED)
def test_typed_forms(form):
    assert read_start(TYPED[form], AGNES).deck == DECK


@pytest.mark.parametrize(
    ("name", "causes"),
    [
        ("bad-card.txt", ["Line 1", "'1X'", "card 10"]),
        ("bad-empty.txt", ["empty"]),
        ("bad-short.txt", ["Line 1", "31 cards"]),
        ("bad-twice.txt", ["Line 1", "QS appears twice", "7H is missing"]),
    ],
)
def test_bad_samples_name_their_cause(name, causes):
    message = refusal((SAMPLES / name).read_bytes())
    assert [cause for cause in causes if cause not in message] == []


FAULTS = {
    "53 cards, not 52; QS appears twice": LINE + " QS",
    "'1X' (card 1)": "1X " + " ".join(NAMES[1:]),
    "Line 1: '11H' (card 1)": lines("11H", *NAMES[1:]),
    "Line 10: 'XX' (card 10)": lines(*NAMES[:9], "XX", *NAMES[10:]),
    "'7X' (card 52)": LINE[:-1] + "X",
    "'Q? K? 6?": " ".join(name[0] + "?" for name in NAMES),
    "could be a deal": " ".join(name[0] for name in NAMES),
    "'\\x1b QD": "\x1b QD " + "x " * 20,
    "no cards": "Dear diary",
    "not text": b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00",
    "Line 4: 'XX' (within a board)": BOARD.replace("6H 8H", "6H XX"),
    "Line 1: '5X' (in the stock)": BOARD.replace("5S", "5X"),
    "8H appears twice; 6H is missing": BOARD.replace("6H", "8H"),
    "'Talon:'": lines(FOUNDATIONS, *COLUMNS),
    "Line 2: '(13, 2)'": QUAGNES.replace("(12, 2)", "(13, 2)"),
    "Line 2: '(12)'": QUAGNES.replace("(12, 2)", "(12)"),
    "JSON is broken": JSON[:200],
    "'stock' is given twice": JSON.replace('"foundations"', '"stock": [], "foundations"'),
    "unknown cards": JSON.replace("6H", "##"),
    "outside the braces": JSON + JSON[1:],
    '"tableau piles"': '{"variant": "agnes"}',
}


@pytest.mark.parametrize("cause", FAULTS)
def test_faults_name_their_cause(cause):
    assert cause in refusal(FAULTS[cause])


CLOSED = write_deal(DECK, VARIANTS["agnes-bernauer-closed"].rules, "board")
MISFITS = [
    (BOARD, "agnes-bergholt", "columns hold 1, 2, 3, 4, 5, 6, 7"),
    (JSON, "agnes-bergholt", "columns hold 1, 2, 3, 4, 5, 6, 7"),
    (BOARD, "whitehead-aces", "start empty"),
    (JSON, "whitehead-aces", "start empty"),
    (lines(TALON + " QS", *COLUMNS), "agnes", "base card"),
    (BOARD.replace("S-Q", "S-Q H-7").replace(" 7H", ""), "agnes", "deal 1 base card"),
    (BOARD.replace("Talon: 5S", "Waste: 5S\nTalon:"), "whitehead", "waste"),
    (CLOSED, "agnes", "reserve"),
    (CLOSED, "agnes-bernauer", "face-down"),
    (CLOSED.replace("<6H>", "6H"), "agnes-bernauer-closed", "have 0, 0, 2, 3"),
    (BOARD.replace("Talon: 5S", "FC: 5S\nTalon:"), "agnes-bernauer", "reserve holds 1 card"),
    (JSON.replace("6H", "6h"), "agnes", "face-down"),
    (JSON.replace('"foundations"', '"cells"'), "agnes", "0 cards; the rules deal 1 base card"),
    (lines(TALON, FOUNDATIONS, "1 2 3 4 5 6 7", *ROWS), "agnes-bergholt", "down the page"),
    # Without their labels these are 52 different cards, in the order of another deal.
    (lines(NAMES[29:], "QS", *COLUMNS), "agnes", "like the piles"),
    (lines("QS", *COLUMNS, NAMES[29:]), "agnes", "like the piles"),
    (lines("QS", *ROWS, NAMES[29:]), "agnes-bergholt", "like the piles"),
    (lines(*(NAMES[column::8] for column in range(8))), "agnes", "like the piles"),
    (lines("QS", *COLUMNS, NAMES[29:]).replace("\n", " / "), "agnes", "like the piles"),
    (json.dumps([["QS"], *map(str.split, COLUMNS), NAMES[29:]]), "agnes", "like the piles"),
    (lines("QS", NAMES[1:5], NAMES[5:7], NAMES[7:39], NAMES[39:]), "canfield", "like the piles"),
    (lines("QS", *ROWS, NAMES[29:32], NAMES[32:]), "agnes", "like the piles"),
    (lines(*ROWS, "QS", NAMES[29:]), "agnes", "like the piles"),
    (lines("QS", *ROWS, NAMES[29:]), "whitehead-aces", "like the piles"),
]


@pytest.mark.parametrize(("text", "variant", "cause"), MISFITS, ids=range(len(MISFITS)))
def test_a_layout_that_does_not_fit_is_refused(text, variant, cause):
    assert cause in refusal(text, variant)


@pytest.mark.parametrize(("text", "variant", "cause"), MISFITS, ids=range(len(MISFITS)))
def test_a_layout_that_does_not_fit_is_not_taken_for_a_game_in_play(text, variant, cause):
    if cause == "waste":
        assert read_start(text, VARIANTS[variant].rules).board.waste == [DECK[29]]
    else:
        with pytest.raises(InputError, match=cause):
            read_start(text, VARIANTS[variant].rules)


def test_a_board_may_leave_the_reserve_and_the_face_down_cards_to_the_rules():
    assert read_start(BOARD, VARIANTS["agnes-bernauer-closed"].rules).deck == DECK


def test_pysolfc_prints_whitehead_with_its_covered_cards_marked():
    rules = VARIANTS["pysolfc-whitehead"].rules
    board = """Talon: 4H AC 4D 7S 3S TD 4S TH 8H 2C JH 7D 6D 8S 8D QS 6C 3D 8C TC 6S 9C 2H 6H
        QH
        <7H> TS
        <5D> <9S> 5C
        <JC> <KC> <KH> 4C
        <9H> <KD> <QC> <KS> 3C
        <2D> <5H> <AD> <2S> <QD> AH
        <JD> <7C> <5S> <3H> <9D> <JS> AS"""
    assert read_start(board, rules).deck == numbered_deck(1, rules, "pysolfc")


def test_an_unknown_format_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match=", ".join(FORMATS)):
        write_deal(DECK, AGNES, "xlsx")


def test_the_examples_in_the_docs_are_this_deal():
    page = (Path(__file__).parents[2] / "docs" / "deal-files.md").read_text(encoding="utf-8")
    *examples, ending = [block.partition("\n")[2] for block in page.split("```")[1::2]]
    assert [read_start(example, AGNES).deck for example in examples] == [DECK] * 4
    assert read_start(ending, VARIANTS["klondike-vegas"].rules).board.redeals_left == 0
