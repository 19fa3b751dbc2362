import json
import shutil
import signal
import subprocess
import sys
import time

import pytest
from support import SAMPLE, TINY_ENCODER, json_lines, run_cli, subrip, talk, write, write_csv
from talkies import Library, TalkiesError, build_index, describe
from talkies.inference.export import SHIPPED
from talkies.library.listing import named
from talkies.library.store import Store


def films(folder, **topics):
    for name, topic in topics.items():
        write(folder / f"{name}.srt", subrip(talk(topic, 40, name)))
    return folder


def answers(index):
    library = Library(index)
    every_view = dict.fromkeys(library.views, 1)
    near = {w.id: [(n.work.id, round(n.score, 4)) for n in library.similar(w, 5, every_view)] for w in library.works}
    return near, [(hit.work.id, round(hit.score, 4)) for hit in library.search("a ship in a storm")]


def counts(report):
    return report.works, report.added, report.updated, report.removed


def test_an_update_ends_as_a_fresh_build_does_and_redoes_nothing(tmp_path):
    folder, index = films(tmp_path / "films", a="sea", b="farm", c="court"), tmp_path / "index"
    build_index(folder, index)
    store, work = Store(index), Library(index).find("c")
    [(content, part)] = [key for key in store.keys() if key[0] == work.content and key[1].startswith("facts")]  # noqa: SIM118
    [blob] = store.blobs([content], part)
    store.put([(content, part, blob.replace(b'"lead": null', b'"lead": "Zo"'))])  # would be lost if computed again
    (folder / "a.srt").unlink()
    assert counts(build_index(films(folder, b="space", d="sea"), index)) == (3, 1, 1, 1)
    assert Library(index).find("c").lead == "Zo"
    build_index(folder, tmp_path / "fresh")
    assert answers(index) == answers(tmp_path / "fresh")
    assert store.keys() == Store(tmp_path / "fresh").keys()


def test_a_killed_update_leaves_the_old_index_and_then_resumes(sample_index, tmp_path):
    folder, index = films(tmp_path / "films", a="sea", b="farm"), tmp_path / "index"
    build_index(folder, index)
    before, n_stored = answers(index), len(Store(index).keys())
    shutil.rmtree(folder)
    shutil.copytree(SAMPLE, folder)
    job = subprocess.Popen(
        [sys.executable, "-c", "from talkies.cli import main; main()", "index", folder, "--out", index]
    )
    while len(Store(index).keys()) < n_stored + 56 and job.poll() is None:
        time.sleep(0.002)
    job.kill()
    assert job.wait() == -signal.SIGKILL
    assert answers(index) == before
    build_index(folder, index)
    assert answers(index) == answers(sample_index)


def test_every_file_is_kept_under_an_id_of_its_own(tmp_path):
    folder = films(tmp_path / "films", listed="sea", stray="farm")
    films(folder / "one", pilot="court"), films(folder / "two", pilot="space")
    shutil.copy(folder / "stray.srt", folder / "copy.srt")
    write(folder / "short.srt", subrip(["Hi."]))
    write(folder / "broken.srt", b"")
    write_csv(folder / "labels.csv", "id,title,year", [["listed", "=Sea & <b>", "1999"], ["gone", "Gone", ""]])
    result = run_cli("index", folder, "--out", folder / "index")
    assert (result.exit_code, "broken.srt: the file is empty" in result.stderr, "gone" in result.stderr) == (
        1,
        True,
        True,
    )
    works = {work.id: work for work in Library(folder / "index").works}
    assert set(works) == {"listed", "stray", "copy", "short", "one/pilot.srt", "two/pilot.srt"}
    assert works["listed"].name == "=Sea & <b> (1999)"
    assert ",'=Sea & <b>," in run_cli("similar", "stray", "--index", folder / "index", "--csv").stdout
    assert counts(build_index(folder, folder / "index")) == (6, 0, 0, 0)


def test_a_second_folder_is_added_and_only_prune_drops_the_first(tmp_path):
    first, second = films(tmp_path / "first", a="sea", b="farm"), films(tmp_path / "second", a="court")
    build_index(first, index := tmp_path / "index")
    build_index(second, index), build_index(second, index), build_index(first, index)
    assert [work.id for work in Library(index).works] == ["a", "b", "second/a"]
    assert counts(build_index(first, index, prune=True)) == (2, 0, 0, 1)


def test_a_file_that_goes_bad_or_an_emptied_folder_loses_nothing(tmp_path):
    build_index(folder := films(tmp_path / "films", a="sea", b="farm"), index := tmp_path / "index")
    before = answers(index)
    write(folder / "a.srt", b"")
    assert len(build_index(folder, index).failures) == 1
    shutil.rmtree(folder), folder.mkdir()
    with pytest.raises(TalkiesError, match="has no subtitles or books"):
        build_index(folder, index)
    assert answers(index) == before


def test_a_folder_of_other_files_is_not_written_into(tmp_path):
    write(tmp_path / "out/notes.md", "mine")
    with pytest.raises(TalkiesError, match="holds other files"):
        build_index(SAMPLE, tmp_path / "out")
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["notes.md"]


def test_a_newer_index_is_refused_and_a_damaged_one_is_rebuilt(sample_index, tmp_path):
    index = shutil.copytree(sample_index, tmp_path / "index")
    manifest = (index / "library.json").read_text()
    write(index / "library.json", manifest.replace('"format_version": 1', '"format_version": 99'))
    for use in (lambda: Library(index), lambda: build_index(SAMPLE, index)):
        with pytest.raises(TalkiesError, match="Upgrade"):
            use()
    write(index / "library.json", manifest)
    write(next(index.glob("snapshot-*/tags/vectors/dense.npy")), b"\x93NUMPY")
    with pytest.raises(TalkiesError, match="damaged"):
        Library(index)
    build_index(SAMPLE, index)
    assert answers(index) == answers(sample_index)


def test_deep_views_and_a_users_model_stay_through_updates(neural_run, tmp_path):
    similarity = shutil.copytree(SHIPPED / "similarity", tmp_path / "similarity")
    settings = json.loads((similarity / "model/views.json").read_text())
    write(similarity / "model/views.json", json.dumps(settings | {"encoder": TINY_ENCODER}))
    folder, index = shutil.copytree(SAMPLE, tmp_path / "films"), tmp_path / "index"
    mine = shutil.copytree(neural_run / "export", tmp_path / "mine")
    assert run_cli("index", folder, "--out", index, "--deep", "--model", mine, "--model", similarity).exit_code == 0
    shutil.rmtree(mine)
    write(outside := tmp_path / "new.srt", (SAMPLE / "subtitles/scene01.srt").read_bytes() + b"\n")
    build_index(films(folder, extra="sea"), index)
    for view in ("lemmas", "grammar", "encoder", "model_mine"):
        [found] = json_lines(run_cli("similar", outside, "--index", index, "--weights", view, "--json", "-k", 56))
        assert {result["id"]: result["score"] for result in found["results"]}["scene01"] == pytest.approx(1, abs=0.02)
    assert sum(describe(library := Library(index), library.find("extra"))["parts_of_speech"].values()) == pytest.approx(
        1
    )


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("Alien.1979.1080p.BluRay", "Alien (1979)"),
        ("the-call-of-the-wild", "The Call of the Wild"),
        ("2001 A Space Odyssey (1968)", "2001 A Space Odyssey (1968)"),
        ("tt0078748", "tt0078748"),
    ],
)
def test_a_title_is_read_from_a_file_name(stem, name):
    assert named(stem).name == name
