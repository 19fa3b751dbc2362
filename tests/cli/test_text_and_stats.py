import pytest
from support import SAMPLE, dialogue, json_lines, run_cli, subrip, write
from talkies import TalkiesError


def test_text_does_the_good_files_and_names_the_bad(tmp_path):
    write(
        tmp_path / "a.srt",
        subrip(["<i>[sighs]</i>", "ANN: Hello\x1b[2J."]) + "3\n00:0?:01,000 --> 00:00:02,000\nLost.\n",
    )
    write(tmp_path / "b.srt", "")
    write(tmp_path / "c.txt", "Chapter 1\n\nIt rained. We left.\n\nChapter 2\n\nIt snowed.")
    result = run_cli("text", tmp_path, tmp_path / "gone.srt", "--json")
    subtitles, book = json_lines(result)
    assert subtitles["units"] == [{"text": "Hello\x1b[2J.", "start_ms": 6000, "end_ms": 8000}]
    assert book["chapters"] == [0, 2]
    assert book["units"][2] == {"text": "It snowed.", "start_ms": None, "end_ms": None}
    assert result.exit_code == 1
    warning, empty, gone = result.stderr.splitlines()
    assert "a.srt: line 10" in warning
    assert "b.srt: the file is empty" in empty
    assert "gone.srt" in gone
    assert run_cli("text", tmp_path / "a.srt", "--raw").stdout.splitlines()[1:] == [
        "0:00:03  [sighs]",
        "0:00:06  ANN: Hello[2J.",
    ]


def test_csv_keeps_text_as_text(tmp_path):
    result = run_cli("text", write(tmp_path / "a.srt", subrip(["=1+1"])), "--csv")
    assert result.stdout.splitlines()[1].endswith(",0,3000,5000,'=1+1")


def test_stats_counts():
    [statistics] = json_lines(run_cli("stats", SAMPLE, "--json"))
    assert statistics["labels"] == {"Crime": 19, "Romance": 19, "Sci-Fi": 17, "Western": 17}
    assert statistics["labels_per_document"] == {"1": 40, "2": 16}
    assert {"labels": ["Sci-Fi", "Western"], "count": 1} in statistics["co_occurrence"]
    assert "56 documents" in run_cli("stats", SAMPLE).stdout


def test_the_page_is_whole_escaped_and_overwrites_only_its_own_kind(tmp_path):
    write(tmp_path / "a.srt", subrip(dialogue(1)))
    write(tmp_path / "labels.csv", "id,labels\na,$x_{$|y\n<script>,y\n")
    for _ in range(2):
        run_cli("stats", tmp_path, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert page.count('src="data:image/png') == 3
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    with pytest.raises(TalkiesError, match="not a page from talkies"):
        run_cli("stats", tmp_path, "--html", tmp_path / "labels.csv")
