import pytest
from support import subrip, write
from talkies import Cleaning, read_file
from talkies.data.corpora.folder import load_folder
from talkies.data.reading.cleaning import RAW
from talkies.data.reading.documents import read_text

LINES = {
    "English": ["“I don’t know,” she said.", "♪ The café is shut ♪", "Wait—it’s open…"],
    "French": ["Voilà, c’est déjà l’été.", "Où êtes-vous allés ?", "Ça ne m’étonne guère."],
    "German": ["„Über die Brücke“, rief er.", "Schöne Grüße aus Köln.", "Die Äpfel müssen reif sein."],
    "Spanish": ["¿Dónde está el niño?", "¡Ángel, ven aquí!", "Mañana será otro día."],
}


def units(tmp_path, data):
    return read_file(write(tmp_path / "a.srt", data), RAW).units


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(tmp_path, encoding):
    text = subrip(["Nothing but plain words in this line."] * 4000 + ["My fiancée isn’t here."])
    assert text.index("é") > 200_000
    assert units(tmp_path, text.encode(encoding))[-1] == "My fiancée isn’t here."


@pytest.mark.parametrize("language", LINES)
@pytest.mark.parametrize("stray", [b"\xe9", b"\x92", b"\x9d", b"\xff"])
def test_a_stray_byte_harms_no_other_line(tmp_path, language, stray):
    lines = LINES[language] * 10
    data = subrip([*lines, "One @ here."]).encode().replace(b"@", stray)
    *sound, last = units(tmp_path, data)
    assert sound == lines
    assert last.isprintable()


@pytest.mark.parametrize("lines", [*LINES.values(), ["Поезд уже ушёл."], ["火车已经开了。"]])
def test_text_that_was_encoded_twice_is_restored(tmp_path, lines):
    twice = subrip(lines).encode().decode("latin-1")
    assert units(tmp_path, twice.encode()) == lines
    assert read_text("", twice, RAW).units == lines


def test_a_file_may_be_encoded_twice_in_parts(tmp_path):
    path = write(tmp_path / "a.srt", subrip(["â™ª Row the boat â™ª", "I donâ€™t know the cafÃ©.", "Nor the café."]))
    assert read_file(path, Cleaning()).units == ["I don’t know the café.", "Nor the café."]


def test_a_table_still_finds_a_file_whose_name_was_encoded_twice(tmp_path):
    write(tmp_path / "AmÃ©lie.srt", subrip(LINES["English"]))
    write(tmp_path / "labels.csv", "file,labels\nAmÃ©lie.srt,ComÃ©die\n")
    assert [entry.labels for entry in load_folder(tmp_path, Cleaning()).entries] == [["Comédie"]]


def test_sound_text_is_left_exactly_as_it_is(tmp_path):
    lines = ["“NÃO”, disse a IRMÃ.", "The ﬁrst ‘ＯＫ’ cost ½ a £.", "Ça, c’est À MOI…"]
    assert units(tmp_path, subrip(lines).encode()) == lines


@pytest.mark.parametrize(
    ("encoding", "line"),
    [
        ("iso8859-2", "Pociąg odjeżdża za pięć minut, proszę się śpieszyć."),
        ("koi8-r", "Поезд отправляется через пять минут, поспешите."),
    ],
)
def test_older_encodings(tmp_path, encoding, line):
    assert units(tmp_path, subrip([line] * 4).encode(encoding)) == [line] * 4
