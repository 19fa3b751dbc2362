import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import book, json_lines, run_cli, scenes, subrip, talk, with_pauses, write
from talkies import Cleaning, Document, Segmenter, TalkiesError, read_file

LINES, BOUNDARIES = scenes(0)
SEGMENTER = Segmenter()


def boundaries_of(*arguments):
    return json_lines(run_cli("segment", "--json", *arguments))[0]["boundaries"]


@pytest.fixture
def film(tmp_path):
    return write(tmp_path / "film.srt", with_pauses(LINES, BOUNDARIES))


def test_pauses_guide_the_scenes_and_each_has_its_words(film):
    [found] = json_lines(run_cli("segment", film, "--json", "--count", 5))
    assert found["n_units"] == len(LINES)
    assert found["boundaries"] == BOUNDARIES
    second = found["segments"][1]
    assert second["opening"] == LINES[BOUNDARIES[0]]
    assert second["start_ms"] == 3000 * BOUNDARIES[0] + 20_000
    assert all(word in " ".join(LINES[slice(*BOUNDARIES[:2])]) for word in second["keywords"])
    assert second["opening"] in run_cli("segment", film, "-n", 5).stdout


def test_text_only_gives_one_answer_whatever_the_times(film, tmp_path):
    other = write(tmp_path / "other.srt", with_pauses(LINES, [3, 7, 30]))
    lines = write(tmp_path / "lines.jsonl", json.dumps({"id": "a", "units": LINES}))
    assert boundaries_of(film, "--text-only") == boundaries_of(other, "--text-only") == boundaries_of(lines)


def test_a_feature_film_gets_some_thirty_scenes_and_the_scale_changes_that(tmp_path):
    path = write(tmp_path / "long.srt", subrip([line for seed in range(18) for line in scenes(seed)[0]], step_ms=5000))
    usual, finer = (len(boundaries_of(path, "--scale", scale)) + 1 for scale in (1, 2))
    assert 20 <= usual <= 50
    assert finer == 2 * usual


def test_a_book_keeps_its_chapters(tmp_path):
    path = write(tmp_path / "novel.txt", book([[" ".join(talk("sea", 20, i))] * 3 for i in range(4)]))
    [found] = json_lines(run_cli("segment", path, "--json"))
    assert found["boundaries"] == read_file(path).chapters[1:] == [60, 120, 180]
    assert found["segments"][2]["chapter"] == "CHAPTER 3"


def test_each_line_of_a_jsonl_file_gets_an_answer_or_an_error(tmp_path):
    records = [
        '{"id": 1, "units": ["Hi."]}',
        "{oops",
        '{"id": "b"}',
        json.dumps({"id": "c", "units": ["a\nb", "", "c"]}),
    ]
    result = run_cli("segment", write(tmp_path / "talk.jsonl", "\r\n".join(records).encode("utf-8-sig")), "--json")
    assert [(found["id"], found["n_units"]) for found in json_lines(result)] == [("1", 1), ("c", 3)]
    assert result.exit_code == 1
    assert result.stderr.count("\n") == 2
    assert "line 3: units must" in result.stderr


def test_chapter_files_cover_the_film_and_keep_text_as_text(tmp_path):
    lines = [*LINES[: BOUNDARIES[0]], "a=b; 1 < 2 --> go", *LINES[BOUNDARIES[0] + 1 :]]
    film = write(tmp_path / "film.srt", with_pauses(lines, BOUNDARIES))
    files = ["--vtt", tmp_path / "c.vtt", "--ffmpeg", tmp_path / "c.txt", "--plot", tmp_path / "c.png"]
    assert run_cli("segment", film, "-n", 5, *files).exit_code == 0
    chapters = read_file(tmp_path / "c.vtt", Cleaning(dashes=False))
    assert chapters.start_ms == [0, *chapters.end_ms[:-1]]
    assert chapters.units[1] == "a=b; 1 < 2 --> go"
    assert (
        f"START={chapters.start_ms[1]}\nEND={chapters.end_ms[1]}\ntitle=a\\=b\\; 1" in (tmp_path / "c.txt").read_text()
    )
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")


def test_nothing_is_overwritten_unasked_and_an_input_never(film, tmp_path):
    kept = write(tmp_path / "kept.vtt", "mine")
    before = film.read_bytes()
    assert "--force" in run_cli("segment", film, "--vtt", kept).stderr
    assert run_cli("segment", film, "--vtt", film, "--force").exit_code == 1
    assert kept.read_text() == "mine"
    assert film.read_bytes() == before
    assert run_cli("segment", film, "--vtt", kept, "--force").exit_code == 0


def test_bad_settings_are_refused(film):
    with pytest.raises(TalkiesError, match="not both"):
        SEGMENTER.segment(film, count=2, scale=2)
    with pytest.raises(TalkiesError, match="1 or more"):
        SEGMENTER.segment(film, count=0)


@given(st.lists(st.text(max_size=20), min_size=1, max_size=30), st.none() | st.integers(1, 40), st.booleans())
def test_any_units_give_sound_boundaries(units, count, timed):
    times = [1000 * (i // 2) for i in range(len(units))] if timed else None
    found = SEGMENTER.segment_document(Document("any", units, times, times), count=count)
    assert found.boundaries == sorted(set(found.boundaries) & set(range(1, len(units))))
    assert count is None or len(found.segments) == min(count, len(units))
