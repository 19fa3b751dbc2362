"""Whatever our own parsers are given, they answer soundly or refuse. `--hypothesis-profile long` tries far more."""

import io
import zipfile
from pathlib import PurePath

from hypothesis import example, given
from hypothesis import strategies as st
from support import write
from talkies import Cleaning, Failure, TalkiesError, UnreadableError
from talkies.data.linking.names import readings
from talkies.data.reading.dialogues import read_dialogues
from talkies.data.reading.documents import read_bytes
from talkies.data.reading.files import Source
from talkies.data.tables.labels import read_labels

SUBTITLES = [
    "1\n00:00:01,000 --> 00:00:02,500\n<i>Hello</i> there.\n\n2\n00:00:03,000 --> 00:00:04,000\n- MARY: [sighs] No.\n",
    "WEBVTT\n\nNOTE x\n\n00:01.000 --> 00:02.000 align:left\n<v Al>Hi &amp; bye\n",
    "[Script Info]\n[Events]\nFormat: Start, End, Text\nDialogue: 0:00:01.00,0:00:02.00,{\\i1}Hi\\Nyou\n",
    "{1}{1}25.0\n{25}{50}Hi|you\n{75}{}Bye\n",
    "[10][20]Hi|/you\n[30][40]Bye\n",
    "00:00:01:Hi\n00:00:03=Bye\n",
    "<sami><body><sync start=1000><p class=en>Hi<br>you<sync start=2000><p>&nbsp;</body></sami>",
    '<tt xmlns="a" frameRate="25" frameRateMultiplier="1 1" tickRate="9"><body><div begin="1s">'
    '<p begin="00:00:01:05" dur="9t">Hi</p><p begin="2.5s" end="90f">Bye</p></div></body></tt>',
]
BOOK = "Contents\n\nCHAPTER I\nCHAPTER II\n\nCHAPTER I\n\nThe Sea\n\nRain. We go.\n\nPart Two\n\nII. Home\n\nWe ate.\n"
PIECES = [
    *"0123456789:;,.-> \n\r\t\0{}[]<>/\\\"'&#=|_*٣²İß…",
    "\n\n",
    "9" * 30,
    "9" * 5000,
    "nan",
    "inf",
    "1e999",
    "<![",
    "&#",
]
PIECES += ["CHAPTER ", "I", "last", "Book ", "# ", "-->", "\ufeff", "\u2028", "\x85", "\x1c"]


@st.composite
def damaged(draw, *texts):
    text = draw(st.sampled_from(texts))
    for _ in range(draw(st.integers(1, 5))):
        at, other = (draw(st.integers(0, len(text))) for _ in range(2))
        noise = draw(st.lists(st.sampled_from(PIECES), max_size=3).map("".join) | st.just(text[other : other + 30]))
        text = text[:at] + noise + text[at + draw(st.integers(0, 6)) :]
    return text


def assert_sound_or_refused(data):
    try:
        document = read_bytes(PurePath("a.txt"), data, Cleaning())
    except UnreadableError:
        return
    assert document.units
    assert all(unit and "\n" not in unit for unit in document.units)
    assert document.text.encode()
    for start, end in zip(document.start_ms or [], document.end_ms or [], strict=True):
        assert 0 <= start <= end < 2**63
    assert all(0 <= start < len(document.units) for start in (document.chapters or []) + (document.paragraphs or []))


@given(damaged(*SUBTITLES))
@example("<![" + SUBTITLES[-2])
@example(SUBTITLES[-2].replace("Hi", "&#" + "9" * 5000))
def test_subtitles(text):
    assert_sound_or_refused(text.encode())


@given(damaged(BOOK))
def test_books(text):
    assert_sound_or_refused(text.encode())


@given(st.data())
def test_epubs(data):
    members = {
        "META-INF/container.xml": '<?xml version="1.0" encoding="utf-8"?><c><rootfile full-path="a.opf"/></c>',
        "a.opf": '<p><item id="a" href="a.html"/><itemref idref="a"/></p>',
        "a.html": "<body><h1>One</h1><p>It rained.<sup><a href='#n'>1</a></sup><br/>We left.</p><pre>So.</pre>"
        "<span class='pagenum'>2</span><p id='n'>A note.</p></body>",
    }
    name = data.draw(st.sampled_from([*members, "the archive"]))
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for member, text in members.items():
            archive.writestr(zipfile.ZipInfo(member), data.draw(damaged(text)) if member == name else text)
    book = bytearray(packed.getvalue())
    for _ in range(3 * (name not in members)):
        book[data.draw(st.integers(4, len(book) - 1))] = data.draw(st.integers(0, 255))
    assert_sound_or_refused(bytes(book))


@given(damaged('id,file,labels,split\na,a.srt,"x|y",train\nb,b/c.cd1.srt,z,\n'))
def test_label_tables(tmp_path_factory, text):
    try:
        entries, _ = read_labels(write(tmp_path_factory.getbasetemp() / "labels.csv", text))
    except TalkiesError:
        return
    assert all(entry.names and entry.split in {None, "train", "val", "test"} for entry in entries)


@given(damaged('{"id": 1, "units": ["a", "b\\ud800"], "boundaries": [1], "split": "dev"}\n'))
def test_dialogues(tmp_path_factory, text):
    for item in read_dialogues(Source(write(tmp_path_factory.getbasetemp() / "a.jsonl", text)), with_truth=True):
        if not isinstance(item, Failure):
            assert all(0 < boundary < len(item.document.units) for boundary in item.boundaries)
            assert (item.document.id + item.document.text).encode()


@given(damaged("[site] The.Film.Part.2.(1999).720p.BluRay-GROUP.cd1.srt"))
def test_release_names(name):
    assert all(found.title and 1880 <= (found.year or 2000) < 2050 for found in readings(name))
