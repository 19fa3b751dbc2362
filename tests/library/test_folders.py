"""Works leave an index only when their files were deleted."""

import json
import os
import shutil
import zipfile

import pytest
from indexes import answers, counts, films, ids
from support import ROOT, run_cli, subrip, talk, write
from talkies import Library, build_index


def unmount(folder):
    folder.mkdir()


def dangle(folder):
    folder.symlink_to(folder.with_name("nowhere"))


@pytest.mark.parametrize("hide", [unmount, dangle])
def test_a_subfolder_out_of_reach_keeps_its_works_until_it_is_deleted(tmp_path, hide):
    folder = films(tmp_path / "films", pilot="sea")
    index = tmp_path / "index"
    films(folder / "disk/deeper", pilot="farm", b="court")
    write(folder / "labels.csv", "id,labels\nb,Law\n")
    build_index(folder, index)
    before = answers(index)
    shutil.rmtree(folder / "disk")
    hide(folder / "disk")
    result = run_cli("index", folder, "--out", index, "--prune")
    assert result.exit_code == 1
    [line] = result.stderr.splitlines()
    assert line.startswith(f"Error: {folder}/disk: ")
    assert "2 works stay" in line
    assert answers(index) == before
    assert Library(index).find("b").labels == ["Law"]
    (folder / "disk").rmdir() if hide is unmount else (folder / "disk").unlink()
    assert build_index(folder, index).failures == []
    assert ids(index) == ["pilot"]


def test_a_mount_point_that_went_with_its_disk_keeps_its_works(tmp_path, monkeypatch):
    folder = films(tmp_path / "films", a="sea")
    index = tmp_path / "index"
    disk = films(folder / "usb", b="farm")
    monkeypatch.setattr(os.path, "ismount", lambda path: str(path) in {"/", str(disk)} and os.path.lexists(path))
    build_index(folder, index)
    shutil.rmtree(disk)
    assert "not mounted" in build_index(folder, index).failures[0].error
    assert ids(index) == ["a", "b"]
    assert counts(build_index(folder, index, prune=True)) == (1, 0, 0, 1)


def test_a_damaged_archive_keeps_its_works(tmp_path):
    folder = films(tmp_path / "films", a="sea")
    index = tmp_path / "index"
    with zipfile.ZipFile(folder / "season.zip", "w") as archive:
        archive.writestr("b.srt", subrip(talk("farm", 40)))
    build_index(folder, index)
    write(folder / "season.zip", b"PK")
    assert [failure.path for failure in build_index(folder, index).failures] == [str(folder / "season.zip")]
    assert ids(index) == ["a", "b"]


def test_an_unreadable_file_stays_when_its_stem_comes_to_clash(tmp_path):
    folder = tmp_path / "films"
    index = tmp_path / "index"
    films(folder / "one", pilot="sea")
    build_index(folder, index)
    write(folder / "one/pilot.srt", b"")
    films(folder / "two", pilot="farm")
    assert counts(build_index(folder, index)) == (2, 1, 0, 0)
    assert Library(index).search("ship anchor")[0].work.id == "pilot"


def test_a_text_in_two_folders_keeps_its_labels_and_stays_while_one_has_it(tmp_path):
    first = films(tmp_path / "first", a="sea", b="farm")
    second = films(tmp_path / "second", a="sea", c="court")
    write(first / "labels.csv", "id,title,labels\na,Ahoy,Sea\n")
    index = tmp_path / "index"
    build_index(first, index)
    build_index(second, index)
    assert ids(index) == ["a", "b", "c"]
    work = Library(index).find("a")
    assert work.title == "Ahoy"
    assert work.labels == ["Sea"]
    (first / "a.srt").unlink()
    assert counts(build_index(first, index)) == (3, 0, 1, 0)
    (second / "a.srt").unlink()
    assert counts(build_index(second, index)) == (2, 0, 0, 1)


def test_a_file_that_two_folders_reach_is_one_work_through_an_edit(tmp_path):
    outer = films(tmp_path / "films", a="sea")
    index = tmp_path / "index"
    inner = films(outer / "inner", b="farm")
    write(outer / "labels.csv", "id,file,labels\ntt1,inner/b.srt,Rural\n")
    build_index(outer, index)
    assert counts(build_index(inner, index)) == (2, 0, 0, 0)
    assert counts(build_index(films(inner, b="space"), index)) == (2, 0, 1, 0)
    [hit] = Library(index).search("rocket orbit", 1)
    assert hit.work.id == "tt1"
    assert hit.work.labels == ["Rural"]


def test_a_moved_folder_leaves_no_stale_copies(tmp_path):
    old = films(tmp_path / "old", a="sea", b="farm", c="court")
    index = tmp_path / "index"
    build_index(old, index)
    new = films(old.rename(tmp_path / "new"), a="space")
    (new / "b.srt").unlink()
    assert counts(build_index(new, index)) == (2, 0, 1, 1)
    assert {work.root for work in Library(index).works} == {str(new)}


def test_a_folder_that_is_gone_is_not_taken_for_another_with_the_same_names(tmp_path):
    first = films(tmp_path / "first", e1="sea", e2="farm")
    index = tmp_path / "index"
    build_index(first, index)
    shutil.rmtree(first)
    report = build_index(films(tmp_path / "second", e1="court", e2="space"), index)
    assert ids(index) == ["e1", "e2", "second/e1", "second/e2"]
    assert report.warnings == [f"{first} is not there; its 2 works stay until you use --prune"]


def test_an_index_of_format_1_keeps_the_works_of_an_unmounted_subfolder(tmp_path):
    index = shutil.copytree(ROOT / "tests/stored/v1/index", tmp_path / "index")
    folder = films(tmp_path / "films", new="court")
    (folder / "disk").mkdir()
    [works_file] = index.glob("snapshot-*/works.json")
    works = [vars(w) | {"root": str(folder), "path": f"films/disk/{w.id}.srt"} for w in Library(index).works]
    write(works_file, json.dumps(works))
    assert counts(build_index(folder, index)) == (4, 1, 0, 0)
    assert not (index / "works.sqlite").exists()
    assert Library(index).search("a rocket")[0].work.name == "Far Out (1999)"
