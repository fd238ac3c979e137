"""Write-then-read under any rules, damaged and arbitrary input, and files of many deals."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from winnable.errors import InputError
from winnable.game import dealfiles
from winnable.game.cards import deck_names
from winnable.game.dealfiles import FORMATS, read_decks, read_start, write_deal
from winnable.game.numbering import numbered_deck
from winnable.game.rules import Rules
from winnable.game.variants import VARIANTS

AGNES = VARIANTS["agnes"].rules
DECKS = [numbered_deck(n, AGNES, "winnable") for n in range(1, 31)]

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
decks = st.permutations(range(52)).map(tuple)
formats = st.sampled_from(FORMATS)


@st.composite
def rule_sets(draw):
    options = {
        "columns": draw(st.lists(st.integers(1, 8), min_size=1, max_size=10)),
        "face_down": draw(st.booleans()),
        "base": draw(st.sampled_from(["dealt", "ace"])),
        "stock": draw(st.sampled_from(["columns", "waste", "reserve"])),
    }
    with contextlib.suppress(ValueError):
        return Rules(**options)
    # With aces-home, a layout does not show where in the deck the aces stood.
    return draw(
        st.sampled_from([v.rules for v in VARIANTS.values() if v.rules.base != "aces-home"])
    )


def read_or_none(data, rules):
    try:
        return read_decks(data, rules).decks
    except InputError as error:
        assert str(error).isprintable()
        return None


@seeded
@given(st.lists(decks, min_size=1, max_size=3), rule_sets(), formats)
def test_what_is_written_is_read_back(some, rules, format):
    assert (
        read_decks("".join(write_deal(deck, rules, format) for deck in some), rules).decks == some
    )


@seeded
@given(decks, rule_sets(), rule_sets(), st.sampled_from(["board", "solvitaire"]))
def test_a_layout_under_other_rules_is_refused_or_the_same_deal(deck, rules, others, format):
    assert read_or_none(write_deal(deck, rules, format), others) in (None, [deck])


@seeded
@given(decks, rule_sets(), formats, st.data())
def test_one_slip_never_gives_another_deal(deck, rules, format, data):
    text = write_deal(deck, rules, format)
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.integers(0, 4))
    typed = data.draw(st.text('AQ10 79SHs\n,:<>#"[]{}()-', max_size=2))
    slipped = text[:start] + typed + text[end:]
    assert read_or_none(slipped, rules) in (None, [deck])
    with contextlib.suppress(InputError):
        assert read_start(slipped, rules).deck == deck


PIECES = ["Talon:", "Foundations:", "S-Q", "<7H>", "QS", "10", "♥", "of", "(1, 2)", "\n", " ", "#"]
PIECES += ['{"tableau piles":', '{"cards":', "[", "]", "}", '"QS"', ",", "null", ":", "1", "Column"]


@settings(seeded, max_examples=600)
@given(st.binary() | st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_arbitrary_input_is_refused_with_a_message(data):
    with pytest.raises(InputError) as caught:
        read_start(data, AGNES)
    assert str(caught.value).isprintable()


@pytest.mark.parametrize("format", FORMATS)
def test_titles_may_stand_between_deals(format):
    text = "".join(f"Deal {n}\n{write_deal(d, AGNES, format)}\n" for n, d in enumerate(DECKS))
    assert read_decks(text, AGNES).decks == DECKS


def test_deals_may_run_on_or_stand_in_rows_or_arrays():
    names = [name for deck in DECKS for name in deck_names(deck)]
    wrapped = "\n".join(" ".join(names[start : start + 24]) for start in range(0, len(names), 24))
    rows = "".join(f"{n},{','.join(deck_names(deck))},won\n" for n, deck in enumerate(DECKS))
    array = json.dumps([json.loads(write_deal(d, AGNES, "solvitaire")) for d in DECKS], indent=1)
    for text in (" ".join(names), wrapped, "deal,cards,verdict\n" + rows, array):
        assert read_decks(text, AGNES).decks == DECKS


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda row: row[:-1], "51 cards"),
        (lambda row: row[:5], "5 cards"),
        (lambda row: [*row, row[0]], "53 cards"),
        (lambda row: [row[0], *row], "53 cards"),
        (lambda row: [row[1], *row[1:]], "twice"),
        (lambda row: [*row[:9], "1X", *row[10:]], "'1X'"),
    ],
)
@pytest.mark.parametrize("named", [False, True])
def test_a_bad_row_is_reported_by_its_line(damage, cause, named):
    rows = [list(deck_names(deck)) for deck in DECKS]
    rows[16] = damage(rows[16])
    text = "\n".join(",".join(["game"] * named + row) for row in rows)
    with pytest.raises(InputError, match=f"^Line 17: .*{cause}"):
        read_decks(text, AGNES)


@pytest.mark.parametrize(
    ("format", "place"),
    [("quagnes", "Lines 105-156"), ("board", "Lines 19-27"), ("solvitaire", "Line 3")],
)
def test_a_bad_deal_among_many_is_reported_by_its_lines(format, place):
    texts = [write_deal(deck, AGNES, format) for deck in DECKS]
    texts[2] = texts[2].replace("7H", "8H").replace("( 6, 3)", "( 7, 3)")
    with pytest.raises(InputError, match=f"^{place}: 8H appears twice; 7H is missing"):
        read_decks("".join(texts), AGNES)


def test_a_file_holds_a_limited_number_of_deals(monkeypatch):
    line = write_deal(DECKS[0], AGNES, "sequence")
    monkeypatch.setattr(dealfiles, "MAX_OWN_DECKS", 1000)
    assert len(read_decks(line * 1000, AGNES).decks) == 1000
    with pytest.raises(InputError, match="more than 1,000 deals"):
        read_decks(line * 1001, AGNES)


def test_one_deal_is_not_picked_from_several():
    with pytest.raises(InputError, match="2 deals"):
        read_start(write_deal(DECKS[0], AGNES, "board") * 2, AGNES)


def test_an_oversized_file_is_refused_before_it_is_read():
    # Zero bytes would be refused as something else, if they were looked at.
    with pytest.raises(InputError, match=r"too large.*64 KiB"):
        read_start(bytes(dealfiles.MAX_DEAL_BYTES + 1), AGNES)
    with pytest.raises(InputError, match=r"too large.*64 MiB"):
        read_decks(bytes(dealfiles.MAX_FILE_BYTES + 1), AGNES)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("words\n" * 5000, "without a deal"),
        ("QS " * 2**20, "too long"),
        ("\n" * 7_000_000, "too large"),
        ('{"stock":' + "[" * 100_000, "cannot be read"),
    ],
    ids=["prose", "one line", "blank lines", "nesting"],
)
def test_a_large_file_of_junk_is_given_up_early(text, cause):
    with pytest.raises(InputError, match=cause):
        read_decks(text, AGNES)
