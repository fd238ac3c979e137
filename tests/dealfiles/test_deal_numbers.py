"""Files of deal numbers, and formats that the user names."""

from pathlib import Path

import pytest

import winnable
from winnable.errors import InputError
from winnable.game.cards import deck_names
from winnable.game.dealfiles import FORMATS, read_decks, read_start, write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.variants import resolve_rules

LIST = Path(__file__).parents[1] / "data" / "reported-files" / "klondike" / "number-list.txt"
KLONDIKE = resolve_rules("klondike")
NUMBERS = [32001, 32007, 32019]
DECK = numbered_deck(1, KLONDIKE)


@pytest.mark.parametrize(
    "text",
    [
        LIST.read_text(),
        "Hard ones\n\n32001,,\n# again\n32007 # slow\n32019\n",
        "#32001\n#32007\n#32019",
        "32001, 32007, 32019",
        "[\n  32001,\n  32007,\n  32019\n]",
        "Seed\n32001\n32007\n32019",
        "verdict;deal;draw\nwon;32001;3\nlost;32007;3\nwon;32019;3",
    ],
)
def test_a_list_of_numbers_gives_those_deals(text):
    found = read_decks(text, KLONDIKE, numbering="pysolfc")
    assert found.decks == [numbered_deck(number, KLONDIKE, "pysolfc") for number in NUMBERS]
    assert (found.names, found.has_numbers) == (list(map(str, NUMBERS)), True)


def test_numbers_of_68_digits_are_not_taken_for_cards_in_digits():
    numbers = [10**67 + 1, int("1" * 66), 0]
    found = read_decks("\n".join(map(str, numbers)), KLONDIKE, numbering="microsoft")
    assert found.decks == [numbered_deck(number, KLONDIKE, "microsoft") for number in numbers]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5\n32,001", "^Line 2: '32,001' is not a deal's number"),
        ("32 001", "^Line 1: '32 001' is not"),
        ("deal\n32,001", "^Line 2: '32,001' is not"),
        ("5\n6-9", "^Line 2: '6-9' is not"),
        ("5\n3.2E+16", "^Line 2: '3.2E\\+16' is not"),
        ("deal,x\n#N/A,a\n7,b", "^Line 2: '#N/A' is not"),
        ("5\nsix\n7", "^Line 2: 'six' is not"),
        ("1,32001\n2,32007", "^Line 2: the line above has several"),
        ("5\n0", "^Line 2: 0 is no deal of the numbering winnable"),
        ("#5", "choose pysolfc"),
        ("deal,draw\n5,1", "'draw=1', and the game has 'draw=3'"),
        ("\n".join(str(card + 1) for card in DECK), "could be the cards of a deck"),
        (" ".join(map(str, DECK)), "^Line 1: "),
    ],
    ids=range(13),
)
def test_numbers_that_could_mean_something_else_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_decks(text, KLONDIKE)


def test_one_deal_is_not_given_by_a_file_of_its_number():
    with pytest.raises(InputError, match="with --deal"):
        read_start("32001", KLONDIKE)


def test_a_job_over_numbers_keeps_them_in_its_rows_and_runs_again(tmp_path):
    with winnable.Local(processes=1) as local:
        span = local.run("agnes", 19, first_deal=32001, numbering="pysolfc")
        verdicts = {each.deal: each.verdict for each in local.deals(span)}
        for decks in (LIST, NUMBERS):
            job = local.run("agnes", decks=decks, numbering="pysolfc")
            rows = [(each.deal, each.verdict) for each in local.deals(job, solutions=True)]
            assert rows == [(number, verdicts[number]) for number in NUMBERS]
        exported = tmp_path / "rows.csv"
        exported.write_text("".join(local.export(job, "csv")))
        manifest = local.manifest(job)
        again = local.manifest(local.run("agnes", decks=exported, numbering="pysolfc"))
        assert (again.decks_sha256, again.checksum) == (manifest.decks_sha256, manifest.checksum)
        assert manifest.rerun_request(LIST.read_text()).numbering == "pysolfc"


@pytest.mark.parametrize("written", FORMATS)
@pytest.mark.parametrize("named", [*FORMATS, "numbers"])
def test_only_the_named_format_is_read(written, named):
    text = write_deal(DECK, KLONDIKE, written)
    if written == named or {written, named} == {"sequence", "digits"}:
        assert read_decks(text, KLONDIKE, named).decks == [DECK]
    else:
        with pytest.raises(InputError):
            read_decks(text, KLONDIKE, named)


def test_a_named_sequence_may_be_grouped_in_any_way():
    names = deck_names(DECK)
    text = f"{' '.join(names[:7])}\n{' '.join(names[7:])}"
    with pytest.raises(InputError, match="--format sequence"):
        winnable.Position("klondike", cards=text)
    assert winnable.Position("klondike", cards=text, format="sequence") == winnable.Position(
        "klondike", 1
    )


def test_a_reading_says_which_options_it_looked_at():
    line = write_deal(DECK, KLONDIKE, "sequence")
    assert read_decks(line, KLONDIKE).depends_on == set()
    assert read_decks(f"Draw: 3\n{line}", KLONDIKE).depends_on == {"draw"}
    for text in (
        write_deal(DECK, KLONDIKE, "board"),
        write_deal(DECK, KLONDIKE, "solvitaire"),
        "5",
    ):
        assert {"columns", "base", "stock"} <= read_decks(text, KLONDIKE).depends_on
