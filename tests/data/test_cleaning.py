from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import subrip
from talkies.data.reading.cleaning import Cleaning, clean_cues
from talkies.data.reading.documents import read_text
from talkies.data.reading.sentences import as_sentences, split_sentences

MIDDLE = ["Where are you going?"] * 10


@pytest.mark.parametrize(
    ("switch", "cue", "cleaned"),
    [
        ("markup", "<i>Fish &amp; chips</i>", "Fish & chips"),
        ("credits", "Subtitles by\nSomeone", ""),
        ("credits", "Sync and corrections by x", ""),
        ("credits", "Support us and become VIP member", ""),
        ("sounds", "[door\nslams] Who's there? (gasps)", "Who's there?"),
        ("sounds", "*thunder*", ""),
        ("lyrics", "♪ Row the boat\nashore ♪\nStop singing.", "Stop singing."),
        ("lyrics", "# Row the boat\nashore\n- Stop singing.", "Stop singing."),
        ("dashes", "- Ready?\n-No. - Why not?", "Ready? No. Why not?"),
        ("speakers", "MRS. O'DAY: Sit.\n- Man 2: No.", "Sit. No."),
        ("ocr", "l think lt's aII you Iike.", "I think It's all you like."),
    ],
)
def test_each_switch(switch, cue, cleaned):
    cues = [*MIDDLE, cue, *MIDDLE]
    assert clean_cues(cues, Cleaning())[10] == cleaned
    assert clean_cues(cues, replace(Cleaning(), **{switch: False}))[10] != cleaned


@pytest.mark.parametrize(
    "cue",
    [
        "Remember: no talking.",
        "It is 10:30.",
        "I will say this once: run.",
        "You are my #1 fan.",
        "-40 degrees, and well-known for it.",
        "McIntyre met Ian and Henry VIII in Iowa.",
        "The sub was sunk by a mine.",
        "Look it up on www.example.com tonight.",
    ],
)
def test_dialogue_is_left_alone(cue):
    assert clean_cues([*MIDDLE, cue, *MIDDLE], Cleaning())[10] == cue


def test_an_address_at_the_edge_is_an_advert():
    assert clean_cues(["www.example.com", *MIDDLE, "Translated by: X"], Cleaning()) == ["", *MIDDLE, ""]


def test_rolling_captions_are_said_once_but_real_repeats_stay():
    rolling = ["we went", "we went\ndown to", "down to", "down to\nthe river", "the river\nat night"]
    assert " ".join(filter(None, clean_cues(rolling, Cleaning()))) == "we went down to the river at night"
    assert clean_cues(["No!", "No!", "No!", "Yes."], Cleaning()) == ["No!", "No!", "No!", "Yes."]


@given(st.lists(st.text("aIl :-[]()<>{}#♪*&;\n", max_size=25), min_size=1))
def test_cleaning_never_merges_or_splits_cues(cues):
    cleaned = clean_cues(cues, Cleaning())
    assert len(cleaned) == len(cues)
    assert all(cue == " ".join(cue.split()) for cue in cleaned)


def test_sentences_join_across_cues():
    lines = ["I told Mr.", "Gray that we would,", "if it rained...", "...stay in. He left.", "Wait...", "Who left?"]
    joined = as_sentences(read_text("", subrip(lines), Cleaning()))
    assert joined.units == ["I told Mr. Gray that we would, if it rained stay in.", "He left.", "Wait...", "Who left?"]
    assert joined.start_ms[0] == 3000
    assert joined.end_ms[0] == 14_000


def test_sentences_split_inside_quotations_but_not_at_initials():
    assert split_sentences("“Stop!” cried Dr. J. Pell. “It is No. 4. So am I. Go.”") == [
        "“Stop!” cried Dr. J. Pell.",
        "“It is No. 4.",
        "So am I.",
        "Go.”",
    ]
