import gzip
import subprocess
from dataclasses import replace

import pytest
from support import dialogue, read_csv, run_cli, subrip, write, write_csv
from talkies import Cleaning, TalkiesError
from talkies.data.benchmark import sources
from talkies.data.benchmark.building import split_of
from talkies.data.corpora.folder import load_folder

TRAIN, VAL, TEST, APART = (
    [id for n in range(1, 99) if split_of(id := f"tt{n:07}") == split] for split in ("train", "val", "test", None)
)
PLOT = "A plot that is long enough to learn something from."
FILMS = [
    (TRAIN[0], "...And Salt for All", 1979, "1h 40m", ["Tragedy", "Film Noir", "Crime", "Sport"]),
    (VAL[0], "The Harbour", 1979, "2h", ["Western"]),
    (TRAIN[1], "Harbour", 1986, "2h", ["Western"]),  # not The Harbour
    (TRAIN[2], "The Harbour", 1986, "55m", ["Western"]),  # too short
    (TRAIN[3], "The Harbour", 1986, "2h", ["War"]),  # another genre
    (TRAIN[4], "The Harbour", 2019, "2h", ["Western"]),  # too late
    (TEST[0], "Café & Co.", 1986, "1h 30m", ["Comedy", "Drama"]),
    (APART[0], "Kept Apart", 1986, "1h 30m", ["Comedy"]),
    (TRAIN[5], "Twins", 1979, "1h 30m", ["Comedy"]),
    (TRAIN[6], "Twins", 1986, "1h 35m", ["Comedy"]),
    (TRAIN[7], "Few Words", 1986, "1h 30m", ["Comedy"]),
    (TRAIN[8], "Abroad", 1986, "1h 30m", ["Comedy"]),
]


def film(minutes, cues=200, lines=None):
    return subrip(lines or dialogue(minutes, cues), step_ms=minutes * 60_000 // cues)


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    root = tmp_path_factory.mktemp("sources")
    for year in (1979, 1986, 2019):
        rows = [
            [f"{rank}. {title}", year, duration, PLOT, f"https://www.imdb.com/title/{id}/?ref_=1", genres, ["English"]]
            for rank, (id, title, made, duration, genres) in enumerate(FILMS, 1)
            if made == year
        ]
        header = "Title,Year,Duration,description,Movie Link,genres,Languages"
        write_csv(root / f"catalogue/Data/{year}/merged_movies_data_{year}.csv", header, rows)
    for name, text in {
        "Subtitles/Crime/...and salt for all (IMPAIRED).srt": film(95),
        "NonImpairedSubtitles/Western/The Harbour.srt": film(115),
        "NonImpairedSubtitles/Comedy/Cafe and Co..srt": film(85),
        "Subtitles/Comedy/Cafe and Co. (IMPAIRED).srt": film(86, cues=220).replace("\n", "\r\n"),
        "Subtitles/Comedy/Kept Apart (IMPAIRED).srt": film(87),
        "NonImpairedSubtitles/Comedy/Twins.srt": film(88),
        "NonImpairedSubtitles/Comedy/Few Words.srt": film(89, cues=150),
        "NonImpairedSubtitles/Comedy/Abroad.srt": film(90, lines=["Je ne sais pas où se trouve la gare."] * 200),
        "Processed/Comedy/Twins.srt": "not wanted",
    }.items():
        write(root / "subtitles" / name, text)
    return root


def get_films(out, copies):
    return run_cli("get-films", out, "--subtitles", copies / "subtitles", "--catalogue", copies / "catalogue")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_split_is_the_benchmarks():
    ids = ["tt0015864", "tt0024188", "tt0035966", "tt0078788"]
    assert list(map(split_of, ids)) == ["train", "val", "test", None]


def test_the_corpus_follows_the_recipe(copies, tmp_path):
    assert "non-commercial" in get_films(tmp_path, copies).stderr
    rows = {row.pop("imdb_id"): list(row.values()) for row in read_csv(tmp_path / "labels.csv")}
    assert rows == {
        TRAIN[0]: ["...And Salt for All", "1979", "100", "English", "train", "Crime|Sport", "Tragedy|Film Noir"],
        VAL[0]: ["The Harbour", "1979", "120", "English", "val", "Western", ""],
        TEST[0]: ["Café & Co.", "1986", "90", "English", "test", "Comedy|Drama", ""],
    }
    longer = copies / "subtitles/Subtitles/Comedy/Cafe and Co. (IMPAIRED).srt"
    assert (tmp_path / f"subtitles/{TEST[0]}.srt").read_bytes() == longer.read_bytes()
    assert {row["imdb_id"]: row["plot"] for row in read_csv(tmp_path / "plots.csv")} == dict.fromkeys(rows, PLOT)
    others = gzip.decompress((tmp_path / "other_plots.csv.gz").read_bytes()).decode().splitlines()
    assert {line.partition(",")[0] for line in others[1:]} == set(TRAIN[1:9])
    assert load_folder(tmp_path, Cleaning()).findings == []


def test_a_second_run_finishes_the_first_and_overwrites_nothing(copies, tmp_path):
    write(tmp_path / "notes.md", "mine")
    get_films(tmp_path, copies)
    whole = contents(tmp_path)
    (tmp_path / "labels.csv").unlink()
    (tmp_path / f"subtitles/{VAL[0]}.srt").unlink()
    get_films(tmp_path, copies)
    assert contents(tmp_path) == whole

    for name in ("labels.csv", "labels.tsv", f"subtitles/{VAL[0]}.srt"):
        out = tmp_path / name.replace("/", "-").upper()
        mine = write(out / name, "mine")
        with pytest.raises(TalkiesError, match="is already there"):
            get_films(out, copies)
        assert contents(out) == {mine.relative_to(out): b"mine"}


def test_a_wrong_copy_is_named(copies, tmp_path):
    with pytest.raises(TalkiesError, match="is not a copy of"):
        run_cli("get-films", tmp_path / "out", "--subtitles", copies / "catalogue", "--catalogue", copies / "catalogue")
    assert not (tmp_path / "out").exists()


def published(copy, folder):
    """A repository whose newest commit has deleted everything. Returns the commit before it."""

    def git(*arguments):
        identity = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        command = ["git", *identity, f"--git-dir={folder}", f"--work-tree={copy}", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    git("init")
    git("config", "uploadpack.allowFilter", "true")
    git("config", "uploadpack.allowAnySHA1InWant", "true")
    git("-c", "core.autocrlf=false", "add", ".")
    git("commit", "-m", "Add")
    commit = git("rev-parse", "HEAD")
    git("read-tree", "--empty")
    git("commit", "-m", "Delete")
    return commit


def test_the_sources_are_fetched_once_at_their_commits(copies, tmp_path, monkeypatch):
    for name in ("subtitles", "catalogue"):
        commit = published(copies / name, tmp_path / name)
        source = replace(getattr(sources, name.upper()), url=(tmp_path / name).as_uri(), commit=commit)
        monkeypatch.setattr(sources, name.upper(), source)
    away = (tmp_path / "catalogue").rename(tmp_path / "away")
    with pytest.raises(TalkiesError, match="Could not get file:"):
        run_cli("get-films", tmp_path / "fetched")
    away.rename(tmp_path / "catalogue")
    (tmp_path / "subtitles").rename(away)  # it came whole, and is not asked for again
    run_cli("get-films", tmp_path / "fetched")
    get_films(tmp_path / "copied", copies)
    assert contents(tmp_path / "fetched") == contents(tmp_path / "copied")
    assert not (sources.fetch(sources.SUBTITLES) / "Processed").exists()
