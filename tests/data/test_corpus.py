import os
import zipfile

import datasets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import dialogue, subrip, write
from talkies import Cleaning, TalkiesError
from talkies.data.corpora.folder import load_folder
from talkies.data.corpora.huggingface import load_huggingface
from talkies.data.corpora.splits import Items, assign_splits
from talkies.data.tables.labels import read_labels
from talkies.harness.splitting import training_splits
from talkies.tasks.level import LevelTask

TABLE = "id,genres,split\na,Drama|War,train\nb,Drama,val\n"
SHARES = {"val": 0.2, "test": 0.2}


def found(corpus, kind):
    return [finding.name for finding in corpus.findings if finding.kind == kind]


@pytest.mark.parametrize(
    "content",
    [
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace("\n", "\r").encode("utf-8-sig"),
        "sep=;\nMy films;;\n\n" + TABLE.replace(",", ";").replace("\n", "\n;;\n"),
        ' IMDb ID , GENRES ,Split\na, "Drama, War" ,TRAIN\nb,Drama,Validation\n',
        TABLE + "a,war|drama,\n",
    ],
)
def test_label_tables_as_people_save_them(tmp_path, content):
    entries, _ = read_labels(write(tmp_path / "labels.csv", content))
    assert [(e.id, e.labels, e.split) for e in entries] == [("a", ["Drama", "War"], "train"), ("b", ["Drama"], "val")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,Drama\nb,War\n", "no header row"),
        (TABLE + "c,War,later\n", "line 4: split is 'later'"),
        (TABLE + "a,War,train\n", "lines 2 and 4"),
        ("id,genres\na,Drama,War\n", "line 2: more cells"),
    ],
)
def test_ambiguous_tables_name_the_cause(tmp_path, content, message):
    with pytest.raises(TalkiesError, match=message):
        read_labels(write(tmp_path / "labels.csv", content))


def test_a_messy_folder_becomes_a_sound_corpus(tmp_path):
    for name, lines in {
        "deep/A.SRT": dialogue(1),
        "b.cd1.srt": dialogue(2)[:40],
        "b.cd2.srt": dialogue(2)[40:],
        "c.en.srt": dialogue(3),
        "c.es.srt": ["No sé dónde está la estación, pero podemos preguntar a los vecinos del pueblo."] * 90,
        "other/c.srt": dialogue(3)[:50],
        "copy.srt": [line.upper() for line in dialogue(1)[10:]],
        "french.srt": ["Je ne sais pas où se trouve la gare, mais nous pouvons demander aux voisins."] * 50,
        "stub.srt": dialogue(4, cues=2),
        "blank.srt": dialogue(5),
        "stray.srt": dialogue(6),
    }.items():
        write(tmp_path / name, subrip(lines))
    write(tmp_path / "broken.srt", "<html>404</html>")
    with zipfile.ZipFile(tmp_path / "zipped.zip", "w") as archive:
        archive.writestr("anything.srt", subrip(dialogue(7)))
    ids = ["a", "b", "c", "copy", "french", "stub", "broken", "gone", "zipped"]
    write(tmp_path / "labels.csv", "id,labels\nblank,\n" + "".join(f"{id},x\n" for id in ids))

    corpus = load_folder(tmp_path, Cleaning())
    assert [entry.id for entry in corpus.entries] == ["a", "b", "c", "copy", "french", "stub", "zipped"]
    assert {kind: found(corpus, kind) for kind in {finding.kind for finding in corpus.findings}} == {
        "unreadable": ["broken.srt"],
        "missing": ["gone"],
        "unlabelled": ["blank"],
        "unlisted": ["stray.srt"],
        "joined": ["b.cd1.srt + b.cd2.srt"],
        "version": ["c.es.srt", "other/c.srt"],
        "duplicate": ["deep/A.SRT"],
        "language": ["french.srt"],
        "short": ["stub.srt"],
    }
    joined = corpus.texts.document(1)
    assert joined.units == dialogue(2)
    assert joined.start_ms[40] == joined.end_ms[39] + 3000
    assert corpus.groups[0] == corpus.groups[3] != corpus.groups[1]
    assert len(load_folder(tmp_path, Cleaning(), drop_flagged=True).entries) == 5


def test_discs_are_joined_past_a_stray_time_and_a_running_clock(tmp_path):
    write(tmp_path / "a.cd1.srt", subrip(dialogue(1, 20)) + "21\n99:00:00,000 --> 99:00:01,000\nStray.\n")
    write(tmp_path / "a.cd2.srt", subrip(dialogue(2, 20)))
    first, second = subrip(dialogue(3, 40)).split("\n21\n")
    write(tmp_path / "b.cd1.srt", first)
    write(tmp_path / "b.cd2.srt", f"21\n{second}")
    a, b = load_folder(tmp_path, Cleaning(), require_labels=False).texts.column("start_ms")
    assert a[21] == 62_000 + 3000
    assert b[20] == 63_000


def test_the_cache_goes_by_content_and_settings(tmp_path):
    write(tmp_path / "labels.csv", "file,labels\na.srt,x\n")
    file = write(tmp_path / "a.srt", subrip(["[sighs] Yes."]))
    assert load_folder(tmp_path, Cleaning()).texts.document(0).units == ["Yes."]
    assert load_folder(tmp_path, Cleaning(sounds=False)).texts.document(0).units == ["[sighs] Yes."]
    before = file.stat()
    write(file, subrip(["[sighs] Nah."]))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load_folder(tmp_path, Cleaning()).texts.document(0).units == ["Nah."]


def test_many_files_are_read_by_workers_in_order(tmp_path):
    for n in range(230):
        write(tmp_path / f"{n:03}.srt", subrip([f"Number {n}."]))
    corpus = load_folder(tmp_path, Cleaning(), require_labels=False)
    assert list(corpus.texts.column("units")) == [[f"Number {n}."] for n in range(230)]


def test_nothing_left_says_why(tmp_path):
    write(tmp_path / "a.srt", "")
    with pytest.raises(TalkiesError, match=r"no labels\.csv"):
        load_folder(tmp_path, Cleaning())
    write(tmp_path / "labels.csv", TABLE)
    with pytest.raises(TalkiesError, match=r"1 skipped, no file found, such as b.*a\.srt \(the file is empty\)"):
        load_folder(tmp_path, Cleaning())


@pytest.mark.parametrize(
    ("values", "feature", "expected"),
    [
        (["sad|slow", "glad"], datasets.Value("string"), [["sad", "slow"], ["glad"]]),
        ([1, 0], datasets.ClassLabel(names=["glad", "sad"]), [["sad"], ["glad"]]),
        ([[0, 1], [0]], datasets.List(datasets.ClassLabel(names=["glad", "sad"])), [["glad", "sad"], ["glad"]]),
        ([[0, 1, 1], [1, 0, 0]], datasets.List(datasets.Value("int8")), [["1", "2"], ["0"]]),
    ],
)
def test_hugging_face_label_columns(tmp_path, values, feature, expected):
    features = datasets.Features(text=datasets.Value("string"), mood=feature)
    rows = datasets.Dataset.from_dict(
        {"text": ["It rained. We left.", subrip(["[sun] Hello."])], "mood": values}, features
    )
    datasets.DatasetDict(train=rows.select([0]), validation=rows.select([1])).save_to_disk(tmp_path)
    corpus = load_huggingface(str(tmp_path), Cleaning(), label_column="mood")
    assert [(entry.labels, entry.split) for entry in corpus.entries] == list(
        zip(expected, ["train", "val"], strict=True)
    )
    assert list(corpus.texts.column("units")) == [["It rained.", "We left."], ["Hello."]]


@given(st.integers(0, 1000))
def test_splits_are_seeded_stratified_and_keep_groups_whole(seed):
    draw = np.random.default_rng(seed)
    truth = draw.random((200, 4)) < [0.6, 0.3, 0.15, 0.12]
    groups = np.arange(200)
    groups[:20] //= 2
    sides = assign_splits([None] * 200, truth, groups, SHARES, seed)
    assert (sides == assign_splits([None] * 200, truth, groups, SHARES, seed)).all()
    assert (sides[:20:2] == sides[1:20:2]).all()
    for name in SHARES:
        assert np.abs(truth[sides == name].sum(0) - 0.2 * truth.sum(0)).max() <= 6


def test_a_given_split_is_kept_and_its_leaks_dropped():
    given_sides = ["test", "train", "val", "train", None]
    sides = assign_splits(given_sides, np.ones((5, 1), bool), np.array([0, 0, 2, 3, 4]), SHARES, 0)
    assert sides.tolist() == ["test", "dropped", "val", "train", "train"]
    two = Items("films", ["a", "b"], ["a", "b"], ["a", "b"], [None] * 2, np.ones((2, 1), bool))
    with pytest.raises(TalkiesError, match="only 2"):
        training_splits(LevelTask(metric="rmse", bootstrap=0), two)
