import gzip
import os
import zipfile

import pytest
from support import dialogue, json_lines, read_csv, run_cli, subrip, write
from talkies import Cleaning, TalkiesError
from talkies.data.corpora.folder import load_folder
from talkies.data.tables.table import write_table

TITLES = r"""tconst|titleType|primaryTitle|originalTitle|isAdult|startYear|endYear|runtimeMinutes|genres
tt0000001|movie|The Salt Road|The Salt Road|0|1999|\N|100|Drama,Western
tt0000002|movie|The Salt Road II|The Salt Road II|0|2003|\N|95|Western
tt0000003|movie|Harbour|Harbour|0|1950.0|\N|70.0|Crime
tt0000004|movie|Harbour|Harbour|0|2010|\N|130|Romance
tt0000005|movie|Winter Light Café|Vinterljusets kafé|0|1987|\N|90|Comedy
tt0000006|movie|Orbit 2040|Orbit 2040|0|2015|\N|\N|Sci-Fi
tt0000007|movie|Keepers of the Gate: A Long Night|Keepers of the Gate: A Long Night|0|2001|\N|99|Fantasy
tt0000008|tvEpisode|The Salt Road|The Salt Road|0|1999|\N|45|News
tt0000009|movie|="Sum" & Parts|="Sum" & Parts|0|1960|\N|80|\N
""".replace("|", "\t")


@pytest.fixture
def imdb(tmp_path):
    return write(tmp_path / "title.basics.tsv.gz", gzip.compress(TITLES.encode()))


def film(seed, minutes):
    return subrip(dialogue(seed), step_ms=minutes * 60_000 // 80)


@pytest.mark.parametrize(
    ("name", "number", "flagged"),
    [
        ("the.salt.road.(1999).eng.1cd.(2003)", 1, False),
        ("Salt Road, The (2000).srt", 1, False),
        ("The.Salt.Road.2.DVDRip.XviD-GRP.cd1.srt", 2, False),
        ("www.site.org - The_Salt_Raod[1999]Eng.srt", 1, False),
        ("Harbour.1950.UNRATED.720p.srt", 3, False),
        ("Harbour.srt", 4, True),
        ("Vinterljusets.kafe.1987.srt", 5, False),
        ("Orbit.2040.BluRay.srt", 6, False),
        ("Keepers of the Gate 2001.srt", 7, False),
        ("KOTG A Long Night.srt", 7, False),
        ("sum and parts.srt", 9, False),
        ("anything.tt0000003.srt", 3, False),
        ("The.Salt.Road.S01E02.srt", None, True),
        ("The Salt Road 3 (2009).srt", None, True),
        ("Harbour (1980).srt", None, True),
    ],
)
def test_names(imdb, name, number, flagged):
    [answer] = json_lines(run_cli("link", name, "--imdb", imdb, "--json"))
    assert answer["name"] == name
    assert answer["imdb_id"] == (number and f"tt000000{number}")
    assert answer["flagged"] == flagged


def test_running_time_tells_namesakes_apart_and_nothing_is_written(imdb, tmp_path):
    write(tmp_path / "in/Harbour.cd1.srt", film(1, 34))
    write(tmp_path / "in/Harbour.cd2.srt", film(2, 34))
    write(tmp_path / "in/The Salt Road (1999).srt", film(3, 30))
    answers = json_lines(run_cli("link", tmp_path / "in", "--imdb", imdb, "--json"))
    assert [(a["imdb_id"][-1], a["flagged"]) for a in answers] == [("3", False), ("3", False), ("1", True)]
    assert len(list(tmp_path.rglob("*"))) == 5


@pytest.fixture
def downloads(tmp_path):
    folder = tmp_path / "downloads"
    write(folder / "Harbour.srt", subrip(dialogue(1, cues=40)))
    write(folder / "Orbit 2040 (2015)/Subs/English.srt", film(2, 90))
    write(folder / "mystery.srt", film(3, 88))
    with zipfile.ZipFile(folder / "the.salt.road.(1999).eng.1cd.(77).zip", "w") as archive:
        archive.writestr("grp-tsr.srt", film(4, 97))
    return folder


def trained_on(folder):
    return {entry.id[-1]: entry.labels for entry in load_folder(folder, Cleaning()).entries}


def edit(path, file, **cells):
    rows = [row | cells if file in row["file"] else row for row in read_csv(path)]
    write_table(path, list(dict.fromkeys([*rows[0], *cells])), rows)


@pytest.mark.parametrize("out", ["downloads", "elsewhere/corpus"])
def test_training_reads_the_labels_without_doubtful_matches(imdb, downloads, tmp_path, out):
    assert run_cli("link", downloads, "--imdb", imdb, "--out", tmp_path / out).exit_code == 0
    assert trained_on(tmp_path / out) == {"1": ["Drama", "Western"], "6": ["Sci-Fi"]}
    assert [row["status"] for row in read_csv(tmp_path / out / "review.csv")] == [
        "doubtful",
        "unmatched",
        "linked",
        "linked",
    ]


def test_corrections_survive_reruns(imdb, downloads):
    arguments = ("link", downloads, "--imdb", imdb, "--out", downloads)
    run_cli(*arguments)
    edit(downloads / "review.csv", "Harbour", decision="Yes")
    edit(downloads / "review.csv", "mystery", imdb_id="https://www.imdb.com/title/tt0000005/")
    edit(downloads / "review.csv", "Orbit", decision="no")
    edit(downloads / "labels.csv", "salt", genres="War", split="test")
    for _ in range(2):
        run_cli(*arguments)
        assert trained_on(downloads) == {"1": ["War"], "4": ["Romance"], "5": ["Comedy"]}
    assert [row["split"] for row in read_csv(downloads / "labels.csv")] == ["", "", "test"]

    edit(downloads / "labels.csv", "Harbour", imdb_id="tt0000003")
    rows = [row for row in read_csv(downloads / "labels.csv") if "mystery" not in row["file"]]
    write_table(downloads / "labels.csv", list(rows[0]), rows)
    for _ in range(2):
        run_cli(*arguments)
        assert trained_on(downloads) == {"1": ["War"], "3": ["Crime"]}


def test_a_row_typed_for_an_unmatched_file_stays(imdb, downloads):
    arguments = ("link", downloads, "--imdb", imdb, "--out", downloads)
    run_cli(*arguments)
    with (downloads / "labels.csv").open("a") as labels:
        labels.write("mystery.srt,,,,,Mystery\nHarbour.srt,tt0000004,,,,\n")
    for _ in range(2):
        run_cli(*arguments)
        assert trained_on(downloads) == {"1": ["Drama", "Western"], "4": ["Romance"], "6": ["Sci-Fi"], "y": ["Mystery"]}


def test_a_strange_table_or_answer_changes_nothing(imdb, downloads):
    arguments = ("link", downloads, "--imdb", imdb, "--out", downloads)
    labels = write(downloads / "labels.csv", "id,labels\nmine,x\n")
    with pytest.raises(TalkiesError, match="another --out"):
        run_cli(*arguments)
    assert labels.read_text() == "id,labels\nmine,x\n"
    labels.unlink()
    run_cli(*arguments)
    edit(downloads / "review.csv", "Harbour", decision="perhaps")
    with pytest.raises(TalkiesError, match="'perhaps' is not an IMDb id"):
        run_cli(*arguments)
    assert read_csv(downloads / "review.csv")[0]["decision"] == "perhaps"


def test_titles_stay_text_in_a_spreadsheet(imdb, tmp_path):
    run_cli("link", "-", "--imdb", imdb, "--out", tmp_path, input="=Sum and Parts 1960.srt\n")
    [row] = read_csv(tmp_path / "review.csv")
    assert row["file"] == "'=Sum and Parts 1960.srt"
    assert row["title"] == '\'="Sum" & Parts'


def test_a_wrong_catalogue_is_named(tmp_path):
    with pytest.raises(TalkiesError, match=r"title\.basics"):
        run_cli("link", "a", "--imdb", write(tmp_path / "ratings.tsv", "tconst\taverageRating\ntt1\t5\n"))


SALT = "the.salt.road.(1999).eng.1cd.(77).zip/grp-tsr.srt"
ORBIT = "Orbit 2040 (2015)/Subs/English.srt"


def link(imdb, folder, out=None):
    return run_cli("link", folder, "--imdb", imdb, "--out", out or folder)


@pytest.mark.parametrize(("name", "delimiter"), [("labels.csv", ";"), ("labels.tsv", "\t")])
def test_a_users_table_keeps_every_cell(imdb, downloads, name, delimiter):
    lines = ["My films;2024", "Genres;File;;My Score", f"Epic;{SALT};;=1+1", "War;mystery;lent out;-1", "Total;;;2"]
    lines = [line.replace(";", delimiter) for line in lines]
    table = write(downloads / name, "\n".join(lines))
    for _ in range(2):
        link(imdb, downloads)
        now = table.read_text().splitlines()
        assert len(now) == 6
        assert all(new.startswith(old) for new, old in zip([*now[:4], now[5]], lines, strict=True))
        assert trained_on(downloads) == {"y": ["War"], "1": ["Epic"], "6": ["Sci-Fi"]}


@pytest.mark.parametrize("name", ["grp-tsr", "GRP-TSR.srt", "the.salt.road.(1999).eng.1cd.(77)", f"./{SALT}"])
def test_a_file_that_the_user_names_otherwise_gets_no_second_row(imdb, downloads, name):
    write(downloads / "labels.csv", f"file,genres\n{name},Epic\n")
    for _ in range(2):
        link(imdb, downloads)
        rows = {row["file"]: row["genres"] for row in read_csv(downloads / "labels.csv")}
        assert rows == {name: "Epic", ORBIT: "Sci-Fi"}


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("labels.csv", "file,genres\nmystery.srt,War\nmystery.srt,Epic\n", "lines 2 and 3 are both for"),
        ("labels.csv", f"file,genre\n{SALT},Epic\n", "your labels in 'genre'"),
        ("labels.csv", f"file,Epic,Short\n{SALT},1,0\n", "your labels in 'epic'"),
        ("labels.csv", 'file,genres\nmystery.srt,"Epic, War"\n', "those on line 2 are not"),
        ("labels.csv", f"file,imdb_id,genres\n{SALT},,Epic\nmystery.srt,tt0000001,War\n", "different genres"),
        ("labels.jsonl", '{"file": "mystery.srt", "genres": ["War"]}', "whether to read this or labels.csv"),
        ("review.csv", f"file,title\n{SALT},A fine film\n", "not from `talkies link`"),
    ],
)
def test_a_table_that_would_lose_something_is_refused(imdb, downloads, name, table, message):
    write(downloads / name, table)
    before = sorted(downloads.iterdir())
    with pytest.raises(TalkiesError, match=message):
        link(imdb, downloads)
    assert (downloads / name).read_text() == table
    assert sorted(downloads.iterdir()) == before


def test_edits_hold_for_a_films_other_files_and_outlive_a_rejection(imdb, downloads):
    write(downloads / "Orbit.2040.2015.srt", film(5, 90))
    link(imdb, downloads)
    for genres in ("War", "Epic"):
        edit(downloads / "labels.csv", "Orbit.2040", genres=genres, note="seen twice", title="")
        link(imdb, downloads)
        rows = read_csv(downloads / "labels.csv")[:2]
        assert [(row["genres"], row["title"]) for row in rows] == [(genres, "Orbit 2040"), (genres, "")]
    edit(downloads / "review.csv", "Orbit.2040", decision="no")
    link(imdb, downloads)
    [rejected] = [row for row in read_csv(downloads / "review.csv") if row["status"] == "rejected"]
    assert rejected["your_note"] == "seen twice"
    assert rejected["your_genres"] == "Epic"


@pytest.mark.parametrize(
    "arguments",
    [["downlods", "--out", "downlods"], ["Films 2020", "--out", "Films 2020"], ["flims", "--out", "x"], ["./flims"]],
)
def test_a_mistyped_folder_is_an_error(imdb, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TalkiesError, match="There is no file or folder"):
        run_cli("link", *arguments, "--imdb", imdb)
    assert list(tmp_path.iterdir()) == [imdb]


@pytest.mark.parametrize("out", ["in", "elsewhere"])
def test_latin_1_names(imdb, tmp_path, out):
    write(tmp_path / "in" / os.fsdecode(b"\xe9t\xe9/Winter Light Caf\xe9.srt"), film(1, 86))
    for _ in range(2):
        assert "Café.srt: tt0000005" in link(imdb, tmp_path / "in", tmp_path / out).stdout
        assert trained_on(tmp_path / out) == {"5": ["Comedy"]}
